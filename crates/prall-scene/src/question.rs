//! The questions that `prall query` reads.

use prall::Dimension;

use crate::build::Placed;
use crate::build::dimension::vector;
use crate::document::Syntax;
use crate::document::declare::*;
use crate::error::Within;
use crate::{BodySpec, Loader, OneOrMany, RotationSpec, SceneDimension, ShapeKind, ShapeSpec};

tagged! {
    /// A geometric question. Without `b`, it is put to a scene.
    #[non_exhaustive]
    pub enum Question by "query" {
        /// How far apart two shapes are, or how deep they overlap.
        Distance as "distance" {
            /// The first shape.
            a: BodySpec,
            /// The second shape.
            b: Option<BodySpec> = None,
        },
        /// When two shapes that move by their `velocity` and `spin` begin to overlap.
        Cast as "cast" {
            /// The first shape.
            a: BodySpec,
            /// The second shape.
            b: Option<BodySpec> = None,
            /// How long they move; not negative. Default: 1.
            time: f64 = 1.0,
        },
        /// Where a ray first meets a shape.
        Ray as "ray" {
            /// Where it starts.
            origin: Vec<f64>,
            /// Not zero. Times are in lengths of it.
            direction: Vec<f64>,
            /// The shape.
            b: Option<BodySpec> = None,
            /// Where it ends; not negative. Default: never.
            time: Option<f64> = None,
        },
        /// Where a character ends up that moves and slides along what it hits.
        Slide as "slide" {
            /// The character.
            a: BodySpec,
            /// The move that it wants to make.
            by: Vec<f64>,
            /// The gap to keep, along the normal. Default: 0.
            skin: f64 = 0.0,
            /// The highest step to climb. Default: 0.
            step_height: f64 = 0.0,
            /// How far down to follow the ground. Default: 0.
            snap: f64 = 0.0,
            /// Default: along y.
            up: Option<Vec<f64>> = None,
            /// The steepest ground, in radians. Default: π/4.
            max_slope: Option<f64> = None,
        },
        /// Which sectors a ball reaches into.
        Sector as "sector" {
            /// Its centre.
            point: Vec<f64>,
            /// Not negative. Default: 0.
            radius: f64 = 0.0,
        },
    }
}

impl Question {
    /// Reads one JSON object.
    pub fn parse(text: &str) -> Result<Self, Error> {
        match Syntax::Json.parse(text).map_err(Error::without_place)? {
            table @ Value::Table(_) => Table::read(&table),
            _ => Err(Error::new("a question must be an object, such as {\"query\": \"ray\", ...}")),
        }
    }

    /// 2 or 3, by the first vector or shape that tells; 2 if none does.
    pub fn dimensions(&self) -> usize {
        let told = match self {
            Self::Distance { a, b } | Self::Cast { a, b, .. } => of_body(a).or_else(|| of_body(b.as_ref()?)),
            Self::Ray { origin: vector, .. }
            | Self::Slide { by: vector, .. }
            | Self::Sector { point: vector, .. } => Some(vector.len()),
        };
        told.unwrap_or(2).clamp(2, 3)
    }

    /// The engine's vector for the numbers under one of a question's keys.
    pub fn vector<D: Dimension>(key: &str, numbers: &[f64]) -> Result<D::Vector, Error> {
        vector::<D>(numbers).under(key)
    }

    /// The engine's values for the body under one of a question's keys.
    pub fn body<D: SceneDimension>(
        key: &str,
        body: &BodySpec,
        loader: &mut Loader<D>,
    ) -> Result<Placed<D>, Error> {
        loader.place(body).under(key)
    }
}

fn of_body(body: &BodySpec) -> Option<usize> {
    let by_rotation = body.rotation.as_ref().map(|rotation| match rotation {
        RotationSpec::Angle(_) | RotationSpec::Degrees { axis: None, .. } => 2,
        _ => 3,
    });
    let by_spin = body.spin.as_ref().map(|spin| spin.as_slice().len());
    let by_vector = body.position.as_ref().or(body.velocity.as_ref()).map(Vec::len);
    by_vector.or_else(|| of_shape(&body.shape)).or(by_rotation).or(by_spin)
}

fn of_shape(shape: &ShapeSpec) -> Option<usize> {
    let by_kind = match &shape.kind {
        ShapeKind::Ball { .. } | ShapeKind::Capsule { .. } => None,
        ShapeKind::Box { half_extents: vector } | ShapeKind::Plane { normal: vector } => Some(vector.len()),
        ShapeKind::Hull { points } => points.first().map(Vec::len),
        ShapeKind::Arc { .. } | ShapeKind::Polygon { .. } | ShapeKind::Contour { .. } => Some(2),
        ShapeKind::Cylinder { .. } | ShapeKind::Mesh { .. } => Some(3),
        ShapeKind::Heightfield { heights, .. } => {
            heights.first().map(|row| 2 + matches!(row, OneOrMany::Many(_)) as usize)
        }
        ShapeKind::Compound { parts } => parts
            .iter()
            .find_map(|part| part.position.as_ref().map(Vec::len).or_else(|| of_shape(&part.shape))),
        ShapeKind::File { path, .. } => {
            crate::import::Format::from_path(path).map(|format| format.dimensions())
        }
    };
    by_kind.or(if let Some(OneOrMany::Many(factors)) = &shape.scale { Some(factors.len()) } else { None })
}
