"""The tables of NumPy's functions, and how a call that Galileo lacks is refused."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .._core.array import Array
from .._core.recording import NumberStandIn
from .._dtype import DType

_Function = TypeVar("_Function", bound=Callable[..., Any])

FUNCTIONS: dict[Any, Callable[..., Any]] = {}
# Those that NumPy hands over for `like=`. Each takes a `device`.
CREATORS: dict[Any, Callable[..., Any]] = {}
# The ufuncs that are no op of their own. Each gets its inputs in the types of NumPy's loop.
UFUNCS: dict[Any, Callable[..., Any]] = {}


def implements(*theirs: Any, table: Any = FUNCTIONS) -> Callable[[_Function], _Function]:
    """Let the function, whose parameters are NumPy's, stand for each of `theirs`."""

    def register(ours: _Function) -> _Function:
        table.update(dict.fromkeys(theirs, ours))
        return ours

    return register


def lacking(call: str) -> TypeError:
    return TypeError(
        f"Galileo has no {call}. To run NumPy's on the host, copy the array back first with "
        "numpy.asarray(x)"
    )


def name_of(theirs: Any) -> str:
    return theirs if isinstance(theirs, str) else f"{theirs.__module__}.{theirs.__name__}"


def call(theirs: Any, function: Callable[..., Any], arguments: Any, options: dict[str, Any]) -> Any:
    """Call `function`, which stands for NumPy's function `theirs` or for the one of that name."""
    try:
        return function(*arguments, **options)
    except TypeError:
        try:
            inspect.signature(function).bind(*arguments, **options)
        except TypeError as mismatch:
            raise lacking(f"{name_of(theirs)} with these arguments ({mismatch})") from None
        raise


def defers_to(kind: type, protocol: str) -> bool:
    return hasattr(kind, protocol) and not issubclass(kind, Array | np.ndarray | NumberStandIn)


def check_order(order: Any) -> None:
    """New arrays are row-major whatever `order` asks, which shows only in their strides."""
    if order is not None and (not isinstance(order, str) or order.upper() not in tuple("CFAK")):
        raise ValueError(f"order is {order!r}; it takes 'C', 'F', 'A', 'K'")


def check_cast(source: DType, target: DType, casting: Any) -> None:
    """NumPy's rule. The types that it lacks count as the next wider ones."""
    if not np.can_cast(source.to_numpy(), target.to_numpy(), casting):
        raise TypeError(f"{source} cannot be cast to {target} by the rule {casting!r}")
