//! Text as editors save it.

use std::borrow::Cow;

use prall::glam::DVec3;

use super::error::{Error, Result, quoted};
use super::limits::check_coordinates;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Latin-1.
/// Only names can differ under that guess: the syntax of every format is ASCII.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=127, 0, 1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        },
    }
}

/// The lines and their numbers from 1, whether LF, CRLF or CR ends them.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// Reads the three coordinates of a vertex.
pub(super) fn vertex<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<DVec3> {
    let mut coordinate = || {
        let word = words.next().ok_or_else(|| Error::new("a vertex needs three coordinates"))?;
        word.parse().map_err(|_| {
            let error = Error::new(format!("{} is not a number", quoted(word)));
            if word.contains(',') {
                error.fix("write decimal points, and spaces between numbers")
            } else {
                error
            }
        })
    };
    let point = [coordinate()?, coordinate()?, coordinate()?];
    check_coordinates(&point)?;
    Ok(point.into())
}
