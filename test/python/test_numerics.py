"""The numerical routines that are composed of other ops, at sizes and values that the differential
test does not reach."""

import numpy as np
import pytest
import scipy.special

import galileo
from support import assert_close, assert_same, random, relative_error, scattered, wide

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
# Each way of filtering: one product, blocks with and without a rest, in pieces, and transforms.
LENGTHS = [(1000, 3), (4, 900), (3000, 512), (700, 701), (70_000, 530), (5000, 2500), (2050, 4100)]


@pytest.mark.parametrize("lengths", LENGTHS, ids=str)
@pytest.mark.parametrize("dtype", [np.bool_, np.int8, np.int64, np.float32, np.complex128])
def test_filters(rng, lengths, dtype):
    a, v = (random(rng, length, dtype) for length in lengths)
    if dtype is np.bool_:
        a, v = (rng.random(length) < 0.03 for length in lengths)
    x, y = scattered(rng, a)[0], scattered(rng, v)[0]
    for name, mode in [("convolve", "full"), ("correlate", "same"), ("correlate", "valid")]:
        got = getattr(galileo, name)(x, y, mode)
        if a.dtype.kind in "fc":
            expected = getattr(np, name)(a.astype(np.promote_types(dtype, "d")), v, mode)
            assert got.dtype == dtype
            assert relative_error(got, wide(expected)) < 20 * np.finfo(dtype).eps
        else:
            assert_same(got, getattr(np, name)(a, v, mode))


@pytest.mark.parametrize("largest", [2**14, 2**15, 2**62])
def test_long_integer_filters_are_exact_at_any_size(rng, largest):
    a, v = rng.integers(0, largest, (2, 3000))
    assert_same(galileo.convolve(a, v), np.convolve(a, v))


@pytest.mark.parametrize("taps", [5, 600, 2100])
def test_nan_reaches_only_the_results_that_use_it(rng, taps):
    a, v = random(rng, 9000, np.float64), random(rng, taps, np.float64)
    a[[100, 8000]] = np.nan, np.inf
    assert_close(galileo.convolve(a, v), np.convolve(a, v), slack=256)


def test_a_long_filter_does_not_overflow_on_the_way():
    a, v = np.full(5000, 1e36, np.float32), np.full(2500, 1e-3, np.float32)
    assert_close(galileo.convolve(a, v), np.convolve(a.astype("d"), v).astype("f"), slack=256)


@pytest.mark.parametrize("edge_order", [1, 2])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.complex128])
def test_gradient_of_a_large_view(rng, dtype, edge_order):
    a = random(rng, (300, 260), dtype)
    x, coordinates = scattered(rng, a)[0], np.cumsum(1 + rng.random(260))
    for spacings in [(), (0.5, coordinates)]:
        got = galileo.gradient(x, *spacings, edge_order=edge_order)
        for pair in zip(got, np.gradient(a, *spacings, edge_order=edge_order), strict=True):
            assert_close(*pair, slack=64)


def test_a_central_difference_passes_over_nan():
    a = np.array([1, 2, np.nan, 8, 16.0])
    assert_same(galileo.gradient(a), np.gradient(a))
    assert_same(galileo.gradient(a, 2 * np.arange(5)), np.gradient(a, 2 * np.arange(5)))


def test_trapezoid(rng):
    y, x = rng.random((200, 700)), np.cumsum(rng.random((200, 700)), 1)
    assert_close(galileo.trapezoid(y, x), np.trapezoid(y, x))
    assert_close(galileo.trapezoid(y.T, x[0], axis=0), np.trapezoid(y.T, x[0], axis=0), slack=32)
    assert_same(galileo.trapezoid(y[:, :0]), np.zeros(200))


def test_unwrap_recovers_a_phase(rng):
    phase = np.cumsum(rng.uniform(-3, 3, (3, 50_000)), 1)
    got = galileo.unwrap(np.angle(np.exp(1j * phase)).T, axis=0)
    np.testing.assert_allclose(np.asarray(got), phase.T, 0, 1e-9)
    halves = np.array([0, 2, 4, 2, 0, 6, np.nan, 1])
    assert_same(galileo.unwrap(halves, period=4), np.unwrap(halves, period=4))


