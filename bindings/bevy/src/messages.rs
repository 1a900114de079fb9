//! What a step tells, and what was refused.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use prall::{D2, D3, Event};

use crate::error::Error;
use crate::physics::Physics;
use crate::space::{Space, to_bevy};

/// An impact in 2D.
pub type Impact2 = Impact<D2>;
/// An impact in 3D.
pub type Impact3 = Impact<D3>;

/// Two bodies have struck each other. A step's impacts come in time order, and a pair may have several.
///
/// It is also triggered for observers, once for each body. That body is then `a`.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<D: Space> {
    /// In seconds: the sum of all earlier steps, and the part of this one.
    pub time: f64,
    /// One body.
    #[event_target]
    pub a: Entity,
    /// The other.
    pub b: Entity,
    /// The collider that was hit: `a` itself, or an entity below it.
    pub collider_a: Entity,
    /// The same for `b`.
    pub collider_b: Entity,
    /// Where they touch, in the world.
    pub point: D::Vec,
    /// Of unit length, from `a` to `b`.
    pub normal: D::Vec,
    /// The momentum that they exchanged along the normal.
    pub impulse: f32,
}

impl<D: Space> Impact<D> {
    /// Each side is a body and its collider.
    pub(crate) fn new(
        impact: &prall::Impact<D>,
        [a, collider_a]: [Entity; 2],
        [b, collider_b]: [Entity; 2],
    ) -> Self {
        let (point, normal) = (to_bevy::<D>(impact.point), to_bevy::<D>(impact.normal));
        Self {
            time: impact.time,
            a,
            b,
            collider_a,
            collider_b,
            point,
            normal,
            impulse: impact.impulse as f32,
        }
    }

    fn swapped(self) -> Self {
        let Self { a, b, collider_a, collider_b, .. } = self;
        let normal = D::truncate(-D::extend(self.normal));
        Self { a: b, b: a, collider_a: collider_b, collider_b: collider_a, normal, ..self }
    }

    /// The body that `body` hit, if it is one of the two.
    pub fn other(&self, body: Entity) -> Option<Entity> {
        [(self.a, self.b), (self.b, self.a)].into_iter().find(|pair| pair.0 == body).map(|pair| pair.1)
    }
}

/// A body has entered or left a sensor. It is also triggered for the sensor's observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorChange {
    /// The sensor.
    #[event_target]
    pub sensor: Entity,
    /// The collider that senses, if only that is a sensor and not its whole body. Else the same as `sensor`.
    pub collider: Entity,
    /// What entered or left it.
    pub body: Entity,
    /// False if the body has left, or if one of the two was despawned.
    pub entered: bool,
}

/// Two bodies have come to rest on each other, or parted.
///
/// It is also triggered for observers, once for each body. That body is then `a`.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactChange {
    /// In a message, the lesser entity.
    #[event_target]
    pub a: Entity,
    /// The other.
    pub b: Entity,
    /// False if the contact is over, or if one of the two was despawned.
    pub began: bool,
}

/// A joint has carried more than it can, and acts no more. Its entity and component stay. It is also triggered for
/// that entity's observers.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JointBreak {
    /// The joint's entity.
    #[event_target]
    pub joint: Entity,
}

/// A step has reached one of the engine's limits. See [`prall::Report`].
#[derive(Message, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LimitReport {
    /// How often a body lost time to the work limit.
    pub stalls: u64,
    /// How often a body was stopped under more load than the solver could carry.
    pub squeezes: u64,
    /// How often a kinematic body pressed into a dynamic one that could not give way.
    pub crushes: u64,
    /// How often a restitution above 1 counted as 1, because the speed would have passed 1e30.
    pub runaways: u64,
    /// How often the joints of a mechanism could not all be met, and gave way.
    pub strains: u64,
}

/// An entity's components hold a value that cannot be used. It is also logged as an error.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refusal {
    /// The body, collider or joint.
    pub entity: Entity,
    /// What is wrong.
    pub error: Error,
}

#[derive(SystemParam)]
pub(crate) struct Refusals<'w, 's> {
    writer: MessageWriter<'w, Refusal>,
    names: Query<'w, 's, &'static Name>,
}

