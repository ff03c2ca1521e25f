//! Plans for devices that need not be present.

use galileo_kernels::families::fft::Variant;

use super::*;
use crate::{FftKind, FftNorm};

const HOPPER: Machine =
    Machine { style: Style::Nvidia, cores: 132, local_bytes: 48 << 10, is_hopper: true };
const AMPERE: Machine = Machine { is_hopper: false, ..HOPPER };
const PORTABLE: Machine = Machine { style: Style::Gpu, local_bytes: 32 << 10, ..AMPERE };

const fn cpu(vector_bytes: usize, local_bytes: usize) -> Machine {
    Machine { style: Style::Cpu { vector_bytes }, cores: 4, local_bytes, is_hopper: false }
}

/// A forward transform along the first axis of `[length, columns]`, or with 0 columns of 64 rows.
fn plan(machine: Machine, input_type: DType, length: usize, columns: usize) -> Plan {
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
    Plan::new(&Problem { call, input, output, is_in_place: false, machine })
}

fn kernels(plan: &Plan) -> Vec<String> {
    plan.steps().map(|step| step.kernel.name()).collect()
}

#[test]
fn every_step_fits_its_device() {
    let smooth = [3, 5, 7, 11, 13_usize]
        .into_iter()
        .flat_map(|p| (1..19).filter_map(move |e| p.checked_pow(e)));
    let others = (0..30).flat_map(|bits| [1 << bits, (1 << bits) + 1, 3 << bits >> 1]);
    let lengths: Vec<_> = smooth.chain(others).filter(|&length| length <= 1 << 29).collect();
    for machine in
        [HOPPER, AMPERE, PORTABLE, cpu(16, 32 << 10), cpu(32, 512 << 10), cpu(64, 256 << 10)]
    {
        for (dtype, columns) in
            [(DType::Complex64, 0), (DType::Complex128, 40), (DType::F16, 1), (DType::F64, 0)]
        {
            for &length in &lengths {
                for step in plan(machine, dtype, length, columns).steps() {
                    let max_group =
                        if machine.style == Style::Nvidia { 1024 } else { Style::GPU_GROUP };
                    assert!(step.kernel.program().suits(machine.style, true, machine.is_hopper));
                    assert!(
                        step.local_bytes <= machine.local_bytes
                            && step.grid.group_size <= max_group
                    );
                    assert!(step.grid.groups > 0, "{machine:?} {dtype} {length}");
                }
            }
        }
    }
}

#[test]
fn only_hopper_holds_the_longest_rows() {
    let on = |machine| kernels(&plan(machine, DType::Complex64, 1 << 14, 0));
    assert_eq!(on(HOPPER), ["fft_rows_16384"]);
    assert_eq!(on(AMPERE), ["fft_turning_128", "fft_columns_128"]);
}

#[test]
fn a_short_prime_takes_one_launch_and_no_scratch() {
    let prime = plan(PORTABLE, DType::Complex64, 1009, 0);
    assert_eq!((kernels(&prime), prime.scratch_bytes()), (vec!["fft_chirp_2048".into()], 0));
}

#[test]
fn real_transforms_have_about_half_the_butterflies() {
    let work = |dtype, length| -> i64 {
        let plan = plan(HOPPER, dtype, length, 1);
        let scheduled = plan
            .steps()
            .filter(|step| matches!(step.kernel, Kernel::Fft(Variant::Any | Variant::AnyLarge, _)));
        let of_line =
            |job: &Job| job.pass.iter().map(|pass| i64::from(pass.count * pass.radix)).sum::<i64>();
        scheduled.map(|step| step.job.line_count * of_line(&step.job)).sum()
    };
    for length in [60_060, 45_045] {
        let (real, complex) = (work(DType::F32, length), work(DType::Complex64, length));
        assert!(0 < real && 3 * real < 2 * complex, "{length}: {real} of {complex}");
    }
}
