"""Users' kernels on the default device: arguments, ranges and templates."""

import ctypes
import threading

import ml_dtypes
import numpy as np
import pytest

import galileo
from support import MODULES, assert_close, assert_same, kernel, poisoned, random, scattered

RECORD = np.dtype([("tag", "i1"), ("big", "i8"), ("weights", "f4", 3), ("last", "i2")], align=True)


class Record(ctypes.Structure):
    _fields_ = (
        ("tag", ctypes.c_int8),
        ("big", ctypes.c_int64),
        ("weights", ctypes.c_float * 3),
        ("last", ctypes.c_int16),
    )


def floats(shape):
    return poisoned(shape, np.float32)


def test_scalars_take_their_parameters_types():
    whole, parts = poisoned(9, np.int64), floats(3)
    integers = [-128, 255, -32768, 65535, -(2**31), 2**32 - 1, -(2**63), 2**63 + 5]
    kernel("arguments", "scalars").launch(1, whole, parts, *integers, 7, 1.5 - 2j, np.float64(1))
    assert_same(whole, np.array([*integers[:-1], 5 - 2**63, 0x3C00]))
    assert_same(parts, np.float32([7, 1.5, -2]))


def test_vectors():
    out, as_bytes = floats((3, 4)), np.float32([0.5, 1, 2, 3]).tobytes()
    kernel("arguments", "vectors").launch(1, out, (1, 255), as_bytes, [-1, -2, -3], [*range(4, 20)])
    assert_same(out, np.float32([[1, 255, 4, 19], [0.5, 1, 2, 3], [-1, -2, -3, 0]]))


@pytest.mark.parametrize("name", ["char", "short", "long", "float"])
def test_vectors_of_every_width(name):
    out, lanes = floats(33), np.arange(1, 34) * (-1) ** np.arange(33)
    vectors = map(tuple, np.split(lanes, [2, 5, 9, 17]))
    kernel("arguments", f"vectors_of_{name}").launch(1, out, *vectors)
    assert_same(out, lanes.astype(np.float32))


class IntPair(ctypes.Structure):
    _fields_ = (("x", ctypes.c_int32), ("y", ctypes.c_int32))


def launch_with_float2(given):
    out = floats(33)
    kernel("arguments", "vectors_of_float").launch(1, out, given, *map(np.ones, (3, 4, 8, 16)))
    return np.asarray(out)[:2].tolist()


@pytest.mark.parametrize(
    "given",
    [
        3 - 4j,
        np.complex64(3 - 4j),
        IntPair(3, -4),
        (ctypes.c_int16 * 2)(3, -4),
        np.array((3, -4), "i4,i4")[()],
        np.array((3, -4), ">f4,>f4")[()],
        np.array(([3, -4],), [("s", "f4", 2)]),
        np.float16([3, 0, -4])[::2],
        np.array([3 - 4j]),
    ],
)
def test_a_vector_takes_values_and_never_bits_of_another_type(given):
    assert launch_with_float2(given) == [3, -4]


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        (np.array((3, -4), "f4,i4")[()], TypeError, "have one type"),
        (np.int64([3]), ValueError, "2 numbers, not 1"),
        ((1j, 2j), ValueError, "not 2 complex ones"),
    ],
    ids=["mixed", "short", "long"],
)
def test_a_vector_refuses_other_numbers(given, error, words):
    with pytest.raises(error, match=words):
        launch_with_float2(given)


def test_a_complex_scalar_takes_its_two_parts():
    whole, parts = poisoned(9, np.int64), floats(3)
    kernel("arguments", "scalars").launch(1, whole, parts, *[0] * 9, IntPair(3, -4), 0)
    assert_same(parts, np.float32([0, 3, -4]))
    kernel("arguments", "scalars").launch(1, whole, parts, *[0] * 9, (5, 0.5), 0)
    assert_same(parts, np.float32([0, 5, 0.5]))


@pytest.mark.parametrize(
    "given", [Record(3, 2**40, (1, 2, 3), -7), np.array((3, 2**40, (1, 2, 3), -7), RECORD)[()]]
)
def test_a_struct_by_value(given):
    out = galileo.zeros(2 * RECORD.itemsize, dtype=galileo.uint8)
    kernel("arguments", "structs").launch(2, out, 10, given)
    expected = np.array([(13, 2**40 + i, (1, 2, 3), -7) for i in range(2)], RECORD)
    assert_same(np.asarray(out).view(RECORD), expected)


@pytest.mark.parametrize("group", [8, 64])
def test_local_memory(group):
    x, y = galileo.arange(256, dtype=galileo.int32), poisoned(256, np.int32)
    cells = galileo.LocalMemory(4 * group)
    kernel("arguments", "reverse_groups").launch(256, x, y, cells, group=group)
    assert_same(y, np.arange(256, dtype=np.int32).reshape(-1, group)[:, ::-1].ravel())


