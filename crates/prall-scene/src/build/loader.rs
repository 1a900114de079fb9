//! From a shape's data to the engine's shape.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use prall::glam::DVec3;
use prall::{Dimension, Geometry, Pose, Shape, Vector};

use super::dimension::{SceneDimension, points, pose, vector, vector_or_zero};
use super::level::{self, Plan};
use crate::document::Field;
use crate::error::{Error, Within};
use crate::import::{self, Level, Options, Resolve};
use crate::origin::Origin;
use crate::{BodySpec, LevelSpec, OneOrMany, PartOptionsSpec, PartSpec, Scene, ShapeKind, ShapeSpec};

/// How many different shapes are remembered, so that an endless stream of questions needs bounded memory.
const REMEMBERED: usize = 1 << 14;

/// Makes shapes from their data. Equal shapes are shared, and a file is read once.
#[derive(Debug, Default)]
pub struct Loader<D: SceneDimension> {
    origin: Origin,
    /// By the shape's text, which tells every bit.
    shapes: HashMap<Vec<u8>, Shape<D>>,
    levels: HashMap<(PathBuf, Options), Arc<Level>>,
    /// By the level's text.
    plans: HashMap<Vec<u8>, Arc<Plan<D>>>,
    files: Vec<PathBuf>,
    missing: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// A body's shape, place and motion, as the engine's values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placed<D: SceneDimension> {
    /// Valid.
    pub shape: Shape<D>,
    /// Of the shape's own origin.
    pub pose: Pose<D>,
    /// Of the shape's own origin.
    pub velocity: D::Vector,
    /// Radians per time.
    pub spin: D::Spin,
}

impl<D: SceneDimension> Loader<D> {
    /// A loader that finds files where `scene` does. The default one looks in the working directory.
    pub fn new(scene: &Scene) -> Self {
        Self { origin: scene.origin.clone(), ..Self::default() }
    }

    /// The geometric keys of a body.
    #[doc(hidden)]
    pub fn place(&mut self, body: &BodySpec) -> Result<Placed<D>, Error> {
        Ok(Placed {
            shape: self.shape(&body.shape).under("shape")?,
            pose: pose(&body.position, &body.rotation)?,
            velocity: vector_or_zero::<D>("velocity", &body.velocity)?,
            spin: body.spin.as_ref().map(D::spin).transpose().under("spin")?.unwrap_or_default(),
        })
    }

    /// The engine's shape, which is valid.
    pub fn shape(&mut self, spec: &ShapeSpec) -> Result<Shape<D>, Error> {
        if matches!(spec.kind, ShapeKind::Ball { .. }) && !spec.hollow && spec.scale.is_none() {
            return self.make(spec);
        }
        let key = serde_json::to_vec(&spec.write()).expect("every key is text");
        if let Some(shape) = self.shapes.get(&key) {
            return Ok(shape.clone());
        }
        let shape = self.make(spec)?;
        if self.shapes.len() == REMEMBERED {
            self.shapes.clear();
        }
        self.shapes.insert(key, shape.clone());
        Ok(shape)
    }

    /// What the importer found for a `file` shape; `None` for any other.
    pub fn level(&mut self, spec: &ShapeSpec) -> Result<Option<Arc<Level>>, Error> {
        let ShapeKind::File { path, only, except, solid, cells, root, .. } = &spec.kind else {
            return Ok(None);
        };
        let options = Options::new().only(only).except(except).solid(*solid).cells(*cells);
        let key = (self.origin.resolve(path), self.rooted(options, root));
        if let Some(level) = self.levels.get(&key) {
            return Ok(Some(level.clone()));
        }
        let (path, options) = &key;
        let level = self.import(path, |bytes, resolve| import::whole(path, bytes, options, resolve))?;
        self.warn(path, &level.warnings);
        Ok(Some(self.levels.entry(key).or_insert(Arc::new(level)).clone()))
    }

    /// The bodies of a level.
    pub(super) fn plan(&mut self, spec: &LevelSpec) -> Result<Arc<Plan<D>>, Error> {
        let key = serde_json::to_vec(&spec.write()).expect("every key is text");
        if let Some(plan) = self.plans.get(&key) {
            return Ok(plan.clone());
        }
        let (path, options) =
            (self.origin.resolve(&spec.path), self.rooted(level::options(spec)?, &spec.root));
        let plan = Plan::new(
            spec,
            self.import(&path, |bytes, resolve| import::divided(&path, bytes, &options, resolve))?,
        )?;
        self.warn(&path, &plan.warnings);
        Ok(self.plans.entry(key).or_insert(Arc::new(plan)).clone())
    }

    fn rooted(&self, options: Options, root: &Option<String>) -> Options {
        root.iter().fold(options, |options, root| options.root(self.origin.resolve(root)))
    }

