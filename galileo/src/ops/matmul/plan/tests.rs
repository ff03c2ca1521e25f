use galileo_kernels::families::elementwise::{self, Function, Skeleton};
use galileo_kernels::families::matmul::{Size, TYPES};
use galileo_kernels::target::samples::{GROUP_MATRIX_GPU, MATRIX_GPU, PORTABLE_GPU, cpu};
use galileo_kernels::{DType, Kernel};

use super::super::problem::Matrices;
use super::super::unit;
use super::*;
use crate::runtime::{Argument, Plan, Slot};
use crate::tensor::Layout;

const CPU: Target = cpu(32, 16, 32 << 10);

fn of_shapes(dtype: DType, shapes: [&[usize]; 3]) -> Problem {
    let [a, b, c] =
        shapes.map(|shape| Matrices::of(&Layout::row_major(shape).unwrap(), true, true));
    Problem::new(dtype, a, b, c, [false; 2])
}

fn row_major(dtype: DType, [m, n, k]: [usize; 3]) -> Problem {
    of_shapes(dtype, [&[m, k], &[k, n], &[m, n]])
}

fn chosen(dtype: DType, sizes: [usize; 3], precision: Precision, target: Target) -> Choice {
    Choice::new(&mut row_major(dtype, sizes), precision, None, &target)
}

fn kernel(dtype: DType, sizes: [usize; 3], precision: Precision, target: Target) -> String {
    chosen(dtype, sizes, precision, target).variant.to_string()
}

