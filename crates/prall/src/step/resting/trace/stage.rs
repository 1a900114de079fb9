//! The pairs of parts in a traced island, and their points at any poses.

use super::actor::Actor;
use super::kick::Hold;
use crate::body::Material;
use crate::broad::{NONE, Relation};
use crate::math::{Dimension, Each, Twist, Vector, larger, smaller};
use crate::query::convex::{Manifold, ManifoldPoint, Rough, rough_manifold};
use crate::shape::{Convex, Core};
use crate::sort::Sort;
use crate::step::state::{Event, Pair, PairManifold, Role, State, for_each_near, has_seams, hide_seams};
use crate::tolerance::{ARRIVAL, CONTACT_GAP, CONTACT_PRECISION, LOADED_OVERLAP, LYING_FLAT, SAME_POINT};

/// The work of measuring two parts, if one is a ball and if not.
const ROUND_WORK: i32 = 1;
const SIDED_WORK: i32 = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point<D: Dimension> {
    /// The place of its pair on the stage, and those of its actors.
    pub couple: usize,
    pub actors: [usize; 2],
    /// From A to B.
    pub normal: D::Vector,
    pub arms: [D::Vector; 2],
    /// Above the depth to which its surface has sagged.
    pub gap: f64,
    pub size: f64,
    /// It touched at the inner step's start too.
    pub is_continued: bool,
}

impl<D: Dimension> Point<D> {
    /// Of B against A.
    pub fn velocity(&self, actors: &[Actor<D>]) -> D::Vector {
        self.velocity_of(self.actors.each(|place| actors[place].motion()))
    }

    pub fn velocity_of(&self, [a, b]: [Twist<D>; 2]) -> D::Vector {
        b.linear + D::swing(b.angular, self.arms[1]) - a.linear - D::swing(a.angular, self.arms[0])
    }

    /// The place of the point that this one has become.
    pub fn successor(&self, ends: &[Self]) -> Option<usize> {
        let distance = |end: &Self| (end.arms[0] - self.arms[0]).length_squared();
        let own = ends.iter().enumerate().filter(|(_, end)| end.couple == self.couple);
        own.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map(|(place, _)| place)
    }

    /// The angle by which the normal or an arm has turned.
    pub fn turn_to(&self, end: &Self, actors: &[Actor<D>]) -> f64 {
        let arms =
            [0, 1].each(|side| (end.arms[side] - self.arms[side]).length() / actors[self.actors[side]].reach);
        larger((end.normal - self.normal).length(), larger(arms[0], arms[1]))
    }
}

#[derive(Clone, Copy, Debug)]
struct Couple<D: Dimension> {
    /// See [`Pair::surface`].
    surface: [u32; 2],
    pair: Pair,
    contact: Option<u32>,
    size: f64,
    actors: [usize; 2],
    material: Material,
    axis: Option<D::Vector>,
    /// The two are apart until the odometer reads this.
    clear_until: f64,
    /// The gap at which its surface's points touch. None before the first measurement.
    level: Option<f64>,
    /// The impulses so far: along the normal by the contact's points, of friction, and against turning.
    loads: [f64; 4],
    friction: Twist<D>,
}

#[derive(Debug, Default)]
pub(super) struct Stage<D: Dimension> {
    /// What is left of the step's budget.
    pub work: i32,
    couples: Vec<Couple<D>>,
    /// The most that any two points have approached.
    odometer: f64,
    /// For each pair of bodies that has had one: where the first was, and the impulse of all.
    blows: Vec<(PairManifold<D>, f64)>,
    manifolds: Vec<PairManifold<D>>,
    places: Vec<usize>,
}

