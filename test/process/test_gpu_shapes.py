"""A few GPU-shaped kernels on the CPU's driver. slow/test_checkers.py has a larger sample."""

import numpy as np
import pytest

import galileo
from support import assert_close, random


@pytest.fixture(scope="module")
def context():
    return galileo.Context("cpu", style="gpu", jit=True)


@pytest.mark.parametrize(
    "call",
    [
        "x[1:, 3:] + x.T[1:, 3:]",
        "np.take(x, [-1, 3], axis=1)",
        "np.sum(x[:, 1:], axis=0)",
        "np.cumsum(x, axis=1)",
        "np.fft.fft(x[:5, :64].astype('c8'))",
        "np.convolve(x.ravel(), x[0, :11])",
        "x[:70] @ x",
        "np.sort(x, axis=None)",
        "x[x > 0]",
        "np.histogram(x, 7, (-1, 1))[0]",
    ],
)
def test_one_op_of_each_family(rng, context, call):
    a = random(rng, (131, 131), "f4")
    got, expected = (
        eval(call, {"np": np, "x": x}) for x in (galileo.asarray(a, device=context), a)
    )
    assert_close(got, expected, slack=64)
    assert context.program_stats().embedded == 0
