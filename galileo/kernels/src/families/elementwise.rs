//! Copies, casts, and unary and binary ops: one skeleton around a formula.

use bytemuck::{Pod, Zeroable};
use strum::IntoEnumIterator;

use super::Number;
use crate::source::{Source, template};
use crate::{BinaryOp, DType, Family, Kernel, Kind, MAX_DIMS, Program, Style, UnaryOp};

/// The output and the inputs of a kernel.
pub const OPERANDS: usize = 3;

/// Work-items in a group of the GPU skeletons.
pub const GPU_GROUP: usize = 256;

/// One type of each width.
pub(crate) const COPY_TYPES: &[DType] =
    &[DType::U8, DType::U16, DType::U32, DType::U64, DType::Complex128];

/// The type whose copy kernel moves elements of `dtype`.
pub fn copied_as(dtype: DType) -> DType {
    COPY_TYPES[dtype.size().ilog2() as usize]
}

/// What an elementwise kernel computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Function {
    /// Moves bits unchanged.
    Copy,
    /// Converts to the kernel's type from the one in [`Inputs::source_type`].
    Cast,
    Unary(UnaryOp),
    Binary(BinaryOp),
}

/// Which layouts a kernel serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Skeleton {
    /// All of them. Takes a [`Walk`].
    Strided,
    /// Contiguous operands, on GPUs. Takes [`Inputs`] and the element count.
    Flat,
}

/// `inputs` in `walk.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Inputs {
    pub offset: [i64; OPERANDS],
    pub scalar: [Number; OPERANDS - 1],
    pub is_scalar: [i32; OPERANDS - 1],
    pub source_type: i64,
}

/// One dimension of a [`Walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Dim {
    pub size: i64,
    pub stride: [i64; OPERANDS],
}

/// `walk` in `walk.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Walk {
    pub inputs: Inputs,
    pub ndim: i64,
    pub packets_per_row: i64,
    pub packets: i64,
    pub packets_per_item: i64,
    pub dim: [Dim; MAX_DIMS],
}

impl Function {
    pub(crate) fn family(self) -> Family {
        match self {
            Self::Copy => Family::Copy,
            Self::Cast => Family::Cast,
            Self::Unary(_) => Family::Unary,
            Self::Binary(_) => Family::Binary,
        }
    }

    /// The prefix keeps the names apart from OpenCL's builtins.
    pub(crate) fn kernel_name(self, skeleton: Skeleton) -> String {
        let name = match self {
            Self::Copy => "copy",
            Self::Cast => "cast",
            Self::Unary(op) => op.row().name,
            Self::Binary(op) => op.row().name,
        };
        format!("map_{name}{}", if skeleton == Skeleton::Flat { "_flat" } else { "" })
    }

    /// The formula and the result type when computing in `dtype`.
    fn formula(self, dtype: DType) -> Option<(&'static str, DType)> {
        let row = match self {
            Self::Copy | Self::Cast => return Some(("a", dtype)),
            Self::Unary(op) => op.row(),
            Self::Binary(op) => op.row(),
        };
        Some((row.formula(dtype)?, row.result_type(dtype)))
    }
}

/// Elements in a packet of the kernels that compute in `dtype`.
#[inline]
pub fn lanes(dtype: DType, style: Style) -> usize {
    let lanes = match style {
        Style::Cpu { vector_bytes } => vector_bytes / dtype.part().size(),
        Style::Gpu | Style::Nvidia => 16 / dtype.part().size(),
    };
    lanes.min(16)
}

fn functions(program: Program) -> Vec<Function> {
    let mut all = match program.family {
        Family::Unary => UnaryOp::iter().map(Function::Unary).collect(),
        Family::Binary => BinaryOp::iter().map(Function::Binary).collect(),
        Family::Cast => vec![Function::Cast],
        _ => vec![Function::Copy],
    };
    all.retain(|function| function.formula(program.dtype).is_some());
    all
}

pub(crate) fn kernels(program: Program, style: Style) -> Vec<Kernel> {
    let skeletons: &[Skeleton] = match style {
        Style::Cpu { .. } => &[Skeleton::Strided],
        Style::Gpu | Style::Nvidia => &[Skeleton::Strided, Skeleton::Flat],
    };
    let instances =
        |function| skeletons.iter().map(move |&s| Kernel::Elementwise(function, program.dtype, s));
    functions(program).into_iter().flat_map(instances).collect()
}

/// The list that `cast.cl` expands into one case for each source type.
fn cast_sources(to: DType, fp64: bool) -> String {
    DType::COMPUTED
        .iter()
        .filter(|&&from| from != to && from.parts() <= to.parts() && (fp64 || !from.needs_fp64()))
        .map(|&from| {
            format!("X({}, {from}, {}, {}) ", from as i32, from.facts().cl_part, from.parts())
        })
        .collect()
}

pub(crate) fn source(program: Program, style: Style, fp64: bool) -> Source {
    let dtype = program.dtype;
    let part = match (program.family, dtype) {
        (Family::Copy, DType::Complex128) => DType::U64,
        _ => dtype.part(),
    };
    let mut source = Source::of_parts(style, part, dtype.parts(), lanes(dtype, style));
    source.define(&[("MAX_DIMS", &MAX_DIMS), ("GROUP", &GPU_GROUP)]);
    source.include(template!("access.cl"));
    match (program.family, dtype.kind()) {
        (Family::Copy, _) => {}
        (Family::Cast, kind) => {
            source.define(&[
                ("IS_INTEGER", &u8::from(kind < Kind::Float)),
                ("CAST_SOURCES(X)", &cast_sources(dtype, fp64)),
            ]);
            source.include(template!("elementwise/cast.cl"));
        }
        (_, Kind::Float | Kind::Complex) => {
            source.include(template!("math/real.cl"));
            source.include(template!("math/polynomials.cl"));
            source.include(template!("math/exponential.cl"));
            source.include(template!("math/trigonometric.cl"));
            if dtype.kind() == Kind::Complex {
                source.include(template!("math/complex.cl"));
            }
        }
        _ => source.include(template!("math/integer.cl")),
    }
    source.include(template!("elementwise/walk.cl"));

    let skeleton = match style {
        Style::Cpu { .. } => template!("elementwise/cpu.cl"),
        Style::Gpu | Style::Nvidia => template!("elementwise/gpu.cl"),
    };
    for function in functions(program) {
        let (formula, result) = function.formula(dtype).expect("only functions with a formula");
        source.instantiate(
            skeleton,
            &[
                ("NAME", &function.kernel_name(Skeleton::Strided)),
                ("ARITY", &if program.family == Family::Binary { 2 } else { 1 }),
                ("RESULT_PARTS", &result.parts()),
                ("EXPRESSION", &formula),
            ],
        );
    }
    source
}
