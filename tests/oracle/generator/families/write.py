"""Writes through views. The whole base is compared afterwards, so a stray write shows."""

import math

import numpy as np
from cases import RECEIVER, Call, Nested, models
from rules import DTYPES, written_as


@models("set")
def set_one(_, x, index, value):
    x[tuple(index)] = written_as(value, x.dtype)
    return RECEIVER


@models("assign")
def assign(_, x, value, where=True):
    np.copyto(x, written_as(value, x.dtype), where=np.array(where))
    return RECEIVER


@models("put", "scatterAdd")
def scatter(name, x, indices, values, axis=None):
    cells = np.take(np.arange(x.size).reshape(x.shape), indices.astype(np.int64), axis)
    values = np.broadcast_to(written_as(values, x.dtype), np.shape(cells))
    flat = x.flatten()
    if name == "put":
        np.put(flat, cells, values)
    else:
        np.add.at(flat, np.ravel(cells), values.ravel())
    x[...] = flat.reshape(x.shape)
    return RECEIVER


def value_for(draw, x, shape, values=None):
    """A scalar or a tensor to write into `x`. Now and then its dtype is one to refuse."""
    if draw.chance(0.3):
        return draw.scalar(x.dtype) if values is None else int(values(x.dtype, 1)[0])
    same_kind = [dtype for dtype in DTYPES if np.can_cast(dtype, x.dtype, "same_kind")]
    dtype = draw.pick([x.dtype] * 5 + [draw.pick(same_kind)] * 4 + [draw.dtype()])
    value = draw.tensor(draw.shape_within(shape), dtype, values)
    return draw.as_argument(value) if dtype in same_kind else value


def one_cell(draw):
    x = draw.tensor(draw.shape(empty=False), writable=True)
    return Call("set", x, [draw.signed(draw.below(n), n) for n in x.shape], draw.scalar(x.dtype))


def assigned(draw):
    x = draw.tensor(writable=True)
    where = draw.maybe(draw.tensor(draw.shape_within(x.shape), "bool"), 0.4)
    return Call("assign", x, value_for(draw, x, x.shape), where=where)


def overlapping(draw):
    side = draw.pick([2, 3, 9, 33])
    x = draw.tensor([side, side] if draw.chance(0.4) else [draw.length() + 3], writable=True)
    pairs = [("1:", ":-1"), (":-3", "3:"), (":", "::-1"), (":", ":"), (":", -1)]
    target, source = (x.then("view", spec) for spec in draw.pick(pairs))
    if x.ndim == 2 and draw.chance(0.4):
        target, source = x, x.then("transpose")
    where = target.then("view", "::-1") if x.dtype == "bool" else draw.tensor(target.shape, "bool")
    return Call("assign", target, source, where=draw.maybe(where, 0.4))


def through_reshape(draw):
    x = draw.tensor(draw.shape(2, empty=False), writable=True)
    flat = x.then("reshape", draw.pick([[-1], x.shape[::-1], [x.shape[0], -1]]))
    call = Call("assign", flat, draw.held_scalar(x.dtype))
    return call if np.shares_memory(flat.array, x.base) else call.refused("ARGUMENT")


def scattered(draw):
    name = draw.pick(["put", "scatterAdd"])
    values = draw.small if name == "scatterAdd" else None
    x = draw.tensor(values=values, writable=True)
    axis = draw.axis_or_none(x.ndim)
    length = x.array.size if axis is None else x.shape[axis]
    count = min(draw.length(), 1 + 4000 * length // max(x.array.size, 1)) if length else 0
    indices = draw.indices(draw.pick([[count], [count], [2, count // 2]]), length)
    shape = np.shape(np.take(x.array, indices.array.astype(np.int64), axis))
    return Call(name, x, indices, value_for(draw, x, shape, values), axis=axis)


def scattered_into_itself(draw):
    length = min(draw.length(), 100)
    x = draw.tensor([length], "int32", lambda dtype, n: draw.bulk.integers(0, length, n, dtype), True)
    return Call(draw.pick(["put", "scatterAdd"]), x, x, x.then("view", "::-1"))


def one_bad_index(draw):
    x = draw.tensor(draw.shape(1, empty=False), writable=True)
    axis = draw.axis_or_none(x.ndim)
    length = math.prod(x.shape) if axis is None else x.shape[axis]
    indices = np.array([0, -1, draw.pick([length, -length - 1]), 0])
    name = draw.pick(["put", "scatterAdd"])
    return Call(name, x, Nested(indices), 1, axis=axis).refused("INDEX")


PLAN = [
    (one_cell, 100),
    (assigned, 400),
    (overlapping, 120),
    (through_reshape, 60),
    (scattered, 400),
    (scattered_into_itself, 12),
    (one_bad_index, 30),
]
