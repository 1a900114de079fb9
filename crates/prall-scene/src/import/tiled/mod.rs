//! Maps and worlds from the Tiled editor. Hidden layers count, because collision layers are usually hidden.

mod cells;
mod layers;
mod layout;
mod library;
mod model;
mod object;
mod tile;
mod tmx;

use std::mem;
use std::path::Path;

use prall::glam::DVec2;

use self::layers::Reader;
use self::layout::Layout;
use self::library::{Filed, Library};
use self::model::{Map, PlacedMap};
use super::error::{Error, Result, quoted};
use super::limits::{Budget, CELLS, POINTS};
use super::sketch::Sketch;
use super::traits::Traits;
use super::{Context, Drawing, text};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Vec<Drawing>> {
    let top: Map = library::parse(&text::decode(bytes), "map", tmx::map)?;
    let mut world = World {
        library: Library::default(),
        sketch: Sketch::new(),
        cells: Budget::new(CELLS, "cells"),
        points: Budget::new(POINTS, "points"),
    };
    if top.patterns.as_ref().is_some_and(|patterns| !patterns.is_empty()) {
        return Err(Error::new("a world that finds its maps by `patterns` is not supported")
            .fix("list them under `maps`"));
    }
    match &top.maps {
        None => world.add(top, context.path, DVec2::ZERO, &Traits::default(), context)?,
        Some(maps) => maps.iter().try_for_each(|placed| {
            world
                .add_file(placed, context)
                .map_err(|error| error.at(format!("map {}", quoted(&placed.file_name))))
        })?,
    }
    world.sketch.finish()
}

/// What the maps of one file share.
struct World {
    library: Library,
    sketch: Sketch,
    cells: Budget,
    points: Budget,
}

impl World {
    /// A map of a world goes by its file's name, with the extension and without.
    fn add_file(&mut self, placed: &PlacedMap, context: &mut Context) -> Result<()> {
        let mut traits = Traits::default();
        let name = placed.file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        context.choose(&mut traits, name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        context.choose(&mut traits, name);
        if traits.choice.excepted {
            return Ok(());
        }
        let location = context.side_files.locate(context.path, &placed.file_name)?;
        let Filed { value, path } =
            library::side_file(&location, "map", &["\"tilewidth\""], tmx::map, context)?;
        self.add(value, &path, DVec2::new(placed.x, placed.y), &traits, context)
    }

    fn add(
        &mut self,
        mut map: Map,
        path: &Path,
        corner: DVec2,
        outer: &Traits,
        context: &mut Context,
    ) -> Result<()> {
        let layout = Layout::new(&map)?;
        self.library.open(mem::take(&mut map.tilesets), path, context);
        let has_named_tiles = self.library.classes().any(|class| context.selection.peek(class).named);
        Reader { context, world: self, map: &map, path, layout, has_named_tiles }.layers(
            &map.layers,
            corner,
            outer,
        )
    }
}
