//! Polyphase resampling.

use bytemuck::Zeroable;
use galileo_kernels::Kernel;
use galileo_kernels::families::Dim;
use galileo_kernels::families::filter::{CPU_BLOCK, FilterAxis, Filtering, Instance};

use super::direct::{FilterPlan, NO_AXIS};
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::tensor::{Shape, axis_index, merge_dims, tuple};
use crate::{ConvolveOptions, PadMode, Queue, Result, Tensor};

/// The largest factor.
const MOST_FACTOR: usize = 1 << 31;

impl Queue {
    /// Puts `up - 1` zeros between the elements of `x` along `axis`, convolves that with the vector
    /// `taps`, and keeps every `down`th result, as `scipy.signal.upfirdn`. Only the kept results are
    /// computed, and no zero is multiplied. Types are as in [`Queue::convolve`].
    pub fn upfirdn(
        &self,
        taps: &Tensor,
        x: &Tensor,
        up: usize,
        down: usize,
        axis: isize,
    ) -> Result<Tensor> {
        self.resample(taps, x, [up, down], axis, New)
    }

    /// As [`Queue::upfirdn`], into `out`.
    pub fn upfirdn_into(
        &self,
        taps: &Tensor,
        x: &Tensor,
        up: usize,
        down: usize,
        axis: isize,
        out: &Tensor,
    ) -> Result<()> {
        self.resample(taps, x, [up, down], axis, out)
    }

    fn resample<D: Destination>(
        &self,
        taps: &Tensor,
        x: &Tensor,
        factors: [usize; 2],
        axis: isize,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("taps", taps)?;
        self.check_owns("x", x)?;
        let (d, [up, down]) = (axis_index(axis, x.ndim())?, factors);
        ensure!(
            taps.ndim() == 1 && taps.count() > 0 && x.shape()[d] > 0,
            Shape,
            "upfirdn takes a vector of taps and a signal that are not empty, not the shapes {} and {}",
            tuple(taps.shape()),
            tuple(x.shape())
        );
        ensure!(
            factors.iter().all(|factor| (1..=MOST_FACTOR).contains(factor)),
            InvalidArgument,
            "up and down are {up} and {down}, and each must be from 1 to 2^31"
        );
        let last = (x.shape()[d] - 1).saturating_mul(up).saturating_add(taps.count() - 1);
        ensure!(last < 1 << 62, Overflow, "the upsampled signal would have over 2^62 elements");
        let dtype = self.transformed_type("upfirdn", x.dtype().promote(taps.dtype()))?;
        let mut shape: Shape = x.shape().iter().copied().collect();
        shape[d] = last / down + 1;
        to.write(self, "upfirdn", &shape, dtype, &[x, taps], |out| {
            if factors == [1, 1] {
                let mut sizes = vec![1; x.ndim()];
                sizes[d] = taps.count();
                let options = ConvolveOptions::default().axes(&[axis]);
                return self.convolve_into(x, &taps.reshape(&sizes)?, &options, out);
            }
            if out.count() == 0 {
                return Ok(());
            }
            let wide = dtype.computed();
            let sums = if dtype == wide { out.clone() } else { self.empty(wide, &shape)? };
            self.run_polyphase(
                &*self.in_type(taps, wide)?,
                &*self.in_type(x, wide)?,
                factors,
                d,
                &sums,
            )?;
            if dtype == wide { Ok(()) } else { self.convert(&sums, out) }
        })
    }

    fn run_polyphase(
        &self,
        taps: &Tensor,
        x: &Tensor,
        [up, down]: [usize; 2],
        d: usize,
        out: &Tensor,
    ) -> Result<()> {
        let (target, count, each) =
            (self.context().target(), taps.count(), taps.count().div_ceil(up));
        let (mut table, step) = (taps.clone(), taps.strides()[0] as i64);
        let newest = (each - 1) as i64 * up as i64 * step;
        let (mut first_tap, mut steps) = (taps.offset() as i64 + newest, [step, -step * up as i64]);
        // A CPU loads several taps of a phase at once. A GPU's work-items have different phases.
        if target.is_cpu() && each >= 4 {
            let padded = self.pad(taps, &[[0, each * up - count]], PadMode::Constant(0.into()))?;
            table =
                self.copy(&padded.reshape(&[each, up])?.flip(Some(&[0]))?.matrix_transpose()?)?;
            (first_tap, steps) = (0, [each as i64, 1]);
        }

        let strides_of = |d: usize| [out, x].map(|each| each.strides()[d] as i64);
        let (mut first, mut shape) =
            ([out, x].map(|each| each.offset() as i64), out.layout.shape.clone());
        let results = std::mem::replace(&mut shape[d], 1);
        let (batch, [to, from]) = (merge_dims(&shape, strides_of, &mut first), strides_of(d));
        let columns = FilterAxis {
            dim: Dim { size: results as i64, stride: [to, from, steps[1], 0] },
            length: x.shape()[d] as i64,
            start: 0,
            tiles: results.div_ceil(CPU_BLOCK) as i64,
            taps: each as i64,
        };
        let mut rows = FilterAxis { length: (count - (each - 1) * up) as i64, ..NO_AXIS };
        rows.dim.stride[2] = steps[0];
        let (first, up, down) = ([first[0], first[1], first_tap, 0], up as i64, down as i64);
        let job = Filtering { first, columns, rows, up, down, ..Filtering::zeroed() };
        let kernel = Kernel::Filter(Instance::Polyphase, out.dtype());
        let plan = FilterPlan::new(kernel, job, &batch, 16 + each, target);
        self.execute(&plan, &[&out.buffer, &x.buffer, &table.buffer])
    }
}
