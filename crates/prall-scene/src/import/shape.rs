//! From a level to a shape for the engine.

use std::any::Any;

use prall::glam::DVec3;
use prall::{Aabb, Dimension, Geometry, Pose, Shape, Vector};

use super::{Content, Drawing, Error, Level, Mesh};

/// A solid that stands in for a level's geometry, so that it can be dynamic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// The convex hull.
    Hull,
    /// The bounding box along the file's axes.
    Box,
    /// The smallest ball about the middle of the bounding box that holds everything.
    Ball,
}

impl Level {
    /// The geometry as one shape, in the file's coordinates: a mesh, or contours and convex solids.
    ///
    /// Fails if `D` is not the level's dimension.
    pub fn shape<D: Dimension>(&self) -> Result<Shape<D>, Error> {
        self.check_dimensions::<D>()?;
        self.content.shape(DVec3::ZERO)
    }

    /// A solid around the geometry, in the file's coordinates.
    ///
    /// Fails if `D` is not the level's dimension, or if a box would be flat.
    pub fn fit<D: Dimension>(&self, fit: Fit) -> Result<Shape<D>, Error> {
        self.check_dimensions::<D>()?;
        let points = self.points::<D>();
        let bounds =
            Aabb::<D>::from_points(points.iter().copied()).ok_or_else(|| Error::new("the level is empty"))?;
        let (centre, half_extents) = (bounds.centre(), bounds.half_extents());
        let centred = match fit {
            Fit::Hull => return checked(Shape::from_geometry(Geometry::Hull { points })),
            Fit::Box if (0..D::AXES).any(|axis| half_extents[axis] == 0.0) => {
                return Err(
                    Error::new("the geometry is flat, so no box fits it").fix("fit a ball, or keep it fixed")
                );
            }
            Fit::Box => Shape::from_geometry(Geometry::Cuboid { half_extents }),
            Fit::Ball => {
                Shape::ball(points.iter().map(|&point| (point - centre).length()).fold(0.0, f64::max))
            }
        };
        checked(if centre == D::Vector::ZERO { centred } else { compound(vec![(Pose::at(centre), centred)]) })
    }

    fn check_dimensions<D: Dimension>(&self) -> Result<(), Error> {
        match self.dimensions() {
            own if own == D::AXES => Ok(()),
            own => {
                Err(Error::new(format!("{} files are {own}D, but the world is {}D", self.format, D::AXES))
                    .fix(format!("use it with `dimensions = {own}`")))
            }
        }
    }

    fn points<D: Dimension>(&self) -> Vec<D::Vector> {
        match &self.content {
            Content::Mesh(mesh) => vectors::<D>(mesh.points()),
            Content::Drawing(drawing) => vectors::<D>(drawing.points().map(|point| point.extend(0.0))),
        }
    }
}

impl Content {
    /// The geometry as one shape whose own origin lies at `origin`. `D` must be its dimension.
    pub(crate) fn shape<D: Dimension>(&self, origin: DVec3) -> Result<Shape<D>, Error> {
        checked(match self {
            Self::Mesh(mesh) => {
                let shape = mesh_shape(mesh, origin);
                (&shape as &dyn Any).downcast_ref::<Shape<D>>().expect("a mesh is in 3D").clone()
            }
            Self::Drawing(drawing) => drawing_shape(drawing, origin),
        })
    }
}

fn mesh_shape(mesh: &Mesh, origin: DVec3) -> Shape<prall::D3> {
    let surface = (!mesh.triangles.is_empty()).then(|| {
        let vertices = mesh.vertices.iter().map(|&vertex| vertex - origin).collect();
        (Pose::IDENTITY, Shape::from_geometry(Geometry::Mesh { vertices, triangles: mesh.triangles.clone() }))
    });
    let solids = mesh
        .solids
        .iter()
        .map(|(pose, shape)| (Pose { position: pose.position - origin, ..*pose }, shape.clone()));
    joined(surface.into_iter().chain(solids).collect())
}

fn drawing_shape<D: Dimension>(drawing: &Drawing, origin: DVec3) -> Shape<D> {
    let planar =
        |points: &[prall::glam::DVec2]| vectors::<D>(points.iter().map(|point| point.extend(0.0) - origin));
    let contours = drawing
        .contours
        .iter()
        .map(|each| Geometry::Contour { points: planar(&each.points), closed: each.closed });
    #[cfg(any(feature = "svg", feature = "tiled", feature = "ldtk"))]
    let contours = contours.chain(
        drawing
            .solids
            .iter()
            .flat_map(super::solids::convex_parts)
            .map(|part| Geometry::Hull { points: planar(&part) }),
    );
    joined(contours.map(|part| (Pose::IDENTITY, Shape::from_geometry(part))).collect())
}

fn joined<D: Dimension>(mut parts: Vec<(Pose<D>, Shape<D>)>) -> Shape<D> {
    if parts.len() == 1 && parts[0].0 == Pose::IDENTITY { parts.remove(0).1 } else { compound(parts) }
}

fn vectors<D: Dimension>(points: impl Iterator<Item = DVec3>) -> Vec<D::Vector> {
    points.map(D::Vector::from_3d).collect()
}

fn compound<D: Dimension>(parts: Vec<(Pose<D>, Shape<D>)>) -> Shape<D> {
    Shape::from_geometry(Geometry::Compound { parts })
}

fn checked<D: Dimension>(shape: Shape<D>) -> Result<Shape<D>, Error> {
    shape.validate().map_err(|error| Error::new(format!("the geometry makes no shape: {error}")))?;
    Ok(shape)
}
