//! Gives each node the type and shape that the unfused call would, and makes the casts explicit.

use std::collections::HashMap;

use arrayvec::ArrayVec;
use galileo_kernels::{BinaryOp, DType, OpRow, ReduceOp, Scalar, Shortcut, UnaryOp};

use super::expr::{Action, Graph};
use crate::error::error;
use crate::ops::comparison::{needs_exact_comparison, with_itself};
use crate::ops::operand::{Promotion, broadcast};
use crate::ops::special_cases::{is_logical, is_square};
use crate::tensor::{AxisSet, Shape, checked_shape};
use crate::{Expr, Operand, Queue, ReduceOptions, Result, Tensor};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Given(Scalar),
    Argument(usize),
    /// Whether that argument is not zero.
    Truth(usize),
}

impl Number {
    pub fn get(self, arguments: &[Operand]) -> Scalar {
        let argument = |index: usize| match arguments[index] {
            Operand::Scalar(number) => number,
            Operand::Tensor(_) => unreachable!("a plan is for one kind of each argument"),
        };
        match self {
            Self::Given(number) => number,
            Self::Argument(index) => argument(index),
            Self::Truth(index) => Scalar::Bool(!argument(index).is_zero()),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Work {
    Input(usize),
    /// The real or, with `true`, the imaginary parts of that argument, read where they lie.
    Part(usize, bool),
    Constant(Number),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Where,
    Cast,
    /// With the number of elements in each result, if its axes are the last ones.
    Reduce(ReduceOp, ReduceOptions, Option<usize>),
}

impl Work {
    /// The view of an argument that it stands for, if any.
    pub fn given(&self, arguments: &[Operand]) -> Option<Tensor> {
        let (Self::Input(index) | Self::Part(index, _)) = *self else { return None };
        let Operand::Tensor(x) = arguments[index] else { return None };
        match self {
            Self::Part(_, true) => x.imag().ok(),
            Self::Part(_, false) => Some(x.real()),
            _ => Some(x.clone()),
        }
    }
}

/// The operands of an op have the type that it computes in, but for a signed integer that is
/// compared with a u64.
#[derive(Debug)]
pub(super) struct Value {
    pub work: Work,
    pub operands: ArrayVec<usize, 3>,
    pub dtype: DType,
    pub shape: Shape,
}

impl Value {
    pub fn is_computed(&self) -> bool {
        !matches!(self.work, Work::Input(_) | Work::Part(..) | Work::Constant(_))
    }
}

/// What a node has become.
#[derive(Clone, Copy)]
enum Term {
    Value(usize),
    Number(Number),
}

struct Typist<'a> {
    queue: &'a Queue,
    arguments: &'a [Operand<'a>],
    values: Vec<Value>,
    casts: HashMap<(usize, DType), usize>,
}

impl Typist<'_> {
    fn add(&mut self, work: Work, operands: &[usize], dtype: DType, shape: Shape) -> usize {
        let operands = operands.iter().copied().collect();
        self.values.push(Value { work, operands, dtype, shape });
        self.values.len() - 1
    }

    fn copy(&mut self, value: usize, dtype: DType) -> usize {
        self.add(Work::Cast, &[value], dtype, self.values[value].shape.clone())
    }

    fn in_type(&mut self, term: Term, dtype: DType) -> Result<usize> {
        let value = match term {
            Term::Number(n) => return Ok(self.add(Work::Constant(n), &[], dtype, Shape::new())),
            Term::Value(value) if self.values[value].dtype == dtype => return Ok(value),
            Term::Value(value) => value,
        };
        self.queue.check_cast(self.values[value].dtype, dtype)?;
        let known = self.casts.get(&(value, dtype)).copied();
        let cast = known.unwrap_or_else(|| self.copy(value, dtype));
        self.casts.insert((value, dtype), cast);
        Ok(cast)
    }

    fn tensor(&self, what: &str, term: Term) -> Result<usize> {
        match term {
            Term::Value(value) => Ok(value),
            Term::Number(_) => Err(error!(Type, "{what} needs a tensor, not only scalars")),
        }
    }

