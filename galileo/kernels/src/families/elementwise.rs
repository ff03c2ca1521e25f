//! Copies, casts and elementwise ops: a skeleton around formulas.
//!
//! A skeleton that serves every layout is most of a kernel's code and build time, so all ops of a
//! program that have the same signature share one, and it switches between their formulas. On GPUs
//! each op also has a kernel of its own for contiguous operands.

use bytemuck::{Pod, Zeroable};
use strum::IntoEnumIterator;

use super::{Dim, Number, OPERANDS};
use crate::source::{Source, template};
use crate::{
    BinaryOp, DType, Family, Kernel, Kind, MAX_DIMS, OpRow, Page, Program, Style, UnaryOp,
};

/// Work-items in a group of the GPU skeleton.
pub const GPU_GROUP: usize = 256;

/// Packets that a work-item of the GPU skeletons takes.
pub const GPU_HELD: usize = 2;

/// The bytes of one operand's tile on a CPU. Four fill the least local memory of OpenCL 1.2.
pub const CPU_TILE_BYTES: usize = 8 << 10;

/// The type whose copy kernel moves elements of `dtype`.
#[inline]
pub fn copied_as(dtype: DType) -> DType {
    [DType::U8, DType::U16, DType::U32, DType::U64, DType::Complex128]
        [dtype.size().ilog2() as usize]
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

/// `inputs` in `walk.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Inputs {
    pub first: [i64; OPERANDS],
    pub scalar: [Number; OPERANDS - 1],
    pub scalars: i32,
    pub op: i32,
    pub source_type: i32,
    pub unused: i32,
    pub columns: i64,
}

/// `walk` in `walk.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Walk {
    pub inputs: Inputs,
    pub ndim: i64,
    pub rows: i64,
    pub tiles: i64,
    pub tiles_across: i64,
    pub bands: i64,
    pub tile_columns: i64,
    pub tile_rows: i64,
    pub tiles_per_item: i64,
    pub width_bits: i32,
    pub band_bits: i32,
    pub is_spread: i32,
    pub is_transposed: i32,
    pub dim: [Dim; MAX_DIMS],
}

/// `sequence` in `sequence.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Sequence {
    pub offset: i64,
    pub stride: i64,
    pub count: i64,
    pub packets_per_item: i64,
    pub is_integer: i64,
    pub start: Number,
    pub step: Number,
}

/// `lookup` in `moves.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Lookup {
    pub size: i64,
    pub stride: i64,
    pub wraps: i32,
    pub places: i32,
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
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn family(self) -> Family {
        match self {
            Self::Copy | Self::Where => Family::Copy,
            Self::Cast | Self::Rescale => Family::Cast,
            Self::Unary(_) => Family::Unary,
            Self::Binary(_) | Self::Clip => Family::Binary,
        }
    }

    pub(crate) fn page(self) -> Page {
        self.row().map_or(Page::Basic, |row| row.page)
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
            None if self.family() == Family::Copy => dtype == copied_as(dtype),
            None => self == Self::Cast || dtype == DType::F32,
        }
    }

    /// The `case` that gives the bits of its result.
    fn case(self, dtype: DType) -> String {
        let encoded = |formula| format!("encode_{}({formula})", self.result_type(dtype));
        let bits = match (self, self.row()) {
            (_, Some(OpRow { bits: Some(formula), .. })) if dtype.kind() == Kind::Float => {
                (*formula).into()
            }
            (_, Some(row)) => encoded(row.formula(dtype).expect("it exists for this type")),
            (Self::Where, _) => "choose(a_bits, b_bits, c_bits)".into(),
            (Self::Rescale, _) => encoded("(a - b) * c"),
            _ => "a_bits".into(),
        };
        format!("case {}: return {bits}; ", self.number())
    }

    pub(crate) fn kernel_name(self, dtype: DType, skeleton: Skeleton) -> String {
        match (skeleton, self.row()) {
            (Skeleton::Flat, Some(row)) => format!("flat_{}", row.name),
            (Skeleton::Flat, None) => format!("flat_{self:?}").to_lowercase(),
            _ => format!("map_{}_to_{}bit", self.arity(), 8 * self.result_type(dtype).size()),
        }
    }
}

/// Elements in a packet of the kernel that computes `function` in `dtype`.
#[inline]
pub fn lanes(function: Function, dtype: DType, style: Style) -> usize {
    match style {
        // Two registers for each value give the processor independent work.
        Style::Cpu { vector_bytes } => (2 * vector_bytes / dtype.computed().size()).min(16),
        // A cast's source may be much wider than its result.
        _ if function.family() == Family::Cast => (16 / dtype.size()).clamp(2, 8),
        _ => (16 / dtype.size()).max(2),
    }
}

