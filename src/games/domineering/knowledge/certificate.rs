//! The lines of a certificate for a packed board.
//!
//! All positions are held as the winner sees them, so the winner places vertical dominoes.

use super::shortcuts::{AREAS, STRIPS};
use super::strips::Strips;
use super::{Areas, Informed, Sight, View};
use crate::Result;
use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::run::{Reservation, Run};
use crate::search::certificate::{Listed, Text, contradiction};
use crate::search::{Game, Knowledge, Solver};
use crate::table::Key;

/// The rows of a strip. Taller ones would take the checker too long.
const STRIP_ROWS: u32 = 2;

/// The most cells in a strip.
const MOST_STRIP_CELLS: u32 = 24;

/// How many recent choices of strips are tried before the best is sought.
const RECENT: usize = 3;

/// The bounds of one player, with witnesses.
struct Bounds<B> {
    view: View<B>,
    has_areas: bool,
    strips: Option<(Strips, Reservation)>,
    /// Heights of strips that have won, the latest first.
    recent: Vec<Vec<u8>>,
    word: Vec<u8>,
}

impl<B: Bits + Key> Bounds<B> {
    fn new(game: &Informed<B>, player: Player, run: &Run) -> Self {
        let view = game.rules.view(player).clone();
        let size = STRIP_ROWS * view.columns();
        let fits = size <= MOST_STRIP_CELLS && game.shortcuts.allows(STRIPS);
        let strips = fits.then(|| run.reserve(Strips::bytes(size)).ok()).flatten().map(|memory| {
            let mut strips = Strips::default();
            strips.heighten(&view, STRIP_ROWS);
            (strips, memory)
        });
        let has_areas = game.shortcuts.allows(AREAS);
        Self { view, has_areas, strips, recent: Vec::new(), word: Vec::new() }
    }

    /// The word of a bound by which the player wins `cells`.
    #[inline(always)]
    fn word(&mut self, cells: B, moving_first: bool) -> Option<&[u8]> {
        let cells = self.view.live(cells);
        self.word.clear();
        if self.find_strips(cells, moving_first) {
            self.spell_strips(cells);
        } else {
            let areas = Areas::choose(&self.view, cells);
            if !self.has_areas || areas.bound() < i32::from(moving_first) {
                return None;
            }
            self.spell_areas(cells, &areas);
        }
        Some(&self.word)
    }

    /// Whether some strips win, which then come first in `recent`.
    #[inline(always)]
    fn find_strips(&mut self, cells: B, moving_first: bool) -> bool {
        let Some((strips, _)) = &mut self.strips else { return false };
        for index in 0..self.recent.len() {
            if strips.wins_within(&self.view, cells, moving_first, &self.recent[index]) {
                self.recent[..=index].rotate_right(1);
                return true;
            }
        }
        let Some(heights) = strips.heights(&self.view, cells, moving_first) else { return false };
        self.recent.truncate(RECENT - 1);
        self.recent.insert(0, heights);
        true
    }

    /// A certificate counts only the rows that hold a cell, and leaves out the last strip.
    #[inline(always)]
    fn spell_strips(&mut self, mut cells: B) {
        let row = B::below(self.view.columns());
        self.word.push(b's');
        for &height in &self.recent[0] {
            let mut digit = b'0';
            for _ in 0..height {
                digit += u8::from(!(cells & row).is_empty());
                cells = self.view.up(cells);
            }
            if digit > b'0' && !cells.is_empty() {
                self.word.push(digit);
            }
        }
    }

    fn spell_areas(&mut self, cells: B, areas: &Areas<B>) {
        let pairs = areas.safe | areas.vulnerable;
        let blocks = areas.protective;
        let covered = self.view.covered(pairs | blocks | blocks << 1);
        let letters = [(blocks, b'p'), (pairs, b'v'), (areas.options, b'o'), (cells, b'.')];
        let letter = |cell| letters.iter().find(|(set, _)| set.contains(cell)).map(|found| found.1);
        self.word.push(b'a');
        self.word.extend((cells & !covered | pairs | blocks).ones().filter_map(letter));
        while self.word.pop_if(|letter| *letter == b'.').is_some() {}
    }

