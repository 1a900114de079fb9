//! From one map's layers to outlines and markers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use prall::glam::{DAffine2, DVec2};

use super::World;
use super::cells::{self, Block, Gid};
use super::layout::Layout;
use super::library::TileRef;
use super::model::{Layer, Map, Object};
use super::object::Instance;
use super::tile::TileImage;
use crate::import::error::{Error, Result, quoted};
use crate::import::pieces::Slot;
use crate::import::plain_tiles::Census;
use crate::import::sketch::{Sketch, rectangle};
use crate::import::solids::Rule;
use crate::import::traits::Traits;
use crate::import::{Context, Contour};

pub(super) struct Reader<'a, 'b> {
    pub(super) context: &'a mut Context<'b>,
    pub(super) world: &'a mut World,
    pub(super) map: &'a Map,
    pub(super) path: &'a Path,
    pub(super) layout: Layout,
    /// Whether `only` names the class of a tile, which may be on any layer.
    pub(super) has_named_tiles: bool,
}

/// Outlines, each with the slot that it goes to.
type Stamp = Vec<(Slot, Contour)>;

/// A tile object without collision shapes. Its fate depends on the rest of its layer.
struct Picture {
    id: u64,
    traits: Traits,
    outline: Contour,
    position: DVec2,
}

impl Reader<'_, '_> {
    pub(super) fn layers(&mut self, layers: &[Layer], offset: DVec2, outer: &Traits) -> Result<()> {
        layers.iter().try_for_each(|layer| {
            self.layer(layer, offset, outer)
                .map_err(|error| error.at(format!("layer {}", quoted(&layer.name))))
        })
    }

    fn layer(&mut self, layer: &Layer, offset: DVec2, outer: &Traits) -> Result<()> {
        let traits = self.context.layer(outer, &layer.name, &layer.class, &layer.properties.0)?;
        let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
        let is_wanted =
            self.context.selection.keeps(traits.choice) || (self.has_named_tiles && !traits.choice.excepted);
        match layer.kind.as_str() {
            "group" => self.layers(&layer.layers, offset, &traits),
            "objectgroup" => self.object_layer(layer, offset, &traits),
            "tilelayer" if is_wanted => self.tile_layer(layer, offset, &traits),
            "tilelayer" | "imagelayer" => Ok(()),
            other => Err(Error::new(format!("the layer type {} is not supported", quoted(other)))),
        }
    }

    fn tile_layer(&mut self, layer: &Layer, offset: DVec2, outer: &Traits) -> Result<()> {
        let blocks = cells::blocks(layer, self.map, &mut self.world.cells)?;
        let cells = || blocks.iter().flat_map(Block::cells);
        let (mut census, mut stamps, mut plain) =
            (Census::new(&layer.name), HashMap::<Gid, Stamp>::new(), Vec::new());
        for (_, gid) in cells() {
            let Entry::Vacant(entry) = stamps.entry(gid) else { continue };
            self.world.points.spend(1)?;
            let tile = self.world.library.tile(gid)?;
            let traits = self.tile_traits(&tile, outer)?;
            census.count(&traits, self.context);
            let shapes =
                self.tile_shapes(&tile, &traits, &mut census, |image, layout| image.in_cell(gid, layout))?;
            if shapes.is_none() {
                plain.push((gid, traits));
            }
            entry.insert(shapes.unwrap_or_default());
        }
        for (gid, traits) in plain {
            if census.fills(&traits, self.context)
                && let Some(slot) = self.context.slot(&traits)?
            {
                stamps
                    .insert(gid, vec![(slot, Contour { points: self.layout.cell_outline(), closed: true })]);
            }
        }
        cells().try_for_each(|(place, gid)| {
            draw(&mut self.world.sketch, &stamps[&gid], offset + self.layout.anchor(place))
        })
    }

    fn tile_traits(&mut self, (tileset, id): &TileRef, outer: &Traits) -> Result<Traits> {
        let (tileset, tile) = (&tileset.value, tileset.value.tiles.0.get(id));
        let own = tile.map(|tile| &tile.properties).into_iter().chain(tileset.tileproperties.get(id));
        let all = [&tileset.properties].into_iter().chain(own).flat_map(|custom| custom.0.clone());
        self.context.tile(outer, tile.map_or("", |tile| tile.class()), &all.collect())
    }

    /// `None` if the tile has no collision shapes. `place` gives the transform from its image.
    fn tile_shapes(
        &mut self,
        (tileset, id): &TileRef,
        tile: &Traits,
        census: &mut Census,
        place: impl FnOnce(&TileImage, &Layout) -> DAffine2,
    ) -> Result<Option<Stamp>> {
        let image = TileImage::new(&tileset.value, *id, &self.layout);
        let (transform, mut stamp) = (place(&image, &self.layout), None::<Stamp>);
        let mut add = |object| {
            let shape = Instance::new(object, &tileset.path, &mut self.world.library, self.context)?;
            if let Some(outline) = shape.outline(transform, image.projection(), &mut self.world.points)? {
                let traits = self.context.tile(tile, shape.names()[1], &shape.properties())?;
                census.has_shapes = true;
                stamp.get_or_insert_default().extend(self.context.slot(&traits)?.map(|slot| (slot, outline)));
            }
            Ok(())
        };
        image.objects.iter().try_for_each(&mut add).map_err(|error: Error| error.at(format!("tile {id}")))?;
        Ok(stamp)
    }

