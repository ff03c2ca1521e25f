//! The Rust methods that are named after the unary ops.

use galileo_kernels::UnaryOp;
use strum::IntoEnumIterator;

use crate::NOTICE;

/// One `impl` for each type that has a method `unary`.
pub fn named_ops() -> String {
    let mut text = format!(
        "//! A method for each unary op. {NOTICE}\n\n\
         use crate::{{Chain, Expr, Result, Tensor, UnaryOp}};\n\n\
         macro_rules! named_ops {{\n    ($result:ty) => {{\n"
    );
    // A tensor's `real` and `imag` are views.
    for op in UnaryOp::iter().filter(|op| !matches!(op, UnaryOp::Real | UnaryOp::Imag)) {
        let (name, summary) = (op.row().name, op.row().summary);
        text += &format!(
            "        /// {summary}\n        pub fn {name}(&self) -> $result {{ self.unary(UnaryOp::{op:?}) }}\n"
        );
    }
    text += "    };\n}\n";
    for (owner, result) in [("Tensor", "Result<Self>"), ("Chain", "Self"), ("Expr", "Self")] {
        text += &format!(
            "\n/// Each unary op by its name.\nimpl {owner} {{\n    named_ops!({result});\n}}\n"
        );
    }
    text
}
