//! Bodies and swarms.

use prall::{BodyDefinition, Combine, D3, Lock, Motion, Preset};

use super::ShapeSpec;
use crate::document::OneOrMany;
use crate::document::declare::*;

/// The engine's defaults, which are the same in 2D.
const DEFAULT: BodyDefinition<D3> = BodyDefinition::DEFAULT;

/// The defaults of a body, which depend on its `material`.
trait Defaults {
    fn defaults(&self) -> BodyDefinition<D3>;
}

impl Defaults for Option<Preset> {
    fn defaults(&self) -> BodyDefinition<D3> {
        let mut body = DEFAULT;
        self.iter().for_each(|&preset| body.set_material(preset));
        body
    }
}

table! {
    /// One body of a scene.
    pub struct BodySpec as "body" {
        /// Unique in the scene. Default: `body_0`, `body_1` and so on, by its place in the list.
        name: Option<String> = None,
        /// Its geometry.
        shape: ShapeSpec,
        /// Default: fixed for a contour, mesh, plane, heightfield or file; else dynamic.
        motion: Option<Motion> = None,
        /// Of the shape's own origin. Default: zero.
        position: Option<Vec<f64>> = None,
        /// Default: none.
        rotation: Option<RotationSpec> = None,
        /// Of the shape's own origin, in length per time. Default: zero.
        velocity: Option<Vec<f64>> = None,
        /// Radians per time: counter-clockwise in 2D, a vector in world axes in 3D. Default: zero.
        spin: Option<OneOrMany<f64>> = None,
        /// A preset for density, restitution and friction, which other keys override. In Rust, use `set_material`.
        material: Option<Preset> = None,
        /// Positive. Give this or `density`.
        mass: Option<f64> = None,
        /// Mass per area or volume; positive. Default: 1.
        density: Option<f64> = None,
        /// In the body's frame. Default: that of the shape.
        centre_of_mass: Option<Vec<f64>> = None,
        /// About the centre of mass. 2D: a number. 3D: the moments about the body's axes, or the rows of the tensor.
        inertia: Option<OneOrMany<OneOrMany<f64>>> = None,
        /// The share of the closing speed that an impact gives back; not negative. Default: 1.
        restitution: f64 = material.defaults().restitution,
        /// Coulomb's coefficient; not negative. Default: 0.
        friction: f64 = material.defaults().friction,
        /// How a pair's restitutions combine. A body with a rule beats one without. Default: the smaller.
        combine: Option<Combine> = DEFAULT.options.combine,
        /// How a pair's frictions combine, as `combine`. Default: the larger.
        friction_combine: Option<Combine> = None,
        /// The share of the slip that a rough impact reverses, from 0 to 1. The larger of a pair applies. Default: 0.
        tangential_restitution: f64 = DEFAULT.options.tangential_restitution,
        /// In the body's frame. Its part along the surface moves what touches it, as a conveyor does. Default: zero.
        surface_velocity: Option<Vec<f64>> = None,
        /// The torque against rolling, over normal force × radius; not negative. Default: 0.
        rolling_friction: f64 = material.defaults().options.rolling_friction,
        /// The torque against spin about a contact's normal, over normal force × radius; not negative. Default: 0.
        twist_friction: f64 = DEFAULT.options.twist_friction,
        /// The rate at which velocity decays, per time; not negative. Default: 0.
        damping: f64 = DEFAULT.options.damping,
        /// The rate at which spin decays, per time; not negative. Default: 0.
        spin_damping: f64 = DEFAULT.options.spin_damping,
        /// A factor on gravity. Default: 1.
        gravity_scale: f64 = DEFAULT.options.gravity_scale,
        /// Whether the body never turns. Default: false.
        lock_rotation: bool = DEFAULT.lock_rotation,
        /// The axes of the world along which it does not move, and about which it does not turn. Default: none.
        lock: Lock = Lock::NONE,
        /// The names of the layers that it is on. Default: the layer `default`.
        layers: Option<Vec<String>> = None,
        /// The layers that it hits. A pair collides when each is on a layer that the other hits. Default: all.
        hits: Option<Vec<String>> = None,
        /// The name of a body that it passes through, such as its shooter, or a list of names.
        ignores: Option<OneOrMany<String>> = None,
        /// Whether it only reports entry and exit, and deflects nothing. Default: false.
        sensor: bool = DEFAULT.sensor,
        /// A direction. It blocks only bodies that arrive from that side, wholly outside it.
        one_way: Option<Vec<f64>> = None,
        /// The name of the only moving body that it meets.
        target: Option<String> = None,
        /// The name of its shooter. Of the moving bodies, it meets only those that the shooter's viewers see.
        aimed_by: Option<String> = None,
        /// Whether the rules in `exclusion` never skip its pairs. Default: false.
        exempt: bool = DEFAULT.options.exempt,
    }
}

