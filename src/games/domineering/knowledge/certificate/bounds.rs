//! One player's bounds, as the words that cite them.

use super::super::shortcuts::{AREAS, SAFE_MOVES, STRIPS};
use super::super::strip_cache::CITABLE;
use super::super::strips::Strips;
use super::super::{Areas, FastDomineering, View};
use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::run::{Reservation, Run};
use crate::table::Key;

/// How many recent choices of strips are tried before the best is sought.
const RECENT: usize = 2;

/// Finds witnesses that a player wins. Positions are as that player sees them.
pub(super) struct Bounds<B> {
    view: View<B>,
    has_areas: bool,
    strips: Option<(Strips, Reservation)>,
    /// The lines between strips that have won, the latest first.
    recent: [Option<B>; RECENT],
    word: Vec<u8>,
}

impl<B: Bits + Key> Bounds<B> {
    pub(super) fn new(game: &FastDomineering<B>, player: Player, run: &Run) -> Self {
        let view = game.rules.view(player).clone();
        let size = CITABLE.rows * view.columns();
        let fits = size <= CITABLE.cells && game.shortcuts.allows(STRIPS);
        let strips = fits.then(|| run.reserve(Strips::bytes(size)).ok()).flatten().map(|memory| {
            let mut strips = Strips::default();
            strips.heighten(&view, CITABLE.rows);
            (strips, memory)
        });
        let has_areas = game.shortcuts.allows(AREAS) || game.shortcuts.allows(SAFE_MOVES);
        Self { view, has_areas, strips, recent: [None; RECENT], word: Vec::new() }
    }

    /// The witness that was found last.
    pub(super) fn word(&self) -> &[u8] {
        &self.word
    }

    /// Whether a bound wins `cells` for the player who moves second.
    #[inline(never)]
    pub(super) fn wins_second(&mut self, cells: B) -> bool {
        let cells = self.view.live(cells);
        self.try_recent_strips(cells, false)
            || self.try_areas(cells)
            || self.try_all_strips(cells, false)
    }

    /// Whether strips that have won lately win `cells` moving first. They do most, at little cost.
    pub(super) fn wins_first_as_before(&mut self, cells: B) -> bool {
        self.try_recent_strips(self.view.live(cells), true)
    }

    /// `Some` if a bound wins `cells` moving first. It holds a move if the bound is of what that leaves.
    #[inline(never)]
    pub(super) fn wins_first(&mut self, cells: B) -> Option<Option<u32>> {
        let cells = self.view.live(cells);
        let areas = self.areas(cells);
        if let Some(areas) = areas.filter(|areas| areas.bound() > 0) {
            self.spell_areas(cells, &areas);
            return Some(None);
        }
        if let Some(areas) = areas.filter(|areas| areas.bound_after_move() >= 0) {
            let likely = areas.protective | areas.protective << 1 | areas.vulnerable;
            let mut moves = likely.ones().chain((self.view.moves(cells) & !likely).ones());
            if let Some(domino) = moves.find(|&domino| self.try_areas(self.after(cells, domino))) {
                return Some(Some(domino));
            }
        }
        if self.try_all_strips(cells, true) {
            return Some(None);
        }
        let domino = self.strips.as_mut()?.0.crossing(&self.view, cells)?;
        self.wins_second(self.after(cells, domino)).then_some(Some(domino))
    }

    fn after(&self, cells: B, domino: u32) -> B {
        self.view.live(cells ^ self.view.covered(B::single(domino)))
    }

    #[inline(never)]
    fn areas(&self, cells: B) -> Option<Areas<B>> {
        self.has_areas.then(|| Areas::choose(&self.view, cells))
    }

    fn try_areas(&mut self, cells: B) -> bool {
        let areas = self.areas(cells).filter(|areas| areas.bound() >= 0);
        areas.inspect(|areas| self.spell_areas(cells, areas)).is_some()
    }

    #[inline(never)]
    fn try_recent_strips(&mut self, cells: B, moving_first: bool) -> bool {
        let Some((strips, _)) = &mut self.strips else { return false };
        let wins =
            |&(_, lines): &(usize, B)| strips.wins_within(&self.view, cells, moving_first, lines);
        let Some((index, lines)) = self.recent.into_iter().flatten().enumerate().find(wins) else {
            return false;
        };
        self.recent[..=index].rotate_right(1);
        self.spell_strips(cells, lines);
        true
    }

    #[inline(never)]
    fn try_all_strips(&mut self, cells: B, moving_first: bool) -> bool {
        let Some((strips, _)) = &mut self.strips else { return false };
        let Some(lines) = strips.winning_lines(&self.view, cells, moving_first) else {
            return false;
        };
        self.recent.rotate_right(1);
        self.recent[0] = Some(lines);
        self.spell_strips(cells, lines);
        true
    }

    /// A certificate counts only the rows that hold a cell, and leaves out the last strip.
    fn spell_strips(&mut self, mut cells: B, lines: B) {
        let (row, mut top) = (B::below(self.view.columns()), 0);
        self.word.clear();
        self.word.push(b's');
        for line in lines.ones() {
            let mut digit = b'0';
            for _ in std::mem::replace(&mut top, line)..line {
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
        self.word.clear();
        self.word.push(b'a');
        self.word.extend((cells & !covered | pairs | blocks).ones().filter_map(letter));
        while self.word.pop_if(|letter| *letter == b'.').is_some() {}
    }
}
