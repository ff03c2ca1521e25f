//! Fuses ordinary calls. Elementwise ops wait in their queue's window, and when that drains they
//! become as few launches as is fastest, with the results of separate ones.
//!
//! `runtime/queue/window.rs` decides when it drains.

mod list;
mod order;
mod plan;
mod recipe;
#[cfg(test)]
mod tests;
mod translate;

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;
use galileo_kernels::families::elementwise::{self, Function, Skeleton, copied_as};
use galileo_kernels::families::fusion::{Interpreter, OPERANDS, TYPES};
use galileo_kernels::{DType, Features, Kernel, Program};
use rustc_hash::FxHashMap;

use self::list::{Fit, List, View};
use self::plan::{Fusion as FusedPass, Plan, Planner};
use self::recipe::{Recipe, Signature};
use self::translate::Operands;
use crate::runtime::{self, Held, PendingOps, Recent};
use crate::tensor::Input;
use crate::{Backend, Context, Fusion, Queue, Result, Tensor};

/// On the built-in CPU, a launch on fewer bytes costs less than waiting in the window does.
const FEWEST_NATIVE_BYTES: usize = 128 << 10;

/// The plans that a queue keeps, and the fewest ops that take longer to plan than to look up.
const MAX_PLANS: usize = 32;
const FEWEST_CACHED_OPS: usize = 4;

struct Pending {
    list: List,
    /// By [`List::describe`], so that a loop is planned once.
    plans: Recent<Vec<u64>, Arc<Plan>>,
    /// Room for the latest description.
    key: Vec<u64>,
    /// For each kind of op that has come, how it is fused, or `None` if it does not wait.
    fits: FxHashMap<Signature, Option<Fit>>,
    /// For each fusion kernel that has been wanted, whether it loads.
    loaded: FxHashMap<DType, bool>,
}

impl Default for Pending {
    fn default() -> Self {
        let (list, key, fits, loaded) = Default::default();
        Self { list, plans: Recent::new(MAX_PLANS, 0), key, fits, loaded }
    }
}

/// How the fusion kernels that `context` has at hand do the op, or `None` if it must not wait.
///
/// This loads the program that runs the op alone. If that must be compiled, it is the call that
/// should take long or be refused.
fn fit(signature: &Signature, context: &Context) -> Result<Option<Fit>> {
    let mut fit = Fit::default();
    for (bit, compute_type) in TYPES.into_iter().enumerate() {
        if (context.target().has(Features::FP64) || !compute_type.needs_fp64())
            && let Some(recipe) = Recipe::new(signature, compute_type)
            && (context.fusion() == Fusion::Always
                || context.has_machine_code(program(compute_type)))
        {
            fit = Fit { types: fit.types | 1 << bit, steps: fit.steps.max(recipe.steps.len()) };
        }
    }
    let own = elementwise::Instance::Map(signature.function, Skeleton::Strided);
    let alone = match signature.has_own_kernel() {
        true => Some(Kernel::Elementwise(own, signature.dtype).program()),
        false => TYPES.get(fit.types.trailing_zeros() as usize).copied().map(program),
    };
    alone.map(|program| context.load(program).map(|()| fit)).transpose()
}

fn program(compute_type: DType) -> Program {
    Kernel::Fusion(Interpreter::Tiles, compute_type).program()
}

impl Pending {
    /// Whether the kernel of `compute_type` can be had with no compiler, even if a driver refuses
    /// the embedded one.
    fn loads(&mut self, compute_type: DType, context: &Context) -> bool {
        let loads = || context.loads_natively(program(compute_type));
        context.backend() == Backend::Native
            || *self.loaded.entry(compute_type).or_insert_with(loads)
    }

    /// Launches the ops at `places` of `plan` by a fusion kernel.
    fn launch_fused(
        &self,
        queue: &Queue,
        buffers: &[Held],
        (plan, places): (&Plan, Range<usize>),
        fusion: FusedPass,
    ) -> Option<Result<()>> {
        let ops = places.map(|at| (at, &self.list.ops[plan.order[at]]));
        let (launch, operands) = self.list.plan_fused(fusion, ops, queue.context().target())?;
        Some(self.execute(queue, buffers, &launch, &operands))
    }

    fn launch_alone(&self, queue: &Queue, buffers: &[Held], plan: &Plan, at: usize) {
        let op = &self.list.ops[plan.order[at]];
        let launched = match FusedPass::of_one(op, at) {
            Some(fusion) => self
                .launch_fused(queue, buffers, (plan, at..at + 1), fusion)
                .expect("one op fits a fusion kernel"),
            None => {
                let (launch, operands) = self.list.plan_alone(op, queue.context().target());
                self.execute(queue, buffers, &launch, &operands)
            }
        };
        if let Err(cause) = launched {
            queue.report_late(&cause, &buffers[self.list.views[op.out].buffer]);
        }
    }

    fn execute(
        &self,
        queue: &Queue,
        buffers: &[Held],
        launch: &impl runtime::Plan,
        operands: &Operands,
    ) -> Result<()> {
        let buffer = |&view: &usize| &buffers[self.list.views[view].buffer].stand_in;
        queue.execute(launch, &operands.iter().map(buffer).collect::<ArrayVec<_, OPERANDS>>())
    }
}

