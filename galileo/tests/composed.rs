//! The ops that are composed of others, and the shorthands, as a Rust user meets them.

use galileo::num_complex::Complex32;
use galileo::{Context, DType, ErrorKind, MatrixNorm, MeshgridOptions, Result, Tensor};

fn counting(context: &Context, shape: &[usize]) -> Result<Tensor> {
    let count = shape.iter().product::<usize>() as i64;
    context.queue().arange(1, count + 1, 1, DType::I32)?.reshape(shape)
}

#[test]
fn each_into_form_may_write_a_view_that_overlaps_its_input() -> Result<()> {
    let context = Context::auto()?;
    let queue = context.queue();
    type Forms<'a> =
        (&'a dyn Fn(&Tensor) -> Result<Tensor>, &'a dyn Fn(&Tensor, &Tensor) -> Result<()>);
    let first = |x: &Tensor| x.slice(0, None, Some(1), 1);
    let cases: [Forms; 9] = [
        (&|x| queue.repeat(&first(x)?, 3, Some(0)), &|x, out| {
            queue.repeat_into(&first(x)?, 3, Some(0), out)
        }),
        (&|x| queue.tile(&x.select(0, 1)?, &[3, 1]), &|x, out| {
            queue.tile_into(&x.select(0, 1)?, &[3, 1], out)
        }),
        (&|x| queue.tril(x, -1), &|x, out| queue.tril_into(x, -1, out)),
        (&|x| queue.triu(x, 1), &|x, out| queue.triu_into(x, 1, out)),
        (&|x| queue.diff(x, 0, 0), &|x, out| queue.diff_into(x, 0, 0, out)),
        (&|x| queue.outer(&x.select(0, 0)?, &x.diagonal(0)?), &|x, out| {
            queue.outer_into(&x.select(0, 0)?, &x.diagonal(0)?, out)
        }),
        (&|x| queue.cross(x, &first(x)?, -1), &|x, out| queue.cross_into(x, &first(x)?, -1, out)),
        (&|x| queue.matrix_power(x, 5), &|x, out| queue.matrix_power_into(x, 5, out)),
        (&|x| queue.matrix_power(x, 0), &|x, out| queue.matrix_power_into(x, 0, out)),
    ];
    for (i, (new, into)) in cases.into_iter().enumerate() {
        let x = counting(&context, &[3, 3])?;
        let (expected, out) = (new(&x)?.to_vec::<i32>()?, x.matrix_transpose()?.flip(None)?);
        into(&x, &out)?;
        assert_eq!(out.to_vec::<i32>()?, expected, "case {i}");
    }
    Ok(())
}

#[test]
fn sums_differences_and_grids() -> Result<()> {
    let context = Context::auto()?;
    let (queue, x) = (context.queue(), counting(&context, &[2, 3])?);
    assert_eq!(queue.trace(&x, 1, None)?.item::<i64>()?, 8);
    assert_eq!(queue.diff(&x.square()?, 2, -1)?.to_vec::<i32>()?, [2, 2]);
    assert_eq!(queue.diff(&x, usize::MAX, 0)?.shape(), [0, 3]);
    let sum = queue.matrix_norm(&x.cast(DType::F32)?, MatrixNorm::MinColumnSum, true)?;
    assert_eq!((sum.shape(), sum.item::<f32>()?), (&[1, 1][..], 5.0));
    let grids =
        queue.meshgrid(&[&x.select(1, 0)?, &x.select(0, 0)?], &MeshgridOptions::default())?;
    assert_eq!(grids[0].to_vec::<i32>()?, [1, 4, 1, 4, 1, 4]);
    assert!(!grids[0].may_share_memory(&x));
    assert_eq!(queue.tile(&x, &[usize::MAX, 1]).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(x.moveaxis(&[0, 0], &[0, 1]).unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

#[test]
fn shorthands_and_text() -> Result<()> {
    let context = Context::auto()?;
    let mut values = [0_i32; 4];
    (counting(&context, &[4])? - 3)?.abs()?.read_into(&mut values)?;
    assert_eq!(values, [2, 1, 0, 1]);
    let ones = Tensor::ones(&context, DType::Bool, &[2, 1, 1])?;
    assert_eq!(ones.read_into(&mut [false; 3]).unwrap_err().kind(), ErrorKind::Shape);
    assert_eq!(ones.to_string(), "[[[true]],\n\n [[true]]]");
    assert_eq!(Tensor::zeros(&context, DType::U8, &[0, 3])?.to_string(), "[]");
    let z = Tensor::full(&context, DType::Complex32, &[], Complex32::new(1.25, -2.0))?;
    assert_eq!(format!("{z} {z:.3}"), "1.25-2.0i 1.250-2.000i");
    Ok(())
}

#[test]
fn a_queue_fuses_ordinary_calls_and_a_row_op_is_one_launch() -> Result<()> {
    let context = Context::auto()?;
    let x = Tensor::ones(&context, DType::F32, &[512, 512])?;
    let y = ((&x * 3.0)? - &x)?;
    context.queue().flush()?;
    let stats = context.launch_stats();
    assert_eq!((stats.calls, stats.launches), (3, 1));
    assert!(context.queue().softmax(&y, -1)?.to_vec::<f32>()?.iter().all(|&p| p == 1.0 / 512.0));
    assert_eq!(context.launch_stats().launches, 2);
    Ok(())
}
