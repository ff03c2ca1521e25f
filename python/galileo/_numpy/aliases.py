"""NumPy's names for the ufuncs that the standard calls otherwise."""

from . import elementwise as ops

__all__ = [
    "absolute",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "bitwise_not",
    "conjugate",
    "invert",
    "left_shift",
    "mod",
    "power",
    "right_shift",
    "true_divide",
]

arccos, arcsin, arctan, arctan2 = ops.acos, ops.asin, ops.atan, ops.atan2
arccosh, arcsinh, arctanh = ops.acosh, ops.asinh, ops.atanh
absolute, conjugate = ops.abs, ops.conj
mod, power, true_divide = ops.remainder, ops.pow, ops.divide
invert = bitwise_not = ops.bitwise_invert
left_shift, right_shift = ops.bitwise_left_shift, ops.bitwise_right_shift
