"""f64 products from int8 residues. On a CPU their kernels run through its driver, in GPU style."""

import os
from unittest import mock

import numpy as np
import pytest

import galileo
from products import matmul_launches
from support import assert_same, random, relative_error, scattered, wide


@pytest.fixture(scope="module", autouse=True)
def forced():
    """With a forced kernel, products of any size are split."""
    style = {} if galileo.context_of().device.kind == "gpu" else {"style": "gpu", "jit": True}
    with mock.patch.dict(os.environ, GALILEO_MATMUL_KERNEL="tiled_small", GALILEO_LOG_LAUNCHES="1"):
        context = galileo.Context(**style)
    with context:
        yield


def split(a, b, **options):
    with matmul_launches(r"(residues_\w+)") as launched:
        result = galileo.matmul(*map(galileo.asarray, (a, b)), precision="split", **options)
    assert "residues_join" in launched
    return np.asarray(result)


def assert_within_the_bound(a, b):
    a_wide, b_wide = wide(a), wide(b)
    norms = np.sqrt((a_wide**2).sum(1))[:, None] * np.sqrt((b_wide**2).sum(0))
    bound = 2.0**-53 * (np.sqrt(len(b)) + 1) * norms + np.finfo(float).smallest_subnormal
    assert (np.abs(split(a, b) - a_wide @ b_wide) <= bound).all()


@pytest.mark.parametrize("depth", [256, 1001, 9000])
def test_random_data_is_as_accurate_as_a_running_sum(rng, depth):
    a, b = random(rng, (37, depth), float), random(rng, (depth, 41), float)
    exact = wide(a) @ wide(b)
    running = np.cumsum(a[:, :, None] * b, axis=1)[:, -1]
    assert relative_error(split(a, b), exact) <= 2 * relative_error(running, exact)


def test_whole_numbers_are_exact_at_any_strides_and_in_batches(rng):
    a, b, c = (
        rng.integers(-999, 999, shape).astype(float)
        for shape in [(2, 1, 19, 70), (3, 70, 33), (2, 3, 19, 33)]
    )
    a[0, 0, 3] = 0
    assert_same(split(a, b), a @ b)
    out = scattered(rng, c)[0]
    assert_same(
        split(scattered(rng, a)[0], scattered(rng, b)[0], out=out, alpha=2, beta=-3),
        2 * a @ b - 3 * c,
    )
    signs = np.kron([[1.0, 1], [1, -1]], np.kron([[1, 1], [1, -1]], [[3, 3], [3, -3]]))
    assert_same(split(signs, signs.T), 72 * np.eye(8))


def test_blocks_of_rows_and_columns_meet(rng):
    for m, n in [(2049, 9), (9, 8193)]:
        a, b = (rng.integers(-9, 9, shape).astype(float) for shape in [(m, 5), (5, n)])
        assert_same(split(a, b), a @ b)


def test_the_bound_holds_for_any_spread_of_exponents(rng):
    a, b = random(rng, (20, 300), float), random(rng, (300, 20), float)
    powers = 2.0 ** rng.integers(-500, 500, (2, 20))
    assert_within_the_bound(a * powers[0, :, None], b * powers[1])
    assert_within_the_bound(*(x * 2.0 ** rng.integers(-200, 200, x.shape) for x in (a, b)))
    assert_within_the_bound(a * 2.0**-1070, b * 2.0**1000)
    assert_within_the_bound(a * 2.0**-540, b * 2.0**-530)
    # Parallel vectors have the largest product that their norms allow.
    assert_within_the_bound(a * np.linspace(1, 2, 20)[:, None], -a.T)


def test_infinities_and_nan_give_what_plain_sums_give(rng):
    a, b = (rng.integers(-9, 9, shape).astype(float) for shape in [(9, 70), (70, 9)])
    a[1, 5], a[2, 6], b[7, 3], a[4] = np.inf, np.nan, -np.inf, 2.0**1023 * (np.arange(70) < 9)
    b[:9, 0], b[:9, 8] = 0, 2.0**-10
    with np.errstate(all="ignore"):
        expected = np.cumsum(a[:, :, None] * b, axis=1)[:, -1]
    got = split(a, b)
    assert_same(np.delete(got, 4, 0)[:, :8], np.delete(expected, 4, 0)[:, :8])
    assert_same(got[4, [0, 8]], expected[4, [0, 8]])
