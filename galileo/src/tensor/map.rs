//! Launches an elementwise kernel on operands that have been validated.

use bytemuck::Zeroable;
use galileo_kernels::families::Number;
use galileo_kernels::families::elementwise::{self, Function, OPERANDS, Skeleton, Walk};
use galileo_kernels::{DType, Kernel};

use super::{Tensor, walk};
use crate::runtime::Argument;
use crate::{Queue, Result};

/// An input of an elementwise kernel, in the type that the kernel reads.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Tensor(&'a Tensor),
    Scalar(Number),
}

impl Queue {
    /// A row-major copy of `x`.
    pub fn copy(&self, x: &Tensor) -> Result<Tensor> {
        self.check_owns("x", x)?;
        let out = self.empty(x.dtype, x.shape())?;
        self.copy_bits(Input::Tensor(x), &out)?;
        Ok(out)
    }

    /// Copies an input of `out`'s type to it.
    pub(crate) fn copy_bits(&self, from: Input, out: &Tensor) -> Result<()> {
        self.map(Function::Copy, elementwise::copied_as(out.dtype), &[from], out)
    }

    /// Computes `function` of `inputs` in `dtype`, as if they were all read before `out` is
    /// written. They must broadcast to `out`, and it must be writable.
    pub(crate) fn map(
        &self,
        function: Function,
        dtype: DType,
        inputs: &[Input],
        out: &Tensor,
    ) -> Result<()> {
        if out.count() == 0 {
            return Ok(());
        }
        let mut walk = Walk::zeroed();
        let mut layouts = [None; OPERANDS];
        layouts[0] = Some(&out.layout);
        let mut pointers = [Argument::Unused; OPERANDS - 1];
        for (i, &input) in inputs.iter().enumerate() {
            match input {
                Input::Scalar(number) => {
                    (walk.inputs.scalar[i], walk.inputs.is_scalar[i]) = (number, 1)
                }
                Input::Tensor(x) if x.may_overlap(out) && !x.layout.coincides_with(&out.layout) => {
                    let saved = self.copy(x)?;
                    let mut inputs = inputs.to_vec();
                    inputs[i] = Input::Tensor(&saved);
                    return self.map(function, dtype, &inputs, out);
                }
                Input::Tensor(x) => {
                    layouts[i + 1] = Some(&x.layout);
                    pointers[i] = Argument::Read(&x.buffer);
                    walk.inputs.source_type = x.dtype as i64;
                }
            }
        }

        let (style, cores) = (self.context().style(), self.context().facts().compute_units);
        let (skeleton, grid) = walk::plan(
            &mut walk,
            layouts,
            out.shape(),
            elementwise::lanes(dtype, style),
            style,
            cores,
        );
        let kernel = Kernel::Elementwise(function, dtype, skeleton);
        let (out, [a, b]) = (Argument::Write(&out.buffer), pointers);
        match skeleton {
            Skeleton::Strided => self.launch(kernel, grid, &[out, a, b, Argument::value(&walk)]),
            Skeleton::Flat => self.launch(
                kernel,
                grid,
                &[out, a, b, Argument::value(&walk.inputs), Argument::value(&walk.dim[0].size)],
            ),
        }
    }
}