    fn dtype(&self, term: Term) -> Option<DType> {
        self.tensor("", term).ok().map(|value| self.values[value].dtype)
    }

    fn promote(&self, terms: &[Term]) -> Promotion {
        let types = terms.iter().map(|&term| match term {
            Term::Value(value) => Ok(self.values[value].dtype),
            Term::Number(number) => Err(number.get(self.arguments).kind()),
        });
        Promotion::of(types, self.queue.context().default_float())
    }

    fn broadcast(
        &mut self,
        op: &str,
        work: Work,
        operands: &[usize],
        dtype: DType,
    ) -> Result<usize> {
        let shapes = operands.iter().map(|&operand| &self.values[operand].shape[..]);
        let shape = checked_shape(&broadcast(op, shapes)?)?;
        Ok(self.add(work, operands, dtype, shape))
    }

    fn op(&mut self, work: Work, row: &OpRow, terms: &[Term]) -> Result<usize> {
        self.tensor(row.name, terms[0])
            .or_else(|_| self.tensor(row.name, terms[terms.len() - 1]))?;
        let compute = self.queue.compute_type(row, self.promote(terms))?;
        let operands = terms.iter().map(|&term| self.in_type(term, compute));
        let operands = operands.collect::<Result<ArrayVec<_, 2>>>()?;
        if matches!(row.shortcut(compute), Some(Shortcut::Copy)) {
            return Ok(operands[0]);
        }
        self.broadcast(row.name, work, &operands, row.result_type(compute))
    }

    fn binary(&mut self, op: BinaryOp, mut terms: [Term; 2]) -> Result<usize> {
        for term in terms.iter_mut().filter(|_| is_logical(op)) {
            *term = match *term {
                Term::Number(Number::Given(x)) => {
                    Term::Number(Number::Given((!x.is_zero()).into()))
                }
                Term::Number(Number::Argument(index)) => Term::Number(Number::Truth(index)),
                other => other,
            };
        }
        match (terms, terms.map(|term| self.dtype(term))) {
            ([x, Term::Number(n)], [Some(dtype), _])
                if is_square(op, dtype, n.get(self.arguments)) =>
            {
                self.op(Work::Unary(UnaryOp::Square), UnaryOp::Square.row(), &[x])
            }
            ([Term::Value(a), Term::Value(b)], [Some(first), Some(second)])
                if needs_exact_comparison(op, first, second) =>
            {
                self.broadcast(op.into(), Work::Binary(op), &[a, b], DType::Bool)
            }
            ([x, Term::Number(n)], [Some(dtype), _]) | ([Term::Number(n), x], [_, Some(dtype)]) => {
                let is_first = matches!(terms[0], Term::Number(_));
                match with_itself(op, dtype, n.get(self.arguments), is_first) {
                    Some(op) => self.binary(op, [x, x]),
                    None => self.op(Work::Binary(op), op.row(), &terms),
                }
            }
            _ => self.op(Work::Binary(op), op.row(), &terms),
        }
    }

    fn reduce(&mut self, op: ReduceOp, options: &ReduceOptions, term: Term) -> Result<usize> {
        let x = self.tensor(op.into(), term)?;
        let (own, sizes) = (self.values[x].dtype, self.values[x].shape.clone());
        let (dtype, shape) = self.queue.reduction_result(op, own, &sizes, options)?;
        if let Some((selective, numbers)) =
            self.queue.selective(op, [own, dtype], &sizes, options, false)?
        {
            let [initial, correction] = numbers.map(|number| Term::Number(Number::Given(number)));
            return self.inline(selective.expression(), &[term, initial, correction]);
        }
        let axes = AxisSet::new(options.axes.as_deref(), sizes.len())?;
        let kept = (0..sizes.len()).filter(|&d| !axes.contains(d)).count();
        let are_last = (0..kept).all(|d| !axes.contains(d)) && options.dtype.is_none();
        let count = are_last.then(|| sizes[kept..].iter().product());
        if let (ReduceOp::Mean, Some(count @ 1..), DType::F32 | DType::F64) = (op, count, own) {
            let sum = Term::Value(self.reduce(ReduceOp::Sum, options, term)?);
            let count = Term::Number(Number::Given(Scalar::Uint(count as u64)));
            return self.binary(BinaryOp::Divide, [sum, count]);
        }
        Ok(self.add(Work::Reduce(op, options.clone(), count), &[x], dtype, shape))
    }

