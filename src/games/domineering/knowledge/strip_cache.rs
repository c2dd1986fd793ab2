//! Which strips a thread keeps. Taller ones bound better, but there are far more of them to learn.

use super::FastDomineering;
use super::strips::Strips;
use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::run::Reservation;

/// The most rows, and the most cells, in a strip.
#[derive(Clone, Copy)]
pub(super) struct StripSize {
    pub(super) rows: u32,
    pub(super) cells: u32,
}

pub(super) const LARGEST: StripSize = StripSize { rows: 3, cells: 30 };

/// The strips that a certificate cites. Larger ones would take the checker too long.
pub(super) const CITABLE: StripSize = StripSize { rows: 2, cells: 24 };

/// About how many strips of a size can be learnt in the time of one state, most never being wanted.
const STRIPS_PER_STATE: u64 = 32;

/// One thread's strips for each player. They grow taller as the search lasts, so that learning them
/// never takes much longer than the search has so far.
#[derive(Default)]
pub(super) struct StripCache {
    strips: [Strips; 2],
    memory: [Option<Reservation>; 2],
    /// Whether the two players see the board alike, so that Left's strips serve both.
    is_square: bool,
    states: u64,
}

impl StripCache {
    /// The strips of the view of `player`, if they are in use yet.
    #[inline(always)]
    pub(super) fn strips(&mut self, player: Player) -> Option<&mut Strips> {
        let owner = if self.is_square { Player::Left } else { player };
        Some(&mut self.strips[owner as usize]).filter(|strips| strips.height() > 0)
    }

    /// Notes one more state of the search.
    #[inline(always)]
    pub(super) fn count_state<B: Bits>(&mut self, game: &FastDomineering<B>) {
        self.states += 1;
        if self.states.is_power_of_two() {
            self.review(game);
        }
    }

    #[cold]
    fn review<B: Bits>(&mut self, game: &FastDomineering<B>) {
        let FastDomineering { rules, board, run, largest_strip, .. } = game;
        self.is_square = rules.view(Player::Left).rows == rules.view(Player::Right).rows;
        for player in Player::BOTH.into_iter().take(if self.is_square { 1 } else { 2 }) {
            let (view, strips) = (rules.view(player), &mut self.strips[player as usize]);
            let pays = |&height: &u32| {
                let size = height * view.columns();
                // A board that holds two and a half strips of two rows will repay them.
                size <= largest_strip.cells
                    && (self.states * STRIPS_PER_STATE >= 1 << size
                        || (height == 2
                            && size <= 24
                            && 2 * board.cells().len() as u32 >= 5 * size))
            };
            let Some(height) = (strips.height().max(1) + 1..=largest_strip.rows).rev().find(pays)
            else {
                continue;
            };
            // The table needs the memory more.
            let bytes = Strips::bytes(height * view.columns());
            if bytes <= run.memory_bytes() / run.threads() as u64 / 4
                && let Ok(reservation) = run.reserve(bytes)
            {
                strips.heighten(view, height);
                self.memory[player as usize] = Some(reservation);
            }
        }
    }
}
