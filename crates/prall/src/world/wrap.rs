//! Worlds without edges.

use super::World;
use crate::error::Error;
use crate::math::{Dimension, Wrap};
use crate::step::Exclusion;

impl<D: Dimension> World<D> {
    /// The box at whose edges the world wraps, if it does.
    pub fn wrap(&self) -> Option<Wrap<D>> {
        self.engine.state().bodies.wrap().copied()
    }

    /// Makes the world periodic, or endless again. Default `None`. Bodies, joints, rays and casts cross the edges as if
    /// the box were repeated without end. A body that is put outside appears at the same place within.
    ///
    /// # Errors
    /// If a moving body's bounding sphere is as wide as the period, a fixed body is wider than two periods, or a plane
    /// does not run along the axes that wrap. Adding or changing a body is refused likewise. Also if an
    /// [`Exclusion`] rule depends on viewers, since they do not see over an edge.
    pub fn set_wrap(&mut self, wrap: Option<Wrap<D>>) -> Result<(), Error> {
        check_rules(wrap, self.exclusion())?;
        self.engine.set_wrap(wrap)?;
        self.search = Default::default();
        Ok(())
    }
}

pub(super) fn check_rules<D: Dimension>(wrap: Option<Wrap<D>>, rules: Exclusion) -> Result<(), Error> {
    if wrap.is_some() && (rules.outside_view || rules.unseen_rooms || rules.beyond.is_finite()) {
        let reason =
            "cannot be used with `outside_view`, `beyond` or `unseen_rooms`: viewers do not see over an edge";
        return Err(Error::invalid("wrap", reason));
    }
    Ok(())
}
