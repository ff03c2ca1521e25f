//! The core of the spectrogram in Rust: frames, window, FFT, magnitude, and each frame's loudest bin.
//!
//! `cargo run --release --example quickstart`

use std::f32::consts::TAU;

use galileo::{Context, FftKind, ReduceOp, ReduceOptions, Tensor, UnaryOp};

const RATE: usize = 16000;
const FRAME: usize = 512;
const HOP: usize = 4000;

fn main() -> galileo::Result<()> {
    let context = Context::auto()?;
    let ramp = |count: usize| {
        let values: Vec<f32> = (0..count).map(|i| i as f32 / count as f32).collect();
        Tensor::from_slice(&context, &values, &[count])
    };

    // A chirp that rises by 4 kHz a second.
    let seconds = ramp(RATE)?;
    let signal = ((&seconds * &seconds)? * (TAU * 2000.0))?.unary(UnaryOp::Sin)?;
    let window = (0.5 - ((ramp(FRAME)? * TAU)?.unary(UnaryOp::Cos)? * 0.5)?)?;
    let frames = (signal.sliding_window(0, FRAME, HOP)? * window)?;
    let levels = frames.fft(FftKind::RealForward)?.unary(UnaryOp::Abs)?;

    let loudest = levels.reduce(ReduceOp::Argmax, &ReduceOptions::default().axes(&[1]))?;
    loudest.to_vec::<i64>()?.iter().for_each(|bin| print!("{bin} "));
    println!("with {} kernels compiled", context.program_stats().kernels_compiled);
    Ok(())
}
