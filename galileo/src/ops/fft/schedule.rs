//! Lays out the passes of a transform of any smooth length, for the kernels that follow schedules.
//!
//! Passes decimate in frequency and work in place. Write a point's number in the mixed radix of the
//! passes, the first pass's digit being the highest: each pass transforms along its own digit, and
//! leaves there the next higher digit of the result's number.

use galileo_kernels::families::fft::{CONJUGATED, Job, Pass, balanced, largest_radix, root};
use galileo_kernels::{DType, Target};
use num_complex::Complex;

use super::tables::bytes_of;

/// The radix of a pass, and the cells between the values of its digit.
#[derive(Clone, Copy)]
struct Digit {
    radix: usize,
    stride: usize,
}

pub(super) struct Schedule {
    points: usize,
    /// Whether the points are real and odd in number, so that only half of the results are needed.
    is_real: bool,
    dtype: DType,
    is_cpu: bool,
    digits: Vec<Digit>,
}

/// The cell of each number that `digits` can write, the first digit being the highest.
fn cells_of<'a>(digits: impl Iterator<Item = &'a Digit>) -> Vec<usize> {
    digits.fold(vec![0], |cells, &Digit { radix, stride }| {
        cells.iter().flat_map(|cell| (0..radix).map(move |value| cell + value * stride)).collect()
    })
}

impl Schedule {
    pub fn new(points: usize, is_real: bool, is_wide: bool, dtype: DType, target: &Target) -> Self {
        let is_cpu = target.is_cpu();
        // Odd strides spread a butterfly over the banks of a GPU, or the cache sets of a CPU.
        let (mut digits, mut stride) = (Vec::new(), 1);
        for radix in
            balanced(points, largest_radix(target.kernel_variant, is_wide)).into_iter().rev()
        {
            stride |= usize::from(!is_cpu || stride >= 16);
            digits.insert(0, Digit { radix, stride });
            stride *= radix;
        }
        Self { points, is_real, dtype, is_cpu, digits }
    }

    /// The cells of a line. The last is for the extra bin of a real transform.
    pub fn pitch(&self) -> usize {
        self.digits.first().map_or(2, |digit| digit.radix * digit.stride + 1) | 1
    }

    /// Whether the results whose lowest `passes` digits are `low` are computed. The others are the
    /// conjugates of some that are: those whose lowest digit other than 0 is in the lower half.
    fn is_needed(&self, mut low: usize, passes: usize) -> bool {
        let mut values = self.digits[..passes].iter().map(|&Digit { radix, .. }| {
            let value = low % radix;
            low /= radix;
            (value, radix)
        });
        !self.is_real || values.find(|&(value, _)| value > 0).is_none_or(|(v, radix)| 2 * v < radix)
    }

    /// Each butterfly of pass `i`: its first cell, and its number within its block.
    fn butterflies(&self, i: usize) -> Vec<(usize, usize)> {
        let (blocks, inner) =
            (cells_of(self.digits[..i].iter().rev()), cells_of(self.digits[i + 1..].iter()));
        let mut blocks: Vec<_> = (0..)
            .zip(blocks)
            .filter(|&(low, _)| self.is_needed(low, i))
            .map(|(_, cell)| cell)
            .collect();
        // A GPU's last pass stays in the order of its results, which it may write to memory.
        let is_outer = i == 0 || i + 1 == self.digits.len();
        if self.is_cpu || !is_outer {
            blocks.sort_unstable();
        }
        let within =
            |block: usize| inner.iter().enumerate().map(move |(k, cell)| (block + cell, k));
        let mut butterflies: Vec<_> = blocks.into_iter().flat_map(within).collect();
        if !self.is_cpu && !is_outer {
            // Neighbouring work-items take one butterfly from each bank in turn.
            let (banks, mut uses) = (128 / self.dtype.size(), [0; 16]);
            butterflies.sort_by_cached_key(|&(cell, _)| {
                uses[cell % banks] += 1;
                uses[cell % banks]
            });
        }
        butterflies
    }

    /// The points of a block of pass `i`.
    fn block(&self, i: usize) -> usize {
        self.digits[i..].iter().map(|digit| digit.radix).product()
    }

    /// The distances between the twiddles of neighbouring butterflies of pass `i`, and between
    /// those of one butterfly. A CPU reads the second together, and a GPU the first.
    fn twiddle_steps(&self, i: usize) -> [usize; 2] {
        if self.is_cpu { [self.digits[i].radix - 1, 1] } else { [1, self.block(i + 1)] }
    }

