//! Text as editors save it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use prall::glam::DVec3;

use super::error::{Error, Result, quoted};
use super::limits::check_coordinates;

/// The text of a file, without its byte-order mark. Only names depend on the guess of the encoding: the
/// syntax of every format is ASCII.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding(bytes).decode(bytes).0
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    /// The detector is far slower than the parsers, so it sees only this much of the words beyond ASCII.
    const SAMPLE_BYTES: usize = 1 << 14;
    /// Without a Western domain as a hint, it misreads short Latin-1 names such as "pièce".
    const WESTERN: Option<&[u8]> = Some(b"fr");

    // It does not know UTF-16, which it would read as ASCII with zeros.
    match bytes {
        [1..=127, 0, 1..=127, 0, ..] => return UTF_16LE,
        [0, 1..=127, 0, 1..=127, ..] => return UTF_16BE,
        _ => {}
    }
    let words = bytes.split_inclusive(|&byte| byte < b'0').filter(|word| !word.is_ascii());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&words.flatten().copied().take(SAMPLE_BYTES).collect::<Vec<_>>(), false);
    detector.guess(WESTERN, Utf8Detection::Allow)
}

/// The lines and their numbers from 1, whether LF, CRLF or CR ends them. Files that were joined have a
/// byte-order mark where each begins, which is left out.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(|line| line.trim_start_matches('\u{feff}')))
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
