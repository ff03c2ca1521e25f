"""A fused function does what the plain one does when arguments alias, or it asks what they are."""

import dataclasses
import functools
import numbers
import pickle

import numpy as np
import pytest

import galileo as g
from support import assert_same


def update_then_read(a, b):
    a += 10
    return a + b


def update_both(a, b):
    a *= 2
    b[...] = b + 1
    return a - 1


def overwrite_both(a, b):
    a[...], b[...] = 1, 2
    return a * 3


def read_then_update(a, b):
    c = a * b
    a += b
    return c


def asks_identity(a, b):
    return a + 1 if a is b else a - b


PAIRS = {
    "apart": lambda x: (x[:4], x[4:]),
    "columns": lambda x: (x[::2], x[1::2]),
    "twice": lambda x: (x, x),
    "equal views": lambda x: (x[:4], x[:4]),
    "shifted": lambda x: (x[1:], x[:-1]),
    "reversed": lambda x: (x, x[::-1]),
    "one element": lambda x: (x, x[3:4]),
}


@pytest.mark.parametrize(
    "function", [update_then_read, update_both, overwrite_both, read_then_update, asks_identity]
)
def test_one_fused_function_serves_every_aliasing(function):
    fused = g.fuse(function)
    for name, pair in [*PAIRS.items()] * 2:
        x, host = g.arange(8.0), np.arange(8.0)
        assert_same(fused(*pair(x)), function(*pair(host)))
        assert x.tolist() == host.tolist(), name


def test_only_a_real_overlap_gives_up_the_single_launch():
    x, fused = g.arange(8.0), g.fuse(update_then_read)
    assert [fused.launches(*PAIRS[name](x)) for name in ("apart", "twice")] == [1, 1]
    assert fused.launches(*PAIRS["columns"](x)) < 3
    with pytest.raises(ValueError, match="would not be fused"):
        fused.launches(*PAIRS["shifted"](x))


def test_an_update_shows_in_a_captured_array_and_comes_before_out():
    weights = g.ones(2)
    fused = g.fuse(lambda a: update_then_read(a, weights))
    assert [fused(x).tolist() for x in (g.ones(2), weights)] == [[12, 12], [22, 22]]
    x = g.ones(2)
    assert g.fuse(update_then_read)(x, 5.0, out=x) is x
    assert x.tolist() == [16, 16]


def test_views_of_one_argument_that_lie_apart_may_both_be_updated():
    def step(p):
        p[:, 1] += 1
        p[:, 0] += p[:, 1]

    g.fuse(step)(p := g.ones((2, 2)))
    assert p.tolist() == [[3, 2], [3, 2]]


def test_an_assignment_that_would_happen_only_once_is_refused():
    captured = g.zeros(2)

    def fills(a, is_late):
        own = g.zeros(2)
        early = a + own if is_late else a
        own[0] = 5
        return early + own

    assert g.fuse(fills)(g.ones(2), False).tolist() == [6, 1]
    for function in (lambda a: fills(a, True), lambda a: captured.__setitem__(0, 1)):
        with pytest.raises(TypeError, match="updates only"):
            g.fuse(function)(g.ones(2))
    assert captured.tolist() == [0, 0]


def is_int(k):
    return type(k) is int


@functools.singledispatch
def dispatched(k):
    return False


dispatched.register(int, lambda k: True)


@pytest.mark.parametrize(
    "question",
    [
        lambda k: isinstance(k, int),
        lambda k: isinstance(k, float | complex),
        lambda k: isinstance(k, numbers.Integral),
        lambda k: isinstance(k, np.floating),
        lambda k: isinstance(k * 2, int),
        lambda k: isinstance(2 ** (k - 3), int),
        lambda k: np.isscalar(k),
        lambda k: np.asarray(k).dtype.kind == "i",
        lambda k: type(k) is float,
        is_int,
        dispatched,
        lambda k: float(k).is_integer(),
        lambda k: hasattr(k, "bit_length") and k.bit_length() == 2,
        lambda k: f"{k}" == "2",
        lambda k: divmod(k, 2)[1] == 0,
    ],
)
def test_a_number_answers_as_itself(question):
    def function(a, k):
        return a + k if question(k) else a - k

    x, fused = g.ones(2), g.fuse(function)
    for k in (2, 5, 2.0, 2.5, np.float32(2), 2):
        assert_same(fused(x, k), np.asarray(function(x, k)))


