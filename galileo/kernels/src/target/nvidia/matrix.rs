//! The matmul kernels for tensor cores: `mma` from Ampere on, and `wgmma` on Hopper.

use crate::target::{MatrixKernel, MatrixSource};
use crate::{DType, Kind};

pub(super) fn source(kernel: MatrixKernel) -> MatrixSource {
    match kernel {
        MatrixKernel::Subgroup { dtype, share } => mma(dtype, share),
        MatrixKernel::Group { dtype, columns, is_tf32 } => wgmma(dtype, columns, is_tf32),
        MatrixKernel::SplitTf32 => {
            MatrixSource { parameters: Vec::new(), template: "nvidia/cl/matmul/split_tf32.cl" }
        }
    }
}

/// What PTX calls the sums and the inputs, and the steps along K in one instruction.
fn operands(dtype: DType) -> (&'static str, &'static str, usize) {
    let (sums, inputs) = match dtype.part() {
        DType::I8 => ("s32", "s8"),
        DType::F16 => ("f32", "f16"),
        DType::Bf16 => ("f32", "bf16"),
        DType::F64 => ("f64", "f64"),
        _ => ("f32", "tf32"),
    };
    (sums, inputs, 32 / dtype.part().size())
}

/// The macro that makes a sum an operand of inline assembly.
fn sum_operand(dtype: DType) -> (&'static str, String) {
    ("SUM(x)", if dtype.kind() == Kind::Signed { "\"+r\"(x)" } else { "\"+f\"(x)" }.into())
}

fn mma(dtype: DType, [m, n]: [usize; 2]) -> MatrixSource {
    let (sums, inputs, depth) = operands(dtype);
    let rows = if dtype.needs_fp64() { 8 } else { 16 };
    let types = format!("{sums}.{inputs}.{inputs}.{sums}");
    MatrixSource {
        parameters: vec![
            sum_operand(dtype),
            ("INSTRUCTION", format!("\"mma.sync.aligned.m{rows}n8k{depth}.row.col.{types}\"")),
            ("WARP_M", m.to_string()),
            ("WARP_N", n.to_string()),
        ],
        template: "nvidia/cl/matmul/mma.cl",
    }
}

fn wgmma(dtype: DType, columns: usize, is_tf32: bool) -> MatrixSource {
    let (sums, inputs, depth) = operands(dtype);
    // The copy engine's number for the inputs.
    let element_code = match dtype.size() {
        1 => 0,
        2 => 1,
        // The engine rounds to tf32 as it copies. The tensor cores would only drop the low bits.
        _ if is_tf32 => 11,
        _ => 2,
    };
    let shape = format!("m64n{columns}k{depth}.{sums}.{inputs}.{inputs}");
    let list =
        |each: fn(usize) -> String| (0..columns / 2).map(each).collect::<Vec<_>>().join(", ");
    MatrixSource {
        parameters: vec![
            sum_operand(dtype),
            ("INSTRUCTION", format!("\"wgmma.mma_async.sync.aligned.{shape}\"")),
            ("SUM_NAMES", format!("\"{}\"", list(|i| format!("%{i}")))),
            ("SUM_LIST(s)", list(|i| format!("SUM(s[{i}])"))),
            ("ELEMENT_CODE", element_code.to_string()),
        ],
        template: "nvidia/cl/matmul/wgmma.cl",
    }
}
