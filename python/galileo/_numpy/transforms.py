"""The functions of `numpy.fft`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import fft
from .._core.array import Array
from .._core.operands import as_array
from .._dtypes import float16, float32
from .registry import implements


def _widened(a: Any, out: Any, stays_real: bool) -> Array:
    """NumPy has no complex32, so its spectrum of float16 numbers is complex64."""
    x = as_array(a, out)
    return x.astype(float32) if x.dtype is float16 and not stays_real else x


def _along_one(function: Callable[..., Array]) -> Callable[..., Array]:
    return lambda a, n=None, axis=-1, norm=None, out=None: function(
        _widened(a, out, function in (fft.irfft, fft.hfft)), n=n, axis=axis, norm=norm, out=out
    )


def _along_many(function: Callable[..., Array], usual: Any) -> Callable[..., Array]:
    def transform(
        a: Any, s: Any = None, axes: Any = usual, norm: Any = None, out: Any = None
    ) -> Array:
        count = np.size(axes) if axes is not None else np.ndim(a) if s is None else np.size(s)
        stays_real = count == 1 and function in (fft.irfft2, fft.irfftn)
        result = function(_widened(a, out, stays_real), s=s, axes=axes, norm=norm, out=out)
        # Over no axes, NumPy gives its argument back.
        return result if count or out is not None else as_array(a)

    return transform


_KINDS = ("fft", "ifft", "rfft", "irfft")
for _name in (*_KINDS, "hfft", "ihfft"):
    implements(getattr(np.fft, _name))(_along_one(getattr(fft, _name)))
for _suffix, _usual in (("2", (-2, -1)), ("n", None)):
    for _name in (kind + _suffix for kind in _KINDS):
        implements(getattr(np.fft, _name))(_along_many(getattr(fft, _name), _usual))
for _name in ("fftfreq", "fftshift", "ifftshift", "rfftfreq"):
    implements(getattr(np.fft, _name))(getattr(fft, _name))
