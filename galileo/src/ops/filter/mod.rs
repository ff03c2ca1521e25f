//! Convolution, correlation and resampling. Short filters run directly, and long ones through
//! Fourier transforms.

mod direct;
mod resample;
mod transforms;
mod vectors;

use galileo_kernels::{Kind, UnaryOp};

use super::destination::{Destination, New};
use crate::error::ensure;
use crate::tensor::{AxisSet, Shape, tuple};
use crate::{Queue, Result, Tensor};

/// A part of the full convolution of two tensors with the same number of dimensions.
struct Convolution<'a> {
    signal: &'a Tensor,
    taps: &'a Tensor,
    /// The axes along which both have several elements. Along the others, they broadcast.
    axes: Shape,
    /// Where the part starts along each dimension.
    starts: &'a [usize],
}

/// Which part of a convolution to give. The numbers are part of the C ABI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::FromRepr)]
#[repr(i32)]
#[non_exhaustive]
pub enum ConvolveMode {
    /// Every place at which the inputs overlap at all.
    #[default]
    Full = 0,
    /// The middle of that, as large as the first input.
    Same = 1,
    /// The places at which one input lies wholly inside the other.
    Valid = 2,
}

/// Options of [`Queue::convolve`] and [`Queue::correlate`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvolveOptions {
    /// Which part to give.
    pub mode: ConvolveMode,
    /// The axes to convolve; by default all. The others broadcast.
    pub axes: Option<Vec<isize>>,
}

impl ConvolveOptions {
    /// Gives the part that `mode` names.
    #[must_use]
    pub fn mode(self, mode: ConvolveMode) -> Self {
        Self { mode, ..self }
    }

    /// Convolves these axes only.
    #[must_use]
    pub fn axes(self, axes: &[isize]) -> Self {
        Self { axes: Some(axes.to_vec()), ..self }
    }
}

/// The shape of the result, and where it starts in the full convolution.
fn window(
    op: &str,
    a: &[usize],
    b: &[usize],
    axes: AxisSet,
    mode: ConvolveMode,
) -> Result<[Shape; 2]> {
    let shapes = format!("the shapes {} and {}", tuple(a), tuple(b));
    let convolved = || (0..a.len()).filter(|&d| axes.contains(d));
    ensure!(
        convolved().all(|d| a[d] > 0 && b[d] > 0),
        Shape,
        "{op} needs elements along its axes, and has {shapes}"
    );
    let holds = |x: &[usize], y: &[usize]| convolved().all(|d| x[d] >= y[d] || x[d] == 1);
    ensure!(
        mode != ConvolveMode::Valid || holds(a, b) || holds(b, a),
        Shape,
        "a valid {op} needs one input to lie inside the other, and has {shapes}"
    );
    let (mut shape, mut starts) = (Shape::new(), Shape::new());
    for (d, (&m, &n)) in a.iter().zip(b).enumerate() {
        ensure!(
            axes.contains(d) || m == n || m == 1 || n == 1,
            Shape,
            "{op} cannot broadcast {shapes} along axis {d}"
        );
        let (size, start) = match mode {
            _ if !axes.contains(d) => (if m == 1 { n } else { m }, 0),
            ConvolveMode::Full => (m + n - 1, 0),
            ConvolveMode::Same => (m, (n - 1) / 2),
            ConvolveMode::Valid => (m.abs_diff(n) + 1, m.min(n) - 1),
        };
        shape.push(size);
        starts.push(start);
    }
    Ok([shape, starts])
}

impl Queue {
    /// The convolution of `a` and `b`, which have the same number of dimensions, in their promoted
    /// float type. Unless the filter is short, its error is relative to the largest results.
    pub fn convolve(&self, a: &Tensor, b: &Tensor, options: &ConvolveOptions) -> Result<Tensor> {
        self.filter("convolve", a, b, options, New)
    }

    /// As [`Queue::convolve`], into `out`.
    pub fn convolve_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        options: &ConvolveOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.filter("convolve", a, b, options, out)
    }

    /// As [`Queue::convolve`], with `b` reversed and conjugated.
    pub fn correlate(&self, a: &Tensor, b: &Tensor, options: &ConvolveOptions) -> Result<Tensor> {
        self.filter("correlate", a, &self.reflected(b, options)?, options, New)
    }

    /// As [`Queue::correlate`], into `out`.
    pub fn correlate_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        options: &ConvolveOptions,
        out: &Tensor,
    ) -> Result<()> {
        self.filter("correlate", a, &self.reflected(b, options)?, options, out)
    }

    fn reflected(&self, b: &Tensor, options: &ConvolveOptions) -> Result<Tensor> {
        self.check_owns("b", b)?;
        let flipped = b.flip(options.axes.as_deref())?;
        if b.dtype().kind() == Kind::Complex {
            flipped.map_covered(|b| self.unary(UnaryOp::Conj, b))
        } else {
            Ok(flipped)
        }
    }

    fn filter<D: Destination>(
        &self,
        op: &str,
        a: &Tensor,
        b: &Tensor,
        options: &ConvolveOptions,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("a", a)?;
        self.check_owns("b", b)?;
        let ndim = a.ndim();
        ensure!(
            b.ndim() == ndim,
            Shape,
            "{op} needs inputs of equal dimensions, not {ndim} and {}",
            b.ndim()
        );
        let axes = AxisSet::new(options.axes.as_deref(), ndim)?;
        let [shape, starts] = window(op, a.shape(), b.shape(), axes, options.mode)?;
        let dtype = self.transformed_type(op, a.dtype().promote(b.dtype()))?;

        // Along an axis of one element the convolution is a product.
        let is_long = |&d: &usize| axes.contains(d) && a.shape()[d].min(b.shape()[d]) > 1;
        let axes: Shape = (0..ndim).filter(is_long).collect();
        let size = |x: &Tensor| axes.iter().map(|&d| x.shape()[d]).product::<usize>();
        let [a, b] = [a, b].map(|x| {
            let is_product = |&d: &usize| !axes.contains(&d) && x.shape()[d] > 1;
            (0..ndim).filter(is_product).fold(x.clone(), |x, d| x.narrow(d, starts[d], shape[d]))
        });
        let (signal, taps) = if size(&a) < size(&b) { (&b, &a) } else { (&a, &b) };
        to.write(self, op, &shape, dtype, &[signal, taps], |out| {
            let convolution = Convolution { signal, taps, axes: axes.clone(), starts: &starts };
            if out.count() == 0 || self.convolve_directly(&convolution, out)? {
                return Ok(());
            }
            self.convolve_by_transforms(&convolution, out)
        })
    }
}
