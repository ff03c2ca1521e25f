//! Copies, casts and elementwise ops: a skeleton around formulas.
//!
//! A skeleton that serves every layout is most of a kernel's code and build time, so all ops of a
//! program that have the same signature share one, and it switches between their formulas. On GPUs
//! each op also has a kernel of its own for contiguous operands.

mod arguments;
mod source;

pub use arguments::{Inputs, Lookup, Pieces, Sequence, Walk};
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::arguments::{Dim, Layout};
use crate::family::Family;
use crate::ops::ProgramGroup;
use crate::source::Source;
use crate::{BinaryOp, DType, Features, KernelVariant, Kind, OpRow, Target, UnaryOp};

/// Packets that a work-item of the GPU skeletons takes.
pub const GPU_PACKETS: usize = 2;

/// The bytes of one operand's tile on a CPU. Four fill the least local memory of OpenCL 1.2.
pub const CPU_TILE_BYTES: usize = 8 << 10;

/// The most inputs of [`Instance::Join`].
pub const JOINED: usize = 32;

/// The type whose copy kernel moves elements of `dtype`.
#[inline]
pub fn copied_as(dtype: DType) -> DType {
    [DType::U8, DType::U16, DType::U32, DType::U64, DType::Complex128]
        [dtype.size().ilog2() as usize]
}

/// An elementwise kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instance {
    /// Applies a function to each element.
    Map(Function, Skeleton),
    /// Writes evenly spaced numbers. Takes a [`Sequence`].
    Sequence,
    /// Moves elements from or to indices. Takes a [`Lookup`].
    Take,
    /// Copies several small tensors into one. Takes [`Pieces`].
    Join,
}

/// The parts of the family that `GALILEO_KERNELS` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Category {
    Copy,
    Cast,
    Unary,
    Binary,
}

type Group = (Category, ProgramGroup);

impl Family for Instance {
    type Group = Group;

    const ARGUMENTS: &[Layout] = &[
        Dim::LAYOUT,
        Inputs::LAYOUT,
        Walk::LAYOUT,
        Sequence::LAYOUT,
        Lookup::LAYOUT,
        Pieces::LAYOUT,
    ];

    fn programs() -> impl Iterator<Item = (Group, DType)> {
        let groups =
            |category, dtype| ProgramGroup::iter().map(move |group| ((category, group), dtype));
        Category::iter()
            .flat_map(move |category| DType::iter().flat_map(move |dtype| groups(category, dtype)))
            .filter(|&(group, dtype)| functions(group, dtype).next().is_some())
    }

    fn group(self) -> Group {
        match self {
            Self::Map(function, _) => function.group(),
            Self::Sequence => Function::Cast.group(),
            Self::Take | Self::Join => Function::Copy.group(),
        }
    }

    fn kernel_name(self, dtype: DType) -> String {
        match self {
            Self::Map(function, skeleton) => function.kernel_name(dtype, skeleton),
            Self::Sequence => "fill_sequence".into(),
            Self::Take => "take_along".into(),
            Self::Join => "join_pieces".into(),
        }
    }

    fn program_name((category, group): Group, dtype: DType) -> String {
        let name: &str = category.into();
        if category == Category::Copy {
            format!("{name}_{}bit", 8 * dtype.size())
        } else if group == ProgramGroup::Basic {
            format!("{name}_{dtype}")
        } else {
            format!("{name}_{dtype}_{group}")
        }
    }

    fn selector((category, _): Group) -> &'static str {
        category.into()
    }

    fn serves((category, _): Group, dtype: DType, wanted: DType) -> bool {
        dtype == if category == Category::Copy { copied_as(wanted) } else { wanted }
    }

    fn requirements((category, _): Group, dtype: DType, _: &Target) -> Option<Features> {
        // Copies move integers of the same width.
        Some(Features::for_type(dtype).when(category != Category::Copy))
    }

    fn kernels(group: Group, dtype: DType, target: &Target) -> Vec<Self> {
        let other = match group.0 {
            Category::Copy => vec![Self::Take, Self::Join],
            Category::Cast if has_sequences(dtype) => vec![Self::Sequence],
            Category::Cast | Category::Unary | Category::Binary => Vec::new(),
        };
        let kernel = |(skeleton, functions): (_, Vec<_>)| Self::Map(functions[0], skeleton);
        maps(group, dtype, target).into_iter().map(kernel).chain(other).collect()
    }

    fn source(group: Group, dtype: DType, target: &Target) -> Source {
        source::source(group, dtype, target)
    }
}

/// What an elementwise kernel computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Function {
    /// Moves bits unchanged.
    Copy,
    /// Moves `b` where the bool `a` is true, and `c` elsewhere.
    Where,
    /// Converts to the kernel's type from the one in [`Inputs::source_type`].
    Cast,
    /// Converts likewise to f32, subtracts `b` and multiplies by `c`.
    Rescale,
    Clip,
    Unary(UnaryOp),
    Binary(BinaryOp),
}

