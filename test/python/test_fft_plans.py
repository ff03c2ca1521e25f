"""Plans that the caller holds, and the memory that transforms take."""

import math

import numpy as np
import pytest

import galileo
from fft_sweep import KINDS, input_of
from support import assert_same, relative_error, scattered, wide


@pytest.mark.parametrize("kind", KINDS)
def test_a_plan_is_its_function_and_outlives_the_caches(rng, kind):
    x = input_of(rng, kind, (149, 6), np.float32, axis=0)
    with galileo.Context() as context:
        given = galileo.asarray(x)
        plan = galileo.fft.Plan(kind, x.shape, given.dtype, s=[149], axes=[0], norm="ortho")
        loaded = context.program_stats()
        context.trim()
        got = plan(given)
        assert context.program_stats() == loaded
        assert (got.shape, got.dtype) == (plan.result_shape, plan.result_dtype)
        assert_same(got, np.asarray(getattr(galileo.fft, kind)(given, n=149, axis=0, norm="ortho")))
        assert relative_error(plan(scattered(rng, x)[0], out=got), wide(got)) < 1e-6


def test_a_plan_refuses_other_inputs():
    plan = galileo.fft.Plan("rfft", (4, 8), galileo.float32)
    with pytest.raises(ValueError, match=r"shape \(4, 9\), but the plan is for \(4, 8\)"):
        plan(galileo.ones((4, 9), dtype=galileo.float32))
    with pytest.raises(TypeError, match="f64, but the plan is for f32"):
        plan(galileo.ones((4, 8), dtype=galileo.float64))
    with pytest.raises(ValueError, match="another context"):
        plan(galileo.ones((4, 8), dtype=galileo.float32, device=galileo.Context()))
    with pytest.raises(ValueError, match="kind is 'dct'"):
        galileo.fft.Plan("dct", 8, galileo.float32)
    with pytest.raises(OverflowError, match="larger than any memory"):
        galileo.fft.Plan("fft", (2**58, 17), galileo.complex64)


@pytest.mark.parametrize(
    "shape", [(8, 64), (2**20,), (3, 45045), (3**13,), (1000, 1000), (2, 2**22)]
)
@pytest.mark.parametrize("kind", KINDS[:4])
@pytest.mark.parametrize("part", [galileo.float16, galileo.float64])
def test_smooth_lengths_take_no_more_scratch_than_their_data(kind, shape, part):
    is_half = part == galileo.float16
    dtype = part if kind == "rfft" else galileo.complex32 if is_half else galileo.complex128
    plan = galileo.fft.Plan(kind, shape, dtype, s=shape[-1:])
    data = math.prod(shape) * (8 if is_half else 16)
    # Half of a spectrum has its middle bins too.
    assert plan.scratch_bytes <= (0.51 * data if "rfft" in kind else data if is_half else 0)
    assert "rfft" in kind or plan.in_place_scratch_bytes <= data


def test_other_lengths_bound_their_scratch_by_going_in_pieces():
    plan = galileo.fft.Plan("fft", (2**16, 40009), galileo.complex64)
    assert 0 < plan.scratch_bytes <= 2**28


@pytest.mark.parametrize(("length", "is_in_place"), [(2**17, True), (40009, False)])
def test_the_scratch_that_a_plan_states_is_what_a_call_takes(length, is_in_place):
    with galileo.Context() as context:
        x, y = (galileo.ones(length, dtype=galileo.complex64) for _ in "xy")
        plan = galileo.fft.Plan("fft", length, x.dtype)
        context.trim()
        plan(x, out=x if is_in_place else y)
        stated = plan.in_place_scratch_bytes if is_in_place else plan.scratch_bytes
        assert 0 < stated <= context.memory_stats().pooled_bytes <= 1.25 * stated


def test_the_tables_of_many_lengths_do_not_pile_up():
    with galileo.Context() as context:
        x, used = galileo.ones(2, dtype=galileo.complex64), []
        for lengths in [range(3000, 3150), range(3150, 3450)]:
            for length in lengths:
                galileo.fft.fft(x, n=length)
            used.append(context.memory_stats().used_bytes)
        assert used[1] < 1.5 * used[0]
