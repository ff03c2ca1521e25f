//! The figures in the planners' models. A "unit" is one compute unit.

use std::hash::{Hash, Hasher};
use std::ptr;

/// How a tiled matrix kernel performs.
#[derive(Clone, Copy, Debug)]
pub struct TileCost {
    /// The share of the peak rate that it reaches on a busy unit.
    pub efficiency: f64,
    /// The subgroups that make a unit busy, or 0 if one group does.
    pub busy_subgroups: f64,
    /// The cycles that a group takes to start and to end.
    pub overhead_cycles: f64,
}

impl TileCost {
    pub(super) const fn new(efficiency: f64, busy_subgroups: f64, overhead_cycles: f64) -> Self {
        Self { efficiency, busy_subgroups, overhead_cycles }
    }
}

/// What decides whether ordinary calls are fused, as the bytes that memory moves in the same time.
#[derive(Clone, Copy, Debug)]
pub struct FusionCost {
    /// One more launch, for each unit.
    pub launch_bytes: f64,
    /// An instruction, for each byte of the tile.
    pub instruction_share: f64,
    /// A load to a slot or a store from one, as a number of instructions.
    pub copy_instructions: f64,
    /// Finding the start of a row of an operand.
    pub row_bytes: f64,
}

/// What work costs on a target. Each table is a `static`, and equals only itself, so that a target
/// is a cheap key for a cache of plans.
#[derive(Debug)]
pub struct Costs {
    /// The cycles that one more launch adds.
    pub launch_cycles: f64,
    /// What memory gives a unit in a cycle.
    pub bytes_per_cycle: f64,
    /// The work-items that keep a unit's loads under way.
    pub items_per_unit: usize,
    /// The least that should be moved from one place in memory.
    pub sector_bytes: usize,
    /// How far ahead memory should be requested, for each unit.
    pub prefetch_bytes: usize,
    /// The bytes of an operand from which the copy engine repays its slower start.
    pub least_streamed_bytes: usize,
    /// The most local memory that a kernel's argument can pass.
    pub argument_local_bytes: usize,
    /// The local memory that a unit shares among its groups.
    pub unit_local_bytes: usize,
    /// A unit's multiply-adds of f32 in a cycle.
    pub f32_rate: f64,
    /// The same for 64-bit integers.
    pub i64_rate: f64,
    /// The same for the other integers.
    pub i32_rate: f64,
    /// The same for f64.
    pub f64_rate: f64,
    /// The same for f64 with matrix instructions.
    pub matrix_f64_rate: f64,
    /// The same for int8 with matrix instructions.
    pub matrix_i8_rate: f64,
    /// The same for other types with matrix instructions, times the bytes of one number.
    pub matrix_byte_rate: f64,
    /// The small, medium and large register tiles.
    pub tiled: [TileCost; 3],
    /// The small tile of [`super::Features::MATRIX`].
    pub matrix_small: TileCost,
    /// The same in f64.
    pub matrix_small_f64: TileCost,
    /// The tiny one, which only f64 has.
    pub matrix_tiny_f64: TileCost,
    /// Its large tile.
    pub matrix_large: TileCost,
    /// The small, medium and large tiles of [`super::Features::GROUP_MATRIX`].
    pub group_matrix: [TileCost; 3],
    /// The fusion kernels.
    pub fusion: FusionCost,
    /// What has been measured of the matrix kernels on this very device, if anything.
    pub samples: &'static [super::Sample],
}

impl PartialEq for Costs {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Costs {}

impl Hash for Costs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}
