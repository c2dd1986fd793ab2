//! The children of all the positions on one stack.

use std::ops::{Deref, DerefMut};

use super::Knowledge;
use crate::table::Hashed;

/// A yielded move and what it leaves.
pub(super) struct Child<K: Knowledge> {
    pub(super) mv: K::Move,
    pub(super) position: K::Position,
    pub(super) hashed: Hashed<K::Key>,
}

/// A list that keeps its slots when it shrinks, so that a loop can refill them without a check.
pub(super) struct Children<K: Knowledge> {
    pub(super) slots: Vec<Child<K>>,
    len: usize,
}

impl<K: Knowledge> Children<K> {
    pub(super) fn new() -> Self {
        Self { slots: Vec::new(), len: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Keeps the first `len`, of which there are at least so many.
    #[inline(always)]
    pub(super) fn truncate(&mut self, len: usize) {
        debug_assert!(len <= self.len);
        self.len = len;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, child: Child<K>) {
        match self.slots.get_mut(self.len) {
            Some(slot) => *slot = child,
            None => self.add_slot(child),
        }
        self.len += 1;
    }

    #[cold]
    fn add_slot(&mut self, child: Child<K>) {
        self.slots.push(child);
    }

    /// Pushes what so many calls of `next` give.
    #[inline(always)]
    pub(super) fn extend(&mut self, count: usize, mut next: impl FnMut() -> Child<K>) {
        if let Some(slots) = self.slots.get_mut(self.len..self.len + count) {
            for slot in slots {
                *slot = next();
            }
            self.len += count;
        } else {
            for _ in 0..count {
                self.push(next());
            }
        }
    }
}

impl<K: Knowledge> Deref for Children<K> {
    type Target = [Child<K>];

    #[inline(always)]
    fn deref(&self) -> &[Child<K>] {
        &self.slots[..self.len]
    }
}

impl<K: Knowledge> DerefMut for Children<K> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Child<K>] {
        &mut self.slots[..self.len]
    }
}
