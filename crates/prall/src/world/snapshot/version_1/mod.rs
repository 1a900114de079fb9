//! Reads the description in a snapshot of version 1, and turns it into today's.

mod records;

use glam::DVec3;

use super::format;
use crate::body::{BodyDefinition, BodyId, BodyOptions};
use crate::error::Error;
use crate::math::{Angular, Dimension, Pose, Rotation, Vector};
use crate::wire::{Wire, damaged};
use records::{COMBINES, METHODS, MOTIONS};

pub(super) fn read<D: Dimension>(mut bytes: &[u8]) -> Result<format::Description<D>, Error> {
    let old = records::Description::take(&mut bytes)?;
    let slot = |slot: records::Slot| {
        let body = slot.body.map(|old| body(*old).map(Box::new)).transpose()?;
        Ok(format::Slot { generation: slot.generation, body })
    };
    let overlap = |records::Overlap { bodies, sensed }| format::Overlap { bodies, sensed, image: None };
    let ending = |ending: records::Ending| {
        let [a, b] = ending.bodies.map(BodyId::from_bits);
        if ending.exit {
            format::Ending::Exit { sensor: a, body: b, part: 0 }
        } else {
            format::Ending::End { a, b }
        }
    };
    let sectors = |records::Sectors { min, max, counts }| format::Sectors {
        min: Vector::from_3d(min),
        max: Vector::from_3d(max),
        counts,
    };
    let viewer = |viewer: records::Viewer| format::Viewer {
        id: viewer.id,
        position: Vector::from_3d(viewer.position),
        direction: Vector::from_3d(viewer.direction),
        field_of_view: viewer.field_of_view,
        body: viewer.body.map(BodyId::from_bits),
    };
    let portal = |portal: records::Portal| format::Portal {
        between: portal.between,
        points: vectors(&portal.points),
        wall: portal.wall.map(BodyId::from_bits),
    };
    let records::Exclusion { outside_view, beyond, unseen_rooms, share, slower_than } = old.exclusion;
    Ok(format::Description {
        time: old.time,
        work_limit: None,
        wrap: None,
        attractors: Vec::new(),
        gravity: Vector::from_3d(old.gravity),
        sleep: old.sleep,
        method: choice(&METHODS, old.method)?.name().to_owned(),
        stiffness: old.stiffness,
        shapes: old.shapes.into_iter().map(shape).collect::<Result<_, _>>()?,
        slots: old.slots.into_iter().map(slot).collect::<Result<_, Error>>()?,
        free: old.free,
        overlaps: old.overlaps.into_iter().map(overlap).collect(),
        endings: old.endings.into_iter().map(ending).collect(),
        sectors: old.sectors.map(sectors),
        exclusion: format::Exclusion { outside_view, beyond, unseen_rooms, share, slower_than },
        viewers: old.viewers.into_iter().map(viewer).collect(),
        viewers_ever_added: old.viewers_ever_added,
        rooms: old.rooms.iter().map(placed).collect(),
        portals: old.portals.into_iter().map(portal).collect(),
        joints: Vec::new(),
        free_joints: Vec::new(),
    })
}

fn shape<D: Dimension>(old: records::Shape) -> Result<format::Shape<D>, Error> {
    use format::Shape;
    let records::Shape { kind, numbers, points, triangles, rows, children } = old;
    let points = vectors::<D::Vector>(&points);
    Ok(match (kind, &numbers[..], &points[..], &children[..]) {
        (0, &[radius], ..) => Shape::Ball { radius },
        (1, _, &[half_extents], _) => Shape::Cuboid { half_extents },
        (2, &[radius, half_length], ..) => Shape::Capsule { radius, half_length },
        (3, &[radius, half_length], ..) => Shape::Cylinder { radius, half_length },
        (4, ..) => Shape::Hull { points },
        (5, ..) => Shape::Polygon { points },
        (6 | 7, ..) => Shape::Contour { points, closed: kind == 7 },
        (8, ..) => Shape::Mesh { vertices: points, triangles },
        (9, _, &[normal], _) => Shape::Plane { normal },
        (10, &[spacing], ..) => Shape::Heightfield { rows, spacing },
        (11, ..) => Shape::Compound { parts: children.iter().map(placed).collect() },
        (12, _, &[scale], [child]) => Shape::Scaled { shape: child.shape, scale },
        _ => return Err(damaged("a shape is of no known kind")),
    })
}

// The defaults stand in for the properties that version 1 lacks.
fn body<D: Dimension>(old: records::Body) -> Result<format::Body<D>, Error> {
    let mut definition = BodyDefinition {
        motion: choice(&MOTIONS, old.motion)?,
        pose: pose(&old.placed.pose),
        velocity: Vector::from_3d(old.velocity),
        spin: Angular::from_axis(old.spin),
        mass: old.mass,
        restitution: old.restitution,
        friction: old.friction,
        layers: old.layers,
        hits: old.hits,
        lock_rotation: old.lock_rotation,
        sensor: old.sensor,
        user_data: old.user_data,
        ..BodyDefinition::DEFAULT
    };
    if let Some(options) = old.options {
        copy_options(&options, &mut definition.options)?;
    }
    let drive = old.drive.map(|drive| match drive.goal {
        Some(goal) => format::Drive::Move { goal: pose(&goal), bends: vectors(&drive.bends) },
        None => format::Drive::Load {
            force: Vector::from_3d(drive.force),
            torque: Angular::from_axis(drive.torque),
        },
    });
    Ok(format::Body { shape: old.placed.shape, definition, drive, arrival: None })
}

fn copy_options<D: Dimension>(old: &records::Options, options: &mut BodyOptions<D>) -> Result<(), Error> {
    options.combine = choice(&COMBINES, old.combine)?;
    options.rolling_friction = old.rolling_friction;
    options.twist_friction = old.twist_friction;
    options.damping = old.damping;
    options.spin_damping = old.spin_damping;
    options.gravity_scale = old.gravity_scale;
    options.one_way = old.one_way.map(Vector::from_3d);
    options.ignores = old.ignores.into_iter().map(BodyId::from_bits).collect();
    options.target = old.target.map(BodyId::from_bits);
    options.aimed_by = old.aimed_by.map(BodyId::from_bits);
    options.exempt = old.exempt;
    Ok(())
}

fn placed<D: Dimension>(old: &records::Placed) -> format::Placed<D> {
    format::Placed { shape: old.shape, pose: pose(&old.pose) }
}

fn pose<D: Dimension>(old: &records::Pose) -> Pose<D> {
    Pose { position: Vector::from_3d(old.position), rotation: Rotation::from_components(old.rotation) }
}

fn vectors<V: Vector>(old: &[DVec3]) -> Vec<V> {
    old.iter().copied().map(V::from_3d).collect()
}

fn choice<T: Copy>(choices: &[T], number: u8) -> Result<T, Error> {
    choices.get(usize::from(number)).copied().ok_or_else(|| damaged("a choice has no known number"))
}
