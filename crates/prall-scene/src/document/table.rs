//! Reading and describing tables of known keys.

use super::{Field, Value};
use crate::error::{Error, Within, nearest, shortened};

/// A type that is a set of keys. It may share its table with another such type.
pub(crate) trait Keys: Sized {
    /// Its name among the JSON Schema's definitions.
    const NAME: &str;

    fn read_keys(table: &mut Table) -> Result<Self, Error>;
    fn write_keys(&self, entries: &mut Vec<(String, Value)>);
    /// The forms that its table may take: one for a struct, one for each variant of an enum.
    fn forms() -> Vec<Form>;

    fn definition() -> Value {
        let mut forms: Vec<Value> = Self::forms().into_iter().map(Form::into_schema).collect();
        if forms.len() == 1 { forms.remove(0) } else { Value::table([("oneOf", Value::List(forms))]) }
    }
}

/// A table that is being read. It learns the known keys by being asked for them.
pub(crate) struct Table<'a> {
    value: &'a Value,
    known: Vec<&'static str>,
    /// Reported last, because a misspelt key explains a missing one.
    missing: Option<&'static str>,
}

impl Table<'_> {
    pub fn read<T: Keys>(value: &Value) -> Result<T, Error> {
        let Value::Table(entries) = value else { return Err(value.is_not("a table of keys")) };
        let mut table = Table { value, known: Vec::with_capacity(32), missing: None };
        let read = T::read_keys(&mut table)?;
        for (index, (key, _)) in entries.iter().enumerate() {
            if !table.known.contains(&key.as_str()) {
                let nearest = nearest(key, table.known).unwrap_or_default();
                return Err(Error::key(key, format!("is not a known key; the nearest is `{nearest}`")));
            }
            if entries[..index].iter().any(|(earlier, _)| earlier == key) {
                return Err(Error::key(key, "is given twice"));
            }
        }
        table.missing.map_or(Ok(read), |key| Err(Error::key(key, "is missing")))
    }

    pub fn optional<T: Field>(&mut self, key: &'static str) -> Result<Option<T>, Error> {
        self.known.push(key);
        self.value.get(key).filter(|value| **value != Value::Null).map(T::read).transpose().under(key)
    }

    pub fn required<T: Field + Default>(&mut self, key: &'static str) -> Result<T, Error> {
        Ok(self.optional(key)?.unwrap_or_else(|| {
            self.missing.get_or_insert(key);
            T::default()
        }))
    }

    /// Reads the key that decides which other keys the table has.
    pub fn tag(&mut self, key: &'static str, words: &[&'static str]) -> Result<&'static str, Error> {
        self.known.push(key);
        if let Some(value) = self.value.get(key) {
            return value.one_of(words).map(|index| words[index]).under(key);
        }
        let Value::Table(entries) = self.value else { unreachable!("only tables are read as tables") };
        let keys = entries.iter().map(|(key, _)| key.as_str());
        Err(match nearest(key, keys).filter(|other| strsim::osa_distance(key, &shortened(other)) <= 2) {
            Some(other) => Error::key(other, format!("is not a known key; the nearest is `{key}`")),
            None => Error::key(key, format!("is missing; it is one of {}", words.join(", "))),
        })
    }
}

impl Value {
    /// Which of the words this is.
    pub(crate) fn one_of(&self, words: &[&str]) -> Result<usize, Error> {
        let refusal = || self.is_not(&format!("one of {}", words.join(", ")));
        let Self::Text(text) = self else { return Err(refusal()) };
        words.iter().position(|word| word == text).ok_or_else(|| {
            let usual = match text.as_str() {
                "sphere" | "circle" | "disc" | "disk" => "ball",
                "cube" | "cuboid" | "rectangle" | "rect" => "box",
                "polyline" | "chain" | "segment" | "line" => "contour",
                "static" => "fixed",
                "average" => "mean",
                other => other,
            };
            let nearest = nearest(usual, words.iter().copied()).unwrap_or_default();
            refusal().with_hint(&format!("did you mean \"{nearest}\"?"))
        })
    }
}

/// The JSON Schema of one form of a table.
#[derive(Default)]
pub(crate) struct Form {
    properties: Vec<(String, Value)>,
    required: Vec<Value>,
}

impl Form {
    /// Adds a key. Without a default it is required; a null default is not shown.
    pub fn add(&mut self, key: &str, schema: Value, doc_lines: &[&str], default: Option<Value>) {
        let mut entries = vec![("description".to_owned(), doc_lines.concat().trim().into())];
        // Draft 7 ignores whatever stands beside a reference.
        let schema = match schema.get("$ref") {
            Some(_) => Value::table([("allOf", Value::List(vec![schema]))]),
            None => schema,
        };
        if let Value::Table(schema) = schema {
            entries.extend(schema);
        }
        match default {
            None => self.required.push(key.into()),
            Some(Value::Null) => {}
            Some(default) => entries.push(("default".to_owned(), default)),
        }
        self.properties.push((key.to_owned(), Value::Table(entries)));
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().map(|(key, _)| key.as_str())
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        self.properties.retain(|(key, _)| !keys.contains(&key.as_str()));
        self.required.retain(|required| !keys.iter().any(|&key| *required == key.into()));
        self
    }

    fn into_schema(self) -> Value {
        Value::table([
            ("type", "object".into()),
            ("properties", Value::Table(self.properties)),
            ("required", Value::List(self.required)),
            ("additionalProperties", Value::Bool(false)),
        ])
    }
}
