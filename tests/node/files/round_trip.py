"""`make FOLDER` writes files with NumPy and SciPy, and prints what each one holds.
`check FOLDER` loads what ndsift wrote back beside them, and prints for each whether it came back the same."""

import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

DTYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64".split()
RANDOM = np.random.default_rng(6)


def sample(dtype, shape):
    """Values from random bits, so of every magnitude, after the dtype's extremes."""
    dtype, count = np.dtype(dtype), int(np.prod(shape))
    if dtype.kind == "b":
        return RANDOM.random(shape) < 0.5
    values = np.frombuffer(RANDOM.bytes(count * dtype.itemsize), dtype).copy()
    if dtype.kind == "f":
        info = np.finfo(dtype)
        values[np.isnan(values)] = 0.1
        extremes = [-0.0, np.inf, -np.inf, np.nan, info.max, info.smallest_subnormal]
    else:
        extremes = [np.iinfo(dtype).min, np.iinfo(dtype).max]
    values[: len(extremes)] = np.array(extremes, dtype)[:count]
    return values.reshape(shape)


def thinned(dtype, shape):
    values = sample(dtype, shape)
    return np.where((RANDOM.random(shape) < 0.3) & (values != 0), values, values.dtype.type(0))


def written(write, *args, **options):
    file = io.BytesIO()
    write(file, *args, **options)
    return file.getvalue()


class Unseekable(io.BytesIO):
    """Makes zipfile put each member's sizes after its data."""

    def tell(self):
        raise OSError


def npy_cases():
    for dtype in [*DTYPES, "float16"]:
        for shape in [(), (0,), (3, 0, 2), (7,), (3, 5, 4), (70, 130)]:
            array = np.asarray(sample(dtype, shape))
            expected = array.astype("float32") if dtype == "float16" else array
            for version, byte_order, order in [(1, "<", "C"), (2, ">", "C"), (3, "<", "F"), (1, ">", "F")]:
                stored = array.astype(array.dtype.newbyteorder(byte_order), order=order)
                content = written(np.lib.format.write_array, stored, version=(version, 0))
                yield f"{dtype} {shape} v{version} {byte_order}{order}", content, expected


def npz_cases():
    arrays = {dtype: sample(dtype, (4, 3)) for dtype in DTYPES}
    arrays |= {"größe/x": np.float32(2), "__proto__": np.zeros((0, 2)), "zeros": np.zeros(40_000)}
    arrays |= {"noise": sample("uint8", (300_000,)), "fortran": sample("int16", (3, 4)).T}
    yield "stored", written(np.savez, **arrays), arrays
    yield "deflated", written(np.savez_compressed, **arrays), arrays
    yield "empty", written(np.savez), {}
    stream = Unseekable()
    np.savez_compressed(stream, **arrays)
    yield "streamed", stream.getvalue(), arrays
    usual, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 1
    content = written(np.savez_compressed, **arrays)
    zipfile.ZIP64_LIMIT = usual
    assert b"PK\x06\x06" in content
    yield "zip64", content, arrays


def sparse_npz_cases():
    for dtype in DTYPES:
        dense = thinned(dtype, (6, 8))
        matrix = scipy.sparse.coo_array(dense)
        for format in ["coo", "csr", "csc", "dia"]:
            yield f"{dtype} {format}", written(scipy.sparse.save_npz, matrix.asformat(format)), dense
        yield f"{dtype} bsr", written(scipy.sparse.save_npz, matrix.tobsr((3, 2)), compressed=False), dense
    for shape in [(9,), (3, 4, 5), (2, 3, 2, 4), (0, 3), (2, 0, 3)]:
        dense = thinned("float32", shape)
        yield f"coo {shape}", written(scipy.sparse.save_npz, scipy.sparse.coo_array(dense)), dense
    vector = np.array([0, 2, 0, 3])
    yield "csr vector", written(scipy.sparse.save_npz, scipy.sparse.csr_array(vector)), vector
    untidy = scipy.sparse.csr_matrix(([1, 2, 0, 4], np.array([2, 0, 1, 2], "i8"), np.array([0, 4, 4], "i8")), (2, 3))
    yield "unsorted, repeated and zero", written(scipy.sparse.save_npz, untidy), untidy.toarray()
    padded = scipy.sparse.dia_array((np.arange(1, 19).reshape(3, 6), [-2, 0, 3]), (3, 5))
    yield "padded diagonals", written(scipy.sparse.save_npz, padded), padded.toarray()
    text_format = {"format": np.array("coo", ">U3"), "shape": [1, 2], "data": [5], "row": [0], "col": [1]}
    yield "format as text", written(np.savez, **text_format), np.array([[0, 5]])


