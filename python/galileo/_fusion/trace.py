"""Records a function's calls as an expression, and as steps that prepare each call's arguments."""

import ctypes
import itertools
from collections.abc import Callable, Sequence
from ctypes import byref, c_int32, c_void_p
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._core.array import Array, may_share_memory, require_array
from .._core.operands import as_array, as_number, as_operand, is_weak
from .._dtype import BY_NUMBER, DType
from .._native import Handle, abi, check, create, fill, lib
from .._numbers import BINARY, UNARY
from .stand_ins import Given, Number, Traced

_KINDS = "buifc"
_CANNOT_UPDATE = (
    "a fused function updates only the Galileo arrays among its arguments and what it has computed "
    "from them, and fills an array that it has made only before it uses that"
)


class Step(NamedTuple):
    """`function` of some slots, which fills the slot `target` or, without one, must be `pinned`."""

    function: Callable[..., Any]
    operands: tuple[int, ...]
    target: int | None
    pinned: object = None


class _Expression(Handle):
    _release = lib.galileo_expression_release


class FusedHandle(Handle):
    _release = lib.galileo_fused_release


def handles(values: Sequence[Any], partner: Array) -> tuple[Any, object]:
    """A C array of tensors, and what keeps them alive."""
    operands = [as_operand(value, partner) for value in values]
    return (c_void_p * len(operands))(*[operand._handle for operand in operands]), operands


