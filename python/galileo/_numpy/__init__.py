"""NumPy's ufuncs and functions as calls of ours, with its signatures, and its dispatch protocols.

One definition serves `galileo.f`, `numpy.f(array)` and the method. It is registered with
`implements(np.f)` and named in its module's `__all__`, and `galileo` star-imports that module.

Each call gives NumPy's result, type and aliasing, or is refused. docs/python.md has the exceptions.
"""

from typing import Any

from .._core.array import Array
from .._runtime import Context
from . import reductions as reductions
from . import transforms as transforms
from .registry import CREATORS, FUNCTIONS, call, defers_to, lacking, name_of
from .ufunc_methods import call_ufunc as call_ufunc


def call_function(
    function: Any, types: Any, arguments: Any, options: dict[str, Any], context: Context
) -> Any:
    """`context` is that of the array that NumPy has asked, which may be the one in `like=`."""
    if types != (Array,) and any(defers_to(kind, "__array_function__") for kind in types):
        return NotImplemented
    if function in CREATORS:
        device = options.get("device") or context
        return call(function, CREATORS[function], arguments, options | {"device": device})
    if function not in FUNCTIONS:
        raise lacking(name_of(function))
    return call(function, FUNCTIONS[function], arguments, options)
