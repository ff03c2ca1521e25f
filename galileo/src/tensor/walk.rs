//! Plans how an elementwise kernel walks its operands. Pure: no device is involved.

use galileo_kernels::families::elementwise::{
    self, CPU_TILE_BYTES, Function, GPU_PACKETS, Skeleton, Walk,
};
use galileo_kernels::families::{Dim, OPERANDS};
use galileo_kernels::{DType, MAX_DIMS, Target};

use super::{Layout, merge_dims};
use crate::runtime::Grid;

/// Fewer elements than this are not worth waking another core for.
pub(crate) const ELEMENTS_PER_CPU_ITEM: usize = 1 << 14;

/// A CPU tile holds several rows that are shorter than this.
const LONG_ROW: usize = 128;

/// From this many elements on, the flat kernel gains more than a second launch for the last few
/// costs.
const WORTH_TWO_LAUNCHES: i64 = 1 << 22;

/// What a walk depends on, apart from the layouts.
#[derive(Clone, Copy)]
pub(crate) struct Walker<'a> {
    pub target: &'a Target,
    /// Elements in a packet.
    pub lanes: usize,
    /// The size of the largest element of any operand.
    pub widest: usize,
    /// Whether the kernel can move a packet in one access.
    pub moves_vectors: bool,
}

/// The dimension in which an input runs through memory, if that is not the output's.
#[inline]
fn transposed_dim(dims: &[Dim]) -> Option<usize> {
    (1..OPERANDS).find_map(|operand| {
        let distance = |d: usize| dims[d].stride[operand].unsigned_abs();
        let nearest = (1..dims.len()).filter(|&d| distance(d) > 0).min_by_key(|&d| distance(d))?;
        (distance(nearest) < distance(0)).then_some(nearest)
    })
}

/// Where dimensions 0 and 1 would make tiny tiles, puts a long one in place of dimension 1. Gives
/// how many planes the dimensions that it has passed have, or 0.
fn lengthen_tiles(dims: &mut [Dim]) -> i64 {
    let is_tiny = dims[0].size * dims[1].size < LONG_ROW as i64;
    let long = (2..dims.len()).find(|&d| dims[d].size >= 4 * dims[1].size).filter(|_| is_tiny);
    long.map_or(0, |d| {
        dims[1..=d].rotate_right(1);
        dims[2..=d].iter().map(|dim| dim.size).product()
    })
}

impl<'a> Walker<'a> {
    /// How the kernels of `function` and `dtype` walk, when no element is larger than `widest`.
    #[inline]
    pub fn new(function: Function, dtype: DType, widest: usize, target: &'a Target) -> Self {
        let lanes = elementwise::lanes(function, dtype, target.kernel_variant);
        Self { target, lanes, widest, moves_vectors: true }
    }

    /// Fills in the geometry of `walk`, for an output that is not empty and inputs that broadcast
    /// to it. An input without a layout is a scalar, or absent.
    #[inline]
    pub fn plan(&self, walk: &mut Walk, layouts: [Option<&Layout>; OPERANDS]) -> (Skeleton, Grid) {
        let shape = &layouts[0].expect("there is an output").shape;
        walk.inputs.first = layouts.map(|layout| layout.map_or(0, |layout| layout.offset as i64));
        let strides_of = |d| {
            let mut strides = [0; OPERANDS];
            for (stride, layout) in strides.iter_mut().zip(&layouts) {
                *stride = layout.map_or(0, |layout| layout.broadcast_stride(d, shape.len()) as i64);
            }
            strides
        };
        let mut dims = merge_dims(shape, strides_of, &mut walk.inputs.first);
        let transposed = transposed_dim(&dims);
        if let Some(d) = transposed {
            dims[1..=d].rotate_right(1);
        }
        if self.target.is_cpu() && dims.len() > 2 {
            walk.inner_planes = lengthen_tiles(&mut dims);
        }
        walk.dim[1].size = 1;
        walk.dim[..dims.len()].copy_from_slice(&dims);
        walk.ndim = dims.len() as i64;
        walk.inputs.columns = dims[0].size;
        walk.rows = dims[1..].iter().map(|dim| dim.size).product();

        if self.target.is_cpu() {
            return (Skeleton::Strided, self.on_cpu(walk, transposed.is_some()));
        }
        let lanes = self.lanes as i64;
        let is_aligned = |operand: usize| {
            walk.inputs.first[operand] % lanes == 0
                && dims[1..].iter().all(|dim| dim.stride[operand] % lanes == 0)
        };
        let is_vector = |operand: usize| dims[0].stride[operand] == 1 && is_aligned(operand);
        let present = || (0..OPERANDS).filter(|&operand| layouts[operand].is_some());
        let is_flat = self.moves_vectors
            && dims.len() == 1
            && present().all(is_vector)
            && (dims[0].size % lanes == 0 || dims[0].size >= WORTH_TWO_LAUNCHES);
        // A broadcast or transposed input is read element by element in any case.
        let suits_vectors = |operand: usize| match dims[0].stride[operand] {
            0 => true,
            1 => is_aligned(operand),
            _ => operand > 0 && transposed.is_some(),
        };
        walk.is_spread = (!self.moves_vectors || !present().all(suits_vectors)).into();
        let skeleton = if is_flat { Skeleton::Flat } else { Skeleton::Strided };
        (skeleton, self.on_gpu(walk, transposed.is_some()))
    }

