"""The methods of `Array` that call the package's functions.

Those functions need the class, so it cannot import them. Importing this package adds the methods to
it, and a type checker sees `Methods` as its base.
"""

import inspect

from .._core.array import Array
from .._dtype import DType
from .conversions import Conversions
from .elements import Elements
from .ndarray import NdarrayMethods, as_value_of
from .operators import Operators
from .protocols import Protocols


class Methods(Conversions, Elements, NdarrayMethods, Operators, Protocols):
    pass


for _group in Methods.__bases__:
    for _name, _member in vars(_group).items():
        if _name in ("__array_priority__", "__hash__") or (
            inspect.isfunction(_member) or isinstance(_member, property)
        ):
            setattr(Array, _name, _member)
DType.__call__ = as_value_of  # type: ignore[method-assign]
