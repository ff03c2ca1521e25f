//! Adopts the caller's OpenCL objects, and hands out ours.

use std::ffi::c_void;
use std::iter::{empty, once};
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;
use galileo_compiler::driver::ffi;
use galileo_compiler::driver::{self, DriverError, check, query};

use super::backend::{Memory, RawEvent, Stream};
use super::memory::buffer::{Block, Origin, Owner};
use super::queue::order::Mode;
use super::{Buffer, Context, ContextOptions, Device, Event, Queue, refuse_forked_child};
use crate::Result;
use crate::error::{ensure, error};

type Getter =
    unsafe extern "system" fn(*mut c_void, u32, usize, *mut c_void, *mut usize) -> ffi::cl_int;

/// A fact about the live `object`, from the function `get` of its class. A handle is a `usize`.
fn fact<T: Pod>(get: Getter, object: *mut c_void, fact: u32) -> Result<T, DriverError> {
    // SAFETY: the callers hold the object, and `query` passes as much room as it says.
    query("asking the driver about the caller's object", |room, to| unsafe {
        get(object, fact, room, to, null_mut())
    })
}

fn check_given(name: &str, raw: *mut c_void) -> Result<()> {
    refuse_forked_child()?;
    ensure!(!raw.is_null(), InvalidArgument, "the {name} is null");
    Ok(())
}

fn check_context(name: &str, own: usize, context: &driver::Context) -> Result<()> {
    ensure!(own == context.raw().addr(), WrongContext, "the {name} belongs to another cl_context");
    Ok(())
}

/// The devices of `context`.
fn members(context: &driver::Context) -> Result<Vec<usize>> {
    let count: u32 = fact(ffi::clGetContextInfo, context.raw(), ffi::CL_CONTEXT_NUM_DEVICES)?;
    let mut ids = vec![0_usize; count as usize];
    let (room, to) = (size_of_val(&ids[..]), ids.as_mut_ptr().cast());
    // SAFETY: the context is valid, and there is room for its devices.
    let code = unsafe {
        ffi::clGetContextInfo(context.raw(), ffi::CL_CONTEXT_DEVICES, room, to, null_mut())
    };
    check("clGetContextInfo", code)?;
    Ok(ids)
}

/// # Safety
/// `raw` is a live queue.
unsafe fn share_queue(
    context: &driver::Context,
    device: Device,
    raw: ffi::cl_command_queue,
) -> Result<driver::Queue> {
    let (name, get) = ("cl_command_queue", ffi::clGetCommandQueueInfo);
    check_context(name, fact(get, raw, ffi::CL_QUEUE_CONTEXT)?, context)?;
    ensure!(
        fact::<usize>(get, raw, ffi::CL_QUEUE_DEVICE)? == try_cl_device(device)?.addr(),
        WrongContext,
        "the {name} belongs to another device than {}",
        device.facts().name
    );
    ensure!(
        fact::<u64>(get, raw, ffi::CL_QUEUE_PROPERTIES)?
            & ffi::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
            == 0,
        Unsupported,
        "the {name} is out-of-order, and Galileo needs an in-order one: make another queue, and \
         order the two with events"
    );
    // SAFETY: the caller's duty.
    Ok(unsafe { driver::Queue::share(raw) }?)
}

/// A context that works in the caller's `context`. Its kernels always run through the driver.
///
/// `queue` becomes its default queue; if that is null, it makes one. `device` may be null if there
/// is a `queue`, or if `context` has one device.
///
/// # Safety
/// Each handle is null or a live object of its class.
pub unsafe fn adopt_context(
    context: ffi::cl_context,
    device: ffi::cl_device_id,
    queue: ffi::cl_command_queue,
    options: &ContextOptions,
) -> Result<Context> {
    check_given("cl_context", context)?;
    // SAFETY: the caller's duty.
    let context = unsafe { driver::Context::share(context) }?;
    let members = members(&context)?;
    let id = match &members[..] {
        _ if !device.is_null() => device.addr(),
        _ if !queue.is_null() => fact(ffi::clGetCommandQueueInfo, queue, ffi::CL_QUEUE_DEVICE)?,
        &[only] => only,
        all => Err(error!(
            InvalidArgument,
            "the cl_context has {} devices: name one, or give a queue",
            all.len()
        ))?,
    };
    ensure!(members.contains(&id), WrongContext, "the device is not one of the cl_context's");
    let has_id = |device: &Device| device.driver().is_some_and(|own| own.raw().addr() == id);
    let device = Device::all().find(has_id).ok_or_else(|| {
        error!(Unsupported, "the device is a sub-device, or comes from another OpenCL loader")
    })?;
    // SAFETY: the caller's duty.
    let queue = (!queue.is_null()).then(|| unsafe { share_queue(&context, device, queue) });
    Context::open_driver(device, Some(context), queue.transpose()?, options)
}

