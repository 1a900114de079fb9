//! Tilesets and templates, each read once. One that is missing harms only what is taken and needs it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use roxmltree::Node;
use serde::de::DeserializeOwned;

use super::cells::Gid;
use super::model::{Template, Tile, Tileset};
use super::tmx;
use crate::import::error::{Error, Result};
use crate::import::files::Location;
use crate::import::{Context, json, xml};

/// Something with the file that it stands in, which its own references start from.
#[derive(Default)]
pub(super) struct Filed<T> {
    pub(super) value: T,
    pub(super) path: PathBuf,
}

/// A tile, as a tileset and an id in it.
pub(super) type TileRef = (Rc<Filed<Tileset>>, u32);

/// Failures are kept too, since they do not stop layers that are not wanted.
type Shelf<T> = HashMap<Location, Result<Rc<Filed<T>>>>;

#[derive(Default)]
pub(super) struct Library {
    /// The current map's tilesets by their first gid, in order.
    listed: Vec<(u32, Result<Rc<Filed<Tileset>>>)>,
    tilesets: Shelf<Tileset>,
    templates: Shelf<Template>,
}

impl Library {
    /// Turns to a map with these tilesets.
    pub(super) fn open(&mut self, mut tilesets: Vec<Tileset>, map: &Path, context: &mut Context) {
        tilesets.sort_by_key(|tileset| tileset.firstgid);
        self.listed.clear();
        for value in tilesets {
            let first = value.firstgid.max(1);
            let tileset = match &value.source {
                Some(source) => self.tileset(map, source, context),
                None => Ok(Rc::new(Filed { value, path: map.to_owned() })),
            };
            self.listed.push((first, tileset));
        }
    }

    /// The classes of the tiles in the current map's tilesets.
    pub(super) fn classes(&self) -> impl Iterator<Item = &str> {
        let tilesets = self.listed.iter().flat_map(|(_, tileset)| tileset);
        tilesets
            .flat_map(|tileset| tileset.value.tiles.0.values())
            .map(Tile::class)
            .filter(|class| !class.is_empty())
    }

    /// A gid that no tileset covers is a plain tile.
    pub(super) fn tile(&self, gid: Gid) -> Result<TileRef> {
        let after = self.listed.partition_point(|&(first, _)| first <= gid.number());
        match self.listed[..after].last() {
            Some((first, tileset)) => Ok((tileset.clone()?, gid.number() - first)),
            None => Ok(TileRef::default()),
        }
    }

    /// A template numbers tiles by a tileset of its own.
    pub(super) fn tile_of_template(
        &mut self,
        template: &Filed<Template>,
        gid: Gid,
        context: &mut Context,
    ) -> Result<TileRef> {
        let Some(Tileset { firstgid, source: Some(source), .. }) = &template.value.tileset else {
            return Ok(TileRef::default());
        };
        let tileset = self.tileset(&template.path, source, context)?;
        Ok(gid.number().checked_sub(*firstgid).map(|id| (tileset, id)).unwrap_or_default())
    }

    fn tileset(&mut self, from: &Path, reference: &str, context: &mut Context) -> Result<Rc<Filed<Tileset>>> {
        // This one is built into the editor, for its automapping rules.
        if reference.ends_with(":/automap-tiles.tsx") {
            return Ok(Rc::default());
        }
        let location = context.side_files.locate(from, reference).map_err(Error::about_side_file)?;
        let read = |location: &Location| {
            let tileset =
                side_file(location, "tileset", &["\"tilewidth\"", "\"tiles\""], tmx::tileset, context)?;
            match tileset.value.source {
                Some(_) => {
                    Err(Error::new("a tileset file must not refer to another").in_file(&location.path))
                }
                None => Ok(Rc::new(tileset)),
            }
        };
        self.tilesets.entry(location).or_insert_with_key(read).clone().map_err(Error::about_side_file)
    }

    pub(super) fn template(
        &mut self,
        from: &Path,
        reference: &str,
        context: &mut Context,
    ) -> Result<Rc<Filed<Template>>> {
        let location = context.side_files.locate(from, reference).map_err(Error::about_side_file)?;
        let read = |location: &Location| {
            let template = side_file(location, "template", &["\"object\""], tmx::template, context)?;
            match template.value.object.template {
                Some(_) => Err(Error::new("a template must not refer to another").in_file(&location.path)),
                None => Ok(Rc::new(template)),
            }
        };
        self.templates.entry(location).or_insert_with_key(read).clone().map_err(Error::about_side_file)
    }
}

/// Reads a side file whose XML has the element `root`, or whose JSON has one of `keys`.
pub(super) fn side_file<T: DeserializeOwned>(
    location: &Location,
    root: &str,
    keys: &[&str],
    from_xml: fn(Node) -> Result<T>,
    context: &mut Context,
) -> Result<Filed<T>> {
    let tag = format!("<{root}");
    let text = context.side_files.text(location, &format!("a Tiled {root}"), &[keys, &[&tag]].concat())?;
    let value = parse(&text, root, from_xml).map_err(|error| error.in_file(&location.path))?;
    Ok(Filed { value, path: location.path.clone() })
}

/// Reads a map, a tileset or a template, as XML or JSON by its content.
pub(super) fn parse<T: DeserializeOwned>(
    text: &str,
    root: &str,
    from_xml: fn(Node) -> Result<T>,
) -> Result<T> {
    if !text.trim_start().starts_with('<') {
        return json::parse(text, &format!("a Tiled {root}"));
    }
    from_xml(xml::parse(text, root)?.root_element())
}
