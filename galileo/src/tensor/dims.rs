//! Orders and merges the dimensions that several operands share.

use arrayvec::ArrayVec;
use galileo_kernels::MAX_DIMS;
use galileo_kernels::families::{Dim, OPERANDS};

pub(crate) type Dims = ArrayVec<Dim, MAX_DIMS>;

/// The fewest dimensions that visit every element of `shape` once, in the memory order of operand
/// 0 with the innermost first. There is always at least one. Dimensions that run backwards in
/// operand 0 are reversed, which moves `offsets`. No size may be 0.
#[inline]
pub(crate) fn merge_dims<const N: usize>(
    shape: &[usize],
    strides_of: impl Fn(usize) -> [i64; N],
    offsets: &mut [i64; N],
) -> Dims {
    let mut dims = Dims::new();
    for d in (0..shape.len()).rev().filter(|&d| shape[d] > 1) {
        let mut dim = Dim { size: shape[d] as i64, stride: [0; OPERANDS] };
        dim.stride[..N].copy_from_slice(&strides_of(d));
        if dim.stride[0] < 0 {
            for (offset, stride) in offsets.iter_mut().zip(&mut dim.stride) {
                *offset += (dim.size - 1) * *stride;
                *stride = -*stride;
            }
        }
        dims.push(dim);
    }
    if dims.len() > 1 {
        dims.sort_unstable_by_key(|dim| dim.stride[0]);
        let mut last = 0;
        for d in 1..dims.len() {
            if dims[d].stride == dims[last].stride.map(|stride| stride * dims[last].size) {
                dims[last].size *= dims[d].size;
            } else {
                last += 1;
                dims[last] = dims[d];
            }
        }
        dims.truncate(last + 1);
    } else if dims.is_empty() {
        dims.push(Dim { size: 1, stride: [1; OPERANDS] });
    }
    dims
}
