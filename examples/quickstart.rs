//! Finds the pitch of a tone: sine, FFT, magnitude.
//!
//! `cargo run --release --example quickstart`

use std::f32::consts::TAU;

use galileo::{BinaryOp, Context, FftKind, FftOptions, UnaryOp};

const RATE: f32 = 8192.0;
const LENGTH: usize = 1024;

fn main() -> galileo::Result<()> {
    let context = Context::auto()?;
    let queue = context.queue();

    let times: Vec<f32> = (0..LENGTH).map(|i| i as f32 / RATE).collect();
    let phases =
        queue.binary(BinaryOp::Multiply, &queue.upload(&times, &[LENGTH])?, TAU * 440.0)?;
    let tone = queue.unary(UnaryOp::Sin, &phases)?;
    let spectrum = queue.fft(FftKind::RealForward, &tone, &FftOptions::default())?;
    let levels: Vec<f32> = queue.read(&queue.unary(UnaryOp::Abs, &spectrum)?)?;

    let peak = (0..levels.len()).max_by(|&a, &b| levels[a].total_cmp(&levels[b])).unwrap_or(0);
    println!(
        "peak at {} Hz on {}",
        peak as f32 * RATE / LENGTH as f32,
        context.device().facts().name
    );
    Ok(())
}
