//! Questions about tensors' elements and memory.

use std::ffi::{CString, c_char, c_void};

use crate::boundary::arguments::store;
use crate::boundary::status::{Failure, galileo_status, guard};
use crate::memory::tensor::{galileo_tensor, list, tensor};
use crate::runtime::queue::{self, galileo_queue};

/// Receives text that lives until it returns.
pub type galileo_text_callback =
    Option<unsafe extern "C" fn(user_data: *mut c_void, text: *const c_char)>;

/// Waits for `x`, and calls `receive` once with its elements in nested brackets. Of over 1000, it
/// shows the first and last three in each dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensor_print(
    queue: *mut galileo_queue,
    x: *const galileo_tensor,
    receive: galileo_text_callback,
    user_data: *mut c_void,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe {
        let (x, receive) = (tensor("x", x)?, receive.ok_or_else(|| Failure::null("receive"))?);
        let text = CString::new(queue::or_default(queue, x).to_text(x)?).unwrap_or_default();
        receive(user_data, text.as_ptr());
        Ok(())
    })
}

/// Sets `*out` to 0 only if no byte lies in two of the `count` tensors. It tells apart views whose
/// ranges of addresses do not meet, and views that interleave evenly, such as two columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_tensors_may_share_memory(
    count: usize,
    tensors: *const *mut galileo_tensor,
    out: *mut i32,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        store(out, || {
            let all = list(count, tensors)?;
            let meets_earlier = |i: usize| all[..i].iter().any(|x| x.may_share_memory(all[i]));
            Ok((1..count).any(meets_earlier).into())
        })
    }
}
