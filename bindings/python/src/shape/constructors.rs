//! The ways to make a shape. Unlike the engine's, they raise at once.

use std::path::PathBuf;

use prall::glam::{DVec2, DVec3};
use prall::{D2, D3};
use prall_common::dimension::Dim;
use prall_common::in_dimensions;
use prall_common::shape::AnyShape;
use prall_scene::import::{self, Fit, Options};
use pyo3::prelude::*;

use super::Shape;
use crate::arguments::{pose, pose_dimensions, word};
use crate::error::{Result, check_exists, guarded, invalid, refusal, wrong_type};
use crate::interpreter::warn;
use crate::numbers::{self, Object, dimensions_of, floats, integers, one};

/// Builds without the GIL, since a large mesh takes a while.
fn built<D: Dim>(py: Python, build: impl FnOnce() -> prall::Shape<D> + Send) -> Result<Shape> {
    guarded(|| Ok(Shape(AnyShape::checked(py.detach(build))?)))
}

fn in_both(planar: prall::Shape<D2>, spatial: prall::Shape<D3>) -> Result<Shape> {
    Ok(Shape(AnyShape::in_both(planar, spatial)?))
}

/// One name or several.
fn names(name: &str, value: Option<&Object>) -> Result<Vec<String>> {
    let Some(value) = value else { return Ok(Vec::new()) };
    let names = value.extract::<String>().map(|name| vec![name]).or_else(|_| value.extract());
    names.map_err(|_: PyErr| wrong_type(name, "a string or a list of them", value))
}

#[pymethods]
impl Shape {
    /// A circle or sphere about the origin.
    #[staticmethod]
    fn ball(radius: f64) -> Result<Self> {
        in_both(prall::Shape::ball(radius), prall::Shape::ball(radius))
    }

    /// All points within `radius` of the y axis between -`half_length` and `half_length`.
    #[staticmethod]
    fn capsule(radius: f64, half_length: f64) -> Result<Self> {
        in_both(prall::Shape::capsule(radius, half_length), prall::Shape::capsule(radius, half_length))
    }

    /// A solid box about the origin, by half its size on each axis.
    #[staticmethod]
    fn cuboid(half_extents: &Object) -> Result<Self> {
        in_dimensions!(dimensions_of("half_extents", half_extents)?, {
            let size = one::<Vector>("half_extents", half_extents)?;
            built::<D>(half_extents.py(), || prall::Shape::cuboid(size))
        })
    }

    /// A cylinder along the y axis, in 3D.
    #[staticmethod]
    fn cylinder(py: Python, radius: f64, half_length: f64) -> Result<Self> {
        built(py, || prall::Shape::cylinder(radius, half_length))
    }

    /// An exact ellipse or ellipsoid about the origin, by its radius on each axis.
    #[staticmethod]
    fn ellipsoid(radii: &Object) -> Result<Self> {
        in_dimensions!(dimensions_of("radii", radii)?, {
            let size = one::<Vector>("radii", radii)?;
            built::<D>(radii.py(), || prall::Shape::ellipsoid(size))
        })
    }

    /// An exact circle or sphere without thickness, solid from both sides.
    #[staticmethod]
    fn hollow_ball(radius: f64) -> Result<Self> {
        in_both(prall::Shape::hollow_ball(radius), prall::Shape::hollow_ball(radius))
    }

    /// An exact tube along the y axis with open ends, in 3D. It is solid from both sides.
    #[staticmethod]
    fn hollow_cylinder(py: Python, radius: f64, half_length: f64) -> Result<Self> {
        built(py, || prall::Shape::hollow_cylinder(radius, half_length))
    }

    /// Part of a hollow ball in 2D, from one angle counter-clockwise to another, in radians from +x.
    #[staticmethod]
    fn arc(py: Python, radius: f64, start: f64, end: f64) -> Result<Self> {
        built(py, || prall::Shape::arc(radius, start, end))
    }

    /// Everything behind `normal`, through the origin: a floor is `Shape.plane((0, 1))`.
    #[staticmethod]
    fn plane(normal: &Object) -> Result<Self> {
        in_dimensions!(dimensions_of("normal", normal)?, {
            let direction = one::<Vector>("normal", normal)?;
            built::<D>(normal.py(), || prall::Shape::plane(direction))
        })
    }

    /// The convex hull of the points.
    #[staticmethod]
    fn hull(py: Python, points: &Object) -> Result<Self> {
        in_dimensions!(dimensions_of("points", points)?, {
            let points = numbers::points::<Vector>("points", points)?;
            built::<D>(py, || prall::Shape::hull(points))
        })
    }

    /// A solid polygon, in 2D. It may be concave and wind either way, but not cross itself.
    #[staticmethod]
    fn polygon(py: Python, points: &Object) -> Result<Self> {
        let points = numbers::points::<DVec2>("points", points)?;
        built(py, || prall::Shape::polygon(points))
    }

    /// A chain of segments without thickness, solid from both sides, in 2D.
    #[staticmethod]
    fn contour(py: Python, points: &Object) -> Result<Self> {
        let points = numbers::points::<DVec2>("points", points)?;
        built(py, || prall::Shape::contour(points))
    }

