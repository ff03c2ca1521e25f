use galileo_kernels::DType;
use galileo_kernels::families::matmul::{Size, TYPES};

use super::super::problem::Matrices;
use super::*;
use crate::tensor::Layout;

const CPU: Machine =
    Machine { style: Style::Cpu { vector_bytes: 32 }, cores: 16, is_hopper: false, forced: None };
const HOPPER: Machine = Machine { style: Style::Nvidia, cores: 132, is_hopper: true, forced: None };
const AMPERE: Machine = Machine { is_hopper: false, ..HOPPER };
const PORTABLE: Machine = Machine { style: Style::Gpu, ..AMPERE };

fn of_shapes(dtype: DType, shapes: [&[usize]; 3]) -> Problem {
    let [a, b, c] =
        shapes.map(|shape| Matrices::of(&Layout::row_major(shape).unwrap(), true, true));
    Problem::new(dtype, a, b, c, [false; 2])
}

fn row_major(dtype: DType, [m, n, k]: [usize; 3]) -> Problem {
    of_shapes(dtype, [&[m, k], &[k, n], &[m, n]])
}

fn planned(dtype: DType, sizes: [usize; 3], precision: Precision, machine: Machine) -> Plan {
    Plan::new(&mut row_major(dtype, sizes), precision, machine)
}

fn kernel(dtype: DType, sizes: [usize; 3], precision: Precision, machine: Machine) -> String {
    planned(dtype, sizes, precision, machine).variant.to_string()
}

#[test]
fn large_products_get_the_fastest_kernel_even_if_ragged() {
    use Precision::{Default, Split, Tf32};
    for sizes in [[4096; 3], [4001, 3999, 4003]] {
        for (dtype, precision, machine, expected) in [
            (DType::F16, Default, HOPPER, "wgmma_large"),
            (DType::U8, Split, HOPPER, "wgmma_large"),
            (DType::F32, Default, HOPPER, "tiled_large"),
            (DType::F32, Tf32, HOPPER, "wgmma_large_tf32"),
            (DType::F32, Split, HOPPER, "wgmma_medium_split"),
            (DType::F64, Tf32, HOPPER, "mma_small"),
            (DType::Bf16, Default, AMPERE, "mma_large"),
            (DType::Complex64, Tf32, AMPERE, "mma_large_tf32"),
            (DType::F32, Tf32, PORTABLE, "tiled_large"),
            (DType::F32, Split, CPU, "packed"),
        ] {
            assert_eq!(kernel(dtype, sizes, precision, machine), expected);
        }
    }
}

#[test]
fn thin_and_tiny_products_get_their_own_kernels() {
    for (sizes, on_cpu, on_gpu) in [
        ([1, 1029, 12544], "sweeps", "vector"),
        ([8192, 1, 8192], "dots", "vector"),
        ([8, 8192, 8192], "sweeps", "skinny"),
        ([8192, 5, 8192], "dots", "skinny"),
        ([4, 4, 4], "direct", "direct"),
        ([4096, 4096, 0], "direct", "direct"),
    ] {
        let kernels = [CPU, HOPPER].map(|on| kernel(DType::F32, sizes, Precision::Default, on));
        assert_eq!(kernels, [on_cpu, on_gpu]);
    }
}

#[test]
fn only_inputs_that_are_not_ready_are_copied() {
    let copied = |dtype, sizes| {
        planned(dtype, sizes, Precision::Default, HOPPER).forms.map(|form| form.is_some())
    };
    assert_eq!(copied(DType::F16, [4000, 4008, 4016]), [false, false]);
    assert_eq!(copied(DType::F16, [4001, 3999, 4000]), [false, true]);
    assert_eq!(copied(DType::I8, [4096; 3]), [false, true]);
    assert_eq!(copied(DType::F32, [4096; 3]), [true, false]);
}

#[test]
fn a_deep_product_is_shared_out_in_slices_that_take_less_room_than_its_inputs() {
    for machine in [CPU, HOPPER, PORTABLE] {
        for [m, n, k] in [[1, 1, 1 << 30], [3, 2, 1 << 20], [64, 64, 1 << 18]] {
            let plan = planned(DType::F32, [m, n, k], Precision::Default, machine);
            let slices = k.div_ceil(plan.slice);
            assert!(plan.grid.groups >= machine.cores && slices * m * n <= (m + n) * k, "{plan:?}");
        }
    }
}

#[test]
fn a_batch_that_shares_an_input_becomes_one_matrix() {
    let problem = of_shapes(DType::F32, [&[5, 6, 7, 8], &[8, 9], &[5, 6, 7, 9]]);
    assert_eq!((problem.widths, problem.matrices()), ([210, 9], 1));
    let problem = of_shapes(DType::F32, [&[7, 8], &[5, 8, 1], &[5, 7, 1]]);
    assert_eq!((problem.widths, problem.matrices()), ([7, 5], 1));
}

#[test]
fn a_column_major_output_runs_as_the_transposed_product() {
    let mut problem = row_major(DType::F32, [300, 200, 100]);
    (problem.c.across, problem.c.along) = (1, 300);
    Plan::new(&mut problem, Precision::Default, CPU);
    assert_eq!((problem.is_transposed, problem.widths, problem.c.along), (true, [200, 300], 1));
}

#[test]
fn a_forced_kernel_takes_every_size() {
    for (machine, &dtype) in
        [CPU, HOPPER].into_iter().flat_map(|on| TYPES.iter().map(move |t| (on, t)))
    {
        for method in
            Method::all().filter(|&m| Variant::from(m).is_large(dtype, machine.style).is_some())
        {
            for sizes in [[1, 1, 1], [3, 5, 1], [129, 257, 513]] {
                let forced = Machine { forced: Some(method), ..machine };
                assert_eq!(
                    planned(dtype, sizes, Precision::Default, forced).variant.method,
                    method
                );
            }
        }
    }
}

#[test]
fn what_the_copy_engine_cannot_count_goes_to_another_kernel() {
    let machine = Machine { forced: Some(Method::Wgmma(Size::Large)), ..HOPPER };
    assert!(!kernel(DType::I8, [16, 16, 1 << 31], Precision::Default, machine).contains("wgmma"));
}
