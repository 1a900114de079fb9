//! Shapes, to their records and back.

use std::collections::BTreeMap;

use super::format;
use crate::error::Error;
use crate::math::{Dimension, Pose, Rotation};
use crate::shape::{Geometry, Shape};
use crate::step::checked_rotation;
use crate::tolerance::{DEEPEST_SHAPE, PARTS_PER_SNAPSHOT_BYTE};
use crate::wire::{damaged, require};

/// Refuses a stored rotation that is not of unit length. Normalising it would change its bits.
pub(super) fn checked_pose<D: Dimension>(pose: Pose<D>) -> Result<Pose<D>, Error> {
    checked_rotation::<D>(pose.rotation.components()).map(|_| pose)
}

/// Lists each shared shape once.
#[derive(Default)]
pub(super) struct ShapeList<D: Dimension> {
    pub records: Vec<format::Shape<D>>,
    /// By address, or by radius for a ball.
    places: BTreeMap<(Option<usize>, Option<u64>), u32>,
}

impl<D: Dimension> ShapeList<D> {
    /// The shape's place in the list, to which it is added if it is new.
    pub fn place_of(&mut self, shape: &Shape<D>) -> u32 {
        let key = (shape.address(), shape.as_ball().map(f64::to_bits));
        self.places.get(&key).copied().unwrap_or_else(|| {
            let record = self.describe(&shape.geometry());
            self.places.insert(key, self.records.len() as u32);
            self.records.push(record);
            self.records.len() as u32 - 1
        })
    }

    pub fn placed(&mut self, shape: &Shape<D>, pose: Pose<D>) -> format::Placed<D> {
        format::Placed { shape: self.place_of(shape), pose }
    }

    fn describe(&mut self, geometry: &Geometry<D>) -> format::Shape<D> {
        use format::Shape as Record;
        match geometry.clone() {
            Geometry::Ball { radius } => Record::Ball { radius },
            Geometry::Cuboid { half_extents } => Record::Cuboid { half_extents },
            Geometry::Capsule { radius, half_length } => Record::Capsule { radius, half_length },
            Geometry::Cylinder { radius, half_length } => Record::Cylinder { radius, half_length },
            Geometry::HollowBall { radius } => Record::HollowBall { radius },
            Geometry::HollowCylinder { radius, half_length } => {
                Record::HollowCylinder { radius, half_length }
            }
            Geometry::Arc { radius, angles } => Record::Arc { radius, angles },
            Geometry::Hull { points } => Record::Hull { points },
            Geometry::Polygon { points } => Record::Polygon { points },
            Geometry::Contour { points, closed } => Record::Contour { points, closed },
            Geometry::Mesh { vertices, triangles } => Record::Mesh { vertices, triangles },
            Geometry::Plane { normal } => Record::Plane { normal },
            Geometry::Heightfield { rows, spacing } => Record::Heightfield { rows, spacing },
            Geometry::Compound { parts } => Record::Compound {
                parts: parts.iter().map(|(pose, shape)| self.placed(shape, *pose)).collect(),
            },
            Geometry::Scaled { shape, scale } => Record::Scaled { shape: self.place_of(&shape), scale },
        }
    }
}

/// The shapes of a description, by their place in its list.
pub(super) struct Shapes<D: Dimension>(Vec<Shape<D>>);

impl<D: Dimension> Shapes<D> {
    /// `length` is the snapshot's, in bytes.
    pub fn rebuild(records: Vec<format::Shape<D>>, length: usize) -> Result<Self, Error> {
        let (mut shapes, mut depths) = (Self(Vec::new()), Vec::new());
        // Shapes made of shapes can double at every level.
        let mut parts_left = (length as u64 + (1 << 14)) * PARTS_PER_SNAPSHOT_BYTE;
        for record in records {
            let (mut depth, mut copied) = (0, 0);
            let geometry = rebuild_geometry(record, |place| {
                let child = shapes.get(place)?;
                depth = u32::max(depth, depths[place as usize] + 1);
                copied += u64::from(child.part_count());
                Ok(child)
            })?;
            require(
                depth <= DEEPEST_SHAPE && copied <= parts_left,
                "its shapes are nested beyond the limit",
            )?;
            parts_left -= copied;
            depths.push(depth);

            let shape = Shape::from_geometry(geometry);
            shape.validate()?;
            shapes.0.push(shape);
        }
        Ok(shapes)
    }

    pub fn get(&self, place: u32) -> Result<Shape<D>, Error> {
        self.0.get(place as usize).cloned().ok_or_else(|| damaged("a shape is missing"))
    }
}

fn rebuild_geometry<D: Dimension>(
    record: format::Shape<D>,
    mut child: impl FnMut(u32) -> Result<Shape<D>, Error>,
) -> Result<Geometry<D>, Error> {
    use format::Shape as Record;
    Ok(match record {
        Record::Ball { radius } => Geometry::Ball { radius },
        Record::Cuboid { half_extents } => Geometry::Cuboid { half_extents },
        Record::Capsule { radius, half_length } => Geometry::Capsule { radius, half_length },
        Record::Cylinder { radius, half_length } => Geometry::Cylinder { radius, half_length },
        Record::HollowBall { radius } => Geometry::HollowBall { radius },
        Record::HollowCylinder { radius, half_length } => Geometry::HollowCylinder { radius, half_length },
        Record::Arc { radius, angles } => Geometry::Arc { radius, angles },
        Record::Hull { points } => Geometry::Hull { points },
        Record::Polygon { points } => Geometry::Polygon { points },
        Record::Contour { points, closed } => Geometry::Contour { points, closed },
        Record::Mesh { vertices, triangles } => Geometry::Mesh { vertices, triangles },
        Record::Plane { normal } => Geometry::Plane { normal },
        Record::Heightfield { rows, spacing } => Geometry::Heightfield { rows, spacing },
        Record::Compound { parts } => {
            let parts = parts.iter().map(|part| Ok((checked_pose(part.pose)?, child(part.shape)?)));
            Geometry::Compound { parts: parts.collect::<Result<_, Error>>()? }
        }
        Record::Scaled { shape, scale } => Geometry::Scaled { shape: child(shape)?, scale },
    })
}
