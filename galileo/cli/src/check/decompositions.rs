//! Checks that the factors of a matrix multiply to it, on the host.

use galileo::{Result, Tensor};

use super::arrays::{Trial, Value, real, total};

/// The product of each square matrix of `a`, of `diagonal`, and of that of `b` or its adjoint.
fn product(
    side: usize,
    a: &[Value],
    diagonal: Option<&[Value]>,
    b: &[Value],
    is_adjoint: bool,
) -> Vec<Value> {
    let element = |at: usize| {
        let (first, i, j) = (at / (side * side) * side, at / side % side, at % side);
        total((0..side).map(|k| {
            let right = if is_adjoint {
                b[(first + j) * side + k].conj()
            } else {
                b[(first + k) * side + j]
            };
            a[(first + i) * side + k] * diagonal.map_or(real(1), |it| it[first + k]) * right
        }))
    };
    (0..a.len()).map(element).collect()
}

pub fn all(trial: &mut Trial) -> Result<()> {
    // These take one work-item each, one group each, and blocks.
    for (count, side) in [(300, 3), (2, 20), (1, 70)] {
        let (queue, shape) = (trial.queue.clone(), [count, side, side]);
        let (b, sides) = trial.input(&shape)?;
        let entry = |at: usize| {
            let (i, j) = (at / side % side, at % side);
            b[at]
                + b[at + j * side + i - i * side - j].conj()
                + if i == j { 2.0 * side as f64 + 2.0 } else { 0.0 }
        };
        let a: Vec<_> = (0..b.len()).map(entry).collect();
        let x = trial.upload(&a, &shape)?;
        let mut check = |op: &str,
                         left: &Tensor,
                         diagonal: Option<&Tensor>,
                         right: &Tensor,
                         is_adjoint,
                         expected: &[Value]| {
            let diagonal = diagonal.map(|values| trial.download(values)).transpose()?;
            let got = product(
                side,
                &trial.download(left)?,
                diagonal.as_deref(),
                &trial.download(right)?,
                is_adjoint,
            );
            // The errors of a decomposition grow with its size.
            let outcome = trial.measure(trial.dtype, &got, expected.to_vec(), side as f64);
            trial.record(&format!("{op} of {count} x {side} x {side}"), outcome);
            Result::<()>::Ok(())
        };
        let (lower, [q, r]) = (queue.cholesky(&x, false)?, queue.qr(&sides, false)?);
        let ([values, vectors], [u, sizes, vh]) =
            (queue.eigh(&x, false)?, queue.svd(&sides, false)?);
        check("cholesky", &lower, None, &lower, true, &a)?;
        check("solve", &x, None, &queue.solve(&x, &sides)?, false, &b)?;
        check("qr", &q, None, &r, false, &b)?;
        check("eigh", &vectors, Some(&values), &vectors, true, &a)?;
        check("svd", &u, Some(&sizes), &vh, false, &b)?;
    }
    Ok(())
}
