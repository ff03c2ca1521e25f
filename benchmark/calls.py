"""What small calls from Python cost on the CPU, beside NumPy's."""

import statistics
import timeit
from typing import Any

import numpy as np

import galileo

# The most that each may cost, in units of NumPy's `x + x` on 1000 floats.
SMALL = {"x + x": 5, "x[1:]": 4, "m[3, 4]": 4, "m[2, 1:] = 1": 5, "wait()": None}
MEDIUM = ("y + y", "xp.exp(y)", "y.sum()")
ROUNDS = 101


def _ratio(first: timeit.Timer, second: timeit.Timer, calls: int) -> float:
    """The median over alternating rounds of the first's time over the second's."""
    return statistics.median(first.timeit(calls) / second.timeit(calls) for _ in range(ROUNDS))


def measure() -> dict[str, dict[str, float]]:
    """The cost of each small call in units, and the speed of each medium one with its wait."""
    rng, shapes = np.random.default_rng(1), {"x": (1000,), "m": (30, 30), "y": (100_000,)}
    theirs: dict[str, Any] = {name: rng.random(shape, "f4") for name, shape in shapes.items()}
    ours: dict[str, Any] = {name: galileo.asarray(values) for name, values in theirs.items()}
    theirs |= {"xp": np}
    ours |= {"xp": galileo, "wait": galileo.synchronize}
    for call in MEDIUM:
        np.testing.assert_allclose(np.asarray(eval(call, ours)), eval(call, theirs), rtol=1e-5)
    unit = timeit.Timer("x + x", globals=theirs)
    units = {call: _ratio(timeit.Timer(call, globals=ours), unit, 1000) for call in SMALL}
    speeds = {
        call: _ratio(
            timeit.Timer(call, globals=theirs), timeit.Timer(f"{call}; wait()", globals=ours), 100
        )
        for call in MEDIUM
    }
    return {"units": units, "medium": speeds}
