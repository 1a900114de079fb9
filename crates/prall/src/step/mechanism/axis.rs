//! What acts on a row that a joint leaves free, and the law that this makes for each kind of solve.

use super::law::Law;
use crate::joint::{Coordinates, JointKind, JointSettings, Motor};
use crate::math::{Each, Vector, larger, smaller};
use crate::tolerance::{AT_LIMIT, SLOW};

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub block: usize,
    pub row: usize,
    /// The length that its tolerances are shares of; 1 for an angle.
    pub size: f64,
    pub limits: [f64; 2],
    pub restitution: f64,
    pub stiffness: f64,
    pub damping: f64,
    pub rest: f64,
    pub max_force: f64,
    pub friction: f64,
    pub motor: Motor,
    /// Its block has one bound for the length of its force or friction, of which this row has this share.
    pub share: Option<f64>,
    /// It lies across a distance. Nothing acts on it, but Newton's method notes here how tension resists a swing.
    /// Its `rest` is the joint's length.
    pub is_brace: bool,
    /// The impulse that motor and friction have given in advance, to impacts.
    pub debt: f64,
}

const UNLIMITED: [f64; 2] = Law::FREE.range;

impl Axis {
    pub fn idle(block: usize, row: usize, size: f64) -> Self {
        Self {
            block,
            row,
            size,
            limits: UNLIMITED,
            restitution: 0.0,
            stiffness: 0.0,
            damping: 0.0,
            rest: 0.0,
            max_force: f64::INFINITY,
            friction: 0.0,
            motor: Motor { speed: 0.0, max_force: 0.0 },
            share: None,
            is_brace: false,
            debt: 0.0,
        }
    }

    /// Whether a joint leaves this row of its coordinates free. A row that is only padding, as the second of a turn in
    /// the plane is, moves nothing and counts as locked.
    #[inline]
    pub fn is_free(kind: JointKind, coordinates: Coordinates, row: usize) -> bool {
        use JointKind::{Ball, Gear, Hinge, Rod, Spring, Wheel};
        match coordinates {
            _ if kind == Gear => false,
            Coordinates::Point => kind == Spring,
            Coordinates::Rail => row == 0,
            Coordinates::Distance => row > 0 || kind != Rod,
            Coordinates::Turn => kind == Ball || (row == 0 && matches!(kind, Hinge | Wheel)),
        }
    }

    /// What a joint makes of this idle row, which it leaves free.
    #[inline]
    pub fn of(self, kind: JointKind, coordinates: Coordinates, settings: &JointSettings) -> Self {
        use Coordinates::{Distance, Point, Turn};
        use JointKind::{Ball, Hinge, Rope, Slider, Wheel};
        let JointSettings { restitution, stiffness, damping, rest, friction, .. } = *settings;
        let (motor, max_force) =
            (settings.motor.unwrap_or(self.motor), settings.max_force.unwrap_or(f64::INFINITY));
        let limits = settings.limits.or(settings.twist).unwrap_or(UNLIMITED);
        let sprung = Self { limits, restitution, stiffness, damping, rest, max_force, ..self };
        let cone = settings.cone.map_or(UNLIMITED, |cone| [-cone, cone]);
        match (kind, coordinates, self.row) {
            (_, Distance, 1..) => Self { is_brace: true, rest: settings.length, ..self },
            (_, Point, _) => Self { share: Some(1.0), ..sprung },
            (Hinge | Slider, ..) => Self { friction, motor, ..sprung },
            (Wheel, Turn, _) => Self { friction, motor, ..self },
            (Ball, _, 0) => Self { friction, share: Some(1.0), ..sprung },
            (Ball, ..) => Self { limits: cone, rest: 0.0, friction, share: Some(1.0), ..sprung },
            (Rope, ..) => Self { limits: [f64::NEG_INFINITY, 0.0], ..sprung },
            // A wheel's travel, and a spring's length.
            _ => sprung,
        }
    }

    #[inline]
    pub fn energy(&self, value: f64) -> f64 {
        0.5 * self.stiffness * (value - self.rest) * (value - self.rest)
    }

    pub fn is_lossy(&self) -> bool {
        self.damping > 0.0 || self.friction > 0.0 || self.motor.max_force > 0.0
    }

    /// A bound on the power of its motor, while the row as a whole has about this `force`.
    pub fn power(&self, value: f64, force: f64) -> f64 {
        let needed = force.abs()
            + self.stiffness * (value - self.rest).abs()
            + self.damping * self.motor.speed.abs()
            + self.friction;
        (2.0 * needed).min(self.motor.max_force) * self.motor.speed.abs()
    }

    /// Whether its motor has still a way to go.
    pub fn is_running(&self, value: f64) -> bool {
        self.motor.max_force > 0.0
            && self.motor.speed != 0.0
            && self.room(value, self.motor.speed) > AT_LIMIT * self.size
    }

