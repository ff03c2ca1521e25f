"""The names of NumPy and CuPy that Galileo does not offer, with what to use for each."""

from collections.abc import Callable
from typing import NoReturn

import numpy as np

_ON_HOST = "use NumPy's, on a copy from `galileo.asnumpy(x)`"
# For each piece of advice, the names that get it.
ADVICE = {
    f"Galileo finds the eigenvalues only of Hermitian matrices, with `eigh`; {_ON_HOST}": """
        linalg.eig linalg.eigvals roots""",
    "use `linalg.lstsq` with the matrix from `vander`": "polyfit",
    "Galileo's arrays hold only numbers; keep dates, text and records in NumPy": """
        busday_count busday_offset busdaycalendar bytes_ char character datetime64
        datetime_as_string datetime_data flexible fromregex is_busday isnat object_ rec recarray
        record str_ strings timedelta64 void""",
    "no device has extended precision; use `float64` or `complex128`": """
        clongdouble complex256 float128 longdouble""",
    "use arrays of two dimensions, `@` and `block`": "asmatrix bmat matrix",
    "use `where`, or the reductions that take `where=` or skip NaN": "ma",
    "write the function with whole arrays, and `galileo.fuse` makes one kernel of it": """
        ElementwiseKernel ReductionKernel frompyfunc vectorize""",
    "write the kernel in OpenCL C, and load it with `galileo.Module`": "RawKernel RawModule",
    "a loop over elements waits for each; use whole arrays, or `ndindex` and `x.flat`": """
        broadcast flatiter nditer ndenumerate nested_iters""",
    "use `where` for each piece, or `select`": "piecewise",
    "use `may_share_memory`": "shares_memory",
    "use `load`, or `asarray` of NumPy's mapped array": "memmap",
    "cast to a complex type first, and use the ordinary functions": "emath",
    "Galileo's ufuncs are functions with attributes; test for `reduce` or `nin`": "ufunc",
    "it is about NumPy itself, so take it from there": """
        ScalarType core ctypeslib dtypes f2py get_include getbufsize geterrcall info sctypeDict
        setbufsize seterrcall show_config show_runtime test typename typing""",
}
_BY_NAME = {name: advice for advice, names in ADVICE.items() for name in names.split()}


def advice_for(name: str) -> str:
    """`name` is that of something in NumPy, such as "linalg.eig"."""
    return _BY_NAME.get(name, f"it has no kernel; {_ON_HOST}")


def refusal(part: str = "") -> Callable[[str], NoReturn]:
    """The `__getattr__` of the package, or of a part of it that NumPy has too."""
    prefix = f"{part}." if part else ""

    def refuse(name: str) -> NoReturn:
        theirs, path = getattr(np, part) if part else np, prefix + name
        if name[:1] != "_" and (path in _BY_NAME or name in theirs.__all__):
            raise AttributeError(f"galileo.{path} is not offered: {advice_for(path)}")
        raise AttributeError(f"module {f'galileo.{part}'.rstrip('.')!r} has no attribute {name!r}")

    return refuse
