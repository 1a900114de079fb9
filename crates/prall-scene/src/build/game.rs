//! Attractors, sectors, viewers, exclusion rules, rooms and portals.

use std::collections::HashMap;

use prall::{Attractor, Dimension, Exclusion, RoomId, Sectors, Vector, Viewer};

use super::dimension::{points, pose, vector};
use super::names::{Namer, unique_names};
use super::{Loader, SceneDimension, Simulation};
use crate::error::{Error, Within, nearest, shortened};
use crate::{AttractorSpec, ExclusionSpec, PortalSpec, RoomSpec, Scene, SectorsSpec, ViewerSpec, limits};

type RoomsByName<'a> = HashMap<&'a str, RoomId>;

pub(super) fn apply<D: SceneDimension>(
    scene: &Scene,
    namer: &Namer,
    loader: &mut Loader<D>,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let specs = scene.attractors.as_ref().map_or(&[][..], |attractors| attractors.as_slice());
    let attractors =
        specs.iter().enumerate().map(|(index, spec)| attractor(spec, namer, simulation).in_item(index, None));
    let attractors = attractors.collect::<Result<Vec<_>, _>>().under("attractor")?;
    simulation.world.set_attractors(attractors).under("attractor")?;
    simulation.world.set_sectors(scene.sectors.as_ref().map(sectors).transpose().under("sectors")?);
    let viewers = scene.viewers.as_ref().map_or(&[][..], |viewers| viewers.as_slice());
    for (index, spec) in viewers.iter().enumerate() {
        let added = add_viewer(spec, namer, simulation);
        if viewers.len() == 1 { added } else { added.in_item(index, None) }.under("viewer")?;
    }
    if let Some(spec) = &scene.exclusion {
        simulation.world.set_exclusion(exclusion(spec, scene).under("exclusion")?).under("exclusion")?;
    }

    let mut rooms = RoomsByName::new();
    for (index, spec) in scene.rooms.iter().enumerate() {
        add_room(spec, &mut rooms, loader, simulation).in_item(index, Some(&spec.name)).under("room")?;
    }
    simulation.portal_names =
        unique_names("portal", scene.portals.iter().map(|portal| portal.name.as_deref()))?;
    for (index, spec) in scene.portals.iter().enumerate() {
        add_portal(spec, &rooms, simulation).in_item(index, spec.name.as_deref()).under("portal")?;
    }
    Ok(())
}

fn attractor<D: Dimension>(
    spec: &AttractorSpec,
    namer: &Namer,
    simulation: &Simulation<D>,
) -> Result<Attractor<D>, Error> {
    let position = spec.position.as_deref().map_or(Ok(D::Vector::ZERO), vector::<D>).under("position")?;
    let attractor = Attractor::new(position, spec.strength);
    Ok(match &spec.body {
        Some(name) => attractor.on(simulation.ids()[namer.find(name).under("body")?]),
        None => attractor,
    })
}

fn sectors<D: Dimension>(spec: &SectorsSpec) -> Result<Sectors<D>, Error> {
    let (min, max) = (vector::<D>(&spec.min).under("min")?, vector::<D>(&spec.max).under("max")?);
    let total: f64 = spec.counts.iter().map(|&count| f64::from(count)).product();
    if total > limits::SECTORS as f64 {
        let reason = format!("must make at most {} sectors, but make {total}", limits::SECTORS);
        return Err(Error::key("counts", reason));
    }
    Ok(Sectors::new(min, max, &spec.counts)?)
}

fn add_viewer<D: Dimension>(
    spec: &ViewerSpec,
    namer: &Namer,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let position = vector::<D>(&spec.position).under("position")?;
    let direction =
        spec.direction.as_deref().map_or(Ok(D::Vector::unit(0)), vector::<D>).under("direction")?;
    let mut viewer = Viewer::new(position, direction, spec.field_of_view);
    if let Some(name) = &spec.body {
        viewer = viewer.on(simulation.ids()[namer.find(name).under("body")?]);
    }
    simulation.world.add_viewer(viewer)?;
    Ok(())
}

fn exclusion(spec: &ExclusionSpec, scene: &Scene) -> Result<Exclusion, Error> {
    let by_viewers = [
        ("outside_view", spec.outside_view),
        ("beyond", spec.beyond.is_some()),
        ("unseen_rooms", spec.unseen_rooms),
    ];
    if let Some((key, _)) = by_viewers.into_iter().find(|&(_, is_on)| is_on)
        && scene.viewers.as_ref().is_none_or(|viewers| viewers.as_slice().is_empty())
    {
        return Err(Error::key(key, "needs a `viewer`"));
    }
    if spec.unseen_rooms && scene.rooms.is_empty() {
        return Err(Error::key("unseen_rooms", "needs a `room`"));
    }
    Ok(Exclusion::new()
        .outside_view(spec.outside_view)
        .beyond(spec.beyond.unwrap_or(f64::INFINITY))
        .unseen_rooms(spec.unseen_rooms)
        .share(spec.share)
        .slower_than(spec.slower_than.unwrap_or(f64::INFINITY)))
}

fn add_room<'a, D: SceneDimension>(
    spec: &'a RoomSpec,
    rooms: &mut RoomsByName<'a>,
    loader: &mut Loader<D>,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let shape = loader.shape(&spec.shape).under("shape")?;
    let id = simulation.world.add_room(shape, pose::<D>(&spec.position, &spec.rotation)?)?;
    simulation.room_names.push(spec.name.clone());
    rooms.insert(&spec.name, id).map_or(Ok(()), |_| Err(Error::key("name", "is used twice")))
}

fn add_portal<D: Dimension>(
    spec: &PortalSpec,
    rooms: &RoomsByName,
    simulation: &mut Simulation<D>,
) -> Result<(), Error> {
    let find = |name: &String| {
        rooms.get(name.as_str()).copied().ok_or_else(|| {
            let error =
                Error::key("between", format!("has {:?}, but no room has that name", shortened(name)));
            match nearest(name, simulation.room_names.iter().map(String::as_str)) {
                Some(nearest) => error.with_hint(&format!("the nearest is {:?}", shortened(nearest))),
                None => error,
            }
        })
    };
    let between = [find(&spec.between[0])?, find(&spec.between[1])?];
    let id = simulation.world.add_portal(between, points::<D>(&spec.points)?)?;
    Ok(simulation.world.set_portal_closed(id, spec.closed)?)
}
