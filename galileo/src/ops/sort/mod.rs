//! Sorting along an axis, and the ops that stand on it.

mod passes;
mod plan;
mod quantiles;
mod radix;
mod search;
mod sets;

use galileo_kernels::{DType, Kind, UnaryOp};
pub(super) use passes::Key;
pub use quantiles::QuantileMethod;
pub use search::SearchSide;
use strum::FromRepr;

use super::destination::{Destination, New};
use crate::error::ensure;
use crate::tensor::{axis_index, tuple};
use crate::{Queue, Result, Tensor};

/// The direction of a sort. NaN comes last in both. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum SortOrder {
    /// The least element first.
    #[default]
    Ascending = 1,
    /// The greatest element first.
    Descending = 2,
}

/// The view whose last dimension is dimension `d` of `x`.
fn rows_along(x: &Tensor, d: usize) -> Tensor {
    x.with_layout(x.layout.with_last(d))
}

impl Queue {
    /// The elements of `x` in `order` along `axis`. Equal ones keep their order. Complex numbers go
    /// by their real parts, and then by their imaginary ones.
    pub fn sort(&self, x: &Tensor, axis: isize, order: SortOrder) -> Result<Tensor> {
        self.sort_to(x, axis, order, New)
    }

    /// As [`Queue::sort`], into `out`, which may be `x`.
    pub fn sort_into(&self, x: &Tensor, axis: isize, order: SortOrder, out: &Tensor) -> Result<()> {
        self.sort_to(x, axis, order, out)
    }

    /// The places along `axis`, as i64, from which [`Queue::sort`] takes its elements.
    pub fn argsort(&self, x: &Tensor, axis: isize, order: SortOrder) -> Result<Tensor> {
        self.order_to("argsort", &[x], axis, order, New)
    }

    /// As [`Queue::argsort`], into `out`.
    pub fn argsort_into(
        &self,
        x: &Tensor,
        axis: isize,
        order: SortOrder,
        out: &Tensor,
    ) -> Result<()> {
        self.order_to("argsort", &[x], axis, order, out)
    }

    /// As [`Queue::argsort`] by the last of `keys`, with ties broken by the one before it, and so
    /// on. The keys have one shape.
    pub fn lexsort(&self, keys: &[&Tensor], axis: isize, order: SortOrder) -> Result<Tensor> {
        self.order_to("lexsort", keys, axis, order, New)
    }

    /// As [`Queue::lexsort`], into `out`.
    pub fn lexsort_into(
        &self,
        keys: &[&Tensor],
        axis: isize,
        order: SortOrder,
        out: &Tensor,
    ) -> Result<()> {
        self.order_to("lexsort", keys, axis, order, out)
    }

    /// The first `k` elements along `axis` that [`Queue::sort`] would give, and their places.
    pub fn top_k(
        &self,
        x: &Tensor,
        k: usize,
        axis: isize,
        order: SortOrder,
    ) -> Result<[Tensor; 2]> {
        self.check_owns("x", x)?;
        let d = axis_index(axis, x.ndim())?;
        let length = x.shape()[d];
        ensure!(k <= length, Shape, "top_k wants {k} elements of an axis that has {length}");
        let places = self.copy(&self.argsort(x, axis, order)?.narrow(d, 0, k))?;
        Ok([self.take_along_axis(x, &places, axis)?, places])
    }

    fn sort_to<D: Destination>(
        &self,
        x: &Tensor,
        axis: isize,
        order: SortOrder,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let d = axis_index(axis, x.ndim())?;
        to.write(self, "sort", x.shape(), x.dtype(), &[x], |out| {
            if out.count() == 0 {
                return Ok(());
            }
            if x.dtype().kind() == Kind::Complex {
                return self.take_along_axis_into(x, &self.argsort(x, axis, order)?, axis, out);
            }
            let (rows, out_rows) = (self.packed(&rows_along(x, d))?, rows_along(out, d));
            // An output that only a transposing copy will write has room for the merges.
            let spare = (out.is_contiguous() && !out_rows.is_contiguous()).then_some(out);
            self.through_packed(&out_rows, |sorted| self.sort_rows(&rows, order, spare, sorted))
        })
    }

    /// The real keys that put the rows of `x` in `order`. The last decides first.
    fn keys_of(&self, x: Tensor, order: SortOrder) -> Result<Vec<Key>> {
        Ok(match x.dtype().kind() {
            Kind::Complex => vec![
                Key::new(x.imag()?, order),
                Key::new(x.real(), order),
                Key::new(self.unary(UnaryOp::Isnan, &x)?, SortOrder::Ascending),
            ],
            // Any byte but 0 is true.
            Kind::Bool => vec![Key::new(self.cast(&x, DType::U8)?, order)],
            _ => vec![Key::new(x, order)],
        })
    }

    fn order_to<D: Destination>(
        &self,
        op: &str,
        keys: &[&Tensor],
        axis: isize,
        order: SortOrder,
        to: D,
    ) -> Result<D::Output> {
        ensure!(!keys.is_empty(), InvalidArgument, "{op} needs at least one key");
        let shape = keys[0].shape();
        for key in keys {
            self.check_owns(if keys.len() == 1 { "x" } else { "a key" }, key)?;
            let (first, other) = (shape, key.shape());
            ensure!(
                first == other,
                Shape,
                "{op} has keys of {} and {}",
                tuple(first),
                tuple(other)
            );
        }
        let d = axis_index(axis, shape.len())?;
        to.write(self, op, shape, DType::I64, keys, |out| {
            if out.count() == 0 {
                return Ok(());
            }
            let mut real_keys = Vec::new();
            for key in keys {
                real_keys.extend(self.keys_of(rows_along(key, d), order)?);
            }
            self.through_packed(&rows_along(out, d), |out| self.order_rows(&real_keys, out))
        })
    }
}
