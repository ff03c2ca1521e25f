"""Sorting, sets, quantiles, masks and histograms."""

import numpy as np

from . import case

FLAGS = [True, False]


def _of(*shapes, dtypes=None):
    def draw(call):
        dtype = call.pick(dtypes) if dtypes else call.usually(call.dtype, "?bLfd")
        return call.operand(call.values(call.pick(shapes) if shapes else call.shape, dtype))

    return draw


def _small(shapes, dtypes, low=-3, high=4):
    """Without the ends of the integer types, whose differences wrap in NumPy."""

    def draw(call):
        shape = call.pick(shapes) if shapes else call.shape
        values = call.rng.integers(low, high, shape) * call.pick([1, 1, 0.75])
        return call.operand(np.asarray(values).astype(call.pick(dtypes)))

    return draw


def _with_nan(call):
    values = call.values(call.shape, call.pick("fd"))
    values[call.rng.random(call.shape) < call.pick([0, 0.3])] = np.nan
    return call.operand(values) if call.rng.random() < 0.7 else _small((), "il")(call)


def _stably(call, got, expected):
    """NumPy's order of equal elements is not specified, and that of a partition even less."""
    arguments, options = call.theirs
    function = np.argsort if "arg" in call.function.__name__ else np.sort
    return got, function(arguments[0], options.get("axis", -1), stable=True)


_SORTING = {"kind": [None, "stable", "quicksort", "other"], "order": [None], "stable": [None, True]}
case(
    np.sort,
    np.argsort,
    pools=_SORTING | {"descending": [False]},
    comparable=_stably,
    accepted_too=("can't be provided at the same time", "interpreted as an integer"),
)
case(
    np.partition,
    np.argpartition,
    pools={"kth": [0, 0, -1, [0, 2], 5, 1.5], "kind": ["introselect", "other"], "order": [None]},
    comparable=_stably,
)
case(np.lexsort, parameters=(["keys"], ["axis"]), pools={"keys": _of((2, 4), (3, 2, 3), (1, 0))})
case(
    np.digitize, pools={"bins": [[0, 1, 2.5], [2, 0.75, -3], [1, 1], [], [1, 3, 2]], "right": FLAGS}
)


def _in_order(call, got, expected):
    """NumPy's hashed values come in no particular order."""
    is_hashed = isinstance(expected, np.ndarray) and expected.ndim == 1
    return got, np.sort(expected) if is_hashed else expected


_UNIQUE_FLAGS = ["return_index", "return_inverse", "return_counts", "sorted"]
case(np.unique, pools=dict.fromkeys(_UNIQUE_FLAGS, FLAGS) | {"axis": [None, 0, -1, 1, 3]})
case(np.unique, np.unique_values, comparable=_in_order)
_SETS = {"assume_unique": [False], "return_indices": FLAGS, "invert": FLAGS, "kind": [None, "sort"]}
case(np.isin, np.union1d, np.intersect1d, np.setdiff1d, np.setxor1d, pools=_SETS)

_METHODS = ["linear", "lower", "higher", "nearest", "midpoint", "hazen", "inverted_cdf", "other"]


def _has_no_elements(call, expected):
    """A statistic of nothing is NaN, where NumPy raises or picks another type at times."""
    a = call.theirs[0][0]
    return bool(np.isnan(a).all()) if "nan" in call.function.__name__ else not np.size(a)


case(
    np.median,
    np.nanmedian,
    np.quantile,
    np.nanquantile,
    np.percentile,
    np.nanpercentile,
    pools={
        "a": _with_nan,
        "q": [0.5, 0.3, 1.0, [0.25, 0.75], np.array([[0.1], [1]]), -0.5],
        "method": _METHODS,
        "overwrite_input": [False],
        "weights": [None],
    },
    refused={"weights", "interpolation"},
    is_deliberate=_has_no_elements,
)

_MASK = _of(dtypes="??f")
case(np.compress, pools={"condition": _of((3,), (2,), (4,), (3, 3), dtypes="??f")})
case(np.compress, accepted_too=("according to the rule 'safe'",))
case(np.extract, pools={"condition": _MASK})
_FITTING = [1, [1, 0], [0, 1, 1], np.array([2, 3], "b")]
case(np.place, np.putmask, pools={"mask": _MASK, "vals": _FITTING, "values": _FITTING})
case(np.place, np.putmask, accepted_too=("according to the rule 'safe'",))
_PLACES = [0, -1, 2, 7, [1], [2, 0, 2], [], slice(1, None), slice(None, None, -2)]
case(np.delete, pools={"obj": [*_PLACES, [True, False, True]]})
case(np.insert, pools={"obj": _PLACES, "values": [1, [1], [1, 0, 1], [[1], [0]]]})
case(np.trim_zeros, pools={"trim": ["fb", "f", "B", "other"]})

_BINS = [1, 4, [-1, 0, 0.75, 3], [2, 1], 0, 2.5]
_RANGES = [None, (-1, 2), (1, 1), (2, 1)]
case(
    np.bincount,
    pools={
        "x": _small([(5,), (5,), (0,), (2, 2)], "?Bil", low=0),
        "weights": _small([(5,)], "ifd"),
        "minlength": [0, 9, -1],
    },
)
case(
    np.histogram,
    np.histogram_bin_edges,
    pools={
        "a": _small([(), (9,), (9,), (0,), (3, 3)], "ilfd"),
        "bins": [*_BINS, "auto", "sqrt", "sturges", "rice", "other"],
        "range": _RANGES,
        "density": FLAGS,
        "weights": _small([(9,)], "lfd", low=1),
    },
    accepted_too=("weights should have the same shape",),
)
_POINTS = {"density": FLAGS, "weights": _small([(7,)], "lfd", low=1)}
case(
    np.histogram2d,
    np.histogramdd,
    pools={
        **dict.fromkeys("xy", _small([(7,)], "ld")),
        "sample": _small([(7, 2), (7, 2), (7,), (0, 2)], "ld"),
        "bins": [2, (2, 3), [[-1, 0, 2], 3], 0],
        "range": [None, [(-1, 2), (0, 3)], [None, (0, 1)]],
        **_POINTS,
    },
)
