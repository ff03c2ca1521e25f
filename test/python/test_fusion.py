"""Fused results against the unfused calls: each op, then seeded random expressions."""

import operator
import os

import numpy as np
import pytest

import galileo as g
from galileo._numbers import BINARY, UNARY
from support import STORED, assert_close, assert_same, poisoned, random, random_shape, scattered

NARROW = (g.float16, g.bfloat16, g.complex32)
TYPES = [g.asarray(np.zeros(1, each)).dtype for each in STORED] + [g.bfloat16, g.complex32]
SPECIAL = [0.0, -0.0, 1, -1, 2, 0.5, np.inf, -np.inf, np.nan, 1e-40, 3e38, 60000]


def check(function, *arguments, compare=assert_same):
    fused = g.fuse(function)
    for got, expected in zip(fused(*arguments), function(*arguments), strict=True):
        assert got.dtype == expected.dtype
        compare(got, np.asarray(expected))
    return fused.launches(*arguments)


def sample(rng, dtype, count=1301):
    host = random(rng, count, dtype.to_numpy())
    if dtype.kind in "fc":
        host[rng.choice(count, 60, replace=False)] = np.resize(SPECIAL, 60).astype(host.dtype)
    return g.asarray(host).astype(dtype)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_each_op_gives_what_it_gives_alone(rng, dtype):
    x, y, single = sample(rng, dtype), sample(rng, dtype), 0
    eps = g.finfo(dtype).eps if dtype.kind in "fc" else None

    def compare(got, expected):
        assert_close(got, expected, eps, slack=2)

    for name in (*UNARY, *BINARY):
        op = getattr(g, name)

        def both(a, b, op=op, is_unary=name in UNARY):
            return (op(a), op(b)) if is_unary else (op(a, b), op(b, a))

        try:
            both(x, y)
        except TypeError:
            with pytest.raises(TypeError, match=f"{name} is not defined"):
                g.fuse(both)(x, y)
        else:
            single += check(both, x, y, compare=compare) == 1
    assert single >= 20


@pytest.mark.filterwarnings("ignore:overflow", "ignore:a cast from")
@pytest.mark.parametrize("source", TYPES, ids=str)
def test_casts_inside_an_expression(rng, source):
    x = sample(rng, source)
    for target in TYPES:
        check(lambda a, to=target: (a.astype(to), a.astype(to).astype(a.dtype) == a), x)


EXACT_OPS = [
    *[(2, op) for op in (operator.add, operator.sub, operator.mul)] * 3,
    *[(2, op) for op in (operator.lt, operator.eq, operator.and_, operator.xor, operator.floordiv)],
    *[(2, op) for op in (g.minimum, g.maximum, g.logical_or, g.remainder)],
    *[(1, op) for op in (abs, operator.neg, operator.invert, g.sign, g.square, g.real, g.conj)],
    *[(3, op) for op in (g.where, g.where, g.clip)],
]
ROUNDING_OPS = [
    *[(2, op) for op in (operator.add, operator.sub, operator.mul, operator.truediv, g.hypot)] * 2,
    *[(1, op) for op in (g.exp, g.tanh, g.sin, g.erf, g.sigmoid, g.log1p, g.sqrt, g.atan)],
]
FOLDS = [g.sum, g.sum, g.min, g.max, g.argmax, g.argmin, g.any]


def draw_function(rng, arguments, draw_op, suits, size):
    """A function of `size` calls whose results `suits` accepts, and which returns some of them."""
    values, calls = list(arguments), []
    while len(calls) < size:
        arity, op = draw_op()
        picks = [max(len(values) - int(rng.geometric(0.3)), 0) for _ in range(arity)]
        picks[-1] = int(rng.integers(len(values))) if rng.random() < 0.5 else picks[-1]
        try:
            result = op(*[values[pick] for pick in picks])
        except (TypeError, ValueError, OverflowError, AttributeError, ZeroDivisionError):
            continue
        if isinstance(result, g.Array) and suits(np.asarray(result)):
            values.append(result)
            calls.append((op, picks))
    returned = [-1, *(-1 - rng.integers(size, size=rng.integers(4)))]

    def function(*given):
        made = list(given)
        for op, picks in calls:
            made.append(op(*[made[pick] for pick in picks]))
        return [made[index] for index in returned]

    return function


