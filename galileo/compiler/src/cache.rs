//! A content-addressed folder of sealed binaries, shared safely between processes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use galileo_kernels::pack;
use tempfile::NamedTempFile;

/// Galileo's folder among the user's caches, if the environment names those.
pub fn cache_root() -> Option<PathBuf> {
    Some(crate::platform::cache_folder()?.join("galileo"))
}

/// Binaries by key. A key is everything that the binary was made from.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// A cache in `folder`, which is created by the first [`Cache::put`].
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self, key: &[&str]) -> PathBuf {
        let mut hasher = blake3::Hasher::new();
        for part in key {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
        }
        self.folder.join(hasher.finalize().to_hex().as_str())
    }

    /// The sealed binary for `key`, if it is there and whole.
    pub fn get_sealed(&self, key: &[&str]) -> Option<Vec<u8>> {
        fs::read(self.path(key)).ok().filter(|sealed| pack::unseal(sealed).is_some())
    }

    /// The binary for `key`, if it is there and whole.
    pub fn get(&self, key: &[&str]) -> Option<Vec<u8>> {
        pack::unseal(&fs::read(self.path(key)).ok()?)
    }

    /// Stores a sealed binary. It appears by rename, so no reader sees half of it.
    pub fn put(&self, key: &[&str], sealed: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(sealed)?;
        file.persist(self.path(key))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_differ_by_where_their_parts_are_cut() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().join("new"));
        cache.put(&["ab", "c"], &pack::seal(b"binary").unwrap()).unwrap();
        assert_eq!(cache.get(&["ab", "c"]).unwrap(), b"binary");
        assert_eq!(cache.get(&["a", "bc"]), None);
    }
}
