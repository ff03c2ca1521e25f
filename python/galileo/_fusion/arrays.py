"""What a function gets for its arrays while it is traced."""

import ctypes
from typing import Any, NoReturn

import numpy as np

from .. import _ops
from .._core.array import Array, require_array
from .._core.operands import as_array, as_operand, is_weak, warn_of_lost_parts
from .._core.recording import CANNOT_BRANCH, CANNOT_FUSE, recording
from .._dtype import DType
from .._functions import indexing
from .._functions.selection import where
from .._native import lib
from .._numbers import UNARY
from .tape import Tape, Update

_KINDS = "buifc"


class Traced(Array):
    """An array that is a node of the expression. Updating it moves it to another node."""

    __slots__ = ("_node", "_tape")

    def __init__(self, tape: Tape, node: int) -> None:
        self._tape, self._node, self._context, self._known = tape, node, tape.context, None

    @property
    def _handle(self) -> NoReturn:  # type: ignore[override]
        self._check_is_current()
        raise TypeError(CANNOT_FUSE)

    def _check_is_current(self) -> None:
        if recording.get() is not self._tape:
            raise TypeError("this array stood for another while a fused function was traced")

    def _read_node(self) -> int:
        self._check_is_current()
        return self._node

    def _update(self, value: "Traced") -> None:
        self._node = value._read_node()

    def _learn(self) -> tuple[DType, tuple[int, ...]]:
        self._known = self._tape.describe(self._read_node())
        return self._known

    @property
    def _unpinned_shape(self) -> tuple[int, ...]:
        """Its shape in the traced call. Other calls of the same trace may have other sizes."""
        return super().shape

    @property  # type: ignore[misc]
    def shape(self) -> tuple[int, ...]:
        self._tape.pin_shapes()
        return self._unpinned_shape

    @property
    def ndim(self) -> int:
        return len(self._unpinned_shape)

    def _has_shape_of(self, other: "Traced") -> bool:
        """The trace then serves only calls in which the answer is the same."""
        self._tape.has_compared_shapes = True
        return self._unpinned_shape == other._unpinned_shape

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

    def item(self, *place: Any) -> NoReturn:
        raise TypeError(CANNOT_BRANCH)

    def __repr__(self) -> str:
        return f"<traced {self.ndim}-d array of {self.dtype.name}>"

    __str__ = __repr__

    def __getitem__(self, key: Any, /) -> Array:
        return indexing.get(self, key)

    def __setitem__(self, key: Any, value: Any, /) -> None:
        is_mask = isinstance(key, Array) and key.dtype.kind == "b" and key.ndim == self.ndim
        is_whole = key is ... or (isinstance(key, slice) and key == slice(None))
        if not (is_mask or is_whole):
            self[key][...] = value
            return
        if is_mask and not lift(self._tape, key)._has_shape_of(self):
            raise IndexError(f"a mask of shape {key.shape} does not fit {self.shape}")
        if value is self or (isinstance(value, Part) and value._is(self)):
            return
        if not is_weak(value):
            value = as_array(value, self)
            warn_of_lost_parts(value.dtype, self.dtype)
        elif isinstance(value, complex) and self.dtype.kind not in "cb":
            raise TypeError(f"a complex number is not a value of {self.dtype}")
        if is_mask and not is_weak(value) and value.ndim > 0:
            raise NotImplementedError("x[mask] takes one value: for others use galileo.where")
        if not is_mask and isinstance(value, Traced) and value._has_shape_of(self):
            write(self._tape, self, value._cast(self.dtype))
            return
        filled = self._full_like(value, self.dtype)
        write(self._tape, self, where(key, filled, self) if is_mask else filled)


class Part(Traced):
    """The real or the imaginary part of a complex array, which changes with it."""

    __slots__ = ("_name", "_whole")

    def __init__(self, whole: Traced, name: str) -> None:
        super().__init__(whole._tape, 0)
        self._whole, self._name = whole, name

    def _is(self, other: Traced) -> bool:
        return isinstance(other, Part) and other._whole is self._whole and other._name == self._name

    def _read_node(self) -> int:
        node = self._whole._read_node()
        return self._tape.add(lib.galileo_expression_unary, UNARY[self._name], node)

    def _update(self, value: Traced) -> None:
        whole = self._whole
        parts = (value, whole.imag) if self._name == "real" else (whole.real, value)
        write(self._tape, whole, _ops.complex(*parts))


