//! Puts the source of each FFT kernel together.

use std::collections::BTreeSet;

use super::{
    LARGE_LOCAL_BYTES, LINE_DIMS, MAX_PASSES, PRIMES, Variant, has_wide_radices, is_smooth, lanes,
    largest_radix, root, scheduled_registers,
};
use crate::family::Family;
use crate::source::Source;
use crate::{DType, Target};

/// Instantiates the butterfly of `radix` after those that it is made of, unless it is `known`.
fn include_butterfly(source: &mut Source, radix: usize, known: &mut BTreeSet<usize>) {
    if radix == 1 || !known.insert(radix) {
        return;
    }
    // The whole power of its least prime leaves a coprime rest. A power is split in the middle.
    let divisors = || (1..radix).filter(|&left| radix.is_multiple_of(left));
    let shares_factor = |left: usize| (2..=left).any(|d| left % d + radix / left % d == 0);
    let coprime = divisors().find(|&left| left > 1 && !shares_factor(left));
    let left = coprime.or(divisors().rfind(|&left| left * left <= radix)).unwrap_or(1);
    include_butterfly(source, left, known);
    include_butterfly(source, radix / left, known);

    let parts = (0..radix).map(|k| root(k, radix)).flat_map(|w| [w.re, w.im]);
    let roots: Vec<_> = parts.map(|part| format!("LITERAL({part:?})")).collect();
    source.instantiate(
        "fft/cl/butterfly.cl",
        &[
            ("RADIX", &radix),
            ("LEFT", &left),
            ("RIGHT", &(radix / left)),
            ("ARE_COPRIME", &u8::from(coprime.is_some())),
            ("ROOTS", &roots.join(", ")),
        ],
    );
}

fn include_scheduled(source: &mut Source, variant: Variant, dtype: DType, target: &Target) {
    let (is_cpu, kernel_variant) = (target.is_cpu(), target.kernel_variant);
    let is_wide = variant != Variant::Any && has_wide_radices(dtype, target);
    let radices = (2..=largest_radix(kernel_variant, is_wide)).filter(|&radix| is_smooth(radix));
    let radices: BTreeSet<_> = radices.chain(PRIMES).collect();
    let cases: Vec<_> = radices.iter().map(|radix| format!("each({radix})")).collect();
    source.define(&[("FOR_EACH_RADIX(each)", &cases.join(" "))]);
    let mut known = BTreeSet::new();
    if is_cpu {
        include_butterfly(source, lanes(dtype, kernel_variant), &mut known);
    }
    let pass = if is_cpu { "fft/cl/cpu_pass.cl" } else { "fft/cl/gpu_pass.cl" };
    for radix in radices {
        include_butterfly(source, radix, &mut known);
        source.instantiate(pass, &[("RADIX", &radix)]);
    }
    if is_cpu {
        return source.include("fft/cl/cpu.cl");
    }
    let fixed_bytes = if variant == Variant::AnyLarge { LARGE_LOCAL_BYTES } else { 0 };
    source.define(&[
        ("NAME", &variant.kernel_name(dtype)),
        ("REGISTERS", &scheduled_registers(dtype, is_wide)),
        ("FIXED_CELLS", &(fixed_bytes / dtype.size())),
    ]);
    source.include("fft/cl/gpu.cl");
}

pub(super) fn source(variant: Variant, dtype: DType, target: &Target) -> Source {
    let kernel_variant = target.kernel_variant;
    let mut source = Source::new(target, dtype, lanes(dtype, kernel_variant));
    source.define(&[("LINE_DIMS", &LINE_DIMS), ("MAX_PASSES", &MAX_PASSES)]);
    match variant {
        Variant::Any | Variant::AnyWide | Variant::AnyLarge => {
            include_scheduled(&mut source, variant, dtype, target)
        }
        Variant::Unfold | Variant::Chirp => {
            source.define(&[("IS_UNFOLD", &u8::from(variant == Variant::Unfold))]);
            source.include("fft/cl/pointwise.cl");
        }
        Variant::Fixed(fixed) => {
            let mut known = BTreeSet::new();
            for radix in
                fixed.shape(dtype, kernel_variant).into_iter().flat_map(|shape| shape.radices)
            {
                include_butterfly(&mut source, radix, &mut known);
            }
            fixed.instantiate(&mut source, &variant.kernel_name(dtype), dtype, kernel_variant);
        }
    }
    source
}
