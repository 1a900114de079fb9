//! From values to text that reads back to the same bits.

use std::fmt::{self, Write};

use serde::ser::{Serialize, Serializer};
use toml_writer::TomlWrite;

use super::Value;

/// A list of lists or tables that is longer than this on one line gets a line for each item.
const LINE: usize = 90;

impl Value {
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is text") + "\n"
    }

    /// A table as people write it: plain keys first, then a `[[section]]` for each table in a list.
    pub(crate) fn to_toml(&self) -> String {
        let mut text = String::new();
        write_document(&mut text, self.entries()).expect("writing to a string cannot fail");
        text
    }

    fn entries(&self) -> &[(String, Value)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    fn sections(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) if matches!(items.first(), Some(Self::Table(_))) => Some(items),
            _ => None,
        }
    }
}

fn write_document(text: &mut String, entries: &[(String, Value)]) -> fmt::Result {
    entries
        .iter()
        .filter(|(_, value)| value.sections().is_none())
        .try_for_each(|entry| write_line(text, entry))?;
    for (key, value) in entries {
        for section in value.sections().unwrap_or_default() {
            writeln!(text, "\n[[{key}]]")?;
            section.entries().iter().try_for_each(|entry| write_line(text, entry))?;
        }
    }
    Ok(())
}

fn write_line(text: &mut String, entry: &(String, Value)) -> fmt::Result {
    write_entry(text, entry)?;
    text.write_char('\n')
}

fn write_entry(text: &mut String, (key, value): &(String, Value)) -> fmt::Result {
    text.key(key.as_str())?;
    text.write_str(" = ")?;
    write_value(text, value)
}

fn write_value(text: &mut String, value: &Value) -> fmt::Result {
    match value {
        Value::Null => unreachable!("an absent value is the default of its key, and is left out"),
        Value::Bool(flag) => write!(text, "{flag}"),
        Value::Whole(whole) => write!(text, "{whole}"),
        Value::Number(number) if number.is_nan() => text.write_str("nan"),
        Value::Number(number) => write!(text, "{number:?}"),
        Value::Text(string) => text.value(string.as_str()),
        Value::List(items) => {
            let mut written = vec![String::new(); items.len()];
            items.iter().zip(&mut written).try_for_each(|(item, text)| write_value(text, item))?;
            let is_nested = matches!(items.first(), Some(Value::List(_) | Value::Table(_)));
            if is_nested && written.iter().map(|item| item.len() + 2).sum::<usize>() > LINE {
                write!(text, "[\n    {},\n]", written.join(",\n    "))
            } else {
                write!(text, "[{}]", written.join(", "))
            }
        }
        Value::Table(entries) => {
            text.write_char('{')?;
            for (index, entry) in entries.iter().enumerate() {
                text.write_str(if index == 0 { " " } else { ", " })?;
                write_entry(text, entry)?;
            }
            text.write_str(" }")
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Whole(whole) => serializer.serialize_u64(*whole),
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}
