//! Making and drawing shapes.

use std::mem::MaybeUninit;

use prall::{D2, D3, Geometry, Shape};
use prall_common::dimension::Dim;
use prall_common::in_dimensions;
use prall_common::shape::{AnyShape, checked_reach};

use crate::pointers::{List, array, required};
use crate::status::{PrallStatus, Result, invalid, status};
use crate::values::{PrallPose, PrallVector};
use crate::world::checked_dimensions;

/// The form of a body. It never changes, so use one for many bodies. They keep it alive: free yours at any time.
pub struct PrallShape {
    pub(crate) shape: AnyShape,
}

pub fn in_dimension<D: Dim>(shape: Option<&PrallShape>) -> Result<&Shape<D>> {
    Ok(required("shape", shape)?.shape.in_dimension("shape")?)
}

fn make(
    place: Option<&mut MaybeUninit<Box<PrallShape>>>,
    shape: impl FnOnce() -> Result<AnyShape>,
) -> PrallStatus {
    status(|| {
        required("shape", place)?.write(Box::new(PrallShape { shape: shape()? }));
        Ok(())
    })
}

fn built<D: Dim>(geometry: Geometry<D>) -> Result<AnyShape> {
    Ok(AnyShape::checked(Shape::from_geometry(geometry))?)
}

/// # Safety
/// As for [`array`].
unsafe fn vectors<D: Dim>(name: &str, start: *const PrallVector, count: usize) -> Result<Vec<D::Vector>> {
    // SAFETY: the caller's promise is the same.
    unsafe { array(name, start, count)? }.iter().map(|point| point.vector::<D>(name)).collect()
}

/// Frees a shape, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn prall_shape_free(shape: Option<Box<PrallShape>>) {
    drop(shape);
}

/// A circle or sphere about the origin. It serves in 2D and 3D.
#[unsafe(no_mangle)]
pub extern "C" fn prall_ball(radius: f64, shape: Option<&mut MaybeUninit<Box<PrallShape>>>) -> PrallStatus {
    make(shape, || Ok(AnyShape::in_both(Shape::ball(radius), Shape::ball(radius))?))
}

/// All points within `radius` of the y axis between -`half_length` and `half_length`. It serves in 2D and 3D.
#[unsafe(no_mangle)]
pub extern "C" fn prall_capsule(
    radius: f64,
    half_length: f64,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        Ok(AnyShape::in_both(Shape::capsule(radius, half_length), Shape::capsule(radius, half_length))?)
    })
}

/// A cylinder along the y axis, in 3D.
#[unsafe(no_mangle)]
pub extern "C" fn prall_cylinder(
    radius: f64,
    half_length: f64,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || Ok(AnyShape::checked(Shape::cylinder(radius, half_length))?))
}

/// An exact circle or sphere without thickness, solid from both sides. It serves in 2D and 3D.
#[unsafe(no_mangle)]
pub extern "C" fn prall_hollow_ball(
    radius: f64,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || Ok(AnyShape::in_both(Shape::hollow_ball(radius), Shape::hollow_ball(radius))?))
}

/// Part of a hollow ball, in 2D: from one angle counter-clockwise to another, where +x is 0.
#[unsafe(no_mangle)]
pub extern "C" fn prall_arc(
    radius: f64,
    from: f64,
    to: f64,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || Ok(AnyShape::checked(Shape::arc(radius, from, to))?))
}

/// A tube along the y axis without thickness and with open ends, in 3D.
#[unsafe(no_mangle)]
pub extern "C" fn prall_hollow_cylinder(
    radius: f64,
    half_length: f64,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || Ok(AnyShape::checked(Shape::hollow_cylinder(radius, half_length))?))
}

/// An exact ellipse or ellipsoid about the origin, with these radii along the axes.
#[unsafe(no_mangle)]
pub extern "C" fn prall_ellipsoid(
    dimensions: u32,
    radii: PrallVector,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        in_dimensions!(checked_dimensions(dimensions)?, {
            Ok(AnyShape::checked(Shape::<D>::ellipsoid(radii.vector::<D>("radii")?))?)
        })
    })
}

/// A solid box about the origin, by half its size on each axis.
#[unsafe(no_mangle)]
pub extern "C" fn prall_cuboid(
    dimensions: u32,
    half_extents: PrallVector,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        in_dimensions!(checked_dimensions(dimensions)?, {
            built::<D>(Geometry::Cuboid { half_extents: half_extents.vector::<D>("half_extents")? })
        })
    })
}

/// Everything behind `normal`, through the origin.
#[unsafe(no_mangle)]
pub extern "C" fn prall_plane(
    dimensions: u32,
    normal: PrallVector,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        in_dimensions!(checked_dimensions(dimensions)?, {
            built::<D>(Geometry::Plane { normal: normal.vector::<D>("normal")? })
        })
    })
}

