//! Tensors that are made on the device from a few numbers.

use galileo_kernels::families::elementwise::{self, Function, Sequence, has_sequences};
use galileo_kernels::{DType, Kernel, Kind, Scalar, Target};
use num_complex::Complex;

use super::destination::{Destination, New};
use super::operand::encode;
use crate::error::{ensure, error};
use crate::runtime::{Argument, Grid, Launch, Slot};
use crate::tensor::{ELEMENTS_PER_CPU_ITEM, Layout, tuple};
use crate::{Queue, Result, Tensor};

/// The first number of a sequence, and the difference between neighbours.
#[derive(Clone, Copy)]
enum Steps {
    Whole(i128, i128),
    Real(f64, f64),
}

/// The steps and the length of `start..stop`.
fn range(start: Scalar, stop: Scalar, step: Scalar, dtype: DType) -> Result<(Steps, usize)> {
    ensure!(has_sequences(dtype), Type, "arange is not defined for {dtype}");
    ensure!(!step.is_zero(), InvalidArgument, "the step of arange cannot be 0");
    let too_long =
        || error!(Overflow, "the range from {start} to {stop} by {step} has no length that fits");
    encode("start", start, dtype)?;
    if let (Some(first), Some(end), Some(by)) = (start.integer(), stop.integer(), step.integer()) {
        let length = (((end - first) * by.signum()).max(0) as u128).div_ceil(by.unsigned_abs());
        let last = first + by * length.saturating_sub(1) as i128;
        let last = i64::try_from(last).map_or(Scalar::Uint(last as u64), Scalar::Int);
        encode("the last number", last, dtype)?;
        let is_float = dtype.kind() == Kind::Float;
        let steps =
            if is_float { Steps::Real(first as f64, by as f64) } else { Steps::Whole(first, by) };
        return Ok((steps, length.try_into().map_err(|_| too_long())?));
    }
    for (name, number) in [("stop", stop), ("step", step)] {
        if number.integer().is_none() {
            encode(name, number, dtype)?;
        }
    }
    let [first, end, by] = [start, stop, step].map(|number| number.complex().re);
    let steps = (end - first) / by;
    // A step so long that the quotient is +0 still leaves the start.
    let has_start = end != first && steps == 0.0 && steps.is_sign_positive();
    let length = Some(steps.ceil()).filter(|&length| length < isize::MAX as f64);
    let length = (length.ok_or_else(too_long)? as usize).max(has_start.into());
    // The kernel multiplies the step by 0 for the start, which an infinite one would spoil.
    Ok((Steps::Real(first, if length > 1 { by } else { 0.0 }), length))
}

/// The grid that writes a sequence of `count` numbers, and the packets of each work-item.
fn share_out(count: usize, dtype: DType, target: &Target) -> (Grid, usize) {
    let packets = count.div_ceil(elementwise::lanes(Function::Cast, dtype, target.kernel_variant));
    let grid = if target.is_cpu() {
        Grid::on_cpu(count, count / ELEMENTS_PER_CPU_ITEM, target.compute_units)
    } else {
        Grid::new(packets.div_ceil(target.group()), target.group())
    };
    (grid, packets.div_ceil(grid.groups * grid.group_size))
}

impl Queue {
    /// `start`, `start + step` and so on, up to but not including `stop`. For an integer `dtype`
    /// all three must be integers, and each result must fit.
    pub fn arange(
        &self,
        start: impl Into<Scalar>,
        stop: impl Into<Scalar>,
        step: impl Into<Scalar>,
        dtype: DType,
    ) -> Result<Tensor> {
        self.arange_to([start.into(), stop.into(), step.into()], dtype, New)
    }

    /// As [`Queue::arange`], into `out` and in its type.
    pub fn arange_into(
        &self,
        start: impl Into<Scalar>,
        stop: impl Into<Scalar>,
        step: impl Into<Scalar>,
        out: &Tensor,
    ) -> Result<()> {
        self.arange_to([start.into(), stop.into(), step.into()], out.dtype(), out)
    }

    /// `count` evenly spaced floats from `start`. The last is `stop` if `endpoint` is true, and
    /// otherwise one step short of it.
    pub fn linspace(
        &self,
        start: impl Into<Scalar>,
        stop: impl Into<Scalar>,
        count: usize,
        endpoint: bool,
        dtype: DType,
    ) -> Result<Tensor> {
        let out = self.empty(dtype, &[count])?;
        self.linspace_into(start, stop, endpoint, &out)?;
        Ok(out)
    }

