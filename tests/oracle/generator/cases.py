"""What a case is made of, and how it is evaluated and written as JSON.

JS values in Python: `int` and `float` are numbers, `Big` is a bigint, a `dict` is a plain object.
As a result, a NumPy array or scalar is a tensor.
"""

import base64
import math
from dataclasses import dataclass

import numpy as np
from views import Operand

MODELS = {}


def models(*calls):
    """Registers a function as the model of these calls. It gets the call's name first."""

    def register(function):
        MODELS.update({call: function for call in calls})
        return function

    return register


class Big(int):
    """A JS bigint."""


class Refusal(Exception):
    """The call must throw an NdsiftError with one of these codes."""

    def __init__(self, *codes):
        self.codes = list(codes)


@dataclass
class Typed:
    """A JS typed array."""

    array: np.ndarray


@dataclass
class Nested:
    """Nested JS arrays of numbers, booleans or (with `big`) bigints."""

    array: np.ndarray
    big: bool = False


@dataclass
class Near:
    """A result within `relative * |value| + of_magnitude * magnitude`. The sign of a zero is free.

    `magnitude` is the sum of the terms' magnitudes, which a device's tolerance uses too.
    """

    value: object
    relative: float = 0.0
    of_magnitude: float = 0.0
    magnitude: object = None


RECEIVER = object()
"""The result of a write."""


def js(value):
    """The JS value of a NumPy scalar or 0-d array."""
    value = np.asarray(value)
    if value.dtype.kind in "iu" and value.itemsize == 8:
        return Big(value.item())
    return value.item()


def lower(value, arrays):
    """An argument as the models see it. `arrays` has the data of each base tensor."""
    if isinstance(value, Operand):
        return value.over(arrays[id(value.base)])
    if isinstance(value, (Typed, Nested)):
        return value.array
    if isinstance(value, list):
        return [lower(item, arrays) for item in value]
    if isinstance(value, dict):
        return {key: lower(item, arrays) for key, item in value.items()}
    return value


def packed(array):
    return base64.b64encode(np.ascontiguousarray(array).tobytes()).decode()


def encode_array(array, kind="tensor"):
    return {"$": kind, "dtype": array.dtype.name, "shape": list(array.shape), "data": packed(array)}


def encode(value, bases):
    """JSON for an argument or a result. The base tensors that it meets are added to `bases`."""
    if isinstance(value, Operand):
        bases.setdefault(id(value.base), value.base)
        return {"$": "operand", "base": list(bases).index(id(value.base)), "views": value.views}
    if value is RECEIVER:
        return {"$": "receiver"}
    if isinstance(value, (np.ndarray, np.generic)):
        return encode_array(np.asarray(value))
    if isinstance(value, Typed):
        return encode_array(value.array, "typed")
    if isinstance(value, Nested):
        to_js = np.vectorize(Big, otypes=[object]) if value.big else np.asarray
        return encode(to_js(value.array).tolist(), bases)
    if isinstance(value, Near):
        near = {"$": "near", "value": encode(value.value, bases), "relative": value.relative}
        if value.magnitude is not None:
            near["ofMagnitude"] = value.of_magnitude
            near["magnitude"] = packed(np.asarray(value.magnitude, np.float64))
        return near
    if isinstance(value, Big):
        return {"$": "bigint", "text": str(int(value))}
    if isinstance(value, float) and not math.isfinite(value):
        return {"$": "number", "text": repr(value).replace("inf", "Infinity").replace("nan", "NaN")}
    if isinstance(value, (list, tuple)):
        return [encode(item, bases) for item in value]
    if isinstance(value, dict):
        return {key: encode(item, bases) for key, item in value.items()}
    return value


def flushed(value):
    """The value with float32 subnormals made zero, as a GPU may read them."""
    tiny = np.finfo(np.float32).tiny
    if isinstance(value, np.ndarray) and value.dtype == np.float32:
        return np.where(np.abs(value) < tiny, np.copysign(np.float32(0), value), value)
    if isinstance(value, float) and abs(value) < tiny:
        return math.copysign(0.0, value)
    return value


class Call:
    """`args[0].name(...args[1:], options)`. Options that are None are left out."""

    is_method = True

    def __init__(self, name, *args, **options):
        self.name = name
        self.args = list(args)
        self.options = {key: value for key, value in options.items() if value is not None}
        self.refusal = None
        self.may_flush = False

    def refused(self, *codes):
        """States the error outright, for input that the model need not understand."""
        self.refusal = Refusal(*codes)
        return self

    def flushing(self):
        """Also records the result with subnormal inputs flushed, which a device may give."""
        self.may_flush = True
        return self

    def evaluate(self, arrays, read=lambda value: value):
        if self.refusal:
            raise self.refusal
        model = MODELS[self.name if self.is_method else f"{self.name}()"]
        args = map(read, lower(self.args, arrays))
        return model(self.name, *args, **lower(self.options, arrays))

    def record(self):
        bases = {}
        args = encode(self.args + ([self.options] if self.options else []), bases)
        record = {"call": self.name, "isMethod": self.is_method, "args": args}
        record["bases"] = [encode_array(base) for base in bases.values()]
        arrays = {key: base.copy() for key, base in bases.items()}
        try:
            result = self.evaluate(arrays)
        except Refusal as refusal:
            return record | {"codes": refusal.codes}
        record["result"] = encode(result, bases)
        if result is RECEIVER:
            record["basesAfter"] = [encode_array(array) for array in arrays.values()]
        if self.may_flush:
            alternative = encode(self.evaluate(arrays, flushed), bases)
            if alternative != record["result"]:
                record["flushedResult"] = alternative
        return record


class Function(Call):
    """`name(...args, options)`. Its model is registered as `name()`."""

    is_method = False
