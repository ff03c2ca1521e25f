"""What a function gets for its arrays and numbers while it is traced."""

import functools
import math
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.operands import as_array, is_weak, warn_of_lost_parts
from .._core.recording import CANNOT_BRANCH, CANNOT_FUSE, NumberStandIn, recording
from .._dtype import DType
from .._functions.selection import where

if TYPE_CHECKING:
    from .trace import Trace


class Traced(Array):
    """An array that is a node of the expression. Updating it moves it to another node."""

    __slots__ = ("_node", "_trace")

    def __init__(self, trace: "Trace", node: int) -> None:
        self._trace, self._node, self._context, self._known = trace, node, trace.context, None

    @property
    def _handle(self) -> NoReturn:  # type: ignore[override]
        self._check_is_current()
        raise TypeError(CANNOT_FUSE)

    def _check_is_current(self) -> None:
        if recording.get() is not self._trace:
            raise TypeError("this array stood for another while a fused function was traced")

    def _read_node(self) -> int:
        self._check_is_current()
        return self._node

    def _update(self, value: "Traced") -> None:
        self._node = value._read_node()

    def _learn(self) -> tuple[DType, tuple[int, ...]]:
        self._known = self._trace.describe(self._read_node())
        return self._known

    @property
    def _unpinned_shape(self) -> tuple[int, ...]:
        """Its shape in the traced call. Other calls of the same trace may have other sizes."""
        return super().shape

    @property
    def shape(self) -> tuple[int, ...]:
        self._trace.pin_shapes()
        return self._unpinned_shape

    @property
    def ndim(self) -> int:
        return len(self._unpinned_shape)

    def _part(self, name: str) -> Array:
        if self.dtype.kind == "c":
            return Part(self, name)
        return self if name == "real" else self._full_like(False, self.dtype)

    real = property(lambda x: x._part("real"), lambda x, to: x.real.__setitem__(..., to))
    imag = property(lambda x: x._part("imag"), lambda x, to: x.imag.__setitem__(..., to))

    def _full_like(self, value: Any, dtype: DType) -> Array:
        everywhere = _ops.logical_or(self, True)
        if not is_weak(value):
            source = as_array(value, self).astype(dtype)
        else:
            source = value != 0 if dtype.kind == "b" else value
        return where(everywhere, source, everywhere._cast(dtype)).astype(dtype, copy=False)

    def _is_row_major(self) -> bool:
        return True

    def item(self) -> NoReturn:
        raise TypeError(CANNOT_BRANCH)

    def __repr__(self) -> str:
        return f"<traced {self.ndim}-d array of {self.dtype.name}>"

    __str__ = __repr__

    def __setitem__(self, key: Any, value: Any, /) -> None:
        is_mask = isinstance(key, Array) and key.dtype.kind == "b" and key.ndim == self.ndim
        is_whole = key is ... or (isinstance(key, slice) and key == slice(None))
        if not (is_mask or is_whole):
            self[key][...] = value
            return
        if value is self or (isinstance(value, Part) and value._is(self)):
            return
        if not is_weak(value):
            value = as_array(value, self)
            warn_of_lost_parts(value.dtype, self.dtype)
        elif isinstance(value, complex) and self.dtype.kind not in "cb":
            raise TypeError(f"a complex number is not a value of {self.dtype}")
        if is_mask and not is_weak(value) and value.ndim > 0:
            raise NotImplementedError("x[mask] takes one value: for others use galileo.where")
        if not is_mask and isinstance(value, Traced) and self._trace.is_as_large(value, self):
            self._trace.write(self, value._cast(self.dtype))
            return
        filled = self._full_like(value, self.dtype)
        self._trace.write(self, where(key, filled, self) if is_mask else filled)


class Part(Traced):
    """The real or the imaginary part of a complex array, which changes with it."""

    __slots__ = ("_name", "_whole")

    def __init__(self, whole: Traced, name: str) -> None:
        super().__init__(whole._trace, 0)
        self._whole, self._name = whole, name

    def _is(self, other: Traced) -> bool:
        return isinstance(other, Part) and other._whole is self._whole and other._name == self._name

    def _read_node(self) -> int:
        return self._trace.part(self._whole, self._name)

    def _update(self, value: Traced) -> None:
        whole = self._whole
        parts = (value, whole.imag) if self._name == "real" else (whole.real, value)
        self._trace.write(whole, _ops.complex(*parts))


class Given(Traced):
    """An array that each call finds in one of its slots: an argument, a constant or a view."""

    __slots__ = ("_root", "_slot")

    def __init__(self, trace: "Trace", slot: int, root: int) -> None:
        super().__init__(trace, -1)
        example = trace.examples[slot]
        self._slot, self._root, self._known = slot, root, (example.dtype, example.shape)

    def _read_node(self) -> int:
        self._check_is_current()
        self._trace.check_is_unchanged(self)
        return self._trace.argument(self._slot) if self._node < 0 else self._node

    def _update(self, value: Traced) -> None:
        super()._update(value)
        self._trace.note_update(self)

    def _is_row_major(self) -> bool:
        self._check_is_current()
        return bool(self._trace.pin(Array._is_row_major, self._slot))

    def _view(self, function: Any, *arguments: object) -> "Given":
        self._check_is_current()
        return self._trace.view(self, function, arguments)


def _computing(function: Callable[..., Any], is_reflected: bool = False) -> Callable[..., Any]:
    def method(number: "Number", *others: Any) -> Any:
        if not all(isinstance(other, _NUMBERS) for other in others):
            return NotImplemented
        result = number._trace.compute(function, (number, *others)[:: -1 if is_reflected else 1])
        if function is operator.pow:
            # Whether a power is an integer, a float or complex depends on the values.
            number._trace.pin(type, result._slot)
        return result

    return method


def _both_ways(function: Callable[..., Any]) -> tuple[Callable[..., Any], Callable[..., Any]]:
    return _computing(function), _computing(function, is_reflected=True)


def _pinning(convert: Callable[..., Any]) -> Callable[..., Any]:
    def method(number: "Number", *others: Any, **options: Any) -> Any:
        # As text, -0 differs from 0 and NaN is equal to itself.
        number._trace.pin(lambda value: repr(convert(value, *others, **options)), number._slot)
        return convert(number._trace.examples[number._slot], *others, **options)

    return method


class Number(NumberStandIn):
    """A number that each call passes or computes. Asking for its value pins the trace to that."""

    def __init__(self, trace: "Trace", slot: int) -> None:
        self._trace, self._slot = trace, slot

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` looks here too, and so answers as it would for the number."""
        return type(self._example) if self._trace.examples else Number

    @property
    def _example(self) -> Any:
        return self._trace.examples[self._slot]

    def _as_array(self) -> Array:
        return self._trace.array_of(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if callable(getattr(self._example, name)):
            method = _pinning(lambda value, *all, **named: getattr(value, name)(*all, **named))
            return functools.partial(method, self)
        return _pinning(getattr)(self, name)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "__call__" and not options and all(isinstance(x, _NUMBERS) for x in inputs):
            return self._trace.compute(ufunc, inputs)
        return NotImplemented

    def __round__(self, *digits: int) -> Any:
        return self._trace.compute(round, (self, *digits))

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
