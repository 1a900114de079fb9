//! The bodies of a world, and the handles that name them.

use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::images::Periodic;
use super::{Body, BodyState, Flags, Mode, Motion};
use crate::error::Error;
use crate::math::simd::prefetch;
use crate::math::{Dimension, Vector, Wrap};
use crate::reuse::grow_gently;
use crate::shape::Shape;
use crate::tolerance::MOST_BODIES;

/// Names a body in its world, and in copies of that world. It never names a later body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct BodyId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl BodyId {
    /// A small number for indexing the game's own tables. Bodies count up from 0 as they are added, and a
    /// removed body's number is used again.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The handle as one number, to store or send.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The handle that [`to_bits`](Self::to_bits) made this number from.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// The world's time. Its bodies share it, so each knows where it is now though a step touches only those
/// that have an event.
#[derive(Debug, Default)]
pub(super) struct Clock {
    now: AtomicU64,
    /// That of the world's wrap on each axis, or zero. With it a body finds the nearest image of a point.
    period: [AtomicU64; 3],
}

impl Clock {
    #[inline(always)]
    pub fn now(&self) -> f64 {
        f64::from_bits(self.now.load(Ordering::Relaxed))
    }

    pub fn period<V: Vector>(&self) -> V {
        V::from_fn(|axis| f64::from_bits(self.period[axis].load(Ordering::Relaxed)))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Bodies<D: Dimension> {
    slots: Vec<BodyState<D>>,
    /// Empty slots. The last is used first.
    free: Vec<u32>,
    kinematic_count: usize,
    pub(super) periodic: Option<Periodic<D>>,
    clock: Arc<Clock>,
}

impl<D: Dimension> Bodies<D> {
    #[inline]
    pub fn time(&self) -> f64 {
        self.clock.now()
    }

    pub fn set_time(&mut self, time: f64) {
        self.clock.now.store(time.to_bits(), Ordering::Relaxed);
    }

    /// Every body must then be brought into the box.
    pub fn set_wrap(&mut self, wrap: Option<Wrap<D>>) {
        self.periodic = wrap.map(|wrap| Periodic { wrap, extent: wrap.bounds() });
        for (shared, period) in self.clock.period.iter().zip(self.period().components()) {
            shared.store(period.to_bits(), Ordering::Relaxed);
        }
    }

    pub fn count(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    #[inline]
    pub fn any_kinematic(&self) -> bool {
        self.kinematic_count > 0
    }

    /// The empty slots. The last is used first.
    pub fn free(&self) -> &[u32] {
        &self.free
    }

    pub fn set_free(&mut self, free: Vec<u32>) {
        self.free = free;
    }

    /// Empty ones included.
    #[inline]
    pub fn slots(&self) -> &[BodyState<D>] {
        &self.slots
    }

    #[inline]
    pub fn slots_mut(&mut self) -> &mut [BodyState<D>] {
        &mut self.slots
    }

    /// Asks for the part of a record that a prediction reads.
    #[inline(always)]
    pub fn fetch_head(&self, index: u32) {
        let body = &self[index];
        prefetch(&body.path);
        prefetch(&body.shape);
        prefetch(&body.stamp);
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &BodyState<D>)> + Clone {
        self.slots
            .iter()
            .zip(0..)
            .filter(|(body, _)| body.flags.has(Flags::PRESENT))
            .map(|(body, index)| (index, body))
    }

    #[inline]
    pub fn id(&self, index: u32) -> BodyId {
        BodyId { index, generation: self[index].generation }
    }

    #[inline]
    pub fn get(&self, id: BodyId) -> Option<&BodyState<D>> {
        self.slots
            .get(id.index())
            .filter(|body| body.generation == id.generation && body.flags.has(Flags::PRESENT))
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Result<u32, Error> {
        self.get(id).map(|_| id.index).ok_or(Error::StaleHandle)
    }

    pub fn add(&mut self, body: Body<D>) -> Result<u32, Error> {
        let mut state = self.checked(body)?;
        if self.count() >= MOST_BODIES {
            return Err(Error::invalid("body", format!("is one too many: a world holds {MOST_BODIES}")));
        }
        self.kinematic_count += usize::from(state.motion == Motion::Kinematic);
        let Some(index) = self.free.pop() else {
            grow_gently(&mut self.slots);
            self.slots.push(state);
            return Ok(self.slots.len() as u32 - 1);
        };
        (state.stamp, state.generation) = (self[index].stamp, self[index].generation);
        self[index] = state;
        Ok(index)
    }

    /// Gives a body another description. It keeps its handle and its [`Support`](super::Support).
    pub fn replace(&mut self, index: u32, mut new: BodyState<D>) {
        self.kinematic_count += usize::from(new.motion == Motion::Kinematic);
        self.kinematic_count -= usize::from(self[index].motion == Motion::Kinematic);
        let old = &mut self[index];
        (new.stamp, new.generation, new.support) =
            (old.stamp.wrapping_add(1), old.generation, old.support.take());
        new.flags.set(Flags::DRIVEN, old.flags.has(Flags::DRIVEN) && old.motion == new.motion);
        *old = new;
    }

    /// The record that a body would have here, if its values are sound.
    pub fn checked(&self, body: Body<D>) -> Result<BodyState<D>, Error> {
        let substance = body.definition.checked(&body.shape)?;
        let state = BodyState::new(body, substance, Arc::clone(&self.clock));
        self.wrap().map_or(Ok(()), |wrap| state.check_fit(wrap, &state.pose(), state.spin))?;
        Ok(state)
    }

    pub fn remove(&mut self, index: u32) {
        self.kinematic_count -= usize::from(self[index].motion == Motion::Kinematic);
        let body = &mut self[index];
        (body.flags, body.mode) = (Flags::default(), Mode::Flying);
        body.stamp = body.stamp.wrapping_add(1);
        body.generation = body.generation.wrapping_add(1);
        (body.shape, body.options, body.support) = (Shape::ball(1.0), None, None);
        self.free.push(index);
    }
}

impl<D: Dimension> Index<u32> for Bodies<D> {
    type Output = BodyState<D>;

    #[inline(always)]
    fn index(&self, index: u32) -> &BodyState<D> {
        &self.slots[index as usize]
    }
}

impl<D: Dimension> IndexMut<u32> for Bodies<D> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut BodyState<D> {
        &mut self.slots[index as usize]
    }
}

impl<D: Dimension> Clone for Bodies<D> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.set_time(source.time());
        self.set_wrap(source.wrap().copied());
        self.periodic = source.periodic;
        self.kinematic_count = source.kinematic_count;
        self.free.clone_from(&source.free);
        self.slots.truncate(source.slots.len());
        let (common, further) = source.slots.split_at(self.slots.len());
        self.slots.iter_mut().zip(common).for_each(|(slot, body)| slot.copy_from(body));
        self.slots.extend(further.iter().map(|body| body.duplicate(&self.clock)));
    }
}
