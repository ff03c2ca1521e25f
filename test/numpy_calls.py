"""Seeded calls of NumPy's functions, with one set of arguments for NumPy and one for Galileo."""

import inspect
import math

import numpy as np

import galileo
from numpy_cases import case_of

TYPES = [*"?bBhiIlLefdFD", *"fdfdi"]
SHAPES = [(), (1,), (3,), (3,), (4,), (0,), (3, 3), (3, 3), (2, 3), (1, 3), (3, 0), (2, 3, 3)]
AXES = [None, 0, 0, -1, -1, 1, np.int8(1), 2, 3, -4, (), (0,), (0, 1), (-1, 0), (0, 0)]
AXIS = [0, 0, -1, 1, np.int8(1), -2, 2, 3]
SIZES = [3, (3,), (2, 3), (3, 3), [2, 3, 3], np.array(3), np.array([1, 3]), (), (0, 2), (-1,)]
FLAGS = [True, False]
# Values for a parameter of that name, unless the function's case has its own. Any other parameter
# takes an operand.
POOLS = {
    "axis": AXES,
    "axes": [*AXES[2:], (1, 0), (2, 0, 1), [1, 0]],
    "axis1": AXIS,
    "axis2": AXIS,
    "source": AXES[1:],
    "destination": AXES[1:],
    "shape": [*SIZES, -1, (3, -1), 9, 6],
    "dims": [(200,), (130, 200)],
    "reps": SIZES,
    "s": [None, (4,), (2, 5), (-1, 3), (0, 2)],
    "n": [0, 1, 2, 5, np.uint8(3), -1],
    "N": [0, 3, -1],
    "M": [None, 2, 4],
    "k": [0, 1, -1, np.int8(-2), 7],
    "offset": [0, 1, -1, np.uint8(2), 7],
    "shift": [1, -4, (1, 2), np.int8(-128), 0],
    "repeats": [0, 2, [2], np.array(3), np.uint8(200), -1, [1, 2, 3]],
    "pad_width": [1, 0, (1, 2), [(0, 4)], np.int8(1), -1, [(1, 1), (2, 0)]],
    "constant_values": [0, 1, 2.5, True],
    "mode": ["constant", "wrap", "wrap", "reflect", "raise", "clip", "other"],
    "norm": [None, "ortho", "forward", "backward", "other"],
    "ord": [None, 1, 2, -1, 0, 3, np.inf, -np.inf, "fro", "other"],
    "order": ["C", "C", "F", "K", "A", "other"],
    "casting": ["no", "equiv", "safe", "same_kind", "unsafe", "unsafe", "other"],
    "side": ["left", "right", "other"],
    "indexing": ["xy", "ij", "other"],
    "ddof": [0, 1, 0.5],
    "correction": [0, 1, 0.5],
    "decimals": [0, 0, 1],
    "rtol": [0, 1e-5, 0.26],
    "atol": [0, 1e-8, 1.1],
    "ndmin": [0, 3],
    "ndmax": [0, 3],
    "device": [None],
    "copy": [True, False, None],
    "start": [0, 2, -1.5, np.int8(-100)],
    "start_or_stop": [0, 2, 7, -1.5, np.int8(-100)],
    "stop": [1, 5, 2.5, np.int8(20)],
    "step": [1, 2, -1, 0.5, np.inf, -np.inf, 0],
    "initial": [1],
    **dict.fromkeys(["keepdims", "subok", "equal_nan", "sparse", "deg", "include_initial"], FLAGS),
}
UFUNC_KEYWORDS = ["out", "dtype", "casting", "signature", "order", "subok", "where"]
FOLD_KEYWORDS = {
    "reduce": ["axis", "dtype", "out", "keepdims", "initial", "where"],
    "outer": ["dtype", "out", "casting"],
    "accumulate": ["axis", "dtype", "out"],
}
_LISTS = ("arrays", "multi_index")


def parameters(function):
    """The names that a call must give by position, and those that it may give as keywords."""
    if (given := case_of(function).parameters) is not None:
        return given
    if isinstance(function, np.ufunc):
        return ["x"] * function.nin, UFUNC_KEYWORDS + ["axis"] * (function is np.vecdot)
    if isinstance(getattr(function, "__self__", None), np.ufunc):
        return ["x"] * (1 + (function.__name__ == "outer")), FOLD_KEYWORDS[function.__name__]
    needed, optional = [], []
    for name, each in inspect.signature(function).parameters.items():
        if each.kind is each.VAR_POSITIONAL:
            needed += ["x", "x"]
        elif each.kind is each.POSITIONAL_ONLY or each.default is each.empty:
            needed += [name] * (each.kind is not each.VAR_KEYWORD)
        elif name != "like":
            optional.append(name)
    return needed, optional + ["constant_values"] * (function is np.pad)


