//! The constants and arguments of concat, repeat and pad.

use galileo::{PadMode, Tensor};

use crate::boundary::arguments::{known, sizes};
use crate::boundary::status::Result;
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
    match mode {
        GALILEO_PAD_CONSTANT => value.get("value.kind").map(PadMode::Constant),
        GALILEO_PAD_REFLECT => Ok(PadMode::Reflect),
        _ => known("mode", mode, |mode| (mode == GALILEO_PAD_WRAP).then_some(PadMode::Wrap)),
    }
}
