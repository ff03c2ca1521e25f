//! The state of a sequence of random numbers.

use crate::Result;

/// A place in one of 2^128 sequences of random bits. Each call that draws from it moves it on, and
/// the same state gives the same numbers on every device.
///
/// The bits are Philox4x32-10's, with `seed` as the key, and `position` and `stream` as the low and
/// the high half of the counter. It belongs to no device, and its fields are all there is to save.
///
/// ```
/// use galileo::{Context, DType, Distribution, Generator};
///
/// let (queue, mut generator) = (Context::auto()?.queue(), Generator::new(7));
/// let parameters = [100.0.into(), 15.0.into()];
/// let scores = queue.random(&mut generator, Distribution::Normal, &parameters, &[500], DType::F32)?;
/// assert!(scores.to_vec::<f32>()?.iter().all(|score| (25.0..175.0).contains(score)));
/// assert_eq!(generator.position, 125);
/// # Ok::<(), galileo::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Generator {
    /// With `stream`, which sequence it is. Any values are good, and neighbours are independent.
    pub seed: u64,
    /// The other half of that choice.
    pub stream: u64,
    /// How many blocks of 16 bytes have been used.
    pub position: u64,
}

impl Generator {
    /// The start of stream 0 of `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, stream: 0, position: 0 }
    }

    /// The start of an independent sequence, which this one's next block chooses.
    pub fn spawn(&mut self) -> Self {
        let [seed, stream] = self.block();
        self.skip(1);
        Self { seed, stream, position: 0 }
    }

    pub(super) fn skip(&mut self, blocks: usize) {
        self.position = self.position.wrapping_add(blocks as u64);
    }

    /// Runs `call`, and moves on only if it succeeds.
    pub(super) fn attempt<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut state = *self;
        call(&mut state).inspect(|_| *self = state)
    }

    /// The block at its position, as `philox.cl` computes it.
    fn block(self) -> [u64; 2] {
        let halves = |x: u64| [x as u32, (x >> 32) as u32];
        let ([mut x0, mut x1], [mut x2, mut x3]) = (halves(self.position), halves(self.stream));
        let mut key = halves(self.seed);
        for _ in 0..10 {
            let [low_0, high_0] = halves(u64::from(x0) * 0xd251_1f53);
            let [low_1, high_1] = halves(u64::from(x2) * 0xcd9e_8d57);
            [x0, x1, x2, x3] = [high_1 ^ x1 ^ key[0], low_1, high_0 ^ x3 ^ key[1], low_0];
            key = [key[0].wrapping_add(0x9e37_79b9), key[1].wrapping_add(0xbb67_ae85)];
        }
        [[x0, x1], [x2, x3]].map(|[low, high]| u64::from(high) << 32 | u64::from(low))
    }
}
