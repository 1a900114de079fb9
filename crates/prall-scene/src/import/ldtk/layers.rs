//! From a level's IntGrid cells, tiles and entities to rectangles and markers.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use prall::glam::DVec2;

use super::model::{Definitions, Entity, GridValue, Layer};
use crate::import::error::{Error, Result, quoted};
use crate::import::limits::{Budget, CELLS};
use crate::import::pieces::Slot;
use crate::import::plain_tiles::Census;
use crate::import::sketch::Sketch;
use crate::import::traits::Traits;
use crate::import::{Context, Properties, Value, marks};

pub(super) struct Reader<'a, 'b> {
    pub(super) context: &'a mut Context<'b>,
    pub(super) sketch: Sketch,
    pub(super) has_drawn: bool,
    /// By layer definition and number: the names of an IntGrid value's group and of the value.
    values: HashMap<(i64, u32), [&'a str; 2]>,
    /// By tileset and tile.
    tiles: HashMap<(i64, i64), TileTags<'a>>,
    cells: Budget,
}

#[derive(Default)]
struct TileTags<'a> {
    enum_values: Vec<&'a str>,
    properties: Properties,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub(super) fn new(definitions: Option<&'a Definitions>, context: &'a mut Context<'b>) -> Self {
        let (mut values, mut tiles) = (HashMap::new(), HashMap::<_, TileTags>::new());
        // What is defined can be chosen, even if no level uses it.
        let mut define = |name: &str| context.choose(&mut Traits::default(), name);
        let text = |name: &'a Option<String>| name.as_deref().unwrap_or("");
        for layer in definitions.iter().flat_map(|all| &all.layers) {
            let groups =
                layer.int_grid_values_groups.iter().map(|group| (Some(group.uid), text(&group.identifier)));
            let groups: HashMap<_, _> = groups.inspect(|(_, name)| _ = define(name)).collect();
            for (place, GridValue { value, identifier, group_uid }) in (1..).zip(&layer.int_grid_values) {
                let number = value.unwrap_or(place);
                define(text(identifier));
                define(&number.to_string());
                values.insert(
                    (layer.uid, number),
                    [groups.get(group_uid).copied().unwrap_or(""), text(identifier)],
                );
            }
        }
        for tileset in definitions.iter().flat_map(|all| &all.tilesets) {
            for tag in &tileset.enum_tags {
                define(&tag.enum_value_id);
                for &tile in &tag.tile_ids {
                    tiles.entry((tileset.uid, tile)).or_default().enum_values.push(&tag.enum_value_id);
                }
            }
            for custom in &tileset.custom_data {
                tiles.entry((tileset.uid, custom.tile_id)).or_default().properties = properties(&custom.data);
            }
        }
        Self {
            context,
            sketch: Sketch::new(),
            has_drawn: false,
            values,
            tiles,
            cells: Budget::new(CELLS, "cells"),
        }
    }

    pub(super) fn layer(&mut self, layer: &Layer, corner: DVec2, level: &Traits) -> Result<()> {
        let traits = self.context.layer(level, &layer.identifier, "", &Properties::new())?;
        if layer.cell_size <= 0.0 {
            return Err(Error::new(format!("`__gridSize` must be positive, but is {}", layer.cell_size)));
        }
        let corner = corner + DVec2::new(layer.offset_x, layer.offset_y);
        match layer.kind.as_str() {
            // Its tiles only paint its cells.
            "IntGrid" => self.int_grid(layer, corner, &traits),
            "Entities" => layer.entity_instances.iter().try_for_each(|entity| {
                self.entity(entity, corner, &traits)
                    .map_err(|error| error.at(format!("entity {}", quoted(&entity.identifier))))
            }),
            _ => self.tile_layer(layer, corner, &traits),
        }
    }

