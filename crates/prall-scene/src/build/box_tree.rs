//! Finding the boxes that overlap a box, among many that never move.

use prall::{Aabb, Dimension};

/// A balanced tree in one array: the middle item of a range is its root, and holds the range's bounds.
pub(super) struct BoxTree<D: Dimension, T>(Vec<Node<D, T>>);

struct Node<D: Dimension, T> {
    own: Aabb<D>,
    range: Aabb<D>,
    item: T,
}

impl<D: Dimension, T> BoxTree<D, T> {
    pub fn new(items: impl Iterator<Item = (Aabb<D>, T)>) -> Self {
        let mut nodes: Vec<_> = items.map(|(own, item)| Node { own, range: own, item }).collect();
        arrange(&mut nodes, 0);
        Self(nodes)
    }

    /// Whether `test` holds for an item whose box overlaps `bounds`. It stops at the first.
    pub fn any(&self, bounds: &Aabb<D>, mut test: impl FnMut(&T) -> bool) -> bool {
        search(&self.0, bounds, &mut test)
    }
}

fn arrange<D: Dimension, T>(nodes: &mut [Node<D, T>], axis: usize) {
    let Some(range) = nodes.iter().map(|node| node.own).reduce(Aabb::union) else { return };
    let (before, root, after) =
        nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| a.own.min[axis].total_cmp(&b.own.min[axis]));
    root.range = range;
    arrange(before, (axis + 1) % D::AXES);
    arrange(after, (axis + 1) % D::AXES);
}

fn search<D: Dimension, T>(
    nodes: &[Node<D, T>],
    bounds: &Aabb<D>,
    test: &mut impl FnMut(&T) -> bool,
) -> bool {
    let (before, [root, after @ ..]) = nodes.split_at(nodes.len() / 2) else { return false };
    root.range.overlaps(bounds)
        && (root.own.overlaps(bounds) && test(&root.item)
            || search(before, bounds, test)
            || search(after, bounds, test))
}
