//! The module file.
//!
//! | Bytes | Meaning |
//! | --- | --- |
//! | 8 | `GALILEOM` |
//! | 4 | the format's version |
//! | 4 | the calling convention's version |
//! | 8 | the length of the body |
//! | 32 | the BLAKE3 hash of the 24 bytes above and the body |
//! | the rest | the body: a [`ModuleFile`] in postcard's encoding |
//!
//! Numbers in the header are little-endian. Postcard stores fields and variants by position, so a
//! change to any type in the body needs a new format version, and a reader for the older ones.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Group, Signature};
use crate::DType;
use crate::target::BinaryTarget;

const MAGIC: [u8; 8] = *b"GALILEOM";

/// The most bytes in a module file, and in each source or binary once it is unpacked.
pub const MAX_MODULE_BYTES: usize = 256 << 20;

/// Why a module is refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ModuleError {
    #[error("it is not a Galileo module: `galileo compile` makes one")]
    NotAModule,
    #[error("it is cut: it has {0} bytes of at least {1}")]
    Cut(usize, usize),
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error(
        "it has {0} version {1}, and this Galileo knows 1 to {2}: upgrade, or compile it again"
    )]
    Newer(&'static str, u32, u32),
    #[error("it needs {0} bytes, and a module has at most {MAX_MODULE_BYTES}")]
    TooLarge(u64),
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    format: [u8; 4],
    convention: [u8; 4],
    length: [u8; 8],
    hash: [u8; blake3::OUT_LEN],
}

impl Header {
    const BYTES: usize = size_of::<Self>();

    fn hash_with(&self, body: &[u8]) -> [u8; blake3::OUT_LEN] {
        let fields = &bytemuck::bytes_of(self)[..Self::BYTES - blake3::OUT_LEN];
        blake3::Hasher::new().update(fields).update(body).finalize().into()
    }

    /// The header that `bytes` starts with, and the size of its whole file.
    fn read(bytes: &[u8]) -> Result<(&Self, usize), ModuleError> {
        if !bytes.iter().zip(&MAGIC).all(|(a, b)| a == b) {
            return Err(ModuleError::NotAModule);
        }
        let header = bytes.get(..Self::BYTES).ok_or(ModuleError::Cut(bytes.len(), Self::BYTES))?;
        let header: &Self = bytemuck::from_bytes(header);
        for (what, version, known) in [
            ("format", u32::from_le_bytes(header.format), ModuleFile::FORMAT),
            ("calling convention", u32::from_le_bytes(header.convention), ModuleFile::CONVENTION),
        ] {
            if !(1..=known).contains(&version) {
                return Err(ModuleError::Newer(what, version, known));
            }
        }
        let size = u64::from_le_bytes(header.length).saturating_add(Self::BYTES as u64);
        Ok((header, within_limit(size)?))
    }
}

fn within_limit(bytes: u64) -> Result<usize, ModuleError> {
    (bytes <= MAX_MODULE_BYTES as u64).then_some(bytes as usize).ok_or(ModuleError::TooLarge(bytes))
}

/// A compressed source or binary.
#[derive(Debug, Serialize, Deserialize)]
pub struct Blob {
    /// Its size once unpacked.
    pub bytes: u64,
    #[serde(with = "serde_bytes")]
    frame: Vec<u8>,
}

impl Blob {
    /// Compresses `data`.
    pub fn new(data: &[u8]) -> Result<Self, ModuleError> {
        let bytes = within_limit(data.len() as u64)? as u64;
        Ok(Self { bytes, frame: zstd::bulk::compress(data, 12)? })
    }

    /// The data, which takes no more memory than `bytes` says.
    pub fn unpack(&self) -> Result<Vec<u8>, ModuleError> {
        let data = zstd::bulk::decompress(&self.frame, within_limit(self.bytes)?).ok();
        data.filter(|data| data.len() as u64 == self.bytes)
            .ok_or(ModuleError::Damaged("a part does not unpack"))
    }
}

