//! The positions that a certificate has said to be lost.

use std::collections::HashSet;
use std::hash::Hash;
use std::iter::repeat_with;

use ahash::RandomState;

/// The set is in so many parts, so that it grows by a little at a time.
const PARTS: usize = 61;

/// The same for all positions that are the same game, and for no other.
pub(super) enum Identity<P> {
    /// In a code of the game's own. A large proof has most of its positions so.
    Packed(u128),
    Whole(P),
}

pub(super) struct Listed<P> {
    packed: Vec<HashSet<u128, RandomState>>,
    whole: HashSet<P, RandomState>,
}

impl<P: Eq + Hash> Listed<P> {
    pub(super) fn new() -> Self {
        Self {
            packed: repeat_with(HashSet::default).take(PARTS).collect(),
            whole: HashSet::default(),
        }
    }

    pub(super) fn contains(&self, identity: &Identity<P>) -> bool {
        match identity {
            Identity::Packed(code) => self.packed[part(*code)].contains(code),
            Identity::Whole(position) => self.whole.contains(position),
        }
    }

    pub(super) fn insert(&mut self, identity: Identity<P>) {
        match identity {
            Identity::Packed(code) => self.packed[part(code)].insert(code),
            Identity::Whole(position) => self.whole.insert(position),
        };
    }
}

impl<P> Identity<P> {
    /// The most memory that it takes in the set, over half of whose slots may be empty.
    pub(super) fn bytes(&self, heap_bytes: impl Fn(&P) -> usize) -> usize {
        match self {
            Self::Packed(_) => 40,
            Self::Whole(position) => 4 * size_of::<P>() + heap_bytes(position),
        }
    }
}

fn part(code: u128) -> usize {
    (code as u64 ^ (code >> 64) as u64) as usize % PARTS
}