#[test]
fn large_products_get_the_fastest_kernel_even_if_ragged() {
    use Precision::{Default, Split, Tf32};
    for sizes in [[4096; 3], [4001, 3999, 4003]] {
        for (dtype, precision, target, expected) in [
            (DType::F16, Default, GROUP_MATRIX_GPU, "wgmma_large"),
            (DType::U8, Split, GROUP_MATRIX_GPU, "wgmma_large"),
            (DType::F32, Default, GROUP_MATRIX_GPU, "tiled_large"),
            (DType::F32, Tf32, GROUP_MATRIX_GPU, "wgmma_large_tf32"),
            (DType::F32, Split, GROUP_MATRIX_GPU, "wgmma_medium_split"),
            (DType::F64, Tf32, GROUP_MATRIX_GPU, "mma_small"),
            (DType::Bf16, Default, MATRIX_GPU, "mma_large"),
            (DType::Complex64, Tf32, MATRIX_GPU, "mma_large_tf32"),
            (DType::F32, Tf32, PORTABLE_GPU, "tiled_large"),
            (DType::F32, Split, CPU, "packed"),
        ] {
            assert_eq!(kernel(dtype, sizes, precision, target), expected);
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
        let kernels =
            [CPU, GROUP_MATRIX_GPU].map(|on| kernel(DType::F32, sizes, Precision::Default, on));
        assert_eq!(kernels, [on_cpu, on_gpu]);
    }
}

#[test]
fn only_inputs_that_are_not_ready_are_copied() {
    let copied = |dtype, sizes| {
        chosen(dtype, sizes, Precision::Default, GROUP_MATRIX_GPU).forms.map(|form| form.is_some())
    };
    assert_eq!(copied(DType::F16, [4000, 4008, 4016]), [false, false]);
    assert_eq!(copied(DType::F16, [4001, 3999, 4000]), [false, true]);
    assert_eq!(copied(DType::I8, [4096; 3]), [false, true]);
    assert_eq!(copied(DType::F32, [4096; 3]), [true, false]);
}

#[test]
fn a_deep_product_is_shared_out_in_slices_that_take_less_room_than_its_inputs() {
    for target in [CPU, GROUP_MATRIX_GPU, PORTABLE_GPU] {
        for [m, n, k] in [[1, 1, 1 << 30], [3, 2, 1 << 20], [64, 64, 1 << 18]] {
            let plan = chosen(DType::F32, [m, n, k], Precision::Default, target);
            let slices = k.div_ceil(plan.slice);
            assert!(
                plan.grid.groups >= target.compute_units && slices * m * n <= (m + n) * k,
                "{plan:?}"
            );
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
    (problem.c.row_stride, problem.c.column_stride) = (1, 300);
    Choice::new(&mut problem, Precision::Default, None, &CPU);
    assert_eq!(
        (problem.is_transposed, problem.widths, problem.c.column_stride),
        (true, [200, 300], 1)
    );
}

#[test]
fn a_forced_kernel_takes_every_size() {
    for (target, &dtype) in
        [CPU, GROUP_MATRIX_GPU].into_iter().flat_map(|on| TYPES.iter().map(move |t| (on, t)))
    {
        for method in Method::all().filter(|&m| Variant::from(m).runs_on(dtype, &target)) {
            for sizes in [[1, 1, 1], [3, 5, 1], [129, 257, 513]] {
                let problem = &mut row_major(dtype, sizes);
                let choice = Choice::new(problem, Precision::Default, Some(method), &target);
                assert_eq!(choice.variant.method, method);
            }
        }
    }
}

#[test]
fn what_the_copy_engine_cannot_count_goes_to_another_kernel() {
    let (problem, forced) =
        (&mut row_major(DType::I8, [16, 16, 1 << 31]), Method::Wgmma(Size::Large));
    let choice = Choice::new(problem, Precision::Default, Some(forced), &GROUP_MATRIX_GPU);
    assert!(!matches!(choice.variant.method, Method::Wgmma(_)));
}

/// Each kernel of a plan with the memory that it is given, and the bytes of the scratch.
fn launches(
    mut problem: Problem,
    variant: Variant,
    target: Target,
) -> (Vec<(Kernel, Vec<Slot>)>, Vec<usize>) {
    let choice = Choice::new(&mut problem, variant.precision, Some(variant.method), &target);
    let (dtype, mut all) = (problem.dtype, Vec::new());
    let plan = ProductPlan::new(&mut problem, &choice, (unit(dtype), None), dtype, &target);
    let slot = |argument: &Argument<Slot>| match *argument {
        Argument::Read(slot) | Argument::Write(slot) => Some(slot),
        _ => None,
    };
    plan.for_each_launch(&mut |launch| {
        all.push((launch.kernel, launch.arguments.iter().filter_map(slot).collect()));
        Ok(())
    })
    .unwrap();
    (all, plan.scratch().to_vec())
}

#[test]
fn a_transposed_product_exchanges_its_operands_and_needs_no_scratch() {
    let variant = Method::GemvDot.into();
    let (all, scratch) = launches(row_major(DType::F32, [5000, 1, 100]), variant, CPU);
    let operands = [0, 2, 1].map(Slot::Operand).to_vec();
    assert_eq!((all, scratch), (vec![(Kernel::Matmul(variant, DType::F32), operands)], vec![]));
}

#[test]
fn a_deep_split_product_splits_both_inputs_multiplies_and_combines() {
    use Slot::{Operand, Scratch};
    let variant = Variant { method: Method::Wgmma(Size::Medium), precision: Precision::Split };
    let (all, scratch) =
        launches(row_major(DType::F32, [100, 90, 50_001]), variant, GROUP_MATRIX_GPU);
    let kernel = |variant| Kernel::Matmul(variant, DType::F32);
    let expected = [
        (kernel(Method::SplitTf32.into()), vec![Scratch(0), Operand(1), Operand(1)]),
        (kernel(Method::SplitTf32.into()), vec![Scratch(1), Operand(2), Operand(2)]),
        (kernel(variant), vec![Scratch(2), Scratch(0), Scratch(1), Scratch(3)]),
        (kernel(Method::Combine.into()), vec![Operand(0), Scratch(2), Scratch(2)]),
    ];
    assert_eq!(all, expected);
    assert_eq!(scratch[..2], [100, 90].map(|width| width * 2 * 50_016 * 4));
}

#[test]
fn the_ragged_rows_of_a_packed_input_are_cleared() {
    use Slot::{Operand, Scratch};
    let variant = Method::Tiled(Size::Large).into();
    let (all, _) = launches(row_major(DType::F32, [2001, 2000, 64]), variant, GROUP_MATRIX_GPU);
    let copy = Kernel::Elementwise(
        elementwise::Instance::Map(Function::Copy, Skeleton::Strided),
        DType::U32,
    );
    let expected = [
        (copy, vec![Scratch(0), Operand(1)]),
        (copy, vec![Scratch(0)]),
        (Kernel::Matmul(variant, DType::F32), vec![Operand(0), Scratch(0), Operand(2)]),
    ];
    assert_eq!(all, expected);
}