/// A target that a module was compiled for.
#[derive(Debug, Serialize, Deserialize)]
pub struct ModuleTarget {
    /// Such as `sm_90a`.
    pub name: String,
    /// Where its binaries run.
    pub binary_target: BinaryTarget,
}

/// A template with one type put in, or the one program of a source that is no template.
#[derive(Debug, Serialize, Deserialize)]
pub struct Instance {
    /// What `T` stands for.
    pub dtype: Option<DType>,
    /// Its kernels.
    pub kernels: Vec<Signature>,
    /// Portable OpenCL C that includes no file.
    pub source: Blob,
    /// One place for each target. It is empty where the target lacks the type.
    pub binaries: Vec<Option<Blob>>,
}

/// The contents of a module file.
#[derive(Debug, Serialize, Deserialize)]
pub struct ModuleFile {
    /// The version of Galileo that wrote it.
    pub compiler: String,
    /// From 0 to 3.
    pub optimization: u8,
    /// The groups for which its PoCL binaries hold machine code.
    pub groups: Vec<Group>,
    /// What it was compiled for.
    pub targets: Vec<ModuleTarget>,
    /// One for each type.
    pub instances: Vec<Instance>,
}

impl ModuleFile {
    /// The version of the layout that this file describes.
    pub const FORMAT: u32 = 1;
    /// The version of how arguments reach a kernel: what `views.cl` and `types.cl` declare.
    pub const CONVENTION: u32 = 1;

