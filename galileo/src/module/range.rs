//! The range of a launch, and the choice of its groups.

use galileo_kernels::DeviceFacts;
use galileo_kernels::module::Group;
use galileo_kernels::target::Quirks;

use crate::Result;
use crate::error::{ensure, error};
use crate::runtime::{Extent, KernelLimits};
use crate::tensor::tuple;

/// Drivers count groups, and some also work-items, in 32 bits, and overflow silently.
const MOST: usize = i32::MAX as usize;

/// The most work-items in a group that Galileo chooses.
const USUAL_ITEMS: usize = 256;

/// The work-items of a launch, in one to three dimensions. As in OpenCL, the first varies fastest.
#[derive(Clone, Copy, Debug)]
pub struct NdRange<'a> {
    size: &'a [usize],
    group: Option<&'a [usize]>,
    offset: Option<&'a [usize]>,
}

impl<'a> NdRange<'a> {
    /// So many work-items in each dimension.
    pub fn new(size: &'a [usize]) -> Self {
        Self { size, group: None, offset: None }
    }

    /// Sets the size of a work-group, which must divide the range's. By default it is the kernel's
    /// `reqd_work_group_size`, else one that suits the device.
    pub fn group(self, size: &'a [usize]) -> Self {
        Self { group: Some(size), ..self }
    }

    /// Sets the global id of the first work-item.
    pub fn offset(self, first: &'a [usize]) -> Self {
        Self { offset: Some(first), ..self }
    }
}

/// What decides a kernel's groups.
pub(super) struct Rules<'a> {
    pub device: &'a DeviceFacts,
    pub quirks: Quirks,
    pub limits: KernelLimits,
    pub required: Option<Group>,
    /// The groups for which the module has machine code, on a driver that needs it for each.
    pub prepared: &'a [Group],
    pub needs_prepared: bool,
}

fn product(sizes: Group) -> usize {
    sizes.into_iter().fold(1, usize::saturating_mul)
}

fn divides(group: Group, size: Group) -> bool {
    (0..3).all(|d| group[d] > 0 && size[d].is_multiple_of(group[d]))
}

impl Rules<'_> {
    fn fits(&self, group: Group) -> bool {
        product(group) <= self.device.max_group && (0..3).all(|d| group[d] <= self.limits.sides[d])
    }

    fn choose(&self, size: Group) -> Group {
        if self.quirks.compiles_per_group_size {
            let leaves_work =
                |group| product(size) / product(group) >= 4 * self.device.compute_units;
            let usable = self.prepared.iter().copied();
            let usable = usable.filter(|&g| divides(g, size) && self.fits(g) && leaves_work(g));
            return usable.max_by_key(|&group| product(group)).unwrap_or([1; 3]);
        }
        let mut room = self.limits.safe_items.min(USUAL_ITEMS);
        [0, 1, 2].map(|d| {
            let sides = (1..=room.min(self.limits.sides[d])).filter(|&n| size[d].is_multiple_of(n));
            // Whole warps come before a larger group.
            let side = sides.max_by_key(|&n| (n.is_multiple_of(32), n)).unwrap_or(1);
            room /= side;
            side
        })
    }

    /// The launch for `range`, unless it has no work-item.
    pub fn plan(&self, range: NdRange) -> Result<Option<Extent>> {
        let dims = range.size.len();
        ensure!((1..=3).contains(&dims), Shape, "a range has 1 to 3 dimensions, not {dims}");
        let padded = |name: &str, given: &[usize], rest: usize| {
            let own = given.len();
            ensure!(
                own == dims,
                Shape,
                "the range has {dims} dimensions, and its {name} has {own}"
            );
            Ok([0, 1, 2].map(|d| given.get(d).copied().unwrap_or(rest)))
        };
        let size = padded("size", range.size, 1)?;
        let offset = range.offset.map_or(Ok([0; 3]), |offset| padded("offset", offset, 0))?;
        let given = range.group.map(|group| padded("group", group, 1)).transpose()?;
        if let Some((given, required)) = given.zip(self.required).filter(|(a, b)| a != b) {
            let (given, required) = (tuple(&given), tuple(&required));
            return Err(error!(Shape, "the kernel requires groups of {required}, not {given}"));
        }
        if size.contains(&0) {
            return Ok(None);
        }

        let group = given.or(self.required).unwrap_or_else(|| self.choose(size));
        let describe = || format!("groups of {}", tuple(&group));
        ensure!(divides(group, size), Shape, "{} do not divide {}", describe(), tuple(&size));
        ensure!(
            self.fits(group),
            Shape,
            "{} are too large for {}, whose groups have at most {} work-items and sides of {}",
            describe(),
            self.device.name,
            self.device.max_group,
            tuple(&self.limits.sides)
        );
        let end = if self.quirks.has_32_bit_ids { MOST } else { isize::MAX as usize };
        ensure!(
            (0..3).all(|d| offset[d].saturating_add(size[d]) <= end),
            Overflow,
            "the range {} at offset {} ends past {end}, the most that this device takes",
            tuple(&size),
            tuple(&offset)
        );
        ensure!(
            product([0, 1, 2].map(|d| size[d] / group[d])) <= MOST,
            Overflow,
            "the range {} has over 2^31 - 1 {}",
            tuple(&size),
            describe()
        );
        ensure!(
            !self.needs_prepared || self.prepared.contains(&group),
            CompileForbidden,
            "the driver would compile the kernel for {}, and that is forbidden by GALILEO_NO_JIT \
             or the context's options: compile the module with --group {}",
            describe(),
            group.map(|side| side.to_string()).join("x")
        );
        Ok(Some(Extent { dims: dims as u32, offset, size, group }))
    }
}

