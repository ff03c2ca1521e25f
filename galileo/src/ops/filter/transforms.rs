//! Convolution through Fourier transforms: of the whole signal or, by overlap-save, of its blocks.

use galileo_kernels::families::fft::next_product;
use galileo_kernels::{BinaryOp, DType, Kind, MAX_DIMS};

use super::Convolution;
use crate::{FftKind, FftOptions, PadMode, Queue, Result, Tensor};

/// The bytes of the blocks that are transformed at once. A CPU's stay in its cache.
const CPU_PIECE_BYTES: usize = 1 << 20;
const GPU_PIECE_BYTES: usize = 64 << 20;

/// The shortest block, and the longest that one launch transforms.
const SHORTEST_BLOCK: usize = 1024;
const LONGEST_FAST_BLOCK: usize = 8192;

/// Transforms of one shape and type, forward and back.
struct Transforms {
    dtype: DType,
    options: FftOptions,
}

impl Transforms {
    fn run(&self, queue: &Queue, x: &Tensor, is_inverse: bool) -> Result<Tensor> {
        let kinds = match self.dtype.kind() {
            Kind::Complex => [FftKind::Forward, FftKind::Inverse],
            _ => [FftKind::RealForward, FftKind::RealInverse],
        };
        let x = if is_inverse { x.clone() } else { queue.in_type(x, self.dtype)?.into_owned() };
        queue.fft(kinds[usize::from(is_inverse)], &x, &self.options)
    }

    /// The circular convolution of `x` and the taps that have `spectrum`.
    fn convolve(&self, queue: &Queue, x: &Tensor, spectrum: &Tensor) -> Result<Tensor> {
        let product = queue.binary(BinaryOp::Multiply, &self.run(queue, x, false)?, spectrum)?;
        self.run(queue, &product, true)
    }
}

impl Queue {
    /// An even length from `target` on. A GPU's kernels for powers of two are worth some padding.
    fn padded_length(&self, target: usize) -> usize {
        let (power, is_cpu) = (target.next_power_of_two(), self.context().target().is_cpu());
        if target > FftOptions::MAX_LENGTH {
            target
        } else if !is_cpu && 2 * power <= 3 * target {
            power
        } else {
            2 * next_product(target.div_ceil(2), &[2, 3, 5, 7])
        }
    }

    /// `out` is not empty, has a float type, and lies apart from the inputs.
    pub(super) fn convolve_by_transforms(
        &self,
        convolution: &Convolution,
        out: &Tensor,
    ) -> Result<()> {
        let Convolution { signal, taps, ref axes, starts } = *convolution;
        let dtype = out.dtype().computed();
        if axes.is_empty() {
            let (signal, taps) = (self.in_type(signal, dtype)?, self.in_type(taps, dtype)?);
            return self.binary_into(BinaryOp::Multiply, &*signal, &*taps, out);
        }
        // What wraps round need only miss the part that is kept.
        let whole = |d: usize| {
            let full = signal.shape()[d] + taps.shape()[d] - 1;
            self.padded_length((full - starts[d]).max(starts[d] + out.shape()[d]))
        };
        let block = |d: usize| {
            let [least, ample] = [2, 8].map(|times| (times * taps.shape()[d]).next_power_of_two());
            ample.clamp(SHORTEST_BLOCK, LONGEST_FAST_BLOCK).max(least)
        };
        let longest = axes.iter().copied().max_by_key(|&d| whole(d) / block(d));
        let blocked = longest.filter(|&d| whole(d) >= 4 * block(d) && out.ndim() < MAX_DIMS);
        let others = || axes.iter().copied().filter(|&d| Some(d) != blocked);
        let (mut dims, mut lengths): (Vec<_>, Vec<_>) =
            others().map(|d| (d as isize, whole(d))).unzip();
        // Blocks lie along a new last axis.
        dims.extend(blocked.map(|_| -1));
        lengths.extend(blocked.map(block));
        let transforms =
            Transforms { dtype, options: FftOptions::default().axes(&dims).lengths(&lengths) };
        let kept = |x: Tensor| others().fold(x, |x, d| x.narrow(d, starts[d], out.shape()[d]));
        let Some(d) = blocked else {
            let spectrum = transforms.run(self, taps, false)?;
            return self.convert(&kept(transforms.convolve(self, signal, &spectrum)?), out);
        };

        // Blocks start at even places, where real transforms are fastest.
        let (length, count) = (block(d), taps.shape()[d]);
        let overlap = count - 1 + (starts[d] + count - 1) % 2;
        let (hop, results) = ((length - overlap) & !1, out.shape()[d]);
        let spectrum = transforms.run(self, &taps.sliding_window(d as isize, count, 1)?, false)?;
        let target = self.context().target();
        let budget =
            if target.is_cpu() { CPU_PIECE_BYTES * target.compute_units } else { GPU_PIECE_BYTES };
        let most = (budget / dtype.size() / length / (out.count() / results)).max(1);
        let (mut done, end) = (0, signal.shape()[d] as isize);
        while done < results {
            // Blocks that reach past an end of the signal go apart, since they need a copy.
            let first = (starts[d] + done) as isize - overlap as isize;
            let inner = if first < 0 {
                0
            } else {
                (end - first - (length - hop) as isize).max(0) as usize / hop
            };
            let blocks = inner.min((results - done) / hop).clamp(1, most);
            let segment = self.segment(signal, d, first, (blocks - 1) * hop + length)?;
            let windows = segment.sliding_window(d as isize, length, hop)?;
            let circular = kept(transforms.convolve(self, &windows, &spectrum)?);
            let each = hop.min(results - done);
            let places =
                out.narrow(d, done, blocks * each).sliding_window(d as isize, each, each)?;
            self.convert(&circular.narrow(out.ndim(), overlap, each), &places)?;
            done += blocks * each;
        }
        Ok(())
    }

    /// `length` elements along `d` from `first` on, with zeros beyond the ends of `x`.
    fn segment(&self, x: &Tensor, d: usize, first: isize, length: usize) -> Result<Tensor> {
        let (before, start) = ((-first).max(0) as usize, (first.max(0) as usize).min(x.shape()[d]));
        let inside = x.narrow(d, start, (x.shape()[d] - start).min(length - before));
        let mut widths = vec![[0, 0]; x.ndim()];
        widths[d] = [before, length - before - inside.shape()[d]];
        if widths[d] == [0, 0] {
            Ok(inside)
        } else {
            self.pad(&inside, &widths, PadMode::Constant(false.into()))
        }
    }
}
