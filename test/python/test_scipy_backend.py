"""The backend for `scipy.fft` against SciPy itself, on seeded calls with odd arguments."""

import contextlib

import numpy as np
import pytest
import scipy.fft

import galileo
from support import STORED, random, run_python

KINDS = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
FOURIER = [kind + suffix for kind in KINDS for suffix in ("", "2", "n")]
COSINE = ["dct", "idct", "dst", "idst", "dctn", "idctn", "dstn", "idstn"]
TYPES = [*STORED, "f4", "f8", "c8", "c16", ">f4", ">c16", ">i2"]
SCIPYS_TYPES = [np.longdouble, np.clongdouble, object]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def odd_input(rng, types):
    shape = [pick(rng, [0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 8, 17]) for _ in range(rng.integers(5))]
    if rng.random() < 0.15:
        shape = rng.permutation([2, 3, 2, 4, *[1] * pick(rng, [12, 13, 20])])
    x = random(rng, shape, pick(rng, types))
    unaligned = np.zeros(x.shape, [("tag", "u1"), ("x", x.dtype)])["x"]
    unaligned[...] = x
    forms = [x, x, x.T, np.flip(x), np.broadcast_to(x, (2, *x.shape)), unaligned, np.ma.array(x)]
    return pick(rng, [*forms, x.tolist()])


def odd_options(rng, name, ndim):
    count = pick(rng, [0, 1, 1, 2, 2, 2, 3])
    axes = [int(axis) - ndim * pick(rng, [0, 1]) for axis in rng.permutation(ndim)[:count]]
    s = [pick(rng, [-1, 1, 2, 3, 6, 7]) for _ in axes]
    choices = {
        "norm": [None, "backward", "ortho", "forward", "ortho", "forward", "other"],
        "overwrite_x": [False, True],
        "workers": [None, 1, -1],
    }
    if name in COSINE:
        choices |= {"type": [1, 2, 3, 4, 5], "orthogonalize": [None, False, True]}
    if name[-1] in "2n":
        choices["s"] = [None, s, tuple(s), np.array(s, int), s, 4, [0] * len(s), [2.0], [*s, 2]]
        choices["axes"] = [None, axes, tuple(axes), np.array(axes, int), axes, -1, [0, 0], [ndim]]
    else:
        choices["n"] = [None, 0, 1, 2, 3, 6, np.int8(7), 19, -1, 4.0]
        choices["axis"] = [*axes, 0, -1, np.int64(0), ndim, -ndim - 1]
    return {key: pick(rng, values) for key, values in choices.items() if rng.random() < 0.5}


def outcome(function, x, options):
    try:
        return function(x, **options)
    except (ValueError, TypeError, IndexError, RuntimeError) as error:
        return error


def compare(seed, calls, backend, names, types):
    rng, answers = np.random.default_rng(seed), 0
    for _ in range(calls):
        name, x = pick(rng, names), odd_input(rng, types)
        function, options = getattr(scipy.fft, name), odd_options(rng, name, np.ndim(x))
        before, call = np.array(x), (name, np.shape(x), np.asarray(x).dtype, options)
        if np.asarray(x).dtype in SCIPYS_TYPES or name in COSINE:
            # SciPy would write to a read-only input, and fail.
            options.pop("overwrite_x", None)
        if np.asarray(x).dtype.kind == "c":
            # SciPy ignores this for complex numbers.
            options.pop("orthogonalize", None)
        with scipy.fft.set_backend("scipy", only=True):
            expected = outcome(function, before.copy(), options)
        with backend():
            got = outcome(function, x, options)
        if isinstance(expected, Exception):
            assert isinstance(got, Exception), (call, expected)
            continue
        assert type(got) is type(expected), (call, got)
        assert (got.shape, got.dtype) == (expected.shape, expected.dtype), call
        if expected.dtype.kind in "fc" and expected.size:
            scale = max(np.abs(expected).max(), np.abs(before.astype(complex)).max(initial=0))
            assert np.abs(got - expected).max() <= 32 * np.finfo(got.dtype).eps * scale, call
        assert np.array_equal(x, before), call
        answers += 1
    assert calls // 4 < answers < calls


def test_galileo_itself_answers_each_fourier_transform():
    compare(1, 1500, lambda: scipy.fft.set_backend(galileo.scipy_fft, only=True), FOURIER, TYPES)


def test_galileo_itself_answers_each_cosine_transform():
    compare(3, 1000, lambda: scipy.fft.set_backend(galileo.scipy_fft, only=True), COSINE, TYPES)


def compare_all(backend=contextlib.nullcontext):
    compare(2, 500, backend, FOURIER + COSINE, TYPES + SCIPYS_TYPES * 2)


def test_scipy_answers_the_rest():
    compare_all(lambda: scipy.fft.set_backend(galileo.scipy_fft))


def test_as_the_global_backend():
    code = """
        import sys, scipy.fft
        sys.path += ["test", "test/python"]
        from test_scipy_backend import compare_all
        scipy.fft.set_global_backend(galileo.scipy_fft)
        print(scipy.fft.dct([1.0]), scipy.fft.fht(np.ones(2), 1, 0).shape)
        compare_all()
        print(galileo.context_of().memory_stats().peak_bytes > 0)
    """
    assert run_python(code).stdout == "[2.] (2,)\nTrue\n"


@pytest.mark.parametrize(
    ("x", "options", "error"),
    [
        (np.ones(3), {"axis": 1}, IndexError),
        (np.ones(3), {"n": 0}, ValueError),
        (np.ones(0), {}, ValueError),
        (np.ones(3), {"norm": "other"}, ValueError),
        (np.ones(3, complex), {}, TypeError),
    ],
)
def test_errors_are_of_scipys_classes(x, options, error):
    for backend in ("scipy", galileo.scipy_fft):
        with scipy.fft.set_backend(backend, only=True), pytest.raises(error):
            scipy.fft.rfft(x, **options)


def test_only_keeps_scipy_out():
    with scipy.fft.set_backend(galileo.scipy_fft, only=True), pytest.raises(NotImplementedError):
        scipy.fft.fht(np.ones(2), 1, 0)
