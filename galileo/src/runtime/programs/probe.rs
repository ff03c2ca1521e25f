//! Runs the probes: see the family `probe`.

use std::ptr::{null, null_mut};

use galileo_compiler::driver::{self, DriverError, check, ffi};
use galileo_kernels::families::probe::{GROUP, Probe, Question};
use galileo_kernels::target::BinaryTarget;

use super::{Programs, Recipe};
use crate::runtime::lock;

/// The work-items of the launch whose answer is known.
const ITEMS: usize = 2 * GROUP;

impl Programs {
    /// Whether binaries of `kind` may be used. An untried kind must first give the known answer, if
    /// the library has that probe for it.
    pub(super) fn trusts(&self, context: &driver::Context, kind: &BinaryTarget) -> bool {
        if !kind.is_untried() {
            return true;
        }
        let mut verdicts = lock(&self.verdicts);
        if let Some(&(_, is_trusted)) = verdicts.iter().find(|(known, _)| known == kind) {
            return is_trusted;
        }
        let (recipe, question) = (self.built_in(Probe::program()), Question::usual());
        let is_right = |(_, binary): (_, Vec<u8>)| {
            let answers =
                self.accept(context, &binary).and_then(|it| self.ask(context, &it, &question).ok());
            answers == Some(std::array::from_fn(|number| question.answer(number)))
        };
        let is_trusted = recipe.binaries(true).find(|(own, _)| *own == kind).is_none_or(is_right);
        verdicts.push((kind.clone(), is_trusted));
        is_trusted
    }

    /// How many kinds of binary have failed their probe.
    pub fn distrusted(&self) -> usize {
        lock(&self.verdicts).iter().filter(|(_, is_trusted)| !is_trusted).count()
    }

    fn ask(
        &self,
        context: &driver::Context,
        program: &driver::Program,
        question: &Question,
    ) -> Result<[u64; ITEMS], DriverError> {
        let (kernel, queue) = (
            program.kernel(&Probe::KnownAnswer.to_string())?,
            self.device.create_queue(context, 0)?,
        );
        let mut answers = [0_u64; ITEMS];
        let (bytes, host) = (size_of_val(&answers), answers.as_mut_ptr().cast());
        // SAFETY: the handles are valid, each pointer has the size that is given with it, the kernel
        // writes `ITEMS` words, and the read blocks.
        unsafe {
            let flags = ffi::CL_MEM_READ_WRITE | ffi::CL_MEM_COPY_HOST_PTR;
            let buffer = driver::Memory::create("clCreateBuffer", |code| {
                ffi::clCreateBuffer(context.raw(), flags, bytes, host, code)
            })?;
            let (memory, kernel, queue) = (buffer.raw(), kernel.raw(), queue.raw());
            check(
                "clSetKernelArg",
                ffi::clSetKernelArg(kernel, 0, size_of_val(&memory), (&raw const memory).cast()),
            )?;
            check(
                "clSetKernelArg",
                ffi::clSetKernelArg(
                    kernel,
                    1,
                    size_of::<Question>(),
                    (&raw const *question).cast(),
                ),
            )?;
            check(
                "clEnqueueNDRangeKernel",
                ffi::clEnqueueNDRangeKernel(
                    queue,
                    kernel,
                    1,
                    null(),
                    &ITEMS,
                    &GROUP,
                    0,
                    null(),
                    null_mut(),
                ),
            )?;
            check(
                "clEnqueueReadBuffer",
                ffi::clEnqueueReadBuffer(
                    queue,
                    memory,
                    ffi::CL_TRUE,
                    0,
                    bytes,
                    host,
                    0,
                    null(),
                    null_mut(),
                ),
            )?;
        }
        Ok(answers)
    }

    /// The largest group that the driver allows every kernel, if it can be asked.
    pub fn group_limit(&self, context: &driver::Context) -> Option<usize> {
        let (program, _) = self.find(context, &self.built_in(Probe::program())).ok()?;
        let kernel = program.kernel(&Probe::ManyRegisters.to_string()).ok()?;
        kernel.group_fact(self.device, ffi::CL_KERNEL_WORK_GROUP_SIZE).ok()
    }
}