def test_constant_and_half_pointers(rng):
    table, keys, out = random(rng, 256, np.float16), random(rng, 999, np.uint8), floats(999)
    kernel("arguments", "widen").launch(256, galileo.asarray(table), wide := floats(256))
    kernel("arguments", "look_up").launch(999, wide, galileo.asarray(keys), out)
    assert_same(out, table[keys].astype(np.float32))


def test_a_required_group_is_the_default_and_the_only_one():
    fixed, out = kernel("arguments", "fixed"), poisoned((6, 8), np.int32)
    fixed.launch((8, 6), out)
    assert_same(out, np.full((6, 8), 42, np.int32))
    assert fixed.required_group == (4, 2, 1)
    with pytest.raises(ValueError, match=r"requires groups of \(4, 2, 1\), not \(2, 2, 1\)"):
        fixed.launch((8, 6), out, group=(2, 2))


@pytest.mark.parametrize(
    ("size", "group", "offset"),
    [
        ((640,), (64,), (0,)),
        ((7,), (1,), (2**31 - 8,)),
        ((6, 9), (2, 3), (5, 1000)),
        ((4, 3, 6), (2, 1, 2), (1, 2, 3)),
        # NVIDIA's driver launches these in pieces.
        ((2, 3 * 70001), (2, 3), (0, 11)),
        ((2, 1, 2 * 131075), (2, 1, 2), (0, 0, 0)),
        ((70001,), (1,), (0,)),
    ],
)
def test_every_work_item_function(size, group, offset):
    padding = 3 - len(size)
    sizes, groups = (np.array([*each, *[1] * padding]) for each in (size, group))
    first = np.array([*offset, *[0] * padding])
    out = poisoned((int(sizes.prod()), 3, 8), np.int64)
    kernel("ranges", "report").launch(size, out, group=group, offset=offset)
    item = np.indices(sizes[::-1]).reshape(3, -1)[::-1].T
    facts = item + first, first, sizes, item // groups, sizes // groups, item % groups, groups
    assert_same(out, np.stack(np.broadcast_arrays(*facts, len(size)), axis=-1))


@pytest.mark.parametrize("size", [(1009,), (4096,), (640, 3), (5, 7, 11)])
def test_the_chosen_group_covers_the_range(size):
    out = poisoned((int(np.prod(size)), 3, 8), np.int64)
    kernel("ranges", "report").launch(size, out)
    ids = np.asarray(out)[:, : len(size), 0]
    assert_same(ids, np.indices(size[::-1]).reshape(len(size), -1)[::-1].T)


def test_an_empty_range_runs_nothing():
    out = poisoned(24, np.int64)
    kernel("ranges", "report").launch((3, 0), out).wait()
    assert_same(out, np.full(24, -77))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "c8", "i1", "u8"])
def test_a_template_with_views(rng, dtype):
    for shape in [(), (17,), (3, 5, 2), (2,) * 8]:
        x, y = (random(rng, shape, dtype) for _ in range(2))
        out, base, twin, whole = scattered(rng, y)
        kernel("template", "axpy", dtype).launch(x.size, 2, scattered(rng, x)[0], out)
        twin += (x + x).astype(dtype)
        assert_same(base, whole)


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "complex32", "complex64"])
def test_the_prelude_computes_as_the_built_in_kernels_do(rng, name):
    dtype = getattr(galileo, name)
    x = galileo.asarray(random(rng, (9, 5), dtype.to_numpy()), dtype=dtype)[::-2]
    y = galileo.empty((5, 5), dtype=dtype)
    kernel("template", "transposed_exp", dtype).launch((5, 5), x, y)
    eps = {"bfloat16": ml_dtypes.finfo("bfloat16").eps, "complex32": 2**-10}.get(name)
    assert_close(y, np.exp(np.asarray(x)).T, eps, slack=2)


def test_a_module_describes_itself():
    module = galileo.Module((MODULES / "template.gmod").read_bytes())
    assert ("axpy", galileo.int8) in module.kernels
    assert ("transposed_exp", galileo.int8) not in module.kernels
    a, x, y = module.kernel("axpy", galileo.complex64).parameters
    assert a == galileo.Parameter("a", "scalar", False, "galileo_complex64", x.dtype, 1, 8, 8)
    assert (x.kind, x.is_const, y.is_const, y.dtype) == ("view", True, False, galileo.complex64)
    described = [(p.kind, p.size, p.alignment) for p in kernel("arguments", "structs").parameters]
    assert described == [("pointer", 32, 8), ("scalar", 1, 1), ("struct", 32, 8)]


@pytest.mark.parametrize(
    ("module", "name", "dtype", "error", "words"),
    [
        ("template", "axpy", None, TypeError, "several types, so name one: f16, bf16"),
        ("template", "axpy", "i4", TypeError, "but no i32"),
        ("ranges", "report", "f4", TypeError, "without types"),
        ("ranges", "reprot", None, ValueError, 'no kernel "reprot"; it has report'),
        ("ranges", "report\0x", None, ValueError, "NUL"),
        ("missing", "report", None, FileNotFoundError, "missing.gmod"),
    ],
)
def test_what_a_module_lacks_is_named(module, name, dtype, error, words):
    with pytest.raises(error, match=words):
        kernel(module, name, dtype)


