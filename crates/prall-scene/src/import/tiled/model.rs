//! A map as Tiled's JSON format names things. The XML reader fills the same types.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::import::json::whole;
use crate::import::{Properties, Value};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    pub(super) orientation: String,
    #[serde(deserialize_with = "whole")]
    pub(super) width: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) height: usize,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) infinite: bool,
    pub(super) hexsidelength: f64,
    pub(super) staggeraxis: String,
    pub(super) staggerindex: String,
    pub(super) skewx: f64,
    pub(super) skewy: f64,
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<Layer>,
    /// A world has these two in place of everything else.
    pub(super) maps: Option<Vec<PlacedMap>>,
    pub(super) patterns: Option<Vec<IgnoredAny>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PlacedMap {
    #[serde(rename = "fileName")]
    pub(super) file_name: String,
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    #[serde(deserialize_with = "whole")]
    pub(super) firstgid: u32,
    /// The file that holds everything else.
    pub(super) source: Option<String>,
    pub(super) tilewidth: f64,
    pub(super) tileheight: f64,
    pub(super) tileoffset: Point,
    pub(super) objectalignment: String,
    pub(super) tilerendersize: String,
    pub(super) fillmode: String,
    pub(super) grid: Grid,
    pub(super) tiles: Tiles,
    pub(super) properties: Custom,
    /// Where the JSON format kept the tiles' properties before Tiled 1.2.
    pub(super) tileproperties: BTreeMap<u32, Custom>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Grid {
    pub(super) orientation: String,
    pub(super) width: f64,
    pub(super) height: f64,
}

/// By their id.
#[derive(Default)]
pub(super) struct Tiles(pub(super) BTreeMap<u32, Tile>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    #[serde(deserialize_with = "whole")]
    pub(super) id: u32,
    /// Tiled 1.9 writes the type as `class`.
    #[serde(rename = "type")]
    pub(super) kind: Option<String>,
    pub(super) class: Option<String>,
    pub(super) properties: Custom,
    /// Of the part of its own image that the tile shows.
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) imagewidth: Option<f64>,
    pub(super) imageheight: Option<f64>,
    /// The collision shapes.
    pub(super) objectgroup: Option<Box<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) properties: Custom,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    /// In cells; zero in all but very old files.
    pub(super) x: f64,
    pub(super) y: f64,
    #[serde(deserialize_with = "whole")]
    pub(super) width: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub(super) height: Option<usize>,
    pub(super) encoding: String,
    pub(super) compression: String,
    pub(super) data: Data,
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    #[serde(deserialize_with = "whole")]
    pub(super) x: i32,
    #[serde(deserialize_with = "whole")]
    pub(super) y: i32,
    #[serde(deserialize_with = "whole")]
    pub(super) width: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) height: usize,
    pub(super) data: Data,
}

pub(super) enum Data {
    Gids(Vec<u32>),
    /// In the layer's encoding.
    Text(String),
}

/// What is `None` or empty here comes from the template, if there is one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    #[serde(deserialize_with = "whole")]
    pub(super) id: u64,
    pub(super) name: Option<String>,
    /// Tiled 1.9 writes the type as `class`.
    #[serde(rename = "type")]
    pub(super) kind: Option<String>,
    pub(super) class: Option<String>,
    pub(super) properties: Custom,
    pub(super) template: Option<String>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    /// Degrees, clockwise on the screen.
    pub(super) rotation: Option<f64>,
    #[serde(deserialize_with = "whole")]
    pub(super) gid: Option<u32>,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) point: bool,
    pub(super) text: Option<IgnoredAny>,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) tileset: Option<Tileset>,
    pub(super) object: Object,
}

/// Custom properties.
#[derive(Default, Deserialize)]
#[serde(from = "Value")]
pub(super) struct Custom(pub(super) Properties);

impl From<Value> for Custom {
    fn from(written: Value) -> Self {
        let named = |mut entry: Value| {
            Some((entry.get("name")?.as_str()?.to_owned(), entry.get_mut("value")?.take()))
        };
        Self(match written {
            Value::Array(entries) => entries.into_iter().filter_map(named).collect(),
            // Before Tiled 1.2 the names were keys.
            Value::Object(members) => members.into_iter().collect(),
            _ => Properties::new(),
        })
    }
}

impl Tile {
    pub(super) fn class(&self) -> &str {
        self.class.as_ref().or(self.kind.as_ref()).map_or("", String::as_str)
    }
}

impl Default for Data {
    fn default() -> Self {
        Self::Gids(Vec::new())
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Data {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of tile ids, or a base64 string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        whole(SeqAccessDeserializer::new(list)).map(Self::Gids)
    }
}

impl FromIterator<Tile> for Tiles {
    fn from_iter<I: IntoIterator<Item = Tile>>(tiles: I) -> Self {
        Self(tiles.into_iter().map(|tile| (tile.id, tile)).collect())
    }
}

impl<'de> Deserialize<'de> for Tiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Tiles {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of tiles")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Vec::<Tile>::deserialize(SeqAccessDeserializer::new(list)).map(Self::from_iter)
    }

    /// Before Tiled 1.2 the ids were keys.
    fn visit_map<A: MapAccess<'de>>(self, tiles: A) -> Result<Self, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(tiles)).map(Self)
    }
}
