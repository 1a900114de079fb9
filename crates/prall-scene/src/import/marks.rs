//! What custom properties and names say about whether a thing blocks, senses or moves.

use std::collections::BTreeMap;

use serde_json::Value;

/// The custom properties of a thing in a level, by name.
pub type Properties = BTreeMap<String, Value>;

/// The spellings of each flag that game frameworks use, [simplified](simplified).
const COLLIDES: [&str; 7] =
    ["collides", "collide", "collision", "collider", "collidable", "solid", "issolid"];
const SENSOR: [&str; 4] = ["sensor", "issensor", "trigger", "istrigger"];
const ONE_WAY: &str = "oneway";

/// The properties that decide what kind of body a thing becomes, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Marks {
    /// `None` if nothing says.
    pub(super) collides: Option<bool>,
    pub(super) is_sensor: bool,
    /// Whether only a class or a layer's name makes it a sensor.
    is_guess: bool,
    pub(super) moves: bool,
    is_one_way: bool,
}

impl Marks {
    /// Takes a class or a layer's name into account.
    pub(super) fn guess(&mut self, name: &str) {
        if !self.is_sensor && says_trigger(name) {
            (self.is_sensor, self.is_guess) = (true, true);
        }
    }

    /// Takes a thing's own properties into account. They beat what was known before.
    pub(super) fn apply(&mut self, properties: &Properties) {
        let flag_among = |spellings: &[&str]| {
            let spelt = properties.iter().filter(|(name, _)| spellings.contains(&&*simplified(name)));
            spelt.filter_map(|(_, value)| flag(value)).next()
        };
        if let Some(collides) = flag_among(&COLLIDES) {
            self.collides = Some(collides);
            self.is_sensor &= !(collides && self.is_guess);
        }
        if let Some(is_sensor) = flag_among(&SENSOR) {
            (self.is_sensor, self.is_guess) = (is_sensor, false);
        }
        for (name, value) in properties {
            match (&*simplified(name), value) {
                ("motion", Value::String(motion)) => {
                    self.moves = matches!(&*simplified(motion), "dynamic" | "kinematic");
                }
                (ONE_WAY, _) => self.is_one_way = !value.is_null() && flag(value) != Some(false),
                _ => {}
            }
        }
    }

    /// Takes the keys of a user's rule into account. Its `collides` also undoes what made a sensor.
    pub(super) fn overrule(&mut self, keys: &Properties) {
        self.is_sensor &= !keys.contains_key("collides");
        self.apply(keys);
    }

    /// The same tile may be drawn on any layer, so it cannot make a wall where its layer asks for none.
    pub(super) fn keep_open(&mut self, layer: Self) {
        if layer.collides == Some(false) {
            self.collides = layer.collides;
        }
        if layer.is_sensor {
            (self.is_sensor, self.is_guess) = (true, layer.is_guess);
        }
    }

    pub(super) fn is_left_out(self) -> bool {
        self.collides == Some(false) && !self.is_sensor
    }

    /// Whether it is meant as a body even if it was given no collision shape.
    pub(super) fn asks_for_body(self) -> bool {
        !self.is_left_out() && (self.collides.is_some() || self.is_sensor || self.moves || self.is_one_way)
    }

    /// Whether an outline must be filled for the body to work.
    pub(super) fn needs_volume(self) -> bool {
        self.is_sensor || self.moves
    }
}

/// Whether a property of this name says nothing but whether the thing collides or senses.
pub(super) fn is_flag(name: &str, value: &Value) -> bool {
    let name = simplified(name);
    (COLLIDES.contains(&&*name) || SENSOR.contains(&&*name)) && flag(value).is_some()
}

/// For formats whose only flags are tags: a tag such as `Solid` or `OneWay` as the property that it stands for.
pub(super) fn of_tag(tag: &str) -> Properties {
    let name = simplified(tag);
    let key = match &*name {
        _ if name.starts_with(ONE_WAY) => "one_way",
        _ if COLLIDES.contains(&&*name) => "collides",
        _ => return Properties::new(),
    };
    [(key.to_owned(), true.into())].into()
}

/// A name without case and separators, so that `oneWay`, `One way` and `one_way` are the same.
pub(crate) fn simplified(name: &str) -> String {
    name.chars().filter(|each| each.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Old Tiled files have only text, and Blender has long written flags as numbers.
pub(crate) fn flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Number(number) => {
            number.as_f64().filter(|number| [0.0, 1.0].contains(number)).map(|one| one == 1.0)
        }
        Value::String(text) => match &*text.trim().to_lowercase() {
            "true" | "yes" | "1" => Some(true),
            "false" | "no" | "0" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

/// Whole words count, so that `Prevent` and `Warped floor` stay walls.
fn says_trigger(name: &str) -> bool {
    const STEMS: [&str; 5] = ["trigger", "event", "warp", "spawn", "sensor"];
    const ENDINGS: [&str; 8] = ["", "er", "zone", "area", "point", "layer", "box", "object"];
    let mut spaced = String::new();
    for (character, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if character.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
    }
    spaced.split(|each: char| !each.is_alphabetic()).any(|word| {
        let word = word.strip_suffix('s').unwrap_or(word);
        // Only "event" is also the end of other words.
        let is_in_word =
            |stem: &str, start: &str| start == stem || (stem != "event" && start.ends_with(stem));
        let mut starts = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
        starts.any(|start| STEMS.iter().any(|stem| is_in_word(stem, start)))
    })
}

#[cfg(test)]
mod tests {
    use super::says_trigger;

    #[test]
    fn triggers_are_told_by_whole_words() {
        for name in
            ["Triggers", "warp_2", "MapEvents", "PLAYERSPAWN", "respawn", "spawnpoints", "Enemy Spawner"]
        {
            assert!(says_trigger(name), "{name}");
        }
        for name in ["", "Prevent", "Warped floor", "Eventually", "Walls"] {
            assert!(!says_trigger(name), "{name}");
        }
    }
}
