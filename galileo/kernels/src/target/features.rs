//! What a device can do, and what its driver does differently.

use crate::DType;

/// A set of abilities: those that a target has, or those that a program requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Features(u32);

impl Features {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Arithmetic in f64.
    pub const FP64: Self = Self(1);
    /// Copies from global to local memory that pass through no register.
    pub const ASYNC_COPY: Self = Self(1 << 1);
    /// Matrix instructions that one subgroup executes.
    pub const MATRIX: Self = Self(1 << 2);
    /// Matrix instructions that several subgroups execute together, fed by a copy engine.
    pub const GROUP_MATRIX: Self = Self(1 << 3);
    /// Kernels that declare more local memory than the driver reports.
    pub const LARGE_LOCAL: Self = Self(1 << 4);

    /// Kernels that tell the compiler how many registers they may take.
    pub const REGISTER_LIMIT: Self = Self(1 << 5);

    /// Those that work only in machine code that was built ahead, and never from source.
    pub const NATIVE_ONLY: Self = Self::GROUP_MATRIX.with(Self::LARGE_LOCAL);

    /// What computing in `dtype` needs.
    pub fn for_type(dtype: DType) -> Self {
        Self::FP64.when(dtype.needs_fp64())
    }

    /// The union.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The difference.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Itself if `condition` holds, and otherwise the empty set.
    pub const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// Whether it has all of `other`.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether it has any of [`Features::NATIVE_ONLY`].
    pub const fn is_native_only(self) -> bool {
        self.0 & Self::NATIVE_ONLY.0 != 0
    }
}

/// The behaviour of a driver that the runtime must allow for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quirks {
    /// It makes machine code for each size of group, at the first launch with that size.
    pub compiles_per_group_size: bool,
    /// Inside one process, it compiles one program at a time.
    pub compiles_serially: bool,
    /// What it calls a program's binary is intermediate code, which it compiles again to load.
    pub binaries_are_intermediate: bool,
    /// A failed command fails every later wait, so commands need no events to watch them.
    pub faults_are_sticky: bool,
    /// It counts work-items in 32 bits, and overflows silently.
    pub has_32_bit_ids: bool,
    /// A binary may declare more local memory than it reports.
    pub understates_local_memory: bool,
    /// It puts [`super::RENAME_PREFIX`] before a kernel's name if a built-in function has that too.
    pub renames_kernels: bool,
    /// The build options that the built-in GPU programs need there.
    pub gpu_options: &'static str,
}

impl Quirks {
    /// A driver that has none.
    pub const NONE: Self = Self {
        compiles_per_group_size: false,
        compiles_serially: false,
        binaries_are_intermediate: false,
        faults_are_sticky: false,
        has_32_bit_ids: false,
        understates_local_memory: false,
        renames_kernels: false,
        gpu_options: "",
    };
}
