//! Runs an elementwise kernel on operands that have been validated.

use galileo_kernels::DType;
use galileo_kernels::families::elementwise::{self, Function};
use galileo_kernels::families::{Number, OPERANDS};

use super::{MapPlan, Source, Tensor, View};
use crate::runtime::Slot;
use crate::{Queue, Result};

/// An input of an elementwise kernel, in the type that the kernel reads.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Tensor(&'a Tensor),
    Scalar(Number),
}

impl Tensor {
    /// Its view in a plan whose operand `i` it is.
    #[inline]
    pub(crate) fn as_operand(&self, i: usize) -> View<'_> {
        View { slot: Slot::Operand(i), dtype: self.dtype, layout: &self.layout }
    }
}

impl Queue {
    /// A row-major copy of `x`, which is launched at once.
    pub(crate) fn copy_now(&self, x: &Tensor) -> Result<Tensor> {
        let out = self.empty(x.dtype, x.shape())?;
        self.copy_bits(Input::Tensor(x), &out)?;
        Ok(out)
    }

    /// Copies an input of `out`'s type to it.
    pub(crate) fn copy_bits(&self, from: Input, out: &Tensor) -> Result<()> {
        self.map(Function::Copy, elementwise::copied_as(out.dtype), &[from], out)
    }

    /// Copies between tensors of one type that the caller knows to share no element.
    pub(crate) fn copy_apart(&self, from: &Tensor, out: &Tensor) -> Result<()> {
        let dtype = elementwise::copied_as(out.dtype);
        self.map_apart(Function::Copy, dtype, &[Input::Tensor(from)], out)
    }

    /// Computes `function` of `inputs` in `dtype`, as if they were all read before `out` is
    /// written. They must broadcast to `out`, and it must be writable.
    #[inline]
    pub(crate) fn map(
        &self,
        function: Function,
        dtype: DType,
        inputs: &[Input],
        out: &Tensor,
    ) -> Result<()> {
        for (i, input) in inputs.iter().enumerate() {
            if let Input::Tensor(x) = input
                && x.may_share_memory(out)
                && !x.coincides_with(out)
            {
                let saved = x.map_covered(|x| self.copy_now(x))?;
                let mut inputs = inputs.to_vec();
                inputs[i] = Input::Tensor(&saved);
                return self.map(function, dtype, &inputs, out);
            }
        }
        self.map_apart(function, dtype, inputs, out)
    }

    fn map_apart(
        &self,
        function: Function,
        dtype: DType,
        inputs: &[Input],
        out: &Tensor,
    ) -> Result<()> {
        if out.count() == 0 {
            return Ok(());
        }
        let mut buffers = [&*out.buffer; OPERANDS];
        let sources = (1..).zip(inputs).map(|(i, &input)| match input {
            Input::Scalar(number) => Source::Scalar(number),
            Input::Tensor(x) => {
                buffers[i] = &x.buffer;
                Source::View(x.as_operand(i))
            }
        });
        let plan =
            MapPlan::new(function, dtype, sources, out.as_operand(0), self.context().target());
        self.execute(&plan, &buffers)
    }
}
