"""Each function that Galileo offers to NumPy, with each of its keywords and with odd operands.

The result, its type, and whether it aliases an input are NumPy's, or the call is refused.
`is_deliberate` has the differences that docs/python.md lists, and test/numpy_cases has what is
particular to one function. CALLS=5000 draws more calls.
"""

import os
import warnings
import zlib
from collections import Counter

import numpy as np
import pytest
import scipy.special

import galileo
from galileo._numpy.registry import CREATORS, FUNCTIONS, UFUNCS
from galileo._numpy.ufunc_methods import FOLDS
from galileo._numpy.ufuncs import SAME_TYPES
from numpy_calls import Call, parameters
from numpy_cases import case_of

CALLS = int(os.environ.get("CALLS", "60"))
pytestmark = pytest.mark.filterwarnings("ignore")
REFUSALS = (
    TypeError,
    ValueError,
    IndexError,
    OverflowError,
    NotImplementedError,
    ZeroDivisionError,
)
SPECIAL = [getattr(scipy.special, name) for name in ("erf", "erfc", "expit", "exp2", "cbrt")]
OFFERED = [
    *FUNCTIONS,
    *CREATORS,
    *SAME_TYPES,
    *UFUNCS,
    *SPECIAL,
    *[getattr(ufunc, method) for ufunc, method in FOLDS],
    *[ufunc.outer for ufunc in (np.add, np.multiply, np.less, np.logaddexp2)],
]
# These keywords may always be refused, unless the function's case lists its own.
NOT_OFFERED = {"where", "initial", "mean", "ndmax"}


def name_of(function):
    owner = getattr(getattr(function, "__self__", None), "__name__", "")
    home = owner if owner in dir(np) else getattr(function, "__module__", None) or "special"
    return f"{home}.{function.__name__}"


def is_elementwise(function):
    """Whether it is such a ufunc, or the `outer` of one."""
    ufunc = getattr(function, "__self__", None) if function.__name__ == "outer" else function
    return isinstance(ufunc, np.ufunc) and ufunc.signature is None


def outcome(function, arguments, options, refusals=Exception):
    """The result or the exception, and the texts of the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*arguments, **options)
        except refusals as error:
            result = error
    return result, " ".join(str(each.message) for each in caught)


def leaves(x):
    if isinstance(x, dict):
        return leaves(list(x.values()))
    return [leaf for each in x for leaf in leaves(each)] if isinstance(x, tuple | list) else [x]


# NumPy refuses these forms of a call, which have one plain meaning. Each is part of its message,
# with the functions that say so.
ACCEPTED_TOO = {
    "missing 1 required positional argument: 'a_m": "clip",
    "ufunc 'positive'": "clip",
    "object cannot be interpreted as an integer": "argmin argmax",
    "object is not iterable": "fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn",
    "has no len()": "fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn",
    "not enough values to unpack": "fftshift ifftshift roll",
    "output array is not acceptable": "dot",
    "according to the rule 'safe'": "take argmin argmax",
    "object has no attribute": "take_along_axis",
    "only 'C' or 'F' order": "empty zeros ones full eye",
    "can't contain negative values": "pad",
    "cannot cast Python": "copyto",
    "too large to convert to C long": "logical_and logical_or logical_xor",
    "Integers to negative integer powers": "power",
    "cannot accumulate on a scalar": "accumulate",
}


def numbers_in(call):
    kinds = np.ndarray | np.number | float | complex
    return [np.asarray(x) for x in leaves(call.theirs) if isinstance(x, kinds)]


def is_deliberate(call, expected, warned):
    case = case_of(call.function)
    if case.is_deliberate(call, expected):
        return True
    if isinstance(expected, Exception):
        if any(text in str(expected) for text in case.accepted_too):
            return True
        names = " ".join(names for text, names in ACCEPTED_TOO.items() if text in str(expected))
        return call.function.__name__ in names.split()
    # Floats that an integer type does not hold saturate. NumPy leaves that to the processor.
    arguments, options = call.theirs
    targets = [x for x in (*arguments, options.get("dtype")) if isinstance(x, np.dtype)]
    targets += [np.dtype(code) for code in options.get("signature", "")[:1]]
    targets += [arguments[0].dtype] if call.function in (np.copyto, np.full_like) else []
    targets += [out.dtype for out in leaves(options.get("out", ()))]
    floats = [x for x in numbers_in(call) if x.dtype.kind in "fc"]
    may_be_negative = options.get("casting") == "unsafe" or any((x.real < 0).any() for x in floats)
    kinds = {each.kind for each in targets}
    kinds |= (
        {arguments[0].dtype.kind.replace("b", "i")} if call.function is np.reciprocal else set()
    )
    # NumPy's inverse real transforms of no bins read memory that nothing has written.
    has_no_bins = call.function.__name__.startswith(("irfft", "hfft")) and not arguments[0].size
    is_undefined = ("u" in kinds and may_be_negative) or has_no_bins
    return is_undefined or (bool(kinds & {"i", "u"}) and "encountered in" in warned)


def numpys(call):
    """NumPy writes to a dense copy of `out`, since its isnan misplaces results in a spaced one.
    Its transforms get none: some ignore it, and some use it for a step on the way."""
    (arguments, options), function = call.theirs, call.function
    if not isinstance(out := options.get("out"), np.ndarray):
        return outcome(function, arguments, options)
    is_transform = getattr(np.fft, function.__name__, None) is function
    dense = None if is_transform else out.copy()
    expected, warned = outcome(function, arguments, options | {"out": dense})
    if not isinstance(expected, Exception):
        out[...], expected = expected, out
    return expected, warned


def tolerance(expected, call):
    """A few roundings in the least precise type of the call, of the result or of a sum's terms."""
    given = numbers_in(call)
    is_ufunc = isinstance(call.function, np.ufunc) or is_elementwise(call.function)
    types = [np.result_type(x, np.float16) if is_ufunc else x.dtype for x in given]
    types += [x for x in leaves(call.theirs) if isinstance(x, np.dtype)] + [expected.dtype]
    types += [np.dtype(code) for code in call.theirs[1].get("signature", "")[:1]]
    eps = case_of(call.function).roundings
    eps *= max(float(np.finfo(each).eps) for each in types if each.kind in "fc")
    terms = [] if is_elementwise(call.function) else given
    sizes = [np.abs(x[np.isfinite(x)].astype("G")) for x in [expected, *terms]]
    return eps, eps * max(each.max(initial=1) for each in sizes)


