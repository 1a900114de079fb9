//! Text for people.

use std::fmt::{self, Write as _};
use std::io::{self, Write as _};

use prall::Vector;

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn warn(message: &str) {
    tell(&format!("warning: {}\n", Plain(message)));
}

/// Whether a character can drive a terminal, reorder the text around it, or is not allowed in XML.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Text from a file, with its active characters escaped.
pub struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            if is_active(character) {
                write!(f, "{}", character.escape_default())
            } else {
                f.write_char(character)
            }
        })
    }
}

/// A number to six significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    rounded(value, 6)
}

pub fn rounded(value: f64, digits: usize) -> String {
    // Adding zero turns -0 into 0.
    let rounded = format!("{value:.0$e}", digits - 1).parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

/// A vector, with what is mere round-off beside its largest component shown as zero.
pub fn point<V: Vector>(point: V) -> String {
    let noise = point.abs().max_element() * 1e-12;
    let numbers: Vec<_> =
        (0..V::AXES).map(|axis| number(if point[axis].abs() < noise { 0.0 } else { point[axis] })).collect();
    format!("({})", numbers.join(", "))
}

/// "1 ball", "12,000 balls", "3 bodies".
pub fn count(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    match noun.strip_suffix("dy") {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{digits} {stem}dies"),
        None => format!("{digits} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        let printed = [0.1 + 0.2, -0.0, 1234567.8, 1.5e-9, 2e12].map(number);
        assert_eq!(printed, ["0.3", "0", "1234570", "1.5e-9", "2e12"]);
    }

    #[test]
    fn counts_have_commas_and_plurals() {
        let printed = [1, 0, 999, 1000, 1234567].map(|n| count(n, "body"));
        assert_eq!(printed, ["1 body", "0 bodies", "999 bodies", "1,000 bodies", "1,234,567 bodies"]);
    }
}
