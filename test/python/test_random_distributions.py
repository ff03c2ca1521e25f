"""Each distribution against SciPy's, with fixed seeds. A right one fails once in 10,000 seeds."""

import zlib

import numpy as np
import pytest
from scipy import stats

from galileo.random import default_rng
from support import FLOATS, assert_same

COUNT, LEVEL = 200_000, 1e-4


@pytest.fixture
def generator(request):
    return default_rng(zlib.crc32(request.node.name.encode()))


def assert_fits(x, distribution):
    """Pearson's test on bins of equal probability, with narrower ones in both tails."""
    shares = np.array([1e-4, 1e-3, *np.linspace(0.01, 0.99, 50), 1 - 1e-3, 1 - 1e-4])
    edges = np.unique(distribution.ppf(shares))
    edges = edges[edges < distribution.support()[1]]
    expected = np.diff([0, *distribution.cdf(edges), 1]) * x.size
    found = np.bincount(np.searchsorted(edges, np.asarray(x).ravel()), minlength=expected.size)
    assert stats.chisquare(found, expected).pvalue > LEVEL


CONTINUOUS = [
    ("uniform", (-2, 5), stats.uniform(-2, 7)),
    ("normal", (3, 0.5), stats.norm(3, 0.5)),
    ("exponential", (2.5,), stats.expon(0, 2.5)),
    ("lognormal", (1, 0.7), stats.lognorm(0.7, 0, np.e)),
    ("laplace", (1, 2), stats.laplace(1, 2)),
    ("logistic", (1, 2), stats.logistic(1, 2)),
    ("gumbel", (1, 2), stats.gumbel_r(1, 2)),
    ("rayleigh", (3,), stats.rayleigh(0, 3)),
    ("weibull", (0.7,), stats.weibull_min(0.7)),
    ("pareto", (3,), stats.lomax(3)),
    ("power", (2.5,), stats.powerlaw(2.5)),
    ("standard_cauchy", (), stats.cauchy()),
    ("triangular", (1, 2, 5), stats.triang(0.25, 1, 4)),
    ("triangular", (1, 1, 5), stats.triang(0, 1, 4)),
    ("wald", (3, 2), stats.invgauss(1.5, 0, 2)),
    *[("gamma", (a, 2), stats.gamma(a, 0, 2)) for a in (0.2, 0.999, 1, 4.5, 1e6)],
    *[("beta", ab, stats.beta(*ab)) for ab in [(0.3, 0.9), (2, 7), (900, 3)]],
    ("chisquare", (3,), stats.chi2(3)),
    ("noncentral_chisquare", (0.8, 5), stats.ncx2(0.8, 5)),
    ("f", (4, 9), stats.f(4, 9)),
    ("noncentral_f", (4, 9, 30), stats.ncf(4, 9, 30)),
    ("standard_t", (2.5,), stats.t(2.5)),
]
# The kernels change their method at a mean of 10.
DISCRETE = [
    ("integers", (-3, 40), stats.randint(-3, 40)),
    *[("geometric", (p,), stats.geom(p)) for p in (1e-6, 0.3)],
    *[("poisson", (mean,), stats.poisson(mean)) for mean in (0.05, 3, 9.99, 10, 47.5, 1e4, 1e9)],
    *[
        ("binomial", n_p, stats.binom(*n_p))
        for n_p in [
            (1, 0.3),
            (19, 0.5),
            (20, 0.5),
            (50, 0.93),
            (10**12, 3e-12),
            (300, 0.8),
            (10**9, 0.4),
        ]
    ],
    ("negative_binomial", (2.5, 0.2), stats.nbinom(2.5, 0.2)),
]


def named(case):
    return str(case) if isinstance(case, str | tuple) else ""


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("name", "parameters", "distribution"), CONTINUOUS, ids=named)
def test_continuous(generator, name, parameters, distribution, dtype):
    x = getattr(generator, name)(*parameters, COUNT, dtype)
    assert (x.dtype, x.shape) == (dtype, (COUNT,))
    assert_fits(x, distribution)


@pytest.mark.parametrize(("name", "parameters", "distribution"), DISCRETE, ids=named)
def test_discrete(generator, name, parameters, distribution):
    x = getattr(generator, name)(*parameters, COUNT)
    assert (x.dtype, x.shape) == (np.int64, (COUNT,))
    assert_fits(x, distribution)


