//! Finds a source's kernels and their parameters, by asking the compiler of one of its targets.
//!
//! Compilers tell each argument's name and the name of its type. What that type is, and how large,
//! comes from a second compilation, with a table of constant expressions added to the source.

use std::collections::HashMap;

use galileo_kernels::DType;
use galileo_kernels::module::{Parameter, ParameterKind, Signature};
use galileo_kernels::target::RENAME_PREFIX;

use crate::Error;
use crate::clang::{Clang, Product};
use crate::driver::{self, DeclaredArgument, DeclaredKernel, Program, Space};
use crate::tool::Settings;

pub(crate) trait Frontend {
    fn kernels(&self, source: &str) -> Result<Vec<DeclaredKernel>, Error>;

    /// The `count` numbers in the table `galileo_facts`, which `galileo_probe` copies out.
    fn facts(&self, source: &str, count: usize) -> Result<Vec<u32>, Error>;
}

pub(crate) struct Driver<'a> {
    pub context: driver::Context,
    pub device: &'a driver::Device,
}

impl Frontend for Driver<'_> {
    fn kernels(&self, source: &str) -> Result<Vec<DeclaredKernel>, Error> {
        // PoCL 7 would take the source for a later version, whose structs may hold pointers.
        let options = "-cl-std=CL1.2 -cl-kernel-arg-info";
        let (program, log) = Program::with_warnings(&self.context, self.device, source, options)?;
        // This runs in a worker, whose parent reads the warnings.
        eprintln!("{log}");
        Ok(program.declarations(self.device)?)
    }

    fn facts(&self, source: &str, count: usize) -> Result<Vec<u32>, Error> {
        let program = Program::from_source(&self.context, self.device, source, "")?;
        Ok(driver::collect(&self.context, self.device, &program.kernel("galileo_probe")?, count)?)
    }
}

/// Reads the answers from LLVM's IR.
pub(crate) struct Ir<'a>(pub &'a Clang, pub &'a Settings<'a>);

impl Ir<'_> {
    fn of(&self, source: &str) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.0.compile(source, Product::Declarations, self.1)?).into())
    }
}

/// The items of `i32 1, i32 2` or of `!"a", !"b"`.
fn items(list: &str) -> Vec<&str> {
    match list.strip_prefix("!\"").and_then(|list| list.strip_suffix('"')) {
        Some(strings) => strings.split("\", !\"").collect(),
        None => list.split(", ").filter_map(|item| item.strip_prefix("i32 ")).collect(),
    }
}

