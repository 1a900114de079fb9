//! What a dynamic language must tell about a value, so that descriptions can be read from it.

use std::fmt::{self, Display};

use prall::BodyId;

use crate::numbers::Numbers;

/// A bad value that a binding found, worded as the engine words its own.
#[derive(Debug)]
pub struct Invalid {
    /// In snake case.
    pub name: String,
    /// The rest of the sentence.
    pub reason: String,
}

impl Invalid {
    pub fn new(name: &str, reason: impl Display) -> Self {
        Self { name: name.to_owned(), reason: reason.to_string() }
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.name, self.reason)
    }
}

/// The named fields of a description. The names are in snake case.
pub type Entries<A> = Vec<(String, A)>;

/// A value of the caller's language. Each method takes the name that an error should use for it.
pub trait Argument: Sized {
    type Error: From<Invalid> + From<prall::Error>;

    /// Whether it is the language's word for no value.
    fn is_nothing(&self) -> bool;
    fn flag(&self, name: &str) -> Result<bool, Self::Error>;
    fn text(&self, name: &str) -> Result<String, Self::Error>;
    /// A number, vector, rotation or spin.
    fn numbers<T: Numbers>(&self, name: &str) -> Result<T, Self::Error>;
    /// The lengths of the axes of an array of numbers, and those numbers in a row.
    fn array(&self, name: &str) -> Result<(Vec<usize>, Vec<f64>), Self::Error>;
    /// A mask of layers, or the user's own number.
    fn bits(&self, name: &str) -> Result<u64, Self::Error>;
    /// The bits of a body's or a joint's handle.
    fn handle(&self, name: &str) -> Result<u64, Self::Error>;
    /// One body, or a list of them.
    fn bodies(&self, name: &str) -> Result<Vec<BodyId>, Self::Error>;
    fn items(&self, name: &str) -> Result<Vec<Self>, Self::Error>;
    fn entries(&self, name: &str) -> Result<Entries<Self>, Self::Error>;

    fn body(&self, name: &str) -> Result<BodyId, Self::Error> {
        self.handle(name).map(BodyId::from_bits)
    }

    /// The choice that this word names.
    fn word<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T, Self::Error> {
        let text = self.text(name)?;
        let choice = choices.iter().find(|choice| choice.0 == text).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            Invalid::new(name, format!("must be one of {}, but is {text:?}", words.join(", ")))
        });
        Ok(choice?.1)
    }
}

/// Takes a field out of a description, unless it is missing or holds nothing.
pub fn take<A: Argument>(entries: &mut Entries<A>, name: &str) -> Option<A> {
    let index = entries.iter().position(|entry| entry.0 == name)?;
    Some(entries.remove(index).1).filter(|value| !value.is_nothing())
}

/// As [`take`], for a field that must be there.
pub fn require<A: Argument>(entries: &mut Entries<A>, name: &str) -> Result<A, Invalid> {
    take(entries, name).ok_or_else(|| Invalid::new(name, "is missing"))
}

/// Refuses the field `name` in the description of `what`, such as "a body".
pub fn unknown(name: &str, what: &str) -> Invalid {
    Invalid::new(name, format!("is not an option of {what}"))
}

/// The word for one of the `choices`.
pub fn word_for<T: PartialEq>(choices: &[(&'static str, T)], value: &T) -> &'static str {
    choices.iter().find(|choice| choice.1 == *value).map_or("other", |choice| choice.0)
}
