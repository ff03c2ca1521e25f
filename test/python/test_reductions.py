"""Reductions and scans against NumPy."""

import itertools

import numpy as np
import pytest

import galileo
from support import (
    COMPLEXES,
    FLOATS,
    STORED,
    assert_close,
    assert_same,
    random,
    random_shape,
    scattered,
    wide,
)

ORDERING = ["min", "max", "argmin", "argmax"]
REDUCTIONS = ["sum", "prod", "mean", "var", "std", "all", "any", "count_nonzero", *ORDERING]
SCANS = ["cumulative_sum", "cumulative_prod"]


def numpys(name, a, **options):
    """In NumPy's type, but computed with more precision than it would use."""
    function = getattr(np.linalg if name == "vector_norm" else np, name)
    with np.errstate(all="ignore"):
        dtype = np.asarray(function(a, **options)).dtype
        return np.asarray(function(wide(a) if dtype.kind in "fc" else a, **options)).astype(dtype)


def values(rng, shape, dtype, name):
    a = random(rng, shape, dtype)
    if "prod" in name and a.dtype.kind in "fc":
        return np.asarray(np.exp(a / 256))
    if "prod" in name and a.dtype.kind in "iu":
        return np.asarray(a | 1)
    if name in ("all", "any", "count_nonzero"):
        a[rng.random(shape) < (0.05 if name == "all" else 0.95)] = 0
    return a


@pytest.mark.parametrize("dtype", STORED)
@pytest.mark.parametrize("name", [*REDUCTIONS, "vector_norm"])
def test_drawn_axes_shapes_and_strides(rng, name, dtype):
    if name in ORDERING and dtype in COMPLEXES:
        with pytest.raises(TypeError, match=f"{name} is not defined for complex"):
            getattr(galileo, name)(galileo.ones(3, dtype=dtype))
        return
    for _ in range(12):
        a = values(rng, random_shape(rng, (1, 2, 3, 5, 17, 35))[:3], dtype, name)
        axis = tuple(int(d) for d in rng.permutation(a.ndim) if rng.random() < 0.5)
        if name.startswith("arg") or rng.random() < 0.2:
            axis = axis[0] if axis else None
        options = {"axis": axis, "keepdims": bool(rng.integers(2))}
        expected = numpys(name, a, **options)
        out, base, twin, whole = scattered(rng, np.zeros_like(expected))
        x = scattered(rng, a)[0]
        got = getattr(galileo, name)(x, **options)
        assert_close(got, expected, slack=200 if name == "prod" else 8)
        getattr(galileo, name)(x, **options, out=out)
        twin[...] = np.asarray(got)
        assert_same(base, whole)


@pytest.mark.parametrize("dtype", STORED)
@pytest.mark.parametrize("name", SCANS)
def test_scans_on_any_layout(rng, name, dtype):
    for _ in range(12):
        a = values(rng, random_shape(rng, (0, 1, 3, 5, 17, 35), least=1)[:3], dtype, name)
        options = {"axis": int(rng.integers(a.ndim)), "include_initial": bool(rng.integers(2))}
        expected = numpys(name, a, **options)
        out = scattered(rng, np.zeros_like(expected))[0]
        assert_close(getattr(galileo, name)(scattered(rng, a)[0], **options, out=out), expected)


SPLIT_SHAPES = [(300_001,), (3, 100_003), (100_003, 3), (9001, 36), (523, 2051), (67, 33, 130)]


@pytest.mark.parametrize("shape", SPLIT_SHAPES)
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.complex128])
def test_work_that_is_split_between_cores_or_groups(rng, shape, dtype):
    a = random(rng, shape, dtype)
    x = galileo.asarray(a)
    names = ["sum", "var", "count_nonzero"] + ([] if dtype in COMPLEXES else ["min", "argmax"])
    for name, axis in itertools.product(names, [None, *range(a.ndim)]):
        assert_close(getattr(galileo, name)(x, axis=axis), numpys(name, a, axis=axis))
    assert_close(galileo.sum(x, axis=(0, -1)[: a.ndim]), numpys("sum", a, axis=(0, -1)[: a.ndim]))
    for axis in range(a.ndim):
        expected = numpys("cumulative_sum", a, axis=axis)
        assert_close(galileo.cumulative_sum(x, axis=axis), expected)


def test_a_long_running_product_of_integers(rng):
    a = random(rng, 200_000, np.int64) | 1
    assert_same(galileo.cumulative_prod(galileo.asarray(a)), np.cumprod(a))


def test_sum_of_a_view_off_the_vector_width():
    assert float(galileo.sum(galileo.arange(18, dtype=galileo.float32)[1:])) == 153


def test_broadcast_inputs_and_an_output_that_overlaps():
    x = galileo.arange(12.0)
    assert float(galileo.sum(galileo.broadcast_to(x, (1000, 12)))) == 66_000
    assert_same(galileo.cumulative_sum(x, out=x), np.cumsum(np.arange(12.0)))
    galileo.max(galileo.reshape(x, (3, 4)), axis=1, out=x[-3:])
    assert_same(x[-3:], np.array([6.0, 28, 66]))


def test_empty_inputs():
    x = galileo.ones((0, 3), dtype=galileo.float32)
    identities = {"sum": 0, "prod": 1, "all": 1, "any": 0, "count_nonzero": 0, "vector_norm": 0}
    for name, identity in {**identities, "mean": np.nan, "var": np.nan}.items():
        np.testing.assert_array_equal(getattr(galileo, name)(x, axis=0), [identity] * 3)
        np.testing.assert_array_equal(getattr(galileo, name)(x[:, 0]), identity)
    for name in ORDERING:
        assert getattr(galileo, name)(x, axis=1).shape == (0,)
        with pytest.raises(ValueError, match=rf"{name} of no elements.*\(0, 3\)"):
            getattr(galileo, name)(x)


