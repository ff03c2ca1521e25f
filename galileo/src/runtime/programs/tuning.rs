//! Keeps a device's measured costs in the disk cache.

use galileo_compiler::Cache;
use galileo_kernels::target::Tuning;
use galileo_kernels::{DeviceFacts, Target, pack};

use crate::Result;
use crate::error::error;
use crate::runtime::Context;

/// The ratios are to one release's model, so that is part of it.
fn key(device: &DeviceFacts, target: &Target) -> String {
    format!("tuning {} {}", env!("CARGO_PKG_VERSION"), device.fingerprint(target.kernel_variant))
}

/// `target` with the costs that `cache` has for it. A damaged or foreign file is ignored.
pub(in crate::runtime) fn tuned(
    target: Target,
    device: &DeviceFacts,
    cache: Option<&Cache>,
) -> Target {
    let stored = cache.filter(|_| !target.is_cpu()).and_then(|cache| {
        let key = key(device, &target);
        Tuning::from_bytes(&cache.get(&[&key])?, &key)
    });
    stored.map_or(target, |tuning| Target { costs: tuning.applied_to(target.costs), ..target })
}

impl Context {
    /// A tuning to fill in, if there is a cache to store it in.
    pub(crate) fn new_tuning(&self) -> Result<Tuning> {
        self.disk_cache()?;
        let key = key(self.facts(), self.target());
        Ok(Tuning { key, launch_cycles: 0.0, bytes_per_cycle: 0.0, samples: Vec::new() })
    }

    pub(crate) fn store_tuning(&self, tuning: &Tuning) -> Result<()> {
        let cache = self.disk_cache()?;
        let stored =
            pack::seal(&tuning.to_bytes()).and_then(|sealed| cache.put(&[&tuning.key], &sealed));
        stored.map_err(|cause| error!(Io, "cannot write to {}: {cause}", cache.folder().display()))
    }

    /// Whether its planners use costs that were measured on its device.
    #[doc(hidden)]
    pub fn is_tuned(&self) -> bool {
        !self.target().costs.samples.is_empty()
    }
}
