//! The matrix kernels. Each is a program of its own, so that a first call loads only what it runs.

mod arguments;
mod source;
mod tiles;

use std::fmt;

pub use arguments::{Product, Strides};
use strum::{Display, EnumIter, FromRepr, IntoEnumIterator};
pub use tiles::{
    BATCHED_CELLS, BATCHED_SIDE, CpuTile, GpuTile, SQUARE, SQUARE_GROUP, SWEPT_BYTES, THIN_ROWS,
    ThinTile,
};

use crate::arguments::Layout;
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, KernelVariant, Kind, Target};

/// The types of the inputs that there are kernels for.
pub const TYPES: &[DType] = &[
    DType::I8,
    DType::I16,
    DType::I32,
    DType::I64,
    DType::F16,
    DType::Bf16,
    DType::F32,
    DType::F64,
    DType::Complex32,
    DType::Complex64,
    DType::Complex128,
];

/// The type whose kernels multiply `dtype`. Signed and unsigned integers wrap to the same bits.
pub fn kernel_type(dtype: DType) -> DType {
    match dtype {
        DType::U8 => DType::I8,
        DType::U16 => DType::I16,
        DType::U32 => DType::I32,
        DType::U64 => DType::I64,
        _ => dtype,
    }
}

/// The type in which the kernels of `dtype` add up their products.
pub fn sum_type(dtype: DType) -> DType {
    match dtype {
        DType::I8 | DType::I16 | DType::I32 => DType::U32,
        DType::I64 => DType::U64,
        _ => dtype.computed(),
    }
}

/// The arithmetic that a product of f32, complex64 or f64 may use. A device that lacks a mode uses the
/// default, as do other types and the problems that the default does faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumIter, FromRepr)]
#[strum(serialize_all = "lowercase")]
#[repr(i32)]
#[non_exhaustive]
pub enum Precision {
    /// IEEE multiply-adds.
    #[default]
    Default = 0,
    /// One pass on tensor cores, with the inputs rounded to 11 significant bits.
    Tf32 = 1,
    /// Three passes on tensor cores, with errors like the default's. An infinite input gives NaN.
    /// f64 takes 14 passes of int8, with errors that are relative to the norms of rows and columns.
    Split = 2,
}

/// How large a kernel's tile is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Size {
    Small,
    Medium,
    Large,
}

/// A way to multiply, or a step around one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// One element at a time, for tiny matrices.
    Direct,
    /// The CPU's kernel for many small matrices, one in each lane. It cannot be forced.
    Batched,
    /// The CPU's register tiles.
    Packed,
    /// The CPU's kernel for few rows and a B that is dense along K. `GALILEO_MATMUL_KERNEL`
    /// calls it `dots`.
    #[strum(to_string = "dots")]
    GemvDot,
    /// The same for a B that is dense along N, which that variable calls `sweeps`.
    #[strum(to_string = "sweeps")]
    GemvAxpy,
    /// The GPU's kernel for one row.
    Vector,
    /// The same for a few rows.
    Skinny,
    /// The GPU's register tiles.
    #[strum(to_string = "tiled_{0}")]
    Tiled(Size),
    /// Tensor cores, through [`Features::MATRIX`].
    #[strum(to_string = "mma_{0}")]
    Mma(Size),
    /// The same with half of the small tile, for doubles that would not fill the device.
    #[strum(to_string = "mma_tiny")]
    MmaTiny,
    /// Tensor cores, through [`Features::GROUP_MATRIX`].
    #[strum(to_string = "wgmma_{0}")]
    Wgmma(Size),
    /// Adds up the sums of K's slices.
    Combine,
    /// Splits each f32 of an input into two tf32 numbers, for [`Method::Wgmma`].
    #[strum(to_string = "split_tf32")]
    SplitTf32,
}

impl Method {
    /// Those that multiply matrices of any size.
    pub fn all() -> impl Iterator<Item = Self> {
        let sized = |size| [Self::Tiled(size), Self::Mma(size), Self::Wgmma(size)];
        [Self::Direct, Self::Packed, Self::GemvDot, Self::GemvAxpy, Self::Vector, Self::Skinny]
            .into_iter()
            .chain(Size::iter().flat_map(sized).filter(|&each| each != Self::Mma(Size::Medium)))
            .chain([Self::MmaTiny])
    }
}

/// A matmul kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Variant {
    pub method: Method,
    pub precision: Precision,
}

