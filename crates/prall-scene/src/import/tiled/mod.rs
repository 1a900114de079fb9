//! Maps from the Tiled editor. Hidden layers count, because collision layers are usually hidden.

mod cells;
mod layout;
mod library;
mod model;
mod object;
mod tile;
mod tmx;

use std::collections::HashMap;
use std::mem;

use prall::glam::{DAffine2, DVec2};

use self::cells::{Block, Gid};
use self::layout::Layout;
use self::library::{Library, TileRef};
use self::model::{Layer, Map, Object};
use self::object::Instance;
use self::tile::ShapedTile;
use super::error::{Error, Result, quoted};
use super::limits::{Budget, CELLS, POINTS};
use super::selection::Choice;
use super::sketch::Sketch;
use super::solids::Rule;
use super::{Context, Contour, Drawing};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Drawing> {
    let mut map: Map = library::parse(bytes, "map", tmx::map)?;
    let mut reader = Reader {
        layout: Layout::new(&map)?,
        library: Library::new(mem::take(&mut map.tilesets), context.path),
        map: &map,
        context,
        stamps: HashMap::new(),
        sketch: Sketch::new(),
        cells: Budget::new(CELLS, "cells"),
        points: Budget::new(POINTS, "points"),
    };
    reader.layers(&map.layers, DVec2::ZERO, Choice::default())?;
    reader.sketch.finish()
}

struct Reader<'a, 'b> {
    context: &'a mut Context<'b>,
    map: &'a Map,
    layout: Layout,
    library: Library,
    /// The outlines of each tile that has any, from a cell's anchor.
    stamps: HashMap<Gid, Vec<Contour>>,
    sketch: Sketch,
    cells: Budget,
    points: Budget,
}

impl Reader<'_, '_> {
    fn layers(&mut self, layers: &[Layer], offset: DVec2, outer: Choice) -> Result<()> {
        layers.iter().try_for_each(|layer| {
            self.layer(layer, offset, outer)
                .map_err(|error| error.at(format!("layer {}", quoted(&layer.name))))
        })
    }

    fn layer(&mut self, layer: &Layer, offset: DVec2, outer: Choice) -> Result<()> {
        let own = self.choose([&layer.name, &layer.class], Choice::default());
        let (choice, offset) = (outer.and(own), offset + DVec2::new(layer.offsetx, layer.offsety));
        match layer.kind.as_str() {
            "group" => self.layers(&layer.layers, offset, choice),
            "objectgroup" => layer.objects.iter().try_for_each(|object| {
                self.object(object, offset, choice).map_err(|error| error.at(format!("object {}", object.id)))
            }),
            "tilelayer" if self.context.selection.keeps(choice) => self.tile_layer(layer, offset, own.named),
            "tilelayer" | "imagelayer" => Ok(()),
            other => Err(Error::new(format!("the layer type {} is not supported", quoted(other)))),
        }
    }

    fn choose(&mut self, names: [&str; 2], outer: Choice) -> Choice {
        names.into_iter().fold(outer, |choice, name| self.context.selection.enter(choice, name))
    }

    fn tile_layer(&mut self, layer: &Layer, offset: DVec2, is_named: bool) -> Result<()> {
        let blocks = cells::blocks(layer, self.map, &mut self.cells)?;
        let cells = || blocks.iter().flat_map(Block::cells);
        let mut has_shapes = false;
        for (place, gid) in cells() {
            self.prepare_stamp(gid)?;
            if let Some(outlines) = self.stamps.get(&gid).filter(|outlines| !outlines.is_empty()) {
                stamp(&mut self.sketch, outlines, offset + self.layout.anchor(place))?;
                has_shapes = true;
            }
        }
        if has_shapes || cells().next().is_none() {
            return Ok(());
        }
        if !is_named {
            self.context.warn(format!(
                "no tile in layer {} has collision shapes; name the layer in `only` to make its cells solid",
                quoted(&layer.name)
            ));
            return Ok(());
        }
        let whole = [Contour { points: self.layout.cell_outline(), closed: true }];
        cells().try_for_each(|(place, _)| stamp(&mut self.sketch, &whole, offset + self.layout.anchor(place)))
    }

    fn prepare_stamp(&mut self, gid: Gid) -> Result<()> {
        if !self.stamps.contains_key(&gid)
            && let Some(tile) = self.library.tile(gid, self.context)?
            && let Some(outlines) = self.tile_outlines(&tile, |tile, layout| tile.in_cell(gid, layout))?
        {
            self.stamps.insert(gid, outlines);
        }
        Ok(())
    }

    /// `None` if the tile has no object group. `place` gives the transform from its image.
    fn tile_outlines(
        &mut self,
        (tileset, id): &TileRef,
        place: impl FnOnce(&ShapedTile, &Layout) -> DAffine2,
    ) -> Result<Option<Vec<Contour>>> {
        let Some(tile) = ShapedTile::new(&tileset.value, *id, &self.layout) else { return Ok(None) };
        let (transform, mut outlines) = (place(&tile, &self.layout), Vec::new());
        for object in tile.objects {
            let outline = Instance::new(object, &tileset.path, &mut self.library, self.context)
                .and_then(|instance| instance.outline(transform, tile.projection(), &mut self.points));
            outlines.extend(outline.map_err(|error| error.at(format!("tile {id}")))?);
        }
        Ok(Some(outlines))
    }

    fn object(&mut self, object: &Object, offset: DVec2, outer: Choice) -> Result<()> {
        let instance = match Instance::new(object, self.context.path, &mut self.library, self.context) {
            // A missing template does no harm to an object that is not wanted.
            Err(_) if !self.names_wanted(object, outer) => {
                return Ok(());
            }
            instance => instance?,
        };
        let choice = self.choose(instance.names(), outer);
        if !self.context.selection.keeps(choice) {
            return Ok(());
        }
        let (shift, projection) = (DAffine2::from_translation(offset), self.layout.projection);
        let Some(gid) = instance.gid() else {
            let outline = instance.outline(shift, projection, &mut self.points)?;
            return stamp(&mut self.sketch, outline.as_slice(), DVec2::ZERO);
        };
        let Some(tile) = instance.tile(gid, &mut self.library, self.context)? else { return Ok(()) };
        let frame = shift * instance.frame(projection);
        let outlines =
            self.tile_outlines(&tile, |tile, layout| frame * tile.in_object(instance.size(), gid, layout))?;
        stamp(&mut self.sketch, &outlines.unwrap_or_default(), DVec2::ZERO)
    }

    fn names_wanted(&mut self, object: &Object, outer: Choice) -> bool {
        let names = [object.name.as_ref(), object.class.as_ref().or(object.kind.as_ref())];
        let choice = self.choose(names.map(|name| name.map_or("", String::as_str)), outer);
        self.context.selection.keeps(choice)
    }
}

/// Adds the outlines at `anchor`, the closed ones as solids.
fn stamp(sketch: &mut Sketch, outlines: &[Contour], anchor: DVec2) -> Result<()> {
    if let [Contour { points, closed: true }] = outlines
        && let &[a, b, c, d] = &points[..]
        && (a.x != c.x && a.y != c.y)
        && [[b, d], [d, b]].contains(&[a.with_x(c.x), a.with_y(c.y)])
    {
        return sketch.cell(anchor + a.min(c), anchor + a.max(c));
    }
    outlines.iter().try_for_each(|Contour { points, closed }| {
        let points = points.iter().map(|&point| anchor + point).collect();
        if *closed { sketch.area(vec![points], Rule::EvenOdd) } else { sketch.line(points, false) }
    })
}
