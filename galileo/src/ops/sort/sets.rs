//! The distinct elements of a tensor, and membership.

use galileo_kernels::{BinaryOp, CumulativeOp, DType, Kind, ReduceOp, UnaryOp};

use super::{SearchSide, SortOrder};
use crate::ops::destination::{Destination, New};
use crate::tensor::axis_index;
use crate::{CumulativeOptions, Operand, Queue, ReduceOptions, Result, Tensor};

/// The entries of a tensor in ascending order: its elements, or its slices along an axis.
struct Sorted {
    /// The entries lie along dimension 0.
    entries: Tensor,
    /// Where that dimension belongs in a result.
    axis: isize,
    /// The place of each entry in the input, if that was asked for.
    places: Option<Tensor>,
    /// Whether each entry differs from the one before it.
    is_first: Tensor,
}

impl Sorted {
    fn new(
        queue: &Queue,
        x: &Tensor,
        axis: Option<isize>,
        equal_nan: bool,
        needs_places: bool,
    ) -> Result<Self> {
        queue.check_owns("x", x)?;
        queue.check_computable("unique", x.dtype())?;
        let given = match axis {
            Some(axis) => x.moveaxis(&[axis_index(axis, x.ndim())? as isize], &[0])?,
            None => queue.flattened(x)?,
        };
        let count = given.shape()[0];
        let places = if given.count() == 0 {
            Some(queue.arange(0, count as i64, 1, DType::I64)?)
        } else if needs_places || given.ndim() > 1 {
            let columns = queue.packed(&given)?.reshape(&[count, Tensor::REST])?.unstack(1)?;
            Some(queue.lexsort(&Vec::from_iter(columns.iter().rev()), 0, SortOrder::Ascending)?)
        } else {
            None
        };
        let entries = match &places {
            Some(places) => queue.take(&given, places, 0)?,
            None => queue.sort(&given, 0, SortOrder::Ascending)?,
        };

        let (is_first, rest) = (queue.empty(DType::Bool, &[count])?, count.saturating_sub(1));
        let [later, earlier] = [count - rest, 0].map(|start| entries.narrow(0, start, rest));
        let mut differs = queue.binary(BinaryOp::NotEqual, &later, &earlier)?;
        if equal_nan && x.dtype().kind() >= Kind::Float {
            let [a, b] = [&later, &earlier].map(|each| queue.unary(UnaryOp::Isnan, each));
            let are_nans = queue.binary(BinaryOp::LogicalAnd, &a?, &b?)?;
            differs = queue.binary(BinaryOp::Greater, &differs, &are_nans)?;
        }
        if differs.ndim() > 1 {
            let within = Vec::from_iter(1..differs.ndim() as isize);
            differs =
                queue.reduce(ReduceOp::Any, &differs, &ReduceOptions::default().axes(&within))?;
        }
        queue.convert(&differs, &is_first.narrow(0, count - rest, rest))?;
        queue.fill(true, &is_first.narrow(0, 0, count - rest))?;
        Ok(Self { entries, axis: axis.unwrap_or(0), places, is_first })
    }

    /// The first entry of each run of equals, the length of the run, and where it starts.
    fn runs(&self, queue: &Queue) -> Result<[Tensor; 3]> {
        let starts = queue.true_places(&self.is_first)?;
        let (counts, runs) = (queue.empty(DType::I64, starts.shape())?, starts.count());
        if let Some(rest) = runs.checked_sub(1) {
            queue.diff_into(&starts, 1, 0, &counts.narrow(0, 0, rest))?;
            let [start, count] = [&starts, &counts].map(|each| each.narrow(0, rest, 1));
            queue.binary_into(BinaryOp::Subtract, self.is_first.count() as i64, &start, &count)?;
        }
        Ok([queue.take(&self.in_place()?, &starts, self.axis)?, counts, starts])
    }

    /// The view of the entries along the input's own axis.
    fn in_place(&self) -> Result<Tensor> {
        self.entries.moveaxis(&[0], &[self.axis])
    }
}

impl Queue {
    /// The distinct elements of `x` in ascending order, or its distinct slices along `axis`. With
    /// `equal_nan`, all NaNs count as one. It waits once, to learn their number.
    pub fn unique(&self, x: &Tensor, axis: Option<isize>, equal_nan: bool) -> Result<Tensor> {
        let sorted = Sorted::new(self, x, axis, equal_nan, false)?;
        self.compress(&sorted.in_place()?, &sorted.is_first, sorted.axis)
    }

    /// [`Queue::unique`], and how often each occurs.
    pub fn unique_counts(
        &self,
        x: &Tensor,
        axis: Option<isize>,
        equal_nan: bool,
    ) -> Result<[Tensor; 2]> {
        let [values, counts, _] = Sorted::new(self, x, axis, equal_nan, false)?.runs(self)?;
        Ok([values, counts])
    }

    /// [`Queue::unique`], the place where each first occurs, the number among them of each element
    /// or slice of `x`, and how often each occurs. The last three are vectors of i64.
    pub fn unique_all(
        &self,
        x: &Tensor,
        axis: Option<isize>,
        equal_nan: bool,
    ) -> Result<[Tensor; 4]> {
        let sorted = Sorted::new(self, x, axis, equal_nan, true)?;
        let [values, counts, starts] = sorted.runs(self)?;
        let places = sorted.places.as_ref().expect("they were asked for");
        let numbers =
            self.cumulative(CumulativeOp::Sum, &sorted.is_first, 0, &CumulativeOptions::default())?;
        self.binary_into(BinaryOp::Subtract, &numbers, 1, &numbers)?;
        let inverse = self.empty(DType::I64, places.shape())?;
        self.put(places, &numbers, 0, &inverse)?;
        Ok([values, self.take(places, &starts, 0)?, inverse, counts])
    }

    /// Whether each element of `x` equals one of `members`, in their promoted type.
    pub fn isin(&self, x: &Tensor, members: &Tensor) -> Result<Tensor> {
        self.isin_to(x, members, New)
    }

    /// As [`Queue::isin`], into `out`.
    pub fn isin_into(&self, x: &Tensor, members: &Tensor, out: &Tensor) -> Result<()> {
        self.isin_to(x, members, out)
    }

    fn isin_to<D: Destination>(&self, x: &Tensor, members: &Tensor, to: D) -> Result<D::Output> {
        let common = self.promote(&[("x", Operand::from(x)), ("members", members.into())])?.common;
        self.check_computable("isin", common)?;
        to.write(self, "isin", x.shape(), DType::Bool, &[x], |out| {
            let count = members.count();
            if count == 0 || out.count() == 0 {
                return self.fill(false, out);
            }
            if common.kind() == Kind::Complex {
                // Equal numbers get equal integers, which can be searched.
                let all = self.concat(&[members, x], None)?;
                let [_, _, numbers, _] = self.unique_all(&all, None, false)?;
                let own = numbers.narrow(0, count, x.count()).reshape(x.shape())?;
                return self.isin_into(&own, &numbers.narrow(0, 0, count), out);
            }
            let members = self.flattened(&*self.in_type(members, common)?)?;
            let sorted = self.sort(&members, 0, SortOrder::Ascending)?;
            // Without the last member, no place is past the end.
            let places = self.searchsorted(&sorted.narrow(0, 0, count - 1), x, SearchSide::Left)?;
            self.binary_into(BinaryOp::Equal, &self.take(&sorted, &places, 0)?, x, out)
        })
    }
}
