//! The symmetric window functions of signal processing.

use std::f64::consts::PI;

use galileo_kernels::{DType, Kind, UnaryOp};

use super::bessel::scaled_i0;
use crate::error::ensure;
use crate::ops::fusion::Formulas;
use crate::{Expr, Queue, Result, Tensor};

/// Which window function. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum WindowKind {
    /// A raised cosine that ends at 0.
    Hanning = 1,
    /// A raised cosine that ends at 0.08.
    Hamming = 2,
    /// A sum of two cosines.
    Blackman = 3,
    /// A triangle.
    Bartlett = 4,
    /// A Bessel function, which narrows as beta grows.
    Kaiser = 5,
}

/// Its arguments are twice each distance from the middle, twice the largest, and beta.
fn shape(&(kind, wide): &(WindowKind, DType)) -> [Expr; 1] {
    let [distance, largest, beta] = Expr::arguments();
    let t = (distance / largest).unary(UnaryOp::Abs);
    let cosine = |turns: f64| (&t * (turns * PI)).unary(UnaryOp::Cos);
    [match kind {
        WindowKind::Hanning => 0.5 + 0.5 * cosine(1.0),
        WindowKind::Hamming => 0.54 + 0.46 * cosine(1.0),
        WindowKind::Blackman => 0.42 + 0.5 * cosine(1.0) + 0.08 * cosine(2.0),
        WindowKind::Bartlett => 1.0 - t,
        WindowKind::Kaiser => {
            let x = &beta * ((1.0 - &t) * (1.0 + &t)).unary(UnaryOp::Sqrt);
            scaled_i0(&x, wide, Some(&beta)) / scaled_i0(&beta, wide, Some(&beta))
        }
    }]
}

impl Queue {
    /// A symmetric window of `length` floats, whose middle is 1. Only Kaiser's reads `beta`.
    pub fn window_function(
        &self,
        kind: WindowKind,
        length: usize,
        beta: f64,
        dtype: DType,
    ) -> Result<Tensor> {
        let out = self.empty(dtype, &[length])?;
        self.window_function_into(kind, beta, &out)?;
        Ok(out)
    }

    /// As [`Queue::window_function`], into the one dimension of `out`.
    pub fn window_function_into(&self, kind: WindowKind, beta: f64, out: &Tensor) -> Result<()> {
        static FORMULAS: Formulas<(WindowKind, DType)> = Formulas::new();
        let (dtype, length, wide) = (out.dtype(), out.count(), self.context().default_float());
        self.check_output("a window function", out, &[length], dtype)?;
        ensure!(dtype.kind() == Kind::Float, Type, "a window function is not defined for {dtype}");
        if length <= 1 {
            return self.fill(true, out);
        }
        let last = (length - 1) as f64;
        let distances = self.linspace(-last, last, length, true, wide)?;
        let beta = self.operand_as_tensor(beta.abs().into(), wide)?;
        let arguments = [(&distances).into(), last.into(), (&beta).into()];
        self.write_formula(&FORMULAS.get((kind, wide), shape)?, &arguments, out)
    }
}
