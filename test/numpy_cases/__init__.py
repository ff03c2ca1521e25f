"""What the differential test must know about single functions, in one file for each topic.

A function that is registered with `implements` is tested without an entry here: `numpy_calls`
draws its arguments by the names of its parameters. Each file in this folder calls `case` for the
functions that need more, and is found without being listed:

    case(np.rot90, pools={"k": [0, 1, -3], "axes": [(0, 1), (1, 0)]})
"""

import dataclasses
import importlib
import pkgutil
from collections.abc import Callable


@dataclasses.dataclass(frozen=True)
class Case:
    # For a parameter's name, either a list of values, or a function of the `numpy_calls.Call` that
    # gives NumPy's argument and Galileo's, as `call.operand(values)` does.
    pools: dict = dataclasses.field(default_factory=dict)
    # The names that a call gives by position, and those that it may give as keywords, where
    # NumPy's signature does not tell them.
    parameters: tuple | None = None
    # The keywords that need never be answered. Each other one must be, at least once.
    refused: set | None = None
    # Parts of NumPy's messages for calls that it refuses and that have one plain meaning.
    accepted_too: tuple = ()
    # Whether the call falls under a documented difference. NumPy's result may be an exception.
    is_deliberate: Callable = lambda call, expected: False
    # Both results in a form that can be compared, where NumPy leaves a part of its own unspecified.
    comparable: Callable = lambda call, got, expected: (got, expected)
    # The tolerance of a float result.
    roundings: float = 8


_CASES, _USUAL = {}, Case()


def case(*functions, **fields):
    """Set some fields of each function's case. Pools are added to those that it has."""
    for function in functions:
        old = case_of(function)
        pools = old.pools | fields.get("pools", {})
        _CASES[function] = dataclasses.replace(old, **fields | {"pools": pools})


def case_of(function):
    return _CASES.get(function, _USUAL)


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
