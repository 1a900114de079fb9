//! Where the bytes are: in a GLB's chunks, in data URIs or in side files.
//!
//! The `gltf` crate does not serve: its GLB reader overflows on a small stated length, and refuses a chunk
//! of an unknown kind after the JSON, which readers must skip.

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use crate::import::Context;
use crate::import::error::{Error, Result, quoted};

/// The JSON, and the binary chunk if there is one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let Some(rest) = bytes.strip_prefix(b"glTF") else { return Ok((bytes, None)) };
    let cut_short =
        || Error::new("the GLB is cut short").at(format!("byte {}", bytes.len())).fix("export it again");
    let (version, rest) = word(rest).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(Error::new(format!("GLB version {version} is not supported")).fix("export as glTF 2.0"));
    }
    let (_length, mut rest) = word(rest).ok_or_else(cut_short)?;
    let (mut json, mut binary) = (None, None);
    while rest.len() >= 8 && binary.is_none() {
        let (length, chunk) = word(rest).ok_or_else(cut_short)?;
        let (kind, chunk) = chunk.split_at(4);
        let data;
        (data, rest) = chunk.split_at_checked(length as usize).ok_or_else(cut_short)?;
        match kind {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = Some(data),
            _ => {}
        }
    }
    Ok((json.ok_or_else(|| Error::new("the GLB has no JSON chunk"))?, binary))
}

fn word(bytes: &[u8]) -> Option<(u32, &[u8])> {
    bytes.split_first_chunk().map(|(&word, rest)| (u32::from_le_bytes(word), rest))
}

pub(super) fn fetch(uri: &str, context: &mut Context) -> Result<Vec<u8>> {
    if let Ok(embedded) = DataUrl::process(uri) {
        let decoded = embedded.decode_to_vec().map(|(bytes, _fragment)| bytes);
        return decoded.map_err(|error| Error::new(format!("the base64 data is damaged: {error}")));
    }
    if uri.contains("://") {
        return Err(Error::new(format!("{} is a URL, and prall fetches nothing", quoted(uri)))
            .fix("put the buffer beside the file, or export as GLB"));
    }
    let location = context.side_files.locate(context.path, &percent_decode_str(uri).decode_utf8_lossy())?;
    context.side_files.raw(location)
}
