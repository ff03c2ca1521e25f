//! Padding.

use galileo_kernels::{BinaryOp, DType, Kind, ReduceOp, Scalar, UnaryOp};

use super::destination::{Destination, New};
use super::fusion::Formulas;
use super::operand::{assigned, encode};
use crate::error::ensure;
use crate::tensor::Input;
use crate::{Expr, Queue, ReduceOptions, Result, Tensor};

/// What [`Queue::pad`] puts beyond the edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PadMode {
    /// This number.
    Constant(Scalar),
    /// The mirror image, in which the edge is not repeated: `3 2 | 1 2 3 | 2 1`.
    Reflect,
    /// The other end: `2 3 | 1 2 3 | 1 2`.
    Wrap,
    /// The element at the edge: `1 1 | 1 2 3 | 3 3`.
    Edge,
    /// The mirror image, in which the edge is repeated: `2 1 | 1 2 3 | 3 2`.
    Symmetric,
    /// As [`PadMode::Reflect`], turned over about the edge's value: `-1 0 | 1 2 3 | 4 5`.
    ReflectOdd,
    /// As [`PadMode::Symmetric`], turned over about the edge's value: `0 1 | 1 2 3 | 3 4`.
    SymmetricOdd,
    /// Even steps from the edge to this number. Integers are rounded down.
    LinearRamp(Scalar),
    /// The mean of this many elements at the edge, or of all if there are fewer. That of integers
    /// is rounded.
    Mean(usize),
    /// The greatest of as many.
    Maximum(usize),
    /// The least of as many.
    Minimum(usize),
    /// Nothing: those elements are unspecified.
    Empty,
}

impl PadMode {
    /// Refuses a mode that cannot continue `size` elements of `dtype`.
    fn check(self, dtype: DType, size: usize, width: usize) -> Result<()> {
        match self {
            Self::Constant(value) => {
                return encode("the padding", assigned(value, dtype), dtype).map(drop);
            }
            Self::Empty => return Ok(()),
            Self::LinearRamp(end) => ensure!(
                end.kind() != Kind::Complex || dtype.kind() == Kind::Complex,
                Type,
                "a ramp of {dtype} cannot end at {end}"
            ),
            Self::Mean(length) | Self::Maximum(length) | Self::Minimum(length) => {
                ensure!(length > 0, InvalidArgument, "pad cannot take a statistic of 0 elements");
                let is_ordered = dtype.kind() != Kind::Complex || matches!(self, Self::Mean(_));
                ensure!(is_ordered, Type, "padding with an extreme is not defined for {dtype}");
            }
            _ => {}
        }
        ensure!(size > 0 || width == 0, Shape, "pad cannot repeat an empty axis");
        Ok(())
    }
}

/// Its arguments are the edge, the ramp's end, each element's distance from that, and the edge's.
fn ramp(&(dtype, wide): &(DType, DType)) -> [Expr; 1] {
    let [edge, end, distance, width] = Expr::arguments();
    let y = distance * ((edge.cast(wide) - &end) / width) + end;
    let is_integer = matches!(dtype.kind(), Kind::Signed | Kind::Unsigned);
    [if is_integer { y.unary(UnaryOp::Floor) } else { y }.cast(dtype)]
}

impl Queue {
    /// `x` with `widths[d]` more elements before and after it in each dimension `d`. Later
    /// dimensions continue the padding of earlier ones.
    pub fn pad(&self, x: &Tensor, widths: &[[usize; 2]], mode: PadMode) -> Result<Tensor> {
        self.pad_to(x, widths, &vec![[mode; 2]; x.ndim()], New)
    }

    /// As [`Queue::pad`], into `out`.
    pub fn pad_into(
        &self,
        x: &Tensor,
        widths: &[[usize; 2]],
        mode: PadMode,
        out: &Tensor,
    ) -> Result<()> {
        self.pad_to(x, widths, &vec![[mode; 2]; x.ndim()], out)
    }

    /// As [`Queue::pad`], with a mode for each side of each dimension.
    pub fn pad_sides(
        &self,
        x: &Tensor,
        widths: &[[usize; 2]],
        modes: &[[PadMode; 2]],
    ) -> Result<Tensor> {
        self.pad_to(x, widths, modes, New)
    }

    /// As [`Queue::pad_sides`], into `out`.
    pub fn pad_sides_into(
        &self,
        x: &Tensor,
        widths: &[[usize; 2]],
        modes: &[[PadMode; 2]],
        out: &Tensor,
    ) -> Result<()> {
        self.pad_to(x, widths, modes, out)
    }

