//! Disjoint sets whose members each lie on one of two sides.

/// Union-find. A set's root is its least member, so the result does not depend on the order of joins.
pub(super) struct Sets {
    /// Each member's parent, and whether it lies on the other side from it.
    links: Vec<(u32, bool)>,
}

impl Sets {
    pub(super) fn new(count: usize) -> Self {
        Self { links: (0..count as u32).map(|member| (member, false)).collect() }
    }

    /// The root, and whether `member` lies on the other side from it.
    pub(super) fn find(&mut self, mut member: u32) -> (u32, bool) {
        let mut opposite = false;
        loop {
            let (parent, flip) = self.links[member as usize];
            if parent == member {
                return (member, opposite);
            }
            let (grandparent, parent_flip) = self.links[parent as usize];
            self.links[member as usize] = (grandparent, flip ^ parent_flip);
            opposite ^= flip ^ parent_flip;
            member = grandparent;
        }
    }

    pub(super) fn root(&mut self, member: u32) -> u32 {
        self.find(member).0
    }

    pub(super) fn join(&mut self, a: u32, b: u32, opposite: bool) {
        let ((a, side_a), (b, side_b)) = (self.find(a), self.find(b));
        if a != b {
            self.links[a.max(b) as usize] = (a.min(b), side_a ^ side_b ^ opposite);
        }
    }
}
