//! The `.cl` files, which are compiled into the crate as text.

/// The name and the text of each, in the order of the names.
static ALL: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// A `.cl` file.
#[derive(Clone, Copy)]
pub(crate) struct Template {
    /// Its path from `cl`, `src/families` or `src/target`, such as `fft/cl/job.cl`.
    pub name: &'static str,
    pub text: &'static str,
}

impl Template {
    /// The file that `#include "path"` means: in the first of `folders` that has it, or else the
    /// one of that name.
    pub fn find(path: &str, folders: &[&str]) -> Self {
        let named = |name: &str| ALL.binary_search_by_key(&name, |entry| entry.0).ok();
        let inside = folders.iter().find_map(|folder| named(&format!("{folder}/{path}")));
        let place = inside.or_else(|| named(path));
        let (name, text) = ALL[place.unwrap_or_else(|| panic!("there is no template {path}"))];
        Self { name, text }
    }

    pub fn folder(self) -> &'static str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}
