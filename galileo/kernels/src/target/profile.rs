//! What a vendor's folder knows of one GPU, beyond what its driver says.

use super::{Costs, amd, intel, mobile, nvidia, portable};
use crate::{DeviceFacts, DeviceKind};

/// The clock rate of a device that does not tell it.
const USUAL_MHZ: u32 = 1000;

pub(super) struct Profile {
    /// How many of the driver's compute units share local memory, and so are one to the planners.
    pub units_per_core: usize,
    /// Work-items that run in step.
    pub subgroup_width: usize,
    pub costs: &'static Costs,
}

impl Profile {
    /// That of any GPU of which no vendor's folder knows.
    const UNKNOWN: Self = Self { units_per_core: 1, subgroup_width: 32, costs: &portable::COSTS };

    pub fn of(device: &DeviceFacts) -> Self {
        let vendors = [nvidia::profile, amd::profile, intel::profile, mobile::profile];
        let known = vendors.into_iter().find_map(|profile| profile(device));
        known.filter(|_| device.kind == DeviceKind::Gpu).unwrap_or(Self::UNKNOWN)
    }

    pub fn cores(&self, device: &DeviceFacts) -> usize {
        device.compute_units.div_ceil(self.units_per_core)
    }
}

impl DeviceFacts {
    /// Its cycles in a second, in which its costs are counted.
    #[doc(hidden)]
    pub fn clock_rate(&self) -> f64 {
        1e6 * f64::from(if self.clock_mhz > 0 { self.clock_mhz } else { USUAL_MHZ })
    }

    /// An estimate of its f32 multiply-adds in a second, by which GPUs of any vendors compare.
    #[doc(hidden)]
    pub fn estimated_speed(&self) -> f64 {
        let profile = Profile::of(self);
        profile.cores(self) as f64 * profile.costs.f32_rate * self.clock_rate()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{KernelVariant, Target};

    fn gpu(name: &str, vendor_id: u32, compute_units: usize, clock_mhz: u32) -> DeviceFacts {
        let (name, max_group, local_bytes) = (name.into(), 256, 32 << 10);
        DeviceFacts {
            name,
            vendor_id,
            compute_units,
            clock_mhz,
            max_group,
            local_bytes,
            ..DeviceFacts::minimal(DeviceKind::Gpu)
        }
    }

    fn nvidia(capability: (u32, u32), compute_units: usize, clock_mhz: u32) -> DeviceFacts {
        DeviceFacts {
            compute_capability: Some(capability),
            ..gpu("", 0x10de, compute_units, clock_mhz)
        }
    }

    #[test]
    fn gpus_of_several_vendors_are_in_the_order_of_their_speeds() {
        let slowest_first = [
            gpu("Mali-G710", 0x13b5, 10, 850),
            gpu("Intel(R) Iris(R) Xe Graphics", 0x8086, 96, 1300),
            nvidia((7, 5), 40, 1590),
            gpu("Intel(R) Arc(TM) A770 Graphics", 0x8086, 512, 2400),
            gpu("gfx1030", 0x1002, 40, 2250),
            nvidia((9, 0), 132, 1980),
            gpu("gfx942:sramecc+:xnack-", 0x1002, 304, 2100),
        ];
        assert!(slowest_first.is_sorted_by_key(DeviceFacts::estimated_speed));
    }

    #[test]
    fn each_has_its_own_subgroups_and_groups() {
        let of = |device: DeviceFacts| {
            let target = Target::new(&device, device.kernel_variant());
            (target.kernel_variant, target.subgroup_width, target.compute_units)
        };
        assert_eq!(of(gpu("gfx90a:xnack-", 0x1002, 104, 0)), (KernelVariant::Gpu, 64, 104));
        assert_eq!(of(gpu("gfx1100", 0x1002, 48, 0)), (KernelVariant::Gpu, 32, 48));
        assert_eq!(of(gpu("", 0x8086, 512, 0)), (KernelVariant::Gpu, 16, 32));
        assert_eq!(of(gpu("Mali-G52", 0x13b5, 2, 0)), (KernelVariant::SmallGpu, 8, 2));
    }
}