/// A queue that adds its work to the caller's in-order `queue`.
///
/// # Safety
/// `queue` is null or a live queue.
pub unsafe fn adopt_queue(context: &Context, queue: ffi::cl_command_queue) -> Result<Queue> {
    check_given("cl_command_queue", queue)?;
    let opencl = context.opencl()?;
    let properties: u64 = fact(ffi::clGetCommandQueueInfo, queue, ffi::CL_QUEUE_PROPERTIES)?;
    let is_timed = properties & ffi::CL_QUEUE_PROFILING_ENABLE != 0;
    // SAFETY: the caller's duty.
    let queue = unsafe { share_queue(&opencl.raw, context.device(), queue) }?;
    let stream = Stream::new(context.0.workers.as_ref(), is_timed).with_queue(queue, opencl);
    stream.share(opencl)?;
    Ok(Queue::open(context, stream))
}

/// The caller's `event`, for waits on the host or in a queue.
///
/// # Safety
/// `event` is null or a live event.
pub unsafe fn adopt_event(context: &Context, event: ffi::cl_event) -> Result<Event> {
    check_given("cl_event", event)?;
    let get = ffi::clGetEventInfo;
    check_context("cl_event", fact(get, event, ffi::CL_EVENT_CONTEXT)?, &context.opencl()?.raw)?;
    // SAFETY: the caller's duty.
    let raw = RawEvent::Driver(Arc::new(unsafe { driver::Event::share(event) }?));
    let queue: usize = fact(get, event, ffi::CL_EVENT_COMMAND_QUEUE)?;
    if queue != 0 && raw.status()? == ffi::CL_QUEUED {
        // SAFETY: a queue lives for as long as it holds work.
        check("clFlush", unsafe { ffi::clFlush(queue as ffi::cl_command_queue) })?;
    }
    Ok(Event::foreign(context, raw))
}

/// The `cl_context` of `context`.
pub fn try_cl_context(context: &Context) -> Result<ffi::cl_context> {
    Ok(context.opencl()?.raw.raw())
}

/// The `cl_device_id` of `device`.
pub fn try_cl_device(device: Device) -> Result<ffi::cl_device_id> {
    let required = || device.driver_index().map(|index| &driver::devices()[index]);
    Ok(device.driver().map_or_else(required, Ok)?.raw())
}

/// The `cl_command_queue` of `queue`. On the built-in CPU, each later op of that queue is ordered
/// through the driver, which costs some tens of microseconds.
pub fn try_cl_queue(queue: &Queue) -> Result<ffi::cl_command_queue> {
    let opencl = queue.context().opencl()?;
    let _order = queue.drain_and_lock_for(empty());
    Ok(queue.stream().share(opencl)?)
}

/// The `cl_event` of `event`. For work of the built-in CPU it is a user event.
pub fn try_cl_event(event: &Event) -> Result<ffi::cl_event> {
    Ok(event.raw.for_driver(&event.context.opencl()?.raw)?)
}

/// The buffer that `memory` is a part of, or itself, and where in that it starts.
fn whole_of(memory: ffi::cl_mem) -> Result<Origin, DriverError> {
    let get = ffi::clGetMemObjectInfo;
    Ok(match fact(get, memory, ffi::CL_MEM_ASSOCIATED_MEMOBJECT)? {
        0 => Origin { space: memory.expose_provenance(), start: 0 },
        space => Origin { space, start: fact(get, memory, ffi::CL_MEM_OFFSET)? },
    })
}

