"""What a trace consists of: slots, the steps that fill them for each call, and an expression."""

import itertools
from collections.abc import Callable, Sequence
from ctypes import byref, c_int32, c_void_p
from typing import Any, NamedTuple

import numpy as np

from .._core.array import Array, may_share_memory
from .._core.operands import as_operand
from .._dtype import BY_NUMBER, DType
from .._native import Handle, abi, check, create, fill, lib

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


def _shape_or_value(x: Any) -> object:
    return x.shape if isinstance(x, Array | np.ndarray) else repr(x)


def _size_pattern(*arrays: Array) -> list[int]:
    """Which of the arrays' sizes are 1, and which are equal to each other."""
    labels = {1: 0}
    return [labels.setdefault(size, len(labels)) for x in arrays for size in x.shape]


class Update(NamedTuple):
    """The slot of the argument that an updated array lies in, and the node of its new value."""

    root: int
    node: int


class Tape:
    """Slots hold a call's arrays and numbers, then constants and what the steps make of them."""

    def __init__(self, leaves: list[Any], first: int) -> None:
        """`leaves[first]` is an array."""
        self.examples, self.first, self.context = list(leaves), first, leaves[first].device
        self.constants: dict[int, Any] = {}
        self.steps: list[Step] = []
        # The slots of the expression's arguments.
        self.arguments: list[int] = []
        # By slot, in the order of their last updates.
        self.updated: dict[int, Update] = {}
        # Each updated slot with one that was used later. The trace holds only if they lie apart.
        self.hazards: set[tuple[int, int]] = set()
        # The arrays that the function has made from numbers and host data alone.
        self.made: list[Array] = []
        # The stand-in of each view and each constant, so that there is only one.
        self.stand_ins: dict[object, Any] = {}
        self.leaves = len(leaves)
        self._expression = _Expression(create(lib.galileo_expression_new))
        self._roots: dict[int, int] = {}
        self._nodes: dict[object, int] = {}
        self._has_pinned_shapes = False
        # Whether the trace relies on some shapes being equal, which no call of C would check.
        self.has_compared_shapes = False
        # For each slot that is the copy of a NumPy array, the slot of that array.
        self.uploads: dict[int, int] = {}

    def constant(self, value: object) -> int:
        self.constants[len(self.examples)] = value
        self.examples.append(value)
        return len(self.examples) - 1

    def _evaluate(self, function: Callable[..., Any], slots: tuple[int, ...]) -> Any:
        try:
            return function(*[self.examples[slot] for slot in slots])
        except Exception:
            # The traced function may catch this, and what it does then holds for these values.
            for slot in slots:
                self.pin(_shape_or_value, slot)
            raise

    def derive(self, function: Callable[..., Any], *slots: int) -> int:
        self.examples.append(self._evaluate(function, slots))
        self.steps.append(Step(function, slots, len(self.examples) - 1))
        return len(self.examples) - 1

    def pin(self, function: Callable[[Any], object], slot: int) -> object:
        """Let the trace serve only calls for which `function` of the slot is what it is now."""
        self.steps.append(Step(function, (slot,), None, self._evaluate(function, (slot,))))
        return self.steps[-1].pinned

    def pin_shapes(self) -> None:
        for slot, leaf in enumerate(self.examples[: self.leaves]):
            if isinstance(leaf, Array | np.ndarray) and not self._has_pinned_shapes:
                self.pin(lambda x: x.shape, slot)
        self._has_pinned_shapes = True

    def finish(self) -> None:
        """Pin what can be pinned only once every slot is known."""
        if self.has_compared_shapes:
            slots = tuple(i for i, x in enumerate(self.examples) if isinstance(x, Array))
            self.steps.append(
                Step(_size_pattern, slots, None, self._evaluate(_size_pattern, slots))
            )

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

    def root_of(self, slot: int) -> int:
        """The slot that a view was taken from in the first place."""
        return self._roots.get(slot, slot)

    def note_update(self, slot: int, update: Update) -> None:
        if update.root >= self.leaves:
            raise TypeError(_CANNOT_UPDATE)
        self.updated.pop(slot, None)
        self.hazards |= {(earlier, slot) for earlier in self.updated}
        self.updated[slot] = update

    def note_read(self, slot: int, root: int) -> None:
        """Only the updates that came after its own can have changed it."""
        for other in itertools.takewhile(lambda each: each != slot, reversed(self.updated)):
            self.hazards.add((other, slot))
            self._roots[slot] = root
            views = self.examples[other], self.examples[slot]
            if self.updated[other].root == root and may_share_memory(*views):
                raise ValueError(
                    "a fused function cannot read an argument after it has updated another view of "
                    "it, since all is read before anything is written"
                )

    def add(self, function: Any, *arguments: object, key: object = None) -> int:
        key = function.__name__, key or arguments
        if key not in self._nodes:
            check(function(self._expression._handle, *arguments, byref(node := c_int32())))
            self._nodes[key] = node.value
        return self._nodes[key]

    def argument(self, slot: int) -> int:
        self.arguments += [slot] * (slot not in self.arguments)
        return self.add(lib.galileo_expression_argument, self.arguments.index(slot))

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