def draw_arguments(rng, dtypes, draw):
    shape = random_shape(rng) if rng.random() < 0.6 else (3, int(rng.integers(500, 30000)))
    arguments = [int(rng.integers(1, 4)), float(rng.integers(-3, 4))]
    for _ in range(rng.integers(1, 8)):
        own = [size if rng.random() < 0.8 else 1 for size in shape[rng.integers(2) :]]
        dtype = dtypes[rng.integers(len(dtypes))]
        host = np.asarray(draw(own)).astype(dtype.to_numpy())
        x = scattered(rng, host)[0] if rng.random() < 0.4 else g.asarray(host)
        arguments.append(x.astype(dtype, copy=False))
    return arguments


@pytest.mark.filterwarnings("ignore:a cast from")
@pytest.mark.parametrize("seed", range(30))
def test_random_expressions_of_small_integers_are_exact(seed):
    rng = np.random.default_rng(seed)

    def suits(x):
        return x.dtype.kind in "biu" or ((abs(x) <= 256) & (x == x.round())).all()

    for _ in range(8):
        dtypes = [TYPES[i] for i in rng.integers(len(TYPES), size=rng.integers(1, 4))]

        def draw_op(dtypes=dtypes):
            fold, dtype = FOLDS[rng.integers(len(FOLDS))], dtypes[rng.integers(len(dtypes))]
            options = {"axis": [None, -1, -1, 0][rng.integers(4)], "keepdims": rng.random() < 0.7}
            others = [(1, lambda x: fold(x, **options)), (1, lambda x: x.astype(dtype))] * 2
            return (EXACT_OPS + others)[rng.integers(len(EXACT_OPS) + len(others))]

        arguments = draw_arguments(rng, dtypes, lambda shape: rng.integers(-3, 4, shape))
        size = int(rng.choice([2, 5, 12, 30, 100]))
        check(draw_function(rng, arguments, draw_op, suits, size), *arguments)


@pytest.mark.parametrize("dtype", [g.float16, g.bfloat16, g.float32, g.complex64], ids=str)
def test_random_expressions_are_as_accurate_as_the_unfused_calls(rng, dtype):
    ratios, wider = [], g.complex128 if dtype.kind == "c" else g.float64

    def draw_op():
        return ROUNDING_OPS[rng.integers(len(ROUNDING_OPS))]

    for _ in range(25):
        arguments = [0.75] + [
            g.asarray(rng.uniform(0.5, 2, 3001) + (0.1j if dtype.kind == "c" else 0)).astype(dtype)
            for _ in range(3)
        ]
        function = draw_function(rng, arguments, draw_op, lambda x: (abs(x) < 50).all(), 12)
        exact = function(0.75, *[x.astype(wider) for x in arguments[1:]])
        results = zip(g.fuse(function)(*arguments), function(*arguments), exact, strict=True)
        for fused, unfused, truth in results:
            assert fused.dtype == unfused.dtype
            ours, theirs = (float(g.vector_norm(x - truth)) for x in (fused, unfused))
            assert ours <= 1.1 * theirs
            ratios += [ours / theirs] if theirs else []
    assert np.mean(ratios) < (0.9 if dtype in NARROW else 1.01)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.complex64])
@pytest.mark.parametrize(
    "shape", [(1,), (70001,), (301, 1), (4099, 3), (37, 64), (9, 255), (5, 513), (3, 9001)], ids=str
)
def test_folds(rng, dtype, shape):
    def function(a, b, axis):
        x = g.real(a - b)
        return [fold(x, axis=axis) for fold in (g.sum, g.min, g.max, g.argmax, g.argmin)]

    a, b = (rng.integers(-1, 2, shape).astype(dtype) for _ in range(2))
    for axis in (None, -1):
        check(function, g.asarray(a), g.asarray(b), axis)
    a.flat[rng.integers(a.size, size=3)] = [np.inf, np.nan, np.nan]
    for axis in (None, -1):
        check(function, g.asarray(a), g.asarray(b), axis)


