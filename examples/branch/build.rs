//! Compiles the kernel for the targets in `GALILEO_TARGETS`, by default this machine's devices.

fn main() {
    galileo_compiler::ModuleBuilder::new("src/branch.cl").build("branch.gmod");
}
