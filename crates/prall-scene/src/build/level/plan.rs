//! From a level's file to its bodies, placed in the scene and not yet named.

use prall::glam::DMat3;
use prall::{D3, JointKind, Motion, Pose, Shape, Vector};

use super::keys;
use crate::build::dimension::{pose, vector, vector_or_zero};
use crate::build::{Placed, SceneDimension};
use crate::document::Field;
use crate::error::{Error, Within, shortened};
use crate::import::{Content, Divided, Format, Join, Marker, Mesh, Options, Piece, Properties, Rule, limits};
use crate::{BodySpec, JointSpec, LevelSpec, OneOrMany, RuleSpec, inspect};

/// How many warnings the bodies of one level may add.
const MOST_WARNINGS: usize = 20;
/// A closed mesh whose volume is within this share of its hull's is convex but for round-off.
const CONVEX: f64 = 1e-4;

#[derive(Debug)]
pub(crate) struct Plan<D: SceneDimension> {
    pub format: Format,
    pub names: Vec<String>,
    pub groups: Vec<String>,
    pub bodies: Vec<Planned<D>>,
    pub joints: Vec<Join>,
    pub markers: Vec<Marker>,
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Planned<D: SceneDimension> {
    /// Its name need not be unique yet, and `placed` stands for its geometric keys.
    pub spec: BodySpec,
    pub placed: Placed<D>,
    pub class: String,
    pub properties: Properties,
}

/// The importer's options, but for `root`.
pub(crate) fn options(level: &LevelSpec) -> Result<Options, Error> {
    if level.rules.len() > limits::RULES {
        return Err(Error::key("rule", format!("has more than the limit of {} entries", limits::RULES)));
    }
    let mut options =
        Options::new().only(&level.only).except(&level.except).solid(level.solid).cells(level.cells);
    for (index, rule) in level.rules.iter().enumerate() {
        // A rule from Rust has not been through the reader.
        let RuleSpec { names, keys } = RuleSpec::read(&rule.write()).in_item(index, None).under("rule")?;
        options.rules.push(Rule { names: names.map_or(Vec::new(), |names| names.as_slice().to_vec()), keys });
    }
    Ok(options)
}

/// From the file's coordinates to the scene's.
struct Frame<D: SceneDimension> {
    pose: Pose<D>,
    scale: D::Vector,
}

impl<D: SceneDimension> Plan<D> {
    pub(crate) fn new(level: &LevelSpec, file: Divided) -> Result<Self, Error> {
        let Divided { format, pieces, mut joints, names, groups, mut markers, mut warnings } = file;
        if format.dimensions() != D::AXES {
            let reason = format!(
                "is {:?}, a {}D file, but `dimensions` is {}",
                level.path,
                format.dimensions(),
                D::AXES
            );
            return Err(Error::key("path", reason));
        }
        let frame = Frame::<D>::new(level)?;
        for Marker { position, .. } in &mut markers {
            *position = frame.point(D::Vector::from_fn(|axis| position[axis])).components().to_vec();
        }
        joints.iter_mut().try_for_each(|join| frame.place_joint(&mut join.spec))?;
        let file_name = level.path.rsplit(['/', '\\']).next().unwrap_or_default();
        let (most, mut bodies) = (warnings.len() + MOST_WARNINGS, Vec::new());
        for piece in pieces {
            let name = if piece.kind.name.is_empty() { file_name } else { &piece.kind.name };
            let warn = |warning| {
                let warning = match warnings.len().cmp(&most) {
                    std::cmp::Ordering::Less => format!("body {:?}: {warning}", shortened(name)),
                    std::cmp::Ordering::Equal => "further warnings about bodies are left out".to_owned(),
                    std::cmp::Ordering::Greater => return,
                };
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            };
            bodies.push(frame.body(&piece, name, &level.rules, warn).map_err(|error| of_body(name, error))?);
        }
        Ok(Self { format, names, groups, bodies, joints, markers, warnings })
    }
}

/// An error about the keys of a body that has no place in the scene's text.
pub(super) fn of_body(name: &str, error: Error) -> Error {
    Error::new(format!("body {:?}: {error}", shortened(name)))
}

impl<D: SceneDimension> Frame<D> {
    fn new(level: &LevelSpec) -> Result<Self, Error> {
        let scale = match &level.scale {
            None => D::Vector::splat(1.0),
            Some(OneOrMany::One(factor)) => D::Vector::splat(*factor),
            Some(OneOrMany::Many(factors)) => vector::<D>(factors).under("scale")?,
        };
        Shape::<D>::cuboid(D::Vector::splat(1.0)).scaled(scale).validate()?;
        Ok(Self { pose: pose(&level.position, &level.rotation)?, scale })
    }

    fn point(&self, point: D::Vector) -> D::Vector {
        self.pose.transform_point(point * self.scale)
    }

    /// A mirror reverses the spin about the axes that lie in it.
    fn spin(&self, in_file: &OneOrMany<f64>) -> Result<D::Spin, Error> {
        D::spin(in_file)?;
        let signs = D::Vector::from_fn(|axis| self.scale[axis].signum());
        let sense: f64 = signs.components().iter().product();
        D::spin(&match in_file {
            OneOrMany::One(spin) => OneOrMany::One(spin * sense),
            OneOrMany::Many(axis) => OneOrMany::Many(
                self.pose.transform_vector(vector::<D>(axis)? * signs * sense).components().to_vec(),
            ),
        })
    }

