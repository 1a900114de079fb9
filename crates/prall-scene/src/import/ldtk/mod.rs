//! LDtk projects and their separate level files.

mod layers;
mod model;

use prall::glam::DVec2;

use self::layers::Reader;
use self::model::Area;
use super::error::{Error, Result, quoted};
use super::traits::Traits;
use super::{Context, Drawing, json, text};

/// What the editor writes for a level that has no place of its own.
const NOWHERE: (f64, f64) = (-1.0, -1.0);

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Vec<Drawing>> {
    let mut top: Area = json::parse(&text::decode(bytes), "an LDtk project or level")?;
    if top.layer_instances.is_some() {
        if (top.world_x, top.world_y) == NOWHERE {
            (top.world_x, top.world_y) = (0.0, 0.0);
        }
        top = Area { levels: vec![top], ..Area::default() };
    } else if top.defs.is_none() && top.levels.is_empty() && top.worlds.is_empty() {
        return Err(Error::new("not an LDtk project or level: it has neither `levels` nor `layerInstances`"));
    }
    let Area { defs, world_layout, levels, mut worlds, .. } = top;
    worlds.push(Area { world_layout, levels, ..Area::default() });

    let mut reader = Reader::new(defs.as_ref(), context);
    let mut planes = Vec::new();
    for (index, world) in worlds.iter().enumerate() {
        let mut traits = Traits::default();
        reader.context.choose(&mut traits, &world.identifier);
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
            let result = add_level(&mut reader, level, corner, traits.clone());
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
        reader.context.warn(
            "only IntGrid layers collide by themselves; to make tiles solid, set `cells`, or name their layer or enum value in `only`",
        );
    }
    reader.sketch.finish()
}

/// Says whether the level gave any geometry.
fn add_level(reader: &mut Reader, level: &Area, corner: DVec2, mut traits: Traits) -> Result<bool> {
    reader.context.choose(&mut traits, &level.identifier);
    let separate: Area;
    let layers = match (&level.layer_instances, &level.external_rel_path) {
        (None, Some(reference)) => {
            let (what, files) = ("an LDtk level", &mut reader.context.side_files);
            let location = files.locate(reader.context.path, reference)?;
            let text = files.text(&location, what, &["\"layerInstances\""])?;
            separate = json::parse(&text, what).map_err(|error| error.in_file(&location.path))?;
            &separate.layer_instances
        }
        (layers, _) => layers,
    };
    reader.has_drawn = false;
    for layer in layers.iter().flatten() {
        reader
            .layer(layer, corner, &traits)
            .map_err(|error| error.at(format!("layer {}", quoted(&layer.identifier))))?;
    }
    Ok(reader.has_drawn)
}
