//! A level's keys as JSON, which every language can write.

use prall_scene::Scene;
use prall_scene::import::Value;

/// The name of a scene whose text a binding made.
pub const GENERATED: &str = "scene.json";

/// The message of an error in such a scene, without a line number that would mean nothing to the user.
pub fn without_place(error: &prall_scene::Error) -> String {
    let text = error.to_string();
    let rest = text.split_once(GENERATED).and_then(|(_, rest)| rest.split_once(": "));
    rest.map_or(&*text, |(_, reason)| reason).to_owned()
}

/// A scene of one level. `keys` is a JSON object with the keys of a scene's `level`, other than the path.
pub fn scene_of_level(dimensions: usize, path: &str, keys: &str) -> Result<Scene, String> {
    let keys: Value = keys.parse().map_err(|error| format!("the level's keys are not JSON: {error}"))?;
    let Value::Object(mut keys) = keys else { return Err("the level's keys must be a JSON object".into()) };
    keys.insert("path".into(), path.into());
    let scene = Value::from_iter([("dimensions", Value::from(dimensions)), ("level", vec![keys].into())]);
    Scene::from_bytes(GENERATED, scene.to_string().as_bytes()).map_err(|error| without_place(&error))
}
