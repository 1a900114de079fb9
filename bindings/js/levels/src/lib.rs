//! Reads a level file into descriptions of bodies and joints. It is a module of its own, since the parsers are large.

use js_sys::{Array, JSON, Object, Reflect, Uint8Array};
use prall_common::dimension::Dim;
use prall_common::joint::settings_of;
use prall_common::level::{scene_of_level, without_place};
use prall_common::numbers::Numbers;
use prall_common::value::stated;
use prall_common::{fields, in_dimensions};
use prall_js_values::{Result, body_description, key, refusal};
use prall_scene::import::{Format, Properties, Value};
use prall_scene::{AddedLevel, LevelJoint, Loader};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    prall_js_values::throw_on_panic();
}

fn object<const N: usize>(fields: [(&'static str, JsValue); N]) -> Result<JsValue> {
    let object = JsValue::from(Object::new());
    for (name, value) in fields {
        Reflect::set(&object, &key(name), &value)?;
    }
    Ok(object)
}

fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> JsValue {
    texts.into_iter().map(|text| JsValue::from(text.as_ref())).collect::<Array>().into()
}

fn thing(name: &str, class: &str, properties: &Properties, more: (&'static str, JsValue)) -> Result<JsValue> {
    let properties = JSON::parse(&Value::from_iter(properties.clone()).to_string())?;
    object([("name", name.into()), ("class", class.into()), ("properties", properties), more])
}

/// Its bodies go by their names, since they get their handles only when the level is added.
fn named_joint<D: Dim>(world: &prall::World<D>, joint: &LevelJoint) -> Result<JsValue> {
    let (state, spec) = (world.joint(joint.id)?, &joint.spec);
    let direction = |numbers: &Option<Vec<f64>>| numbers.as_deref().map(D::Vector::from_numbers);
    let [anchor, anchor_b] = state.anchors();
    let mut fields = stated(fields! {
        kind: state.kind(),
        anchor: anchor,
        anchor_b: state.kind().has_length().then_some(anchor_b),
        axis: direction(&spec.axis),
        axle: direction(&spec.axle),
    });
    fields.extend(settings_of(&state.settings()));
    let name = |name: &Option<String>| name.as_deref().map_or(JsValue::NULL, JsValue::from);
    object([
        ("name", joint.name.as_str().into()),
        ("a", name(&spec.a)),
        ("b", name(&spec.b)),
        ("joint", prall_js_values::object(fields)?),
    ])
}

fn describe<D: Dim>(world: &prall::World<D>, level: &AddedLevel) -> Result<JsValue> {
    let bodies = level.bodies.iter().map(|body| {
        thing(&body.name, &body.class, &body.properties, ("body", body_description(&world[body.id])?))
    });
    let markers = level.markers.iter().map(|marker| {
        let position: Array = marker.position.iter().copied().map(JsValue::from).collect();
        thing(&marker.name, &marker.class, &marker.properties, ("position", position.into()))
    });
    let joints = level.joints.iter().map(|joint| named_joint(world, joint));
    object([
        ("dimensions", D::AXES.into()),
        ("bodies", bodies.collect::<Result<Array>>()?.into()),
        ("joints", joints.collect::<Result<Array>>()?.into()),
        ("markers", markers.collect::<Result<Array>>()?.into()),
        ("layers", texts(&level.layers)),
        ("warnings", texts(&level.warnings)),
    ])
}

/// The level in the first of the files; or, as an array, the paths of side files that it needs as well.
///
/// `keys` are those of a scene's `level`, as JSON.
#[wasm_bindgen]
pub fn read(paths: Vec<String>, contents: Vec<Uint8Array>, keys: &str) -> Result<JsValue> {
    let files: Vec<_> = paths.iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
    let (path, bytes) = files.first().ok_or_else(|| refusal("a level needs a file"))?;
    let unknown = || refusal(format!("{path} is not an OBJ, STL, glTF, SVG, Tiled or LDtk file"));
    let dimensions = Format::detect(path, bytes).ok_or_else(unknown)?.dimensions();
    let mut scene = scene_of_level(dimensions, path, keys).map_err(refusal)?;
    files.into_iter().for_each(|(path, bytes)| scene.attach(path, bytes));

    in_dimensions!(dimensions, {
        let mut loader = Loader::<D>::new(&scene);
        let built = scene.build_with(&mut loader);
        match built {
            Ok(built) => describe(&built.world, &built.levels[0]),
            Err(_) if !loader.missing().is_empty() => {
                Ok(texts(loader.missing().iter().map(|path| path.to_string_lossy())))
            }
            Err(error) => Err(refusal(without_place(&error))),
        }
    })
}
