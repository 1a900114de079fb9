//! One contact as the solver sees it: a push at each point, and friction once for the whole patch.

use std::ops::Range;

use glam::DVec3;

use super::contact::Contact;
use crate::body::Material;
use crate::math::{Angular, Dimension, Inertia, Vector};
use crate::response::{Mover, collision_plane};
use crate::tolerance::CONTACT_GAP;

#[derive(Clone, Copy, Debug)]
pub(super) struct SolverBody<D: Dimension> {
    pub velocity: D::Vector,
    pub spin: D::Spin,
    /// Since the step's start.
    pub shift: D::Vector,
    pub turn: D::Spin,
}

type Bodies<D> = [SolverBody<D>; 2];

/// How a sweep treats overlap.
#[derive(Clone, Copy)]
pub(super) struct Softness {
    pub per_substep: f64,
    /// The speed apart per unit of depth, and its limit per unit of size.
    pub push_rate: f64,
    pub push_limit: f64,
    pub mass_scale: f64,
}

/// The angular half of a row of the Jacobian.
#[derive(Clone, Copy, Debug, Default)]
struct Lever<D: Dimension> {
    /// What each body's spin adds to the row's speed.
    axes: [D::Spin; 2],
    /// The spin that each body gains from a unit impulse.
    gains: [D::Spin; 2],
}

impl<D: Dimension> Lever<D> {
    #[inline(always)]
    fn new([a, b]: [&Mover<D>; 2], axes: [D::Spin; 2]) -> Self {
        Self { axes, gains: [a.inverse_inertia.times(axes[0]), b.inverse_inertia.times(axes[1])] }
    }

    #[inline(always)]
    fn along(movers: [&Mover<D>; 2], arms: [D::Vector; 2], direction: D::Vector) -> Self {
        Self::new(movers, [D::cross(arms[0], direction), D::cross(arms[1], direction)])
    }

    #[inline(always)]
    fn mobility(&self) -> f64 {
        self.axes[0].inner(self.gains[0]) + self.axes[1].inner(self.gains[1])
    }

    #[inline(always)]
    fn speed(&self, [a, b]: &Bodies<D>) -> f64 {
        self.axes[1].inner(b.spin) - self.axes[0].inner(a.spin)
    }