    /// A move after which a bound wins, for `cells` that [`Self::word`] has just failed to win.
    #[inline(always)]
    fn proved_move(&mut self, cells: B) -> Option<u32> {
        let (view, cells) = (&self.view, self.view.live(cells));
        if self.has_areas && Areas::choose(view, cells).bound_after_move() >= 0 {
            for domino in view.moves(cells).ones() {
                if Areas::choose(view, cells ^ view.covered(B::single(domino))).bound() >= 0 {
                    return Some(domino);
                }
            }
        }
        self.strips.as_mut()?.0.crossing(view, cells)
    }
}

/// Writes the proof of some claims about one board.
pub(in crate::games::domineering) struct Prover<'a, B: Bits + Key> {
    solver: &'a mut Solver<Informed<B>>,
    bounds: [Bounds<B>; 2],
    /// Whether the solver's keys may serve: its reflections must be those of the true board.
    shares_keys: bool,
    listed: Listed<B>,
    waiting: Vec<Sight<B>>,
    text: &'a mut Text,
}

impl<'a, B: Bits + Key + std::hash::Hash> Prover<'a, B> {
    /// Writes all that follows the outcome. Each claim is a position, and whether the mover wins.
    pub(in crate::games::domineering) fn write(
        solver: &'a mut Solver<Informed<B>>,
        claims: &[(Sight<B>, bool)],
        shares_keys: bool,
        run: &Run,
        text: &'a mut Text,
    ) -> Result<()> {
        let bounds = Player::BOTH.map(|player| Bounds::new(solver.game(), player, run));
        let (listed, waiting) = (Listed::new(run), Vec::new());
        let mut prover = Self { solver, bounds, shares_keys, listed, waiting, text };
        for (position, is_won) in claims {
            if *is_won {
                prover.write_root(position)?;
            } else {
                let is_new = prover.list(position);
                prover.text.lost(is_new);
            }
        }
        prover.text.end_line()?;
        run.backend().dispatch(
            #[inline(always)]
            || {
                while let Some(position) = prover.waiting.pop() {
                    prover.write_lost(&position)?;
                    prover.listed.check(0)?;
                    prover.text.end_line()?;
                }
                Ok(())
            },
        )
    }

    /// The root names its winning move, so that the certificate proves that too.
    fn write_root(&mut self, position: &Sight<B>) -> Result<()> {
        let domino = self.solver.winning_move(position)?.ok_or_else(contradiction)?;
        self.write_reply(position, domino);
        Ok(())
    }

    #[inline(always)]
    fn list(&mut self, position: &Sight<B>) -> bool {
        let game = self.solver.game();
        let plain = position.own[0] | game.marks[position.player as usize];
        let is_new = self.listed.insert(if self.shares_keys { game.key(position) } else { plain });
        self.waiting.extend(is_new.then_some(*position));
        is_new
    }

    #[inline(always)]
    fn write_reply(&mut self, position: &Sight<B>, domino: u32) {
        let game = self.solver.game();
        let moves = game.rules.view(position.player).moves(position.own[0]);
        let is_new = self.list(&game.play(position, domino));
        self.text.reply((moves & B::below(domino)).count(), is_new);
    }

    #[inline(always)]
    fn write_lost(&mut self, position: &Sight<B>) -> Result<()> {
        let (loser, winner, cells) =
            (position.player, position.player.opponent(), position.opposite[0]);
        let rules = &self.solver.game().rules;
        let legal = rules.view(loser).moves(position.own[0]);
        if legal.is_empty() {
            return Ok(());
        }
        if let Some(word) = self.bounds[winner as usize].word(cells, false) {
            self.text.word(word);
            return Ok(());
        }
        let contested =
            legal & !rules.view(loser).moves(rules.view(loser).private(position.own[0]));
        let moves = rules.transposed(loser, if contested.is_empty() { legal } else { contested });
        for cell in moves.ones() {
            let (bounds, domino) = (&mut self.bounds[winner as usize], B::single(cell));
            let after = cells ^ domino ^ domino << 1;
            if let Some(word) = bounds.word(after, true) {
                self.text.word(word);
                continue;
            }
            let game = self.solver.game();
            let domino = game.rules.transposed(winner, domino).first().ok_or_else(contradiction)?;
            let child = game.play(position, domino);
            let reply = match bounds.proved_move(after) {
                Some(reply) => reply,
                None => self.solver.winning_move(&child)?.ok_or_else(contradiction)?,
            };
            self.write_reply(&child, reply);
        }
        Ok(())
    }
}
