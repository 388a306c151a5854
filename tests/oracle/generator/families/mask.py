"""Masks, their logic, and the questions asked of them."""

import numpy as np
from cases import Call, Nested, models
from conditions import draw_condition, matches
from rules import as_axis, indices, is_float, is_tensor, reduced, scalar_as

COMPARISONS = ["gt", "ge", "lt", "le", "eq", "ne"]
CLASSES = ["isNaN", "isInf", "isFinite"]


@models(*COMPARISONS, *CLASSES)
def compare(name, x, other=None):
    return matches(x, name, other)


@models("match")
def match(_, x, *condition, **options):
    return matches(x, *condition, **options)


@models("between")
def between(_, x, low, high):
    return matches(x, "ge", low) & matches(x, "le", high)


@models("isClose")
def is_close(_, x, other, **tolerances):
    if not is_tensor(other):
        other = scalar_as(other, x.dtype if is_float(x) else "float64")
    return np.isclose(x, other, **tolerances)


@models("isIn")
def is_in(_, x, values):
    return matches(x[..., None], "eq", values.ravel()).any(axis=-1)


@models("and", "or", "xor", "not")
def logic(name, *masks):
    return getattr(np, f"logical_{name}")(*masks)


@models("any", "all", "none", "count")
def ask(name, x, axis=None, keepdims=False):
    question = {"any": np.any, "all": np.all, "none": np.any, "count": np.sum}[name]
    answer = question(x != 0, axis=as_axis(axis), keepdims=keepdims)
    answer = {"none": np.logical_not, "count": indices}.get(name, np.asarray)(answer)
    return reduced(answer, axis, keepdims)


@models("equals")
def equals(_, x, other):
    return x.shape == other.shape and bool(matches(x, "eq", other).all())


def against_scalar(draw):
    x = draw.tensor()
    return Call(draw.pick(COMPARISONS), x, draw.threshold(x))


def against_tensor(draw):
    x = draw.tensor()
    other = draw.partner(x)
    if draw.chance(0.25):
        x, other = (draw.tensor(draw.shape_within(x.shape)) for _ in range(2))
    return Call(draw.pick(COMPARISONS), x, other)


def signed_against_unsigned(draw):
    x = draw.tensor(dtype="uint64")
    pair = draw.shuffled([x, draw.holding(x.array.astype(draw.pick(["int64", "int64", "int8"])))])
    return Call(draw.pick(COMPARISONS), *pair)


def classified(draw):
    return Call(draw.pick(CLASSES), draw.tensor())


def matched(draw):
    x = draw.tensor()
    condition, options = draw_condition(draw, x)
    return Call("match", x, *condition, **options).flushing()


def bounded(draw):
    x = draw.tensor()
    bounds = [draw.threshold(x) if draw.chance(0.8) else draw.partner(x) for _ in range(2)]
    if all(isinstance(bound, (int, float)) for bound in bounds) and draw.chance(0.8):
        bounds.sort()
    return Call("between", x, *bounds)


def close(draw):
    x = draw.tensor()
    other = draw.threshold(x) if draw.chance(0.5) else draw.partner(x)
    # No distance between two drawn values falls on these bounds, where rounding would decide.
    rtol, atol = draw.maybe(draw.pick([0.0013, 0.27])), draw.maybe(draw.pick([0.31, 1.13]))
    return Call("isClose", x, other, rtol=rtol, atol=atol).flushing()


def among(draw):
    x = draw.tensor()
    count = draw.pick([0, 1, 2, 3, 5, 9, 40])
    if draw.chance(0.4):
        return Call("isIn", x, draw.tensor([count]))
    members = np.concatenate([x.array.ravel()[: count * 3 : 3], draw.values(x.dtype, 2)])
    listed = x.array.itemsize < 8 and x.dtype != "bool" and draw.chance(0.5)
    return Call("isIn", x, Nested(members) if listed else draw.holding(members))


def combined(draw):
    name = draw.pick(["and", "or", "xor", "not"])
    shape = draw.shape()
    masks = [draw.tensor(draw.shape_within(shape), "bool") for _ in range(1 if name == "not" else 2)]
    return Call(name, *masks)


def asked(draw):
    x = draw.tensor(dtype=draw.maybe("bool", 0.5))
    name = draw.pick(["any", "all", "none", "count", "count"])
    return Call(name, x, axis=draw.axes_or_none(x.ndim), keepdims=draw.maybe(True, 0.2))


def equal(draw):
    x = draw.tensor()
    other = x.array.astype(draw.pick([x.dtype, x.dtype, "float64"]))
    if other.size and draw.chance(0.4):
        other.flat[draw.below(other.size)] = 1
    return Call("equals", x, draw.holding(other[None] if draw.chance(0.1) else other))


PLAN = [
    (against_scalar, 500),
    (against_tensor, 400),
    (signed_against_unsigned, 30),
    (classified, 60),
    (matched, 800),
    (bounded, 120),
    (close, 140),
    (among, 100),
    (combined, 200),
    (asked, 450),
    (equal, 70),
]
