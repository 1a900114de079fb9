//! The parts of LDtk's JSON that bear on collisions, under its own names.

use serde::Deserialize;

use crate::import::Value;
use crate::import::json::whole;

/// A project, a world or a level. They nest in that order, and a file may begin with a project or a level.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Area {
    pub(super) identifier: String,
    pub(super) defs: Option<Definitions>,
    pub(super) worlds: Vec<Area>,
    pub(super) world_layout: Option<String>,
    pub(super) levels: Vec<Area>,
    pub(super) world_x: f64,
    pub(super) world_y: f64,
    #[serde(deserialize_with = "whole")]
    pub(super) world_depth: i64,
    pub(super) px_wid: f64,
    pub(super) px_hei: f64,
    pub(super) layer_instances: Option<Vec<Layer>>,
    pub(super) external_rel_path: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub(super) tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    #[serde(deserialize_with = "whole")]
    pub(super) uid: i64,
    pub(super) int_grid_values: Vec<GridValue>,
    pub(super) int_grid_values_groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GridValue {
    /// In old files, the place in the list gives it.
    #[serde(default, deserialize_with = "whole")]
    pub(super) value: Option<u32>,
    pub(super) identifier: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct Group {
    #[serde(deserialize_with = "whole")]
    pub(super) uid: i64,
    pub(super) identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__cWid", deserialize_with = "whole")]
    pub(super) columns: usize,
    #[serde(rename = "__cHei", deserialize_with = "whole")]
    pub(super) rows: usize,
    #[serde(rename = "__gridSize")]
    pub(super) cell_size: f64,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub(super) offset_x: f64,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub(super) offset_y: f64,
    #[serde(default, deserialize_with = "whole")]
    pub(super) layer_def_uid: i64,
    #[serde(default, deserialize_with = "whole")]
    pub(super) int_grid_csv: Option<Vec<u32>>,
    /// How files before version 0.8 list their cells.
    pub(super) int_grid: Option<Vec<OldCell>>,
    #[serde(default, rename = "__tilesetDefUid", deserialize_with = "whole")]
    pub(super) tileset: Option<i64>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub(super) auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OldCell {
    #[serde(deserialize_with = "whole")]
    pub(super) coord_id: usize,
    /// Counts from 0.
    #[serde(deserialize_with = "whole")]
    pub(super) v: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    #[serde(deserialize_with = "whole")]
    pub(super) uid: i64,
    pub(super) enum_tags: Vec<EnumTag>,
    pub(super) custom_data: Vec<TileData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub(super) enum_value_id: String,
    #[serde(deserialize_with = "whole")]
    pub(super) tile_ids: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TileData {
    #[serde(deserialize_with = "whole")]
    pub(super) tile_id: i64,
    pub(super) data: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    /// Its top left corner in the layer.
    pub(super) px: [f64; 2],
    /// Absent before version 0.6.
    #[serde(rename = "t", deserialize_with = "whole")]
    pub(super) id: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__tags")]
    pub(super) tags: Vec<String>,
    /// Where its pivot is in the layer.
    pub(super) px: [f64; 2],
    /// As shares of the size, from the top left corner.
    #[serde(rename = "__pivot")]
    pub(super) pivot: [f64; 2],
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(default, rename = "__value")]
    pub(super) value: Value,
}
