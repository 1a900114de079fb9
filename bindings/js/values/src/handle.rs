//! A handle as a plain number, which can be compared, used as a key and stored in a `Float64Array`.
//!
//! A number holds 53 bits and a handle has 64. WebAssembly's memory has no room for 2^24 bodies, so the index
//! gets 24 and its generation the rest. Counting from 1 makes every handle truthy.

use crate::error::{Result, refusal};

const INDEX_BITS: u32 = 24;
const GREATEST: f64 = js_sys::Number::MAX_SAFE_INTEGER;

pub fn handle_number(bits: u64) -> f64 {
    ((bits >> 32 << INDEX_BITS) + (bits & u64::from(u32::MAX)) + 1) as f64
}

/// For a new handle.
pub fn checked_handle(bits: u64) -> Result<f64> {
    let number = Some(handle_number(bits)).filter(|&number| handle_bits(number) == Some(bits));
    number.ok_or_else(|| refusal("this world has used up its handles; go on in a new one"))
}

pub fn handle_bits(number: f64) -> Option<u64> {
    let packed = ((1.0..=GREATEST).contains(&number) && number.fract() == 0.0).then(|| number as u64 - 1)?;
    Some((packed >> INDEX_BITS << 32) | (packed & ((1 << INDEX_BITS) - 1)))
}