impl From<Method> for Variant {
    fn from(method: Method) -> Self {
        Self { method, precision: Precision::Default }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.precision {
            Precision::Default => self.method.fmt(f),
            precision => write!(f, "{}_{precision}", self.method),
        }
    }
}

impl Variant {
    /// Those that some variant has for `dtype`.
    fn all(dtype: DType) -> impl Iterator<Item = Self> {
        let targets = KernelVariant::ALL.map(Target::baseline);
        Method::all()
            .chain([Method::Batched, Method::Combine, Method::SplitTf32])
            .flat_map(|method| Precision::iter().map(move |precision| Self { method, precision }))
            .filter(move |each| targets.iter().any(|on| each.instructions(dtype, on).is_some()))
    }

    /// Whether `target` has it for `dtype`, fp64 aside.
    pub fn runs_on(self, dtype: DType, target: &Target) -> bool {
        self.instructions(dtype, target).is_some_and(|needed| target.has(needed))
    }

    /// The instructions that it needs, or `None` if there is no such kernel for `target`.
    fn instructions(self, dtype: DType, target: &Target) -> Option<Features> {
        let (is_cpu, is_default) = (target.is_cpu(), self.precision == Precision::Default);
        let is_small_number = matches!(dtype, DType::I8 | DType::F16 | DType::Bf16);
        let is_double = dtype.needs_fp64();
        let exists = match self.method {
            Method::Direct | Method::Combine => is_default,
            Method::Packed | Method::GemvDot | Method::GemvAxpy => is_default && is_cpu,
            Method::Batched => {
                is_default && is_cpu && dtype.kind() >= Kind::Float && dtype == dtype.computed()
            }
            Method::Vector | Method::Skinny => is_default && !is_cpu,
            // Matrix instructions take the large products of the types that they have.
            Method::Tiled(Size::Large) if target.has(Features::MATRIX) => {
                is_default && !is_small_number && !is_double
            }
            Method::Tiled(_) => is_default && !is_cpu,
            // Doubles are faster with several small groups on a multiprocessor.
            Method::Mma(Size::Large) if is_double => false,
            Method::MmaTiny => is_default && dtype == DType::F64,
            Method::Mma(_) if is_default => is_small_number || is_double,
            Method::Mma(_) => dtype.part() == DType::F32,
            Method::Wgmma(_) if is_default => is_small_number,
            // A split product keeps two sets of sums, and the largest tile has no room for them.
            Method::Wgmma(Size::Large) if self.precision == Precision::Split => false,
            Method::Wgmma(_) => dtype == DType::F32,
            Method::SplitTf32 => is_default && dtype == DType::F32,
        };
        let fits =
            self.tile(dtype, target.kernel_variant).is_none_or(|it| it.group <= target.max_group);
        (exists && fits).then_some(match self.method {
            Method::Direct | Method::Packed | Method::GemvDot | Method::GemvAxpy => Features::NONE,
            Method::Vector | Method::Skinny | Method::Tiled(_) | Method::Combine => Features::NONE,
            Method::Batched => Features::NONE,
            Method::Mma(_) | Method::MmaTiny => Features::MATRIX,
            Method::Wgmma(_) | Method::SplitTf32 => Features::GROUP_MATRIX,
        })
    }
}

impl Family for Variant {
    type Group = Self;

    const ARGUMENTS: &[Layout] = &[Strides::LAYOUT, Product::LAYOUT];

    fn programs() -> impl Iterator<Item = (Self, DType)> {
        TYPES.iter().flat_map(|&dtype| Self::all(dtype).map(move |variant| (variant, dtype)))
    }

    fn group(self) -> Self {
        self
    }

    fn kernel_name(self, _: DType) -> String {
        format!("matmul_{self}")
    }

    fn program_name(variant: Self, dtype: DType) -> String {
        format!("matmul_{dtype}_{variant}")
    }

    fn selector(_: Self) -> &'static str {
        "matmul"
    }

    fn serves(_: Self, dtype: DType, wanted: DType) -> bool {
        dtype == kernel_type(wanted)
    }

    fn requirements(variant: Self, dtype: DType, target: &Target) -> Option<Features> {
        Some(variant.instructions(dtype, target)?.with(Features::for_type(dtype)))
    }

    fn kernels(variant: Self, _: DType, _: &Target) -> Vec<Self> {
        vec![variant]
    }

    fn source(variant: Self, dtype: DType, target: &Target) -> Source {
        source::source(variant, dtype, target)
    }
}
