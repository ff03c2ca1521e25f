//! The state and the parameters of random numbers.

use galileo::{Generator, Operand};

use crate::boundary::arguments::{array, store};
use crate::boundary::status::{Failure, Result, galileo_status};
use crate::memory::tensor::{galileo_tensor, operand};

/// One of the GALILEO_DISTRIBUTION constants.
pub type galileo_distribution = i32;

/// A place in a sequence of random bits, such as `{seed, 0, 0}`. Each call that succeeds moves it
/// on, so threads that share one need a lock. It belongs to no device, and gives the same numbers
/// on each.
#[repr(C)]
pub struct galileo_generator {
    /// With `stream`, which sequence it is. Any values are good, and neighbours are independent.
    pub seed: u64,
    pub stream: u64,
    /// How many blocks of 16 bytes have been used.
    pub position: u64,
}

const _: () = assert!(size_of::<galileo_generator>() == size_of::<Generator>());

/// Stores the start of an independent sequence, which the next block of `generator` chooses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_generator_spawn(
    generator: *mut galileo_generator,
    out: *mut galileo_generator,
) -> galileo_status {
    // SAFETY: the C contract, and both structs have the same fields.
    unsafe { store(out.cast(), || Ok(self::generator("generator", generator)?.spawn())) }
}

/// # Safety
/// `pointer` is NULL, or valid and the caller's alone for `'a`.
pub(crate) unsafe fn generator<'a>(
    name: &str,
    pointer: *mut galileo_generator,
) -> Result<&'a mut Generator> {
    // SAFETY: the caller's duty, and both structs have the same fields.
    unsafe { pointer.cast::<Generator>().as_mut() }.ok_or_else(|| Failure::null(name))
}

/// # Safety
/// `handles` is NULL or points at `count` handles, each NULL or alive.
pub(crate) unsafe fn operands<'a>(
    name: &str,
    count: usize,
    handles: *const *mut galileo_tensor,
) -> Result<Vec<Operand<'a>>> {
    // SAFETY: the caller's duty.
    unsafe {
        let each = array(name, handles, count)?.iter();
        each.map(|&handle| operand("one of the parameters", handle)).collect()
    }
}