impl<D: Dimension> Stage<D> {
    /// Takes up the pairs of bodies that touch already, for motions of about `way`. None if the queue or a route has a
    /// say in the island's motion, or an overlap is to be undone.
    pub fn set(
        &mut self,
        state: &State<D>,
        members: &[u32],
        way: f64,
        actors: &mut Vec<Actor<D>>,
    ) -> Option<()> {
        self.odometer = 0.0;
        self.couples.clear();
        self.blows.clear();
        actors.clear();
        for &index in members.iter().filter(|&&index| state.bodies[index].is_dynamic()) {
            cast(state, index, actors);
            for links in state.bodies[index].links().chunk_by(|a, b| a.other == b.other) {
                let (pair, other) = (state.contacts[links[0].contact].pair, &state.bodies[links[0].other]);
                let lasts = state.lasts(pair);
                let is_own =
                    pair.bodies[0] == index && (!other.is_dynamic() || members.contains(&links[0].other));
                for link in links {
                    let contact = &state.contacts[link.contact];
                    let is_deep = contact.persistent && contact.gap < -LOADED_OVERLAP * contact.size;
                    if contact.role == Role::Loose
                        || is_deep
                        || (!other.is_dynamic() && other.until < state.step_end)
                    {
                        return None;
                    }
                    if is_own && contact.is_guarded() && (lasts || contact.role == Role::Ghost) {
                        self.couples.push(Couple::new(state, contact.pair, Some(link.contact), actors));
                    }
                }
                if is_own && lasts && has_seams(other) {
                    self.add_parts_ahead(state, pair, way, actors);
                }
            }
        }
        self.couples.order_by_key(|couple| (couple.surface, couple.pair));
        // What only passes by must not share in the mending of the energy.
        let touches = |place: usize| self.couples.iter().any(|couple| couple.actors.contains(&place));
        (0..actors.len()).all(touches).then_some(())
    }

    /// A curved path meets parts that the straight one of the solver does not.
    fn add_parts_ahead(&mut self, state: &State<D>, pair: Pair, way: f64, actors: &mut Vec<Actor<D>>) {
        for_each_near(pair.shapes(&state.bodies, state.now), way, |parts, _| {
            let pair = Pair { parts, ..pair };
            self.work -= 1;
            if self.work >= 0
                && state.contacts.governing(&state.bodies, pair).is_none()
                && state.relation_of(pair) == Relation::Collide
            {
                self.couples.push(Couple::new(state, pair, None, actors));
            }
        });
    }

    /// Whether the pair's first touch is the queue's.
    pub fn is_lively_stranger(&self, state: &State<D>, point: &Point<D>) -> bool {
        let Couple { pair, contact, .. } = self.couples[point.couple];
        !(state.is_dull(pair.bodies) || contact.is_some_and(|contact| state.contacts[contact].persistent))
    }

    pub fn material(&self, point: &Point<D>) -> Material {
        self.couples[point.couple].material
    }

    /// After a flight that stands.
    pub fn advance(&mut self, way: f64) {
        self.odometer += way;
    }

    /// Lists the points that are no seams and may touch, for actors that have come at most `way` in this inner step.
    pub fn measure(&mut self, state: &State<D>, actors: &[Actor<D>], way: f64, points: &mut Vec<Point<D>>) {
        let Self { work, couples, odometer, manifolds, places, .. } = self;
        points.clear();
        let mut first = 0;
        for couples in couples.chunk_by_mut(|a, b| a.surface == b.surface) {
            manifolds.clear();
            places.clear();
            for (place, couple) in
                couples.iter_mut().enumerate().filter(|it| it.1.clear_until <= *odometer + way)
            {
                let (manifold, known) = couple.measure(state, actors, way, work);
                couple.clear_until = *odometer + known - way - ARRIVAL * manifold.size;
                if manifold.gap <= CONTACT_GAP * manifold.size + 2.0 * way {
                    couple.axis = Some(manifold.normal);
                    manifolds.push(manifold);
                    places.push(place);
                }
            }
            if couples[0].surface[1] == NONE || has_seams(&state.bodies[couples[0].surface[1]]) {
                hide_seams(manifolds);
            }
            let level =
                *couples[0].level.get_or_insert_with(|| manifolds.iter().map(|it| it.gap).fold(0.0, smaller));
            for (manifold, &place) in manifolds.iter().zip(&*places).filter(|(manifold, _)| manifold.is_own())
            {
                let own = couples[place].actors;
                let pivots =
                    [actors[own[0]].centre, actors[own[1]].centre + state.bodies.shift(manifold.pair.image)];
                points.extend(manifold.points().iter().map(|point| Point {
                    couple: first + place,
                    actors: own,
                    normal: manifold.normal,
                    arms: pivots.each(|pivot| (point.point_a + point.point_b) * 0.5 - pivot),
                    gap: point.distance - level,
                    size: manifold.size,
                    is_continued: false,
                }));
            }
            first += couples.len();
        }
    }

