//! Released items that the crate itself has no use for.

#![expect(deprecated)]

use super::{Entry, Key, Table};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use crate::cli::Allocator;
use crate::run::{Run, Team};

/// What a store did to its slot.
#[deprecated = "how a bucket replaces its entries is the table's own affair"]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stored {
    /// The slot was empty.
    Filled,
    /// The key had an entry already, which stays.
    Known,
    /// The slot held another key, which is forgotten.
    Evicted,
}

impl<K: Key> Table<K> {
    /// Stores `entry` under a new key, in place of the bucket's cheapest entry if need be.
    ///
    /// # Panics
    /// If the key is wider than the table's layout.
    #[inline(always)]
    pub fn store(&self, key: &K, entry: Entry) -> Stored {
        let hashed = self.hash(key.clone()).expect("the key is wider than its layout");
        if self.probe_hashed(&hashed).is_some() {
            return Stored::Known;
        }
        self.add_demand(self.demand_of(entry));
        if self.store_hashed(&hashed, entry) { Stored::Evicted } else { Stored::Filled }
    }

    /// Grows by one step if the table [wants to](Self::wants_to_grow), keeping its entries.
    #[deprecated = "a solver grows its own table"]
    pub fn grow(&mut self, run: &Run) {
        self.enlarge(run, &Team::new(run));
    }
}
