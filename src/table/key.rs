//! The types that can be keys, and what a store of them must do.

use super::quotiented::Quotiented;
use super::wide::Wide;
use super::{Entry, Layout};
use crate::Result;
use crate::bits::Words;
use crate::run::Team;

/// An exact key: `u64` or `u128`, which share one word with their entry, or [`Words`] or `Box<[u64]>`.
///
/// A boxed key has at least as many words as its [`Layout`] needs. No other type can be a key.
pub trait Key: Clone + Send + Sync + 'static {
    #[doc(hidden)]
    type Store: Store<Self>;
}

impl Key for u64 {
    type Store = Quotiented<Self>;
}

impl Key for u128 {
    type Store = Quotiented<Self>;
}

impl<const N: usize> Key for Words<N> {
    type Store = Wide;
}

impl Key for Box<[u64]> {
    type Store = Wide;
}

/// What a store does as a whole, which does not depend on the type of its keys.
pub trait Sizing: Send + Sync {
    /// The slots in a bucket.
    const WAYS: u64;

    /// The store leaves one part in so many of the budget for the searches' stacks.
    const PARTS: u64;

    fn new(layout: Layout) -> Self;

    fn buckets(&self) -> u64;

    fn bucket_bytes(&self) -> u64;

    /// Grows to `buckets`, and never later past `limit`. `None` if the system has no memory.
    fn grow(&mut self, buckets: u64, limit: u64, team: &Team) -> Option<()>;

    /// The share of the slots in use, among the first [`SAMPLED`] buckets.
    fn load(&self) -> f64;

    /// Visits each key, as words from the low end, with its entry.
    fn try_for_each(&self, visit: &mut dyn FnMut(&[u64], Entry) -> Result<()>) -> Result<()>;

    /// Stores a key in the form that [`try_for_each`](Self::try_for_each) gives.
    fn store_words(&self, key: &[u64], entry: Entry);
}

/// Buckets of entries under keys of type `K`.
pub trait Store<K>: Sizing {
    /// A key with its hash, which is the same at every size of the store.
    type Hashed: Clone + Send + Sync;

    /// Also says whether the key fits the layout. If not, it could pass for another.
    fn hash(&self, key: K) -> (Self::Hashed, bool);

    fn fingerprint(hashed: &Self::Hashed) -> u64;

    fn prefetch(&self, hashed: &Self::Hashed);

    /// Starts to fetch what [`may_be_lost`](Self::may_be_lost) will read.
    fn prefetch_filter(&self, hashed: &Self::Hashed);

    /// False if the key is surely not stored as lost.
    fn may_be_lost(&self, hashed: &Self::Hashed) -> bool;

    fn probe(&self, hashed: &Self::Hashed) -> Option<Entry>;

    /// Returns whether another entry was evicted.
    fn store(&self, hashed: &Self::Hashed, entry: Entry) -> bool;
}

/// How many buckets tell a store's load.
pub(super) const SAMPLED: usize = 1024;

pub(super) fn share_in_use(slots: impl Iterator<Item = bool>) -> f64 {
    let (used, all) =
        slots.fold((0, 0), |(used, all), is_used| (used + u32::from(is_used), all + 1));
    f64::from(used) / f64::from(all)
}
