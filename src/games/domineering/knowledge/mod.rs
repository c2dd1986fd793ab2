//! What the fast search knows of Domineering.
//!
//! Two lower bounds on a board's value, `areas` and `strips`, end most lines long before the board
//! fills. A position is expanded in two stages, since most that are won are won by the first move
//! tried. The first stage asks whether the mover's bounds win, and otherwise yields the best move
//! alone. The second strikes out each move that the opponent's bounds refute, and yields the rest.

mod areas;
mod certificate;
mod floor;
mod library;
mod order;
mod packed;
mod shortcuts;
mod strips;
#[cfg(test)]
mod tests;
mod view;

use super::{Board, Player};
use crate::bits::Bits;
use crate::run::Run;
use crate::search::{Game, Knowledge, Node, Shortcut, Shortcuts, Step};
use crate::table::{Key, Layout};
pub(super) use areas::Areas;
pub(super) use certificate::Prover;
use floor::Floor;
use library::{CITABLE, Extent, LARGEST, Library};
use order::Scores;
pub(super) use packed::{Packed, Sight};
pub use shortcuts::SHORTCUTS;
use shortcuts::{AREAS, DEAD_CELLS, DOMINATED, STRIPS, SYMMETRY};
pub(super) use shortcuts::{REGIONS, SAFE_MOVES};
pub(super) use view::View;

/// The rules on one board, with the knowledge that the search takes from them.
pub(super) struct Informed<B> {
    pub(super) rules: Packed<B>,
    shortcuts: Shortcuts,
    run: Run,
    /// How many cells are empty at the start.
    cells: u32,
    /// Whether reflections are worth a look: they seldom meet unless the board has one.
    symmetric: bool,
    /// What marks the player to move in a key. A square board needs no mark: a position there has the
    /// same outcome as its transpose with the other to move, and the mover sees the two alike.
    marks: [B; 2],
    key_bits: u32,
    largest_strip: Extent,
}

/// What a position keeps between its two stages.
#[derive(Default)]
pub(super) struct Scratch<B> {
    scores: Scores<B>,
    untried: B,
}

impl<B: Bits + Key> Informed<B> {
    /// The knowledge of `board`, which must [fit](Packed::fits).
    pub(super) fn new(board: &Board, shortcuts: Shortcuts, run: &Run) -> Self {
        let rules = Packed::<B>::new(board);
        let [itself, reflections @ ..] = rules.sight(board.cells(), Player::Left).own;
        let (area, square) =
            ((board.rows() * board.columns()) as u32, board.rows() == board.columns());
        Self {
            rules,
            shortcuts,
            run: run.clone(),
            cells: board.cells().len() as u32,
            symmetric: shortcuts.allows(SYMMETRY) && reflections.contains(&itself),
            marks: [B::EMPTY, if square { B::EMPTY } else { B::single(area) }],
            key_bits: area + u32::from(!square),
            largest_strip: LARGEST,
        }
    }

    /// Keeps to the bounds that a certificate can cite. A win that rests on any other would have to
    /// be searched for again.
    pub(super) fn citable(self) -> Self {
        Self { largest_strip: CITABLE, ..self }
    }

    /// The shortcut, if any, whose count of moves shows that the owner of `view` wins `cells`.
    #[inline(always)]
    fn wins_by_count(&self, view: &View<B>, cells: B, moving_first: bool) -> Option<Shortcut> {
        let areas = Areas::choose(view, cells);
        if areas.safe_bound() >= i32::from(moving_first) && self.shortcuts.allows(SAFE_MOVES) {
            return Some(SAFE_MOVES);
        }
        let bound = if moving_first { areas.bound_after_move() } else { areas.bound() };
        (bound >= 0 && self.shortcuts.allows(AREAS)).then_some(AREAS)
    }

