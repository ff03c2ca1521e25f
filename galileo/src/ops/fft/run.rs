//! Finds a problem's plan and tables, and runs it.

use std::sync::Arc;

use galileo_kernels::families::fft::Cosine;

use super::call::Call;
use super::plan::{CosineProblem, PlacedPlan, Plan, Problem};
use crate::error::ensure;
use crate::runtime::{Buffer, Recent};
use crate::tensor::Layout;
use crate::{Queue, Result, Tensor};

/// Plans are small and belong to no context, so all share one cache.
static PLANS: Recent<Problem, Arc<Plan>> = Recent::new(256, usize::MAX);
static COSINE_PLANS: Recent<CosineProblem, Option<Arc<Plan>>> = Recent::new(64, usize::MAX);

/// Enough for a pass of the largest radix. Only OpenCL's embedded profile allows less than 32 KiB.
const LEAST_LOCAL_BYTES: usize = 8 << 10;

/// A plan, and the tables that it reads.
pub(super) struct Prepared {
    pub plan: Arc<Plan>,
    tables: Vec<Arc<Buffer>>,
}

/// Only the alignment of an offset matters to a plan.
fn near_zero(layout: &Layout) -> Layout {
    Layout { offset: layout.offset % 2, ..layout.clone() }
}

fn cached_plan(problem: &Problem) -> Arc<Plan> {
    PLANS.get_or_insert_with(problem, || Arc::new(Plan::new(problem)))
}

impl Queue {
    pub(super) fn fft_problem(
        &self,
        call: &Call,
        input: &Layout,
        output: &Layout,
        is_in_place: bool,
    ) -> Problem {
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
        if !self.can_load(&plan) {
            let target = problem.target.without_native_only();
            plan = cached_plan(&Problem { target, ..problem.clone() });
        }
        self.with_tables(plan)
    }

    fn can_load(&self, plan: &Plan) -> bool {
        plan.native_only.iter().all(|&program| self.context().loads_natively(program))
    }

    /// Runs a cosine transform along `axis` as one launch, and tells whether that was possible.
    pub(super) fn run_quads(
        &self,
        cosine: Cosine,
        x: &Tensor,
        axis: usize,
        scale: f64,
        out: &Tensor,
    ) -> Result<bool> {
        self.context().refuse_forked_child()?;
        let (input, output) = (near_zero(&x.layout), near_zero(&out.layout));
        let (dtype, target) = (x.dtype(), *self.context().target());
        let problem = CosineProblem { cosine, dtype, axis, scale, input, output, target };
        let plan = COSINE_PLANS.get_or_insert_with(&problem, || problem.plan().map(Arc::new));
        let Some(plan) = plan.filter(|plan| self.can_load(plan)) else { return Ok(false) };
        self.run_prepared(&self.with_tables(plan)?, x, out).map(|()| true)
    }

    fn with_tables(&self, plan: Arc<Plan>) -> Result<Prepared> {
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
