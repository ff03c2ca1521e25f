//! Checks reductions, running sums and softmax.

use galileo::{CumulativeOp, CumulativeOptions, Kind, ReduceOp, ReduceOptions, Result};

use super::arrays::{Trial, Value, real, total};

fn variance(line: &[Value]) -> Value {
    let mean = total(line.iter().copied()) / line.len() as f64;
    total(line.iter().map(|x| real((x - mean).norm_sqr()))) / line.len() as f64
}

fn argmax(line: &[Value]) -> usize {
    (0..line.len()).fold(0, |best, i| if line[i].re > line[best].re { i } else { best })
}

pub fn reductions(trial: &mut Trial) -> Result<()> {
    let queue = trial.queue.clone();
    // Short rows, long rows, and columns take different kernels.
    for ([rows, columns], axis) in [([300, 37], 1), ([2, 70_001], 1), ([300, 37], 0)] {
        let (a, x) = trial.input(&[rows, columns])?;
        let lines: Vec<Vec<_>> = match axis {
            0 => (0..columns).map(|j| a[j..].iter().step_by(columns).copied().collect()).collect(),
            _ => a.chunks(columns).map(Vec::from).collect(),
        };
        let is_ordered = trial.dtype.kind() < Kind::Complex;
        let mut check = |op, reference: fn(&[Value]) -> Value| {
            let got = queue.reduce(op, &x, &ReduceOptions::default().axes(&[axis]));
            trial.compare(
                &format!("{op} over axis {axis} of {rows} x {columns}"),
                got,
                lines.iter().map(|line| reference(line)),
            );
        };
        check(ReduceOp::Sum, |line| total(line.iter().copied()));
        check(ReduceOp::Var, variance);
        if is_ordered {
            check(ReduceOp::Max, |line| line[argmax(line)]);
            check(ReduceOp::Argmax, |line| real(argmax(line) as f64));
        }
        let mut sums = a;
        let step = if axis == 0 { columns } else { 1 };
        for i in (step..sums.len()).filter(|i| axis == 0 || i % columns > 0) {
            sums[i] = sums[i] + sums[i - step];
        }
        let got = queue.cumulative(CumulativeOp::Sum, &x, axis, &CumulativeOptions::default());
        trial.compare(&format!("running sums over axis {axis} of {rows} x {columns}"), got, sums);
    }
    Ok(())
}

pub fn softmax(trial: &mut Trial) -> Result<()> {
    for [rows, columns] in [[300, 37], [9, 1000], [2, 20_001]] {
        let (a, x) = trial.input(&[rows, columns])?;
        let expected = a.chunks(columns).flat_map(|row| {
            let sum = total(row.iter().map(|x| x.exp()));
            row.iter().map(move |x| x.exp() / sum)
        });
        trial.compare(
            &format!("softmax of {rows} x {columns}"),
            trial.queue.softmax(&x, 1),
            expected,
        );
    }
    Ok(())
}
