//! Lists of events and hits as NumPy record arrays.

use prall_common::numbers::{Numbers, axes_of};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyList};

use crate::error::Result;
use crate::numbers::Object;

/// What a kind of table keeps between uses, since NumPy takes longer to make these than to wrap many rows.
pub struct Layout {
    dtype: Py<PyAny>,
    /// It has no cell to change, so all empty tables of the kind can be this one.
    empty: Py<PyAny>,
}

/// A place for the [`Layout`] of one kind of table in 2D and in 3D.
pub type Layouts = [PyOnceLock<Layout>; 2];

/// The place for the layout of the table that is made here, in the dimension `D`.
macro_rules! layout {
    () => {{
        static LAYOUTS: $crate::table::Layouts = [const { pyo3::sync::PyOnceLock::new() }; 2];
        &LAYOUTS[<D as prall::Dimension>::AXES - 2]
    }};
}
pub(crate) use layout;

/// Takes the cells of one row, from left to right.
#[derive(Default)]
pub struct Cells {
    bytes: Vec<u8>,
    /// Each cell's name, NumPy type and axes, while the layout is being found.
    columns: Option<Vec<(&'static str, String, Vec<usize>)>>,
}

impl Cells {
    fn column(&mut self, name: &'static str, describe: impl FnOnce() -> (String, Vec<usize>)) {
        if let Some(columns) = &mut self.columns {
            let (format, axes) = describe();
            columns.push((name, format, axes));
        }
    }

    pub fn numbers<T: Numbers>(&mut self, name: &'static str, value: T) -> &mut Self {
        self.column(name, || ("f8".to_owned(), axes_of::<T>(&[])));
        self.bytes.extend(value.numbers().into_iter().flat_map(f64::to_ne_bytes));
        self
    }

    pub fn pair<T: Numbers>(&mut self, name: &'static str, values: [T; 2]) -> &mut Self {
        self.column(name, || ("f8".to_owned(), axes_of::<T>(&[2])));
        self.bytes.extend(values.into_iter().flat_map(T::numbers).flat_map(f64::to_ne_bytes));
        self
    }

    pub fn integer(&mut self, name: &'static str, value: i64) -> &mut Self {
        self.column(name, || ("i8".to_owned(), Vec::new()));
        self.bytes.extend(value.to_ne_bytes());
        self
    }

    /// A word of at most 8 letters. That width keeps the next cell aligned.
    pub fn word(&mut self, name: &'static str, word: &str) -> &mut Self {
        self.column(name, || ("U8".to_owned(), Vec::new()));
        let letters = word.chars().map(u32::from).chain(std::iter::repeat(0));
        self.bytes.extend(letters.take(8).flat_map(u32::to_ne_bytes));
        self
    }
}

fn wrap<'py>(dtype: &Object<'py>, bytes: &[u8]) -> Result<Object<'py>> {
    static TABLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = dtype.py();
    Ok(TABLE.import(py, "prall._arrays", "table")?.call1((PyByteArray::new(py, bytes), dtype))?)
}

/// The table of `rows`. `write` gives a row's cells, and for nothing any cells of the same types.
pub fn table<'py, Row>(
    py: Python<'py>,
    layout: &PyOnceLock<Layout>,
    rows: impl IntoIterator<Item = Row>,
    write: impl Fn(&mut Cells, Option<Row>),
) -> Result<Object<'py>> {
    let layout = layout.get_or_try_init(py, || -> Result<Layout> {
        let mut cells = Cells { columns: Some(Vec::new()), ..Cells::default() };
        write(&mut cells, None);
        let columns = PyList::new(py, cells.columns.unwrap_or_default())?;
        let (dtype, empty) = py.import("prall._arrays")?.call_method1("layout", (columns,))?.extract()?;
        Ok(Layout { dtype, empty })
    })?;
    let mut cells = Cells::default();
    rows.into_iter().for_each(|row| write(&mut cells, Some(row)));
    if cells.bytes.is_empty() {
        Ok(layout.empty.bind(py).clone())
    } else {
        wrap(layout.dtype.bind(py), &cells.bytes)
    }
}
