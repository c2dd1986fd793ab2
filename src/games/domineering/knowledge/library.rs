//! Which strips a thread keeps. Taller ones bound better, but there are far more of them to learn.

use super::Packed;
use super::strips::Strips;
use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::run::{Reservation, Run};

/// The most rows, and the most cells, in a strip.
const MOST_ROWS: u32 = 3;
const MOST_CELLS: u32 = 30;

/// About how many strips of a size can be learnt in the time of one state, most never being wanted.
const STRIPS_PER_STATE: u64 = 32;

/// One thread's strips for each player. They grow taller as the search lasts, so that learning them
/// never takes much longer than the search has so far.
#[derive(Default)]
pub(in crate::games::domineering) struct Library {
    strips: [Strips; 2],
    memory: [Option<Reservation>; 2],
    states: u64,
}

impl Library {
    /// The strips of the view of `player`, if they are in use yet.
    #[inline(always)]
    pub(super) fn strips(&mut self, player: Player) -> Option<&mut Strips> {
        Some(&mut self.strips[player as usize]).filter(|strips| strips.height() > 0)
    }

    /// Notes one more state of the search of a board with this many empty `cells`.
    #[inline(always)]
    pub(super) fn count_state<B: Bits>(&mut self, rules: &Packed<B>, cells: u32, run: &Run) {
        self.states += 1;
        if self.states.is_power_of_two() {
            self.review(rules, cells, run);
        }
    }

    #[cold]
    fn review<B: Bits>(&mut self, rules: &Packed<B>, cells: u32, run: &Run) {
        for player in Player::BOTH {
            let (view, strips) = (rules.view(player), &mut self.strips[player as usize]);
            let pays = |&height: &u32| {
                let size = height * view.columns();
                // A board that holds two and a half strips of two rows will repay them.
                size <= MOST_CELLS
                    && (self.states * STRIPS_PER_STATE >= 1 << size || (height == 2 && size <= 24 && 2 * cells >= 5 * size))
            };
            let Some(height) = (strips.height().max(1) + 1..=MOST_ROWS).rev().find(pays) else { continue };
            // The table needs the memory more.
            let bytes = Strips::bytes(height * view.columns());
            if bytes <= run.memory_bytes() / 4 / run.threads() as u64
                && let Ok(reservation) = run.reserve(bytes)
            {
                strips.heighten(view, height);
                self.memory[player as usize] = Some(reservation);
            }
        }
    }
}
