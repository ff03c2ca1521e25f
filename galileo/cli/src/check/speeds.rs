//! The speeds in a report, which show a device that runs far below what it should.

use std::time::{Duration, Instant};

use galileo::{
    BinaryOp, DType, DeviceKind, Distribution, FftKind, FftOptions, Generator, MatmulOptions,
    Queue, ReduceOp, ReduceOptions, Result, SortOrder, Tensor,
};

/// The shortest time of `work` with its wait, in nanoseconds.
fn nanoseconds(queue: &Queue, work: &dyn Fn() -> Result<Tensor>) -> Result<f64> {
    let timed = || {
        let start = Instant::now();
        let _result = work()?;
        queue.synchronize().map(|()| start.elapsed())
    };
    let (mut best, start) = (timed()?, Instant::now());
    while start.elapsed() < Duration::from_millis(200) {
        best = best.min(timed()?);
    }
    Ok(best.as_nanos() as f64)
}

pub fn report(queue: &Queue) -> Result<()> {
    let side: usize =
        if queue.context().device().facts().kind == DeviceKind::Gpu { 4096 } else { 1024 };
    let x = queue.random(
        &mut Generator::new(1),
        Distribution::Normal,
        &[],
        &[side, side],
        DType::F32,
    )?;
    let (z, one, count) =
        (queue.cast(&x, DType::Complex64)?, queue.upload(&[1.0_f32], &[1])?, side * side);
    crate::print(&format!("\nspeeds for {side} x {side} f32, each call with its wait\n"));
    let line = |name: &str, amount: usize, unit: &str, work: &dyn Fn() -> Result<Tensor>| {
        nanoseconds(queue, work).map(|time| {
            crate::print(&format!("  {name:<22} {:>9.1} {unit}\n", amount as f64 / time))
        })
    };
    line("x + 1", 8 * count, "GB/s", &|| queue.binary(BinaryOp::Add, &x, &one))?;
    line("sum", 4 * count, "GB/s", &|| queue.reduce(ReduceOp::Sum, &x, &ReduceOptions::default()))?;
    line("matmul", 2 * count * side, "GFLOP/s", &|| {
        queue.matmul(&x, &x, &MatmulOptions::default())
    })?;
    line("FFT of complex rows", 5 * count * side.ilog2() as usize, "GFLOP/s", &|| {
        queue.fft(FftKind::Forward, &z, &FftOptions::default())
    })?;
    line("sort of rows", 1000 * count, "million/s", &|| queue.sort(&x, 1, SortOrder::Ascending))?;
    line("calls on one element", 1_000_000, "thousand/s", &|| {
        queue.binary(BinaryOp::Add, &one, &one)
    })
}
