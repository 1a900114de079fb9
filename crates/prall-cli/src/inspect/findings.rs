//! Everything that `prall inspect` finds out. Its fields are those of the JSON.

use prall::glam::{DVec2, DVec3};
use prall::{Aabb, Dimension, Motion, Vector};
use prall_scene::drawing::placement;
use prall_scene::import::Level;
use prall_scene::{Scene, Simulation, inspect};
use serde::Serialize;

use super::levels::Levels;
use super::surfaces::Surfaces;
use crate::json::List;

/// The search for overlaps stops at this many.
pub const OVERLAPS: usize = 10_000;

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Findings<'a, V: Vector> {
    pub dimensions: usize,
    pub format: String,
    /// Of all but planes.
    pub bounds: Option<Bounds<V>>,
    pub bodies: Bodies,
    /// What `only` and `except` can use, in a geometry file.
    pub names: &'a [String],
    #[serde(flatten)]
    pub levels: Levels<'a>,
    #[serde(flatten)]
    pub meshes: Option<Meshes<'a>>,
    #[serde(flatten)]
    pub contours: Option<Contours>,
    pub overlaps: Vec<Overlap<'a, V>>,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Bounds<V: Vector> {
    pub min: List<V>,
    pub max: List<V>,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub struct Overlap<'a, V: Vector> {
    pub a: &'a str,
    pub b: &'a str,
    pub depth: f64,
    pub point: List<V>,
}

#[derive(Default, Serialize)]
pub struct Bodies {
    pub fixed: usize,
    pub kinematic: usize,
    pub dynamic: usize,
}

/// Each body's meshes are judged by themselves.
#[derive(Default, Serialize)]
pub struct Meshes<'a> {
    pub triangles: usize,
    pub watertight: bool,
    pub area: f64,
    pub pieces: usize,
    pub holes: Vec<Hole<'a>>,
    pub branching_edges: Vec<[List<DVec3>; 2]>,
    pub degenerate: Vec<Face<'a>>,
    pub flipped: Vec<Face<'a>>,
}

#[derive(Serialize)]
pub struct Hole<'a> {
    pub body: &'a str,
    pub centre: List<DVec3>,
    pub length: f64,
    #[serde(skip)]
    pub edges: Vec<[DVec3; 2]>,
}

#[derive(Serialize)]
pub struct Face<'a> {
    pub body: &'a str,
    pub triangle: u32,
    pub centre: List<DVec3>,
    #[serde(skip)]
    pub corners: [DVec3; 3],
}

/// The contours of all bodies are judged together, because walls are often made of several.
#[derive(Serialize)]
pub struct Contours {
    pub contours: usize,
    pub segments: usize,
    /// Filled areas, in a geometry file.
    pub solids: usize,
    pub solid_area: f64,
    pub free_ends: Vec<List<DVec2>>,
    pub gaps: Vec<Gap>,
    pub degenerate: Vec<List<DVec2>>,
}

#[derive(Serialize)]
pub struct Gap {
    pub from: List<DVec2>,
    pub to: List<DVec2>,
    pub width: f64,
}

