//! Reductions and scans: a skeleton around a reducer, which says how to combine states.

mod arguments;
mod source;

pub use arguments::Reduction;
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::Layout;
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, KernelVariant, Kind, Target};

/// The most outputs that a CPU work-item reduces side by side.
pub const CPU_SLOT_WIDTH: usize = 1024;

/// No reducer's state is larger, for each lane.
pub const STATE_BYTES: usize = 32;

/// A reduction kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instance {
    /// Gives one result for each run of elements.
    Reduce(Reducer),
    /// Gives the result so far at each element.
    Scan(Reducer),
}

/// The programs of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter)]
pub enum Group {
    /// The reducers that compute in the input's own kind.
    Basic,
    /// Those that compute in floats.
    Statistics,
    /// Products, which few use, and which a driver takes long to compile.
    Products,
}

impl Family for Instance {
    type Group = Group;

    const ARGUMENTS: &[Layout] = &[Reduction::LAYOUT];

    fn programs() -> impl Iterator<Item = (Group, DType)> {
        DType::iter().flat_map(|dtype| Group::iter().map(move |group| (group, dtype)))
    }

    fn group(self) -> Group {
        let (Self::Reduce(reducer) | Self::Scan(reducer)) = self;
        reducer.group()
    }

    fn kernel_name(self, _: DType) -> String {
        match self {
            Self::Reduce(reducer) => format!("reduce_{reducer}"),
            Self::Scan(reducer) => format!("reduce_{reducer}_scan"),
        }
    }

    fn program_name(group: Group, dtype: DType) -> String {
        match group {
            Group::Basic => format!("reduce_{dtype}"),
            Group::Statistics => format!("reduce_{dtype}_statistics"),
            Group::Products => format!("reduce_{dtype}_products"),
        }
    }

    fn selector(_: Group) -> &'static str {
        "reduce"
    }

    fn serves(_: Group, dtype: DType, wanted: DType) -> bool {
        dtype == wanted
    }

    fn requirements(_: Group, dtype: DType, _: &Target) -> Option<Features> {
        Some(Features::for_type(dtype))
    }

    fn kernels(group: Group, dtype: DType, _: &Target) -> Vec<Self> {
        let scans =
            reducers(group, dtype).filter(|reducer| reducer.has_scan(dtype)).map(Self::Scan);
        reducers(group, dtype).map(Self::Reduce).chain(scans).collect()
    }

    fn source(group: Group, dtype: DType, target: &Target) -> Source {
        source::source(group, dtype, target)
    }
}

/// What a reduction kernel accumulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Reducer {
    /// The sum, which for floats is divided by the parameter.
    Sum,
    /// The product.
    Product,
    /// The greatest or least value, or absolute value.
    Extreme,
    /// Where that is.
    Place,
    /// Any or all.
    Truth,
    /// How many are not zero.
    Count,
    /// The sum of integers in the default float, divided by the parameter.
    Mean,
    /// The sum of squared distances from a centre, divided by the parameter.
    Variance,
    /// The Euclidean norm.
    Length,
    /// The norm whose order is the parameter.
    Norm,
}

/// Which part of a reduction a launch does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// From the input to the result.
    Whole,
    /// From the input to a state for each split.
    Partial,
    /// From those states to the result.
    Merge,
}

impl Reducer {
    fn group(self) -> Group {
        match self {
            Self::Mean | Self::Variance | Self::Length | Self::Norm => Group::Statistics,
            Self::Sum | Self::Extreme | Self::Place | Self::Truth | Self::Count => Group::Basic,
            Self::Product => Group::Products,
        }
    }

    fn exists_for(self, dtype: DType) -> bool {
        match self {
            Self::Place => dtype.kind() != Kind::Complex,
            Self::Mean => dtype.kind() < Kind::Float,
            Self::Length | Self::Norm => dtype.kind() >= Kind::Float,
            _ => true,
        }
    }

    fn has_scan(self, dtype: DType) -> bool {
        matches!(self, Self::Sum | Self::Product)
            || (self == Self::Extreme && dtype.kind() != Kind::Complex)
    }

    /// The states in each of its partial results: two for the sums of `reduce/bins.cl`. No sum of
    /// f16 numbers overflows f32.
    pub fn bins(self, dtype: DType) -> usize {
        let can_overflow = dtype.kind() >= Kind::Float && dtype.part() != DType::F16;
        if self == Self::Sum && can_overflow { 2 } else { 1 }
    }

    /// The type that its program computes in, for an input of `dtype`.
    pub fn compute_type(self, dtype: DType, default_float: DType) -> DType {
        let is_cast = self.group() == Group::Statistics && dtype.kind() < Kind::Float;
        if is_cast { default_float } else { dtype.computed() }
    }

    /// The type of its result, for an input of `dtype`.
    pub fn result_type(self, dtype: DType, default_float: DType) -> DType {
        match (self, dtype.kind()) {
            (Self::Place | Self::Count, _) => DType::I64,
            (Self::Truth, _) => DType::Bool,
            (Self::Sum | Self::Product, Kind::Bool | Kind::Signed) => DType::I64,
            (Self::Sum | Self::Product, Kind::Unsigned) => DType::U64,
            (Self::Sum | Self::Product, _) => dtype,
            (Self::Mean | Self::Variance, kind) if kind < Kind::Float => default_float,
            _ => dtype.part(),
        }
    }
}

/// Elements in a packet of the kernels that reduce `dtype`.
pub fn lanes(dtype: DType, kernel_variant: KernelVariant) -> usize {
    match kernel_variant.cpu_vector_bytes() {
        Some(vector_bytes) => (2 * vector_bytes / dtype.computed().size()).min(16),
        // The states of narrow integers are many times their size.
        _ if dtype.kind() < Kind::Float => (16 / dtype.size()).min(4),
        // Compilers that take no limit on registers spill the states of more lanes.
        _ if !Target::baseline(kernel_variant).has(Features::REGISTER_LIMIT) => {
            (16 / dtype.size()).clamp(2, 4)
        }
        _ => (16 / dtype.size()).max(2),
    }
}

fn reducers(group: Group, dtype: DType) -> impl Iterator<Item = Reducer> {
    Reducer::iter().filter(move |reducer| reducer.group() == group && reducer.exists_for(dtype))
}
