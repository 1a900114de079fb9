//! Values as bytes, for snapshots: little-endian, without padding, the same on every machine.

use glam::DVec3;

use crate::error::Error;

pub(crate) trait Wire: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    /// Takes the value off the front of `bytes`.
    fn take(bytes: &mut &[u8]) -> Result<Self, Error>;
}

pub(crate) fn damaged(what: &str) -> Error {
    Error::invalid("snapshot", format!("is damaged: {what}"))
}

/// Fails unless the condition holds.
pub(crate) fn require(condition: bool, what: &str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(damaged(what)) }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn put(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Result<Self, Error> {
                let (own, rest) = bytes.split_first_chunk().ok_or_else(|| damaged("it ends too soon"))?;
                *bytes = rest;
                Ok(Self::from_le_bytes(*own))
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, f64);

impl Wire for bool {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.push(u8::from(*self));
    }

    fn take(bytes: &mut &[u8]) -> Result<Self, Error> {
        let byte = u8::take(bytes)?;
        require(byte <= 1, "a flag is neither 0 nor 1").map(|()| byte == 1)
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Result<Self, Error> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(bytes)?;
        }
        Ok(items)
    }
}

impl Wire for DVec3 {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.to_array().put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self, Error> {
        Wire::take(bytes).map(Self::from_array)
    }
}

/// A flag, and then the value if there is one.
impl<T: Wire> Wire for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Result<Self, Error> {
        bool::take(bytes)?.then(|| T::take(bytes)).transpose()
    }
}

/// A `u64` count, and then the items. Memory grows as items arrive, so a false count allocates nothing.
impl<T: Wire> Wire for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.len() as u64).put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Result<Self, Error> {
        (0..u64::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Wire> Wire for Box<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        (**self).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self, Error> {
        T::take(bytes).map(Box::new)
    }
}

/// Declares structs whose bytes are those of their fields, in order.
macro_rules! records {
    ($($(#[$about:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$about])*
        pub(crate) struct $name {
            $($(#[$note])* pub $field: $type,)*
        }

        impl $crate::wire::Wire for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $($crate::wire::Wire::put(&self.$field, bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Result<Self, $crate::error::Error> {
                Ok(Self { $($field: $crate::wire::Wire::take(bytes)?,)* })
            }
        }
    )*};
}
pub(crate) use records;