@pytest.mark.parametrize("count", [1, 7, 8, 30])
def test_polyval_is_horners_rule(rng, count):
    p, x = random(rng, count, np.float64), rng.uniform(-1, 1, 70_000)
    x[:2] = np.nan, np.inf
    assert_same(galileo.polyval(p, x), np.polyval(p, x))


@pytest.mark.parametrize(("dtype", "largest"), [(np.float32, 91), (np.float64, 713)])
def test_i0_over_its_whole_range(rng, dtype, largest):
    x = np.concatenate([rng.uniform(-25, 25, 20_000), np.linspace(0, largest, 5000)]).astype(dtype)
    expected = scipy.special.i0e(x.astype("d")) * np.exp(np.abs(wide(x)))
    assert np.abs(wide(galileo.i0(x)) / expected - 1).max() < 12 * np.finfo(dtype).eps
    special = np.array([0, np.inf, -np.inf, np.nan, 800], dtype)
    assert_same(galileo.i0(special), np.array([1, np.inf, np.inf, np.nan, np.inf], dtype))


@pytest.mark.parametrize("name", ["hanning", "hamming", "blackman", "bartlett", "kaiser"])
def test_windows_are_symmetric(name):
    arguments = (70_001, 30.0)[: 1 + (name == "kaiser")]
    got = np.asarray(getattr(galileo, name)(*arguments))
    np.testing.assert_allclose(got, getattr(np, name)(*arguments), 0, 2e-14)
    assert_same(got, got[::-1])
    assert_same(getattr(galileo, name)(*arguments, dtype=galileo.float32), got.astype("f"))


def test_kaisers_window_survives_a_beta_whose_i0_overflows():
    assert_same(galileo.kaiser(3, 2000), np.array([0.0, 1, 0]))


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64])
def test_rounding_to_decimals(rng, dtype):
    a = random(rng, 70_000, dtype) * 1000
    a[:5] = np.nan, np.inf, 0.125, -0.0004, 250
    for decimals in (2, 5, -2):
        assert_same(galileo.round(a, decimals), np.round(a, decimals))
    x = galileo.asarray(a)
    galileo.round(x[::-1], 1, out=x)
    assert_same(x, np.round(a[::-1], 1))


def test_rounding_neither_overflows_nor_loses_the_digits_of_integers():
    a = np.array([1e308, -1.5, 0])
    assert_same(galileo.round(a, 400), a)
    assert_same(galileo.round(a, -400), np.zeros(3))
    numbers = [2**62 + 51, -(2**62) - 46, 150, 250, -150, -250, 49, 0]
    for decimals in (3, -1, -2, -18, -30):
        expected = np.array([round(number, decimals) for number in numbers])
        assert_same(galileo.round(numbers, decimals), expected)


def test_nan_to_num_in_place():
    x = galileo.asarray([complex(np.nan, -np.inf), 1 + 2j, np.inf], dtype=galileo.complex64)
    assert galileo.nan_to_num(x, copy=False, neginf=-7) is x
    assert_same(x, np.array([-7j, 1 + 2j, np.finfo("f").max], "F"))


@pytest.mark.parametrize("equal_nan", [False, True])
def test_isclose_is_the_same_inside_a_fused_function(equal_nan):
    a = np.array([0, 1e-9, 1, 1 + 1e-6, 1.1, np.inf, -np.inf, np.nan])
    expected = np.isclose(a[:, None], a, equal_nan=equal_nan)
    for function in (galileo.isclose, galileo.fuse(galileo.isclose)):
        x = galileo.asarray(a)
        assert_same(function(x[:, None], x, equal_nan=equal_nan), expected)


PADDINGS = [
    ("constant", {"constant_values": [(1, 2), (3, 4)]}),
    ("edge", {}),
    ("symmetric", {}),
    ("reflect", {"reflect_type": "odd"}),
    ("symmetric", {"reflect_type": "odd"}),
    ("linear_ramp", {"end_values": (-7, 64)}),
    ("mean", {"stat_length": (2, 900)}),
    ("maximum", {}),
    ("minimum", {"stat_length": 3}),
]


