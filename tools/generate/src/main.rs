//! Writes the checked-in files that follow from the op tables and the C API. With `--check`, it
//! writes nothing and fails if one of them has drifted.

mod docs;
mod header;
mod python;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use galileo_kernels::{BinaryOp, CumulativeOp, OpRow, ReduceOp, UnaryOp};
use strum::IntoEnumIterator;

/// An op of either table.
struct Op {
    /// "unary" or "binary".
    table: &'static str,
    number: i32,
    row: &'static OpRow,
}

fn ops() -> Vec<Op> {
    let unary = UnaryOp::iter().map(|op| Op { table: "unary", number: op as i32, row: op.row() });
    let binary =
        BinaryOp::iter().map(|op| Op { table: "binary", number: op as i32, row: op.row() });
    unary.chain(binary).collect()
}

/// The name and number of each op, for each of the four tables.
fn numbers() -> [(&'static str, Vec<(&'static str, i32)>); 4] {
    [
        ("unary", UnaryOp::iter().map(|op| (op.into(), op as i32)).collect()),
        ("binary", BinaryOp::iter().map(|op| (op.into(), op as i32)).collect()),
        ("reduce", ReduceOp::iter().map(|op| (op.into(), op as i32)).collect()),
        ("cumulative", CumulativeOp::iter().map(|op| (op.into(), op as i32)).collect()),
    ]
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let only_checks = env::args().nth(1).is_some_and(|flag| flag == "--check");
    let files = [
        ("include/galileo.h", header::generate(&root.join("galileo-capi"))?),
        ("python/galileo/_dtypes.py", python::dtypes()),
        ("python/galileo/_ops.py", python::functions()),
        ("python/galileo/_numbers.py", python::numbers()),
        ("docs/ops.md", docs::generate(&root.join("docs/accuracy"))?),
    ];
    for (name, text) in files {
        let path = root.join(name);
        if fs::read_to_string(&path).is_ok_and(|old| old == text) {
            continue;
        }
        if only_checks {
            return Err(format!("{name} is out of date: run `make generate`").into());
        }
        fs::write(path, text)?;
        println!("wrote {name}");
    }
    Ok(())
}