    /// A contour whose last point is joined to its first. It is hollow, so it can hold a gas.
    #[staticmethod]
    fn closed_contour(py: Python, points: &Object) -> Result<Self> {
        let points = numbers::points::<DVec2>("points", points)?;
        built(py, || prall::Shape::closed_contour(points))
    }

    /// Triangles without thickness, solid from both sides, in 3D. Each is three indices into `vertices`.
    #[staticmethod]
    fn mesh(py: Python, vertices: &Object, triangles: &Object) -> Result<Self> {
        let (vertices, indices) =
            (numbers::points::<DVec3>("vertices", vertices)?, integers("triangles", triangles)?);
        let [_, 3] = indices.shape[..] else { return Err(indices.wrong_shape("rows of 3 indices")) };
        let index = |&index: &i64| {
            u32::try_from(index).map_err(|_| invalid("triangles", format!("has the index {index}")))
        };
        let indices = indices.data.iter().map(index).collect::<Result<Vec<_>>>()?;
        built(py, || prall::Shape::mesh(vertices, indices.as_chunks().0.iter().copied()))
    }

    /// Terrain without thickness and with y up. In 2D `heights[i]` is at x = i * spacing. In 3D
    /// `heights[row][column]` is at x = column * spacing, z = row * spacing.
    #[staticmethod]
    fn heightfield(py: Python, heights: &Object, spacing: f64) -> Result<Self> {
        let heights = floats("heights", heights)?;
        match heights.shape[..] {
            [_] => built(py, || prall::Shape::<D2>::heightfield(heights.data, spacing)),
            [_, columns] if columns > 0 => {
                let rows = heights.data.chunks(columns).map(|row| row.iter().copied());
                built(py, || prall::Shape::<D3>::heightfield(rows, spacing))
            }
            _ => Err(heights.wrong_shape("a row of heights for 2D, or a grid of them for 3D")),
        }
    }

    /// Several shapes as one, from pairs of a pose (or a position) and a shape. Hits name a part by its place.
    #[staticmethod]
    fn compound(py: Python, parts: &Object) -> Result<Self> {
        let pair = |part: Object<'_>| -> Result<(Py<PyAny>, Py<Self>)> {
            part.extract().map_err(|_: PyErr| wrong_type("parts", "made of tuples (pose, shape)", &part))
        };
        let parts = parts.try_iter()?.map(|part| pair(part?)).collect::<Result<Vec<_>>>()?;
        let first = parts.first().ok_or_else(|| invalid("parts", "must not be empty"))?;
        in_dimensions!(pose_dimensions("parts", first.0.bind(py))?, {
            let parts = parts.iter().map(|(place, shape)| {
                Ok((pose::<D>("parts", place.bind(py))?, shape.get().in_dimension("parts")?.clone()))
            });
            let parts = parts.collect::<Result<Vec<_>>>()?;
            built(py, || prall::Shape::compound(parts))
        })
    }

    /// The shape stretched about its origin by one factor per axis. A negative factor mirrors.
    fn scaled(&self, py: Python, scale: &Object) -> Result<Self> {
        in_dimensions!(dimensions_of("scale", scale)?, {
            let (shape, scale) = (self.in_dimension::<D>("shape")?, one::<Vector>("scale", scale)?);
            built(py, || shape.scaled(scale))
        })
    }

    /// The walls of an OBJ, STL, glTF, SVG, Tiled or LDtk file.
    ///
    /// `only` and `except_` choose parts by name, with * as a wildcard. `solid` fills an SVG's closed outlines.
    /// `cells` makes tiles without collision shapes solid. `root` is a folder in which the file may use absolute
    /// paths and keep glTF buffers.
    /// `fit` is "hull", "box" or "ball", for a solid around the geometry that can be dynamic.
    #[staticmethod]
    #[pyo3(signature = (path, *, only=None, except_=None, solid=false, cells=false, root=None, fit=None))]
    #[allow(clippy::too_many_arguments)]
    fn load(
        py: Python,
        path: PathBuf,
        only: Option<&Object>,
        except_: Option<&Object>,
        solid: bool,
        cells: bool,
        root: Option<PathBuf>,
        fit: Option<&Object>,
    ) -> Result<Self> {
        let fits = [("hull", Fit::Hull), ("box", Fit::Box), ("ball", Fit::Ball)];
        let fit = fit.map(|fit| word("fit", fit, &fits)).transpose()?;
        let options = Options::new()
            .only(names("only", only)?)
            .except(names("except_", except_)?)
            .solid(solid)
            .cells(cells);
        let options = root.into_iter().fold(options, Options::root);
        check_exists(py, &path)?;
        guarded(|| {
            let level = py.detach(|| import::load(&path, &options)).map_err(refusal)?;
            level.warnings.iter().try_for_each(|warning| warn(py, "UserWarning", warning))?;
            in_dimensions!(level.dimensions(), {
                let shape = py.detach(|| fit.map_or_else(|| level.shape(), |fit| level.fit(fit)));
                Ok(Self(D::erase(shape.map_err(refusal)?)))
            })
        })
    }
}
