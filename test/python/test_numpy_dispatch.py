"""NumPy's own functions, and SciPy's transforms, on Galileo's arrays."""

import numpy as np
import pytest
import scipy.fft
import scipy.signal
import scipy.special

import galileo
from support import assert_close, assert_same, random

CALLS = """
    np.exp(x); np.arctan2(x, 2); np.power(abs(x), x); np.rint(x); scipy.special.expit(x)
    np.float32(2) * x; x.T @ x; np.matmul(x, x.T); np.vecdot(x, x); np.add(x, x, dtype='f4')
    np.add.reduce(x); np.maximum.reduce(x, axis=None); np.add.accumulate(x, axis=1)
    np.sum(x, 1); x.mean(axis=0, keepdims=True); np.prod(x, dtype='f4'); np.std(x, ddof=1); x.max()
    np.argmin(x, axis=1); np.any(x > 1, axis=0); np.cumsum(x); np.count_nonzero(x > 0, axis=0)
    np.fft.rfft(x); np.fft.ifft(x, 8, 0, 'ortho'); np.fft.irfft2(x); np.fft.fftshift(x, 1)
    np.concatenate([x, x], 1); np.stack([x, x], -1); np.where(x > 0, x, 0); np.clip(x, 0, None)
    np.clip(x, max=1); np.reshape(x, (2, -1)); x.reshape(6, 2); np.ravel(x); x.transpose()
    np.swapaxes(x[None], 0, 2); np.squeeze(x[None]); np.expand_dims(x, 1); np.flip(x); np.roll(x, 2)
    np.repeat(x, 2, 1); np.tile(x, 2); np.pad(x, 1, 'wrap'); np.take(x, [3, 1]); np.tril(x, 1)
    np.zeros_like(x); np.ones_like(x, shape=(2,)); np.full_like(x, 2, 'i1'); np.copy(x); np.real(x)
    np.dot(x, x[0]); np.dot(x, x.T); np.dot(2, x); np.vdot(x, x); np.outer(x, x[0]); np.trace(x)
    np.tensordot(x, x); np.diagonal(x, 1); np.diff(x); np.angle(x); np.round(x); x.conj()
    np.linalg.norm(x); np.linalg.norm(x, 1); np.linalg.norm(x, 3, axis=0); np.linalg.vector_norm(x)
    np.isclose(x, x + (x > 0)); np.broadcast_to(x, (2, 3, 4)); np.moveaxis(x, 0, 1)
    np.arange(4) - x; x @ np.ones(4); np.ones(3) @ x; x.squeeze(); x.dot(x.T); x.clip(0, 1)
"""


@pytest.mark.parametrize("call", [c.strip() for c in CALLS.strip().replace("\n", ";").split(";")])
def test_numpys_functions_stay_on_the_device(rng, call):
    a = random(rng, (3, 4), "f8")
    got, expected = (eval(call, globals(), {"x": x}) for x in (galileo.asarray(a), a))
    assert isinstance(got, galileo.Array)
    assert_close(got, np.asarray(expected), slack=64)


def test_outputs_and_plain_answers():
    x = galileo.ones((2, 3))
    assert np.multiply(x, 3, out=x) is x
    np.copyto(x[0], 5)
    assert (np.shape(x), np.ndim(x), np.size(x, 1), np.iscomplexobj(x)) == ((2, 3), 2, 3, False)
    assert (np.allclose(x[1], 3), np.array_equal(x[0], x[1])) == (True, False)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (np.packbits, "numpy.packbits"),
        (np.linalg.eig, "numpy.linalg.eig"),
        (np.isnat, "numpy.isnat"),
        (lambda x: np.subtract.reduce(x), "numpy.subtract.reduce"),
        (lambda x: np.quantile(x, 1, weights=x), "numpy.quantile with these arguments .*weights"),
        (lambda x: np.matmul(x, x, axes=[(0, 1)] * 3), "numpy.matmul with these arguments"),
    ],
)
def test_what_is_lacking_is_named_with_the_way_back(call, name):
    with pytest.raises(TypeError, match=rf"no {name}.*numpy\.asarray\(x\)"):
        call(galileo.ones((2, 2)))


KINDS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "i2", "c8", "c16"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_scipy_backend(rng, kind, dtype):
    a = random(rng, (4, 6, 10), dtype)[:, ::-1]
    a = a.real if kind in ("rfft", "ihfft") else a
    a.flags.writeable = False
    for suffix, arguments in [
        ("", ()),
        ("", (7, 0, "ortho", True, -1)),
        ("2", ()),
        ("n", ()),
        ("n", ((5, -1), (2, 0), "forward")),
    ]:
        function = getattr(scipy.fft, kind + suffix)
        with scipy.fft.set_backend(galileo.scipy_fft, only=True):
            got = function(a, *arguments)
        assert type(got) is np.ndarray
        assert got.flags.writeable
        assert_close(got, function(a.copy(), *arguments), slack=64)


def test_existing_code_uses_the_backend_and_scipy_does_the_rest(rng):
    a, b = random(rng, 999, "f8"), random(rng, 50, "f8")
    with galileo.Context() as context, scipy.fft.set_backend(galileo.scipy_fft):
        cosines, long = (
            scipy.fft.dct(a.astype(np.longdouble)),
            scipy.fft.fft(a.astype(np.longdouble)),
        )
        assert context.memory_stats().peak_bytes == 0
        convolved = scipy.signal.fftconvolve(a, b)
        assert context.memory_stats().peak_bytes > 0
        assert isinstance(scipy.fft.rfft(galileo.asarray(a)), galileo.Array)
        assert_same(scipy.fft.fft([1, 1]), np.complex128([2, 0]))
    assert_close(convolved, np.convolve(a, b), slack=64)
    assert (cosines.dtype, long.dtype) == (np.longdouble, np.clongdouble)