    /// Counts a kick's impulse. That of a seam goes to a contact which rests on the same surface.
    pub fn add_load(&mut self, state: &State<D>, hold: &Hold<D>) {
        let (own, point) = (hold.point.couple, &hold.point);
        let resting = |place: usize| {
            let couple = &self.couples[place];
            let contact =
                &state.contacts[couple.contact.filter(|_| couple.surface == self.couples[own].surface)?];
            (contact.role == Role::Resting && contact.persistent).then_some((place, contact))
        };
        let Some((place, contact)) = std::iter::once(own).chain(0..self.couples.len()).find_map(resting)
        else {
            return;
        };
        let couple = &mut self.couples[place];
        let distances = contact.points().iter().map(|it| (it.arm - point.arms[0]).length());
        if let Some((nearest, _)) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
            couple.loads[nearest] += hold.push;
            couple.friction = couple.friction + hold.friction;
        }
    }

    /// Counts an impact, in which the other points of the two bodies take part too.
    pub fn add_blows(&mut self, holds: &[Hold<D>], actors: &[Actor<D>]) {
        for Hold { point, .. } in holds.iter().filter(|hold| hold.is_struck) {
            let Couple { pair, size, .. } = self.couples[point.couple];
            if self.blows.iter().all(|blow| blow.0.pair.bodies != pair.bodies) {
                let (mut geometry, place) =
                    (Manifold::empty(point.normal), actors[point.actors[0]].centre + point.arms[0]);
                geometry.push(ManifoldPoint { point_a: place, point_b: place, distance: 0.0, id: 0 });
                self.blows.push((PairManifold::of(pair, geometry, size), 0.0));
            }
        }
        for (manifold, impulse) in &mut self.blows {
            let own = holds
                .iter()
                .filter(|hold| self.couples[hold.point.couple].pair.bodies == manifold.pair.bodies);
            *impulse += own.map(|hold| hold.push).sum::<f64>();
        }
    }

    /// Leaves out those that the solver has reported, in this step or as the beginning of this one in the last.
    pub fn report_blows(&self, state: &mut State<D>) {
        for (manifold, impulse) in &self.blows {
            let [a, b] = manifold.pair.bodies;
            if state
                .contacts
                .between(&state.bodies[a], b)
                .any(|(_, contact)| contact.is_just_struck(state.tick))
            {
                continue;
            }
            state.log.events.extend(state.impact(manifold, *impulse).map(Event::Impact));
            if let Some(contact) = state.contacts.find(&state.bodies, manifold.pair) {
                state.contacts[contact].struck_in = Some(state.tick);
            }
        }
    }

    /// The `holds` are those at the step's end, where a contact goes on that has come over to another part.
    pub fn store(&self, state: &mut State<D>, holds: &[Hold<D>]) {
        for Hold { point, .. } in holds {
            let Couple { pair, size, contact, .. } = self.couples[point.couple];
            if state.lasts(pair) {
                let geometry = Manifold::empty(point.normal);
                let manifold = PairManifold { pair, geometry, size, ..PairManifold::default() };
                let contact = contact.unwrap_or_else(|| state.record(&manifold, Role::Ghost));
                state.make_persistent(contact);
            }
        }
        let step = state.step;
        for couple in &self.couples {
            let Some(contact) = couple.contact.map(|contact| &mut state.contacts[contact]) else { continue };
            contact.points.iter_mut().zip(couple.loads).for_each(|(point, load)| point.force = load / step);
            let friction = couple.friction * (1.0 / step);
            (contact.friction, contact.torque, contact.drift) = (friction.linear, friction.angular, None);
        }
    }
}

