"""einsum against NumPy's, on equations drawn at random and on those that stress its planning."""

import numpy as np
import pytest

import galileo
from support import assert_same, poisoned, random, relative_error, scattered, wide


def draw(rng):
    """Subscripts and shapes, with repeated labels, broadcasting and an ellipsis."""
    sizes = dict(zip("abcdEF", rng.choice([1, 2, 3, 4, 5], 6), strict=True))
    batch, words, shapes = rng.choice([2, 3], rng.integers(3)), [], []
    for _ in range(rng.choice([1, 2, 2, 2, 3, 4, 8])):
        own = {label: 1 if rng.random() < 0.1 else size for label, size in sizes.items()}
        word = list(rng.choice(list(sizes), rng.integers(5)))
        shape = [own[label] for label in word]
        if rng.random() < 0.3:
            place = rng.integers(len(word) + 1)
            word.insert(place, "...")
            shape[place:place] = batch[rng.integers(len(batch) + 1) :]
        words.append("".join(word))
        shapes.append(tuple(shape))
    subscripts = ",".join(words)
    if rng.random() < 0.7:
        kept = [label for label in sizes if label in subscripts and rng.random() < 0.5]
        subscripts += "->" + "".join(rng.permutation([*kept, "..."]))
    return subscripts, shapes


@pytest.mark.parametrize("dtype", [np.bool_, np.int8, np.int64, np.float64, np.complex128])
def test_random_equations(rng, dtype):
    for _ in range(120):
        subscripts, shapes = draw(rng)
        # Small whole numbers make every order of the sums exact.
        arrays = [np.asarray(np.round(random(rng, shape, dtype)), dtype) for shape in shapes]
        views = [scattered(rng, a)[0] for a in arrays]
        expected = np.asarray(np.einsum(subscripts, *arrays))
        assert_same(galileo.einsum(subscripts, *views), expected)
        out, base, twin, whole = scattered(rng, np.zeros_like(expected))
        assert galileo.einsum(subscripts, *views, out=out) is out
        twin[...] = expected
        assert_same(base, whole)


@pytest.mark.parametrize(
    ("subscripts", "shapes"),
    [
        ("bhqd,bhkd->bhqk", [(2, 3, 70, 33), (2, 3, 50, 33)]),
        ("bqhd,bkhd->hbkq", [(2, 70, 3, 33), (2, 50, 3, 33)]),
        ("ij,ij->i", [(300, 500)] * 2),
        ("ij,ij->j", [(300, 500)] * 2),
        ("pi,qj,ijkl,rk,sl->pqrs", [(9, 8), (7, 8), (8, 8, 8, 8), (6, 8), (5, 8)]),
    ],
)
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.complex64])
def test_larger_products_are_rounded_once(rng, subscripts, shapes, dtype):
    arrays = [random(rng, shape, dtype) for shape in shapes]
    got = galileo.einsum(subscripts, *arrays)
    expected = np.einsum(subscripts, *[a.astype("D") for a in arrays], optimize=True)
    assert got.dtype == dtype
    assert relative_error(got, wide(expected)) < (4e-4 if dtype is np.float16 else 1e-6)


@pytest.mark.parametrize("count", [3, 12])
def test_a_chain_never_makes_the_large_product(count):
    """From left to right, the first product alone would take 8 TB."""
    n, labels = 10**6, "abcdefghijklm"[: count + 1]
    tall, flat = galileo.ones((n, 2)) / 2, galileo.ones((2, n)) / n
    words = ",".join(labels[i : i + 2] for i in range(count))
    factors = [flat if i % 2 else tall for i in range(count)]
    got = galileo.einsum(f"{words}->a", *factors)
    np.testing.assert_allclose(np.asarray(got), np.ones(n), 1e-9)


def test_the_interleaved_form_and_optimize(rng):
    a, b = random(rng, (2, 3, 4), np.int32), random(rng, (4, 3), np.int16)
    x = galileo.asarray(a)
    assert_same(np.einsum(x, [..., 30, 1], b, [1, 30]), np.einsum(a, [..., 30, 1], b, [1, 30]))
    assert_same(galileo.einsum(x, [51, 0, 27], [27, 51]), np.einsum("ijk->ki", a))
    assert_same(galileo.einsum(x, [51, 0, 27]), np.einsum(a, [51, 0, 27]))
    for optimize in (True, "greedy", ["einsum_path", (0, 1)]):
        assert_same(np.einsum("ijk, kj -> i", x, b, optimize=optimize), np.einsum("ijk,kj", a, b))


def test_one_operand_without_a_sum_is_a_view():
    x = galileo.zeros((3, 3), dtype=galileo.int32)
    galileo.einsum("ii->i", x)[:] = 1
    assert_same(x, np.eye(3, dtype=np.int32))


@pytest.mark.parametrize("subscripts", ["ij,jk->ki", "ij,ji->ij", "ij,kl->ik", "ij,ik->ik"])
def test_out_may_be_an_operand(rng, subscripts):
    a = random(rng, (40, 40), np.int64)
    x = galileo.asarray(a)
    galileo.einsum(subscripts, x, x, out=x)
    assert_same(x, np.einsum(subscripts, a, a))


def test_an_empty_sum_is_zero_and_nan_stays_in_its_row():
    out = poisoned((2, 3), np.float64)
    galileo.einsum("ij,jk", np.zeros((2, 0)), np.zeros((0, 3)), out=out)
    assert_same(out, np.zeros((2, 3)))
    assert_same(galileo.einsum("ij,j", [[np.nan, 1], [2, 3]], [1, 1]), np.array([np.nan, 5]))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("ij,jk", (2, 3)), "name 2 operands, and it has 1"),
        (("ijk", (2, 3)), r"for the shape \(2, 3\)"),
        (("i", (2, 3)), r"for the shape \(2, 3\)"),
        (("ij,jk", (2, 3), (4, 2)), "'j' of einsum has both size 3 and size 4"),
        (("ii", (1, 3)), "'i' of einsum has both size 1 and size 3"),
        (("...,...", (2,), (3,)), "ellipsis of einsum has both"),
        (("...i->i", (2, 3)), "needs an ellipsis"),
        (("ij->k", (2, 3)), "no operand has"),
        (("ij->ii", (2, 2)), "again"),
        (("i.j", (2, 3)), "found '.'"),
        (("......", (2,)), "one ellipsis"),
        (("é", (2,)), "found 'é'"),
        (("i->i->i", (2,)), "found '-'"),
        (("," * 64, *[()] * 65), "at most 64"),
        (("abcdefghi,jklmnopqr", (2,) * 9, (2,) * 9), "16 dimensions"),
    ],
)
def test_errors(arguments, words):
    subscripts, *shapes = arguments
    with pytest.raises(ValueError, match=words):
        galileo.einsum(subscripts, *map(galileo.ones, shapes))


def test_kron_of_views_of_different_dimensions(rng):
    a, b = random(rng, (30, 1, 20), np.int16), random(rng, (7, 3), np.float32)
    assert_same(galileo.kron(scattered(rng, a)[0], scattered(rng, b)[0]), np.kron(a, b))
    assert galileo.kron(a[:0], b).shape == (0, 7, 60)
