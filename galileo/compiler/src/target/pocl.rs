//! PoCL's machine code for launches.
//!
//! PoCL makes machine code for each kernel and shape of launch, with LLVM and the linker, and a
//! binary holds only what had been made when it was saved. A worker process asks for that code
//! through PoCL's environment. In the host's process, whose environment is not ours to change, only
//! a launch makes it, so each kernel is launched once in a way that makes it return at once.

use std::collections::HashSet;
use std::env;
use std::path::Path;
use std::process::Command;
use std::ptr::{null, null_mut};

use galileo_kernels::DeviceFacts;
use galileo_kernels::module::Group;
use galileo_kernels::target::pocl::drives;

use super::LaunchCompiler;
use crate::driver::{Context, Device, DriverError, Event, Kernel, Program, check, ffi, query};

/// PoCL's name for the launches of the CPU skeletons: groups of one, in small grids with no offset.
pub(super) const CPU_LAUNCH: &str = "1-1-1-goffs0-smallgrid";

/// Lists the launches that a binary is to hold machine code for. Without it a binary holds none,
/// and the first launch runs LLVM and the linker.
const SPECIALIZE: &str = "POCL_BINARY_SPECIALIZE_WG";

/// Built-in kernels have 1-D grids, so this holds in a dry run alone.
const DRY_RUN_GUARD: &str = " if (get_num_groups(1) != 1) return;";

/// Zeros for any argument. No device promises room for a larger one.
static ZEROS: [u64; 512] = [0; 512];

pub(super) fn launch_compiler(device: &DeviceFacts) -> Option<&'static LaunchCompiler> {
    let is_on = || env::var_os("POCL_WORK_GROUP_SPECIALIZATION").is_none_or(|value| value != "0");
    (drives(device) && is_on()).then_some(&LaunchCompiler {
        kernels_with_machine_code,
        compile: compile_with_machine_code,
    })
}

pub(super) fn worker_settings() -> String {
    format!("{:?}", (SPECIALIZE, CPU_LAUNCH))
}

pub(super) fn configure_worker(worker: &mut Command, cache: &Path, launches: &str) {
    worker.env(SPECIALIZE, launches).env("POCL_KERNEL_CACHE", "1").env("POCL_CACHE_DIR", cache);
}

/// Each group has code with and without an offset, and for small and large ranges. One process
/// makes it for only one size of range, but its binary holds all that is in its cache.
pub(super) fn launches(device: &DeviceFacts, groups: &[Group]) -> Option<[String; 2]> {
    let launches = |range: &str| {
        let both = |&[x, y, z]: &Group| format!("{x}-{y}-{z}{range},{x}-{y}-{z}-goffs0{range}");
        groups.iter().map(both).collect::<Vec<_>>().join(",")
    };
    drives(device).then(|| ["-smallgrid", ""].map(launches))
}

/// How many kernels in PoCL's `binary` have machine code for [`CPU_LAUNCH`]. It holds each as a
/// file in the folder `/KERNEL/LAUNCH`.
fn kernels_with_machine_code(binary: &[u8]) -> usize {
    let folders: Vec<_> = binary.split(|&byte| byte == b'/').collect();
    let ready = folders.windows(2).filter(|pair| pair[1] == CPU_LAUNCH.as_bytes());
    ready.map(|pair| pair[0]).collect::<HashSet<_>>().len()
}

/// A built-in program's source with [`DRY_RUN_GUARD`] first in each kernel, or `None` if one is
/// declared in a way that could escape it. A declaration starts its line with `kernel`, or with a
/// macro for that.
fn guarded(source: &str) -> Option<String> {
    let (mut result, mut starts, mut is_in_head) = (String::new(), vec!["kernel"], false);
    for line in source.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let mut words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        match code.split(' ').collect::<Vec<_>>()[..] {
            ["#define", name, "kernel", ..] => starts.push(name),
            [first, ..] if starts.contains(&first) => is_in_head = true,
            _ if words.any(|word| word == "__kernel" || starts.contains(&word)) => return None,
            _ => {}
        }
        let (head, body) =
            line.split_at(code.find('{').filter(|_| is_in_head).map_or(0, |i| i + 1));
        let guard = if head.is_empty() { "" } else { DRY_RUN_GUARD };
        is_in_head &= head.is_empty();
        result.extend([head, guard, body, "\n"]);
    }
    Some(result)
}

