"""Arrays as text, in NumPy's manner and by its print options."""

import numpy as np

from .._core.array import Array
from .joining import concat
from .manipulation import moveaxis


def elements(x: Array, separator: str = " ", prefix: str = "") -> str:
    """Of a large array, only the edges that are shown come to the host."""
    options = np.get_printoptions()
    edge, is_large = options["edgeitems"], x.size > options["threshold"]
    for axis in range(x.ndim if is_large else 0):
        if x.shape[axis] > 2 * edge + 1:
            rows = moveaxis(x, axis, 0)
            x = moveaxis(concat([rows[: edge + 1], rows[len(rows) - edge :]]), 0, axis)
    threshold = 0 if is_large else None
    return np.array2string(np.asarray(x), separator=separator, prefix=prefix, threshold=threshold)


def text_of(x: Array) -> str:
    return elements(x) if x.ndim else str(np.asarray(x))


def describe(x: Array) -> str:
    try:
        text = elements(x, ", ", "Array(")
        is_whole = 0 < x.size <= np.get_printoptions()["threshold"]
    except ValueError:
        # It is mapped, or has yet to be copied to the device.
        text, is_whole = "<unreadable>", False
    shape = "" if is_whole else f"shape={x.shape}, "
    return f"Array({text}, {shape}dtype={x.dtype}, device={x.device.device.label!r})"
