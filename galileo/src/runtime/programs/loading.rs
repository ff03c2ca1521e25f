//! Which back end gives a context each built-in program.

use galileo_compiler::driver;
use galileo_kernels::{Kernel, Program};

use crate::error::error;
use crate::runtime::backend::native::{BuiltInCpu, Entry};
use crate::runtime::{Context, ProgramStats, interrupt, lock};
use crate::{Error, Result};

impl Context {
    /// Loads programs now rather than at first use. `selection` lists families and types, as in
    /// `"fft,matmul,f32"`; an empty one means all.
    pub fn warm(&self, selection: &str) -> Result<()> {
        self.refuse_forked_child()?;
        for program in Self::select(selection)? {
            interrupt::fail_if_requested()?;
            if program.is_native_only(self.target()) {
                self.loads_natively(program);
            } else if program.runs_on(self.target()) {
                self.load(program)?;
            }
        }
        Ok(())
    }

    pub(super) fn select(selection: &str) -> Result<Vec<Program>> {
        galileo_compiler::select(selection)
            .map_err(|entry| error!(InvalidArgument, "the selection has the {entry}"))
    }

    fn built_in_cpu(&self) -> Option<&'static BuiltInCpu> {
        self.0.workers.as_ref().and_then(|_| BuiltInCpu::get())
    }

    /// Whether the context runs `program` as functions.
    pub(super) fn has_linked(&self, program: Program) -> bool {
        self.built_in_cpu().is_some_and(|cpu| cpu.has(program))
    }

    pub(in crate::runtime) fn native_entry(&self, kernel: Kernel) -> Option<Entry> {
        let entry = self.built_in_cpu()?.entry(kernel)?;
        lock(&self.0.linked_in_use).insert(kernel.program());
        Some(entry)
    }

    /// `program`, as the driver has loaded it.
    pub(in crate::runtime) fn driver_program(&self, program: Program) -> Result<&driver::Program> {
        let opencl = self.opencl().map_err(|cause| {
            let message = format!("this library was built without the program {program}: {cause}");
            Error::new(cause.kind(), message)
        })?;
        opencl.programs.get(&opencl.raw, program)
    }

    pub(crate) fn load(&self, program: Program) -> Result<()> {
        if self.has_linked(program) {
            lock(&self.0.linked_in_use).insert(program);
            return Ok(());
        }
        self.driver_program(program).map(drop)
    }

    /// Whether `program`, which works only as embedded machine code, is loaded or can be.
    pub(crate) fn loads_natively(&self, program: Program) -> bool {
        self.main_driver().is_some_and(|it| it.programs.get_native(&it.raw, program).is_some())
    }

    /// Whether `program` was built ahead in a form that it may use.
    pub(crate) fn has_embedded(&self, program: Program) -> bool {
        let opencl = self.main_driver();
        opencl.map_or_else(|| self.has_linked(program), |it| it.programs.has_embedded(program))
    }

    /// Whether using `program` now would involve no compiler, not even for PTX or SPIR-V.
    pub(crate) fn has_machine_code(&self, program: Program) -> bool {
        let opencl = self.main_driver();
        opencl.map_or_else(|| self.has_linked(program), |it| it.programs.has_machine_code(program))
    }

    /// How many kinds of embedded binary have failed their probe, and are not used.
    #[doc(hidden)]
    pub fn distrusted_targets(&self) -> usize {
        self.0.opencl.get().map_or(0, |opencl| opencl.programs.distrusted())
    }

    /// The variant of the built-in kernels that it runs.
    #[doc(hidden)]
    pub fn kernel_variant(&self) -> galileo_kernels::KernelVariant {
        self.target().kernel_variant
    }

    /// Where its programs have come from.
    pub fn program_stats(&self) -> ProgramStats {
        self.drain_windows();
        let mut stats = self.0.opencl.get().map(|it| it.programs.stats()).unwrap_or_default();
        stats.embedded += lock(&self.0.linked_in_use).len() as u64;
        stats
    }
}
