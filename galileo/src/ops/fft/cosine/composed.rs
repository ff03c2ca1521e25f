//! Cosine and sine transforms of lengths that one launch cannot take, as copies and products around
//! a Fourier transform. The formulas are those of `quads.rs`. All work along the last axis.

use std::f64::consts::{FRAC_1_SQRT_2, PI, SQRT_2};

use galileo_kernels::families::fft::Cosine;
use galileo_kernels::{BinaryOp, DType, UnaryOp};
use num_complex::Complex;

use crate::{FftKind, FftNorm, FftOptions, PadMode, Queue, Result, Tensor};

fn length(x: &Tensor) -> usize {
    x.shape()[x.ndim() - 1]
}

fn part(x: &Tensor, start: usize, count: usize) -> Tensor {
    x.narrow(x.ndim() - 1, start, count)
}

fn reversed_if(condition: bool, x: &Tensor) -> Result<Tensor> {
    if condition { x.flip(Some(&[-1])) } else { Ok(x.clone()) }
}

fn every_other(x: &Tensor, first: isize) -> Result<Tensor> {
    x.slice(-1, Some(first), None, 2)
}

/// The places of the even and of the odd numbers in `v`, which has the even ones and then the odd
/// ones backwards.
fn halves(v: &Tensor) -> Result<[Tensor; 2]> {
    let n = length(v);
    Ok([part(v, 0, n.div_ceil(2)), part(&reversed_if(true, v)?, 0, n / 2)])
}

impl Queue {
    pub(super) fn compose_cosine(
        &self,
        cosine: Cosine,
        x: &Tensor,
        scale: f64,
        out: &Tensor,
    ) -> Result<()> {
        let (n, Cosine { kind, is_sine, is_orthogonal }) = (length(x), cosine);
        let (complex, bins) = (x.dtype().to_complex(), n / 2 + 1);
        let (sign, turn) = (if is_sine { -1.0 } else { 1.0 }, PI / n as f64);
        let transform = |kind: FftKind, x: &Tensor, length: usize| {
            let norm =
                if kind == FftKind::RealInverse { FftNorm::Forward } else { FftNorm::Backward };
            self.fft(kind, x, &FftOptions::default().length(length).norm(norm))
        };
        match kind {
            1 if is_sine => {
                let mut widths = vec![[0, 0]; x.ndim()];
                widths[x.ndim() - 1][0] = 1;
                let shifted = self.pad(x, &widths, PadMode::Constant(0.into()))?;
                let spectrum = transform(FftKind::RealForward, &shifted, 2 * n + 2)?;
                self.scale_into(&part(&spectrum.imag()?, 1, n), -2.0 * scale, out)
            }
            1 => {
                let extended =
                    self.concat(&[x, &part(&reversed_if(true, x)?, 1, n - 2)], Some(-1))?;
                self.scale_into(
                    &transform(FftKind::RealForward, &extended, 2 * n - 2)?.real(),
                    scale,
                    out,
                )
            }
            2 => {
                let spectrum = transform(FftKind::RealForward, &self.reordered(x, sign)?, n)?;
                self.turn(&spectrum, [0.0, -turn / 2.0], 2.0 * scale)?;
                let out = reversed_if(is_sine, out)?;
                self.convert(&spectrum.real(), &part(&out, 0, bins))?;
                let rest = part(&reversed_if(true, &out)?, 0, n - bins);
                self.scale_into(&part(&spectrum.imag()?, 1, n - bins), -1.0, &rest)?;
                let first = part(&out, 0, is_orthogonal.into());
                self.scale_into(&first, FRAC_1_SQRT_2, &first)
            }
            3 => {
                let (x, spectrum) = (reversed_if(is_sine, x)?, self.lines_like(x, complex, bins)?);
                self.convert(&part(&x, 0, bins), &spectrum.real())?;
                self.fill(0, &part(&spectrum.imag()?, 0, 1))?;
                let rest = part(&reversed_if(true, &x)?, 0, bins - 1);
                self.scale_into(&rest, -1.0, &part(&spectrum.imag()?, 1, bins - 1))?;
                let first = part(&spectrum.real(), 0, is_orthogonal.into());
                self.scale_into(&first, SQRT_2, &first)?;
                self.turn(&spectrum, [0.0, turn / 2.0], scale)?;
                let [even, odd] = halves(&transform(FftKind::RealInverse, &spectrum, n)?)?;
                self.convert(&even, &every_other(out, 0)?)?;
                self.scale_into(&odd, sign, &every_other(out, 1)?)
            }
            _ if n.is_multiple_of(2) => {
                let (x, z) = (reversed_if(is_sine, x)?, self.lines_like(x, complex, n / 2)?);
                let [even, odd] = [every_other(&x, 0)?, every_other(&reversed_if(true, &x)?, 0)?];
                self.binary_into(BinaryOp::Complex, &even, &odd, &z)?;
                self.turn(&z, [-turn / 4.0, -turn], 1.0)?;
                let spectrum = transform(FftKind::Forward, &z, n / 2)?;
                self.turn(&spectrum, [0.0, -turn], 2.0 * scale)?;
                self.convert(&spectrum.real(), &every_other(out, 0)?)?;
                self.scale_into(
                    &spectrum.imag()?,
                    -sign,
                    &every_other(&reversed_if(true, out)?, 0)?,
                )
            }
            _ => {
                let z = self.cast(&self.reordered(x, -sign)?, complex)?;
                self.turn(&z, [0.0, -turn], 1.0)?;
                let spectrum = transform(FftKind::Forward, &z, n)?;
                self.turn(&spectrum, [-turn / 4.0, -turn / 2.0], 2.0 * scale)?;
                self.convert(&spectrum.real(), &reversed_if(is_sine, out)?)
            }
        }
    }

    fn scale_into(&self, x: &Tensor, factor: f64, out: &Tensor) -> Result<()> {
        self.binary_into(BinaryOp::Multiply, x, factor, out)
    }

    fn lines_like(&self, x: &Tensor, dtype: DType, length: usize) -> Result<Tensor> {
        self.empty(dtype, &[&x.shape()[..x.ndim() - 1], &[length]].concat())
    }

    /// The numbers at even places, and then those at odd places backwards and times `sign`.
    fn reordered(&self, x: &Tensor, sign: f64) -> Result<Tensor> {
        let v = self.empty(x.dtype(), x.shape())?;
        let [even, odd] = halves(&v)?;
        self.convert(&every_other(x, 0)?, &even)?;
        self.scale_into(&every_other(x, 1)?, sign, &odd)?;
        Ok(v)
    }

    /// Multiplies point k of each line by `scale * exp(i (first + k step))`.
    fn turn(&self, z: &Tensor, [first, step]: [f64; 2], scale: f64) -> Result<()> {
        let (count, dtype) = (length(z), z.dtype());
        let angles =
            self.linspace(first, first + count as f64 * step, count, false, dtype.part())?;
        let roots = self
            .unary(UnaryOp::Exp, &self.binary(BinaryOp::Multiply, &angles, Complex::<f64>::I)?)?;
        self.scale_into(&roots, scale, &roots)?;
        self.binary_into(BinaryOp::Multiply, z, &roots, z)
    }
}
