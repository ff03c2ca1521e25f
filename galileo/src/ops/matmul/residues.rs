//! Products of f64 from exact products of int8: see the family `residues`.

use galileo_kernels::families::Number;
use galileo_kernels::families::residues::{Block, MODULI, Rows, Step, TILE_DEPTH, TILE_ROWS};
use galileo_kernels::{DType, Features, Kernel, ReduceOp, Target};

use super::{Factors, unit};
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::{MatmulOptions, Queue, ReduceOptions, Result, Tensor};

/// The most rows, columns and steps along K of a block. They hold the workspace to 2.2 GB.
const BLOCK: [usize; 3] = [2048, 8192, 8192];

/// The work-items of a group, unless the device has fewer.
const GROUP: usize = 256;

/// Whether a product of these rows, columns and steps along K is faster that way.
pub(super) fn is_faster([m, n, k]: [usize; 3], target: &Target) -> bool {
    let (costs, moduli) = (target.costs, MODULI.len() as f64);
    let [m, n, k] = [m.min(BLOCK[1]), n.min(BLOCK[1]), k.min(BLOCK[2])].map(|size| size as f64);
    let tile =
        if target.has(Features::GROUP_MATRIX) { costs.group_matrix[2] } else { costs.matrix_large };
    let bytes = (m + n) * k * (16.0 + moduli) + m * n * (8.0 + 8.0 * moduli);
    let cycles = m * n * k * moduli / (costs.matrix_byte_rate * tile.efficiency)
        + bytes / costs.bytes_per_cycle
        + 6.0 * costs.launch_cycles * target.compute_units as f64;
    let usual = m * n * k / (costs.matrix_f64_rate * costs.matrix_small_f64.efficiency);
    // Below that depth the default's errors are smaller than those of the rounded inputs.
    target.has(Features::MATRIX) && k >= 256.0 && cycles < usual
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
            grid: Grid::new(groups, GROUP.min(self.context().target().max_group)),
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
        let group = GROUP.min(self.context().target().max_group);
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
