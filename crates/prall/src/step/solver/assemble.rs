//! Turning contacts into batches of rows.

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::DVec3;

use super::batch::{Head, across};
use super::body::SolverBody;
use super::region::{Edge, Region};
use super::row::{Inertias, Point, Roll, Row, Slide, Twist};
use crate::math::wide::{Four, Packable, Spins, Vectors, Wide, cross, each_lane, larger, smaller};
use crate::math::{Angular, Dimension, Inertia, Vector};
use crate::response::collision_plane;
use crate::step::contact::{Contact, Contacts};
use crate::tolerance::{CONTACT_GAP, CONTACT_PHASE, LOADED_OVERLAP, SUBSTEPS};

/// What an island asks of its contacts.
#[derive(Clone, Copy, Default)]
pub(in crate::step) struct Strain {
    /// The greatest acceleration that a contact must resist, in sizes per time².
    pub(super) stress: f64,
    /// The greatest closing speed, in sizes per time.
    pub(super) approach: f64,
    pub(super) weight: f64,
    /// Some contact has friction.
    pub rough: bool,
}

impl Strain {
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            stress: self.stress.max(other.stress),
            approach: self.approach.max(other.approach),
            weight: self.weight + other.weight,
            rough: self.rough || other.rough,
        }
    }

    /// A contact of frequency ω sinks by acceleration / ω², and a substep allows only so high an ω.
    /// The number falls slowly from `before`, or a pile would breathe.
    pub fn substeps_needed(&self, step: f64, before: u8) -> u8 {
        let needed = ((self.stress / LOADED_OVERLAP).sqrt() * step / CONTACT_PHASE).ceil() as u8;
        let eased = if needed < before / 2 { before - 1 } else { before };
        needed.max(eased).clamp(*SUBSTEPS.start(), *SUBSTEPS.end())
    }
}

macro_rules! numbers {
    ($simd:expr, $lane:ident => $value:expr) => {
        f64x4::load_array($simd, each_lane!($lane => $value))
    };
}

macro_rules! vectors {
    ($simd:expr, $lane:ident => $value:expr) => {
        Wide::gather($simd, each_lane!($lane => $value))
    };
}

