//! Products of f64 from exact products of int8: see the family `residues`.

use galileo_kernels::families::Number;
use galileo_kernels::families::matmul::{Precision, THIN_ROWS};
use galileo_kernels::families::residues::{Block, MODULI, Rows, Step, TILE_DEPTH, TILE_ROWS};
use galileo_kernels::{DType, Features, Kernel, ReduceOp, Target};

use super::plan::Choice;
use super::problem::Problem;
use super::{Factors, unit};
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::{Context, MatmulOptions, Queue, ReduceOptions, Result, Tensor};

/// The most rows, columns and steps along K of a block. They hold the workspace to 2.2 GB.
const BLOCK: [usize; 3] = [2048, 8192, 8192];

/// Whether a product of these rows, columns and steps along K is faster that way.
pub(super) fn is_faster([m, n, k]: [usize; 3], target: &Target) -> bool {
    let [m, n, k] = [m.min(BLOCK[1]), n.min(BLOCK[1]), k.min(BLOCK[2])];
    // Below that depth the default's errors are smaller than those of the rounded inputs.
    if !target.has(Features::MATRIX) || k < 256 || m.min(n) <= THIN_ROWS {
        return false;
    }
    let cycles = |dtype, sizes| {
        Choice::new(&mut Problem::dense(dtype, sizes, true), Precision::Default, None, target)
            .cycles
    };
    let (costs, moduli) = (target.costs, MODULI.len());
    let bytes = (m + n) * k * (16 + moduli) + m * n * (8 + 8 * moduli);
    let moving = bytes as f64 / costs.bytes_per_cycle / target.compute_units as f64;
    let products = cycles(DType::I8, [moduli, m, n, k.next_multiple_of(TILE_DEPTH)]);
    products + moving + 5.0 * costs.launch_cycles < cycles(DType::F64, [1, m, n, k])
}

fn rows_of(x: &Tensor) -> Rows {
    let (first, count) = (x.offset() as i64, x.shape()[0] as i64);
    Rows { first, stride: x.strides()[0] as i64, step: x.strides()[1] as i64, count }
}

/// The start and the length of each of the fewest even pieces of `size` that are at most `most`.
fn pieces(size: usize, most: usize) -> impl Iterator<Item = (usize, usize)> {
    let length = size.div_ceil(size.div_ceil(most)).next_multiple_of(256);
    (0..size).step_by(length).map(move |start| (start, length.min(size - start)))
}

/// A row-major tensor of `shape` in the first elements of `room`.
fn inside(room: &Tensor, shape: &[usize]) -> Result<Tensor> {
    room.narrow(0, 0, shape.iter().product()).reshape(shape)
}

/// Rows of an input, their norms and their residues.
struct Split {
    rows: Tensor,
    norms: Tensor,
    residues: Tensor,
}

impl Context {
    /// Whether [`Precision::Split`] changes how it computes an f64 product of these sizes.
    #[doc(hidden)]
    pub fn splits_doubles(&self, sizes: [usize; 3]) -> bool {
        is_faster(sizes, self.target())
    }
}

impl Queue {
    /// The inputs are f64 matrices or batches of them that lie apart from `out`, and none is empty.
    pub(super) fn multiply_by_residues(
        &self,
        [a, b]: [&Tensor; 2],
        factors: Factors,
        out: &Tensor,
    ) -> Result<()> {
        if out.ndim() > 2 {
            return (0..out.shape()[0] as isize).try_for_each(|i| {
                let [a, b] = [a, b].map(|x| match x.ndim() == out.ndim() {
                    true => x.select(0, i % x.shape()[0] as isize),
                    false => Ok(x.clone()),
                });
                self.multiply_by_residues([&a?, &b?], factors, &out.select(0, i)?)
            });
        }
        let (b, sizes) = (b.matrix_transpose()?, [out.shape()[0], out.shape()[1], a.shape()[1]]);
        let [m, n, k] = [0, 1, 2].map(|i| pieces(sizes[i], BLOCK[i]).next().unwrap_or_default().1);
        let room = |dtype, count: usize| self.empty(dtype, &[MODULI.len() * count]);
        let pitch = k.next_multiple_of(TILE_DEPTH);
        let (a_room, b_room) = (room(DType::I8, m * pitch)?, room(DType::I8, n * pitch)?);
        let sum_room = room(DType::I32, m * n)?;

        for (k0, depth) in pieces(sizes[2], BLOCK[2]) {
            let beta = if k0 > 0 { unit(DType::F64) } else { factors.1.unwrap_or_default() };
            for (n0, columns) in pieces(sizes[1], BLOCK[1]) {
                let right = self.split(b.narrow(0, n0, columns).narrow(1, k0, depth), &b_room)?;
                let turned = right.residues.matrix_transpose()?;
                for (m0, rows) in pieces(sizes[0], BLOCK[0]) {
                    let left = self.split(a.narrow(0, m0, rows).narrow(1, k0, depth), &a_room)?;
                    let sums = inside(&sum_room, &[MODULI.len(), rows, columns])?;
                    self.matmul_into(&left.residues, &turned, &MatmulOptions::default(), &sums)?;
                    let c = out.narrow(0, m0, rows).narrow(1, n0, columns);
                    self.join_residues([&left, &right], &sums, [factors.0, beta], &c)?;
                }
            }
        }
        Ok(())
    }

