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
    (lambda x: add(x, 1, out=np.ones((2, 4))), TypeError, "out must be a Galileo array"),
    (lambda x: x - ("a", "b"), TypeError, "no type for str"),
    (lambda x: galileo.exp(None), TypeError, "not NoneType"),
    (lambda x: ~x, TypeError, "bitwise_invert is not defined for f32"),
    (lambda x: -of(galileo.bool), TypeError, "negative is not defined for bool"),
    (lambda x: galileo.erf(x + 1j), TypeError, "erf is not defined for complex64"),
    (lambda x: galileo.clip(x, 1j, out=x), TypeError, "clip is not defined for complex64"),
    (lambda x: galileo.where(x > 0, f32(3), 1, out=x), ValueError, r"where.*\(2, 4\) and \(3,\)"),
    (lambda x: x.__setitem__(x > 0, 1j), TypeError, "not a value of f32"),
    (lambda x: x.__setitem__(x.T > 0, 0), IndexError, r"mask of shape \(4, 2\)"),
    (lambda x: galileo.sum(x, axis=2), ValueError, "axis 2"),
    (lambda x: galileo.sum(x, axis=(1, -1)), ValueError, "name one twice"),
    (lambda x: galileo.sum(x, axis=0, out=x), ValueError, r"result of sum has shape \(4,\)"),
    (lambda x: galileo.mean(x, dtype=galileo.int8), TypeError, "mean is not defined for i8"),
    (lambda x: galileo.vector_norm(x, ord=np.nan), ValueError, "order.*NaN"),
    (lambda x: galileo.cumulative_sum(x, out=x), ValueError, "needs an axis"),
    (lambda x: galileo.take(x, x, axis=0), TypeError, "take needs integer indices, not f32"),
    (lambda x: galileo.take(x[:0], of(galileo.int8), axis=0), IndexError, "empty axis"),
    (lambda x: galileo.take_along_axis(x, of(galileo.int8).T), ValueError, r"\(4, 2\)"),
    (lambda x: galileo.concat([]), ValueError, "at least one"),
    (lambda x: galileo.concat([f32(1, 4), f32(1, 3)], out=x), ValueError, r"\(1, 3\)"),
    (lambda x: galileo.stack([f32(4), elsewhere()[0]], out=x), ValueError, "another context"),
    (lambda x: galileo.stack([f32(4), f32(3)], out=x), ValueError, "one shape"),
    (lambda x: galileo.roll(x, (1, 2, 3), axis=(0, 1)), ValueError, "3 shifts for 2 axes"),
    (lambda x: galileo.pad(x, -1), ValueError, r"before\[0\] is -1"),
    (lambda x: galileo.pad(x, 2**62), OverflowError, "elements"),
    (lambda x: galileo.pad(x, 1, "border"), ValueError, "'border'"),
    (lambda x: galileo.pad(x[:0], 1, "wrap"), ValueError, "empty axis"),
    (lambda x: galileo.pad(f32(0, 2), 1, constant_values=1j, out=x), TypeError, "padding"),
    (lambda x: galileo.arange(0, 5, 0), ValueError, "step"),
    (lambda x: galileo.arange(300, dtype=galileo.uint8), OverflowError, "299.*u8"),
    (lambda x: galileo.arange(0, 1, 0.5, dtype=galileo.int8), TypeError, "step is 0.5"),
    (lambda x: galileo.arange(np.inf), OverflowError, "inf"),
    (lambda x: galileo.linspace(0, 1j, 5, dtype=galileo.float32), TypeError, "not a value of f32"),
    (lambda x: galileo.eye(-1), ValueError, "rows is -1"),
    (lambda x: galileo.iq_to_complex(x[:, :3]), ValueError, "even size"),
    (lambda x: setattr(x, "imag", 1), TypeError, "f32 has no imaginary part"),
    (lambda x: x.T.view(galileo.int8), ValueError, "contiguous last dimension"),
    (lambda x: x[:, 1:3].view(galileo.int64), ValueError, "multiples of 8 bytes"),
    (lambda x: x[:, :3].view(galileo.int64), ValueError, "multiples of 8 bytes"),
    (lambda x: x[x[:1] > 0], IndexError, "mask"),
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
    (lambda x: fft.fft(x, out=x), TypeError, "out is f32"),
    (lambda x: fft.fft(x[0, 0]), ValueError, "0 dimensions"),
    (lambda x: matmul(x, x, out=x), ValueError, r"\(2, 4\) and \(2, 4\)"),
    (lambda x: matmul(x, x[0, 0]), ValueError, "at least one dimension"),
    (lambda x: matmul(f32(2, 1, 1), f32(3, 1, 1)), ValueError, "batch"),
    (lambda x: matmul(x, f32(4, 4), out=x, alpha=1j), TypeError, "alpha"),
    (lambda x: matmul(x, f32(4, 4), beta=1), ValueError, "beta"),
    (lambda x: matmul(x > 0, x.T > 0, alpha=2), TypeError, "of bools takes no alpha"),
    (lambda x: matmul(x, x.T, precision="half"), ValueError, "precision.*split"),
    (lambda x: matmul(x, x.T, dtype=galileo.int32), TypeError, "dtype is i32"),
    (lambda x: galileo.vecdot(x, x.T), ValueError, r"\(2, 4\) and \(4, 2\).*axis -1"),
    (lambda x: galileo.vecdot(x, f32(3, 4)), ValueError, r"\(2, 4\) and \(3, 4\).*broadcast"),
    (lambda x: galileo.vecdot(x, x, axis=2), ValueError, "axis 2"),
    (lambda x: galileo.tensordot(x, x, axes=1), ValueError, r"\(2, 4\) and \(2, 4\)"),
    (lambda x: galileo.tensordot(x, x, axes=3), ValueError, "axes is 3"),
    (lambda x: galileo.tensordot(x, x, axes=([0], [0, 1])), ValueError, "1 axes of x1 with 2"),
    (lambda x: galileo.tensordot(x, x, axes=([0, 0], [0, 1])), ValueError, "twice"),
    (lambda x: galileo.tensordot(x, x, axes=0, out=x), ValueError, r"\(2, 4, 2, 4\)"),
    (lambda x: galileo.Device("tpu"), ValueError, '"tpu"'),
    (lambda x: galileo.Device("gpu:99"), RuntimeError, "gpu:99"),
    (lambda x: x.device.warm("ffts"), ValueError, '"ffts"'),
    (lambda x: copy.copy(x.device), TypeError, "cannot be pickled or copied"),
]


@pytest.mark.parametrize(("call", "exception", "message"), CASES)
def test_refused(call, exception, message):
    x = f32(2, 4)
    with pytest.raises(exception, match=message):
        call(x)
    assert_same(x, np.ones((2, 4), np.float32))