def ints(*shape):
    return galileo.zeros(shape, dtype=galileo.int32)


CELLS = galileo.LocalMemory(32)


@pytest.mark.parametrize(
    ("name", "arguments", "error", "words"),
    [
        ("fixed", lambda: (), TypeError, r"fixed\(int \*out\) takes 1 arguments, not 0"),
        ("fixed", lambda: (3,), TypeError, "`int \\*out` of fixed: it takes a tensor, not a num"),
        ("fixed", lambda: (np.zeros(8, "i4"),), TypeError, "galileo.asarray"),
        ("fixed", lambda: (floats(8),), TypeError, "holds f32"),
        ("fixed", lambda: (ints(9)[1:],), ValueError, "offset 1: copy it, or .*GALILEO_VIEW"),
        ("fixed", lambda: (ints(4, 2).T,), ValueError, "contiguous"),
        ("fixed", lambda: (galileo.broadcast_to(ints(1), (8,)),), ValueError, "overlap"),
        ("spin", lambda: (ints(1).view(galileo.uint32), -1), OverflowError, "-1 does not fit u32"),
        ("spin", lambda: (ints(1).view(galileo.uint32), 1.0), TypeError, "higher kind"),
        ("structs", lambda: (ints(8), 1, bytes(31)), ValueError, "32 bytes, not 31"),
        ("structs", lambda: (ints(9), 1, bytes(32)), ValueError, "36 bytes, and each record"),
        ("vectors", lambda: (floats(12), (1,), 0, 0, 0), ValueError, "2 numbers, not 1"),
        ("vectors", lambda: (floats(12), 1j, 0, 0, 0), TypeError, "no pair of u8"),
        ("vectors", lambda: (floats(12), np.ones(2), 0, 0, 0), TypeError, "higher kind"),
        ("reverse_groups", lambda: (ints(8), ints(8), 32), TypeError, "takes local memory"),
        ("reverse_groups", lambda: (ints(8), CELLS, CELLS), TypeError, "not local memory"),
        (
            "reverse_groups",
            lambda: (ints(8), ints(8), galileo.LocalMemory(2**40)),
            MemoryError,
            "bytes of local memory",
        ),
    ],
)
def test_arguments_are_checked_first(name, arguments, error, words):
    with pytest.raises(error, match=words):
        kernel("arguments", name).launch((4, 2), *arguments())


@pytest.mark.parametrize(
    ("size", "options", "error", "words"),
    [
        ((), {}, ValueError, "1 to 3 dimensions, not 0"),
        ((1, 1, 1, 1), {}, ValueError, "not 4"),
        (-1, {}, ValueError, "negative"),
        (10, {"group": 4}, ValueError, "do not divide"),
        (10, {"group": 0}, ValueError, "do not divide"),
        (10, {"offset": (1, 1)}, ValueError, "its offset"),
        (2**20, {"group": 2**20}, ValueError, "too large"),
        (8, {"offset": 2**63 - 1}, OverflowError, "ends past"),
        ((2**30, 2**30), {}, OverflowError, r"over 2\^31 - 1 groups"),
    ],
)
def test_ranges_are_checked_first(size, options, error, words):
    with pytest.raises(error, match=words):
        kernel("ranges", "report").launch(size, poisoned(1, np.int64), **options)


def test_a_view_has_at_most_eight_dimensions():
    x = floats((1,) * 9)
    with pytest.raises(ValueError, match="at most 8 dimensions"):
        kernel("template", "axpy", "f4").launch(1, 1, x, x)


def test_a_kernel_belongs_to_one_context():
    with pytest.raises(ValueError, match="another context"):
        kernel("arguments", "fixed", device=galileo.Context()).launch((4, 2), ints(8))


def test_launches_are_ordered_with_ops_on_other_queues():
    spin, state = kernel("arguments", "spin"), galileo.ones(1, dtype=galileo.uint32)
    with galileo.Queue():
        spin.launch(1, state, 3_000_000)
    before = state + 0
    assert int(before) == int(state) != 1


def test_threads_share_a_kernel():
    axpy, results = kernel("template", "axpy", "f4"), {}

    def work(factor):
        x, y = galileo.ones(64, dtype=galileo.float32), galileo.zeros(64, dtype=galileo.float32)
        with galileo.Queue():
            for _ in range(200):
                axpy.launch(64, factor, x, y)
        results[factor] = set(np.asarray(y))

    threads = [threading.Thread(target=work, args=(factor,)) for factor in range(1, 5)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert results == {factor: {200 * factor} for factor in range(1, 5)}
