//! Reads MessagePack strictly: each value must be of the kind that its type is written as.
//!
//! `rmp_serde`'s reader accepts any kind anywhere, and so compiles all of MessagePack for every type. That is over
//! half a megabyte of code for each dimension.

use rmp::{Marker, decode};
use serde::de::value::{Error, MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};

/// Takes a value off the front of `bytes`.
pub(super) fn read<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Error> {
    let mut reader = Reader(bytes);
    let value = T::deserialize(&mut reader)?;
    *bytes = reader.0;
    Ok(value)
}

struct Reader<'de>(&'de [u8]);

#[cold]
fn expected(kind: &str) -> Error {
    Error::custom(format_args!("expected {kind}"))
}

// Every field calls one of these, so inlining them would multiply the code.
impl<'de> Reader<'de> {
    fn next_marker(&self) -> Option<Marker> {
        self.0.first().copied().map(Marker::from_u8)
    }

    #[inline(never)]
    fn flag(&mut self) -> Result<bool, Error> {
        decode::read_bool(&mut self.0).map_err(|_| expected("true or false"))
    }

    #[inline(never)]
    fn signed(&mut self) -> Result<i64, Error> {
        decode::read_int(&mut self.0).map_err(|_| expected("a whole number"))
    }

    #[inline(never)]
    fn unsigned(&mut self) -> Result<u64, Error> {
        decode::read_int(&mut self.0).map_err(|_| expected("a whole number from 0 on"))
    }

    #[inline(never)]
    fn number(&mut self) -> Result<f64, Error> {
        decode::read_f64(&mut self.0).map_err(|_| expected("a number"))
    }

    #[inline(never)]
    fn text(&mut self) -> Result<&'de str, Error> {
        let length = decode::read_str_len(&mut self.0).ok();
        let bytes = length.and_then(|length| self.0.split_off(..length as usize));
        bytes.and_then(|bytes| str::from_utf8(bytes).ok()).ok_or_else(|| expected("text"))
    }

    #[inline(never)]
    fn array(&mut self) -> Result<Items<'_, 'de>, Error> {
        let left = decode::read_array_len(&mut self.0).map_err(|_| expected("a list"))?;
        Ok(Items { reader: self, left })
    }

    #[inline(never)]
    fn map(&mut self) -> Result<Items<'_, 'de>, Error> {
        let left = decode::read_map_len(&mut self.0).map_err(|_| expected("named fields"))?;
        Ok(Items { reader: self, left })
    }
}

/// Methods that read one value with a method of [`Reader`], and show it to the visitor.
macro_rules! scalars {
    ($($read:ident => $visit:ident: $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.$read()?)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    scalars! {
        flag => visit_bool: deserialize_bool;
        signed => visit_i64: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64;
        unsigned => visit_u64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        number => visit_f64: deserialize_f64;
        text => visit_str: deserialize_str deserialize_string deserialize_identifier;
    }

    serde::forward_to_deserialize_any!(f32 char bytes byte_buf unit unit_struct ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(expected("a known field"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.next_marker() != Some(Marker::Null) {
            return visitor.visit_some(self);
        }
        self.0.split_off_first();
        visitor.visit_none()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.array()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.array()?.exactly(length)?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.map()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    /// A variant is its name, or else a map from that to its fields.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.next_marker() {
            Some(Marker::FixMap(1)) => visitor.visit_enum(MapAccessDeserializer::new(self.map()?)),
            _ => visitor.visit_enum(StrDeserializer::new(self.text()?)),
        }
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The items of an array, or the entries of a map. It hints at no size, so a false count allocates nothing.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: u32,
}

impl Items<'_, '_> {
    fn exactly(self, length: usize) -> Result<Self, Error> {
        if self.left as usize == length { Ok(self) } else { Err(expected("a list of another length")) }
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}
