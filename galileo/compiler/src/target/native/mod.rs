//! The CPU's programs as ordinary functions, in objects that are linked into the library.

mod entries;

use std::process::Command;

use galileo_kernels::target::cpu::{self, Level};
use galileo_kernels::{Features, Program, Target};

use crate::clang::{Clang, Product};
use crate::tool::{Settings, run};
use crate::{Error, selection};

/// The entry of `GALILEO_TARGETS` for the builder's own level.
const OWN_LEVEL: &str = "native";

const FLAGS: &[&str] = &[
    "-cl-std=CL1.2",
    "-cl-no-stdinc",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-fno-stack-protector",
    "-fno-math-errno",
];

/// Whether `entry` of `GALILEO_TARGETS` asks for functions, and not for a driver's binaries.
pub(crate) fn is_named(entry: &str) -> bool {
    entry == OWN_LEVEL || entry.parse::<Level>().is_ok()
}

/// The levels that `list` asks for, when the library is built for `triple`. An empty list asks for
/// the builder's own, if there is one. A builder of another architecture gets them all.
fn levels(list: &str, triple: &str) -> Result<Vec<Level>, Error> {
    let possible: Vec<_> = Level::all_of(triple.split('-').next().unwrap_or_default()).collect();
    let best = possible.iter().rfind(|level| level.is_supported());
    let own = best.map_or(&possible[..], std::slice::from_ref);
    let mut levels = if selection::entries(list).next().is_none() { own.to_vec() } else { vec![] };
    for entry in selection::entries(list).filter(|entry| is_named(entry)) {
        let named: Vec<_> = entry.parse().map_or(own.to_vec(), |level| vec![level]);
        if named.is_empty() || !possible.contains(&named[0]) {
            return Err(Error::WrongArchitecture { target: entry.into(), triple: triple.into() });
        }
        levels.extend(named);
    }
    levels.sort();
    levels.dedup();
    Ok(levels)
}

/// clang, set up for one level.
pub(crate) struct Toolchain {
    pub level: Level,
    clang: Clang,
    /// All that an object depends on apart from its source.
    pub identity: String,
}

impl Toolchain {
    /// One for each level in `list`. If that is empty, a lack of clang only adds to `warnings`.
    pub fn listed(
        list: &str,
        triple: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Self>, Error> {
        let found = levels(list, triple)?.into_iter().map(|level| Self::find(level, triple));
        match found.collect() {
            Err(cause @ Error::MissingTool { .. }) if selection::entries(list).next().is_none() => {
                warnings.push(format!("the CPU will need an OpenCL driver, because {cause}"));
                Ok(Vec::new())
            }
            outcome => outcome,
        }
    }

    fn find(level: Level, triple: &str) -> Result<Self, Error> {
        let mut clang = Clang::find(OWN_LEVEL, FLAGS)?;
        let mut flags = vec![format!("--target={triple}")];
        if level == Level::Aarch64 {
            // clang grants these to x86 by itself, and OpenCL's `char` is always signed.
            let extensions = "-cl-ext=+cl_khr_fp64,+cl_khr_fp16,+__cl_clang_function_pointers";
            flags.extend(["-Xclang", extensions, "-fsigned-char"].map(String::from));
        } else {
            flags.extend([format!("-march={level}"), "-mprefer-vector-width=512".into()]);
        }
        flags.extend((!triple.contains("windows")).then(|| "-fPIC".into()));
        let version = run("clang", Command::new(&clang.path).arg("--version"))?;
        let own = [cpu::builtins(), include_str!("entries.rs").into()];
        let identity = format!("{level} {FLAGS:?} {flags:?} {version} {own:?}");
        clang.flags.extend(flags.into_iter().map(Into::into));
        Ok(Self { level, clang, identity })
    }

    pub fn has(&self, program: Program) -> bool {
        program.runs_on(&Target::baseline(self.level.kernel_variant()).with(Features::FP64))
    }

    /// The function in the object of `program` that gives the entry of each of its kernels.
    pub fn symbol(&self, program: Program) -> String {
        format!("galileo_native_{:?}_{program}", self.level).to_lowercase()
    }

    /// The object of `program`, whose OpenCL C is `source`.
    pub fn compile(&self, program: Program, source: &str) -> Result<Vec<u8>, Error> {
        let text = format!(
            "#include <opencl-c-base.h>\n{}#define kernel {}\n{source}",
            cpu::builtins(),
            entries::MARKER
        );
        let expanded = self.clang.compile(&text, Product::Preprocessed, &Settings::BUILT_IN)?;
        let kernels = program.kernels(self.level.kernel_variant());
        let names: Vec<_> = kernels.into_iter().map(|kernel| kernel.name()).collect();
        let text = entries::add(&String::from_utf8_lossy(&expanded), &self.symbol(program), &names);
        self.clang.compile(&text, Product::Object, &Settings::BUILT_IN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_follow_the_list_and_the_architecture() {
        let x86 = |list| levels(list, "x86_64-unknown-linux-gnu");
        assert_eq!(x86("x86-64-v4, host,x86-64-v2,x86-64-v4").unwrap(), [Level::V2, Level::V4]);
        assert_eq!(x86("host").unwrap(), []);
        assert_eq!(x86("").unwrap(), x86("native").unwrap());
        assert!(x86("aarch64").unwrap_err().to_string().contains("x86_64-unknown-linux-gnu"));
        assert_eq!(levels("native", "aarch64-apple-darwin").unwrap(), [Level::Aarch64]);
        assert_eq!(levels("", "riscv64gc-unknown-linux-gnu").unwrap(), []);
        assert!(levels("native", "riscv64gc-unknown-linux-gnu").is_err());
    }
}
