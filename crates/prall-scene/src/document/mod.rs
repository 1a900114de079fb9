//! TOML and JSON as one tree of values, and the way between that tree and typed data.
//!
//! Serde's derived readers lose the key at fault inside tagged enums and cannot refuse unknown keys beside
//! flattened ones. A scene is made of both, so its types are declared with the macros in `declare`.

pub(crate) mod declare;
mod field;
mod parse;
mod table;
mod write;

pub(crate) use field::Field;
pub use field::OneOrMany;
pub use parse::Syntax;
pub(crate) use table::{Form, Keys, Table};

use crate::error::shortened;

/// A parsed value. Tables keep their order, and any key that was given twice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Whole(u64),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

impl Value {
    pub fn table<const N: usize>(entries: [(&str, Value); N]) -> Self {
        Self::Table(entries.map(|(key, value)| (key.to_owned(), value)).into())
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Table(entries) = self else { return None };
        entries.iter().find(|(other, _)| other == key).map(|(_, value)| value)
    }

    /// The `name` of a body, room or portal.
    fn name(&self) -> Option<&str> {
        if let Self::Text(name) = self.get("name")? { Some(name) } else { None }
    }

    /// Completes "..., but is".
    fn described(&self) -> String {
        match self {
            Self::Null => "null".into(),
            Self::Bool(value) => value.to_string(),
            Self::Whole(value) => value.to_string(),
            Self::Number(value) => format!("{value:?}"),
            Self::Text(text) => format!("the text {:?}", shortened(text)),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Table(_) => "a table".into(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&serde_json::Value> for Value {
    fn from(value: &serde_json::Value) -> Self {
        use serde_json::Value::*;
        match value {
            Null => Self::Null,
            Bool(flag) => Self::Bool(*flag),
            Number(number) => {
                number.as_u64().map_or(Self::Number(number.as_f64().unwrap_or(f64::NAN)), Self::Whole)
            }
            String(text) => Self::Text(text.clone()),
            Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Object(members) => {
                Self::Table(members.iter().map(|(key, value)| (key.clone(), value.into())).collect())
            }
        }
    }
}
