//! A mechanism: dynamic bodies that joints connect. How it is put together, and read from the world.

use glam::DVec3;

use super::axis::Axis;
use super::energy::Ledger;
use super::link::{Link, Owner, Tie};
use super::pins::Pin;
use super::segment::Segment;
use super::skeleton::Skeleton;
use super::system::System;
use crate::joint::{Coordinates, JointKind, JointRecord, Reaction};
use crate::math::{Dimension, Pose, Twist, Vector};
use crate::step::state::{SolverBody, State};
use crate::tolerance::{CENTRED_LEVERAGE, LOOP_SOFTNESS, TREE_SOFTNESS};

/// What a mechanism knows of one block of its rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gauge<D: Dimension> {
    /// The length that its tolerances are shares of; 1 for angles.
    pub size: f64,
    /// 1 for each locked row, and 0 for the others.
    pub locked: D::Vector,
    /// At the moment that the mechanism is at, and at the segment's start.
    pub values: D::Vector,
    pub start_values: D::Vector,
    pub start_rates: D::Vector,
    /// The mean rates at which the segment closes the rows that are open.
    pub closing: D::Vector,
    /// Those of the whole segment, before its velocities are finished.
    pub impulses: D::Vector,
    /// What the creep of a loop leaves of the locked rows' gaps, after a substep.
    pub stretch: D::Vector,
    /// The last forces along the rows. Solves start from them.
    pub forces: D::Vector,
}

/// A mechanism's mass, and what holds for any of its joints.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traits {
    pub mass: f64,
    /// The user has changed it for this step.
    pub is_edited: bool,
    pub may_break: bool,
    /// It has a damper, friction or a motor.
    pub is_lossy: bool,
    /// It has a spring with a greatest force.
    pub is_capped: bool,
    /// It has a spring or a motor.
    pub is_powered: bool,
}

#[derive(Debug, Default)]
pub(in crate::step) struct Mechanism<D: Dimension> {
    /// The dynamic bodies, in rising order.
    pub bodies: Vec<u32>,
    /// Its joints, in rising order.
    pub(super) joints: Vec<u32>,
    /// Those bodies, and then one link for each end of a tie that nothing can push.
    pub(super) links: Vec<Link<D>>,
    /// In the order of their joints' indices, so that no result depends on how the mechanism came about.
    pub(super) ties: Vec<Tie<D>>,
    pub(super) gauges: Vec<Gauge<D>>,
    /// One for each of the system's freedoms.
    pub(super) axes: Vec<Axis>,
    pub(super) system: System<D>,
    /// If it is a tree of hinges, ball joints and welds.
    pub(super) skeleton: Option<Skeleton<D>>,
    /// Room for its bodies, when that is solved outside the contact solver.
    pub(super) own_bodies: Vec<SolverBody<D>>,
    /// If it is a net of joints that only hold points together.
    pub(super) pins: Vec<Pin<D>>,
    /// Whether some joints may repeat or contradict others.
    pub(super) has_loops: bool,
    /// Whether the ties, the axes and the traits have the joints' settings as they are now.
    pub(super) knows_settings: bool,
    pub(super) traits: Traits,
    pub(super) segment: Segment,
    pub(super) ledger: Ledger,
    /// For each tie, the mean reaction over the segment.
    pub(super) reactions: Vec<Reaction<D>>,
    /// For each link, room for one wrench or motion.
    pub(super) wrenches: Vec<Twist<D>>,
}

impl<D: Dimension> Mechanism<D> {
    /// Both lists are sorted.
    pub(super) fn new(state: &State<D>, bodies: Vec<u32>, joints: &[u32]) -> Self {
        let links = bodies.iter().map(|&index| Link::new(Owner::Body(index)));
        let mut mechanism =
            Self { links: links.collect(), bodies, joints: joints.to_vec(), ..Self::default() };
        mechanism
            .links
            .iter_mut()
            .zip(&mechanism.bodies)
            .for_each(|(link, &index)| link.weigh(&state.bodies[index]));
        for &index in joints {
            mechanism.add_joint(state, index);
        }
        let (moving, count) = (mechanism.bodies.len(), mechanism.links.len());
        mechanism.has_loops = joints.len() >= moving + usize::from(count > moving);
        mechanism.system = System::new(
            mechanism.ties.iter().map(|tie| (tie.block, tie.places)),
            moving,
            count,
            mechanism.has_loops,
        );
        mechanism.skeleton = Skeleton::of(&mechanism, state);
        mechanism.reactions = vec![Reaction::default(); mechanism.ties.len()];
        mechanism.wrenches = vec![Twist::default(); count];
        mechanism
    }

