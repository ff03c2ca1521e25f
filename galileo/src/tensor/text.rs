//! A tensor's elements as text.

use std::fmt;

use galileo_kernels::{DType, Element, Kind};
use num_complex::Complex;

use super::Tensor;
use crate::{Queue, Result};

/// Of a tensor with more elements, only the edges are shown.
const MOST_SHOWN: usize = 1000;
/// The elements at each end of a dimension that is cut.
const EDGE: usize = 3;

/// The elements in nested brackets. `is_cut` tells for each dimension whether its middle is missing.
fn nested(items: &[String], shape: &[usize], is_cut: &[bool], depth: usize) -> String {
    let Some(&size) = shape.get(depth) else { return items[0].clone() };
    let rows = items.chunks(items.len() / size);
    let mut rows: Vec<_> = rows.map(|row| nested(row, shape, is_cut, depth + 1)).collect();
    if is_cut[depth] {
        rows.insert(EDGE, "...".into());
    }
    let gap = match shape.len() - depth - 1 {
        0 => " ".into(),
        inner => "\n".repeat(inner.min(2)) + &" ".repeat(depth + 1),
    };
    format!("[{}]", rows.join(&format!(",{gap}")))
}

impl Queue {
    /// Waits for `x`, and gives its elements in nested brackets. Of over 1000, it shows the first
    /// and last three in each dimension.
    pub fn to_text(&self, x: &Tensor) -> Result<String> {
        self.text(x, None)
    }

    fn text(&self, x: &Tensor, digits: Option<usize>) -> Result<String> {
        self.check_owns("x", x)?;
        if x.count() == 0 {
            return Ok("[]".into());
        }
        let is_long = |&size: &usize| x.count() > MOST_SHOWN && size > 2 * EDGE;
        let (is_cut, mut shown) = (Vec::from_iter(x.shape().iter().map(is_long)), x.clone());
        for d in (0..x.ndim()).filter(|&d| is_cut[d]) {
            let ends = [0, x.shape()[d] - EDGE].map(|start| shown.narrow(d, start, EDGE));
            shown = self.concat(&[&ends[0], &ends[1]], Some(d as isize))?;
        }
        let items = self.items(&shown, digits)?;
        let width = items.iter().map(String::len).max().unwrap_or(0);
        let items: Vec<_> = items.iter().map(|item| format!("{item:>width$}")).collect();
        Ok(nested(&items, shown.shape(), &is_cut, 0))
    }

    fn items(&self, x: &Tensor, digits: Option<usize>) -> Result<Vec<String>> {
        let real = |x: &dyn fmt::Debug| match digits {
            Some(digits) => format!("{x:.digits$?}"),
            None => format!("{x:?}"),
        };
        let complex = |re: &dyn fmt::Debug, im: &dyn fmt::Debug| {
            let im = real(im);
            format!("{}{}{im}i", real(re), if im.starts_with('-') { "" } else { "+" })
        };
        match (x.dtype().kind(), x.dtype().part() == DType::F64) {
            (Kind::Signed, _) => self.each(x, i64::to_string),
            (Kind::Unsigned, _) => self.each(x, u64::to_string),
            (Kind::Float, false) => self.each(x, |x: &f32| real(x)),
            (Kind::Float, true) => self.each(x, |x: &f64| real(x)),
            (Kind::Complex, false) => self.each(x, |z: &Complex<f32>| complex(&z.re, &z.im)),
            (Kind::Complex, true) => self.each(x, |z: &Complex<f64>| complex(&z.re, &z.im)),
            _ => self.each(x, bool::to_string),
        }
    }

    fn each<T: Element>(&self, x: &Tensor, show: impl Fn(&T) -> String) -> Result<Vec<String>> {
        Ok(self.read::<T>(&self.cast(x, T::DTYPE)?)?.iter().map(show).collect())
    }
}

/// As [`Queue::to_text`] on the default queue, with the precision of `{:.3}` for floats. A tensor
/// that cannot be read shows the error.
impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.context().queue().text(self, f.precision()) {
            Ok(text) => f.write_str(&text),
            Err(error) => write!(f, "<unreadable: {error}>"),
        }
    }
}
