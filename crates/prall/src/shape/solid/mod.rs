//! The solid that a watertight mesh encloses, as convex pieces with the mesh's own surface.
//!
//! A triangle has no thickness that could keep it out of a thin wall, so a mesh that is to be dynamic is filled.

mod partition;
mod shells;

use glam::DVec3;

use super::handle::Form;
use super::{Geometry, Shape};
use crate::error::Error;
use crate::math::{Dimension, Pose, Vector};

/// Points within this share of the mesh's size are one. It covers the round-off of files with 32-bit numbers.
const PRECISION: f64 = 1e-6;
/// The pieces must have the volume of their shell to this share. They miss it if the surface crosses itself.
const VOLUME_PRECISION: f64 = 1e-3;
/// Cutting takes a time that grows with the square of the triangles, and each piece costs as much as a hull.
const MOST_TRIANGLES: usize = 10_000;
const MOST_PIECES: usize = 2_000;

impl<D: Dimension> Shape<D> {
    /// The shape with each of its meshes filled, for a dynamic body. Clones of a shape share the answer.
    pub(crate) fn filled(&self) -> Result<Self, Error> {
        match &self.0 {
            Form::Shared(shared) if shared.has_surface => {
                let filled = shared.filled.get_or_init(|| fill(&shared.geometry).map_err(Box::new));
                filled.clone().map_err(|error| *error)
            }
            _ => Ok(self.clone()),
        }
    }
}

fn fill<D: Dimension>(geometry: &Geometry<D>) -> Result<Shape<D>, Error> {
    match geometry {
        Geometry::Mesh { vertices, triangles } if D::AXES == 3 => {
            let vertices: Vec<_> = vertices.iter().map(|vertex| vertex.to_3d()).collect();
            let pieces = convex_pieces(&vertices, triangles).map_err(|fault| {
                let advice =
                    "use its hull, which in a scene file is `as = \"hull\"`, or make the body kinematic";
                Error::invalid("shape", format!("cannot be dynamic, since its mesh {fault}; {advice}"))
            })?;
            let hull = |points: Vec<DVec3>| {
                let points = points.into_iter().map(D::Vector::from_3d).collect();
                (Pose::IDENTITY, Shape::from_geometry(Geometry::Hull { points }))
            };
            let hulls = pieces.into_iter().map(hull).filter(|(_, hull)| hull.is_solid());
            // Within a second compound, hits name every piece as part 0.
            Ok(Shape::compound([(Pose::IDENTITY, Shape::compound(hulls))]))
        }
        Geometry::Compound { parts } => {
            let parts = parts.iter().map(|(pose, part)| Ok((*pose, part.filled()?)));
            Ok(Shape::compound(parts.collect::<Result<Vec<_>, Error>>()?))
        }
        Geometry::Scaled { shape, scale } => Ok(shape.filled()?.scaled(*scale)),
        _ => Err(no_volume()),
    }
}

pub(crate) fn no_volume() -> Error {
    Error::invalid(
        "shape",
        "has no volume, so it cannot be dynamic: use a hull, a polygon, a watertight mesh or a compound of solids, \
         or make the body kinematic",
    )
}

/// The corners of each piece. A fault goes on the sentence "its mesh …".
fn convex_pieces(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Result<Vec<Vec<DVec3>>, String> {
    if triangles.len() > MOST_TRIANGLES {
        return Err(format!(
            "has {} triangles, more than the {MOST_TRIANGLES} that can be filled",
            triangles.len()
        ));
    }
    let used = triangles.as_flattened().iter().map(|&corner| vertices[corner as usize]);
    let [min, max] = shells::bounds(used);
    let slack = PRECISION * (max - min).max_element();
    let mut pieces = Vec::new();
    for shell in shells::find(vertices, triangles, min, slack)? {
        let volume = partition::cut(&shell.triangles, slack, &mut pieces)
            .ok_or_else(|| format!("would take more than {MOST_PIECES} convex pieces"))?;
        if (volume - shell.volume).abs() > VOLUME_PRECISION * shell.volume {
            return Err("crosses itself".into());
        }
    }
    if pieces.is_empty() { Err("encloses no volume".into()) } else { Ok(pieces) }
}
