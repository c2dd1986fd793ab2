//! What the orders that learn remember of one search. Moves are their numbers here.

/// The record of one move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    pub(super) cut_offs: u64,
    pub(super) failures: u64,
    /// The latest cut-off that came directly after this move.
    pub(super) countermove: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lessons {
    records: Vec<Record>,
    /// The latest cut-off at each ply.
    killers: Vec<Option<usize>>,
}

impl Lessons {
    #[inline]
    pub(super) fn of(&self, mv: usize) -> Record {
        self.records.get(mv).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn killer(&self, ply: usize) -> Option<usize> {
        self.killers.get(ply).copied().flatten()
    }

    pub(super) fn learn(&mut self, ply: usize, previous: Option<usize>, mv: usize, cut_off: bool) {
        if !cut_off {
            entry(&mut self.records, mv).failures += 1;
            return;
        }
        entry(&mut self.records, mv).cut_offs += 1;
        *entry(&mut self.killers, ply) = Some(mv);
        if let Some(previous) = previous {
            entry(&mut self.records, previous).countermove = Some(mv);
        }
    }
}

/// The entry at `index` of a table that grows on demand.
pub(super) fn entry<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if table.len() <= index {
        table.resize_with((index + 1).next_power_of_two().max(64), T::default);
    }
    &mut table[index]
}