    #[inline(always)]
    fn apply(&self, [a, b]: &mut Bodies<D>, impulse: f64) {
        a.spin -= self.gains[0] * impulse;
        b.spin += self.gains[1] * impulse;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point<D: Dimension> {
    lever: Lever<D>,
    gap: f64,
    mass: f64,
    pub impulse: f64,
    /// How far from the patch's middle its friction resists twisting.
    radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint<D: Dimension> {
    pub bodies: [u32; 2],
    first_point: u32,
    point_count: u32,
    normal: D::Vector,
    inverse_masses: [f64; 2],
    size: f64,

    /// Sliding, at the patch's middle. In 2D only the first row counts.
    friction: f64,
    tangents: [D::Vector; 2],
    slide_levers: [Lever<D>; 2],
    /// One for both rows, which keeps friction the same in every direction. The lighter is the stable one.
    slide_mass: f64,
    slide: [f64; 2],

    /// Whether anything resists rolling or twisting. The fields below count only then.
    brakes: bool,
    /// The most angular impulse per unit of normal impulse, against rolling and against twisting.
    brake_arms: [f64; 2],
    inverse_inertias: [D::Inertia; 2],
    brake: D::Spin,
}

impl<D: Dimension> Constraint<D> {
    /// Adds the contact's points to `points`.
    #[inline]
    pub fn new(
        contact: &Contact<D>,
        bodies: [u32; 2],
        movers: [&Mover<D>; 2],
        pivots: [D::Vector; 2],
        material: Material,
        size: f64,
        points: &mut Vec<Point<D>>,
    ) -> Self {
        let (normal, first_point) = (contact.normal, points.len() as u32);
        let inverse_masses = [movers[0].inverse_mass, movers[1].inverse_mass];
        let mass = |lever: &Lever<D>| 1.0 / (inverse_masses[0] + inverse_masses[1] + lever.mobility());
        let arms = |position: D::Vector| [position - pivots[0], position - pivots[1]];
        let middle = middle(contact, size);
        for point in contact.points() {
            let lever = Lever::along(movers, arms(point.position), normal);
            let radius = if D::AXES == 3 && contact.point_count > 1 {
                (point.position - middle).length()
            } else {
                0.0
            };
            points.push(Point { lever, gap: point.gap, mass: mass(&lever), impulse: point.force, radius });
        }

        let tangents = tangents::<D>(normal);
        let (mut slide_levers, mut slide, mut slide_mass) = ([Lever::default(); 2], [0.0; 2], f64::INFINITY);
        for row in 0..if material.friction > 0.0 { D::AXES - 1 } else { 0 } {
            slide_levers[row] = Lever::along(movers, arms(middle), tangents[row]);
            slide[row] = contact.friction.dot(tangents[row]);
            slide_mass = slide_mass.min(mass(&slide_levers[row]));
        }
        let brake_arms = [material.rolling_friction * size, material.twist_friction * size];
        let brakes =
            brake_arms != [0.0; 2] || (D::AXES == 3 && contact.point_count > 1 && material.friction > 0.0);
        Self {
            bodies,
            first_point,
            point_count: u32::from(contact.point_count),
            normal,
            inverse_masses,
            size,
            friction: material.friction,
            tangents,
            slide_levers,
            slide_mass,
            slide,
            brakes,
            brake_arms,
            inverse_inertias: [movers[0].inverse_inertia, movers[1].inverse_inertia],
            brake: if brakes { contact.torque } else { D::Spin::NONE },
        }
    }

    #[inline(always)]
    pub fn points(&self) -> Range<usize> {
        self.first_point as usize..(self.first_point + self.point_count) as usize
    }

    pub fn scale_friction(&mut self, factor: f64) {
        self.slide = [self.slide[0] * factor, self.slide[1] * factor];
        self.brake = self.brake * factor;
    }

    pub fn store(&self, points: &[Point<D>], contact: &mut Contact<D>) {
        contact.points.iter_mut().zip(points).for_each(|(kept, point)| kept.force = point.impulse);
        contact.friction = self.tangents[0] * self.slide[0] + self.tangents[1] * self.slide[1];
        contact.torque = self.brake;
    }

    #[inline(always)]
    fn shove(&self, [a, b]: &mut Bodies<D>, impulse: D::Vector) {
        a.velocity -= impulse * self.inverse_masses[0];
        b.velocity += impulse * self.inverse_masses[1];
    }

    #[inline(always)]
    fn twist(&self, [a, b]: &mut Bodies<D>, impulse: D::Spin) {
        a.spin -= self.inverse_inertias[0].times(impulse);
        b.spin += self.inverse_inertias[1].times(impulse);
    }

    #[inline(always)]
    fn gap_now(&self, point: &Point<D>, [a, b]: &Bodies<D>) -> f64 {
        let turned = point.lever.axes[1].inner(b.turn) - point.lever.axes[0].inner(a.turn);
        point.gap + (b.shift - a.shift).dot(self.normal) + turned
    }

    /// Scales the impulses down to at most `limit` along the normal.
    #[inline(always)]
    pub fn cap(&mut self, points: &mut [Point<D>], limit: f64) {
        let load: f64 = points.iter().map(|point| point.impulse).sum();
        if load > limit {
            points.iter_mut().for_each(|point| point.impulse *= limit / load);
            self.scale_friction(limit / load);
        }
    }

    /// Applies the last substep's impulses again.
    #[inline(always)]
    pub fn warm_start(&self, points: &[Point<D>], bodies: &mut Bodies<D>) {
        let mut total = D::Vector::ZERO;
        for point in points {
            point.lever.apply(bodies, point.impulse);
            total += self.normal * point.impulse;
        }
        for row in 0..D::AXES - 1 {
            self.slide_levers[row].apply(bodies, self.slide[row]);
            total += self.tangents[row] * self.slide[row];
        }
        self.shove(bodies, total);
        if self.brakes {
            self.twist(bodies, self.brake);
        }
    }

    /// Keeps each point from closing.
    #[inline(always)]
    pub fn push(&self, points: &mut [Point<D>], bodies: &mut Bodies<D>, softness: &Softness) {
        let mut speed = (bodies[1].velocity - bodies[0].velocity).dot(self.normal);
        let mut total = 0.0;
        for point in points {
            let gap = self.gap_now(point, bodies);
            // A point that does not touch yet may close its gap, and no more.
            let (rate, scale) = if gap > 0.0 {
                (softness.per_substep, 1.0)
            } else {
                (softness.push_rate, softness.mass_scale)
            };
            let target = smaller(-gap * rate, softness.push_limit * self.size);
            let wanted = scale * (point.impulse + point.mass * (target - speed - point.lever.speed(bodies)));
            let change = -smaller(-wanted, 0.0) - point.impulse;
            point.impulse += change;
            point.lever.apply(bodies, change);
            speed += change * (self.inverse_masses[0] + self.inverse_masses[1]);
            total += change;
        }
        self.shove(bodies, self.normal * total);
    }

    /// Resists sliding, rolling and twisting, as far as the push allows.
    #[inline(always)]
    pub fn rub(&mut self, points: &[Point<D>], bodies: &mut Bodies<D>) {
        let load: f64 = points.iter().map(|point| point.impulse).sum();
        if self.friction > 0.0 {
            let velocity = bodies[1].velocity - bodies[0].velocity;
            let mut wanted = [0.0; 2];
            for (row, wanted) in wanted.iter_mut().enumerate().take(D::AXES - 1) {
                let speed = velocity.dot(self.tangents[row]) + self.slide_levers[row].speed(bodies);
                *wanted = self.slide[row] - speed * self.slide_mass;
            }
            let limit = self.friction * load;
            if D::AXES == 2 {
                wanted[0] = smaller(-smaller(-wanted[0], limit), limit);
            } else {
                let share = share_within(wanted[0] * wanted[0] + wanted[1] * wanted[1], limit);
                wanted = [wanted[0] * share, wanted[1] * share];
            }
            for (row, wanted) in wanted.into_iter().enumerate().take(D::AXES - 1) {
                let change = wanted - std::mem::replace(&mut self.slide[row], wanted);
                self.slide_levers[row].apply(bodies, change);
                self.shove(bodies, self.tangents[row] * change);
            }
        }
        if self.brakes {
            let patch: f64 = points.iter().map(|point| point.impulse * point.radius).sum();
            self.resist_turning(
                bodies,
                [self.brake_arms[0] * load, self.brake_arms[1] * load + self.friction * patch],
            );
        }
    }

    #[inline]
    fn resist_turning(&mut self, bodies: &mut Bodies<D>, [rolling_limit, twisting_limit]: [f64; 2]) {
        let axis = D::Spin::from_axis(self.normal.to_3d());
        for (twists, limit) in [(true, twisting_limit), (false, rolling_limit)] {
            let part = |whole: D::Spin| {
                if twists { axis * whole.inner(axis) } else { whole - axis * whole.inner(axis) }
            };
            if (twists && D::AXES == 2) || (!twists && self.brake_arms[0] == 0.0) {
                continue;
            }
            let (spin, before) = (part(bodies[1].spin - bodies[0].spin), part(self.brake));
            let response =
                spin.inner(self.inverse_inertias[0].times(spin) + self.inverse_inertias[1].times(spin));
            let wanted =
                if response.is_normal() { before - spin * (spin.inner(spin) / response) } else { before };
            let change = wanted * share_within(wanted.inner(wanted), limit) - before;
            self.brake += change;
            self.twist(bodies, change);
        }
    }

    pub fn spring_work(&self, points: &[Point<D>], bodies: &Bodies<D>) -> f64 {
        points
            .iter()
            .map(|point| point.impulse * (self.gap_now(point, bodies).min(0.0) - point.gap).max(0.0))
            .sum()
    }
}

/// The middle of the points that touch, or nearly do.
#[inline]
fn middle<D: Dimension>(contact: &Contact<D>, size: f64) -> D::Vector {
    let [first, others @ ..] = contact.points() else { return D::Vector::ZERO };
    if others.is_empty() {
        return first.position;
    }
    let (mut offset, mut total) = (D::Vector::ZERO, 0.0);
    for point in contact.points() {
        let weight = (CONTACT_GAP * size - (point.gap - contact.gap)).max(0.0);
        offset += (point.position - first.position) * weight;
        total += weight;
    }
    first.position + offset / total
}

/// One instruction, where `f64::min` takes several to deal with NaN.
#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The factor that brings a vector of this squared length within `limit`.
#[inline(always)]
fn share_within(squared: f64, limit: f64) -> f64 {
    if squared > limit * limit { limit / squared.sqrt() } else { 1.0 }
}

/// The directions across a normal.
#[inline]
fn tangents<D: Dimension>(normal: D::Vector) -> [D::Vector; 2] {
    let normal = normal.to_3d();
    let [first, second] =
        if D::AXES == 2 { [DVec3::Z.cross(normal), DVec3::ZERO] } else { collision_plane(normal) };
    [D::Vector::from_3d(first), D::Vector::from_3d(second)]
}
