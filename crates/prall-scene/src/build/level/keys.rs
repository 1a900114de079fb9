//! From a piece's custom properties and the user's rules to the keys of its body.

use std::collections::BTreeMap;

use prall::{Dimension, Motion};

use crate::document::Value;
use crate::error::{Error, shortened};
use crate::import::marks::{flag, simplified};
use crate::import::{self, Piece};
use crate::spec::{BODY_KEYS, body_with};
use crate::{BodySpec, RuleSpec};

/// The piece's body, with a stand-in for its shape. A property that is named like a key and has no value
/// of that key is the game's own, and `warn` hears of it.
pub(super) fn body<D: Dimension>(
    piece: &Piece,
    rules: &[RuleSpec],
    mut warn: impl FnMut(String),
) -> Result<BodySpec, Error> {
    let mut keys = BTreeMap::new();
    for (name, value) in piece.kind.properties.iter().filter(|(_, value)| !value.is_null()) {
        let plain = simplified(name);
        let Some(key) = BODY_KEYS.iter().find(|key| simplified(key) == plain && *key != "sensor") else {
            continue;
        };
        let readings = if key == "one_way" { vec![one_way::<D>(value)] } else { readings(value) };
        let mut attempts =
            readings.into_iter().map(|value| body_with([(key.clone(), value.clone())]).map(|_| value));
        let first = attempts.next().expect("a value can be read as it is");
        match first.or_else(|error| attempts.find_map(Result::ok).ok_or(error)) {
            Ok(value) => set(&mut keys, key, value),
            Err(error) => warn(format!("the property {:?} is not used: {error}", shortened(name))),
        }
    }
    let ruled = || piece.kind.rules.iter().flat_map(|&index| &rules[index].keys);
    let motion =
        ruled().rfind(|(key, _)| *key == "motion").map(|(_, value)| value.into()).or(keys.remove("motion"));
    let motion =
        body_with(motion.map(|motion| ("motion".to_owned(), motion)))?.motion.unwrap_or(Motion::Fixed);
    // Box2D's users give walls a density of 0, and a wall's "velocity" is a matter of the game.
    let unused: &[&str] = match motion {
        Motion::Fixed => &["mass", "density", "inertia", "velocity", "spin"],
        Motion::Kinematic => &["mass", "density", "inertia"],
        Motion::Dynamic => &[],
    };
    keys.retain(|key, _| !unused.contains(&key.as_str()));
    for (key, value) in ruled().filter(|(key, _)| *key != "collides") {
        set(&mut keys, key, if key == "one_way" { one_way::<D>(value) } else { value.into() });
    }
    Ok(BodySpec { motion: Some(motion), sensor: piece.kind.is_sensor, ..body_with(keys)? })
}

fn set(keys: &mut BTreeMap<String, Value>, key: &str, value: Value) {
    if ["mass", "density"].contains(&key) {
        keys.retain(|other, _| other != "mass" && other != "density");
    }
    keys.insert(key.to_owned(), value);
}

/// What a value may mean, the plainest first. Most editors have no vectors, and some have only text.
fn readings(value: &import::Value) -> Vec<Value> {
    let mut readings = vec![value.into()];
    readings.extend(flag(value).map(Value::Bool));
    if let Some(text) = value.as_str().map(str::trim) {
        let parsed = [text.to_owned(), format!("[{text}]")]
            .into_iter()
            .filter_map(|text| text.parse::<import::Value>().ok());
        readings.extend(parsed.map(|value| Value::from(&value)));
        readings.push(if text.eq_ignore_ascii_case("static") {
            "fixed".into()
        } else {
            Value::Text(text.to_lowercase())
        });
    }
    readings
}

/// A direction for a flag or a word. In the 2D formats y points down.
fn one_way<D: Dimension>(value: &import::Value) -> Value {
    let up = if D::AXES == 2 { -1.0 } else { 1.0 };
    let direction = match (flag(value), &*value.as_str().map(simplified).unwrap_or_default()) {
        (Some(false), _) => return Value::Null,
        (Some(true), _) | (_, "up" | "top") => [0.0, up, 0.0],
        (_, "down" | "bottom") => [0.0, -up, 0.0],
        (_, "left") => [-1.0, 0.0, 0.0],
        (_, "right") => [1.0, 0.0, 0.0],
        _ => {
            return readings(value)
                .into_iter()
                .find(|reading| matches!(reading, Value::List(_)))
                .unwrap_or(value.into());
        }
    };
    Value::List(direction[..D::AXES].iter().map(|&part| Value::Number(part)).collect())
}