/// Which layouts a kernel serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Skeleton {
    /// All of them. Takes a [`Walk`].
    Strided,
    /// Whole packets of contiguous aligned operands, on GPUs. Takes [`Inputs`].
    Flat,
}

const CLIP: OpRow = OpRow {
    name: "clip",
    boolean: Some("(a | b) & c"),
    integer: Some("integer_minimum(integer_maximum(a, b), c)"),
    float: Some("real_clip(a, b, c)"),
    ..OpRow::NO_FORMULAS
};

impl Function {
    /// Its row, if it computes rather than moves or converts.
    #[inline]
    pub fn row(self) -> Option<&'static OpRow> {
        match self {
            Self::Copy | Self::Where | Self::Cast | Self::Rescale => None,
            Self::Clip => Some(&CLIP),
            Self::Unary(op) => Some(op.row()),
            Self::Binary(op) => Some(op.row()),
        }
    }

    /// What tells it from the others in a shared kernel.
    #[inline]
    pub fn number(self) -> i32 {
        match self {
            Self::Unary(op) => op as i32,
            Self::Binary(op) => op as i32,
            Self::Copy | Self::Where | Self::Cast | Self::Rescale | Self::Clip => 0,
        }
    }

    #[inline]
    fn category(self) -> Category {
        match self {
            Self::Copy | Self::Where => Category::Copy,
            Self::Cast | Self::Rescale => Category::Cast,
            Self::Unary(_) => Category::Unary,
            Self::Binary(_) | Self::Clip => Category::Binary,
        }
    }

    fn group(self) -> Group {
        (self.category(), self.row().map_or(ProgramGroup::Basic, |row| row.group))
    }

    fn arity(self) -> usize {
        match self {
            Self::Copy | Self::Cast | Self::Unary(_) => 1,
            Self::Binary(_) => 2,
            Self::Where | Self::Rescale | Self::Clip => 3,
        }
    }

    fn result_type(self, dtype: DType) -> DType {
        self.row().map_or(dtype, |row| row.result_type(dtype))
    }

    fn exists_for(self, dtype: DType) -> bool {
        match self.row() {
            Some(row) => row.formula(dtype).is_some() && row.shortcut(dtype).is_none(),
            None if self.category() == Category::Copy => dtype == copied_as(dtype),
            None => self == Self::Cast || dtype == DType::F32,
        }
    }

    fn kernel_name(self, dtype: DType, skeleton: Skeleton) -> String {
        match (skeleton, self.row()) {
            (Skeleton::Flat, Some(row)) => format!("flat_{}", row.name),
            (Skeleton::Flat, None) => format!("flat_{self:?}").to_lowercase(),
            (Skeleton::Strided, _) => {
                format!("map_{}_to_{}bit", self.arity(), 8 * self.result_type(dtype).size())
            }
        }
    }
}

/// Elements in a packet of the kernel that computes `function` in `dtype`.
#[inline]
pub fn lanes(function: Function, dtype: DType, kernel_variant: KernelVariant) -> usize {
    match kernel_variant.cpu_vector_bytes() {
        // Two registers for each value give the processor independent work.
        Some(vector_bytes) => (2 * vector_bytes / dtype.computed().size()).min(16),
        // A cast's source may be much wider than its result.
        _ if function.category() == Category::Cast => (16 / dtype.size()).clamp(2, 8),
        _ => (16 / dtype.size()).max(2),
    }
}

fn functions(group: Group, dtype: DType) -> impl Iterator<Item = Function> {
    [Function::Copy, Function::Where, Function::Cast, Function::Rescale, Function::Clip]
        .into_iter()
        .chain(UnaryOp::iter().map(Function::Unary))
        .chain(BinaryOp::iter().map(Function::Binary))
        .filter(move |f| f.group() == group)
        .filter(move |f| f.exists_for(dtype))
}

/// The program's maps, each as its skeleton and the functions that it holds.
fn maps(group: Group, dtype: DType, target: &Target) -> Vec<(Skeleton, Vec<Function>)> {
    let name = |function: Function| function.kernel_name(dtype, Skeleton::Strided);
    let mut all: Vec<_> = functions(group, dtype).collect();
    all.sort_by_key(|&function| name(function));
    let shared = all.chunk_by(|&a, &b| name(a) == name(b)).map(|f| (Skeleton::Strided, f.to_vec()));
    let has_flat = !target.is_cpu();
    shared.chain(all.iter().filter(|_| has_flat).map(|&f| (Skeleton::Flat, vec![f]))).collect()
}

/// Whether [`Instance::Sequence`] exists for `dtype`.
pub fn has_sequences(dtype: DType) -> bool {
    !matches!(dtype.kind(), Kind::Bool | Kind::Complex)
}
