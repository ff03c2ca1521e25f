"""What the ordinary functions know of `galileo.fuse`: whether it is tracing a function now."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._array import Array
    from ._trace import Trace

recording: ContextVar["Trace | None"] = ContextVar("recording", default=None)

CANNOT_FUSE = (
    "a fused function takes elementwise ops, where, clip, astype, reductions and views of its "
    "arguments: call anything else outside it"
)
CANNOT_BRANCH = (
    "a fused function cannot read or branch on an array's value, since it is traced once for all "
    "values: choose between results with galileo.where"
)


class NumberStandIn:
    """Operators take it for a Python number."""

    def _as_array(self) -> "Array":
        raise NotImplementedError
