//! The binaries that were compiled into the library, and which of them suit a device.

use std::sync::LazyLock;

use galileo_kernels::pack::{Audience, Pack, Section};
use galileo_kernels::{DeviceFacts, Program, Style};

static PACK: LazyLock<Pack<'static>> = LazyLock::new(|| {
    Pack::open(include_bytes!(concat!(env!("OUT_DIR"), "/programs.pack"))).unwrap_or_default()
});

/// The binaries of one build target, as seen from one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EmbeddedTarget {
    /// The target, such as `sm_90a`.
    pub name: String,
    /// How many programs it holds.
    pub programs: usize,
    /// Whether they run on the device.
    pub matches: bool,
    /// Whether they are machine code. PTX is not: the driver must still assemble it.
    pub native: bool,
}

fn suits(audience: &Audience, device: &DeviceFacts, style: Style) -> bool {
    match (audience, device.compute_capability) {
        (Audience::Driver { fingerprint }, _) => *fingerprint == device.fingerprint(style),
        (&Audience::Cubin { major, minor, exact }, Some((own_major, own_minor))) => {
            let minor_fits = if exact { own_minor == minor } else { own_minor >= minor };
            own_major == major && minor_fits && style == Style::for_nvidia(major)
        }
        (Audience::Ptx, Some(_)) => style == Style::Nvidia,
        (_, None) => false,
    }
}

pub(super) fn describe(device: &DeviceFacts) -> Vec<EmbeddedTarget> {
    let describe = |section: &Section| EmbeddedTarget {
        name: section.target.clone(),
        programs: section.program_count(),
        matches: suits(&section.audience, device, device.style()),
        native: section.audience != Audience::Ptx,
    };
    PACK.sections.iter().map(describe).collect()
}

/// Whether a section that suits `device` holds `program`.
pub(super) fn holds(program: Program, device: &DeviceFacts) -> bool {
    let name = program.to_string();
    let is_suitable = |section: &&Section| suits(&section.audience, device, device.style());
    PACK.sections.iter().filter(is_suitable).any(|section| section.holds(&name))
}

/// The embedded binaries of `program` that suit `device`: the native ones, or else the PTX.
pub(super) fn binaries(
    program: Program,
    device: &DeviceFacts,
    style: Style,
    native: bool,
) -> impl Iterator<Item = Vec<u8>> {
    let name = program.to_string();
    PACK.sections
        .iter()
        .filter(move |section| (section.audience != Audience::Ptx) == native)
        .filter(move |section| suits(&section.audience, device, style))
        .filter_map(move |section| PACK.binary(section, &name))
}

#[cfg(test)]
mod tests {
    use galileo_kernels::DeviceKind;

    use super::*;

    fn runs(audience: &Audience, capability: Option<(u32, u32)>) -> bool {
        let mut facts = DeviceFacts::minimal(DeviceKind::Gpu);
        (facts.compute_capability, facts.max_group, facts.local_bytes) =
            (capability, 1024, 48 << 10);
        suits(audience, &facts, facts.style())
    }

    #[test]
    fn a_cubin_runs_on_its_own_generation_and_ptx_on_later_ones() {
        let sm_80 = Audience::Cubin { major: 8, minor: 0, exact: false };
        let sm_90a = Audience::Cubin { major: 9, minor: 0, exact: true };
        assert!(runs(&sm_80, Some((8, 6))) && !runs(&sm_80, Some((9, 0))) && !runs(&sm_80, None));
        assert!(runs(&sm_90a, Some((9, 0))) && !runs(&sm_90a, Some((9, 1))));
        assert!(runs(&Audience::Ptx, Some((12, 0))) && !runs(&Audience::Ptx, Some((7, 5))));
    }
}