    fn split(&self, rows: Tensor, room: &Tensor) -> Result<Split> {
        let (count, depth) = (rows.shape()[0], rows.shape()[1]);
        let norms =
            self.reduce(ReduceOp::VectorNorm, &rows, &ReduceOptions::default().axes(&[1]))?;
        let residues = inside(room, &[MODULI.len(), count, depth.next_multiple_of(TILE_DEPTH)])?;
        let job = Block { a: rows_of(&rows), depth: depth as i64, ..bytemuck::Zeroable::zeroed() };
        let [x, of_norms] = [1, 2].map(|i| Argument::Read(Slot::Operand(i)));
        let groups = count.div_ceil(TILE_ROWS) * depth.div_ceil(TILE_DEPTH);
        let launch = Launch {
            kernel: Kernel::Residues(Step::Split, DType::F64),
            grid: Grid::new(groups, self.context().target().group()),
            arguments: &[Argument::Write(Slot::Operand(0)), x, of_norms, Argument::value(&job)],
        };
        self.execute(&launch, &[&residues.buffer, &rows.buffer, &norms.buffer])?;
        Ok(Split { rows, norms, residues })
    }

    fn join_residues(
        &self,
        [a, b]: [&Split; 2],
        sums: &Tensor,
        [alpha, beta]: [Number; 2],
        c: &Tensor,
    ) -> Result<()> {
        let depth = a.rows.shape()[1] as i64;
        let job =
            Block { a: rows_of(&a.rows), b: rows_of(&b.rows), c: rows_of(c), depth, alpha, beta };
        let group = self.context().target().group();
        let arguments: [_; 7] = std::array::from_fn(|i| match i {
            0 => Argument::Write(Slot::Operand(0)),
            6 => Argument::value(&job),
            _ => Argument::Read(Slot::Operand(i)),
        });
        let (kernel, grid) =
            (Kernel::Residues(Step::Join, DType::F64), Grid::new(c.count().div_ceil(group), group));
        let operands = [c, sums, &a.rows, &b.rows, &a.norms, &b.norms].map(|x| &*x.buffer);
        self.execute(&Launch { kernel, grid, arguments: &arguments }, &operands)
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::families::matmul::Method;
    use galileo_kernels::target::samples::{CONSUMER_GPU, GROUP_MATRIX_GPU, PORTABLE_GPU};

    use super::*;

    #[test]
    fn each_split_is_taken_only_where_it_is_faster() {
        let on = |target: Target| [1024, 8192].map(|side| is_faster([side; 3], &target));
        assert_eq!(
            [GROUP_MATRIX_GPU, CONSUMER_GPU, PORTABLE_GPU].map(on),
            [[false, true], [true; 2], [false; 2]]
        );

        let of_singles = |target: Target| {
            let mut problem = Problem::dense(DType::F32, [1, 4096, 4096, 4096], false);
            Choice::new(&mut problem, Precision::Split, None, &target).variant
        };
        assert_eq!(of_singles(GROUP_MATRIX_GPU).precision, Precision::Split);
        assert!(matches!(of_singles(CONSUMER_GPU).method, Method::Tiled(_)));
    }
}
