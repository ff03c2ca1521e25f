"""`galileo.fuse`: finds or makes the trace that suits a call, and runs it."""

import functools
import inspect
import sys
import types
from collections.abc import Callable
from ctypes import byref, c_size_t, c_void_p
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from .._core.array import Array, may_share_memory, require_array
from .._core.operands import is_huge
from .._core.recording import recording
from .._native import check, lib
from .._runtime import current_queue
from .arrays import Given, Traced
from .bytecode import calls_type
from .numbers import Number
from .tape import handles
from .trace import Trace

_Result = TypeVar("_Result")

MOST_SIGNATURES, MOST_TRACES_OF_ONE = 64, 8
_LEAVES = (Array, np.ndarray, np.generic)
_NUMBERS = (float, int, complex)


def _is_leaf(x: Any) -> bool:
    return (type(x) in _NUMBERS and not is_huge(x)) or isinstance(x, _LEAVES)


def _signature(x: Any, leaves: list[Any], seen: dict[int, int]) -> object:
    """What a trace may depend on. The arrays and numbers in `x` are added to `leaves`, but an
    array that is given twice only once. `seen` has the place of each array there."""
    kind = type(x)
    if kind is Array:
        if (place := seen.setdefault(id(x), len(leaves))) < len(leaves):
            return place
        leaves.append(x)
        dtype, shape = x._known or x._learn()
        return dtype.number, len(shape)
    if kind in _NUMBERS and not is_huge(x):
        leaves.append(x)
        return kind
    if isinstance(x, (tuple, list)):
        return kind, *[_signature(each, leaves, seen) for each in x]
    if kind is dict:
        return kind, *[
            (type(name), name, _signature(each, leaves, seen)) for name, each in x.items()
        ]
    if isinstance(x, _LEAVES):
        leaves.append(x)
        return kind, str(x.dtype), x.ndim
    # These are equal if their parts are, as 1 and 1.0 are, which their text tells apart.
    has_parts = kind is frozenset or getattr(getattr(x, "__dataclass_params__", None), "eq", False)
    return kind, x, has_parts and repr(x)


def _map(function: Callable[[Any], Any], x: Any) -> Any:
    """`x` with `function` of whatever its tuples, lists and dicts hold."""
    if isinstance(x, (tuple, list)):
        return getattr(x, "_make", type(x))([_map(function, each) for each in x])
    if type(x) is dict:
        return {name: _map(function, each) for name, each in x.items()}
    return function(x)


def _may_view(x: Array, host: Any) -> bool:
    """False only if `x` and the NumPy array share no memory, by `from_host` or by DLPack."""
    while isinstance(host.base, np.ndarray):
        host = host.base
    return x.location == "host" or (host.base is not None and x.device.device.kind == "cpu")


class _Slot(int):
    """In what a function returned, the place of a value that each call has of its own."""


class _Program:
    """What is kept of a trace. Its new arrays take the slots after those of the trace."""

    def __init__(self, trace: Trace, returned: Any, has_out: bool) -> None:
        nodes: list[int] = []
        places: dict[int, _Slot] = {}

        def place(x: Any) -> Any:
            if isinstance(x, Number) or (isinstance(x, Given) and not has_out):
                return _Slot(x._slot)
            if isinstance(x, Traced) and (has_out or id(x) not in places):
                places[id(x)] = _Slot(-1 - len(nodes))
                nodes.append(x._read_node())
            return places.get(id(x), x)

        def is_ours(x: Any) -> bool:
            return isinstance(x, Array) and not (isinstance(x, Given) and x._root < trace.leaves)

        # An array that the function made from numbers alone is copied for each caller.
        own = _map(lambda x: trace.own(x) if is_ours(x) else x, returned)
        self.returned, self.new = _map(place, own), len(nodes)
        nodes += [update.node for update in trace.updated.values()]
        self.fused = trace.fused(nodes) if nodes else None
        trace.finish()
        # The NumPy arrays that it uses after an update, of which a call reads copies made earlier.
        roots = {trace.root_of(later) for _, later in trace.hazards}
        self.late_hosts = [host for slot, host in trace.uploads.items() if slot in roots]
        self.updated, self.arguments = list(trace.updated), trace.arguments
        self.first, self.steps, self.hazards = trace.first, trace.steps, trace.hazards
        self.at_risk = {*trace.updated, *(later for _, later in trace.hazards)}
        self.rest = [trace.constants.get(i) for i in range(trace.leaves, len(trace.examples))]
        self.outputs = c_void_p * len(nodes)

    def fill_slots(self, leaves: list[Any]) -> list[Any] | None:
        """The slots of a call, unless it differs in something that the trace pinned."""
        slots = leaves + self.rest
        for function, operands, target, pinned in self.steps:
            try:
                value = function(*[slots[operand] for operand in operands])
            except Exception:
                # A new trace raises it inside the function, which may catch it.
                return None
            if target is not None:
                slots[target] = value
            elif value != pinned:
                return None
        return slots


