"""An array's arithmetic."""

# Each `self` is an Array, which at run time is no subclass of this class.
# mypy: disable-error-code="misc"

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from .._core.array import Array
from .._core.calls import binary, unary
from .._core.operands import OPERANDS, Operand
from .._functions.contractions import matmul, plain_product
from .._numbers import BINARY, UNARY

_Operator: TypeAlias = Callable[[Any, Any], Array]


def _prefix(name: str) -> Callable[[Any], Array]:
    op = UNARY[name]
    return lambda x: unary(op, x, None)


def _infix(name: str) -> tuple[_Operator, _Operator, _Operator]:
    """The plain, the reflected and the in-place form of an operator."""
    op = BINARY[name]
    return (
        lambda x, other: (
            binary(op, x, other, None) if isinstance(other, OPERANDS) else NotImplemented
        ),
        lambda x, other: (
            binary(op, other, x, None) if isinstance(other, OPERANDS) else NotImplemented
        ),
        lambda x, other: binary(op, x, other, x),
    )


def _without_matrices(multiply: _Operator) -> _Operator:
    matrix = np.matrix

    def method(x: Array, other: Any) -> Array:
        if type(other) is matrix:
            raise TypeError("`*` with a numpy.matrix is ambiguous: use `@` or galileo.multiply")
        return multiply(x, other)

    return method


class Operators:
    __abs__, __invert__ = _prefix("abs"), _prefix("bitwise_invert")
    __neg__, __pos__ = _prefix("negative"), _prefix("positive")
    __add__, __radd__, __iadd__ = _infix("add")
    __sub__, __rsub__, __isub__ = _infix("subtract")
    __mul__, __rmul__, __imul__ = map(_without_matrices, _infix("multiply"))
    __truediv__, __rtruediv__, __itruediv__ = _infix("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _infix("floor_divide")
    __mod__, __rmod__, __imod__ = _infix("remainder")
    __pow__, __rpow__, __ipow__ = _infix("pow")
    __and__, __rand__, __iand__ = _infix("bitwise_and")
    __or__, __ror__, __ior__ = _infix("bitwise_or")
    __xor__, __rxor__, __ixor__ = _infix("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _infix("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _infix("bitwise_right_shift")
    __lt__, __gt__ = _infix("less")[0], _infix("greater")[0]
    __le__, __ge__ = _infix("less_equal")[0], _infix("greater_equal")[0]
    __eq__, __ne__ = _infix("equal")[0], _infix("not_equal")[0]  # type: ignore[assignment]

    def __divmod__(self: Array, other: Operand, /) -> Any:
        return (self // other, self % other) if isinstance(other, OPERANDS) else NotImplemented

    def __rdivmod__(self: Array, other: Operand, /) -> Any:
        if not isinstance(other, OPERANDS):
            return NotImplemented
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __contains__(self: Array, value: Operand, /) -> bool:
        return isinstance(value, OPERANDS) and bool((self == value).any())

    def __matmul__(self: Array, other: Operand, /) -> Array:
        if isinstance(other, Array):
            return plain_product(self, other)
        return matmul(self, other) if isinstance(other, OPERANDS) else NotImplemented

    def __rmatmul__(self: Array, other: Operand, /) -> Array:
        return matmul(other, self) if isinstance(other, OPERANDS) else NotImplemented

    def __imatmul__(self: Array, other: Operand, /) -> Array:
        return matmul(self, other, out=self)

    __hash__ = None  # type: ignore[assignment]
