"""Writes the files that the tests open in the demo, and prints what NumPy makes of the demo's public data."""
import csv
import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

packages, folder = map(Path, sys.argv[1:])


def write_files():
    np.save(folder / "cube.npy", (np.arange(120).reshape(4, 5, 6) * 37 % 101 - 50).astype(">i8"))
    np.save(folder / "empty.npy", np.zeros((0, 3)))
    np.save(folder / "gaps.npy", np.full(5, np.nan, np.float32))
    (folder / "cut.npy").write_bytes((folder / "cube.npy").read_bytes()[:-9])
    matrix = scipy.sparse.coo_array(([1.5, -2.0, 7.0], ([0, 20, 39], [3, 10, 59])), shape=(40, 60))
    scipy.io.mmwrite(folder / "small.mtx", matrix)
    scipy.sparse.save_npz(folder / "small.npz", matrix.tocsr())


def routes():
    with open(packages / "vega-datasets/data/flights-airport.csv") as file:
        rows = list(csv.DictReader(file))
    traffic = Counter()
    for row in rows:
        traffic[row["origin"]] += int(row["count"])
        traffic[row["destination"]] += int(row["count"])
    airports = sorted(traffic, key=lambda code: (-traffic[code], code))
    flights = np.zeros((len(airports), len(airports)), int)
    for row in rows:
        flights[airports.index(row["origin"]), airports.index(row["destination"])] += int(row["count"])
    return {"airports": airports, "flights": flights.tolist()}


def digits():
    by_digit = [json.loads((packages / f"mnist/src/digits/{digit}.json").read_text())["data"] for digit in range(10)]
    images = np.floor(255 * np.concatenate(by_digit, dtype=np.float32).astype(float) + 0.5).reshape(-1, 784)
    labels = np.repeat(np.arange(10), [len(pixels) // 784 for pixels in by_digit])
    training = np.arange(len(labels)) % 5 != 0
    centroids = np.stack([images[training & (labels == digit)].mean(axis=0) for digit in range(10)])
    guesses = ((centroids**2).sum(axis=1) - 2 * images @ centroids.T).argmin(axis=1)
    return {"labels": labels.tolist(), "guesses": guesses.tolist(), "ink": images.sum(axis=1).tolist()}


write_files()
print(json.dumps({"routes": routes(), "digits": digits()}))
