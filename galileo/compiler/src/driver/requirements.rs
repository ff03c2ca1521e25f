//! What the kernels need of a device.

/// What a driver says of a device, as far as it decides whether the kernels can be built for it.
#[derive(Clone, Copy)]
pub(super) struct Claims<'a> {
    /// As in "OpenCL 1.1 Driver 22.3.6".
    pub version: &'a str,
    /// As in "OpenCL C 1.1".
    pub language_version: &'a str,
    pub has_compiler: bool,
    pub has_int64: bool,
    pub has_host_byte_order: bool,
}

/// The major and minor version after `prefix`, if `text` has the form that OpenCL specifies.
fn version(text: &str, prefix: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.strip_prefix(prefix)?.split(' ').next()?.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

impl Claims<'_> {
    /// The first requirement that the device does not meet. An unreadable version passes.
    pub fn unmet_requirement(self) -> Option<String> {
        for (text, prefix) in [(self.version, "OpenCL "), (self.language_version, "OpenCL C ")] {
            if let Some((major, minor)) = version(text, prefix).filter(|&found| found < (1, 2)) {
                return Some(format!("it has {prefix}{major}.{minor}, and Galileo needs 1.2"));
            }
        }
        let requirements = [
            (self.has_compiler, "its driver has no compiler"),
            (self.has_int64, "it has no 64-bit integers"),
            (self.has_host_byte_order, "its byte order is not the host's"),
        ];
        requirements.into_iter().find(|(is_met, _)| !is_met).map(|(_, reason)| reason.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reason(version: &str, language_version: &str) -> Option<String> {
        let (has_compiler, has_int64, has_host_byte_order) = (true, true, true);
        Claims { version, language_version, has_compiler, has_int64, has_host_byte_order }
            .unmet_requirement()
    }

    #[test]
    fn only_a_version_that_is_known_to_be_too_old_is_refused() {
        assert!(
            reason("OpenCL 1.1 Driver 22.3.6", "OpenCL C 1.1 ").unwrap().contains("OpenCL 1.1")
        );
        assert!(reason("OpenCL 3.0", "OpenCL C 1.0").unwrap().contains("OpenCL C 1.0"));
        for version in ["OpenCL 1.2", "OpenCL 1.10 x", "OpenCL 2.0 ABC", "OpenCL", "1.1pre", ""] {
            assert_eq!(reason(version, "OpenCL C 1.2 of a vendor"), None, "{version}");
        }
    }
}
