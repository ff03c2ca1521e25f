//! Padding.

use galileo_kernels::Scalar;

use super::destination::{Destination, New};
use super::operand::{assigned, encode};
use crate::error::ensure;
use crate::tensor::Input;
use crate::{Queue, Result, Tensor};

/// What [`Queue::pad`] puts beyond the edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PadMode {
    /// This number.
    Constant(Scalar),
    /// The mirror image, in which the edge is not repeated: `3 2 | 1 2 3 | 2 1`.
    Reflect,
    /// The other end: `2 3 | 1 2 3 | 1 2`.
    Wrap,
}

impl Queue {
    /// `x` with `widths[d]` more elements before and after it in each dimension `d`.
    pub fn pad(&self, x: &Tensor, widths: &[[usize; 2]], mode: PadMode) -> Result<Tensor> {
        self.pad_to(x, widths, mode, New)
    }

    /// As [`Queue::pad`], into `out`.
    pub fn pad_into(
        &self,
        x: &Tensor,
        widths: &[[usize; 2]],
        mode: PadMode,
        out: &Tensor,
    ) -> Result<()> {
        self.pad_to(x, widths, mode, out)
    }

    fn pad_to<D: Destination>(
        &self,
        x: &Tensor,
        widths: &[[usize; 2]],
        mode: PadMode,
        to: D,
    ) -> Result<D::Output> {
        self.check_owns("x", x)?;
        let ndim = x.ndim();
        ensure!(
            widths.len() == ndim,
            Shape,
            "pad has {} pairs of widths for {ndim} dimensions",
            widths.len()
        );
        let padded =
            |d: usize| x.shape()[d].saturating_add(widths[d][0]).saturating_add(widths[d][1]);
        let shape: Vec<_> = (0..ndim).map(padded).collect();
        let constant = match mode {
            PadMode::Constant(value) => {
                Some(encode("the padding", assigned(value, x.dtype()), x.dtype())?)
            }
            _ => None,
        };
        let has_nothing_to_repeat = (0..ndim).any(|d| x.shape()[d] == 0 && shape[d] > 0);
        ensure!(
            constant.is_some() || !has_nothing_to_repeat,
            Shape,
            "pad cannot repeat an empty axis"
        );

        to.write(self, "pad", &shape, x.dtype(), &[x], |out| {
            // The part of `out` that is whole from dimension `first` on, and unpadded before it.
            let inside = |first: usize| {
                (0..first).fold(out.clone(), |part, d| part.narrow(d, widths[d][0], x.shape()[d]))
            };
            self.copy_apart(x, &inside(ndim))?;
            for d in (0..ndim).rev() {
                let (part, size, [before, after]) = (inside(d), x.shape()[d], widths[d]);
                // Padding before is padding after, seen backwards.
                let sides =
                    [(part.flip(Some(&[d as isize]))?, after, before), (part, before, after)];
                for (side, start, width) in sides {
                    match constant {
                        Some(value) => self
                            .copy_bits(Input::Scalar(value), &side.narrow(d, start + size, width)),
                        None => self.continue_pattern(
                            &side.narrow(d, start, size + width),
                            d,
                            size,
                            mode,
                        ),
                    }?;
                }
            }
            Ok(())
        })
    }

    /// Continues the first `size` elements of dimension `d` to its end. Each copy doubles them.
    fn continue_pattern(&self, line: &Tensor, d: usize, size: usize, mode: PadMode) -> Result<()> {
        let (length, mut done) = (line.shape()[d], size);
        if mode == PadMode::Reflect && size > 2 {
            let mirrored = (size - 2).min(length - size);
            let from = line.narrow(d, size - 1 - mirrored, mirrored).flip(Some(&[d as isize]))?;
            self.copy_apart(&from, &line.narrow(d, size, mirrored))?;
            done += mirrored;
        }
        while done < length {
            let count = done.min(length - done);
            self.copy_apart(&line.narrow(d, 0, count), &line.narrow(d, done, count))?;
            done += count;
        }
        Ok(())
    }
}
