//! What kind of path a body is on.

/// Only a dynamic body ever leaves [`Flying`](Self::Flying).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The path is the body's true motion: a parabola and a turn.
    #[default]
    Flying,
    /// The path is a straight chord to the step's end. The true motion is in [`Support`](super::Support).
    Chord {
        /// No event has touched the chord since the solver proposed it.
        as_proposed: bool,
    },
    /// On a chord that only keeps its place on its [`Holder`], since a limit was reached. So is whatever reaches it.
    Held,
    /// It stands still, with its whole island, until something wakes it.
    Asleep,
}

impl Mode {
    pub const PROPOSED: Self = Self::Chord { as_proposed: true };
    pub const STEERED: Self = Self::Chord { as_proposed: false };
}

/// What a held body moves with. Of two that meet, the lesser prevails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holder {
    #[default]
    Fixed,
    Kinematic(u32),
    /// The first of a group of dynamic bodies that hold each other.
    Dynamic(u32),
}
