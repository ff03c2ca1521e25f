//! Plans the launches of a scatter. Pure: no device is involved.

use galileo_kernels::families::scatter::{Instance, RUN_CHUNK, Scattering};
use galileo_kernels::{DType, Kernel, Target};

use crate::Result;
use crate::runtime::{Argument, Grid, Launch, Plan, Slot};

/// A CPU's work-item takes at least so many columns, since it reads every index.
const LEAST_COLUMNS: usize = 64;

/// Its operands are the output, the indices, the values, and on a GPU the order of the entries.
pub(super) struct ScatterPlan {
    kernel: Kernel,
    job: Scattering,
    group: usize,
    /// The one launch of a CPU.
    cpu_grid: Option<Grid>,
    /// On a GPU, the indices and the values that each launch leaves for the next, twice over.
    scratch: [usize; 4],
}

impl ScatterPlan {
    /// On a CPU, the output may be several `tables`.
    pub fn new(target: &Target, dtype: DType, mut job: Scattering, tables: usize) -> Self {
        let (entries, width) = (job.entries as usize, job.width as usize);
        let cpu_grid = target.is_cpu().then(|| {
            let (count, pieces) = match tables {
                1 => (width, (width / LEAST_COLUMNS).clamp(1, target.compute_units)),
                _ => (entries, tables),
            };
            (job.has_tables, job.per_group) = ((tables > 1).into(), count.div_ceil(pieces) as i64);
            Grid::on_cpu(entries * (width + 4), pieces, target.compute_units)
        });
        let first = entries.div_ceil(RUN_CHUNK);
        let (second, row) = (first.div_ceil(RUN_CHUNK), width * dtype.size());
        let scratch = [8 * first, row * first, 8 * second, row * second];
        Self {
            kernel: Kernel::Scatter(Instance::Scatter, dtype),
            job,
            group: target.group(),
            cpu_grid,
            scratch,
        }
    }
}

impl Plan for ScatterPlan {
    fn scratch(&self) -> &[usize] {
        if self.cpu_grid.is_some() { &[] } else { &self.scratch }
    }

    fn for_each_launch(&self, visit: &mut impl FnMut(Launch) -> Result<()>) -> Result<()> {
        let (kernel, out) = (self.kernel, Argument::Write(Slot::Operand(0)));
        let mut inputs = [1, 2, 3].map(|i| Argument::Read(Slot::Operand(i)));
        if let Some(grid) = self.cpu_grid {
            let arguments = &[out, inputs[0], inputs[1], Argument::value(&self.job)];
            return visit(Launch { kernel, grid, arguments });
        }
        let mut job = Scattering { has_order: 1, ..self.job };
        for first in [0, 2].into_iter().cycle() {
            let (left, chunks) =
                ([first, first + 1].map(Slot::Scratch), (job.entries as usize).div_ceil(RUN_CHUNK));
            let [indices, values] = left.map(Argument::Write);
            let arguments =
                &[out, inputs[0], inputs[1], inputs[2], indices, values, Argument::value(&job)];
            let grid = Grid::new((chunks * job.width as usize).div_ceil(self.group), self.group);
            visit(Launch { kernel, grid, arguments })?;
            if chunks == 1 {
                break;
            }
            inputs = [Argument::Read(left[0]), Argument::Read(left[1]), Argument::Unused];
            (job.indices_first, job.values_first, job.entries) = (0, 0, chunks as i64);
            (job.entry_stride, job.column_stride, job.has_order) = (job.width, 1, 0);
        }
        Ok(())
    }
}
