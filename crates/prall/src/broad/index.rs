//! Trees over bodies that seldom change.
//!
//! A tree is never changed. Bodies that come later get a small one of their own, and trees of about the same size are
//! merged (Bentley and Saxe, 1980). So there are few trees, and a new body costs a few small builds on average.

use std::sync::Arc;

use crate::body::{Bodies, BodyId, BodyState};
use crate::math::{Aabb, Dimension, Image, Pose, Rotation, Vector};
use crate::shape::{Convex, Core, Shape, Tree};
use crate::tolerance::ROUND_OFF;

/// Each tree has more than this many times the bodies of the next.
const TREE_RATIO: usize = 8;

/// The fixed bodies. One that was removed, moved or set free keeps its old entry until the next merge, but is not
/// visited by it.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyIndex<D: Dimension> {
    /// The largest comes first.
    trees: Vec<Arc<Planted<D>>>,
    /// Visited by every search: endless bodies, and one that is alone.
    loose: Vec<Entry>,
    /// For each slot, how often its body was placed anew. Slots beyond the end have zero.
    placings: Vec<u32>,
}

#[derive(Debug)]
struct Planted<D: Dimension> {
    tree: Tree<D>,
    /// The body behind each of the tree's boxes.
    leaves: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: BodyId,
    placing: u32,
}

impl<D: Dimension> BodyIndex<D> {
    pub fn build(bodies: &Bodies<D>, members: impl Iterator<Item = u32>) -> Self {
        let mut index = Self::default();
        index.plant(bodies, members.collect());
        index
    }

    /// Takes in fixed bodies that were added, moved or changed. Each is named once.
    pub fn update(&mut self, bodies: &Bodies<D>, placed: &[u32]) {
        self.placings.resize(bodies.slots().len(), 0);
        for &index in placed {
            self.placings[index as usize] = self.placings[index as usize].wrapping_add(1);
        }
        let (mut members, mut others) = (placed.to_vec(), std::mem::take(&mut self.loose));
        while let Some(smallest) =
            self.trees.pop_if(|last| last.leaves.len() <= TREE_RATIO * (members.len() + others.len()))
        {
            others.extend(&smallest.leaves);
        }
        members.extend(
            others
                .into_iter()
                .filter(|&entry| self.body(bodies, entry).is_some())
                .map(|entry| entry.id.index),
        );
        self.plant(bodies, members);
    }

    fn plant(&mut self, bodies: &Bodies<D>, members: Vec<u32>) {
        let (mut boxes, mut leaves) = (Vec::new(), Vec::new());
        for index in members {
            let (body, entry) =
                (&bodies[index], Entry { id: bodies.id(index), placing: self.placing(index) });
            let bounds = body.shape.bounds(&body.pose());
            if bounds.half_extents().length().is_finite() {
                boxes.push(bounds);
                leaves.push(entry);
            } else {
                self.loose.push(entry);
            }
        }
        if leaves.len() == 1 && self.trees.is_empty() {
            self.loose.append(&mut leaves);
        }
        if !leaves.is_empty() {
            self.trees.push(Arc::new(Planted { tree: Tree::build(&boxes), leaves }));
        }
    }

    #[inline(always)]
    fn placing(&self, index: u32) -> u32 {
        self.placings.get(index as usize).copied().unwrap_or(0)
    }

    /// Unless the entry is stale.
    #[inline(always)]
    fn body<'a>(&self, bodies: &'a Bodies<D>, entry: Entry) -> Option<&'a BodyState<D>> {
        bodies.get(entry.id).filter(|body| body.is_fixed() && self.placing(entry.id.index) == entry.placing)
    }

    /// The same, if the body has this image.
    #[inline(always)]
    fn image<'a>(&self, bodies: &'a Bodies<D>, entry: Entry, image: Image) -> Option<&'a BodyState<D>> {
        self.body(bodies, entry).filter(|_| bodies.has_image(entry.id.index, image))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.trees.is_empty() && self.loose.is_empty()
    }

    /// Visits each body in each of its images that may reach into `region`.
    pub fn for_each_in(&self, bodies: &Bodies<D>, region: &Aabb<D>, mut visit: impl FnMut(u32, Image)) {
        for image in bodies.images_near(region) {
            let mut visit =
                |entry: Entry| self.image(bodies, entry, image).map_or((), |_| visit(entry.id.index, image));
            self.loose.iter().copied().for_each(&mut visit);
            for planted in &self.trees {
                planted.tree.for_each_in(&bodies.region_for(region, image), |leaf| {
                    visit(planted.leaves[leaf as usize])
                });
            }
        }
    }

    /// Whether it is certain that no body reaches into `region`.
    pub fn is_clear(&self, bodies: &Bodies<D>, region: &Aabb<D>) -> bool {
        if bodies.wrap().is_none() {
            return self.is_clear_of(bodies, region, Image::HOME);
        }

        bodies
            .images_near(region)
            .all(|image| self.is_clear_of(bodies, &bodies.region_for(region, image), image))
    }

    fn is_clear_of(&self, bodies: &Bodies<D>, region: &Aabb<D>, image: Image) -> bool {
        let noise = 8.0 * ROUND_OFF * (region.min.abs() + region.max.abs()).max_element();
        let is_clear = |entry: Entry| {
            self.image(bodies, entry, image).is_none_or(|body| {
                let noise = noise + 8.0 * ROUND_OFF * body.path.position.length();
                let Aabb { min, max } = region.grown(noise);
                let mut local = Aabb { min: min - body.path.position, max: max - body.path.position };
                if body.rotation != D::Rotation::IDENTITY {
                    local =
                        local.placed(&Pose { position: D::Vector::ZERO, rotation: body.rotation.inverse() });
                }
                misses(&body.shape, &local)
            })
        };
        self.loose.iter().all(|&entry| is_clear(entry))
            && self.trees.iter().all(|planted| {
                let mut clear = true;
                planted.tree.sweep_box(&region.grown(noise), D::Vector::ZERO, 0.0, |leaf| {
                    clear = clear && is_clear(planted.leaves[leaf as usize]);
                    if clear { 0.0 } else { -1.0 }
                });
                clear
            })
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
        let mut visit = |entry: Entry, until: &mut f64| {
            if self.body(bodies, entry).is_some() {
                *until = visit(entry.id.index);
            }
            *until
        };
        for &entry in &self.loose {
            visit(entry, &mut until);
        }
        for planted in &self.trees {
            planted.tree.sweep(origin, velocity, radius, until, |leaf| {
                visit(planted.leaves[leaf as usize], &mut until)
            });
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
