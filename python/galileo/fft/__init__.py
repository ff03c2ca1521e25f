"""Fourier, cosine and sine transforms of any length and rank, convolution and resampling.

`n`, or `s` for several axes, is the length of the transform, to which the input is cut or padded
with zeros. `norm` names the direction that is scaled by `1 / n`; "ortho" scales both by
`1 / sqrt(n)`. `out` may be the input.
"""

from ._convolution import convolve, correlate, upfirdn
from ._cosine import dct, dctn, dst, dstn, idct, idctn, idst, idstn
from ._frequencies import fftfreq, fftshift, ifftshift, next_fast_len, rfftfreq
from ._plan import Plan
from ._transforms import (
    fft,
    fft2,
    fftn,
    hfft,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)

__all__ = [
    "Plan",
    "convolve",
    "correlate",
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "next_fast_len",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "upfirdn",
]
