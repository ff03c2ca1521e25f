//! Targets by what they can do, so that any device's plans are tested on any machine.

use super::{Features, Target, cpu, nvidia, portable};

/// A CPU with `cores`, vectors of `vector_bytes` and `local_bytes` of local memory.
pub const fn cpu(vector_bytes: usize, cores: usize, local_bytes: usize) -> Target {
    let features = Features::FP64;
    Target { compute_units: cores, local_bytes, features, ..cpu::target(vector_bytes) }
}

/// A large GPU that runs the portable kernels.
pub const PORTABLE_GPU: Target = large(portable::TARGET, Features::NONE);

/// A large GPU with [`Features::MATRIX`].
pub const MATRIX_GPU: Target = large(nvidia::TARGET, Features::NONE);

/// The same with [`Features::GROUP_MATRIX`] and [`Features::LARGE_LOCAL`].
pub const GROUP_MATRIX_GPU: Target = large(nvidia::TARGET, Features::NATIVE_ONLY);

/// One whose f64 is slow, and whose matrix instructions do not speed up tf32.
pub const CONSUMER_GPU: Target = large(nvidia::GEFORCE_TARGET, Features::NONE);

/// A GPU that runs the portable kernels with small groups.
pub const SMALL_GPU: Target = large(portable::SMALL_TARGET, Features::NONE);

const fn large(baseline: Target, added: Features) -> Target {
    let features = baseline.features.with(Features::FP64).with(added);
    Target { compute_units: 132, features, ..baseline }
}
