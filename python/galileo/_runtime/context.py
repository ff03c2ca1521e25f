"""Contexts and queues."""

import ctypes
import dataclasses
import functools
import os
import threading
from collections.abc import Callable
from contextvars import ContextVar
from ctypes import byref, c_void_p
from typing import Any, Literal, TypeAlias, TypeVar

from .._dtype import BY_NUMBER, DType
from .._native import Handle, abi, c_text, check, constant, create, fill, int64, lib, unconverted
from .device import Device
from .event import Event


@dataclasses.dataclass(frozen=True)
class ProgramStats:
    """How many of a context's programs came from each origin, and the kernels in those that the
    driver had to assemble (`intermediate`) or compile (`source`)."""

    embedded: int
    disk_cache: int
    intermediate: int
    source: int
    kernels_compiled: int


@dataclasses.dataclass(frozen=True)
class MemoryStats:
    """The counters of a context's memory pool."""

    used_bytes: int
    peak_bytes: int
    pooled_bytes: int
    pool_limit: int
    memory_limit: int
    driver_allocations: int
    reuses: int


@dataclasses.dataclass(frozen=True)
class LaunchStats:
    """The built-in kernels that a context's calls have asked for, and those launched for them."""

    calls: int
    launches: int


_Stats = TypeVar("_Stats", ProgramStats, MemoryStats, LaunchStats)

# The queues of the enclosing `with` blocks, innermost last.
_entered: ContextVar[tuple["Queue", ...]] = ContextVar("galileo_queues", default=())


_BACKENDS = ("auto", "native", "opencl")
_synchronize = unconverted("galileo_queue_synchronize")


def _thread_count(count: int) -> int:
    if not 0 < int64(count) < 1 << 31:
        raise ValueError(f"the option threads is {count}; it takes 1 to 1024")
    return count


def context_options(**given: Any) -> abi.ContextOptions:
    """The keyword arguments of `Context`, as C takes them."""
    options = fill(lib.galileo_context_options_init, abi.ContextOptions())
    conversions: dict[str, Callable[[Any], object]] = {
        **dict.fromkeys(("jit", "disk_cache", "check_indices"), int64),
        **dict.fromkeys(("memory_limit", "pool_limit"), int64),
        "threads": _thread_count,
        "backend": lambda name: constant("backend", name, _BACKENDS),
        "cache_dir": lambda path: c_text("cache_dir", path),
        "embedded": lambda name: constant("embedded", name, ("all", "portable", "none")),
        "fusion": lambda name: constant("fusion", name, ("auto", "off", "always")),
        "style": lambda name: constant("style", name, ("auto", "cpu", "gpu")),
    }
    for name, value in given.items():
        if name not in conversions:
            raise TypeError(f"a context has no option {name!r}")
        if value is not None:
            setattr(options, name, conversions[name](value))
    return options


class _QueueHandle(Handle):
    """A queue that does not refer to its context's object, so that this can keep it."""

    _release = lib.galileo_queue_release


class Context(Handle):
    """An open device, with its loaded programs, its memory pool and a default queue.

    Pass it as `device=`, or make it the default with `with`. Each option that is None follows its
    environment variable; see docs/runtime.md.
    """

    _release = lib.galileo_context_release

    def __init__(
        self,
        device: Device | str | None = None,
        *,
        jit: bool | None = None,
        disk_cache: bool | None = None,
        cache_dir: str | os.PathLike[str] | None = None,
        embedded: Literal["all", "portable", "none"] | None = None,
        style: Literal["auto", "cpu", "gpu"] | None = None,
        memory_limit: int | None = None,
        pool_limit: int | None = None,
        backend: Literal["auto", "native", "opencl"] | None = None,
        threads: int | None = None,
        fusion: Literal["auto", "off", "always"] | None = None,
        check_indices: bool | None = None,
    ) -> None:
        options = context_options(
            jit=jit,
            disk_cache=disk_cache,
            cache_dir=cache_dir,
            embedded=embedded,
            style=style,
            memory_limit=memory_limit,
            pool_limit=pool_limit,
            backend=backend,
            threads=threads,
            fusion=fusion,
            check_indices=check_indices,
        )
        self.device = device if isinstance(device, Device) else Device(device)
        super().__init__(create(lib.galileo_context_new, self.device._handle, byref(options)))

    @property
    def queue(self) -> "Queue":
        """Its default queue."""
        return Queue._around(create(lib.galileo_context_get_queue, self._handle), self)

    @functools.cached_property
    def _default_queue(self) -> _QueueHandle:
        return _QueueHandle(create(lib.galileo_context_get_queue, self._handle))

    @property
    def backend(self) -> str:
        """What runs its built-in kernels: "native", which is the built-in CPU, or "opencl"."""
        number = ctypes.c_int32()
        check(lib.galileo_context_get_backend(self._handle, byref(number)))
        return _BACKENDS[number.value]

    @property
    def default_float(self) -> DType:
        """float64, or float32 on a device without fp64."""
        return self._default_float

    @functools.cached_property
    def _default_float(self) -> DType:
        number = ctypes.c_int32()
        check(lib.galileo_context_get_default_float(self._handle, byref(number)))
        return BY_NUMBER[number.value]

    def warm(self, selection: str = "") -> None:
        """Load programs now: those of the families and types listed ("fft,f32"), or all."""
        check(lib.galileo_context_warm(self._handle, c_text("the selection", selection)))

    def precompile(
        self, selection: str = "", progress: Callable[[int, int, str], bool | None] | None = None
    ) -> None:
        """Compile into the disk cache the selected programs that are neither there nor embedded.

        `progress(done, total, program)` is called at the start and after each program. If it
        returns True, the call ends with `concurrent.futures.CancelledError`; if it raises, with
        that exception. What is done stays.
        """
        raised: list[BaseException] = []

        def report(_: int, done: int, total: int, program: bytes) -> bool:
            try:
                return progress is not None and progress(done, total, program.decode()) is True
            except BaseException as error:
                raised.append(error)
                return True

        callback, chosen = abi.ProgressCallback(report), c_text("the selection", selection)
        status = lib.galileo_context_precompile(self._handle, chosen, callback, None)
        if raised:
            raise raised.pop()
        check(status)

    def _stats(self, function: Any, kind: type[_Stats]) -> _Stats:
        counters = (ctypes.c_uint64 * len(dataclasses.fields(kind)))()
        return kind(*fill(function, counters, self._handle))

    def program_stats(self) -> ProgramStats:
        """Where its programs have come from."""
        return self._stats(lib.galileo_context_get_program_stats, ProgramStats)

    def memory_stats(self) -> MemoryStats:
        """The counters of its memory pool."""
        return self._stats(lib.galileo_context_get_memory_stats, MemoryStats)

    def launch_stats(self) -> LaunchStats:
        """How much its queues have fused. It first launches the ops that still wait for that."""
        return self._stats(lib.galileo_context_get_launch_stats, LaunchStats)

    def set_pool_limit(self, limit: int) -> None:
        """Set the most bytes that the pool keeps for reuse, and free what is over."""
        if int64(limit) < 0:
            raise ValueError(f"the limit is {limit}, and cannot be negative")
        check(lib.galileo_context_set_pool_limit(self._handle, limit))

    def trim(self) -> None:
        """Give the driver back all memory that no array uses."""
        check(lib.galileo_context_trim(self._handle))

    def __enter__(self) -> "Context":
        self.queue.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])

    def __eq__(self, other: object) -> bool:
        """A device is equal to the context that it stands for."""
        return self is (_shared.get(other.label) if isinstance(other, Device) else other)

    def __hash__(self) -> int:
        return hash(self.device)

    def __repr__(self) -> str:
        return f"<Context on {self.device.label}: {self.device.name}>"


