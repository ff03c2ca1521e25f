"""Permutations, shuffles and samples, with fixed seeds."""

from collections import Counter

import numpy as np
import pytest
import scipy.stats

import galileo
import philox
from support import assert_same


def assert_follows(outcomes, chances):
    """Pearson's test, with a bound that a right generator misses once in 10,000 seeds."""
    counts = Counter(map(tuple, outcomes))
    assert counts.keys() == chances.keys()
    expected = [chances[key] * len(outcomes) for key in counts]
    assert scipy.stats.chisquare([*counts.values()], expected).pvalue > 1e-4


def test_a_permutation_is_the_order_of_the_generators_words():
    rng = galileo.random.default_rng(5)
    words = philox.words(rng.bit_generator.state, 70_001, "u8")
    assert_same(rng.permutation(70_001), np.argsort(words))


def test_every_order_is_equally_likely():
    rows = galileo.broadcast_to(galileo.arange(4), (24_000, 4))
    orders = galileo.random.default_rng(1).permuted(rows, axis=1).tolist()
    distinct = {*map(tuple, orders)}
    assert {tuple(sorted(order)) for order in distinct} == {(0, 1, 2, 3)}
    assert_follows(orders, dict.fromkeys(distinct, 1 / 24))


def test_a_shuffle_moves_whole_slices_in_place():
    x, items = galileo.arange(600).reshape(20, 30), list("abcdefgh")
    order = np.asarray(galileo.random.default_rng(2).permutation(30))
    galileo.random.default_rng(2).shuffle(x, axis=1)
    assert_same(x, np.arange(600).reshape(20, 30)[:, order])
    galileo.random.RandomState(2).shuffle(items)
    assert items != sorted(items) == list("abcdefgh")


def test_a_choice_follows_its_probabilities():
    rng, p = galileo.random.default_rng(3), [0, 0.5, 0, 0.125, 0.375, 0]
    assert_follows(rng.choice(6, (50_000, 1), p=p).tolist(), {(1,): 0.5, (3,): 0.125, (4,): 0.375})
    assert_follows(rng.choice([7, 9], (9000, 1)).tolist(), {(7,): 0.5, (9,): 0.5})
    pairs = [rng.choice(6, 2, False, p).tolist() for _ in range(2000)]
    chances = {(a, b): p[a] * p[b] / (1 - p[a]) for a in (1, 3, 4) for b in (1, 3, 4) if a != b}
    assert_follows(pairs, chances)


@pytest.mark.parametrize(("count", "size"), [(5000, 5000), (100_000, 6000), (10**15, 5000)])
def test_a_sample_without_replacement_is_distinct_and_in_no_order(count, size):
    sample = np.asarray(galileo.random.default_rng(4).choice(count, size, replace=False))
    assert np.unique(sample).size == size
    assert 0 <= sample.min() <= sample.max() < count
    assert scipy.stats.kstest(sample[:1000] / count, "uniform").pvalue > 1e-4


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((0, 1), "from 0 values"),
        ((3, 4, False), "without replacement"),
        ((3, 2, False, [0, 1, 0]), "from 1 values"),
        ((2, 1, True, [0.5, 0.6]), "add up to 1.1"),
        ((2, 1, True, [-1, 2]), "not negative"),
        ((2, 1, True, [np.nan, 1]), "NaN"),
        ((2, 1, True, [1]), "for 2 values"),
    ],
)
def test_a_refused_choice_leaves_the_generator_alone(arguments, words):
    rng = galileo.random.default_rng(0)
    with pytest.raises(ValueError, match=words):
        rng.choice(*arguments)
    assert rng.bit_generator.state["position"] == 0
