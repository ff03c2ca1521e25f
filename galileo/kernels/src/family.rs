//! What every family of kernels must say of itself.

use crate::arguments::Layout;
use crate::source::Source;
use crate::{DType, Features, Target};

/// A family of kernels. The type that implements it names one kernel, apart from its element type.
///
/// Each `target` here is a [`Target::baseline`], with [`Features::FP64`] if the device has that, so
/// that a source depends on nothing else.
pub trait Family: Copy {
    /// What tells its programs of one type apart. A first call loads only its own program.
    type Group: Copy;

    /// The structs that its kernels take.
    const ARGUMENTS: &[Layout];

    /// Every program that any target has, with the type that it computes in.
    fn programs() -> impl Iterator<Item = (Self::Group, DType)>;

    /// The group of the program that holds this kernel.
    fn group(self) -> Self::Group;

    /// This kernel's name inside that program.
    fn kernel_name(self, dtype: DType) -> String;

    /// The program's name, which no other may have.
    fn program_name(group: Self::Group, dtype: DType) -> String;

    /// The word that selects the program in `GALILEO_KERNELS`.
    fn selector(group: Self::Group) -> &'static str;

    /// Whether the program for `dtype` is one that tensors of `wanted` use.
    fn serves(group: Self::Group, dtype: DType, wanted: DType) -> bool;

    /// The features that the program needs, or `None` if it does not exist for `target`.
    fn requirements(group: Self::Group, dtype: DType, target: &Target) -> Option<Features>;

    /// The program's kernels.
    fn kernels(group: Self::Group, dtype: DType, target: &Target) -> Vec<Self>;

    /// The program's OpenCL C.
    fn source(group: Self::Group, dtype: DType, target: &Target) -> Source;
}
