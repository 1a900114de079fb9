//! From text to values, and from a value's path back to its place in the text.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use toml::de::{DeTable, DeValue};

use super::Value;
use crate::error::{Error, Step};

/// The notation of a scene's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// TOML 1.1.
    Toml,
    /// JSON.
    Json,
}

impl Syntax {
    pub(crate) fn parse(self, text: &str) -> Result<Value, Error> {
        let mut trail = Vec::new();
        let (reason, offset) = match self {
            Self::Toml => {
                match toml::Deserializer::parse(text).and_then(|de| Tree(&mut trail).deserialize(de)) {
                    Ok(value) => return Ok(value),
                    Err(error) => {
                        (format!("not valid TOML: {}", error.message()), error.span().map_or(0, |s| s.start))
                    }
                }
            }
            Self::Json => {
                let mut de = serde_json::Deserializer::from_str(text);
                match Tree(&mut trail).deserialize(&mut de).and_then(|value| de.end().map(|()| value)) {
                    Ok(value) => return Ok(value),
                    Err(error) => explain_json(&error, text),
                }
            }
        };
        let offset = text.floor_char_boundary(offset);
        let error = Error::new(format!("{reason}{}", excerpt(text, offset))).at(text, offset);
        Err(trail.iter().fold(error, |error, step| match step {
            Step::Key(key) => error.under(key),
            Step::Item { index, name } => error.in_item(*index, name.as_deref()),
        }))
    }

    /// Gives the error the place of its value, or of the nearest enclosing one that the text has.
    pub(crate) fn locate(self, error: Error, text: &str) -> Error {
        let offset = match self {
            Self::Toml => locate_toml(error.path(), text),
            Self::Json => locate_json(error.path(), text),
        };
        match offset {
            Some(offset) => error.at(text, offset),
            None => error,
        }
    }
}

fn explain_json(error: &serde_json::Error, text: &str) -> (String, usize) {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let message = error.to_string();
    let reason = match message.split(" at line ").next().unwrap_or_default() {
        _ if ["NaN", "Infinity"].iter().any(|word| text[offset..].starts_with(word)) => {
            "numbers must be finite"
        }
        _ if ["//", "/*", "#"].iter().any(|mark| text[offset..].starts_with(mark)) => {
            "comments are not allowed; TOML has them"
        }
        "recursion limit exceeded" => "nested deeper than the limit of 128 levels",
        reason => reason,
    };
    (format!("not valid JSON: {reason}"), offset)
}

/// The part of a line around `offset`.
fn excerpt(text: &str, offset: usize) -> String {
    let (start, end) =
        (text.ceil_char_boundary(offset.saturating_sub(40)), text.floor_char_boundary(offset + 20));
    let before = text[start..offset].rsplit(['\n', '\r']).next().unwrap_or_default();
    let after = text[offset..end].split(['\n', '\r']).next().unwrap_or_default();
    // A no-break space from a web page is a common cause, and looks like any other.
    let shown = |character: char| match character {
        ' ' | '\t' => " ".to_owned(),
        _ if character.is_whitespace()
            || character.is_control()
            || ('\u{200b}'..='\u{200f}').contains(&character) =>
        {
            format!("<U+{:04X}>", u32::from(character))
        }
        _ => character.to_string(),
    };
    match before.chars().chain(after.chars()).map(shown).collect::<String>().trim() {
        "" => String::new(),
        line => format!(", near `{line}`"),
    }
}

fn locate_toml(path: &[Step], text: &str) -> Option<usize> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let way = path.iter().scan(&root, |value, step| {
        let inner = match step {
            Step::Key(key) => value.get(key.as_str())?,
            Step::Item { index, .. } => value.get(*index)?,
        };
        *value = inner.get_ref();
        Some(inner.span().start)
    });
    way.last()
}

fn locate_json(path: &[Step], text: &str) -> Option<usize> {
    let way = path.iter().scan(text, |value, step| {
        let inner = match step {
            Step::Key(key) => *serde_json::from_str::<BTreeMap<String, &RawValue>>(value).ok()?.get(key)?,
            Step::Item { index, .. } => *serde_json::from_str::<Vec<&RawValue>>(value).ok()?.get(*index)?,
        };
        *value = inner.get();
        Some(value.as_ptr().addr() - text.as_ptr().addr())
    });
    way.last()
}

/// Builds a [`Value`]. After a syntax error it holds the way there, innermost step first.
struct Tree<'a>(&'a mut Vec<Step>);

impl<'de> DeserializeSeed<'de> for Tree<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Tree<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value of at most 64 bits")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Whole(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(u64::try_from(value).map_or(Value::Number(value as f64), Value::Whole))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Number(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        let step = |index| Step::Item { index, name: None };
        while let Some(item) =
            list.next_element_seed(Tree(self.0)).inspect_err(|_| self.0.push(step(items.len())))?
        {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = table.next_key::<String>()? {
            let value =
                table.next_value_seed(Tree(self.0)).inspect_err(|_| self.0.push(Step::Key(key.clone())))?;
            entries.push((key, value));
        }
        Ok(Value::Table(entries))
    }
}
