//! Checks functions from each elementwise program, copies, and fused expressions.

use std::f64::consts::PI;

use galileo::{BinaryOp, DType, Expr, Fused, Kind, ReduceOp, ReduceOptions, Result, UnaryOp};

use super::arrays::{Trial, Value, real, total};

/// A function, the least and the greatest kind that it is checked for, and its reference.
type Case<Op, Reference> = (Op, Kind, Kind, Reference);
type OfOne = fn(Value) -> Value;
type OfTwo = fn(Value, Value) -> Value;

const UNARY: [Case<UnaryOp, OfOne>; 14] = [
    (UnaryOp::Abs, Kind::Bool, Kind::Complex, |x| real(x.norm())),
    (UnaryOp::Negative, Kind::Unsigned, Kind::Complex, |x| -x),
    (UnaryOp::Floor, Kind::Unsigned, Kind::Float, |x| real(x.re.floor())),
    (UnaryOp::Sqrt, Kind::Complex, Kind::Complex, Value::sqrt),
    (UnaryOp::Cbrt, Kind::Float, Kind::Float, |x| real(x.re.cbrt())),
    (UnaryOp::Exp, Kind::Float, Kind::Complex, Value::exp),
    (UnaryOp::Log1p, Kind::Float, Kind::Complex, |x| (x + 1.0).ln()),
    (UnaryOp::Sigmoid, Kind::Float, Kind::Float, |x| 1.0 / ((-x).exp() + 1.0)),
    (UnaryOp::Sin, Kind::Float, Kind::Complex, Value::sin),
    (UnaryOp::Tan, Kind::Float, Kind::Complex, Value::tan),
    (UnaryOp::Acos, Kind::Float, Kind::Float, |x| real(x.re.acos())),
    (UnaryOp::Tanh, Kind::Float, Kind::Complex, Value::tanh),
    (UnaryOp::Cosh, Kind::Float, Kind::Complex, Value::cosh),
    (UnaryOp::Sinc, Kind::Float, Kind::Float, |x| (x * PI).sin() / (x * PI)),
];

const BINARY: [Case<BinaryOp, OfTwo>; 10] = [
    (BinaryOp::Add, Kind::Bool, Kind::Complex, |a, b| a + b),
    (BinaryOp::Multiply, Kind::Bool, Kind::Complex, |a, b| a * b),
    (BinaryOp::Divide, Kind::Unsigned, Kind::Complex, |a, b| a / b),
    (BinaryOp::FloorDivide, Kind::Unsigned, Kind::Signed, |a, b| real((a.re / b.re).floor())),
    (BinaryOp::Fmod, Kind::Unsigned, Kind::Float, |a, b| real(a.re % b.re)),
    (BinaryOp::Maximum, Kind::Bool, Kind::Float, |a, b| real(a.re.max(b.re))),
    (BinaryOp::Less, Kind::Bool, Kind::Float, |a, b| real(a.re < b.re)),
    (BinaryOp::Equal, Kind::Bool, Kind::Complex, |a, b| real(a == b)),
    (BinaryOp::BitwiseXor, Kind::Bool, Kind::Signed, |a, b| real(a.re as i32 ^ b.re as i32)),
    (BinaryOp::Atan2, Kind::Float, Kind::Float, |a, b| real(a.re.atan2(b.re))),
];

const SIDE: usize = 131;

pub fn all(trial: &mut Trial) -> Result<()> {
    let (queue, kind) = (trial.queue.clone(), trial.dtype.kind());
    let ((a, x), (b, y)) = (trial.input(&[SIDE, SIDE])?, trial.input(&[SIDE, SIDE])?);
    for (op, _, _, reference) in UNARY.into_iter().filter(|it| (it.1..=it.2).contains(&kind)) {
        trial.compare(op.row().name, queue.unary(op, &x), a.iter().copied().map(reference));
    }
    for (op, _, _, reference) in BINARY.into_iter().filter(|it| (it.1..=it.2).contains(&kind)) {
        trial.compare(
            op.row().name,
            queue.binary(op, &x, &y),
            a.iter().zip(&b).map(|(&a, &b)| reference(a, b)),
        );
    }
    let places = || (0..SIDE * SIDE).map(|i| (i / SIDE, i % SIDE));
    let (transposed, row) = (x.matrix_transpose()?, y.select(0, 1)?);
    let sums = places().map(|(i, j)| a[j * SIDE + i] + b[SIDE + j]);
    trial.compare("add of views", queue.binary(BinaryOp::Add, &transposed, &row), sums);
    trial.compare("cast", queue.cast(&x, DType::Complex64), a.iter().copied());
    trial.compare("concat", queue.concat(&[&x, &y], Some(0)), a.iter().chain(&b).copied());

    let indices: Vec<_> = (0..SIDE).map(|_| trial.draw(SIDE) as i64).collect();
    let taken = places().map(|(i, j)| a[i * SIDE + indices[j] as usize]);
    trial.compare("take", queue.take(&x, &queue.upload(&indices, &[SIDE])?, 1), taken);
    Ok(())
}

pub fn fused(trial: &mut Trial) -> Result<()> {
    let ((a, x), (b, y)) = (trial.input(&[SIDE, SIDE])?, trial.input(&[SIDE])?);
    let expected: Vec<_> = a.iter().zip(b.iter().cycle()).map(|(a, b)| a * b + a).collect();
    let [p, q] = Expr::arguments();
    let value = p.binary(BinaryOp::Multiply, q).binary(BinaryOp::Add, p.clone());
    let mut outputs = vec![value.clone()];
    // The sums of narrower types would be of values that have wrapped or been rounded.
    if trial.dtype.part().size() >= 4 {
        outputs.push(value.reduce(ReduceOp::Sum, &ReduceOptions::default().axes(&[1])));
    }
    let sums = expected.chunks(SIDE).map(|row| total(row.iter().copied())).collect();
    let results = trial.queue.evaluate(&Fused::new(&outputs)?, &[(&x).into(), (&y).into()])?;
    for (got, (case, expected)) in
        results.into_iter().zip([("x * y + x", expected), ("its sums", sums)])
    {
        trial.compare(case, Ok(got), expected);
    }
    Ok(())
}