    /// Leaves whole packets to the flat kernel of `walk`, and plans the walk of the rest.
    #[inline]
    pub fn split_off_tail(&self, walk: &mut Walk) -> Option<(Walk, Grid)> {
        let rest = walk.inputs.columns % self.lanes as i64;
        walk.inputs.columns -= rest;
        (rest > 0).then(|| {
            let mut tail = *walk;
            tail.inputs.first = tail.inputs.first.map(|first| first + walk.inputs.columns);
            tail.inputs.columns = rest;
            let grid = self.on_gpu(&mut tail, false);
            (tail, grid)
        })
    }

    /// A GPU's work-item that has one short row keeps too few loads under way. This gives each the
    /// same element of rows that lie far apart, and the rows that are left over to a second walk.
    #[inline]
    pub fn interleave_short_rows(&self, walk: &mut Walk) -> Option<(Grid, Option<(Walk, Grid)>)> {
        let (ndim, each) = (walk.ndim as usize, (GPU_PACKETS * self.lanes) as i64);
        let outermost = walk.dim[ndim - 1];
        let suits = !self.target.is_cpu()
            && (2..MAX_DIMS).contains(&ndim)
            && walk.inputs.columns < 2 * each
            && walk.inputs.columns * walk.rows >= WORTH_TWO_LAUNCHES / 4
            && outermost.size >= 16 * each;
        suits.then_some(())?;
        let (apart, rest) = (outermost.size / each, outermost.size % each);
        let tail = (rest > 0).then(|| {
            let mut tail = *walk;
            tail.rows = walk.rows / outermost.size * rest;
            tail.dim[ndim - 1].size = rest;
            for (first, stride) in tail.inputs.first.iter_mut().zip(outermost.stride) {
                *first += apart * each * stride;
            }
            let grid = self.on_gpu(&mut tail, false);
            (tail, grid)
        });
        walk.dim[ndim - 1].size = apart;
        walk.dim[ndim] = Dim { size: each, stride: outermost.stride.map(|stride| stride * apart) };
        walk.dim[..=ndim].rotate_right(1);
        walk.rows = walk.dim[1..=ndim].iter().map(|dim| dim.size).product();
        (walk.ndim, walk.inputs.columns) = (walk.ndim + 1, each);
        Some((self.on_gpu(walk, false), tail))
    }

    #[inline]
    fn on_cpu(&self, walk: &mut Walk, is_transposed: bool) -> Grid {
        let (columns, rows) = (walk.inputs.columns as usize, walk.dim[1].size as usize);
        let room = CPU_TILE_BYTES >> self.widest.trailing_zeros();
        // Whole packets can be used in place.
        let in_packets = |n: usize| if n > self.lanes { n & !(self.lanes - 1) } else { n };
        let (tile_columns, tile_rows) = if is_transposed {
            let side = LONG_ROW.min(room / 8);
            let tile_columns = columns.min(side.max(room / rows.next_power_of_two()));
            (tile_columns, rows.min(room / tile_columns))
        } else if columns < LONG_ROW && rows > 1 {
            (columns, rows.min(in_packets(room / columns)))
        } else {
            (in_packets(columns.min(room)), 1)
        };
        let (across, down) = (columns.div_ceil(tile_columns), rows.div_ceil(tile_rows));
        // Going down a band of tiles before moving right uses up the pages of a transposed input.
        let band = if is_transposed { (down / 8).clamp(1, 16).next_power_of_two() } else { 1 };
        let bands = down.div_ceil(band);
        let tiles = across * bands * band * (walk.rows as usize / rows);
        (walk.band_bits, walk.is_transposed) = (band.ilog2() as i32, is_transposed.into());
        let elements = columns * walk.rows as usize;
        let grid =
            Grid::on_cpu(elements, elements / ELEMENTS_PER_CPU_ITEM, self.target.compute_units);
        (walk.tile_columns, walk.tile_rows) = (tile_columns as i64, tile_rows as i64);
        (walk.tiles_across, walk.bands, walk.tiles) = (across as i64, bands as i64, tiles as i64);
        walk.tiles_per_item = tiles.div_ceil(grid.groups) as i64;
        grid
    }

