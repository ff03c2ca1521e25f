//! Puts the source of each matrix kernel together.

use super::tiles::{
    BATCHED_CELLS, BATCHED_SIDE, CpuTile, GpuTile, SQUARE, SQUARE_GROUP, SWEPT_BYTES, THIN_ROWS,
    ThinTile,
};
use super::{Method, Precision, Size, Variant, sum_type};
use crate::family::Family;
use crate::source::Source;
use crate::target::MatrixKernel;
use crate::{DType, Target};

pub(super) fn source(variant: Variant, dtype: DType, target: &Target) -> Source {
    let has_packets = matches!(
        variant.method,
        Method::Batched | Method::Packed | Method::GemvDot | Method::GemvAxpy
    );
    let cpu_tile = CpuTile::of(dtype, target);
    let mut source = if has_packets {
        Source::of_packets(target, dtype, sum_type(dtype), cpu_tile.lanes)
    } else {
        of_elements(dtype, target)
    };
    let tile = variant.tile(dtype, target.kernel_variant);
    source.define(&[
        ("KERNEL", &variant.kernel_name(dtype)),
        ("BAND", &tile.map_or(1, |tile| 8 * tile.n.div_ceil(tile.m))),
        ("IS_NARROW", &u8::from(dtype.size() < sum_type(dtype).size())),
    ]);
    if let Some(tile) = tile {
        define_tile(&mut source, dtype, tile);
    }

    let tile = || tile.expect("a tiled method has a tile");
    let thin = [("ROWS", &THIN_ROWS as _), ("SWEPT_BYTES", &SWEPT_BYTES as _)];
    match variant.method {
        Method::Direct => source.include("matmul/cl/direct.cl"),
        Method::Batched => {
            source.define(&[
                ("LANE_LOOP", &"UNROLL"),
                ("BATCHED_CELLS", &BATCHED_CELLS),
                ("BATCHED_SIDE", &BATCHED_SIDE),
            ]);
            source.include("matmul/cl/cpu_batched.cl");
        }
        Method::Packed => include_packed(&mut source, cpu_tile),
        Method::GemvDot => source.instantiate("matmul/cl/cpu_gemv_dot.cl", &thin),
        Method::GemvAxpy => source.instantiate("matmul/cl/cpu_gemv_axpy.cl", &thin),
        Method::Vector | Method::Skinny => include_thin(&mut source, variant.method, dtype, target),
        Method::Tiled(size) => include_register_tiles(&mut source, size, dtype, tile()),
        Method::Mma(_) | Method::MmaTiny => {
            let kernel = MatrixKernel::Subgroup { dtype, share: tile().share };
            include_matrix_kernel(&mut source, kernel, variant.precision, target);
        }
        Method::Wgmma(_) => {
            let is_tf32 = variant.precision == Precision::Tf32;
            let kernel = MatrixKernel::Group { dtype, columns: tile().n, is_tf32 };
            include_matrix_kernel(&mut source, kernel, variant.precision, target);
        }
        Method::Combine => {
            let group = target.group();
            source.instantiate("matmul/cl/combine.cl", &[("GROUP_SIZE", &group)]);
        }
        Method::SplitTf32 => {
            source.define(&[("SQUARE", &SQUARE), ("GROUP_SIZE", &SQUARE_GROUP)]);
            include_matrix_kernel(&mut source, MatrixKernel::SplitTf32, variant.precision, target);
        }
    }
    source
}

/// Starts a program whose values are single sums.
fn of_elements(dtype: DType, target: &Target) -> Source {
    let mut source = Source::new(target, sum_type(dtype), 1);
    let is_wrapped = matches!(dtype, DType::I32 | DType::I64);
    let stored = if is_wrapped { sum_type(dtype) } else { dtype.part() };
    source.define(&[
        ("DTYPE", &dtype),
        ("BYTES", &dtype.size()),
        ("STORED_PART", &stored.facts().cl_part),
    ]);
    source
}

fn include_packed(source: &mut Source, tile: CpuTile) {
    source.instantiate(
        "matmul/cl/cpu_packed.cl",
        &[
            ("TILE_M", &tile.m),
            ("TILE_N", &tile.n),
            ("BLOCK_M", &tile.block_m),
            ("BLOCK_N", &tile.block_n),
        ],
    );
}

fn include_thin(source: &mut Source, method: Method, dtype: DType, target: &Target) {
    let tile = ThinTile::of(method, dtype, target);
    source.define(&[
        ("ROWS", &tile.rows),
        ("COLUMNS", &tile.columns),
        ("STEPS", &tile.steps),
        ("PADDING", &(16 / sum_type(dtype).size())),
        ("GROUP_SIZE", &target.group()),
    ]);
    source.include("matmul/cl/thin.cl");
}

/// The parameters that all tiled kernels share.
fn define_tile(source: &mut Source, dtype: DType, tile: GpuTile) {
    source.define(&[
        ("TILE_M", &tile.m),
        ("TILE_N", &tile.n),
        ("TILE_K", &tile.k),
        ("STAGES", &tile.stages),
        ("IS_GATHERED", &u8::from(tile.is_gathered)),
        ("NARROW_CHUNK_BYTES", &(16 / sum_type(dtype).size() * dtype.size())),
    ]);
}

fn include_register_tiles(source: &mut Source, size: Size, dtype: DType, tile: GpuTile) {
    if size != Size::Small && sum_type(dtype).size() == 4 {
        // 512 work-items then fit on a multiprocessor.
        source.define(&[("REGISTERS", &128)]);
    }
    source.define(&[("ITEM_M", &tile.share[0]), ("ITEM_N", &tile.share[1])]);
    source.include("matmul/cl/tiled.cl");
}

fn include_matrix_kernel(
    source: &mut Source,
    kernel: MatrixKernel,
    precision: Precision,
    target: &Target,
) {
    source.define(&[
        ("IS_TF32", &u8::from(precision == Precision::Tf32)),
        ("IS_SPLIT", &u8::from(precision == Precision::Split)),
    ]);
    let own = target.headers().matrix.expect("a target with matrix instructions has their kernels");
    let own = own(kernel);
    own.parameters.iter().for_each(|(name, value)| source.define(&[(name, value)]));
    source.include(own.template);
}
