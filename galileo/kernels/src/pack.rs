//! How binaries are stored: sealed one by one in a cache, or in the pack that the library embeds.
//!
//! A sealed binary is the BLAKE3 hash of a zstd frame, then the frame. A pack is a postcard index,
//! then for each target a zstd dictionary and the frames that use it. The index has the hash of each
//! binary. Some drivers crash on a damaged binary, so none is given out unchecked.

use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use zstd::zstd_safe::DCtx;

use crate::target::BinaryTarget;

/// Compresses and checksums a binary.
pub fn seal(binary: &[u8]) -> io::Result<Vec<u8>> {
    let frame = zstd::bulk::compress(binary, 12)?;
    Ok([blake3::hash(&frame).as_bytes(), &frame[..]].concat())
}

/// The binary inside `sealed`, or `None` if it is cut or damaged.
pub fn unseal(sealed: &[u8]) -> Option<Vec<u8>> {
    let (hash, frame) = sealed.split_first_chunk::<{ blake3::OUT_LEN }>()?;
    (blake3::hash(frame) == *hash).then(|| zstd::decode_all(frame).ok())?
}

/// A program's binary in a pack.
#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    program: String,
    frame: Range<usize>,
    bytes: usize,
    hash: [u8; blake3::OUT_LEN],
}

/// The binaries of one build target.
#[derive(Debug, Serialize, Deserialize)]
pub struct Section {
    /// The target's name, such as `sm_90a`.
    pub target: String,
    /// Where its binaries run.
    pub binary_target: BinaryTarget,
    dictionary: Range<usize>,
    programs: Vec<Entry>,
}

impl Section {
    /// Whether it has a binary of the program with this name.
    pub fn holds(&self, program: &str) -> bool {
        self.programs.iter().any(|entry| entry.program == program)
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
    /// Adds a section of `(program name, binary, frame)`. The frames are the binaries compressed with
    /// `dictionary`, which may be empty.
    pub fn add<'a>(
        &mut self,
        target: String,
        binary_target: BinaryTarget,
        dictionary: &[u8],
        binaries: impl IntoIterator<Item = (String, &'a [u8], &'a [u8])>,
    ) {
        let dictionary = self.append(dictionary);
        let entry = |(program, binary, frame): (String, &[u8], &[u8])| Entry {
            program,
            frame: self.append(frame),
            bytes: binary.len(),
            hash: blake3::hash(binary).into(),
        };
        let programs = binaries.into_iter().map(entry).collect();
        self.sections.push(Section { target, binary_target, dictionary, programs });
    }

    fn append(&mut self, bytes: &[u8]) -> Range<usize> {
        self.data.extend(bytes);
        self.data.len() - bytes.len()..self.data.len()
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
        let entry = section.programs.iter().find(|entry| entry.program == program)?;
        let frame = self.data.get(entry.frame.clone())?;
        let dictionary = self.data.get(section.dictionary.clone())?;
        let mut binary = Vec::new();
        binary.try_reserve_exact(entry.bytes).ok()?;
        DCtx::try_create()?.decompress_using_dict(&mut binary, frame, dictionary).ok()?;
        (blake3::hash(&binary) == entry.hash).then_some(binary)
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

    /// Each section has one program, which is its target's name and which its dictionary holds.
    fn pack_of(targets: &[&str]) -> Vec<u8> {
        let mut writer = PackWriter::default();
        for &target in targets {
            let (binary, spirv) = (target.as_bytes(), BinaryTarget::Spirv { kernel_variant: None });
            let mut compressor = zstd::bulk::Compressor::with_dictionary(19, binary).unwrap();
            let frame = compressor.compress(binary).unwrap();
            writer.add(target.into(), spirv, binary, [("p".to_owned(), binary, &frame[..])]);
        }
        writer.finish()
    }

    #[test]
    fn a_pack_keeps_its_sections_apart() {
        let bytes = pack_of(&["first", "second"]);
        let pack = Pack::open(&bytes).unwrap();
        assert_eq!(pack.binary(&pack.sections[1], "p").unwrap(), b"second");
        assert_eq!(pack.binary(&pack.sections[0], "q"), None);
    }

    #[test]
    fn a_damaged_dictionary_is_caught() {
        let mut bytes =
            pack_of(&["a name that is long enough for zstd to refer to the dictionary"]);
        let start = bytes.len() - Pack::open(&bytes).unwrap().data.len();
        bytes[start + 20] ^= 4;
        let pack = Pack::open(&bytes).unwrap();
        assert_eq!(pack.binary(&pack.sections[0], "p"), None);
    }
}
