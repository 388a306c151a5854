"""Random dtypes, shapes, values and operands, leaning toward those that break kernels."""

import math
import random

import numpy as np
from cases import Big, Nested, Typed, js
from rules import DTYPES, INTEGERS, limits
from views import Operand, view_onto

BLOCK_EDGES = [n + step for n in (4, 8, 16, 32, 64, 128, 256) for step in (-1, 0, 1)]
LONG = [511, 513, 1023, 1024, 1025, 2049, 4095, 4097, 5003]
THRESHOLDS = [0.0, -0.0, 0.1, 0.5, -0.5, 1.5, 2.5, -1.0, 127.5, 255.0, 256.0, -129.0, 1e-42, 1e-320]
THRESHOLDS += [2.0**31, 2.0**32, 2.0**53, 2.0**63, -(2.0**63), 2.0**64, 1e39, -1e300]
THRESHOLDS += [math.inf, -math.inf, math.nan, True, False]
THRESHOLDS += [Big(n) for n in (0, -1, 2**53 + 1, 2**63 - 1, -(2**63), 2**64 - 1)]


def edge_values(dtype):
    if np.dtype(dtype).kind == "f":
        info = np.finfo(dtype)
        sizes = [0.0, math.inf, math.nan, info.max, info.tiny, info.smallest_subnormal, 1e-42]
        sizes += [0.1, 0.5, 1 + info.eps, 2.5, 255.5, 2.0**24, 2.0**31, 2.0**32, 2.0**63, 2.0**64]
        return np.array(sizes + [-size for size in sizes], dtype)
    low, high = limits(dtype)
    edges = [low, low + 1, high - 1, high, high // 2, high // 2 + 1, 0, 1, -1]
    edges += [2**24 + 1, 2**32, 2**53, 2**53 + 1, -(2**53) - 1]
    return np.array([edge for edge in edges if low <= edge <= high], dtype)


class Draw:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.bulk = np.random.default_rng(self.random.getrandbits(64))

    def chance(self, probability):
        return self.random.random() < probability

    def below(self, bound):
        return self.random.randrange(bound)

    def pick(self, choices):
        return self.random.choice(choices)

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def maybe(self, value, probability=0.3):
        return value if self.chance(probability) else None

    def dtype(self):
        return self.pick(DTYPES + ["float32", "float32", "float64"])

    def length(self):
        kind = self.random.random()
        if kind < 0.45:
            return 1 + self.below(12)
        return self.pick(BLOCK_EDGES if kind < 0.93 else LONG)

    def shape(self, least_rank=0, empty=True):
        """One axis of any length among short ones."""
        rank = max(least_rank, self.pick([0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5]))
        shape = [self.length()][:rank]
        while len(shape) < rank:
            length = self.pick([1, 2, 2, 3, 3, 4, 5, 7, 17, 33])
            shape.append(length if math.prod(shape) * length <= 3000 else 1 + (len(shape) == 1))
        if empty and rank and self.chance(0.06):
            shape[self.below(rank)] = 0
        return self.shuffled(shape)

    def shape_within(self, shape):
        """A shape that broadcasts to this one."""
        if self.chance(0.5):
            return list(shape)
        return [1 if self.chance(0.3) else n for n in shape[self.below(len(shape) + 1) :]]

    def signed(self, index, length):
        """The same index, sometimes counted from the end."""
        return index - length if self.chance(0.3) else index

    def axis(self, rank):
        return self.signed(self.below(rank), rank)

    def axis_or_none(self, rank):
        return self.axis(rank) if rank and self.chance(0.65) else None

    def axes_or_none(self, rank):
        if rank == 0 or self.chance(0.75):
            return self.axis_or_none(rank)
        return [self.signed(axis, rank) for axis in self.shuffled(range(rank))[: 1 + self.below(rank)]]

    def small(self, dtype, size):
        """Few distinct values, so many ties, and float sums that are exact in any order."""
        kind = np.dtype(dtype).kind
        if kind == "b":
            return self.bulk.random(size) < self.pick([0.02, 0.3, 0.5, 0.7, 0.98])
        whole = self.bulk.integers(0 if kind == "u" else -6, 7, size)
        return (whole / 2 if kind == "f" else whole).astype(dtype)

    def wide(self, dtype, size):
        """Any integer, or floats of ordinary size."""
        if np.dtype(dtype).kind == "f":
            return self.bulk.normal(0, self.pick([1, 1, 30]), size).astype(dtype)
        return self.bulk.integers(*limits(dtype), size, np.dtype(dtype), endpoint=True)

    def sprinkled(self, values, edges):
        """With a few of the edge values here and there, or with them all over."""
        count = self.pick([1, 2, 3, values.size // 3, values.size * 3]) if values.size else 0
        edges = self.bulk.choice(edges, self.pick([1, 2, 40]))
        values[self.bulk.integers(0, max(values.size, 1), count)] = self.bulk.choice(edges, count)
        return values

    def values(self, dtype, size):
        values = self.pick([self.small, self.wide])(dtype, size)
        order = self.below(14)
        if order == 0:
            values[:] = 0 if self.chance(0.5) else values[:1]
        elif order == 1:
            values = np.sort(values)[:: self.pick([1, -1])].copy()
        if values.dtype.kind == "f" and self.chance(0.2):
            values = self.sprinkled(values, np.array([np.nan, -np.nan], dtype))
        return self.sprinkled(values, edge_values(dtype)) if self.chance(0.55) else values

    def summable(self, dtype, size):
        """As `values`, less the huge floats whose sum overflows in one order and not in another."""
        values = self.values(dtype, size)
        if values.dtype.kind == "f":
            values[np.isfinite(values) & (np.abs(values) > 1e12)] = 3
        return values

    def tensor(self, shape=None, dtype=None, values=None, writable=False):
        """A tensor of this shape, more often than not at the end of a chain of views."""
        shape = self.shape() if shape is None else list(shape)
        views = []
        for _ in range(self.pick([0, 0, 0, 1, 1, 1, 2, 3])):
            shape, view = view_onto(self, shape, writable)
            views.insert(0, view)
        base = (values or self.values)(dtype or self.dtype(), math.prod(shape))
        return Operand(base.reshape(shape), views)

    def holding(self, array):
        """A tensor with exactly these elements, sometimes stored backwards."""
        if array.ndim == 0 or self.chance(0.6):
            return Operand(array.copy(), [])
        return Operand(array[::-1].copy(), [["view", "::-1"]])

    def as_argument(self, operand):
        """The operand, or now and then the JS array that means the same."""
        array = operand.array
        if not 0 < array.size <= 300 or array.ndim == 0 or self.chance(0.85):
            return operand
        if array.dtype in (np.float64, np.bool_):
            return Nested(array)
        return Typed(array) if array.ndim == 1 else operand

    def partner(self, x, values=None):
        """A second operand that broadcasts to `x`, and often shares elements with it."""
        dtype = x.dtype if self.chance(0.55) else self.dtype()
        if values is None and self.chance(0.3):
            others = self.values(dtype, x.array.size).reshape(x.shape)
            alike = np.where(np.isfinite(x.array), x.array, 0) if dtype != x.dtype else x.array
            fits = np.dtype(dtype).kind == "f" or x.array.dtype.kind != "f"
            same = (self.bulk.random(x.shape) < 0.5) & fits
            return self.holding(np.where(same, np.asarray(alike).astype(dtype), others))
        return self.as_argument(self.tensor(self.shape_within(x.shape), dtype, values))

    def element(self, x):
        """One of the elements of `x`, as a JS value."""
        array = x.array if x.array.size else self.small(x.dtype, 1)
        return js(array.flat[self.below(array.size)])

    def threshold(self, x):
        """A scalar to compare `x` with: an element, a near miss, or a hard case."""
        kind = self.below(10)
        if kind < 5:
            return self.element(x)
        if kind < 7:
            return float(self.element(x)) + self.pick([0, 0.5, -0.5, 1e-6, -1e-9])
        return self.pick(THRESHOLDS)

    def held_scalar(self, dtype):
        """A scalar that the dtype can hold."""
        value = js(self.values(dtype, 1)[0])
        return int(value) if abs(value) < 2**53 and isinstance(value, Big) and self.chance(0.5) else value

    def scalar(self, dtype):
        """A scalar, which now and then the dtype cannot hold."""
        return self.held_scalar(dtype) if self.chance(0.85) else self.pick(THRESHOLDS)

    def indices(self, shape, length):
        """Indices into an axis of this length, in one of the forms that calls accept."""
        array = self.bulk.integers(-length if self.chance(0.4) else 0, max(length, 1), shape)
        array = np.asarray(array)
        low, high = array.min(initial=0), array.max(initial=0)
        fitting = [dtype for dtype in INTEGERS if limits(dtype)[0] <= low and high <= limits(dtype)[1]]
        array = array.astype("int32" if self.chance(0.4) else self.pick(fitting))
        form = self.below(4)
        if form == 0 and array.ndim == 1:
            return Typed(array)
        if form == 1 and array.ndim and (array.size or array.ndim == 1):
            return Nested(array)
        return self.holding(array)
