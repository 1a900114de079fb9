//! Decompression that stops at a given size.

use std::io::Read;

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use super::error::{Error, Result};

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b, 8];

pub(super) fn zlib(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    read_within("zlib", ZlibDecoder::new(packed), limit)
}

pub(super) fn gzip(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    read_within("gzip", MultiGzDecoder::new(packed), limit)
}

#[cfg(feature = "tiled")]
pub(super) fn zstd(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    // The decoder holds back a whole window. Streaming encoders ask for up to 8 MiB, whatever the size.
    let window = limit.max(8 << 20) as u64;
    let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(packed, window)
        .map_err(|error| Error::new(format!("the zstd data cannot be read: {error}")))?;
    read_within("zstd", decoder, limit)
}

fn read_within(method: &str, decoder: impl Read, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = decoder.take(limit as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|_| Error::new(format!("the {method} data is damaged or cut short")))? > limit {
        return Err(Error::new(format!(
            "the compressed data unpacks to more than the limit of {limit} bytes"
        )));
    }
    Ok(bytes)
}
