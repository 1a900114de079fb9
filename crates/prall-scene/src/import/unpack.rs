//! Decompression that stops at a given size.

use miniz_oxide::inflate::{self, DecompressError, TINFLStatus};

use super::error::{Error, Result};

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b, 8];

pub(super) fn zlib(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    inflated("zlib", limit, inflate::decompress_to_vec_zlib_with_limit(packed, limit))
}

/// One member, as RFC 1952 lays it out.
pub(super) fn gzip(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    let (stream, size) = gzip_parts(packed).ok_or_else(|| damaged("gzip"))?;
    if size as usize > limit {
        return Err(too_large(limit));
    }
    let bytes = inflated("gzip", limit, inflate::decompress_to_vec_with_limit(stream, limit))?;
    if bytes.len() == size as usize { Ok(bytes) } else { Err(damaged("gzip")) }
}

/// The deflated stream, and the size that it states.
fn gzip_parts(packed: &[u8]) -> Option<(&[u8], u32)> {
    let (&[flags, ..], mut rest) = packed.strip_prefix(GZIP_MAGIC)?.split_first_chunk::<7>()?;
    let [has_checksum, has_extra, has_name, has_comment] = [2, 4, 8, 16].map(|bit| flags & bit != 0);
    if has_extra {
        let (&length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(length))..)?;
    }
    for _ in 0..u8::from(has_name) + u8::from(has_comment) {
        rest = &rest[rest.iter().position(|&byte| byte == 0)? + 1..];
    }
    let (rest, &size) = rest.get(if has_checksum { 2.. } else { 0.. })?.split_last_chunk()?;
    let (stream, _checksum) = rest.split_last_chunk::<4>()?;
    Some((stream, u32::from_le_bytes(size)))
}

#[cfg(feature = "tiled")]
pub(super) fn zstd(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    use std::io::Read;

    // The decoder holds back a whole window. Streaming encoders ask for up to 8 MiB, whatever the size.
    let window = limit.max(8 << 20) as u64;
    let decoder = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(packed, window)
        .map_err(|error| Error::new(format!("the zstd data cannot be read: {error}")))?;
    let mut bytes = Vec::new();
    decoder.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|_| damaged("zstd"))?;
    if bytes.len() <= limit { Ok(bytes) } else { Err(too_large(limit)) }
}

fn inflated(
    method: &str,
    limit: usize,
    result: std::result::Result<Vec<u8>, DecompressError>,
) -> Result<Vec<u8>> {
    result.map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => too_large(limit),
        _ => damaged(method),
    })
}

fn damaged(method: &str) -> Error {
    Error::new(format!("the {method} data is damaged or cut short"))
}

fn too_large(limit: usize) -> Error {
    Error::new(format!("the compressed data unpacks to more than the limit of {limit} bytes"))
}
