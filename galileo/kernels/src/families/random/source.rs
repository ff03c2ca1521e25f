//! Puts the source of each program of random kernels together.

use super::{Group, Sampler, lanes};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Kind, Target};

pub(super) fn source(group: Group, dtype: DType, target: &Target) -> Source {
    let mut source = Source::of_packets(target, dtype, dtype, lanes(target.kernel_variant));
    source.define(&[("GROUP", &target.group())]);
    source.include(match group {
        Group::Rejection => "random/cl/rejection.cl",
        Group::Common if dtype.kind() == Kind::Float => "random/cl/continuous.cl",
        Group::Common => "random/cl/integers.cl",
    });
    for sampler in Sampler::kernels(group, dtype, target) {
        let skeleton = match target.is_cpu() {
            _ if sampler.is_per_element() => "random/cl/each.cl",
            true => "random/cl/cpu.cl",
            false => "random/cl/gpu.cl",
        };
        let draw = format!("draw_{}", <&str>::from(sampler));
        source.instantiate(skeleton, &[("NAME", &sampler.kernel_name(dtype)), ("DRAW", &draw)]);
    }
    source
}
