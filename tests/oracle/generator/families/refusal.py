"""Calls that NumPy refuses too, with the code that each must carry."""

import numpy as np
from cases import Call, Function, Nested

# An axis or a permutation that does not exist is a fault of the index, the argument and the shape alike.
BAD_AXIS = ("INDEX", "ARGUMENT", "SHAPE")
REDUCTIONS = ["any", "all", "none", "count", "argmax", "argmin", "max", "min", "sum", "mean"]
ALONG_AXIS = REDUCTIONS + ["sort", "argsort", "cumsum", "softmax", "squeeze"]
BINARY = ["gt", "le", "eq", "isClose", "add", "mul", "div", "pow", "minimum"]


def matrix(draw, dtype="float32"):
    return draw.tensor([3, 4], dtype, draw.small, writable=True)


def mask(draw, *shape):
    return draw.tensor(shape, "bool")


def wrong_shape(draw):
    x, five = matrix(draw), draw.tensor([5], "float32")
    wider = draw.tensor([2, 3, 4], "float32")
    calls = [
        Call(draw.pick(BINARY), x, five),
        Call(draw.pick(["and", "or", "xor"]), mask(draw, 3, 4), mask(draw, 3)),
        Call(draw.pick(["choose", "countWhere", "firstIndex", "chooseIndexed"]), x, "gt", wider),
        Call("replaceWhere", x, "gt", 0, five),
        Call("filter", x, mask(draw, draw.pick([2, 4, 12]))),
        Call("filter", x, mask(draw, 3), axis=1),
        Call("filter", x, mask(draw, 3, 4, 1)),
        Call("assign", x, draw.pick([five, wider])),
        Call("assign", x, 1, where=mask(draw, 3)),
        Call(draw.pick(["put", "scatterAdd"]), x, Nested(np.arange(2)), five),
        Call("takeAlongAxis", x, draw.indices([2, 2], 4), axis=1),
        Call("reshape", x, draw.pick([[5, 2], [-1, 5], [], [0, -1]])),
        Call("broadcastTo", x, draw.pick([[4], [3, 8], [1, 4]])),
        Call("squeeze", x, axis=0),
        Call("item", x),
        Call("matmul", x, draw.pick([x, five])),
        Function("where", mask(draw, 3), x, 0),
        Function("concat", [x, draw.tensor([3, 5], "float32")]),
        Function("stack", [x, draw.tensor([2, 4], "float32")]),
        Function("nms", x, five),
    ]
    return draw.pick(calls).refused("SHAPE")


def wrong_index(draw):
    x, bad = matrix(draw), draw.pick([4, -5, 2**32])
    calls = [
        Call("get", x, 0, bad),
        Call("view", x, ":", bad),
        Call("set", x, [0, bad], 1),
        Function("unravelIndex", 12, [3, 4]),
        Function("ravelIndex", [0, bad], [3, 4]),
    ]
    return draw.pick(calls).refused("INDEX")


def wrong_axis(draw):
    x, bad = matrix(draw), draw.pick([2, -3])
    calls = [Call(draw.pick(ALONG_AXIS), x, axis=bad)] * 6 + [
        Call(draw.pick(["count", "max", "sum"]), x, axis=[0, -2]),
        Call("transpose", x, draw.pick([[0, 0], [0], [0, 2]])),
        Call("expandDims", x, 3),
        Call("view", x, 0, 0, 0),
        Call("take", x, Nested(np.arange(2)), axis=bad),
        Call("topk", x, 1, axis=bad),
        Function("concat", [x, x], axis=bad),
    ]
    return draw.pick(calls).refused(*BAD_AXIS)


def wrong_argument(draw):
    x = matrix(draw)
    calls = [Call(draw.pick(ALONG_AXIS), x, dim=0)] * 4 + [
        Call(draw.pick(["argmax", "argmin"]), x, axis=[0, 1]),
        Call(draw.pick(["match", "choose", "countWhere"]), x, draw.pick(["bigger", 16, -1]), 0),
        Call("choose", x, "gt"),
        Call("view", x, draw.pick(["::0", "a:b", "1:2:3:4", {"step": 0}])),
        Call("topk", x, draw.pick([-1, 1.5])),
        Call("searchsorted", draw.tensor([1]), 0, side="middle"),
        Call("assign", x.then("broadcastTo", [2, 3, 4]), 0),
        Function("arange", 0, 5, 0),
    ]
    return draw.pick(calls).refused("ARGUMENT")


def wrong_dtype(draw):
    x = matrix(draw)
    calls = [
        Call("take", x, draw.holding(np.zeros(2, np.float32))),
        Call("filter", x, draw.holding(np.ones(3, np.int32))),
        Call("assign", matrix(draw, "int32"), x),
        Call("bincount", draw.holding(np.ones(3))),
    ]
    return draw.pick(calls).refused("DTYPE")


PLAN = [(wrong_shape, 140), (wrong_index, 30), (wrong_axis, 80), (wrong_argument, 80), (wrong_dtype, 20)]
