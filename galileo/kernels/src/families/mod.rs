//! For each family of templates: its kernels, its tile sizes and its argument structs.
//!
//! The argument structs mirror structs in the `.cl` files, which describe their fields.

pub mod elementwise;
pub mod fft;
pub mod matmul;

/// A kernel argument that holds one element, in the bytes of the kernel's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Number([u64; 2]);
