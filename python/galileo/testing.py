"""The assertions of `numpy.testing`, which compare copies on the host."""

import importlib
from collections.abc import Callable
from typing import Any

from ._core.array import Array

__all__ = [
    "assert_allclose",
    "assert_array_almost_equal",
    "assert_array_equal",
    "assert_array_less",
    "assert_array_max_ulp",
]


def _of_copies(name: str) -> Callable[..., Any]:
    def assertion(*arguments: Any, **options: Any) -> Any:
        copies = [x.get() if isinstance(x, Array) else x for x in arguments]
        # It is imported late, since it brings all of unittest with it.
        return getattr(importlib.import_module("numpy.testing"), name)(*copies, **options)

    assertion.__name__ = assertion.__qualname__ = name
    assertion.__doc__ = f"`numpy.testing.{name}`, which waits for the arrays."
    return assertion


assert_allclose = _of_copies("assert_allclose")
assert_array_almost_equal = _of_copies("assert_array_almost_equal")
assert_array_equal = _of_copies("assert_array_equal")
assert_array_less = _of_copies("assert_array_less")
assert_array_max_ulp = _of_copies("assert_array_max_ulp")
