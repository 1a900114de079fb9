//! The rules that users choose, and the count of what they skipped.

use crate::error::{self, Error};

/// Rules that skip pairs of moving bodies, which then pass through each other. Fixed geometry stays solid.
///
/// The first three leave out whole bodies, and nothing while the world has no [viewer](crate::Viewer).
///
/// ```
/// # use prall::{Exclusion, Viewer, World2};
/// let mut world = World2::new();
/// world.add_viewer(Viewer::new([0.0, 0.0], [1.0, 0.0], 90_f64.to_radians()))?;
/// world.set_exclusion(Exclusion::new().outside_view(true).beyond(500.0))?;
/// # Ok::<(), prall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "rules do nothing until they are given to a world"]
pub struct Exclusion {
    /// Whether to leave out bodies that are outside every viewer's field of view. Default false.
    pub outside_view: bool,
    /// Leaves out bodies that are farther than this from every viewer. From 0; default infinite.
    pub beyond: f64,
    /// Whether to leave out bodies in rooms that no viewer sees. Default false.
    pub unseen_rooms: bool,
    /// The share of slow pairs that the discrete methods check in each step, in rotation. Above 0 and at most
    /// 1, the default. Under `predict` it changes nothing.
    pub share: f64,
    /// The speed below which `share` applies. From 0; default infinite.
    pub slower_than: f64,
}

impl Default for Exclusion {
    fn default() -> Self {
        Self::new()
    }
}

impl Exclusion {
    /// No rule.
    pub const fn new() -> Self {
        let endless = f64::INFINITY;
        Self { outside_view: false, beyond: endless, unseen_rooms: false, share: 1.0, slower_than: endless }
    }

    /// Sets [`outside_view`](field@Self::outside_view).
    pub fn outside_view(self, outside_view: bool) -> Self {
        Self { outside_view, ..self }
    }

    /// Sets [`beyond`](field@Self::beyond).
    pub fn beyond(self, beyond: f64) -> Self {
        Self { beyond, ..self }
    }

    /// Sets [`unseen_rooms`](field@Self::unseen_rooms).
    pub fn unseen_rooms(self, unseen_rooms: bool) -> Self {
        Self { unseen_rooms, ..self }
    }

    /// Sets [`share`](field@Self::share).
    pub fn share(self, share: f64) -> Self {
        Self { share, ..self }
    }

    /// Sets [`slower_than`](field@Self::slower_than).
    pub fn slower_than(self, slower_than: f64) -> Self {
        Self { slower_than, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        for (name, limit) in [("beyond", self.beyond), ("slower_than", self.slower_than)] {
            if limit != f64::INFINITY {
                error::not_negative(name, limit)?;
            }
        }
        if error::positive("share", self.share)? > 1.0 {
            return Err(Error::invalid("share", format!("must be at most 1, but is {:?}", self.share)));
        }
        Ok(self)
    }

    pub(super) fn needs_viewers(&self) -> bool {
        self.outside_view || self.beyond.is_finite() || self.unseen_rooms
    }
}

/// What each rule skipped in a step.
///
/// Rules that leave out whole bodies count those, since not even finding their pairs is what saves the time.
/// A body counts once, for the first rule that applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Bodies outside every viewer's field of view.
    pub bodies_outside_view: u64,
    /// Bodies too far from every viewer.
    pub bodies_beyond: u64,
    /// Bodies in rooms that no viewer sees.
    pub bodies_in_unseen_rooms: u64,
    /// Pairs that had just bounced apart, and cannot meet again on the same paths.
    pub repeated_pairs: u64,
    /// Slow pairs whose turn it was not.
    pub slow_pairs: u64,
    /// Pairs of a homing projectile and a body that is not its target.
    pub off_target_pairs: u64,
    /// Pairs of an aimed projectile and a body that its shooter does not see. Prediction counts one as the two meet.
    pub unseen_by_shooter_pairs: u64,
}

impl std::ops::AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.bodies_outside_view += other.bodies_outside_view;
        self.bodies_beyond += other.bodies_beyond;
        self.bodies_in_unseen_rooms += other.bodies_in_unseen_rooms;
        self.repeated_pairs += other.repeated_pairs;
        self.slow_pairs += other.slow_pairs;
        self.off_target_pairs += other.off_target_pairs;
        self.unseen_by_shooter_pairs += other.unseen_by_shooter_pairs;
    }
}
