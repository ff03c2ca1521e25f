"""Devices, contexts, queues and events."""

from . import interrupts  # noqa: F401
from .context import (
    Context,
    DeviceLike,
    LaunchStats,
    MemoryStats,
    ProgramStats,
    Queue,
    context_of,
    context_options,
    current_queue,
    queue_in_use,
    synchronize,
)
from .device import Device, devices
from .event import Event

__all__ = [
    "Context",
    "Device",
    "DeviceLike",
    "Event",
    "LaunchStats",
    "MemoryStats",
    "ProgramStats",
    "Queue",
    "context_of",
    "context_options",
    "current_queue",
    "devices",
    "queue_in_use",
    "synchronize",
]
