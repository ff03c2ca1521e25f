//! Plans how an elementwise kernel walks its operands. Pure: no device is involved.

use arrayvec::ArrayVec;
use galileo_kernels::families::elementwise::{Dim, GPU_GROUP, OPERANDS, Skeleton, Walk};
use galileo_kernels::{MAX_DIMS, Style};

use super::Layout;
use crate::runtime::Grid;

/// Fewer elements than this are not worth waking another core for.
const ELEMENTS_PER_CPU_ITEM: usize = 1 << 14;

/// The fewest dimensions that visit every element of `shape` once, in the memory order of operand
/// 0 with the innermost first. There is always at least one. Dimensions that run backwards in
/// operand 0 are turned round, which moves `offsets`.
#[inline]
pub(crate) fn merge_dims(
    shape: &[usize],
    strides_of: impl Fn(usize) -> [i64; OPERANDS],
    offsets: &mut [i64; OPERANDS],
) -> ArrayVec<Dim, MAX_DIMS> {
    let mut dims = ArrayVec::<Dim, MAX_DIMS>::new();
    for d in (0..shape.len()).rev().filter(|&d| shape[d] > 1) {
        let mut dim = Dim { size: shape[d] as i64, stride: strides_of(d) };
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

/// Fills in the geometry of `walk`, for an output that is not empty and inputs that broadcast to
/// it. An input without a layout is a scalar, or absent.
#[inline]
pub(super) fn plan(
    walk: &mut Walk,
    layouts: [Option<&Layout>; OPERANDS],
    shape: &[usize],
    lanes: usize,
    style: Style,
    cores: usize,
) -> (Skeleton, Grid) {
    walk.inputs.offset = layouts.map(|layout| layout.map_or(0, |layout| layout.offset as i64));
    let strides_of = |d| {
        layouts
            .map(|layout| layout.map_or(0, |layout| layout.broadcast_stride(d, shape.len()) as i64))
    };
    let dims = merge_dims(shape, strides_of, &mut walk.inputs.offset);

    let packets_per_row = (dims[0].size as usize).div_ceil(lanes);
    let packets =
        dims[1..].iter().fold(packets_per_row, |packets, dim| packets * dim.size as usize);
    walk.dim[..dims.len()].copy_from_slice(&dims);
    walk.ndim = dims.len() as i64;
    walk.packets_per_row = packets_per_row as i64;
    walk.packets = packets as i64;

    if let Style::Cpu { .. } = style {
        let grid = Grid::on_cpu(packets * lanes / ELEMENTS_PER_CPU_ITEM, cores);
        walk.packets_per_item = packets.div_ceil(grid.groups) as i64;
        return (Skeleton::Strided, grid);
    }
    let is_dense = |operand: usize| layouts[operand].is_none() || dims[0].stride[operand] == 1;
    let skeleton = if dims.len() == 1 && (0..OPERANDS).all(is_dense) {
        Skeleton::Flat
    } else {
        Skeleton::Strided
    };
    (skeleton, Grid { groups: packets.div_ceil(GPU_GROUP), group_size: GPU_GROUP })
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    fn gpu_plan(out: &Layout, a: &Layout) -> (Walk, Skeleton, Grid) {
        let mut walk = Walk::zeroed();
        let (skeleton, grid) =
            plan(&mut walk, [Some(out), Some(a), None], &out.shape, 4, Style::Gpu, 100);
        (walk, skeleton, grid)
    }

    #[test]
    fn operands_that_are_permuted_alike_run_flat() {
        let permuted = Layout::row_major(&[3, 1, 50, 70]).unwrap().with_last(0);
        let (walk, skeleton, grid) = gpu_plan(&permuted, &permuted);
        assert_eq!((skeleton, walk.dim[0].size, grid.groups), (Skeleton::Flat, 10500, 11));
    }

    #[test]
    fn a_broadcast_row_merges_the_outer_dimensions() {
        let (out, row) = (Layout::row_major(&[5, 6, 7]).unwrap(), Layout::row_major(&[7]).unwrap());
        let (walk, skeleton, _) = gpu_plan(&out, &row);
        assert_eq!((skeleton, walk.ndim, walk.packets), (Skeleton::Strided, 2, 60));
        assert_eq!(walk.dim[1], Dim { size: 30, stride: [7, 0, 0] });
    }

    #[test]
    fn huge_cpu_launches_keep_a_small_grid() {
        let huge = Layout::row_major(&[1 << 40]).unwrap();
        let (mut walk, style) = (Walk::zeroed(), Style::Cpu { vector_bytes: 32 });
        let (_, grid) =
            plan(&mut walk, [Some(&huge), Some(&huge), None], &huge.shape, 8, style, 256);
        assert!(grid.groups < 60_000);
        assert!(walk.packets_per_item * grid.groups as i64 >= walk.packets);
    }
}
