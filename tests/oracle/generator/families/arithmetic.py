"""Element-wise arithmetic. Exact, but for the transcendental functions."""

import numpy as np
from cases import Call, Function, Near, Refusal, models
from rules import float_dtype, is_float, promoted

# exp, log, sigmoid and pow may be off by this many units in the last place.
TRANSCENDENTAL_ULPS = 4

EXACT = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.true_divide,
    "neg": np.negative,
    "abs": np.abs,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.round,
}
TRANSCENDENTAL = {
    "exp": np.exp,
    "log": np.log,
    "sigmoid": lambda x: np.exp(np.minimum(x, 0)) / (1 + np.exp(-np.abs(x))),
}


@models(*EXACT, "sub()", "div()")
def exact(name, *operands):
    operands = promoted(*operands)
    if operands[0].dtype == bool and name in ("sub", "neg"):
        raise Refusal("DTYPE")
    result = np.asarray(EXACT[name](*operands))
    return result.astype(np.float32) if result.dtype == np.float16 else result


@models("minimum", "maximum", "clip")
def bounded(name, *operands):
    return Near(getattr(np, name)(*promoted(*operands)))


@models("sqrt")
def sqrt(_, x):
    return np.sqrt(x.astype(float_dtype(x.dtype)))


def rounded_once(function, dtype, *operands):
    result = function(*(x.astype(dtype).astype(np.longdouble) for x in operands))
    return Near(np.asarray(result).astype(dtype), TRANSCENDENTAL_ULPS * float(np.finfo(dtype).eps))


@models(*TRANSCENDENTAL)
def transcendental(name, x):
    return rounded_once(TRANSCENDENTAL[name], float_dtype(x.dtype), x)


@models("pow")
def power(_, x, exponent):
    x, exponent = np.broadcast_arrays(*promoted(x, exponent))
    if is_float(x):
        return rounded_once(np.power, x.dtype, x, exponent)
    if (exponent < 0).any():
        raise Refusal("ARGUMENT", "DTYPE")
    return np.power(x, exponent)


def operand_dtype(draw):
    """Mostly float32, which is all that a device takes."""
    return draw.maybe("float32", 0.3)


def unary(draw):
    name = draw.pick(["neg", "abs", "floor", "ceil", "round", "sqrt", *TRANSCENDENTAL])
    return Call(name, draw.tensor(dtype=operand_dtype(draw))).flushing()


def binary(draw):
    name = draw.pick(["add", "sub", "mul", "div", "minimum", "maximum"])
    x = draw.tensor(dtype=operand_dtype(draw))
    kind = draw.below(10)
    if kind < 3:
        other = draw.held_scalar(x.dtype) if name == "div" else draw.scalar(x.dtype)
        return Call(name, x, other).flushing()
    if kind < 5:
        return Call(name, *(draw.tensor(draw.shape_within(x.shape)) for _ in range(2))).flushing()
    return Call(name, x, draw.partner(x)).flushing()


def scalar_on_the_left(draw):
    x = draw.tensor(dtype=operand_dtype(draw))
    return Function(draw.pick(["sub", "div"]), draw.held_scalar(x.dtype), x).flushing()


def raised(draw):
    x = draw.tensor(draw.shape(empty=False), operand_dtype(draw))
    scalar = draw.pick([0, 1, 2, 3, 7, -1] + ([0.5, -2.5] if is_float(x.array) else []))
    exponent = draw.pick([scalar, draw.partner(x, draw.small), draw.partner(x)])
    if exponent == 0.5:
        # NumPy takes a square root here, which differs from its own pow at -0 and -Infinity.
        x = draw.holding(np.asarray(np.abs(x.array)))
    return Call("pow", x, exponent).flushing()


def clipped(draw):
    x = draw.tensor(dtype=operand_dtype(draw))
    bounds = sorted(draw.scalar(x.dtype) for _ in range(2))
    if draw.chance(0.25):
        bounds = [draw.tensor(draw.shape_within(x.shape), draw.maybe(x.dtype, 0.7)) for _ in bounds]
    return Call("clip", x, *bounds).flushing()


PLAN = [(unary, 500), (binary, 800), (scalar_on_the_left, 70), (raised, 160), (clipped, 120)]
