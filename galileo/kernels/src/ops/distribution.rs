//! The distributions of random numbers, and the parameters that each takes.

use std::ops::RangeInclusive;

/// The values that a parameter may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Domain {
    Any,
    Finite,
    NotNegative,
    Positive,
    Probability,
    PositiveProbability,
    /// The mean of a count.
    Mean,
    Count,
}

impl Domain {
    /// Its values, and what a message calls them.
    pub fn values(self) -> (RangeInclusive<f64>, &'static str) {
        // An f64 holds every count that such a mean gives.
        const MOST: f64 = 1e15;
        let least = f64::from_bits(1);
        match self {
            Self::Any | Self::Finite => (f64::MIN..=f64::MAX, "finite"),
            Self::NotNegative => (0.0..=f64::MAX, "finite and not negative"),
            Self::Positive => (least..=f64::MAX, "finite and positive"),
            Self::Probability => (0.0..=1.0, "from 0 to 1"),
            Self::PositiveProbability => (least..=1.0, "over 0 and at most 1"),
            Self::Mean => (0.0..=MOST, "from 0 to 10^15"),
            Self::Count => (0.0..=MOST, "an integer from 0 to 10^15"),
        }
    }
}

/// A distribution of single numbers, with NumPy's parameters in NumPy's order. Those with a default
/// may be left out. The numbers are part of the C ABI.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumIter, strum::FromRepr, strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[repr(i32)]
#[non_exhaustive]
pub enum Distribution {
    /// `low = 0, high = 1`
    Uniform = 1,
    /// `loc = 0, scale = 1`
    Normal = 2,
    /// `scale = 1`
    Exponential = 3,
    /// `mean = 0, sigma = 1`, of its logarithm.
    Lognormal = 4,
    /// `loc = 0, scale = 1`
    Laplace = 5,
    /// `loc = 0, scale = 1`
    Logistic = 6,
    /// `loc = 0, scale = 1`
    Gumbel = 7,
    /// `scale = 1`
    Rayleigh = 8,
    /// `a`
    Weibull = 9,
    /// `a`. It starts at 0, as the Lomax distribution.
    Pareto = 10,
    /// `a`. Its density is `a x^(a - 1)` from 0 to 1.
    Power = 11,
    /// No parameters.
    Cauchy = 12,
    /// `left, mode, right`
    Triangular = 13,
    /// `mean, scale`
    Wald = 14,
    /// `p`. The trials up to the first success.
    Geometric = 15,
    /// `shape, scale = 1`. This and those after it need a device with fp64.
    Gamma = 16,
    /// `a, b`
    Beta = 17,
    /// `df, nonc = 0`
    Chisquare = 18,
    /// `dfnum, dfden, nonc = 0`
    F = 19,
    /// `df`
    StudentT = 20,
    /// `lam = 1`
    Poisson = 21,
    /// `n, p`
    Binomial = 22,
    /// `n, p`. The failures before success number `n`.
    NegativeBinomial = 23,
}

/// A parameter's name, its values and its default.
type Parameter = (&'static str, Domain, Option<f64>);

impl Distribution {
    /// What it takes, in order.
    #[doc(hidden)]
    pub fn parameters(self) -> &'static [Parameter] {
        use Domain::*;
        const SCALE: Parameter = ("scale", NotNegative, Some(1.0));
        const NONC: Parameter = ("nonc", Mean, Some(0.0));
        match self {
            Self::Uniform => &[("low", Any, Some(0.0)), ("high", Any, Some(1.0))],
            Self::Normal | Self::Laplace | Self::Logistic | Self::Gumbel => {
                &[("loc", Any, Some(0.0)), SCALE]
            }
            Self::Exponential | Self::Rayleigh => &[SCALE],
            Self::Lognormal => &[("mean", Any, Some(0.0)), ("sigma", NotNegative, Some(1.0))],
            Self::Weibull | Self::Pareto | Self::Power => &[("a", Positive, None)],
            Self::Cauchy => &[],
            Self::Triangular => &[("left", Any, None), ("mode", Any, None), ("right", Any, None)],
            Self::Wald => &[("mean", Positive, None), ("scale", Positive, None)],
            Self::Geometric => &[("p", PositiveProbability, None)],
            Self::Gamma => &[("shape", NotNegative, None), SCALE],
            Self::Beta => &[("a", Positive, None), ("b", Positive, None)],
            Self::Chisquare => &[("df", Positive, None), NONC],
            Self::F => &[("dfnum", Positive, None), ("dfden", Positive, None), NONC],
            Self::StudentT => &[("df", Positive, None)],
            Self::Poisson => &[("lam", Mean, Some(1.0))],
            Self::Binomial => &[("n", Count, None), ("p", Probability, None)],
            Self::NegativeBinomial => &[("n", Positive, None), ("p", PositiveProbability, None)],
        }
    }

    /// Whether its results are counts, which are i64.
    #[doc(hidden)]
    pub fn counts(self) -> bool {
        matches!(self, Self::Geometric | Self::Poisson | Self::Binomial | Self::NegativeBinomial)
    }

    /// Whether it stands on the kernels that compute only in f64.
    #[doc(hidden)]
    pub fn needs_f64(self) -> bool {
        self as i32 >= Self::Gamma as i32
    }
}
