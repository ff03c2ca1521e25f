//! Searching a sorted vector.

use galileo_kernels::families::sort::{Instance, Ordering, Search, sorted_as};
use galileo_kernels::{DType, Kernel, Kind};
use strum::FromRepr;

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::ops::shares::share_out;
use crate::runtime::{Argument, Launch, Slot};
use crate::tensor::tuple;
use crate::{Operand, Queue, Result, Tensor};

/// Where a value goes among its equals. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum SearchSide {
    /// Before them.
    #[default]
    Left = 1,
    /// After them.
    Right = 2,
}

impl Queue {
    /// For each of `values`, the place in the ascending vector `sorted`, as i64, at which it keeps
    /// that in order. The two are compared in their promoted type, in which NaN comes last.
    pub fn searchsorted(
        &self,
        sorted: &Tensor,
        values: &Tensor,
        side: SearchSide,
    ) -> Result<Tensor> {
        self.search_to(sorted, values, side, New)
    }

    /// As [`Queue::searchsorted`], into `out`.
    pub fn searchsorted_into(
        &self,
        sorted: &Tensor,
        values: &Tensor,
        side: SearchSide,
        out: &Tensor,
    ) -> Result<()> {
        self.search_to(sorted, values, side, out)
    }

    fn search_to<D: Destination>(
        &self,
        sorted: &Tensor,
        values: &Tensor,
        side: SearchSide,
        to: D,
    ) -> Result<D::Output> {
        let operands = [("sorted", Operand::from(sorted)), ("values", values.into())];
        let common = self.promote(&operands)?.common;
        let shape = sorted.shape();
        ensure!(shape.len() == 1, Shape, "sorted must be a vector, not of shape {}", tuple(shape));
        ensure!(common.kind() != Kind::Complex, Type, "searchsorted is not defined for {common}");
        let dtype = if common == DType::Bool { DType::U8 } else { common };
        self.check_cast(sorted.dtype(), dtype)?;
        self.check_cast(values.dtype(), dtype)?;

        to.write(self, "searchsorted", values.shape(), DType::I64, &[sorted, values], |out| {
            if out.count() == 0 || sorted.count() == 0 {
                return self.fill(0, out);
            }
            let sorted = self.packed(&*self.in_type(sorted, dtype)?)?;
            let values = self.packed(&*self.in_type(values, dtype)?)?;
            let (target, cost) =
                (self.context().target(), 4 * (sorted.count().ilog2() as usize + 1));
            let (grid, per_group) = share_out(target, values.count(), cost, 4 * target.group());
            self.through_packed(out, |out| {
                let operands = [out, &sorted, &values];
                let job = Search {
                    first: operands.map(|each| each.offset() as i64),
                    count: values.count() as i64,
                    length: sorted.count() as i64,
                    per_group,
                    is_right: (side == SearchSide::Right).into(),
                    order: Ordering::of(dtype, false),
                };
                let arguments = &[
                    Argument::Write(Slot::Operand(0)),
                    Argument::Read(Slot::Operand(1)),
                    Argument::Read(Slot::Operand(2)),
                    Argument::value(&job),
                ];
                let kernel = Kernel::Sort(Instance::SearchSorted, sorted_as(dtype));
                self.execute(&Launch { kernel, grid, arguments }, &operands.map(|x| &*x.buffer))
            })
        })
    }
}