@pytest.mark.parametrize(
    ("name", "parameters", "family"),
    [
        ("normal", ([0, 5, -9], [1, 2, 3]), stats.norm),
        ("standard_gamma", ([0.4, 30, 1.5],), stats.gamma),
        ("beta", ([0.5, 3, 9], [1, 2, 3]), stats.beta),
        ("integers", ([0, -7, 100], [2, 7, 1000]), stats.randint),
        ("poisson", ([2, 500, 9],), stats.poisson),
        ("binomial", ([5, 500, 90], [0.5, 0.2, 0.95]), stats.binom),
    ],
)
def test_neighbours_with_different_parameters(generator, name, parameters, family):
    x = getattr(generator, name)(*parameters, (COUNT // 3, 3))
    for column, own in enumerate(zip(*parameters, strict=True)):
        assert_fits(x[:, column], family(*own))


def test_counts_with_the_largest_means(generator):
    for x, mean, variance in [
        (generator.poisson(1e15, COUNT), 1e15, 1e15),
        (generator.binomial(10**15, 0.25, COUNT), 2.5e14, 1.875e14),
    ]:
        assert_fits((x - mean) / variance**0.5, stats.norm())
        assert_fits(x % 16, stats.randint(0, 16))


def test_the_tails_of_normal_f32(generator):
    sizes = abs(generator.standard_normal(2**24, "f4"))
    for edge in (3, 4, 4.5, 5):
        found = int((sizes > edge).sum())
        assert stats.binomtest(found, sizes.size, 2 * stats.norm.sf(edge)).pvalue > LEVEL


def test_a_range_that_a_remainder_would_bias(generator):
    x = np.asarray(generator.integers(3 * 2**30, size=COUNT, dtype="u4"))
    assert_fits(x >> 30, stats.randint(0, 3))
    assert_fits(x % 3, stats.randint(0, 3))


def test_neighbouring_elements_calls_seeds_and_children_are_independent(generator):
    x = generator.standard_normal((COUNT, 5))
    others = [generator, *generator.spawn(2), *map(default_rng, (0, 1, 2**64))]
    rows = [np.asarray(each.standard_normal(COUNT)) for each in others]
    columns = np.vstack([np.asarray(x).T, *rows])
    correlations = np.corrcoef([*columns, *columns**2])[np.triu_indices(2 * len(columns), 1)]
    assert np.abs(correlations).max() * COUNT**0.5 < stats.norm.isf(LEVEL / correlations.size)


def test_parameters_at_the_ends_of_their_ranges(generator):
    for x, value in [
        (generator.normal(3, 0, 99), 3.0),
        (generator.uniform(2, 2, 99), 2.0),
        (generator.gamma([0.0, -0.0, 0.0] * 33), 0.0),
        (generator.poisson(0, 99), 0),
        (generator.binomial(7, 0, 99), 0),
        (generator.binomial(7, 1, 99), 7),
        (generator.binomial(0, 0.5, 99), 0),
        (generator.geometric(1, 99), 1),
        (generator.negative_binomial(3, 1, 99), 0),
    ]:
        assert_same(x, np.full(99, value))
    tiny = np.asarray(generator.beta(1e-5, 3e-5, COUNT))
    assert not np.isnan(tiny).any()
    assert stats.binomtest(int((tiny > 0.5).sum()), COUNT, 0.25).pvalue > LEVEL


def test_dirichlet(generator):
    alpha = np.array([0.3, 2, 0, 5])
    x = np.asarray(generator.dirichlet(alpha, COUNT))
    np.testing.assert_allclose(x.sum(1), 1, 1e-14)
    assert not x[:, 2].any()
    for k in (0, 1, 3):
        assert_fits(x[:, k], stats.beta(alpha[k], alpha.sum() - alpha[k]))


def test_multinomial(generator):
    p = np.array([0.1, 0, 0, 0.25, 0.05, 0.4, 0.2])
    x = np.asarray(generator.multinomial(60, [*p[:-1], 0], COUNT))
    assert (x.sum(1) == 60).all()
    assert not x[:, 1:3].any()
    for chosen in ([0], [3], [4], [5], [6], [0, 5], [3, 4, 6]):
        assert_fits(x[:, chosen].sum(1), stats.binom(60, p[chosen].sum()))
    counts = generator.multinomial([[3], [9]], [[1.0, 0], [0, 1]])
    assert_same(counts, np.array([[[3, 0], [0, 3]], [[9, 0], [0, 9]]]))
    assert_same(generator.multinomial(4, [1.0]), np.array([4]))


@pytest.mark.parametrize("rank", [5, 2])
def test_multivariate_normal(rng, generator, rank):
    scales = np.array([1e-8, 1, 1e8, 0, 3])
    factor, mean = rng.standard_normal((rank, 5)) * scales, rng.standard_normal(5) * scales
    x = np.asarray(generator.multivariate_normal(mean, factor.T @ factor, COUNT))
    assert not x[:, 3].any()
    for direction in rng.standard_normal((4, 5)) / np.where(scales, scales, 1):
        deviation = np.linalg.norm(factor @ direction)
        assert_fits(x @ direction, stats.norm(mean @ direction, deviation))