    #[inline(always)]
    fn first_stage(&self, node: &mut Node<'_, Self>) -> Step<Sight<B>> {
        let Sight { own: [cells, ..], opposite: [opposite, ..], player } = *node.position;
        let (view, other) = (self.rules.view(player), self.rules.view(player.opponent()));
        if self.shortcuts.allows(STRIPS) {
            node.learning.count_state(self);
        }
        let legal = view.moves(cells);
        let Some(first) = legal.first() else { return Step::Lost };
        // Whatever a safe move wins, a contested one wins too.
        let contested = legal & !view.moves(view.private(cells));
        let moves = if self.shortcuts.allows(DOMINATED) && !contested.is_empty() {
            contested
        } else {
            legal
        };
        node.cutoffs().add(DOMINATED, (legal ^ moves).count().into());

        if let Some(shortcut) = self.wins_by_count(other, opposite, false) {
            node.count(shortcut);
            return Step::Lost;
        }
        let mut won = self.wins_by_count(view, cells, true);
        if won.is_none()
            && node.learning.strips(player).is_some_and(
                #[inline(always)]
                |strips| strips.wins_first(view, cells, moves),
            )
        {
            won = Some(STRIPS);
        }
        if let Some(shortcut) = won {
            node.count(shortcut);
            if !node.needs_move() {
                return Step::Won;
            }
        }

        *node.scratch = Scratch { scores: Scores::new(view, cells), untried: moves };
        let proved = if won.is_some() { self.proved_move(node, moves) } else { None };
        if proved.is_some() || !node.is_sorted() {
            let best = proved.or(node.scratch.scores.best(moves)).unwrap_or(first);
            node.scratch.untried = moves.without(best);
            self.offer(node, best, self.play(node.position, best));
        }
        Step::More
    }

    /// One of `moves` that leaves a position which the mover's bounds win.
    #[cold]
    fn proved_move(&self, node: &mut Node<'_, Self>, moves: B) -> Option<u32> {
        let (cells, player) = (node.position.own[0], node.position.player);
        let view = self.rules.view(player);
        moves.ones().find(|&domino| {
            let after = cells ^ view.covered(B::single(domino));
            self.wins_by_count(view, after, false).is_some()
                || node.learning.strips(player).is_some_and(|strips| {
                    strips.floor_of(view, after).wins_second_with(Floor::ZERO)
                })
        })
    }

    #[inline(always)]
    fn second_stage(&self, node: &mut Node<'_, Self>) -> Step<Sight<B>> {
        let (player, mut open) = (node.position.player, node.scratch.untried);
        let other = self.rules.view(player.opponent());
        if let Some(strips) = node.learning.strips(player.opponent()) {
            let across = self.rules.transposed(player, open);
            let unrefuted = strips.unrefuted(other, node.position.opposite[0], across);
            node.cutoffs().add(STRIPS, (across ^ unrefuted).count().into());
            open = self.rules.transposed(player.opponent(), unrefuted);
        }
        while let Some(best) = node.scratch.scores.best(open) {
            open = open.without(best);
            let child = self.play(node.position, best);
            match self.wins_by_count(other, child.own[0], true) {
                Some(shortcut) => node.count(shortcut),
                None => self.offer(node, best, child),
            }
        }
        Step::Last
    }

    /// Yields a child, and counts the shortcuts that change its key.
    #[inline(always)]
    fn offer(&self, node: &mut Node<'_, Self>, domino: u32, child: Sight<B>) {
        let (plain, least) = (child.own[0], self.least_image(&child));
        let live = self.without_dead_cells(child.player, plain);
        node.cutoffs().add(DEAD_CELLS, (live != plain).into());
        node.cutoffs().add(SYMMETRY, (least != live).into());
        node.push(domino, child);
    }

    #[inline(always)]
    fn without_dead_cells(&self, player: Player, cells: B) -> B {
        if self.shortcuts.allows(DEAD_CELLS) { self.rules.view(player).live(cells) } else { cells }
    }

    #[inline(always)]
    fn least_image(&self, position: &Sight<B>) -> B {
        let mut least = self.without_dead_cells(position.player, position.own[0]);
        if self.symmetric {
            for &image in &position.own[1..] {
                least = least.min(self.without_dead_cells(position.player, image));
            }
        }
        least
    }
}

impl<B: Bits> Game for Informed<B> {
    type Position = Sight<B>;
    type Move = u32;

    #[inline(always)]
    fn moves(&self, position: &Sight<B>) -> impl Iterator<Item = u32> {
        self.rules.moves(position)
    }

    #[inline(always)]
    fn play(&self, position: &Sight<B>, domino: u32) -> Sight<B> {
        self.rules.play(position, domino)
    }
}

impl<B: Bits + Key> Knowledge for Informed<B> {
    type Key = B;
    type Scratch = Scratch<B>;
    type Learning = Library;

    fn layout(&self) -> Layout {
        Layout::new(self.key_bits)
    }

    #[inline(always)]
    fn key(&self, position: &Sight<B>) -> B {
        self.least_image(position) | self.marks[position.player as usize]
    }

    #[inline(always)]
    fn expand(&self, node: &mut Node<'_, Self>) -> Step<Sight<B>> {
        if node.is_fresh() { self.first_stage(node) } else { self.second_stage(node) }
    }
}
