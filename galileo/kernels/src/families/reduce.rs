//! Reductions and scans: a skeleton around a reducer, which says how to combine states.

use bytemuck::{Pod, Zeroable};
use strum::{Display, EnumIter, IntoEnumIterator};

use super::{Dim, Number, OPERANDS};
use crate::source::{Source, template};
use crate::{DType, Kernel, Kind, MAX_DIMS, Page, Program, Style};

/// Work-items in a group of the GPU skeletons.
pub const GPU_GROUP: usize = 256;

/// The most outputs that a CPU work-item reduces side by side.
pub const CPU_SLOT_WIDTH: usize = 1024;

/// No reducer's state is larger, for each lane.
pub const STATE_BYTES: usize = 32;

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

/// `reduction` in `reduce/walk.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Reduction {
    pub first: [i64; OPERANDS],
    pub slots: i64,
    pub slots_per_row: i64,
    pub slot_width: i64,
    pub steps: i64,
    pub steps_per_run: i64,
    pub steps_per_split: i64,
    pub splits: i64,
    pub units_per_item: i64,
    pub kept_end: i32,
    pub ndim: i32,
    pub lanes_across: i32,
    pub team_bits: i32,
    pub stage: i32,
    pub is_flipped: i32,
    pub of_sizes: i32,
    pub takes_root: i32,
    pub stores_wide: i32,
    pub has_centre: i32,
    pub parameter: Number,
    pub dim: [Dim; MAX_DIMS + 1],
}

impl Reducer {
    pub(crate) fn page(self) -> Page {
        match self {
            Self::Mean | Self::Variance | Self::Length | Self::Norm => Page::Statistics,
            _ => Page::Basic,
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

    fn has_scan(self) -> bool {
        matches!(self, Self::Sum | Self::Product)
    }

    /// The states in each of its partial results: two for the sums of `reduce/bins.cl`. No sum of
    /// f16 numbers overflows f32.
    pub fn bins(self, dtype: DType) -> usize {
        let can_overflow = dtype.kind() >= Kind::Float && dtype.part() != DType::F16;
        if self == Self::Sum && can_overflow { 2 } else { 1 }
    }

    /// The type that its program computes in, for an input of `dtype`.
    pub fn compute_type(self, dtype: DType, default_float: DType) -> DType {
        let is_cast = self.page() == Page::Statistics && dtype.kind() < Kind::Float;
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
pub fn lanes(dtype: DType, style: Style) -> usize {
    match style {
        Style::Cpu { vector_bytes } => (2 * vector_bytes / dtype.computed().size()).min(16),
        // The states of narrow integers are many times their size.
        _ if dtype.kind() < Kind::Float => (16 / dtype.size()).min(4),
        _ => (16 / dtype.size()).max(2),
    }
}

pub(crate) fn reducers(program: Program) -> impl Iterator<Item = Reducer> {
    Reducer::iter().filter(move |r| r.page() == program.page && r.exists_for(program.dtype))
}

pub(crate) fn kernels(program: Program) -> Vec<Kernel> {
    let scans = reducers(program).filter(|r| r.has_scan()).map(|r| Kernel::Scan(r, program.dtype));
    reducers(program).map(|r| Kernel::Reduce(r, program.dtype)).chain(scans).collect()
}

pub(crate) fn source(program: Program, style: Style, fp64: bool) -> Source {
    let (dtype, default_float) = (program.dtype, if fp64 { DType::F64 } else { DType::F32 });
    let first = reducers(program).next().expect("a program has kernels");
    let (computed, lanes) = (first.compute_type(dtype, default_float), lanes(dtype, style));
    let mut source = Source::of_packets(style, dtype, computed, lanes);
    source
        .define(&[("GROUP_BITS", &GPU_GROUP.ilog2()), ("SLOT_PACKETS", &(CPU_SLOT_WIDTH / lanes))]);
    source.include_math(style, computed);
    if computed.kind() >= Kind::Float {
        source.include(template!("sums.cl"));
    }
    if style == Style::Nvidia {
        source.include(template!("nvidia/registers.cl"));
    }
    source.include(template!("reduce/walk.cl"));
    source.include(template!("reduce/order.cl"));

    for reducer in reducers(program) {
        let own = match reducer {
            Reducer::Sum | Reducer::Mean => template!("reduce/sum.cl"),
            Reducer::Product => template!("reduce/product.cl"),
            Reducer::Extreme => template!("reduce/extreme.cl"),
            Reducer::Place => template!("reduce/place.cl"),
            Reducer::Truth => template!("reduce/truth.cl"),
            Reducer::Count => template!("reduce/count.cl"),
            Reducer::Variance | Reducer::Norm => template!("reduce/spread.cl"),
            Reducer::Length => template!("reduce/length.cl"),
        };
        let skeleton = match style {
            Style::Cpu { .. } => template!("reduce/cpu.cl"),
            Style::Gpu | Style::Nvidia => template!("reduce/gpu.cl"),
        };
        let mut templates = vec![own];
        templates.extend((reducer.bins(dtype) > 1).then_some(template!("reduce/bins.cl")));
        templates.extend([template!("reduce/states.cl"), skeleton]);
        templates.extend(reducer.has_scan().then_some(template!("reduce/scan.cl")));
        let result = reducer.result_type(dtype, default_float);
        source.undefine("FIELDS");
        source.instantiate_all(
            &templates,
            &[
                ("NAME", &Kernel::Reduce(reducer, dtype).name()),
                ("HAS_CENTRE", &u8::from(matches!(reducer, Reducer::Variance | Reducer::Norm))),
                ("BINS", &reducer.bins(dtype)),
                ("IS_POWER", &u8::from(reducer == Reducer::Norm)),
                ("RESULT", &result),
                ("RESULT_BYTES", &result.size()),
                ("WIDE", &result.computed()),
                ("WIDE_BYTES", &result.computed().size()),
            ],
        );
    }
    source
}
