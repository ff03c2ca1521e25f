//! Launches an elementwise kernel on operands that have been validated.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use galileo_kernels::families::elementwise::{self, Function, Skeleton, Walk};
use galileo_kernels::families::{Number, OPERANDS};
use galileo_kernels::{DType, Kernel};

use super::{Tensor, Walker};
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
                && x.may_overlap(out)
                && !x.coincides_with(out)
            {
                let saved = x.map_covered(|x| self.copy(x))?;
                let mut inputs = inputs.to_vec();
                inputs[i] = Input::Tensor(&saved);
                return self.map(function, dtype, &inputs, out);
            }
        }
        self.map_apart(function, dtype, inputs, out)
    }

    /// How the kernels of `function` and `dtype` walk, when no element is larger than `widest`.
    #[inline]
    pub(crate) fn walker(&self, function: Function, dtype: DType, widest: usize) -> Walker {
        let (style, cores) = (self.context().style(), self.context().facts().compute_units);
        let lanes = elementwise::lanes(function, dtype, style);
        Walker { style, cores, lanes, widest, moves_vectors: true }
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
        let mut walk = Walk::zeroed();
        let mut layouts = [None; OPERANDS];
        layouts[0] = Some(&out.layout);
        let mut widest = out.dtype.size().max(dtype.size());
        let mut arguments = ArrayVec::<_, { OPERANDS + 1 }>::new();
        arguments.push(Argument::Write(&out.buffer));
        for (i, &input) in inputs.iter().enumerate() {
            arguments.push(match input {
                Input::Scalar(number) => {
                    walk.inputs.scalar[i] = number;
                    walk.inputs.scalars |= 2 << i;
                    Argument::Unused
                }
                Input::Tensor(x) => {
                    layouts[i + 1] = Some(&x.layout);
                    walk.inputs.source_type = x.dtype as i32;
                    widest = widest.max(x.dtype.size());
                    Argument::Read(&x.buffer)
                }
            });
        }
        walk.inputs.op = function.number();

        let walker = self.walker(function, dtype, widest);
        let (skeleton, grid) = walker.plan(&mut walk, layouts);
        let launch = |skeleton, grid, geometry| {
            let mut arguments = arguments.clone();
            arguments.push(geometry);
            self.launch(Kernel::Elementwise(function, dtype, skeleton), grid, &arguments)
        };
        if skeleton == Skeleton::Strided {
            return launch(skeleton, grid, Argument::value(&walk));
        }
        let tail = walker.split_off_tail(&mut walk);
        launch(skeleton, grid, Argument::value(&walk.inputs))?;
        match &tail {
            Some((tail, grid)) => launch(Skeleton::Strided, *grid, Argument::value(tail)),
            None => Ok(()),
        }
    }
}
