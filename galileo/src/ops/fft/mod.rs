//! Fourier transforms of any length, rank and kind.

mod call;
mod cosine;
mod frequencies;
mod options;
mod plan;
mod prepared;
mod run;
mod schedule;
mod tables;

use galileo_kernels::families::fft::next_product;
pub use options::{FftKind, FftNorm, FftOptions};
pub use prepared::FftPlan;

use self::call::{Call, check_length};
use super::destination::{Destination, New};
use crate::{Queue, Result, Tensor};

/// The least length from `target` on that transforms quickly. Its prime factors are at most 11, or
/// at most 5 if `is_real`, as in SciPy.
pub fn next_fast_len(target: usize, is_real: bool) -> Result<usize> {
    check_length(target)?;
    Ok(next_product(target, if is_real { &[2, 3, 5] } else { &[2, 3, 5, 7, 11] }))
}

impl Queue {
    /// The discrete Fourier transform of `x` along some axes; the others are a batch.
    ///
    /// The result has the precision of `x`. Integers become the default float, and bf16 f32.
    pub fn fft(&self, kind: FftKind, x: &Tensor, options: &FftOptions) -> Result<Tensor> {
        self.transform(&self.validate_fft(kind, x.dtype(), x.shape(), options)?, None, x, New)
    }

    /// As [`Queue::fft`], into `out`, which may be `x` itself or overlap it in any way.
    pub fn fft_into(
        &self,
        kind: FftKind,
        x: &Tensor,
        options: &FftOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.transform(&self.validate_fft(kind, x.dtype(), x.shape(), options)?, None, x, out)
    }

    fn transform<D: Destination>(
        &self,
        call: &Call,
        kept: Option<&FftPlan>,
        x: &Tensor,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let mut used = x.layout.clone();
        used.shape = call.used_shape.clone();
        let x = x.with_layout(used);
        to.write(self, "fft", &call.shape, call.dtype, &[], |out| {
            if x.count() == 0 || out.count() == 0 {
                return self.fill(0, out);
            }
            if call.axes.is_empty() {
                return self.convert(&x, out);
            }
            let mut x = self.in_type(&x, call.input_type)?.into_owned();
            let overlaps = x.may_overlap(out);
            let is_in_place = overlaps
                && x.starts_with(out)
                && (x.dtype(), x.strides()) == (out.dtype(), out.strides());
            if overlaps && !is_in_place {
                x = x.map_covered(|x| self.copy(x))?;
            }
            let problem = self.fft_problem(call, &x.layout, &out.layout, is_in_place);
            match kept.and_then(|kept| kept.prepared_for(&problem)) {
                Some(prepared) => self.run_prepared(prepared, &x, out),
                None => self.run_prepared(&self.prepare(&problem)?, &x, out),
            }
        })
    }
}
