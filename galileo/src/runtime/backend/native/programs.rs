//! The programs that are linked into the library, and the level of them that this processor runs.

use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

use galileo_compiler::platform;
use galileo_kernels::target::cpu::Level;
use galileo_kernels::{DeviceFacts, Kernel, Program};

use super::Entry;

/// Gives the entry of a program's kernel, by its place among [`Program::kernels`].
type Lookup = unsafe extern "C" fn(usize) -> Option<Entry>;

/// Each program's level and name. The levels come from worst to best.
static LINKED: &[(Level, &str, Lookup)] = include!(concat!(env!("OUT_DIR"), "/native.rs"));

/// Each level in the library, and the number of its programs.
pub fn levels() -> impl Iterator<Item = (Level, usize)> {
    LINKED.chunk_by(|a, b| a.0 == b.0).map(|rows| (rows[0].0, rows.len()))
}

/// The host's processor, with the best level in the library that it has.
pub struct BuiltInCpu {
    pub level: Level,
    pub program_count: usize,
    pub facts: DeviceFacts,
}

impl BuiltInCpu {
    /// `None` if the library has no level for this processor.
    pub fn get() -> Option<&'static Self> {
        static CPU: LazyLock<Option<BuiltInCpu>> = LazyLock::new(|| {
            let (level, program_count) = levels().filter(|it| it.0.is_supported()).last()?;
            let facts = level.facts(BuiltInCpu::cores(), platform::memory_bytes());
            Some(BuiltInCpu { level, program_count, facts })
        });
        CPU.as_ref()
    }

    /// The cores that the affinity mask and the cgroup's quota now allow this thread.
    pub fn cores() -> usize {
        thread::available_parallelism().map_or(1, NonZero::get)
    }

    fn lookup(&self, program: Program) -> Option<Lookup> {
        let name = program.to_string();
        LINKED.iter().find(|row| row.0 == self.level && row.1 == name).map(|row| row.2)
    }

    /// Whether the library was built with `program`.
    pub fn has(&self, program: Program) -> bool {
        self.lookup(program).is_some()
    }

    /// The function for `kernel`, if the library was built with its program.
    pub fn entry(&self, kernel: Kernel) -> Option<Entry> {
        let (program, name) = (kernel.program(), kernel.name());
        let kernels = program.kernels(self.level.kernel_variant());
        let place = kernels.iter().position(|other| other.name() == name)?;
        // SAFETY: the processor has this level, and the function takes any number.
        unsafe { self.lookup(program)?(place) }
    }
}
