//! Random integers, each value of a range with exactly the same probability.

use galileo_kernels::families::random::{Sampler, integer_type};
use galileo_kernels::{BinaryOp, DType, Kind, ReduceOp, Scalar};

use super::{Generator, tensors_among};
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::{Operand, Queue, Result, Tensor};

/// Integers of under 32 bits are drawn as u32, at most this many at a time.
const PIECE: usize = 1 << 22;

/// The least and the greatest value of an integer type or of bool.
fn limits(dtype: DType) -> (i64, u64) {
    let spare_bits = 64 - 8 * dtype.size();
    match dtype.kind() {
        Kind::Bool => (0, 1),
        Kind::Signed => (i64::MIN >> spare_bits, (i64::MAX >> spare_bits) as u64),
        _ => (0, u64::MAX >> spare_bits),
    }
}

impl Queue {
    /// Integers from `low` up to `high`, which is among them only if `endpoint` is true. The bounds
    /// broadcast to `shape`. If one is a tensor, this waits in order to check them.
    pub fn random_integers<'a>(
        &self,
        generator: &mut Generator,
        low: impl Into<Operand<'a>>,
        high: impl Into<Operand<'a>>,
        endpoint: bool,
        shape: &[usize],
        dtype: DType,
    ) -> Result<Tensor> {
        self.integers_to(generator, [low.into(), high.into()], endpoint, (shape, dtype), New)
    }

    /// As [`Queue::random_integers`], with the shape and type of `out`.
    pub fn random_integers_into<'a>(
        &self,
        generator: &mut Generator,
        low: impl Into<Operand<'a>>,
        high: impl Into<Operand<'a>>,
        endpoint: bool,
        out: &Tensor,
    ) -> Result<()> {
        let result = (out.shape(), out.dtype());
        self.integers_to(generator, [low.into(), high.into()], endpoint, result, out)
    }

    fn integers_to<D: Destination>(
        &self,
        generator: &mut Generator,
        bounds @ [low, high]: [Operand; 2],
        endpoint: bool,
        (shape, dtype): (&[usize], DType),
        to: D,
    ) -> Result<D::Output> {
        ensure!(dtype.kind() < Kind::Float, Type, "random integers cannot be {dtype}");
        for (name, bound) in [("low", low), ("high", high)] {
            let is_whole = self.check_parameter(name, bound, shape)? < Kind::Float;
            ensure!(is_whole, Type, "{name} must be an integer, and is a float");
        }
        generator.attempt(|generator| {
            to.write(self, "random_integers", shape, dtype, &tensors_among(&bounds), |out| {
                if out.count() == 0 {
                    return Ok(());
                }
                self.check_bounds(bounds, endpoint, dtype)?;
                match bounds.map(whole_number) {
                    [Some(low), Some(high)] => {
                        self.integers_in(generator, [low, high - low - i128::from(!endpoint)], out)
                    }
                    _ => self.integers_in_each(generator, bounds, endpoint, out),
                }
            })
        })
    }

    /// Whether any element of `a` is less than its partner in `b`, or if `or_equal` is no greater.
    fn is_any_less(&self, a: Operand, b: Operand, or_equal: bool) -> Result<bool> {
        if let [Some(a), Some(b)] = [a, b].map(whole_number) {
            return Ok(a < b + i128::from(or_equal));
        }
        let op = if or_equal { BinaryOp::LessEqual } else { BinaryOp::Less };
        Ok(self.read_fold(ReduceOp::Any, &self.binary(op, a, b)?)? != 0.0)
    }

    fn check_bounds(&self, [low, high]: [Operand; 2], endpoint: bool, dtype: DType) -> Result<()> {
        let (least, most) = limits(dtype);
        let end = Scalar::Uint(most.saturating_add((!endpoint).into()));
        ensure!(
            !self.is_any_less(low, least.into(), false)?,
            InvalidArgument,
            "low is out of bounds for {dtype}, whose least value is {least}"
        );
        ensure!(
            !self.is_any_less(end.into(), high, false)?,
            InvalidArgument,
            "high is out of bounds for {dtype}, whose greatest value is {most}"
        );
        ensure!(
            !self.is_any_less(high, low, !endpoint)?,
            InvalidArgument,
            "the range of the integers is empty: low {} high",
            if endpoint { ">" } else { ">=" }
        );
        Ok(())
    }

    /// `range` is the least integer, and how much greater the greatest is.
    fn integers_in(&self, generator: &mut Generator, range: [i128; 2], out: &Tensor) -> Result<()> {
        let (drawn, count) = (integer_type(out.dtype()), out.count());
        let wrapped = range.map(|n| Scalar::Uint(n as u64 & limits(drawn).1).into());
        if out.dtype().size() == drawn.size() {
            return self.sample(generator, (Sampler::Integers, drawn), wrapped, out);
        }
        let Ok(flat) = out.reshape(&[count]) else {
            let dense = self.empty(out.dtype(), out.shape())?;
            self.integers_in(generator, range, &dense)?;
            return self.convert(&dense, out);
        };
        let scratch = self.empty(drawn, &[count.min(PIECE)])?;
        for start in (0..count).step_by(PIECE) {
            let piece = scratch.narrow(0, 0, PIECE.min(count - start));
            self.sample(generator, (Sampler::Integers, drawn), wrapped, &piece)?;
            self.convert(&piece, &flat.narrow(0, start, piece.count()))?;
        }
        Ok(())
    }

    fn integers_in_each(
        &self,
        generator: &mut Generator,
        bounds: [Operand; 2],
        endpoint: bool,
        out: &Tensor,
    ) -> Result<()> {
        let [low, high] = bounds.map(|bound| {
            let wrapped = whole_number(bound).map(|n| Scalar::Uint(n as u64).into());
            self.as_tensor(wrapped.unwrap_or(bound), DType::U64)
        });
        let low = low?;
        let span = self.binary(BinaryOp::Subtract, &high?, &low)?;
        self.binary_into(BinaryOp::Subtract, &span, !endpoint, &span)?;
        let (kernel, range) = ((Sampler::IntegersEach, DType::U64), [&low, &span].map(Into::into));
        if out.dtype().size() == 8 {
            return self.sample(generator, kernel, range, out);
        }
        let wide = self.empty(DType::U64, out.shape())?;
        self.sample(generator, kernel, range, &wide)?;
        self.convert(&wide, out)
    }
}

fn whole_number(x: Operand) -> Option<i128> {
    if let Operand::Scalar(number) = x { number.integer() } else { None }
}