    /// The way to the limit that `rate` leads to.
    #[inline]
    pub fn room(&self, value: f64, rate: f64) -> f64 {
        if rate < 0.0 { value - self.limits[0] } else { self.limits[1] - value }
    }

    /// The rates at which it stays within its limits for `span`. Beyond one, it returns at up to `closing`.
    #[inline]
    pub fn range_over(&self, value: f64, span: f64, closing: f64) -> [f64; 2] {
        range_within(self.limits, value, span, closing)
    }

    /// The rates that it may have at this moment, if it `arrives` at that rate. `step` is the step's length.
    #[inline]
    pub fn range_at(&self, value: f64, arrives: f64, step: f64) -> [f64; 2] {
        let is_at = [-1.0, 1.0].each(|way| self.room(value, way) <= AT_LIMIT * self.size);
        let bounces = arrives.abs() * step > SLOW * self.size && is_at != [true; 2];
        let rebound = if bounces { -self.restitution * arrives } else { 0.0 };
        [
            if is_at[0] { rebound.max(0.0) } else { UNLIMITED[0] },
            if is_at[1] { rebound.min(0.0) } else { UNLIMITED[1] },
        ]
    }

    /// Whether it has lost energy in going from `first`, at `rate`, to a limit at `last`. Gliding along one costs none.
    pub fn loses_at_limit(&self, first: f64, rate: f64, last: f64, step: f64) -> bool {
        let way = (last - first).abs() + rate.abs() * step;
        way > 2.0 * AT_LIMIT * self.size && (self.restitution < 1.0 || rate.abs() * step <= SLOW * self.size)
    }

    /// What motor and friction can give within `span`.
    #[inline]
    pub fn drives(&self, span: f64) -> Law {
        let strength = self.motor.max_force + self.friction;
        let span = if self.debt > 0.0 { (span - self.debt / strength).max(0.0) } else { span };
        let friction = self.friction * self.share.unwrap_or(1.0) * span;
        Law { friction, motor: self.motor.max_force * span, speed: self.motor.speed, ..Law::FREE }
    }

    /// The law of one linear step of `span`, in which forces act for the time `acting`. `mobility` is the row's inverse
    /// effective mass. It has `arrived` at this rate when the `step` began.
    #[inline]
    pub fn linear_law(&self, value: f64, mobility: f64, arrived: f64, [acting, span, step]: [f64; 3]) -> Law {
        let mut range = self.range_over(value, span, 0.0);
        let bounces = self.restitution > 0.0 && self.limits[0] < self.limits[1];
        if bounces
            && arrived.abs() * step > SLOW * self.size
            && self.room(value, arrived) <= AT_LIMIT * self.size
        {
            range[usize::from(arrived > 0.0)] = -self.restitution * arrived;
            range = [range[0].min(range[1]), range[1]];
        }
        if self.is_passive() {
            return Law { range, ..Law::FREE };
        }
        // A soft spring is explicit, which loses no energy, and a stiff one implicit, which is stable.
        let hardness = mobility * self.stiffness * span * span;
        Law { range, ..self.forces(value, acting, span * hardness / (1.0 + hardness)) }
    }

    /// Divides a bound on the length of a block's force among its `axes`. The force is expected to be `wanted`, in
    /// units of that bound. Each row may have what the others leave.
    pub fn share_out<V: Vector>(axes: &mut [Self], wanted: V) {
        let squares = wanted * wanted / wanted.length_squared().max(1.0);
        let spare = (1.0 - wanted.length_squared()).max(0.0);
        for axis in axes {
            axis.share = Some(
                Some((spare + squares[axis.row]).sqrt()).filter(|share| share.is_finite()).unwrap_or(1.0),
            );
        }
    }

    /// Only its limits act on it.
    #[inline]
    pub fn is_passive(&self) -> bool {
        self.stiffness + self.damping + self.friction + self.motor.max_force == 0.0
    }

    /// What [`Self::drives`] gives, with the spring, whose force is taken where the row will be after the time `ahead`.
    #[inline]
    pub fn forces(&self, value: f64, span: f64, ahead: f64) -> Law {
        Law {
            push: -self.stiffness * (value - self.rest) * span,
            slope: (self.stiffness * ahead + self.damping) * span,
            cap: if self.max_force < f64::INFINITY {
                self.max_force * self.share.unwrap_or(1.0) * span
            } else {
                f64::INFINITY
            },
            ..self.drives(span)
        }
    }
}

/// See [`Axis::range_over`].
#[inline(always)]
pub(super) fn range_within([least, greatest]: [f64; 2], value: f64, span: f64, closing: f64) -> [f64; 2] {
    [smaller((least - value) / span, closing), larger((greatest - value) / span, -closing)]
}
