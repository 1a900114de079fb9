//! Shapes and poses, to their records and back.

use std::collections::BTreeMap;

use super::format;
use crate::error::Error;
use crate::math::{Dimension, Pose, Vector};
use crate::shape::{Geometry, Shape};
use crate::step::checked_rotation;
use crate::tolerance::{DEEPEST_SHAPE, PARTS_PER_SNAPSHOT_BYTE};
use crate::wire::{damaged, require};

pub(super) fn describe_pose<D: Dimension>(pose: &Pose<D>) -> format::Pose {
    format::Pose {
        position: pose.position.to_3d(),
        rotation: crate::math::Rotation::components(pose.rotation),
    }
}

pub(super) fn rebuild_pose<D: Dimension>(pose: &format::Pose) -> Result<Pose<D>, Error> {
    Ok(Pose { position: D::Vector::from_3d(pose.position), rotation: checked_rotation::<D>(pose.rotation)? })
}

/// Lists each shared shape once.
#[derive(Default)]
pub(super) struct ShapeList {
    pub records: Vec<format::Shape>,
    /// By address, or by radius for a ball.
    places: BTreeMap<(Option<usize>, Option<u64>), u32>,
}

impl ShapeList {
    pub fn placed<D: Dimension>(&mut self, shape: &Shape<D>, pose: &Pose<D>) -> format::Placed {
        let key = (shape.address(), shape.as_ball().map(f64::to_bits));
        let shape = self.places.get(&key).copied().unwrap_or_else(|| {
            let record = self.describe(&shape.geometry());
            self.places.insert(key, self.records.len() as u32);
            self.records.push(record);
            self.records.len() as u32 - 1
        });
        format::Placed { shape, pose: describe_pose(pose) }
    }

    fn describe<D: Dimension>(&mut self, geometry: &Geometry<D>) -> format::Shape {
        let of = |kind: u8, numbers: &[f64], points: &[D::Vector]| format::Shape {
            kind,
            numbers: numbers.to_vec(),
            points: points.iter().map(|point| point.to_3d()).collect(),
            triangles: Vec::new(),
            rows: Vec::new(),
            children: Vec::new(),
        };
        match geometry {
            Geometry::Ball { radius } => of(0, &[*radius], &[]),
            Geometry::Cuboid { half_extents } => of(1, &[], &[*half_extents]),
            Geometry::Capsule { radius, half_length } => of(2, &[*radius, *half_length], &[]),
            Geometry::Cylinder { radius, half_length } => of(3, &[*radius, *half_length], &[]),
            Geometry::Hull { points } => of(4, &[], points),
            Geometry::Polygon { points } => of(5, &[], points),
            Geometry::Contour { points, closed } => of(6 + u8::from(*closed), &[], points),
            Geometry::Mesh { vertices, triangles } => {
                format::Shape { triangles: triangles.clone(), ..of(8, &[], vertices) }
            }
            Geometry::Plane { normal } => of(9, &[], &[*normal]),
            Geometry::Heightfield { rows, spacing } => {
                format::Shape { rows: rows.clone(), ..of(10, &[*spacing], &[]) }
            }
            Geometry::Compound { parts } => {
                let children = parts.iter().map(|(pose, shape)| self.placed(shape, pose)).collect();
                format::Shape { children, ..of(11, &[], &[]) }
            }
            Geometry::Scaled { shape, scale } => format::Shape {
                children: vec![self.placed(shape, &Pose::IDENTITY)],
                ..of(12, &[], &[*scale])
            },
        }
    }
}

pub(super) struct Shapes<D: Dimension>(Vec<Shape<D>>);

impl<D: Dimension> Shapes<D> {
    /// `length` is the snapshot's, in bytes.
    pub fn rebuild(records: Vec<format::Shape>, length: usize) -> Result<Self, Error> {
        let (mut shapes, mut depths) = (Self(Vec::new()), Vec::new());
        // Shapes made of shapes can double at every level.
        let mut parts_left = (length as u64 + (1 << 14)) * PARTS_PER_SNAPSHOT_BYTE;
        for format::Shape { kind, numbers, points, triangles, rows, children } in records {
            let parts: Vec<_> =
                children.iter().map(|child| shapes.placed(child)).collect::<Result<_, _>>()?;
            let depth = children.iter().map(|child| depths[child.shape as usize] + 1).max().unwrap_or(0);
            let copied: u64 = parts.iter().map(|(_, shape)| u64::from(shape.part_count())).sum();
            require(
                depth <= DEEPEST_SHAPE && copied <= parts_left,
                "its shapes are nested beyond the limit",
            )?;
            parts_left -= copied;
            depths.push(depth);

            let points: Vec<_> = points.into_iter().map(D::Vector::from_3d).collect();
            let shape = Shape::from_geometry(match (kind, &numbers[..], &points[..], &parts[..]) {
                (0, &[radius], ..) => Geometry::Ball { radius },
                (1, _, &[half_extents], _) => Geometry::Cuboid { half_extents },
                (2, &[radius, half_length], ..) => Geometry::Capsule { radius, half_length },
                (3, &[radius, half_length], ..) => Geometry::Cylinder { radius, half_length },
                (4, ..) => Geometry::Hull { points },
                (5, ..) => Geometry::Polygon { points },
                (6 | 7, ..) => Geometry::Contour { points, closed: kind == 7 },
                (8, ..) => Geometry::Mesh { vertices: points, triangles },
                (9, _, &[normal], _) => Geometry::Plane { normal },
                (10, &[spacing], ..) => Geometry::Heightfield { rows, spacing },
                (11, ..) => Geometry::Compound { parts },
                (12, _, &[scale], [(_, shape)]) => Geometry::Scaled { shape: shape.clone(), scale },
                _ => return Err(damaged("a shape is of no known kind")),
            });
            shape.validate()?;
            shapes.0.push(shape);
        }
        Ok(shapes)
    }

    pub fn placed(&self, placed: &format::Placed) -> Result<(Pose<D>, Shape<D>), Error> {
        let shape = self.0.get(placed.shape as usize).ok_or_else(|| damaged("a shape is missing"))?;
        Ok((rebuild_pose(&placed.pose)?, shape.clone()))
    }
}
