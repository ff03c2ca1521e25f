//! Queues.

use std::borrow::Cow;

use galileo::{Operand, Queue, QueueOptions, Tensor};

use crate::boundary::arguments::{array, known, required};
use crate::boundary::handle;
use crate::boundary::options::{self, Options};
use crate::boundary::status::{Failure, GALILEO_ERROR_TYPE, Result, galileo_status, guard};
use crate::runtime::context::galileo_context;
use crate::runtime::event::{self, galileo_event};

/// An in-order, asynchronous stream of work. A tensor may be used on several queues: each use
/// waits for the earlier ones that it conflicts with, and other work overlaps.
pub struct galileo_queue(pub(crate) Queue);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct galileo_queue_options {
    pub struct_size: usize,
    /// 1 if its events carry device times. By default 0.
    pub timing: i32,
    /// Must be 0.
    pub reserved: i32,
}

// SAFETY: its fields are integers, floats and pointers, with no padding.
unsafe impl Options for galileo_queue_options {
    const DEFAULT: Self = Self { struct_size: size_of::<Self>(), timing: 0, reserved: 0 };
}

/// Sets every field to its default. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_options_init(
    options: *mut galileo_queue_options,
    size: usize,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { options::init(options, size) }
}

/// The caller's queue, or the default one of the context of `operand`.
///
/// # Safety
/// `queue` is NULL or alive.
#[inline]
pub(crate) unsafe fn or_default<'a>(
    queue: *const galileo_queue,
    operand: &Tensor,
) -> Cow<'a, Queue> {
    // SAFETY: the caller's duty.
    unsafe { queue.as_ref() }
        .map_or_else(|| Cow::Owned(operand.context().queue()), |given| Cow::Borrowed(&given.0))
}

/// As [`or_default`], for the first tensor among `operands`.
///
/// # Safety
/// `queue` is NULL or alive.
#[inline]
pub(crate) unsafe fn queue_for<'a, const N: usize>(
    queue: *const galileo_queue,
    operands: [Operand; N],
) -> Result<Cow<'a, Queue>> {
    let tensor = operands.into_iter().find_map(|operand| match operand {
        Operand::Tensor(tensor) => Some(tensor),
        _ => None,
    });
    let only_scalars = || {
        Failure::new(GALILEO_ERROR_TYPE, "a and b are both scalars; one must be a tensor".into())
    };
    // SAFETY: the caller's duty.
    Ok(unsafe { or_default(queue, tensor.ok_or_else(only_scalars)?) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_new(
    context: *mut galileo_context,
    options: *const galileo_queue_options,
    out: *mut *mut galileo_queue,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        handle::create(out, || {
            let given = options::read(options)?;
            known("options->reserved", given.reserved, |value| (value == 0).then_some(()))?;
            let mut options = QueueOptions::default();
            options.timing = given.timing != 0;
            Ok(galileo_queue(Queue::new(&required("context", context)?.0, &options)?))
        })
    }
}

/// The context's default queue, which is the one that a NULL queue stands for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_context_get_queue(
    context: *const galileo_context,
    out: *mut *mut galileo_queue,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { handle::create(out, || Ok(galileo_queue(required("context", context)?.0.queue()))) }
}

/// Sends the work enqueued so far to the device, without waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_flush(queue: *mut galileo_queue) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| Ok(unsafe { required("queue", queue) }?.0.flush()?))
}

/// Waits for all work enqueued so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_synchronize(queue: *mut galileo_queue) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| Ok(unsafe { required("queue", queue) }?.0.synchronize()?))
}

/// An event that completes when all work enqueued so far has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_record(
    queue: *mut galileo_queue,
    out: *mut *mut galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe { handle::create(out, || Ok(galileo_event(required("queue", queue)?.0.record()?))) }
}

/// Makes all later work on `queue` wait for `event`, without blocking the caller.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_wait_for(
    queue: *mut galileo_queue,
    event: *const galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    guard(|| unsafe { Ok(required("queue", queue)?.0.wait_for(&required("event", event)?.0)?) })
}

/// Makes all later work on `queue` wait for its earlier work and for `count` events, without
/// blocking the caller. `out` gets an event that completes when all those have, or is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_barrier(
    queue: *mut galileo_queue,
    count: usize,
    events: *const *mut galileo_event,
    out: *mut *mut galileo_event,
) -> galileo_status {
    // SAFETY: the C contract.
    unsafe {
        event::offer(out, || {
            let events = array("events", events, count)?.iter();
            let events = events.map(|&event| Ok(&required("one of the events", event)?.0));
            Ok(required("queue", queue)?.0.barrier(&events.collect::<Result<Vec<_>>>()?)?)
        })
    }
}

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_retain(queue: *mut galileo_queue) -> *mut galileo_queue {
    // SAFETY: the C contract.
    unsafe { handle::retain(queue) }
}

/// Drops a reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn galileo_queue_release(queue: *mut galileo_queue) {
    // SAFETY: the C contract.
    unsafe { handle::release(queue) }
}