def mtx_cases(wrap):
    for dtype in ["float64", "int64", "uint64"]:
        dense = thinned(dtype, (90, 70)) if wrap is not np.asarray else sample(dtype, (90, 70))
        dense = dense + 0  # SciPy reads -0.0 as 0.0.
        yield f"{dtype} general", written(scipy.io.mmwrite, wrap(dense)), dense
    for square in [RANDOM.normal(size=(5, 5)), RANDOM.integers(1, 10**17, (5, 5))]:
        for symmetry, dense in [("symmetric", square + square.T), ("skew-symmetric", square - square.T)]:
            yield f"{dense.dtype} {symmetry}", written(scipy.io.mmwrite, wrap(dense), symmetry=symmetry), dense
    if wrap is not np.asarray:
        dense = thinned("bool", (4, 6)).astype(float)
        yield "pattern", written(scipy.io.mmwrite, wrap(dense), field="pattern"), dense


def tns_cases():
    for shape in [(30,), (6, 7), (3, 4, 5, 6)]:
        dense = thinned("float64", shape)
        dense.flat[-1] = 1
        table = np.column_stack([np.argwhere(dense) + 1, dense[dense != 0]])
        yield f"{shape}", written(np.savetxt, RANDOM.permutation(table)), dense


def load_tns(path):
    table = np.loadtxt(path, ndmin=2)
    return scipy.sparse.coo_array((table[:, -1], tuple(table[:, :-1].T.astype(int) - 1)))


FORMATS = [
    ("Npy", "dense", npy_cases(), np.load),
    ("Npz", "arrays", npz_cases(), lambda path: dict(np.load(path))),
    ("SparseNpz", "sparse", sparse_npz_cases(), scipy.sparse.load_npz),
    ("MatrixMarket", "dense", mtx_cases(np.asarray), scipy.io.mmread),
    ("MatrixMarket", "sparse", mtx_cases(scipy.sparse.coo_array), scipy.io.mmread),
    ("Tns", "sparse", tns_cases(), load_tns),
]


def described(value):
    if isinstance(value, dict):
        return [[name, described(array)] for name, array in value.items()]
    array = value.toarray() if scipy.sparse.issparse(value) else np.asarray(value)
    return {"dtype": array.dtype.name, "shape": array.shape, "bits": array.tobytes().hex()}


def main(command, folder):
    report = []
    cases = ((format, kind, load, *case) for format, kind, cases, load in FORMATS for case in cases)
    for number, (format, kind, load, name, content, expected) in enumerate(cases):
        path, name = Path(folder, str(number)), f"{format} {kind} {name}"
        if command == "make":
            path.write_bytes(content)
            path.with_suffix(".gz").write_bytes(gzip.compress(content, 1))
            report.append(dict(name=name, path=str(path), format=format, kind=kind, holds=described(expected)))
        else:
            loaded = [load(back) for back in [path.with_suffix(".back"), *path.parent.glob(f"{number}.deflated")]]
            same_kind = all(scipy.sparse.issparse(x) == (kind == "sparse") for x in loaded)
            report.append(same_kind and all(described(x) == described(expected) for x in loaded))
    print(json.dumps(report))


main(*sys.argv[1:])
