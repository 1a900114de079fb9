//! From a definition to convex parts, and all that is worked out from them once.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::handle::Form;
use super::mass::Mass;
use super::part::Part;
use super::{Convex, Core, Geometry, Shape, Tree, hull, polygon, scale, shell, surface};
use crate::error::{self, Error};
use crate::math::simd::prefetch;
use crate::math::{Aabb, Dimension, Each, Inertia, Pose, Vector};
use crate::tolerance::MOST_PARTS;

/// Up to this many parts stay in a core's own cache, where fetching ahead only costs time.
const CACHED_PARTS: u32 = 8192;

/// The data that the clones of a shape share. An invalid shape has no parts.
///
/// What every query reads comes first, so that it shares cache lines.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Assembly<D: Dimension> {
    pub error: Option<Box<Error>>,
    pub part_count: u32,
    /// Whether it is or holds a contour, mesh, heightfield, plane or shell.
    pub has_surface: bool,
    pub reach_from_origin: f64,
    pub geometry: Geometry<D>,
    /// Empty if each part is its own source, as in a mesh.
    sources: Box<[u32]>,
    /// Empty for a mesh of proper triangles, whose definition is a quarter of the size and so faster to read.
    parts: SmallVec<[Part<D>; 1]>,
    /// Empty for a lone part.
    pub tree: Tree<D>,
    pub bounds: Aabb<D>,
    pub mass: Mass<D>,
    pub unit_inertia_inverse: D::Inertia,
    pub reach: f64,
    pub least_thickness: f64,
    /// The solid that its meshes enclose, once a dynamic body has asked for it.
    pub filled: OnceLock<Result<Shape<D>, Box<Error>>>,
}

/// Parts, each with the user's number of the segment, triangle or child that it came from.
/// The numbers may be left out if they are 0, 1, 2 and so on.
#[derive(Default)]
pub(super) struct PartList<D: Dimension> {
    pub parts: Vec<Part<D>>,
    pub sources: Vec<u32>,
}

impl<D: Dimension> FromIterator<(Part<D>, u32)> for PartList<D> {
    fn from_iter<I: IntoIterator<Item = (Part<D>, u32)>>(items: I) -> Self {
        let (parts, sources) = items.into_iter().unzip();
        Self { parts, sources }
    }
}

impl<D: Dimension> Assembly<D> {
    #[inline(always)]
    pub fn fetch_mass(&self) {
        prefetch(&self.mass.unit_inertia);
        prefetch(&self.unit_inertia_inverse);
        prefetch(&self.least_thickness);
    }

    #[inline(always)]
    pub fn fetch_head(&self) {
        prefetch(&self.geometry);
        prefetch(&self.sources);
    }

    #[inline]
    pub fn source(&self, part: u32) -> u32 {
        self.sources.get(part as usize).copied().unwrap_or(part)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn convex(&self, index: u32) -> Convex<'_, D> {
        match self.parts.get(index as usize) {
            Some(part) => part.convex(),
            None => Convex { core: Core::Triangle(self.triangle(index)), radius: 0.0 },
        }
    }

    #[inline(always)]
    pub fn read<R>(&self, index: u32, read: impl Fn(&Part<D>) -> R) -> R {
        self.parts.get(index as usize).map_or_else(|| read(&Part::Triangle(self.triangle(index))), &read)
    }

    /// [`Tree::sweep_box`] over the parts.
    #[inline]
    pub fn sweep(&self, start: &Aabb<D>, velocity: D::Vector, until: f64, visit: impl FnMut(u32) -> f64) {
        let fetch = |index: u32| match (self.parts.get(index as usize), &self.geometry) {
            (Some(part), _) => prefetch(part),
            (None, Geometry::Mesh { vertices, triangles }) => {
                triangles[index as usize].iter().for_each(|&corner| prefetch(&vertices[corner as usize]));
            }
            (None, _) => {}
        };
        self.tree.sweep_heralded(
            start,
            velocity,
            until,
            (self.part_count > CACHED_PARTS).then_some(&fetch),
            visit,
        );
    }

    #[inline(always)]
    fn triangle(&self, index: u32) -> [D::Vector; 3] {
        let Geometry::Mesh { vertices, triangles } = &self.geometry else {
            unreachable!("the part is listed")
        };
        triangles[index as usize].each(|corner| vertices[corner as usize])
    }

    pub fn new(geometry: Geometry<D>) -> Self {
        let (list, error) = match split(&geometry) {
            Ok(list) => (list, None),
            Err(error) => (PartList::default(), Some(Box::new(error))),
        };
        Self::of_parts(list, has_surface(&geometry), geometry, error)
    }

