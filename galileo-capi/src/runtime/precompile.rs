//! Filling the disk cache.

use std::ffi::{CString, c_char, c_void};
use std::ops::ControlFlow;

use galileo::Progress;

use crate::boundary::arguments::{required, text};
use crate::boundary::status::{galileo_status, guard};
use crate::runtime::context::galileo_context;

/// Hears that `done` of `total` programs are compiled, the last being `program` ("" at the start).
/// It returns 0 to go on, or anything else to cancel.
pub type galileo_progress_callback = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        done: usize,
        total: usize,
        program: *const c_char,
    ) -> i32,
>;

/// Compiles into the disk cache each program of `selection` (as for galileo_context_warm) that is
/// neither there nor embedded as machine code. `progress`, which may be NULL, runs on this thread.
/// After GALILEO_ERROR_CANCELLED, what is done stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_precompile(
    context: *const galileo_context,
    selection: *const c_char,
    progress: galileo_progress_callback,
    user_data: *mut c_void,
) -> galileo_status {
    let report = |Progress { done, total, program, .. }: Progress| {
        // A callback in Python would receive the signal's exception where it cannot catch it.
        if galileo::interrupt::is_requested() {
            return ControlFlow::Break(());
        }
        let name = CString::new(program).unwrap_or_default();
        // SAFETY: the caller gave this function for this pointer.
        match progress.map_or(0, |call| unsafe { call(user_data, done, total, name.as_ptr()) }) {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    };
    // SAFETY: the C contract.
    guard(|| unsafe {
        let selection = if selection.is_null() { "" } else { text("selection", selection)? };
        Ok(required("context", context)?.0.precompile(selection, report).map(drop)?)
    })
}
