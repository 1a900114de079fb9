//! Vectors, rotations and spins to and from NumPy, one at a time and as rows.

use std::ptr::null_mut;

use numpy::{
    Element, PY_ARRAY_API, PyArray1, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods,
};
use prall::{BodyId, JointId};
use prall_common::numbers::{Numbers, axes_of, describe};
use prall_common::value::{Plain, Value};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyList, PyTuple};

use crate::error::{Result, invalid};
use crate::records::class;

pub type Object<'py> = Bound<'py, PyAny>;

/// A copy of anything that NumPy takes for an array.
pub struct Array<'name, T> {
    name: &'name str,
    pub shape: Vec<usize>,
    pub data: Vec<T>,
}

impl<'name, T: Element + Copy> Array<'name, T> {
    /// `kinds` are the acceptable letters of `numpy.dtype.kind`.
    fn read(name: &'name str, value: &Object, kinds: &str, noun: &str) -> Result<Self> {
        static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = value.py();
        let array = AS_ARRAY.import(py, "numpy", "asarray")?.call1((value,)).map_err(|error| {
            let ragged = error.is_instance_of::<pyo3::exceptions::PyValueError>(py);
            if ragged { invalid(name, "must have rows of equal length") } else { error.into() }
        })?;
        let kind: char = array.getattr("dtype")?.getattr("kind")?.extract()?;
        if !kinds.contains(kind) && array.getattr("size")?.is_truthy()? {
            let text: String = value.repr()?.to_string().chars().take(60).collect();
            return Err(PyTypeError::new_err(format!("`{name}` must hold {noun}, but is {text}")).into());
        }
        // This copy is contiguous and aligned, which a column of a table is not.
        let array = array.call_method1("astype", (T::get_dtype(py), "C"))?;
        let array = array.cast_into::<PyArrayDyn<T>>().map_err(PyErr::from)?;
        Ok(Self { name, shape: array.shape().to_vec(), data: array.to_vec().map_err(PyErr::from)? })
    }

    pub fn wrong_shape(&self, expected: &str) -> crate::error::Raised {
        let actual = match self.shape[..] {
            [] => "is one number".to_owned(),
            [count] => format!("has the shape ({count},)"),
            _ => format!("has the shape {:?}", self.shape).replace('[', "(").replace(']', ")"),
        };
        invalid(self.name, format!("must be {expected}, but {actual}"))
    }
}

fn is_number(item: &Object) -> bool {
    item.is_instance_of::<PyFloat>() || item.is_instance_of::<pyo3::types::PyInt>()
}

pub fn floats<'name>(name: &'name str, value: &Object) -> Result<Array<'name, f64>> {
    // The usual single number or short vector is much quicker without NumPy.
    if let Ok(number) = value.cast::<PyFloat>() {
        return Ok(Array { name, shape: Vec::new(), data: vec![number.value()] });
    }
    if (value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>()) && value.len()? <= 4 {
        let items = value.try_iter()?.map(|item| item.ok().filter(is_number)?.extract().ok());
        if let Some(data) = items.collect::<Option<Vec<f64>>>() {
            return Ok(Array { name, shape: vec![data.len()], data });
        }
    }
    if let Ok(array) = value.cast::<PyArray1<f64>>()
        && let Ok(data) = array.to_vec()
    {
        return Ok(Array { name, shape: vec![data.len()], data });
    }
    Array::read(name, value, "fiu", "numbers")
}

pub fn integers<'name>(name: &'name str, value: &Object) -> Result<Array<'name, i64>> {
    Array::read(name, value, "iu", "whole numbers")
}

/// The numbers of the usual short tuple or float, without any allocation.
fn plainly<T: Numbers>(value: &Object) -> Option<T> {
    if T::WIDTH == 1 {
        return Some(T::from_numbers(&[value.cast::<PyFloat>().ok()?.value()]));
    }
    let tuple = value.cast::<PyTuple>().ok().filter(|tuple| tuple.len() == T::WIDTH)?;
    let mut numbers = [0.0; 4];
    for (number, item) in numbers.iter_mut().zip(tuple) {
        *number = Some(item).filter(is_number)?.extract().ok()?;
    }
    Some(T::from_numbers(&numbers))
}

pub fn one<T: Numbers>(name: &str, value: &Object) -> Result<T> {
    if let Some(value) = plainly(value) {
        return Ok(value);
    }
    let array = floats(name, value)?;
    if array.shape != axes_of::<T>(&[]) {
        return Err(array.wrong_shape(&describe::<T>()));
    }
    Ok(T::from_numbers(&array.data))
}

/// For a value that the engine computes with unchecked. Within the engine's range, no product overflows.
pub fn bounded<T: Numbers>(name: &str, value: T) -> Result<T> {
    let is_in_range = value.numbers().into_iter().all(|number| number.abs() <= 1e30);
    if is_in_range { Ok(value) } else { Err(invalid(name, "must be finite, and within ±1e30")) }
}

/// 2 or 3, by the length of a vector or of the rows of an array.
pub fn dimensions_of(name: &str, value: &Object) -> Result<usize> {
    let array = floats(name, value)?;
    let width = array.shape.last().copied().filter(|width| (2..=3).contains(width));
    width.ok_or_else(|| array.wrong_shape("made of vectors of 2 or 3 numbers"))
}

