//! The unblocked steps of the matrix decompositions. Each takes whole small matrices, or the panels
//! of large ones between matrix products.

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::{Layout, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Target};

/// The vectors of `columns` reals that each task of an iteration has in scratch memory.
pub const ITERATION_VECTORS: usize = 6;

/// The bits of [`Factoring::flags`].
pub mod flags {
    /// A triangular matrix is the lower one.
    pub const LOWER: i32 = 1;
    /// Its diagonal is taken to be 1.
    pub const UNIT: i32 = 2;
    /// It is conjugated.
    pub const CONJUGATED: i32 = 4;
    /// The matrix has yet to be reduced to two or three diagonals.
    pub const WHOLE: i32 = 8;
}

argument_struct! {
    /// One launch. See `tasks.cl`.
    pub struct Factoring as "factoring" {
        pub first: [i64; 3],
        pub matrix_stride: [i64; 3],
        pub row_stride: [i64; 3],
        pub column_stride: [i64; 3],
        pub matrices: i64,
        pub pieces: i64,
        pub tasks_per_group: i64,
        pub pivot_count: i64,
        pub rows: i32,
        pub columns: i32,
        pub others: i32,
        pub piece_size: i32,
        pub offset: i32,
        pub flags: i32,
        pub team: i32,
        pub unused: i32,
    }
}

/// A kernel. Its template says what it does with the matrices A, B and C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Routine {
    Cholesky,
    Lu,
    SwapRows,
    Substitute,
    Qr,
    Eigh,
    Svd,
}

/// The kernels of one program, and the name of their template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Part {
    Elimination,
    Qr,
    Spectra,
}

impl Family for Routine {
    type Group = Part;

    const ARGUMENTS: &[Layout] = &[Factoring::LAYOUT];

    fn programs() -> impl Iterator<Item = (Part, DType)> {
        let types = [DType::F32, DType::F64, DType::Complex64, DType::Complex128];
        types.into_iter().flat_map(|dtype| Part::iter().map(move |part| (part, dtype)))
    }

    fn group(self) -> Part {
        match self {
            Self::Cholesky | Self::Lu | Self::SwapRows | Self::Substitute => Part::Elimination,
            Self::Qr => Part::Qr,
            Self::Eigh | Self::Svd => Part::Spectra,
        }
    }

    fn kernel_name(self, _: DType) -> String {
        format!("linalg_{self}")
    }

    fn program_name(part: Part, dtype: DType) -> String {
        format!("linalg_{dtype}_{part}")
    }

    fn selector(_: Part) -> &'static str {
        "linalg"
    }

    fn serves(_: Part, dtype: DType, wanted: DType) -> bool {
        dtype == wanted.computed()
    }

    fn requirements(_: Part, dtype: DType, _: &Target) -> Option<Features> {
        Some(Features::for_type(dtype))
    }

    fn kernels(part: Part, _: DType, _: &Target) -> Vec<Self> {
        Self::iter().filter(|routine| routine.group() == part).collect()
    }

    fn source(part: Part, dtype: DType, target: &Target) -> Source {
        let mut source = Source::new(target, dtype, 1);
        source.include(&format!("linalg/cl/{part}.cl"));
        source
    }
}