@pytest.mark.parametrize("dtype", [galileo.float16, galileo.bfloat16, *FLOATS])
def test_nan_and_infinity(dtype):
    x = galileo.asarray([1, np.nan, 5, np.nan], dtype=dtype)
    assert [int(galileo.argmin(x)), int(galileo.argmax(x))] == [1, 1]
    for name in ["min", "max", "sum", "std", "vector_norm"]:
        assert np.isnan(float(getattr(galileo, name)(x)))
    y = galileo.asarray([-np.inf, -np.inf, 3], dtype=dtype)
    assert [float(galileo.sum(y)), float(galileo.vector_norm(y))] == [-np.inf, np.inf]
    assert int(galileo.argmax(y[:2])) == 0
    assert np.asarray(galileo.cumulative_sum(y[::-1])).tolist() == [3, -np.inf, -np.inf]


def test_the_first_of_equal_extremes_wins_in_logical_order():
    x = galileo.zeros((500, 700), dtype=galileo.int8)
    x[400, 3] = x[2, 600] = 1
    assert [int(galileo.argmax(v)) for v in (x, x.T, x[::-1])] == [2000, 1900, 99 * 700 + 3]


@pytest.mark.parametrize("dtype", [galileo.float16, galileo.bfloat16, galileo.complex32])
def test_narrow_types_accumulate_in_wide_ones(dtype):
    x = galileo.ones((3072, 2), dtype=dtype)
    np.testing.assert_array_equal(galileo.sum(x, axis=0), [3072, 3072])
    np.testing.assert_array_equal(galileo.cumulative_sum(x, axis=0)[-1], [3072, 3072])
    large = galileo.full(10**5, 1024, dtype=dtype)
    assert [complex(galileo.mean(large)), float(galileo.std(large))] == [1024, 0]


def test_f16_ones_add_up_past_2048():
    assert_same(
        galileo.sum(galileo.ones((3000, 2), dtype=np.float16), axis=0), np.full(2, 3000, np.float16)
    )


def test_a_dtype_is_that_of_the_input_and_the_result(rng):
    for own, wanted in itertools.product(
        ["?", "i1", "u4", "f2", "f4"], ["?", "i1", "u8", "f4", "f8"]
    ):
        a = np.abs(random(rng, 100, own))
        for name in ["sum", "cumulative_sum"]:
            got = getattr(galileo, name)(galileo.asarray(a), dtype=wanted)
            assert_close(got, getattr(np, name)(a, dtype=wanted))


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize("name", ["sum", "prod", "mean", *SCANS])
def test_elements_are_cast_to_the_dtype_before_they_are_reduced(name):
    for own, wanted in itertools.product(["?", "i1", "u2", "f4", "c8"], STORED):
        if name == "mean" and np.dtype(wanted).kind not in "fc":
            continue
        for values in [[2.5, 0.5, 100, 120], [2.5, 1.5, 64, 4]]:
            a = np.array(values).astype(own)
            got = getattr(galileo, name)(galileo.asarray(a), dtype=wanted)
            assert_close(got, np.asarray(getattr(np, name)(a, dtype=wanted)))


def test_the_correction_of_a_variance():
    x = galileo.asarray([1.0, 2, 6])
    assert [float(galileo.var(x, correction=c)) for c in (1, 2.5)] == [7, 28]
    assert np.isnan(float(galileo.std(x, correction=3)))


@pytest.mark.parametrize("dtype", [np.int8, np.float16, *FLOATS, *COMPLEXES])
@pytest.mark.parametrize("order", [0, 1, 2, 3, 0.5, -1, -2.5, np.inf, -np.inf])
def test_norms_of_any_order(rng, dtype, order):
    a = random(rng, (37, 50), dtype)
    a[3, 4] = a[5] = 0
    for axis in [0, 1]:
        got = galileo.linalg.vector_norm(galileo.asarray(a), axis=axis, ord=order)
        assert_close(got, numpys("vector_norm", a, axis=axis, ord=order))


@pytest.mark.parametrize("dtype", FLOATS + COMPLEXES)
@pytest.mark.parametrize("order", [2, 7])
def test_norms_neither_overflow_nor_vanish_on_the_way(rng, dtype, order):
    info = np.finfo(dtype)
    for scale in [info.max / 1000, info.smallest_normal]:
        a = random(rng, 999, dtype) * scale
        got = galileo.vector_norm(galileo.asarray(a), ord=order)
        assert_close(got, numpys("vector_norm", a, ord=order))


def test_a_hundred_million_f32_values(rng):
    a = rng.random((10**4, 10**4), np.float32)
    with galileo.Context(pool_limit=0):
        x = galileo.asarray(a)
        for axis in [None, 0, 1]:
            exact = a.sum(axis, np.float64)
            np.testing.assert_allclose(galileo.sum(x, axis=axis), exact, 1e-6)
            np.testing.assert_allclose(
                galileo.mean(x, axis=axis), exact * exact.size / a.size, 1e-6
            )
        running = galileo.cumulative_sum(galileo.reshape(x, -1))
        np.testing.assert_allclose(running[9999::10_000], a.sum(1, np.float64).cumsum(), 1e-5)
        assert len({float(galileo.sum(x - 0.5)) for _ in range(3)}) == 1

        x = (x - 0.5) * 12**0.5 + 1e4
        exact = np.asarray(x - 1e4).var(dtype=np.float64)
        assert abs(float(galileo.var(x)) - exact) < 1e-4