    fn add_joint(&mut self, state: &State<D>, index: u32) {
        let joint = &state.joints[index];
        if let Some(gear) = joint.gear {
            self.gauges.push(Gauge::default());
            for (set, source) in gear.joints.into_iter().enumerate() {
                self.add_tie(state, [index, source], set, state.joints[source].value_coordinates());
            }
            return;
        }
        let (first, has_turn) = joint.layout();
        for (set, coordinates) in
            [first, Coordinates::Turn].into_iter().enumerate().take(1 + usize::from(has_turn))
        {
            self.gauges.push(Gauge::default());
            self.add_tie(state, [index, index], set, coordinates);
        }
    }

    fn add_tie(&mut self, state: &State<D>, [joint, source]: [u32; 2], set: usize, coordinates: Coordinates) {
        let JointRecord { a, b, mut frames, .. } = state.joints[source];
        let places = [Some(a), b].map(|body| {
            body.and_then(|body| self.bodies.binary_search(&body).ok()).unwrap_or_else(|| {
                self.links.push(Link::new(body.map_or(Owner::World(source), Owner::Body)));
                self.links.len() - 1
            })
        });
        for (side, body) in [Some(a), b].into_iter().enumerate() {
            frames.anchors[side] -= body.map_or(D::Vector::ZERO, |body| state.bodies[body].flight().pivot);
            // In the plane, spin about the only anchor changes no row.
            let carries =
                frames.anchors[side] != D::Vector::ZERO || (side == 1 && coordinates == Coordinates::Rail);
            let leverage = if carries || D::AXES == 3 { 1.0 } else { CENTRED_LEVERAGE };
            self.links[places[side]].leverage = self.links[places[side]].leverage.max(leverage);
        }
        self.ties.push(Tie {
            joint,
            set,
            source,
            block: self.gauges.len() - 1,
            places,
            coordinates,
            frames,
            shift: D::Vector::ZERO,
            offset: 0.0,
            factor: None,
            arms: Default::default(),
            cone: None,
            forgets_angles: false,
            across: DVec3::ZERO,
            rows: Default::default(),
            angle: 0.0,
            start_jacobian: Default::default(),
            start_angle: 0.0,
        });
    }

    /// Reads everything that the user or the last step may have changed. The bodies have their true motion.
    pub(super) fn load(&mut self, state: &State<D>) {
        self.begin_step(state);
        self.load_ties(state);
    }

    /// The part of that which a skeleton needs.
    pub(super) fn begin_step(&mut self, state: &State<D>) {
        self.segment = Segment::before(state);
        self.load_links(state);
        if self.traits.is_lossy {
            self.axes.iter_mut().for_each(|axis| axis.debt = 0.0);
        }
    }

