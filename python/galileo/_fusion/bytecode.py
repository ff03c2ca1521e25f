"""Finds out whether a function calls `type`, which no stand-in for a number can answer."""

import contextlib
import dis
import functools
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_in(inner)


def calls_type(function: Any) -> bool:
    """Whether it does, or a function that it names as a global or in its closure."""
    waiting, seen = [function], set()
    while waiting:
        each = waiting.pop()
        if id(each) in seen:
            continue
        seen.add(id(each))
        if isinstance(each, functools.partial | MethodType):
            waiting.append(each.func if isinstance(each, functools.partial) else each.__func__)
        elif not isinstance(each, FunctionType):
            waiting += [vars(each).get("__wrapped__")] if hasattr(each, "__dict__") else []
        elif str(each.__module__).partition(".")[0] not in ("galileo", "numpy"):
            names = set(_globals_in(each.__code__))
            if "type" in names:
                return True
            waiting += [each.__globals__.get(name) for name in names]
            for cell in each.__closure__ or ():
                # A variable that has no value yet has an empty cell.
                with contextlib.suppress(ValueError):
                    waiting.append(cell.cell_contents)
    return False
