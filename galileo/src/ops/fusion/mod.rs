//! Many elementwise ops in one pass over memory, with no compiler.
//!
//! An [`Expr`] becomes a graph, which for each set of argument types and layouts is typed, cut into
//! passes and kept as a plan. A fused pass is a small program for a kernel that was built ahead.

mod casting;
mod code;
mod expr;
mod formulas;
mod geometry;
mod launch;
mod lowering;
mod plan;
mod rows;
mod run;
mod stage;
mod typing;
mod window;

use std::fmt;
use std::sync::Arc;

pub use expr::Expr;
pub(super) use formulas::Formulas;
use galileo_kernels::{BinaryOp, DType, Target};

use self::expr::Graph;
use self::plan::{Plan, Planner};
use super::comparison::range_class;
use super::special_cases::is_square;
use crate::error::ensure;
use crate::runtime::{Recent, count_launches};
use crate::{Operand, Queue, Result, Tensor};

const MAX_PLANS: usize = 32;

/// All that a plan depends on: the target, each tensor's type, shape and strides, and each number's
/// kind, which integer types hold it, and whether it is 2.
type Key = (Target, Vec<isize>);

/// Expressions that are computed together, in as few passes over memory as the kernels allow.
///
/// It belongs to no context. Clones share it and its plans, and it may be used from any thread.
///
/// ```
/// use galileo::{Context, Expr, Fused, ReduceOp, ReduceOptions, Tensor, UnaryOp};
///
/// let [x, rate] = Expr::arguments();
/// let step = &rate * (&x - 1).unary(UnaryOp::Abs);
/// let total = step.reduce(ReduceOp::Sum, &ReduceOptions::default());
/// let fused = Fused::new(&[&x - &step, total])?;
///
/// let context = Context::auto()?;
/// let (queue, x) = (context.queue(), Tensor::from_slice(&context, &[3.0_f32, -3.0], &[2])?);
/// let (arguments, outs) = ([(&x).into(), 0.5.into()], [Some(&x), None]);
/// assert_eq!(queue.launches(&fused, &arguments, &outs)?, 1);
/// let results = queue.evaluate_into(&fused, &arguments, &outs)?;
/// assert_eq!((x.to_vec::<f32>()?, results[1].item::<f32>()?), (vec![2.0, -5.0], 3.0));
/// # Ok::<(), galileo::Error>(())
/// ```
#[derive(Clone)]
pub struct Fused(Arc<(Graph, Recent<Key, Arc<Plan>>)>);

impl Fused {
    /// What computes `outputs`. A part that occurs twice in them is computed once.
    pub fn new(outputs: &[Expr]) -> Result<Self> {
        Ok(Self(Arc::new((Graph::new(outputs)?, Recent::new(MAX_PLANS, 0)))))
    }

    /// How many outputs it has.
    pub fn output_count(&self) -> usize {
        self.0.0.outputs.len()
    }
}

impl fmt::Debug for Fused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fused").field(&self.0.0).finish()
    }
}

impl Queue {
    fn plan(&self, fused: &Fused, arguments: &[Operand]) -> Result<Arc<Plan>> {
        self.context().refuse_forked_child()?;
        let (graph, plans) = &*fused.0;
        let (needed, given) = (graph.arguments, arguments.len());
        ensure!(
            given >= needed,
            InvalidArgument,
            "the expression takes {needed} arguments, not {given}"
        );
        let mut signature = Vec::with_capacity(8 * needed);
        for argument in &arguments[..needed] {
            match argument {
                Operand::Scalar(number) => {
                    let squares = is_square(BinaryOp::Pow, DType::F32, *number);
                    let kind = -1 - number.kind() as isize;
                    signature.extend([kind, range_class(*number), squares.into()]);
                }
                Operand::Tensor(x) => {
                    self.check_owns("an argument", x)?;
                    signature.extend([x.dtype() as isize, x.ndim() as isize]);
                    signature.extend(bytemuck::cast_slice::<_, isize>(x.shape()));
                    signature.extend(x.strides());
                }
            }
        }
        let key @ (target, _) = &(*self.context().target(), signature);
        if let Some(plan) = plans.get(key) {
            return Ok(plan);
        }
        let typed = typing::resolve(self, graph, arguments)?;
        let plan = Arc::new(Planner::new(typed, arguments, *target).plan());
        plans.put(key.clone(), plan.clone(), 0);
        Ok(plan)
    }

    /// The outputs of `fused` for these `arguments`, in the types of the unfused calls.
    pub fn evaluate(&self, fused: &Fused, arguments: &[Operand]) -> Result<Vec<Tensor>> {
        self.evaluate_into(fused, arguments, &vec![None; fused.output_count()])
    }

    /// As [`Queue::evaluate`], with each output going to its tensor in `outs` if it has one. Those
    /// may overlap the arguments, which are read first.
    pub fn evaluate_into(
        &self,
        fused: &Fused,
        arguments: &[Operand],
        outs: &[Option<&Tensor>],
    ) -> Result<Vec<Tensor>> {
        let (count, given) = (fused.output_count(), outs.len());
        ensure!(given == count, InvalidArgument, "the expression has {count} outputs, not {given}");
        run::Run::evaluate(self, &*self.plan(fused, arguments)?, arguments, outs)
    }

    /// How many kernels [`Queue::evaluate_into`] would launch. It launches none.
    pub fn launches(
        &self,
        fused: &Fused,
        arguments: &[Operand],
        outs: &[Option<&Tensor>],
    ) -> Result<usize> {
        count_launches(|| self.evaluate_into(fused, arguments, outs).map(drop))
    }

    /// The type and shape of each output of `fused` for these `arguments`.
    pub fn output_layouts(
        &self,
        fused: &Fused,
        arguments: &[Operand],
    ) -> Result<Vec<(DType, Vec<usize>)>> {
        let plan = self.plan(fused, arguments)?;
        let values = plan.outputs.iter().map(|&output| &plan.values[output]);
        Ok(values.map(|value| (value.dtype, value.shape.to_vec())).collect())
    }
}
