//! JSON, and the base64 inside it.

use std::iter;

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::error::{Error, Result, quoted};
use super::text;

const COUNT: &str = "a whole number from 0";
const WHOLE: &str = "a whole number";

/// Reads `what`, such as "a Tiled map".
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    let text = text::decode(bytes);
    let text = text.trim_end_matches(|each| each <= ' ');
    let value = serde_json::from_str(text).or_else(|error| match error.classify() {
        Category::Data => serde_json::from_str(&with_plain_integers(text)),
        _ => Err(error),
    });
    value.map_err(|error| {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let mut cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned();
        for (name, meaning) in [
            ("usize", COUNT),
            ("u64", COUNT),
            ("u32", COUNT),
            ("i64", WHOLE),
            ("i32", WHOLE),
            ("f64", "a number"),
        ] {
            cause = cause.replace(&format!("expected {name}"), &format!("expected {meaning}"));
        }
        let error = match error.classify() {
            Category::Data => Error::new(format!("not {what}: {cause}")),
            Category::Eof => Error::new("the JSON ends too early").fix("save it again"),
            Category::Syntax | Category::Io => {
                let rest = text
                    .lines()
                    .nth(line.saturating_sub(1))
                    .and_then(|line| line.get(column.saturating_sub(1)..));
                Error::new(format!("not valid JSON: {cause} at {}", quoted(rest.unwrap_or(""))))
            }
        };
        error.at(format!("line {line}, column {column}"))
    })
}

/// Rewrites `3.0` and `1e2` as integers. glTF allows those spellings for counts, and scripts write them.
fn with_plain_integers(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(|each: char| each == '"' || each.is_ascii_digit()) {
        plain.push_str(&rest[..start]);
        rest = &rest[start..];
        let length = if rest.starts_with('"') {
            let mut is_escaped = true;
            let closes = |byte| {
                let was_escaped = is_escaped;
                is_escaped = byte == b'\\' && !was_escaped;
                byte == b'"' && !was_escaped
            };
            rest.bytes().position(closes).map(|quote| quote + 1)
        } else {
            rest.find(|each| !matches!(each, '0'..='9' | '.' | 'e' | 'E' | '+' | '-'))
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        match token.parse::<f64>() {
            // Padded, so that columns stay as they are.
            Ok(number) if number.fract() == 0.0 && number < 1e15 => {
                let digits = (number as u64).to_string();
                plain.push_str(&digits);
                plain.extend(iter::repeat_n(' ', token.len().saturating_sub(digits.len())));
            }
            _ => plain.push_str(token),
        }
    }
    plain + rest
}

/// Reads base64 with or without padding and line breaks.
#[cfg(any(feature = "gltf", feature = "tiled"))]
pub(super) fn base64(text: &str) -> Result<Vec<u8>> {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD_NO_PAD;

    let digits: Vec<u8> = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
    STANDARD_NO_PAD.decode(digits).map_err(|error| Error::new(format!("the base64 data is damaged: {error}")))
}
