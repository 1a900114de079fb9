//! Geometry files as named bodies.

use std::path::PathBuf;

use numpy::PyArray1;
use prall_common::each;
use prall_scene::AddedLevel;
use prall_scene::import::{Properties, Value};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{Result, check_exists};
use crate::interpreter::warn;
use crate::numbers::{Object, handle_number};
use crate::scene::Scene;
use crate::world::{World, change};

#[pymethods]
impl World {
    /// Adds the bodies of a geometry file, all or none, and gives their names and the file's markers.
    ///
    /// The keys are those of a scene's `level`: only, except_, solid, cells, root, position, rotation, scale and
    /// rule, which is a list of dicts such as `{"match": "ladder", "sensor": True}`.
    #[pyo3(signature = (path, **keys))]
    fn add_level<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        keys: Option<&Bound<'py, PyDict>>,
    ) -> Result<Object<'py>> {
        check_exists(py, &path)?;
        let dimensions = self.read(|engine| Ok(each!(engine, |_| <D as prall::Dimension>::AXES)))?;
        let keys = py.import("prall._scenes")?.call_method1("around_level", (dimensions, path, keys))?;
        let level = Scene::from_dict(py, &keys, None)?.scene.levels.remove(0);
        let added = py.detach(|| change!(self, |world| Ok(level.add_to(world)?)))?;
        added.warnings.iter().try_for_each(|warning| warn(py, "UserWarning", warning))?;
        record(py, &added)
    }
}

/// A `prall.Level`.
pub fn record<'py>(py: Python<'py>, level: &AddedLevel) -> Result<Object<'py>> {
    let (module, json) = (py.import("prall._levels")?, py.import("json")?);
    let thing = |name: &str, class: &str, properties: &Properties| -> PyResult<_> {
        let fields = PyDict::new(py);
        fields.set_item("name", name)?;
        fields.set_item("class_", class)?;
        fields.set_item(
            "properties",
            json.call_method1("loads", (Value::from_iter(properties.clone()).to_string(),))?,
        )?;
        Ok(fields)
    };
    let (bodies, mut markers) = (PyDict::new(py), Vec::new());
    for body in &level.bodies {
        let fields = thing(&body.name, &body.class, &body.properties)?;
        fields.set_item("id", handle_number(body.id))?;
        bodies.set_item(handle_number(body.id), module.call_method("LevelBody", (), Some(&fields))?)?;
    }
    for marker in &level.markers {
        let fields = thing(&marker.name, &marker.class, &marker.properties)?;
        fields.set_item("position", PyArray1::from_slice(py, &marker.position))?;
        markers.push(module.call_method("Marker", (), Some(&fields))?);
    }
    let fields = PyDict::new(py);
    fields.set_item("bodies", bodies)?;
    fields.set_item("markers", markers)?;
    fields.set_item("layers", &level.layers)?;
    Ok(module.call_method("Level", (), Some(&fields))?)
}
