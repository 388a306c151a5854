"""The rules that many calls share, and above all those where ndsift departs from NumPy."""

import math

import numpy as np
from cases import Refusal, js

DTYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64".split()
INTEGERS = DTYPES[1:9]
FLOATS = DTYPES[9:]


def is_tensor(value):
    return isinstance(value, np.ndarray)


def is_float(value):
    return is_tensor(value) and value.dtype.kind == "f"


def limits(dtype):
    """The least and greatest value of an integer or bool dtype."""
    return (0, 1) if np.dtype(dtype) == bool else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def scalar_as(value, dtype):
    """A scalar outside a condition takes the tensor's dtype, if that can hold it."""
    if np.dtype(dtype).kind == "f":
        return np.asarray(float(value)).astype(dtype)
    low, high = limits(dtype)
    if not math.isfinite(value) or value != int(value) or not low <= value <= high:
        raise Refusal("DTYPE")
    return np.asarray(int(value), dtype)


def natural_dtype(scalar):
    """The dtype of a scalar that has no tensor beside it."""
    return {"bool": "bool", "Big": "int64"}.get(type(scalar).__name__, "float64")


def promoted(*operands):
    """The operands as arrays of their common dtype. Scalars have no say in it."""
    dtypes = [operand.dtype for operand in operands if is_tensor(operand)]
    dtype = np.result_type(*(dtypes or map(natural_dtype, operands)))
    return [x.astype(dtype) if is_tensor(x) else scalar_as(x, dtype) for x in operands]


def written_as(value, dtype):
    """A value on its way into a tensor."""
    if not is_tensor(value):
        return scalar_as(value, dtype)
    if not np.can_cast(value.dtype, dtype, "same_kind"):
        raise Refusal("DTYPE")
    return value.astype(dtype)


def cast(array, dtype):
    """`astype`: float to integer saturates and NaN gives 0, where NumPy leaves both undefined."""
    if not is_float(array) or np.dtype(dtype).kind not in "iu":
        return array.astype(dtype)
    low, high = limits(dtype)
    whole = [0 if math.isnan(x) else int(min(max(x, low), high)) for x in array.ravel().tolist()]
    return np.array(whole, dtype).reshape(array.shape)


def float_dtype(dtype):
    """The dtype of `sqrt` and its like: NumPy's, with float32 for float16."""
    return np.promote_types(dtype, np.float32)


def indices(array):
    """Indices and counts are int32."""
    return np.asarray(array).astype(np.int32)


def as_axis(axis):
    return tuple(axis) if isinstance(axis, list) else axis


def reduced(result, axis, keepdims=False):
    """A reduction is a JS value with no axis, and a tensor otherwise."""
    return js(result) if axis is None and not keepdims else np.asarray(result)


def lanes(array, axis):
    """The array with the reduced axes merged into one last axis."""
    axes = range(array.ndim) if axis is None else np.atleast_1d(axis).astype(int).tolist()
    kept = array.ndim - len(axes)
    moved = np.moveaxis(array, list(axes), range(kept, array.ndim))
    return moved.reshape(moved.shape[:kept] + (math.prod(moved.shape[kept:]),))


def kept_shape(array, axis, keepdims):
    return np.sum(np.zeros(array.shape, bool), axis=as_axis(axis), keepdims=keepdims).shape
