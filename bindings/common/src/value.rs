//! Answers as a tree of plain values, which each dynamic language turns into its own.

use prall::{BodyId, JointId};

use crate::numbers::{Numbers, axes_of};
use crate::shape::AnyShape;

/// Values with their names, in snake case.
pub type Fields = Vec<(&'static str, Value)>;

#[derive(Clone)]
pub enum Value {
    Nothing,
    Flag(bool),
    Number(f64),
    /// A count or an index.
    Whole(u64),
    /// A mask of layers, or the user's own number.
    Bits(u64),
    /// The bits of a body's or a joint's handle.
    Handle(u64),
    Word(&'static str),
    /// The name of an enum, and the word for one of its choices.
    Choice(&'static str, &'static str),
    /// So many of these numbers.
    Vector(usize, [f64; 4]),
    /// The lengths of an array's axes, and its numbers in a row.
    Array(Vec<usize>, Vec<f64>),
    /// Triangles, as indices of vertices.
    Indices(Vec<[u32; 3]>),
    Shape(AnyShape),
    List(Vec<Value>),
    Pair(Box<[Value; 2]>),
    /// A body, and what a query found out about it.
    Found(BodyId, Box<Value>),
    /// The options of single parts, by their numbers.
    Parts(Vec<(u32, Fields)>),
    /// The name of a struct, and its fields.
    Record(&'static str, Fields),
}

impl Value {
    /// An array with a row for each value.
    pub fn rows<T: Numbers>(values: impl IntoIterator<Item = T>) -> Self {
        let numbers: Vec<f64> = values.into_iter().flat_map(T::numbers).collect();
        Self::Array(axes_of::<T>(&[numbers.len() / T::WIDTH]), numbers)
    }

    pub fn pair(first: &impl Plain, second: &impl Plain) -> Self {
        Self::Pair(Box::new([first.plain(), second.plain()]))
    }
}

/// Those of the fields that hold something.
pub fn stated(mut fields: Fields) -> Fields {
    fields.retain(|(_, value)| !matches!(value, Value::Nothing));
    fields
}

/// Something that can be told as plain data.
pub trait Plain {
    fn plain(&self) -> Value;
}

/// The [`Fields`] with these names and [`Plain`] values.
#[macro_export]
macro_rules! fields {
    ($($name:ident: $value:expr),* $(,)?) => {
        vec![$((stringify!($name), $crate::value::Plain::plain(&$value))),*]
    };
}

impl<T: Numbers> Plain for T {
    fn plain(&self) -> Value {
        let mut row = [0.0; 4];
        row.iter_mut().zip(self.numbers()).for_each(|(place, number)| *place = number);
        if T::WIDTH == 1 { Value::Number(row[0]) } else { Value::Vector(T::WIDTH, row) }
    }
}

macro_rules! plain {
    ($($type:ty: |$value:ident| $plain:expr;)*) => {$(
        impl Plain for $type {
            fn plain(&self) -> Value {
                let $value = self;
                $plain
            }
        }
    )*};
}

plain! {
    Value: |value| value.clone();
    bool: |flag| Value::Flag(*flag);
    u32: |number| Value::Whole((*number).into());
    u64: |number| Value::Whole(*number);
    usize: |number| Value::Whole(*number as u64);
    BodyId: |id| Value::Handle(id.to_bits());
    JointId: |id| Value::Handle(id.to_bits());
}

impl<T: Plain> Plain for Option<T> {
    fn plain(&self) -> Value {
        self.as_ref().map_or(Value::Nothing, T::plain)
    }
}

impl<T: Plain> Plain for [T] {
    fn plain(&self) -> Value {
        Value::List(self.iter().map(T::plain).collect())
    }
}

impl<T: Plain> Plain for Vec<T> {
    fn plain(&self) -> Value {
        self[..].plain()
    }
}

impl<T: Plain> Plain for (BodyId, T) {
    fn plain(&self) -> Value {
        Value::Found(self.0, Box::new(self.1.plain()))
    }
}
