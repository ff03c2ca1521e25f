//! Fourier transforms along one axis.

mod plan;
mod twiddles;

use galileo_kernels::families::fft::{MAX_LENGTH, Transforms};
use galileo_kernels::{DType, Kernel, Kind, Scalar};
use num_complex::Complex;

use self::plan::Plan;
use super::operand::encode;
use crate::error::ensure;
use crate::runtime::{Argument, ConstantKey};
use crate::tensor::{Shape, axis_index};
use crate::{Queue, Result, Tensor};

/// Which transform to compute. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum FftKind {
    /// `X[k] = sum of x[j] exp(-2 pi i j k / n)`, in natural order.
    Forward = 1,
    /// The same with `+2 pi i`.
    Inverse = 2,
    /// The first `n / 2 + 1` bins of the forward transform of real numbers.
    RealForward = 3,
}

/// Which direction is scaled. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum FftNorm {
    /// The inverse, by `1 / n`.
    #[default]
    Backward = 0,
    /// Both, by `1 / sqrt(n)`.
    Ortho = 1,
    /// The forward one, by `1 / n`.
    Forward = 2,
}

/// Options of [`Queue::fft`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FftOptions {
    /// The axes to transform; by default the last. Any number but one is unsupported.
    pub axes: Option<Vec<isize>>,
    /// The length to which each of those is cut or padded with zeros; by default its own.
    pub lengths: Option<Vec<usize>>,
    /// The scaling.
    pub norm: FftNorm,
}

impl FftOptions {
    /// Transforms along `axis`.
    #[must_use]
    pub fn axis(self, axis: isize) -> Self {
        Self { axes: Some(vec![axis]), ..self }
    }

    /// Cuts or pads the axis to `length`.
    #[must_use]
    pub fn length(self, length: usize) -> Self {
        Self { lengths: Some(vec![length]), ..self }
    }

    /// Scales by `norm`.
    #[must_use]
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }
}

/// A call whose arguments have been validated.
struct Call {
    kind: FftKind,
    axis: usize,
    length: usize,
    scale: f64,
    /// The complex type of the result.
    dtype: DType,
    shape: Shape,
}

/// `x` as a matrix whose rows are dense and run along its last axis, if strides can express that.
fn as_rows(x: &Tensor, dtype: DType) -> Option<Tensor> {
    let length = *x.shape().last()?;
    let rows = x.layout.reshaped(&[x.count() / length, length])?;
    (x.dtype() == dtype && rows.strides[1] == 1).then(|| x.with_layout(rows))
}

impl Queue {
    /// The discrete Fourier transform of `x` along one axis; all other axes are a batch.
    ///
    /// The length must be a power of two up to 4096. Real and integer inputs are promoted.
    pub fn fft(&self, kind: FftKind, x: &Tensor, options: &FftOptions) -> Result<Tensor> {
        let call = self.validate_fft(kind, x, options)?;
        let out = self.empty(call.dtype, &call.shape)?;
        self.transform(&call, x, &out)?;
        Ok(out)
    }

    /// As [`Queue::fft`], into a complex `out` of the result's shape, which may overlap `x`.
    pub fn fft_into(
        &self,
        kind: FftKind,
        x: &Tensor,
        options: &FftOptions,
        out: &Tensor,
    ) -> Result<()> {
        let call = self.validate_fft(kind, x, options)?;
        self.check_output("fft", out, &call.shape, call.dtype)?;
        self.transform(&call, x, out)
    }

    fn validate_fft(&self, kind: FftKind, x: &Tensor, options: &FftOptions) -> Result<Call> {
        self.check_owns("x", x)?;
        ensure!(
            kind != FftKind::RealForward || x.dtype().kind() != Kind::Complex,
            Type,
            "a real fft is not defined for {}",
            x.dtype()
        );
        self.check_computable("fft", x.dtype())?;
        let float =
            if x.dtype().kind() < Kind::Float { self.context().default_float() } else { x.dtype() };
        ensure!(float == float.computed(), Unsupported, "fft is unsupported for {float}");

        let (axes, lengths) = (options.axes.as_deref(), options.lengths.as_deref());
        let rank = axes.map(<[_]>::len).or(lengths.map(<[_]>::len)).unwrap_or(1);
        ensure!(
            lengths.is_none_or(|lengths| lengths.len() == rank),
            InvalidArgument,
            "an fft over {rank} axes needs {rank} lengths"
        );
        ensure!(rank == 1, Unsupported, "an fft over {rank} axes is unsupported; it takes one");
        let axis = axis_index(axes.map_or(-1, |axes| axes[0]), x.ndim())?;
        let length = lengths.map_or(x.shape()[axis], |lengths| lengths[0]);
        ensure!(length > 0, Shape, "an fft needs at least one point, and the length is 0");
        ensure!(
            length.is_power_of_two() && length <= MAX_LENGTH,
            Unsupported,
            "an fft of length {length} is unsupported; it takes powers of two up to {MAX_LENGTH}"
        );

        let scale = match (options.norm, kind == FftKind::Inverse) {
            (FftNorm::Ortho, _) => (length as f64).recip().sqrt(),
            (FftNorm::Backward, true) | (FftNorm::Forward, false) => (length as f64).recip(),
            _ => 1.0,
        };
        let mut shape = x.layout.shape.clone();
        shape[axis] = if kind == FftKind::RealForward { length / 2 + 1 } else { length };
        Ok(Call { kind, axis, length, scale, dtype: float.to_complex(), shape })
    }

