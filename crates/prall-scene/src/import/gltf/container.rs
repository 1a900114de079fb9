//! Where the bytes are: in a GLB's chunks, in data URIs or in side files.

use crate::import::error::{Error, Result, quoted};
use crate::import::files::beside;
use crate::import::{Context, json};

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
    if let Some((header, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let bytes = unescape(data);
        return if header.ends_with(";base64") {
            json::base64(&String::from_utf8_lossy(&bytes))
        } else {
            Ok(bytes)
        };
    }
    if uri.contains("://") {
        return Err(Error::new(format!("{} is a URL, and prall fetches nothing", quoted(uri)))
            .fix("put the buffer beside the file, or export as GLB"));
    }
    let name = String::from_utf8_lossy(&unescape(uri)).into_owned();
    match context.side_files.read(&beside(context.path, &name)) {
        // Some exporters leave a `%` in a file's name as it is.
        Err(error) if name != uri => context.side_files.read(&beside(context.path, uri)).map_err(|_| error),
        result => result,
    }
}

/// Replaces `%20` and its like.
fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or("").as_bytes().to_vec();
    for piece in pieces {
        let escaped = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if escaped.is_some() { 2.. } else { 0.. }]);
    }
    bytes
}