class Trace:
    """Slots hold a call's arrays and numbers, then constants and what the steps make of them."""

    def __init__(self, leaves: list[Any], first: int) -> None:
        """`leaves[first]` is an array."""
        self.examples, self.first, self.context = list(leaves), first, leaves[first].device
        self.constants: dict[int, Any] = {}
        self.steps: list[Step] = []
        # The slots of the expression's arguments.
        self.arguments: list[int] = []
        # By slot, in the order of their last updates.
        self.updated: dict[int, Given] = {}
        # Each updated slot with one that was used later. The trace holds only if they lie apart.
        self.hazards: set[tuple[int, int]] = set()
        # The arrays that the function has made from numbers and host data alone.
        self.made: list[Array] = []
        self.leaves = len(leaves)
        self._expression = _Expression(create(lib.galileo_expression_new))
        self._nodes: dict[object, int] = {}
        self._givens: dict[object, Given] = {}
        self._has_pinned_shapes = False

    def stand_in(self, slot: int, keeps_numbers: bool) -> Any:
        value = self.examples[slot]
        if isinstance(value, np.ndarray):
            slot = self._derive(as_array, slot, self.first)
        elif not isinstance(value, Array):
            if keeps_numbers:
                self.pin(repr, slot)
            return value if keeps_numbers else Number(self, slot)
        return Given(self, slot, slot)

    def array_of(self, number: Number) -> Given:
        slot = self._derive(as_array, number._slot, self.first)
        return Given(self, slot, slot)

    def _constant(self, value: object) -> int:
        self.constants[len(self.examples)] = value
        self.examples.append(value)
        return len(self.examples) - 1

    def _derive(self, function: Callable[..., Any], *slots: int) -> int:
        self.examples.append(function(*[self.examples[slot] for slot in slots]))
        self.steps.append(Step(function, slots, len(self.examples) - 1))
        return len(self.examples) - 1

    def compute(self, function: Callable[..., Any], numbers: Sequence[Any]) -> Number:
        slots = [x._slot if isinstance(x, Number) else self._constant(x) for x in numbers]
        return Number(self, self._derive(function, *slots))

    def pin(self, function: Callable[[Any], object], slot: int) -> object:
        """Let the trace serve only calls for which `function` of the slot is what it is now."""
        self.steps.append(Step(function, (slot,), None, function(self.examples[slot])))
        return self.steps[-1].pinned

    def pin_shapes(self) -> None:
        for slot, leaf in enumerate(self.examples[: self.leaves]):
            if isinstance(leaf, Array | np.ndarray) and not self._has_pinned_shapes:
                self.pin(lambda x: x.shape, slot)
        self._has_pinned_shapes = True

    def is_as_large(self, value: Traced, other: Traced) -> bool:
        """Sizes of 1 may stand for any that broadcast, in later calls too."""
        if 1 in value._unpinned_shape:
            self.pin_shapes()
        return value._unpinned_shape == other._unpinned_shape

    def view(self, x: Given, function: Any, arguments: tuple[Any, ...]) -> Given:
        plain = [tuple(each) if isinstance(each, ctypes.Array) else each for each in arguments]
        key = (x._slot, function.__name__, *plain)
        if key not in self._givens:
            slot = self._derive(lambda array: array._view(function, *arguments), x._slot)
            self._givens[key] = Given(self, slot, x._root)
        return self._givens[key]

    def lift(self, x: Any) -> Traced:
        """`x` as a traced array, though it may be one that the function took from elsewhere."""
        if isinstance(x, Traced):
            return x
        if id(x) not in self._givens:
            self._constant(x)
            self.pin(lambda array: array.device, self.first)
            slot = self._constant(as_operand(x, self.examples[self.first]))
            self._givens[id(x)] = Given(self, slot, slot)
        return self._givens[id(x)]

    def own(self, x: Array) -> Traced:
        """`x` as a value that the expression computes."""
        traced = self.lift(x)
        return self.cast(traced, traced.dtype) if isinstance(traced, Given) else traced

    def close(self) -> None:
        """Let go of the call's arrays now, not when the garbage collector finds the stand-ins."""
        self.examples.clear()
        self.made.clear()

    def check_can_fill(self, x: Array) -> None:
        """An assignment to a real array happens only now, and before anything is read."""
        used = [each for each in self.constants.values() if isinstance(each, Array)]
        is_own = not x.size or any(may_share_memory(x, each) for each in self.made)
        if not is_own or any(may_share_memory(x, each) for each in used):
            raise TypeError(_CANNOT_UPDATE)

    def note_update(self, x: Given) -> None:
        if x._root >= self.leaves:
            raise TypeError(_CANNOT_UPDATE)
        self.updated.pop(x._slot, None)
        self.hazards |= {(slot, x._slot) for slot in self.updated}
        self.updated[x._slot] = x

    def check_is_unchanged(self, x: Given) -> None:
        """`x` is being read. Only the updates that came after its own can have changed it."""
        for other in itertools.takewhile(lambda y: y is not x, reversed(self.updated.values())):
            self.hazards.add((other._slot, x._slot))
            views = self.examples[other._slot], self.examples[x._slot]
            if other._root == x._root and may_share_memory(*views):
                raise ValueError(
                    "a fused function cannot read an argument after it has updated another view of "
                    "it, since all is read before anything is written"
                )

    def _add(self, function: Any, *arguments: object, key: object = None) -> int:
        key = function.__name__, key or arguments
        if key not in self._nodes:
            check(function(self._expression._handle, *arguments, byref(node := c_int32())))
            self._nodes[key] = node.value
        return self._nodes[key]

    def argument(self, slot: int) -> int:
        self.arguments += [slot] * (slot not in self.arguments)
        return self._add(lib.galileo_expression_argument, self.arguments.index(slot))

    def _node(self, x: Any, partner: Array, op: int = 0) -> int:
        if isinstance(x, Number):
            return self.argument(x._slot)
        if not is_weak(x):
            return self.lift(x)._read_node()
        number = as_number(x, partner, op)
        return self._add(lib.galileo_expression_scalar, _native.scalar(number), key=repr(number))

    def fused(self, nodes: list[int]) -> FusedHandle:
        outputs = (c_int32 * len(nodes))(*nodes)
        expression = self._expression._handle
        return FusedHandle(create(lib.galileo_fused_new, expression, len(nodes), outputs))

    def describe(self, node: int) -> tuple[DType, tuple[int, ...]]:
        values = [self.examples[slot] for slot in self.arguments]
        fused, (given, _alive) = self.fused([node]), handles(values, self.examples[self.first])
        arguments = fused._handle, len(given), given, 0
        info = fill(lib.galileo_fused_get_output_info, abi.FusedOutputInfo(), *arguments)
        return BY_NUMBER[info.dtype], tuple(info.shape[: info.ndim])

    def write(self, out: Array, result: Array) -> Array:
        """What a function's `out` does."""
        to, value = self.lift(require_array("out", out)), self.lift(result)
        if value._unpinned_shape != to._unpinned_shape:
            shapes = to._unpinned_shape, value._unpinned_shape
            raise ValueError("out has shape {}, but the result has shape {}".format(*shapes))
        if _KINDS.index(value.dtype.kind) > _KINDS.index(to.dtype.kind):
            names = to.dtype.name, value.dtype.name
            raise TypeError("out is {}, which cannot hold the {} result".format(*names))
        to._update(value if value.dtype == to.dtype else self.cast(value, to.dtype))
        return out

    def _result(self, node: int, out: Array | None) -> Array:
        return Traced(self, node) if out is None else self.write(out, Traced(self, node))

    def cast(self, x: Array, dtype: DType) -> Traced:
        return Traced(self, self._add(lib.galileo_expression_cast, self._node(x, x), dtype.number))

    def part(self, x: Traced, name: str) -> int:
        return self._add(lib.galileo_expression_unary, UNARY[name], x._read_node())

    def unary(self, op: int, x: Array, out: Array | None) -> Array:
        return self._result(self._add(lib.galileo_expression_unary, op, self._node(x, x)), out)

    def binary(self, op: int, x1: Any, x2: Any, partner: Array, out: Array | None) -> Array:
        nodes = self._node(x1, partner, op), self._node(x2, partner, op)
        return self._result(self._add(lib.galileo_expression_binary, op, *nodes), out)

    def where(self, operands: Sequence[Any], partner: Array, out: Array | None) -> Array:
        nodes = [self._node(x, partner) for x in operands]
        return self._result(self._add(lib.galileo_expression_where, *nodes), out)

    def _inside(self, choose: Callable[..., Any], bound: Any, limit: int) -> Any:
        if not isinstance(bound, int):
            return bound
        is_computed = isinstance(bound, Number)
        return self.compute(choose, (bound, limit)) if is_computed else choose(bound, limit)

    def clip(self, x: Array, low: Any, high: Any, out: Array | None) -> Array:
        result: Array = self.cast(x, x.dtype)
        if x.dtype.kind in "iu":
            # A bound beyond the range of the type is one that no element reaches.
            limits = np.iinfo(x.dtype.to_numpy())
            low, high = self._inside(max, low, limits.min), self._inside(min, high, limits.max)
        for name, bound in (("maximum", low), ("minimum", high)):
            result = result if bound is None else self.binary(BINARY[name], result, bound, x, None)
        kinds = x.dtype.kind + result.dtype.kind
        if "c" in kinds:
            raise TypeError(f"clip is not defined for {result.dtype.name}")
        result = self.cast(result, x.dtype) if kinds in ("ff", "ii", "uu", "ui") else result
        return result if out is None else self.write(out, result)

    def reduce(self, op: int, x: Array, options: object, out: Array | None) -> Array:
        arguments = op, self._node(x, x), options
        return self._result(self._add(lib.galileo_expression_reduce, *arguments, key=object()), out)