class _Call(NamedTuple):
    program: _Program
    slots: list[Any]
    # For each array that is returned, the caller's or None.
    outs: list[Array | None]

    def is_aliased(self) -> bool:
        """Whether an update may change something that the function uses or writes after it."""
        program, slots, outs = self
        if not program.updated:
            return False
        for host in program.late_hosts:
            if any(_may_view(slots[slot], slots[host]) for slot in program.updated):
                return True
        given = [require_array("out", out) for out in outs if out is not None]
        arrays = [slots[slot] for slot in program.at_risk] + given
        if len(arrays) < 2 or not may_share_memory(*arrays):
            return False
        pairs = [(slots[first], slots[later]) for first, later in program.hazards]
        pairs += [(slots[slot], out) for slot in program.updated for out in given]
        return any(may_share_memory(*pair) for pair in pairs)

    def run(self, function: Any, *last: object) -> Any:
        """Call galileo_fused_run or its like, and give the outputs' handles."""
        program, slots, outs = self
        outputs = program.outputs(
            *[None if out is None else require_array("out", out)._handle for out in outs],
            *[slots[slot]._handle for slot in program.updated],
        )
        if program.fused is not None:
            first = slots[program.first]
            given, _alive = handles([slots[slot] for slot in program.arguments], first)
            queue, fused = current_queue(first._context), program.fused._handle
            try:
                check(function(queue, fused, len(given), given, None, len(outputs), outputs, *last))
            except BaseException:
                # A signal's handler can raise after a call that has succeeded.
                for new in (outputs[i] for i, out in enumerate(outs) if out is None):
                    lib.galileo_tensor_release(new)
                raise
        return outputs


def _outs(out: Any, count: int) -> list[Array | None]:
    outs = list(out) if isinstance(out, (tuple, list)) else [out]
    if len(outs) != count:
        raise ValueError(f"the function returns {count} arrays, and out has {len(outs)}")
    return outs


