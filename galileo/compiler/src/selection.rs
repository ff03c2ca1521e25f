//! `GALILEO_KERNELS`: which programs are compiled ahead.

use std::sync::LazyLock;

use galileo_kernels::{DType, Program};

use crate::UnknownEntry;

pub(crate) const VARIABLE: &str = "GALILEO_KERNELS";

/// The words that select programs.
static FAMILIES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let mut words: Vec<_> = Program::all().map(Program::selector).collect();
    words.sort_unstable();
    words.dedup();
    words
});

static EXPECTED: LazyLock<String> =
    LazyLock::new(|| format!("families ({}) and types (f32, complex64, ...)", FAMILIES.join(", ")));

/// The entries of a comma-separated setting.
pub(crate) fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// The programs that `list` picks. Families in it limit the families and types limit the types;
/// where it names none, all are taken.
pub fn select(list: &str) -> Result<Vec<Program>, UnknownEntry> {
    let (mut families, mut dtypes) = (Vec::new(), Vec::<DType>::new());
    for entry in entries(list) {
        if FAMILIES.contains(&entry) {
            families.push(entry);
        } else if let Ok(dtype) = entry.parse() {
            dtypes.push(dtype);
        } else {
            return Err(UnknownEntry { entry: entry.into(), expected: &EXPECTED });
        }
    }
    Ok(Program::all()
        .filter(|program| families.is_empty() || families.contains(&program.selector()))
        .filter(|program| dtypes.is_empty() || dtypes.iter().any(|&dtype| program.serves(dtype)))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &str) -> Vec<String> {
        select(list).unwrap().iter().map(Program::to_string).collect()
    }

    #[test]
    fn families_and_types_both_narrow_the_choice() {
        assert_eq!(names("").len(), Program::all().count());
        assert_eq!(names("matmul, copy,u32")[..2], ["copy_32bit", "matmul_i32_direct"]);
        assert_eq!(names("fft,f32")[0], "fft_complex64_any");
    }

    #[test]
    fn an_unknown_entry_is_named() {
        assert!(select("f32,flot").unwrap_err().to_string().contains("\"flot\""));
    }
}
