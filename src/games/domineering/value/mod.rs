//! What a board is worth.
//!
//! A board is the sum of its regions, and one table holds each region's value up to symmetry. A
//! small region's value comes from those of all its options. A large one has only a few options that
//! matter, and the search values just those: it shows of each other one, by finding who wins a
//! sum, that it would change nothing.

mod search;
mod table;

use std::sync::Mutex;

use super::Board;
use super::regions::{CellSet, Polyominoes};
use crate::Result;
use crate::game::{Shortcut, Shortcuts};
use crate::report::Row;
use crate::run::{Run, lock};
use crate::values::{Value, Values};
use search::Counters;
pub(super) use search::ValueSearch;
use table::RegionTable;

const SYMMETRY: Shortcut =
    Shortcut::new(0, "symmetry", "a region's reflections and transposes share its entry");
const LINES: Shortcut =
    Shortcut::new(1, "lines", "a straight line is worth half its length to its owner");
const DOMINATED: Shortcut =
    Shortcut::new(2, "dominated", "safe moves are not tried while there are others");
const BRIDGES: Shortcut =
    Shortcut::new(3, "bridges", "a region parts at a cell that one arm has no use for");
const GIFT_HORSES: Shortcut =
    Shortcut::new(4, "gift-horses", "an option that would not change the value is not valued");
const BOUNDS: Shortcut =
    Shortcut::new(5, "bounds", "counts of each player's moves settle a comparison");
const MONOTONY: Shortcut =
    Shortcut::new(6, "monotony", "who wins beside one game wins beside a better one");

/// Regions of at most this many cells recur so often that they are valued whenever they arise.
const SMALL_CELLS: u32 = 8;

/// What the value of a small region costs its context, with a share of the caches: as measured,
/// and a third more for the steps in which both grow.
const VALUE_BYTES: u64 = 200;

/// Finds the values of boards, and remembers their regions from one board to the next.
///
/// ```
/// use lastmove::games::domineering::Evaluator;
/// use lastmove::run::Run;
/// use lastmove::values::Values;
///
/// let values = Values::new(&Run::new());
/// let value = Evaluator::new(&values).value(&"5x6".parse()?)?;
/// assert_eq!(value, values.parse("-3/2")?);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Debug)]
pub struct Evaluator {
    pub(super) values: Values,
    shortcuts: Shortcuts,
    small_cells: u32,
    /// A census stores its regions of up to this many cells.
    stored_cells: usize,
    table: RegionTable,
    counters: Mutex<Counters>,
}

impl Evaluator {
    /// Every shortcut that it knows, switched on.
    pub const SHORTCUTS: Shortcuts =
        Shortcuts::all(&[SYMMETRY, LINES, DOMINATED, BRIDGES, GIFT_HORSES, BOUNDS, MONOTONY]);

    /// An evaluator that makes its values in `values`, and keeps to the limits of that context's run.
    pub fn new(values: &Values) -> Self {
        Self {
            values: values.clone(),
            shortcuts: Self::SHORTCUTS,
            small_cells: SMALL_CELLS,
            stored_cells: 0,
            table: RegionTable::new(values.run()),
            counters: Mutex::default(),
        }
    }

    /// Takes only `shortcuts`, a choice from [`Self::SHORTCUTS`].
    #[must_use]
    pub fn with_shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { shortcuts, ..self }
    }

    /// An evaluator for every region of up to `max_cells`, which will store those of `stored_cells`
    /// or fewer. As all will be wanted, none is worth a search.
    ///
    /// # Errors
    /// At once, if the table, the values and the caller's `other_bytes` are not going to fit the
    /// budget.
    pub(super) fn for_census(
        run: &Run,
        max_cells: usize,
        stored_cells: usize,
        other_bytes: u64,
    ) -> Result<Self> {
        run.expect_room(Self::census_bytes(max_cells, stored_cells) + other_bytes)?;
        Ok(Self { small_cells: u32::MAX, stored_cells, ..Self::new(&Values::new(run)) })
    }

    /// About the memory that [such an evaluator](Self::for_census) ends with.
    pub(super) fn census_bytes(max_cells: usize, stored_cells: usize) -> u64 {
        let regions = (1..=stored_cells).map(Polyominoes::estimate).sum();
        RegionTable::bytes_for(regions) + Self::estimate_values(max_cells) * VALUE_BYTES
    }

    /// About how many values it takes to value all regions of so many cells: a fit to sizes 10 to 15.
    pub(super) fn estimate_values(cells: usize) -> u64 {
        (0.006 * 3.2_f64.powi(cells as i32)) as u64
    }

    /// The value of `board`.
    ///
    /// # Errors
    /// [`Error::Halted`](crate::Error::Halted) if time, memory or the stop flag ends the search.
    pub fn value(&self, board: &Board) -> Result<Value> {
        self.search().total(&CellSet::of(board))
    }

    pub(super) fn search(&self) -> ValueSearch<'_> {
        ValueSearch::new(self)
    }

    /// How many regions it has expanded, for their values or for who wins.
    ///
    /// On one thread the count is the same on every run.
    pub fn states(&self) -> u64 {
        lock(&self.counters).states()
    }

    /// The counters of the table and of each shortcut.
    pub fn statistics(&self) -> Row {
        let counters = lock(&self.counters);
        let row = Row::new()
            .with("valued", counters.valued)
            .with("contests", counters.queries)
            .with("table_hits", counters.hits)
            .with("table_bytes", self.table.bytes())
            .with("values_made", self.values.count())
            .with("values_bytes", self.values.memory_bytes())
            .with("threads", self.values.run().threads());
        row.followed_by(counters.cutoffs.row(self.shortcuts))
    }
}
