//! Launches one of the family's kernels.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::linalg::{Factoring, ITERATION_VECTORS, Routine};
use galileo_kernels::{Kernel, Target};

use super::batch::{is_interleaved, sizes};
use crate::ops::shares::share_out;
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::{Queue, Result, Tensor};

/// The columns that a CPU's task swaps or solves for.
const CPU_COLUMNS: usize = 64;

/// The fewest rows of vectors for which a CPU repeats an iteration, and those of a GPU's group.
const VECTOR_ROWS: usize = 64;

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
    /// As in `tasks.cl`.
    pub others: usize,
    pub offset: usize,
    pub flags: i32,
}

/// What the pieces of a matrix share, how much of that each has, and the work-items of each.
fn pieces(routine: Routine, a: &Tensor, call: &Call, target: &Target) -> [usize; 3] {
    let ([count, rows, columns], is_cpu) = (sizes(a), target.is_cpu());
    let is_alone = is_cpu || is_interleaved(a);
    let team = |items: usize| {
        if is_alone { 1 } else { items.next_power_of_two().clamp(32, target.group()) }
    };
    let each_column = |shared| [shared, if is_cpu { CPU_COLUMNS } else { 1 }, 1];
    match routine {
        Routine::SwapRows => each_column(columns),
        Routine::Substitute => each_column(call.others),
        Routine::Cholesky | Routine::Lu | Routine::Qr => [1, 1, team(rows * columns.div_ceil(4))],
        Routine::Eigh | Routine::Svd => {
            let size = match (call.others, is_cpu) {
                (0, _) => rows,
                (_, true) => rows
                    .div_ceil(target.compute_units.div_ceil(count))
                    .next_multiple_of(VECTOR_ROWS),
                (_, false) => VECTOR_ROWS,
            };
            [rows, size, team(rows.min(VECTOR_ROWS))]
        }
    }
}

impl Queue {
    pub(super) fn run_routine(&self, routine: Routine, a: &Tensor, call: Call) -> Result<()> {
        let ([count, rows, columns], target) = (sizes(a), self.context().target());
        if a.count() == 0 || call.b.is_some_and(|b| b.count() == 0) {
            return Ok(());
        }
        let [shared, piece_size, team] = pieces(routine, a, &call, target);
        let pieces = shared.div_ceil(piece_size);
        let tasks = count * pieces;
        let cost = match routine {
            Routine::SwapRows => 4 * call.others * shared.min(piece_size),
            Routine::Substitute => rows * rows * shared.min(piece_size),
            _ => (rows * columns).saturating_mul(columns + call.others + 8),
        };
        let (grid, per_group) = match (target.is_cpu(), team) {
            (true, _) => share_out(target, tasks, cost, 0),
            (false, 1) => (Grid::new(tasks.div_ceil(GPU_TASKS), GPU_TASKS), GPU_TASKS as i64),
            (false, _) => (Grid::new(tasks, team), 1),
        };
        let mut job = Factoring {
            matrices: count as i64,
            pieces: pieces as i64,
            tasks_per_group: per_group,
            pivot_count: call.pivots.map_or(0, |pivots| pivots.shape()[1] as i64),
            rows: rows as i32,
            columns: columns as i32,
            others: call.others as i32,
            piece_size: piece_size as i32,
            offset: call.offset as i32,
            flags: call.flags,
            team: team as i32,
            ..Factoring::zeroed()
        };
        let matrices = [Some(a), call.b, call.c];
        for (i, x) in matrices.iter().enumerate().filter_map(|(i, x)| x.map(|x| (i, x))) {
            job.first[i] = x.offset() as i64;
            [job.matrix_stride[i], job.row_stride[i], job.column_stride[i]] =
                [0, 1, 2].map(|d| x.strides()[d] as i64);
        }

        let scratch = call
            .values
            .map(|it| self.empty(it.dtype(), &[tasks, ITERATION_VECTORS, rows]))
            .transpose()?;
        let (mut buffers, mut arguments) = (ArrayVec::<_, 7>::new(), ArrayVec::<_, 8>::new());
        for tensor in
            matrices.into_iter().chain([call.values, scratch.as_ref(), call.pivots, call.codes])
        {
            arguments.push(
                tensor.map_or(Argument::Unused, |_| Argument::Write(Slot::Operand(buffers.len()))),
            );
            buffers.extend(tensor.map(|tensor| &*tensor.buffer));
        }
        arguments.push(Argument::value(&job));
        self.execute(
            &Launch { kernel: Kernel::Linalg(routine, a.dtype()), grid, arguments: &arguments },
            &buffers,
        )
    }
}
