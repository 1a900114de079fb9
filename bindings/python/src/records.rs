//! The engine's answers as Python objects. A record becomes the package's dataclass of the same name.

use std::cell::RefCell;
use std::collections::BTreeMap;

use prall_common::value::{Fields, Plain, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString};

use crate::error::Result;
use crate::numbers::{Object, handle_number, reshaped, vector};
use crate::shape::Shape;

/// A class of the package, looked up once.
macro_rules! class {
    ($py:expr, $module:literal, $name:expr) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> = pyo3::sync::PyOnceLock::new();
        CLASS.import($py, $module, $name)?
    }};
}
pub(crate) use class;

pub trait Record {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>>;
}

impl<T: Plain + ?Sized> Record for T {
    fn record<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        object(py, self.plain())
    }
}

/// A name as a Python string. It is kept, since making one costs more than looking up an attribute by it.
pub fn key<'py>(py: Python<'py>, name: &'static str) -> Bound<'py, PyString> {
    // By address, which is quicker to compare than text.
    thread_local!(static KEYS: RefCell<BTreeMap<(*const u8, usize), Py<PyString>>> = const { RefCell::new(BTreeMap::new()) });
    KEYS.with_borrow_mut(|keys| {
        let key =
            keys.entry((name.as_ptr(), name.len())).or_insert_with(|| PyString::intern(py, name).unbind());
        key.bind(py).clone()
    })
}

/// A class of `prall` or of `prall.query`.
fn class_named<'py>(py: Python<'py>, name: &'static str) -> Result<Object<'py>> {
    static CLASSES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let classes = CLASSES.get_or_try_init(py, || -> PyResult<_> {
        let classes = py.import("prall.query")?.dict().copy()?;
        classes.update(py.import("prall")?.dict().as_mapping())?;
        Ok(classes.unbind())
    })?;
    Ok(classes.bind(py).as_any().get_item(key(py, name))?)
}

pub fn dict(py: Python<'_>, fields: Fields) -> Result<Bound<'_, PyDict>> {
    let dict = PyDict::new(py);
    for (name, value) in fields {
        dict.set_item(key(py, name), object(py, value)?)?;
    }
    Ok(dict)
}

pub fn object(py: Python<'_>, value: Value) -> Result<Object<'_>> {
    let convert = |value| object(py, value);
    Ok(match value {
        Value::Nothing => py.None().into_bound(py),
        Value::Flag(flag) => flag.into_bound_py_any(py)?,
        Value::Number(number) => number.into_bound_py_any(py)?,
        Value::Whole(number) | Value::Bits(number) => number.into_bound_py_any(py)?,
        Value::Handle(bits) => bits.cast_signed().into_bound_py_any(py)?,
        Value::Word(word) => word.into_bound_py_any(py)?,
        Value::Choice(class, word) => class_named(py, class)?.call1((word,))?,
        Value::Vector(width, numbers) => vector(py, &numbers[..width]),
        Value::Array(axes, numbers) => reshaped(py, numbers, axes)?,
        Value::Indices(triangles) => reshaped(py, triangles.concat(), vec![triangles.len(), 3])?,
        Value::Shape(shape) => Shape(shape).into_bound_py_any(py)?,
        Value::List(items) => {
            items.into_iter().map(convert).collect::<Result<Vec<_>>>()?.into_bound_py_any(py)?
        }
        Value::Pair(pair) => {
            let [first, second] = pair.map(convert);
            (first?, second?).into_bound_py_any(py)?
        }
        Value::Found(body, answer) => (handle_number(body), convert(*answer)?).into_bound_py_any(py)?,
        Value::Parts(parts) => {
            let by_number = PyDict::new(py);
            for (number, fields) in parts {
                by_number.set_item(number, dict(py, fields)?)?;
            }
            by_number.into_any()
        }
        Value::Record(class, fields) => class_named(py, class)?.call((), Some(&dict(py, fields)?))?,
    })
}