/// The four contacts of a batch, and what all its rows need of them.
struct Lanes<'a, S: Simd, D: Dimension> {
    simd: S,
    contacts: [&'a Contact<D>; 4],
    bodies: [[&'a SolverBody<D>; 4]; 2],
    point_count: usize,
    normal: Vectors<S, D>,
    /// From the ground's pivot to the subject's.
    offset: Vectors<S, D>,
    inverse_masses: [f64x4<S>; 2],
    inertias: Inertias<S, D>,
    size: f64x4<S>,
}

impl<D: Dimension> Region<D> {
    /// The strain lacks the weight.
    #[inline(always)]
    pub fn assemble<S: Simd>(&mut self, simd: S, bodies: &[SolverBody<D>], contacts: &Contacts<D>) -> Strain {
        self.heads.clear();
        self.points.clear();
        self.slides.clear();
        self.twists.clear();
        self.rolls.clear();
        let (mut stress, mut approach) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 0.0));
        let mut next = 0;
        for run in 0..self.runs.len() {
            let end = self.runs[run] as usize;
            while next < end {
                let count = (end - next).min(4);
                let edges = each_lane!(lane => self.edges[(next + lane).min(end - 1)]);
                next += count;
                self.edges.iter().skip(next + 4).take(4).for_each(|edge| contacts.fetch(edge.contact));
                let lanes = Lanes::gather(simd, &edges, bodies, contacts);
                let load = self.add_batch(&lanes, &edges, count as u8);
                let strain = lanes.strain(load);
                (stress, approach) = (larger(strain[0], stress), larger(strain[1], approach));
            }
        }
        let rough = !self.slides.is_empty();
        Strain { stress: stress.reduce_max(), approach: approach.reduce_max(), weight: 0.0, rough }
    }

    /// Gives the force along each normal.
    #[inline(always)]
    fn add_batch<S: Simd>(&mut self, lanes: &Lanes<S, D>, edges: &[Edge; 4], count: u8) -> f64x4<S> {
        let Lanes { simd, contacts, bodies: [a, b], normal, size, .. } = *lanes;
        let (middle, load) = self.add_points(lanes);

        let grips = each_lane!(lane => a[lane].grip.with(b[lane].grip));
        let friction = numbers!(simd, lane => grips[lane].sliding);
        let slides = friction.simd_gt(0.0).any_true();
        if slides {
            self.add_slides(lanes, middle);
        }
        let arm = numbers!(simd, lane => grips[lane].twisting) * size;
        let twists = D::AXES == 3 && (arm.simd_gt(0.0).any_true() || (slides && lanes.point_count > 1));
        if twists {
            let mut arms = [Four::default(); 4];
            for (point, whole) in arms.iter_mut().enumerate().take(lanes.point_count) {
                let outward = lanes.arm(point) - middle;
                *whole = (arm + friction * outward.dot(outward).sqrt()).into();
            }
            let torque = vectors!(simd, lane => contacts[lane].torque).dot(normal.cast());
            let row = Row::new(&lanes.inertias, [normal.cast(); 2], f64x4::splat(simd, 0.0), torque);
            self.twists.push(Twist { row, arms });
        }
        let arm = numbers!(simd, lane => grips[lane].rolling) * size;
        let rolls = arm.simd_gt(0.0).any_true();
        if rolls {
            let torque = across::<S, D>(normal, vectors!(simd, lane => contacts[lane].torque));
            self.rolls.push(Roll::new(&lanes.inertias, arm, torque));
        }

        self.heads.push(Head {
            places: [each_lane!(lane => edges[lane].places[0]), each_lane!(lane => edges[lane].places[1])],
            contacts: each_lane!(lane => edges[lane].contact),
            lanes: count,
            counts: [lanes.point_count as u8, u8::from(slides) * (D::AXES as u8 - 1), twists.into(), rolls.into()],
            normal: normal.pack(),
            inverse_masses: [lanes.inverse_masses[0].into(), lanes.inverse_masses[1].into()],
            size: size.into(),
            friction: friction.into(),
        });
        load
    }

    /// Gives the arm to the middle of the points that touch, or nearly do, and the sum of their forces.
    #[inline(always)]
    fn add_points<S: Simd>(&mut self, lanes: &Lanes<S, D>) -> (Vectors<S, D>, f64x4<S>) {
        let Lanes { simd, contacts, .. } = *lanes;
        let (zero, first) = (f64x4::splat(simd, 0.0), lanes.arm(0));
        let counts = numbers!(simd, lane => f64::from(contacts[lane].point_count));
        let farthest = numbers!(simd, lane => contacts[lane].gap) + lanes.size * CONTACT_GAP;
        let (mut moment, mut weights, mut load) = (Wide::zero(simd), zero, zero);
        for point in 0..lanes.point_count {
            let (present, arm) = (counts.simd_gt(point as f64), lanes.arm(point));
            let gap = numbers!(simd, lane => contacts[lane].points[point].gap);
            let force = present.select(numbers!(simd, lane => contacts[lane].points[point].force), zero);
            let mut row = lanes.row(arm, lanes.normal, force);
            row.mass = present.select(row.mass.load(simd), zero).into();
            self.points.push(Point { row, gap: gap.into(), first_gap: gap.into() });

            let weight = present.select(larger(farthest - gap, zero), zero);
            (moment, weights, load) = (moment + (arm - first) * weight, weights + weight, load + force);
        }
        if lanes.point_count == 1 {
            return (first, load);
        }
        (first + moment * (f64x4::splat(simd, 1.0) / (weights + f64::MIN_POSITIVE)), load)
    }

    #[inline(always)]
    fn add_slides<S: Simd>(&mut self, lanes: &Lanes<S, D>, middle: Vectors<S, D>) {
        let Lanes { simd, contacts, .. } = *lanes;
        let force = vectors!(simd, lane => contacts[lane].friction);
        let planes = each_lane!(lane => tangents::<D>(contacts[lane].normal));
        let (first, mut least) = (self.slides.len(), f64x4::splat(simd, f64::INFINITY));
        for row in [0, 1].into_iter().take(D::AXES - 1) {
            let tangent = vectors!(simd, lane => planes[lane][row]);
            let row = lanes.row(middle, tangent, force.dot(tangent));
            least = smaller(row.mass.load(simd), least);
            self.slides.push(Slide { row, tangent: tangent.pack() });
        }
        // One mass for both rows keeps friction the same in every direction. The lighter is the stable one.
        for slide in &mut self.slides[first..] {
            slide.row.mass = least.into();
        }
    }
}

