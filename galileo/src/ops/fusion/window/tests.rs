use galileo_kernels::families::elementwise::Function;
use galileo_kernels::families::fusion::TYPES;
use galileo_kernels::target::samples::{PORTABLE_GPU, cpu};
use galileo_kernels::{BinaryOp, DType, Target};

use super::list::{Fit, Input, List, View};
use super::plan::Planner;
use super::recipe::Signature;
use crate::tensor::Layout;

const GPU: Target = Target { compute_units: 100, ..PORTABLE_GPU };
const CPU: Target = cpu(32, 256, 32 << 10);

/// Some f32 elements of a buffer: its number, that of its block, their offset and their count.
type Place = (usize, usize, usize, usize);

fn whole(buffer: usize, count: usize) -> Place {
    (buffer, buffer, 0, count)
}

/// The ops of each launch, for sums `[out, a, b]` after which the buffers `released` are.
fn launches(sums: &[[Place; 3]], released: &[usize], target: &Target) -> Vec<Vec<usize>> {
    let (mut list, dtype) = (List::default(), DType::F32);
    let (function, inputs) = (Function::Binary(BinaryOp::Add), [Some(dtype), Some(dtype), None]);
    let types = 1 << TYPES.iter().position(|&each| each == dtype).unwrap();
    for sum in sums {
        let [out, a, b] = sum.map(|(buffer, block, offset, count)| {
            let layout = Layout { offset, ..Layout::row_major(&[count]).unwrap() };
            list.number_of(View::new(buffer, block, dtype, &layout, &[sum[0].3]), target)
        });
        let signature = Signature { function, dtype, inputs, out: dtype };
        list.push(
            signature,
            [a, b].map(Input::View).into_iter().collect(),
            out,
            Fit { types, steps: 1 },
        );
    }
    let is_visible = |view: &View| u128::from(!released.contains(&view.buffer));
    let visible = (0..).zip(&list.views).map(|(bit, view)| is_visible(view) << bit).sum();
    let plan = Planner::plan(&list, visible, target, false);
    plan.passes.iter().map(|pass| plan.order[pass.ops.clone()].to_vec()).collect()
}

#[test]
fn a_gpu_fuses_unrelated_ops_only_while_they_are_small() {
    let sums = |count| [[0, 1, 2], [3, 4, 5]].map(|sum| sum.map(|buffer| whole(buffer, count)));
    assert_eq!(launches(&sums(1000), &[], &GPU), [[0, 1]]);
    assert_eq!(launches(&sums(1 << 26), &[], &GPU), [[0], [1]]);
}

#[test]
fn a_cut_falls_where_nothing_more_must_be_stored() {
    let [a, b, t, u, y] = [0, 1, 2, 3, 4].map(|buffer| whole(buffer, 1 << 20));
    let shifted = (1, 1, 1, 1 << 20);
    let sums = [[t, a, a], [b, t, a], [u, a, a], [y, u, shifted]];
    for target in [GPU, CPU] {
        assert_eq!(launches(&sums, &[2, 3], &target), [[0, 1], [2, 3]]);
    }
}

#[test]
fn a_smaller_op_goes_ahead_of_the_chain_that_it_interrupts() {
    let ([a, t, y], [s, u]) = ([0, 1, 2].map(|n| whole(n, 1000)), [3, 4].map(|n| whole(n, 1)));
    assert_eq!(launches(&[[t, a, a], [u, s, s], [y, t, u]], &[1], &GPU), [vec![1], vec![0, 2]]);
}

#[test]
fn a_block_that_has_changed_hands_is_not_written_under_its_readers() {
    let [a, t] = [0, 1].map(|buffer| whole(buffer, 1000));
    let sums = |offset| [[t, a, a], [(2, 0, offset, 1000), t, t]];
    assert_eq!(launches(&sums(0), &[0, 1], &GPU), [[0, 1]]);
    assert_eq!(launches(&sums(4), &[0, 1], &GPU), [[0], [1]]);
}

#[test]
fn an_op_runs_only_if_its_result_can_be_read() {
    let [a, t, y] = [0, 1, 2].map(|buffer| whole(buffer, 1000));
    assert_eq!(launches(&[[t, a, a], [y, t, a], [y, a, a]], &[1], &GPU), [[2]]);
    let half = (2, 2, 0, 500);
    assert_eq!(launches(&[[y, a, a], [half, half, half]], &[], &GPU), [[0], [1]]);
}
