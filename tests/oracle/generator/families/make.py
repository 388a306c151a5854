"""Making tensors, reading them back, and copies."""

import numpy as np
from cases import Call, Function, Nested, Typed, js, models
from rules import DTYPES, cast, is_tensor, natural_dtype, scalar_as


@models("tensor()")
def tensor(_, data, shape=None, dtype=None):
    if isinstance(data, dict):
        return data["data"].reshape(data.get("shape", data.get("dims"))).astype(data.get("dtype") or data["type"])
    if not is_tensor(data):
        return scalar_as(data, dtype or natural_dtype(data))
    return cast(data, dtype or data.dtype).reshape(data.shape if shape is None else shape)


@models("zeros()", "ones()")
def zeros_or_ones(name, shape, dtype="float64"):
    return getattr(np, name)(shape, dtype)


@models("full()")
def full(_, shape, value, dtype=None):
    return np.full(shape, scalar_as(value, dtype or natural_dtype(value)))


@models("arange()")
def arange(_, *bounds, dtype="int32"):
    return np.arange(*bounds).astype(dtype)


def typed(array):
    return Typed(array.ravel().astype(np.uint8) if array.dtype == bool else array.ravel())


@models("shape", "dtype", "size", "ndim", "toTypedArray", "toArray", "toObject", "item", "iterate")
def look(name, x):
    return {
        "shape": lambda: list(x.shape),
        "dtype": lambda: x.dtype.name,
        "size": lambda: x.size,
        "ndim": lambda: x.ndim,
        "toTypedArray": lambda: typed(x),
        "toArray": lambda: Nested(x, big=x.dtype.name in ("int64", "uint64")),
        "toObject": lambda: {"dtype": x.dtype.name, "shape": list(x.shape), "data": typed(x)},
        "item": lambda: js(x),
        "iterate": lambda: list(x),
    }[name]()


@models("get")
def get(_, x, *index):
    return js(x[index])


@models("clone", "astype")
def copy(_, x, dtype=None):
    return cast(x, dtype or x.dtype)


def from_typed_array(draw):
    array = draw.tensor(dtype=draw.pick(DTYPES[1:])).array
    shape = draw.maybe(list(array.shape), 0.7)
    return Function("tensor", Typed(array.ravel()), shape=shape, dtype=draw.maybe(draw.dtype()))


def from_nested_arrays(draw):
    dtype = draw.dtype()
    array = draw.tensor(draw.shape(1, empty=False), dtype).array
    natural = dtype in ("bool", "int64", "float64") and draw.chance(0.7)
    return Function("tensor", Nested(array, big=dtype.endswith("int64")), dtype=None if natural else dtype)


def from_object(draw):
    array = draw.tensor().array
    shape_key, dtype_key = draw.pick([("shape", "dtype"), ("dims", "type")])
    return Function("tensor", {"data": typed(array), shape_key: list(array.shape), dtype_key: array.dtype.name})


def filled(draw):
    name = draw.pick(["zeros", "ones", "full", "full", "tensor"])
    if name in ("zeros", "ones"):
        return Function(name, draw.shape(), dtype=draw.maybe(draw.dtype(), 0.8))
    dtype = draw.maybe(draw.dtype(), 0.7)
    value = draw.held_scalar(dtype or draw.pick(["bool", "int64", "float64"]))
    if name == "tensor":
        return Function(name, value, dtype=dtype)
    return Function(name, draw.shape(), draw.scalar(dtype) if dtype else value, dtype=dtype)


def ranged(draw):
    dtype = draw.maybe(draw.pick(DTYPES[1:]), 0.7)
    steps = [1, 2, 7, -1, -3] + ([0.25, -1.5] if dtype in ("float32", "float64") else [])
    bounds = [draw.below(120), draw.below(120), draw.pick(steps)]
    return Function("arange", *bounds[: 3 if dtype else 1 + draw.below(3)], dtype=dtype)


def looked_at(draw):
    name = draw.pick(["shape", "dtype", "size", "ndim"] + ["toTypedArray", "toArray", "toObject"] * 4)
    return Call(name, draw.tensor())


def one_element(draw):
    if draw.chance(0.25):
        return Call("item", draw.tensor([1] * draw.below(4)))
    x = draw.tensor(draw.shape(empty=False))
    return Call("get", x, *(draw.signed(draw.below(n), n) for n in x.shape))


def iterated(draw):
    return Call("iterate", draw.tensor([draw.below(5), *draw.shape(1)[:2]]))


def copied(draw):
    return Call("clone", draw.tensor()) if draw.chance(0.1) else Call("astype", draw.tensor(), draw.dtype())


PLAN = [
    (from_typed_array, 80),
    (from_nested_arrays, 60),
    (from_object, 40),
    (filled, 120),
    (ranged, 60),
    (looked_at, 160),
    (one_element, 80),
    (iterated, 20),
    (copied, 600),
]
