//! P-positions that a user vouches for, and which of them a search has met.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_128;

use super::Position;
use crate::input::Lines;
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::{Error, Result};

/// Positions that a search takes to be `P` without proof. Its answer is no truer than they are.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::sylver::{Assumptions, Position};
/// use lastmove::run::Run;
/// use lastmove::solve::{Options, solve};
///
/// let known: Position = "16 37 62".parse()?;
/// let mut options = Options::<Position>::default();
/// options.question.assumptions = Some(Assumptions::new([known.clone()])?);
/// let solution = solve(&"16 62".parse()?, &options, &Plan::new(), &Run::new())?;
/// assert_eq!((solution.winning_moves, solution.details.assumed), (vec![37], Some(vec![known])));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assumptions {
    /// Ascending.
    positions: Arc<[Position]>,
    /// Tells what a checkpoint holds under these assumptions from what it holds under any others.
    pub(super) digest: u128,
}

impl Assumptions {
    /// Assumes each of `positions`.
    ///
    /// # Errors
    /// If one is plainly not `P`: it is finished, or an ender.
    pub fn new(positions: impl IntoIterator<Item = Position>) -> Result<Self> {
        let positions: BTreeSet<_> = positions.into_iter().map(plausible).collect::<Result<_>>()?;
        let text: String = positions.iter().map(Position::to_string).collect();
        Ok(Self { positions: positions.into_iter().collect(), digest: xxh3_128(text.as_bytes()) })
    }

    /// Reads a file of one position a line, or a table, of which it takes the rows whose `outcome` is `P`.
    ///
    /// # Errors
    /// At the first line that is faulty, and for a table that has no outcomes.
    pub fn read(lines: Lines) -> Result<Self> {
        let (mut entries, mut positions) =
            (lines.entries(Position::COLUMN.beside("outcome")), Vec::new());
        while let Some(entry) = entries.next() {
            let is_lost = is_lost(entries.field_beside());
            // Such a row need not even name its position.
            if matches!(is_lost, Ok(false)) {
                continue;
            }
            let line = entry?;
            let lost = is_lost.and_then(|_| line.text.parse()).and_then(plausible);
            positions.push(lost.map_err(|error| line.locate(error, entries.source()))?);
        }
        // A title may be a header that says which of the lines are lost.
        if let Some(title) = entries.titles().first() {
            let cause = "this is neither a position nor a header: start a comment with #";
            return Err(title.locate(Error::input(cause), entries.source()));
        }
        Self::new(positions)
    }
}

/// Whether a line with this `outcome`, or with no columns, says that its position is lost.
fn is_lost(outcome: Option<Result<String>>) -> Result<bool> {
    match outcome.transpose()?.as_deref().map(str::to_lowercase).as_deref() {
        None | Some("p") => Ok(true),
        Some("n" | "finished" | "unknown" | "open" | "") => Ok(false),
        Some(_) => Err(Error::input("the outcome here is not P, N, finished, unknown or open")),
    }
}

fn plausible(position: Position) -> Result<Position> {
    let refuse = |cause| Err(Error::input(format!("{position} cannot be assumed P: {cause}")));
    if position.is_finished() {
        refuse("the game is over")
    } else if position.is_won_ender() {
        refuse("it is an ender, and so N")
    } else {
        Ok(position)
    }
}

/// An assumed position, and whether the search has met it.
#[derive(Debug)]
pub(super) struct Assumed {
    pub(super) position: Position,
    is_met: AtomicBool,
}

impl Assumed {
    /// Notes that the answer may rest on it.
    pub(super) fn meet(&self) {
        self.is_met.store(true, Relaxed);
    }
}

/// The assumptions of one search: those that can follow its root.
#[derive(Clone, Debug, Default)]
pub(super) struct Premises {
    assumed: Vec<Arc<Assumed>>,
    /// That of all the assumptions, if any were given.
    pub(super) digest: Option<u128>,
}

impl Premises {
    /// A checkpoint does not record what was met, so with one all count as met.
    pub(super) fn new(assumptions: Option<&Assumptions>, root: &Position, run: &Run) -> Self {
        let positions = assumptions.into_iter().flat_map(|given| given.positions.iter());
        let assumed = positions.filter(|position| position.holds(root)).map(|position| {
            Arc::new(Assumed {
                position: position.clone(),
                is_met: run.checkpoint().is_some().into(),
            })
        });
        Self { assumed: assumed.collect(), digest: assumptions.map(|given| given.digest) }
    }

    /// Those that are `position` or can follow it.
    pub(super) fn after(&self, position: &Position) -> impl Iterator<Item = &Arc<Assumed>> {
        self.assumed.iter().filter(|assumed| assumed.position.holds(position))
    }

    /// Those met so far, if any were given.
    pub(super) fn met(&self) -> Option<Vec<Position>> {
        let met = self.assumed.iter().filter(|assumed| assumed.is_met.load(Relaxed));
        self.digest.map(|_| met.map(|assumed| assumed.position.clone()).collect())
    }
}

/// The field `assumed`, if there were assumptions.
pub(super) fn field(met: Option<&[Position]>) -> Row {
    let cell = met.map(|met| Cell::list(met.iter().map(Cell::text)));
    cell.into_iter().fold(Row::new(), |row, cell| row.with("assumed", cell))
}

/// What assumptions with this `digest` add to the name of stored work.
pub(super) fn suffix(digest: Option<u128>) -> String {
    digest.map(|digest| format!(", assuming {digest:032x}")).unwrap_or_default()
}
