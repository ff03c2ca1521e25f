//! The convolution and correlation of two vectors, as NumPy defines them.
//!
//! The longer vector is the signal, and the shorter one holds the taps. A result is the product of
//! the taps with a window of the signal, so the matrix kernels take what the direct filter does not:
//! integers, and longer filters.

use galileo_kernels::{BinaryOp, DType, Kind, ReduceOp, UnaryOp};

use super::Convolution;
use crate::error::ensure;
use crate::ops::destination::{Destination, New};
use crate::tensor::{Layout, tuple};
use crate::{
    ConvolveMode, ConvolveOptions, MatmulOptions, PadMode, Queue, ReduceOptions, Result, Tensor,
};

/// From this many taps on, a matrix product with their blocks beats one with a single column.
const FEWEST_BLOCKED: usize = 512;
/// The blocks that the taps are cut into, which are the rows of that product.
const BLOCKS: usize = 16;
/// The results that one such product makes on a CPU, so that its sums stay in the cache.
const CPU_PIECE: usize = 1 << 15;
const GPU_PIECE: usize = 1 << 20;
/// From this many taps and results on, Fourier transforms are faster still.
const FEWEST_TRANSFORMED: usize = 2048;
/// While the product of the inputs' norms is below this, the error of a convolution through f64
/// transforms is far under 1/2. It is at most some hundred roundings of that product.
const EXACT_NORMS: f64 = (1_u64 << 40) as f64;

/// Which part of the full correlation of a signal with its taps a call gives.
#[derive(Clone, Copy)]
struct Part {
    start: usize,
    length: usize,
}

impl Queue {
    /// The convolution of two vectors, in their promoted type, as `numpy.convolve`. Integers are
    /// exact, and wrap. [`ConvolveMode::Same`] gives the length of the longer one.
    ///
    /// With at least 2048 results and as many elements in each vector, it waits once, to see
    /// whether Fourier transforms can serve. The error of floats is then relative to the largest
    /// results.
    pub fn convolve1d(&self, a: &Tensor, b: &Tensor, mode: ConvolveMode) -> Result<Tensor> {
        self.filter1d(false, [a, b], mode, New)
    }

