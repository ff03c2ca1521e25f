"""The distributions, which both kinds of generator have under the same names."""

from typing import Any

from .._core.array import Array
from .._core.operands import Operand, as_array
from .._functions.creation import astype
from .._native import constant, counted, lib
from ._sampling import Sampling, Size, as_parameter, shape_of, shapes_among


class Distributions(Sampling):
    """Each takes NumPy's arguments and then, as in CuPy, a `dtype`."""

    def random(self, size: Size = None, dtype: Any = None, out: Array | None = None) -> Array:
        """Uniform numbers from 0 up to but not including 1."""
        return self._variates("uniform", size, dtype, out=out)

    def standard_normal(
        self, size: Size = None, dtype: Any = None, out: Array | None = None
    ) -> Array:
        """Normal numbers with mean 0 and deviation 1."""
        return self._variates("normal", size, dtype, out=out)

    def standard_gamma(
        self, shape: Operand, size: Size = None, dtype: Any = None, out: Array | None = None
    ) -> Array:
        """Gamma variates with scale 1."""
        return self._variates("gamma", size, dtype, shape, out=out)

    def standard_exponential(
        self, size: Size = None, dtype: Any = None, method: str = "zig", out: Array | None = None
    ) -> Array:
        """Exponential numbers with mean 1. Each `method` gives the same ones."""
        constant("method", method, ("zig", "inv"))
        return self._variates("exponential", size, dtype, out=out)

    def uniform(
        self, low: Operand = 0.0, high: Operand = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Uniform numbers from `low` up to `high`, which only rounding can give."""
        return self._variates("uniform", size, dtype, low, high)

    def normal(
        self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Normal numbers with mean `loc` and deviation `scale`."""
        return self._variates("normal", size, dtype, loc, scale)

    def exponential(self, scale: Operand = 1.0, size: Size = None, dtype: Any = None) -> Array:
        """Exponential numbers with mean `scale`."""
        return self._variates("exponential", size, dtype, scale)

    def lognormal(
        self, mean: Operand = 0.0, sigma: Operand = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Numbers whose logarithms are normal, with this mean and deviation."""
        return self._variates("lognormal", size, dtype, mean, sigma)

    def laplace(
        self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Numbers with a density like `exp(-abs(x - loc) / scale)`."""
        return self._variates("laplace", size, dtype, loc, scale)

    def logistic(
        self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Numbers whose distribution function is `sigmoid((x - loc) / scale)`."""
        return self._variates("logistic", size, dtype, loc, scale)

    def gumbel(
        self, loc: Operand = 0.0, scale: Operand = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Numbers whose distribution function is `exp(-exp((loc - x) / scale))`."""
        return self._variates("gumbel", size, dtype, loc, scale)

    def rayleigh(self, scale: Operand = 1.0, size: Size = None, dtype: Any = None) -> Array:
        """The lengths of pairs of normal numbers with deviation `scale`."""
        return self._variates("rayleigh", size, dtype, scale)

    def weibull(self, a: Operand, size: Size = None, dtype: Any = None) -> Array:
        """Exponential numbers to the power `1 / a`."""
        return self._variates("weibull", size, dtype, a)

    def pareto(self, a: Operand, size: Size = None, dtype: Any = None) -> Array:
        """Positive numbers with the density `a / (1 + x)**(a + 1)`."""
        return self._variates("pareto", size, dtype, a)

    def power(self, a: Operand, size: Size = None, dtype: Any = None) -> Array:
        """Numbers from 0 to 1 with the density `a * x**(a - 1)`."""
        return self._variates("power", size, dtype, a)

    def standard_cauchy(self, size: Size = None, dtype: Any = None) -> Array:
        """Numbers with a density like `1 / (1 + x * x)`."""
        return self._variates("cauchy", size, dtype)

    def triangular(
        self, left: Operand, mode: Operand, right: Operand, size: Size = None, dtype: Any = None
    ) -> Array:
        """Numbers whose density rises from `left` to `mode` and falls to `right`."""
        return self._variates("triangular", size, dtype, left, mode, right)

    def wald(self, mean: Operand, scale: Operand, size: Size = None, dtype: Any = None) -> Array:
        """Variates of the inverse Gaussian distribution."""
        return self._variates("wald", size, dtype, mean, scale)

    def gamma(
        self, shape: Operand, scale: Operand = 1.0, size: Size = None, dtype: Any = None
    ) -> Array:
        """Numbers with a density like `x**(shape - 1) * exp(-x / scale)`."""
        return self._variates("gamma", size, dtype, shape, scale)

    def beta(self, a: Operand, b: Operand, size: Size = None, dtype: Any = None) -> Array:
        """Numbers from 0 to 1 with a density like `x**(a - 1) * (1 - x)**(b - 1)`."""
        return self._variates("beta", size, dtype, a, b)

    def chisquare(self, df: Operand, size: Size = None, dtype: Any = None) -> Array:
        """The sums of the squares of `df` standard normal numbers."""
        return self._variates("chisquare", size, dtype, df)

    def noncentral_chisquare(
        self, df: Operand, nonc: Operand, size: Size = None, dtype: Any = None
    ) -> Array:
        """As `chisquare`, for normal numbers whose squared means add up to `nonc`."""
        return self._variates("chisquare", size, dtype, df, nonc)

    def f(self, dfnum: Operand, dfden: Operand, size: Size = None, dtype: Any = None) -> Array:
        """The quotients of two chi-squared variates, each over its degrees of freedom."""
        return self._variates("f", size, dtype, dfnum, dfden)

    def noncentral_f(
        self, dfnum: Operand, dfden: Operand, nonc: Operand, size: Size = None, dtype: Any = None
    ) -> Array:
        """As `f`, with a noncentral numerator."""
        return self._variates("f", size, dtype, dfnum, dfden, nonc)

    def standard_t(self, df: Operand, size: Size = None, dtype: Any = None) -> Array:
        """Variates of Student's distribution with `df` degrees of freedom."""
        return self._variates("student_t", size, dtype, df)

    def geometric(self, p: Operand, size: Size = None, dtype: Any = None) -> Array:
        """The trials of probability `p` up to and including the first success."""
        return self._counts("geometric", size, dtype, p)

    def poisson(self, lam: Operand = 1.0, size: Size = None, dtype: Any = None) -> Array:
        """Counts of independent events, with mean `lam`."""
        return self._counts("poisson", size, dtype, lam)

    def binomial(self, n: Operand, p: Operand, size: Size = None, dtype: Any = None) -> Array:
        """The successes in `n` trials of probability `p`."""
        return self._counts("binomial", size, dtype, n, p)

    def negative_binomial(
        self, n: Operand, p: Operand, size: Size = None, dtype: Any = None
    ) -> Array:
        """The failures before success number `n`, in trials of probability `p`."""
        return self._counts("negative_binomial", size, dtype, n, p)

    def dirichlet(self, alpha: Operand, size: Size = None, dtype: Any = None) -> Array:
        """Shares that add up to 1 along a last axis, with the concentrations `alpha`."""
        context = self._context(alpha)
        alpha = as_array(alpha, context)
        arguments = alpha._handle, *counted(shape_of(size, alpha.shape[:-1]))
        shares = self._bits._draw(lib.galileo_random_dirichlet, context, *arguments)
        return shares if dtype is None else astype(shares, dtype, copy=False)

    def multinomial(self, n: Operand, pvals: Operand, size: Size = None) -> Array:
        """How many of `n` trials have each outcome. The last takes what the others leave."""
        context = self._context(n, pvals)
        trials, p = as_parameter(n, context), as_array(pvals, context)
        shape = counted(shape_of(size, p.shape[:-1], *shapes_among(trials)))
        arguments = trials._handle, p._handle, *shape
        return self._bits._draw(lib.galileo_random_multinomial, context, *arguments)

    def multivariate_normal(
        self,
        mean: Operand,
        cov: Operand,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
        dtype: Any = None,
    ) -> Array:
        """Normal vectors with the covariance `cov`.

        Whatever `check_valid`, `tol` and `method` say, it takes Cholesky's factor with pivoting,
        and refuses a matrix that is not symmetric and positive semidefinite.
        """
        constant("check_valid", check_valid, ("warn", "raise", "ignore"))
        constant("method", method, ("svd", "eigh", "cholesky"))
        context = self._context(mean, cov)
        mean, cov = as_array(mean, context), as_array(cov, context)
        arguments = mean._handle, cov._handle, *counted(shape_of(size, mean.shape[:-1]))
        vectors = self._bits._draw(lib.galileo_random_multivariate_normal, context, *arguments)
        return vectors if dtype is None else astype(vectors, dtype, copy=False)
