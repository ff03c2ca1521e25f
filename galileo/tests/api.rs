//! The Rust API as a user meets it. The Python tests cover the values of each op.

use std::sync::Arc;
use std::thread;

use galileo::half::bf16;
use galileo::num_complex::Complex32;
use galileo::{
    BinaryOp, Context, ConvolveMode, ConvolveOptions, DType, ErrorKind, FftKind, FftOptions,
    MapAccess, MatmulOptions, PadMode, PinnedBuffer, Queue, QueueOptions, ReduceOp, ReduceOptions,
    Result, UnaryOp,
};

#[test]
fn transfers_are_typed() -> Result<()> {
    let queue = Context::auto()?.queue();
    let flags = queue.upload(&[true, false, false], &[3])?;
    assert_eq!(queue.read::<bool>(&flags.slice(0, None, None, -1)?)?, [false, false, true]);
    assert_eq!(queue.read::<bf16>(&queue.upload(&[bf16::PI], &[])?)?, [bf16::PI]);
    assert_eq!(queue.read::<u8>(&flags).unwrap_err().kind(), ErrorKind::Type);
    assert_eq!(queue.upload(&[1, 2, 3], &[2]).unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

#[test]
fn any_nonzero_byte_reads_as_true() -> Result<()> {
    let queue = Context::auto()?.queue();
    let flags = queue.empty(DType::Bool, &[2])?;
    queue.write_bytes(&flags, &[0, 200])?;
    assert_eq!(queue.read::<bool>(&flags)?, [false, true]);
    Ok(())
}

#[test]
fn asynchronous_transfers_keep_their_order_across_queues() -> Result<()> {
    let context = Context::auto()?;
    let (first, second) = (context.queue(), Queue::new(&context, &QueueOptions::default())?);
    let values: Arc<[i32]> = (0..1 << 20).collect();
    let x = first.empty(DType::I32, &[values.len()])?;

    let written = first.write_async(&x, values.clone())?;
    second.unary_into(UnaryOp::Negative, &x, &x)?;
    drop(first.read_async::<i32>(&x)?);
    let negated = first.read_async::<i32>(&x)?.wait()?;
    assert!(written.is_done()?);
    assert!(negated.iter().zip(values.iter()).all(|(got, sent)| *got == -sent));
    Ok(())
}

#[test]
fn each_family_with_its_options() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = queue.upload(&[1.0_f32, 2.0, 3.0, 4.0], &[2, 2])?;
    let out = queue.binary(BinaryOp::Subtract, 10, &x)?;
    queue.matmul_into(&x, &x.matrix_transpose()?, &MatmulOptions::default().beta(-1), &out)?;
    assert_eq!(queue.read::<f32>(&out)?, [-4.0, 3.0, 4.0, 19.0]);

    let spectrum = queue.fft(
        FftKind::RealForward,
        &x.reshape(&[galileo::Tensor::REST])?,
        &FftOptions::default(),
    )?;
    let bins = [Complex32::new(10.0, 0.0), Complex32::new(-2.0, 2.0), Complex32::new(-2.0, 0.0)];
    assert_eq!(queue.read::<Complex32>(&spectrum)?, bins);
    Ok(())
}

#[test]
fn a_held_plan_and_a_convolution() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = queue.upload(&[1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0], &[2, 3])?;
    let both = FftOptions::default().lengths(&[2, 3]);
    let back = queue.fft_plan(FftKind::RealInverse, DType::Complex64, &[2, 2], &both)?;
    assert_eq!((back.result_shape(), back.scratch_bytes(false)), (x.shape(), 32));
    let rounded = |y| queue.read::<f32>(&queue.unary(UnaryOp::Round, &y)?);
    let y = queue.fft_planned(&back, &queue.fft(FftKind::RealForward, &x, &both)?)?;
    assert_eq!(rounded(y)?, queue.read::<f32>(&x)?);

    let valid = ConvolveOptions::default().mode(ConvolveMode::Valid);
    let y = queue.correlate(&x, &x.slice(1, Some(1), None, 1)?, &valid)?;
    assert_eq!(rounded(y)?, [58.0, 74.0]);
    assert_eq!(galileo::next_fast_len(1009, true)?, 1024);
    Ok(())
}

#[test]
fn reductions_and_data_movement() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = queue.arange(100, 106, 1, DType::I8)?.reshape(&[2, 3])?;
    let sums = queue.reduce(ReduceOp::Sum, &x, &ReduceOptions::default().axes(&[0]))?;
    assert_eq!(queue.read::<i64>(&sums)?, [203, 205, 207]);

    let padded = queue.pad(&sums, &[[2, 0]], PadMode::Reflect)?;
    let is_large = queue.binary(BinaryOp::Greater, &padded, 205)?;
    let chosen = queue.where_(&is_large, 1, &queue.roll(&padded, &[1], None)?)?;
    assert_eq!(queue.read::<i64>(&chosen)?, [1, 207, 205, 203, 1]);
    assert_eq!(queue.concat(&[&x, &sums], Some(0)).unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

#[test]
fn threads_share_a_cold_context() -> Result<()> {
    let queue = Context::auto()?.queue();
    let sum_of_eight = |value: f32| -> Result<f32> {
        let x = queue.upload(&[value; 8], &[8])?;
        let spectrum = queue.fft(FftKind::Forward, &x, &FftOptions::default())?;
        Ok(queue.read::<Complex32>(&spectrum)?[0].re)
    };
    thread::scope(|scope| {
        for i in 0..5_u8 {
            let sum_of_eight = &sum_of_eight;
            scope.spawn(move || assert_eq!(sum_of_eight(i.into()).unwrap(), f32::from(8 * i)));
        }
    });
    Ok(())
}

#[test]
fn a_mapping_gives_slices_that_suit_its_access() -> Result<()> {
    let queue = Context::auto()?.queue();
    let x = queue.upload(&[1, 2, 3, 4], &[4])?;
    queue.map_to_host(&x, MapAccess::ReadWrite)?.as_mut_slice::<i32>()?.reverse();
    let mut mapping = queue.map_to_host(&x.slice(0, Some(1), None, 1)?, MapAccess::Read)?;
    assert_eq!(mapping.as_slice::<i32>()?, [3, 2, 1]);
    assert_eq!(mapping.as_slice::<u32>().unwrap_err().kind(), ErrorKind::Type);
    assert_eq!(mapping.as_mut_slice::<i32>().unwrap_err().kind(), ErrorKind::Access);
    mapping.unmap()?;
    let strided = queue.map_to_host(&x.slice(0, None, None, 2)?, MapAccess::Read)?;
    assert_eq!(strided.as_slice::<i32>().unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

#[test]
fn a_pinned_buffer_is_a_slice() -> Result<()> {
    let context = Context::auto()?;
    let (queue, mut pinned) = (context.queue(), PinnedBuffer::new(&context, 3)?);
    pinned.copy_from_slice(&[1, 2, 3]);
    let x = queue.empty(DType::U8, &[3])?;
    queue.write_bytes(&x, &pinned)?;
    queue.read_bytes(&queue.binary(BinaryOp::Add, &x, 1)?, &mut pinned)?;
    assert_eq!(*pinned, [2, 3, 4]);
    Ok(())
}

#[test]
fn an_endless_expression_is_refused_and_dropped() {
    let endless = (0..1_000_000).fold(galileo::Expr::argument(0), |x, _| x + 1);
    assert!(galileo::Fused::new(&[endless]).unwrap_err().to_string().contains("1024"));
}
