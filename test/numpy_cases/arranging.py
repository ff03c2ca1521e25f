"""The functions that rearrange, join, split or index arrays."""

import numpy as np

from . import case

FLAGS = [True, False]
MODES = ["raise", "raise", "wrap", "clip", "other"]


def operands(counts):
    def draw(call):
        pairs = [call.argument("x") for _ in range(call.pick(counts))]
        return [theirs for theirs, _ in pairs], [ours for _, ours in pairs]

    return draw


def conditions(call):
    pairs = [call.argument("where") for _ in range(2)]
    return [theirs for theirs, _ in pairs], [ours for _, ours in pairs]


def blocks(call):
    (a, x), (b, y) = call.argument("x"), call.argument("x")
    layout = call.pick(["a", "[a, b]", "[[a], [b]]", "[[a, b], [b, a]]", "[[a], b]", "[(a, b)]"])
    return eval(layout, {"a": a, "b": b}), eval(layout, {"a": x, "b": y})


def of_shape(*shapes):
    return lambda call: call.operand(call.values(call.pick(shapes), call.dtype))


def distinct_places(call):
    """Of several writes to one place, any may win."""
    return (call.pick([0, -1, [1, 0], [[2], [0]], [], [-1, 1], 40, [-40]]),) * 2


def choice_numbers(call):
    """Only those from the host may be out of range."""
    if call.rng.random() < 0.5:
        return call.on_device(call.rng.integers(0, 2, call.shape).astype(call.pick("?bl")))
    return (call.rng.integers(-1, 3, call.shape),) * 2


def lines_of_places(call):
    return (np.zeros((1,) * len(call.shape), int) + call.pick([0, -1, 1]),) * 2


def saturates(call, expected):
    """Whether floats are written to an integer type, which may not hold them."""
    target, *others = call.theirs[0]
    return target.dtype.kind in "iu" and any(np.asarray(x).dtype.kind in "fc" for x in others)


case(np.vstack, np.hstack, np.dstack, np.column_stack, pools={"tup": operands([1, 2, 3])})
case(np.block, pools={"arrays": blocks})
case(
    *(np.split, np.array_split, np.hsplit, np.vsplit, np.dsplit),
    pools={"indices_or_sections": [1, 2, 3, 3, 0, -1, [1], [2, 1, 9], (-1,), [], np.array([1, 2])]},
)
case(np.resize, pools={"new_shape": [0, 2, (2, 5), (), (3, 3), (-1,), [4, 0]]})
case(np.rollaxis, pools={"start": [0, 1, -1, 2, 3, -3, 5]})
case(np.rot90, pools={"k": [0, 1, 2, 3, -1, 6], "axes": [(0, 1), (1, 0), (-1, 0), (0, 0), (0,)]})
case(
    np.lib.stride_tricks.sliding_window_view,
    pools={"window_shape": [1, 2, 3, (2, 2), (1, 2), -1], "writeable": FLAGS},
)
case(np.may_share_memory, pools={"max_work": [None, 0]}, parameters=(["a", "b"], []))
case(np.isfortran, pools={"a": of_shape((2, 3), (2, 3, 3))})
case(np.diag, np.diagflat, np.tri, pools={"k": [0, 1, -1, -2, 7]})
case(
    np.fill_diagonal, pools={"a": of_shape((3, 3), (7, 2), (2, 4), (2, 2, 2), (3,)), "wrap": FLAGS}
)
case(np.vander, pools={"N": [None, 0, 1, 3, -1], "increasing": FLAGS})
case(np.put, pools={"ind": distinct_places, "mode": MODES})
case(np.put_along_axis, pools={"indices": lines_of_places})
case(np.choose, pools={"a": choice_numbers, "choices": operands([2]), "mode": MODES})
case(np.select, pools={"condlist": conditions, "choicelist": operands([2, 2, 1])})
case(np.diag_indices, pools={"ndim": [1, 2, 3], "n": [0, 1, 4]})
case(np.tril_indices, np.triu_indices, pools={"n": [0, 1, 4], "m": [None, 2, 5], "k": [0, 1, -2]})
case(np.mask_indices, pools={"n": [0, 1, 4], "mask_func": [np.tril, np.triu], "k": [0, 1, -2]})
case(np.ravel_multi_index, pools={"mode": [*MODES, ("wrap", "clip")]})
case(
    np.apply_along_axis,
    parameters=(["func1d", "axis", "arr"], []),
    pools={"func1d": [lambda x: x.max(), lambda x: x[::-1], lambda x: x[:, None] == x[:2]]},
)
case(np.apply_over_axes, pools={"func": [np.max, np.cumsum, lambda x, axis: x[None]]})
case(np.cross, pools=dict.fromkeys(["axisa", "axisb", "axisc"], (-1, -1, 0, 1)))
case(np.linalg.multi_dot, pools={"arrays": operands([2, 3, 4, 1])})
case(np.linalg.multi_dot, accepted_too=("output array is not acceptable",))
case(np.cross, accepted_too=("cannot be interpreted as an integer", "3-dimensional vectors"))
# NumPy trips over its own temporary arrays in these.
case(np.put_along_axis, accepted_too=("destination is read-only",))
case(np.select, accepted_too=("according to the rule 'same_kind'",))
case(np.fill_diagonal, np.put, np.put_along_axis, is_deliberate=saturates)