/// A value for each row of a bulk call, or one for all of them.
pub enum Rows<T> {
    Each(Vec<T>),
    All(T),
}

impl<T: Numbers> Rows<T> {
    pub fn read(name: &str, value: &Object) -> Result<Self> {
        let array = floats(name, value)?;
        if array.shape == axes_of::<T>(&[]) {
            Ok(Self::All(T::from_numbers(&array.data)))
        } else if array.shape == [0] || array.shape == axes_of::<T>(&[array.data.len() / T::WIDTH]) {
            Ok(Self::Each(array.data.chunks(T::WIDTH).map(T::from_numbers).collect()))
        } else {
            Err(array.wrong_shape(&format!("{}, or a row of that for each", describe::<T>())))
        }
    }
}

impl<T: Copy> Rows<T> {
    pub fn count(&self) -> Option<usize> {
        if let Self::Each(rows) = self { Some(rows.len()) } else { None }
    }

    pub fn get(&self, row: usize) -> T {
        match self {
            Self::Each(rows) => rows[row],
            Self::All(value) => *value,
        }
    }
}

/// The number of rows that the named arguments agree on; 1 if each is one value for all.
pub fn row_count(arguments: &[(&str, Option<usize>)]) -> Result<usize> {
    let mut counts = arguments.iter().filter_map(|&(name, count)| Some((name, count?)));
    let (first, count) = counts.next().unwrap_or(("", 1));
    match counts.find(|other| other.1 != count) {
        Some((name, other)) => Err(invalid(name, format!("has {other} rows, but `{first}` has {count}"))),
        None => Ok(count),
    }
}

pub fn points<T: Numbers>(name: &str, value: &Object) -> Result<Vec<T>> {
    Ok(match Rows::read(name, value)? {
        Rows::Each(points) => points,
        Rows::All(point) => vec![point],
    })
}

/// A handle is an `int` in Python, so that it is the same alone and in an array.
pub fn handle(number: i64) -> BodyId {
    BodyId::from_bits(number.cast_unsigned())
}

pub fn handle_number(id: BodyId) -> i64 {
    id.to_bits().cast_signed()
}

pub fn joint_number(id: JointId) -> i64 {
    id.to_bits().cast_signed()
}

/// The handles in a sequence, or a single one.
pub fn handles(name: &str, value: &Object) -> Result<Vec<BodyId>> {
    let array = integers(name, value)?;
    if array.shape.len() > 1 {
        return Err(array.wrong_shape("a flat sequence of handles"));
    }
    Ok(array.data.into_iter().map(handle).collect())
}

pub fn handle_array(py: Python<'_>, ids: impl IntoIterator<Item = BodyId>) -> Object<'_> {
    PyArray1::from_iter(py, ids.into_iter().map(handle_number)).into_any()
}

/// A float or a one-dimensional array.
pub fn to_python<T: Numbers>(py: Python<'_>, value: T) -> Object<'_> {
    match value.plain() {
        Value::Vector(width, numbers) => vector(py, &numbers[..width]),
        _ => PyFloat::new(py, value.numbers().into_iter().next().unwrap_or_default()).into_any(),
    }
}

pub fn vector<'py>(py: Python<'py>, numbers: &[f64]) -> Object<'py> {
    PyArray1::from_slice(py, numbers).into_any()
}

/// As [`vector`], of the package's class of arrays that are quick to unpack.
#[expect(unsafe_code, reason = "`numpy` makes only plain arrays, and a view of one would double the cost")]
pub fn unpackable<'py>(py: Python<'py>, numbers: &[f64]) -> Result<Object<'py>> {
    let class = class!(py, "prall._arrays", "Unpackable").as_type_ptr();
    let (element, mut length) = (f64::get_dtype(py).into_dtype_ptr(), numbers.len().cast_signed());
    // SAFETY: the class derives from `ndarray`, and the call takes over `element`. Given no data and no strides, NumPy
    // allocates `length` aligned numbers in a row, which nothing else can see yet.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            class,
            element,
            1,
            &mut length,
            null_mut(),
            null_mut(),
            0,
            null_mut(),
        );
        let array = Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked::<PyArray1<f64>>();
        array.data().copy_from_nonoverlapping(numbers.as_ptr(), numbers.len());
        Ok(array.into_any())
    }
}

/// An array with a row for each value.
pub fn to_rows<T: Numbers>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Result<Object<'_>> {
    let data: Vec<f64> = values.into_iter().flat_map(T::numbers).collect();
    let shape = axes_of::<T>(&[data.len() / T::WIDTH]);
    reshaped(py, data, shape)
}

/// An array of the shape (groups, `N`, axes): segments or triangles.
pub fn to_groups<T: Numbers, const N: usize>(py: Python<'_>, groups: Vec<[T; N]>) -> Result<Object<'_>> {
    let shape = axes_of::<T>(&[groups.len(), N]);
    reshaped(py, groups.into_iter().flatten().flat_map(T::numbers).collect(), shape)
}

pub fn reshaped<T: Element>(py: Python<'_>, data: Vec<T>, shape: Vec<usize>) -> Result<Object<'_>> {
    Ok(PyArray1::from_vec(py, data).reshape(shape)?.into_any())
}
