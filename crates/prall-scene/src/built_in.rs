//! The scenes that are part of the program.

use crate::Scene;

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../scenes/", $name, ".toml")))),*]
    };
}

const SCENES: &[(&str, &str)] = embedded! {
    "wedge",
    "billiards",
    "pool",
    "stadium",
    "galton",
    "gas",
    "gas3d",
    "pinball",
    "platformer",
    "tumbling",
    "drum",
    "stack",
    "cradle",
    "loop",
    "pendulum",
    "bridge",
    "car",
    "ragdolls",
    "top",
    "orbits",
    "space",
    "terrain",
    "house",
};

impl Scene {
    /// The names of the built-in scenes.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        SCENES.iter().map(|&(name, _)| name)
    }

    /// A built-in scene's TOML, with its comments.
    pub fn built_in_text(name: &str) -> Option<&'static str> {
        SCENES.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
    }

    /// A built-in scene.
    pub fn built_in(name: &str) -> Option<Self> {
        Some(
            Self::from_bytes(name, Self::built_in_text(name)?.as_bytes()).expect("built-in scenes are valid"),
        )
    }
}
