//! What an importer finds, as plain data.

use prall::glam::{DVec2, DVec3};
use prall::{Aabb, D2, D3, Pose, Shape};

use super::{Format, Properties};

/// The walls of one file, in the file's own coordinates. Never empty, and every coordinate is finite.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// What the file turned out to be.
    pub format: Format,
    /// What `only` and `except` let through.
    pub content: Content,
    /// Every name that `only` and `except` can use, in the file's order, once each. Not escaped.
    pub names: Vec<String>,
    /// The places that have a meaning and no geometry.
    pub markers: Vec<Marker>,
    /// What was left out or assumed, as sentences that are safe to print.
    pub warnings: Vec<String>,
}

impl Level {
    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        match self.content {
            Content::Drawing(_) => 2,
            Content::Mesh(_) => 3,
        }
    }
}

/// A place that the designer marked, such as a spawn point: a Tiled point, an LDtk entity or a glTF empty.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// Its own name, or else its class, or else its layer's name. Several may have the same.
    pub name: String,
    /// Empty if it has none.
    pub class: String,
    /// Two or three numbers.
    pub position: Vec<f64>,
    /// With those that it inherits.
    pub properties: Properties,
}

/// Geometry in two or in three dimensions.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// From SVG, Tiled or LDtk; y points down.
    Drawing(Drawing),
    /// From OBJ, STL or glTF.
    Mesh(Mesh),
}

impl Content {
    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::Drawing(drawing) => drawing.points().next().is_none(),
            Self::Mesh(mesh) => mesh.triangles.is_empty() && mesh.solids.is_empty(),
        }
    }

    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::Mesh(Mesh::default()))
    }

    /// The middle of the bounding box.
    pub(super) fn centre(&self) -> DVec3 {
        match self {
            Self::Drawing(drawing) => drawing.bounds().map(|bounds| bounds.centre().extend(0.0)),
            Self::Mesh(mesh) => mesh.bounds().map(|bounds| bounds.centre()),
        }
        .unwrap_or_default()
    }
}

/// Triangles as stored: in the file's order, not welded, degenerate ones included.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Only those that a triangle uses.
    pub vertices: Vec<DVec3>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// The colliders of a glTF file that are no triangles: boxes, balls, capsules, cylinders, hulls and planes.
    pub solids: Vec<(Pose<D3>, Shape<D3>)>,
    /// Points on the finite `solids`, close enough together to fit a hull to.
    pub(super) solid_points: Vec<DVec3>,
}

impl Mesh {
    /// The box around everything but planes, if there is anything.
    pub fn bounds(&self) -> Option<Aabb<D3>> {
        Aabb::from_points(self.points())
    }

    /// The same, with a solid of the same corners in place of its triangles.
    pub(crate) fn with_solid_for_triangles(&self, solid: Shape<D3>) -> Self {
        let solids = self.solids.iter().cloned().chain([(Pose::IDENTITY, solid)]).collect();
        Self { solids, solid_points: self.points().collect(), ..Self::default() }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = DVec3> {
        self.vertices.iter().chain(&self.solid_points).copied()
    }
}

/// Lines and filled areas.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// Lines without thickness.
    pub contours: Vec<Contour>,
    /// Filled areas. Those that touched or overlapped in the file are merged.
    pub solids: Vec<Solid>,
}

impl Drawing {
    /// The box around everything, if there is anything.
    pub fn bounds(&self) -> Option<Aabb<D2>> {
        Aabb::from_points(self.points())
    }

    pub(super) fn points(&self) -> impl Iterator<Item = DVec2> {
        let lines = self.contours.iter().flat_map(|contour| &contour.points);
        lines.chain(self.solids.iter().flat_map(|solid| &solid.outline)).copied()
    }
}

/// A chain of segments.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contour {
    /// At least two. A closed contour does not repeat its first.
    pub points: Vec<DVec2>,
    /// Whether a segment joins the last point to the first.
    pub closed: bool,
}

/// A connected filled area. Its rings do not cross.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solid {
    /// The outer ring, with positive signed area.
    pub outline: Vec<DVec2>,
    /// The inner rings, with negative signed area.
    pub holes: Vec<Vec<DVec2>>,
}

impl Solid {
    /// The area inside the outline and outside the holes.
    pub fn area(&self) -> f64 {
        self.holes.iter().fold(signed_area(&self.outline), |area, hole| area + signed_area(hole))
    }

    pub(super) fn into_rings(self) -> impl Iterator<Item = Vec<DVec2>> {
        std::iter::once(self.outline).chain(self.holes)
    }
}

/// Positive if the ring turns from x towards y.
pub(super) fn signed_area(ring: &[DVec2]) -> f64 {
    ring.windows(2).map(|edge| (edge[0] - ring[0]).perp_dot(edge[1] - ring[0])).sum::<f64>() / 2.0
}
