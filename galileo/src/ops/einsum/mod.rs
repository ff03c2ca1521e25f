//! Sums of products in Einstein's notation, as views, reductions and matrix products.
//!
//! Each operand first loses its repeated labels to a diagonal view, and the labels that nothing
//! else has to a sum. Then pairs are multiplied, in the order that `order` chooses.

mod order;
mod subscripts;

use std::cmp::Reverse;

use galileo_kernels::{BinaryOp, DType, ReduceOp};

use self::order::Goal;
use self::subscripts::{Equation, Label, Labels, has, set_of};
use super::destination::{Destination, New};
use crate::error::ensure;
use crate::tensor::Layout;
use crate::{MatmulOptions, Queue, ReduceOptions, Result, Tensor};

/// A tensor with a different label for each dimension, none of size 1.
#[derive(Clone)]
struct Term {
    tensor: Tensor,
    labels: Vec<Label>,
}

impl Term {
    /// The view of `x` along the diagonal of each repeated label.
    fn new(x: &Tensor, given: &[Label]) -> Self {
        let (mut labels, mut layout) =
            (Vec::new(), Layout { offset: x.offset(), ..Layout::default() });
        for d in (0..x.ndim()).filter(|&d| x.shape()[d] != 1) {
            if let Some(known) = labels.iter().position(|&label| label == given[d]) {
                layout.strides[known] = layout.strides[known].wrapping_add(x.strides()[d]);
            } else {
                labels.push(given[d]);
                layout.shape.push(x.shape()[d]);
                layout.strides.push(x.strides()[d]);
            }
        }
        Self { tensor: x.with_layout(layout), labels }
    }

    fn set(&self) -> Labels {
        set_of(&self.labels)
    }

    fn dimension(&self, label: Label) -> Option<usize> {
        self.labels.iter().position(|&own| own == label)
    }

    /// Its labels that are in `set`, in the order of its memory.
    fn among(&self, set: Labels) -> Vec<Label> {
        let mut dims: Vec<_> =
            (0..self.labels.len()).filter(|&d| has(set, self.labels[d])).collect();
        dims.sort_by_key(|&d| Reverse(self.tensor.strides()[d].unsigned_abs()));
        dims.into_iter().map(|d| self.labels[d]).collect()
    }

    /// The view with a dimension for each of `labels`, which has size 1 if this term lacks it.
    fn arranged(&self, labels: &[Label]) -> Tensor {
        let (x, dims) = (&self.tensor, labels.iter().map(|&label| self.dimension(label)));
        x.with_layout(Layout {
            shape: dims.clone().map(|d| d.map_or(1, |d| x.shape()[d])).collect(),
            strides: dims.map(|d| d.map_or(1, |d| x.strides()[d])).collect(),
            offset: x.offset(),
        })
    }
}

/// A call that has been checked, and has no label of size 0.
struct Evaluation<'a> {
    queue: &'a Queue,
    equation: &'a Equation,
    /// The options of each matrix product.
    options: MatmulOptions,
    /// The type in which the operands are multiplied.
    dtype: DType,
}

