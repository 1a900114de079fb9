//! The two kinds of things that a mechanism is made of: links, and the ties between them.

use glam::DVec3;

use super::assembly::Gauge;
use super::damper::{Arm, Damper};
use super::system::Mobile;
use crate::body::{BodyState, Flags, Lock};
use crate::joint::{Coordinates, Frames, Jacobian, Reaction, Rows};
use crate::math::{Angular, Dimension, Each, Inertia, Pose, Rotation, Twist, Vector};

/// What a link stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Body(u32),
    /// The world's end of this joint.
    World(u32),
}

/// A body of a mechanism, or something that the mechanism hangs on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link<D: Dimension> {
    pub owner: Owner,
    /// Zero for what nothing can push.
    pub mass: f64,
    /// The radius of its bounding sphere.
    pub reach: f64,
    /// In the body's frame. Zero for what nothing can turn.
    own_inertia: D::Inertia,
    own_inverse_inertia: D::Inertia,
    pub lock: Lock,
    /// How much of its spin counts towards the angle that bounds a segment.
    pub leverage: f64,

    /// Of the pivot, at the moment that the mechanism is at.
    pub pose: Pose<D>,
    pub velocity: Twist<D>,
    /// The same at the segment's start.
    pub start_pose: Pose<D>,
    pub start_velocity: Twist<D>,
    /// That velocity before it was made to obey the joints.
    pub given: Twist<D>,
    /// The mean velocity of the segment.
    pub mean: Twist<D>,
    /// What the tension of its joints adds to its inertia in Newton's matrix.
    pub stiffness: D::Inertia,

    /// What keeps that tension stable in the contact solver's substeps.
    pub damper: Damper<D>,

    /// The steady force and torque on it.
    pub load: Twist<D>,
    /// The length of the force that gravity and the user put on it.
    pub weight: f64,
    /// The rates of decay of its velocity and its spin.
    pub damping: [f64; 2],
    /// What moves it without being part of its velocity: by the contact solver's proposal for the rest of the step;
    /// and for the rest of the segment, to keep cores apart and to close joints that are wide open.
    pub drift: Twist<D>,
    pub nudge: Twist<D>,
    pub closing: Twist<D>,
    /// In a world that wraps, its pose lies so many periods from its body's, on top of the body's own laps.
    pub laps: D::Vector,
}

impl<D: Dimension> Link<D> {
    pub fn new(owner: Owner) -> Self {
        Self {
            owner,
            mass: 0.0,
            reach: 1.0,
            own_inertia: D::Inertia::NONE,
            own_inverse_inertia: D::Inertia::NONE,
            lock: Lock::NONE,
            leverage: 0.0,
            pose: Pose::IDENTITY,
            velocity: Twist::default(),
            start_pose: Pose::IDENTITY,
            start_velocity: Twist::default(),
            given: Twist::default(),
            mean: Twist::default(),
            stiffness: D::Inertia::NONE,
            damper: Damper::default(),
            load: Twist::default(),
            weight: 0.0,
            damping: [0.0; 2],
            drift: Twist::default(),
            nudge: Twist::default(),
            closing: Twist::default(),
            laps: D::Vector::ZERO,
        }
    }

    /// Takes the mass of a dynamic body. A change of that has its mechanism assembled anew.
    pub fn weigh(&mut self, body: &BodyState<D>) {
        (self.mass, self.reach, self.lock) = (body.mass, f64::from(body.reach), body.lock());
        self.own_inverse_inertia = body.inverse_inertia(D::Rotation::IDENTITY);
        self.own_inertia =
            body.shape.unit_inertia() * if body.flags.has(Flags::LOCKED) { 0.0 } else { body.mass };
    }

    /// Takes the forces on that body.
    #[inline]
    pub fn describe(&mut self, body: &BodyState<D>, gravity: D::Vector) {
        self.load = Twist { linear: body.free_acceleration(gravity) * body.mass, angular: D::Spin::NONE };
        self.weight = self.load.linear.length();
        self.damping = [body.options().damping, body.options().spin_damping];
        (self.drift, self.nudge) = Default::default();
    }

    pub fn turns(&self) -> bool {
        self.own_inertia != D::Inertia::NONE
    }

    /// In world axes.
    #[inline]
    pub fn inertia(&self, rotation: D::Rotation) -> D::Inertia {
        turned::<D>(self.own_inertia, rotation)
    }

