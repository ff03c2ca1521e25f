//! Plans for devices that need not be present.

use galileo_kernels::target::samples::{GROUP_MATRIX_GPU, MATRIX_GPU, PORTABLE_GPU, cpu};

use super::*;
use crate::{FftKind, FftNorm};

/// A forward transform along the first axis of `[length, columns]`, or with 0 columns of 64 rows.
fn plan(target: Target, input_type: DType, length: usize, columns: usize) -> Plan {
    let is_real = input_type.parts() == 1;
    let axis = usize::from(columns == 0);
    let with =
        |size| Layout::row_major(&if columns == 0 { [64, size] } else { [size, columns] }).unwrap();
    let (input, output) = (with(length), with(if is_real { length / 2 + 1 } else { length }));
    let call = Call {
        kind: if is_real { FftKind::RealForward } else { FftKind::Forward },
        norm: FftNorm::Backward,
        axes: [axis].into_iter().collect(),
        lengths: [length].into_iter().collect(),
        used_shape: input.shape.clone(),
        input_type,
        shape: output.shape.clone(),
        dtype: input_type.to_complex(),
    };
    Plan::new(&Problem { call, input, output, is_in_place: false, target })
}

fn kernels(plan: &Plan) -> Vec<String> {
    plan.steps().map(|step| Kernel::Fft(step.variant, plan.dtype).name()).collect()
}

#[test]
fn every_step_fits_its_device() {
    let smooth = [3, 5, 7, 11, 13_usize]
        .into_iter()
        .flat_map(|p| (1..19).filter_map(move |e| p.checked_pow(e)));
    let others = (0..30).flat_map(|bits| [1 << bits, (1 << bits) + 1, 3 << bits >> 1]);
    let lengths: Vec<_> = smooth.chain(others).filter(|&length| length <= 1 << 29).collect();
    for target in [
        GROUP_MATRIX_GPU,
        MATRIX_GPU,
        PORTABLE_GPU,
        cpu(16, 4, 32 << 10),
        cpu(32, 4, 512 << 10),
        cpu(64, 4, 256 << 10),
    ] {
        for (dtype, columns) in
            [(DType::Complex64, 0), (DType::Complex128, 40), (DType::F16, 1), (DType::F64, 0)]
        {
            for &length in &lengths {
                let plan = plan(target, dtype, length, columns);
                assert!(plan.programs().all(|program| program.runs_on(&target)));
                for step in plan.steps() {
                    assert!(
                        step.local_bytes <= target.local_bytes
                            && step.grid.group_size <= target.max_group
                    );
                    assert!(step.grid.groups > 0, "{target:?} {dtype} {length}");
                }
            }
        }
    }
}

#[test]
fn only_large_local_memory_holds_the_longest_rows() {
    let on = |target| kernels(&plan(target, DType::Complex64, 1 << 14, 0));
    assert_eq!(on(GROUP_MATRIX_GPU), ["fft_rows_16384"]);
    assert_eq!(on(MATRIX_GPU), ["fft_transposing_128", "fft_columns_128"]);
}

#[test]
fn a_short_prime_takes_one_launch_and_no_scratch() {
    let prime = plan(PORTABLE_GPU, DType::Complex64, 1009, 0);
    assert_eq!((kernels(&prime), prime.scratch_bytes()), (vec!["fft_chirp_2048".into()], 0));
    for (length, columns, is_wide) in [(1009, 0, 0), (1009, 40, 0), (1009, 1, 1), (8191, 0, 1)] {
        let prime = plan(cpu(64, 4, 1 << 20), DType::Complex64, length, columns);
        let steps: Vec<_> = prime.steps().map(|it| (it.job.convolves, it.job.is_wide)).collect();
        assert_eq!((steps, prime.scratch_bytes()), (vec![(1, is_wide)], 0), "{length} {columns}");
    }
}

#[test]
fn real_transforms_have_about_half_the_butterflies() {
    let work = |dtype, length| -> i64 {
        let plan = plan(GROUP_MATRIX_GPU, dtype, length, 1);
        let scheduled = plan.steps().filter(|step| step.job.passes > 0);
        let of_line =
            |job: &Job| job.pass.iter().map(|pass| i64::from(pass.count * pass.radix)).sum::<i64>();
        scheduled.map(|step| step.job.line_count * of_line(&step.job)).sum()
    };
    for length in [60_060, 45_045] {
        let (real, complex) = (work(DType::F32, length), work(DType::Complex64, length));
        assert!(0 < real && 3 * real < 2 * complex, "{length}: {real} of {complex}");
    }
}