    fn int_grid(&mut self, layer: &Layer, corner: DVec2, traits: &Traits) -> Result<()> {
        let &Layer { columns, rows, cell_size, .. } = layer;
        let count = columns.saturating_mul(rows);
        self.cells.spend(count)?;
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
        let mut slots = HashMap::new();
        for (index, value) in cells.filter(|&(_, value)| value != 0) {
            let slot = match slots.entry(value) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(entry) => {
                    let names = self.values.get(&(layer.layer_def_uid, value)).copied().unwrap_or_default();
                    let mut traits = tagged(traits, names, self.context)?;
                    self.context.choose(&mut traits, &value.to_string());
                    *entry.insert(self.context.slot(&traits)?)
                }
            };
            let cell = DVec2::new((index % columns) as f64, (index / columns) as f64);
            self.draw(slot, corner + cell * cell_size, corner + (cell + 1.0) * cell_size)?;
        }
        Ok(())
    }

    fn tile_layer(&mut self, layer: &Layer, corner: DVec2, outer: &Traits) -> Result<()> {
        let tiles = || layer.grid_tiles.iter().chain(&layer.auto_layer_tiles);
        self.cells.spend(tiles().count())?;
        let (mut census, mut kinds) = (Census::new(&layer.identifier), BTreeMap::new());
        for id in tiles().map(|tile| tile.id) {
            if let std::collections::btree_map::Entry::Vacant(entry) = kinds.entry(id) {
                let traits = match layer.tileset.zip(id).and_then(|key| self.tiles.get(&key)) {
                    Some(tags) => {
                        let traits = tagged(outer, tags.enum_values.iter().copied(), self.context)?;
                        self.context.tile(&traits, "", &tags.properties)?
                    }
                    None => outer.clone(),
                };
                census.count(entry.insert(traits), self.context);
            }
        }
        let mut slots = HashMap::new();
        for (id, traits) in kinds {
            // Most tile layers of a project are decoration, so one that nothing decides on gets no warning.
            let fills = census.decides(&traits, self.context) == Some(true);
            slots.insert(id, if fills { self.context.slot(&traits)? } else { None });
        }
        tiles().try_for_each(|tile| {
            let min = corner + DVec2::from(tile.px);
            self.draw(slots[&tile.id], min, min + layer.cell_size)
        })
    }

    /// Each is a marker, and also a rectangle if something asks for one.
    fn entity(&mut self, entity: &Entity, corner: DVec2, layer: &Traits) -> Result<()> {
        let fields =
            entity.field_instances.iter().map(|field| (field.identifier.clone(), field.value.clone()));
        let fields: Properties = fields.collect();
        let name = fields
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case("name"))
            .and_then(|(_, name)| name.as_str());
        let traits = tagged(layer, entity.tags.iter().map(String::as_str), self.context)?;
        let name = name.filter(|name| !name.is_empty()).unwrap_or(&entity.identifier);
        let traits = self.context.object(&traits, name, &entity.identifier, &fields)?;
        let (pivot, size) = (corner + DVec2::from(entity.px), DVec2::new(entity.width, entity.height));
        self.context.marker(&traits, &pivot.to_array())?;
        if (self.context.marks(&traits).asks_for_body() || traits.is_named) && size.min_element() > 0.0 {
            let (slot, min) = (self.context.slot(&traits)?, pivot - size * DVec2::from(entity.pivot));
            self.draw(slot, min, min + size)?;
        }
        Ok(())
    }

    fn draw(&mut self, slot: Option<Slot>, min: DVec2, max: DVec2) -> Result<()> {
        self.has_drawn |= slot.is_some();
        slot.map_or(Ok(()), |slot| self.sketch.cell(slot, min, max))
    }
}

/// Each tag is a class, and the last names the body.
fn tagged<'a>(
    outer: &Traits,
    tags: impl IntoIterator<Item = &'a str>,
    context: &mut Context,
) -> Result<Traits> {
    tags.into_iter().try_fold(outer.clone(), |traits, tag| context.tile(&traits, tag, &marks::of_tag(tag)))
}

/// A tile's custom data is free text. People write a JSON object, or lines of `name = value`.
fn properties(data: &str) -> Properties {
    serde_json::from_str(data).unwrap_or_else(|_| {
        let entries = data.lines().filter_map(|line| line.split_once(['=', ':']));
        let value = |text: &str| text.parse().unwrap_or_else(|_| Value::from(text));
        entries.map(|(name, text)| (name.trim().to_owned(), value(text.trim()))).collect()
    })
}
