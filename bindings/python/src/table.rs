//! Lists of events and hits as NumPy record arrays.

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::Result;
use crate::numbers::{Numbers, Object, to_rows};

/// A table under construction. Each column is a function of the row.
pub struct Table<'py, 'rows, Row> {
    rows: &'rows [Row],
    columns: Bound<'py, PyDict>,
}

impl<'py, 'rows, Row> Table<'py, 'rows, Row> {
    pub fn new(py: Python<'py>, rows: &'rows [Row]) -> Self {
        Self { rows, columns: PyDict::new(py) }
    }

    pub fn numbers<T: Numbers>(self, name: &str, cell: impl Fn(&Row) -> T) -> Result<Self> {
        let column = to_rows(self.columns.py(), self.rows.iter().map(cell))?;
        self.with(name, column)
    }

    pub fn integers(self, name: &str, cell: impl Fn(&Row) -> i64) -> Result<Self> {
        let column = PyArray1::from_iter(self.columns.py(), self.rows.iter().map(cell));
        self.with(name, column.into_any())
    }

    /// A column of strings. `cell` gives an index into `words`.
    pub fn words(self, name: &str, words: &[&str], cell: impl Fn(&Row) -> usize) -> Result<Self> {
        let py = self.columns.py();
        let indices = PyArray1::from_iter(py, self.rows.iter().map(cell));
        let column = py.import("numpy")?.call_method1("array", (words,))?.get_item(indices)?;
        self.with(name, column)
    }

    pub fn with(self, name: &str, column: Object<'py>) -> Result<Self> {
        self.columns.set_item(name, column)?;
        Ok(self)
    }

    pub fn finish(self) -> Result<Object<'py>> {
        Ok(self.columns.py().import("prall._arrays")?.call_method1("table", (self.columns,))?)
    }
}
