//! The shapes in which the matrix kernels work.

use super::{Method, Precision, Size, Variant};
use crate::{DType, Features, KernelVariant, Kind, Target};

/// The most rows that the kernels for thin products take at once.
pub const THIN_ROWS: usize = 8;

/// The bytes of sums in a task of [`Method::GemvAxpy`].
pub const SWEPT_BYTES: usize = 64 << 10;

/// The longest side of a matrix of [`Method::Batched`].
pub const BATCHED_SIDE: usize = 16;

/// The most elements that both inputs of that method have together.
pub const BATCHED_CELLS: usize = 288;

/// The side of the squares that [`Method::SplitTf32`] copies.
pub const SQUARE: usize = 32;

/// Work-items in a group of that kernel.
pub const SQUARE_GROUP: usize = 128;

/// What a work-item of the GPU's thin kernels holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThinTile {
    /// Rows of C.
    pub rows: usize,
    /// Columns of C.
    pub columns: usize,
    /// Steps along K that it loads before it uses one.
    pub steps: usize,
}

impl ThinTile {
    /// For [`Method::Vector`] or [`Method::Skinny`]. The loads take 32 registers, and the sums no
    /// more than that where they can. Integer products need more registers of their own, so they load
    /// half as much unless the compiler takes a limit.
    pub fn of(method: Method, dtype: DType, target: &Target) -> Self {
        let size = super::sum_type(dtype).size();
        let rows = if method == Method::Vector { 1 } else { THIN_ROWS };
        let columns = if rows * size > 32 { 2 } else { 4 };
        let is_tight =
            rows > 1 && dtype.kind() < Kind::Float && !target.has(Features::REGISTER_LIMIT);
        Self { rows, columns, steps: if is_tight { 64 } else { 128 } / columns / size }
    }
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
    /// The most rows in a task.
    pub block_m: usize,
    /// The most columns in a task.
    pub block_n: usize,
}

impl CpuTile {
    /// Sums fill 12 of 16 vector registers, or 24 of 32. A slab of B takes half of a
    /// 512 KB L2 cache, and all the scratch memory two thirds of the smallest usual stack, 2 MB.
    pub fn of(dtype: DType, target: &Target) -> Self {
        let sums = super::sum_type(dtype);
        let lanes = target.vector_bytes / sums.part().size();
        let vectors = target.vector_registers / 8;
        let n = vectors / sums.parts() * lanes;
        Self { lanes, m: 6, n, block_m: 1032, block_n: 1024 / sums.size() }
    }
}

/// The tile of a GPU kernel. `benchmark/tune_matmul.py` times each beside the planner's choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuTile {
    /// Rows of C for each group.
    pub m: usize,
    /// Columns of C for each group.
    pub n: usize,
    /// Steps along K in each stage.
    pub k: usize,
    /// Rows and columns for each work-item or, on tensor cores, for each warp.
    pub share: [usize; 2],
    /// Tiles that local memory holds at once.
    pub stages: usize,
    /// Work-items in a group.
    pub group: usize,
    /// Whether it reads its inputs element by element, and so takes any strides.
    pub is_gathered: bool,
}

