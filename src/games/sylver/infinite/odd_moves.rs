//! When the odd moves of a position of gcd 2 pass from the search to the recurrence.
//!
//! The search looks only at what it needs, but pays more for each move than for the last. The
//! recurrence pays the same for every move, but works out every shape. Nobody knows beforehand which
//! is cheaper, so from time to time the recurrence may spend on its start as much as the search has.

use super::endgames::{Endgames, Reply, Stop};
use super::recurrence::{MOST_SHAPES, Recurrence, SHAPE_BYTES};
use super::shape::{self, Gaps, Seed};
use crate::Halt;
use crate::games::sylver::Position;
use crate::games::sylver::shortcuts::PERIODICITY;

/// The effort that the first try at a start may take.
const FIRST_ALLOWANCE: u64 = 1 << 14;

/// How much of the recurrence's work takes as long as one state of the search.
const WORK_PER_STATE: u64 = 128;

/// Answers the odd moves of one position, in ascending order.
pub(crate) struct OddMoves {
    evens: Gaps,
    /// The odd number at which the recurrence tries next to start.
    start: u32,
    /// The effort that the next try may take.
    allowance: u64,
    /// Once it has started, it answers every move.
    pub(super) recurrence: Option<Recurrence>,
}

impl OddMoves {
    /// `None` unless the recurrence applies to `position`.
    pub(crate) fn new(position: &Position, endgames: &Endgames) -> Option<Box<Self>> {
        let applies = position.gcd() == 2 && endgames.shortcuts().allows(PERIODICITY);
        let evens = applies.then(|| shape::even_gaps(position))?.filter(|&evens| evens != 0)?;
        let start = Seed::least_start(evens);
        Some(Box::new(Self { evens, start, allowance: FIRST_ALLOWANCE, recurrence: None }))
    }

    /// What `odd` leaves, by the recurrence if that can start, and otherwise by `search`.
    pub(crate) fn answer(
        &mut self,
        odd: u32,
        endgames: &mut Endgames,
        search: impl FnOnce(&mut Endgames) -> Result<Reply, Stop>,
    ) -> Result<Reply, Stop> {
        while self.recurrence.is_none() && self.start <= odd {
            // A sweep may begin far out, where a search would cost at least this much.
            let allowance = self.allowance.max(u64::from(odd).pow(2));
            match self.try_to_start(allowance, endgames) {
                Ok(()) => {}
                Err(Stop::Spent | Stop::OutOfRange | Stop::Halt(Halt::Memory { .. })) => {
                    self.start = self.start.saturating_add(self.start / 4 + 2) | 1;
                }
                Err(halted) => return Err(halted),
            }
        }
        let Some(recurrence) = &mut self.recurrence else {
            let before = endgames.spent();
            let reply = search(endgames);
            self.allowance += endgames.spent() - before;
            return reply;
        };
        let before = recurrence.work() / WORK_PER_STATE;
        let reply = recurrence.winning_move(odd, endgames.run())?;
        endgames.charge(recurrence.work() / WORK_PER_STATE - before + 1);
        endgames.count(PERIODICITY);
        Ok((reply.is_some(), reply))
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
}
