//! Discrete cosine and sine transforms of types 1 to 4, as SciPy defines them.

mod composed;
mod quads;

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use galileo_kernels::families::fft::Cosine;
use galileo_kernels::{BinaryOp, Kind};

pub(super) use self::quads::{Quads, factors, points};
use super::{FftKind, FftNorm, FftOptions};
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::{PadMode, Queue, Result, Tensor};

/// The length of the real transform that one of `length` numbers is a part of.
fn period(cosine: Cosine, length: usize) -> usize {
    2 * if cosine.kind == 1 { points(cosine, length) } else { length }
}

impl Queue {
    /// The discrete cosine transform of type `kind`, from 1 to 4, or its inverse, as in SciPy.
    /// [`FftNorm::Ortho`] makes its matrix orthogonal. The parts of complex numbers are transformed
    /// apart, and types are as in [`Queue::fft`].
    pub fn dct(
        &self,
        x: &Tensor,
        kind: usize,
        is_inverse: bool,
        options: &FftOptions,
    ) -> Result<Tensor> {
        self.cosine(false, x, (kind, is_inverse), options, New)
    }

    /// As [`Queue::dct`], into `out`, which may be `x` itself or overlap it in any way.
    pub fn dct_into(
        &self,
        x: &Tensor,
        kind: usize,
        is_inverse: bool,
        options: &FftOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.cosine(false, x, (kind, is_inverse), options, out)
    }

    /// As [`Queue::dct`], with sines.
    pub fn dst(
        &self,
        x: &Tensor,
        kind: usize,
        is_inverse: bool,
        options: &FftOptions,
    ) -> Result<Tensor> {
        self.cosine(true, x, (kind, is_inverse), options, New)
    }

    /// As [`Queue::dst`], into `out`.
    pub fn dst_into(
        &self,
        x: &Tensor,
        kind: usize,
        is_inverse: bool,
        options: &FftOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.cosine(true, x, (kind, is_inverse), options, out)
    }

    fn cosine<D: Destination>(
        &self,
        is_sine: bool,
        x: &Tensor,
        (kind, is_inverse): (usize, bool),
        options: &FftOptions,
        to: D,
    ) -> Result<D::Output> {
        let op = if is_sine { "dst" } else { "dct" };
        self.check_owns("x", x)?;
        ensure!(
            (1..=4).contains(&kind),
            InvalidArgument,
            "the type of a {op} is {kind}, and must be 1, 2, 3 or 4"
        );
        let call = self.validate_fft(FftKind::Forward, x.dtype(), x.shape(), options)?;
        let kind = if is_inverse && matches!(kind, 2 | 3) { 5 - kind } else { kind };
        let cosine = Cosine { kind, is_sine, is_orthogonal: options.norm == FftNorm::Ortho };
        for &length in &call.lengths {
            ensure!(period(cosine, length) > 0, Shape, "a dct of type 1 needs at least two points");
            ensure!(
                kind > 1 || period(cosine, length) <= FftOptions::MAX_LENGTH,
                Unsupported,
                "a {op} of type 1 and length {length} is unsupported; the limit is about 2^28"
            );
        }
        let scale = |length: usize| match (options.norm, is_inverse) {
            (FftNorm::Ortho, _) => (period(cosine, length) as f64).sqrt().recip(),
            (FftNorm::Backward, true) | (FftNorm::Forward, false) => {
                (period(cosine, length) as f64).recip()
            }
            _ => 1.0,
        };
        let used = (0..x.ndim()).fold(x.clone(), |x, d| x.narrow(d, 0, call.used_shape[d]));
        to.write(self, op, &call.shape, call.input_type, &[], |out| {
            if used.count() == 0 {
                return self.fill(0, out);
            }
            let dtype = call.input_type.computed();
            let mut from = self.in_type(&used, dtype)?.into_owned();
            if from.shape() != out.shape() {
                let added = out.shape().iter().zip(from.shape()).map(|(n, has)| [0, n - has]);
                from = self.pad(&from, &added.collect::<Vec<_>>(), PadMode::Constant(0.into()))?;
            } else if from.may_overlap(out) && !from.coincides_with(out) {
                from = self.copy(&from)?;
            }
            let work =
                if out.dtype() == dtype { out.clone() } else { self.empty(dtype, out.shape())? };
            for (&axis, &length) in call.axes.iter().zip(&call.lengths).rev() {
                self.along_axis(cosine, &from.real(), axis, scale(length), &work.real())?;
                if dtype.kind() == Kind::Complex {
                    self.along_axis(cosine, &from.imag()?, axis, scale(length), &work.imag()?)?;
                }
                from = work.clone();
            }
            if from.coincides_with(out) { Ok(()) } else { self.convert(&from, out) }
        })
    }

    /// `x` and `out` are real, have one shape and type, and coincide or lie apart.
    fn along_axis(
        &self,
        cosine: Cosine,
        x: &Tensor,
        axis: usize,
        scale: f64,
        out: &Tensor,
    ) -> Result<()> {
        if cosine == (Cosine { kind: 1, is_sine: false, is_orthogonal: true }) {
            let ends = out.slice(axis as isize, None, None, out.shape()[axis] as isize - 1)?;
            self.convert(x, out)?;
            self.binary_into(BinaryOp::Multiply, &ends, SQRT_2, &ends)?;
            self.along_axis(Cosine { is_orthogonal: false, ..cosine }, out, axis, scale, out)?;
            return self.binary_into(BinaryOp::Multiply, &ends, FRAC_1_SQRT_2, &ends);
        }
        if self.run_quads(cosine, x, axis, scale, out)? {
            return Ok(());
        }
        let [x, out] = [x, out].map(|each| each.swapaxes(axis as isize, -1));
        self.compose_cosine(cosine, &x?, scale, &out?)
    }
}
