//! `galileo.h`: cbindgen's view of the C API, plus the constants of the tables.

use std::error::Error;
use std::path::Path;

use galileo_kernels::{DType, Distribution, MAX_DIMS};
use strum::IntoEnumIterator;

fn distributions() -> String {
    let mut text =
        String::from("\n// The distributions of galileo_random, with their parameters.\n");
    for distribution in Distribution::iter() {
        let parameters =
            distribution.parameters().iter().map(|&(name, _, default)| match default {
                Some(value) => format!("{name} = {value}"),
                None => name.into(),
            });
        text += &format!(
            "#define GALILEO_DISTRIBUTION_{} {} /* ({}) */\n",
            <&str>::from(distribution).to_uppercase(),
            distribution as i32,
            parameters.collect::<Vec<_>>().join(", ")
        );
    }
    text
}

fn constants() -> String {
    let mut text = format!(
        "\n// The most dimensions that a tensor can have.\n#define GALILEO_MAX_DIMS {MAX_DIMS}\n"
    );
    text += "\n// Element types. A complex element is its real part, then its imaginary part.\n";
    for dtype in DType::iter() {
        text += &format!(
            "#define GALILEO_DTYPE_{} {}\n",
            dtype.to_string().to_uppercase(),
            dtype as i32
        );
    }
    text += "\n";
    for op in crate::ops() {
        let name = format!("{}_{}", op.table, op.row.name).to_uppercase();
        text += &format!("// {}\n#define GALILEO_{name} {}\n", op.row.summary, op.number);
    }
    for (table, ops) in &crate::numbers()[2..] {
        text += &format!(
            "\n// The ops of galileo_{table}, as the Python array API standard defines them.\n"
        );
        for (name, number) in ops {
            let name = format!("{table}_{}", name.trim_start_matches("cumulative_"));
            text += &format!("#define GALILEO_{} {number}\n", name.to_uppercase());
        }
    }
    text += &distributions();
    text +=
        "\n// Defined by dlpack.h.\nstruct DLManagedTensor;\nstruct DLManagedTensorVersioned;\n";
    for (table, ops) in &crate::numbers()[..3] {
        text += &format!("\n// X(name, constant) for each {table} op.\n");
        text += &format!("#define GALILEO_EACH_{}_OP(X)", table.to_uppercase());
        for (name, _) in ops {
            let constant = format!("{table}_{name}").to_uppercase();
            text += &format!(" \\\n    X({name}, GALILEO_{constant})");
        }
        text += "\n";
    }
    text.trim_end().to_owned()
}

/// What cbindgen finds in the C API's sources.
pub fn bindings(capi: &Path) -> Result<cbindgen::Bindings, Box<dyn Error>> {
    let mut config = cbindgen::Config::from_file(capi.join("cbindgen.toml"))?;
    config.after_includes = Some(constants());
    Ok(cbindgen::Builder::new().with_config(config).with_src(capi.join("src/lib.rs")).generate()?)
}

pub fn generate(bindings: &cbindgen::Bindings) -> Result<String, Box<dyn Error>> {
    let mut bytes = Vec::new();
    bindings.write(&mut bytes);
    Ok(String::from_utf8(bytes)?)
}