    /// As [`Queue::linspace`], into the one dimension of `out`.
    pub fn linspace_into(
        &self,
        start: impl Into<Scalar>,
        stop: impl Into<Scalar>,
        endpoint: bool,
        out: &Tensor,
    ) -> Result<()> {
        let (start, stop, dtype, count) = (start.into(), stop.into(), out.dtype(), out.count());
        self.check_output("linspace", out, &[count], dtype)?;
        ensure!(dtype.kind() >= Kind::Float, Type, "linspace is not defined for {dtype}");
        self.check_computable("linspace", dtype)?;
        encode("start", start, dtype)?;
        encode("stop", stop, dtype)?;

        let gaps = count.saturating_sub(endpoint.into()).max(1) as f64;
        let steps = |part: fn(Complex<f64>) -> f64| {
            let (first, last) = (part(start.complex()), part(stop.complex()));
            Steps::Real(first, (last - first) / gaps)
        };
        self.write_sequence(steps(|z| z.re), &out.real())?;
        if dtype.kind() == Kind::Complex {
            self.write_sequence(steps(|z| z.im), &out.imag()?)?;
        }
        if endpoint && count > 1 { self.fill(stop, &out.select(0, -1)?) } else { Ok(()) }
    }

    /// A matrix of zeros, with ones on the diagonal that starts `k` columns to the right.
    pub fn eye(&self, rows: usize, columns: usize, k: isize, dtype: DType) -> Result<Tensor> {
        let out = self.empty(dtype, &[rows, columns])?;
        self.eye_into(k, &out)?;
        Ok(out)
    }

    /// As [`Queue::eye`], into the matrix `out`.
    pub fn eye_into(&self, k: isize, out: &Tensor) -> Result<()> {
        ensure!(
            out.ndim() == 2,
            Shape,
            "eye needs a matrix, and out has shape {}",
            tuple(out.shape())
        );
        self.fill(false, out)?;
        let skipped = k.unsigned_abs().min(isize::MAX as usize) as isize;
        let corner = out.slice((k > 0).into(), Some(skipped), None, 1)?;
        let diagonal = Layout {
            shape: [corner.shape()[0].min(corner.shape()[1])].into_iter().collect(),
            strides: [corner.strides()[0].saturating_add(corner.strides()[1])]
                .into_iter()
                .collect(),
            offset: corner.offset(),
        };
        self.fill(true, &out.with_layout(diagonal))
    }

    fn arange_to<D: Destination>(
        &self,
        [start, stop, step]: [Scalar; 3],
        dtype: DType,
        to: D,
    ) -> Result<D::Output> {
        let (steps, length) = range(start, stop, step, dtype)?;
        self.check_computable("arange", dtype)?;
        to.write(self, "arange", &[length], dtype, &[], |out| self.write_sequence(steps, out))
    }

    fn write_sequence(&self, steps: Steps, out: &Tensor) -> Result<()> {
        let (context, count) = (self.context(), out.count());
        if count == 0 {
            return Ok(());
        }
        let (numbers, dtype) = match steps {
            // The kernel's sums wrap, so the low 64 bits are enough.
            Steps::Whole(start, step) => ([start, step].map(|n| Scalar::Int(n as i64)), DType::I64),
            Steps::Real(start, step) => ([start, step].map(Scalar::Float), context.default_float()),
        };
        let (grid, packets_per_item) = share_out(count, out.dtype(), context.target());
        let sequence = Sequence {
            offset: out.offset() as i64,
            stride: out.strides()[0] as i64,
            count: count as i64,
            packets_per_item: packets_per_item as i64,
            is_integer: (dtype == DType::I64).into(),
            start: encode("start", numbers[0], dtype)?,
            step: encode("step", numbers[1], dtype)?,
        };
        let arguments = &[Argument::Write(Slot::Operand(0)), Argument::value(&sequence)];
        self.execute(
            &Launch {
                kernel: Kernel::Elementwise(elementwise::Instance::Sequence, out.dtype()),
                grid,
                arguments,
            },
            &[&out.buffer],
        )
    }
}