/// The kernel that a line of IR defines, given the lists of metadata by their labels.
fn kernel_of(line: &str, lists: &HashMap<&str, &str>) -> Option<DeclaredKernel> {
    let name = line.strip_prefix("define ")?.split_once('@')?.1.split_once('(')?.0;
    let list = |key: &str| {
        let label = line.split_once(&format!(" !{key} "))?.1.split(' ').next()?;
        Some(items(lists.get(label)?))
    };
    let [spaces, accesses, types, qualifiers, names] =
        ["addr_space", "access_qual", "type", "type_qual", "name"]
            .map(|key| list(&format!("kernel_arg_{key}")).unwrap_or_default());
    let argument = |i: usize| {
        Some(DeclaredArgument {
            name: (*names.get(i)?).into(),
            type_name: (*types.get(i)?).into(),
            space: match spaces[i] {
                "1" => Space::Global,
                "2" => Space::Constant,
                "3" => Space::Local,
                _ => Space::Private,
            },
            is_const: qualifiers.get(i)?.contains("const"),
            has_access: *accesses.get(i)? != "none",
        })
    };
    let sizes = |sizes: Vec<&str>| {
        sizes.iter().map(|size| size.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    list("kernel_arg_addr_space")?;
    Some(DeclaredKernel {
        name: name.into(),
        group: list("reqd_work_group_size").and_then(sizes),
        arguments: (0..spaces.len()).map(argument).collect::<Option<_>>()?,
    })
}

impl Frontend for Ir<'_> {
    fn kernels(&self, source: &str) -> Result<Vec<DeclaredKernel>, Error> {
        let ir = self.of(source)?;
        let lists = ir.lines().filter_map(|line| line.strip_suffix('}')?.split_once(" = !{"));
        let lists = lists.collect();
        Ok(ir.lines().filter_map(|line| kernel_of(line, &lists)).collect())
    }

    fn facts(&self, source: &str, count: usize) -> Result<Vec<u32>, Error> {
        let ir = self.of(source)?;
        let table = ir.lines().find_map(|line| line.strip_prefix("@galileo_facts = "));
        let list = table.and_then(|table| Some(table.split_once("] [")?.1.split_once(']')?.0));
        let facts: Vec<_> =
            items(list.unwrap_or("")).iter().filter_map(|n| n.parse().ok()).collect();
        (facts.len() == count).then_some(facts).ok_or_else(|| Error::Tool {
            tool: "clang".into(),
            output: "it gave no sizes for the kernels' arguments".into(),
        })
    }
}

/// Each type that means something to a launch: its name, its numbers and how many of them.
fn known_types() -> Vec<(String, Option<DType>, usize)> {
    use DType::*;
    let name = galileo_kernels::module::element_name;
    let mut known = vec![("sampler_t".into(), None, 1), ("galileo_layout".into(), None, 1)];
    known.extend([F16, Bf16, Complex32, Complex64, Complex128].map(|t| (name(t), Some(t), 1)));
    for dtype in [I8, I16, I32, I64, U8, U16, U32, U64, F32, F64] {
        known.push((name(dtype), Some(dtype), 1));
        known.extend([2, 3, 4, 8, 16].map(|n| (format!("{}{n}", name(dtype)), Some(dtype), n)));
    }
    known
}

/// What a type's name stands for.
#[derive(Clone, Default)]
struct Type {
    known_as: String,
    dtype: Option<DType>,
    lanes: usize,
    size: usize,
    alignment: usize,
}

/// A type that not every compiler takes in an expression.
fn type_by_name(name: &str) -> Option<Type> {
    let (dtype, lanes) = match name.strip_prefix("half") {
        _ if name == "void" || name == "sampler_t" => (None, 1),
        Some(lanes @ ("" | "2" | "3" | "4" | "8" | "16")) => {
            (Some(DType::F16), lanes.parse().unwrap_or(1_usize))
        }
        _ => return None,
    };
    let size = dtype.map_or(1, DType::size) * lanes.next_power_of_two();
    Some(Type { known_as: name.into(), dtype, lanes, size, alignment: size })
}

/// The text that follows a source so that [`Frontend::facts`] gives the numbers in `rows`.
fn table_of(macros: &str, rows: &str) -> String {
    format!(
        "\n#line 1 \"the sizes of the kernels' arguments\"\n{macros}\
         constant uint galileo_facts[] = {{\n{rows}}};\n\
         kernel void galileo_probe(global uint *galileo_out) {{\n\
         galileo_out[get_global_id(0)] = galileo_facts[get_global_id(0)];\n}}\n"
    )
}

fn probe(frontend: &dyn Frontend, source: &str, names: &[&str]) -> Result<Vec<Type>, Error> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let known = known_types();
    let place_among = |needs_fp64: bool| -> String {
        let chosen =
            (1..).zip(&known).filter(|(_, t)| t.1.is_some_and(DType::needs_fp64) == needs_fp64);
        chosen.map(|(n, t)| format!(" + {n} * __builtin_types_compatible_p(X, {})", t.0)).collect()
    };
    let row = |name| format!("sizeof({name}), __alignof__({name}), GALILEO_PLACE({name}),\n");
    let macros = format!(
        "#ifdef cl_khr_fp64\n#define GALILEO_WIDE(X) {}\n#else\n#define GALILEO_WIDE(X)\n#endif\n\
         #define GALILEO_PLACE(X) 0 {} GALILEO_WIDE(X)\n",
        place_among(true),
        place_among(false),
    );
    let table = table_of(&macros, &names.iter().map(row).collect::<String>());
    let facts = frontend.facts(&(source.to_owned() + &table), 3 * names.len())?;
    let describe = |facts: &[u32]| {
        let found = (facts[2] as usize).checked_sub(1).and_then(|place| known.get(place));
        let (known_as, dtype, lanes) = found.cloned().unwrap_or((String::new(), None, 1));
        Type { known_as, dtype, lanes, size: facts[0] as usize, alignment: facts[1] as usize }
    };
    Ok(facts.chunks(3).map(describe).collect())
}

fn pointee(argument: &DeclaredArgument) -> &str {
    argument.type_name.strip_suffix('*').unwrap_or(&argument.type_name).trim()
}

/// The name of an argument's type. One that hides a pointer in a typedef is followed.
fn probed_name(argument: &DeclaredArgument) -> String {
    if argument.space == Space::Private || argument.type_name.ends_with('*') {
        pointee(argument).into()
    } else {
        format!("__typeof__(*({})0)", argument.type_name)
    }
}

