"""Galileo's ufuncs: plain functions, since those are the cheapest to call, with NumPy's methods."""

from collections.abc import Callable
from typing import Any, Protocol, cast

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.calls import binary, unary
from .._numbers import BINARY, UNARY
from .registry import UFUNCS
from .ufunc_methods import call_method
from .ufuncs import SAME_TYPES


class Ufunc(Protocol):
    """An elementwise function. Its outputs may follow its inputs, or be given as `out`."""

    __name__: str
    nin: int
    nout: int
    nargs: int
    identity: Any
    reduce: Callable[..., Array]
    accumulate: Callable[..., Array]
    reduceat: Callable[..., Array]
    outer: Callable[..., Array]
    at: Callable[..., None]

    def __call__(self, *arrays: Any, out: Any = None, **options: Any) -> Array: ...


# The parameters of each method that may be given by position: its inputs, and then its options.
_PARAMETERS = {
    "reduce": (1, ("axis", "dtype", "out", "keepdims", "initial", "where")),
    "accumulate": (1, ("axis", "dtype", "out")),
    "reduceat": (2, ("axis", "dtype", "out")),
    "outer": (2, ()),
    "at": (3, ()),
}


def _method(theirs: np.ufunc, name: str) -> Callable[..., Any]:
    count, names = (theirs.nin + 1, ()) if name == "at" else _PARAMETERS[name]

    def method(*arguments: Any, **options: Any) -> Any:
        if not count <= len(arguments) <= count + len(names):
            shown = f"{theirs.__name__}.{name}"
            raise TypeError(f"{shown} takes {count} inputs, and got {len(arguments)} arguments")
        options = dict(**dict(zip(names, arguments[count:], strict=False)), **options)
        return call_method(theirs, name, arguments[:count], options)

    return method


def _finished(function: Callable[..., Any], name: str, doc: str | None, theirs: np.ufunc) -> Ufunc:
    # Pickles find each of them by its module and its qualified name.
    function.__module__, function.__doc__ = "galileo", doc
    function.__name__ = function.__qualname__ = name
    for fact in ("nin", "nout", "nargs", "identity"):
        setattr(function, fact, getattr(theirs, fact))
    for each in _PARAMETERS:
        setattr(function, each, method := _method(theirs, each))
        method.__module__, method.__name__, method.__qualname__ = "galileo", each, f"{name}.{each}"
    return cast(Ufunc, function)


def ufunc_of_op(name: str) -> Ufunc:
    """The op with NumPy's keywords and methods, or as it is if NumPy has no such ufunc."""
    plain = getattr(_ops, name)
    theirs = next((ufunc for ufunc, ours in SAME_TYPES.items() if ours is plain), None)
    if theirs is None:
        return cast(Ufunc, plain)
    op = UNARY[name] if theirs.nin == 1 else BINARY[name]

    def of_one(x: Any, /, out: Any = None, **options: Any) -> Any:
        if options or type(out) is tuple:
            return call_method(theirs, "__call__", (x,), options | {"out": out})
        return unary(op, x, out)

    def of_two(x1: Any, x2: Any, /, out: Any = None, **options: Any) -> Any:
        if options or type(out) is tuple:
            return call_method(theirs, "__call__", (x1, x2), options | {"out": out})
        return binary(op, x1, x2, out)

    return _finished(of_one if theirs.nin == 1 else of_two, name, plain.__doc__, theirs)


def composed(theirs: np.ufunc) -> Callable[[Callable[..., Any]], Ufunc]:
    """Make NumPy's ufunc of a function, which gets its inputs in the types of NumPy's loop."""

    def define(compute: Callable[..., Any]) -> Ufunc:
        def function(*arrays: Any, out: Any = None, **options: Any) -> Any:
            inputs, outs = arrays[: theirs.nin], arrays[theirs.nin :]
            if not theirs.nin <= len(arrays) <= (theirs.nargs if out is None else theirs.nin):
                counts = f"{theirs.nin} inputs and {theirs.nout} outputs"
                raise TypeError(f"{theirs.__name__} takes {counts}, not {len(arrays)} arrays")
            out = (*outs, *[None] * (theirs.nout - len(outs))) if outs else out
            return call_method(theirs, "__call__", inputs, options | {"out": out})

        UFUNCS[theirs] = compute
        return _finished(function, theirs.__name__, compute.__doc__, theirs)

    return define
