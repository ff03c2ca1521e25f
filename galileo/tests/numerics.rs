//! The composed routines and the reductions that leave elements out, as a Rust user meets them.

use galileo::{
    Context, ConvolveMode, DType, ErrorKind, Expr, Fused, MatmulOptions, PadMode, ReduceOp,
    ReduceOptions, Result, Tensor, WindowKind,
};

#[test]
fn each_into_form_may_write_a_view_of_its_input() -> Result<()> {
    let queue = Context::auto()?.queue();
    let (plain, same) = (MatmulOptions::default(), ConvolveMode::Same);
    let row = |x: &Tensor, i| x.select(0, i).expect("it has that row");
    let corner = |x: &Tensor| x.slice(0, Some(2), None, 1)?.slice(1, Some(2), None, 1);
    // Each writes to `out` a result of the shape of `x`.
    type Case<'a> = &'a dyn Fn(&Tensor, &Tensor) -> Result<()>;
    let cases: &[Case] = &[
        &|x, out| queue.einsum_into("ij,kj,kl->li", &[x, x, x], &plain, out),
        &|x, out| queue.kron_into(&corner(x)?, &corner(x)?, out),
        &|x, out| queue.gradient_into(x, 0.5, 0, 2, out),
        &|x, out| queue.gradient_into(x, &row(x, 1), 1, 1, out),
        &|x, out| queue.unwrap_into(x, 1.5, 0.0, 1, out),
        &|x, out| queue.polyval_into(&x.reshape(&[16])?, x, out),
        &|x, out| queue.vander_into(&row(x, 2), 4, false, out),
        &|x, out| queue.cov_into(x, 1.0, None, Some(&row(x, 0)), out),
        &|x, out| queue.corrcoef_into(x, out),
        &|x, out| queue.i0_into(x, out),
        &|x, out| queue.round_decimals_into(x, 1, out),
        &|x, out| queue.nan_to_num_into(x, 0.0, None, None, out),
        &|x, out| queue.isclose_into(x, 1.0, 0.5, 0.0, false, out),
        &|x, out| queue.geomspace_into(&row(x, 0), &row(x, 3), true, out),
        &|x, out| queue.pad_into(&corner(x)?, &[[1, 1]; 2], PadMode::Mean(2), out),
        &|x, out| {
            let [a, b] = [0, 1].map(|i| row(x, i));
            queue.convolve1d_into(&a, &b, same, &row(out, 0))?;
            queue.cast_into(&row(out, 0), out)
        },
        &|x, out| {
            queue.trapezoid_into(x, None, 2.0, 0, &row(out, 0))?;
            queue.cast_into(&row(out, 0), out)
        },
    ];
    for (i, case) in cases.iter().enumerate() {
        let values: Vec<_> = (1..=16_u8).map(|n| f32::from(n * 7 % 17) / 8.0).collect();
        let (x, apart) = (queue.upload(&values, &[4, 4])?, queue.empty(DType::F32, &[4, 4])?);
        let view = x.matrix_transpose()?.flip(None)?;
        case(&x, &apart)?;
        case(&x, &view)?;
        for (got, expected) in view.to_vec::<f32>()?.into_iter().zip(apart.to_vec::<f32>()?) {
            assert!((got - expected).abs() <= 1e-5 * expected.abs(), "case {i}: {got}, {expected}");
        }
    }
    Ok(())
}

#[test]
fn an_expression_skips_nan_in_the_launch_that_makes_it() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = queue.upload(&[4.0_f32, -1.0, 9.0, -4.0], &[2, 2])?;
    let rows = ReduceOptions::default().axes(&[1]).skip_nan(true);
    let fused = Fused::new(&[Expr::argument(0)
        .unary(galileo::UnaryOp::Sqrt)
        .reduce(ReduceOp::Sum, &rows)])?;
    assert_eq!(queue.launches(&fused, &[(&x).into()], &[None])?, 1);
    assert_eq!(queue.evaluate(&fused, &[(&x).into()])?[0].to_vec::<f32>()?, [2.0, 3.0]);
    Ok(())
}

#[test]
fn each_side_of_a_padding_has_its_own_mode() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = queue.upload(&[1, 2, 4], &[3])?;
    let padded = queue.pad_sides(&x, &[[2, 3]], &[[PadMode::Edge, PadMode::ReflectOdd]])?;
    assert_eq!(padded.to_vec::<i32>()?, [1, 1, 1, 2, 4, 6, 7, 8]);
    assert_eq!(queue.pad_sides(&x, &[[2, 3]], &[]).unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

#[test]
fn bad_arguments_are_refused() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = queue.window_function(WindowKind::Kaiser, 5, 2.0, DType::F32)?;
    let foreign = Context::new(queue.context().device(), &Default::default())?
        .queue()
        .upload(&[true], &[1])?;
    let (plain, scaled) = (ReduceOptions::default(), MatmulOptions::default().alpha(2));
    for (result, kind) in [
        (queue.einsum("i", &[&x], &scaled), ErrorKind::InvalidArgument),
        (queue.einsum("", &[], &MatmulOptions::default()), ErrorKind::InvalidArgument),
        (queue.geomspace(0, 1, 3, true, DType::F32), ErrorKind::InvalidArgument),
        (queue.vander(&x, usize::MAX, true), ErrorKind::Overflow),
        (queue.reduce_where(ReduceOp::Sum, &x, &foreign, &plain), ErrorKind::WrongContext),
        (queue.polyval(&foreign, &x), ErrorKind::WrongContext),
    ] {
        assert_eq!(result.unwrap_err().kind(), kind);
    }
    Ok(())
}
