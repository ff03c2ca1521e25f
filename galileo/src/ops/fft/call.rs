//! The rules for a transform's types and shapes.

use galileo_kernels::{DType, Kind};

use super::{FftKind, FftNorm, FftOptions};
use crate::error::ensure;
use crate::tensor::{AxisSet, Layout, Shape, axis_index};
use crate::{Queue, Result};

/// A transform whose arguments have been validated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Call {
    pub kind: FftKind,
    pub norm: FftNorm,
    pub axes: Shape,
    pub lengths: Shape,
    /// The part of the input that is not cut off.
    pub used_shape: Shape,
    /// The type in which kernels read the input.
    pub input_type: DType,
    pub shape: Shape,
    pub dtype: DType,
}

impl Call {
    /// The complex type that it computes in.
    pub fn computed(&self) -> DType {
        self.dtype.computed().to_complex()
    }

    pub fn scale(&self) -> f64 {
        let share = self.lengths.iter().map(|&length| length as f64).product::<f64>().recip();
        match (self.norm, self.kind.is_inverse()) {
            (FftNorm::Ortho, _) => share.sqrt(),
            (FftNorm::Backward, true) | (FftNorm::Forward, false) => share,
            _ => 1.0,
        }
    }
}

/// Refuses a length past the limit.
pub(super) fn check_length(length: usize) -> Result<()> {
    ensure!(
        length <= FftOptions::MAX_LENGTH,
        Unsupported,
        "an fft of length {length} is unsupported; the limit is 2^29"
    );
    Ok(())
}

impl Queue {
    /// The float or complex type in which `op` takes `dtype`: f32 for bf16, which has no complex
    /// type, and the default float for integers.
    pub(in crate::ops) fn transformed_type(&self, op: &str, dtype: DType) -> Result<DType> {
        self.check_computable(op, dtype)?;
        Ok(match dtype {
            DType::Bf16 => DType::F32,
            _ if dtype.kind() < Kind::Float => self.context().default_float(),
            _ => dtype,
        })
    }

    pub(super) fn validate_fft(
        &self,
        kind: FftKind,
        dtype: DType,
        given: &[usize],
        options: &FftOptions,
    ) -> Result<Call> {
        let is_complex = dtype.kind() == Kind::Complex;
        ensure!(!(kind.takes_reals() && is_complex), Type, "a real fft is not defined for {dtype}");
        let input_type = self.transformed_type("fft", dtype)?;

        let (axes, lengths) = (options.axes.as_deref(), options.lengths.as_deref());
        let rank = axes.map(<[_]>::len).or(lengths.map(<[_]>::len)).unwrap_or(1);
        let count = lengths.map_or(rank, <[_]>::len);
        ensure!(count == rank, InvalidArgument, "an fft over {rank} axes has {count} lengths");
        let is_real = kind.takes_reals() || kind.gives_reals();
        ensure!(rank > 0 || !is_real, InvalidArgument, "a real fft needs at least one axis");
        let axes = axes.map_or_else(|| (-(rank as isize)..0).collect(), <[_]>::to_vec);
        AxisSet::new(Some(&axes), given.len())?;

        let mut shape = Layout::row_major(given)?.shape;
        let (mut used_shape, mut dims, mut sizes) = (shape.clone(), Shape::new(), Shape::new());
        for (i, &axis) in axes.iter().enumerate() {
            let (d, is_last) = (axis_index(axis, given.len())?, i + 1 == rank);
            let length = match lengths.map(|lengths| lengths[i]) {
                None if is_last && kind.gives_reals() => 2 * given[d].saturating_sub(1),
                None | Some(FftOptions::WHOLE) => given[d],
                Some(length) => length,
            };
            ensure!(
                length > 0,
                Shape,
                "an fft needs at least one point, and the length along axis {axis} is 0"
            );
            check_length(length)?;
            let bins_if =
                |is_halved: bool| if is_last && is_halved { length / 2 + 1 } else { length };
            used_shape[d] = given[d].min(bins_if(kind.gives_reals()));
            shape[d] = bins_if(kind.takes_reals());
            dims.push(d);
            sizes.push(length);
        }
        Ok(Call {
            kind,
            norm: options.norm,
            axes: dims,
            lengths: sizes,
            used_shape,
            input_type,
            shape: Layout::row_major(&shape)?.shape,
            dtype: if kind.gives_reals() { input_type.part() } else { input_type.to_complex() },
        })
    }
}