    /// The angular momentum of `spin`.
    #[inline]
    pub fn angular_momentum(&self, rotation: D::Rotation, spin: D::Spin) -> D::Spin {
        rotation.rotate_spin(self.own_inertia.times(rotation.inverse().rotate_spin(spin)))
    }

    /// For a link that can be pushed.
    #[inline]
    pub fn mobile(&self) -> Mobile<D> {
        let inverse_inertia = if self.lock.stops_any_spin() {
            self.free_inverse(self.inertia(self.pose.rotation))
        } else {
            turned::<D>(self.own_inverse_inertia, self.pose.rotation)
        };
        Mobile { inverse_mass: self.inverse_mass(), inverse_inertia }
    }

    #[inline]
    pub fn inverse_mass(&self) -> D::Vector {
        self.lock.free(D::Vector::splat(1.0 / self.mass))
    }

    /// Inverts an inertia about those of the world's axes that it can turn about.
    #[inline]
    pub fn free_inverse(&self, inertia: D::Inertia) -> D::Inertia {
        if !self.turns() {
            D::Inertia::NONE
        } else if self.lock.stops_any_spin() {
            self.lock.free_inverse::<D>(inertia)
        } else {
            inertia.inverted()
        }
    }

    /// The spin that a unit of angular impulse gives it, as a mean over the axes.
    pub fn turning_mobility(&self) -> f64 {
        let moments = (0..D::Spin::AXLES).map(|axle| self.own_inverse_inertia.column(axle).about(axle));
        moments.sum::<f64>() / D::Spin::AXLES as f64
    }

    /// For an anchor in its own frame.
    #[inline]
    pub fn arm(&self, anchor: D::Vector) -> Arm {
        let (square, levers) = (anchor.length_squared(), D::levers(anchor));
        let sum: f64 =
            levers[..D::AXES].iter().map(|&lever| lever.inner(self.own_inverse_inertia.times(lever))).sum();
        Arm { length: square.sqrt(), mobility: if square.is_normal() { sum / square } else { 0.0 } }
    }

    /// The kinetic energy that it would have.
    #[inline]
    pub fn energy_of(&self, Twist { linear, angular }: Twist<D>) -> f64 {
        let spin = self.pose.rotation.inverse().rotate_spin(angular);
        0.5 * (self.mass * linear.length_squared() + spin.inner(self.own_inertia.times(spin)))
    }

    /// What damping leaves of `velocity` after `span`.
    #[inline]
    pub fn damped(&self, velocity: Twist<D>, span: f64) -> Twist<D> {
        if self.damping == [0.0; 2] {
            return velocity;
        }
        let [linear, angular] = self.damping.each(|rate| libm::exp(-rate * span));
        Twist { linear: velocity.linear * linear, angular: velocity.angular * angular }
    }

    /// The mean rate at which its pose changes over the segment.
    #[inline]
    pub fn travel(&self) -> Twist<D> {
        self.mean + self.drift + self.nudge + self.closing
    }

    /// Takes it from the segment's start over `span`. Gives its turn.
    #[inline]
    pub fn advance(&mut self, span: f64) -> D::Rotation {
        self.move_by(self.travel() * span)
    }

    /// The same by a shift and a turn.
    #[inline]
    pub fn move_by(&mut self, travel: Twist<D>) -> D::Rotation {
        let turn = if travel.angular == D::Spin::NONE {
            D::Rotation::IDENTITY
        } else {
            D::Rotation::from_turn(travel.angular)
        };
        self.pose = Pose {
            position: self.start_pose.position + travel.linear,
            rotation: turn.after(self.start_pose.rotation),
        };
        turn
    }
}

#[inline]
fn turned<D: Dimension>(inertia: D::Inertia, rotation: D::Rotation) -> D::Inertia {
    if inertia.as_uniform().is_some() { inertia } else { inertia.rotated(rotation) }
}

