//! Expressions as the caller writes them, and as one list without repeats.

use std::collections::HashMap;
use std::ops;
use std::sync::Arc;

use arrayvec::ArrayVec;
use galileo_kernels::{BinaryOp, DType, ReduceOp, Scalar, UnaryOp};
use num_complex::Complex;

use crate::error::ensure;
use crate::{ReduceOptions, Result};

#[derive(Clone, Debug)]
pub(super) enum Action {
    Argument(usize),
    Number(Scalar),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Where,
    Cast(DType),
    Reduce(ReduceOp, ReduceOptions),
}

/// A formula in the arguments of a [`super::Fused`]. Writing one computes nothing and cannot fail.
///
/// Numbers convert to it, and the operators are those of [`crate::Tensor`]. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Expr(Arc<Term>);

#[derive(Debug)]
struct Term {
    action: Action,
    operands: ArrayVec<Expr, 3>,
    depth: usize,
}

impl Expr {
    /// The most nodes in the outputs of one [`super::Fused`], and the most arguments.
    pub const MAX_NODES: usize = 1024;

    fn new<const N: usize>(action: Action, operands: [Expr; N]) -> Self {
        let depth = 1 + operands.iter().map(|operand| operand.0.depth).max().unwrap_or(0);
        // One that is too deep will be refused. It lets go of its operands, since dropping an
        // endless chain would overflow the stack.
        let operands = operands.into_iter().filter(|_| depth <= Self::MAX_NODES).collect();
        Self(Arc::new(Term { action, operands, depth }))
    }

    /// The tensor or number that each call passes at `index`.
    pub fn argument(index: usize) -> Self {
        Self::new(Action::Argument(index), [])
    }

    /// The first `N` arguments.
    pub fn arguments<const N: usize>() -> [Self; N] {
        std::array::from_fn(Self::argument)
    }

    /// `op` of each element.
    pub fn unary(&self, op: UnaryOp) -> Self {
        Self::new(Action::Unary(op), [self.clone()])
    }

    /// `op` of each element and its partner in `other`.
    pub fn binary(&self, op: BinaryOp, other: impl Into<Self>) -> Self {
        Self::new(Action::Binary(op), [self.clone(), other.into()])
    }

    /// `a` where this is not zero, and `b` elsewhere.
    pub fn where_(&self, a: impl Into<Self>, b: impl Into<Self>) -> Self {
        Self::new(Action::Where, [self.clone(), a.into(), b.into()])
    }

    /// As [`crate::Queue::cast`].
    pub fn cast(&self, dtype: DType) -> Self {
        Self::new(Action::Cast(dtype), [self.clone()])
    }

    /// As [`crate::Queue::reduce`]. Sums, means, extremes and their places over the last axes
    /// need no pass of their own.
    pub fn reduce(&self, op: ReduceOp, options: &ReduceOptions) -> Self {
        Self::new(Action::Reduce(op, options.clone()), [self.clone()])
    }
}

impl<N: Into<Scalar>> From<N> for Expr {
    fn from(number: N) -> Self {
        Self::new(Action::Number(number.into()), [])
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! infix {
    ($($trait:ident::$method:ident = $op:ident;)+) => {$(
        infix!(@each $trait::$method = $op for Expr: i64, f64, Complex<f64>);
        infix!(@each $trait::$method = $op for &Expr: i64, f64, Complex<f64>);
    )+};
    (@each $trait:ident::$method:ident = $op:ident for $expr:ty: $($number:ty),+) => {
        impl<R: Into<Expr>> ops::$trait<R> for $expr {
            type Output = Expr;

            fn $method(self, other: R) -> Expr {
                self.binary(BinaryOp::$op, other)
            }
        }

        $(impl ops::$trait<$expr> for $number {
            type Output = Expr;

            fn $method(self, other: $expr) -> Expr {
                Expr::from(self).binary(BinaryOp::$op, other)
            }
        })+
    };
}

crate::sugar::each_infix!(infix);

macro_rules! prefix {
    ($($trait:ident::$method:ident = $op:ident for $expr:ty;)+) => {$(
        impl ops::$trait for $expr {
            type Output = Expr;

            fn $method(self) -> Expr {
                self.unary(UnaryOp::$op)
            }
        }
    )+};
}

crate::sugar::each_prefix!(prefix, Expr);

/// An action on earlier nodes.
#[derive(Debug)]
pub(super) struct Node {
    pub action: Action,
    pub operands: ArrayVec<usize, 3>,
}

#[derive(Debug)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub outputs: Vec<usize>,
    /// One more than the highest argument that it uses.
    pub arguments: usize,
}

#[derive(Default)]
struct Flattener {
    nodes: Vec<Node>,
    by_address: HashMap<*const Term, usize>,
    by_meaning: HashMap<String, usize>,
}

impl Flattener {
    fn index_of(&self, expr: &Expr) -> Option<usize> {
        self.by_address.get(&Arc::as_ptr(&expr.0)).copied()
    }

    /// Lists `root` after its operands. It does not recurse, since a thread's stack may be small.
    fn place(&mut self, root: &Expr) -> Result<usize> {
        let mut path = vec![root];
        loop {
            let expr = path[path.len() - 1];
            let operands = &expr.0.operands;
            if let Some(new) = operands.iter().find(|operand| self.index_of(operand).is_none()) {
                path.push(new);
                continue;
            }
            let index = self.list(expr)?;
            path.pop();
            if path.is_empty() {
                return Ok(index);
            }
        }
    }

    /// Lists `expr`, whose operands are listed, unless a node with its meaning is there.
    fn list(&mut self, expr: &Expr) -> Result<usize> {
        const MOST: usize = Expr::MAX_NODES;
        let Term { action, operands, depth } = &*expr.0;
        let is_in_reach = !matches!(action, Action::Argument(MOST..));
        ensure!(is_in_reach, InvalidArgument, "an expression has at most {MOST} arguments");
        let operands = operands.iter().filter_map(|operand| self.index_of(operand)).collect();
        let node = Node { action: action.clone(), operands };
        // As text, -0 differs from 0 and NaN is equal to itself.
        let index = *self.by_meaning.entry(format!("{node:?}")).or_insert(self.nodes.len());
        self.nodes.extend((index == self.nodes.len()).then_some(node));
        ensure!(
            self.nodes.len().max(*depth) <= MOST,
            InvalidArgument,
            "an expression has at most {MOST} nodes: fuse it in parts"
        );
        self.by_address.insert(Arc::as_ptr(&expr.0), index);
        Ok(index)
    }
}

impl Graph {
    pub fn new(outputs: &[Expr]) -> Result<Self> {
        let (count, most) = (outputs.len(), Expr::MAX_NODES);
        ensure!(
            (1..=most).contains(&count),
            InvalidArgument,
            "an expression has 1 to {most} outputs, not {count}"
        );
        let mut flattener = Flattener::default();
        let outputs =
            outputs.iter().map(|output| flattener.place(output)).collect::<Result<_>>()?;
        let reach = |node: &Node| if let Action::Argument(i) = node.action { i + 1 } else { 0 };
        let arguments = flattener.nodes.iter().map(reach).max().unwrap_or(0);
        Ok(Self { nodes: flattener.nodes, outputs, arguments })
    }
}