    fn of_parts(
        PartList { parts, sources }: PartList<D>,
        has_surface: bool,
        geometry: Geometry<D>,
        error: Option<Box<Error>>,
    ) -> Self {
        let mass = if has_surface { Mass::NONE } else { Mass::of_parts(&parts) };
        let thicknesses = parts.iter().map(Part::thickness).filter(|&thickness| thickness > 0.0);
        let mut assembly = Self {
            part_count: match &geometry {
                Geometry::Mesh { triangles, .. } if error.is_none() => triangles.len() as u32,
                _ => parts.len() as u32,
            },
            unit_inertia_inverse: if mass.volume > 0.0 {
                mass.unit_inertia.inverted()
            } else {
                D::Inertia::NONE
            },
            least_thickness: thicknesses.reduce(f64::min).unwrap_or(0.0),
            sources: if sources.iter().copied().eq(0..sources.len() as u32) {
                [].into()
            } else {
                sources.into()
            },
            parts: if parts.len() == 1 { parts.into_iter().collect() } else { parts.into() },
            filled: OnceLock::new(),
            tree: Tree::default(),
            bounds: Aabb::around(D::Vector::ZERO, 0.0),
            reach: 0.0,
            reach_from_origin: 0.0,
            geometry,
            error,
            has_surface,
            mass,
        };
        assembly.enclose();
        assembly
    }

    /// Sets the reaches, the bounds and the tree.
    fn enclose(&mut self) {
        let mut boxes = Vec::with_capacity(self.part_count as usize);
        let (mut reach, mut reach_from_origin) = (0.0_f64, 0.0_f64);
        for index in 0..self.part_count {
            let part = self.convex(index);
            boxes.push(part.bounds());
            reach_from_origin = reach_from_origin.max(part.arm(D::Vector::ZERO) + part.radius);
            if self.mass.centre != D::Vector::ZERO {
                reach = reach.max(part.arm(self.mass.centre) + part.radius);
            }
        }
        self.reach_from_origin = reach_from_origin;
        self.reach = if self.mass.centre == D::Vector::ZERO { reach_from_origin } else { reach };
        if boxes.len() > 1 {
            self.tree =
                if D::AXES == 3 && self.has_surface { Tree::with_twins(&boxes) } else { Tree::build(&boxes) };
        }
        self.bounds = boxes.into_iter().reduce(Aabb::union).unwrap_or(self.bounds);
    }
}

impl<D: Dimension> Shape<D> {
    /// The same solid with its mass spread otherwise. The inertia is for a mass of 1, about the centre.
    pub(crate) fn with_mass(&self, centre: D::Vector, unit_inertia: D::Inertia) -> Self {
        let mut assembly = match &self.0 {
            &Form::Ball(radius) => Assembly::new(Geometry::Ball { radius }),
            Form::Shared(shared) => Assembly::clone(shared),
        };
        assembly.mass = Mass { centre, unit_inertia, ..assembly.mass };
        assembly.unit_inertia_inverse = unit_inertia.inverted();
        assembly.enclose();
        Self(Form::Shared(Arc::new(assembly)))
    }

    /// The mass, the centre and the inertia for a mass of 1, given the density of each of the user's parts.
    pub(crate) fn weighed(&self, density: impl Fn(u32) -> f64) -> (f64, D::Vector, D::Inertia) {
        let parts: Vec<_> = self.stored_parts().map(|(part, source)| (part, density(source))).collect();
        let Mass { volume, centre, unit_inertia } = Mass::weighed(&parts);
        (volume, centre, unit_inertia)
    }

    /// Some of the user's parts, with their numbers. It serves queries only, and has no definition.
    pub(crate) fn only_parts(&self, keeps: impl Fn(u32) -> bool) -> Self {
        let list: PartList<D> = self.stored_parts().filter(|&(_, source)| keeps(source)).collect();
        let has_surface = list.parts.iter().any(|part| !part.thickness().is_normal());
        let assembly = Assembly::of_parts(list, has_surface, Geometry::Compound { parts: Vec::new() }, None);
        Self(Form::Shared(Arc::new(assembly)))
    }

    fn stored_parts(&self) -> impl Iterator<Item = (Part<D>, u32)> {
        (0..self.part_count()).map(|index| match &self.0 {
            Form::Ball(radius) => (Part::Point { centre: D::Vector::ZERO, radius: *radius }, 0),
            Form::Shared(shared) => (shared.read(index, Part::clone), shared.source(index)),
        })
    }

    fn has_surface(&self) -> bool {
        matches!(&self.0, Form::Shared(shared) if shared.has_surface)
    }
}

fn has_surface<D: Dimension>(geometry: &Geometry<D>) -> bool {
    use Geometry::*;
    match geometry {
        Ball { .. } | Cuboid { .. } | Capsule { .. } | Cylinder { .. } | Hull { .. } | Polygon { .. } => {
            false
        }
        Contour { .. } | Mesh { .. } | Plane { .. } | Heightfield { .. } => true,
        HollowBall { .. } | HollowCylinder { .. } | Arc { .. } => true,
        Compound { parts } => parts.iter().any(|(_, shape)| shape.has_surface()),
        Scaled { shape, .. } => shape.has_surface(),
    }
}

