//! Chooses the kernel and the passes for a batch of transforms. Pure: no device is involved.

use galileo_kernels::families::fft::{self, GpuShape, MAX_PASSES, SCRATCH_GAP, Variant};
use galileo_kernels::{DType, Style};

use crate::runtime::Grid;

/// Fewer points than this are not worth waking another core for.
const POINTS_PER_CPU_ITEM: usize = 1 << 13;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub variant: Variant,
    /// Complex points: half the length of a real transform.
    pub points: usize,
    pub real: bool,
    /// The radix of a last butterfly across the lanes of a vector, or 1.
    pub lane_radix: usize,
    /// The passes before it.
    pub radices: [usize; MAX_PASSES],
    pub grid: Grid,
    pub rows_per_group: usize,
    pub scratch_bytes: usize,
}

impl Plan {
    /// `length` is a power of two, and at least 2.
    pub fn new(
        dtype: DType,
        length: usize,
        real: bool,
        rows: usize,
        style: Style,
        cores: usize,
    ) -> Self {
        let points = if real { length / 2 } else { length };
        let lanes = fft::lanes(dtype, style);
        let lane_radix = if points >= lanes * lanes { lanes } else { 1 };

        let (variant, rows_per_group, group_size, scratch_vectors) =
            if let Style::Cpu { .. } = style {
                let items = Grid::on_cpu(rows * points / POINTS_PER_CPU_ITEM, cores).groups;
                let (variant, together) =
                    if lane_radix > 1 { (Variant::Wide, 1) } else { (Variant::Narrow, lanes) };
                (
                    variant,
                    rows.div_ceil(items).next_multiple_of(together),
                    1,
                    2 * (points / lane_radix + SCRATCH_GAP),
                )
            } else {
                let shape = GpuShape::of(points);
                (Variant::Fixed { points: points as u32, real }, shape.rows, shape.group, 0)
            };
        let groups = rows.div_ceil(rows_per_group);
        Self {
            variant,
            points,
            real,
            lane_radix,
            radices: fft::radices(points / lane_radix, style),
            grid: Grid { groups, group_size },
            rows_per_group,
            scratch_bytes: groups * scratch_vectors * lanes * dtype.size(),
        }
    }

    /// Where the twiddles of the butterfly across lanes start, after those of the passes.
    pub fn lane_twiddles_start(&self) -> usize {
        self.points / self.lane_radix - 1
    }

    /// Where the twiddles that finish a real transform start.
    pub fn real_twiddles_start(&self) -> usize {
        self.lane_twiddles_start() + if self.lane_radix > 1 { self.points } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::Kernel;

    use super::*;

    #[test]
    fn every_length_has_a_kernel_whose_passes_cover_it() {
        let cpus = [16, 32, 64].map(|vector_bytes| Style::Cpu { vector_bytes });
        for style in cpus.into_iter().chain([Style::Gpu, Style::Nvidia]) {
            for (dtype, real) in [(DType::Complex64, false), (DType::Complex128, true)] {
                for length in (1..=12).map(|bits| 1 << bits) {
                    let plan = Plan::new(dtype, length, real, 1001, style, 2);
                    let kernel = Kernel::Fft(plan.variant, dtype);
                    assert!(kernel.program().kernels(style).contains(&kernel));
                    assert_eq!(
                        plan.radices.iter().product::<usize>() * plan.lane_radix,
                        plan.points
                    );
                    assert!(plan.grid.groups * plan.rows_per_group >= 1001);
                    assert!(plan.grid.group_size <= Style::GPU_GROUP);
                }
            }
        }
    }
}