impl PendingOps for Pending {
    fn launch(&mut self, queue: &Queue, buffers: &[Held]) -> usize {
        let (context, views) = (queue.context(), self.list.views.iter().enumerate());
        let is_visible = |view: &View| u128::from(!buffers[view.buffer].is_released());
        let visible = views.fold(0, |all, (number, view)| all | is_visible(view) << number);
        let is_eager = context.fusion() == Fusion::Always;
        let new_plan = || Planner::plan(&self.list, visible, context.target(), is_eager);
        let plan: &Plan = if self.list.ops.len() < FEWEST_CACHED_OPS {
            &new_plan()
        } else {
            self.list.describe(visible, &mut self.key);
            &self.plans.get_or_insert_with(&self.key, || Arc::new(new_plan()))
        };
        let mut saved = self.list.ops.len() - plan.order.len();
        for pass in &plan.passes {
            let fusion = pass.fused.filter(|it| is_eager || self.loads(it.compute_type, context));
            let launch =
                |fusion| self.launch_fused(queue, buffers, (plan, pass.ops.clone()), fusion);
            // Every result has its memory, so ops whose launch fails can still run one by one.
            match fusion.and_then(launch) {
                Some(Ok(())) => saved += pass.ops.len() - 1,
                _ => pass.ops.clone().for_each(|at| self.launch_alone(queue, buffers, plan, at)),
            }
        }
        self.list.clear();
        saved
    }
}

impl Queue {
    /// As [`Queue::map`], through the window where that may gain.
    #[inline]
    pub(in crate::ops) fn apply(
        &self,
        function: Function,
        dtype: DType,
        inputs: &[Input],
        out: &Tensor,
    ) -> Result<()> {
        match self.defer(function, dtype, inputs, out)? {
            true => Ok(()),
            false => self.map(function, dtype, inputs, out),
        }
    }

    /// As [`Queue::copy_bits`], through the window where that may gain.
    #[inline]
    pub(in crate::ops) fn assign(&self, from: Input, out: &Tensor) -> Result<()> {
        self.apply(Function::Copy, copied_as(out.dtype()), &[from], out)
    }

    /// Puts in the window what [`Queue::map`] would launch, and tells whether it did. Here an input
    /// may also have another type than the op takes.
    #[inline]
    pub(super) fn defer(
        &self,
        function: Function,
        dtype: DType,
        inputs: &[Input],
        out: &Tensor,
    ) -> Result<bool> {
        let fewest_bytes = match self.context().fusion() {
            Fusion::Off => return Ok(false),
            Fusion::Auto if self.context().backend() == Backend::Native => FEWEST_NATIVE_BYTES,
            _ => 1,
        };
        let bytes = out.count().saturating_mul(dtype.size().max(out.dtype().size()));
        Ok(bytes >= fewest_bytes && self.record_op(function, dtype, inputs, out)?)
    }

    fn record_op(
        &self,
        function: Function,
        dtype: DType,
        inputs: &[Input],
        out: &Tensor,
    ) -> Result<bool> {
        let tensors = inputs.iter().filter_map(|input| match *input {
            Input::Tensor(x) => Some(x),
            Input::Scalar(_) => None,
        });
        if tensors.clone().any(|x| !x.coincides_with(out) && x.may_share_memory(out)) {
            return Ok(false);
        }
        let mut signature = Signature { function, dtype, inputs: [None; 3], out: out.dtype() };
        for (n, input) in inputs.iter().enumerate() {
            signature.inputs[n] = Some(match input {
                Input::Tensor(x) => x.dtype(),
                Input::Scalar(_) => signature.operand_type(n),
            });
        }
        let (context, target) = (self.context(), self.context().target());
        let view_of = |x: &Tensor, buffer: usize| {
            View::new(buffer, x.buffer.block_id(), x.dtype(), &x.layout, out.shape())
        };
        let is_awkward = |x: &Tensor| view_of(x, 0).measured(target).is_awkward;
        if !signature.has_own_kernel() && tensors.clone().chain([out]).any(is_awkward) {
            return Ok(false);
        }

        let Some(mut window) = self.open_window()? else { return Ok(false) };
        let mut known = window.ops::<Pending>().fits.get(&signature).copied();
        if known.is_none() {
            // Other threads should not wait for a compiler.
            drop(window);
            let found = *known.insert(fit(&signature, context)?);
            window = self.open_window()?.expect("it has just been open");
            window.ops::<Pending>().fits.insert(signature, found);
        }
        let Some(fit) = known.flatten() else { return Ok(false) };
        if !window.hold(&out.buffer, tensors.map(|x| &x.buffer))? {
            return Ok(false);
        }
        let mut number_of = |x: &Tensor| {
            let view = view_of(x, window.place_of(&x.buffer).expect("it is held"));
            window.ops::<Pending>().list.number_of(view, target)
        };
        let inputs = inputs.iter().map(|input| match *input {
            Input::Tensor(x) => list::Input::View(number_of(x)),
            Input::Scalar(number) => list::Input::Number(number),
        });
        let (inputs, out) = (inputs.collect(), number_of(out));
        let list = &mut window.ops::<Pending>().list;
        list.push(signature, inputs, out, fit);
        if list.is_full() {
            window.drain();
        }
        Ok(true)
    }
}