    pub(super) fn load_links(&mut self, state: &State<D>) {
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            link.describe(body, state.gravity);
            let (rotation, spin) = body.turn_at(state.now);
            link.pose = Pose { position: body.centre_at(state.now), rotation };
            link.velocity = Twist { linear: body.velocity_at(state.now), angular: spin };
        }
        if !std::mem::replace(&mut self.knows_settings, true) {
            self.load_settings(state);
        }
        if state.bodies.wrap().is_some() {
            self.unfold(state);
            self.read_poses(state);
        }
        self.read_anchors(state);
        self.ledger = Ledger::open(self);
    }

    pub(super) fn load_ties(&mut self, state: &State<D>) {
        for tie in &mut self.ties {
            tie.angle = state.joints[tie.source].angle;
            // A gear's block has the forces of its second tie.
            self.gauges[tie.block].forces = state.joints[tie.joint].row_forces[tie.set];
            if state.bodies.wrap().is_none() {
                tie.shift = D::Vector::ZERO;
            }
        }
        self.set_creep(1.0);
    }

    fn load_settings(&mut self, state: &State<D>) {
        self.axes.clear();
        for place in 0..self.ties.len() {
            self.load_tie(state, place);
        }
        self.system.set_freedoms(self.axes.iter().map(|axis| (axis.block, axis.row)));
        if let Some(skeleton) = &mut self.skeleton {
            skeleton.load_settings(&self.ties, &self.gauges, &self.axes);
        }
        let joints = || self.ties.iter().map(|tie| &state.joints[tie.joint]);
        self.traits = Traits {
            mass: self.links.iter().map(|link| link.mass).sum(),
            is_edited: joints().any(|joint| joint.is_edited),
            may_break: joints()
                .any(|joint| joint.settings.break_force.or(joint.settings.break_torque).is_some()),
            is_lossy: self.axes.iter().any(Axis::is_lossy),
            is_capped: self.axes.iter().any(|axis| axis.max_force < f64::INFINITY),
            is_powered: self.axes.iter().any(|axis| axis.stiffness > 0.0 || axis.motor.max_force > 0.0),
        };
    }

    fn load_tie(&mut self, state: &State<D>, place: usize) {
        let tie = &mut self.ties[place];
        let (joint, source) = (&state.joints[tie.joint], &state.joints[tie.source]);
        let settings = &joint.settings;
        if source.b.is_none() {
            tie.frames.anchors[1] = source.frames.anchors[1];
        }
        tie.arms = [0, 1].map(|side| self.links[tie.places[side]].arm(tie.frames.anchors[side]));
        if tie.coordinates == Coordinates::Turn && joint.kind == JointKind::Ball {
            (tie.cone, tie.forgets_angles) = (settings.cone, !settings.minds_angle());
            tie.frames.rest = source.frames.rest;
        }
        (tie.factor, tie.offset) = match joint.gear {
            Some(_) if tie.set == 0 => (Some(-settings.ratio), 0.0),
            Some(gear) => (Some(1.0), gear.offset),
            None => (None, settings.length),
        };
        // A gear's block is described once, with its second joint.
        if joint.gear.is_some() && tie.set == 0 {
            return;
        }

        let moving = tie.places.into_iter().filter(|&place| place < self.bodies.len());
        let reach = moving.map(|place| self.links[place].reach).reduce(f64::min).unwrap_or(1.0);
        let size = if tie.coordinates == Coordinates::Turn { 1.0 } else { reach.max(settings.length) };
        let gauge = &mut self.gauges[tie.block];
        gauge.size = size;
        for row in 0..D::AXES {
            let is_free = Axis::is_free(joint.kind, tie.coordinates, row);
            gauge.locked[row] = if is_free { 0.0 } else { 1.0 };
            if is_free {
                self.axes.push(Axis::idle(tie.block, row, size).of(joint.kind, tie.coordinates, settings));
            }
        }
    }

    /// Puts every link where its body is now.
    pub(super) fn read_poses(&mut self, state: &State<D>) {
        for (link, &index) in self.links.iter_mut().zip(&self.bodies) {
            let body = &state.bodies[index];
            link.pose = Pose {
                position: link.pivot_of(state, index, state.now),
                rotation: body.turn_at(state.now).0,
            };
        }
        self.read_anchors(state);
    }

    /// The same for what nothing can push, with its velocity.
    pub(super) fn read_anchors(&mut self, state: &State<D>) {
        for link in &mut self.links[self.bodies.len()..] {
            match link.owner {
                Owner::Body(index) => {
                    let body = &state.bodies[index];
                    let (rotation, spin) = body.turn_at(state.now);
                    link.pose = Pose { position: link.pivot_of(state, index, state.now), rotation };
                    link.velocity = Twist { linear: body.velocity_at(state.now), angular: spin };
                }
                Owner::World(joint) => {
                    let way =
                        state.joints.at(joint).and_then(|joint| Some(joint.goal? - joint.frames.anchors[1]));
                    link.velocity.linear = way.unwrap_or_default() / state.whole_step;
                    link.pose.position = link.velocity.linear * (state.now - state.step_start);
                }
            }
        }
    }

    /// Measures every row at the links' poses, `elapsed` after the segment's start.
    pub(super) fn measure(&mut self, elapsed: f64) {
        for tie in &mut self.ties {
            tie.measure(&self.links, elapsed);
            tie.show(&mut self.gauges);
        }
    }

    /// The same at the start of a segment of about `span`.
    pub(super) fn orient(&mut self, span: f64) {
        for tie in &mut self.ties {
            tie.orient(&self.links, span);
            tie.show(&mut self.gauges);
        }
    }

    pub fn mass(&self) -> f64 {
        self.traits.mass
    }

    pub(super) fn softness(&self) -> f64 {
        if self.has_loops { LOOP_SOFTNESS } else { TREE_SOFTNESS }
    }

    /// Whether it hangs on something that nothing can push.
    pub fn is_anchored(&self) -> bool {
        self.links.len() > self.bodies.len()
    }

    /// Whether that something moves.
    pub fn is_driven(&self) -> bool {
        self.links[self.bodies.len()..].iter().any(|link| link.velocity != Twist::default())
    }

    /// Whether something will move it, however still it is now.
    pub fn is_restless(&self, state: &State<D>) -> bool {
        self.is_driven()
            || self.ledger.is_closing
            || (self.traits.is_powered
                && self.axes.iter().any(|axis| axis.is_running(self.gauges[axis.block].values[axis.row])))
            || self.bodies.iter().any(|&index| state.bodies[index].is_pushed())
    }

    /// Keeps the rows' forces for the next step to start from.
    pub(super) fn store_forces(&self, state: &mut State<D>) {
        for tie in &self.ties {
            if let Some(joint) = state.joints.at_mut(tie.joint) {
                joint.row_forces[tie.set] = self.gauges[tie.block].forces;
            }
        }
    }

    /// Keeps the joints' angles, so that their whole turns are known.
    pub(super) fn store_angles(&self, state: &mut State<D>) {
        for tie in &self.ties {
            let knows_angle =
                if tie.coordinates == Coordinates::Turn { !tie.forgets_angles } else { D::AXES == 2 };
            if let Some(source) = state.joints.at_mut(tie.source).filter(|_| knows_angle) {
                source.angle = tie.angle;
            }
        }
    }
}