impl<D: Dimension> Couple<D> {
    fn new(state: &State<D>, pair: Pair, contact: Option<u32>, actors: &mut Vec<Actor<D>>) -> Self {
        Self {
            surface: pair.surface(&state.bodies),
            pair,
            contact,
            size: pair.size(&state.bodies),
            actors: pair.bodies.each(|index| cast(state, index, actors)),
            material: state.material(pair),
            axis: contact.map(|contact| state.contacts[contact].normal),
            clear_until: 0.0,
            level: None,
            loads: [0.0; 4],
            friction: Twist::default(),
        }
    }

    /// Also gives a lower bound on the gap.
    fn measure(
        &self,
        state: &State<D>,
        actors: &[Actor<D>],
        way: f64,
        work: &mut i32,
    ) -> (PairManifold<D>, f64) {
        let (bodies, size) = (self.pair.bodies.each(|index| &state.bodies[index]), self.size);
        let parts = [0, 1].each(|side| {
            let mut pose = actors[self.actors[side]].pose_of(bodies[side]);
            pose.position += [D::Vector::ZERO, state.bodies.shift(self.pair.image)][side];
            bodies[side].shape.part(self.pair.parts[side]).placed(&pose)
        });
        let is_round = bodies.iter().any(|body| body.shape.as_ball().is_some());
        *work -= if is_round { ROUND_WORK } else { SIDED_WORK };
        let margin = if is_round { f64::INFINITY } else { CONTACT_GAP * size + 2.0 * way };
        let rough = Rough { axis: self.axis, size, precision: CONTACT_PRECISION };
        let found = rough_manifold(&parts, margin, None, rough);
        let manifold = PairManifold::of(self.pair, without_rim_points(&found, &parts), size);
        (manifold, smaller(manifold.gap, margin))
    }
}

/// A tilted rim touches with its lowest point alone. The manifold has others, in case it should land flat.
fn without_rim_points<D: Dimension>(manifold: &Manifold<D>, parts: &[Convex<D>; 2]) -> Manifold<D> {
    let is_above = |point: &ManifoldPoint<D>, other: &ManifoldPoint<D>| {
        let offsets = [point.point_a - other.point_a, point.point_b - other.point_b];
        let share_a_rim = |(part, offset): (&Convex<D>, D::Vector)| {
            let Core::Cylinder { pose, radius, .. } = &part.core else { return false };
            let axis = pose.transform_vector(D::Vector::unit(1));
            axis.dot(manifold.normal).abs() < LYING_FLAT && axis.dot(offset).abs() < SAME_POINT * radius
        };
        point.distance > other.distance && parts.iter().zip(offsets).any(share_a_rim)
    };
    let (points, mut lowest) = (manifold.points(), Manifold::empty(manifold.normal));
    for point in points.iter().filter(|point| !points.iter().any(|other| is_above(point, other))) {
        lowest.push(*point);
    }
    lowest
}

/// The place of the body's actor, which is added if it is new.
fn cast<D: Dimension>(state: &State<D>, index: u32, actors: &mut Vec<Actor<D>>) -> usize {
    let is_fixed = |index: u32| state.bodies[index].is_fixed();
    let known =
        actors.iter().position(|actor| actor.index == index || (is_fixed(index) && is_fixed(actor.index)));
    known.unwrap_or_else(|| {
        actors.push(Actor::new(state, index));
        actors.len() - 1
    })
}
