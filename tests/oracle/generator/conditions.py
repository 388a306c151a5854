"""The 16 conditions, and random arguments for the calls that take one."""

import math
import operator
from fractions import Fraction

import numpy as np
from rules import is_float, is_tensor, scalar_as

BY_NUMBER = "epsEq epsNe lt gt le ge absLt absGt isInf isNaN eq ne absGe absLe isFinite notFinite".split()
UNARY = {
    "isInf": np.isinf,
    "isNaN": np.isnan,
    "isFinite": np.isfinite,
    "notFinite": lambda x: ~np.isfinite(x),
}


def comparable(x, y):
    """Floats in their common dtype. Integers as Python's own, whose comparisons are exact."""
    if is_float(x) or is_float(y):
        y = y if is_tensor(y) else scalar_as(y, x.dtype)
        dtype = np.result_type(x, y)
        return x.astype(dtype), y.astype(dtype)
    if isinstance(y, float) and math.isfinite(y):
        y = Fraction(y)
    return x.astype(object), np.asarray(y).astype(object) if is_tensor(y) else np.array(y, object)


def matches(x, condition, y=None, eps=1e-5):
    """The mask of the elements of `x` that meet the condition."""
    name = BY_NUMBER[condition] if isinstance(condition, int) else condition
    if name in UNARY:
        return np.asarray(UNARY[name](x))
    x, y = np.broadcast_arrays(*comparable(x, y))
    shape, x, y = x.shape, x.ravel(), y.ravel()
    if name.startswith("eps"):
        distance = np.abs(x - y)
        mask = distance <= eps if name == "epsEq" else distance > eps
    elif name.startswith("abs"):
        mask = getattr(operator, name[3:].lower())(np.abs(x), y)
    else:
        mask = getattr(operator, name)(x, y)
    return mask.astype(bool).reshape(shape)


def draw_condition(draw, x, scalar_only=False):
    """A condition's arguments (its name or number, and any operand), and its options."""
    number = draw.below(len(BY_NUMBER))
    name = BY_NUMBER[number]
    condition = number if draw.chance(0.3) else name
    if name in UNARY:
        return [condition], {}
    options = {"eps": draw.pick([None, 0, 0.25, 0.5, 1, 2.5])} if name.startswith("eps") else {}
    if scalar_only or draw.chance(0.65):
        return [condition, draw.threshold(x)], options
    return [condition, draw.partner(x)], options