/// Checks the definition and splits it into convex parts.
fn split<D: Dimension>(geometry: &Geometry<D>) -> Result<PartList<D>, Error> {
    let (origin, pose) = (D::Vector::ZERO, Pose::IDENTITY);
    let lone = |part| Ok(PartList { parts: vec![part], sources: Vec::new() });
    match *geometry {
        Geometry::Ball { radius } => {
            lone(Part::Point { centre: origin, radius: error::positive("radius", radius)? })
        }
        Geometry::Cuboid { half_extents } => {
            (0..D::AXES)
                .try_for_each(|axis| error::positive("half_extents", half_extents[axis]).map(drop))?;
            lone(Part::Box { pose, half_extents })
        }
        Geometry::Capsule { radius, half_length } => {
            let radius = error::positive("radius", radius)?;
            let top = D::Vector::unit(1) * error::not_negative("half_length", half_length)?;
            lone(Part::segment(origin - top, top, radius))
        }
        Geometry::Cylinder { radius, half_length } => {
            only_in::<D>(3, "cylinder", "box")?;
            let radius = error::positive("radius", radius)?;
            lone(Part::Cylinder { pose, radius, half_length: error::positive("half_length", half_length)? })
        }
        Geometry::HollowBall { radius } => shell::ball(radius),
        Geometry::HollowCylinder { radius, half_length } => {
            only_in::<D>(3, "hollow cylinder", "hollow ball")?;
            shell::tube(radius, half_length)
        }
        Geometry::Arc { radius, angles } => {
            only_in::<D>(2, "circular arc", "hollow cylinder or a mesh")?;
            shell::arc(radius, angles)
        }
        Geometry::Hull { ref points } => lone(hull::enclose(checked_points("points", points, 1)?)),
        Geometry::Polygon { ref points } => {
            only_in::<D>(2, "polygon", "hull or a mesh")?;
            Ok(polygon::split(checked_points("points", points, 3)?)?
                .into_iter()
                .map(|part| (part, 0))
                .collect())
        }
        Geometry::Contour { ref points, closed } => {
            only_in::<D>(2, "contour", "mesh")?;
            Ok(surface::contour(checked_points("points", points, 2)?, closed))
        }
        Geometry::Mesh { ref vertices, ref triangles } => {
            only_in::<D>(3, "mesh", "contour or a polygon")?;
            surface::mesh(checked_points("vertices", vertices, 1)?, triangles)
        }
        Geometry::Plane { normal } => {
            lone(Part::Plane { point: origin, normal: error::direction("normal", normal)? })
        }
        Geometry::Heightfield { ref rows, spacing } => surface::heightfield(rows, spacing),
        Geometry::Compound { ref parts } => flatten(parts),
        Geometry::Scaled { ref shape, scale } => {
            shape.validate()?;
            scale::check(scale)?;
            shape.stored_parts().map(|(part, source)| Ok((scale::apply(&part, scale)?, source))).collect()
        }
    }
}

fn flatten<D: Dimension>(children: &[(Pose<D>, Shape<D>)]) -> Result<PartList<D>, Error> {
    for (index, (pose, shape)) in children.iter().enumerate() {
        pose.checked().and_then(|_| shape.validate()).map_err(|error| match error {
            Error::Invalid { name, reason } => Error::invalid(name, format!("{reason} (in part {index})")),
            other => other,
        })?;
    }
    let count =
        children.iter().fold(0_usize, |sum, (_, shape)| sum.saturating_add(shape.part_count() as usize));
    check_count("parts", count, 1)?;
    let placed = children.iter().zip(0..).flat_map(|((pose, shape), child)| {
        shape.stored_parts().map(move |(part, _)| (part.placed(pose), child))
    });
    Ok(placed.collect())
}

/// It is inlined so that a build for one dimension drops the code of the other's shapes.
#[inline(always)]
fn only_in<D: Dimension>(axes: usize, kind: &str, other: &str) -> Result<(), Error> {
    if D::AXES == axes {
        return Ok(());
    }
    Err(Error::invalid("shape", format!("cannot be a {kind} in {}D; use a {other}", D::AXES)))
}

pub(super) fn check_count(name: &'static str, count: usize, least: usize) -> Result<(), Error> {
    match count {
        0 if least == 1 => Err(Error::invalid(name, "must not be empty")),
        _ if count < least => {
            Err(Error::invalid(name, format!("must have at least {least} entries, but has {count}")))
        }
        ..=MOST_PARTS => Ok(()),
        _ => Err(Error::invalid(name, format!("must have at most {MOST_PARTS} entries, but has {count}"))),
    }
}

fn checked_points<'a, V: Vector>(
    name: &'static str,
    points: &'a [V],
    least: usize,
) -> Result<&'a [V], Error> {
    check_count(name, points.len(), least)?;
    points.iter().try_for_each(|&point| error::finite_vector(name, point).map(drop))?;
    Ok(points)
}
