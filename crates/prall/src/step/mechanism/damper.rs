//! What keeps a light link under great tension stable in the contact solver's substeps.
//!
//! A force f at the arm r resists a turn like a spring of stiffness |f|·|r|, and a substep of length h takes that
//! spring explicitly. That is stable while h²·|f|·|r| is under four times the link's inertia. What there is beyond half
//! of that limit is taken implicitly, which makes it a damper (Andrews, Teichmann and Kry, 2017). Most links have none.

use crate::math::{Angular, Dimension};

/// From a link's pivot to an anchor.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arm {
    pub length: f64,
    /// At least the link's inverse inertia about any axis across it.
    pub mobility: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Damper<D: Dimension> {
    /// The sum of h²·|f|·|r| over the link's joints, and of those over its inertia about the axes across each arm.
    tension: f64,
    load: f64,
    /// Angular impulse per unit of spin. In a solve it adds to the link's inertia.
    pub strength: f64,
    /// What it has given in this substep, and the solver will repeat in the next.
    impulse: D::Spin,
}

impl<D: Dimension> Damper<D> {
    /// Counts in a joint that pulls with h²·|f|.
    #[inline]
    pub fn add(&mut self, pull: f64, arm: Arm) {
        let tension = pull * arm.length;
        (self.tension, self.load) = (self.tension + tension, self.load + tension * arm.mobility);
    }

    /// Takes up the joints that were added. Says whether that changes its strength.
    #[inline]
    pub fn tune(&mut self) -> bool {
        let (tension, load) = (std::mem::take(&mut self.tension), std::mem::take(&mut self.load));
        let strength = if load > 2.0 { tension * (1.0 - 2.0 / load) } else { 0.0 };
        std::mem::replace(&mut self.strength, strength) != strength
    }

    /// The angular impulse that it has yet to give a link with this spin.
    #[inline]
    pub fn due(&self, spin: D::Spin) -> D::Spin {
        -(spin * self.strength + self.impulse)
    }

    /// After a solve that has left the link with this spin.
    #[inline]
    pub fn settle(&mut self, spin: D::Spin) {
        self.impulse = spin * -self.strength;
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.strength == 0.0 && self.impulse == D::Spin::NONE
    }
}
