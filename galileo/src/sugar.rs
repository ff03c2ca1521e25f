//! Operators and shorthands, which all use the default queue of the tensor's context.

use std::ops;

use num_complex::Complex;

use crate::error::ensure;
use crate::tensor::tuple;
use crate::{
    BinaryOp, Context, DType, Element, FftKind, FftOptions, MatmulOptions, Operand, Queue,
    ReduceOp, ReduceOptions, Result, Scalar, Tensor, UnaryOp,
};

/// Each of these is the method of [`Queue`] with the same name or purpose, on the default queue.
impl Tensor {
    fn queue(&self) -> Queue {
        self.context().queue()
    }

    /// A row-major tensor that holds `data`.
    pub fn from_slice<T: Element>(context: &Context, data: &[T], shape: &[usize]) -> Result<Self> {
        context.queue().upload(data, shape)
    }

    /// Waits for it, and returns its elements in row-major order. `T` must be their type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        self.queue().read(self)
    }

    /// Waits for it, and returns its only element.
    pub fn item<T: Element>(&self) -> Result<T> {
        ensure!(self.count() == 1, Shape, "the shape {} is not one number", tuple(self.shape()));
        Ok(self.to_vec()?[0])
    }

    /// A row-major copy in `dtype`.
    pub fn cast(&self, dtype: DType) -> Result<Self> {
        self.queue().cast(self, dtype)
    }

    /// `op` of each element.
    pub fn unary(&self, op: UnaryOp) -> Result<Self> {
        self.queue().unary(op, self)
    }

    /// `op` of each element and its partner in `other`, which may be a number.
    pub fn binary<'a>(&'a self, op: BinaryOp, other: impl Into<Operand<'a>>) -> Result<Self> {
        self.queue().binary(op, self, other)
    }

    /// `op` over the axes that `options` name, by default all.
    pub fn reduce(&self, op: ReduceOp, options: &ReduceOptions) -> Result<Self> {
        self.queue().reduce(op, self, options)
    }

    /// Its transform along the last axis.
    pub fn fft(&self, kind: FftKind) -> Result<Self> {
        self.queue().fft(kind, self, &FftOptions::default())
    }

    /// The matrix product, with NumPy's rules for vectors and batches.
    pub fn matmul(&self, other: &Self) -> Result<Self> {
        self.queue().matmul(self, other, &MatmulOptions::default())
    }
}

/// A number on the left has one type of each kind, so that a literal needs no suffix.
macro_rules! infix {
    ($($trait:ident::$method:ident = $op:ident;)+) => {$(
        infix!(@each $trait::$method = $op for Tensor);
        infix!(@each $trait::$method = $op for &Tensor);
    )+};
    (@each $trait:ident::$method:ident = $op:ident for $tensor:ty) => {
        infix!(@one $trait::$method <> $tensor, Tensor, |a, b| a.binary(BinaryOp::$op, &b));
        infix!(@one $trait::$method <> $tensor, &Tensor, |a, b| a.binary(BinaryOp::$op, b));
        infix!(@one $trait::$method <N> $tensor, N, |a, b| a.binary(BinaryOp::$op, b));
        infix!(@left $trait::$method = $op for $tensor: i64, f64, Complex<f64>);
    };
    (@left $trait:ident::$method:ident = $op:ident for $tensor:ty: $($number:ty),+) => {$(
        infix!(@one $trait::$method <> $number, $tensor, |a, b| {
            let b: &Tensor = std::borrow::Borrow::borrow(&b);
            b.queue().binary(BinaryOp::$op, a, b)
        });
    )+};
    (@one $trait:ident::$method:ident <$($number:ident)?> $left:ty, $right:ty,
        |$a:ident, $b:ident| $body:expr) => {
        impl<$($number: Into<Scalar>)?> ops::$trait<$right> for $left {
            type Output = Result<Tensor>;

            fn $method(self, $b: $right) -> Result<Tensor> {
                let $a = self;
                $body
            }
        }
    };
}

/// Gives the macro `$define` the op of each operator.
macro_rules! each_infix {
    ($define:ident) => {
        $define! {
            Add::add = Add;
            Sub::sub = Subtract;
            Mul::mul = Multiply;
            Div::div = Divide;
            Rem::rem = Remainder;
            BitAnd::bitand = BitwiseAnd;
            BitOr::bitor = BitwiseOr;
            BitXor::bitxor = BitwiseXor;
            Shl::shl = BitwiseLeftShift;
            Shr::shr = BitwiseRightShift;
        }
    };
}

each_infix!(infix);

macro_rules! prefix {
    ($($trait:ident::$method:ident = $op:ident for $tensor:ty;)+) => {$(
        impl ops::$trait for $tensor {
            type Output = Result<Tensor>;

            fn $method(self) -> Result<Tensor> {
                self.unary(UnaryOp::$op)
            }
        }
    )+};
}

macro_rules! each_prefix {
    ($define:ident, $operand:ty) => {
        $define! {
            Neg::neg = Negative for $operand;
            Neg::neg = Negative for &$operand;
            Not::not = BitwiseInvert for $operand;
            Not::not = BitwiseInvert for &$operand;
        }
    };
}

each_prefix!(prefix, Tensor);

pub(crate) use {each_infix, each_prefix};
