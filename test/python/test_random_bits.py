"""The random kernels against a reference for their bits, on any layout and any device."""

import hashlib
import pickle
import threading

import numpy as np
import pytest

import galileo
import philox
from accuracy import ulps
from galileo.random import default_rng
from references import PI
from support import FLOATS, INTEGERS, assert_same, poisoned, scattered, wide

# The position's low word carries within the first packet.
STATE = {"seed": 0x0123456789ABCDEF, "stream": 0xFEDCBA9876543210, "position": 2**32 - 3}


def at(state, device=None):
    generator = default_rng(0, device=device)
    generator.bit_generator.state = state
    return generator


def unsigned(dtype):
    return f"u{np.dtype(dtype).itemsize}"


@pytest.mark.parametrize(("counter", "key", "expected"), philox.VECTORS)
def test_the_published_vectors(counter, key, expected):
    position, stream, seed = np.array([*counter, *key], "u4").view("u8").tolist()
    state, expected = {"seed": seed, "stream": stream, "position": position}, np.uint32(expected)
    assert_same(philox.words(state, 4, "u4"), expected)
    assert_same(at(state).integers(2**32, size=4, dtype="u4"), expected)
    assert_same(at(state).integers(2**64, size=2, dtype="u8"), expected.view("u8"))
    child = at(state).spawn(1)[0].bit_generator.state
    assert [child["seed"], child["stream"]] == expected.view("u8").tolist()


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("count", [0, 1, 3, 4, 63, 64, 65, 2047, 2049, 300_001])
def test_uniform_numbers_are_the_top_bits(dtype, count):
    generator, info = at(STATE), np.finfo(dtype)
    bits = philox.words(STATE, count, unsigned(dtype)) >> (info.bits - info.nmant - 1)
    assert_same(generator.random(count, dtype), bits.astype(dtype) * info.epsneg)
    blocks = -(-count * info.bits // 128)
    assert generator.bit_generator.state["position"] == STATE["position"] + blocks


def open_uniform(bits, dtype):
    u = (wide(bits.astype(dtype)) + 0.5) / wide(2) ** np.finfo(dtype).bits
    return wide(np.minimum(u.astype(dtype), 1 - np.finfo(dtype).epsneg))


@pytest.mark.parametrize("dtype", FLOATS)
def test_the_transforms_are_accurate(dtype):
    bits = philox.words(STATE, 200_000, unsigned(dtype))
    exponentials = -np.log(open_uniform(bits, dtype))
    assert ulps(at(STATE).standard_exponential(bits.size, dtype), exponentials).max() <= 2

    radius, turn = np.sqrt(2 * exponentials[::2]), bits[1::2]
    angle = open_uniform(turn >> 3 << 3, dtype) * PI / 4
    point = np.where(turn & 4, [np.sin(angle), np.cos(angle)], [np.cos(angle), np.sin(angle)])
    normals = (radius * np.where([turn & 1, turn & 2], -point, point)).T.ravel()
    assert ulps(at(STATE).standard_normal(bits.size, dtype), normals).max() <= 4


@pytest.mark.parametrize("dtype", [bool, *INTEGERS])
def test_integers_are_lemires(dtype):
    least, most = (0, 1) if dtype is bool else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    drawn, whole = "u8" if np.dtype(dtype).itemsize == 8 else "u4", most - least + 1
    # Just over half the range is where most draws are rejected.
    for size in {1, 2, whole // 3 + 1, whole // 2 + 1, whole - 1, whole}:
        low = most + 1 - size
        expected = [low + n for n in philox.integers(STATE, 301, size, drawn)]
        assert_same(at(STATE).integers(low, most + 1, 301, dtype), np.array(expected, dtype))
        assert_same(at(STATE).integers(low, most, 301, dtype, True), np.array(expected, dtype))


@pytest.mark.parametrize("size", [1, 6, 2**63 + 1, 2**64])
def test_integers_with_bounds_of_their_own_take_a_block_each(size):
    expected = np.array(philox.integers(STATE, 202, size, "u8")[::2], "u8")
    high = np.full(101, size - 1, "u8")
    assert_same(at(STATE).integers(0, high, dtype="u8", endpoint=True), expected)


def test_narrow_integers_are_the_same_across_the_pieces_that_they_are_drawn_in():
    count = 2**22 + 5
    wider = at(STATE).integers(-100, 100, count, "i4")
    assert_same(at(STATE).integers(-100, 100, count, "i1"), np.asarray(wider).astype("i1"))


@pytest.mark.parametrize("dtype", FLOATS)
def test_any_output_gets_the_same_numbers_and_nothing_around_it_changes(rng, dtype):
    for start in range(5):
        whole = poisoned(200, dtype)
        at(STATE).standard_normal(out=whole[start : 131 + 2 * start])
        expected = np.full(200, np.nan, dtype)
        expected[start : 131 + 2 * start] = np.asarray(
            at(STATE).standard_normal(131 + start, dtype)
        )
        assert_same(whole, expected)
    for _ in range(5):
        out, base, twin, host = scattered(rng, np.zeros((3, 5, 17), dtype))
        assert at(STATE).standard_gamma(2.5, out=out) is out
        twin[...] = np.asarray(at(STATE).standard_gamma(2.5, (3, 5, 17), dtype))
        assert_same(base, host)


def test_an_output_may_be_a_parameter():
    shapes = galileo.arange(1.0, 200.0)
    expected = np.asarray(at(STATE).standard_gamma(shapes[::-1]))
    assert_same(at(STATE).standard_gamma(shapes[::-1], out=shapes), expected)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("normal", (1.7, 0.3)), ("uniform", (-3, 7)), ("poisson", (33.3,)), ("binomial", (99, 0.7))],
)
def test_arrays_of_parameters_give_what_numbers_give(name, parameters):
    expected = np.asarray(getattr(at(STATE), name)(*parameters, (7, 33)))
    for shape in [(1,), (33,), (7, 1), (7, 33)]:
        arrays = [galileo.full(shape, x) for x in parameters]
        assert_same(getattr(at(STATE), name)(*arrays, (7, 33)), expected)


