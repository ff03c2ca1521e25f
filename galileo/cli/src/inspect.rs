//! `galileo inspect`

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, value_parser};
use galileo::{Parameter, ParameterKind, Signature};
use galileo_kernels::module::{Group, ModuleFile};

use crate::Outcome;

pub fn command() -> Command {
    let module = Arg::new("module").value_name("MODULE").value_parser(value_parser!(PathBuf));
    Command::new("inspect")
        .about("Show a module's targets, kernels and arguments")
        .arg(module.required(true))
}

fn sides(group: &Group) -> String {
    group.map(|side| side.to_string()).join("x")
}

fn cells(parameter: &Parameter) -> [String; 5] {
    let access = match parameter.kind {
        ParameterKind::Pointer | ParameterKind::View if parameter.is_const => ", read-only",
        _ => "",
    };
    [
        parameter.name.clone(),
        format!("{}{access}", parameter.kind),
        parameter.type_name.clone(),
        parameter.size.to_string(),
        parameter.alignment.to_string(),
    ]
}

fn parameter_table(kernel: &Signature) -> impl Iterator<Item = String> {
    let head = ["argument", "kind", "type", "size", "alignment"].map(String::from);
    let rows: Vec<_> = [head].into_iter().chain(kernel.parameters.iter().map(cells)).collect();
    let [a, b, c] = [0, 1, 2].map(|i| rows.iter().map(|row| row[i].len()).max().unwrap_or(0));
    rows.into_iter().map(move |[name, kind, type_name, size, alignment]| {
        format!("  {name:a$}  {kind:b$}  {type_name:c$}  {size:>4}  {alignment:>9}")
    })
}

pub fn run(given: &ArgMatches) -> Outcome {
    let path: &PathBuf = given.get_one("module").expect("it is required");
    let module = ModuleFile::read(path)
        .map_err(|cause| format!("cannot load the module {}: {cause}", path.display()))?;
    let groups: Vec<_> = module.groups.iter().map(sides).collect();
    let mut lines = vec![
        format!("format    {}, calling convention {}", ModuleFile::FORMAT, ModuleFile::CONVENTION),
        format!("compiler  Galileo {}, -O{}", module.compiler, module.optimization),
        format!("groups    {} (ready for PoCL)", groups.join(", ")),
    ];
    for (i, target) in module.targets.iter().enumerate() {
        let binaries = module.instances.iter().filter_map(|instance| instance.binaries[i].as_ref());
        let bytes: u64 = binaries.map(|binary| binary.bytes).sum();
        lines.push(format!("target    {}, {bytes} bytes", target.name));
    }
    let bytes: u64 = module.instances.iter().map(|instance| instance.source.bytes).sum();
    lines.push(format!("source    {bytes} bytes, for any other device"));
    for instance in &module.instances {
        for kernel in &instance.kernels {
            let mut title = format!("\nkernel {}", kernel.name);
            title.extend(instance.dtype.map(|dtype| format!(", T = {dtype}")));
            title.extend(
                kernel.required_group.map(|group| format!(", groups of {}", sides(&group))),
            );
            lines.push(title);
            lines.extend(parameter_table(kernel));
        }
    }
    crate::print(&(lines.join("\n") + "\n"));
    Ok(())
}
