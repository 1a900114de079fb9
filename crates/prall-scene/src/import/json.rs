//! JSON, and the base64 inside it.

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::error::{Error, Result};
use super::text;

/// Reads `what`, such as "a Tiled map". The parser's messages give line and column.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    let text = text::decode(bytes);
    serde_json::from_str(text.trim_end_matches(|each| each <= ' ')).map_err(|error| match error.classify() {
        Category::Data => Error::new(format!("not {what}: {error}")),
        Category::Eof => Error::new(format!("the JSON ends too early: {error}")).fix("save it again"),
        Category::Syntax | Category::Io => Error::new(format!("not valid JSON: {error}")),
    })
}

/// Reads base64 with or without padding and line breaks.
#[cfg(any(feature = "gltf", feature = "tiled"))]
pub(super) fn base64(text: &str) -> Result<Vec<u8>> {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD_NO_PAD;

    let digits: Vec<u8> = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
    STANDARD_NO_PAD.decode(digits).map_err(|error| Error::new(format!("the base64 data is damaged: {error}")))
}
