//! The launch of a random kernel.

use galileo_kernels::families::Number;
use galileo_kernels::families::random::{BLOCK_BYTES, Draws, Sampler, lanes};
use galileo_kernels::{DType, Kernel, Target};

use super::Generator;
use crate::ops::operand::encode;
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::tensor::ELEMENTS_PER_CPU_ITEM;
use crate::{Operand, Queue, Result, Tensor};

/// How many elements of a simple op a CPU does in the time of one block of `sampler`.
fn cost(sampler: Sampler) -> usize {
    if sampler.is_per_element() { 128 } else { 16 }
}

/// The grid that computes `blocks`, and the packets of each work-item.
fn share_out(sampler: Sampler, blocks: usize, target: &Target) -> (Grid, usize) {
    let packets = blocks.div_ceil(lanes(target.kernel_variant));
    if !target.is_cpu() {
        return (Grid::new(packets.div_ceil(target.group()), target.group()), 1);
    }
    let work = blocks.saturating_mul(cost(sampler));
    let grid = Grid::on_cpu(work, work / ELEMENTS_PER_CPU_ITEM, target.compute_units);
    (grid, packets.div_ceil(grid.groups))
}

impl Queue {
    /// Fills `out`, whose elements have the size of `dtype`, by the `sampler` of that type. Only one
    /// that works per element takes tensors, which broadcast to `out` and share no memory with it.
    pub(super) fn sample(
        &self,
        generator: &mut Generator,
        (sampler, dtype): (Sampler, DType),
        parameters: [Operand; 2],
        out: &Tensor,
    ) -> Result<()> {
        let count = out.count();
        if count == 0 {
            return Ok(());
        }
        if !out.is_contiguous() {
            let dense = self.empty(out.dtype(), out.shape())?;
            self.sample(generator, (sampler, dtype), parameters, &dense)?;
            return self.convert(&dense, out);
        }
        let per_block = if sampler.is_per_element() { 1 } else { BLOCK_BYTES / dtype.size() };
        let blocks = count.div_ceil(per_block);
        let (grid, packets_per_item) = share_out(sampler, blocks, self.context().target());
        let mut draws = Draws {
            seed: generator.seed,
            stream: generator.stream,
            position: generator.position,
            offset: out.offset() as i64,
            count: count as i64,
            packets_per_item: packets_per_item as i64,
            first: [-1; 2],
            stride: [0; 2],
            parameter: [Number::default(); 2],
        };
        let (mut tensors, mut reads) = ([None, None], [Argument::Unused; 2]);
        for (n, parameter) in parameters.into_iter().enumerate() {
            match parameter {
                Operand::Scalar(number) => draws.parameter[n] = encode("", number, dtype)?,
                Operand::Tensor(x) => {
                    let x = tensors[n].insert(self.flat_parameter(x, dtype, out.shape())?);
                    (draws.first[n], draws.stride[n]) = (x.offset() as i64, (x.count() > 1).into());
                    reads[n] = Argument::Read(Slot::Operand(1 + n));
                }
            }
        }
        let [a, b] = tensors.each_ref().map(|x| &*x.as_ref().unwrap_or(out).buffer);
        let arguments =
            &[Argument::Write(Slot::Operand(0)), reads[0], reads[1], Argument::value(&draws)];
        let launch = Launch { kernel: Kernel::Random(sampler, dtype), grid, arguments };
        self.execute(&launch, &[&out.buffer, a, b])?;
        generator.skip(blocks);
        Ok(())
    }

    /// `x` in `dtype`: its only element, or one for each of `shape` in row-major order.
    fn flat_parameter(&self, x: &Tensor, dtype: DType, shape: &[usize]) -> Result<Tensor> {
        let x = if x.count() == 1 { x.clone() } else { x.broadcast_to(shape)? };
        if x.dtype() == dtype && x.is_contiguous() { Ok(x) } else { self.cast(&x, dtype) }
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::target::samples::{self, PORTABLE_GPU};

    use super::*;

    #[test]
    fn a_grid_covers_its_blocks_with_less_than_a_packet_to_spare_for_each_item() {
        for target in [samples::cpu(32, 4, 32 << 10), PORTABLE_GPU] {
            for blocks in [1, 17, 100_001, (1 << 32) + 1] {
                let (grid, packets) = share_out(Sampler::Normal, blocks, &target);
                let row = grid.groups * grid.group_size * lanes(target.kernel_variant);
                assert!((row * (packets - 1) + 1..=row * packets).contains(&blocks), "{blocks}");
            }
        }
    }
}
