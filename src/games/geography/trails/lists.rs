//! Many short lists of words, packed end to end and kept within the memory budget.

use std::ops::Index;

use ahash::RandomState;

use crate::Halt;
use crate::run::{Reservation, Run};

/// Lists of words, numbered from 0 in the order of their coming.
#[derive(Debug)]
pub(crate) struct Lists {
    words: Vec<u32>,
    /// List `n` is `words[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<usize>,
    memory: Reservation,
}

impl Lists {
    pub(crate) fn new(run: &Run) -> Self {
        Self { words: Vec::new(), bounds: vec![0], memory: run.reservation() }
    }

    pub(crate) fn len(&self) -> u32 {
        (self.bounds.len() - 1) as u32
    }

    /// Appends a list, and returns its number.
    pub(crate) fn push(&mut self, list: &[u32]) -> Result<u32, Halt> {
        let number = self.len();
        if number == u32::MAX - 1 {
            return Err(Halt::past(u64::MAX));
        }
        self.memory.make_room(&mut self.words, list.len())?;
        self.memory.make_room(&mut self.bounds, 1)?;
        self.words.extend_from_slice(list);
        self.bounds.push(self.words.len());
        Ok(number)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.bounds.windows(2).map(|bounds| &self.words[bounds[0]..bounds[1]])
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    fn index(&self, number: u32) -> &[u32] {
        &self.words[self.bounds[number as usize]..self.bounds[number as usize + 1]]
    }
}

/// Gives equal lists one number, and unequal lists different ones: lists are compared in full.
#[derive(Debug)]
pub(crate) struct Interner {
    lists: Lists,
    /// Open addressing. A slot holds 0, or half of a list's hash above its number + 1.
    slots: Vec<u64>,
    hasher: RandomState,
    memory: Reservation,
}

impl Interner {
    pub(crate) fn new(run: &Run) -> Self {
        Self {
            lists: Lists::new(run),
            slots: Vec::new(),
            hasher: RandomState::new(),
            memory: run.reservation(),
        }
    }

    /// The distinct lists, in the order in which they first came.
    pub(crate) fn lists(&self) -> &Lists {
        &self.lists
    }

    /// The number of `list`, which is the next free one if the list is new.
    pub(crate) fn intern(&mut self, list: &[u32]) -> Result<u32, Halt> {
        if self.lists.len() as usize >= self.slots.len() / 4 * 3 {
            self.grow()?;
        }
        let hash = self.hasher.hash_one(list) >> 32;
        let number = |held: u64| held as u32 - 1;
        let slot = self.find(hash, |held| held >> 32 == hash && self.lists[number(held)] == *list);
        if self.slots[slot] == 0 {
            self.slots[slot] = hash << 32 | u64::from(self.lists.push(list)? + 1);
        }
        Ok(number(self.slots[slot]))
    }

    /// The first slot for `hash` that is empty or holds a match.
    fn find(&self, hash: u64, matches: impl Fn(u64) -> bool) -> usize {
        let mut slot = ((u128::from(hash) * self.slots.len() as u128) >> 32) as usize;
        while self.slots[slot] != 0 && !matches(self.slots[slot]) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    fn grow(&mut self) -> Result<(), Halt> {
        let slots = (2 * self.slots.len()).max(64);
        self.memory.resize(8 * (slots + self.slots.len()) as u64)?;
        for held in std::mem::replace(&mut self.slots, vec![0; slots]) {
            if held != 0 {
                let slot = self.find(held >> 32, |_| false);
                self.slots[slot] = held;
            }
        }
        self.memory.resize(8 * slots as u64)
    }
}