impl Refusals<'_, '_> {
    pub fn report(&mut self, entity: Entity, error: Error) {
        let name = self.names.get(entity).map(|name| format!(" ({name})")).unwrap_or_default();
        log::error!("entity {entity}{name}: {error}");
        self.writer.write(Refusal { entity, error });
    }
}

/// Turns the report of the step into messages, and triggers its observers.
pub(crate) fn write<D: Space>(
    mut commands: Commands,
    mut physics: ResMut<Physics<D>>,
    mut impacts: MessageWriter<Impact<D>>,
    mut sensors: MessageWriter<SensorChange>,
    mut contacts: MessageWriter<ContactChange>,
    mut breaks: MessageWriter<JointBreak>,
    mut limits: MessageWriter<LimitReport>,
) {
    let Some(start) = physics.step_start else { return };
    let report = physics.world.report();
    let entity = |id| physics.entity(id).or_else(|| physics.retired.get(&id).copied());
    let collider = |id, entity, part| match physics.world.get(id) {
        Some(body) if !body.is_sensor() => physics.collider(entity, part),
        _ => entity,
    };
    let (mut sensed, mut touched) = (Changes::default(), Changes::default());
    for event in report.events() {
        if let Event::Break { joint, .. } = *event
            && let Some(joint) = physics.joint_entity(joint)
        {
            breaks.write(JointBreak { joint });
            commands.trigger(JointBreak { joint });
        }
        let (Event::Impact(prall::Impact { a, b, .. })
        | Event::Enter { sensor: a, body: b, .. }
        | Event::Exit { sensor: a, body: b, .. }
        | Event::Begin { a, b, .. }
        | Event::End { a, b, .. }) = *event
        else {
            continue;
        };
        let (Some(a), Some(b)) = (entity(a), entity(b)) else { continue };
        let at_start = event.time() <= start;
        match event {
            Event::Impact(impact) => {
                let sides = [(a, impact.part_a), (b, impact.part_b)];
                let [a, b] = sides.map(|(body, part)| [body, physics.collider(body, part)]);
                let impact = Impact::new(impact, a, b);
                impacts.write(impact);
                commands.trigger(impact);
                commands.trigger(impact.swapped());
            }
            &Event::Enter { sensor, part, .. } => sensed.join([a, collider(sensor, a, part), b], at_start),
            &Event::Exit { sensor, part, .. } => sensed.part([a, collider(sensor, a, part), b], at_start),
            Event::Begin { .. } => touched.join([a.min(b), a.max(b)], true),
            _ => touched.part([a.min(b), a.max(b)], at_start),
        }
    }
    for ([sensor, collider, body], entered) in sensed.net() {
        let change = SensorChange { sensor, collider, body, entered };
        sensors.write(change);
        commands.trigger(change);
    }
    for ([a, b], began) in touched.net() {
        contacts.write(ContactChange { a, b, began });
        commands.trigger(ContactChange { a, b, began });
        commands.trigger(ContactChange { a: b, b: a, began });
    }

    let reached = LimitReport {
        stalls: report.stalls(),
        squeezes: report.squeezes(),
        crushes: report.crushes(),
        runaways: report.runaways(),
        strains: report.strains(),
    };
    if reached != LimitReport::default() {
        limits.write(reached);
    }
    physics.retired.clear();
}

/// Pairs that join and part. A body that has a new shape parts from what it touches as the step starts, and joins that
/// again; to the game that is no change.
#[derive(Default)]
struct Changes<const N: usize> {
    list: Vec<Option<([Entity; N], bool)>>,
    parted_at_start: HashMap<[Entity; N], usize>,
}

impl<const N: usize> Changes<N> {
    fn part(&mut self, pair: [Entity; N], at_start: bool) {
        if at_start {
            self.parted_at_start.insert(pair, self.list.len());
        }
        self.list.push(Some((pair, false)));
    }

    fn join(&mut self, pair: [Entity; N], may_cancel: bool) {
        match self.parted_at_start.remove(&pair).filter(|_| may_cancel) {
            Some(place) => self.list[place] = None,
            None => self.list.push(Some((pair, true))),
        }
    }

    fn net(self) -> impl Iterator<Item = ([Entity; N], bool)> {
        self.list.into_iter().flatten()
    }
}