/// The convex hull of the points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_hull(
    dimensions: u32,
    points: *const PrallVector,
    count: usize,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        in_dimensions!(checked_dimensions(dimensions)?, {
            // SAFETY: the caller gives an array of that length.
            built::<D>(Geometry::Hull { points: unsafe { vectors::<D>("points", points, count)? } })
        })
    })
}

/// A solid polygon, in 2D. It may be concave and wind either way, but not cross itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_polygon(
    points: *const PrallVector,
    count: usize,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    // SAFETY: the caller gives an array of that length.
    make(shape, || {
        built::<D2>(Geometry::Polygon { points: unsafe { vectors::<D2>("points", points, count)? } })
    })
}

/// A chain of segments without thickness, solid from both sides, in 2D. A closed one is hollow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_contour(
    points: *const PrallVector,
    count: usize,
    closed: bool,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    // SAFETY: the caller gives an array of that length.
    make(shape, || {
        built::<D2>(Geometry::Contour { points: unsafe { vectors::<D2>("points", points, count)? }, closed })
    })
}

/// Triangles without thickness, solid from both sides, in 3D. Each is three of the `indices` into `vertices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_mesh(
    vertices: *const PrallVector,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        // SAFETY: the caller gives arrays of those lengths.
        let (vertices, triangles) = unsafe {
            (
                vectors::<D3>("vertices", vertices, vertex_count)?,
                array("indices", indices.cast::<[u32; 3]>(), triangle_count)?,
            )
        };
        built::<D3>(Geometry::Mesh { vertices, triangles: triangles.to_vec() })
    })
}

/// Terrain with y up. `heights[row * columns + column]` is at x = column * spacing, z = row * spacing.
/// With one row it is in 2D.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_heightfield(
    heights: *const f64,
    rows: usize,
    columns: usize,
    spacing: f64,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        // SAFETY: the caller gives an array of that length.
        let heights = unsafe { array("heights", heights, rows.saturating_mul(columns))? };
        let grid = heights.chunks(columns.max(1)).map(<[f64]>::to_vec).collect();
        in_dimensions!(rows.saturating_add(1), built::<D>(Geometry::Heightfield { rows: grid, spacing }))
    })
}

/// One of the shapes of a compound.
#[repr(C)]
pub struct PrallChild<'a> {
    pub shape: Option<&'a PrallShape>,
    pub pose: PrallPose,
}

/// Several shapes as one. Hits name a part by its place among the children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_compound(
    dimensions: u32,
    children: *const PrallChild,
    count: usize,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        in_dimensions!(checked_dimensions(dimensions)?, {
            // SAFETY: the caller gives an array of that length.
            let children = unsafe { array("children", children, count)? };
            let parts =
                children.iter().map(|child| Ok((child.pose.pose()?, in_dimension(child.shape)?.clone())));
            built::<D>(Geometry::Compound { parts: parts.collect::<Result<_>>()? })
        })
    })
}

/// `original`, stretched about its origin by one factor per axis. A negative factor mirrors.
#[unsafe(no_mangle)]
pub extern "C" fn prall_scaled(
    dimensions: u32,
    original: Option<&PrallShape>,
    scale: PrallVector,
    shape: Option<&mut MaybeUninit<Box<PrallShape>>>,
) -> PrallStatus {
    make(shape, || {
        in_dimensions!(checked_dimensions(dimensions)?, {
            let original = in_dimension(Some(required("original", original)?))?.clone();
            built::<D>(Geometry::Scaled { shape: original, scale: scale.vector::<D>("scale")? })
        })
    })
}

/// Lists the points that draw a shape in its own frame: with 2 `corners` those of segments, and with 3 those of
/// triangles. A plane is drawn out to `plane_reach`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn prall_drawing(
    dimensions: u32,
    shape: Option<&PrallShape>,
    corners: u32,
    plane_reach: f64,
    points: *mut PrallVector,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> PrallStatus {
    status(|| {
        in_dimensions!(checked_dimensions(dimensions)?, {
            let (shape, reach) = (in_dimension::<D>(shape)?, checked_reach(plane_reach)?);
            let drawn = match corners {
                2 => shape.outline(reach).concat(),
                3 => shape.triangles(reach).concat(),
                _ => return Err(invalid("corners", format!("must be 2 or 3, but is {corners}"))),
            };
            // SAFETY: the caller gives room for that many.
            unsafe { List::new("points", points, capacity, count)? }
                .fill(drawn.into_iter().map(PrallVector::of))
        })
    })
}
