//! What one thread keeps between positions, and how large the pieces are that it learns.
//!
//! Larger pieces bound better, but there are far more of them. So their size grows as the search
//! lasts, and learning never takes much longer than the rest of it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use super::order::{Ranked, Ranking};
use super::piece_table::{KnownPieces, PieceTable};
use super::pieces::{PieceSize, Pieces};
use super::strip_cache::StripCache;
use super::strips::Strips;
use super::{FastDomineering, STRIPS};
use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::run::Run;

/// The cells in a piece at first, and at most.
const FIRST_CELLS: u32 = 10;
const MOST_CELLS: u32 = 28;

/// Pieces grow while no more have been learnt than so many for each board that was cut, and some.
const PIECES_PER_BOARD: u64 = 3;
const FREE_PIECES: u64 = 100;

/// The most cells in a piece of two rows.
const MOST_IN_TWO_ROWS: u32 = 40;

/// What the threads of one search share of one player's strips.
pub(super) struct SharedStrips {
    table: Arc<PieceTable>,
    /// How many boards they have cut, as far as they have reported.
    boards: AtomicU64,
    /// The most cells in the pieces of any of them.
    cells: AtomicU32,
    /// Whether that is to rise no further.
    is_fixed: AtomicBool,
}

impl SharedStrips {
    pub(super) fn new(run: &Run) -> Self {
        Self {
            table: Arc::new(PieceTable::new(run)),
            boards: AtomicU64::new(0),
            cells: AtomicU32::new(FIRST_CELLS),
            is_fixed: AtomicBool::new(false),
        }
    }
}

#[derive(Default)]
pub(in crate::games::domineering) struct Learning<B> {
    strips: [Option<Box<GrowingStrips<B>>>; 2],
    pub(super) ranking: Ranking,
    /// Working space.
    pub(super) keys: Vec<B>,
    pub(super) replies: Vec<Ranked>,
}

struct GrowingStrips<B> {
    strips: Strips<B>,
    /// How many boards had been cut at the latest review. The next comes after a fifth more.
    reviewed: u64,
}

impl<B: Bits> Learning<B> {
    /// The strips of `player`, if the game [has them](FastDomineering::has_strips).
    #[inline(always)]
    pub(super) fn strips(
        &mut self,
        game: &FastDomineering<B>,
        player: Player,
    ) -> Option<&mut Strips<B>> {
        if !game.has_strips(player) {
            return None;
        }
        let owner = game.owner_of_strips(player);
        let growing = self.strips[owner as usize].get_or_insert_with(|| {
            Box::new(GrowingStrips { strips: game.new_strips(owner), reviewed: 0 })
        });
        if 5 * growing.strips.boards > 6 * growing.reviewed + 80 {
            growing.review(game.shared_strips(owner), &game.run);
        }
        Some(&mut growing.strips)
    }
}

impl<B: Bits> GrowingStrips<B> {
    #[cold]
    fn review(&mut self, shared: &SharedStrips, run: &Run) {
        let Strips { cache, boards, .. } = &mut self.strips;
        let more = *boards - std::mem::replace(&mut self.reviewed, *boards);
        let all_boards = shared.boards.fetch_add(more, Relaxed) + more;
        let Pieces { largest, known, .. } = &mut cache.pieces;
        let pays = known.count() < PIECES_PER_BOARD * all_boards + FREE_PIECES;
        let may_grow = largest.cells < MOST_CELLS && !shared.is_fixed.load(Relaxed);
        let own = largest.cells + u32::from(pays && may_grow && known.is_roomy());
        let cells = shared.cells.fetch_max(own, Relaxed).max(own);
        let grows = std::mem::replace(&mut largest.cells, cells) < cells;
        let wanted = 8 * *boards as usize;
        if grows || cache.is_smaller_than(wanted) {
            cache.reset(wanted, run);
        }
    }
}

impl<B: Bits> FastDomineering<B> {
    /// Whether strips are allowed, and two rows of the view of `player` fit in one.
    #[inline(always)]
    pub(super) fn has_strips(&self, player: Player) -> bool {
        self.shortcuts.allows(STRIPS) && 2 * self.rules.view(player).columns() <= u64::BITS
    }

    /// On a square board the two players see alike, and Left's strips serve both.
    #[inline(always)]
    fn owner_of_strips(&self, player: Player) -> Player {
        if self.board.rows() == self.board.columns() { Player::Left } else { player }
    }

    fn shared_strips(&self, player: Player) -> &SharedStrips {
        self.shared_strips[self.owner_of_strips(player) as usize]
            .get_or_init(|| SharedStrips::new(&self.run))
    }

    /// Strips for a certificate. The search's pieces grow no more, since a win that rested on a larger
    /// one would have to be played out.
    pub(super) fn final_strips(&self, player: Player) -> Strips<B> {
        self.shared_strips(player).is_fixed.store(true, Relaxed);
        self.new_strips(player)
    }

    /// Strips for `player`, who must [have them](Self::has_strips), with the pieces learnt so far.
    #[cold]
    fn new_strips(&self, player: Player) -> Strips<B> {
        let (view, shared, run) = (self.rules.view(player), self.shared_strips(player), &self.run);
        // A board that holds two and a half strips of two rows will repay them.
        let repays = self.board.cells().len() as u32 >= 5 * view.columns();
        let cells_in_two_rows = if repays { MOST_IN_TWO_ROWS } else { 0 };
        let largest = PieceSize { cells: shared.cells.load(Relaxed), cells_in_two_rows };
        let pieces =
            Pieces::new(view.columns(), largest, KnownPieces::new(&shared.table), run.backend());
        let cache = StripCache::new(pieces, shared.boards.load(Relaxed) as usize, run);
        Strips::new(view, cache, run.backend())
    }
}