    /// As [`Queue::convolve1d`], into `out`.
    pub fn convolve1d_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        mode: ConvolveMode,
        out: &Tensor,
    ) -> Result<()> {
        self.filter1d(false, [a, b], mode, out)
    }

    /// As [`Queue::convolve1d`], with `b` reversed and conjugated, as `numpy.correlate`.
    pub fn correlate1d(&self, a: &Tensor, b: &Tensor, mode: ConvolveMode) -> Result<Tensor> {
        self.filter1d(true, [a, b], mode, New)
    }

    /// As [`Queue::correlate1d`], into `out`.
    pub fn correlate1d_into(
        &self,
        a: &Tensor,
        b: &Tensor,
        mode: ConvolveMode,
        out: &Tensor,
    ) -> Result<()> {
        self.filter1d(true, [a, b], mode, out)
    }

    fn filter1d<D: Destination>(
        &self,
        correlates: bool,
        [a, b]: [&Tensor; 2],
        mode: ConvolveMode,
        to: D,
    ) -> Result<D::Output> {
        let op = if correlates { "correlate" } else { "convolve" };
        self.check_owns("a", a)?;
        self.check_owns("b", b)?;
        ensure!(
            [a, b].iter().all(|x| x.ndim() == 1 && x.count() > 0),
            Shape,
            "{op} takes two vectors that are not empty, not the shapes {} and {}",
            tuple(a.shape()),
            tuple(b.shape())
        );
        let dtype = a.dtype().promote(b.dtype());
        self.check_computable(op, dtype)?;
        let is_swapped = a.count() < b.count();
        let (long, short) = (a.count().max(b.count()), a.count().min(b.count()));
        let (start, length) = match mode {
            ConvolveMode::Full => (0, long + short - 1),
            ConvolveMode::Same if correlates && is_swapped => (short / 2, long),
            ConvolveMode::Same => ((short - 1) / 2, long),
            ConvolveMode::Valid => (short - 1, long - short + 1),
        };
        to.write(self, op, &[length], dtype, &[a, b], |out| {
            let b = match b.dtype().kind() {
                _ if !correlates => b.clone(),
                Kind::Complex => self.unary(UnaryOp::Conj, &b.flip(None)?)?,
                _ => b.flip(None)?,
            };
            let (signal, taps) = if is_swapped { (&b, a) } else { (a, &b) };
            let convolution =
                Convolution { signal, taps, axes: [0].into_iter().collect(), starts: &[start] };
            if dtype.kind() >= Kind::Float && self.convolve_directly(&convolution, out)? {
                return Ok(());
            }
            let part = Part { start, length };
            match self.type_to_transform([signal, taps], length)? {
                Some(wide) => self.filter_by_transforms([signal, taps], wide, part, out),
                None if dtype == DType::Bool => {
                    let matches = self.empty(DType::F32, &[length])?;
                    self.filter_by_products(signal, taps, part, &matches)?;
                    self.convert(&matches, out)
                }
                None => self.filter_by_products(signal, taps, part, out),
            }
        })
    }

    /// The type in which Fourier transforms are faster and give these results, if there is one.
    /// They would spread a NaN or an overflow everywhere, and would round large integers.
    fn type_to_transform(&self, inputs: [&Tensor; 2], results: usize) -> Result<Option<DType>> {
        let dtype = inputs[0].dtype().promote(inputs[1].dtype());
        let is_exact = dtype.kind() < Kind::Float;
        let (wide, float) =
            (if is_exact { DType::F64 } else { dtype.computed() }, self.context().default_float());
        let is_long = inputs[1].count().min(results) >= FEWEST_TRANSFORMED;
        let length = inputs[0].count() + inputs[1].count();
        if !is_long || length > crate::FftOptions::MAX_LENGTH || (is_exact && float != wide) {
            return Ok(None);
        }
        let norms = self.empty(float, &[2])?;
        for (x, norm) in inputs.into_iter().zip(norms.unstack(0)?) {
            self.reduce_into(ReduceOp::VectorNorm, x, &ReduceOptions::default(), &norm)?;
        }
        let norms = match float {
            DType::F64 => self.read::<f64>(&norms)?,
            _ => self.read::<f32>(&norms)?.into_iter().map(f64::from).collect(),
        };
        let largest = if wide.part() == DType::F64 { f64::MAX } else { f32::MAX.into() };
        let limit = if is_exact { EXACT_NORMS } else { largest / (2.0 * length as f64).powi(2) };
        Ok([norms[0], norms[1], norms[0] * norms[1]].iter().all(|&x| x < limit).then_some(wide))
    }

    fn filter_by_transforms(
        &self,
        inputs: [&Tensor; 2],
        wide: DType,
        Part { start, length }: Part,
        out: &Tensor,
    ) -> Result<()> {
        let [signal, taps] = inputs.map(|x| self.in_type(x, wide));
        let full = self.convolve(&*signal?, &*taps?, &ConvolveOptions::default())?;
        let part = full.narrow(0, start, length);
        if out.dtype().kind() >= Kind::Float {
            return self.convert(&part, out);
        }
        // A float would saturate in a narrow integer type, and the result must wrap.
        self.convert(&self.cast(&self.unary(UnaryOp::Round, &part)?, DType::I64)?, out)
    }

    fn filter_by_products(
        &self,
        signal: &Tensor,
        taps: &Tensor,
        Part { start, length }: Part,
        out: &Tensor,
    ) -> Result<()> {
        let (dtype, count) = (out.dtype(), taps.count());
        let taps = self.cast(&taps.flip(None)?, dtype)?;
        let margins = [count - 1 - start, start + length - signal.count()];
        let mut signal = self.in_type(signal, dtype)?.into_owned();
        if margins != [0, 0] || !signal.is_contiguous() {
            signal = self.pad(&signal, &[margins], PadMode::Constant(false.into()))?;
        }
        if count < FEWEST_BLOCKED || length < count {
            let windows = signal.sliding_window(0, count, 1)?;
            return self.matmul_into(&windows, &taps, &MatmulOptions::default(), out);
        }
        let piece = if self.context().target().is_cpu() { CPU_PIECE } else { GPU_PIECE };
        let piece = piece.max(count);
        (0..length).step_by(piece).try_for_each(|first| {
            let results = piece.min(length - first);
            let signal = signal.narrow(0, first, results + count - 1);
            self.filter_by_blocks(&signal, &taps, &out.narrow(0, first, results))
        })
    }

    /// Multiplies each window of `signal` with all blocks of the taps at once. A result is then the
    /// sum of one product for each block, whose windows follow each other.
    fn filter_by_blocks(&self, signal: &Tensor, taps: &Tensor, out: &Tensor) -> Result<()> {
        let (width, length, sums) = (taps.count() / BLOCKS, out.count(), out.dtype().computed());
        let (blocked, options) = (width * BLOCKS, MatmulOptions::default().dtype(sums));
        let blocks = taps.narrow(0, 0, blocked).reshape(&[BLOCKS, width])?;
        let windows = signal.narrow(0, 0, length + blocked - 1).sliding_window(0, width, 1)?;
        let products = self.matmul(&blocks, &windows.matrix_transpose()?, &options)?;
        let step = (products.shape()[1] + width) as isize;
        let terms = products.with_layout(Layout {
            shape: [BLOCKS, length].into_iter().collect(),
            strides: [step, 1].into_iter().collect(),
            offset: 0,
        });
        let over_blocks = ReduceOptions::default().axes(&[0]).dtype(sums);
        let left = taps.count() - blocked;
        if left == 0 {
            return self.reduce_into(ReduceOp::Sum, &terms, &over_blocks, out);
        }
        let windows = signal.narrow(0, blocked, length + left - 1).sliding_window(0, left, 1)?;
        let rest = self.matmul(&windows, &taps.narrow(0, blocked, left), &options)?;
        let total = self.reduce(ReduceOp::Sum, &terms, &over_blocks)?;
        self.binary_into(BinaryOp::Add, &total, &rest, out)
    }
}
