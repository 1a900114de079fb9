//! LDtk projects and their separate level files. Only IntGrid layers hold geometry.

use std::collections::HashMap;

use prall::glam::DVec2;
use serde::Deserialize;

use super::error::{Error, Result, quoted};
use super::files::beside;
use super::json::{self, whole};
use super::limits::{Budget, CELLS};
use super::selection::Choice;
use super::sketch::Sketch;
use super::{Context, Drawing, text};

/// A project, a world or a level. They nest in that order, and a file may begin with a project or a level.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Area {
    identifier: String,
    defs: Option<Definitions>,
    worlds: Vec<Area>,
    world_layout: Option<String>,
    levels: Vec<Area>,
    world_x: f64,
    world_y: f64,
    #[serde(deserialize_with = "whole")]
    world_depth: i64,
    px_wid: f64,
    px_hei: f64,
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    #[serde(deserialize_with = "whole")]
    uid: i64,
    int_grid_values: Vec<Value>,
    int_grid_values_groups: Vec<Group>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Value {
    /// In old files, the place in the list gives it.
    #[serde(default, deserialize_with = "whole")]
    value: Option<u32>,
    identifier: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    group_uid: Option<i64>,
}

#[derive(Deserialize)]
struct Group {
    #[serde(deserialize_with = "whole")]
    uid: i64,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid", deserialize_with = "whole")]
    columns: usize,
    #[serde(rename = "__cHei", deserialize_with = "whole")]
    rows: usize,
    #[serde(rename = "__gridSize")]
    cell_size: f64,
    #[serde(default, rename = "__pxTotalOffsetX")]
    offset_x: f64,
    #[serde(default, rename = "__pxTotalOffsetY")]
    offset_y: f64,
    #[serde(default, deserialize_with = "whole")]
    layer_def_uid: i64,
    #[serde(default, deserialize_with = "whole")]
    int_grid_csv: Option<Vec<u32>>,
    /// How files before version 0.8 list their cells.
    int_grid: Option<Vec<OldCell>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldCell {
    #[serde(deserialize_with = "whole")]
    coord_id: usize,
    /// Counts from 0.
    #[serde(deserialize_with = "whole")]
    v: u32,
}

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Drawing> {
    let mut top: Area = json::parse(&text::decode(bytes), "an LDtk project or level")?;
    if top.layer_instances.is_some() {
        top = Area { levels: vec![top], ..Area::default() };
    } else if top.defs.is_none() && top.levels.is_empty() && top.worlds.is_empty() {
        return Err(Error::new("not an LDtk project or level: it has neither `levels` nor `layerInstances`"));
    }
    let Area { defs, world_layout, levels, mut worlds, .. } = top;
    worlds.push(Area { world_layout, levels, ..Area::default() });

    let cells = Budget::new(CELLS, "cells");
    let mut reader = Reader { context, values: HashMap::new(), sketch: Sketch::new(), cells };
    defs.iter().flat_map(|defs| &defs.layers).for_each(|layer| reader.define(layer));
    let mut planes = Vec::new();
    for (index, world) in worlds.iter().enumerate() {
        let choice = reader.context.selection.enter(Choice::default(), &world.identifier);
        // The editor stores no positions for a row or a column of levels.
        let direction = match world.world_layout.as_deref() {
            Some("LinearHorizontal") => Some(DVec2::X),
            Some("LinearVertical") => Some(DVec2::Y),
            _ => None,
        };
        let mut next = DVec2::ZERO;
        for level in &world.levels {
            let corner = direction.map_or(DVec2::new(level.world_x, level.world_y), |_| next);
            next += direction.unwrap_or(DVec2::ZERO) * DVec2::new(level.px_wid, level.px_hei);
            let result = reader.level(level, corner, choice);
            if result.map_err(|error| error.at(format!("level {}", quoted(&level.identifier))))? {
                planes.push((index, level.world_depth));
            }
        }
    }
    if planes.iter().any(|plane| *plane != planes[0]) {
        reader
            .context
            .warn("levels of several worlds or depths share one plane; choose some with `only` or `except`");
    }
    if planes.is_empty() {
        reader.context.warn("only IntGrid layers collide");
    }
    reader.sketch.finish()
}

struct Reader<'a, 'b> {
    context: &'a mut Context<'b>,
    /// By layer definition and value.
    values: HashMap<(i64, u32), Choice>,
    sketch: Sketch,
    cells: Budget,
}

impl Reader<'_, '_> {
    /// A value goes by its name, its number and its group's name.
    fn define(&mut self, layer: &LayerDefinition) {
        let selection = &mut self.context.selection;
        let mut groups = HashMap::new();
        for Group { uid, identifier } in &layer.int_grid_values_groups {
            groups
                .insert(Some(*uid), selection.enter(Choice::default(), identifier.as_deref().unwrap_or("")));
        }
        for (place, Value { value, identifier, group_uid }) in (1..).zip(&layer.int_grid_values) {
            let (number, group) =
                (value.unwrap_or(place), groups.get(group_uid).copied().unwrap_or_default());
            let named = selection.enter(group, identifier.as_deref().unwrap_or(""));
            self.values.insert((layer.uid, number), selection.enter(named, &number.to_string()));
        }
    }