    fn pad_to<D: Destination>(
        &self,
        x: &Tensor,
        widths: &[[usize; 2]],
        modes: &[[PadMode; 2]],
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let ndim = x.ndim();
        for (what, count) in [("widths", widths.len()), ("modes", modes.len())] {
            ensure!(count == ndim, Shape, "pad has {count} pairs of {what} for {ndim} dimensions");
        }
        let padded =
            |d: usize| x.shape()[d].saturating_add(widths[d][0]).saturating_add(widths[d][1]);
        let shape: Vec<_> = (0..ndim).map(padded).collect();
        for (d, side) in (0..ndim).flat_map(|d| [(d, 0), (d, 1)]) {
            modes[d][side].check(x.dtype(), x.shape()[d], widths[d][side])?;
        }

        to.write(self, "pad", &shape, x.dtype(), &[x], |out| {
            // The part of `out` that is unpadded from dimension `first` on, and whole before it.
            let inside = |first: usize| {
                (first..ndim)
                    .fold(out.clone(), |part, d| part.narrow(d, widths[d][0], x.shape()[d]))
            };
            self.copy_apart(x, &inside(0))?;
            for d in 0..ndim {
                let (part, size, [before, after]) = (inside(d + 1), x.shape()[d], widths[d]);
                // Padding before is padding after, seen backwards.
                let sides =
                    [(part.flip(Some(&[d as isize]))?, after, before), (part, before, after)];
                for ((side, start, width), mode) in sides.into_iter().zip(modes[d]) {
                    if width > 0 && side.count() > 0 {
                        self.extend(&side.narrow(d, start, size + width), d, size, mode)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// Continues the first `size` elements of dimension `d` to its end.
    fn extend(&self, line: &Tensor, d: usize, size: usize, mode: PadMode) -> Result<()> {
        let (rest, dtype) = (line.narrow(d, size, line.shape()[d] - size), line.dtype());
        let last = |count: usize| line.narrow(d, size - count.min(size), count.min(size));
        let statistic = |op: ReduceOp, count: usize| {
            let options = ReduceOptions::default().axes(&[d as isize]).keep_dims(true);
            let mut value = self.reduce(op, &last(count), &options)?;
            if matches!(dtype.kind(), Kind::Signed | Kind::Unsigned) {
                value = self.unary(UnaryOp::Round, &value)?;
            }
            self.convert(&value, &rest)
        };
        match mode {
            PadMode::Empty => Ok(()),
            PadMode::Constant(value) => {
                let value = encode("the padding", assigned(value, dtype), dtype)?;
                self.copy_bits(Input::Scalar(value), &rest)
            }
            PadMode::Mean(count) => statistic(ReduceOp::Mean, count),
            PadMode::Maximum(count) => statistic(ReduceOp::Max, count),
            PadMode::Minimum(count) => statistic(ReduceOp::Min, count),
            PadMode::LinearRamp(end) => self.write_ramp(&last(1), end, d, &rest),
            _ if mode == PadMode::Edge || size == 1 => self.copy_apart(&last(1), &rest),
            _ => self.continue_pattern(line, d, size, mode),
        }
    }

    /// Each step nearly doubles the elements that are done.
    fn continue_pattern(&self, line: &Tensor, d: usize, size: usize, mode: PadMode) -> Result<()> {
        let (length, mut done) = (line.shape()[d], size);
        let skipped = usize::from(matches!(mode, PadMode::Reflect | PadMode::ReflectOdd));
        while done < length {
            let count = (done - skipped).min(length - done);
            let mirrored =
                line.narrow(d, done - skipped - count, count).flip(Some(&[d as isize]))?;
            let next = line.narrow(d, done, count);
            match mode {
                PadMode::Wrap => self.copy_apart(&line.narrow(d, 0, count), &next),
                PadMode::Reflect | PadMode::Symmetric => self.copy_apart(&mirrored, &next),
                _ => {
                    let twice = self.binary(BinaryOp::Multiply, &line.narrow(d, done - 1, 1), 2)?;
                    self.convert(&self.binary(BinaryOp::Subtract, &twice, &mirrored)?, &next)
                }
            }?;
            done += count;
        }
        Ok(())
    }

    fn write_ramp(&self, edge: &Tensor, end: Scalar, d: usize, out: &Tensor) -> Result<()> {
        static FORMULAS: Formulas<(DType, DType)> = Formulas::new();
        let (dtype, width, float) =
            (out.dtype(), out.shape()[d] as i64, self.context().default_float());
        let wide = if dtype.kind() == Kind::Complex { float.to_complex() } else { float };
        let distances = self.arange(width - 1, -1, -1, float)?;
        let distances = distances.expand_dims(&Vec::from_iter(1..(out.ndim() - d) as isize))?;
        let arguments = [edge.into(), end.into(), (&distances).into(), width.into()];
        self.write_formula(&FORMULAS.get((dtype, wide), ramp)?, &arguments, out)
    }
}
