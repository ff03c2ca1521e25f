//! The unblocked steps of the matrix decompositions. Each takes whole small matrices, or the panels
//! of large ones between matrix products.

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::arguments::{Layout, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Target};

/// The vectors of `columns` reals that each task of an iteration has in scratch memory.
pub const ITERATION_VECTORS: usize = 6;

/// The vectors of reals that each merge of two spectra has. See `merges.cl`.
pub const MERGE_VECTORS: usize = 14;

/// The columns of a group of [`Routine::EndStep`].
pub const STEP_COLUMNS: usize = 8;

/// The sizes that a target's kernels for one type are made for.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// The columns of a GPU's panel of LU or QR.
    pub panel: usize,
    /// The rows of such a panel that a work-item keeps in registers.
    pub held_rows: usize,
    /// The columns of Cholesky's panel, of which a work-item keeps a row in registers.
    pub cholesky_panel: usize,
    /// The entries of small systems that a GPU's group holds.
    pub system_cells: usize,
    /// The small systems that a CPU solves at once.
    pub lanes: usize,
}

impl Sizes {
    /// For matrices of `dtype`.
    pub fn of(dtype: DType, target: &Target) -> Self {
        let (target, size) = (Target::baseline(target.kernel_variant), dtype.size());
        let [row_bytes, held_bytes] =
            if target.has(Features::REGISTER_LIMIT) { [512, 512] } else { [256, 128] };
        let panel = (64 / size).min(8);
        Self {
            panel,
            held_rows: held_bytes / (panel * size),
            cholesky_panel: (row_bytes / size).min(target.group() / 4),
            system_cells: (target.local_bytes - 1024) / size - target.group(),
            lanes: target.vector_bytes / dtype.part().size(),
        }
    }
}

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
    /// A reduction reflects from both sides at once.
    pub const HERMITIAN: i32 = 16;
    /// The right-hand side is the identity.
    pub const IDENTITY: i32 = 32;
}

argument_struct! {
    /// One launch. See `job.cl`.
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
    Solve,
    CholeskyPanel,
    LuPanel,
    LuUpdate,
    SubstituteRows,
    QrPanel,
    QrUpdate,
    BeginStep,
    EndStep,
    Deflate,
    Roots,
    Weights,
    MergedVectors,
}

/// The kernels of one program, and the name of their template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Part {
    Elimination,
    Qr,
    Eigh,
    Svd,
    Systems,
    Panels,
    Reflectors,
    Merges,
}

impl Family for Routine {
    type Group = Part;

    const ARGUMENTS: &[Layout] = &[Factoring::LAYOUT];

    fn programs() -> impl Iterator<Item = (Part, DType)> {
        let types = [DType::F32, DType::F64, DType::Complex64, DType::Complex128];
        let all = types.into_iter().flat_map(|dtype| Part::iter().map(move |part| (part, dtype)));
        all.filter(|&(part, dtype)| part != Part::Merges || dtype.parts() == 1)
    }

    fn group(self) -> Part {
        match self {
            Self::Cholesky | Self::Lu | Self::SwapRows | Self::Substitute => Part::Elimination,
            Self::Qr => Part::Qr,
            Self::Eigh => Part::Eigh,
            Self::Svd => Part::Svd,
            Self::Solve => Part::Systems,
            Self::CholeskyPanel | Self::LuPanel | Self::LuUpdate | Self::SubstituteRows => {
                Part::Panels
            }
            Self::QrPanel | Self::QrUpdate | Self::BeginStep | Self::EndStep => Part::Reflectors,
            Self::Deflate | Self::Roots | Self::Weights | Self::MergedVectors => Part::Merges,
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

    fn serves(part: Part, dtype: DType, wanted: DType) -> bool {
        // A complex matrix has a real tridiagonal one.
        let serves_complex = part != Part::Systems;
        dtype == wanted.computed() || (serves_complex && dtype == wanted.computed().part())
    }

    fn requirements(part: Part, dtype: DType, target: &Target) -> Option<Features> {
        let is_for_gpus = matches!(part, Part::Panels | Part::Reflectors);
        (!is_for_gpus || !target.is_cpu()).then_some(Features::for_type(dtype))
    }

    fn kernels(part: Part, _: DType, _: &Target) -> Vec<Self> {
        Self::iter().filter(|routine| routine.group() == part).collect()
    }

    fn source(part: Part, dtype: DType, target: &Target) -> Source {
        let (sizes, has_lanes) =
            (Sizes::of(dtype, target), part == Part::Systems && target.is_cpu());
        let mut source = Source::new(target, dtype, if has_lanes { sizes.lanes } else { 1 });
        source.define(&[
            ("PANEL", &sizes.panel),
            ("HELD_ROWS", &sizes.held_rows),
            ("CHOLESKY_PANEL", &sizes.cholesky_panel),
            ("STEP_COLUMNS", &STEP_COLUMNS),
            ("SYSTEM_CELLS", &sizes.system_cells),
        ]);
        source.include(&match part {
            Part::Systems if has_lanes => "linalg/cl/cpu_systems.cl".into(),
            Part::Systems => "linalg/cl/gpu_systems.cl".into(),
            _ => format!("linalg/cl/{part}.cl"),
        });
        source
    }
}
