//! How binaries are stored: sealed one by one, in a cache file or in the pack that the library
//! embeds.
//!
//! A sealed binary is the BLAKE3 hash of a zstd frame, then the frame. Some drivers crash on a
//! damaged binary, so the hash is checked first. A pack is a postcard index, then sealed binaries.

use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::target::BinaryTarget;

/// Compresses and checksums a binary.
pub fn seal(binary: &[u8]) -> io::Result<Vec<u8>> {
    seal_at(binary, 12)
}

/// The same, smaller by a twelfth and several times slower.
pub fn seal_tightly(binary: &[u8]) -> io::Result<Vec<u8>> {
    seal_at(binary, 19)
}

fn seal_at(binary: &[u8], level: i32) -> io::Result<Vec<u8>> {
    let frame = zstd::bulk::compress(binary, level)?;
    Ok([blake3::hash(&frame).as_bytes(), &frame[..]].concat())
}

/// The binary inside `sealed`, or `None` if it is cut or damaged.
pub fn unseal(sealed: &[u8]) -> Option<Vec<u8>> {
    let (hash, frame) = sealed.split_first_chunk::<{ blake3::OUT_LEN }>()?;
    (blake3::hash(frame) == *hash).then(|| zstd::decode_all(frame).ok())?
}

/// The binaries of one build target.
#[derive(Debug, Serialize, Deserialize)]
pub struct Section {
    /// The target's name, such as `sm_90a`.
    pub target: String,
    /// Where its binaries run.
    pub binary_target: BinaryTarget,
    programs: Vec<(String, Range<usize>)>,
}

impl Section {
    /// Whether it has a binary of the program with this name.
    pub fn holds(&self, program: &str) -> bool {
        self.programs.iter().any(|(name, _)| name == program)
    }

    /// How many programs it holds.
    pub fn program_count(&self) -> usize {
        self.programs.len()
    }
}

/// Builds a pack.
#[derive(Default)]
pub struct PackWriter {
    sections: Vec<Section>,
    data: Vec<u8>,
}

impl PackWriter {
    /// Adds a section of `(program name, sealed binary)`.
    pub fn add(
        &mut self,
        target: String,
        binary_target: BinaryTarget,
        binaries: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) {
        let mut programs = Vec::new();
        for (name, sealed) in binaries {
            programs.push((name, self.data.len()..self.data.len() + sealed.len()));
            self.data.extend(sealed);
        }
        self.sections.push(Section { target, binary_target, programs });
    }

    /// The pack's bytes.
    pub fn finish(self) -> Vec<u8> {
        let index = postcard::to_stdvec(&self.sections).expect("the index always serialises");
        [index, self.data].concat()
    }
}

/// A pack whose index has been read.
#[derive(Default)]
pub struct Pack<'a> {
    /// One section for each build target.
    pub sections: Vec<Section>,
    data: &'a [u8],
}

impl<'a> Pack<'a> {
    /// Reads the index, and touches no binary.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let (sections, data) = postcard::take_from_bytes(bytes).ok()?;
        Some(Self { sections, data })
    }

    /// Unpacks a program's binary, if `section` has it whole.
    pub fn binary(&self, section: &Section, program: &str) -> Option<Vec<u8>> {
        let (_, range) = section.programs.iter().find(|(name, _)| name == program)?;
        unseal(self.data.get(range.clone())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_cut_or_flipped_bit_is_caught() {
        let sealed = seal(b"a program binary").unwrap();
        assert_eq!(unseal(&sealed).unwrap(), b"a program binary");
        for i in 0..sealed.len() {
            assert_eq!(unseal(&sealed[..i]), None);
            let mut flipped = sealed.clone();
            flipped[i] ^= 4;
            assert_eq!(unseal(&flipped), None);
        }
    }

    #[test]
    fn a_pack_keeps_its_sections_apart() {
        let mut writer = PackWriter::default();
        for target in ["first", "second"] {
            let binary = ("p".to_owned(), seal(target.as_bytes()).unwrap());
            writer.add(target.into(), BinaryTarget::Spirv { kernel_variant: None }, [binary]);
        }
        let bytes = writer.finish();
        let pack = Pack::open(&bytes).unwrap();
        assert_eq!(pack.binary(&pack.sections[1], "p").unwrap(), b"second");
        assert_eq!(pack.binary(&pack.sections[0], "q"), None);
    }
}
