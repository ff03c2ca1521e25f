//! What a caller can ask of a transform.

/// Which transform to compute. The numbers are part of the C ABI.
///
/// Over several axes, the last one that is named is the real one.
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
    /// The `n` real numbers that have those bins. By default `n` is twice one less than the bins.
    RealInverse = 4,
    /// The real spectrum of a Hermitian signal, from its first `n / 2 + 1` samples.
    HermitianForward = 5,
    /// Those samples, from the spectrum.
    HermitianInverse = 6,
}

impl FftKind {
    pub(super) fn is_inverse(self) -> bool {
        matches!(self, Self::Inverse | Self::RealInverse | Self::HermitianInverse)
    }

    pub(super) fn takes_reals(self) -> bool {
        matches!(self, Self::RealForward | Self::HermitianInverse)
    }

    pub(super) fn gives_reals(self) -> bool {
        matches!(self, Self::RealInverse | Self::HermitianForward)
    }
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

/// Options of [`crate::Queue::fft`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FftOptions {
    /// The axes to transform. By default the last, or as many last ones as there are lengths.
    pub axes: Option<Vec<isize>>,
    /// The length of the transform along each, to which the input is cut or padded with zeros.
    pub lengths: Option<Vec<usize>>,
    /// The scaling.
    pub norm: FftNorm,
}

impl FftOptions {
    /// As a length: the size of the input along that axis.
    pub const WHOLE: usize = usize::MAX;

    /// The longest transform along one axis.
    pub const MAX_LENGTH: usize = 1 << 29;

    /// Transforms along `axis`.
    #[must_use]
    pub fn axis(self, axis: isize) -> Self {
        self.axes(&[axis])
    }

    /// Transforms along all of `axes`.
    #[must_use]
    pub fn axes(self, axes: &[isize]) -> Self {
        Self { axes: Some(axes.to_vec()), ..self }
    }

    /// Sets the length along the one axis.
    #[must_use]
    pub fn length(self, length: usize) -> Self {
        self.lengths(&[length])
    }

    /// Sets the length along each axis.
    #[must_use]
    pub fn lengths(self, lengths: &[usize]) -> Self {
        Self { lengths: Some(lengths.to_vec()), ..self }
    }

    /// Scales by `norm`.
    #[must_use]
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }
}
