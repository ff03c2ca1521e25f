//! The operators of tensors, which each give a `Result`.

use std::ops;

use num_complex::Complex;

use crate::{BinaryOp, Result, Scalar, Tensor, UnaryOp};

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
