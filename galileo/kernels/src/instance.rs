//! The instance list: every kernel, and the program that holds it.

use std::fmt;

use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use crate::families::elementwise::{self, Function, Skeleton};
use crate::families::reduce::{self, Reducer};
use crate::families::{fft, fusion, matmul};
use crate::{DType, Features, Style, Target};

/// A group of kernels that `GALILEO_KERNELS` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Family {
    Copy,
    Cast,
    Unary,
    Binary,
    Reduce,
    Fft,
    Matmul,
    Fusion,
}

/// A part of a large family. A first call loads only its own page, and ops that share a kernel
/// need about as many registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Page {
    Basic,
    Algebraic,
    Exponential,
    Trigonometric,
    Hyperbolic,
    Special,
    Statistics,
    #[strum(disabled)]
    Fft(fft::Variant),
    #[strum(disabled)]
    Matmul(matmul::Variant),
}

/// One page of a family's kernels for one type: the unit that is compiled, stored and loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// The family.
    pub family: Family,
    /// The type that it computes in. Copies go by width: see [`elementwise::copied_as`].
    pub dtype: DType,
    /// The page.
    pub page: Page,
}

/// One kernel, with the type that it computes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Kernel {
    Elementwise(Function, DType, Skeleton),
    Sequence(DType),
    Take(DType),
    Reduce(Reducer, DType),
    Scan(Reducer, DType),
    Fft(fft::Variant, DType),
    Matmul(matmul::Variant, DType),
    Fusion(DType),
}

impl Kernel {
    /// The program that holds this kernel.
    pub fn program(self) -> Program {
        let (family, page, dtype) = match self {
            Self::Elementwise(function, dtype, _) => (function.family(), function.page(), dtype),
            Self::Sequence(dtype) => (Family::Cast, Page::Basic, dtype),
            Self::Take(dtype) => (Family::Copy, Page::Basic, dtype),
            Self::Reduce(reducer, dtype) | Self::Scan(reducer, dtype) => {
                (Family::Reduce, reducer.page(), dtype)
            }
            Self::Fft(variant, dtype) => (Family::Fft, Page::Fft(variant), dtype),
            Self::Matmul(variant, dtype) => (Family::Matmul, Page::Matmul(variant), dtype),
            Self::Fusion(dtype) => (Family::Fusion, Page::Basic, dtype),
        };
        Program { family, dtype, page }
    }

    /// Its name inside that program. Elementwise ops that share a kernel have the same name.
    pub fn name(self) -> String {
        match self {
            Self::Elementwise(function, dtype, skeleton) => function.kernel_name(dtype, skeleton),
            Self::Sequence(_) => "fill_sequence".into(),
            Self::Take(_) => "take_along".into(),
            Self::Reduce(reducer, _) => format!("reduce_{reducer}"),
            Self::Scan(reducer, _) => format!("reduce_{reducer}_scan"),
            Self::Fft(variant, _) => format!("fft_{variant}"),
            Self::Matmul(variant, _) => format!("matmul_{variant}"),
            Self::Fusion(_) => "fusion".into(),
        }
    }
}

impl Program {
    /// Every program that any device has.
    pub fn all() -> impl Iterator<Item = Program> {
        let pages = |family, dtype| Page::iter().map(move |page| Program { family, dtype, page });
        let transforms =
            |&dtype| fft::Variant::all().map(move |variant| Kernel::Fft(variant, dtype).program());
        let products = |&dtype| {
            matmul::Variant::all(dtype).map(move |variant| Kernel::Matmul(variant, dtype).program())
        };
        Family::iter()
            .flat_map(move |family| DType::iter().flat_map(move |dtype| pages(family, dtype)))
            .filter(|program| program.exists())
            .chain(fft::TYPES.iter().flat_map(transforms))
            .chain(matmul::TYPES.iter().flat_map(products))
    }

    fn exists(self) -> bool {
        match self.family {
            Family::Fft | Family::Matmul => false,
            Family::Fusion => self.page == Page::Basic && fusion::TYPES.contains(&self.dtype),
            Family::Reduce => reduce::reducers(self).next().is_some(),
            _ => elementwise::functions(self).next().is_some(),
        }
    }

    /// Whether `style` has it, on a device with or without `fp64`. `is_hopper` admits those that
    /// work only as `sm_90a` binaries.
    pub fn suits(self, style: Style, fp64: bool, is_hopper: bool) -> bool {
        let needs_hopper = match self.page {
            Page::Fft(variant) => variant.is_large(self.dtype, style),
            Page::Matmul(variant) => variant.is_large(self.dtype, style),
            _ => Some(false),
        };
        (fp64 || self.family == Family::Copy || !self.dtype.needs_fp64())
            && needs_hopper.is_some_and(|needs| is_hopper || !needs)
    }

    /// Whether `target` has it.
    pub fn runs_on(self, target: &Target) -> bool {
        self.suits(target.style, target.has(Features::FP64), target.has(Features::NATIVE_ONLY))
    }

    /// Whether `target` has it only as machine code that was built ahead.
    pub fn is_native_only(self, target: &Target) -> bool {
        self.runs_on(target) && !self.runs_on(&target.without_native_only())
    }

    /// Its kernels in `style`.
    pub fn kernels(self, style: Style) -> Vec<Kernel> {
        let dtype = self.dtype;
        match (self.family, self.page) {
            (_, Page::Fft(variant)) => vec![Kernel::Fft(variant, dtype)],
            (_, Page::Matmul(variant)) => vec![Kernel::Matmul(variant, dtype)],
            (Family::Fusion, _) => vec![Kernel::Fusion(dtype)],
            (Family::Reduce, _) => reduce::kernels(self),
            _ => elementwise::kernels(self, style),
        }
    }

    /// Its OpenCL C source in `style`, for a device with or without `fp64`.
    pub fn source(self, style: Style, fp64: bool) -> String {
        match (self.family, self.page) {
            (_, Page::Fft(variant)) => fft::source(variant, self.dtype, style),
            (_, Page::Matmul(variant)) => matmul::source(variant, self.dtype, style),
            (Family::Fusion, _) => fusion::source(self.dtype, style),
            (Family::Reduce, _) => reduce::source(self, style, fp64),
            _ => elementwise::source(self, style, fp64),
        }
        .finish()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.family, self.page) {
            (Family::Copy, _) => write!(f, "copy_{}bit", 8 * self.dtype.size()),
            (family, Page::Basic) => write!(f, "{family}_{}", self.dtype),
            (family, Page::Fft(variant)) => write!(f, "{family}_{}_{variant}", self.dtype),
            (family, Page::Matmul(variant)) => write!(f, "{family}_{}_{variant}", self.dtype),
            (family, page) => write!(f, "{family}_{}_{page}", self.dtype),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const CPU: Style = Style::Cpu { vector_bytes: 32 };

    #[test]
    fn every_kernel_has_its_own_name_in_its_own_program() {
        for style in [CPU, Style::Gpu, Style::Nvidia] {
            let mut names = HashSet::new();
            for program in Program::all().filter(|program| program.suits(style, true, true)) {
                for kernel in program.kernels(style) {
                    assert_eq!(kernel.program(), program);
                    assert!(names.insert((program.to_string(), kernel.name())), "{kernel:?}");
                }
            }
        }
    }

    #[test]
    fn cpu_kernels_stay_inside_the_build_budget() {
        let programs = Program::all().filter(|program| program.suits(CPU, true, false));
        assert!(programs.map(|program| program.kernels(CPU).len()).sum::<usize>() <= 1400);
    }
}
