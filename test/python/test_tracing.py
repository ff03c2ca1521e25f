"""`galileo.fuse` as a Python decorator: when it traces, what it takes, updates and refuses."""

import gc
import math
import pickle
import threading
import time
import weakref
from collections import namedtuple

import numpy as np
import pytest

import galileo as g
from support import assert_close, assert_same, poisoned, random


@g.fuse
def chain(a, b):
    """Five ops."""
    return g.tanh(a * b + 1) * 0.5 - a


def adam(weights, m, v, gradient, step, rate=1e-3, betas=(0.9, 0.999)):
    m *= betas[0]
    m += (1 - betas[0]) * gradient
    v[...] = betas[1] * v + (1 - betas[1]) * gradient**2
    weights -= rate * m / (1 - betas[0] ** step) / (g.sqrt(v / (1 - betas[1] ** step)) + 1e-8)


def counting(function):
    """The fused function, and a list that grows whenever it is traced."""
    traces = []
    return g.fuse(lambda *all, **named: traces.append(1) or function(*all, **named)), traces


def agrees(function, *hosts):
    """The fused function returns, and leaves in its arguments, what the plain one does."""
    ours, theirs = ([g.asarray(host) for host in hosts] for _ in range(2))
    got, expected = g.fuse(function)(*ours), function(*theirs)
    for x, y in zip([got, *ours], [expected, *theirs], strict=True):
        assert x is None if y is None else assert_close(x, np.asarray(y)) is None


@pytest.fixture
def x():
    return g.asarray(np.array([1, -2, 3, 4], np.float32))


def test_a_chain_is_one_launch_and_looks_like_its_function(x):
    assert chain.launches(x, x) == 1
    assert_same(chain(x, b=x), np.asarray(chain.__wrapped__(x, x)))
    assert (chain.__name__, chain.__doc__) == ("chain", "Five ops.")
    assert pickle.loads(pickle.dumps(chain)) is chain
    assert_same(pickle.loads(pickle.dumps(g.fuse(g.add)))(x, 1), np.asarray(x + 1))


def test_it_is_traced_once_for_each_signature(x):
    fused, traces = counting(lambda a, k: a * k + 1)
    for array, number in [(x, 2.0), (x[1:], 0.0), (x[::2], -0.0), (x + 1, math.nan)]:
        assert_same(fused(array, number), np.asarray(array * number + 1))
    assert len(traces) == 1
    for array, number in [(x.astype(g.int8), 2), (x, 1j), (x[None], 2.0), (x, np.float64(2))] * 2:
        assert_same(fused(array, number), np.asarray(array * number + 1))
    assert len(traces) == 5


def test_a_trace_that_asked_for_a_shape_or_a_number_is_kept_for_that_answer(x):
    fused, traces = counting(lambda a, k: a / len(a) + (math.sqrt(k) if k > 0 else k))
    for array, k in [(x, 4.0), (x, -1.0), (x, -2.0), (x, 9.0), (x[:2], 4.0), (x, 4.0)]:
        assert_same(fused(array, k), np.asarray(array / len(array) + (k**0.5 if k > 0 else k)))
    assert len(traces) == 4


def test_adam_updates_its_state_in_one_launch(rng):
    hosts = [abs(random(rng, (33, 70), np.float32)) for _ in range(4)]
    (fused, traces), (ours, theirs) = counting(adam), ([*map(g.asarray, hosts)] for _ in range(2))
    for step in range(1, 5):
        assert fused(*ours, step, rate=0.1 / step, betas=(0.8, 0.9)) is None
        adam(*theirs, step, rate=0.1 / step, betas=(0.8, 0.9))
    assert (len(traces), fused.launches(*ours, 1)) == (1, 1)
    for got, expected in zip(ours, theirs, strict=True):
        assert_same(got, np.asarray(expected))


def test_outputs_may_overlap_the_arguments(rng):
    host, fused = random(rng, 5000, np.float32), g.fuse(lambda a, b: (a * 2 + b, a - b))
    for places in [(0, 1, 1, 0), (0, 0, 1, 2), (1, 2, 0, 3), (0, 1, 3, 3)]:
        whole, expected = g.asarray(host), host.copy()
        keys = [[np.s_[:2000], np.s_[2000:4000], np.s_[7:2007], np.s_[:2999:-1]][i] for i in places]
        a, b, first, second = (whole[key] for key in keys)
        got = fused(a, b, out=(first, second))
        assert got[0] is first
        expected[keys[2]], expected[keys[3]] = fused.__wrapped__(host[keys[0]], host[keys[1]])
        assert_same(whole, expected)


def test_out_may_be_wider_or_partly_given(x):
    out = poisoned(4, np.complex128)
    new, same = g.fuse(lambda a: (a + 1, a))(x, out=[None, out])
    assert same is out
    assert (new.tolist(), out.tolist()) == ([2, -1, 4, 5], x.tolist())
    own = g.fuse(lambda a, out: g.add(a * a, 1, out=out))
    assert own(x, out=out) is out
    assert out.tolist() == [2, 5, 10, 17]


def masked(a, b):
    c = a * b
    c[c > 1] = 0
    a[b < 0] = 7
    b[:] = 3
    return c


def parts(a, b):
    z = g.complex(a, b)
    before = z.real
    z *= 1j
    z.imag += 2
    return before * abs(z)


def accumulated(a, b):
    total = g.zeros_like(a)
    for k in range(3):
        total += a**k * b[0]
    return np.where(total > 0, np.exp(-total), np.ones_like(b)).clip(0.1, 0.9)


