//! A tree over bodies that seldom change.

use crate::body::{Bodies, BodyId};
use crate::math::{Aabb, Dimension, Pose, Rotation, Vector};
use crate::shape::{Convex, Core, Shape, Tree};
use crate::tolerance::ROUND_OFF;

/// A body that was removed or moved keeps its entry until the next rebuild. A removed one is not visited.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyIndex<D: Dimension> {
    tree: Tree<D>,
    /// The body behind each of the tree's boxes.
    leaves: Vec<BodyId>,
    /// Visited by every search: endless bodies, and all of them while they are too few for a tree to pay.
    loose: Vec<BodyId>,
}

impl<D: Dimension> BodyIndex<D> {
    pub fn build(bodies: &Bodies<D>, members: impl Iterator<Item = u32>) -> Self {
        let (mut boxes, mut leaves, mut loose) = (Vec::new(), Vec::new(), Vec::new());
        for index in members {
            let body = &bodies[index];
            let bounds = body.shape.bounds(&body.pose());
            if bounds.half_extents().length().is_finite() {
                boxes.push(bounds);
                leaves.push(bodies.id(index));
            } else {
                loose.push(bodies.id(index));
            }
        }
        if leaves.len() == 1 {
            boxes.clear();
            loose.append(&mut leaves);
        }
        Self { tree: Tree::build(&boxes), leaves, loose }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty() && self.loose.is_empty()
    }

    pub fn for_each_in(&self, bodies: &Bodies<D>, region: &Aabb<D>, mut visit: impl FnMut(u32)) {
        let mut visit = |id: BodyId| bodies.get(id).map_or((), |_| visit(id.index));
        self.loose.iter().copied().for_each(&mut visit);
        self.tree.for_each_in(region, |leaf| visit(self.leaves[leaf as usize]));
    }

    /// Whether it is certain that no body reaches into `region`.
    pub fn is_clear(&self, bodies: &Bodies<D>, region: &Aabb<D>) -> bool {
        let noise = 8.0 * ROUND_OFF * (region.min.abs() + region.max.abs()).max_element();
        let mut clear = true;
        let mut visit = |id: BodyId| {
            clear = clear
                && bodies.get(id).is_none_or(|body| {
                    let noise = noise + 8.0 * ROUND_OFF * body.path.position.length();
                    let Aabb { min, max } = region.grown(noise);
                    let mut local = Aabb { min: min - body.path.position, max: max - body.path.position };
                    if body.rotation != D::Rotation::IDENTITY {
                        local = local
                            .placed(&Pose { position: D::Vector::ZERO, rotation: body.rotation.inverse() });
                    }
                    misses(&body.shape, &local)
                });
            if clear { 0.0 } else { -1.0 }
        };
        self.loose.iter().for_each(|&id| _ = visit(id));
        if !self.leaves.is_empty() {
            self.tree.sweep_box(&region.grown(noise), D::Vector::ZERO, 0.0, |leaf| {
                visit(self.leaves[leaf as usize])
            });
        }
        clear
    }

    /// Visits the bodies that a moving ball may touch, as [`Tree::sweep`] does.
    #[inline]
    pub fn sweep(
        &self,
        bodies: &Bodies<D>,
        [origin, velocity]: [D::Vector; 2],
        radius: f64,
        mut until: f64,
        mut visit: impl FnMut(u32) -> f64,
    ) {
        let mut visit = |id: BodyId, until: &mut f64| {
            if bodies.get(id).is_some() {
                *until = visit(id.index);
            }
            *until
        };
        for &id in &self.loose {
            visit(id, &mut until);
        }
        if !self.leaves.is_empty() {
            self.tree
                .sweep(origin, velocity, radius, until, |leaf| visit(self.leaves[leaf as usize], &mut until));
        }
    }
}

/// The region is in the shape's frame.
fn misses<D: Dimension>(shape: &Shape<D>, region: &Aabb<D>) -> bool {
    let mut clear = true;
    shape.sweep_box_parts(region, D::Vector::ZERO, 0.0, |part| {
        clear &= match shape.part(part) {
            Convex { core: Core::Plane { point, normal }, radius } => {
                let noise = 8.0 * ROUND_OFF * point.length();
                (region.centre() - point).dot(normal)
                    > region.half_extents().dot(normal.abs()) + radius + noise
            }
            _ => !shape.part_bounds(part).overlaps(region),
        };
        if clear { 0.0 } else { -1.0 }
    });
    clear
}
