//! Plans that the caller holds.

use std::fmt;
use std::sync::Arc;

use galileo_kernels::DType;

use super::call::Call;
use super::plan::Problem;
use super::run::Prepared;
use super::{FftKind, FftOptions};
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::tensor::{Layout, Shape, tuple};
use crate::{Context, Queue, Result, Tensor};

/// A transform of one type and shape, with its tables on the device whatever the caches forget.
///
/// It takes inputs of any strides, and is ready for row-major ones, in place or not. Clones share
/// it, and it may be used from any thread.
#[derive(Clone)]
pub struct FftPlan(Arc<Shared>);

struct Shared {
    context: Context,
    call: Call,
    input_type: DType,
    input_shape: Shape,
    /// Out of place, and then in place if the transform can be.
    prepared: Vec<(Problem, Prepared)>,
}

impl FftPlan {
    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// The type of its result.
    pub fn result_dtype(&self) -> DType {
        self.0.call.dtype
    }

    /// The shape of its result.
    pub fn result_shape(&self) -> &[usize] {
        &self.0.call.shape
    }

    /// The temporary device memory that a call takes from the pool, for row-major tensors that lie
    /// apart or, if `is_in_place`, start at the same place.
    pub fn scratch_bytes(&self, is_in_place: bool) -> usize {
        let Shared { call, input_type, prepared, .. } = &*self.0;
        let chosen = if is_in_place { prepared.last() } else { prepared.first() };
        let Some((problem, prepared)) = chosen else { return 0 };
        let is_copied = *input_type != call.input_type || is_in_place != problem.is_in_place;
        let copy = call.used_shape.iter().product::<usize>() * call.input_type.size();
        prepared.plan.scratch_bytes() + usize::from(is_copied) * copy
    }

    pub(super) fn prepared_for(&self, problem: &Problem) -> Option<&Prepared> {
        self.0.prepared.iter().find(|(known, _)| known == problem).map(|(_, prepared)| prepared)
    }
}

impl fmt::Debug for FftPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FftPlan").field(&self.0.call).finish()
    }
}

impl Queue {
    /// Plans [`Queue::fft`] for inputs of `dtype` and `shape`, and loads what it needs.
    pub fn fft_plan(
        &self,
        kind: FftKind,
        dtype: DType,
        shape: &[usize],
        options: &FftOptions,
    ) -> Result<FftPlan> {
        let call = self.validate_fft(kind, dtype, shape, options)?;
        let (given, output) = (Layout::row_major(shape)?, Layout::row_major(&call.shape)?);
        let mut input = if dtype == call.input_type {
            given.clone()
        } else {
            Layout::row_major(&call.used_shape)?
        };
        input.shape = call.used_shape.clone();

        let mut prepared = Vec::new();
        if input.count() > 0 && output.count() > 0 && !call.axes.is_empty() {
            // With its scratch, an element takes fewer bytes than this.
            let bytes = |layout: &Layout| layout.count().checked_mul(256).map(isize::try_from);
            ensure!(
                [&given, &output].into_iter().all(|layout| matches!(bytes(layout), Some(Ok(_)))),
                Overflow,
                "an fft of shape {} is larger than any memory",
                tuple(shape)
            );
            let can_be_in_place = dtype == call.dtype && input.strides == output.strides;
            for is_in_place in [false, true].into_iter().take(1 + usize::from(can_be_in_place)) {
                let problem = self.fft_problem(&call, &input, &output, is_in_place);
                let ready = self.prepare(&problem)?;
                ready.plan.programs().try_for_each(|program| self.context().load(program))?;
                prepared.push((problem, ready));
            }
        }
        let context = self.context().clone();
        Ok(FftPlan(Arc::new(Shared {
            context,
            call,
            input_type: dtype,
            input_shape: given.shape,
            prepared,
        })))
    }

    /// The transform of `x`, which has the type and shape that `plan` was made for.
    pub fn fft_planned(&self, plan: &FftPlan, x: &Tensor) -> Result<Tensor> {
        self.follow(plan, x, New)
    }

    /// As [`Queue::fft_planned`], into `out`, which may be `x` itself or overlap it in any way.
    pub fn fft_planned_into(&self, plan: &FftPlan, x: &Tensor, out: &Tensor) -> Result<()> {
        self.follow(plan, x, out)
    }

    fn follow<D: Destination>(&self, plan: &FftPlan, x: &Tensor, to: D) -> Result<D::Output> {
        let Shared { context, call, input_type, input_shape, .. } = &*plan.0;
        ensure!(context == self.context(), WrongContext, "plan belongs to another context");
        ensure!(
            x.dtype() == *input_type,
            Type,
            "x is {}, but the plan is for {input_type}",
            x.dtype()
        );
        ensure!(
            x.shape() == &input_shape[..],
            Shape,
            "x has shape {}, but the plan is for {}",
            tuple(x.shape()),
            tuple(input_shape)
        );
        self.transform(call, Some(plan), x, to)
    }
}
