//! JSON, with errors that say where and why.

use std::collections::BTreeMap;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_json::error::Category;

use super::error::{Error, Result, quoted};

/// Reads `what`, such as "a Tiled map".
pub(super) fn parse<T: DeserializeOwned>(text: &str, what: &str) -> Result<T> {
    let text = text.trim_end_matches(|each| each <= ' ');
    serde_json::from_str(text).map_err(|error| {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = cause.replace("expected f64", "expected a number");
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

/// For `deserialize_with`: integers that may be spelled `3.0` or `1e2`, as glTF allows and scripts do.
pub(super) fn whole<'de, D: Deserializer<'de>, T: Integers>(from: D) -> std::result::Result<T, D::Error> {
    T::Written::deserialize(from).map(T::from_written)
}

/// An integer, or a collection of them.
pub(super) trait Integers {
    type Written: DeserializeOwned;

    fn from_written(written: Self::Written) -> Self;
}

pub(super) struct Whole<T>(T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let number = f64::deserialize(from)?;
        let refuse = |fault| de::Error::custom(format!("{number:?} is {fault}"));
        if number.fract() != 0.0 {
            return Err(refuse("not a whole number"));
        }
        T::try_from(number as i64).map(Self).map_err(|_| refuse("out of range"))
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integers for $type {
            type Written = Whole<Self>;

            fn from_written(written: Whole<Self>) -> Self {
                written.0
            }
        }
    )*};
}

integers!(usize, u64, u32, i64, i32);

impl<T: Integers> Integers for Option<T> {
    type Written = Option<T::Written>;

    fn from_written(written: Self::Written) -> Self {
        written.map(T::from_written)
    }
}

impl<T: Integers> Integers for Vec<T> {
    type Written = Vec<T::Written>;

    fn from_written(written: Self::Written) -> Self {
        written.into_iter().map(T::from_written).collect()
    }
}

impl<T: Integers> Integers for BTreeMap<String, T> {
    type Written = BTreeMap<String, T::Written>;

    fn from_written(written: Self::Written) -> Self {
        written.into_iter().map(|(key, value)| (key, T::from_written(value))).collect()
    }
}
