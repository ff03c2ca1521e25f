//! A device without fp64 can build every program that is not for f64 or complex128.

use std::process::Command;

use galileo_kernels::{KernelVariant, Program, Target};

fn builds(source: &str) -> Result<(), String> {
    let file = tempfile::Builder::new().suffix(".cl").tempfile().unwrap();
    std::fs::write(&file, source).unwrap();
    let flags = "-cl-std=CL1.2 -target spir64 -fsyntax-only -w -Xclang -cl-ext=-cl_khr_fp64";
    let said = Command::new("clang-19").args(flags.split(' ')).arg(file.path()).output().unwrap();
    said.status.success().then_some(()).ok_or(String::from_utf8_lossy(&said.stderr).into())
}

#[test]
#[ignore = "slow: `make test-full` runs it"]
fn no_source_hides_a_double() {
    assert!(builds("kernel void k(global float *x) { *x = (double)*x / 3; }").is_err());
    std::thread::scope(|scope| {
        for kernel_variant in [KernelVariant::Gpu, KernelVariant::Cpu { vector_bytes: 16 }] {
            scope.spawn(move || {
                for program in Program::all()
                    .filter(|program| program.runs_on(&Target::baseline(kernel_variant)))
                {
                    let built = builds(&program.source(kernel_variant, false));
                    built.unwrap_or_else(|errors| panic!("{program}, {kernel_variant}: {errors}"));
                }
            });
        }
    });
}
