//! Waking an island.

use super::State;
use crate::body::Mode;
use crate::math::Dimension;

impl<D: Dimension> State<D> {
    /// Wakes the body's island, if it sleeps. Its bodies stand still until the solver next sees them.
    #[inline]
    pub fn wake(&mut self, index: u32) {
        if self.bodies[index].is_asleep() {
            self.wake_island(index);
        }
    }

    fn wake_island(&mut self, seed: u32) {
        let mut done = self.touching.len();
        self.rouse(seed);
        while let Some(&index) = self.touching.get(done) {
            done += 1;
            for place in 0..self.bodies[index].links().len() {
                let link = self.bodies[index].links()[place];
                if self.bodies[link.other].is_asleep() && self.contacts[link.contact].is_solid() {
                    self.rouse(link.other);
                }
            }
        }
    }

    fn rouse(&mut self, index: u32) {
        let body = &mut self.bodies[index];
        body.mode = Mode::Flying;
        body.support_mut().calm = 0.0;
        body.rebase(self.now);
        body.begin_chord(self.step_end);
        self.list_touching(index);
        self.mark(index);
    }
}
