//! Arithmetic that is checked once, at its end.

use std::borrow::Borrow;
use std::ops;

use num_complex::Complex;

use crate::{BinaryOp, ErrorKind, Operand, Result, Scalar, Tensor, UnaryOp};

/// A tensor, or the first error on the way to it.
///
/// An operator of [`Tensor`] gives a `Result`, to which Rust lets no crate add operators. These give
/// another chain, so a formula needs one `?`. Each op is enqueued at once.
///
/// ```
/// use galileo::{Chain, Context, Tensor};
///
/// let samples = Tensor::from_slice(&Context::auto()?, &[1.0_f32, -2.0, 3.0, 4.0], &[4])?;
/// let (x, gain) = (&samples.chain(), 0.5_f32);
/// let y = (x * x + 1.0).reshape(&[-1, 2]).result()?;
/// assert_eq!(y.to_string(), "[[ 2.0,  5.0],\n [10.0, 17.0]]");
/// assert_eq!(Chain::result(2.0 * x.abs() - gain * x)?.to_vec::<f32>()?, [1.5, 5.0, 4.5, 6.0]);
/// assert!((x + x.reshape(&[2, 2]) * 2).result().is_err());
/// # Ok::<(), galileo::Error>(())
/// ```
///
/// A literal on the left may be an f32 or an f64, so Rust knows the result's type too late for a
/// method call on it: write `Chain::result(2.0 * x)` or `(x * 2.0).result()`.
#[derive(Clone, Debug)]
#[must_use = "it may hold an error"]
pub struct Chain(Result<Tensor>);

impl Tensor {
    /// This tensor, as the start of a formula.
    pub fn chain(&self) -> Chain {
        Chain(Ok(self.clone()))
    }
}

impl From<Result<Tensor>> for Chain {
    fn from(result: Result<Tensor>) -> Self {
        Self(result)
    }
}

impl Chain {
    /// The tensor, or the first error.
    pub fn result(self) -> Result<Tensor> {
        self.0
    }

    /// What `op` makes of the tensor, unless there is an error already.
    pub fn then(&self, op: impl FnOnce(&Tensor) -> Result<Tensor>) -> Self {
        Self(self.0.as_ref().map_err(Clone::clone).and_then(op))
    }

    /// `op` of each element.
    pub fn unary(&self, op: UnaryOp) -> Self {
        self.then(|x| x.unary(op))
    }

    /// The elements in another shape, in which one size may be -1 for the rest. It is a view where
    /// the strides allow that, and otherwise a copy.
    pub fn reshape(&self, shape: &[isize]) -> Self {
        let shape = bytemuck::cast_slice(shape);
        self.then(|x| match x.reshape(shape) {
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                x.cast(x.dtype())?.reshape(shape)
            }
            view => view,
        })
    }

    fn with<'a>(&self, op: BinaryOp, other: impl Into<Operand<'a>>) -> Self {
        let other = other.into();
        self.then(|x| x.queue().binary(op, x, other))
    }
}

macro_rules! infix {
    ($($trait:ident::$method:ident = $op:ident;)+) => {$(
        infix!(@each $trait::$method = $op for Chain);
        infix!(@each $trait::$method = $op for &Chain);
    )+};
    (@each $trait:ident::$method:ident = $op:ident for $chain:ty) => {
        infix!(@one $trait::$method <> $chain, &Chain, |a, b| {
            Chain(a.0.clone().and_then(|x| b.then(|y| x.binary(BinaryOp::$op, y)).0))
        });
        infix!(@one $trait::$method <> $chain, Chain, |a, b| a.$method(&b));
        infix!(@one $trait::$method <> $chain, &Tensor, |a, b| a.with(BinaryOp::$op, b));
        infix!(@one $trait::$method <N> $chain, N, |a, b| a.with(BinaryOp::$op, b));
        infix!(@left $trait::$method = $op for $chain: i64, f32, f64, Complex<f32>, Complex<f64>);
    };
    (@left $trait:ident::$method:ident = $op:ident for $chain:ty: $($number:ty),+) => {$(
        infix!(@one $trait::$method <> $number, $chain, |a, b| {
            Borrow::<Chain>::borrow(&b).then(|x| x.queue().binary(BinaryOp::$op, a, x))
        });
    )+};
    (@one $trait:ident::$method:ident <$($number:ident)?> $left:ty, $right:ty,
        |$a:ident, $b:ident| $body:expr) => {
        impl<$($number: Into<Scalar>)?> ops::$trait<$right> for $left {
            type Output = Chain;

            fn $method(self, $b: $right) -> Chain {
                let $a = self;
                $body
            }
        }
    };
}

super::each_infix!(infix);

macro_rules! prefix {
    ($($trait:ident::$method:ident = $op:ident for $chain:ty;)+) => {$(
        impl ops::$trait for $chain {
            type Output = Chain;

            fn $method(self) -> Chain {
                self.unary(UnaryOp::$op)
            }
        }
    )+};
}

super::each_prefix!(prefix, Chain);
