//! Matrix products.

use bytemuck::{Pod, Zeroable};

use super::Number;
use crate::source::{Source, template};
use crate::{DType, Style};

/// The types that products compute in.
pub const TYPES: &[DType] =
    &[DType::I32, DType::F32, DType::F64, DType::Complex64, DType::Complex128];

/// The side of the squares that the GPU's packing and direct kernels work on.
pub const SQUARE: usize = 32;

/// Work-items in a group of those kernels.
pub const SQUARE_GROUP: usize = 256;

/// A matmul kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// Copies an input into the order that [`Stage::Packed`] reads.
    Pack,
    /// Multiplies packed inputs, at full speed.
    Packed,
    /// Multiplies inputs of any strides.
    Direct,
}

/// `strides` in `common.cl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Strides {
    pub offset: i64,
    pub batch: i64,
    pub across: i64,
    pub along: i64,
}

/// `product` in `common.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Product {
    pub m: i64,
    pub n: i64,
    pub k: i64,
    pub a: Strides,
    pub b: Strides,
    pub c: Strides,
    pub alpha: Number,
    pub beta: Number,
    pub reads_c: i64,
    pub block_m: i64,
    pub block_n: i64,
}

/// `packing` in `common.cl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Packing {
    pub width: i64,
    pub depth: i64,
    pub padded_width: i64,
    pub padded_depth: i64,
    pub from: Strides,
    pub panel: i64,
}

/// The register tile of the CPU kernel, and its cache blocking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuTile {
    /// Elements in a vector.
    pub lanes: usize,
    /// Rows of the tile.
    pub m: usize,
    /// Columns of the tile.
    pub n: usize,
    /// Steps along K in a slab.
    pub slab: usize,
    /// Columns of B whose slab stays in the L2 cache.
    pub block_n: usize,
    /// Columns that one work-item packs: whole panels of either input.
    pub pack_width: usize,
}

impl CpuTile {
    /// Sums fill 12 of 16 vector registers, or 24 of AVX-512's 32. An A panel takes at most half
    /// of a 32 KB L1 cache, and a block of B half of a 512 KB L2 cache.
    pub fn of(dtype: DType, vector_bytes: usize) -> Self {
        let lanes = vector_bytes / dtype.part().size();
        let vectors = if vector_bytes == 64 { 4 } else { 2 };
        let n = vectors / dtype.parts() * lanes;
        let slab = 2048 / dtype.size();
        Self { lanes, m: 6, n, slab, block_n: 128, pack_width: 192 }
    }
}

/// The tiles of the GPU kernel. `benchmark/tune_matmul.py` compares candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuTile {
    /// Rows of C for each group.
    pub m: usize,
    /// Columns of C for each group.
    pub n: usize,
    /// Steps along K in each stage.
    pub k: usize,
    /// Rows for each work-item.
    pub item_m: usize,
    /// Columns for each work-item.
    pub item_n: usize,
    /// Tiles that local memory holds at once.
    pub stages: usize,
}

impl GpuTile {
    /// The tile for `dtype` in a GPU style.
    pub fn of(dtype: DType, style: Style) -> Self {
        let (m, n, k, item_m, item_n, stages) = match (style, dtype.size()) {
            (Style::Nvidia, 4) => (128, 128, 16, 8, 8, 3),
            (Style::Nvidia, 8) => (128, 128, 8, 8, 8, 3),
            (Style::Nvidia, _) => (64, 128, 4, 4, 8, 4),
            (_, 4) => (128, 128, 8, 8, 8, 2),
            (_, 8) => (64, 128, 8, 4, 8, 2),
            _ => (64, 64, 8, 4, 4, 2),
        };
        Self { m, n, k, item_m, item_n, stages }
    }

    /// Work-items in a group.
    pub fn group(self) -> usize {
        (self.m / self.item_m) * (self.n / self.item_n)
    }
}

pub(crate) fn source(dtype: DType, style: Style) -> Source {
    let part = if dtype == DType::I32 { DType::U32 } else { dtype.part() };
    if let Style::Cpu { vector_bytes } = style {
        let tile = CpuTile::of(dtype, vector_bytes);
        let mut source = Source::of_parts(style, part, dtype.parts(), tile.lanes);
        source.define(&[
            ("TILE_M", &tile.m),
            ("TILE_N", &tile.n),
            ("SLAB", &tile.slab),
            ("PACK_WIDTH", &tile.pack_width),
            ("PACK_STEPS", &(64 / dtype.size())),
        ]);
        source.include(template!("access.cl"));
        source.include(template!("matmul/common.cl"));
        source.include(template!("matmul/cpu.cl"));
        return source;
    }

    let tile = GpuTile::of(dtype, style);
    let mut source = Source::of_parts(style, part, dtype.parts(), 1);
    source.define(&[
        ("SQUARE", &SQUARE),
        ("SQUARE_GROUP", &SQUARE_GROUP),
        ("TILE_M", &tile.m),
        ("TILE_N", &tile.n),
        ("TILE_K", &tile.k),
        ("ITEM_M", &tile.item_m),
        ("ITEM_N", &tile.item_n),
        ("STAGES", &tile.stages),
    ]);
    source.include(template!("matmul/common.cl"));
    source.include(template!("matmul/gpu.cl"));
    source.include(template!("matmul/staging.cl"));
    source.include(template!("matmul/tiled.cl"));
    source
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gpu_tiles_fit_their_style_and_divide_among_their_work_items() {
        for (style, local_bytes) in [(Style::Gpu, 32 << 10), (Style::Nvidia, 48 << 10)] {
            for &dtype in TYPES {
                let tile = GpuTile::of(dtype, style);
                assert!(tile.group() <= Style::GPU_GROUP);
                assert!(tile.stages * tile.k * (tile.m + tile.n) * dtype.size() <= local_bytes);
                for width in [tile.m, tile.n] {
                    assert_eq!(width * tile.k * dtype.size() % (16 * tile.group()), 0);
                }
            }
        }
    }

    #[test]
    fn cpu_strips_and_blocks_hold_whole_panels() {
        for vector_bytes in [16, 32, 64] {
            for &dtype in TYPES {
                let tile = CpuTile::of(dtype, vector_bytes);
                assert_eq!((tile.pack_width % tile.m, tile.pack_width % tile.n), (0, 0));
                assert_eq!(tile.block_n % tile.n, 0);
            }
        }
    }
}
