//! What a step tells.

use super::findings::Findings;
use crate::body::BodyId;
use crate::joint::JointId;
use crate::math::Dimension;
use crate::reuse::clone_by_field;
use crate::shape::Site;
use crate::step::culling::{PortalId, RoomId, Skipped};

/// Two bodies have struck each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<D: Dimension> {
    /// On the world's clock.
    pub time: f64,
    /// The body with the lower [index](BodyId::index).
    pub a: BodyId,
    /// The other body.
    pub b: BodyId,
    /// Where they touch; the middle, if that is a line or an area.
    pub point: D::Vector,
    /// Of unit length, from `a` to `b`.
    pub normal: D::Vector,
    /// The momentum that they exchanged along the normal.
    pub impulse: f64,
    /// Of the fixed body, or of `a` if both move.
    pub site: Site,
    /// The segment, triangle or child of `a`'s shape that was hit; 0 for a simple shape.
    pub part_a: u32,
    /// The same for `b`.
    pub part_b: u32,
}

impl<D: Dimension> Impact<D> {
    /// The body that `body` hit, if it is one of the two.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        [(self.a, self.b), (self.b, self.a)].into_iter().find(|pair| pair.0 == body).map(|pair| pair.1)
    }
}

/// Something that happened in a step. Times are on the world's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text names its fields")]
pub enum Event<D: Dimension> {
    /// Two bodies have struck each other.
    Impact(Impact<D>),
    /// `body` begins to overlap `sensor`. If only a part of that is a sensor, `part` is its number; else it is 0.
    #[non_exhaustive]
    Enter { time: f64, sensor: BodyId, body: BodyId, part: u32 },
    /// `body` has left `sensor` or its `part`, or one of the two was removed.
    #[non_exhaustive]
    Exit { time: f64, sensor: BodyId, body: BodyId, part: u32 },
    /// `a` and `b` have come into lasting contact. `a` has the lower index.
    #[non_exhaustive]
    Begin { time: f64, a: BodyId, b: BodyId },
    /// The lasting contact of `a` and `b` is over, or one of the two was removed.
    #[non_exhaustive]
    End { time: f64, a: BodyId, b: BodyId },
    /// The centre of `body` goes through `portal`, out of the room `from` and into the room `to`.
    #[non_exhaustive]
    Portal { time: f64, portal: PortalId, body: BodyId, from: RoomId, to: RoomId },
    /// `joint` has carried more than it can, and acts no more.
    #[non_exhaustive]
    Break { time: f64, joint: JointId },
}

impl<D: Dimension> Event<D> {
    /// When it happened.
    pub fn time(&self) -> f64 {
        match *self {
            Self::Impact(Impact { time, .. })
            | Self::Enter { time, .. }
            | Self::Exit { time, .. }
            | Self::Begin { time, .. }
            | Self::End { time, .. }
            | Self::Portal { time, .. }
            | Self::Break { time, .. } => time,
        }
    }
}

/// The events of a step, and a count of every limit that it reached.
#[derive(Debug, Default)]
pub struct Report<D: Dimension> {
    pub(crate) events: Vec<Event<D>>,
    pub(crate) pair_tests: u64,
    pub(crate) skipped: Skipped,
    pub(crate) stalls: u64,
    pub(crate) squeezes: u64,
    pub(crate) crushes: u64,
    pub(crate) runaways: u64,
    pub(crate) strains: u64,
    pub(crate) discrete: Findings<D>,
}

clone_by_field!(Report<D> { events, pair_tests, skipped, stalls, squeezes, crushes, runaways, strains, discrete });

impl<D: Dimension> Report<D> {
    /// Every event, in time order.
    pub fn events(&self) -> &[Event<D>] {
        &self.events
    }

    /// The impacts among the events.
    pub fn impacts(&self) -> impl Iterator<Item = &Impact<D>> + Clone {
        self.events
            .iter()
            .filter_map(|event| if let Event::Impact(impact) = event { Some(impact) } else { None })
    }

    /// The candidate pairs that the grid and exclusion let through, before any cheaper rejection.
    pub fn pair_tests(&self) -> u64 {
        self.pair_tests
    }

    /// What each exclusion rule skipped.
    pub fn skipped(&self) -> Skipped {
        self.skipped
    }

    /// How often a body lost time to the work limit. It was held where it was, and kept its velocity.
    pub fn stalls(&self) -> u64 {
        self.stalls
    }

    /// How often a body in lasting contact was under more load than could be carried, and was held in its place
    /// for the rest of the step; or was put where it overlaps more bodies than can be tracked.
    pub fn squeezes(&self) -> u64 {
        self.squeezes
    }

    /// How often a kinematic body pressed into a dynamic one that could not give way.
    pub fn crushes(&self) -> u64 {
        self.crushes
    }

    /// How often a restitution above 1 counted as 1, because the speed would have passed 1e30.
    pub fn runaways(&self) -> u64 {
        self.runaways
    }

    /// How often the joints of a mechanism could not all be met, since they contradict each other or something
    /// kinematic tears them. They gave way for the rest of the step.
    pub fn strains(&self) -> u64 {
        self.strains
    }

    /// Empties the report, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.events.clear();
        *self = Self {
            events: std::mem::take(&mut self.events),
            discrete: self.discrete.recycle(),
            ..Self::default()
        };
    }
}
