//! Plans a product for the queue's device, and runs it.

use galileo_kernels::Kernel;
use galileo_kernels::families::matmul::Precision;

use super::Factors;
use super::plan::{Choice, ProductPlan};
use super::problem::Problem;
use crate::{Queue, Result, Tensor};

impl Queue {
    pub(super) fn run_product(
        &self,
        mut problem: Problem,
        precision: Precision,
        [a, b]: [&Tensor; 2],
        factors: Factors,
        out: &Tensor,
    ) -> Result<()> {
        let (choice, target) =
            (self.choose_kernel(&mut problem, precision), self.context().target());
        let plan = ProductPlan::new(&mut problem, &choice, factors, out.dtype(), target);
        self.execute(&plan, &[&out.buffer, &a.buffer, &b.buffer])
    }

    /// Whether the kernel that is chosen for `problem` reads a copy of input `i`.
    pub(super) fn copies_input(
        &self,
        mut problem: Problem,
        precision: Precision,
        i: usize,
    ) -> bool {
        let choice = self.choose_kernel(&mut problem, precision);
        choice.forms[i ^ usize::from(problem.is_transposed)].is_some()
    }

    /// The best kernel, or the next best if that exists only as machine code and does not load.
    fn choose_kernel(&self, problem: &mut Problem, precision: Precision) -> Choice {
        let context = self.context();
        let (target, forced) = (context.target(), context.forced_matmul());
        let choice = Choice::new(problem, precision, forced, target);
        let program = Kernel::Matmul(choice.variant, problem.dtype).program();
        if program.is_native_only(target) && !context.loads_natively(program) {
            return Choice::new(problem, precision, forced, &target.without_native_only());
        }
        choice
    }
}
