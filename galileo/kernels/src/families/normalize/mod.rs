//! Softmax and the norms of neural networks on a GPU, for rows that fit a group's registers. Other
//! rows, and all on a CPU, go through the fusion kernels.

use strum::{Display, EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::arguments::{Layout, Number, argument_struct};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Features, Target};

/// Elements in a packet.
pub const LANES: usize = 4;

/// The most elements of a work-item.
pub const PER_THREAD: usize = 32;

/// What is computed of each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum RowOp {
    Softmax,
    LogSoftmax,
    Logsumexp,
    LayerNorm,
    RmsNorm,
}

argument_struct! {
    /// One launch. See `gpu.cl`.
    pub struct Normalizing as "normalizing" {
        pub out_first: i64,
        pub x_first: i64,
        pub weight_first: i64,
        pub bias_first: i64,
        pub rows: i64,
        pub eps: Number,
        pub length: i32,
        pub team_bits: i32,
        pub op: i32,
        pub has_weight: i32,
        pub has_bias: i32,
        pub unused: i32,
    }
}

/// A kernel for every [`RowOp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum Instance {
    /// For rows that are whole packets, and start at one.
    AlignedRows,
    /// For any others.
    UnalignedRows,
}

impl Family for Instance {
    type Group = ();

    const ARGUMENTS: &[Layout] = &[Normalizing::LAYOUT];

    fn programs() -> impl Iterator<Item = ((), DType)> {
        [DType::F16, DType::Bf16, DType::F32, DType::F64].into_iter().map(|dtype| ((), dtype))
    }

    fn group(self) {}

    fn kernel_name(self, _: DType) -> String {
        self.to_string()
    }

    fn program_name((): (), dtype: DType) -> String {
        format!("normalize_{dtype}")
    }

    fn selector((): ()) -> &'static str {
        "fusion"
    }

    fn serves((): (), dtype: DType, wanted: DType) -> bool {
        dtype == wanted
    }

    fn requirements((): (), dtype: DType, target: &Target) -> Option<Features> {
        (!target.is_cpu()).then_some(Features::for_type(dtype))
    }

    fn kernels((): (), _: DType, _: &Target) -> Vec<Self> {
        Self::iter().collect()
    }

    fn source((): (), dtype: DType, target: &Target) -> Source {
        let mut source = Source::of_packets(target, dtype, dtype.computed(), LANES);
        source.define(&[
            ("GROUP", &target.group()),
            ("PACKETS_PER_THREAD", &(PER_THREAD / LANES)),
            ("REGISTERS", &if dtype == DType::F64 { 128 } else { 80 }),
        ]);
        source.include("normalize/cl/gpu.cl");
        source
    }
}
