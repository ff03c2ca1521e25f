//! Built programs.

use std::ffi::CString;
use std::ptr::null_mut;

use super::ffi;

use super::device::text;
use super::handle::RawProgram;
use super::{Context, Device, DriverError, Kernel, check};

/// A program that has been built for one device.
pub struct Program(RawProgram);

fn c_string(text: &str) -> CString {
    CString::new(text).expect("options and kernel names hold no NUL")
}

fn build_log(program: &RawProgram, device: &Device) -> String {
    let (program, device) = (program.raw(), device.raw());
    // SAFETY: the handles are valid, and `text` passes as much room as it says.
    text(|room, to, size| unsafe {
        ffi::clGetProgramBuildInfo(program, device, ffi::CL_PROGRAM_BUILD_LOG, room, to, size)
    })
}

/// What a driver is told for a level of optimisation. It knows only on and off.
pub fn optimization_option(level: u8) -> &'static str {
    if level == 0 { "-cl-opt-disable" } else { "" }
}

impl Program {
    pub(super) fn raw(&self) -> ffi::cl_program {
        self.0.raw()
    }

    /// Compiles OpenCL C, with `options` besides the device's usual ones.
    pub fn from_source(
        context: &Context,
        device: &Device,
        source: &str,
        options: &str,
    ) -> Result<Self, DriverError> {
        Self::build(Self::unbuilt(context, source)?, device, options)
    }

    /// As [`Program::from_source`], and also returns the compiler's log with its warnings.
    pub(crate) fn with_warnings(
        context: &Context,
        device: &Device,
        source: &str,
        options: &str,
    ) -> Result<(Self, String), DriverError> {
        let usual = device.facts.build_options().split(' ').filter(|&option| option != "-w");
        let options = usual.chain([options]).collect::<Vec<_>>().join(" ");
        let program = Self::build_exactly(Self::unbuilt(context, source)?, device, &options)?;
        let log = build_log(&program.0, device);
        Ok((program, log))
    }

    fn unbuilt(context: &Context, source: &str) -> Result<RawProgram, DriverError> {
        // SAFETY: one string is passed with its length, and the call returns an owned program.
        unsafe {
            RawProgram::create("clCreateProgramWithSource", |code| {
                let text = source.as_ptr().cast();
                ffi::clCreateProgramWithSource(context.raw(), 1, &text, &source.len(), code)
            })
        }
    }

    /// Compiles SPIR-V, on a device that takes it.
    pub fn from_spirv(context: &Context, device: &Device, il: &[u8]) -> Result<Self, DriverError> {
        // SAFETY: the bytes are passed with their length, and the call returns an owned program.
        let program = unsafe {
            RawProgram::create("clCreateProgramWithIL", |code| {
                ffi::clCreateProgramWithIL(context.raw(), il.as_ptr().cast(), il.len(), code)
            })
        }?;
        Self::build(program, device, "")
    }

    /// Loads a driver's binary, a cubin or PTX. It must be whole: drivers do not check.
    pub fn from_binary(
        context: &Context,
        device: &Device,
        binary: &[u8],
    ) -> Result<Self, DriverError> {
        // SAFETY: one binary is passed with its length, and the call returns an owned program.
        let program = unsafe {
            RawProgram::create("clCreateProgramWithBinary", |code| {
                let (id, size, bytes) = (device.raw(), binary.len(), binary.as_ptr());
                ffi::clCreateProgramWithBinary(
                    context.raw(),
                    1,
                    &id,
                    &size,
                    &bytes,
                    null_mut(),
                    code,
                )
            })
        }?;
        Self::build(program, device, "")
    }

    fn build(program: RawProgram, device: &Device, options: &str) -> Result<Self, DriverError> {
        Self::build_exactly(program, device, &format!("{} {options}", device.facts.build_options()))
    }

    fn build_exactly(
        program: RawProgram,
        device: &Device,
        options: &str,
    ) -> Result<Self, DriverError> {
        let (raw, id, options) = (program.raw(), device.raw(), c_string(options.trim()));
        // SAFETY: the handles are valid, and the options end in NUL.
        let code = unsafe { ffi::clBuildProgram(raw, 1, &id, options.as_ptr(), None, null_mut()) };
        check("clBuildProgram", code)
            .map_err(|error| DriverError { log: build_log(&program, device), ..error })?;
        Ok(Self(program))
    }

    /// The driver's binary of this program.
    pub fn binary(&self) -> Result<Vec<u8>, DriverError> {
        let query = |fact, word: *mut usize| {
            // SAFETY: for a program of one device, both facts below are one word long.
            let code = unsafe {
                ffi::clGetProgramInfo(
                    self.0.raw(),
                    fact,
                    size_of::<usize>(),
                    word.cast(),
                    null_mut(),
                )
            };
            check("clGetProgramInfo", code)
        };
        let mut size = 0;
        query(ffi::CL_PROGRAM_BINARY_SIZES, &mut size)?;
        let mut binary = vec![0_u8; size];
        let mut destination = binary.as_mut_ptr();
        query(ffi::CL_PROGRAM_BINARIES, (&raw mut destination).cast())?;
        Ok(binary)
    }

    /// A new instance of the kernel `name`.
    pub fn kernel(&self, name: &str) -> Result<Kernel, DriverError> {
        let name = c_string(name);
        // SAFETY: the program is built, the name ends in NUL, and the call returns an owned kernel.
        unsafe {
            Kernel::create("clCreateKernel", |code| {
                ffi::clCreateKernel(self.0.raw(), name.as_ptr(), code)
            })
        }
    }
}
