//! One declaration gives a type, its reader, its writer and its JSON Schema, so that they cannot drift apart.
//!
//! A field reads `name: Type = default`, or `name as "key": Type = default`. Without a default it is required.
//! In a `table!`, a default may call methods of the fields before it.

/// A struct whose fields are keys. A last entry `..name: Type` shares the table with that type's keys.
macro_rules! table {
    (
        $(#[$about:meta])*
        $visibility:vis struct $name:ident as $title:literal {
            $($(#[doc = $doc:literal])* $field:ident $(as $key:literal)?: $type:ty $(= $default:expr)?,)*
        }
        $(sharing { $(#[$rest_doc:meta])* $rest:ident: $rest_type:ty, })?
        $(hiding { $hidden:ident: $hidden_type:ty, })?
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        $visibility struct $name {
            $($(#[doc = $doc])* pub $field: $type,)*
            $($(#[$rest_doc])* pub $rest: $rest_type,)?
            $(pub(crate) $hidden: $hidden_type,)?
        }

        impl Default for $name {
            fn default() -> Self {
                $(let $field: $type = first!($($default,)? Default::default());)*
                Self {
                    $($field,)*
                    $($rest: Default::default(),)?
                    $($hidden: Default::default(),)?
                }
            }
        }

        impl Keys for $name {
            const NAME: &str = $title;

            fn read_keys(table: &mut Table) -> Result<Self, Error> {
                $(let $rest = Keys::read_keys(table)?;)?
                $(let $field: $type = read_key!(table, first!($($key,)? stringify!($field)) $(, $default)?);)*
                Ok(Self {
                    $($rest,)?
                    $($field,)*
                    $($hidden: Default::default(),)?
                })
            }

            fn write_keys(&self, entries: &mut Vec<(String, Value)>) {
                $(self.$rest.write_keys(entries);)?
                let Self { $($field,)* .. } = self;
                $(write_key!(entries, first!($($key,)? stringify!($field)), $field, $type $(, $default)?);)*
            }

            fn forms() -> Vec<Form> {
                let mut forms = first!($(<$rest_type>::forms(),)? vec![Form::default()]);
                #[allow(unused_variables, reason = "only a default reads them")]
                let Self { $($field,)* .. } = Self::default();
                for form in &mut forms {
                    $(describe_key!(form, first!($($key,)? stringify!($field)), [$($doc),*], $type $(, $default)?);)*
                }
                forms
            }
        }

        table_field!($name);
    };
}

/// An enum whose variant is named by the key `$tag`.
macro_rules! tagged {
    (
        $(#[$about:meta])*
        $visibility:vis enum $name:ident by $tag:literal {$(
            $(#[doc = $variant_doc:literal])*
            $variant:ident as $word:literal $(#[$attribute:meta])? {
                $($(#[doc = $doc:literal])* $field:ident $(as $key:literal)?: $type:ty $(= $default:expr)?,)*
            },
        )*}
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility enum $name {
            $($(#[doc = $variant_doc])* $(#[$attribute])? $variant { $($(#[doc = $doc])* $field: $type,)* },)*
        }

        impl Keys for $name {
            const NAME: &str = $tag;

            fn read_keys(table: &mut Table) -> Result<Self, Error> {
                Ok(match table.tag($tag, &[$($word),*])? {
                    $($word => Self::$variant {
                        $($field: read_key!(table, first!($($key,)? stringify!($field)) $(, $default)?),)*
                    },)*
                    _ => unreachable!("`tag` returns one of the words"),
                })
            }

            fn write_keys(&self, entries: &mut Vec<(String, Value)>) {
                match self {$(
                    Self::$variant { $($field),* } => {
                        entries.push(($tag.to_owned(), $word.into()));
                        $(write_key!(entries, first!($($key,)? stringify!($field)), $field, $type $(, $default)?);)*
                    }
                )*}
            }

            fn forms() -> Vec<Form> {
                vec![$({
                    let mut form = Form::default();
                    form.add($tag, Value::table([("const", $word.into())]), &[$($variant_doc),*], None);
                    $(describe_key!(form, first!($($key,)? stringify!($field)), [$($doc),*], $type $(, $default)?);)*
                    form
                }),*]
            }
        }
    };
}

/// Lets a key hold an enum without data, as one of a few words.
macro_rules! words {
    ($name:ty { $($variant:ident as $word:literal),* $(,)? }) => {
        impl Field for $name {
            fn read(value: &Value) -> Result<Self, Error> {
                value.one_of(&[$($word),*]).map(|index| [$(Self::$variant),*][index])
            }

            fn write(&self) -> Value {
                let mut words = [$((Self::$variant, $word)),*].into_iter();
                words.find(|(variant, _)| variant == self).expect("every variant has a word").1.into()
            }

            fn schema() -> Value {
                Value::table([("enum", Value::List(vec![$($word.into()),*]))])
            }
        }
    };
}

macro_rules! table_field {
    ($name:ty) => {
        impl Field for $name {
            fn read(value: &Value) -> Result<Self, Error> {
                Table::read(value)
            }

            fn write(&self) -> Value {
                let mut entries = Vec::new();
                self.write_keys(&mut entries);
                Value::Table(entries)
            }

            fn schema() -> Value {
                Value::table([("$ref", Value::Text(format!("#/definitions/{}", Self::NAME)))])
            }
        }
    };
}

macro_rules! first {
    ($first:expr $(, $rest:expr)*) => {
        $first
    };
}

macro_rules! read_key {
    ($table:ident, $key:expr) => {
        $table.required($key)?
    };
    ($table:ident, $key:expr, $default:expr) => {
        $table.optional($key)?.unwrap_or($default)
    };
}

macro_rules! write_key {
    ($entries:ident, $key:expr, $value:expr, $type:ty) => {
        $entries.push(($key.to_owned(), Field::write($value)))
    };
    ($entries:ident, $key:expr, $value:expr, $type:ty, $default:expr) => {
        if <$type as PartialEq>::ne($value, &$default) {
            write_key!($entries, $key, $value, $type);
        }
    };
}

macro_rules! describe_key {
    ($form:ident, $key:expr, $doc:expr, $type:ty $(, $default:expr)?) => {
        $form.add($key, <$type>::schema(), &$doc, first!($(Some(<$type>::write(&$default)),)? None))
    };
}

// A declaring module imports all of this, which is what the macros expand to.
pub(crate) use {describe_key, first, read_key, table, table_field, tagged, words, write_key};

pub(crate) use super::{Field, Form, Keys, Table, Value};
pub(crate) use crate::Error;
