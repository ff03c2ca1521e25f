//! Random numbers from the counter-based generator Philox4x32-10, which `cl/philox.cl` describes.
//!
//! Each result depends only on the generator's state and the element's place, and is made with
//! operations that OpenCL specifies exactly. So every device gives the same bits.

mod arguments;
mod source;

pub use arguments::Draws;

use crate::arguments::Layout;
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, KernelVariant, Kind, Target};

/// The random bytes that one value of the counter gives.
pub const BLOCK_BYTES: usize = 16;

/// A kernel that writes random numbers. Each takes its output, two tensors of parameters that it
/// may leave unused, and a [`Draws`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Sampler {
    /// `a + b x`, with `x` in [0, 1).
    Uniform,
    /// `a + b x`, with a standard normal `x`.
    Normal,
    /// `a + b x`, with a standard exponential `x`.
    Exponential,
    /// Integers from `a` to `a + b`, both included, which wrap. `a` and `b` are numbers.
    Integers,
    /// The same, with bounds for each element.
    IntegersEach,
    /// Gamma variates of shape `a`, or their logarithms if `b` is not zero.
    Gamma,
    /// Counts with mean `a`, as i64.
    Poisson,
    /// The successes in `a` trials of probability `b`, as i64.
    Binomial,
}

/// What tells the programs of one type apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// The kernels that most programs need.
    Common,
    /// The longer ones, which compute only in f64.
    Rejection,
}

impl Sampler {
    /// Whether each element takes a block of its own, and may have parameters of its own. The
    /// others fill their output with whole blocks.
    pub fn is_per_element(self) -> bool {
        self == Self::IntegersEach || self.group() == Group::Rejection
    }
}

impl Family for Sampler {
    type Group = Group;

    const ARGUMENTS: &[Layout] = &[Draws::LAYOUT];

    fn programs() -> impl Iterator<Item = (Group, DType)> {
        let common = [DType::U32, DType::U64, DType::F32, DType::F64].map(|t| (Group::Common, t));
        common.into_iter().chain([(Group::Rejection, DType::F64)])
    }

    fn group(self) -> Group {
        match self {
            Self::Gamma | Self::Poisson | Self::Binomial => Group::Rejection,
            _ => Group::Common,
        }
    }

    fn kernel_name(self, _: DType) -> String {
        format!("random_{}", <&str>::from(self))
    }

    fn program_name(group: Group, dtype: DType) -> String {
        format!("random_{dtype}{}", if group == Group::Rejection { "_rejection" } else { "" })
    }

    fn selector(_: Group) -> &'static str {
        "random"
    }

    fn serves(_: Group, dtype: DType, wanted: DType) -> bool {
        match wanted.kind() {
            Kind::Float | Kind::Complex => dtype == wanted,
            _ => dtype == integer_type(wanted),
        }
    }

    fn requirements(_: Group, dtype: DType, _: &Target) -> Option<Features> {
        Some(Features::for_type(dtype))
    }

    fn kernels(group: Group, dtype: DType, _: &Target) -> Vec<Self> {
        match (group, dtype) {
            (Group::Rejection, _) => vec![Self::Gamma, Self::Poisson, Self::Binomial],
            (_, DType::U32) => vec![Self::Integers],
            (_, DType::U64) => vec![Self::Integers, Self::IntegersEach],
            _ => vec![Self::Uniform, Self::Normal, Self::Exponential],
        }
    }

    fn source(group: Group, dtype: DType, target: &Target) -> Source {
        source::source(group, dtype, target)
    }
}

/// The type whose [`Sampler::Integers`] draws integers of `dtype`.
pub fn integer_type(dtype: DType) -> DType {
    if dtype.size() == 8 { DType::U64 } else { DType::U32 }
}

/// The blocks that a work-item computes at once.
pub fn lanes(kernel_variant: KernelVariant) -> usize {
    kernel_variant.cpu_vector_bytes().map_or(2, |vector_bytes| (vector_bytes / 4).min(16))
}
