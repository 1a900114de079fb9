//! Turning contacts into batches of rows.

use fearless_simd::{Simd, f64x4, prelude::*};
use glam::DVec3;

use super::body::{SolverBody, Traits};
use super::fetch_contacts;
use super::region::{Edge, Region, RegionView};
use super::response::{Response, levers};
use super::rows::{Head, Lever, Point, Rows, SlidingFriction, TurningFriction};
use crate::math::wide::{Four, Packed, Vectors, Wide, cross, each_lane, larger};
use crate::math::{Angular, Dimension, Inertia, Vector};
use crate::response::collision_plane;
use crate::step::state::{Contact, Contacts};
use crate::tolerance::{CONTACT_GAP, CONTACT_PHASE, LOADED_OVERLAP, SUBSTEPS, THRIFTY_BODIES};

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
    /// The number falls slowly from `before`, and keeps a margin, or a pile would breathe.
    pub fn substeps_needed(&self, step: f64, before: u8, bodies: usize) -> u8 {
        let needed = ((self.stress / LOADED_OVERLAP).sqrt() * step / CONTACT_PHASE).ceil() as u8;
        let margin = if bodies < THRIFTY_BODIES { before.div_ceil(2) } else { 1 + before / 8 };
        let eased = if needed < before.saturating_sub(margin) { before - 1 } else { before };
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

/// The four contacts of a batch, and what all its records need of them.
#[derive(Clone, Copy)]
struct Lanes<'a, S: Simd, D: Dimension> {
    response: Response<'a, S, D>,
    contacts: [&'a Contact<D>; 4],
    traits: [[&'a Traits<D>; 4]; 2],
    /// From the ground's pivot to the subject's.
    offset: Vectors<S, D>,
}

impl<D: Dimension> RegionView<'_, D> {
    /// The strain lacks the weight.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn assemble<S: Simd>(&mut self, simd: S, contacts: &Contacts<D>) -> Strain {
        let Region { edges, runs, rows, .. } = &mut *self.region;
        rows.clear();
        let (mut stress, mut approach) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 0.0));
        let mut done = 0;
        for &end in runs.iter() {
            while let run @ [_, ..] = &edges[done..end as usize] {
                let run = &run[..run.len().min(4)];
                done += run.len();
                fetch_contacts(edges, done, contacts);
                let strain = rows.add_batch(simd, run, (self.bodies, self.traits), contacts);
                (stress, approach) = (larger(strain[0], stress), larger(strain[1], approach));
            }
        }
        let rough = !rows.slides.is_empty();
        Strain { stress: stress.reduce_max(), approach: approach.reduce_max(), weight: 0.0, rough }
    }
}