impl<'a, V: Vector> Findings<'a, V> {
    pub fn new<D: Dimension<Vector = V>>(
        scene: &Scene,
        simulation: &'a Simulation<D>,
        level: Option<&'a Level>,
        levels: Levels<'a>,
    ) -> Self {
        let (mut bodies, mut bounds, mut contours) = (Bodies::default(), None::<Aabb<D>>, Vec::new());
        let mut meshes = Meshes { watertight: true, ..Meshes::default() };
        for (id, body) in simulation.world.bodies() {
            *match body.motion() {
                Motion::Fixed => &mut bodies.fixed,
                Motion::Kinematic => &mut bodies.kinematic,
                Motion::Dynamic => &mut bodies.dynamic,
            } += 1;
            let mut surfaces = Surfaces::default();
            surfaces.add(body.shape(), placement(&body.pose()), None);
            // The engine's box around a turned mesh is not the smallest.
            let own = match surfaces.has_other_shapes {
                true => Some(body.shape().bounds(&body.pose()))
                    .filter(|own| own.half_extents().length().is_finite()),
                false => surfaces
                    .points()
                    .map(V::from_3d)
                    .map(|point| Aabb { min: point, max: point })
                    .reduce(Aabb::union),
            };
            bounds = bounds.into_iter().chain(own).reduce(Aabb::union);
            if !surfaces.triangles.is_empty() {
                meshes.add(simulation.name(id), &surfaces);
            }
            contours.append(&mut surfaces.contours);
        }
        let reach = bounds.map_or(0.0, |bounds| bounds.centre().length() + bounds.half_extents().length());
        let bare = simulation.levels.first().filter(|_| scene.is_bare_geometry());
        let file = level
            .map(|level| (level.format, &level.names))
            .or(bare.map(|level| (level.format, &level.names)));
        Self {
            dimensions: D::AXES,
            format: file.map_or_else(|| "scene".to_owned(), |(format, _)| format.to_string()),
            bounds: bounds.map(|bounds| Bounds { min: List(bounds.min), max: List(bounds.max) }),
            bodies,
            names: file.map_or(&[], |(_, names)| names),
            levels,
            meshes: (D::AXES == 3).then_some(meshes),
            contours: (D::AXES == 2).then(|| Contours::new(&contours, simulation, reach, level)),
            overlaps: (scene.overlaps(simulation, OVERLAPS).iter())
                .map(|found| Overlap {
                    a: simulation.name(found.a),
                    b: simulation.name(found.b),
                    depth: found.depth,
                    point: List(found.point),
                })
                .collect(),
        }
    }
}

impl<'a> Meshes<'a> {
    fn add(&mut self, body: &'a str, surfaces: &Surfaces) {
        let report = inspect::mesh(&surfaces.vertices, &surfaces.triangles);
        let face = |&triangle: &u32| {
            let corners = surfaces.corners(triangle);
            Face { body, triangle, centre: List(corners.iter().sum::<DVec3>() / 3.0), corners }
        };
        self.triangles += report.triangles;
        self.watertight &= report.watertight;
        self.area += report.area;
        self.pieces += report.pieces;
        let hole = |hole: inspect::Hole| Hole {
            body,
            centre: List(hole.centre),
            length: hole.length,
            edges: hole.edges,
        };
        self.holes.extend(report.holes.into_iter().map(hole));
        self.branching_edges.extend(report.branching_edges.iter().map(|ends| ends.map(List)));
        self.degenerate.extend(report.degenerate.iter().map(face));
        self.flipped.extend(report.flipped.iter().map(face));
    }
}

impl Contours {
    fn new<D: Dimension>(
        contours: &[(Vec<DVec2>, bool)],
        simulation: &Simulation<D>,
        reach: f64,
        level: Option<&Level>,
    ) -> Self {
        let own = || contours.iter().map(|(points, closed)| (&points[..], *closed));
        let alone = inspect::contours(own());
        // An end that stands on a solid is not free.
        let mut scenery = Surfaces::default();
        for (_, body) in simulation.world.bodies().filter(|_| !alone.free_ends.is_empty()) {
            if body.motion() == Motion::Fixed && !body.is_sensor() {
                scenery.add(body.shape(), placement(&body.pose()), Some(reach + body.position().length()));
            }
        }
        let together = inspect::contours(own().chain(scenery.sides.iter().map(|ends| (&ends[..], true))));
        let solids = match level.map(|level| &level.content) {
            Some(prall_scene::import::Content::Drawing(drawing)) => &drawing.solids[..],
            _ => &[],
        };
        let gap = |gap: &inspect::Gap| Gap { from: List(gap.from), to: List(gap.to), width: gap.width() };
        Self {
            contours: contours.len(),
            segments: alone.segments,
            solids: solids.len(),
            solid_area: solids.iter().fold(0.0, |area, solid| area + solid.area()),
            free_ends: together.free_ends.into_iter().map(List).collect(),
            gaps: together.gaps.iter().map(gap).collect(),
            degenerate: alone.degenerate.into_iter().map(List).collect(),
        }
    }
}
