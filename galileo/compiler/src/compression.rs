//! Compresses the binaries of one target for the pack. They have much in common, which a dictionary
//! holds once, so each can still be unpacked alone.

use std::io;

use galileo_kernels::pack::seal;
use zstd::bulk::Compressor;
use zstd::dict::EncoderDictionary;

use crate::Cache;
use crate::parallel::map_in_parallel;

const LEVEL: i32 = 19;

/// The dictionary takes this share of the binaries' bytes. One under the least size does not pay.
const DICTIONARY_SHARE: usize = 32;
const LEAST_DICTIONARY: usize = 64 << 10;
const LARGEST_DICTIONARY: usize = 1 << 20;

/// The trainer gets the binaries in pieces of this size, so that a long one counts for more.
const SAMPLE_BYTES: usize = 64 << 10;

/// A dictionary, and a frame for each binary.
pub(crate) type Compressed = (Vec<u8>, Vec<Vec<u8>>);

fn train(binaries: &[Vec<u8>]) -> io::Result<Vec<u8>> {
    let size = binaries.iter().map(Vec::len).sum::<usize>() / DICTIONARY_SHARE;
    if size < LEAST_DICTIONARY {
        return Ok(Vec::new());
    }
    let samples: Vec<_> = binaries.iter().flat_map(|binary| binary.chunks(SAMPLE_BYTES)).collect();
    zstd::dict::from_samples(&samples, size.min(LARGEST_DICTIONARY))
}

fn compress_anew(binaries: &[Vec<u8>]) -> io::Result<Compressed> {
    let dictionary = train(binaries)?;
    let prepared = EncoderDictionary::copy(&dictionary, LEVEL);
    let frames = map_in_parallel(binaries, |binary| {
        Compressor::with_prepared_dictionary(&prepared)?.compress(binary)
    })?;
    Ok((dictionary, frames))
}

/// That takes seconds, so the result for binaries with a dictionary is kept in `cache`.
pub(crate) fn compress(binaries: &[Vec<u8>], cache: Option<&Cache>) -> io::Result<Compressed> {
    let hashes: Vec<_> = binaries.iter().map(|binary| blake3::hash(binary).to_hex()).collect();
    let key: Vec<_> = ["section"].into_iter().chain(hashes.iter().map(|it| it.as_str())).collect();
    if let Some(known) = cache.and_then(|cache| postcard::from_bytes(&cache.get(&key)?).ok()) {
        return Ok(known);
    }
    let compressed = compress_anew(binaries)?;
    if let Some(cache) = cache.filter(|_| !compressed.0.is_empty()) {
        let bytes = postcard::to_stdvec(&compressed).expect("bytes always serialise");
        // A cache that is not writable only costs time.
        cache.put(&key, &seal(&bytes)?).ok();
    }
    Ok(compressed)
}
