//! Stepping up and snapping down.
//!
//! Both limits are measured between the points that the character stands on, so a round shape, which rolls over
//! an edge by degrees, takes the same stairs as a box.

use super::contact::Contact;
use super::steer::Footing;
use super::sweep::Stop;
use super::walk::Walk;
use crate::math::{Dimension, Vector};
use crate::tolerance::STEP_ATTEMPTS;

impl<'a, D: Dimension> Walk<'a, D> {
    /// Up, across and down again, if that ends on ground and farther on than `blocked`.
    pub fn climb(&self, footing: &Contact<D>, wish: D::Vector, blocked: D::Vector) -> Option<Self> {
        let terrain = self.terrain;
        let (up, run) = (terrain.compass.up, terrain.compass.level(wish));
        let top = footing.point.dot(up) + terrain.rules.step_height;
        let height = top - terrain.sole(self.position);
        if height <= terrain.touch || run.length() <= terrain.touch {
            return None;
        }
        let mut raised = self.clone();
        let headroom =
            terrain.sweep(self.position, up * height, &self.contacts).map_or(1.0, |(share, _)| share);
        raised.advance(up * (height * headroom));

        // On narrow stairs a whole stride reaches past the next one, which is too high.
        for halvings in 0..STEP_ATTEMPTS {
            let mut trial = raised.clone();
            trial.glide(run / f64::from(1 << halvings));
            if (trial.position - blocked).dot(run) <= terrain.seam.min(0.01 * run.length()) * run.length() {
                return None;
            }
            let depth = (trial.position - self.position).dot(up) + terrain.seam;
            if let Some((share, landing)) = trial.landing(depth)
                && landing.point.dot(up) <= top + terrain.seam
                && terrain.footing_below(&landing, top) != Footing::None
            {
                trial.advance(up * (-depth * share));
                trial.record(&landing);
                trial.lower_arch(self);
                return Some(trial);
            }
        }
        None
    }

    /// Takes the path since `start` no higher than needed, so that it does not knock into what the body pushes.
    fn lower_arch(&mut self, start: &Self) {
        let terrain = self.terrain;
        let corner =
            start.position + terrain.compass.up * (self.position - start.position).dot(terrain.compass.up);
        let is_free = |from, to| terrain.sweep(from, to - from, &[]).is_none();
        if is_free(start.position, corner) && is_free(corner, self.position) {
            self.path.clone_from(&start.path);
            self.extend_path(corner);
            self.extend_path(self.position);
        }
    }

    /// Goes down to the ground if that is within the `lift` that a slope gave. With the footing that it came from,
    /// and how far it has wished to fall since, the character may also go the snap distance.
    pub fn descend(&mut self, lift: f64, from: Option<(&Contact<D>, f64)>) {
        let terrain = self.terrain;
        let (up, snap) = (terrain.compass.up, if from.is_some() { terrain.rules.snap } else { 0.0 });
        if lift + snap <= terrain.touch || self.ground(0.0).is_some() {
            return;
        }
        let depth = lift + snap + 4.0 * terrain.touch;
        let Some((share, landing)) = self.landing(depth) else { return };
        let is_too_deep = |(footing, fall): (&Contact<D>, f64)| {
            (footing.point - landing.point).dot(up) > snap + fall + terrain.seam && footing.protrudes()
        };
        let motion = up * (-depth * share);
        if terrain.footing(&landing, self.position + motion) != Footing::None
            && (depth * share <= lift || !from.is_some_and(is_too_deep))
        {
            self.advance(motion);
        }
    }

    /// What is straight below.
    fn landing(&self, depth: f64) -> Option<Stop<'a, D>> {
        let (terrain, motion) = (self.terrain, self.terrain.compass.up * -depth);
        let (share, hit) = terrain.sweep(self.position, motion, &self.contacts)?;
        let position = self.position + motion * share;
        Some((share, terrain.without_seam(&hit, &terrain.contacts(position), position)))
    }
}