impl<D: Dimension> Rows<D> {
    /// Gives the stress and the approach.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_batch<S: Simd>(
        &mut self,
        simd: S,
        run: &[Edge],
        (bodies, traits): (&[SolverBody<D>], &[Traits<D>]),
        contacts: &Contacts<D>,
    ) -> [f64x4<S>; 2] {
        let edges = each_lane!(lane => &run[usize::min(lane, run.len() - 1)]);
        let places = [each_lane!(lane => edges[lane].places[0]), each_lane!(lane => edges[lane].places[1])];
        let contacts = each_lane!(lane => &contacts[edges[lane].contact]);
        let a = each_lane!(lane => &traits[places[0][lane] as usize]);
        let b = each_lane!(lane => &traits[places[1][lane] as usize]);
        let moments =
            [numbers!(simd, lane => a[lane].inverse_moment), numbers!(simd, lane => b[lane].inverse_moment)];
        let counts = each_lane!(lane => contacts[lane].point_count);
        let head = Head {
            places,
            contacts: each_lane!(lane => edges[lane].contact),
            lanes: run.len() as u8,
            points: counts[0].max(counts[1]).max(counts[2]).max(counts[3]).clamp(1, 4),
            has_levers: !(a[0].is_central && b[0].is_central),
            has_tensors: D::AXES == 3 && (moments[0] + moments[1]).is_nan().any_true(),
            slides: false,
            brakes: false,
            normal: vectors!(simd, lane => contacts[lane].normal).pack(),
            size: Four(each_lane!(lane => contacts[lane].size)),
            inverse_masses: [
                Four(each_lane!(lane => a[lane].inverse_mass)),
                Four(each_lane!(lane => b[lane].inverse_mass)),
            ],
            inverse_moments: [moments[0].into(), moments[1].into()],
        };
        let Self { heads, tensors, levers, points, slides, brakes } = self;
        if head.has_tensors {
            tensors.push([columns(simd, a), columns(simd, b)]);
        }
        let response = Response { simd, head: &head, tensors: tensors.last().filter(|_| head.has_tensors) };
        let offset = vectors!(simd, lane => a[lane].pivot - b[lane].pivot);
        let lanes = Lanes { response, contacts, traits: [a, b], offset };

        let (middle, load) = lanes.add_points(points, levers);
        let (slides, brakes) = lanes.add_friction(middle, slides, brakes);
        heads.push(Head { slides, brakes, ..head });

        let closing = vectors!(simd, lane => {
            bodies[places[0][lane] as usize].velocity.linear - bodies[places[1][lane] as usize].velocity.linear
        });
        let per_size = response.mass(head.size.load(simd));
        [
            lanes.greatest_load(load) * response.inverse_effective_mass() * per_size,
            closing.dot(response.normal()) * per_size,
        ]
    }
}

