//! Numbers for people to read.

/// About three digits.
pub fn rounded(value: f64) -> String {
    let decimals = usize::from(value.abs() < 99.95) + usize::from(value.abs() < 9.995);
    format!("{value:.decimals$}")
}

pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= *size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", rounded(seconds / size))
}

pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// With an exponent where it is tiny.
pub fn length(value: f64) -> String {
    match value {
        0.0 => "0".into(),
        ..1e-3 => format!("{value:.0e}"),
        _ => format!("{value:.3}"),
    }
}

/// In per cent, or with an exponent where it is tiny.
pub fn change(share: f64) -> String {
    match share.abs() {
        0.0 => "0".into(),
        ..1e-4 => format!("{share:+.0e}"),
        _ => format!("{} %", rounded(100.0 * share)),
    }
}
