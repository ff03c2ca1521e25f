//! The values of polynomials, and matrices of powers.

use galileo_kernels::families::fusion::OPERANDS;
use galileo_kernels::{CumulativeOp, DType};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::fusion::Formulas;
use crate::ops::operand::broadcast;
use crate::tensor::tuple;
use crate::{CumulativeOptions, Expr, Operand, Queue, Result, Tensor};

/// The coefficients that one launch takes, beside x, the value so far and its output.
const COEFFICIENTS_PER_PASS: usize = OPERANDS - 3;

/// `count` steps of Horner's rule. Its arguments are the value so far, x and the coefficients.
fn horner(&(count, dtype): &(usize, DType)) -> [Expr; 1] {
    let [y, x] = Expr::arguments();
    let x = x.cast(dtype);
    [(0..count).fold(y, |y, i| y * &x + Expr::argument(2 + i))]
}

impl Queue {
    /// The polynomial with `coefficients`, the highest power's first, at each element of `x`. They
    /// run along the first axis, and their other axes broadcast with `x`.
    pub fn polyval(&self, coefficients: &Tensor, x: &Tensor) -> Result<Tensor> {
        self.polyval_to(coefficients, x, New)
    }

    /// As [`Queue::polyval`], into `out`.
    pub fn polyval_into(&self, coefficients: &Tensor, x: &Tensor, out: &Tensor) -> Result<()> {
        self.polyval_to(coefficients, x, out)
    }

    /// The matrix whose rows hold the first `columns` powers of each element of the vector `x`,
    /// which start with the highest unless `increasing`. It has the type of a product.
    pub fn vander(&self, x: &Tensor, columns: usize, increasing: bool) -> Result<Tensor> {
        self.vander_to(x, columns, increasing, New)
    }

    /// As [`Queue::vander`], into `out`.
    pub fn vander_into(
        &self,
        x: &Tensor,
        columns: usize,
        increasing: bool,
        out: &Tensor,
    ) -> Result<()> {
        self.vander_to(x, columns, increasing, out)
    }

    fn polyval_to<D: Destination>(&self, p: &Tensor, x: &Tensor, to: D) -> Result<D::Output> {
        static FORMULAS: Formulas<(usize, DType)> = Formulas::new();
        let dtype = self.promote(&[("coefficients", p.into()), ("x", x.into())])?.common;
        ensure!(p.ndim() > 0, Shape, "the coefficients of polyval need at least one dimension");
        let (count, shape) =
            (p.shape()[0], broadcast("polyval", [&p.shape()[1..], x.shape()].into_iter())?);
        if count == 0 {
            return to
                .write(self, "polyval", x.shape(), x.dtype(), &[], |out| self.fill(false, out));
        }
        to.write(self, "polyval", &shape, dtype, &[p, x], |out| {
            let p = self.in_type(p, dtype)?;
            (0..count).step_by(COEFFICIENTS_PER_PASS).try_for_each(|first| {
                let some =
                    p.narrow(0, first, COEFFICIENTS_PER_PASS.min(count - first)).unstack(0)?;
                let mut arguments =
                    vec![if first == 0 { false.into() } else { out.into() }, x.into()];
                arguments.extend(some.iter().map(Operand::from));
                self.write_formula(&FORMULAS.get((some.len(), dtype), horner)?, &arguments, out)
            })
        })
    }

    fn vander_to<D: Destination>(
        &self,
        x: &Tensor,
        columns: usize,
        increasing: bool,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        ensure!(x.ndim() == 1, Shape, "vander needs a vector, not the shape {}", tuple(x.shape()));
        let (dtype, _) =
            self.reduction_result(crate::ReduceOp::Prod, x.dtype(), &[], &Default::default())?;
        to.write(self, "vander", &[x.count(), columns], dtype, &[], |out| {
            if out.count() == 0 {
                return Ok(());
            }
            let factors = x.expand_dims(&[1])?.broadcast_to(&[x.count(), columns - 1])?;
            let out = if increasing { out.clone() } else { out.flip(Some(&[1]))? };
            let options = CumulativeOptions::default().include_initial(true);
            self.cumulative_into(CumulativeOp::Prod, &factors, 1, &options, &out)
        })
    }
}
