//! Where the bodies are now. It is built when it is asked, so a world that nobody searches pays nothing.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use super::Probe;
use crate::body::{Bodies, BodyState, Flags, Motion};
use crate::math::{Aabb, Dimension, Vector};
use crate::reuse::{Scratch, clone_by_field};
use crate::shape::Tree;
use crate::tolerance::{RECENT_BODIES, SCANS_BEFORE_TREE};

#[derive(Debug, Default)]
pub(in crate::world) struct SearchIndex<D: Dimension> {
    /// One for each of `MOTIONS`.
    groups: [Group<D>; 3],
    occupied: OnceLock<Aabb<D>>,
}

clone_by_field!(SearchIndex<D> { groups, occupied });

const MOTIONS: [Motion; 3] = [Motion::Fixed, Motion::Kinematic, Motion::Dynamic];

impl<D: Dimension> SearchIndex<D> {
    /// Any moving body may have moved.
    pub fn invalidate(&mut self) {
        self.occupied.take();
        self.groups[Motion::Kinematic as usize].drop_tree();
        self.groups[Motion::Dynamic as usize].drop_tree();
    }

    /// This body was added or teleported. A removal needs no note.
    #[inline]
    pub fn note(&mut self, bodies: &Bodies<D>, index: u32) {
        self.occupied.take();
        self.groups[bodies[index].motion as usize].note(&bodies[index], index);
    }

    /// A box around all bodies but the endless ones.
    pub(super) fn occupied(&self, bodies: &Bodies<D>) -> Aabb<D> {
        let nothing = Aabb { min: D::Vector::INFINITY, max: D::Vector::NEG_INFINITY };
        *self.occupied.get_or_init(|| {
            bodies.iter().map(|(_, body)| bounds(body)).filter(Aabb::is_finite).fold(nothing, Aabb::union)
        })
    }

    /// Gives each body once to `visit`, with the limit, which it returns anew.
    pub(super) fn visit(
        &self,
        bodies: &Bodies<D>,
        probe: &Probe<D>,
        mut limit: f64,
        visit: &mut dyn FnMut(u32, f64) -> f64,
    ) -> f64 {
        for motion in MOTIONS {
            let group = &self.groups[motion as usize];
            let mut visit = |index: u32, limit: &mut f64| {
                if *limit > f64::NEG_INFINITY && is_present(&bodies[index], motion) {
                    *limit = visit(index, *limit);
                }
            };
            let members = self.members(bodies, motion);
            let Some(planted) = group.tree(bodies, members.clone()) else {
                for index in members {
                    if probe.may_reach(&bounds(&bodies[index]), limit) {
                        visit(index, &mut limit);
                    }
                }
                continue;
            };
            probe.walk(&planted.tree, limit, |leaf| {
                let index = planted.leaves[leaf as usize];
                if group.find_recent(index).is_err() {
                    visit(index, &mut limit);
                }
                limit
            });
            for (index, bounds) in &group.recent {
                if probe.may_reach(bounds, limit) {
                    visit(*index, &mut limit);
                }
            }
        }
        limit
    }

    /// The bodies with this motion, in no stated order.
    pub fn members<'a>(
        &'a self,
        bodies: &'a Bodies<D>,
        motion: Motion,
    ) -> impl Iterator<Item = u32> + Clone + 'a {
        let belongs = move |index: u32| is_present(&bodies[index], motion);
        let members = self.groups[motion as usize].members(bodies, belongs);
        members.iter().copied().filter(move |&index| belongs(index))
    }
}

fn is_present<D: Dimension>(body: &BodyState<D>, motion: Motion) -> bool {
    body.flags.has(Flags::PRESENT) && body.motion == motion
}

/// The bodies with one kind of motion.
#[derive(Debug, Default)]
struct Group<D: Dimension> {
    members: OnceLock<Arc<Members>>,
    planted: OnceLock<Arc<Planted<D>>>,
    /// The bodies that were added or teleported since the tree was built, by rising index.
    recent: Vec<(u32, Aabb<D>)>,
    /// The searches that have done without a tree.
    scans: Scratch<AtomicU32>,
}

clone_by_field!(Group<D> { members, planted, recent, scans });

/// The slots that have ever held a body of the group.
#[derive(Clone, Debug, Default)]
struct Members {
    list: Vec<u32>,
    is_listed: Vec<bool>,
}

impl Members {
    fn admit(&mut self, index: u32) {
        self.is_listed.resize(self.is_listed.len().max(index as usize + 1), false);
        self.is_listed[index as usize] = true;
        self.list.push(index);
    }
}

#[derive(Debug)]
struct Planted<D: Dimension> {
    tree: Tree<D>,
    leaves: Vec<u32>,
}

impl<D: Dimension> Group<D> {
    fn drop_tree(&mut self) {
        self.planted.take();
        self.recent.clear();
        *self.scans.get_mut() = 0;
    }

    #[inline]
    fn note(&mut self, body: &BodyState<D>, index: u32) {
        let Some(members) = self.members.get_mut() else { return };
        if members.is_listed.get(index as usize) != Some(&true) {
            Arc::make_mut(members).admit(index);
        }
        let Some(planted) = self.planted.get() else { return };
        match self.find_recent(index) {
            Ok(place) => self.recent[place].1 = bounds(body),
            Err(_) if self.recent.len() >= RECENT_BODIES * (planted.leaves.len() + 1).isqrt() => {
                self.drop_tree()
            }
            Err(place) => self.recent.insert(place, (index, bounds(body))),
        }
    }

    fn find_recent(&self, index: u32) -> Result<usize, usize> {
        self.recent.binary_search_by_key(&index, |(index, _)| *index)
    }

    fn members(&self, bodies: &Bodies<D>, belongs: impl Fn(u32) -> bool) -> &[u32] {
        let gather = || {
            let mut members = Members::default();
            (0..bodies.slots().len() as u32)
                .filter(|&index| belongs(index))
                .for_each(|index| members.admit(index));
            Arc::new(members)
        };
        &self.members.get_or_init(gather).list
    }

    /// None until enough searches have come for a tree to pay.
    fn tree(&self, bodies: &Bodies<D>, members: impl Iterator<Item = u32>) -> Option<&Planted<D>> {
        if self.planted.get().is_none() && self.scans.fetch_add(1, Ordering::Relaxed) < SCANS_BEFORE_TREE {
            return None;
        }
        Some(self.planted.get_or_init(|| {
            let leaves: Vec<u32> = members.collect();
            let boxes: Vec<_> = leaves.iter().map(|&index| bounds(&bodies[index])).collect();
            Arc::new(Planted { tree: Tree::build(&boxes), leaves })
        }))
    }
}

pub(super) fn bounds<D: Dimension>(body: &BodyState<D>) -> Aabb<D> {
    match body.shape.as_ball() {
        Some(radius) => Aabb::around(body.position(), radius),
        None => body.shape.bounds(&body.pose()),
    }
}
