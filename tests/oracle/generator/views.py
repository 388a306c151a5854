"""Operands: a base tensor and a chain of views, built backwards from the shape that is wanted."""

import math
from dataclasses import dataclass

import numpy as np

LARGEST_BASE = 8000


def numpy_spec(spec):
    if isinstance(spec, dict):
        return slice(spec.get("start"), spec.get("stop"), spec.get("step"))
    if spec == "...":
        return Ellipsis
    if isinstance(spec, str):
        return slice(*(int(part) if part else None for part in spec.split(":")))
    return spec


def indexed(array, *specs):
    # With an ellipsis NumPy gives a 0-d view where it would give a scalar.
    return array[tuple(map(numpy_spec, specs)) + (() if "..." in specs else (Ellipsis,))]


VIEWS = {
    "view": indexed,
    "transpose": np.transpose,
    "squeeze": lambda array, options=None: np.squeeze(array, **(options or {})),
    "expandDims": np.expand_dims,
    "broadcastTo": np.broadcast_to,
    "reshape": np.reshape,
}


@dataclass
class Operand:
    base: np.ndarray
    views: list

    def over(self, array):
        """The same views of another copy of the base."""
        for name, *args in self.views:
            array = VIEWS[name](array, *args)
        return array

    def then(self, *view):
        return Operand(self.base, self.views + [list(view)])

    array = property(lambda self: self.over(self.base))
    shape = property(lambda self: list(self.array.shape))
    ndim = property(lambda self: self.array.ndim)
    dtype = property(lambda self: self.base.dtype.name)


def range_spec(draw, start, stop, step):
    """A range in either of its notations. A part that is None is left out."""
    parts = {"start": start, "stop": stop, "step": step}
    if draw.chance(0.25):
        return {key: value for key, value in parts.items() if value is not None}
    return ":".join("" if value is None else str(value) for value in parts.values()).removesuffix(":")


def range_onto(draw, length, room):
    """An axis length, at most `room` times this one, and a range of it that has this length."""
    if length == 0:
        return 3, range_spec(draw, 2, 2, None)
    step = draw.pick([1, 1, 1, -1, 2, -2, 3] if room >= 3 else [1, -1])
    before, after = draw.pick([0, 1, 3, 9, 33]), draw.pick([0, 0, 1, 5])
    span = (length - 1) * abs(step) + 1
    if before + span + after > room * length:
        before, after = int(span < room * length - 1), 0
    total = before + span + after
    if step > 0:
        return total, range_spec(draw, before, before + span if after else None, step)
    return total, range_spec(draw, before + span - 1, before - 1 if before else None, step)


def sliced_onto(draw, shape):
    source, specs = [], []
    for axis, length in enumerate(shape):
        room = LARGEST_BASE / math.prod(max(n, 1) for n in source + shape[axis:])
        if length == 1 and draw.chance(0.3):
            specs.append(None)
            continue
        total, spec = range_onto(draw, length, min(room, 8)) if draw.chance(0.65) else (length, ":")
        source.append(total)
        specs.append(spec)
    if math.prod(source) * 3 <= LARGEST_BASE and draw.chance(0.25):
        position = draw.below(len(specs) + 1)
        source.insert(sum(spec is not None for spec in specs[:position]), 3)
        specs.insert(position, draw.signed(draw.below(3), 3))
    return source, ["view", *specs]


def transposed_onto(draw, shape):
    if draw.chance(0.5):
        return shape[::-1], ["transpose"]
    axes = draw.shuffled(range(len(shape)))
    return [shape[axes.index(axis)] for axis in range(len(shape))], ["transpose", axes]


def broadcast_onto(draw, shape):
    return draw.shape_within(shape), ["broadcastTo", shape]


def reshaped_onto(draw, shape):
    return draw.pick([[math.prod(shape)], draw.shuffled(shape)]), ["reshape", shape]


def squeezed_onto(draw, shape):
    if 1 in shape:
        axis = shape.index(1)
        return shape[:axis] + shape[axis + 1 :], ["expandDims", axis]
    axis = draw.below(len(shape) + 1)
    return shape[:axis] + [1] + shape[axis:], ["squeeze", {"axis": axis}]


def view_onto(draw, shape, writable):
    """A source shape, and a view that turns it into `shape`."""
    kinds = [sliced_onto] * 5 + [transposed_onto] * 3 + [squeezed_onto]
    if not writable:
        kinds += [broadcast_onto, broadcast_onto, reshaped_onto]
    return draw.pick(kinds)(draw, shape)
