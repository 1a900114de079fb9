//! Reading, writing and describing the plain types that a key can hold.

use super::Value;
use crate::error::{Error, Within};

/// A type that can be the value of a key.
pub(crate) trait Field: Sized {
    fn read(value: &Value) -> Result<Self, Error>;
    fn write(&self) -> Value;
    /// Its JSON Schema.
    fn schema() -> Value;
}

impl Value {
    pub(crate) fn is_not(&self, expected: &str) -> Error {
        Error::value(format!("must be {expected}, but is {}", self.described()))
    }
}

/// Any value, to be judged later.
impl Field for Value {
    fn read(value: &Value) -> Result<Self, Error> {
        Ok(value.clone())
    }

    fn write(&self) -> Value {
        self.clone()
    }

    fn schema() -> Value {
        Value::table([])
    }
}

impl Field for f64 {
    fn read(value: &Value) -> Result<Self, Error> {
        match *value {
            Value::Whole(whole) => Ok(whole as f64),
            Value::Number(number) if number.is_finite() => Ok(number),
            Value::Number(_) => Err(value.is_not("a finite number")),
            _ => Err(value.is_not("a number")),
        }
    }

    fn write(&self) -> Value {
        Value::Number(*self)
    }

    fn schema() -> Value {
        Value::table([("type", "number".into())])
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn read(value: &Value) -> Result<Self, Error> {
                let whole = match *value {
                    Value::Whole(whole) => Some(whole),
                    Value::Number(number) if number == number as u64 as f64 => Some(number as u64),
                    _ => None,
                };
                whole
                    .and_then(|whole| whole.try_into().ok())
                    .ok_or_else(|| value.is_not(&format!("a whole number from 0 to {}", Self::MAX)))
            }

            fn write(&self) -> Value {
                Value::Whole((*self).into())
            }

            fn schema() -> Value {
                Value::table([("type", "integer".into()), ("minimum", Value::Whole(0))])
            }
        }
    )*};
}

whole_numbers!(u32, u64);

impl Field for bool {
    fn read(value: &Value) -> Result<Self, Error> {
        if let Value::Bool(flag) = value { Ok(*flag) } else { Err(value.is_not("true or false")) }
    }

    fn write(&self) -> Value {
        Value::Bool(*self)
    }

    fn schema() -> Value {
        Value::table([("type", "boolean".into())])
    }
}

impl Field for String {
    fn read(value: &Value) -> Result<Self, Error> {
        if let Value::Text(text) = value { Ok(text.clone()) } else { Err(value.is_not("text in quotes")) }
    }

    fn write(&self) -> Value {
        self.as_str().into()
    }

    fn schema() -> Value {
        Value::table([("type", "string".into())])
    }
}

impl<T: Field> Field for Option<T> {
    fn read(value: &Value) -> Result<Self, Error> {
        T::read(value).map(Some)
    }

    fn write(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::write)
    }

    fn schema() -> Value {
        T::schema()
    }
}

impl<T: Field> Field for Vec<T> {
    fn read(value: &Value) -> Result<Self, Error> {
        let Value::List(items) = value else { return Err(value.is_not("a list")) };
        let mut list = Vec::with_capacity(items.len().min(1 << 12));
        for (index, item) in items.iter().enumerate() {
            list.push(T::read(item).in_item(index, item.name())?);
        }
        Ok(list)
    }

    fn write(&self) -> Value {
        Value::List(self.iter().map(T::write).collect())
    }

    fn schema() -> Value {
        Value::table([("type", "array".into()), ("items", T::schema())])
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn read(value: &Value) -> Result<Self, Error> {
        Vec::read(value)?.try_into().map_err(|_| value.is_not(&format!("a list of {N}")))
    }

    fn write(&self) -> Value {
        Value::List(self.iter().map(T::write).collect())
    }

    fn schema() -> Value {
        let length = || Value::Whole(N as u64);
        Value::table([
            ("type", "array".into()),
            ("items", T::schema()),
            ("minItems", length()),
            ("maxItems", length()),
        ])
    }
}

/// A value that may be given alone or as a list.
#[derive(Clone, Debug, PartialEq)]
pub enum OneOrMany<T> {
    /// A single value.
    One(T),
    /// A list.
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    /// The values, however they were given.
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

impl From<&str> for OneOrMany<String> {
    fn from(text: &str) -> Self {
        Self::One(text.to_owned())
    }
}

impl<T: Default> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::One(T::default())
    }
}

impl<T: Field> Field for OneOrMany<T> {
    fn read(value: &Value) -> Result<Self, Error> {
        if let Value::List(_) = value {
            Vec::read(value).map(Self::Many)
        } else {
            T::read(value).map(Self::One)
        }
    }

    fn write(&self) -> Value {
        match self {
            Self::One(one) => one.write(),
            Self::Many(many) => many.write(),
        }
    }

    fn schema() -> Value {
        Value::table([("anyOf", Value::List(vec![T::schema(), Vec::<T>::schema()]))])
    }
}