impl<'a, S: Simd, D: Dimension> Lanes<'a, S, D> {
    #[inline(always)]
    fn gather(simd: S, edges: &[Edge; 4], bodies: &'a [SolverBody<D>], contacts: &'a Contacts<D>) -> Self {
        let contacts = each_lane!(lane => &contacts[edges[lane].contact]);
        let a = each_lane!(lane => &bodies[edges[lane].places[0] as usize]);
        let b = each_lane!(lane => &bodies[edges[lane].places[1] as usize]);
        let counts = each_lane!(lane => contacts[lane].point_count);
        Self {
            simd,
            contacts,
            bodies: [a, b],
            point_count: counts.into_iter().fold(1, u8::max).min(4).into(),
            normal: vectors!(simd, lane => contacts[lane].normal),
            offset: vectors!(simd, lane => a[lane].pivot - b[lane].pivot),
            inverse_masses: [
                numbers!(simd, lane => a[lane].inverse_mass),
                numbers!(simd, lane => b[lane].inverse_mass),
            ],
            inertias: [columns(simd, a), columns(simd, b)],
            size: numbers!(simd, lane => contacts[lane].size),
        }
    }

    /// From the subject's pivot. A contact with fewer points gives its first.
    #[inline(always)]
    fn arm(&self, point: usize) -> Vectors<S, D> {
        vectors!(self.simd, lane => {
            let contact = self.contacts[lane];
            contact.points[if point < contact.point_count.into() { point } else { 0 }].arm
        })
    }

    #[inline(always)]
    fn row(&self, arm: Vectors<S, D>, direction: Vectors<S, D>, force: f64x4<S>) -> Row<D> {
        let axes = [cross::<S, D>(arm, direction), cross::<S, D>(arm + self.offset, direction)];
        Row::new(&self.inertias, axes, self.inverse_masses[0] + self.inverse_masses[1], force)
    }

    /// The stress and the approach.
    #[inline(always)]
    fn strain(&self, mut load: f64x4<S>) -> [f64x4<S>; 2] {
        let Self { simd, bodies: [a, b], inverse_masses, .. } = *self;
        let mobility = inverse_masses[0] + inverse_masses[1];
        // A heavy body that has only just arrived shows in no force yet.
        for (bodies, inverse_mass) in [(a, inverse_masses[0]), (b, inverse_masses[1])] {
            let heavy = inverse_mass.simd_gt(0.0) & mobility.simd_gt(inverse_mass * 4.0);
            if heavy.any_true() {
                load = heavy.select(larger(numbers!(simd, lane => bodies[lane].weight()), load), load);
            }
        }
        let closing = vectors!(simd, lane => a[lane].velocity.linear - b[lane].velocity.linear);
        let per_size = f64x4::splat(simd, 1.0) / self.size;
        [load * mobility * per_size, closing.dot(self.normal) * per_size]
    }
}

/// Of the inverse inertias.
#[inline(always)]
fn columns<S: Simd, D: Dimension>(simd: S, bodies: [&SolverBody<D>; 4]) -> [Spins<S, D>; 3] {
    let tensors = each_lane!(lane => bodies[lane].inverse_inertia.to_tensor());
    let z = vectors!(simd, lane => D::Spin::from_axis(tensors[lane].z_axis));
    if D::Spin::COMPONENTS == 1 {
        return [z; 3];
    }
    [
        vectors!(simd, lane => D::Spin::from_axis(tensors[lane].x_axis)),
        vectors!(simd, lane => D::Spin::from_axis(tensors[lane].y_axis)),
        z,
    ]
}

/// The directions across a normal. In 2D only the first counts.
#[inline(always)]
fn tangents<D: Dimension>(normal: D::Vector) -> [D::Vector; 2] {
    let normal = normal.to_3d();
    let [first, second] = if D::AXES == 2 { [DVec3::new(-normal.y, normal.x, 0.0); 2] } else { collision_plane(normal) };
    [D::Vector::from_3d(first), D::Vector::from_3d(second)]
}
