"""Each op gives the same bits whether the queue fuses it or not, for any bits in its operands."""

import itertools

import numpy as np
import pytest

import galileo
from galileo._numbers import BINARY, UNARY
from random_programs import bits
from support import STORED

DTYPES = [*(galileo.empty(0, dtype=t).dtype for t in STORED), galileo.bfloat16, galileo.complex32]
CONTEXTS = {mode: galileo.Context(fusion=mode) for mode in ("always", "off")}
ONLY_MOVE = ["negative", "conj", "real", "imag", "copysign", "where", "clip to numbers", "fill"]
SPECIAL = [0.0, -0.0, 1, -1, 0.5, 2, -3, np.inf, -np.inf, np.nan, -np.nan, 1e-40, 1e30, 7e4]


def operands(dtype):
    """Two arrays of bytes, with random bits, usual numbers and each pair of special ones."""
    rng = np.random.default_rng(5)
    pairs = np.array(list(itertools.product(SPECIAL, repeat=2))).T
    for special in pairs:
        values = np.concatenate([special, rng.standard_normal(300) * 3, rng.uniform(0, 99, 99)])
        if "complex" in str(dtype):
            values = np.stack([values, rng.permutation(values)], -1).view("c16")[:, 0]
        typed = galileo.asarray(values, device=CONTEXTS["off"]).astype(dtype)
        raw = rng.integers(0, 256, 2000 * dtype.itemsize, "u1")
        yield np.concatenate([np.asarray(typed.view(galileo.uint8)), raw])


def functions(dtype):
    for name in UNARY:
        yield name, lambda x, _, name=name: getattr(galileo, name)(x)
    for name in BINARY:
        f = getattr(galileo, name)
        yield name, f
        for number in (True, 3, 0.0, -0.3, np.nan, 0.1 - 2j):
            yield (name, number), lambda x, _, f=f, number=number: f(x, number)
            yield (number, name), lambda x, _, f=f, number=number: f(number, x)
    for other in DTYPES:
        yield other, lambda x, _, other=other: x.astype(other)
        yield (other, "and on"), lambda x, y, other=other: x.astype(other) * y
    yield "where", lambda x, y: galileo.where(x != 0, x, y)
    yield "where of results", lambda x, y: galileo.where(y, x * y, dtype.itemsize > 1)
    yield "clip", lambda x, y: galileo.clip(x, y, y * y)
    yield "clip to numbers", lambda x, _: galileo.clip(x, 0, 1)
    yield "fill", lambda x, _: galileo.full_like(x, 1)


def results(context, dtype, hosts):
    x, y = (galileo.asarray(host, device=context).view(dtype) for host in hosts)
    found = {}
    for name, function in functions(dtype):
        try:
            result = function(x, y)
        except (TypeError, ValueError, OverflowError):
            continue
        # The copy that this makes gives the op something to be fused with.
        found[str(name)] = bits(
            result, with_nans=isinstance(name, galileo.DType) or name in ONLY_MOVE
        )
    return found


@pytest.mark.filterwarnings("ignore:a cast from complex")
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_every_op_on_any_bits(dtype):
    hosts, before = list(operands(dtype)), CONTEXTS["always"].launch_stats()
    fused, separate = (results(context, dtype, hosts) for context in CONTEXTS.values())
    assert fused.keys() == separate.keys()
    assert [name for name in fused if fused[name] != separate[name]] == []
    after = CONTEXTS["always"].launch_stats()
    assert after.launches - before.launches < after.calls - before.calls
