//! For each family of templates: its kernels, its tile sizes and its argument structs.
//!
//! The argument structs mirror structs in the `.cl` files, which describe their fields.

pub mod elementwise;
pub mod fft;
pub mod fusion;
pub mod matmul;
pub mod reduce;

/// The most tensors that a kernel walks at once.
pub const OPERANDS: usize = 4;

/// `dimension` in `dims.cl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Dim {
    pub size: i64,
    pub stride: [i64; OPERANDS],
}

/// A kernel argument that holds one element, in the bytes of the kernel's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Number([u64; 2]);
