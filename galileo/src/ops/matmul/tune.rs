//! Measures what the planner's model of a GPU needs: a launch, memory, and each tiled kernel.

use std::ops::ControlFlow;
use std::time::Instant;

use galileo_kernels::families::matmul::{Method, Precision, TYPES, Variant};
use galileo_kernels::target::{Sample, Tuning};
use galileo_kernels::{DType, Kernel, Target};

use super::plan::{Choice, ProductPlan};
use super::problem::Problem;
use super::unit;
use crate::error::ensure;
use crate::{Generator, Progress, Queue, Result, Tensor};

/// The matrices, rows, columns and steps of each problem, from little work to much.
const PROBLEMS: [[usize; 4]; 20] = [
    [1, 64, 64, 64],
    [1, 160, 160, 160],
    [1, 256, 256, 256],
    [1000, 32, 32, 32],
    [1, 384, 384, 384],
    [1, 64, 64, 16384],
    [1, 1024, 1024, 64],
    [1, 512, 512, 512],
    [1000, 64, 64, 64],
    [1, 128, 3072, 768],
    [1, 3072, 128, 768],
    [1, 768, 768, 768],
    [1, 32, 4096, 4096],
    [1, 256, 256, 8192],
    [1, 1024, 1024, 1024],
    [100, 256, 256, 256],
    [1, 4096, 4096, 128],
    [1, 1536, 1536, 1536],
    [1, 2048, 2048, 2048],
    [1, 4096, 4096, 4096],
];

/// The elements of the largest operand.
const LARGEST: usize = 4096 * 4096;

/// A kernel gets no larger problems once one has taken this long.
const LONGEST_SECONDS: f64 = 0.02;

/// A timing lasts about this long, and the shorter of two counts.
const TIMED_SECONDS: f64 = 0.003;

impl Queue {
    /// Measures the costs of the device, and stores them in the disk cache for the contexts that are
    /// opened later. Gives the number of timings.
    #[doc(hidden)]
    pub fn tune(&self, mut report: impl FnMut(Progress) -> ControlFlow<()>) -> Result<usize> {
        let (context, facts) = (self.context(), self.context().facts());
        let base = Target {
            costs: Target::new(facts, context.target().kernel_variant).costs,
            ..*context.target()
        };
        ensure!(
            !base.is_cpu(),
            Unsupported,
            "the kernels of {} are chosen without costs, so there is nothing to tune",
            facts.name
        );
        let mut tuning = context.new_tuning()?;

        let cycles = |count: usize| -> Result<f64> {
            let [from, to] = [(); 2].map(|()| self.empty(DType::F32, &[count]));
            let (from, to) = (from?, to?);
            self.fill(1, &from)?;
            Ok(facts.clock_rate()
                * self.seconds_of(|| self.convert(&from, &to).and_then(|()| self.flush()))?)
        };
        let count = (2 * LARGEST).min(facts.max_buffer_bytes as usize / 4);
        tuning.launch_cycles = cycles(1024)?;
        tuning.bytes_per_cycle = (8 * count) as f64 / cycles(count)? / base.compute_units as f64;
        let target = Target { costs: tuning.applied_to(base.costs), ..base };

        let candidates = self.candidates(&target);
        let mut numbers: Option<Tensor> = None;
        for (done, &(variant, dtype)) in candidates.iter().enumerate() {
            let program = Kernel::Matmul(variant, dtype).program().to_string();
            let progress = Progress { done, total: candidates.len(), program: &program };
            ensure!(report(progress).is_continue(), Cancelled, "tuning was cancelled");
            // A card that multiplies zeros draws less power, and runs faster.
            let input = match numbers.take().filter(|known| known.dtype() == dtype) {
                Some(known) => known,
                None => self.cast(
                    &self.random_integers(
                        &mut Generator::new(1),
                        -99,
                        99,
                        false,
                        &[LARGEST],
                        DType::I32,
                    )?,
                    dtype,
                )?,
            };
            self.time_variant(variant, &input, &target, &mut tuning)?;
            numbers = Some(input);
        }
        context.store_tuning(&tuning)?;
        Ok(tuning.samples.len())
    }

    /// The tiled kernels that the planner may choose on `target`.
    fn candidates(&self, target: &Target) -> Vec<(Variant, DType)> {
        let precisions = [Precision::Default, Precision::Tf32, Precision::Split];
        let variants = || {
            Method::all()
                .flat_map(|method| precisions.map(|precision| Variant { method, precision }))
        };
        let is_candidate = |&(variant, dtype): &(Variant, DType)| {
            let program = Kernel::Matmul(variant, dtype).program();
            variant.tile(dtype, target.kernel_variant).is_some()
                && program.runs_on(target)
                && (!program.is_native_only(target) || self.context().loads_natively(program))
        };
        TYPES
            .iter()
            .flat_map(|&dtype| variants().map(move |variant| (variant, dtype)))
            .filter(is_candidate)
            .collect()
    }

    /// Times `variant` on the problems, whose inputs both lie in `input`.
    fn time_variant(
        &self,
        variant: Variant,
        input: &Tensor,
        target: &Target,
        tuning: &mut Tuning,
    ) -> Result<()> {
        let dtype = input.dtype();
        let (out, one) = (self.empty(dtype, &[LARGEST])?, unit(super::widened(dtype).computed()));
        for sizes in PROBLEMS {
            let mut problem = Problem::dense(dtype, sizes, false);
            let choice = Choice::new(&mut problem, variant.precision, Some(variant.method), target);
            if choice.variant != variant {
                continue;
            }
            let plan = ProductPlan::new(&mut problem, &choice, (one, None), dtype, target);
            let seconds = self
                .seconds_of(|| self.execute(&plan, &[&out.buffer, &input.buffer, &input.buffer]))?;
            let (program, cycles) = (
                Kernel::Matmul(variant, dtype).program(),
                seconds * self.context().facts().clock_rate(),
            );
            tuning.samples.push(Sample {
                program: program.to_string(),
                sizes,
                ratio: cycles / choice.cycles,
            });
            if seconds > LONGEST_SECONDS {
                break;
            }
        }
        Ok(())
    }

    /// The time of `work` among others of its kind, once its programs are loaded.
    fn seconds_of(&self, work: impl Fn() -> Result<()>) -> Result<f64> {
        let timed = |times: usize| -> Result<f64> {
            let start = Instant::now();
            (0..times).try_for_each(|_| work())?;
            self.synchronize()?;
            Ok(start.elapsed().as_secs_f64() / times as f64)
        };
        timed(1)?;
        let times = (TIMED_SECONDS / timed(1)?).clamp(1.0, 200.0) as usize;
        Ok(timed(times)?.min(timed(times)?))
    }
}