    /// The twiddles of the passes are fewer than the points, and what follows is aligned.
    fn room_for_twiddles(&self) -> usize {
        self.points.next_multiple_of(16)
    }

    /// Fills in the passes, and where the parts of the table start.
    pub fn describe(&self, job: &mut Job) {
        let mut first = 0;
        for (i, &Digit { radix, stride }) in self.digits.iter().enumerate() {
            let (blocks, inner) = (self.points / self.block(i), self.block(i + 1));
            let count = inner * if self.is_real { blocks / 2 + 1 } else { blocks };
            job.pass[i] = Pass {
                radix: radix as i32,
                first: first as i32,
                count: count as i32,
                shared: bytemuck::Zeroable::zeroed(),
                stride: stride as i32,
                twiddle_step: if inner > 1 { self.twiddle_steps(i)[1] as i32 } else { 0 },
            };
            first += count;
        }
        let (entries, exits) = (2 * first, 2 * first + self.points + 1);
        let twiddles =
            (2 * (exits + self.points + 1)).next_multiple_of(128) / self.dtype.part().size();
        (job.passes, job.pitch) = (self.digits.len() as i32, self.pitch() as i32);
        (job.entries, job.exits) = (entries as i32, exits as i32);
        job.twiddles = twiddles as i32;
        job.last_twiddles = (twiddles + 2 * self.room_for_twiddles()) as i32;
    }

    /// The table: butterflies, entries, exits, twiddles, and last the twiddles that fold bins or,
    /// if `lanes` share a sequence, join them.
    pub fn to_bytes(&self, lanes: usize) -> Vec<u8> {
        let (mut numbers, mut twiddles) = (Vec::new(), Vec::new());
        for (i, &Digit { radix, .. }) in self.digits.iter().enumerate() {
            let (block, inner, first) = (self.block(i), self.block(i + 1), twiddles.len());
            let [k_step, r_step] = self.twiddle_steps(i);
            let with_twiddle =
                |(cell, k): (usize, usize)| [cell as u16, (first + k * k_step) as u16];
            numbers.extend(self.butterflies(i).into_iter().flat_map(with_twiddle));
            let exponent = |at: usize| at / k_step % inner * (at / r_step % (radix - 1) + 1);
            twiddles.extend((0..block - inner).map(|at| root(exponent(at), block)));
        }
        twiddles.resize(self.room_for_twiddles(), Complex::ZERO);
        if lanes == 1 {
            twiddles.extend((0..=self.points / 2).map(|k| root(k, 2 * self.points)));
        }
        for k in (0..self.points).filter(|_| lanes > 1) {
            // A vector of real parts, then one of imaginary parts.
            let roots: Vec<_> =
                (0..lanes).map(|lane| root(k * lane, lanes * self.points)).collect();
            twiddles.extend(roots.chunks(2).map(|two| Complex::new(two[0].re, two[1].re)));
            twiddles.extend(roots.chunks(2).map(|two| Complex::new(two[0].im, two[1].im)));
        }

        let spare = [self.pitch() as u16 - 1];
        let entries = cells_of(self.digits.iter()).into_iter().map(|cell| cell as u16);
        let results = cells_of(self.digits.iter().rev());
        let exits = (0..self.points).map(|k| match self.is_needed(k, self.digits.len()) {
            true => results[k] as u16,
            false => results[self.points - k] as u16 | CONJUGATED,
        });
        numbers.extend(entries.chain(spare).chain(exits).chain(spare));

        let mut job: Job = bytemuck::Zeroable::zeroed();
        self.describe(&mut job);
        let mut bytes = bytemuck::cast_slice(&numbers).to_vec();
        bytes.resize(job.twiddles as usize * self.dtype.part().size(), 0);
        bytes.extend(bytes_of(twiddles.into_iter(), self.dtype));
        bytes
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::target::samples::PORTABLE_GPU;

    use super::*;

    #[test]
    fn real_points_take_about_half_of_the_later_butterflies() {
        let count = |is_real| {
            let schedule = Schedule::new(3375, is_real, false, DType::Complex64, &PORTABLE_GPU);
            (0..3).map(|i| schedule.butterflies(i).len()).collect::<Vec<_>>()
        };
        assert_eq!((count(false), count(true)), (vec![225; 3], vec![225, 120, 113]));
    }
}
