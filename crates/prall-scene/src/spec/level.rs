//! Geometry files as named bodies.

use std::sync::LazyLock;

use super::{BodySpec, RotationSpec};
use crate::document::OneOrMany;
use crate::document::declare::*;
use crate::error::Within;
use crate::import::Properties;

table! {
    /// A geometry file as named bodies, with the properties that its designer gave them.
    pub struct LevelSpec as "level" {
        /// Relative to the scene file.
        path: String,
        /// Names and classes to take; `*` is a wildcard. Default: all.
        only: Vec<String> = Vec::new(),
        /// Names and classes to leave out.
        except: Vec<String> = Vec::new(),
        /// Whether the closed outlines of an SVG are filled by their fill rule. Default: false.
        solid: bool = false,
        /// Whether tiles and tile objects without collision shapes are solid. Default: false.
        cells: bool = false,
        /// A folder, relative to the scene file, in which the file may use absolute paths and keep glTF buffers.
        root: Option<String> = None,
        /// Of the file's origin. Default: zero.
        position: Option<Vec<f64>> = None,
        /// About the file's origin. Default: none.
        rotation: Option<RotationSpec> = None,
        /// A factor, or one for each of the file's axes; not zero. Default: 1.
        scale: Option<OneOrMany<f64>> = None,
        /// Body keys by name or class. They beat the file's properties, and a later rule beats an earlier one.
        rules as "rule": Vec<RuleSpec> = Vec::new(),
    }
}

table! {
    /// Body keys for a part of a level.
    pub struct RuleSpec as "rule" {
        /// Names or classes, as in `only`. Default: everything.
        names as "match": Option<OneOrMany<String>> = None,
    }
    sharing {
        /// `collides`, and the keys of a body but for its name, shape and place and those that name other bodies.
        keys: Properties,
    }
}

impl LevelSpec {
    /// Everything in a geometry file.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Adds a rule: what has this name or class gets this body key.
    pub fn rule(mut self, name: &str, key: &str, value: impl Into<crate::import::Value>) -> Self {
        let keys = [(key.to_owned(), value.into())].into();
        self.rules.push(RuleSpec { names: Some(OneOrMany::One(name.to_owned())), keys });
        self
    }
}

/// The body keys that a level's geometry does not decide.
pub(crate) static BODY_KEYS: LazyLock<Vec<String>> =
    LazyLock::new(|| body_form().keys().map(str::to_owned).collect());

fn body_form() -> Form {
    BodySpec::forms()
        .remove(0)
        .without(&["name", "shape", "position", "rotation", "ignores", "target", "aimed_by"])
}

/// A body with these keys, and a stand-in for its shape.
pub(crate) fn body_with(keys: impl IntoIterator<Item = (String, Value)>) -> Result<BodySpec, Error> {
    let shape = ("shape".to_owned(), BodySpec::default().shape.write());
    BodySpec::read(&Value::Table(keys.into_iter().chain([shape]).collect()))
}

/// The keys of a rule.
impl Keys for Properties {
    const NAME: &str = "keys";

    fn read_keys(table: &mut Table) -> Result<Self, Error> {
        let mut keys = Self::new();
        keys.extend(
            table.optional::<bool>("collides")?.map(|collides| ("collides".to_owned(), collides.into())),
        );
        for key in BODY_KEYS.iter() {
            let Some(value) = table.optional::<Value>(key)? else { continue };
            if !(key == "one_way" && matches!(value, Value::Bool(_))) {
                body_with([(key.clone(), value.clone())])?;
            }
            keys.insert(key.clone(), serde_json::to_value(value).map_err(Error::new).under(key)?);
        }
        Ok(keys)
    }

    fn write_keys(&self, entries: &mut Vec<(String, Value)>) {
        let stated = self.iter().filter(|(_, value)| !value.is_null());
        entries.extend(stated.map(|(key, value)| (key.clone(), value.into())));
    }

    fn forms() -> Vec<Form> {
        let mut form = body_form().without(&["one_way"]);
        let either = Value::table([("anyOf", Value::List(vec![bool::schema(), Vec::<f64>::schema()]))]);
        form.add(
            "one_way",
            either,
            &["A direction in the file's coordinates; true is up."],
            Some(Value::Null),
        );
        let about = ["True makes it a wall even without a collision shape, and false leaves it out."];
        form.add("collides", bool::schema(), &about, Some(Value::Null));
        vec![form]
    }
}
