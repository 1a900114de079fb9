//! A Python object as the shared readers of descriptions see it.

use prall::BodyId;
use prall_common::argument::{Argument, Entries};
use prall_common::numbers::Numbers;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::bits;
use crate::error::{Raised, Result, wrong_type};
use crate::numbers::{Object, floats, handles, one};

pub struct Given<'py>(pub Object<'py>);

pub fn keywords<'py>(keywords: &Bound<'py, PyDict>) -> Result<Entries<Given<'py>>> {
    // A copy, since a key's `__str__` could change the dict.
    keywords.copy()?.iter().map(|(name, value)| Ok((name.str()?.to_string(), Given(value)))).collect()
}

impl Argument for Given<'_> {
    type Error = Raised;

    fn is_nothing(&self) -> bool {
        self.0.is_none()
    }

    fn flag(&self, _: &str) -> Result<bool> {
        Ok(self.0.is_truthy()?)
    }

    fn text(&self, name: &str) -> Result<String> {
        self.0.extract().map_err(|_| wrong_type(name, "a string", &self.0))
    }

    fn numbers<T: Numbers>(&self, name: &str) -> Result<T> {
        one(name, &self.0)
    }

    fn array(&self, name: &str) -> Result<(Vec<usize>, Vec<f64>)> {
        floats(name, &self.0).map(|array| (array.shape, array.data))
    }

    fn bits(&self, name: &str) -> Result<u64> {
        bits(name, &self.0)
    }

    fn handle(&self, name: &str) -> Result<u64> {
        self.0.extract().map(i64::cast_unsigned).map_err(|_| wrong_type(name, "a handle", &self.0))
    }

    fn bodies(&self, name: &str) -> Result<Vec<BodyId>> {
        handles(name, &self.0)
    }

    fn items(&self, name: &str) -> Result<Vec<Self>> {
        let items: Vec<Object> = self.0.extract().map_err(|_| wrong_type(name, "a list", &self.0))?;
        Ok(items.into_iter().map(Self).collect())
    }

    fn entries(&self, name: &str) -> Result<Entries<Self>> {
        keywords(self.0.cast::<PyDict>().map_err(|_| wrong_type(name, "made of dicts", &self.0))?)
    }
}
