//! Puts the source of each reduction program together.

use super::{CPU_SLOT_WIDTH, Group, Instance, Reducer, lanes, reducers};
use crate::family::Family;
use crate::source::Source;
use crate::target::Skeleton;
use crate::{DType, Features, Target};

pub(super) fn source(group: Group, dtype: DType, target: &Target) -> Source {
    let default_float = if target.has(Features::FP64) { DType::F64 } else { DType::F32 };
    let first = reducers(group, dtype).next().expect("a program has kernels");
    let (computed, lanes) =
        (first.compute_type(dtype, default_float), lanes(dtype, target.kernel_variant));
    let mut source = Source::of_packets(target, dtype, computed, lanes);
    source.define(&[
        ("GROUP_BITS", &target.group().ilog2()),
        ("SLOT_PACKETS", &(CPU_SLOT_WIDTH / lanes)),
    ]);

    for reducer in reducers(group, dtype) {
        let own = match reducer {
            _ if reducer.bins(dtype) > 1 => "bins.cl",
            Reducer::Sum | Reducer::Mean => "sum.cl",
            Reducer::Product => "product.cl",
            Reducer::Extreme => "extreme.cl",
            Reducer::Place => "place.cl",
            Reducer::Truth => "truth.cl",
            Reducer::Count => "count.cl",
            Reducer::Variance | Reducer::Norm => "spread.cl",
            Reducer::Length => "length.cl",
        };
        let skeleton = match target.skeleton {
            _ if reducer.has_scan(dtype) => "reduce/cl/scan.cl",
            Skeleton::Cpu => "reduce/cl/cpu.cl",
            Skeleton::Gpu => "reduce/cl/gpu.cl",
        };
        let result = reducer.result_type(dtype, default_float);
        source.undefine("FIELDS");
        source.instantiate(
            skeleton,
            &[
                ("NAME", &Instance::Reduce(reducer).kernel_name(dtype)),
                ("REDUCER", &format!("{own:?}")),
                ("HAS_CENTRE", &u8::from(matches!(reducer, Reducer::Variance | Reducer::Norm))),
                ("BINS", &reducer.bins(dtype)),
                ("IS_POWER", &u8::from(reducer == Reducer::Norm)),
                ("RESULT", &result),
                ("RESULT_BYTES", &result.size()),
                ("WIDE", &result.computed()),
                ("WIDE_BYTES", &result.computed().size()),
            ],
        );
    }
    source
}