class Fused(Generic[_Result]):
    """A function that `galileo.fuse` has made. It may be called from any thread."""

    def __init__(self, function: Callable[..., _Result]) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self._has_own_out = "out" in inspect.signature(function).parameters
        self._programs: dict[object, list[_Program]] = {}

    def _trace(self, given: Any, leaves: list[Any], has_out: bool) -> _Program:
        first = next((i for i, leaf in enumerate(leaves) if isinstance(leaf, Array)), None)
        if first is None:
            raise TypeError("a fused function needs a Galileo array among its arguments")
        trace, slots = Trace(leaves, first), iter(range(len(leaves)))
        others: list[Any] = []
        _map(others.append, given)
        others = [x for x in others if not _is_leaf(x)]
        keeps_numbers, arrays = calls_type(self._function, *others), dict[int, Any]()

        def stand_in(x: Any) -> Any:
            if type(x) is Array:
                if id(x) not in arrays:
                    arrays[id(x)] = trace.stand_in(next(slots), keeps_numbers)
                return arrays[id(x)]
            return trace.stand_in(next(slots), keeps_numbers) if _is_leaf(x) else x

        arguments, options = _map(stand_in, given)
        token = recording.set(trace)
        try:
            return _Program(trace, self._function(*arguments, **options), has_out)
        finally:
            recording.reset(token)
            trace.close()

    def _prepare(self, arguments: tuple[Any, ...], options: dict[str, Any]) -> _Call:
        out = None if self._has_own_out else options.pop("out", None)
        leaves: list[Any] = []
        seen: dict[int, int] = {}
        key = (
            *[_signature(x, leaves, seen) for x in arguments],
            _signature(options, leaves, seen) if options else None,
            out is None,
        )
        try:
            known = self._programs.get(key, [])
        except TypeError as error:
            raise TypeError(f"a fused function takes arrays and hashable values: {error}") from None
        for program in known:
            if (slots := program.fill_slots(leaves)) is not None:
                break
        else:
            program = self._trace((arguments, options), leaves, out is not None)
            kept = list(self._programs.items())[1 - MOST_SIGNATURES :]
            self._programs = dict(kept) | {key: [program, *known[: MOST_TRACES_OF_ONE - 1]]}
            slots = program.fill_slots(leaves)
            assert slots is not None
        return _Call(
            program, slots, [None] * program.new if out is None else _outs(out, program.new)
        )

    def _inline(self, trace: Trace, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        out = None if self._has_own_out else options.pop("out", None)
        returned = self._function(*arguments, **options)
        if out is None:
            return returned
        leaves: list[Any] = []
        _map(leaves.append, returned)
        outs = iter(_outs(out, sum(isinstance(leaf, Array) for leaf in leaves)))

        def deliver(x: Any) -> Any:
            to = next(outs) if isinstance(x, Array) else None
            return x if to is None else trace.write(to, x)

        return _map(deliver, returned)

    def _in_separate_calls(self, call: _Call, arguments: Any, options: dict[str, Any]) -> Any:
        returned = self._function(*arguments, **options)
        has_out = any(out is not None for out in call.outs)
        return _unchanged(returned, out=call.outs) if has_out else returned

    def __call__(self, /, *arguments: Any, **options: Any) -> _Result:
        """Run it. `out` may give an array, or None, for each array that it returns."""
        result: Any
        if trace := recording.get():
            result = self._inline(trace, arguments, options)
        elif (call := self._prepare(arguments, options)).is_aliased():
            result = self._in_separate_calls(call, arguments, options)
        else:
            program, slots, outs = call
            outputs, context = call.run(lib.galileo_fused_run), slots[program.first]._context
            for i in reversed(range(program.new)):
                slots.append(Array(c_void_p(outputs[i]), context) if outs[i] is None else outs[i])
            if type(program.returned) is _Slot:
                result = slots[program.returned]
            else:
                result = _map(lambda x: slots[x] if type(x) is _Slot else x, program.returned)
        return result  # type: ignore[no-any-return]

    def launches(self, /, *arguments: Any, **options: Any) -> int:
        """How many kernels this call would launch. It launches none of them."""
        count, call = c_size_t(), self._prepare(arguments, options)
        if call.is_aliased():
            raise ValueError("it updates an array that overlaps another, so it would not be fused")
        call.run(lib.galileo_fused_count_launches, byref(count))
        return count.value

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else types.MethodType(self, instance)

    def __reduce__(self) -> Any:
        name, module = getattr(self, "__qualname__", ""), self.__module__
        home = None if module == "__main__" else sys.modules.get(module)
        is_importable = getattr(home, name, None) is self
        return name if is_importable else (Fused, (self._function,))


def fuse(function: Callable[..., _Result]) -> Fused[_Result]:
    """Make a plain function of arrays run in as few passes over memory as the kernels allow.

    It is traced once for each set of argument types and numbers of dimensions, and nothing is
    compiled. It may use elementwise ops, `where`, `clip`, `astype`, reductions and views of its
    arguments, and may update those in place. It cannot branch on an array's value.
    """
    return Fused(function)


_unchanged = fuse(lambda results: results)
