"""Casts, fills, and views in another type."""

import itertools

import ml_dtypes
import numpy as np
import pytest

import galileo
from support import COMPLEXES, FLOATS, INTEGERS, STORED, assert_same, random, scattered

ALL = [getattr(galileo, name) for name in galileo._dtypes.__all__]


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize("source", STORED)
def test_every_pair_of_numpys_types(rng, source):
    for target in STORED:
        x = random(rng, (7, 41), source)
        if x.dtype.kind in "iu":
            x = np.frombuffer(rng.bytes(x.nbytes), source).reshape(x.shape) >> (x % 64).astype(
                source
            )
        elif x.dtype.kind != "b":
            x = x * 25 + (125 if np.dtype(target).kind == "u" else 0)
        with np.errstate(over="ignore"):
            expected = x.astype(target)
        for device in (galileo.asarray(x), scattered(rng, x)[0]):
            assert_same(galileo.astype(device, target), expected)


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
def test_all_256_pairs_keep_small_whole_numbers():
    for source, target in itertools.product(ALL, repeat=2):
        got = galileo.astype(galileo.asarray([0, 1, 100] * 7, dtype=source), target)
        last = 1 if galileo.bool in (source, target) else 100
        assert (got.dtype, np.asarray(got).tolist()) == (target, [0, 1, last] * 7)


def test_a_complex_number_warns_of_its_lost_part_and_is_true_by_either():
    z = galileo.asarray([2j, 3, 0])
    assert_same(galileo.astype(z, galileo.bool), np.array([True, True, False]))
    with pytest.warns(np.exceptions.ComplexWarning, match="complex128 to float32"):
        assert_same(galileo.astype(z, galileo.float32), np.array([0, 3, 0], np.float32))


@pytest.mark.parametrize("target", INTEGERS)
@pytest.mark.parametrize("source", FLOATS)
def test_floats_truncate_and_saturate(source, target):
    info = np.iinfo(target)
    below_top = np.nextafter(source(info.max + 1), source(0))
    x = np.array([1.9, -1.9, below_top, info.max + 1, info.min, 1e30, -np.inf, np.inf], source)
    expected = [int(min(max(float(v), info.min), info.max)) for v in x]
    got = galileo.astype(galileo.asarray(np.append(x, source("nan"))), target)
    assert_same(got, np.array([*expected, 0], target))


@pytest.mark.parametrize("narrow", [np.float16, ml_dtypes.bfloat16])
def test_16_bit_floats_widen_exactly_and_round_once_to_even(narrow):
    every = np.arange(2**16, dtype=np.uint16).view(narrow)
    with np.errstate(invalid="ignore"):
        exact = every.astype(np.float32)
    assert_same(galileo.astype(galileo.asarray(every), galileo.float32), exact)

    low = exact[: np.argmax(np.isinf(exact))].astype(np.float64)
    ties, below = (low[:-1] + low[1:]) / 2, np.arange(len(low) - 1, dtype=np.uint16)
    for source in FLOATS:
        middle = ties.astype(source)
        cases = [(middle, below + below % 2), (np.nextafter(middle, 0), below)]
        for x, bits in [*cases, (np.nextafter(middle, np.inf), below + 1)]:
            assert_same(galileo.astype(galileo.asarray(x), narrow).view(galileo.uint16), bits)
    beyond = galileo.astype(galileo.asarray([1e300, -np.inf, np.nan]), narrow)
    np.testing.assert_array_equal(beyond, [np.inf, -np.inf, np.nan])


def test_a_large_integer_rounds_once_to_bfloat16():
    x = galileo.asarray([2**40 + 2**32 + 1, -(2**40) - 2**32])
    assert np.asarray(galileo.astype(x, galileo.bfloat16)).tolist() == [2**40 + 2**33, -(2**40)]


@pytest.mark.parametrize("dtype", STORED)
def test_fills_of_every_type(dtype):
    x, expected = galileo.ones((5, 19), dtype=dtype), np.ones((5, 19), dtype)
    x[1::2, 3:] = expected[1::2, 3:] = False
    assert_same(x, expected)


def test_python_values_get_the_default_types():
    assert_same(galileo.asarray([[1.5, 2]]), np.array([[1.5, 2]]))
    assert_same(galileo.full(2, 1j), np.full(2, 1j))
    assert_same(galileo.asarray(np.arange(6, dtype=">i4")[::-2]), np.array([5, 3, 1], np.int32))


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_real_and_imag_are_writable_views(rng, dtype):
    z, base, twin, whole = scattered(rng, random(rng, (5, 19), dtype))
    z.real += 1
    galileo.imag(z)[1:] = galileo.real(z)[:-1]
    galileo.abs(z, out=z.real)
    twin.real += 1
    twin.imag[1:] = twin.real[:-1]
    twin.real = np.abs(twin)
    np.testing.assert_allclose(base, whole, 1e-6)


def test_reinterpreting_shares_the_bytes(rng):
    a = random(rng, (6, 8), np.float32)
    x = galileo.asarray(a)
    for dtype in [np.uint8, np.int32, np.float64, np.complex128]:
        assert_same(x[::-2, 4:].view(dtype), a[::-2, 4:].view(dtype))
    assert_same(x.T.view(np.uint32), a.T.view(np.uint32))
    x.view(galileo.uint16)[:, 1::2] &= 0x7FFF
    assert_same(x, np.abs(a))


def test_a_cast_into_its_own_bytes_reads_them_first():
    out = galileo.zeros(40_000, dtype=galileo.int32)
    small = out.view(galileo.int8)[:40_000]
    small[...] = galileo.arange(40_000)
    out[...] = small
    assert_same(out, np.arange(40_000).astype(np.int8).astype(np.int32))


def test_any_byte_but_zero_is_true():
    x = galileo.asarray([0, 1, 2, 255], dtype=galileo.uint8).view(galileo.bool)
    assert (int(galileo.sum(x)), np.asarray(~x).tolist()) == (3, [True, False, False, False])


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16])
def test_iq_samples_become_complex_with_no_temporary(rng, dtype):
    samples = random(rng, (3, 2 * 1001), dtype)
    expected = ((samples.astype(np.float32) - 127.5) / 128).view(np.complex64)
    with galileo.Context() as context:
        x = galileo.asarray(samples)
        z = galileo.iq_to_complex(x, offset=127.5, scale=1 / 128)
        assert context.memory_stats().driver_allocations == 2
        assert_same(z, expected)
        out = galileo.empty((1001, 3), dtype=galileo.complex64).T
        assert_same(galileo.iq_to_complex(x, out=out), expected * 128 + (127.5 + 127.5j))
