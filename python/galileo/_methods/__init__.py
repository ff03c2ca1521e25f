"""The methods of `Array` that call the package's functions.

Those functions need the class, so it cannot import them. Importing this package adds the methods to
it, and a type checker sees `Methods` as its base.
"""

import inspect

from .._core.array import Array
from .conversions import Conversions
from .elements import Elements
from .operators import Operators
from .protocols import Protocols


class Methods(Conversions, Elements, Operators, Protocols):
    pass


for _group in Methods.__bases__:
    for _name, _member in vars(_group).items():
        if _name in ("__array_priority__", "__hash__") or (
            inspect.isfunction(_member) or isinstance(_member, property)
        ):
            setattr(Array, _name, _member)
