//! The structs that kernels take by value. Each mirrors one in a `.cl` file, which describes its
//! fields, and `tests/layouts.rs` has a compiler check that the two agree.

use bytemuck::{Pod, Zeroable};

/// Where Rust puts the fields of an argument struct.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The name of the struct in OpenCL C.
    pub name: &'static str,
    /// Its size.
    pub bytes: usize,
    /// The OpenCL name, the offset and the size of each field.
    pub fields: &'static [(&'static str, usize, usize)],
}

/// Declares an argument struct and its `LAYOUT`. The OpenCL name of the struct follows `as`, and so
/// does that of a field where it differs.
macro_rules! argument_struct {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident as $cl_name:literal {
            $(pub $field:ident $(as $cl_field:literal)?: $type:ty,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        #[allow(missing_docs)]
        pub struct $name {
            $(pub $field: $type,)+
        }

        impl $name {
            /// Where its fields lie.
            pub const LAYOUT: $crate::arguments::Layout = $crate::arguments::Layout {
                name: $cl_name,
                bytes: size_of::<Self>(),
                fields: &[$((
                    [$($cl_field,)? stringify!($field)][0],
                    std::mem::offset_of!(Self, $field),
                    size_of::<$type>(),
                )),+],
            };
        }
    };
}
pub(crate) use argument_struct;

/// The most tensors that a kernel walks at once.
pub const OPERANDS: usize = 4;

argument_struct! {
    /// One dimension of all operands. See `dims.cl`.
    #[derive(PartialEq, Eq)]
    pub struct Dim as "dimension" {
        pub size: i64,
        pub stride: [i64; OPERANDS],
    }
}

/// A kernel argument that holds one element, in the bytes of the kernel's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Number([u64; 2]);
