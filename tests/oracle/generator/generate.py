"""Usage: generate.py FAMILY SEED. Prints the family's cases, with NumPy's results, as JSON."""

import importlib
import json
import sys
import warnings

import numpy as np
from draw import Draw


def records(family, seed):
    """A family's PLAN pairs each function that draws a case with how many cases it draws."""
    for make, count in importlib.import_module(f"families.{family}").PLAN:
        for number in range(count):
            # A seed of its own keeps each case the same when others are added.
            name = f"{family}/{make.__name__}/{number}"
            yield {"name": name} | make(Draw(f"{seed}/{name}")).record()


if __name__ == "__main__":
    np.seterr(all="ignore")
    warnings.simplefilter("ignore", RuntimeWarning)
    sys.stdout.write(json.dumps(list(records(*sys.argv[1:])), separators=(",", ":")))
