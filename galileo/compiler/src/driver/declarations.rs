//! What a driver says of a program's kernels.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use super::ffi;
use galileo_kernels::module::Group;

use super::device::text;
use super::{Context, Device, DriverError, Kernel, Memory, Program, check, query};

/// Where an argument lives, or what it points into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Private,
    Global,
    Constant,
    Local,
}

pub(crate) struct DeclaredArgument {
    pub name: String,
    pub type_name: String,
    pub space: Space,
    pub is_const: bool,
    /// Whether it has an access qualifier, as images and pipes do.
    pub has_access: bool,
}

pub(crate) struct DeclaredKernel {
    pub name: String,
    pub group: Option<Group>,
    pub arguments: Vec<DeclaredArgument>,
}

impl Kernel {
    /// A fact about its work-groups on `device`.
    pub fn group_fact<T: bytemuck::Pod>(
        &self,
        device: &Device,
        fact: ffi::cl_uint,
    ) -> Result<T, DriverError> {
        // SAFETY: the handles are valid, and `query` passes as much room as it says.
        query("clGetKernelWorkGroupInfo", |room, to| unsafe {
            ffi::clGetKernelWorkGroupInfo(self.raw(), device.raw(), fact, room, to, null_mut())
        })
    }

    pub(crate) fn argument_count(&self) -> Result<u32, DriverError> {
        // SAFETY: the kernel is valid, and `query` passes as much room as it says.
        query("clGetKernelInfo", |room, to| unsafe {
            ffi::clGetKernelInfo(self.raw(), ffi::CL_KERNEL_NUM_ARGS, room, to, null_mut())
        })
    }

    fn argument(&self, index: u32) -> Result<DeclaredArgument, DriverError> {
        // SAFETY: the kernel is valid, and both callers pass as much room as they say.
        let get = |fact, room, to: *mut c_void, size| unsafe {
            ffi::clGetKernelArgInfo(self.raw(), index, fact, room, to, size)
        };
        let call = "clGetKernelArgInfo";
        let word = |fact| query::<u32>(call, |room, to| get(fact, room, to, null_mut()));
        let qualifiers: u64 =
            query(call, |room, to| get(ffi::CL_KERNEL_ARG_TYPE_QUALIFIER, room, to, null_mut()))?;
        Ok(DeclaredArgument {
            name: text(|room, to, size| get(ffi::CL_KERNEL_ARG_NAME, room, to, size)),
            type_name: text(|room, to, size| get(ffi::CL_KERNEL_ARG_TYPE_NAME, room, to, size)),
            space: match word(ffi::CL_KERNEL_ARG_ADDRESS_QUALIFIER)? {
                ffi::CL_KERNEL_ARG_ADDRESS_GLOBAL => Space::Global,
                ffi::CL_KERNEL_ARG_ADDRESS_CONSTANT => Space::Constant,
                ffi::CL_KERNEL_ARG_ADDRESS_LOCAL => Space::Local,
                _ => Space::Private,
            },
            is_const: qualifiers & ffi::CL_KERNEL_ARG_TYPE_CONST != 0,
            has_access: word(ffi::CL_KERNEL_ARG_ACCESS_QUALIFIER)?
                != ffi::CL_KERNEL_ARG_ACCESS_NONE,
        })
    }
}

impl Program {
    pub(crate) fn kernel_names(&self) -> Vec<String> {
        // SAFETY: the program is valid, and `text` passes as much room as it says.
        let names = text(|room, to, size| unsafe {
            ffi::clGetProgramInfo(self.raw(), ffi::CL_PROGRAM_KERNEL_NAMES, room, to, size)
        });
        names.split(';').filter(|name| !name.is_empty()).map(Into::into).collect()
    }

    /// Its kernels. It must have been built from source, with `-cl-kernel-arg-info`.
    pub(crate) fn declarations(&self, device: &Device) -> Result<Vec<DeclaredKernel>, DriverError> {
        let declare = |name: String| {
            let kernel = self.kernel(&name)?;
            let count = kernel.argument_count()?;
            let group: Group = kernel.group_fact(device, ffi::CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?;
            Ok(DeclaredKernel {
                name,
                group: (group[0] > 0).then_some(group),
                arguments: (0..count).map(|i| kernel.argument(i)).collect::<Result<_, _>>()?,
            })
        };
        self.kernel_names().into_iter().map(declare).collect()
    }
}

/// Runs a kernel whose work-items each write one number to its only argument.
pub(crate) fn collect(
    context: &Context,
    device: &Device,
    kernel: &Kernel,
    count: usize,
) -> Result<Vec<u32>, DriverError> {
    let (queue, mut numbers) = (device.create_queue(context, 0)?, vec![0_u32; count]);
    let (bytes, host) = (size_of_val(&numbers[..]), numbers.as_mut_ptr().cast());
    // SAFETY: the handles are valid, the buffer has room for every item, and the read blocks.
    unsafe {
        let memory = Memory::create("clCreateBuffer", |code| {
            ffi::clCreateBuffer(context.raw(), ffi::CL_MEM_WRITE_ONLY, bytes, null_mut(), code)
        })?;
        let (queue, kernel, memory) = (queue.raw(), kernel.raw(), memory.raw());
        let (size, argument) = (size_of_val(&memory), (&raw const memory).cast());
        check("clSetKernelArg", ffi::clSetKernelArg(kernel, 0, size, argument))?;
        let (none, no_event) = (null(), null_mut());
        let code =
            ffi::clEnqueueNDRangeKernel(queue, kernel, 1, none, &count, none, 0, null(), no_event);
        check("clEnqueueNDRangeKernel", code)?;
        let code = ffi::clEnqueueReadBuffer(
            queue,
            memory,
            ffi::CL_TRUE,
            0,
            bytes,
            host,
            0,
            null(),
            no_event,
        );
        check("clEnqueueReadBuffer", code)?;
    }
    Ok(numbers)
}
