"""The calls that take a condition, and ND4J's `choose`."""

import numpy as np
from cases import Call, Function, models
from conditions import BY_NUMBER, UNARY, draw_condition, matches
from rules import DTYPES, as_axis, indices, is_tensor, lanes, reduced, written_as


@models("choose", "chooseIndexed", "chooseEntries")
def choose(name, x, *condition, **options):
    mask = matches(x, *condition, **options)
    if name == "choose":
        return x[mask]
    if name == "chooseIndexed":
        return {"values": x[mask], "indices": indices(np.flatnonzero(mask))}
    return {"values": x[mask], "coords": list(indices(np.argwhere(mask).T))}


@models("countWhere")
def count_where(_, x, *condition, axis=None, **options):
    return reduced(indices(matches(x, *condition, **options).sum(axis=as_axis(axis))), axis)


@models("firstIndex", "lastIndex")
def find(name, x, *condition, axis=None, **options):
    rows = lanes(matches(x, *condition, **options), axis)
    positions = np.arange(rows.shape[-1])
    if name == "lastIndex":
        return reduced(indices(np.where(rows, positions, -1).max(axis=-1, initial=-1)), axis)
    first = np.where(rows, positions, x.size).min(axis=-1, initial=x.size)
    return reduced(indices(np.where(first < x.size, first, -1)), axis)


@models("replaceWhere")
def replace_where(_, x, *args, **options):
    *condition, replacement = args
    return np.where(matches(x, *condition, **options), written_as(replacement, x.dtype), x)


@models("choose()")
def nd4j_choose(_, a, b, condition):
    tested, against = (a, b) if is_tensor(a) and a.ndim else (b, a)
    tested = tested if is_tensor(tested) else np.asarray(float(tested))
    values = tested[matches(tested, condition, against)]
    return {"values": values, "count": values.size}


def chosen(draw):
    x = draw.tensor()
    condition, options = draw_condition(draw, x)
    name = draw.pick(["choose", "choose", "chooseIndexed", "chooseEntries"])
    return Call(name, x, *condition, **options).flushing()


def searched(draw):
    x = draw.tensor()
    condition, options = draw_condition(draw, x)
    name = draw.pick(["countWhere", "firstIndex", "lastIndex"])
    axis = draw.axes_or_none(x.ndim) if name == "countWhere" else draw.axis_or_none(x.ndim)
    return Call(name, x, *condition, axis=axis, **options).flushing()


def replaced(draw):
    x = draw.tensor()
    condition, options = draw_condition(draw, x)
    narrower = draw.pick([x.dtype, draw.pick([d for d in DTYPES if np.can_cast(d, x.dtype)])])
    replacement = draw.tensor(draw.shape_within(x.shape), narrower)
    replacement = replacement if draw.chance(0.35) else draw.scalar(x.dtype)
    return Call("replaceWhere", x, *condition, replacement, **options).flushing()


def nd4j_form(draw):
    x = draw.tensor(draw.shape(1))
    name = draw.pick([name for name in BY_NUMBER if name not in UNARY])
    condition = draw.pick([name, BY_NUMBER.index(name)])
    kind = draw.below(8)
    if kind == 0:
        return Function("choose", draw.below(4), draw.below(4), condition)
    if kind == 1:
        return Function("choose", x, draw.tensor(x.shape), condition)
    scalar = draw.tensor([], x.dtype) if kind == 2 else float(draw.threshold(x))
    return Function("choose", *draw.shuffled([draw.as_argument(x), scalar]), condition)


PLAN = [(chosen, 700), (searched, 700), (replaced, 250), (nd4j_form, 120)]
