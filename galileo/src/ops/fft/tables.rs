//! Makes the tables that the FFT kernels read: short ones on the host, in f64, and those that are
//! as long as a transform on the device.

use std::sync::Arc;

use galileo_kernels::DType;
use galileo_kernels::families::fft::{Role, root};
use num_complex::Complex;

use super::plan::ChirpPlan;
use super::schedule::Schedule;
use super::{FftKind, FftOptions, cosine};
use crate::runtime::{Buffer, Table};
use crate::{Queue, Result, Tensor};

pub(super) fn bytes_of(roots: impl Iterator<Item = Complex<f64>>, dtype: DType) -> Vec<u8> {
    let parts = roots.flat_map(|z| [z.re, z.im]);
    match dtype {
        DType::Complex128 => parts.flat_map(f64::to_ne_bytes).collect(),
        _ => parts.flat_map(|part| (part as f32).to_ne_bytes()).collect(),
    }
}

/// For each Stockham pass, the twiddles of each input of a butterfly after the first. Then, for a
/// real transform, those that fold its bins.
fn stockham_twiddles(radices: &[usize], is_real: bool) -> impl Iterator<Item = Complex<f64>> {
    let points: usize = radices.iter().product();
    let of_passes = radices.iter().enumerate().flat_map(|(pass, &radix)| {
        let span: usize = radices[..pass].iter().product();
        (1..radix).flat_map(move |input| (0..span).map(move |k| root(input * k, span * radix)))
    });
    of_passes.chain((0..if is_real { points } else { 0 }).map(move |k| root(k, 2 * points)))
}

impl Queue {
    pub(super) fn fft_table(&self, table: Table, dtype: DType) -> Result<Arc<Buffer>> {
        let target = self.context().target();
        self.constant((table, dtype), || {
            let upload = |bytes: Vec<u8>| Ok((Arc::new(self.upload_table(&bytes)?), bytes.len()));
            let keep = |made: Tensor| (made.buffer.clone(), made.count() * made.dtype().size());
            match table {
                Table::Twiddles(fixed) => {
                    let shape =
                        fixed.shape_on(dtype, target).expect("plans use kernels that exist");
                    let is_real = matches!(fixed.role, Role::RealForward | Role::RealInverse);
                    upload(bytes_of(stockham_twiddles(&shape.radices, is_real), dtype))
                }
                Table::Schedule { points, is_real, is_wide, lanes } => {
                    upload(Schedule::new(points, is_real, is_wide, dtype, target).to_bytes(lanes))
                }
                Table::Quads { cosine, length, is_output } => {
                    upload(bytes_of(cosine::factors(cosine, length, is_output), dtype))
                }
                Table::Chirp { length } => self.chirp(length, length, length, dtype).map(keep),
                Table::Filter { length, results, points } => {
                    let chirp = self.chirp(length, results, points, dtype)?;
                    self.fft(FftKind::Inverse, &chirp, &FftOptions::default()).map(keep)
                }
            }
        })
    }

    /// The chirp of `length` on a circle of `points`, from `1 - length` up to `results`.
    fn chirp(&self, length: usize, results: usize, points: usize, dtype: DType) -> Result<Tensor> {
        let out = self.empty(dtype, &[points])?;
        let plan = ChirpPlan::new(length, results, points, dtype, self.context().target());
        self.execute(&plan, &[&out.buffer])?;
        Ok(out)
    }
}
