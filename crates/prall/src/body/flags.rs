//! What is special about a body, in one word.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u16);

impl Flags {
    /// The slot holds a body.
    pub const PRESENT: Self = Self(1);
    /// The shape is a ball, so spin does not move its surface.
    pub const ROUND: Self = Self(1 << 1);
    /// The pivot is not the shape's origin.
    pub const OFF_CENTRE: Self = Self(1 << 2);
    pub const LOCKED: Self = Self(1 << 3);
    pub const SENSOR: Self = Self(1 << 4);
    /// The spin wanders along this path.
    pub const TUMBLING: Self = Self(1 << 5);

    /// The body is too fast or too crowded for its neighbours to be listed, so the queue alone finds its impacts.
    pub const UNLISTED: Self = Self(1 << 6);
    /// The path is proved to meet no wall in this step.
    pub const CERTIFIED: Self = Self(1 << 7);
    /// Its sensor events reached the work limit, and wait for the next step.
    pub const BLIND: Self = Self(1 << 8);
    /// The body reached the work limit in this step or the last.
    pub const STALLED: Self = Self(1 << 9);
    /// Listed for the contact solver.
    pub const TOUCHING: Self = Self(1 << 10);
    /// Listed for a new prediction.
    pub const CHANGED: Self = Self(1 << 11);
    /// Put somewhere by the user, so it may overlap others.
    pub const PLACED: Self = Self(1 << 12);
    /// Listed for a force or a goal that ends with the step.
    pub const DRIVEN: Self = Self(1 << 13);
    /// An exclusion rule may skip the body's pairs with other moving bodies.
    pub const EXCLUDED: Self = Self(1 << 14);
    /// It skips all of them, so the body is not in the grid.
    pub const SIDELINED: Self = Self(1 << 15);

    /// Those that follow from the body's description, and not from its history.
    const DESCRIBED: u16 = Self::PRESENT.0
        | Self::ROUND.0
        | Self::OFF_CENTRE.0
        | Self::LOCKED.0
        | Self::SENSOR.0
        | Self::DRIVEN.0;

    /// The others, for a snapshot.
    pub fn history(self) -> u16 {
        self.0 & !Self::DESCRIBED & !Self::CERTIFIED.0
    }

    pub fn set_history(&mut self, history: u16) {
        self.0 = self.0 & Self::DESCRIBED | history & !Self::DESCRIBED;
    }

    /// Whether any of them is set.
    #[inline(always)]
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    #[inline(always)]
    pub fn set(&mut self, flags: Self, on: bool) {
        self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
    }

    /// Sets the flag, and says whether that is new.
    #[inline]
    pub fn raise(&mut self, flag: Self) -> bool {
        let new = !self.has(flag);
        self.set(flag, true);
        new
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
