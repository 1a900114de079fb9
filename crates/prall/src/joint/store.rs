//! The joints of a world, and the handles that name them.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::JointRecord;
use crate::error::Error;
use crate::math::Dimension;
use crate::reuse::clone_by_field;

/// Names a joint in its world, and in copies of that world. It never names a later joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId {
    pub(crate) index: u32,
    generation: u32,
}

impl JointId {
    /// A small number for indexing the game's own tables. Joints count up from 0 as they are added, and a removed
    /// joint's number is used again.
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(crate) struct JointSlot<D: Dimension> {
    pub generation: u32,
    pub joint: Option<JointRecord<D>>,
}

#[derive(Debug, Default)]
pub(crate) struct Joints<D: Dimension> {
    slots: Vec<JointSlot<D>>,
    /// Empty slots. The last is used first.
    free: Vec<u32>,
    /// The joints that are marked as edited.
    pub edited: Vec<u32>,
    /// The bodies whose joints have come, gone or changed their layout since they were sorted into mechanisms.
    pub outdated: Vec<u32>,
}

clone_by_field!(Joints<D> { slots, free, edited, outdated });

impl<D: Dimension> Joints<D> {
    /// The slots must be checked one by one.
    pub fn restore(slots: Vec<JointSlot<D>>, free: Vec<u32>) -> Self {
        Self { slots, free, edited: Vec::new(), outdated: Vec::new() }
    }

    /// Empty ones included.
    pub fn slots(&self) -> &[JointSlot<D>] {
        &self.slots
    }

    pub fn free(&self) -> &[u32] {
        &self.free
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &JointRecord<D>)> + Clone {
        self.slots.iter().zip(0..).filter_map(|(slot, index)| Some((index, slot.joint.as_ref()?)))
    }

    pub fn id(&self, index: u32) -> JointId {
        JointId { index, generation: self.slots[index as usize].generation }
    }

    pub fn at(&self, index: u32) -> Option<&JointRecord<D>> {
        self.slots.get(index as usize)?.joint.as_ref()
    }

    pub fn at_mut(&mut self, index: u32) -> Option<&mut JointRecord<D>> {
        self.slots.get_mut(index as usize)?.joint.as_mut()
    }

    pub fn find(&self, id: JointId) -> Result<u32, Error> {
        if self.at(id.index).is_some() && self.id(id.index) == id {
            Ok(id.index)
        } else {
            Err(Error::StaleHandle)
        }
    }

    pub fn insert(&mut self, joint: JointRecord<D>) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(JointSlot { generation: 0, joint: None });
            self.slots.len() as u32 - 1
        });
        self.slots[index as usize].joint = Some(joint);
        index
    }

    pub fn remove(&mut self, index: u32) {
        let slot = &mut self.slots[index as usize];
        (slot.joint, slot.generation) = (None, slot.generation.wrapping_add(1));
        self.free.push(index);
    }
}

impl<D: Dimension> Index<u32> for Joints<D> {
    type Output = JointRecord<D>;

    fn index(&self, index: u32) -> &JointRecord<D> {
        self.at(index).expect("the slot holds a joint")
    }
}

impl<D: Dimension> IndexMut<u32> for Joints<D> {
    fn index_mut(&mut self, index: u32) -> &mut JointRecord<D> {
        self.at_mut(index).expect("the slot holds a joint")
    }
}