    /// Brings `x` and `out` into the form that the kernels take, through copies where views fail.
    fn transform(&self, call: &Call, x: &Tensor, out: &Tensor) -> Result<()> {
        if out.count() == 0 {
            return Ok(());
        }
        let mut kept = x.layout.with_last(call.axis);
        let last = kept.shape.len() - 1;
        kept.shape[last] = kept.shape[last].min(call.length);
        let (x, out) = (x.with_layout(kept), out.with_layout(out.layout.with_last(call.axis)));
        let is_whole = x.shape()[last] == call.length;
        if call.length == 1 {
            return if is_whole { self.convert(&x, &out) } else { self.cast_into(0, &out) };
        }

        let input_type =
            if call.kind == FftKind::RealForward { call.dtype.part() } else { call.dtype };
        let rows = match is_whole.then(|| as_rows(&x, input_type)).flatten() {
            Some(rows) => rows,
            None => self.padded_rows(&x, input_type, call.length)?,
        };
        // A kernel reads a whole row before it writes any of it, so a row may replace itself.
        let is_safe = |to: &Tensor| {
            !to.may_overlap(&rows) || (to.layout == rows.layout && to.dtype() == rows.dtype())
        };
        match as_rows(&out, call.dtype).filter(is_safe) {
            Some(to) => self.transform_rows(call, &rows, &to),
            None => {
                let result = self.empty(call.dtype, out.shape())?;
                self.transform_rows(
                    call,
                    &rows,
                    &as_rows(&result, call.dtype).expect("it is row-major"),
                )?;
                self.convert(&result, &out)
            }
        }
    }

    fn padded_rows(&self, x: &Tensor, dtype: DType, length: usize) -> Result<Tensor> {
        let mut shape = x.layout.shape.clone();
        let given = std::mem::replace(shape.last_mut().expect("it has an axis"), length) as isize;
        let padded = self.empty(dtype, &shape)?;
        self.convert(x, &padded.slice(-1, None, Some(given), 1)?)?;
        self.cast_into(0, &padded.slice(-1, Some(given), None, 1)?)?;
        Ok(as_rows(&padded, dtype).expect("it is row-major"))
    }

    fn transform_rows(&self, call: &Call, from: &Tensor, to: &Tensor) -> Result<()> {
        let (dtype, real, rows) = (call.dtype, call.kind == FftKind::RealForward, from.shape()[0]);
        let context = self.context();
        let plan = Plan::new(
            dtype,
            call.length,
            real,
            rows,
            context.style(),
            context.facts().compute_units,
        );
        let key = ConstantKey::Twiddles { dtype, points: plan.points, real };
        let table = self.constant(key, || twiddles::table(&plan, dtype))?;

        let sign = if call.kind == FftKind::Inverse { -1.0 } else { 1.0 };
        let parts = from.dtype().parts() as i64;
        let job = Transforms {
            in_offset: from.offset() as i64 * parts,
            in_stride: from.strides()[0] as i64 * parts,
            out_offset: to.offset() as i64 * 2,
            out_stride: to.strides()[0] as i64 * 2,
            rows: rows as i64,
            rows_per_item: plan.rows_per_group as i64,
            scale: encode("the scale", Complex::new(call.scale, call.scale * sign).into(), dtype)?,
            in_sign: encode("the sign", Scalar::Float(sign), dtype)?,
            points: plan.points as i32,
            is_real: real.into(),
            lane_twiddles: plan.lane_twiddles_start() as i32,
            real_twiddles: plan.real_twiddles_start() as i32,
            radix: plan.radices.map(|radix| radix as i32),
        };

        let kernel = Kernel::Fft(plan.variant, dtype);
        let (to, from, table) =
            (Argument::Write(&to.buffer), Argument::Read(&from.buffer), Argument::Read(&table));
        if plan.scratch_bytes == 0 {
            return self.launch(kernel, plan.grid, &[to, from, table, Argument::value(&job)]);
        }
        let scratch = self.allocate(plan.scratch_bytes)?;
        self.launch(
            kernel,
            plan.grid,
            &[to, from, table, Argument::Write(&scratch), Argument::value(&job)],
        )
    }
}