impl Variant {
    /// Its tile, if it is a tiled GPU kernel.
    pub fn tile(self, dtype: DType, kernel_variant: KernelVariant) -> Option<GpuTile> {
        let (size, is_split) = (super::sum_type(dtype).size(), self.precision == Precision::Split);
        let target = Target::baseline(kernel_variant);
        let tile = |[m, n, k]: [usize; 3], share: [usize; 2], stages, items_in_share| {
            let group = m / share[0] * (n / share[1]) * items_in_share;
            GpuTile { m, n, k, share, stages, group, is_gathered: false }
        };
        let gathered = |sides, share| GpuTile { is_gathered: true, ..tile(sides, share, 2, 1) };
        Some(match self.method {
            Method::Tiled(Size::Small) => gathered([32, 32, 64 / size], [4, 4]),
            Method::Tiled(Size::Medium) if size == 4 => gathered([64, 64, 16], [8, 4]),
            Method::Tiled(Size::Medium) => gathered([64, 64, 64 / size], [4, 4]),
            Method::Tiled(Size::Large) => match (target.has(Features::ASYNC_COPY), size) {
                (_, 4) if dtype.size() < size => gathered([128, 128, 8], [8, 8]),
                (_, 8) if dtype.size() < size => gathered([64, 128, 4], [4, 8]),
                (true, 4) => tile([128, 128, 16], [8, 8], 3, 1),
                (true, 8) => tile([128, 128, 8], [8, 8], 3, 1),
                (_, 4) => tile([128, 128, 8], [8, 8], 2, 1),
                (_, 8) => tile([64, 128, 8], [4, 8], 2, 1),
                _ => tile([64, 64, 8], [4, 4], 2, 1),
            },
            Method::Mma(extent) => {
                // A split product needs registers for the halves, as if its sums were wider.
                let (m, n, share, stages) = match (extent, size << usize::from(is_split)) {
                    (Size::Large, 4) => (128, 128, [64, 64], 3),
                    (Size::Large, 8) => (128, 128, [64, 32], 3),
                    (Size::Large, _) => (128, 64, [32, 32], 4),
                    (_, 4 | 8) => (64, 64, [32, 32], 4),
                    _ => (64, 32, [32, 16], 4),
                };
                tile([m, n, 64 / dtype.size()], share, stages, target.subgroup_width)
            }
            Method::MmaTiny => tile([32, 64, 8], [32, 16], 6, target.subgroup_width),
            Method::Wgmma(extent) => {
                let (m, n, stages) = match extent {
                    Size::Large => (128, 256, 4),
                    Size::Medium => (128, 128, 6),
                    Size::Small => (64, 64, 6),
                };
                let workers =
                    tile([m, n, 128 / dtype.size()], [16, n], stages, target.subgroup_width);
                GpuTile { group: workers.group + target.subgroup_width, ..workers }
            }
            Method::Direct | Method::Packed | Method::GemvDot | Method::GemvAxpy => return None,
            Method::Batched => return None,
            Method::Vector | Method::Skinny | Method::Combine | Method::SplitTf32 => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{TYPES, sum_type};
    use super::*;

    #[test]
    fn portable_tiles_fit_their_variant_and_divide_among_their_work_items() {
        let targets = [KernelVariant::Gpu, KernelVariant::SmallGpu].map(Target::baseline);
        for (&dtype, target) in TYPES.iter().flat_map(|dtype| targets.map(|each| (dtype, each))) {
            let variants = Variant::all(dtype).filter(|variant| variant.runs_on(dtype, &target));
            for tile in variants.filter_map(|variant| variant.tile(dtype, target.kernel_variant)) {
                let size = sum_type(dtype).size();
                let padding = if tile.is_gathered { 32 } else { 0 };
                let bytes = tile.stages * tile.k * ((tile.m + tile.n) * size + padding);
                assert!(tile.group <= target.max_group && bytes <= target.local_bytes);
                let copied = if tile.is_gathered { size } else { 16 };
                for width in [tile.m, tile.n] {
                    assert_eq!(width * tile.k * size % (copied * tile.group), 0);
                    assert_eq!(tile.group % (width * size / copied), 0);
                }
            }
        }
    }

    #[test]
    fn cpu_blocks_hold_whole_tiles() {
        for target in KernelVariant::ALL.map(Target::baseline).iter().filter(|it| it.is_cpu()) {
            for &dtype in TYPES {
                let tile = CpuTile::of(dtype, target);
                let sums = tile.m * tile.n / tile.lanes * dtype.parts();
                assert_eq!(sums, target.vector_registers * 3 / 4);
                assert_eq!((tile.block_m % tile.m, tile.block_n % tile.n), (0, 0));
            }
        }
    }
}
