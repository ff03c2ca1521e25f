//! Joins many small tensors with one launch for each [`JOINED`] of them.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::elementwise::{Instance, JOINED, Pieces, copied_as};
use galileo_kernels::{Kernel, Target};

use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::tensor::ELEMENTS_PER_CPU_ITEM;
use crate::{Queue, Result, Tensor};

/// The most elements of a piece for which a launch of its own would cost more than slower moves.
fn most_elements(target: &Target) -> usize {
    if target.is_cpu() { ELEMENTS_PER_CPU_ITEM } else { 1 << 18 }
}

/// The elements that a GPU's work-item moves.
const ELEMENTS_PER_THREAD: usize = 4;

impl Queue {
    /// Copies `tensors`, which lie apart from `out`, one after another along its dimension `d`, if
    /// that saves launches. Tells whether it did.
    pub(super) fn join_small(&self, tensors: &[&Tensor], d: usize, out: &Tensor) -> Result<bool> {
        let target = self.context().target();
        let suits = |x: &&Tensor| {
            x.dtype() == out.dtype() && x.count() <= most_elements(target) && x.is_contiguous()
        };
        if out.count() == 0 || !out.is_contiguous() || !tensors.iter().all(suits) {
            return Ok(false);
        }
        let rows: usize = out.shape()[..d].iter().product();
        let mut pieces = Pieces::zeroed();
        (pieces.out_first, pieces.rows) = (out.offset() as i64, rows as u32);
        pieces.row_stride = (out.count() / rows) as i64;
        for chunk in tensors.chunks(JOINED) {
            let mut arguments = [Argument::Unused; JOINED + 2];
            let mut buffers = ArrayVec::<_, { JOINED + 1 }>::from_iter([&*out.buffer]);
            let (mut width, mut largest) = (0, 1);
            for (k, x) in chunk.iter().enumerate() {
                (width, largest) = (width + x.count() / rows, largest.max(x.count()));
                (pieces.first[k], pieces.end[k]) = (x.offset() as i64, width as u32);
                arguments[k + 1] = Argument::Read(Slot::Operand(k + 1));
                buffers.push(&x.buffer);
            }
            pieces.count = chunk.len() as u32;
            let grid = if target.is_cpu() {
                let shares = (width * rows / ELEMENTS_PER_CPU_ITEM).min(chunk.len());
                Grid::on_cpu(width * rows, shares, target.compute_units)
            } else {
                Grid::new(
                    chunk.len() * largest.div_ceil(target.group() * ELEMENTS_PER_THREAD),
                    target.group(),
                )
            };
            arguments[0] = Argument::Write(Slot::Operand(0));
            arguments[JOINED + 1] = Argument::value(&pieces);
            let kernel = Kernel::Elementwise(Instance::Join, copied_as(out.dtype()));
            self.execute(&Launch { kernel, grid, arguments: &arguments }, &buffers)?;
            pieces.out_first += width as i64;
        }
        Ok(true)
    }
}