impl Evaluation<'_> {
    fn run(&self, operands: &[&Tensor], out: &Term) -> Result<()> {
        let terms =
            operands.iter().zip(&self.equation.inputs).map(|(x, labels)| Term::new(x, labels));
        let mut terms: Vec<_> = terms.collect();
        let goal = Goal { output: out.set(), sizes: &self.equation.sizes };
        let sets = |terms: &[Term]| terms.iter().map(Term::set).collect::<Vec<_>>();
        if let [only] = &terms[..] {
            return self.sum_to(&self.cast(only)?, out);
        }
        for i in 0..terms.len() {
            let needed = goal.needed_after(&sets(&terms), [i, i]);
            terms[i] = self.cast(&terms[i])?;
            if terms[i].set() & !needed != 0 {
                let sums = self.intermediate(terms[i].among(needed))?;
                self.sum_to(&terms[i], &sums)?;
                terms[i] = sums;
            }
        }
        while terms.len() > 2 {
            let sets = sets(&terms);
            let pair @ [i, j] = goal.next_pair(&sets);
            let (b, a, needed) = (terms.remove(j), &terms[i], goal.needed_after(&sets, pair));
            let product = self.intermediate(kept_labels(a, &b, needed).concat())?;
            self.multiply(a, &b, &product)?;
            terms[i] = product;
        }
        self.multiply(&terms[0], &terms[1], out)
    }

    fn cast(&self, term: &Term) -> Result<Term> {
        let tensor = self.queue.in_type(&term.tensor, self.dtype)?.into_owned();
        Ok(Term { tensor, labels: term.labels.clone() })
    }

    fn intermediate(&self, labels: Vec<Label>) -> Result<Term> {
        let tensor = self.queue.empty(self.dtype.computed(), &self.equation.shape_of(&labels)?)?;
        Ok(Term { tensor, labels })
    }

    /// Sums `term` over the labels that `out` lacks.
    fn sum_to(&self, term: &Term, out: &Term) -> Result<()> {
        let summed = term.among(!out.set());
        let x = term.arranged(&[&summed[..], &out.labels].concat());
        if summed.is_empty() {
            return self.queue.convert(&x, &out.tensor);
        }
        let options = ReduceOptions::default().axes(&Vec::from_iter(0..summed.len() as isize));
        let (op, options) = match self.dtype {
            DType::Bool => (ReduceOp::Any, options),
            dtype => (ReduceOp::Sum, options.dtype(dtype.computed())),
        };
        self.queue.reduce_into(op, &x, &options, &out.tensor)
    }

    /// Sums the products of `a` and `b` over the labels that `out` lacks, which both have.
    fn multiply(&self, a: &Term, b: &Term, out: &Term) -> Result<()> {
        let queue = self.queue;
        let larger = if a.tensor.count() >= b.tensor.count() { a } else { b };
        let summed = larger.among(!out.set());
        let [batch, rows, columns] = kept_labels(a, b, out.set());
        if summed.is_empty() {
            let [a, b] = [a, b].map(|term| term.arranged(&out.labels));
            let a = queue.in_type(&a, out.tensor.dtype())?;
            return queue.binary_into(BinaryOp::Multiply, &*a, &b, &out.tensor);
        }
        // A matrix kernel would take the dot products of columns one by one, across the memory.
        let all = larger.among(Labels::MAX);
        let is_across = all.last().is_some_and(|last| batch.contains(last));
        if rows.is_empty() && columns.is_empty() && is_across {
            let products = self.intermediate(all)?;
            self.multiply(a, b, &products)?;
            return self.sum_to(&products, out);
        }
        let a = a.arranged(&[&batch[..], &rows, &summed].concat());
        let b = b.arranged(&[&batch[..], &summed, &columns].concat());
        let out = out.arranged(&[&batch[..], &rows, &columns].concat());
        let counts = [batch.len(), rows.len(), summed.len()];
        if self.dtype != DType::Bool {
            return self.contract([&a, &b], counts, &out);
        }
        let matches = queue.empty(DType::F32, out.shape())?;
        self.contract([&a, &b], counts, &matches)?;
        queue.convert(&matches, &out)
    }

    /// The dimensions of `a` are the batch, the rows and those to sum, `counts` of each. Those of
    /// `b` are the batch, those to sum and the columns.
    fn contract(&self, [a, b]: [&Tensor; 2], counts: [usize; 3], out: &Tensor) -> Result<()> {
        let (queue, [batch, rows, summed]) = (self.queue, counts);
        let options = &self.options;
        if batch == 0 {
            let [own, other] =
                [rows, 0].map(|first| Vec::from_iter(first as isize..(first + summed) as isize));
            return queue.tensordot_into(a, b, [&own, &other], options, out);
        }
        let matrix_shape = |x: &Tensor, first: usize| {
            let (outer, inner) = x.shape().split_at(batch);
            [outer, &[inner[..first].iter().product(), inner[first..].iter().product()]].concat()
        };
        let matrices = |x: &Tensor, first: usize| {
            let shape = matrix_shape(x, first);
            x.reshape(&shape).or_else(|_| queue.copy(x)?.reshape(&shape))
        };
        let (a, b) = (matrices(a, rows)?, matrices(b, summed)?);
        match out.reshape(&matrix_shape(out, rows)) {
            Ok(view) => queue.matmul_into(&a, &b, options, &view),
            Err(_) => queue.convert(&queue.matmul(&a, &b, options)?.reshape(out.shape())?, out),
        }
    }
}