/// Where the kernels of `context` find `memory`.
fn origin_of(context: &Context, memory: ffi::cl_mem) -> Result<Origin> {
    /// The most that an instruction of a CPU needs.
    const VECTOR_ALIGNMENT: usize = 64;
    let (origin, get) = (whole_of(memory)?, ffi::clGetMemObjectInfo);
    let whole = origin.space as ffi::cl_mem;
    if !context.facts().is_the_host()
        || fact::<u64>(get, whole, ffi::CL_MEM_FLAGS)? & ffi::CL_MEM_USE_HOST_PTR == 0
    {
        return Ok(origin);
    }
    // A driver aligns the memory that it allocates, but the caller's may be at any address.
    let start = fact::<usize>(get, whole, ffi::CL_MEM_HOST_PTR)? + origin.start;
    ensure!(
        context.works_in_host_memory() || start.is_multiple_of(VECTOR_ALIGNMENT),
        InvalidArgument,
        "the cl_mem uses host memory at {start:#x}, and on a CPU the GPU-style kernels need a \
         multiple of {VECTOR_ALIGNMENT} bytes"
    );
    Ok(Origin { space: Origin::HOST, start })
}

impl Buffer {
    /// The caller's buffer, and its size in bytes.
    ///
    /// # Safety
    /// `raw` is null or a live memory object.
    pub unsafe fn adopt(context: &Context, raw: ffi::cl_mem) -> Result<(Self, usize)> {
        check_given("cl_mem", raw)?;
        let get = ffi::clGetMemObjectInfo;
        check_context("cl_mem", fact(get, raw, ffi::CL_MEM_CONTEXT)?, &context.opencl()?.raw)?;
        ensure!(
            fact::<u32>(get, raw, ffi::CL_MEM_TYPE)? == ffi::CL_MEM_OBJECT_BUFFER,
            Unsupported,
            "the cl_mem is an image or a pipe, and a tensor needs a buffer"
        );
        let bytes: usize = fact(get, raw, ffi::CL_MEM_SIZE)?;
        let flags: ffi::cl_mem_flags = fact(get, raw, ffi::CL_MEM_FLAGS)?;
        // SAFETY: the caller's duty.
        let memory = unsafe { driver::Memory::share(raw) }?;
        let mut buffer =
            Self::new(Block::new(Memory::Driver(memory), bytes as u64, 0), Owner::Caller);
        buffer.is_read_only = flags & ffi::CL_MEM_READ_ONLY != 0;
        buffer.origin = origin_of(context, raw)?;
        Ok((buffer, bytes))
    }

    /// Its `cl_mem`, which from now on is never reused for another tensor.
    pub fn export(&self, context: &Context) -> Result<ffi::cl_mem> {
        let raw = self.raw(context.opencl()?)?;
        let _order = context.lock_for(once((self, Mode::Write)));
        self.is_exported.store(true, Relaxed);
        self.is_blank.store(false, Relaxed);
        Ok(raw)
    }

    /// A new sub-buffer for `bytes` of it, which the caller must release.
    pub fn export_part(&self, context: &Context, bytes: Range<usize>) -> Result<ffi::cl_mem> {
        let opencl = context.opencl()?;
        let (whole, id) = (whole_of(self.raw(opencl)?)?, opencl.device.raw());
        let bits: u32 = fact(ffi::clGetDeviceInfo, id, ffi::CL_DEVICE_MEM_BASE_ADDR_ALIGN)?;
        let (origin, alignment) = (whole.start + bytes.start, bits as usize / 8);
        ensure!(
            origin.is_multiple_of(alignment),
            InvalidArgument,
            "the tensor starts at byte {origin} of its buffer, and on this device a sub-buffer \
             starts at a multiple of {alignment}"
        );
        let (region, mut code) = (ffi::cl_buffer_region { origin, size: bytes.len() }, 0);
        self.export(context)?;
        // SAFETY: a sub-buffer keeps its whole alive, and the driver checks the region.
        let part = unsafe {
            let (kind, region) = (ffi::CL_BUFFER_CREATE_TYPE_REGION, (&raw const region).cast());
            ffi::clCreateSubBuffer(whole.space as ffi::cl_mem, 0, kind, region, &mut code)
        };
        check("clCreateSubBuffer", code)?;
        Ok(part)
    }
}