fn refusal(kernel: &DeclaredKernel, argument: &DeclaredArgument, what: &str) -> Error {
    Error::Input(format!(
        "the argument {} of the kernel {} is {what} ({}), which modules do not take",
        argument.name, kernel.name, argument.type_name
    ))
}

fn signature(kernel: &DeclaredKernel, types: &HashMap<String, Type>) -> Result<Signature, Error> {
    let mut parameters = Vec::<Parameter>::new();
    for argument in &kernel.arguments {
        let found = &types[&probed_name(argument)];
        let kind = match (argument.space, &*found.known_as) {
            (_, "sampler_t") => return Err(refusal(kernel, argument, "a sampler")),
            _ if found.size == 0 => return Err(refusal(kernel, argument, "an empty struct")),
            (Space::Private, "galileo_layout") => {
                let name = argument.name.trim_start_matches("galileo_layout_");
                let base = format!("galileo_base_{name}");
                let view = parameters.last_mut().filter(|last| last.name == base);
                let view = view.ok_or_else(|| refusal(kernel, argument, "half a GALILEO_VIEW"))?;
                (view.kind, view.name) = (ParameterKind::View, name.into());
                continue;
            }
            (Space::Global | Space::Constant, _) => ParameterKind::Pointer,
            (Space::Local, _) => ParameterKind::Local,
            _ if found.dtype.is_none() => ParameterKind::Struct,
            _ if found.lanes > 1 => ParameterKind::Vector,
            _ => ParameterKind::Scalar,
        };
        // Compilers differ in how they spell the types that are built in.
        let spelling = if found.known_as.is_empty() { pointee(argument) } else { &found.known_as };
        let mut parameter = Parameter::new(argument.name.clone(), kind, spelling.into());
        parameter.is_const = argument.space == Space::Constant
            || (argument.is_const && argument.space == Space::Global);
        Type {
            dtype: parameter.dtype,
            lanes: parameter.lanes,
            size: parameter.size,
            alignment: parameter.alignment,
            ..
        } = *found;
        parameters.push(parameter);
    }
    Ok(Signature::new(kernel.name.clone(), kernel.group, parameters))
}

/// Gives back the names in `kernels` that PoCL's macros have changed.
fn restore_names(
    frontend: &dyn Frontend,
    source: &str,
    kernels: &mut [Signature],
) -> Result<(), Error> {
    let mut names = Vec::new();
    for kernel in kernels {
        names.push(&mut kernel.name);
        names.extend(kernel.parameters.iter_mut().flat_map(|p| [&mut p.name, &mut p.type_name]));
    }
    // A type's name may follow `struct`.
    let original = |name: &str| {
        Some(name.rsplit(' ').next()?.strip_prefix(RENAME_PREFIX)?.to_owned())
            .filter(|word| word.starts_with(char::is_alphabetic))
    };
    let names: Vec<_> =
        names.into_iter().filter_map(|name| Some((original(name)?, name))).collect();
    if names.is_empty() {
        return Ok(());
    }
    let row = |(word, _): &(String, _)| format!("#ifdef {word}\n2,\n#else\n1,\n#endif\n");
    let table = table_of("", &names.iter().map(row).collect::<String>());
    let facts = frontend.facts(&(source.to_owned() + &table), names.len())?;
    for ((_, name), _) in names.into_iter().zip(facts).filter(|&(_, fact)| fact == 2) {
        *name = name.replacen(RENAME_PREFIX, "", 1);
    }
    Ok(())
}

/// The kernels in `source`, by name.
pub(crate) fn signatures(frontend: &dyn Frontend, source: &str) -> Result<Vec<Signature>, Error> {
    let kernels = frontend.kernels(source)?;
    let mut names = Vec::new();
    for kernel in &kernels {
        for argument in &kernel.arguments {
            if argument.has_access {
                return Err(refusal(kernel, argument, "an image or a pipe"));
            }
            names.push(probed_name(argument));
        }
    }
    names.sort();
    names.dedup();
    let named = names.iter().filter_map(|name| Some((name.clone(), type_by_name(name)?)));
    let mut types: HashMap<_, _> = named.collect();
    let others: Vec<_> =
        names.iter().map(String::as_str).filter(|&n| !types.contains_key(n)).collect();
    types.extend(others.iter().map(|&name| name.into()).zip(probe(frontend, source, &others)?));
    let signatures = kernels.iter().map(|kernel| signature(kernel, &types));
    let mut signatures = signatures.collect::<Result<Vec<_>, _>>()?;
    restore_names(frontend, source, &mut signatures)?;
    signatures.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(signatures)
}
