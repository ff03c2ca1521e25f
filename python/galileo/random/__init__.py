"""Random numbers on the device, with NumPy's names. A seed gives the same bits on every device.

They are not NumPy's bits. The functions here draw from one `RandomState` that the process shares.
"""

from typing import Any

import numpy as np

from ._generator import Generator, default_rng
from ._legacy import RandomState
from ._philox import Philox

_shared = RandomState()

beta = _shared.beta
binomial = _shared.binomial
bytes = _shared.bytes
chisquare = _shared.chisquare
choice = _shared.choice
dirichlet = _shared.dirichlet
exponential = _shared.exponential
f = _shared.f
gamma = _shared.gamma
geometric = _shared.geometric
get_state = _shared.get_state
gumbel = _shared.gumbel
laplace = _shared.laplace
logistic = _shared.logistic
lognormal = _shared.lognormal
multinomial = _shared.multinomial
multivariate_normal = _shared.multivariate_normal
negative_binomial = _shared.negative_binomial
noncentral_chisquare = _shared.noncentral_chisquare
noncentral_f = _shared.noncentral_f
normal = _shared.normal
pareto = _shared.pareto
permutation = _shared.permutation
poisson = _shared.poisson
power = _shared.power
rand = _shared.rand
randint = _shared.randint
randn = _shared.randn
random = _shared.random
random_integers = _shared.random_integers
random_sample = _shared.random_sample
rayleigh = _shared.rayleigh
seed = _shared.seed
set_state = _shared.set_state
shuffle = _shared.shuffle
standard_cauchy = _shared.standard_cauchy
standard_exponential = _shared.standard_exponential
standard_gamma = _shared.standard_gamma
standard_normal = _shared.standard_normal
standard_t = _shared.standard_t
triangular = _shared.triangular
uniform = _shared.uniform
wald = _shared.wald
weibull = _shared.weibull
ranf = sample = random_sample

# CuPy's name for it, and the one kind of bit generator that there is.
BitGenerator = Philox4x3210 = Philox


def get_random_state() -> RandomState:
    """The generator behind this module's functions."""
    return _shared


def __getattr__(name: str) -> Any:
    if name == "SeedSequence":
        # It only makes seeds, and importing it takes a while.
        return np.random.SeedSequence
    if name in ("MT19937", "PCG64", "PCG64DXSM", "SFC64", "XORWOW", "MRG32k3a"):
        advice = "its one bit generator is Philox, which default_rng(seed) uses"
    elif not name.startswith("_") and name in np.random.__all__:
        advice = f"draw on the host, with galileo.asarray(numpy.random.{name}(...))"
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    raise AttributeError(f"Galileo has no random.{name}: {advice}")


__all__ = [
    "BitGenerator",
    "Generator",
    "Philox",
    "Philox4x3210",
    "RandomState",
    "beta",
    "binomial",
    "bytes",
    "chisquare",
    "choice",
    "default_rng",
    "dirichlet",
    "exponential",
    "f",
    "gamma",
    "geometric",
    "get_random_state",
    "get_state",
    "gumbel",
    "laplace",
    "logistic",
    "lognormal",
    "multinomial",
    "multivariate_normal",
    "negative_binomial",
    "noncentral_chisquare",
    "noncentral_f",
    "normal",
    "pareto",
    "permutation",
    "poisson",
    "power",
    "rand",
    "randint",
    "randn",
    "random",
    "random_integers",
    "random_sample",
    "ranf",
    "rayleigh",
    "sample",
    "seed",
    "set_state",
    "shuffle",
    "standard_cauchy",
    "standard_exponential",
    "standard_gamma",
    "standard_normal",
    "standard_t",
    "triangular",
    "uniform",
    "wald",
    "weibull",
]
