"""Each elementwise op in extended precision, with the standard's special values."""

import ctypes
import ctypes.util

import numpy as np
import scipy.special

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))


class LongDouble(ctypes.c_longdouble):
    """ctypes rounds a result to a Python float, unless its type is a subclass."""


def from_libm(name):
    function = getattr(LIBM, name)
    function.argtypes, function.restype = (ctypes.c_longdouble,), LongDouble
    return lambda x: np.frombuffer(b"".join(bytes(function(v)) for v in x.tolist()), np.longdouble)


def as_complex(re, im):
    z = np.empty(re.shape, np.result_type(re, np.complex64))
    z.real, z.imag = re, im
    return z


def log1p(z):
    if not np.iscomplexobj(z):
        return np.log1p(z)
    far = np.log(as_complex(1 + z.real, z.imag))
    near = np.log1p(z.real * (2 + z.real) + z.imag**2) / 2
    return as_complex(np.where(np.abs(z) < 0.5, near, far.real), far.imag)


def expm1(z):
    if not np.iscomplexobj(z):
        return np.expm1(z)
    e = np.exp(z)
    near = np.expm1(z.real) * np.cos(z.imag) - 2 * np.sin(z.imag / 2) ** 2
    return as_complex(np.where(np.abs(z.real) < 1, near, e.real - 1), e.imag)


def tanh(z):
    w = np.tanh(z)
    if not np.iscomplexobj(z):
        return w
    return as_complex(w.real, np.where(np.isinf(z.real), np.copysign(0, z.imag), w.imag))


def tan(z):
    if not np.iscomplexobj(z):
        return np.tan(z)
    w = tanh(as_complex(-z.imag, z.real))
    return as_complex(w.imag, -w.real)


def power(x, y):
    return np.exp(y * np.log(x)) if np.iscomplexobj(x) else np.power(x, y)


erf, erfc = from_libm("erfl"), from_libm("erfcl")
PI = 4 * np.arctan(np.longdouble(1))


def erfinv(x):
    """One of Newton's steps from SciPy's double. Near 1 the residual comes from erfc."""
    size = np.abs(x)
    y = scipy.special.erfinv(size.astype(np.float64)).astype(np.longdouble)
    residual = np.where(size < 0.5, erf(y) - size, (1 - size) - erfc(y))
    return np.copysign(np.where(size < 1, y - residual * np.exp(y * y) * np.sqrt(PI) / 2, y), x)


def sinc(x):
    size = np.abs(x)
    whole = np.rint(size)
    rest = np.where(whole % 2 == 0, size - whole, whole - size)
    return np.where(x == 0, 1, np.sin(PI * rest) / (PI * size))


OWN = {
    "complex": as_complex,
    "erf": erf,
    "erfc": erfc,
    "erfinv": erfinv,
    "expm1": expm1,
    "lgamma": from_libm("lgammal"),
    "log1p": log1p,
    "pow": power,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "sinc": sinc,
    "tan": tan,
    "tanh": tanh,
}


def reference(name, *operands):
    with np.errstate(all="ignore"):
        return np.asarray((OWN.get(name) or getattr(np, name))(*operands))
