//! Geometry files as named bodies.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use prall::Dimension;
use prall_common::level::scene_of_level;
use prall_scene::AddedLevel;
use prall_scene::import::{Properties, Value};

use crate::pointers::{required, text};
use crate::status::{PrallStatus, c_text, refusal};
use crate::values::{PrallBodyId, PrallVector};
use crate::world::{Changed, change};

/// A body of a level, or a place that its designer marked, such as a spawn point.
#[repr(C)]
pub struct PrallLevelItem {
    /// Its own name, or else its class, or else its layer's name. A second body `coin` is `coin_2`.
    pub name: *const c_char,
    /// Empty if it has none.
    pub class_name: *const c_char,
    /// Its custom properties, as a JSON object.
    pub properties: *const c_char,
    /// 0 for a marker.
    pub body: PrallBodyId,
    pub position: PrallVector,
}

/// What a level became. Its texts are UTF-8.
#[repr(C)]
pub struct PrallLevel {
    /// The bodies, and then the markers.
    pub items: *const PrallLevelItem,
    pub item_count: usize,
    /// The name of each bit of the bodies' `layers` and `hits`, from the lowest.
    pub layers: *const *const c_char,
    pub layer_count: usize,
    /// What was left out or assumed, a line for each.
    pub warnings: *const c_char,
}

/// A level with the memory that it points to. The level comes first, so a pointer to it is one to the whole.
#[repr(C)]
struct Owned {
    level: PrallLevel,
    items: Vec<PrallLevelItem>,
    layers: Vec<*const c_char>,
    texts: Vec<CString>,
}

fn owned<D: Dimension>(world: &prall::World<D>, added: &AddedLevel) -> Owned {
    let mut texts = Vec::new();
    let mut keep = |text: &str| texts.push_mut(c_text(text)).as_ptr();
    let warnings = keep(&added.warnings.join("\n"));
    let layers: Vec<_> = added.layers.iter().map(|name| keep(name)).collect();
    let mut item = |name: &str, class: &str, properties: &Properties, body, position| PrallLevelItem {
        name: keep(name),
        class_name: keep(class),
        properties: keep(&Value::from_iter(properties.clone()).to_string()),
        body,
        position,
    };
    let mut items = Vec::new();
    for body in &added.bodies {
        items.push(item(
            &body.name,
            &body.class,
            &body.properties,
            body.id.into(),
            PrallVector::of(world[body.id].position()),
        ));
    }
    for marker in &added.markers {
        let position = PrallVector::of(<D::Vector as prall::Vector>::from_fn(|axis| marker.position[axis]));
        items.push(item(&marker.name, &marker.class, &marker.properties, PrallBodyId::default(), position));
    }
    let level = PrallLevel {
        items: items.as_ptr(),
        item_count: items.len(),
        layers: layers.as_ptr(),
        layer_count: layers.len(),
        warnings,
    };
    Owned { level, items, layers, texts }
}

/// Adds the bodies of a Tiled, LDtk, SVG, glTF, OBJ or STL file, all or none.
///
/// `keys` is NULL, or the other keys of a scene's `level` as JSON: `{"scale": [1, -1], "cells": true}`.
/// `level` may be NULL; else free the result with `prall_level_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_add_level(
    world: Changed,
    path: *const c_char,
    keys: *const c_char,
    level: Option<&mut MaybeUninit<*mut PrallLevel>>,
) -> PrallStatus {
    change!(world => {
        // SAFETY: the caller gives strings or NULL.
        let (path, keys) = unsafe { (required("path", text("path", path)?)?, text("keys", keys)?) };
        let scene = scene_of_level(D::AXES, path, keys.unwrap_or("{}")).map_err(refusal)?;
        let added = scene.levels[0].add_to(world).map_err(refusal)?;
        if let Some(level) = level {
            level.write(Box::into_raw(Box::new(owned(world, &added))).cast());
        }
        Ok(())
    })
}

/// Frees a level's names, and leaves its bodies in the world. It may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_level_free(level: *mut PrallLevel) {
    if !level.is_null() {
        // SAFETY: `prall_add_level` made it of a box of the whole.
        drop(unsafe { Box::from_raw(level.cast::<Owned>()) });
    }
}