    /// Travel stretches along its axis, and a turn keeps its sense among the bodies, also under a mirror.
    fn place_joint(&self, spec: &mut JointSpec) -> Result<(), Error> {
        let signs = D::Vector::from_fn(|axis| self.scale[axis].signum());
        let about = signs * signs.components().iter().product::<f64>();
        let slides = matches!(spec.kind, JointKind::Slider | JointKind::Wheel);
        let along = if slides {
            vector_or_zero::<D>("axis", &spec.axis)?
        } else {
            vector_or_zero::<D>("anchor_a", &spec.anchor_a)?
                - vector_or_zero::<D>("anchor_b", &spec.anchor_b)?
        };
        let stretch = (along.try_normalize().unwrap_or(D::Vector::unit(0)) * self.scale).length();
        spec.length = spec.length.map(|length| length * stretch);
        if slides {
            let limits = spec.limits.iter_mut().flatten();
            let speed = spec.motor.iter_mut().filter(|_| spec.axle.is_none()).map(|motor| &mut motor.speed);
            for travel in limits.chain(speed).chain(spec.spring.iter_mut().map(|spring| &mut spring.rest)) {
                *travel = (*travel * stretch).clamp(-Join::ENDLESS, Join::ENDLESS);
            }
        }
        for point in [&mut spec.anchor, &mut spec.anchor_a, &mut spec.anchor_b].into_iter().flatten() {
            *point = self.point(vector::<D>(point)?).components().to_vec();
        }
        let directions = [(&mut spec.axis, if slides { self.scale } else { about }), (&mut spec.axle, about)];
        for (direction, factors) in directions {
            if let Some(direction) = direction {
                *direction =
                    self.pose.transform_vector(vector::<D>(direction)? * factors).components().to_vec();
            }
        }
        Ok(())
    }

    /// Of the same mass, stretched.
    fn inertia(&self, in_file: &OneOrMany<OneOrMany<f64>>) -> Result<OneOrMany<OneOrMany<f64>>, Error> {
        D::inertia(in_file)?;
        if let OneOrMany::One(OneOrMany::One(moment)) = in_file {
            return Ok(OneOrMany::One(OneOrMany::One(moment * self.scale.length_squared() / 2.0)));
        }
        // The second moments of the mass stretch as its points do, and the tensor follows from them.
        let trace = |matrix: DMat3| DMat3::IDENTITY * matrix.diagonal().element_sum();
        let (tensor, scale) = (D3::inertia(in_file)?, DMat3::from_diagonal(self.scale.to_3d()));
        let moments = scale * (trace(tensor) * 0.5 - tensor) * scale;
        Ok(OneOrMany::Many(
            (trace(moments) - moments).to_cols_array_2d().map(|row| OneOrMany::Many(row.into())).into(),
        ))
    }

    fn body(
        &self,
        piece: &Piece,
        name: &str,
        rules: &[RuleSpec],
        mut warn: impl FnMut(String),
    ) -> Result<Planned<D>, Error> {
        let mut spec = BodySpec { name: Some(name.to_owned()), ..keys::body::<D>(piece, rules, &mut warn)? };
        let filled = match &piece.content {
            Content::Mesh(mesh) if !mesh.triangles.is_empty() => filled(mesh, &spec, warn),
            _ => None,
        };
        let shape = filled.as_ref().unwrap_or(&piece.content).shape::<D>(piece.origin).map_err(Error::new)?;
        let shape = if self.scale == D::Vector::splat(1.0) { shape } else { shape.scaled(self.scale) };

        if let Some(direction) = &mut spec.one_way {
            *direction = (vector::<D>(direction).under("one_way")? / self.scale).components().to_vec();
        }
        for (key, numbers) in
            [("centre_of_mass", &mut spec.centre_of_mass), ("surface_velocity", &mut spec.surface_velocity)]
        {
            if let Some(numbers) = numbers {
                *numbers = (vector::<D>(numbers).under(key)? * self.scale).components().to_vec();
            }
        }
        if let Some(inertia) = spec.inertia.as_mut().filter(|_| self.scale != D::Vector::splat(1.0)) {
            *inertia = self.inertia(inertia).under("inertia")?;
        }
        let velocity =
            self.pose.transform_vector(vector_or_zero::<D>("velocity", &spec.velocity)? * self.scale);
        let spin =
            spec.spin.as_ref().map(|spin| self.spin(spin)).transpose().under("spin")?.unwrap_or_default();
        let pose = Pose { position: self.point(D::Vector::from_3d(piece.origin)), ..self.pose };
        Ok(Planned {
            spec,
            placed: Placed { shape, pose, velocity, spin },
            class: piece.kind.class.to_string(),
            properties: Properties::clone(&piece.kind.properties),
        })
    }
}

/// Triangles have no inside, which a dynamic body needs for its mass and a sensor to notice what is within it.
fn filled(mesh: &Mesh, spec: &BodySpec, mut warn: impl FnMut(String)) -> Option<Content> {
    let is_dynamic = spec.motion == Some(Motion::Dynamic);
    if !(is_dynamic || spec.sensor) {
        return None;
    }
    let hull = Shape::<D3>::hull(mesh.vertices.iter().copied());
    let cones = mesh.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize] - mesh.vertices[0]);
        a.dot(b.cross(c)) / 6.0
    });
    let is_convex = (cones.sum::<f64>().abs() - hull.volume()).abs() <= CONVEX * hull.volume();
    match (is_convex, is_dynamic) {
        (true, _) => {}
        // The engine fills it.
        (false, true)
            if mesh.solids.is_empty() && inspect::mesh(&mesh.vertices, &mesh.triangles).watertight =>
        {
            return None;
        }
        (false, true) => {
            warn("its mesh is not one watertight surface, so its convex hull stands in".to_owned())
        }
        (false, false) => {
            warn("its mesh is concave or open, so it senses only what touches the surface".to_owned());
            return None;
        }
    }
    Some(Content::Mesh(mesh.with_solid_for_triangles(hull)))
}
