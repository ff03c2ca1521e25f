//! Checks matrix products, Fourier transforms and filters against the sums that define them.

use std::f64::consts::{PI, TAU};

use galileo::{ConvolveMode, FftKind, FftOptions, Kind, MatmulOptions, Precision, Result};

use super::arrays::{Trial, Value, real, total};

/// The host multiplies only so many different rows. The others repeat them.
const DISTINCT_ROWS: usize = 13;

fn product(trial: &mut Trial, [m, n, k]: [usize; 3], precision: Precision) -> Result<()> {
    let (a, (b, y)) = (trial.values(DISTINCT_ROWS * k), trial.input(&[k, n])?);
    let x = trial.upload(&a.iter().copied().cycle().take(m * k).collect::<Vec<_>>(), &[m, k])?;
    let element = |i: usize| total((0..k).map(|step| a[i / n * k + step] * b[step * n + i % n]));
    let rows: Vec<_> = (0..DISTINCT_ROWS.min(m) * n).map(element).collect();
    let got = trial.queue.matmul(&x, &y, &MatmulOptions::default().precision(precision));
    trial.compare(&format!("{m} x {k} times {k} x {n}"), got, rows.into_iter().cycle().take(m * n));
    Ok(())
}

pub fn products(trial: &mut Trial) -> Result<()> {
    let shapes = [
        [5, 7, 3],
        [300, 1, 200],
        [1, 300, 200],
        [4, 500, 300],
        [70, 90, 50],
        [33, 40, 1000],
        [1024, 1040, 96],
    ];
    shapes.into_iter().try_for_each(|sizes| product(trial, sizes, Precision::Default))
}

/// There is no case on a device that never uses these kernels.
pub fn split_product(trial: &mut Trial) -> Result<()> {
    let mut sizes = [1024, 2048, 4096].map(|side| [side; 3]).into_iter();
    let chosen = sizes.find(|&sizes| trial.queue.context().splits_doubles(sizes));
    chosen.map_or(Ok(()), |sizes| product(trial, sizes, Precision::Split))
}

pub fn transforms(trial: &mut Trial) -> Result<()> {
    let (queue, options) = (trial.queue.clone(), FftOptions::default());
    let is_real = trial.dtype.kind() == Kind::Float;
    // A few impulses in the longest keep its reference short, and still reach every twiddle factor.
    for (rows, n, step) in [(9, 16, 1), (3, 60, 1), (3, 211, 1), (2, 1024, 1), (1, 1 << 16, 4099)] {
        let mut a = trial.values(rows * n);
        a.iter_mut().enumerate().filter(|(j, _)| j % step > 0).for_each(|(_, x)| *x = Value::ZERO);
        let x = trial.upload(&a, &[rows, n])?;
        let roots: Vec<_> = (0..n).map(|j| Value::cis(-TAU * j as f64 / n as f64)).collect();
        let bin = |row: &[Value], k: usize| {
            total((0..n).step_by(step).map(|j| row[j] * roots[j * k % n]))
        };
        let (kind, bins) =
            if is_real { (FftKind::RealForward, n / 2 + 1) } else { (FftKind::Forward, n) };
        let expected = a.chunks(n).flat_map(|row| (0..bins).map(move |k| bin(row, k)));
        trial.compare(
            &format!("{rows} transforms of {n} points"),
            queue.fft(kind, &x, &options),
            expected,
        );
    }
    let (a, x) = trial.input(&[60])?;
    let cosine =
        |j: usize, k: usize| real(2.0 * (PI * ((2 * j + 1) * k % 240) as f64 / 120.0).cos());
    let expected = (0..60).map(|k| total((0..60).map(|j| a[j] * cosine(j, k))));
    trial.compare("cosine transform", queue.dct(&x, 2, false, &options), expected);
    Ok(())
}

pub fn filters(trial: &mut Trial) -> Result<()> {
    let ((a, x), (taps, h)) = (trial.input(&[10_001])?, trial.input(&[31])?);
    let filtered = |up: usize, down: usize| {
        let (a, taps) = (&a, &taps);
        let input = move |i: usize| a.get(i / up).filter(|_| i.is_multiple_of(up));
        (0..(a.len() - 1) * up + taps.len()).step_by(down).map(move |i| {
            total((0..taps.len().min(i + 1)).filter_map(|j| input(i - j).map(|x| x * taps[j])))
        })
    };
    trial.compare("convolve", trial.queue.convolve1d(&x, &h, ConvolveMode::Full), filtered(1, 1));
    trial.compare("upfirdn", trial.queue.upfirdn(&h, &x, 3, 2, 0), filtered(3, 2));
    Ok(())
}
