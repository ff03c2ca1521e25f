"""Elementwise ops against NumPy: which types they take and give, integers, scalars and outputs."""

import itertools
import operator

import numpy as np
import pytest

import galileo
from galileo._numbers import BINARY, UNARY
from references import reference
from support import (
    INTEGERS,
    STORED,
    assert_close,
    assert_same,
    poisoned,
    random,
    random_shape,
    scattered,
)

ARITY = {**dict.fromkeys(UNARY, 1), **dict.fromkeys(BINARY, 2)}

# Ops that NumPy lacks take the types of one that it has.
TYPED_LIKE = dict.fromkeys(["erf", "erfc", "erfinv", "exp2", "lgamma", "rsqrt", "sigmoid"], "cbrt")
# NumPy orders complex numbers, and the standard does not.
ORDERING = ["greater", "greater_equal", "less", "less_equal", "maximum", "minimum", "fmax", "fmin"]


def numpys(name, *operands):
    """NumPy's result, or TypeError where Galileo must raise it."""
    if name in [*ORDERING, "sinc"] and any(np.iscomplexobj(x) for x in operands):
        raise TypeError
    with np.errstate(all="ignore"):
        if name in [*TYPED_LIKE, "sinc"]:
            dtype = (np.sinc if name == "sinc" else np.cbrt)(*operands).dtype
            flat = np.ravel(operands[0]).astype(np.longdouble)
            return reference(name, flat).reshape(np.shape(operands[0])).astype(dtype)
        if name == "complex":
            part = np.hypot(*operands).dtype
            return reference(name, *np.broadcast_arrays(*(np.asarray(x, part) for x in operands)))
        # NumPy rounds bools to float16, and the standard keeps the type.
        if name == "round" and operands[0].dtype == bool:
            return operands[0]
        return np.asarray(getattr(np, name)(*operands))


def check(name, hosts, devices):
    try:
        expected = numpys(name, *hosts)
    except TypeError:
        with pytest.raises(TypeError, match=f"{name} is not defined for [a-z]+"):
            getattr(galileo, name)(*devices)
        return
    got = getattr(galileo, name)(*devices)
    assert_close(got, expected, eps=2e-3 if got.dtype == galileo.complex32 else None)


def operand(rng, shape, dtype, name):
    """Values for which results are well conditioned, and NumPy raises nothing."""
    x = random(rng, shape, dtype)
    if name == "pow" and x.dtype.kind in "iu":
        return np.asarray(x % 5)
    return x


@pytest.mark.parametrize("name", ARITY)
def test_every_type(rng, name):
    for dtype in STORED:
        hosts = [operand(rng, 50, dtype, name) for _ in range(ARITY[name])]
        if name == "reciprocal":
            hosts[0][hosts[0] == 0] = 1
        check(name, hosts, map(galileo.asarray, hosts))


