//! `galileo check`

mod arrays;
mod decompositions;
mod elementwise;
mod linear;
mod ordering;
mod rows;
mod speeds;

use clap::{Arg, ArgMatches, Command};
use galileo::{Context, DType, Kind, Result};
use strum::IntoEnumIterator;

use crate::{Outcome, devices, print};
use arrays::Trial;

/// A family of kernels, the types that it takes, and its cases for one type.
struct Family(&'static str, fn(DType) -> bool, fn(&mut Trial) -> Result<()>);

const FAMILIES: [Family; 13] = [
    Family("elementwise", |_| true, elementwise::all),
    Family("fusion", |it| it.kind() > Kind::Bool, elementwise::fused),
    Family("reduce", |_| true, rows::reductions),
    Family("normalize", |it| it.kind() == Kind::Float, rows::softmax),
    Family("matmul", |it| it.kind() > Kind::Bool, linear::products),
    Family("residues", |it| it == DType::F64, linear::split_product),
    Family("linalg", |it| it.kind() >= Kind::Float && it == it.computed(), decompositions::all),
    Family("fft", |it| it.kind() >= Kind::Float, linear::transforms),
    Family("filter", |it| it.kind() > Kind::Bool, linear::filters),
    Family("sort", |it| it.kind() < Kind::Complex, ordering::sorts),
    Family("compact", |_| true, ordering::masks),
    Family("scatter", |it| it.kind() > Kind::Bool, ordering::scatters),
    Family("random", |it| matches!(it, DType::U32 | DType::F32 | DType::F64), ordering::random),
];

pub fn command() -> Command {
    Command::new("check")
        .about("Compare a device's results with the host's, and print a report")
        .args([
            devices::option(),
            Arg::new("kernels")
                .long("kernels")
                .value_name("LIST")
                .help("Only these families and types, such as fft,matmul,f32, and no speeds"),
        ])
}

/// The families and the types that `list` names, or all of either if it names none.
fn select(list: &str) -> Result<(Vec<&'static Family>, Vec<DType>), String> {
    let (mut families, mut types) = (Vec::new(), Vec::new());
    for word in list.split(',').map(str::trim).filter(|word| !word.is_empty()) {
        match (FAMILIES.iter().find(|family| family.0 == word), word.parse()) {
            (Some(family), _) => families.push(family),
            (None, Ok(dtype)) => types.push(dtype),
            (None, Err(_)) => {
                let names = FAMILIES.map(|family| family.0).join(", ");
                return Err(format!("{word:?} is neither a type nor one of {names}"));
            }
        }
    }
    Ok((
        if families.is_empty() { FAMILIES.iter().collect() } else { families },
        if types.is_empty() { DType::iter().collect() } else { types },
    ))
}

/// Prints a line for `family` and one for each failure. Gives the number of cases and of failures.
fn check(context: &Context, Family(name, takes, cases): &Family, types: &[DType]) -> [usize; 2] {
    let mut trial = Trial::new(context.queue());
    let types: Vec<_> = types.iter().copied().filter(|&dtype| takes(dtype)).collect();
    for &dtype in &types {
        trial.dtype = dtype;
        if let Err(error) = cases(&mut trial) {
            trial.failures.push(format!("{dtype}: {error}"));
        }
    }
    let Trial { cases, largest_error, failures, .. } = trial;
    let verdict =
        if failures.is_empty() { "right".into() } else { format!("{} FAILED", failures.len()) };
    if cases + failures.len() > 0 {
        print(&format!(
            "{name:<12} {:>5} {cases:>6} {largest_error:>10.1} eps  {verdict}\n",
            types.len()
        ));
    }
    failures.iter().for_each(|failure| print(&format!("  {name} {failure}\n")));
    [cases, failures.len()]
}

pub fn run(given: &ArgMatches) -> Outcome {
    let list = given.get_one::<String>("kernels");
    let (families, mut types) = select(list.map_or("", String::as_str))?;
    let context = devices::open(given)?;
    types.retain(|dtype| !dtype.needs_fp64() || context.default_float() == DType::F64);

    print(&format!(
        "galileo {}\n{}",
        env!("CARGO_PKG_VERSION"),
        devices::describe(context.device(), false)
    ));
    let costs = if context.is_tuned() { "measured" } else { "built-in" };
    print(&format!("  in use    {} kernels, {costs} costs\n", context.kernel_variant()));
    print("\nfamily       types  cases  largest error\n");
    let counts: Vec<_> = families.iter().map(|family| check(&context, family, &types)).collect();
    let [cases, failures] = [0, 1].map(|i| counts.iter().map(|count| count[i]).sum::<usize>());
    let speeds = if list.is_none() { speeds::report(&context.queue()) } else { Ok(()) };

    let stats = context.program_stats();
    print(&format!(
        "\nprograms: {} embedded, {} from the disk cache, {} from intermediate code, {} from source\n",
        stats.embedded, stats.disk_cache, stats.intermediate, stats.source
    ));
    if context.distrusted_targets() > 0 {
        print("embedded binaries gave a wrong answer at their first load, and were not used\n");
    }
    match (cases, failures) {
        (0, 0) => Err("those families take none of those types on this device".into()),
        (_, 0) => {
            speeds.map(|()| print(&format!("all {cases} cases are right\n"))).map_err(Into::into)
        }
        _ => Err(format!("{failures} cases failed").into()),
    }
}
