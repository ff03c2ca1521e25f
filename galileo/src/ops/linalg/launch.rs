//! Launches one of the family's kernels.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::linalg::{
    Factoring, ITERATION_VECTORS, Routine, STEP_COLUMNS, Sizes,
};
use galileo_kernels::{DType, Kernel, Target};

use super::batch::{is_interleaved, sizes};
use crate::ops::shares::share_out;
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::{Queue, Result, Tensor};

/// The columns that a CPU's task swaps or solves for.
const CPU_COLUMNS: usize = 64;

/// The work-items in a group, where each has a task.
const GPU_TASKS: usize = 64;

/// The arguments of a launch. The tensors other than matrices start at the start of their buffers.
#[derive(Clone, Copy, Default)]
pub(super) struct Call<'a> {
    pub b: Option<&'a Tensor>,
    pub c: Option<&'a Tensor>,
    pub values: Option<&'a Tensor>,
    pub pivots: Option<&'a Tensor>,
    pub codes: Option<&'a Tensor>,
    /// The columns after its panel that [`Routine::LuUpdate`] eliminates in.
    pub updated: usize,
    /// As in `job.cl`.
    pub others: usize,
    pub offset: usize,
    pub flags: i32,
}

/// How one matrix is shared out.
struct Pieces {
    count: usize,
    size: usize,
    /// The work-items of each.
    team: usize,
}

impl Pieces {
    fn of(routine: Routine, a: &Tensor, call: &Call, target: &Target) -> Self {
        let ([_, rows, columns], is_cpu) = (sizes(a), target.is_cpu());
        let (fixed, group) = (Sizes::of(a.dtype(), target), target.group());
        let up_to = |items: usize, most| items.next_power_of_two().max(32).min(most);
        let team = |items| if is_cpu || is_interleaved(a) { 1 } else { up_to(items, group) };
        let wide = up_to(rows / 8, group);
        let cut = |shared: usize, size, team| Self { count: shared.div_ceil(size), size, team };
        let each_column = |shared| cut(shared, if is_cpu { CPU_COLUMNS } else { 1 }, 1);
        match routine {
            Routine::SwapRows => each_column(columns),
            Routine::Substitute => each_column(call.others),
            Routine::Cholesky | Routine::Lu | Routine::Qr => {
                cut(1, 1, team(rows * columns.div_ceil(4)))
            }
            Routine::Solve => cut(1, 1, if is_cpu { 1 } else { rows + call.others }),
            Routine::CholeskyPanel => cut(
                rows.saturating_sub(fixed.cholesky_panel).max(1),
                group - fixed.cholesky_panel,
                group,
            ),
            Routine::LuPanel | Routine::QrPanel => cut(1, 1, wide),
            Routine::LuUpdate => {
                let swapping = (columns + call.others).div_ceil(wide / (2 * fixed.panel));
                Self { count: call.updated + swapping, size: call.updated, team: wide }
            }
            Routine::SubstituteRows => cut(call.others, fixed.panel, rows.next_multiple_of(32)),
            Routine::QrUpdate => cut(columns, 1, wide),
            Routine::Eigh | Routine::Svd | Routine::Deflate => cut(1, 1, team(rows)),
            Routine::BeginStep => cut(1, 1, up_to(rows, group)),
            Routine::EndStep => cut(columns - 1, STEP_COLUMNS, up_to(2 * rows, group)),
            Routine::Roots | Routine::Weights | Routine::MergedVectors => cut(rows, 1, 1),
        }
    }