@pytest.mark.parametrize("seed", range(10))
def test_drawn_ops_types_shapes_and_strides(seed):
    rng = np.random.default_rng(seed)
    for _ in range(100):
        name, shape = str(rng.choice(list(ARITY))), random_shape(rng, (0, 1, 2, 3, 5, 8, 17))
        narrower = tuple(int(rng.choice([1, size])) for size in shape)[rng.integers(0, 2) :]
        shapes = [shape, narrower][: ARITY[name]][:: rng.choice([1, -1])]
        hosts = [operand(rng, s, STORED[rng.integers(len(STORED))], name) for s in shapes]
        if name == "reciprocal":
            hosts[0][hosts[0] == 0] = 1
        check(name, hosts, [scattered(rng, x)[0] for x in hosts])


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_wrap_and_never_trap(rng, dtype):
    info, bits = np.iinfo(dtype), 8 * np.dtype(dtype).itemsize
    edges = np.array([0, 1, 2, bits - 1, bits, info.max, info.min, -1, -2], object) % 2**bits
    grid = np.array(list(itertools.product(edges, repeat=2)), np.uint64).astype(dtype).T
    drawn = np.frombuffer(rng.bytes(8 * 6000), dtype).reshape(2, -1)
    small = np.stack([drawn[0], random(rng, drawn.shape[1], dtype) // 2])
    a, b = np.concatenate([grid, drawn, small], axis=1)
    for name, arity in ARITY.items():
        hosts = [a, b][:arity]
        if name == "pow":
            hosts[1] = b & info.max
        if name == "reciprocal":
            hosts[0] = np.where(a == 0, 2, a)
        expected = None if name in [*TYPED_LIKE, "complex", "sinc"] else numpys(name, *hosts)
        if expected is not None and expected.dtype.kind in "biu":
            got = np.asarray(getattr(galileo, name)(*map(galileo.asarray, hosts)))
            np.testing.assert_array_equal(got, expected, name, strict=True)


def test_integer_division_by_minus_one_and_zero():
    a, b = (galileo.asarray(x, dtype=galileo.int32) for x in ([-(2**31), 1], [-1, 0]))
    assert_same(a // b, np.array([-(2**31), 0], np.int32))
    assert_same(a % b, np.array([0, 0], np.int32))


def test_negative_powers_of_integers_round_towards_zero():
    base = galileo.asarray([1, -1, -1, 2, 0])
    assert_same(base ** galileo.asarray([-5, -5, -4, -1, -1]), np.array([1, -1, 1, 0, 0]))


def test_promotion_is_numpys():
    for a, b in itertools.product(STORED, repeat=2):
        assert galileo.result_type(a, b).to_numpy() == np.promote_types(a, b)


@pytest.mark.parametrize("name", ["multiply", "divide", "less", "hypot"])
def test_every_pair_of_types_broadcasts(rng, name):
    for left, right in itertools.product(STORED, repeat=2):
        hosts = random(rng, (5, 1, 33), left), random(rng, (4, 1), right)
        check(name, hosts, map(galileo.asarray, hosts))


@pytest.mark.parametrize("name", ["equal", "not_equal", *ORDERING[:4]])
def test_signed_and_unsigned_compare_exactly(name):
    signed = np.array([-(2**63), -1, 0, 2**62, 2**62 + 1, 2**63 - 1])[:, None]
    unsigned = np.array([0, 2**62, 2**63, 2**64 - 1], np.uint64)
    for hosts in [(signed, unsigned), (unsigned, signed)]:
        check(name, hosts, map(galileo.asarray, hosts))


def test_types_that_numpy_lacks():
    half, brain = (galileo.full(3, 1.5, dtype=t) for t in (galileo.float16, galileo.bfloat16))
    pair = galileo.complex(half, -half)
    results = [half + brain, brain * 2.0, pair * half, pair * brain, abs(pair), brain + 1j]
    names = ["float32", "bfloat16", "complex32", "complex64", "float16", "complex64"]
    assert [x.dtype.name for x in results] == names
    assert_same(pair * half, np.full(3, 2.25 - 2.25j, np.complex64))


@pytest.mark.parametrize("scalar", [True, 3, -2.5, 1 - 2j, np.float64(1.5), np.int8(3)])
@pytest.mark.parametrize("name", ["subtract", "divide", "logical_xor", "greater", "atan2"])
def test_scalars_on_either_side(rng, name, scalar):
    for dtype in STORED:
        x = random(rng, 37, dtype)
        check(name, [x, scalar], [galileo.asarray(x), scalar])
        check(name, [scalar, x], [scalar, galileo.asarray(x)])


def test_operators():
    a, b = np.array([7, -3, 4]), np.array([2, 3, 4])
    x, y = galileo.asarray(a), galileo.asarray(b)
    for name in ["neg", "pos", "abs", "invert"]:
        assert_same(getattr(operator, name)(x), getattr(operator, name)(a))
    updating = ["add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift"]
    for name in [*updating, "rshift", "truediv", "lt", "le", "gt", "ge", "eq", "ne"]:
        function = getattr(operator, f"__{name}__")
        assert_same(function(x, y), function(a, b))
        assert_same(function(3, y), function(3, b))
    for name in updating:
        function, target = getattr(operator, f"__i{name}__"), galileo.asarray(a)
        assert function(target, y) is target
        assert_same(target, function(a.copy(), b))


def test_a_scalar_takes_no_device_memory():
    with galileo.Context() as context:
        x = galileo.ones(10, dtype=galileo.float32)
        x *= 2.5
        assert context.memory_stats().driver_allocations == 1
        assert_same(x, np.full(10, 2.5, np.float32))


def test_an_integer_scalar_must_fit_only_an_integer_type():
    with pytest.raises(OverflowError, match="b is 2147483648, which does not fit i32"):
        galileo.ones(1, dtype=galileo.int32) + 2**31
    assert float(galileo.ones(1, dtype=galileo.float64) * 10**30) == 1e30


def test_out_is_cast_within_a_kind_after_computing(rng):
    a, b = random(rng, (2, 50), np.float64)
    for dtype in [np.float16, np.float32, np.complex128]:
        out = poisoned(50, dtype)
        assert galileo.add(galileo.asarray(a), galileo.asarray(b), out=out) is out
        assert_same(out, (a + b).astype(dtype))
