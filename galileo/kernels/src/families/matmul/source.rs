//! Puts the source of each matrix kernel together.

use super::tiles::{CpuTile, GpuTile, SQUARE, SQUARE_GROUP, SWEPT_BYTES, THIN_ROWS, ThinTile};
use super::{Method, Precision, Size, Variant, sum_type};
use crate::source::{Source, template};
use crate::{DType, Kind, MAX_DIMS, Style};

pub(crate) fn source(variant: Variant, dtype: DType, style: Style) -> Source {
    let mut source = match (variant.method, style) {
        (Method::Packed | Method::Dots | Method::Sweeps, Style::Cpu { vector_bytes }) => {
            let lanes = CpuTile::of(dtype, vector_bytes).lanes;
            let mut source = Source::of_packets(style, dtype, sum_type(dtype), lanes);
            source.undefine("IS_NARROW");
            source
        }
        _ => of_elements(dtype, style),
    };
    let tile = variant.tile(dtype, style);
    source.define(&[
        ("KERNEL", &format!("matmul_{variant}")),
        ("BAND", &tile.map_or(1, |tile| 8 * tile.n.div_ceil(tile.m))),
        ("IS_NARROW", &u8::from(dtype.size() < sum_type(dtype).size())),
    ]);
    source.include(template!("matmul/product.cl"));

    match (variant.method, style) {
        (Method::Packed | Method::Dots | Method::Sweeps, Style::Cpu { vector_bytes }) => {
            include_cpu(&mut source, variant.method, CpuTile::of(dtype, vector_bytes));
        }
        _ => {
            source.include(template!("matmul/elements.cl"));
            if style == Style::Nvidia {
                source.include(template!("nvidia/registers.cl"));
            }
            match tile {
                Some(tile) => include_tiled(&mut source, variant, dtype, style, tile),
                None => include_untiled(&mut source, variant.method, dtype, style),
            }
        }
    }
    source
}

/// Starts a program whose values are single sums.
fn of_elements(dtype: DType, style: Style) -> Source {
    let mut source = Source::new(style, sum_type(dtype), 1);
    let is_wrapped = matches!(dtype, DType::I32 | DType::I64);
    let stored = if is_wrapped { sum_type(dtype) } else { dtype.part() };
    source.define(&[
        ("DTYPE", &dtype),
        ("BYTES", &dtype.size()),
        ("STORED_PART", &stored.facts().cl_part),
        ("MAX_DIMS", &MAX_DIMS),
    ]);
    source.include(template!("dims.cl"));
    source
}

fn include_cpu(source: &mut Source, method: Method, tile: CpuTile) {
    source.include(template!("matmul/cpu_blocks.cl"));
    let thin = [("ROWS", &THIN_ROWS as _), ("SWEPT_BYTES", &SWEPT_BYTES as _)];
    match method {
        Method::Dots => source.instantiate(template!("matmul/cpu_dots.cl"), &thin),
        Method::Sweeps => source.instantiate(template!("matmul/cpu_sweeps.cl"), &thin),
        _ => source.instantiate(
            template!("matmul/cpu_packed.cl"),
            &[
                ("TILE_M", &tile.m),
                ("TILE_N", &tile.n),
                ("BLOCK_M", &tile.block_m),
                ("BLOCK_N", &tile.block_n),
            ],
        ),
    }
}

fn include_untiled(source: &mut Source, method: Method, dtype: DType, style: Style) {
    match method {
        Method::Vector | Method::Skinny => {
            let tile = ThinTile::of(method, dtype);
            source.define(&[
                ("ROWS", &tile.rows),
                ("COLUMNS", &tile.columns),
                ("STEPS", &tile.steps),
                ("PADDING", &(16 / sum_type(dtype).size())),
                ("GROUP", &Style::GPU_GROUP),
            ]);
            source.include(template!("matmul/thin.cl"));
        }
        Method::Halve => source.instantiate_all(
            &[template!("nvidia/matmul/tf32.cl"), template!("nvidia/matmul/halve.cl")],
            &[("SQUARE", &SQUARE), ("GROUP", &SQUARE_GROUP)],
        ),
        Method::Combine => {
            let group = if matches!(style, Style::Cpu { .. }) { 1 } else { Style::GPU_GROUP };
            source.instantiate(template!("matmul/combine.cl"), &[("GROUP", &group)]);
        }
        _ => source.include(template!("matmul/direct.cl")),
    }
}

