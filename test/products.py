"""What the tests of the matrix products share. They work on all types, NumPy's or not."""

import os
import re
import tempfile
from contextlib import contextmanager
from unittest import mock

import numpy as np

import galileo

NARROW_FLOATS = ["float16", "bfloat16", "complex32"]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLOATS = ["float32", "float64", "complex64", "complex128"]
TYPES = [*INTEGERS, *NARROW_FLOATS, *FLOATS]

# The type that holds each one's sums.
SUMS = {"int8": "int32", "float16": "float32", "bfloat16": "float32", "complex32": "complex64"}


def whole_numbers(rng, shape, dtype):
    """Values whose products and sums are exact in the sums of every type, as f64 or complex128."""
    values = rng.integers(-9, 10, shape).astype(float)
    return values + 1j * rng.integers(-9, 10, shape) if "complex" in dtype else values


def on_device(values, dtype):
    """A row-major array. Integers wrap."""
    host = np.asarray(values, order="C")
    if "int" in dtype:
        return galileo.asarray(host.astype(np.int64).astype(dtype))
    return galileo.astype(galileo.asarray(host), getattr(galileo, dtype))


def on_host(x):
    """Floats come as f64 or complex128."""
    wide = {"f": galileo.float64, "c": galileo.complex128}.get(x.dtype.kind)
    return np.asarray(galileo.astype(x, wide) if wide else x)


def poison(dtype):
    return 77 if "int" in dtype else np.nan


def framed(values, dtype, is_turned=False, margin=16):
    """A view of `values` inside poison, and the array around it.

    A `margin` of 16 makes every row start on 16 bytes, and one of 3 makes few do so.
    """
    stored = np.swapaxes(values, -1, -2) if is_turned else values
    *batch, rows, columns = stored.shape
    pitch = (columns // margin + 2) * margin
    whole = np.full((*batch, rows + 2, pitch), poison(dtype), stored.dtype)
    inside = ..., slice(1, rows + 1), slice(margin, margin + columns)
    whole[inside] = stored
    frame = on_device(whole, dtype)
    return galileo.matrix_transpose(frame[inside]) if is_turned else frame[inside], frame


def assert_holds(x, values):
    """`x` has `values`, rounded or wrapped to its type."""
    np.testing.assert_array_equal(on_host(x), on_host(on_device(values, x.dtype.name)), strict=True)


def forcing(kernel):
    """A context that multiplies with `kernel` wherever that exists, and logs its launches."""
    with mock.patch.dict(os.environ, GALILEO_MATMUL_KERNEL=kernel, GALILEO_LOG_LAUNCHES="1"):
        return galileo.Context()


@contextmanager
def matmul_launches(pattern=r"matmul_(\w+)"):
    """A list that, after the block, names each matmul kernel that was logged in it.

    It reads file descriptor 2 itself, so that it also works while tests are being collected.
    """
    names, stderr = [], os.dup(2)
    with tempfile.TemporaryFile("w+") as log:
        os.dup2(log.fileno(), 2)
        try:
            yield names
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        log.seek(0)
        names += re.findall(f"^galileo: launch {pattern} ", log.read(), re.MULTILINE)
