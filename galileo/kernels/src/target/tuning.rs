//! Costs that were measured on one device, and the file that holds them.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::{Costs, FusionCost};

/// How long a matrix kernel took on one problem, as a multiple of what the model says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The name of its program.
    pub program: String,
    /// The matrices, their rows and columns, and the steps along K.
    pub sizes: [usize; 4],
    /// The measured time over the model's.
    pub ratio: f64,
}

/// What `galileo tune` has measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// Names the library's version, the device, its driver and the kernels' variant.
    pub key: String,
    /// As in [`Costs`].
    pub launch_cycles: f64,
    /// As in [`Costs`].
    pub bytes_per_cycle: f64,
    /// As in [`Costs`].
    pub samples: Vec<Sample>,
}

impl Tuning {
    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("numbers and strings always serialise")
    }

    /// `None` unless the bytes are a whole tuning for `key`, with figures that a planner can use.
    pub fn from_bytes(bytes: &[u8], key: &str) -> Option<Self> {
        let tuning: Self = postcard::from_bytes(bytes).ok()?;
        let ratios = tuning.samples.iter().map(|sample| sample.ratio);
        let mut figures = ratios.chain([tuning.launch_cycles, tuning.bytes_per_cycle]);
        (tuning.key == key && figures.all(|x| x.is_normal() && x > 0.0)).then_some(tuning)
    }

    /// `base` with these measurements. Equal ones give the same table, which is never freed.
    pub fn applied_to(&self, base: &'static Costs) -> &'static Costs {
        static TABLES: Mutex<Vec<(&Costs, &Tuning, &Costs)>> = Mutex::new(Vec::new());
        let mut tables = TABLES.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(known) = tables.iter().find(|it| it.0 == base && it.1 == self) {
            return known.2;
        }
        let kept: &'static Self = Box::leak(Box::new(self.clone()));
        let Self { launch_cycles, bytes_per_cycle, .. } = *kept;
        let fusion = FusionCost { launch_bytes: launch_cycles * bytes_per_cycle, ..base.fusion };
        let costs = Box::leak(Box::new(Costs {
            launch_cycles,
            bytes_per_cycle,
            fusion,
            samples: &kept.samples,
            ..*base
        }));
        tables.push((base, kept, costs));
        costs
    }
}

impl Costs {
    /// The factor of the model's time for `program` on a problem of `sizes`: a mean of the measured
    /// ratios, in which those of the nearest problems count most.
    pub fn correction(&self, program: impl ToString, sizes: [usize; 4]) -> f64 {
        if self.samples.is_empty() {
            return 1.0;
        }
        let program = program.to_string();
        let is_known = self.samples.iter().any(|sample| sample.program == program);
        let (mut sum, mut weights) = (0.0, 0.0);
        for sample in self.samples.iter().filter(|it| !is_known || it.program == program) {
            let apart = |d: usize| (sample.sizes[d] as f64 / sizes[d] as f64).log2().powi(2);
            let weight = (0.05 + (0..4).map(apart).sum::<f64>()).powi(-2);
            (sum, weights) = (sum + weight * sample.ratio.ln(), weights + weight);
        }
        (sum / weights).exp()
    }
}

#[cfg(test)]
mod tests {
    use super::super::portable::COSTS;
    use super::*;

    fn tuning() -> Tuning {
        let sample =
            |side, ratio| Sample { program: "p".into(), sizes: [1, side, side, side], ratio };
        let samples = vec![sample(64, 4.0), sample(1024, 1.0)];
        Tuning { key: "here".into(), launch_cycles: 100.0, bytes_per_cycle: 2.0, samples }
    }

    #[test]
    fn a_foreign_cut_or_senseless_file_is_ignored() {
        let bytes = tuning().to_bytes();
        assert_eq!(Tuning::from_bytes(&bytes, "here"), Some(tuning()));
        assert_eq!(Tuning::from_bytes(&bytes, "there"), None);
        assert!((0..bytes.len()).all(|end| Tuning::from_bytes(&bytes[..end], "here").is_none()));
        let senseless = Tuning { bytes_per_cycle: f64::NAN, ..tuning() };
        assert_eq!(Tuning::from_bytes(&senseless.to_bytes(), "here"), None);
    }

    #[test]
    fn a_correction_follows_the_nearest_samples() {
        let costs = tuning().applied_to(&COSTS);
        assert_eq!(costs, tuning().applied_to(&COSTS));
        let at = |side| (costs.correction("p", [1, side, side, side]) * 10.0).round() / 10.0;
        assert_eq!([at(64), at(256), at(1024)], [4.0, 2.0, 1.0]);
    }
}
