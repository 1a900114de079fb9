//! Sectors, viewers, exclusion rules, rooms and portals.

use std::collections::HashSet;
use std::f64::consts::TAU;

use prall::{Dimension, Vector};

use super::dimension::{points, pose, vector};
use super::{Loader, SceneDimension};
use crate::error::{Error, Within, nearest, shortened};
use crate::{ExclusionSpec, PortalSpec, RoomSpec, Scene, SectorsSpec, ViewerSpec, limits};

/// A portal's corner may be off its plane by this share of its size, as one typed with six digits is.
const FLATNESS: f64 = 1e-5;

pub(super) fn apply<D: SceneDimension>(scene: &Scene, loader: &mut Loader<D>) -> Result<(), Error> {
    scene.sectors.iter().try_for_each(check_sectors::<D>).under("sectors")?;
    let viewers = scene.viewers.as_ref().map_or(&[][..], |viewers| viewers.as_slice());
    for (index, viewer) in viewers.iter().enumerate() {
        let checked = check_viewer::<D>(viewer);
        if viewers.len() == 1 { checked } else { checked.in_item(index, None) }.under("viewer")?;
    }
    scene.exclusion.iter().try_for_each(|rules| check_exclusion(rules, viewers)).under("exclusion")?;

    let (mut rooms, mut portals) = (HashSet::new(), HashSet::new());
    for (index, room) in scene.rooms.iter().enumerate() {
        check_room(room, &mut rooms, loader).in_item(index, Some(&room.name)).under("room")?;
    }
    for (index, portal) in scene.portals.iter().enumerate() {
        let name = portal.name.as_deref();
        if name.is_some_and(|name| !portals.insert(name)) {
            return Err(Error::key("name", "is used twice").in_item(index, name).under("portal"));
        }
        check_portal::<D>(portal, &rooms, scene).in_item(index, name).under("portal")?;
    }

    let unsupported = [
        ("sectors", scene.sectors.is_some()),
        ("exclusion", scene.exclusion.is_some()),
        ("room", !scene.rooms.is_empty()),
    ];
    match unsupported.iter().find(|(_, is_used)| *is_used) {
        Some((key, _)) => Err(Error::key(key, "asks for something that this build of the engine cannot do")),
        None => Ok(()),
    }
}

fn require(key: &str, value: f64, holds: bool, range: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::key(key, format!("must be {range}, but is {value:?}"))) }
}

fn check_sectors<D: Dimension>(sectors: &SectorsSpec) -> Result<(), Error> {
    let (min, max) = (vector::<D>(&sectors.min).under("min")?, vector::<D>(&sectors.max).under("max")?);
    let counts = &sectors.counts;
    if !(2..=D::AXES).contains(&counts.len()) {
        let expected = if D::AXES == 2 { "2" } else { "2 or 3" };
        return Err(Error::key("counts", format!("must have {expected} numbers, but has {}", counts.len())));
    }
    let total: f64 = counts.iter().map(|&count| f64::from(count)).product();
    if !(1.0..=limits::SECTORS as f64).contains(&total) {
        return Err(Error::key(
            "counts",
            format!("must make 1 to {} sectors, but make {total}", limits::SECTORS),
        ));
    }
    let is_divided = |axis: usize| axis != 1 || counts.len() == D::AXES;
    if !(0..D::AXES).all(|axis| !is_divided(axis) || min[axis] < max[axis]) {
        return Err(Error::key("max", "must be above `min` on every axis"));
    }
    Ok(())
}

fn check_viewer<D: Dimension>(viewer: &ViewerSpec) -> Result<(), Error> {
    vector::<D>(&viewer.position).under("position")?;
    if let Some(direction) = &viewer.direction {
        let direction = vector::<D>(direction).under("direction")?;
        direction.try_normalize().ok_or_else(|| Error::key("direction", "must not be zero"))?;
    }
    let field = viewer.field_of_view;
    require("field_of_view", field, field > 0.0 && field <= TAU, "in radians, above 0 and up to 2π")
}

fn check_exclusion(rules: &ExclusionSpec, viewers: &[ViewerSpec]) -> Result<(), Error> {
    if viewers.is_empty() && (rules.outside_view || rules.beyond.is_some()) {
        return Err(Error::key(
            if rules.outside_view { "outside_view" } else { "beyond" },
            "needs a `viewer`",
        ));
    }
    for (key, value) in [("beyond", rules.beyond), ("slower_than", rules.slower_than)] {
        value.into_iter().try_for_each(|value| require(key, value, value >= 0.0, "at least 0"))?;
    }
    require("share", rules.share, rules.share > 0.0 && rules.share <= 1.0, "above 0 and up to 1")
}

fn check_room<'a, D: SceneDimension>(
    room: &'a RoomSpec,
    names: &mut HashSet<&'a str>,
    loader: &mut Loader<D>,
) -> Result<(), Error> {
    if !names.insert(&room.name) {
        return Err(Error::key("name", "is used twice"));
    }
    loader.shape(&room.shape).under("shape")?;
    pose::<D>(&room.position, &room.rotation).map(drop)
}

fn check_portal<D: Dimension>(
    portal: &PortalSpec,
    rooms: &HashSet<&str>,
    scene: &Scene,
) -> Result<(), Error> {
    if let Some(unknown) = portal.between.iter().find(|name| !rooms.contains(name.as_str())) {
        let error = Error::key("between", format!("has {:?}, but no room has that name", shortened(unknown)));
        return Err(match nearest(unknown, scene.rooms.iter().map(|room| room.name.as_str())) {
            Some(nearest) => error.with_hint(&format!("the nearest is {:?}", shortened(nearest))),
            None => error,
        });
    }
    if portal.between[0] == portal.between[1] {
        return Err(Error::key("between", "must name two different rooms"));
    }
    let corners = points::<D>(&portal.points)?;
    if D::AXES == 2 {
        let is_segment = matches!(corners[..], [a, b] if a != b);
        return if is_segment {
            Ok(())
        } else {
            Err(Error::key("points", "must be the two ends of a segment"))
        };
    }
    let arms: Vec<_> = corners.iter().map(|&corner| (corner - corners[0]).to_3d()).collect();
    let normal =
        arms.windows(2).map(|pair| pair[0].cross(pair[1])).sum::<prall::glam::DVec3>().try_normalize();
    let normal =
        normal.ok_or_else(|| Error::key("points", "must be the corners of a polygon with an area"))?;
    let size = arms.iter().map(|arm| arm.length()).fold(0.0, f64::max);
    if arms.iter().any(|arm| arm.dot(normal).abs() > FLATNESS * size) {
        return Err(Error::key("points", "must be a flat polygon, but do not lie in one plane"));
    }
    Ok(())
}
