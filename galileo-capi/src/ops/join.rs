//! The constants and arguments of concat, repeat and pad.

use galileo::{PadMode, Tensor};

use crate::boundary::arguments::{array, known, sizes};
use crate::boundary::status::{Failure, Result};
use crate::types::scalar::galileo_scalar;

/// As the axis of galileo_concat or galileo_repeat: the elements in row-major order, in one dimension.
pub const GALILEO_AXIS_FLAT: i64 = 0x7fffffffffffffff;

/// One of the GALILEO_PAD constants.
pub type galileo_pad_mode = i32;

/// One number.
pub const GALILEO_PAD_CONSTANT: galileo_pad_mode = 1;
/// The mirror image, in which the edge is not repeated: 3 2 | 1 2 3 | 2 1.
pub const GALILEO_PAD_REFLECT: galileo_pad_mode = 2;
/// The other end: 2 3 | 1 2 3 | 1 2.
pub const GALILEO_PAD_WRAP: galileo_pad_mode = 3;
/// The element at the edge: 1 1 | 1 2 3 | 3 3.
pub const GALILEO_PAD_EDGE: galileo_pad_mode = 4;
/// The mirror image, in which the edge is repeated: 2 1 | 1 2 3 | 3 2.
pub const GALILEO_PAD_SYMMETRIC: galileo_pad_mode = 5;
/// As GALILEO_PAD_REFLECT, turned over about the edge's value: -1 0 | 1 2 3 | 4 5.
pub const GALILEO_PAD_REFLECT_ODD: galileo_pad_mode = 6;
/// As GALILEO_PAD_SYMMETRIC, turned over about the edge's value: 0 1 | 1 2 3 | 3 4.
pub const GALILEO_PAD_SYMMETRIC_ODD: galileo_pad_mode = 7;
/// Even steps from the edge to `value`. Integers are rounded down.
pub const GALILEO_PAD_LINEAR_RAMP: galileo_pad_mode = 8;
/// The mean of `value` elements at the edge, or of all if there are fewer. That of integers is
/// rounded.
pub const GALILEO_PAD_MEAN: galileo_pad_mode = 9;
/// The greatest of as many.
pub const GALILEO_PAD_MAXIMUM: galileo_pad_mode = 10;
/// The least of as many.
pub const GALILEO_PAD_MINIMUM: galileo_pad_mode = 11;
/// Nothing: those elements are unspecified.
pub const GALILEO_PAD_EMPTY: galileo_pad_mode = 12;

/// # Safety
/// `before` and `after` are NULL or have one integer for each dimension of `x`.
pub(crate) unsafe fn widths(
    x: &Tensor,
    before: *const i64,
    after: *const i64,
) -> Result<Vec<[usize; 2]>> {
    // SAFETY: the caller's duty.
    let (before, after) =
        unsafe { (sizes("before", x.ndim(), before)?, sizes("after", x.ndim(), after)?) };
    Ok(before.iter().zip(after).map(|(&before, &after)| [before, after]).collect())
}

pub(crate) fn padding(mode: galileo_pad_mode, value: galileo_scalar) -> Result<PadMode> {
    let number = || value.get("value.kind");
    let count = || {
        let number = number()?;
        let count = number.integer().and_then(|count| usize::try_from(count).ok());
        count.ok_or_else(|| {
            Failure::invalid(format!("pad cannot take a statistic of {number} elements"))
        })
    };
    Ok(match mode {
        GALILEO_PAD_CONSTANT => PadMode::Constant(number()?),
        GALILEO_PAD_REFLECT => PadMode::Reflect,
        GALILEO_PAD_WRAP => PadMode::Wrap,
        GALILEO_PAD_EDGE => PadMode::Edge,
        GALILEO_PAD_SYMMETRIC => PadMode::Symmetric,
        GALILEO_PAD_REFLECT_ODD => PadMode::ReflectOdd,
        GALILEO_PAD_SYMMETRIC_ODD => PadMode::SymmetricOdd,
        GALILEO_PAD_LINEAR_RAMP => PadMode::LinearRamp(number()?),
        GALILEO_PAD_MEAN => PadMode::Mean(count()?),
        GALILEO_PAD_MAXIMUM => PadMode::Maximum(count()?),
        GALILEO_PAD_MINIMUM => PadMode::Minimum(count()?),
        _ => known("mode", mode, |mode| (mode == GALILEO_PAD_EMPTY).then_some(PadMode::Empty))?,
    })
}

/// # Safety
/// `values` is NULL or has two scalars for each dimension of `x`.
pub(crate) unsafe fn side_paddings(
    x: &Tensor,
    mode: galileo_pad_mode,
    values: *const galileo_scalar,
) -> Result<Vec<[PadMode; 2]>> {
    // SAFETY: the caller's duty.
    let values = unsafe { array("values", values, 2 * x.ndim()) }?;
    values.chunks(2).map(|pair| Ok([padding(mode, pair[0])?, padding(mode, pair[1])?])).collect()
}
