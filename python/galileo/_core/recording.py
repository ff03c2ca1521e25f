"""What the ordinary functions know of `galileo.fuse`: whether it is tracing a function now."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._fusion.trace import Trace
    from .array import Array

recording: ContextVar["Trace | None"] = ContextVar("recording", default=None)

CANNOT_FUSE = (
    "a fused function takes elementwise ops, where, clip, astype, reductions and views of its "
    "arguments: call anything else outside it"
)
CANNOT_BRANCH = (
    "a fused function cannot read or branch on an array's value, since it is traced once for all "
    "values: choose between results with galileo.where"
)


@contextlib.contextmanager
def unrecorded() -> Iterator[None]:
    """Run the calls of the block now, though a function is being traced."""
    token = recording.set(None)
    try:
        yield
    finally:
        recording.reset(token)


class NumberStandIn:
    """Operators take it for a Python number."""

    def _as_array(self) -> "Array":
        raise NotImplementedError