def test_a_long_sum_keeps_its_rounding_errors(rng):
    host = rng.uniform(1, 2, 3_000_001).astype(np.float32)
    total = g.fuse(lambda x: g.sum(x * 2))(g.asarray(host))
    assert abs(float(total) / (2 * host.sum(dtype=np.float64)) - 1) < 1.2e-7


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float16, np.float32, np.complex128])
@pytest.mark.parametrize("count", [1, 15, 17, 255, 511, 513, 1023, 1024, 1025, 2049, 100_003])
def test_nothing_is_written_beside_the_outputs(rng, dtype, count):
    host, fused = random(rng, count + 3, dtype), g.fuse(lambda a, b: (-(a + b), a == b))
    for start, step in [(0, 1), (3, 1), (1, -2)]:
        x = g.asarray(host)[start : start + count]
        wholes = [poisoned(2 * count + 40, each) for each in (dtype, np.bool_)]
        expected = [np.array(whole) for whole in wholes]
        outs = [whole[16 + start :][: abs(step) * count][::step] for whole in wholes + expected]
        fused(x, g.flip(x), out=outs[:2])
        outs[2][:], outs[3][:] = -(x + g.flip(x)), x == g.flip(x)
        for got, wanted in zip(wholes, expected, strict=True):
            assert_same(got, wanted)


def test_what_does_not_fit_one_kernel_is_split(rng):
    arrays = [g.asarray(random(rng, 777, np.int32)) for _ in range(30)]

    def long(x):
        for i in range(150):
            x = x * 3 + i % 7
        return [x]

    def crowded(x):
        terms = [x * i for i in range(2, 30)]
        return [sum(a * b for a, b in zip(terms, terms[::-1], strict=True))]

    assert check(long, arrays[0]) == 5
    has_fewer_slots = os.environ.get("GALILEO_KERNEL_STYLE") == "gpu"
    assert check(lambda *all: [sum(all)], *arrays) == (5 if has_fewer_slots else 4)
    assert check(lambda x: [x * i + 1 for i in range(20)], arrays[0]) == 3
    assert 1 < check(crowded, arrays[0]) < 20


def test_one_kernel_allocates_only_its_outputs(rng):
    with g.Context() as context:
        a, b = g.asarray(random(rng, (64, 4096), np.float32)), g.ones(4096, dtype=g.int8)
        before = context.memory_stats()
        result = g.fuse(lambda a, b: g.tanh(a * b + 1) * 0.5 - a)(a, b)
        after = context.memory_stats()
    assert after.driver_allocations + after.reuses == before.driver_allocations + before.reuses + 1
    assert after.used_bytes == before.used_bytes + result.nbytes


def test_a_reduction_adds_only_its_partial_results():
    with g.Context() as context:
        a = g.ones(2**22, dtype=g.float32)
        result, total = g.fuse(lambda a: (t := a * 2 + 1, g.sum(t)))(a)
        assert float(total) == 3 * a.size
        assert context.memory_stats().peak_bytes < a.nbytes + 1.05 * result.nbytes


@pytest.mark.parametrize(
    ("first", "second"), [("u1", "f4"), ("i1", "u1"), ("i8", "f2"), ("?", "i4"), ("f4", "c8")]
)
def test_a_large_op_on_mixed_types(rng, first, second):
    a, b = random(rng, (70, 1001), first), random(rng, 1001, second)
    x, y, out = g.asarray(a), g.asarray(b), poisoned(a.shape, (a + b).dtype)
    assert_same(g.add(x, y, out=out), a + b)
    assert_same(g.subtract(x, out[0], out=out), a - (a + b)[0])