    /// Says whether the level gave anything.
    fn level(&mut self, level: &Area, corner: DVec2, outer: Choice) -> Result<bool> {
        let choice = self.context.selection.enter(outer, &level.identifier);
        let separate: Area;
        let layers = match (&level.layer_instances, &level.external_rel_path) {
            (None, Some(reference)) => {
                let path = beside(self.context.path, reference);
                let bytes = self.context.side_files.read(&path)?;
                separate = json::parse(&text::decode(&bytes), "an LDtk level")
                    .map_err(|error| error.in_file(&path))?;
                &separate.layer_instances
            }
            (layers, _) => layers,
        };
        let mut gave = false;
        for layer in layers.iter().flatten().filter(|layer| layer.kind == "IntGrid") {
            let result = self.layer(layer, corner, choice);
            gave |= result.map_err(|error| error.at(format!("layer {}", quoted(&layer.identifier))))?;
        }
        Ok(gave)
    }

    fn layer(&mut self, layer: &Layer, corner: DVec2, outer: Choice) -> Result<bool> {
        let &Layer { columns, rows, cell_size, .. } = layer;
        let choice = self.context.selection.enter(outer, &layer.identifier);
        let count = columns.saturating_mul(rows);
        self.cells.spend(count)?;
        if cell_size <= 0.0 {
            return Err(Error::new(format!("`__gridSize` must be positive, but is {cell_size}")));
        }
        let cells: Box<dyn Iterator<Item = (usize, u32)>> = match (&layer.int_grid_csv, &layer.int_grid) {
            (Some(cells), _) if cells.len() == count => Box::new(cells.iter().copied().enumerate()),
            (None, Some(cells)) if cells.iter().all(|cell| cell.coord_id < count) => {
                Box::new(cells.iter().map(|cell| (cell.coord_id, cell.v.saturating_add(1))))
            }
            _ => {
                return Err(Error::new(format!(
                    "`intGridCsv` does not hold the layer's {columns} × {rows} cells"
                )));
            }
        };

        let corner = corner + DVec2::new(layer.offset_x, layer.offset_y);
        let mut gave = false;
        for (index, value) in cells.filter(|&(_, value)| value != 0) {
            let selection = &mut self.context.selection;
            let by_number = || selection.enter(Choice::default(), &value.to_string());
            let own = *self.values.entry((layer.layer_def_uid, value)).or_insert_with(by_number);
            if selection.keeps(choice.and(own)) {
                let cell = DVec2::new((index % columns) as f64, (index / columns) as f64);
                self.sketch.cell(corner + cell * cell_size, corner + (cell + 1.0) * cell_size)?;
                gave = true;
            }
        }
        Ok(gave)
    }
}