    /// The grid for all matrices, and the tasks of each group.
    fn grid(&self, routine: Routine, a: &Tensor, call: &Call, target: &Target) -> (Grid, i64) {
        let [count, rows, columns] = sizes(a);
        let (tasks, cubic) =
            (count * self.count, (rows * columns).saturating_mul(columns + call.others + 8));
        let together = |tasks_in_group: usize| {
            let items = (tasks_in_group * self.team).next_multiple_of(32);
            (Grid::new(tasks.div_ceil(tasks_in_group), items), tasks_in_group as i64)
        };
        if !target.is_cpu() {
            return together(match routine {
                Routine::Solve => systems_in_group(a.dtype(), rows, call.others, target),
                _ if self.team == 1 => GPU_TASKS,
                _ => 1,
            });
        }
        let (tasks, cost) = match routine {
            Routine::SwapRows => (tasks, 4 * call.others * columns.min(self.size)),
            Routine::Substitute => (tasks, rows * rows * call.others.min(self.size)),
            Routine::Solve => (tasks.div_ceil(Sizes::of(a.dtype(), target).lanes), 4 * cubic),
            Routine::Deflate | Routine::Roots | Routine::Weights | Routine::MergedVectors => {
                (tasks, 32 * rows)
            }
            _ => (tasks, cubic),
        };
        share_out(target, tasks, cost, 0)
    }
}

/// How many systems of this size a GPU's group solves at once. It may be none.
pub(super) fn systems_in_group(dtype: DType, rows: usize, others: usize, target: &Target) -> usize {
    (Sizes::of(dtype, target).system_cells / (rows | 1)).min(target.group()) / (rows + others)
}

impl Queue {
    pub(super) fn is_cpu(&self) -> bool {
        self.context().target().is_cpu()
    }

    pub(super) fn kernel_sizes(&self, a: &Tensor) -> Sizes {
        Sizes::of(a.dtype(), self.context().target())
    }

    pub(super) fn run_routine(&self, routine: Routine, a: &Tensor, call: Call) -> Result<()> {
        let ([count, rows, columns], target) = (sizes(a), self.context().target());
        if a.count() == 0 || call.b.is_some_and(|b| b.count() == 0) {
            return Ok(());
        }
        let pieces = Pieces::of(routine, a, &call, target);
        let (grid, per_group) = pieces.grid(routine, a, &call, target);
        let mut job = Factoring {
            matrices: count as i64,
            pieces: pieces.count as i64,
            tasks_per_group: per_group,
            pivot_count: call.pivots.map_or(0, |pivots| pivots.shape()[1] as i64),
            rows: rows as i32,
            columns: columns as i32,
            others: call.others as i32,
            piece_size: pieces.size as i32,
            offset: call.offset as i32,
            flags: call.flags,
            team: pieces.team as i32,
            ..Factoring::zeroed()
        };
        let matrices = [Some(a), call.b, call.c];
        for (i, x) in matrices.iter().enumerate().filter_map(|(i, x)| x.map(|x| (i, x))) {
            job.first[i] = x.offset() as i64;
            [job.matrix_stride[i], job.row_stride[i], job.column_stride[i]] =
                [0, 1, 2].map(|d| x.strides()[d] as i64);
        }

        let reals = match routine {
            Routine::Eigh | Routine::Svd => count * ITERATION_VECTORS * rows,
            Routine::Solve if target.is_cpu() => {
                grid.groups
                    * rows
                    * (rows + call.others)
                    * a.dtype().parts()
                    * self.kernel_sizes(a).lanes
            }
            _ => 0,
        };
        let scratch = (reals > 0).then(|| self.empty(a.dtype().part(), &[reals])).transpose()?;
        let (mut buffers, mut arguments) = (ArrayVec::<_, 7>::new(), ArrayVec::<_, 8>::new());
        let others = [call.values, scratch.as_ref(), call.pivots, call.codes];
        for (i, tensor) in matrices.into_iter().chain(others).enumerate() {
            // Only that kernel takes the caller's own tensors.
            let access =
                if routine == Routine::Solve && i < 2 { Argument::Read } else { Argument::Write };
            arguments
                .push(tensor.map_or(Argument::Unused, |_| access(Slot::Operand(buffers.len()))));
            buffers.extend(tensor.map(|tensor| &*tensor.buffer));
        }
        arguments.push(Argument::value(&job));
        self.execute(
            &Launch { kernel: Kernel::Linalg(routine, a.dtype()), grid, arguments: &arguments },
            &buffers,
        )
    }
}
