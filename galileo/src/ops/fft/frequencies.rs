//! The frequency of each bin, and the order that has frequency 0 in the middle.

use galileo_kernels::{BinaryOp, DType, Kind};

use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::tensor::axis_index;
use crate::{Queue, Result, Tensor};

/// The axes that `axes` names, and the roll of each.
fn half_turns(x: &Tensor, axes: Option<&[isize]>, sign: isize) -> Result<[Vec<isize>; 2]> {
    let axes = axes.map_or_else(|| (0..x.ndim() as isize).collect(), <[_]>::to_vec);
    let half_of = |&axis: &isize| Ok(sign * (x.shape()[axis_index(axis, x.ndim())?] / 2) as isize);
    Ok([axes.iter().map(half_of).collect::<Result<_>>()?, axes])
}

impl Queue {
    /// `x` rolled so that frequency 0 is in the middle of `axes`, by default of all. With
    /// `is_inverse`, rolled back.
    pub fn fft_shift(
        &self,
        x: &Tensor,
        axes: Option<&[isize]>,
        is_inverse: bool,
    ) -> Result<Tensor> {
        let [shifts, axes] = half_turns(x, axes, if is_inverse { -1 } else { 1 })?;
        self.roll(x, &shifts, Some(&axes))
    }

    /// As [`Queue::fft_shift`], into `out`.
    pub fn fft_shift_into(
        &self,
        x: &Tensor,
        axes: Option<&[isize]>,
        is_inverse: bool,
        out: &Tensor,
    ) -> Result<()> {
        let [shifts, axes] = half_turns(x, axes, if is_inverse { -1 } else { 1 })?;
        self.roll_into(x, &shifts, Some(&axes), out)
    }

    /// The frequency of each bin of a transform of `length` samples that lie `spacing` apart, in
    /// cycles for each unit of that. With `is_real`, of the `length / 2 + 1` bins of a real one.
    pub fn fft_frequencies(
        &self,
        length: usize,
        spacing: f64,
        is_real: bool,
        dtype: DType,
    ) -> Result<Tensor> {
        self.frequencies(length, spacing, is_real, dtype, New)
    }

    /// As [`Queue::fft_frequencies`], into `out` and in its type.
    pub fn fft_frequencies_into(
        &self,
        length: usize,
        spacing: f64,
        is_real: bool,
        out: &Tensor,
    ) -> Result<()> {
        self.frequencies(length, spacing, is_real, out.dtype(), out)
    }

    fn frequencies<D: Destination>(
        &self,
        length: usize,
        spacing: f64,
        is_real: bool,
        dtype: DType,
        to: D,
    ) -> Result<D::Output> {
        ensure!(dtype.kind() == Kind::Float, Type, "fftfreq is not defined for {dtype}");
        self.check_computable("fftfreq", dtype)?;
        ensure!(length > 0, Shape, "fftfreq needs at least one point, and the length is 0");
        ensure!(spacing != 0.0, InvalidArgument, "fftfreq needs a spacing other than 0");
        let count = if is_real { length / 2 + 1 } else { length };
        let rising = if is_real { count } else { length.div_ceil(2) };
        to.write(self, "fftfreq", &[count], dtype, &[], |out| {
            let is_narrow = dtype != dtype.computed();
            let bins = if is_narrow { self.empty(DType::F32, &[count])? } else { out.clone() };
            let falling = (count - rising) as i64;
            self.arange_into(0, rising as i64, 1, &bins.narrow(0, 0, rising))?;
            self.arange_into(-falling, 0, 1, &bins.narrow(0, rising, count - rising))?;
            self.binary_into(BinaryOp::Multiply, &bins, (length as f64 * spacing).recip(), out)
        })
    }
}
