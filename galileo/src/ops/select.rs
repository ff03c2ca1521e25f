//! Choosing elements by a condition.

use galileo_kernels::families::elementwise::{Function, copied_as};
use galileo_kernels::{DType, Scalar};

use super::destination::{Destination, New};
use super::operand::{Operand, assigned, common_shape};
use crate::error::ensure;
use crate::{Queue, Result, Tensor};

impl Queue {
    /// `a` where `condition` is not zero and `b` elsewhere, with broadcasting and promotion.
    pub fn where_<'a>(
        &self,
        condition: &'a Tensor,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
    ) -> Result<Tensor> {
        self.choose(condition, a.into(), b.into(), New)
    }

    /// As [`Queue::where_`], into `out`.
    pub fn where_into<'a>(
        &self,
        condition: &'a Tensor,
        a: impl Into<Operand<'a>>,
        b: impl Into<Operand<'a>>,
        out: &Tensor,
    ) -> Result<()> {
        self.choose(condition, a.into(), b.into(), out)
    }

    /// Sets the elements of `out` to `value` where the bool `mask`, broadcast to it, is true.
    pub fn masked_fill(&self, mask: &Tensor, value: impl Into<Scalar>, out: &Tensor) -> Result<()> {
        self.check_owns("mask", mask)?;
        self.check_writable("out", out)?;
        ensure!(
            mask.dtype() == DType::Bool,
            Type,
            "masked_fill needs a bool mask, not {}",
            mask.dtype()
        );
        let mask = mask.broadcast_to(out.shape())?;
        let value = assigned(value.into(), out.dtype());
        let operands = [("mask", (&mask).into()), ("value", value.into()), ("out", out.into())];
        self.with_inputs(operands, [DType::Bool, out.dtype(), out.dtype()], |inputs| {
            self.apply(Function::Where, copied_as(out.dtype()), inputs, out)
        })
    }

    fn choose<D: Destination>(
        &self,
        condition: &Tensor,
        a: Operand,
        b: Operand,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("condition", condition)?;
        let operands = [("condition", condition.into()), ("a", a), ("b", b)];
        let dtype = self.promote(&operands[1..])?.common;
        to.write(self, "where", &common_shape("where", &operands)?, dtype, &[], |out| {
            self.with_inputs(operands, [DType::Bool, dtype, dtype], |inputs| {
                self.apply(Function::Where, copied_as(dtype), inputs, out)
            })
        })
    }
}
