//! Every kernel, and the program that holds it. This is the one list of the families.

use std::fmt;

use crate::arguments::Layout;
use crate::family::Family;
use crate::{DType, Features, KernelVariant, Target, families};

/// Makes the types that stand for a kernel or a program of any family, and hands each of their
/// methods to that family.
macro_rules! list_families {
    ($($name:ident($family:ty),)+) => {
        /// One kernel, with the type that it computes in.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Kernel {
            $($name($family, DType),)+
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        enum Group {
            $($name(<$family as Family>::Group),)+
        }

        impl Kernel {
            /// The program that holds this kernel.
            pub fn program(self) -> Program {
                match self {
                    $(Self::$name(own, dtype) => {
                        Program { group: Group::$name(own.group()), dtype }
                    })+
                }
            }

            /// Its name inside that program. Ops that share a kernel have the same name.
            pub fn name(self) -> String {
                match self {
                    $(Self::$name(own, dtype) => own.kernel_name(dtype),)+
                }
            }
        }

        impl Program {
            /// Every program that any device has.
            pub fn all() -> impl Iterator<Item = Self> {
                std::iter::empty()$(.chain(
                    <$family>::programs()
                        .map(|(own, dtype)| Self { group: Group::$name(own), dtype }),
                ))+
            }

            /// The word that selects it in `GALILEO_KERNELS`.
            pub fn selector(self) -> &'static str {
                match self.group {
                    $(Group::$name(own) => <$family>::selector(own),)+
                }
            }

            /// Whether tensors of `dtype` use it.
            pub fn serves(self, dtype: DType) -> bool {
                match self.group {
                    $(Group::$name(own) => <$family>::serves(own, self.dtype, dtype),)+
                }
            }

            /// The structs that the kernels of its family take.
            pub fn arguments(self) -> &'static [Layout] {
                match self.group {
                    $(Group::$name(_) => <$family>::ARGUMENTS,)+
                }
            }

            /// The features that it needs, or `None` if `kernel_variant` lacks it.
            pub fn requirements(self, kernel_variant: KernelVariant) -> Option<Features> {
                let target = &Target::baseline(kernel_variant);
                match self.group {
                    $(Group::$name(own) => <$family>::requirements(own, self.dtype, target),)+
                }
            }

            /// Its kernels in `kernel_variant`.
            pub fn kernels(self, kernel_variant: KernelVariant) -> Vec<Kernel> {
                let (dtype, target) = (self.dtype, &Target::baseline(kernel_variant));
                match self.group {
                    $(Group::$name(own) => {
                        let kernels = <$family>::kernels(own, dtype, target).into_iter();
                        kernels.map(|kernel| Kernel::$name(kernel, dtype)).collect()
                    })+
                }
            }

            /// Its OpenCL C source in `kernel_variant`, for a device with or without `fp64`.
            pub fn source(self, kernel_variant: KernelVariant, fp64: bool) -> String {
                let target = &Target::baseline(kernel_variant).with(Features::FP64.when(fp64));
                match self.group {
                    $(Group::$name(own) => <$family>::source(own, self.dtype, target).finish(),)+
                }
            }
        }

        impl fmt::Display for Program {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&match self.group {
                    $(Group::$name(own) => <$family>::program_name(own, self.dtype),)+
                })
            }
        }
    };
}

list_families! {
    Elementwise(families::elementwise::Instance),
    Reduce(families::reduce::Instance),
    Sort(families::sort::Instance),
    Compact(families::compact::Instance),
    Scatter(families::scatter::Instance),
    Fusion(families::fusion::Interpreter),
    Fft(families::fft::Variant),
    Filter(families::filter::Instance),
    Matmul(families::matmul::Variant),
    Residues(families::residues::Step),
    Random(families::random::Sampler),
    Normalize(families::normalize::Instance),
    Linalg(families::linalg::Routine),
    Probe(families::probe::Probe),
}

/// One group of a family's kernels for one type: the unit that is compiled, stored and loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    group: Group,
    /// The type that it computes in. Copies go by width: see [`families::elementwise::copied_as`].
    pub dtype: DType,
}

impl Program {
    /// Whether `target` has it.
    pub fn runs_on(self, target: &Target) -> bool {
        self.requirements(target.kernel_variant).is_some_and(|needed| target.has(needed))
    }

    /// Whether `target` has it only as machine code that was built ahead.
    pub fn is_native_only(self, target: &Target) -> bool {
        let needed = self.requirements(target.kernel_variant);
        needed.is_some_and(|needed| target.has(needed) && needed.is_native_only())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::target::samples::{self, GROUP_MATRIX_GPU, MATRIX_GPU, PORTABLE_GPU};

    const CPU: Target = samples::cpu(32, 4, 32 << 10);

    #[test]
    fn every_kernel_has_its_own_name_in_its_own_program() {
        for target in [CPU, PORTABLE_GPU, GROUP_MATRIX_GPU] {
            let mut names = HashSet::new();
            for program in Program::all().filter(|program| program.runs_on(&target)) {
                for kernel in program.kernels(target.kernel_variant) {
                    assert_eq!(kernel.program(), program);
                    assert!(names.insert((program.to_string(), kernel.name())), "{kernel:?}");
                }
            }
        }
    }

    #[test]
    fn cpu_kernels_stay_inside_the_build_budget() {
        let programs = Program::all().filter(|program| program.runs_on(&CPU));
        assert!(
            programs.map(|program| program.kernels(CPU.kernel_variant).len()).sum::<usize>()
                <= 1400
        );
    }

    #[test]
    fn a_program_runs_where_its_requirements_are_met() {
        let no_fp64 = Target::baseline(CPU.kernel_variant);
        let targets = [no_fp64, CPU, PORTABLE_GPU, MATRIX_GPU, GROUP_MATRIX_GPU];
        for (name, first) in [
            ("copy_128bit", 0),
            ("unary_f64", 1),
            ("fft_complex64_rows_1024", 2),
            ("matmul_f16_mma_large", 3),
            ("matmul_f16_wgmma_large", 4),
            ("fft_complex64_rows_16384", 4),
        ] {
            let program = Program::all().find(|program| program.to_string() == name).unwrap();
            for (place, target) in targets.iter().enumerate() {
                assert_eq!(program.runs_on(target), place >= first, "{name} on {place}");
            }
            assert_eq!(program.is_native_only(&GROUP_MATRIX_GPU), first == 4, "{name}");
        }
    }
}
