//! The tables of roots of unity that the FFT kernels read.

use std::f64::consts::FRAC_PI_2;

use galileo_kernels::DType;
use num_complex::Complex;

use super::plan::Plan;

/// `exp(-2 pi i k / n)`. The angle is first reduced to an eighth of a turn in exact integers, so
/// the result is right to the last bit or so, and exact on the axes.
fn root(k: usize, n: usize) -> Complex<f64> {
    let quarters = (4 * k + n / 2) / n;
    let rest = (4 * k) as f64 - (quarters * n) as f64;
    let (sin, cos) = (FRAC_PI_2 * rest / n as f64).sin_cos();
    match quarters % 4 {
        0 => Complex::new(cos, -sin),
        1 => Complex::new(-sin, -cos),
        2 => Complex::new(-cos, sin),
        _ => Complex::new(sin, cos),
    }
}

/// For each pass, the twiddles of each input of a butterfly after the first; then those of the
/// butterfly across lanes, point by point; then those that finish a real transform.
pub(super) fn table(plan: &Plan, dtype: DType) -> Vec<u8> {
    let mut roots = Vec::new();
    let mut span = 1;
    for radix in plan.radices {
        for input in 1..radix {
            roots.extend((0..span).map(|k| root(input * k, span * radix)));
        }
        span *= radix;
    }
    let lanes = plan.lane_radix;
    if lanes > 1 {
        roots.extend((0..plan.points).map(|i| root(i / lanes * (i % lanes), plan.points)));
    }
    if plan.real {
        roots.extend((0..plan.points).map(|k| root(k, 2 * plan.points)));
    }

    if dtype == DType::Complex128 {
        return bytemuck::cast_slice(&roots).to_vec();
    }
    let narrow: Vec<_> = roots.iter().map(|z| Complex::new(z.re as f32, z.im as f32)).collect();
    bytemuck::cast_slice(&narrow).to_vec()
}
