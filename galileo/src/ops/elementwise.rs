//! Unary and binary ops.

use galileo_kernels::families::elementwise::Function;
use galileo_kernels::{BinaryOp, DType, OpRow, UnaryOp};

use super::operand::{Operand, encode};
use crate::error::error;
use crate::tensor::{Input, Shape, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

/// A call whose operands have been validated.
struct Call<'a, const N: usize> {
    function: Function,
    name: &'static str,
    operands: [Operand<'a>; N],
    compute: DType,
    result: DType,
    shape: Shape,
}

/// The name of operand `i` of `n`, as the caller knows it.
fn operand_name(i: usize, n: usize) -> &'static str {
    if n == 1 { "x" } else { ["a", "b"][i] }
}

impl Queue {
    /// `op` of each element of `x`.
    pub fn unary(&self, op: UnaryOp, x: &Tensor) -> Result<Tensor> {
        self.run(&self.validate(Function::Unary(op), op.row(), [x.into()])?)
    }

    /// As [`Queue::unary`], into `out`. That needs the result's shape and a type of the same kind
    /// or a higher one, and may overlap `x`.
    pub fn unary_into(&self, op: UnaryOp, x: &Tensor, out: &Tensor) -> Result<()> {
        self.run_into(&self.validate(Function::Unary(op), op.row(), [x.into()])?, out)
    }

    /// `op` of each pair of elements, with NumPy's broadcasting and promotion. One operand may be
    /// a number.
    pub fn binary<'a>(
        &self,
        op: BinaryOp,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
    ) -> Result<Tensor> {
        self.run(&self.validate(Function::Binary(op), op.row(), [a.into(), b.into()])?)
    }

    /// As [`Queue::binary`], into `out`. That needs the result's shape and a type of the same kind
    /// or a higher one, and may overlap the operands.
    pub fn binary_into<'a>(
        &self,
        op: BinaryOp,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
        out: &Tensor,
    ) -> Result<()> {
        self.run_into(&self.validate(Function::Binary(op), op.row(), [a.into(), b.into()])?, out)
    }

    #[inline]
    fn validate<'a, const N: usize>(
        &self,
        function: Function,
        row: &OpRow,
        operands: [Operand<'a>; N],
    ) -> Result<Call<'a, N>> {
        let name = row.name;
        let (mut common, mut weak) = (None::<DType>, None);
        for (i, operand) in operands.iter().enumerate() {
            match operand {
                Operand::Scalar(scalar) => weak = Some(scalar.kind()),
                Operand::Tensor(tensor) => {
                    self.check_owns(operand_name(i, N), tensor)?;
                    common =
                        Some(common.map_or(tensor.dtype(), |other| other.promote(tensor.dtype())));
                }
            }
        }
        let default_float = self.context().default_float();
        let common =
            common.ok_or_else(|| error!(Type, "{name} needs a tensor, not only scalars"))?;
        let common = weak.map_or(common, |kind| common.promote_weak(kind, default_float));
        let compute = row
            .compute_type(common, default_float)
            .ok_or_else(|| error!(Type, "{name} is not defined for {common}"))?;
        self.check_computable(name, compute)?;
        for operand in operands {
            if let Operand::Tensor(tensor) = operand
                && tensor.dtype() != compute
            {
                self.check_computable(name, tensor.dtype())?;
            }
        }

        let (first, last) = (operands[0].shape(), operands[N - 1].shape());
        let shape = broadcast_shapes(first, last).ok_or_else(|| {
            error!(
                Shape,
                "{name} cannot broadcast the shapes {} and {} together",
                tuple(first),
                tuple(last)
            )
        })?;
        Ok(Call { function, name, operands, compute, result: row.result_type(compute), shape })
    }

    fn run<const N: usize>(&self, call: &Call<N>) -> Result<Tensor> {
        let out = self.empty(call.result, &call.shape)?;
        self.compute(call, call.operands, &out)?;
        Ok(out)
    }

    #[inline]
    fn run_into<const N: usize>(&self, call: &Call<N>, out: &Tensor) -> Result<()> {
        self.check_output(call.name, out, &call.shape, call.result)?;
        if out.dtype() == call.result {
            self.compute(call, call.operands, out)
        } else {
            self.convert(&self.run(call)?, out)
        }
    }

    /// Brings `operands` into the call's compute type, one cast at a time, and launches.
    fn compute<const N: usize>(
        &self,
        call: &Call<N>,
        operands: [Operand; N],
        out: &Tensor,
    ) -> Result<()> {
        let mut inputs = [Input::Tensor(out); N];
        for (i, operand) in operands.into_iter().enumerate() {
            inputs[i] = match operand {
                Operand::Scalar(scalar) => {
                    Input::Scalar(encode(operand_name(i, N), scalar, call.compute)?)
                }
                Operand::Tensor(tensor) if tensor.dtype() == call.compute => Input::Tensor(tensor),
                Operand::Tensor(tensor) => {
                    let cast = self.in_type(tensor, call.compute)?;
                    let mut operands = operands;
                    operands[i] = Operand::Tensor(&cast);
                    return self.compute(call, operands, out);
                }
            };
        }
        self.map(call.function, call.compute, &inputs, out)
    }
}
