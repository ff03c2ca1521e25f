"""Reductions with masks and NaN, and the routines that are composed of other ops."""

import numpy as np

from . import case

FLAGS = [True, False]
SHAPES = [(3,), (3,), (4,), (5,), (1,), (3, 3), (3, 4), (2, 3, 3), (), (0,)]


def _shaped(*shapes, dtypes=None):
    def draw(call):
        dtype = call.pick(dtypes) if dtypes else call.usually(call.dtype, "?bLfdD")
        return call.operand(call.values(call.pick(shapes), dtype))

    return draw


def _with_specials(*specials):
    def draw(call):
        values = call.values(call.shape, call.dtype)
        if values.dtype.kind in "fc":
            is_special = call.rng.random(call.shape) < call.pick([0, 0.3, 0.8])
            values[is_special] = call.rng.choice(specials, call.shape)[is_special]
        return call.operand(values)

    return draw


def _mask(call):
    shape = call.pick([call.shape, call.shape, call.shape[1:], (), (2,)])
    return call.operand(call.values(shape, "?"))


def _has_no_divisor(call, expected):
    """A variance whose divisor is not positive is NaN, where NumPy's may be infinite."""
    return not isinstance(expected, Exception) and np.isinf(expected).any()


_SELECTING = {"pools": {"where": _mask, "initial": [1, -2, 2.5]}, "refused": {"mean"}}
_OF_NAN = [np.nansum, np.nanprod, np.nanmin, np.nanmax, np.nanmean, np.nanvar, np.nanstd]
_EXTREMES = [np.min, np.max, np.amin, np.amax, np.nanmin, np.nanmax]
case(np.sum, np.prod, np.mean, np.var, np.std, np.all, np.any, *_EXTREMES, *_OF_NAN, **_SELECTING)
# A mask needs an initial value beside it, so the keyword alone is refused.
case(*_EXTREMES, refused={"where"})
case(np.var, np.std, is_deliberate=_has_no_divisor)
case(
    *_OF_NAN,
    np.nanargmin,
    np.nanargmax,
    np.nancumsum,
    np.nancumprod,
    pools={"a": _with_specials(np.nan)},
)
case(
    np.nanargmin, np.nanargmax, accepted_too=("cannot be interpreted as an integer", "rule 'safe'")
)


def _weights(call):
    shape = call.pick([call.shape, call.shape, call.shape[:1], call.shape[-1:]])
    return call.operand(call.rng.integers(0, 4, shape).astype(call.pick("?blfd")))


case(np.average, pools={"weights": _weights, "returned": FLAGS}, accepted_too=("division by zero",))

_OBSERVATIONS = _shaped((3,), (3, 3), (3, 3), (2, 3), (1, 3), (3, 1), (2, 3, 3), dtypes="?bfdD")
_COUNTS = [[1, 2, 3], [2.0, 0, 3], [1, 2], [1.5, 2, 2], [-1, 2, 5]]
case(
    np.cov,
    np.corrcoef,
    pools={
        **dict.fromkeys(["m", "x", "y"], _OBSERVATIONS),
        **dict.fromkeys(["rowvar", "bias"], FLAGS),
        **dict.fromkeys(["fweights", "aweights"], _COUNTS),
        "dtype": list(map(np.dtype, "fdD")),
    },
)

_EQUATIONS = {
    "ij,jk": [(2, 3), (3, 4)],
    "ij,ij->j": [(2, 3), (1, 3)],
    "...i,i...": [(2, 3), (3, 1)],
    "bij,bkj->bki": [(2, 3, 4), (2, 1, 4)],
    "ii,i->": [(3, 3), (3,)],
    "i,j": [(3,), (0,)],
    "iij,->ji": [(2, 2, 3), ()],
    "ij,jk->ikk": [(2, 3), (3, 4)],
    "ij,ik": [(2, 3), (3, 4)],
}


def _einsum_operand(call):
    subscripts, *before = call.theirs[0]
    shape = _EQUATIONS[subscripts][len(before)]
    return call.on_device(call.values(shape, call.usually(call.dtype, "?bLfdD")))


case(
    np.einsum,
    parameters=(["subscripts", "x", "x"], ["out", "dtype", "order", "casting", "optimize"]),
    pools={"subscripts": list(_EQUATIONS), "x": _einsum_operand, "optimize": [False]},
)

