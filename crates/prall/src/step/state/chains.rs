//! Doubly linked lists of numbered items, one for each owner.

use crate::broad::NONE;
use crate::reuse::clone_by_field;

#[derive(Debug, Default)]
pub(super) struct Chains {
    /// For each owner.
    firsts: Vec<u32>,
    /// For each item, the one before it and the one after it.
    neighbours: Vec<[u32; 2]>,
}

clone_by_field!(Chains { firsts, neighbours });

impl Chains {
    pub fn insert(&mut self, owner: u32, item: u32) {
        self.firsts.resize(self.firsts.len().max(owner as usize + 1), NONE);
        self.neighbours.resize(self.neighbours.len().max(item as usize + 1), [NONE; 2]);
        let next = std::mem::replace(&mut self.firsts[owner as usize], item);
        self.neighbours[item as usize] = [NONE, next];
        if next != NONE {
            self.neighbours[next as usize][0] = item;
        }
    }

    pub fn remove(&mut self, owner: u32, item: u32) {
        let [previous, next] = self.neighbours[item as usize];
        *(if previous == NONE {
            &mut self.firsts[owner as usize]
        } else {
            &mut self.neighbours[previous as usize][1]
        }) = next;
        if next != NONE {
            self.neighbours[next as usize][0] = previous;
        }
    }

    pub fn of(&self, owner: u32) -> impl Iterator<Item = u32> {
        let present = |item: u32| Some(item).filter(|&item| item != NONE);
        std::iter::successors(self.firsts.get(owner as usize).copied().and_then(present), move |&item| {
            present(self.neighbours[item as usize][1])
        })
    }
}
