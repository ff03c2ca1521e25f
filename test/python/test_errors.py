"""Bad input gets the usual exception with a message that names the cause, and changes nothing."""

import copy

import numpy as np
import pytest

import galileo
from galileo import add, empty, fft, matmul
from support import assert_same


def f32(*shape):
    return galileo.ones(shape, dtype=galileo.float32)


def of(dtype):
    return galileo.ones((2, 4), dtype=dtype)


def elsewhere():
    return galileo.ones((2, 4), device=galileo.Context())


# Each call gets a (2, 4) float32 array that it must leave alone.
CASES = [
    (lambda x: add(x, f32(3), out=x), ValueError, r"shapes \(2, 4\) and \(3,\)"),
    (lambda x: add(f32(4), 1, out=x), ValueError, r"out has shape \(2, 4\).*\(4,\)"),
    (lambda x: add(x, 1j, out=x), TypeError, "out is f32.*complex64"),
    (lambda x: galileo.sqrt(x, out=of(galileo.int32)), TypeError, "out is i32"),
    (lambda x: galileo.maximum(x, 1j), TypeError, "maximum is not defined for complex64"),
    (lambda x: add(x, elsewhere(), out=x), ValueError, "b belongs to another context"),
    (lambda x: add(x, 1, out=elsewhere()), ValueError, "out belongs to another context"),
    (lambda x: add(x, 1, out=galileo.broadcast_to(x[0], (2, 4))), ValueError, "overlap"),
    (lambda x: add(1, 2), TypeError, "must be a Galileo array"),
    (lambda x: x + np.ones(4), TypeError, "not ndarray"),
    (lambda x: np.ones(4) + x, TypeError, "not ndarray"),
    (lambda x: galileo.exp([1.0]), TypeError, "not list"),
    (lambda x: galileo.exp(of(galileo.float16)), NotImplementedError, "exp is unsupported for f16"),
    (lambda x: add(x, of(galileo.uint8), out=x), NotImplementedError, "add is unsupported for u8"),
    (lambda x: add(x, 1, out=of(galileo.float16)), NotImplementedError, "f16"),
    (lambda x: galileo.astype(x, galileo.int64), NotImplementedError, "i64"),
    (lambda x: x == x, NotImplementedError, "comparing"),
    (lambda x: x[[0]], NotImplementedError, "indexing"),
    (lambda x: x[2], IndexError, "index 2 is out of range for axis 0 of size 2"),
    (lambda x: x[0, 0, 0], IndexError, "too many"),
    (lambda x: x[::0], ValueError, "step"),
    (lambda x: x.__setitem__(..., 1j), TypeError, "not a value of f32"),
    (lambda x: x.__setitem__(0, f32(3)), ValueError, "does not broadcast"),
    (lambda x: galileo.reshape(x, (3, -1)), ValueError, r"\(2, 4\) to \(3, -1\)"),
    (lambda x: galileo.reshape(x, (-1, -1)), ValueError, "cannot reshape"),
    (lambda x: galileo.reshape(x, (-2, 4)), ValueError, "cannot reshape"),
    (lambda x: galileo.permute_dims(x, (1, 1)), ValueError, "not a permutation"),
    (lambda x: galileo.broadcast_to(x, (4,)), ValueError, "cannot broadcast"),
    (lambda x: galileo.broadcast_to(x, (2**62, 2, 4)), OverflowError, "2\\^63"),
    (lambda x: galileo.sliding_window(x, 5), ValueError, "window of 5"),
    (lambda x: galileo.sliding_window(x, 2, step=0), ValueError, "step"),
    (lambda x: empty((2, -1)), ValueError, r"shape\[1\] is -1"),
    (lambda x: empty((1,) * 17), ValueError, "at most 16"),
    (lambda x: empty((2**40, 2**40)), OverflowError, "elements"),
    (lambda x: empty(2**64 + 1), OverflowError, "64-bit"),
    (lambda x: galileo.asarray(["text"]), TypeError, "no type for str"),
    (lambda x: fft.fft(x, n=1000), NotImplementedError, "length 1000"),
    (lambda x: fft.fft(x, n=8192), NotImplementedError, "length 8192"),
    (lambda x: fft.fft(x, n=0), ValueError, "length is 0"),
    (lambda x: fft.fft(x, n=-4), ValueError, "-4"),
    (lambda x: fft.fft(x, axis=2), ValueError, "axis 2"),
    (lambda x: fft.fft(x, norm="both"), ValueError, "'both'"),
    (lambda x: fft.fft(x, out=x), TypeError, "out is f32"),
    (lambda x: fft.rfft(of(galileo.complex64)), TypeError, "complex64"),
    (lambda x: fft.fft(x[0, 0]), ValueError, "0 dimensions"),
    (lambda x: matmul(x, x, out=x), ValueError, r"\(2, 4\) and \(2, 4\)"),
    (lambda x: matmul(x, x[0, 0]), ValueError, "at least one dimension"),
    (lambda x: matmul(f32(2, 1, 1), f32(3, 1, 1)), ValueError, "batch"),
    (lambda x: matmul(x, f32(4, 4), out=x, alpha=1j), TypeError, "alpha"),
    (lambda x: matmul(x, f32(4, 4), beta=1), ValueError, "beta"),
    (lambda x: of(galileo.int8) @ of(galileo.int8).T, NotImplementedError, "i8"),
    (lambda x: galileo.Device("tpu"), ValueError, '"tpu"'),
    (lambda x: galileo.Device("gpu:99"), RuntimeError, "gpu:99"),
    (lambda x: x.device.warm("ffts"), ValueError, '"ffts"'),
    (lambda x: copy.copy(x), TypeError, "cannot be pickled or copied"),
]


@pytest.mark.parametrize(("call", "exception", "message"), CASES)
def test_refused(call, exception, message):
    x = f32(2, 4)
    with pytest.raises(exception, match=message):
        call(x)
    assert_same(x, np.ones((2, 4), np.float32))