/// The `needed` labels that both terms have, those of `a` alone and those of `b` alone.
fn kept_labels(a: &Term, b: &Term, needed: Labels) -> [Vec<Label>; 3] {
    [a.among(needed & b.set()), a.among(needed & !b.set()), b.among(needed & !a.set())]
}

impl Queue {
    /// The sums of products of `operands` that NumPy's `subscripts` describe, such as
    /// `"bij,bjk->bik"`. It chooses the order of the products. Of the options, it takes `dtype` and
    /// `precision`.
    pub fn einsum(
        &self,
        subscripts: &str,
        operands: &[&Tensor],
        options: &MatmulOptions,
    ) -> Result<Tensor> {
        self.einsum_to(subscripts, operands, options, New)
    }

    /// As [`Queue::einsum`], into `out`.
    pub fn einsum_into(
        &self,
        subscripts: &str,
        operands: &[&Tensor],
        options: &MatmulOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.einsum_to(subscripts, operands, options, out)
    }

    fn einsum_to<D: Destination>(
        &self,
        subscripts: &str,
        operands: &[&Tensor],
        options: &MatmulOptions,
        to: D,
    ) -> Result<D::Output> {
        let MatmulOptions { alpha, beta, conjugate_a, conjugate_b, .. } = *options;
        ensure!(
            alpha.complex() == 1.0.into() && beta.is_zero() && !conjugate_a && !conjugate_b,
            InvalidArgument,
            "einsum takes only the options dtype and precision"
        );
        let equation =
            Equation::new(subscripts, &Vec::from_iter(operands.iter().map(|x| x.shape())))?;
        operands.iter().try_for_each(|x| self.check_owns("one of the operands", x))?;
        let common = operands.iter().fold(DType::Bool, |common, x| common.promote(x.dtype()));
        let dtype = options.dtype.unwrap_or(common);
        self.check_computable("einsum", common)?;
        self.check_computable("einsum", dtype)?;
        let shape = equation.shape_of(&equation.output)?;
        to.write(self, "einsum", &shape, dtype, &[], |out| {
            if operands.iter().any(|x| x.count() == 0) {
                return self.fill(false, out);
            }
            let sums = if dtype == DType::Bool { DType::F32 } else { dtype.computed() };
            let options = options.clone().dtype(sums);
            Evaluation { queue: self, equation: &equation, options, dtype }
                .run(operands, &Term::new(out, &equation.output))
        })
    }
}

impl Tensor {
    /// The view that `subscripts` of [`Queue::einsum`] describe, such as `"iij->ji"`. Fails as
    /// [`crate::ErrorKind::Unsupported`] if they sum over a label.
    pub fn einsum_view(&self, subscripts: &str) -> Result<Tensor> {
        let equation = Equation::new(subscripts, &[self.shape()])?;
        let labels = &equation.inputs[0];
        ensure!(
            set_of(labels) == set_of(&equation.output),
            Unsupported,
            "the subscripts {subscripts:?} sum over a label, which no view can do"
        );
        Ok(Term::new(self, labels).arranged(&equation.output))
    }
}