DeviceLike: TypeAlias = Context | Device | str | None

_shared: dict[str | None, Context] = {}
_opening = threading.Lock()


def context_of(device: DeviceLike = None) -> Context:
    """The context that a `device=` argument stands for.

    None is that of the innermost `with` block, else the default device's. A device, or its name,
    stands for one context that the whole process shares.
    """
    if isinstance(device, Context):
        return device
    if device is None and (queues := _entered.get()):
        return queues[-1].device
    if device is None and None in _shared:
        return _shared[None]
    name = device.label if isinstance(device, Device) else device
    if name is not None and not isinstance(name, str):
        raise TypeError(f"a device is a name, a Device or a Context, not {type(name).__name__}")
    if name not in _shared:
        chosen = Device(name)
        with _opening:
            if chosen.label not in _shared:
                _shared[chosen.label] = Context(chosen)
            _shared[name] = _shared[chosen.label]
    return _shared[name]


class Queue(_QueueHandle):
    """An in-order stream of work. Inside `with queue:`, work on its context goes to it."""

    def __init__(self, device: DeviceLike = None, *, timing: bool = False) -> None:
        options = fill(lib.galileo_queue_options_init, abi.QueueOptions())
        options.timing = timing
        self.device = context_of(device)
        super().__init__(create(lib.galileo_queue_new, self.device._handle, byref(options)))

    @classmethod
    def _around(cls, handle: c_void_p, context: Context) -> "Queue":
        queue = cls.__new__(cls)
        Handle.__init__(queue, handle)
        queue.device = context
        return queue

    def flush(self) -> None:
        """Send the work enqueued so far to the device, without waiting."""
        check(lib.galileo_queue_flush(self._handle))

    def synchronize(self) -> None:
        """Wait for all work enqueued so far."""
        check(_synchronize(self._handle))

    def record(self) -> Event:
        """An event that completes when all work enqueued so far has."""
        return Event(create(lib.galileo_queue_record, self._handle))

    def wait_for(self, event: Event) -> None:
        """Make all later work on this queue wait for `event`."""
        check(lib.galileo_queue_wait_for(self._handle, Event._handle_of(event)))

    def barrier(self, *events: Event) -> Event:
        """Make all later work on this queue wait for its earlier work and for `events`. The result
        completes when all those have."""
        handles = (c_void_p * len(events))(*map(Event._handle_of, events))
        return Event(create(lib.galileo_queue_barrier, self._handle, len(handles), handles))

    def __enter__(self) -> "Queue":
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])


def _entered_queue(context: Context) -> Queue | None:
    for queue in reversed(_entered.get()):
        if queue.device is context:
            return queue
    return None


def current_queue(context: Context) -> c_void_p | None:
    """The innermost entered queue of `context`, or None for its default one."""
    if _entered.get() and (queue := _entered_queue(context)):
        return queue._handle
    return None


def queue_in_use(context: Context) -> Queue:
    """The innermost entered queue of `context`, or its default one, for calls that take no NULL."""
    return _entered_queue(context) or context.queue


def synchronize(device: DeviceLike = None) -> None:
    """Wait for the work on the current queue of `device`."""
    context = context_of(device)
    check(_synchronize(current_queue(context) or context._default_queue._handle))