impl<S: Simd, D: Dimension> Lanes<'_, S, D> {
    /// From the subject's pivot. A contact with fewer points gives its first.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn arm(self, point: usize) -> Vectors<S, D> {
        vectors!(self.response.simd, lane => {
            let contact = self.contacts[lane];
            contact.points[if point < contact.point_count.into() { point & 3 } else { 0 }].arm
        })
    }

    /// Gives the arm to the middle of the points that touch, or nearly do, and the sum of their forces.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_points(self, points: &mut Vec<Point>, levers: &mut Vec<Lever<D>>) -> (Vectors<S, D>, f64x4<S>) {
        let Self { response: response @ Response { simd, head, .. }, contacts, .. } = self;
        let (zero, first, skew) =
            (f64x4::splat(simd, 0.0), self.arm(0), cross::<S, D>(self.offset, response.normal()));
        if head.has_levers {
            levers.push(skew.pack());
        }
        let counts = numbers!(simd, lane => f64::from(contacts[lane].point_count));
        let farthest = numbers!(simd, lane => contacts[lane].gap) + head.size.load(simd) * CONTACT_GAP;
        let (mut moment, mut weights, mut load) = (Wide::splat(simd, 0.0), zero, zero);
        for point in 0..usize::from(head.points).min(4) {
            let (present, mut inverse_effective_mass) =
                (counts.simd_gt(point as f64), response.inverse_effective_mass());
            let gap = numbers!(simd, lane => contacts[lane].points[point].gap);
            let force = present.select(numbers!(simd, lane => contacts[lane].points[point].force), zero);
            if head.has_levers {
                let (arm, weight) = (self.arm(point), present.select(larger(farthest - gap, zero), zero));
                let lever = cross::<S, D>(arm, response.normal());
                levers.push(lever.pack());
                inverse_effective_mass += response.turning([lever, lever + skew]);
                (moment, weights) = (moment + (arm - first) * weight, weights + weight);
            }
            let mass = present.select(response.mass(inverse_effective_mass), zero);
            points.push(Point {
                mass: mass.into(),
                impulse: force.into(),
                gap: gap.into(),
                first_gap: gap.into(),
            });
            load += force;
        }
        (if head.points == 1 { first } else { first + moment * response.mass(weights) }, load)
    }

    /// Says which of the two it has added.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add_friction(
        self,
        middle: Vectors<S, D>,
        slides: &mut Vec<SlidingFriction<D>>,
        brakes: &mut Vec<TurningFriction<D>>,
    ) -> (bool, bool) {
        let Self { response: response @ Response { simd, head, .. }, contacts, traits: [a, b], .. } = self;
        let coefficients = each_lane!(lane => a[lane].coefficient.with(b[lane].coefficient));
        let friction = numbers!(simd, lane => coefficients[lane].sliding);
        let rubs = friction.simd_gt(0.0).any_true();
        if rubs {
            let (arms, planes) =
                ([middle, middle + self.offset], each_lane!(lane => tangents::<D>(contacts[lane].normal)));
            let mut turning = response.turning(levers::<S, D>(arms, vectors!(simd, lane => planes[lane][0])));
            if D::AXES == 3 {
                turning = larger(
                    response.turning(levers::<S, D>(arms, vectors!(simd, lane => planes[lane][1]))),
                    turning,
                );
            }
            slides.push(SlidingFriction {
                arms: [arms[0].pack(), arms[1].pack()],
                mass: response.mass(response.inverse_effective_mass() + turning).into(),
                friction: friction.into(),
                impulse: response.along(vectors!(simd, lane => contacts[lane].friction)).pack(),
            });
        }

        let twist_arm = numbers!(simd, lane => coefficients[lane].twisting) * head.size.load(simd);
        let roll_arm = numbers!(simd, lane => coefficients[lane].rolling) * head.size.load(simd);
        let twists = D::AXES == 3 && (twist_arm.simd_gt(0.0).any_true() || (rubs && head.points > 1));
        if !(twists || roll_arm.simd_gt(0.0).any_true()) {
            return (rubs, false);
        }
        let mut twist_arms = [Four::default(); 4];
        for (point, whole) in twist_arms[..usize::from(head.points)].iter_mut().enumerate() {
            let outward = self.arm(point) - middle;
            *whole = (twist_arm + friction * outward.dot(outward).sqrt()).into();
        }
        let (axis, torque) = (response.normal().cast(), vectors!(simd, lane => contacts[lane].torque));
        let rolls = roll_arm.simd_gt(0.0).select(f64x4::splat(simd, 1.0), roll_arm);
        brakes.push(TurningFriction {
            twist_mass: response.mass(response.turning([axis; 2])).into(),
            twist: torque.dot(axis).into(),
            twist_arms,
            roll_arm: roll_arm.into(),
            roll: (response.across(torque) * rolls).pack(),
        });
        (rubs, true)
    }

    /// A heavy body that has only just arrived shows in no force yet.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn greatest_load(self, mut load: f64x4<S>) -> f64x4<S> {
        let response @ Response { simd, head, .. } = self.response;
        for side in [0, 1] {
            let inverse_mass = head.inverse_masses[side].load(simd);
            let heavy =
                inverse_mass.simd_gt(0.0) & response.inverse_effective_mass().simd_gt(inverse_mass * 4.0);
            if heavy.any_true() {
                load =
                    heavy.select(larger(numbers!(simd, lane => self.traits[side][lane].weight), load), load);
            }
        }
        load
    }
}

/// Of the inverse inertias.
#[cfg_attr(not(unoptimised), inline(always))]
fn columns<S: Simd, D: Dimension>(simd: S, traits: [&Traits<D>; 4]) -> [Packed<D::Spin>; 3] {
    let tensors = each_lane!(lane => traits[lane].inverse_inertia.to_tensor());
    [
        vectors!(simd, lane => D::Spin::from_axis(tensors[lane].x_axis)).pack(),
        vectors!(simd, lane => D::Spin::from_axis(tensors[lane].y_axis)).pack(),
        vectors!(simd, lane => D::Spin::from_axis(tensors[lane].z_axis)).pack(),
    ]
}

/// The directions across a normal. In 2D only the first counts.
#[cfg_attr(not(unoptimised), inline(always))]
fn tangents<D: Dimension>(normal: D::Vector) -> [D::Vector; 2] {
    let normal = normal.to_3d();
    let [first, second] =
        if D::AXES == 2 { [DVec3::new(-normal.y, normal.x, 0.0); 2] } else { collision_plane(normal) };
    [D::Vector::from_3d(first), D::Vector::from_3d(second)]
}