/// Gives an argument of any type a value: no address if it is a pointer, or else zeros.
fn set_to_zero(kernel: &Kernel, index: u32) -> Result<(), DriverError> {
    // PoCL wants the exact size for a number or vector, and takes any for a struct.
    let values = [size_of_val(&ZEROS), 128, 64, 32, 16, 8, 4, 2, 1].map(|n| (n, ZEROS.as_ptr()));
    let mut code = ffi::CL_SUCCESS;
    for (size, value) in [(size_of::<ffi::cl_mem>(), null())].into_iter().chain(values) {
        // SAFETY: the kernel is valid, and `value` is null or points at `size` bytes or more.
        code = unsafe { ffi::clSetKernelArg(kernel.raw(), index, size, value.cast()) };
        if code != ffi::CL_INVALID_ARG_SIZE && code != ffi::CL_INVALID_ARG_VALUE {
            break;
        }
    }
    check("clSetKernelArg", code)
}

/// Compiles a built-in program of the CPU variant, with machine code for [`CPU_LAUNCH`].
fn compile_with_machine_code(
    context: &Context,
    device: &Device,
    source: &str,
) -> Result<Program, DriverError> {
    let Some(source) = guarded(source) else {
        return Program::from_source(context, device, source, "");
    };
    let program = Program::from_source(context, device, &source, "")?;
    let queue = device.create_queue(context, 0)?;
    for name in program.kernel_names() {
        let kernel = program.kernel(&name)?;
        (0..kernel.argument_count()?).try_for_each(|index| set_to_zero(&kernel, index))?;
        let (size, group, call) = ([1, 2], [1, 1], "clEnqueueNDRangeKernel");
        // SAFETY: the handles are valid, and the call stores an owned event. With two groups in
        // the second dimension, the guard returns before the kernel reads any argument.
        let event = unsafe {
            Event::create(call, |code| {
                let (queue, kernel, mut event) = (queue.raw(), kernel.raw(), null_mut());
                let (size, group) = (size.as_ptr(), group.as_ptr());
                *code = ffi::clEnqueueNDRangeKernel(
                    queue,
                    kernel,
                    2,
                    null(),
                    size,
                    group,
                    0,
                    null(),
                    &mut event,
                );
                event
            })
        }?;
        // SAFETY: the queue is valid.
        check("clFinish", unsafe { ffi::clFinish(queue.raw()) })?;
        // SAFETY: the event is valid, and `query` passes as much room as it says.
        let status: ffi::cl_int = query("clGetEventInfo", |room, to| unsafe {
            let fact = ffi::CL_EVENT_COMMAND_EXECUTION_STATUS;
            ffi::clGetEventInfo(event.raw(), fact, room, to, null_mut())
        })?;
        check(call, status.min(ffi::CL_SUCCESS))?;
    }
    Ok(program)
}

#[cfg(test)]
mod tests {
    use galileo_kernels::target::samples;

    use super::*;

    #[test]
    fn the_guard_starts_each_kernel_and_nothing_else() {
        let source =
            "#define K kernel\nvoid f() {} // kernel\nK void a(int x, // {\n int y) { {} }\n";
        let expected = source.replace("y) {", &format!("y) {{{DRY_RUN_GUARD}"));
        assert_eq!(guarded(source), Some(expected));
        assert_eq!(guarded("GROUP_OF(1) kernel void a() {}"), None);
    }

    #[test]
    fn every_built_in_program_can_be_guarded() {
        let target = samples::cpu(32, 1, 32 << 10);
        for program in galileo_kernels::Program::all().filter(|p| p.runs_on(&target)) {
            let source = guarded(&program.source(target.kernel_variant, true));
            assert!(source.is_some_and(|source| source.contains(DRY_RUN_GUARD)), "{program}");
        }
    }
}
