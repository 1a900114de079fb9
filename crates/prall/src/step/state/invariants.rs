//! What must hold between any two steps. Debug builds check it.

use super::State;
use crate::body::{Flags, Mode};
use crate::math::Dimension;

impl<D: Dimension> State<D> {
    /// It looks only at the listed bodies, so that what flies or sleeps costs nothing in a debug build either.
    pub fn assert_invariants(&self) {
        for &index in self.touching.iter().chain(&self.changed) {
            let body = &self.bodies[index];
            if !body.flags.has(Flags::PRESENT) {
                continue;
            }
            let is_listed = body.flags.has(Flags::TOUCHING);
            assert!(
                body.is_dynamic() || body.mode == Mode::Flying,
                "only a dynamic body leaves its free path"
            );
            assert!(
                is_listed || !body.on_chord(),
                "a chord ends with the step, so the solver must see its body"
            );
            assert!(!(is_listed && body.is_asleep()), "the solver has no work on a sleeping body");
            assert!(body.links().is_sorted_by_key(|link| link.other), "links are sorted");
            for link in body.links() {
                let bodies = self.contacts[link.contact].pair.bodies;
                assert!(
                    bodies == [index, link.other] || bodies == [link.other, index],
                    "a link names its contact"
                );
                assert!(self.bodies[link.other].flags.has(Flags::PRESENT), "contacts go with their bodies");
            }
        }
    }
}