fn include_tiled(source: &mut Source, variant: Variant, dtype: DType, style: Style, tile: GpuTile) {
    let sum_bytes = sum_type(dtype).size();
    source.define(&[
        ("TILE_M", &tile.m),
        ("TILE_N", &tile.n),
        ("TILE_K", &tile.k),
        ("STAGES", &tile.stages),
        ("IS_GATHERED", &u8::from(tile.is_gathered)),
        ("NARROW_CHUNK_BYTES", &(16 / sum_bytes * dtype.size())),
    ]);
    source.include(template!("matmul/chunks.cl"));
    source.include(template!("matmul/copies.cl"));
    let Method::Tiled(size) = variant.method else {
        return include_tensor_cores(source, variant, dtype, tile);
    };
    if style == Style::Nvidia && size != Size::Small && sum_bytes == 4 {
        // 512 work-items then fit on a multiprocessor.
        source.define(&[("REGISTERS", &128)]);
    }
    source.define(&[("ITEM_M", &tile.share[0]), ("ITEM_N", &tile.share[1])]);
    source.include(template!("matmul/feeds.cl"));
    source.include(template!("matmul/tiled.cl"));
}

fn include_tensor_cores(source: &mut Source, variant: Variant, dtype: DType, tile: GpuTile) {
    // What PTX calls the sums and the inputs, and the copy engine's number for the inputs.
    let (sums, inputs, element_code) = match dtype.part() {
        DType::I8 => ("s32", "s8", 0),
        DType::F16 => ("f32", "f16", 1),
        DType::Bf16 => ("f32", "bf16", 1),
        DType::F64 => ("f64", "f64", 4),
        // The engine rounds to tf32 as it copies. The tensor cores would only drop the low bits.
        _ => ("f32", "tf32", if variant.precision == Precision::Tf32 { 11 } else { 2 }),
    };
    let (types, depth) = (format!("{sums}.{inputs}.{inputs}"), 32 / dtype.part().size());
    source.define(&[
        ("IS_TF32", &u8::from(variant.precision == Precision::Tf32)),
        ("IS_SPLIT", &u8::from(variant.precision == Precision::Split)),
        ("SUM(x)", &if dtype.kind() == Kind::Signed { "\"+r\"(x)" } else { "\"+f\"(x)" }),
    ]);
    source.include(template!("nvidia/matmul/drain.cl"));

    if matches!(variant.method, Method::Mma(_)) {
        let rows = if dtype.needs_fp64() { 8 } else { 16 };
        let instruction = format!("\"mma.sync.aligned.m{rows}n8k{depth}.row.col.{types}.{sums}\"");
        return source.instantiate_all(
            &[
                template!("nvidia/matmul/tf32.cl"),
                template!("nvidia/matmul/fragments.cl"),
                template!("nvidia/matmul/mma.cl"),
            ],
            &[
                ("INSTRUCTION", &instruction),
                ("WARP_M", &tile.share[0]),
                ("WARP_N", &tile.share[1]),
            ],
        );
    }

    let list = |each: fn(usize) -> String| (0..tile.n / 2).map(each).collect::<Vec<_>>().join(", ");
    source.define(&[
        (
            "INSTRUCTION",
            &format!("\"wgmma.mma_async.sync.aligned.m64n{}k{depth}.{types}\"", tile.n),
        ),
        ("SUM_NAMES", &format!("\"{}\"", list(|i| format!("%{i}")))),
        ("SUM_LIST(s)", &list(|i| format!("SUM(s[{i}])"))),
        ("ELEMENT_CODE", &element_code),
    ]);
    source.include(template!("nvidia/matmul/quick_drain.cl"));
    source.include(template!("nvidia/matmul/tensor_copies.cl"));
    source.include(template!("nvidia/matmul/wgmma.cl"));
}