class Call:
    """`theirs` and `ours` are the positional and the keyword arguments. `memory` pairs the arrays
    that lie under them, NumPy's first."""

    def __init__(self, rng, function, keywords):
        self.rng, self.function, self.memory = rng, function, []
        self.outputs = getattr(function, "nout", 1)
        self.dtype, self.shape = self.pick(TYPES), self.pick(SHAPES)
        self.theirs, self.ours = ([], {}), ([], {})
        for name in parameters(function)[0]:
            for side, value in zip((self.theirs, self.ours), self.argument(name), strict=True):
                side[0].append(value)
        # The output comes last, since its shape follows from the rest.
        for name in sorted(keywords, key=lambda name: name == "out"):
            self.theirs[1][name], self.ours[1][name] = self.argument(name)

    def __repr__(self):
        return f"{self.function} of {self.theirs}, given as {self.ours}"

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def usually(self, usual, others):
        return usual if self.rng.random() < 0.7 else self.pick(others)

    def values(self, shape, dtype):
        """Numbers that every type holds exactly, with some from the ends of an integer type."""
        dtype = np.dtype(dtype)
        values = np.asarray(self.rng.integers(0 if dtype.kind in "bu" else -3, 4, shape))
        if dtype.kind in "iu":
            limits, values = np.iinfo(dtype), values.astype(dtype)
            ends = np.array([limits.min, limits.min + 1, limits.max], dtype)
            is_end = self.rng.random(shape) < self.pick([0, 0, 0.5])
            return np.where(is_end, self.rng.choice(ends, shape), values)
        values = values + 1j * self.rng.integers(-3, 4, shape) if dtype.kind == "c" else values
        return np.asarray(values if dtype.kind == "b" else values * 0.75, dtype)

    def on_device(self, values):
        """Both sides' views of `values`, which may be reversed, spaced or transposed."""
        step = self.pick([1, 1, 2, -1]) if values.ndim else 1
        order = tuple(range(values.ndim))[:: self.pick([1, 1, -1])]
        key = (..., slice(None, None, step)) if values.ndim else ...
        sizes = [values.shape[d] for d in order]
        base = np.zeros([*sizes[:-1], *[abs(step) * size for size in sizes[-1:]]], values.dtype)
        (view := base[key].transpose(order))[...] = values
        self.memory.append((base, twin := galileo.asarray(base)))
        return view, galileo.permute_dims(twin[key], order)

    def operand(self, values):
        """The first lies on the device. Later ones may be host arrays, lists and numbers."""
        form = self.pick(["device"] * 4 + ["numpy", "list", "scalar", "number"])
        if not self.memory or form == "device":
            return self.on_device(values)
        if form in ("scalar", "number") and values.size:
            values = values.flat[0]
        host = values.tolist() if form in ("list", "number") and values.size else values
        host = self.usually(host, [host, 300, -1, 2**63, 2**70]) if type(host) is int else host
        return host, host

    def argument(self, name):
        if (pool := case_of(self.function).pools.get(name)) is not None:
            return pool(self) if callable(pool) else (self.pick(pool),) * 2
        if name in POOLS:
            return (self.pick(POOLS[name]),) * 2
        if name in ("dtype", "to"):
            return (np.dtype(self.usually(self.pick([self.dtype, "d", "?"]), TYPES)),) * 2
        if name == "signature":
            loop = self.usually(self.dtype, TYPES)
            results = self.pick([loop, loop, "?"]) * self.outputs
            return (loop * self.function.nin + "->" + results,) * 2
        if name in _LISTS:
            return map(
                list,
                zip(
                    *[
                        self.argument("indices" if name != "arrays" else "x")
                        for _ in range(self.pick([1, 2]))
                    ],
                    strict=True,
                ),
            )
        if name == "out":
            return self.output()
        if name == "where":
            return self.operand(self.values(self.shape, "?"))
        if name in ("indices", "sorter"):
            return self.indices(name)
        values = self.values(self.usually(self.shape, SHAPES), self.usually(self.dtype, TYPES))
        is_sorted = self.function is np.searchsorted and not self.memory and values.ndim
        return self.operand(np.sort(values) if is_sorted else values)

    def indices(self, name):
        """Only those from the host may be out of range."""
        if name == "sorter":
            return self.operand(np.arange(math.prod(self.shape)))
        shape = self.pick([(), (2,), (1,) * len(self.shape), (0,)])
        if not self.memory or self.rng.random() < 0.3:
            return self.on_device(np.zeros(shape, self.pick("bLl")))
        host = self.rng.integers(-4, 4, shape)
        return (self.pick([host, host.tolist()]),) * 2

    def output(self):
        try:
            like = np.asarray(self.function(*self.theirs[0], **self.theirs[1]))
        except (TypeError, ValueError, IndexError, OverflowError):
            like = np.zeros(self.shape) if self.outputs == 1 else np.zeros((2, *self.shape))
        if self.outputs > 1:
            return zip(*map(self.output_like, like), strict=True)
        return self.output_like(like)

    def output_like(self, like):
        shape = self.usually(like.shape, [like.shape, (2, *like.shape)])
        own = like.dtype.char if like.dtype.char in TYPES else "d"
        return self.on_device(self.values(shape, self.usually(own, TYPES)))
