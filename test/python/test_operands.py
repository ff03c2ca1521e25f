"""What stands for an array, numbers outside a type's range, and checks of host arguments."""

import array
import operator

import dask.array as da
import numpy as np
import pytest

import galileo
from galileo import asarray as A
from support import INTEGERS, assert_close, assert_same, random

COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


def ends(dtype):
    limits = np.iinfo(dtype)
    return np.array([limits.min, limits.min + 1, 0, limits.max], dtype)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_meet_numbers_outside_their_range(dtype):
    a, limits = ends(dtype), np.iinfo(dtype)
    compare = galileo.fuse(
        lambda x, k: [op(*pair) for op in COMPARISONS for pair in ((x, k), (k, x))]
    )
    clip = galileo.fuse(galileo.clip)
    for k in (1, limits.max, limits.max + 1, limits.min, limits.min - 1, 2**70, -(2**70)):
        expected = compare.__wrapped__(a, k)
        for got in (compare.__wrapped__(A(a), k), compare(A(a), k)):
            assert_same(galileo.stack(got), np.stack(expected))
        bounds = (1, k) if k > 0 else (k, 1)
        for function in (np.clip, galileo.clip, clip):
            assert_same(function(A(a), *bounds), np.clip(a, *bounds))
    for function in (np.clip, clip):
        with pytest.raises(OverflowError):
            function(A(a), limits.max + 1, None)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_composed_ops_do_not_wrap(dtype):
    a = ends(dtype)
    assert_same(np.isclose(A(a)[:, None], A(a)), np.isclose(a[:, None], a))
    for order in (1, np.inf, -1):
        assert_close(
            np.linalg.norm(A(a.reshape(2, 2)), order), np.linalg.norm(a.reshape(2, 2), order)
        )


@pytest.mark.parametrize(
    "numbers",
    [(0, 1, np.inf), (0, -1, np.inf), (2, 1, -np.inf), (1, 1, np.inf), (0, 1e-320, 1e300)],
)
def test_a_step_past_the_end_leaves_the_start(numbers):
    assert_same(galileo.arange(*numbers), np.arange(*numbers))


@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f4"])
@pytest.mark.parametrize("value", [0, 1, 2.7, True, np.float32(3.5), [1.5], 2**40])
def test_a_number_is_assigned_as_in_numpy(dtype, value):
    def assign(x, value):
        x[:1], x[x == 0] = value, value

    a = np.array([1, 0, 1], dtype)
    arrays = [A(a) for _ in range(3)]
    if (dtype, value) == ("u1", 2**40):
        with pytest.raises(OverflowError, match="does not fit u8"):
            assign(arrays[0], value)
        return
    assign(a, value)
    assign(arrays[0], value)
    arrays[1][[0, 1]] = value
    galileo.fuse(lambda x, value: x.__setitem__(slice(2), value))(arrays[2], value)
    for x in arrays:
        assert_same(x, a)


def test_host_data_goes_to_the_device_of_its_neighbours():
    x = galileo.ones(2, device=(context := galileo.Context()))
    results = [
        np.where([True, False], x, np.float32(3)),
        np.dot([[1, 2]], x),
        np.concatenate([[1], np.ones(1), x]),
        galileo.sqrt(4, out=x[0]),
        galileo.take([5, 6], A([1], device=context)),
        galileo.fft.convolve(range(2), x),
        galileo.fft.Plan("fft", 2, galileo.float64, device=context)([1.0, 1.0]),
    ]
    assert [each.device for each in results] == [context] * len(results)
    assert [each.tolist() for each in results[:5]] == [[1, 3], [3], [1, 1, 1, 1], 2, [6]]
    assert_same(galileo.sqrt(2.0), np.sqrt(2.0))
    assert_same(galileo.add(1, np.float32(2)), np.float32(3))
    assert_same(galileo.sum([[1, 2]], axis=1), np.array([3]))


class WithUnits(np.ndarray):
    def __array_ufunc__(self, *arguments, **options):
        return NotImplemented


@pytest.mark.parametrize(
    "call",
    [
        operator.mul,
        operator.imul,
        operator.matmul,
        operator.lt,
        np.add,
        np.isclose,
        galileo.maximum,
        lambda x, y: galileo.where(x > 0, y, x),
        lambda x, y: galileo.clip(x, y),
        lambda x, y: galileo.concat([x, y]),
        galileo.fuse(operator.add),
        lambda x, y: galileo.fuse(lambda x: x + y)(x),
    ],
)
def test_a_mask_or_a_unit_is_not_dropped(call):
    x = galileo.ones(2)
    with pytest.raises(TypeError, match="no mask"):
        call(x, np.ma.array([1, -999.0], mask=[0, 1]))
    with pytest.raises(TypeError, match="WithUnits"):
        call(x, np.ones(2).view(WithUnits))
    assert_same(
        call(x, np.ma.array([1, 2.0])), np.asarray(call(galileo.ones(2), np.array([1, 2.0])))
    )


def test_what_only_looks_like_numpys_is_refused():
    with pytest.raises(TypeError, match="matrix"):
        galileo.eye(2) * np.ones((2, 2)).view(np.matrix)
    with pytest.raises(TypeError, match="Galileo has no"):
        np.frompyfunc(abs, 1, 1)(galileo.ones(2))


