//! Differences between neighbours.

use galileo_kernels::{BinaryOp, DType};

use crate::ops::destination::{Destination, New};
use crate::tensor::axis_index;
use crate::{Queue, Result, Tensor};

impl Queue {
    /// The differences between neighbours along `axis`, taken `order` times. Those of bools say
    /// whether they differ.
    pub fn diff(&self, x: &Tensor, order: usize, axis: isize) -> Result<Tensor> {
        self.diff_to(x, order, axis, New)
    }

    /// As [`Queue::diff`], into `out`.
    pub fn diff_into(&self, x: &Tensor, order: usize, axis: isize, out: &Tensor) -> Result<()> {
        self.diff_to(x, order, axis, out)
    }

    fn diff_to<D: Destination>(
        &self,
        x: &Tensor,
        order: usize,
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let (d, mut shape) = (axis_index(axis, x.ndim())?, x.layout.shape.clone());
        shape[d] = shape[d].saturating_sub(order);
        let op = if x.dtype() == DType::Bool { BinaryOp::NotEqual } else { BinaryOp::Subtract };
        let neighbours = |y: &Tensor| [1, 0].map(|start| y.narrow(d, start, y.shape()[d] - 1));
        to.write(self, "diff", &shape, x.dtype(), &[], |out| {
            if out.count() == 0 {
                return Ok(());
            }
            if order == 0 {
                return self.convert(x, out);
            }
            let mut current = x.clone();
            for _ in 1..order {
                let [later, earlier] = neighbours(&current);
                current = self.binary(op, &later, &earlier)?;
            }
            let [later, earlier] = neighbours(&current);
            self.binary_into(op, &later, &earlier, out)
        })
    }
}