    #[inline]
    fn on_gpu(&self, walk: &mut Walk, is_transposed: bool) -> Grid {
        let (columns, rows) = (walk.inputs.columns as usize, walk.rows as usize);
        // A warp reads whole sectors of a transposed input only if it covers several rows.
        let widest = match (is_transposed, walk.is_spread != 0) {
            (true, false) => 8,
            (true, true) => 16,
            (false, _) => 32,
        };
        let packets = columns.div_ceil(GPU_PACKETS * self.lanes).next_power_of_two();
        let width = packets.min(widest).max(self.target.group() / rows.next_power_of_two());
        let (tile_columns, tile_rows) =
            (width * GPU_PACKETS * self.lanes, self.target.group() / width);
        let (across, down) = (columns.div_ceil(tile_columns), rows.div_ceil(tile_rows));
        (walk.tile_columns, walk.tile_rows) = (tile_columns as i64, tile_rows as i64);
        walk.width_bits = width.ilog2() as i32;
        walk.tiles_across = across as i64;
        Grid::new(across * down, self.target.group())
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use galileo_kernels::target::samples::{PORTABLE_GPU, cpu};

    use super::*;

    const GPU: Walker = Walker { target: &PORTABLE_GPU, lanes: 4, widest: 4, moves_vectors: true };
    const CPU: Walker = Walker { target: &cpu(32, 256, 32 << 10), lanes: 16, ..GPU };

    fn dense(shape: &[usize]) -> Layout {
        Layout::row_major(shape).unwrap()
    }

    fn plan(walker: Walker, out: &Layout, a: &Layout) -> (Walk, Skeleton, Grid) {
        let mut walk = Walk::zeroed();
        let (skeleton, grid) = walker.plan(&mut walk, [Some(out), Some(a), None, None]);
        (walk, skeleton, grid)
    }

    #[test]
    fn operands_that_are_permuted_alike_run_flat() {
        let permuted = dense(&[3, 1, 50, 70]).with_last(0);
        let (walk, skeleton, grid) = plan(GPU, &permuted, &permuted);
        assert_eq!((skeleton, walk.inputs.columns, grid.groups), (Skeleton::Flat, 10500, 6));
    }

    #[test]
    fn a_broadcast_row_merges_the_outer_dimensions() {
        let (walk, skeleton, _) = plan(GPU, &dense(&[5, 6, 8]), &dense(&[8]));
        assert_eq!((skeleton, walk.ndim, walk.is_spread), (Skeleton::Strided, 2, 0));
        assert_eq!(walk.dim[1], Dim { size: 30, stride: [8, 0, 0, 0] });
    }

    #[test]
    fn operands_off_the_vector_width_are_spread() {
        let shifted = Layout { offset: 1, ..dense(&[5000]) };
        let (walk, skeleton, _) = plan(GPU, &dense(&[5000]), &shifted);
        assert_eq!((skeleton, walk.is_spread), (Skeleton::Strided, 1));
    }

    #[test]
    fn a_tile_lies_along_the_memory_of_a_transposed_input() {
        let mut reversed = dense(&[300, 5, 200]);
        reversed.shape.reverse();
        reversed.strides.reverse();
        for walker in [CPU, GPU] {
            let (walk, ..) = plan(walker, &dense(&[200, 5, 300]), &reversed);
            assert_eq!((walk.dim[0].stride[0], walk.dim[1].stride[1]), (1, 1));
            assert!(walk.tile_columns >= 16 && walk.tile_rows >= 16);
        }
    }

    #[test]
    fn huge_cpu_launches_keep_a_small_grid() {
        let huge = dense(&[1 << 40]);
        let (walk, _, grid) = plan(CPU, &huge, &huge);
        assert!(grid.groups < 60_000);
        assert!(walk.tiles_per_item * grid.groups as i64 * walk.tile_columns >= 1 << 40);
    }
}