class Given(Traced):
    """An array that each call finds in one of its slots: an argument, a constant or a view."""

    __slots__ = ("_root", "_slot")

    def __init__(self, tape: Tape, slot: int, root: int) -> None:
        super().__init__(tape, -1)
        example = tape.examples[slot]
        self._slot, self._root, self._known = slot, root, (example.dtype, example.shape)

    def _read_node(self) -> int:
        self._check_is_current()
        self._tape.note_read(self._slot, self._root)
        return self._tape.argument(self._slot) if self._node < 0 else self._node

    def _update(self, value: Traced) -> None:
        super()._update(value)
        self._tape.note_update(self._slot, Update(self._root, self._node))

    def _is_row_major(self) -> bool:
        self._check_is_current()
        return bool(self._tape.pin(Array._is_row_major, self._slot))

    def _cast(self, dtype: DType) -> Array:
        return Copy(self) if dtype is self.dtype else super()._cast(dtype)

    def _view(self, function: Any, *arguments: object) -> "Given":
        self._check_is_current()
        in_c = ctypes.Array, ctypes.c_size_t
        plain = [bytes(each) if isinstance(each, in_c) else each for each in arguments]
        tape, key = self._tape, (self._slot, function.__name__, *plain)
        if key not in tape.stand_ins:
            slot = tape.derive(lambda array: array._view(function, *arguments), self._slot)
            tape.stand_ins[key] = Given(tape, slot, self._root)
        view: Given = tape.stand_ins[key]
        return view


class Copy(Traced):
    """The copy of a given array. While neither changes, a view of it is the copy of a view."""

    __slots__ = ("_is_shared", "_source")

    def __init__(self, source: Given, is_shared: bool = False) -> None:
        tape, cast = source._tape, lib.galileo_expression_cast
        super().__init__(tape, tape.add(cast, source._read_node(), source.dtype.number))
        self._source: Given | None = source
        self._is_shared = is_shared

    def _update(self, value: Traced) -> None:
        if self._is_shared:
            raise TypeError("a fused function cannot update a copy that it has taken a view of")
        self._source = None
        super()._update(value)

    def _view(self, function: Any, *arguments: object) -> Array:
        source, updates = self._source, self._tape.updated.values()
        if source is None or any(update.root == source._root for update in updates):
            raise TypeError(CANNOT_FUSE)
        self._is_shared = True
        return Copy(source._view(function, *arguments), is_shared=True)


def lift(tape: Tape, x: Any) -> Traced:
    """`x` as a traced array, though it may be one that the function took from elsewhere."""
    if isinstance(x, Traced):
        return x
    if id(x) not in tape.stand_ins:
        original = tape.constant(x)
        tape.pin(lambda array: array.device, tape.first)
        slot = tape.constant(as_operand(x, tape.examples[tape.first]))
        tape.stand_ins[id(x)] = Given(tape, slot, slot)
        tape.uploads |= {slot: original} if isinstance(x, np.ndarray) else {}
    lifted: Traced = tape.stand_ins[id(x)]
    return lifted


def write(tape: Tape, out: Array, result: Array) -> Array:
    """What a function's `out` does."""
    to, value = lift(tape, require_array("out", out)), lift(tape, result)
    # Each call checks the shape of what goes to an argument.
    tape.has_compared_shapes |= not isinstance(to, Given)
    if value._unpinned_shape != to._unpinned_shape:
        shapes = to._unpinned_shape, value._unpinned_shape
        raise ValueError("out has shape {}, but the result has shape {}".format(*shapes))
    if _KINDS.index(value.dtype.kind) > _KINDS.index(to.dtype.kind):
        names = to.dtype.name, value.dtype.name
        raise TypeError("out is {}, which cannot hold the {} result".format(*names))
    to._update(value if value.dtype == to.dtype else lift(tape, value._cast(to.dtype)))
    return out