def test_a_number_is_an_array_where_one_is_needed():
    fused = g.fuse(lambda a, k: g.where([True, False], a * g.sqrt(k), [0, 7]))
    assert [fused(g.ones(2), k).tolist() for k in (4.0, 9.0)] == [[2, 7], [3, 7]]


def test_a_function_without_a_module_is_refused_by_pickle_itself():
    with pytest.raises(pickle.PicklingError):
        pickle.dumps(g.fuse(eval("lambda a: a", {})))


def test_an_update_shows_in_numpy_memory_that_is_shared():
    fused, context = g.fuse(update_then_read), g.Context("cpu", jit=True)
    host, x = np.ones(3), g.ones(3, device=context)
    assert fused(g.from_dlpack(host, device=context), host[::-1]).tolist() == [22] * 3
    assert fused(x, np.from_dlpack(x)).tolist() == [22] * 3
    assert fused.launches(x, np.ones(3)) == 1


def test_a_reused_trace_keeps_the_shape_of_what_is_assigned_to():
    def function(a, k):
        t = a * 1
        t[...] = k
        a[...] = k
        return t.sum()

    fused = g.fuse(function)
    assert [float(fused(g.ones(3), g.ones(size))) for size in (3, 1, 3)] == [3, 3, 3]
    with pytest.raises(ValueError, match="broadcast"):
        fused(g.ones(3), g.ones(4))
    with pytest.raises(IndexError, match="mask"):
        g.fuse(lambda a, m: a.__setitem__(m > 0, 0))(g.ones((3, 3)), g.ones((1, 3)))


@pytest.mark.parametrize("numbers", [(0, 2, 0), (2, 0, 4)])
def test_a_caught_exception_is_not_part_of_the_trace(numbers):
    def function(a, k):
        try:
            return a * (1 / k)
        except ZeroDivisionError:
            return a * 0

    fused = g.fuse(function)
    assert [float(fused(g.ones(()), k)) for k in numbers] == [k and 1 / k for k in numbers]


@dataclasses.dataclass(frozen=True)
class Setting:
    step: float

    @staticmethod
    def is_int(k):
        return type(k) is int


def test_equal_settings_of_other_types_have_their_own_traces():
    x, fused = g.full(1, 100, dtype=g.int8), g.fuse(lambda a, by: a + by.step)
    assert [fused(x, Setting(step)).item() for step in (100, 100.0)] == [-56, 200]


def test_type_is_found_in_a_method_and_in_an_argument():
    by_name = g.fuse(lambda a, k: a + Setting.is_int(k))
    by_argument = g.fuse(lambda a, k, ask: a + ask(k))
    for k in (2, 2.0):
        assert (
            by_name(g.ones(()), k).item()
            == by_argument(g.ones(()), k, is_int).item()
            == 1 + is_int(k)
        )


def test_a_copy_has_views_until_something_changes():
    def late(a):
        copy = a.copy()
        a += 1
        return copy[1:] + 0

    def written(a):
        copy = a.copy()
        copy[1:] += 1
        return copy

    x = g.arange(6.0).reshape(3, 2)
    assert g.fuse(lambda a: a.ravel()[1:] + 1)(x[:, 1]).tolist() == [4, 6]
    assert g.fuse(lambda a: g.meshgrid(a, a)[0].T + 1)(x[0]).tolist() == [[1, 1], [2, 2]]
    for function in (late, written):
        with pytest.raises(TypeError, match="a fused function"):
            g.fuse(function)(x)
