//! What single parts of a body have of their own.

use serde::{Deserialize, Serialize};

use super::definition::check_tangential_restitution;
use super::{BodyDefinition, BodyState, Combine, Preset};
use crate::error::{self, Error};
use crate::math::{Dimension, IntoVector};
use crate::shape::Shape;
use crate::sort::Sort;

/// The properties in which one part differs from its body. Each method is that of [`Body`](crate::Body), for the part
/// alone. What is left out comes from the body.
///
/// ```
/// use prall::{Body, PartOptions, Pose, Preset, Shape, World2};
///
/// let shape = Shape::compound([
///     (Pose::IDENTITY, Shape::cuboid([0.5, 0.05])),
///     (Pose::at([0.6, 0.0]), Shape::cuboid([0.1, 0.2])),
///     (Pose::at([0.6, 0.0]), Shape::ball(0.4)),
/// ]);
/// let hammer = Body::dynamic(shape)
///     .material(Preset::Wood)
///     .part(1, PartOptions::new().material(Preset::Steel))
///     .part(2, PartOptions::new().sensor(true));
///
/// let mut world = World2::new();
/// let hammer = world.add(hammer)?;
/// assert!(world[hammer].centre().x > 0.5);
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
#[expect(missing_docs, reason = "each field is the body's of that name")]
pub struct PartOptions<D: Dimension> {
    pub density: Option<f64>,
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub combine: Option<Combine>,
    pub friction_combine: Option<Combine>,
    pub rolling_friction: Option<f64>,
    pub twist_friction: Option<f64>,
    pub tangential_restitution: Option<f64>,
    pub layers: Option<u64>,
    pub hits: Option<u64>,
    pub surface_velocity: Option<D::Vector>,
    /// A sensor part has no mass.
    pub sensor: bool,
}