    fn object_layer(&mut self, layer: &Layer, offset: DVec2, traits: &Traits) -> Result<()> {
        let at = |id| move |error: Error| error.at(format!("object {id}"));
        let (mut census, mut pictures) = (Census::new(&layer.name), Vec::new());
        for object in &layer.objects {
            match self.object(object, offset, traits, &mut census) {
                Ok(picture) => pictures.extend(picture),
                // A missing template or tileset does no harm to an object that is not wanted.
                Err(error) if error.is_about_side_file() && !self.is_wanted(object, traits) => {}
                Err(error) => return Err(at(object.id)(error)),
            }
        }
        pictures.into_iter().try_for_each(|picture| {
            let id = picture.id;
            self.picture(picture, &census).map_err(at(id))
        })
    }

    fn object(
        &mut self,
        object: &Object,
        offset: DVec2,
        layer: &Traits,
        census: &mut Census,
    ) -> Result<Option<Picture>> {
        let instance = Instance::new(object, self.path, &mut self.world.library, self.context)?;
        let ([name, class], properties) = (instance.names(), instance.properties());
        let (shift, projection) = (DAffine2::from_translation(offset), self.layout.projection);
        let frame = shift * instance.frame(projection);
        let Some(gid) = instance.gid() else {
            let traits = self.context.object(layer, name, class, &properties)?;
            if !self.context.selection.keeps(traits.choice) || instance.is_text() {
                return Ok(None);
            }
            // Before Tiled 1.1 had points, a rectangle without a size served as one.
            let Some(outline) = instance.outline(shift, projection, &mut self.world.points)? else {
                return self.context.marker(&traits, &frame.translation.to_array()).map(|()| None);
            };
            if let Some(slot) = self.context.slot(&traits)? {
                census.has_shapes |= !self.context.marks(&traits).is_sensor;
                draw(&mut self.world.sketch, &[(slot, outline)], DVec2::ZERO)?;
            }
            return Ok(None);
        };

        let tile = instance.tile(gid, &mut self.world.library, self.context)?;
        let traits = self.tile_traits(&tile, layer)?;
        let traits = self.context.object(&traits, name, class, &properties)?;
        census.count(&traits, self.context);
        let place =
            |image: &TileImage, layout: &Layout| frame * image.in_object(instance.size(), gid, layout);
        if let Some(stamp) = self.tile_shapes(&tile, &traits, census, place)? {
            return draw(&mut self.world.sketch, &stamp, DVec2::ZERO).map(|()| None);
        }
        self.world.points.spend(4)?;
        let image = TileImage::new(&tile.0.value, tile.1, &self.layout);
        let transform = place(&image, &self.layout);
        let points =
            rectangle(DVec2::ZERO, image.size).into_iter().map(|corner| transform.transform_point2(corner));
        let outline = Contour { points: points.collect(), closed: true };
        Ok(Some(Picture { id: object.id, traits, outline, position: frame.translation }))
    }

    /// One that is not solid still marks a place if it has a name or a class, as a coin or an enemy has.
    fn picture(&mut self, Picture { traits, outline, position, .. }: Picture, census: &Census) -> Result<()> {
        if census.fills(&traits, self.context) {
            let stamp = self.context.slot(&traits)?.map(|slot| (slot, outline));
            draw(&mut self.world.sketch, stamp.as_slice(), DVec2::ZERO)
        } else if traits.has_own_name || !traits.class.is_empty() {
            self.context.marker(&traits, &position.to_array())
        } else {
            Ok(())
        }
    }

    fn is_wanted(&mut self, object: &Object, layer: &Traits) -> bool {
        let names = [object.name.as_ref(), object.class.as_ref().or(object.kind.as_ref())];
        let selection = &mut self.context.selection;
        let choice =
            names.into_iter().flatten().fold(layer.choice, |choice, name| selection.enter(choice, name));
        selection.keeps(choice)
    }
}

/// Adds the outlines at `anchor`, the closed ones as solids.
fn draw(sketch: &mut Sketch, stamp: &[(Slot, Contour)], anchor: DVec2) -> Result<()> {
    stamp.iter().try_for_each(|&(slot, Contour { ref points, closed })| {
        if let (&[a, b, c, d], true) = (&points[..], closed)
            && (a.x != c.x && a.y != c.y)
            && [[b, d], [d, b]].contains(&[a.with_x(c.x), a.with_y(c.y)])
            && stamp.len() == 1
        {
            return sketch.cell(slot, anchor + a.min(c), anchor + a.max(c));
        }
        let points = points.iter().map(|&point| anchor + point).collect();
        if closed { sketch.area(slot, vec![points], Rule::EvenOdd) } else { sketch.line(slot, points, false) }
    })
}
