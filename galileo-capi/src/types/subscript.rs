//! The entries of an index.

use galileo::Subscript;

use crate::boundary::arguments::{array, known};
use crate::boundary::status::Result;

/// The place `start` of a dimension, which the view does without.
pub const GALILEO_SUBSCRIPT_AT: i32 = 1;
/// `start`, `stop` and `step`, as galileo_tensor_slice takes them.
pub const GALILEO_SUBSCRIPT_SLICE: i32 = 2;
/// A new dimension of size 1.
pub const GALILEO_SUBSCRIPT_NEW_AXIS: i32 = 3;
/// All the dimensions that the other subscripts leave. Without it, those are the last ones.
pub const GALILEO_SUBSCRIPT_ELLIPSIS: i32 = 4;

/// One entry between the brackets of Python's `x[1, 2:, None, ...]`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_subscript {
    /// The GALILEO_SUBSCRIPT constant that says which of the other fields are read.
    pub kind: i32,
    /// Must be 0.
    pub reserved: i32,
    pub start: i64,
    pub stop: i64,
    pub step: i64,
}

/// # Safety
/// `subscripts` is NULL or points at `count` of them.
pub(crate) unsafe fn subscripts(
    count: usize,
    subscripts: *const galileo_subscript,
) -> Result<Vec<Subscript>> {
    let parse = |each: &galileo_subscript| {
        let [start, stop, step] = [each.start, each.stop, each.step].map(|at| at as isize);
        known("a subscript's reserved", each.reserved, |value| (value == 0).then_some(()))?;
        known("a subscript's kind", each.kind, |kind| match kind {
            GALILEO_SUBSCRIPT_AT => Some(Subscript::At(start)),
            GALILEO_SUBSCRIPT_SLICE => {
                Some(Subscript::Slice { start: Some(start), stop: Some(stop), step })
            }
            GALILEO_SUBSCRIPT_NEW_AXIS => Some(Subscript::NewAxis),
            GALILEO_SUBSCRIPT_ELLIPSIS => Some(Subscript::Ellipsis),
            _ => None,
        })
    };
    // SAFETY: the caller's duty.
    unsafe { array("subscripts", subscripts, count) }?.iter().map(parse).collect()
}