macro_rules! setters {
    ($($field:ident: $value:ty),*) => {$(
        #[doc = concat!("See [`Body::", stringify!($field), "`](crate::Body::", stringify!($field), ").")]
        pub fn $field(self, $field: $value) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

impl<D: Dimension> PartOptions<D> {
    /// Those of a part that is like its body.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(density: f64, restitution: f64, friction: f64, combine: Combine, friction_combine: Combine);
    setters!(rolling_friction: f64, twist_friction: f64, tangential_restitution: f64);
    setters!(layers: u64, hits: u64, sensor: bool);

    /// See [`Body::surface_velocity`](crate::Body::surface_velocity).
    pub fn surface_velocity(self, velocity: impl IntoVector<D>) -> Self {
        Self { surface_velocity: Some(velocity.into_vector()), ..self }
    }

    /// See [`Body::material`](crate::Body::material).
    pub fn material(self, preset: Preset) -> Self {
        let mut body = BodyDefinition::<D>::DEFAULT;
        body.set_material(preset);
        let with_rules =
            Self { combine: body.options.combine, friction_combine: body.options.friction_combine, ..self };
        with_rules
            .density(body.density)
            .restitution(body.restitution)
            .friction(body.friction)
            .rolling_friction(body.options.rolling_friction)
    }

    fn check(&self) -> Result<(), Error> {
        self.density.map(|density| error::positive("density", density)).transpose()?;
        let coefficients = [
            ("restitution", self.restitution),
            ("friction", self.friction),
            ("rolling_friction", self.rolling_friction),
            ("twist_friction", self.twist_friction),
        ];
        for (name, value) in coefficients {
            value.map(|value| error::not_negative(name, value)).transpose()?;
        }
        self.surface_velocity
            .map(|velocity| error::finite_vector("surface_velocity", velocity))
            .transpose()?;
        self.tangential_restitution.map_or(Ok(()), check_tangential_restitution)
    }
}

pub(super) fn check_parts<D: Dimension>(
    parts: &[(u32, PartOptions<D>)],
    shape: &Shape<D>,
) -> Result<(), Error> {
    let Some(&(last, _)) = parts.last() else { return Ok(()) };
    if shape.as_ball().is_some() {
        return Err(Error::invalid("part", "cannot be given for a ball, which has no parts"));
    }
    if !parts.is_sorted_by(|a, b| a.0 < b.0) {
        return Err(Error::invalid("parts", "must be listed by rising number, each once"));
    }
    let greatest = shape.source_index(shape.part_count() - 1);
    if last > greatest {
        return Err(Error::invalid(
            "part",
            format!("is {last}, but the shape's parts go from 0 to {greatest}"),
        ));
    }
    parts.iter().try_for_each(|(number, part)| {
        part.check().map_err(|error| match error {
            Error::Invalid { name, reason } => Error::invalid(name, format!("{reason} (in part {number})")),
            other => other,
        })
    })
}

/// The options of the part with the user's number `source`.
pub(super) fn find<D: Dimension>(parts: &[(u32, PartOptions<D>)], source: u32) -> Option<&PartOptions<D>> {
    parts.binary_search_by_key(&source, |(number, _)| *number).ok().map(|place| &parts[place].1)
}

/// What decides whether a part meets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartFilter {
    pub is_sensor: bool,
    pub layers: u64,
    pub hits: u64,
}

impl PartFilter {
    fn with<D: Dimension>(self, own: Option<&PartOptions<D>>) -> Self {
        own.map_or(self, |own| Self {
            is_sensor: self.is_sensor || own.sensor,
            layers: own.layers.unwrap_or(self.layers),
            hits: own.hits.unwrap_or(self.hits),
        })
    }
}

/// The parts of a body whose filters differ, as one shape for each filter. Queries ask these.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Groups<D: Dimension> {
    /// That of the parts which state nothing.
    pub usual: PartFilter,
    /// The solid ones come first.
    pub shapes: Vec<(PartFilter, Shape<D>)>,
}

impl<D: Dimension> Groups<D> {
    /// None if no part has a filter of its own.
    pub(super) fn new(usual: PartFilter, parts: &[(u32, PartOptions<D>)], shape: &Shape<D>) -> Option<Self> {
        parts.iter().find(|(_, part)| part.sensor || part.layers.is_some() || part.hits.is_some())?;
        let filter_of = |source: u32| usual.with(find(parts, source));
        let mut filters: Vec<_> =
            (0..shape.part_count()).map(|part| filter_of(shape.source_index(part))).collect();
        filters.order();
        filters.dedup();
        let group = |filter| (filter, shape.only_parts(|source| filter_of(source) == filter));
        Some(Self { usual, shapes: filters.into_iter().map(group).collect() })
    }
}

impl<D: Dimension> BodyState<D> {
    /// `part` is the engine's index, as below.
    #[inline]
    pub(crate) fn part_options(&self, part: u32) -> Option<&PartOptions<D>> {
        let parts = &self.options.as_ref()?.parts;
        if parts.is_empty() { None } else { find(parts, self.shape.source_index(part)) }
    }

    #[inline(always)]
    pub(crate) fn groups(&self) -> Option<&Groups<D>> {
        self.options.as_ref()?.groups.as_deref()
    }

    /// That of the parts which state nothing. The fields `layers` and `hits` have those of all parts together.
    #[inline]
    pub(crate) fn filter(&self) -> PartFilter {
        let whole = PartFilter { is_sensor: self.is_sensor(), layers: self.layers, hits: self.hits };
        self.groups().map_or(whole, |groups| groups.usual)
    }

    #[inline]
    pub(crate) fn part_filter(&self, part: u32) -> PartFilter {
        self.filter().with(self.part_options(part))
    }

    #[inline]
    pub(crate) fn has_sensor_parts(&self) -> bool {
        self.groups().is_some_and(|groups| groups.shapes.last().is_some_and(|(filter, _)| filter.is_sensor))
    }

    /// The shape without its sensor parts, unless that leaves several groups or none.
    pub(crate) fn solid_shape(&self) -> &Shape<D> {
        match self.groups().map(|groups| &groups.shapes[..]) {
            Some([(first, shape), others @ ..])
                if !first.is_sensor && others.iter().all(|(filter, _)| filter.is_sensor) =>
            {
                shape
            }
            _ => &self.shape,
        }
    }

    pub(crate) fn set_layers(&mut self, layers: u64, hits: u64) {
        let usual = PartFilter { is_sensor: self.is_sensor(), layers, hits };
        (self.layers, self.hits) = (layers, hits);
        if let Some(groups) = Groups::new(usual, &self.options().parts, &self.shape) {
            let filters = groups.shapes.iter().map(|(filter, _)| filter);
            (self.layers, self.hits) =
                filters.fold((0, 0), |all, filter| (all.0 | filter.layers, all.1 | filter.hits));
            self.extras_mut().groups = Some(Box::new(groups));
        }
    }
}