words!(Motion { Fixed as "fixed", Kinematic as "kinematic", Dynamic as "dynamic" });
words!(Preset { Wood as "wood", Stone as "stone", Steel as "steel", Rubber as "rubber", Ice as "ice" });
words!(Combine { Min as "min", Max as "max", Mean as "mean", Product as "product" });

impl Field for Lock {
    fn read(value: &Value) -> Result<Self, Error> {
        let Value::List(words) = value else { return Err(value.is_not("a list of axes")) };
        let axis = |word: &Value| Ok(Self::NAMED[word.one_of(&Self::NAMED.map(|(name, _)| name))?].1);
        words.iter().try_fold(Self::NONE, |lock, word| axis(word).map(|axis| lock | axis))
    }

    fn write(&self) -> Value {
        Value::List(
            Self::NAMED
                .iter()
                .filter(|(_, axis)| self.contains(*axis))
                .map(|&(name, _)| name.into())
                .collect(),
        )
    }

    fn schema() -> Value {
        let words = Value::List(Self::NAMED.map(|(name, _)| name.into()).into());
        Value::table([("type", "array".into()), ("items", Value::table([("enum", words)]))])
    }
}

impl BodySpec {
    /// A body of this shape, with every other key at its default.
    pub fn new(shape: impl Into<ShapeSpec>) -> Self {
        Self { shape: shape.into(), ..Self::default() }
    }

    /// Sets `material`, and the keys that follow from it.
    pub fn set_material(&mut self, preset: Preset) {
        self.material = Some(preset);
        let body = self.material.defaults();
        (self.restitution, self.friction, self.rolling_friction) =
            (body.restitution, body.friction, body.options.rolling_friction);
    }

    /// The names in `ignores`.
    pub fn ignored(&self) -> &[String] {
        self.ignores.as_ref().map_or(&[], OneOrMany::as_slice)
    }

    /// `motion`, or its default for the shape.
    pub fn effective_motion(&self) -> Motion {
        self.motion.unwrap_or(if self.shape.is_scenery() { Motion::Fixed } else { Motion::Dynamic })
    }
}

table! {
    /// Equal bodies, placed at random inside a box so that they overlap nothing.
    pub struct SwarmSpec as "swarm" {
        /// How many bodies. A scene holds at most 5,000,000 in all.
        count: u64,
        /// The least corner of the box. The bodies start wholly inside it.
        min: Vec<f64>,
        /// The greatest corner. Where it equals `min` on an axis, that is every body's position on the axis.
        max: Vec<f64>,
        /// Length per time, in a random direction, on top of `velocity`; not negative. Default: 0.
        speed: f64 = 0.0,
        /// The same seed gives the same bits on every platform. Default: 0.
        seed: u64 = 0,
    }
    sharing {
        /// What each member is like. It has no `position`; its `name` gets the member's number.
        body: BodySpec,
    }
}

/// A rotation, in one of the ways that a file may give it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RotationSpec {
    /// 2D: radians, counter-clockwise.
    Angle(f64),
    /// 3D: `[x, y, z, w]`, of any length but zero.
    Quaternion([f64; 4]),
    /// An angle in degrees.
    Degrees {
        /// Counter-clockwise, seen from the tip of the axis.
        degrees: f64,
        /// Required in 3D and refused in 2D.
        axis: Option<[f64; 3]>,
    },
}

table! {
    pub(super) struct Degrees as "degrees" {
        /// Counter-clockwise, seen from the tip of the axis.
        degrees: f64,
        /// Required in 3D and refused in 2D.
        axis: Option<[f64; 3]> = None,
    }
}

impl Field for RotationSpec {
    fn read(value: &Value) -> Result<Self, Error> {
        match value {
            Value::Whole(_) | Value::Number(_) => Field::read(value).map(Self::Angle),
            Value::List(items) if items.len() == 4 => Field::read(value).map(Self::Quaternion),
            Value::Table(_) => {
                Degrees::read(value).map(|Degrees { degrees, axis }| Self::Degrees { degrees, axis })
            }
            _ => Err(value.is_not("an angle, a quaternion [x, y, z, w] or { degrees, axis }")),
        }
    }

    fn write(&self) -> Value {
        match *self {
            Self::Angle(angle) => angle.write(),
            Self::Quaternion(quaternion) => quaternion.write(),
            Self::Degrees { degrees, axis } => Degrees { degrees, axis }.write(),
        }
    }

    fn schema() -> Value {
        Value::table([("anyOf", Value::List(vec![f64::schema(), <[f64; 4]>::schema(), Degrees::schema()]))])
    }
}