    fn import<T>(
        &mut self,
        path: &Path,
        parse: impl FnOnce(&[u8], &mut Resolve) -> Result<T, import::Error>,
    ) -> Result<T, Error> {
        let mut read = |path: &Path, within: &[PathBuf]| {
            self.files.push(path.to_owned());
            // A browser has no file system at all.
            let is_missing = |error: &io::Error| {
                matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::Unsupported)
            };
            self.origin
                .read(path, within)
                .inspect_err(|error| self.missing.extend(is_missing(error).then(|| path.to_owned())))
        };
        let bytes =
            read(path, &[]).map_err(|error| Error::unreadable(&format!("{}: ", path.display()), &error));
        parse(&bytes.under("path")?, &mut read).map_err(Error::new).under("path")
    }

    fn warn(&mut self, path: &Path, warnings: &[String]) {
        self.warnings.extend(warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
    }

    /// Every geometry file and side file that was read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Those of the [`files`](Self::files) that were not found.
    #[doc(hidden)]
    pub fn missing(&self) -> &[PathBuf] {
        &self.missing
    }

    /// What the importers left out or assumed since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub(super) fn has_read_drawings(&self) -> bool {
        D::AXES == 2 && !(self.levels.is_empty() && self.plans.is_empty())
    }

    fn make(&mut self, spec: &ShapeSpec) -> Result<Shape<D>, Error> {
        let shape = match &spec.kind {
            ShapeKind::Ball { radius } if spec.hollow => Shape::hollow_ball(*radius),
            &ShapeKind::Cylinder { radius, half_length } if spec.hollow => {
                Shape::from_geometry(Geometry::HollowCylinder { radius, half_length })
            }
            _ if spec.hollow => return Err(Error::key("hollow", "is only for a ball or a cylinder")),
            &ShapeKind::Arc { radius, angles } => Shape::from_geometry(Geometry::Arc { radius, angles }),
            ShapeKind::Ball { radius } => Shape::ball(*radius),
            ShapeKind::Box { half_extents } => {
                Shape::cuboid(vector::<D>(half_extents).under("half_extents")?)
            }
            ShapeKind::Capsule { radius, half_length } => Shape::capsule(*radius, *half_length),
            ShapeKind::Hull { points: corners } => Shape::hull(points::<D>(corners)?),
            ShapeKind::Plane { normal } => Shape::plane(vector::<D>(normal).under("normal")?),
            &ShapeKind::Cylinder { radius, half_length } => {
                Shape::from_geometry(Geometry::Cylinder { radius, half_length })
            }
            ShapeKind::Polygon { points } => {
                Shape::from_geometry(Geometry::Polygon { points: vectors(points) })
            }
            ShapeKind::Contour { points, closed } => {
                Shape::from_geometry(Geometry::Contour { points: vectors(points), closed: *closed })
            }
            ShapeKind::Mesh { vertices, triangles } => Shape::from_geometry(Geometry::Mesh {
                vertices: vectors(vertices),
                triangles: triangles.clone(),
            }),
            ShapeKind::Heightfield { heights, spacing } => heightfield(heights, spacing.as_slice())?,
            ShapeKind::Compound { parts } => {
                let parts =
                    parts.iter().enumerate().map(|(index, part)| self.part(part).in_item(index, None));
                Shape::compound(parts.collect::<Result<Vec<_>, _>>().under("parts")?)
            }
            ShapeKind::File { path, fit, .. } => {
                let level = self.level(spec)?.expect("the shape is a file");
                if level.dimensions() != D::AXES {
                    let reason = format!(
                        "is {path:?}, a {}D file, but `dimensions` is {}",
                        level.dimensions(),
                        D::AXES
                    );
                    return Err(Error::key("path", reason));
                }
                let shape = fit.map_or_else(|| level.shape(), |fit| level.fit(fit));
                shape.map_err(|error| Error::new(format!("{path}: {error}"))).under("path")?
            }
        };
        let shape = match &spec.scale {
            None => shape,
            Some(OneOrMany::One(factor)) => shape.scaled(D::Vector::splat(*factor)),
            Some(OneOrMany::Many(factors)) => shape.scaled(vector::<D>(factors).under("scale")?),
        };
        match shape.validate() {
            // The key `shape` is on the way here already.
            Err(prall::Error::Invalid { name: "shape", reason, .. }) => Err(Error::value(reason)),
            Err(error) => Err(error.into()),
            Ok(()) => Ok(shape),
        }
    }

    fn part(&mut self, part: &PartSpec) -> Result<(Pose<D>, Shape<D>), Error> {
        if part.shape.parts().iter().any(|inner| inner.options != PartOptionsSpec::default()) {
            return Err(Error::key(
                "shape",
                "has parts with keys of their own, which only the parts of the outermost compound may have",
            ));
        }
        Ok((pose(&part.position, &part.rotation)?, self.shape(&part.shape).under("shape")?))
    }
}

/// Points of a shape that exists in one dimension only. In the other, the engine refuses the shape.
fn vectors<V: Vector, const N: usize>(points: &[[f64; N]]) -> Vec<V> {
    points.iter().map(|point| V::from_fn(|axis| point.get(axis).copied().unwrap_or(0.0))).collect()
}

fn heightfield<D: Dimension>(heights: &[OneOrMany<f64>], spacing: &[f64]) -> Result<Shape<D>, Error> {
    let is_flat = D::AXES == 2;
    if let Some(index) = heights.iter().position(|item| matches!(item, OneOrMany::One(_)) != is_flat) {
        let reason = if is_flat { "must be a number in 2D" } else { "must be a row of heights in 3D" };
        return Err(Error::value(reason).in_item(index, None).under("heights"));
    }
    let rows: Vec<_> = heights.iter().map(|row| row.as_slice().to_vec()).collect();
    let rows = if is_flat { vec![rows.concat()] } else { rows };
    match *spacing {
        [spacing] => Ok(Shape::from_geometry(Geometry::Heightfield { rows, spacing })),
        [x, z] if !is_flat && x > 0.0 && z > 0.0 => {
            let unit = Shape::from_geometry(Geometry::Heightfield { rows, spacing: 1.0 });
            Ok(unit.scaled(D::Vector::from_3d(DVec3::new(x, 1.0, z))))
        }
        _ => Err(Error::key("spacing", "must be a positive number, or in 3D one for x and one for z")),
    }
}
