//! Drawing from a set, and putting it in a random order. Both stand on a sort of random keys.

use galileo_kernels::{BinaryOp, CumulativeOp, DType, Distribution, Domain, ReduceOp, UnaryOp};

use super::Generator;
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::tensor::{axis_index, checked_shape, tuple};
use crate::{CumulativeOptions, Queue, Result, SearchSide, SortOrder, Tensor};

/// Probabilities become multiples of its inverse, whose sums are exact on every device.
const CERTAINTY: f64 = (1u64 << 60) as f64;

impl Queue {
    /// The integers below `count`, as i64, in a random order.
    pub fn random_permutation(&self, generator: &mut Generator, count: usize) -> Result<Tensor> {
        generator.attempt(|generator| self.random_order(generator, &[count], 0))
    }

    /// The slices of `x` along `axis` in a random order. With `separately`, each line along that
    /// axis gets an order of its own.
    pub fn random_shuffle(
        &self,
        generator: &mut Generator,
        x: &Tensor,
        axis: isize,
        separately: bool,
    ) -> Result<Tensor> {
        self.shuffle_to(generator, x, axis, separately, New)
    }

    /// As [`Queue::random_shuffle`], into `out`, which may be `x`.
    pub fn random_shuffle_into(
        &self,
        generator: &mut Generator,
        x: &Tensor,
        axis: isize,
        separately: bool,
        out: &Tensor,
    ) -> Result<()> {
        self.shuffle_to(generator, x, axis, separately, out)
    }

    /// Integers below `count`, as i64, which are distinct unless `replace`. They are equally likely,
    /// or have the probabilities `p`, for whose check this waits.
    pub fn random_choice(
        &self,
        generator: &mut Generator,
        count: usize,
        replace: bool,
        p: Option<&Tensor>,
        shape: &[usize],
    ) -> Result<Tensor> {
        let size: usize = checked_shape(shape)?.iter().product();
        let weights = p.map(|p| self.whole_weights(p, count)).transpose()?;
        let possible = match &weights {
            Some(weights) if !replace => self.read_fold(ReduceOp::CountNonzero, weights)? as usize,
            _ => count,
        };
        ensure!(
            size <= possible || (replace && possible > 0),
            InvalidArgument,
            "a sample of {size} cannot be drawn from {possible} values{}",
            if replace { "" } else { " without replacement" }
        );
        if size == 0 {
            return self.empty(DType::I64, shape);
        }
        generator.attempt(|generator| match (&weights, replace) {
            (None, true) => self.below(generator, count as i64, shape),
            (None, false) => self.distinct_below(generator, count, size)?.reshape(shape),
            (Some(weights), true) => {
                let ends =
                    self.cumulative(CumulativeOp::Sum, weights, 0, &CumulativeOptions::default())?;
                let total = self.read::<i64>(&ends.select(0, -1)?)?[0];
                self.searchsorted(&ends, &self.below(generator, total, shape)?, SearchSide::Right)
            }
            (Some(weights), false) => {
                // The values come in the order in which exponential clocks with these rates ring.
                let float = self.context().default_float();
                let times =
                    self.random(generator, Distribution::Exponential, &[], &[count], float)?;
                self.binary_into(BinaryOp::Divide, &times, &self.cast(weights, float)?, &times)?;
                let [_, places] = self.top_k(&times, size, 0, SortOrder::Ascending)?;
                places.reshape(shape)
            }
        })
    }

    /// The checked probabilities, as multiples of 1 / [`CERTAINTY`].
    fn whole_weights(&self, p: &Tensor, count: usize) -> Result<Tensor> {
        let shape = p.shape();
        ensure!(shape == [count], Shape, "p has shape {}, for {count} values", tuple(shape));
        self.check_parameter("p", p.into(), shape)?;
        self.check_domain("p", p.into(), Domain::NotNegative)?;
        let wide = self.cast(p, self.context().default_float())?;
        let total = self.read_fold(ReduceOp::Sum, &wide)?;
        ensure!(
            (total - 1.0).abs() <= super::tolerance(p.dtype()),
            InvalidArgument,
            "the probabilities add up to {total}, and not to 1"
        );
        self.binary_into(BinaryOp::Multiply, &wide, CERTAINTY, &wide)?;
        self.cast(&self.unary(UnaryOp::Ceil, &wide)?, DType::I64)
    }

    fn below(&self, generator: &mut Generator, end: i64, shape: &[usize]) -> Result<Tensor> {
        self.random_integers(generator, 0, end, false, shape, DType::I64)
    }

    /// A small sample of many values is the first distinct ones among some more draws, so that its
    /// cost does not grow with `count`.
    fn distinct_below(
        &self,
        generator: &mut Generator,
        count: usize,
        size: usize,
    ) -> Result<Tensor> {
        if count / 16 < size.max(1 << 10) {
            return self.copy(&self.random_order(generator, &[count], 0)?.narrow(0, 0, size));
        }
        loop {
            let draws = self.below(generator, count as i64, &[size + size / 8 + 16])?;
            let [_, firsts, ..] = self.unique_all(&draws, None, false)?;
            if firsts.count() >= size {
                let firsts = self.sort(&firsts, 0, SortOrder::Ascending)?;
                return self.take(&draws, &firsts.narrow(0, 0, size), 0);
            }
        }
    }

    fn random_order(
        &self,
        generator: &mut Generator,
        shape: &[usize],
        axis: isize,
    ) -> Result<Tensor> {
        let keys = self.random_integers(generator, 0, u64::MAX, true, shape, DType::U64)?;
        self.argsort(&keys, axis, SortOrder::Ascending)
    }

    fn shuffle_to<D: Destination>(
        &self,
        generator: &mut Generator,
        x: &Tensor,
        axis: isize,
        separately: bool,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let d = axis_index(axis, x.ndim())?;
        generator.attempt(|generator| {
            to.write(self, "shuffle", x.shape(), x.dtype(), &[], |out| match separately {
                _ if x.count() == 0 => Ok(()),
                true => {
                    let order = self.random_order(generator, x.shape(), axis)?;
                    self.take_along_axis_into(x, &order, axis, out)
                }
                false => self.take_into(
                    x,
                    &self.random_order(generator, &x.shape()[d..=d], 0)?,
                    axis,
                    out,
                ),
            })
        })
    }
}