_VECTORS = _shaped((1,), (2,), (3,), (4,), (7,), (0,), (), (2, 2))
case(
    np.convolve,
    np.correlate,
    pools={"a": _VECTORS, "v": _VECTORS, "mode": ["full", "same", "same", "valid", 0, 2, "other"]},
)


def _spacing(call):
    coordinates = np.cumsum(call.rng.integers(1, 4, call.pick([3, 3, 4]))) * call.pick([1, 0.5])
    return call.pick([(2, 2), (0.25, 0.25), (coordinates, coordinates)])


case(
    np.gradient,
    parameters=(["f", "spacing"], ["axis", "edge_order"]),
    pools={"f": _shaped(*SHAPES), "spacing": _spacing, "edge_order": [1, 2]},
)
case(np.trapezoid, pools={"dx": [2, 0.25, np.float64(3)], "axis": [0, -1, 1, 3]})
case(
    np.unwrap,
    pools={"discont": [None, 0.5, 4], "period": [2, 3, 4, 2.5], "axis": [0, -1, 1, 3]},
)
case(np.polyval, pools={"p": _shaped((0,), (1,), (3,), (3,), (9,), (2, 3), ())})
case(
    np.hanning,
    np.hamming,
    np.blackman,
    np.bartlett,
    np.kaiser,
    pools={"M": [-1, 0, 1, 2, 5, 12, np.uint8(200), 7.0], "beta": [0, 5, 14.5, -3]},
)
case(
    np.nan_to_num,
    pools={
        "x": _with_specials(np.nan, np.inf, -np.inf),
        **dict.fromkeys(["nan", "posinf", "neginf"], (7, -1.5, [1, 2, 3])),
    },
)


def _rounds_large_integers(call, expected):
    """NumPy takes integers through float64, and Galileo is exact."""
    a = np.asarray(call.theirs[0][0])
    return call.theirs[1].get("decimals", 0) < 0 and a.dtype.kind in "iu" and np.any(a // 8 != 0)


case(
    np.round,
    np.around,
    pools={"decimals": [0, 1, 2, -1]},
    is_deliberate=_rounds_large_integers,
    accepted_too=("Cannot cast ufunc 'divide' output",),
)

_PAD_MODES = ["constant", "edge", "reflect", "symmetric", "wrap", "linear_ramp", "mean", "maximum"]
case(
    np.pad,
    parameters=(
        ["array", "pad_width", "mode"],
        ["constant_values", "end_values", "stat_length", "reflect_type"],
    ),
    pools={
        "mode": [*_PAD_MODES, "minimum", "other"],
        "pad_width": [1, 0, (1, 2), [(0, 7)], np.int8(1), -1, [(1, 1), (2, 0)], {0: 2, -1: (0, 1)}],
        "constant_values": [0, 1, 2.5, True, (1, 2), [(1, 2), (3, 4)]],
        "end_values": [5, (1, 2.5)],
        "stat_length": [1, 2, (1, 9)],
        "reflect_type": ["even", "odd"],
    },
)


def _end(call):
    values = np.asarray(call.rng.integers(1, 4, call.pick([(), (), (2,), (2, 1)])))
    if call.rng.random() < 0.5:
        return (call.pick([1, 2.5, -2, 3, 1 + 1j]),) * 2
    return call.operand(values.astype(call.pick("blfd")))


case(np.vander, pools={"x": _shaped(*SHAPES), "increasing": FLAGS})
case(
    np.logspace,
    np.geomspace,
    pools={
        **dict.fromkeys(["start", "stop"], _end),
        "num": [0, 1, 2, 5, -1],
        "endpoint": FLAGS,
        "base": [2, 0.5, [2.0, 3.0]],
        "dtype": list(map(np.dtype, "fdD")),
        "axis": [0, -1, 1, 3],
    },
    roundings=32,
)

case(
    np.interp,
    pools={
        "xp": [[-1, 0, 1.5], [-1, 0, 1.5], np.array([-2, 1, 2], "b"), [0], []],
        "fp": _shaped((3,), (3,), (3,), (1,), dtypes="?bfdD"),
        "left": [None, 2, -0.5],
        "right": [None, 2, -0.5],
        "period": [None, 7, -5.5, 0],
    },
)

# Their loops mix types, and the drawn signatures and types name only one.
case(np.ldexp, refused={"signature"})
case(np.frexp, refused={"signature", "dtype"})
