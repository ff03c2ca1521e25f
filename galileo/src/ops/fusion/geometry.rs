//! How a stage finds its operands' elements, and cuts them into tiles.

use arrayvec::ArrayVec;
use galileo_kernels::Target;
use galileo_kernels::families::fusion::{DIMS, Job, OPERANDS};

use crate::tensor::Layout;

/// Rows shorter than this are slow to find one by one.
const SHORT_ROW: usize = 16;

type Strides = ArrayVec<isize, OPERANDS>;

/// The size of each merged dimension, with each operand's stride in it, innermost first. The elements
/// keep their row-major order.
#[derive(Debug)]
pub(super) struct Geometry(ArrayVec<(usize, Strides), DIMS>);

impl Geometry {
    /// For operands that broadcast to `shape`, unless they need too many dimensions.
    pub fn new(shape: &[usize], layouts: &[&Layout]) -> Option<Self> {
        let mut dims = ArrayVec::<(usize, Strides), DIMS>::new();
        for d in (0..shape.len()).rev().filter(|&d| shape[d] > 1) {
            let strides: Strides =
                layouts.iter().map(|x| x.broadcast_stride(d, shape.len())).collect();
            match dims.last_mut() {
                Some((size, inner))
                    if inner.iter().zip(&strides).all(|(a, &b)| a * *size as isize == b) =>
                {
                    *size *= shape[d];
                }
                _ => dims.try_push((shape[d], strides)).ok()?,
            }
        }
        if dims.is_empty() {
            dims.push((1, layouts.iter().map(|_| 0).collect()));
        }
        Some(Self(dims))
    }

    /// The one stride that leads through all elements of `layout`, if there is one.
    pub fn only_stride(layout: &Layout) -> Option<isize> {
        Self::new(&layout.shape, &[layout]).filter(|own| own.0.len() == 1).map(|own| own.0[0].1[0])
    }

    /// How many runs of one stride its elements make.
    pub fn rows(&self) -> usize {
        self.0[1..].iter().map(|dim| dim.0).product()
    }

    /// Up to this many elements, another launch costs more than slow loads.
    pub fn most_awkward(target: &Target) -> usize {
        if target.is_cpu() { 1 << 10 } else { 1 << 16 }
    }

    /// Whether its only input is transposed or has short rows.
    pub fn is_awkward(&self) -> bool {
        let distance = |dim: &(usize, Strides)| dim.1[0].unsigned_abs();
        let (inner, outer) = (&self.0[0], &self.0[1..]);
        outer.iter().any(|dim| inner.0 < SHORT_ROW || (1..distance(inner)).contains(&distance(dim)))
    }

    pub fn describe(&self, job: &mut Job) {
        job.ndim = self.0.len() as i32;
        job.is_flat.fill(1);
        let mut inside = 1;
        for (d, (size, strides)) in self.0.iter().enumerate() {
            job.size[d] = *size as i64;
            for (k, &stride) in strides.iter().enumerate() {
                job.operand[k].stride[d] = stride as i64;
                job.is_flat[k] &= u8::from(self.0[0].1[k].checked_mul(inside) == Some(stride));
            }
            inside *= *size as isize;
        }
        job.total = inside as i64;
    }
}

/// Whether a CPU's tiles of at most `tile` elements end with each row of `length`, so that it can
/// use its operands in place.
pub(super) fn is_cut_by_rows(length: usize, tile: usize) -> bool {
    length >= tile / 8
}

/// Cuts the elements into tiles of at most `tile`, and returns their number. With folds of `folded`
/// elements each, a tile has either whole folds or a piece of one.
pub(super) fn cut(job: &mut Job, tile: usize, folded: Option<usize>, target: &Target) -> usize {
    let (total, row) = (job.total as usize, job.size[0] as usize);
    let (period, length, segment) = match folded {
        Some(count) if count <= tile => {
            // Tiles that start at multiples of 4 are loaded as vectors.
            let folds = if tile / count >= 4 { tile / count / 4 * 4 } else { tile / count };
            (folds * count, folds * count, count)
        }
        None if target.is_cpu() && is_cut_by_rows(row, tile) => (row, tile, tile),
        _ => (folded.unwrap_or(total), tile, tile),
    };
    let pieces = period.div_ceil(length);
    (job.period, job.pieces) = (period as i64, pieces as u32);
    (job.length, job.segment) = (length as u32, segment as u32);
    total.div_ceil(period) * pieces
}