def assert_agree(got, expected, call):
    if isinstance(expected, tuple | list):
        assert isinstance(got, tuple) or type(got) is type(expected), call
        assert len(got) == len(expected), call
        for pair in zip(got, expected, strict=True):
            assert_agree(*pair, call)
    elif not isinstance(got, galileo.Array):
        assert not isinstance(expected, np.ndarray), call
        assert got == expected or (got != got and expected != expected), call
    else:
        expected = np.asarray(expected)
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape), call
        host = np.asarray(got)
        if expected.dtype.kind in "fc":
            close = np.allclose(host.astype("G"), expected, *tolerance(expected, call), True)
        else:
            close = np.array_equal(host, expected)
        assert close, (host, expected, call)


def galileos(call):
    """Through NumPy's dispatch if it would hand the call over, and otherwise directly. Galileo's
    ufuncs are objects of its own, so they get half of the calls."""
    (arguments, options), function = call.ours, call.function
    if function in CREATORS:
        options = options | {"like": galileo.empty(0)}
    elif function in FUNCTIONS and not (call.memory and hasattr(function, "_implementation")):
        function = FUNCTIONS[function]
    elif isinstance(ufunc := getattr(function, "__self__", function), np.ufunc):
        own = getattr(galileo, ufunc.__name__, None)
        if hasattr(own, "nin") and ufunc not in SPECIAL and call.rng.random() < 0.5:
            function = own if ufunc is function else getattr(own, function.__name__)
    return outcome(function, arguments, options, REFUSALS)[0]


def check(call):
    """Whether Galileo answered."""
    function, before = call.function, [base.copy() for base, _ in call.memory]
    got = galileos(call)
    if isinstance(got, Exception):
        for old, (_, twin) in zip(before, call.memory, strict=True):
            assert np.array_equal(np.asarray(twin), old, equal_nan=True), call
        return False
    expected, warned = numpys(call)
    if is_deliberate(call, expected, warned):
        return False
    assert not isinstance(expected, Exception), (expected, call)
    if function in (np.empty, np.empty_like):
        got[...], expected[...] = 0, 0
    if is_elementwise(function) and "where" in call.theirs[1] and "out" not in call.theirs[1]:
        # Without an output, the elements that the mask leaves out are unspecified.
        for ours, theirs in zip(leaves(got), leaves(expected), strict=True):
            is_unset = ~np.broadcast_to(call.theirs[1]["where"], ours.shape)
            if isinstance(theirs, np.generic) and is_unset:
                return True
            if is_unset.any():
                ours[is_unset], theirs[is_unset] = 0, 0
    got, expected = case_of(function).comparable(call, got, expected)
    assert_agree(got, expected, call)
    for base, twin in call.memory:
        assert_agree(twin, base, call)
    # A view of an input changes with it, and a copy does not.
    if not any(isinstance(each, np.generic) for each in leaves(expected)):
        for base, twin in call.memory:
            base[...], twin[...] = 1, 1
        assert_agree(got, expected, call)
    return True


@pytest.mark.parametrize("function", OFFERED, ids=name_of)
def test_it_is_numpys_or_refused(function):
    rng = np.random.default_rng(zlib.crc32(name_of(function).encode()))
    keywords, answers = parameters(function)[1], Counter()
    refused = NOT_OFFERED if (own := case_of(function).refused) is None else own
    refused = refused - {"where"} if is_elementwise(function) else refused
    if function in SPECIAL:
        # Given a mask, SciPy 1.17's own ufuncs write past the end of their result.
        keywords = [name for name in keywords if name != "where"]
    for _ in range(CALLS):
        chosen = [name for name in keywords if rng.random() < (0.03 if name in refused else 0.3)]
        answers.update([None, *chosen] * check(Call(rng, function, chosen)))
    # A refusal always passes, so each keyword must also be answered at least once.
    for name in [None, *(name for name in keywords if name not in refused)]:
        calls = (Call(rng, function, [name] if name else []) for _ in range(1000))
        assert answers[name] or any(map(check, calls)), f"every call with {name} was refused"