def stencil(a, b):
    a[1:-1] += b[2:] - 2 * b[1:-1] + b[:-2]


def softmax(a, b):
    e = g.exp(a - a.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True) + b.T.T[:, None, 0] + a.mean() * b.std(axis=0)


def nested(a, b):
    return chain(chain(a, b, out=b), a.astype(g.float16)) * np.float32(2) + np.arange(
        6, dtype=np.int8
    )


@pytest.mark.parametrize("function", [masked, parts, accumulated, stencil, softmax, nested])
def test_it_does_what_the_plain_function_does(rng, function):
    agrees(function, *[random(rng, (5, 6), np.float32) for _ in range(2)])


def test_containers_in_and_out(x):
    Pair = namedtuple("Pair", "low high")
    fused = g.fuse(lambda p, by, name: {name: Pair(p.low + by["k"], p.high), "k": by["k"] * 2})
    result = fused(Pair(x, y := x + 1), {"k": 2}, "pair")
    assert result["pair"].high is y
    assert (result["pair"].low.tolist(), result["k"]) == ([3, 0, 5, 6], 4)
    assert chain(x, np.zeros(4, np.float32)).tolist() == chain(x, x * 0).tolist()


def test_a_method_reads_its_objects_arrays_at_each_call(x):
    class Layer:
        weights = g.ones(4, dtype=g.float32)

        @g.fuse
        def apply(self, a):
            return a * (self.weights + 1), g.arange(2)

    layer = Layer()
    first, constant = layer.apply(x)
    layer.weights += 1
    constant += 5
    assert first.tolist() == [2, -4, 6, 8]
    assert [each.tolist() for each in layer.apply(x)] == [[3, -6, 9, 12], [0, 1]]


def test_it_keeps_no_argument_alive():
    gc.disable()
    try:
        fused, array = g.fuse(lambda a: a[1:] * 2 + 1), g.ones(5)
        fused(array)
        alive = weakref.ref(array)
        del array
        assert alive() is None
    finally:
        gc.enable()


def test_tracing_leaves_other_threads_alone(x):
    seen = []

    def function(a):
        thread = threading.Thread(target=lambda: seen.append((x + 1).tolist()))
        thread.start()
        thread.join()
        return a + 1

    assert [g.fuse(function)(x).tolist()] == seen


def shifted(a):
    a[1:] += 1
    return a * 2


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda a: a if a.sum() > 0 else -a, TypeError, "cannot read or branch.*galileo.where"),
        (lambda a: max(a, 0), TypeError, "cannot read or branch"),
        (lambda a: math.sin(a[0]), TypeError, "cannot read or branch"),
        (np.asarray, TypeError, "cannot read or branch"),
        (g.fft.fft, TypeError, "takes elementwise ops"),
        (lambda a: (a + 1)[1:], TypeError, "views of its arguments"),
        (lambda a: a + g.eye(4) @ g.ones(4), TypeError, "takes elementwise ops"),
        (lambda a: g.add(a, 1, out=g.zeros(4)), TypeError, "updates only"),
        (shifted, ValueError, "another view"),
        (lambda a: a + a[1:], ValueError, r"add cannot broadcast.*\(4,\) and \(3,\)"),
        (lambda a: g.add(a, 1j, out=a), TypeError, "cannot hold"),
        (lambda a: (a + 1) << 1, TypeError, "bitwise_left_shift is not defined for f32"),
        (lambda a: (g.add(a, 1, out=a), a.astype(g.int8) + 300), OverflowError, "300"),
    ],
)
def test_what_cannot_be_fused_is_refused_and_changes_nothing(x, function, error, words):
    with pytest.raises(error, match=words):
        g.fuse(function)(x)
    assert (x + 0).tolist() == [1, -2, 3, 4]


def test_bad_calls(x):
    with pytest.raises(TypeError, match="needs a Galileo array"):
        chain(1.0, np.ones(2))
    with pytest.raises(TypeError, match="hashable"):
        chain(x, {1})
    with pytest.raises(ValueError, match="returns 1 arrays, and out has 2"):
        chain(x, x, out=(x, x))
    with pytest.raises(ValueError, match=r"out has shape \(3,\)"):
        chain(x, x, out=x[1:])
    with pytest.raises(ValueError, match="context"):
        chain(x, g.ones(4, device=g.Context()))
    leaked = []
    g.fuse(lambda a: leaked.append(a + 1))(x)
    with pytest.raises(TypeError, match="stood for another"):
        leaked[0] + 1


def test_an_endless_expression_is_refused_at_its_limit(x):
    def endless(a):
        while time.monotonic() < deadline:
            a = a + a

    deadline = time.monotonic() + 60
    with pytest.raises(ValueError, match="at most 1024 nodes"):
        g.fuse(endless)(x)


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: g.tril(a * b, k=1) - g.triu(a, k=-1),
        lambda a, b: g.diff(a, axis=0) * g.linalg.trace(b, offset=1),
        lambda a, b: g.linalg.outer(a[0], b[:, 1] + 1),
        lambda a, b: g.linalg.matrix_norm(a * b, ord=-1) + g.linalg.matrix_norm(b),
        lambda a, b: g.add(*g.meshgrid(a[0], b[1])) * g.linalg.matrix_power(a, 0),
        lambda a, b: g.tile(g.moveaxis(a, 0, 1), (1, 1, 1)) + g.squeeze(b[None], 0),
    ],
)
def test_composed_ops_agree_inside_and_outside(rng, function):
    agrees(function, *[random(rng, (5, 5), np.float32) for _ in range(2)])
