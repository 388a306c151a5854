"""Views, with any spec that a user might write."""

import math

from cases import Call, models
from views import VIEWS, range_spec


@models(*VIEWS)
def view(name, x, *args, **options):
    return VIEWS[name](x, *args, *([options] if options else []))


def any_spec(draw, length):
    if length and draw.chance(0.25):
        return draw.signed(draw.below(length), length)
    start, stop = (draw.maybe(draw.below(2 * length + 7) - length - 3, 0.55) for _ in range(2))
    return range_spec(draw, start, stop, draw.maybe(draw.pick([1, 2, 3, -1, -2, -5, 1000]), 0.6))


def sliced(draw):
    x = draw.tensor()
    specs = [any_spec(draw, length) for length in x.shape]
    first = draw.below(len(specs) + 1)
    if draw.chance(0.3):
        specs[first : first + draw.below(3)] = ["..."]
    elif draw.chance(0.3):
        specs = specs[:first]
    while draw.chance(0.2):
        specs.insert(draw.below(len(specs) + 1), None)
    return Call("view", x, *specs)


def transposed(draw):
    x = draw.tensor()
    axes = [draw.signed(axis, x.ndim) for axis in draw.shuffled(range(x.ndim))]
    return Call("transpose", x, *([axes] if draw.chance(0.7) else []))


def squeezed(draw):
    shape = draw.shape()
    axis = draw.below(len(shape) + 1)
    if draw.chance(0.5):
        return Call("expandDims", draw.tensor(shape), draw.signed(axis, len(shape) + 1))
    shape.insert(axis, 1)
    return Call("squeeze", draw.tensor(shape), axis=draw.maybe(draw.signed(axis, len(shape)), 0.6))


def broadcast(draw):
    shape = draw.shape()
    return Call("broadcastTo", draw.tensor(draw.shape_within(shape)), shape)


def reshaped(draw):
    x = draw.tensor()
    shape = draw.shuffled(x.shape + [1] * draw.below(2))
    merged = draw.below(len(shape) + 1)
    shape[:merged] = [math.prod(shape[:merged])]
    if 0 not in shape and draw.chance(0.4):
        shape[draw.below(len(shape))] = -1
    return Call("reshape", x, shape)


PLAN = [(sliced, 300), (transposed, 60), (squeezed, 60), (broadcast, 50), (reshaped, 130)]
