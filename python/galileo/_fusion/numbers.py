"""What a function gets for its numbers while it is traced."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._core.array import Array
from .._core.operands import as_array
from .._core.recording import NumberStandIn
from .arrays import Given
from .tape import Tape


def compute(tape: Tape, function: Callable[..., Any], numbers: Sequence[Any]) -> "Number":
    """The number that each call computes from its own."""
    slots = [x._slot if isinstance(x, Number) else tape.constant(x) for x in numbers]
    return Number(tape, tape.derive(function, *slots))


def _computing(function: Callable[..., Any], is_reflected: bool = False) -> Callable[..., Any]:
    def method(number: "Number", *others: Any) -> Any:
        if not all(isinstance(other, _NUMBERS) for other in others):
            return NotImplemented
        result = compute(number._tape, function, (number, *others)[:: -1 if is_reflected else 1])
        if function is operator.pow:
            # Whether a power is an integer, a float or complex depends on the values.
            number._tape.pin(type, result._slot)
        return result

    return method


def _both_ways(function: Callable[..., Any]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _computing(function), _computing(function, is_reflected=True)


def _pinning(convert: Callable[..., Any]) -> Callable[..., Any]:
    def method(number: "Number", *others: Any, **options: Any) -> Any:
        # As text, -0 differs from 0 and NaN is equal to itself.
        number._tape.pin(lambda value: repr(convert(value, *others, **options)), number._slot)
        return convert(number._tape.examples[number._slot], *others, **options)

    return method


class Number(NumberStandIn):
    """A number that each call passes or computes. Asking for its value pins the trace to that."""

    def __init__(self, tape: Tape, slot: int) -> None:
        self._tape, self._slot = tape, slot

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` looks here too, and so answers as it would for the number."""
        return type(self._example) if self._tape.examples else Number

    @property
    def _example(self) -> Any:
        return self._tape.examples[self._slot]

    def _as_array(self) -> Array:
        slot = self._tape.derive(as_array, self._slot, self._tape.first)
        return Given(self._tape, slot, slot)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if callable(getattr(self._example, name)):
            method = _pinning(lambda value, *all, **named: getattr(value, name)(*all, **named))
            return functools.partial(method, self)
        return _pinning(getattr)(self, name)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "__call__" and not options and all(isinstance(x, _NUMBERS) for x in inputs):
            return compute(self._tape, ufunc, inputs)
        return NotImplemented

    def __round__(self, *digits: int) -> Any:
        return compute(self._tape, round, (self, *digits))

    real = property(_computing(operator.attrgetter("real")))
    imag = property(_computing(operator.attrgetter("imag")))
    conjugate = _computing(operator.methodcaller("conjugate"))
    __abs__, __neg__ = _computing(abs), _computing(operator.neg)
    __pos__, __invert__ = _computing(operator.pos), _computing(operator.invert)
    __add__, __radd__ = _both_ways(operator.add)
    __sub__, __rsub__ = _both_ways(operator.sub)
    __mul__, __rmul__ = _both_ways(operator.mul)
    __truediv__, __rtruediv__ = _both_ways(operator.truediv)
    __floordiv__, __rfloordiv__ = _both_ways(operator.floordiv)
    __mod__, __rmod__ = _both_ways(operator.mod)
    __pow__, __rpow__ = _both_ways(operator.pow)
    __and__, __rand__ = _both_ways(operator.and_)
    __or__, __ror__ = _both_ways(operator.or_)
    __xor__, __rxor__ = _both_ways(operator.xor)
    __lshift__, __rlshift__ = _both_ways(operator.lshift)
    __rshift__, __rrshift__ = _both_ways(operator.rshift)
    __lt__, __gt__ = _both_ways(operator.lt)
    __le__, __ge__ = _both_ways(operator.le)
    __eq__, __ne__ = _computing(operator.eq), _computing(operator.ne)
    __bool__, __int__, __index__ = _pinning(bool), _pinning(int), _pinning(operator.index)
    __float__, __complex__, __hash__ = _pinning(float), _pinning(complex), _pinning(hash)
    __floor__, __ceil__ = _computing(math.floor), _computing(math.ceil)
    __trunc__ = _computing(math.trunc)
    __str__, __repr__, __format__ = _pinning(str), _pinning(repr), _pinning(format)
    __array__ = _pinning(np.array)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self


_NUMBERS = (Number, int, float, complex, np.generic)
