"""Finds out whether a function calls `type`, which no stand-in for a number can answer."""

import contextlib
import dis
import functools
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any


def _names_in(code: CodeType, loads: tuple[str, ...]) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname in loads)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner, loads)


def _attributes(owner: object, names: set[str]) -> list[Any]:
    """Those of `names` that a module, class or object has, without running its properties."""
    return [inspect.getattr_static(owner, name, None) for name in names]


def calls_type(*roots: Any) -> bool:
    """Whether one of these functions or objects does, or a function that they reach by name."""
    waiting, seen = list(roots), set()
    while waiting:
        each = waiting.pop()
        if id(each) in seen:
            continue
        seen.add(id(each))
        if isinstance(each, functools.partial):
            waiting.append(each.func)
        elif isinstance(each, MethodType | staticmethod | classmethod):
            waiting.append(each.__func__)
        elif not isinstance(each, FunctionType):
            waiting += _attributes(each, {"__call__", "__wrapped__"})
        elif str(each.__module__).partition(".")[0] not in ("galileo", "numpy"):
            if "type" in (names := set(_names_in(each.__code__, ("LOAD_GLOBAL",)))):
                return True
            reached = [each.__globals__.get(name) for name in names]
            for cell in each.__closure__ or ():
                # A variable that has no value yet has an empty cell.
                with contextlib.suppress(ValueError):
                    reached.append(cell.cell_contents)
            members = set(_names_in(each.__code__, ("LOAD_ATTR", "LOAD_METHOD")))
            waiting += reached
            waiting += [x for owner in (*reached, *roots) for x in _attributes(owner, members)]
    return False
