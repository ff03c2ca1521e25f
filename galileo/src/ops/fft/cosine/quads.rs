//! Each cosine and sine transform as a complex transform between two steps of quads, which
//! `fft/quads.cl` describes. Below, n is the length, and `w(k, m)` is `exp(-2 pi i k / m)`.
//!
//! | Type | Points | Before | After |
//! | --- | --- | --- | --- |
//! | 1 | n - 1, or n + 1 | pairs of the even, or odd, extension | the bins of that real transform |
//! | 2 | n / 2, or n if odd | the even places, and then the odd ones backwards | bin k, times `w(k, 4n)`, holds results k and n - k |
//! | 3 | the same | the transpose of type 2 | |
//! | 4 | the same | numbers from both ends, turned | each point, turned, holds two results or one |
//!
//! A sine transform of type 2 to 4 is the cosine one with one side reversed, and every other sign
//! changed on the other side. Where a formula has a conjugate, its two positions change places,
//! which leaves a factor of i.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use galileo_kernels::families::fft::{Cosine, root};
use num_complex::Complex;

/// The first position and the step of a number that lies outside every line.
const NOWHERE: (isize, isize) = (-1, 0);

const I: Complex<f64> = Complex::I;

/// Where the quads of one side are.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::ops::fft) struct Quads {
    /// What the numbers of a quad's two points add up to.
    pub opposite: usize,
    /// For each of its four real numbers, the position in quad 0 and the step.
    pub places: [(isize, isize); 4],
}

/// The points of the complex transform.
pub(in crate::ops::fft) fn points(cosine: Cosine, length: usize) -> usize {
    match cosine.kind {
        1 if cosine.is_sine => length + 1,
        1 => length - 1,
        _ if length.is_multiple_of(2) => length / 2,
        _ => length,
    }
}

impl Quads {
    pub fn new(cosine: Cosine, length: usize, is_output: bool) -> Self {
        let (Cosine { kind, is_sine, .. }, points) = (cosine, points(cosine, length));
        let (n, h, is_even) = (length as isize, points as isize, points < length);
        let has_bins = matches!((kind, is_output), (1 | 2, true) | (3, false));
        let places = match (kind, is_output, is_even) {
            (1, false, _) if is_sine => [(-1, 2), (0, 2), (1, 2), (0, 2)],
            (1, false, _) => [(0, 2), (1, 2), (2, 2), (1, 2)],
            (1, true, _) if is_sine => [(-1, 1), NOWHERE, (h - 1, -1), NOWHERE],
            (1, true, _) => [(0, 1), NOWHERE, (h, -1), NOWHERE],
            (2, false, true) => [(0, 4), (2, 4), (3, 4), (1, 4)],
            (2, true, true) => [(n, -1), (0, 1), (h, 1), (h, -1)],
            (2, true, false) => [(n, -1), (0, 1), NOWHERE, NOWHERE],
            (3, false, true) => [(0, 1), (n, -1), (h, -1), (h, 1)],
            (3, false, false) => [(0, 1), (n, -1), (n, -1), (0, 1)],
            (3, true, true) => [(2, 4), (0, 4), (1, 4), (3, 4)],
            (4, false, true) => [(0, 2), (n - 1, -2), (n - 2, -2), (1, 2)],
            (4, true, true) if is_sine => [(0, 2), (n - 1, -2), (n - 2, -2), (1, 2)],
            (4, true, true) => [(n - 1, -2), (0, 2), (1, 2), (n - 2, -2)],
            (4, true, false) => [(0, 1), NOWHERE, (n - 1, -1), NOWHERE],
            _ => [(0, 2), NOWHERE, (1, 2), NOWHERE],
        };
        let reverses_output = kind == 2 || (kind == 4 && !is_even);
        let is_reversed = is_sine && kind > 1 && is_output == reverses_output;
        Self {
            opposite: if has_bins { points } else { points - 1 },
            places: places
                .map(|(at, step)| if is_reversed { (n - 1 - at, -step) } else { (at, step) }),
        }
    }

    pub fn count(&self) -> usize {
        self.opposite / 2 + 1
    }
}

/// For each quad and each of its two points: the factor of that point, and of the other's conjugate.
pub(in crate::ops::fft) fn factors(
    cosine: Cosine,
    n: usize,
    is_output: bool,
) -> impl Iterator<Item = Complex<f64>> {
    let (Cosine { kind, is_sine, is_orthogonal }, h) = (cosine, points(cosine, n));
    let (quads, is_even) = (Quads::new(cosine, n, is_output), h < n);
    let alone = |factor: Complex<f64>| [factor, Complex::ZERO];
    let of_point = move |c: usize, is_other: bool| {
        // The sign of the numbers at odd places, in a sine transform.
        let sign = if is_sine && is_other { -1.0 } else { 1.0 };
        let folding = [1.0 - I * root(c, 2 * h), 1.0 + I * root(c, 2 * h)];
        let weight = |first: f64| if is_orthogonal && c == 0 { first } else { 1.0 };
        match (kind, is_output, is_even) {
            (1, true, _) => folding.map(|z| z * if is_sine { 0.5 * I } else { 0.5.into() }),
            // The middle point of an odd number has its second part in the other half of its quad.
            (2, false, true) if 2 * c + 1 == h => {
                [1.0, if is_sine { 1.0 } else { -1.0 }].map(Complex::from)
            }
            (2, true, true) => folding.map(|z| z * I * root(c, 4 * n) * weight(FRAC_1_SQRT_2)),
            (2, true, false) => alone(2.0 * I * root(c, 4 * n) * weight(FRAC_1_SQRT_2)),
            (3, false, true) => [
                folding[0] * root(c, 4 * n) * weight(SQRT_2),
                folding[1] * root(h - c, 4 * n).conj(),
            ],
            (3, false, false) => alone(root(c, 4 * n) * weight(SQRT_2)),
            (3, true, true) => alone(sign * I),
            (4, false, true) => alone(root(4 * c + 1, 8 * n)),
            (4, false, false) => alone(root(c, 2 * n) * if is_other { -sign } else { 1.0 }),
            (4, true, true) => alone(root(c, 2 * n) * if is_sine { 2.0.into() } else { 2.0 * I }),
            (4, true, false) => alone(2.0 * root(2 * c + 1, 8 * n)),
            _ => alone(sign.into()),
        }
    };
    (0..quads.count())
        .flat_map(move |k| [of_point(k, false), of_point(quads.opposite - k, true)])
        .flatten()
}
