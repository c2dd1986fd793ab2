//! When the odd moves of a position of gcd 2 pass from the search to the recurrence.
//!
//! The search looks only at what it needs, but pays more for each move than for the last. The
//! recurrence pays the same for every move, but works out every shape. Nobody knows beforehand which
//! is cheaper, so from time to time the recurrence may spend on its start as much as the search has.

use super::endgames::{Endgames, Stop};
use super::recurrence::{MOST_SHAPES, Recurrence, RepeatedState, SHAPE_BYTES};
use super::seed::Seed;
use super::shape::{self, Gaps};
use crate::Halt;
use crate::games::sylver::Position;
use crate::games::sylver::shortcuts::PERIODICITY;

/// The effort that the first try at a start may take.
const FIRST_ALLOWANCE: u64 = 1 << 14;

/// How much of the recurrence's work takes as long as one state of the search.
const WORK_PER_STATE: u64 = 128;

/// Answers the odd moves of one position, in ascending order.
pub(in crate::games::sylver) struct OddMoves {
    evens: Gaps,
    /// The odd number at which the recurrence tries next to start.
    start: u32,
    allowance: u64,
    recurrence: Option<Recurrence>,
}

impl OddMoves {
    /// `None` unless the recurrence applies to `position`.
    pub(in crate::games::sylver) fn new(
        position: &Position,
        endgames: &Endgames,
    ) -> Option<Box<Self>> {
        let applies = position.gcd() == 2 && endgames.shortcuts().allows(PERIODICITY);
        let evens = applies.then(|| shape::even_gaps(position))?.filter(|&evens| evens != 0)?;
        let start = Seed::least_start(evens);
        Some(Box::new(Self { evens, start, allowance: FIRST_ALLOWANCE, recurrence: None }))
    }

    /// Notes that the search has spent `effort` on an odd move, which a start may now spend too.
    pub(in crate::games::sylver) fn searched(&mut self, effort: u64) {
        self.allowance += effort;
    }

    /// A move that wins once `odd` is played, or `Some(None)` if there is no such move. `None` if
    /// the recurrence has not started, so that the search must answer.
    pub(in crate::games::sylver) fn answer(
        &mut self,
        odd: u32,
        endgames: &mut Endgames,
    ) -> Result<Option<Option<u32>>, Halt> {
        while self.recurrence.is_none() && self.start <= odd {
            // A sweep may begin far out, where a search would cost at least this much.
            let allowance = self.allowance.max(u64::from(odd).pow(2));
            match self.try_to_start(allowance, endgames) {
                Ok(()) => {}
                Err(Stop::Spent | Stop::OutOfRange | Stop::Halt(Halt::Memory { .. })) => {
                    self.start = self.start.saturating_add(self.start / 4 + 2) | 1;
                }
                Err(Stop::Halt(halt)) => return Err(halt),
            }
        }
        let Some(recurrence) = &mut self.recurrence else { return Ok(None) };
        let before = recurrence.work() / WORK_PER_STATE;
        let reply = recurrence.winning_move(odd, endgames.run())?;
        endgames.charge(recurrence.work() / WORK_PER_STATE - before + 1);
        endgames.count(PERIODICITY);
        Ok(Some(reply))
    }

    fn try_to_start(&mut self, allowance: u64, endgames: &mut Endgames) -> Result<(), Stop> {
        let deadline = endgames.spent().saturating_add(allowance);
        let most_shapes = allowance.min(endgames.run().available_bytes() / SHAPE_BYTES);
        let most_shapes = most_shapes.min(MOST_SHAPES as u64) as usize;
        let seed = Seed::gather(self.evens, self.start, most_shapes, |shape, odd| {
            Ok::<_, Stop>(!endgames.wins(&shape.at(odd).map_err(|_| Stop::OutOfRange)?, deadline)?)
        })?;
        self.recurrence = Some(Recurrence::new(seed.ok_or(Stop::Spent)?, endgames.run())?);
        Ok(())
    }

    /// The odd number at which the recurrence started, if it has.
    pub(super) fn start(&self) -> Option<u32> {
        self.recurrence.as_ref().map(Recurrence::start)
    }

    /// The repeating state, which shows that no further odd move wins.
    pub(super) fn repeat(&self) -> Option<RepeatedState> {
        self.recurrence.as_ref()?.repeat()
    }
}
