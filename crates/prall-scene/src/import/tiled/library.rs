//! Tilesets and templates, each read once, and only when something that is taken needs it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use roxmltree::Node;
use serde::de::DeserializeOwned;

use super::cells::Gid;
use super::model::{Template, Tileset};
use super::tmx;
use crate::import::error::{Error, Result};
use crate::import::files::beside;
use crate::import::{Context, json, text, xml};

/// Something with the file that it stands in, which its own references start from.
pub(super) struct Filed<T> {
    pub(super) value: T,
    pub(super) path: PathBuf,
}

/// A tile, as a tileset and an id in it.
pub(super) type TileRef = (Rc<Filed<Tileset>>, u32);

pub(super) struct Library {
    /// The map's tilesets by their first gid, in order. One that has a `source` is not read yet.
    listed: Vec<(u32, Rc<Filed<Tileset>>)>,
    tilesets: HashMap<PathBuf, Rc<Filed<Tileset>>>,
    /// Failures are kept too, since they do not stop layers that are not wanted.
    templates: HashMap<PathBuf, Result<Rc<Filed<Template>>>>,
}

impl Library {
    pub(super) fn new(mut tilesets: Vec<Tileset>, map: &Path) -> Self {
        tilesets.sort_by_key(|tileset| tileset.firstgid);
        let list = |value: Tileset| (value.firstgid.max(1), Rc::new(Filed { value, path: map.to_owned() }));
        Self {
            listed: tilesets.into_iter().map(list).collect(),
            tilesets: HashMap::new(),
            templates: HashMap::new(),
        }
    }

    /// `None` if no tileset covers the gid.
    pub(super) fn tile(&mut self, gid: Gid, context: &mut Context) -> Result<Option<TileRef>> {
        let after = self.listed.partition_point(|&(first, _)| first <= gid.number());
        let Some(index) = after.checked_sub(1) else { return Ok(None) };
        if let Some(source) = &self.listed[index].1.value.source {
            self.listed[index].1 = self.tileset(beside(context.path, source), context)?;
        }
        let (first, tileset) = &self.listed[index];
        Ok(Some((Rc::clone(tileset), gid.number() - first)))
    }

    /// A template numbers tiles by a tileset of its own.
    pub(super) fn tile_of_template(
        &mut self,
        template: &Filed<Template>,
        gid: Gid,
        context: &mut Context,
    ) -> Result<Option<TileRef>> {
        let Some(Tileset { firstgid, source: Some(source), .. }) = &template.value.tileset else {
            return Ok(None);
        };
        let tileset = self.tileset(beside(&template.path, source), context)?;
        Ok(gid.number().checked_sub(*firstgid).map(|id| (tileset, id)))
    }

    fn tileset(&mut self, path: PathBuf, context: &mut Context) -> Result<Rc<Filed<Tileset>>> {
        if let Some(tileset) = self.tilesets.get(&path) {
            return Ok(Rc::clone(tileset));
        }
        // This one is built into the editor, for its automapping rules.
        let value = if path.ends_with(":/automap-tiles.tsx") {
            Tileset::default()
        } else {
            parse(&context.side_files.read(&path)?, "tileset", tmx::tileset)
                .map_err(|error| error.in_file(&path))?
        };
        if value.source.is_some() {
            return Err(Error::new("a tileset file must not refer to another").in_file(&path));
        }
        Ok(Rc::clone(self.tilesets.entry(path.clone()).or_insert(Rc::new(Filed { value, path }))))
    }

    pub(super) fn template(&mut self, path: PathBuf, context: &mut Context) -> Result<Rc<Filed<Template>>> {
        let read = |path: &PathBuf| {
            let bytes = context.side_files.read(path)?;
            let value = parse(&bytes, "template", tmx::template).map_err(|error| error.in_file(path))?;
            if value.object.template.is_some() {
                return Err(Error::new("a template must not refer to another").in_file(path));
            }
            Ok(Rc::new(Filed { value, path: path.clone() }))
        };
        self.templates.entry(path).or_insert_with_key(read).clone()
    }
}

/// Reads a map, a tileset or a template, as XML or JSON by its content.
pub(super) fn parse<T: DeserializeOwned>(
    bytes: &[u8],
    root: &str,
    from_xml: fn(Node) -> Result<T>,
) -> Result<T> {
    let text = text::decode(bytes);
    if !text.trim_start().starts_with('<') {
        return json::parse(&text, &format!("a Tiled {root}"));
    }
    from_xml(xml::parse(&text, root)?.root_element())
}
