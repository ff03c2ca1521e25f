//! Finds a problem's plan and tables, and launches its steps.

use std::sync::Arc;

use galileo_kernels::families::fft::Variant;
use galileo_kernels::{Kernel, Style};

use super::call::Call;
use super::plan::{Machine, Memory, Plan, Problem, Step};
use crate::error::ensure;
use crate::runtime::{Argument, Buffer, Recent, Table, refuse_forked_child};
use crate::tensor::Layout;
use crate::{Queue, Result, Tensor};

/// Plans are small and belong to no context, so all share one cache.
static PLANS: Recent<Problem, Arc<Plan>> = Recent::new(256, usize::MAX);

/// Enough for a pass of the largest radix. Only OpenCL's embedded profile allows less than 32 KiB.
const LEAST_LOCAL_BYTES: usize = 8 << 10;

/// A plan, and the tables that it reads.
pub(super) struct Prepared {
    pub plan: Arc<Plan>,
    tables: Vec<(Table, Arc<Buffer>)>,
}

fn cached_plan(problem: &Problem) -> Arc<Plan> {
    PLANS.get(problem).unwrap_or_else(|| {
        let plan = Arc::new(Plan::new(problem));
        PLANS.put(problem.clone(), plan.clone(), 0);
        plan
    })
}

impl Queue {
    pub(super) fn fft_problem(
        &self,
        call: &Call,
        input: &Layout,
        output: &Layout,
        is_in_place: bool,
    ) -> Problem {
        let (style, facts) = (self.context().style(), self.context().facts());
        // Only the alignment of an offset matters to a plan.
        let near_zero = |layout: &Layout| Layout { offset: layout.offset % 2, ..layout.clone() };
        Problem {
            machine: Machine {
                style,
                cores: facts.compute_units,
                local_bytes: facts.local_bytes as usize,
                is_hopper: style == Style::Nvidia && facts.compute_capability == Some((9, 0)),
            },
            call: call.clone(),
            input: near_zero(input),
            output: near_zero(output),
            is_in_place,
        }
    }

    pub(super) fn prepare(&self, problem: &Problem) -> Result<Prepared> {
        refuse_forked_child()?;
        let room = problem.machine.local_bytes;
        ensure!(
            room >= LEAST_LOCAL_BYTES,
            Unsupported,
            "an FFT needs {LEAST_LOCAL_BYTES} bytes of local memory, and the device has {room}"
        );
        let mut plan = cached_plan(problem);
        if !plan.large_programs().all(|program| self.context().loads_natively(program)) {
            let machine = Machine { is_hopper: false, ..problem.machine };
            plan = cached_plan(&Problem { machine, ..problem.clone() });
        }
        let mut tables: Vec<(Table, Arc<Buffer>)> = Vec::new();
        for table in plan.steps().flat_map(|step| step.tables).flatten() {
            if tables.iter().all(|(known, _)| *known != table) {
                tables.push((table, self.fft_table(table, plan.dtype)?));
            }
        }
        Ok(Prepared { plan, tables })
    }

    pub(super) fn run_prepared(&self, prepared: &Prepared, x: &Tensor, out: &Tensor) -> Result<()> {
        let Prepared { plan, tables } = prepared;
        let scratch = plan.scratch.iter().map(|&bytes| self.allocate(bytes));
        let scratch = scratch.collect::<Result<Vec<_>>>()?;
        let start_of = |x: &Tensor| ((x.offset() & !1) * x.dtype().parts()) as i64;
        let locate = |memory: Memory| match memory {
            Memory::Input => (&*x.buffer, start_of(x)),
            Memory::Output => (&*out.buffer, start_of(out)),
            Memory::Scratch(i) => (&scratch[i], 0),
        };
        let buffer_of = |table: Option<Table>| {
            tables.iter().find(|(known, _)| Some(*known) == table).map(|(_, buffer)| &**buffer)
        };

        for sweep in &plan.sweeps {
            for repeat in 0..sweep.repeat_count() {
                for step in &sweep.steps {
                    let ((from, from_start), (to, to_start)) = (locate(step.from), locate(step.to));
                    let mut moved = *step;
                    moved.job.input.offset += from_start + sweep.shift(repeat, step.from);
                    moved.job.output.offset += to_start + sweep.shift(repeat, step.to);
                    self.launch_step(&moved, Some(from), to, step.tables.map(buffer_of))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn launch_step(
        &self,
        step: &Step,
        from: Option<&Buffer>,
        to: &Buffer,
        tables: [Option<&Buffer>; 3],
    ) -> Result<()> {
        let [from, table, before, after] = [from, tables[0], tables[1], tables[2]]
            .map(|buffer| buffer.map_or(Argument::Unused, Argument::Read));
        let (to, job) = (Argument::Write(to), Argument::value(&step.job));
        if let Kernel::Fft(Variant::Any | Variant::AnyLarge, _) = step.kernel {
            let cells = Argument::Local(step.local_bytes);
            return self.launch(
                step.kernel,
                step.grid,
                &[to, from, table, before, after, cells, job],
            );
        }
        self.launch(step.kernel, step.grid, &[to, from, table, before, after, job])
    }
}