@pytest.mark.parametrize(("mode", "options"), PADDINGS)
@pytest.mark.parametrize("shape", [(1, 2), (3, 5), (300, 310)], ids=str)
def test_padding_may_be_wider_than_the_array(rng, shape, mode, options):
    a, widths = random(rng, shape, np.int32), [(16, 2), (4, 32)]
    expected = np.pad(a, widths, mode, **options)
    assert_same(galileo.pad(scattered(rng, a)[0], widths, mode, **options), expected)
    out = galileo.zeros(expected.shape, dtype=galileo.int32)
    (corner := out[: shape[0], : shape[1]])[...] = a
    assert_same(galileo.pad(corner, widths, mode, **options, out=out), expected)


def test_empty_padding_keeps_the_middle():
    assert_same(galileo.pad([1, 2], (1, 3), "empty")[1:-3], np.array([1, 2]))
    assert galileo.pad(np.zeros((0, 2)), [(0, 0), (1, 1)], "edge").shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: galileo.convolve(x, x[0]), ValueError, "two vectors"),
        (lambda x: galileo.correlate(x[0], x[0, :0]), ValueError, "not empty"),
        (lambda x: galileo.gradient(x, edge_order=2), ValueError, "more than 2 samples"),
        (lambda x: galileo.gradient(x, [1, 2], axis=1), ValueError, "3 samples"),
        (lambda x: galileo.gradient(x, 1, 2, 3), TypeError, "3 spacings for 2 axes"),
        (lambda x: galileo.trapezoid(x, [1, 2, 3, 4]), ValueError, "trapezoid cannot broadcast"),
        (lambda x: galileo.unwrap(x, period=0), ValueError, "positive"),
        (lambda x: galileo.unwrap(x * 1j), TypeError, "unwrap is not defined"),
        (lambda x: galileo.i0(x * 1j), TypeError, "i0 is not defined"),
        (lambda x: galileo.hanning(5, dtype=int), TypeError, "not defined for i64"),
        (lambda x: galileo.pad(x, 1, "mean", stat_length=0), ValueError, "0 elements"),
        (lambda x: galileo.pad(x, 1, "edge", end_values=1), ValueError, "takes no end_values"),
        (lambda x: galileo.pad(x, 1, "edge", constant_values=1), ValueError, "takes no constant"),
        (lambda x: galileo.round(x > 0, 1), TypeError, "bool"),
    ],
)
def test_errors(call, error, words):
    with pytest.raises(error, match=words):
        call(galileo.ones((2, 3)))


def test_whole_powers_survive_the_cast_to_integers():
    assert_same(galileo.logspace(0, 15, 16, dtype=int), 10 ** np.arange(16))
    assert_same(galileo.logspace(0, 40, 41, base=2, dtype=int), 2 ** np.arange(41))
    assert_same(galileo.geomspace(-1, -1e6, 7, dtype=int), -(10 ** np.arange(7)))


def test_a_geometric_progression_has_its_exact_ends():
    got = np.asarray(galileo.geomspace(0.3, 7e22, 70_000))
    assert (got[0], got[-1]) == (0.3, 7e22)
    np.testing.assert_allclose(got, np.geomspace(0.3, 7e22, 70_000), 1e-13)
    with pytest.raises(ValueError, match="at 0"):
        galileo.geomspace([1, 0], 5)


def test_interp_over_many_points_with_steps_and_infinities(rng):
    xp, fp = np.sort(rng.integers(0, 90, 60)).astype("f8"), rng.standard_normal(60)
    fp[[7, 20, 21, 40]] = np.inf, -np.inf, -np.inf, np.nan
    x = np.append(rng.uniform(-5, 95, 1_200_000), [*xp, np.nan, np.inf, -np.inf])
    got = galileo.interp(galileo.asarray(x), xp, fp, left=3)
    assert_close(got, np.interp(x, xp, fp, left=3))
