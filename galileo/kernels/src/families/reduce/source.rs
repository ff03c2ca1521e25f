//! Puts the source of each reduction program together.

use super::{CPU_SLOT_WIDTH, GPU_GROUP, Group, Instance, Reducer, lanes, reducers};
use crate::family::Family;
use crate::source::Source;
use crate::target::Skeleton;
use crate::template::template;
use crate::{DType, Features, Kind, Target};

pub(super) fn source(group: Group, dtype: DType, target: &Target) -> Source {
    let default_float = if target.has(Features::FP64) { DType::F64 } else { DType::F32 };
    let first = reducers(group, dtype).next().expect("a program has kernels");
    let (computed, lanes) =
        (first.compute_type(dtype, default_float), lanes(dtype, target.kernel_variant));
    let mut source = Source::of_packets(target, dtype, computed, lanes);
    source
        .define(&[("GROUP_BITS", &GPU_GROUP.ilog2()), ("SLOT_PACKETS", &(CPU_SLOT_WIDTH / lanes))]);
    source.include_math(target, computed);
    if computed.kind() >= Kind::Float {
        source.include(template!("sums.cl"));
    }
    source.include(target.headers().registers);
    source.include(template!(families / reduce, "walk.cl"));
    source.include(template!(families / reduce, "order.cl"));

    for reducer in reducers(group, dtype) {
        let own = match reducer {
            Reducer::Sum | Reducer::Mean => template!(families / reduce, "sum.cl"),
            Reducer::Product => template!(families / reduce, "product.cl"),
            Reducer::Extreme => template!(families / reduce, "extreme.cl"),
            Reducer::Place => template!(families / reduce, "place.cl"),
            Reducer::Truth => template!(families / reduce, "truth.cl"),
            Reducer::Count => template!(families / reduce, "count.cl"),
            Reducer::Variance | Reducer::Norm => template!(families / reduce, "spread.cl"),
            Reducer::Length => template!(families / reduce, "length.cl"),
        };
        let skeleton = match target.skeleton {
            Skeleton::Cpu => template!(families / reduce, "cpu.cl"),
            Skeleton::Gpu => template!(families / reduce, "gpu.cl"),
        };
        let mut templates = vec![own];
        templates
            .extend((reducer.bins(dtype) > 1).then_some(template!(families / reduce, "bins.cl")));
        templates.extend([template!(families / reduce, "states.cl"), skeleton]);
        templates.extend(reducer.has_scan().then_some(template!(families / reduce, "scan.cl")));
        let result = reducer.result_type(dtype, default_float);
        source.undefine("FIELDS");
        source.instantiate_all(
            &templates,
            &[
                ("NAME", &Instance::Reduce(reducer).kernel_name(dtype)),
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