#[cfg(test)]
mod tests {
    use galileo_kernels::DeviceKind;

    use super::*;
    use crate::ErrorKind;

    fn plan(
        &(ref device, quirks): &(DeviceFacts, Quirks),
        range: NdRange,
    ) -> Result<Group, ErrorKind> {
        let limits = KernelLimits { sides: [1024, 1024, 64], safe_items: 256, local_bytes: 0 };
        let prepared = &[[1, 1, 1], [16, 16, 1], [64, 1, 1]];
        let rules =
            Rules { device, quirks, limits, required: None, prepared, needs_prepared: false };
        rules.plan(range).map(|extent| extent.unwrap().group).map_err(|error| error.kind())
    }

    fn gpu() -> (DeviceFacts, Quirks) {
        let mut facts = DeviceFacts::minimal(DeviceKind::Gpu);
        facts.max_group = 1024;
        (facts, Quirks { has_32_bit_ids: true, ..Quirks::NONE })
    }

    #[test]
    fn a_gpu_gets_large_groups_of_whole_warps() {
        let group = |size| plan(&gpu(), NdRange::new(size)).unwrap();
        assert_eq!(group(&[1 << 20]), [256, 1, 1]);
        assert_eq!(group(&[1920, 1080]), [192, 1, 1]);
        assert_eq!(group(&[4000]), [160, 1, 1]);
        assert_eq!(group(&[1009, 1, 512]), [1, 1, 64]);
    }

    #[test]
    fn a_prepared_group_is_chosen_that_leaves_each_core_work() {
        let mut facts = DeviceFacts::minimal(DeviceKind::Cpu);
        facts.max_group = 4096;
        let cpu = (facts, Quirks { compiles_per_group_size: true, ..Quirks::NONE });
        let group = |size| plan(&cpu, NdRange::new(size)).unwrap();
        assert_eq!([group(&[640]), group(&[64]), group(&[641])], [[64, 1, 1], [1; 3], [1; 3]]);
        assert_eq!(group(&[640, 480]), [16, 16, 1]);
    }

    #[test]
    fn what_a_driver_would_miscount_is_refused() {
        let refusal = |range| plan(&gpu(), range).unwrap_err();
        assert_eq!(refusal(NdRange::new(&[1 << 31])), ErrorKind::Overflow);
        assert_eq!(refusal(NdRange::new(&[8]).offset(&[MOST - 7])), ErrorKind::Overflow);
        assert_eq!(refusal(NdRange::new(&[1 << 16; 2]).group(&[2, 1])), ErrorKind::Overflow);
        assert!(plan(&gpu(), NdRange::new(&[1 << 16; 2])).is_ok());
    }
}