@pytest.mark.parametrize(
    "call",
    [
        lambda x: np.take(x, [3]),
        lambda x: np.take(x, -4),
        lambda x: galileo.take(x, np.uint64([2**64 - 1])),
        lambda x: galileo.take(x, [2**70]),
        lambda x: np.take_along_axis(x, np.array([3]), 0),
        lambda x: np.searchsorted(x, 1, sorter=[0, 1, 3]),
        lambda x: x[range(4)],
        lambda x: np.swapaxes(x, 0, 1),
        lambda x: np.swapaxes(x[None, None], 0, 3),
    ],
)
def test_host_indices_and_axes_are_checked(call):
    with pytest.raises(IndexError, match=r"out of (range|bounds)"):
        call(A([10, 20, 30]))


def test_copies_leave_their_inputs_alone():
    v, x = galileo.arange(1, 4), galileo.ones((2, 4))
    for copy in [*np.meshgrid(v, v), *galileo.meshgrid(v), x[:, ::2].ravel(), np.ravel(x[0, ::-1])]:
        copy[0] = 0
    assert (v.tolist(), float(x.min())) == ([1, 2, 3], 1)
    galileo.meshgrid(v, v, copy=False)[0][0] = 7
    x.ravel()[5] = 0
    assert (v.tolist(), float(x[1, 1])) == ([7, 7, 7], 0)


def test_the_imaginary_part_of_a_real_array_is_zeros_that_take_no_memory():
    x = galileo.ones((1000, 1000), dtype=galileo.int8, device=galileo.Context())
    before, zeros = x.device.memory_stats().used_bytes, x.imag
    assert x.device.memory_stats().used_bytes - before < 1 << 16
    assert_same(zeros, np.zeros((1000, 1000), np.int8))
    with pytest.raises(ValueError, match="cannot be written"):
        zeros[...] = 1


@pytest.mark.parametrize(
    "call",
    [
        "np.tile(x, 2)",
        "np.tile(x, (2,) + (1,) * 14 + (3,))",
        "np.repeat(x, 2, axis=7)",
        "np.roll(x, 1)",
        "np.pad(x, [(0, 0)] * 15 + [(1, 3)], 'wrap')",
        "np.tril(x)",
        "np.cumsum(x, 3)",
        "np.var(x, axis=(0, 15))",
        "np.take(x, [1, 0], 2)",
        "x[..., [0, 1], [[1], [0]]]",
        "x @ x",
        "x @ x[(0,) * 15]",
        "np.vecdot(x, x, axis=3)",
        "np.dot(x, x[(0,) * 14])",
        "np.fft.irfft2(np.fft.rfft2(x))",
        "np.fft.fftshift(x)",
        "(x * 1j).imag",
        "np.isclose(x, x)",
    ],
)
def test_ops_take_all_16_dimensions(rng, call):
    a = random(rng, (2,) * 16, "f8").transpose()
    got, expected = (eval(call, {"np": np, "x": x}) for x in (A(a.transpose()).transpose(), a))
    assert_close(got, expected, slack=64)


def test_indexing_by_several_arrays_touches_only_their_elements():
    x = galileo.zeros((1000, 1000), device=galileo.Context())
    view = x.T[::-1, ::2]
    view[[0, 1], [1, 2]] = [5, 6]
    assert view[[[1], [0]], [2, 1]].tolist() == [[6, 0], [0, 5]]
    assert (float(x[2, 999]), float(x[4, 998])) == (5, 6)
    assert x.device.memory_stats().peak_bytes < 1.1 * x.nbytes


def test_a_warning_finds_its_line_under_bare_globals():
    with pytest.warns(np.exceptions.ComplexWarning) as caught:
        eval(compile("x.astype('f4')", "mine", "eval"), {"x": A([1j])})
    assert caught[0].filename == "mine"


@pytest.mark.parametrize(
    "call",
    [
        "x.var()",
        "(x * 1j).std(axis=1, ddof=1)",
        "x.argmax()",
        "x.argmin(axis=0)",
        "da.tensordot(x, x.T, axes=1)",
        "da.tensordot(x, np.ones((8, 2)), axes=1)",
        "da.tril(x).cumsum(axis=1)",
    ],
)
def test_dask_computes_with_galileo_chunks(rng, call):
    plain = da.from_array(random(rng, (6, 8), "f8"), chunks=(3, 3))
    got, expected = (
        eval(call, {"da": da, "np": np, "x": x}).compute(scheduler="synchronous")
        for x in (plain.map_blocks(A), plain)
    )
    assert isinstance(got, galileo.Array)
    assert_close(got, np.asarray(expected), slack=64)


@pytest.mark.parametrize(
    "call",
    [
        "np.array_equal(x, None)",
        "np.array_equal(x, 'a')",
        "np.searchsorted(x[0], array.array('d', [1, 0]))",
        "np.concatenate([x, 1], axis=None)",
        "x.astype('f4', order='C', casting='safe')",
        "x.reshape(6, order='F')",
        "x.copy(order='C')",
    ],
)
def test_less_usual_operands_and_the_methods_keywords(call):
    a = np.arange(6, dtype="i1").reshape(2, 3)
    got, expected = (eval(call, {"np": np, "array": array, "x": x}) for x in (A(a), a))
    assert_same(got, np.asarray(expected))