    /// The file's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ModuleError> {
        let body = postcard::to_stdvec(self).expect("a module always serialises");
        within_limit((Header::BYTES + body.len()) as u64)?;
        let mut header = Header {
            magic: MAGIC,
            format: Self::FORMAT.to_le_bytes(),
            convention: Self::CONVENTION.to_le_bytes(),
            length: (body.len() as u64).to_le_bytes(),
            hash: Zeroable::zeroed(),
        };
        header.hash = header.hash_with(&body);
        Ok([bytemuck::bytes_of(&header), &body].concat())
    }

    /// Checks and reads a module in memory.
    pub fn parse(bytes: &[u8]) -> Result<Self, ModuleError> {
        let (header, size) = Header::read(bytes)?;
        let body = bytes.get(Header::BYTES..size).ok_or(ModuleError::Cut(bytes.len(), size))?;
        if bytes.len() > size {
            return Err(ModuleError::Damaged("other bytes follow its end"));
        }
        if header.hash != header.hash_with(body) {
            return Err(ModuleError::Damaged("its checksum does not match"));
        }
        let module: Option<Self> = postcard::from_bytes(body).ok();
        let module = module.filter(Self::is_consistent);
        let module = module.ok_or(ModuleError::Damaged("its contents make no sense"))?;
        for instance in &module.instances {
            for blob in instance.binaries.iter().flatten().chain([&instance.source]) {
                within_limit(blob.bytes)?;
            }
        }
        Ok(module)
    }

    /// Checks and reads a module file. It reads no more than the header announces.
    pub fn read(path: &Path) -> Result<Self, ModuleError> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(Header::BYTES as u64).read_to_end(&mut bytes)?;
        let (_, size) = Header::read(&bytes)?;
        file.take((size - Header::BYTES + 1) as u64).read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }

    /// What the loader relies on, and a checksum does not prove.
    fn is_consistent(&self) -> bool {
        let is_group = |group: &Group| group.iter().all(|size| (1..=1 << 20).contains(size));
        let is_sound = |kernel: &Signature| {
            !kernel.name.contains('\0')
                && kernel.required_group.iter().all(is_group)
                && kernel.parameters.iter().all(|parameter| {
                    let numbers = parameter.dtype.map(|dtype| {
                        let lanes = parameter.lanes.clamp(1, 16);
                        dtype.size()
                            * lanes.next_power_of_two()
                            * usize::from(lanes == parameter.lanes)
                    });
                    parameter.size > 0
                        && parameter.alignment.is_power_of_two()
                        && numbers.is_none_or(|bytes| bytes == parameter.size)
                })
        };
        self.groups.iter().all(is_group)
            && self.instances.iter().all(|instance| {
                instance.binaries.len() == self.targets.len()
                    && instance.kernels.iter().all(is_sound)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(name: &str, source: Blob) -> Vec<u8> {
        let kernels = vec![Signature::new(name.into(), None, Vec::new())];
        let instance = Instance { dtype: Some(DType::F16), kernels, source, binaries: Vec::new() };
        let (compiler, groups, targets) = Default::default();
        ModuleFile { compiler, optimization: 3, groups, targets, instances: vec![instance] }
            .to_bytes()
            .unwrap()
    }

    #[test]
    fn any_cut_or_flipped_bit_is_refused() {
        let bytes = module("k", Blob::new(b"text").unwrap());
        assert_eq!(
            ModuleFile::parse(&bytes).unwrap().instances[0].source.unpack().unwrap(),
            b"text"
        );
        for i in 0..bytes.len() {
            assert!(matches!(ModuleFile::parse(&bytes[..i]), Err(ModuleError::Cut(..))));
            for bit in 0..8 {
                let mut flipped = bytes.clone();
                flipped[i] ^= 1 << bit;
                assert!(ModuleFile::parse(&flipped).is_err());
            }
        }
    }

    /// A stored module with random changes, under a checksum that is right for them.
    #[test]
    fn fuzzed_bodies_are_refused_or_usable() {
        let stored = include_bytes!("../../../../test/stored/format-1.gmod");
        let (mut header, _) = Header::read(stored).map(|(header, size)| (*header, size)).unwrap();
        let mut small = ModuleFile::parse(stored).unwrap();
        for instance in &mut small.instances {
            instance.source = Blob::new(&[7; 99]).unwrap();
            instance.binaries.fill_with(|| Blob::new(b"binary").ok());
        }
        let original = small.to_bytes().unwrap().split_off(Header::BYTES);
        let mut noise = blake3::Hasher::new().finalize_xof();
        let mut accepted = 0;
        for _ in 0..20_000 {
            let (mut body, mut draws) = (original.clone(), [0_u16; 5]);
            noise.fill(bytemuck::cast_slice_mut(&mut draws));
            let [place, removed, added, byte, last] = draws.map(usize::from);
            let place = place % (body.len() - 2);
            // Runs of bytes from 128 up are huge counts and sizes.
            let run = vec![byte as u8; if added % 2 == 0 { added % 11 } else { 0 }];
            body.splice(place..place + removed % 3, run.into_iter().chain([last as u8]));
            header.length = (body.len() as u64).to_le_bytes();
            header.hash = header.hash_with(&body);
            let bytes = [bytemuck::bytes_of(&header), &body].concat();
            let Ok(module) = ModuleFile::parse(&bytes) else { continue };
            for instance in module.instances {
                assert!(instance.kernels.iter().all(|kernel| kernel.to_string().ends_with(')')));
                for blob in instance.binaries.iter().flatten().chain([&instance.source]) {
                    assert!(blob.unpack().ok().is_none_or(|data| data.len() as u64 == blob.bytes));
                }
            }
            accepted += 1;
        }
        assert!((1000..19_000).contains(&accepted), "{accepted}");
    }

    #[test]
    fn a_right_checksum_does_not_excuse_wrong_contents() {
        let text = || Blob::new(&[7; 1000]).unwrap();
        assert!(matches!(ModuleFile::parse(&module("k\0", text())), Err(ModuleError::Damaged(_))));
        let bomb = module("k", Blob { bytes: 1 << 40, ..text() });
        assert!(matches!(ModuleFile::parse(&bomb), Err(ModuleError::TooLarge(_))));
        assert!(Blob { bytes: 10, ..text() }.unpack().is_err());
    }
}