pub(crate) fn functions(program: Program) -> impl Iterator<Item = Function> {
    [Function::Copy, Function::Where, Function::Cast, Function::Rescale, Function::Clip]
        .into_iter()
        .chain(UnaryOp::iter().map(Function::Unary))
        .chain(BinaryOp::iter().map(Function::Binary))
        .filter(move |f| f.family() == program.family && f.page() == program.page)
        .filter(move |f| f.exists_for(program.dtype))
}

/// The program's kernels, each as its skeleton and the functions that it holds.
fn instances(program: Program, style: Style) -> Vec<(Skeleton, Vec<Function>)> {
    let name = |function: Function| function.kernel_name(program.dtype, Skeleton::Strided);
    let mut all: Vec<_> = functions(program).collect();
    all.sort_by_key(|&function| name(function));
    let shared = all.chunk_by(|&a, &b| name(a) == name(b)).map(|f| (Skeleton::Strided, f.to_vec()));
    let has_flat = !matches!(style, Style::Cpu { .. });
    shared.chain(all.iter().filter(|_| has_flat).map(|&f| (Skeleton::Flat, vec![f]))).collect()
}

pub(crate) fn kernels(program: Program, style: Style) -> Vec<Kernel> {
    let dtype = program.dtype;
    let other = match program.family {
        Family::Copy => Some(Kernel::Take(dtype)),
        Family::Cast if has_sequences(dtype) => Some(Kernel::Sequence(dtype)),
        _ => None,
    };
    let kernel = |(skeleton, held): (_, Vec<_>)| Kernel::Elementwise(held[0], dtype, skeleton);
    instances(program, style).into_iter().map(kernel).chain(other).collect()
}

/// Whether [`Kernel::Sequence`] exists for `dtype`.
pub fn has_sequences(dtype: DType) -> bool {
    !matches!(dtype.kind(), Kind::Bool | Kind::Complex)
}

/// The list that `cast.cl` expands into one case for each source type. The host casts a complex
/// number to a real one through a view of its real part.
fn cast_sources(to: DType, fp64: bool) -> String {
    let entry = |from: DType| {
        let (number, bytes, part) = (from as i32, from.size(), from.computed().facts().cl_part);
        format!("X({number}, {from}, {bytes}, {part}, {}) ", from.parts())
    };
    DType::iter()
        .filter(|from| {
            (from.parts() <= to.parts() || to == DType::Bool) && (fp64 || !from.needs_fp64())
        })
        .map(entry)
        .collect()
}

pub(crate) fn source(program: Program, style: Style, fp64: bool) -> Source {
    let Program { family, dtype, .. } = program;
    let instances = instances(program, style);
    let is_cpu = matches!(style, Style::Cpu { .. });
    let computed = match (family, dtype) {
        (Family::Copy, DType::Complex128) => DType::U64,
        _ => dtype.computed(),
    };
    let mut source =
        Source::of_packets(style, dtype, computed, lanes(instances[0].1[0], dtype, style));
    source.define(&[("GROUP", &GPU_GROUP), ("HELD", &GPU_HELD), ("TILE_BYTES", &CPU_TILE_BYTES)]);
    source.include(template!("elementwise/walk.cl"));
    if is_cpu {
        source.include(template!("elementwise/staging.cl"));
    }
    match family {
        Family::Copy => {
            source.define(&[("ONLY_MOVES", &1)]);
            source.include(template!("elementwise/moves.cl"));
        }
        Family::Cast => {
            source.define(&[
                ("HAS_FP64", &u8::from(fp64)),
                ("SOURCES(X)", &cast_sources(dtype, fp64)),
            ]);
            source.include(template!("elementwise/convert.cl"));
            source.include(template!("elementwise/cast.cl"));
            if has_sequences(dtype) {
                source.include(template!("elementwise/sequence.cl"));
            }
        }
        _ => source.include_math(style, computed),
    }

    for (skeleton, held) in instances {
        let a_bytes = match held[0] {
            Function::Where => "1".into(),
            Function::Cast | Function::Rescale => "mixed".into(),
            _ => dtype.size().to_string(),
        };
        let skeleton_text = match skeleton {
            Skeleton::Strided if is_cpu => template!("elementwise/cpu.cl"),
            Skeleton::Strided => template!("elementwise/gpu.cl"),
            Skeleton::Flat => template!("elementwise/flat.cl"),
        };
        source.instantiate_all(
            &[template!("elementwise/evaluate.cl"), skeleton_text],
            &[
                ("NAME", &held[0].kernel_name(dtype, skeleton)),
                ("ARITY", &held[0].arity()),
                ("A_BYTES", &a_bytes),
                ("OUT_BYTES", &held[0].result_type(dtype).size()),
                ("CASES", &held.iter().map(|function| function.case(dtype)).collect::<String>()),
            ],
        );
    }
    source
}
