"""Answers the benchmark, a line of JSON for each line. Arrays travel in files.

{"job", "inputs", "folder"} sets a job up and gives its answer. {"calls"} times that many calls, in milliseconds.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import jobs
import numpy as np
import scipy.sparse


def answer_parts(result: Any) -> list[np.ndarray]:
    if isinstance(result, tuple):
        return [part for item in result for part in answer_parts(item)]
    if scipy.sparse.issparse(result):
        canonical = result.tocsr().tocoo()
        return answer_parts((*canonical.coords, canonical.data))
    array = np.asarray(result)
    return [array.astype(np.int32) if array.dtype.kind in "iu" else array]


def set_up(job: str, inputs: dict[str, Any], folder: str) -> tuple[jobs.Call, list[str]]:
    """The job's call, and the dtype of each array of its answer, which is left in the folder."""
    arrays = {
        name: np.fromfile(Path(folder, name), form["dtype"]).reshape(form["shape"]) for name, form in inputs.items()
    }
    call = getattr(jobs, job.replace("-", "_"))(**arrays)
    parts = answer_parts(call())
    for number, part in enumerate(parts):
        part.tofile(Path(folder, f"answer-{number}"))
    return call, [part.dtype.name for part in parts]


def milliseconds(call: jobs.Call, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        call()
    return (time.perf_counter() - start) * 1000


def main() -> None:
    print(json.dumps(f"NumPy {np.__version__}, SciPy {scipy.__version__}"), flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        if "job" in request:
            call, reply = set_up(**request)
        else:
            reply = milliseconds(call, request["calls"])
        print(json.dumps(reply), flush=True)


main()