def digests(device):
    """One for each kernel."""
    calls = {
        "uniform f32": lambda g: g.uniform(-0.3, 1.7, 5001, "f4"),
        "normal f32": lambda g: g.normal(0.3, 1.7, 5001, "f4"),
        "exponential f32": lambda g: g.exponential(1.7, 5001, "f4"),
        "uniform f64": lambda g: g.uniform(-0.3, 1.7, 5001, "f8"),
        "normal f64": lambda g: g.normal(0.3, 1.7, 5001, "f8"),
        "exponential f64": lambda g: g.exponential(1.7, 5001, "f8"),
        "u32": lambda g: g.integers(3 * 2**30, size=5001, dtype="u4"),
        "i64": lambda g: g.integers(-(2**62), 2**63, 5001),
        "each": lambda g: g.integers(np.arange(5001, dtype="u8"), 3 * 2**62, dtype="u8"),
        "gamma": lambda g: g.standard_gamma(np.arange(5001) / 999),
        "poisson": lambda g: g.poisson(np.arange(5001) / 99),
        "binomial": lambda g: g.binomial(77.0, np.arange(5001) / 5000),
    }
    arrays = {name: np.asarray(call(at(STATE, device))) for name, call in calls.items()}
    return {name: hashlib.sha256(x.tobytes()).hexdigest()[:12] for name, x in arrays.items()}


# The other tests say why these numbers are right. This says that they never vary.
DIGESTS = {
    "uniform f32": "b846715a8aeb",
    "normal f32": "c749403d0a80",
    "exponential f32": "2006f6f356c7",
    "uniform f64": "bacc4787cdd8",
    "normal f64": "e21a8b4ed415",
    "exponential f64": "f0e1f1bbede6",
    "u32": "d380bc25851c",
    "i64": "35b6738c57f2",
    "each": "954fbb478224",
    "gamma": "9724852f8c5a",
    "poisson": "0e4e8f1fe3a0",
    "binomial": "14680e907fd3",
}


def test_the_bits_are_those_of_every_other_device():
    assert digests(None) == DIGESTS


def test_a_saved_state_goes_on_alike():
    for generator in (default_rng(5), galileo.random.RandomState(5)):
        generator.normal(size=9)
        twin = pickle.loads(pickle.dumps(generator))
        assert_same(twin.normal(size=9), np.asarray(generator.normal(size=9)))


def test_a_call_that_fails_does_not_move_the_state():
    generator = at(STATE)
    with pytest.raises(ValueError, match="a Poisson mean that n and p give"):
        generator.negative_binomial(5, 1e-20, 9)
    with pytest.raises(MemoryError):
        generator.random((10**9, 10**9))
    assert generator.bit_generator.state.items() >= STATE.items()


def test_threads_that_share_a_generator_take_different_blocks():
    generator, found = at(STATE), []

    def draw():
        found.extend(np.asarray(generator.integers(2**64, size=2, dtype="u8")) for _ in range(200))

    threads = [threading.Thread(target=draw) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert_same(np.sort(found, None), np.sort(philox.words(STATE, 1600, "u8")))