    /// The value of `expression`, whose arguments are `given`.
    fn inline(&mut self, expression: Expr, given: &[Term]) -> Result<usize> {
        let graph = Graph::new(&[expression])?;
        let terms = self.terms(&graph, Some(given))?;
        self.tensor("an output", terms[graph.outputs[0]])
    }

    /// What each node of `graph` becomes. Its arguments are `given`, or else those of the call.
    fn terms(&mut self, graph: &Graph, given: Option<&[Term]>) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for node in &graph.nodes {
            let operands: ArrayVec<_, 3> =
                node.operands.iter().map(|&operand| terms[operand]).collect();
            terms.push(match (&node.action, given) {
                (&Action::Argument(index), Some(given)) => given[index],
                (action, _) => self.node(action, &operands)?,
            });
        }
        Ok(terms)
    }

    fn node(&mut self, action: &Action, terms: &[Term]) -> Result<Term> {
        Ok(Term::Value(match *action {
            Action::Number(number) => return Ok(Term::Number(Number::Given(number))),
            Action::Argument(index) => match self.arguments[index] {
                Operand::Scalar(_) => return Ok(Term::Number(Number::Argument(index))),
                Operand::Tensor(x) => {
                    self.add(Work::Input(index), &[], x.dtype(), x.layout.shape.clone())
                }
            },
            Action::Unary(op) => self.op(Work::Unary(op), op.row(), terms)?,
            Action::Binary(op) => self.binary(op, [terms[0], terms[1]])?,
            Action::Cast(dtype) => {
                self.in_type(Term::Value(self.tensor("cast", terms[0])?), dtype)?
            }
            Action::Reduce(op, ref options) => self.reduce(op, options, terms[0])?,
            Action::Where => {
                let condition = Term::Value(self.tensor("the condition of where", terms[0])?);
                let dtype = self.promote(&terms[1..]).common;
                let operands = [
                    self.in_type(condition, DType::Bool)?,
                    self.in_type(terms[1], dtype)?,
                    self.in_type(terms[2], dtype)?,
                ];
                self.broadcast("where", Work::Where, &operands, dtype)?
            }
        }))
    }
}

/// The values, each after its operands, and those of the outputs, which are computed and distinct.
pub(super) fn resolve(
    queue: &Queue,
    graph: &Graph,
    arguments: &[Operand],
) -> Result<(Vec<Value>, Vec<usize>)> {
    let mut typist = Typist { queue, arguments, values: Vec::new(), casts: HashMap::new() };
    let terms = typist.terms(graph, None)?;
    let mut outputs = Vec::new();
    for &output in &graph.outputs {
        let value = typist.tensor("an output", terms[output])?;
        let is_own = typist.values[value].is_computed() && !outputs.contains(&value);
        outputs.push(if is_own { value } else { typist.copy(value, typist.values[value].dtype) });
    }
    read_parts_in_place(&mut typist.values, &outputs);
    Ok((typist.values, outputs))
}

/// A complex input of which only the parts are used needs no kernel for complex numbers.
fn read_parts_in_place(values: &mut [Value], outputs: &[usize]) {
    for input in 0..values.len() {
        let (Work::Input(index), 2) = (&values[input].work, values[input].dtype.parts()) else {
            continue;
        };
        let part = |user: usize| match values[user].work {
            Work::Unary(op @ (UnaryOp::Real | UnaryOp::Imag)) if !outputs.contains(&user) => {
                Some((user, Work::Part(*index, op == UnaryOp::Imag)))
            }
            _ => None,
        };
        let users = (input..values.len()).filter(|&user| values[user].operands.contains(&input));
        for (user, work) in users.map(part).collect::<Option<Vec<_>>>().unwrap_or_default() {
            (values[user].work, values[user].operands) = (work, ArrayVec::new());
        }
    }
}
