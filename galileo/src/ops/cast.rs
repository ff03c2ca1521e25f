//! Casts, copies and fills.

use std::borrow::Cow;

use galileo_kernels::families::elementwise::Function;
use galileo_kernels::{DType, Scalar};

use super::destination::{Destination, New};
use super::operand::{Operand, assigned, encode};
use crate::error::{ensure, error};
use crate::tensor::{Input, broadcast_shapes, tuple};
use crate::{Queue, Result, Tensor};

impl Queue {
    /// A row-major copy of `x`.
    pub fn copy(&self, x: &Tensor) -> Result<Tensor> {
        self.cast(x, x.dtype())
    }

    /// A row-major copy of `x` in `dtype`.
    ///
    /// Floats become integers by truncating, saturate at the ends of the range, and give 0 for
    /// NaN. Integers wrap. A complex number becomes a real one by losing its imaginary part.
    pub fn cast(&self, x: &Tensor, dtype: DType) -> Result<Tensor> {
        self.check_owns("x", x)?;
        self.check_cast(x.dtype(), dtype)?;
        let out = self.empty(dtype, x.shape())?;
        self.convert(x, &out)?;
        Ok(out)
    }

    /// Broadcasts `x` to `out` and casts it as [`Queue::cast`] does. A scalar is taken as
    /// [`Queue::fill`] takes it.
    pub fn cast_into<'a>(&self, x: impl Into<Operand<'a>>, out: &Tensor) -> Result<()> {
        self.check_writable("out", out)?;
        match x.into() {
            Operand::Scalar(x) => {
                let number = encode("x", assigned(x, out.dtype()), out.dtype())?;
                self.assign(Input::Scalar(number), out)
            }
            Operand::Tensor(x) => {
                self.check_owns("x", x)?;
                self.check_cast(x.dtype(), out.dtype())?;
                ensure!(
                    broadcast_shapes(x.shape(), out.shape()).as_deref() == Some(out.shape()),
                    Shape,
                    "x has shape {}, which does not broadcast to out's {}",
                    tuple(x.shape()),
                    tuple(out.shape())
                );
                // Python's `x[1:] += y` ends by assigning the view to itself.
                let is_in_place = x.dtype() == out.dtype() && x.coincides_with(out);
                if is_in_place { Ok(()) } else { self.convert(x, out) }
            }
        }
    }

    /// Sets every element of `out` to `value`. A bool takes whether it is not zero, and an integer
    /// takes a float without its fraction. One that then does not fit the type is an error.
    pub fn fill(&self, value: impl Into<Scalar>, out: &Tensor) -> Result<()> {
        self.cast_into(value.into(), out)
    }

    /// Complex64 numbers, in one launch, from I/Q samples of any real type that alternate along
    /// the last axis. Each part is `(sample - offset) * scale`.
    pub fn iq_to_complex(&self, x: &Tensor, offset: f64, scale: f64) -> Result<Tensor> {
        self.iq(x, [offset, scale], New)
    }

    /// As [`Queue::iq_to_complex`], into `out`.
    pub fn iq_to_complex_into(
        &self,
        x: &Tensor,
        offset: f64,
        scale: f64,
        out: &Tensor,
    ) -> Result<()> {
        self.iq(x, [offset, scale], out)
    }

    fn iq<D: Destination>(&self, x: &Tensor, numbers: [f64; 2], to: D) -> Result<D::Output> {
        self.check_owns("x", x)?;
        ensure!(x.dtype().parts() == 1, Type, "iq_to_complex is not defined for {}", x.dtype());
        self.check_computable("iq_to_complex", x.dtype())?;
        let mut shape = x.layout.shape.clone();
        let Some(length) = shape.last_mut().filter(|length| length.is_multiple_of(2)) else {
            let shape = tuple(x.shape());
            return Err(error!(
                Shape,
                "iq_to_complex needs a last axis of even size, and x has shape {shape}"
            ));
        };
        *length /= 2;
        let [offset, scale] = numbers.map(|number| encode("", number.into(), DType::F32));
        let inputs = [Input::Tensor(x), Input::Scalar(offset?), Input::Scalar(scale?)];
        let convert = |out: &Tensor| self.map(Function::Rescale, DType::F32, &inputs, out);
        to.write(self, "iq_to_complex", &shape, DType::Complex64, &[], |out| {
            match out.reinterpret(DType::F32) {
                Ok(parts) => convert(&parts),
                Err(_) => self.copy_bits(Input::Tensor(&self.iq(x, numbers, New)?), out),
            }
        })
    }

    pub(super) fn check_cast(&self, from: DType, to: DType) -> Result<()> {
        if from != to {
            self.check_computable("cast", from)?;
            self.check_computable("cast", to)?;
        }
        Ok(())
    }

    /// [`Queue::cast_into`] for arguments that have been validated.
    pub(super) fn convert(&self, x: &Tensor, out: &Tensor) -> Result<()> {
        if x.dtype() == out.dtype() {
            self.assign(Input::Tensor(x), out)
        } else if x.dtype().parts() > out.dtype().parts() && out.dtype() != DType::Bool {
            self.convert(&x.real(), out)
        } else {
            self.apply(Function::Cast, out.dtype(), &[Input::Tensor(x)], out)
        }
    }

    /// `x` itself, or its elements in `dtype`. An element that the view repeats is cast once.
    pub(super) fn in_type<'a>(&self, x: &'a Tensor, dtype: DType) -> Result<Cow<'a, Tensor>> {
        if x.dtype() == dtype {
            return Ok(Cow::Borrowed(x));
        }
        x.map_covered(|x| self.cast(x, dtype)).map(Cow::Owned)
    }
}