/// One set of a joint's coordinates, between two links.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tie<D: Dimension> {
    /// The joint that it belongs to, and which of its two sets or of a gear's two joints this is.
    pub joint: u32,
    pub set: usize,
    /// The joint whose frames it has: the same, but for a gear.
    pub source: u32,
    pub block: usize,
    pub places: [usize; 2],
    pub coordinates: Coordinates,
    /// The anchors count from the pivots.
    pub frames: Frames<D>,
    /// From link B to the image of it that link A is tied to.
    pub shift: D::Vector,
    /// Row 0 counts from here, and for a gear is first multiplied by the factor.
    pub offset: f64,
    pub factor: Option<f64>,
    /// To the anchors.
    pub arms: [Arm; 2],
    /// A ball joint's cone.
    pub cone: Option<f64>,
    /// No force depends on its angles, so they may count from the segment's start, far from where they are singular.
    pub forgets_angles: bool,
    /// See [`Frames::rows`].
    pub across: DVec3,

    /// At the moment that the mechanism is at. The angle is the twist with its whole turns; only a turn measures
    /// it, and other ties sum it up from the spins.
    pub rows: Rows<D>,
    pub angle: f64,
    /// The same at the segment's start.
    pub start_jacobian: Jacobian<D>,
    pub start_angle: f64,
}

impl<D: Dimension> Tie<D> {
    /// `elapsed` is the time since the segment's start, over which the links have had their mean motion.
    #[inline]
    pub fn measure(&mut self, links: &[Link<D>], elapsed: f64) {
        let [a, b] = [&links[self.places[0]], &links[self.places[1]]];
        self.follow_angle(links, elapsed);
        let pose_b = Pose { position: b.pose.position + self.shift, ..b.pose };
        self.rows = self.frames.rows(self.coordinates, [&a.pose, &pose_b], self.angle, self.across);
        if self.coordinates == Coordinates::Turn {
            self.angle = self.rows.values[0];
        }
        if let Some(factor) = self.factor {
            self.rows = self.rows.first_scaled(factor);
        }
        self.rows.values[0] -= self.offset;
    }

    /// Only sums up the angle.
    #[inline(always)]
    pub fn follow_angle(&mut self, links: &[Link<D>], elapsed: f64) {
        self.angle = self.start_angle;
        if elapsed > 0.0 && (self.coordinates == Coordinates::Turn || D::AXES == 2) {
            let [a, b] = self.places.each(|place| &links[place]);
            let spin = a.travel().angular - b.travel().angular;
            let axle = D::Spin::from_axis(if D::AXES == 2 { DVec3::Z } else { self.frames.axle.to_3d() });
            self.angle += spin.inner(b.pose.rotation.rotate_spin(axle)) * elapsed;
        }
    }

    /// Chooses the directions of the rows for a segment of about `span`, and measures them.
    #[inline]
    pub fn orient(&mut self, links: &[Link<D>], span: f64) {
        let [a, b] = [&links[self.places[0]], &links[self.places[1]]];
        (self.across, self.start_angle) = (DVec3::ZERO, self.angle);
        if self.forgets_angles {
            (self.frames.rest, self.start_angle) = (a.pose.rotation.inverse().after(b.pose.rotation), 0.0);
        }
        if let Some(cone) = self.cone {
            self.across = self.frames.heading(
                [a, b].each(|link| (link.pose.rotation, link.velocity.angular)),
                cone,
                span,
            );
        }
        self.measure(links, 0.0);
        if self.coordinates == Coordinates::Distance {
            self.across = self.rows.jacobian.linear[1].to_3d();
        }
    }

    /// Gives its block's gauge its values. A gear's second tie adds to the first.
    #[inline]
    pub fn show(&self, gauges: &mut [Gauge<D>]) {
        let values = &mut gauges[self.block].values;
        *values = if self.is_second_of_gear() { *values + self.rows.values } else { self.rows.values };
    }

    #[inline]
    fn is_second_of_gear(&self) -> bool {
        self.set == 1 && self.factor.is_some()
    }

    /// What its joint reports of a wrench on link A. A force acts at the anchor, so it has no torque about that. A
    /// gear reports what it does to its first joint.
    #[inline]
    pub fn reaction(&self, wrench: Twist<D>) -> Reaction<D> {
        match self.coordinates {
            _ if self.is_second_of_gear() => Reaction::default(),
            Coordinates::Turn => Reaction { force: D::Vector::ZERO, torque: wrench.angular },
            _ => Reaction { force: wrench.linear, torque: D::Spin::NONE },
        }
    }

    #[inline]
    pub fn rates(&self, motion: impl Fn(usize) -> Twist<D>) -> D::Vector {
        self.rows.jacobian.rates(motion(self.places[0]), motion(self.places[1]))
    }
}
