//! Finds a problem's plan and tables, and runs it.

use std::sync::Arc;

use super::call::Call;
use super::plan::{PlacedPlan, Plan, Problem};
use crate::error::ensure;
use crate::runtime::{Buffer, Recent};
use crate::tensor::Layout;
use crate::{Queue, Result, Tensor};

/// Plans are small and belong to no context, so all share one cache.
static PLANS: Recent<Problem, Arc<Plan>> = Recent::new(256, usize::MAX);

/// Enough for a pass of the largest radix. Only OpenCL's embedded profile allows less than 32 KiB.
const LEAST_LOCAL_BYTES: usize = 8 << 10;

/// A plan, and the tables that it reads.
pub(super) struct Prepared {
    pub plan: Arc<Plan>,
    tables: Vec<Arc<Buffer>>,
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
        // Only the alignment of an offset matters to a plan.
        let near_zero = |layout: &Layout| Layout { offset: layout.offset % 2, ..layout.clone() };
        Problem {
            target: *self.context().target(),
            call: call.clone(),
            input: near_zero(input),
            output: near_zero(output),
            is_in_place,
        }
    }

    pub(super) fn prepare(&self, problem: &Problem) -> Result<Prepared> {
        self.context().refuse_forked_child()?;
        let room = problem.target.local_bytes;
        ensure!(
            room >= LEAST_LOCAL_BYTES,
            Unsupported,
            "an FFT needs {LEAST_LOCAL_BYTES} bytes of local memory, and the device has {room}"
        );
        let mut plan = cached_plan(problem);
        if !plan.native_only.iter().all(|&program| self.context().loads_natively(program)) {
            let target = problem.target.without_native_only();
            plan = cached_plan(&Problem { target, ..problem.clone() });
        }
        let mut tables = Vec::with_capacity(plan.tables.len());
        for &table in &plan.tables {
            tables.push(self.fft_table(table, plan.dtype)?);
        }
        Ok(Prepared { plan, tables })
    }

    pub(super) fn run_prepared(&self, prepared: &Prepared, x: &Tensor, out: &Tensor) -> Result<()> {
        let Prepared { plan, tables } = prepared;
        let start_of = |x: &Tensor| ((x.offset() & !1) * x.dtype().parts()) as i64;
        let placed = PlacedPlan { plan, input_start: start_of(x), output_start: start_of(out) };
        self.execute_with_tables(&placed, &[&out.buffer, &x.buffer], tables)
    }
}
