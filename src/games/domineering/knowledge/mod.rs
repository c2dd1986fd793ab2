//! What the fast search knows of Domineering.
//!
//! Two lower `bounds` on a board's value, `areas` and `strips`, end most lines long before the board
//! fills. The `expansion` of a position applies them, and tries the moves that are left in a fitted
//! `order` that favours recent `winners`, by iterative `widening`.
//!
//! The `strips` lie between `cuts`. Each is a sum of `pieces`, which are told apart by their `shapes`.
//! The threads share the `floor`s of those in a `piece_table`, behind a `strip_cache` of their own. A
//! game value may stand beside the board, as the list of its `followers`.

mod areas;
mod bitboards;
mod bounds;
mod certificate;
mod cuts;
mod estimate;
mod expansion;
mod floor;
mod followers;
mod learning;
mod order;
mod order_rules;
mod piece_table;
mod pieces;
mod rectangle;
mod shapes;
mod strip_cache;
mod strips;
#[cfg(test)]
mod tests;
mod view;
mod widening;
mod winners;

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::rules::WidestRules;
use super::{Board, Move, Player, Position};
use crate::bits::{Backend, Bits, Words};
use crate::game::{Game, Shortcut, Shortcuts};
use crate::run::Run;
use crate::search::{Knowledge, Node, Step, Translates};
use crate::table::{Key, Layout};
pub(super) use areas::Areas;
pub(super) use bitboards::{BitboardRules, Bitboards};
pub(super) use certificate::{BOUND, prove};
pub(super) use estimate::estimate_of;
use expansion::Scratch;
pub(super) use followers::Followers;
use learning::{Learning, SharedStrips};
pub(super) use order_rules::OrderRules;
pub(super) use view::View;
use widening::Failures;
use winners::Winners;

const SYMMETRY: Shortcut =
    Shortcut::new(0, "symmetry", "a position and its reflections share an entry");
const DEAD_CELLS: Shortcut =
    Shortcut::new(1, "dead-cells", "cells that nobody can cover are left out of the key");
pub(super) const SAFE_MOVES: Shortcut =
    Shortcut::new(2, "safe-moves", "safe moves that outnumber all the opponent's moves win");
const DOMINATED: Shortcut =
    Shortcut::new(3, "dominated", "a safe move is tried only when no other is left");
const AREAS: Shortcut =
    Shortcut::new(4, "areas", "protective and vulnerable areas bound each side's moves");
const STRIPS: Shortcut =
    Shortcut::new(5, "strips", "a board is worth at least the sum of its strips");
pub(super) const REGIONS: Shortcut =
    Shortcut::new(6, "regions", "a large board of thin regions is decided by their values");
const WIDENING: Shortcut =
    Shortcut::new(7, "widening", "a proof is first sought among the winner's few best moves")
        .with_last_field();

/// Every shortcut that the solver knows, switched on.
pub const SHORTCUTS: Shortcuts = Shortcuts::all(&[
    SYMMETRY, DEAD_CELLS, SAFE_MOVES, DOMINATED, AREAS, STRIPS, REGIONS, WIDENING,
]);

/// The rules on one board, with the knowledge that the search takes from them.
pub(super) struct FastDomineering<B> {
    pub(super) rules: BitboardRules<B>,
    shortcuts: Shortcuts,
    run: Run,
    board: Board,
    /// Whether reflections are worth a look: they seldom meet unless the board has one.
    symmetric: bool,
    /// What marks the player to move in a key. A square board alone needs no mark: a position there
    /// has the same outcome as its transpose with the other to move, and the mover sees the two alike.
    marks: [B; 2],
    key_bits: u32,
    /// Whether to keep to the bounds that a certificate can cite.
    is_citable: bool,
    shared_strips: [OnceLock<SharedStrips>; 2],
    failures: Failures,
    winners: Winners,
}

/// A move of the fast search.
#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct Domino {
    pub(super) player: Player,
    /// Its top cell in that player's view, or else an [option](BitboardRules::option).
    pub(super) top: u32,
    /// The features of these names, while a move order sorts it. They are no part of the move.
    estimate: i16,
    recent: u8,
}

impl Domino {
    #[inline(always)]
    fn new(player: Player, top: u32) -> Self {
        Self { player, top, estimate: 0, recent: 0 }
    }
}

impl PartialEq for Domino {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.top, self.player) == (other.top, other.player)
    }
}

impl Hash for Domino {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.top, self.player).hash(hasher);
    }
}

impl<B: Bits + Key> FastDomineering<B> {
    /// The knowledge of `board`, which must [fit](BitboardRules::fits).
    pub(super) fn new(
        board: &Board,
        followers: Followers,
        shortcuts: Shortcuts,
        run: &Run,
    ) -> Self {
        let extra_bits = BitboardRules::<B>::extra_bits(board, &followers);
        let rules = BitboardRules::<B>::new(board, followers);
        let [itself, reflections @ ..] = rules.position(board.cells(), Player::Left).own;
        let area = (board.rows() * board.columns()) as u32;
        Self {
            rules,
            shortcuts,
            run: run.clone(),
            board: board.clone(),
            symmetric: shortcuts.allows(SYMMETRY) && reflections.contains(&itself),
            marks: [B::EMPTY, if extra_bits == 0 { B::EMPTY } else { B::single(area) }],
            key_bits: area + extra_bits,
            is_citable: false,
            shared_strips: Default::default(),
            failures: Failures::default(),
            winners: Winners::new(board.cells().len()),
        }
    }

    /// Keeps to the bounds that a certificate can cite. A win that rests on any other would have to
    /// be searched for again.
    pub(super) fn citable(self) -> Self {
        Self { is_citable: true, ..self }
    }

    #[inline(always)]
    fn without_dead_cells(&self, player: Player, cells: B) -> B {
        if self.shortcuts.allows(DEAD_CELLS) { self.rules.view(player).live(cells) } else { cells }
    }

    #[inline(always)]
    fn least_image(&self, position: &Bitboards<B>) -> B {
        let mut least = self.without_dead_cells(position.player, position.own[0]);
        if self.symmetric {
            for &image in &position.own[1..] {
                least = least.min(self.without_dead_cells(position.player, image));
            }
        }
        least
    }
}

impl<B: Bits> Game for FastDomineering<B> {
    type Position = Bitboards<B>;
    type Move = Domino;

    #[inline(always)]
    fn moves(&self, position: &Bitboards<B>) -> impl Iterator<Item = Domino> {
        self.rules.moves(position).map(|top| Domino::new(position.player, top))
    }

    #[inline(always)]
    fn play(&self, position: &Bitboards<B>, domino: Domino) -> Bitboards<B> {
        self.rules.play(position, domino.top)
    }
}

impl<B: Bits + Key> Knowledge for FastDomineering<B> {
    type Key = B;
    type Scratch = Scratch<B>;
    type Learning = Learning<B>;

    fn layout(&self) -> Layout {
        Layout::new(self.key_bits)
    }

    #[inline(always)]
    fn key(&self, position: &Bitboards<B>) -> B {
        self.least_image(position)
            | self.marks[position.player as usize]
            | self.rules.follower_bits(position)
    }

    #[inline(always)]
    fn expand(&self, node: &mut Node<'_, Self>) -> Step<Bitboards<B>> {
        self.expansion(node)
    }

    #[inline(always)]
    fn won(&self, _: &mut Learning<B>, position: &Bitboards<B>, domino: Domino, _: u64) -> u32 {
        self.winners.add(position, domino.top);
        0
    }

    #[inline(always)]
    fn refuted(&self, scratch: &mut Scratch<B>, domino: Domino, _: u32) {
        scratch.open = scratch.open.without(domino.top);
    }

    fn has_closed(&self, scratch: &Scratch<B>, domino: Domino) -> bool {
        !scratch.open.contains(domino.top)
    }

    /// The prover's moves are never left to another thread, since one of them is likely to win.
    #[inline(always)]
    fn looks_lost(&self, scratch: &Scratch<B>, _: Domino, tried: u32) -> bool {
        tried > 0 && scratch.attempt.is_none_or(|attempt| !attempt.by_mover)
    }

    #[inline(always)]
    fn is_given_up(&self, scratch: &Scratch<B>) -> bool {
        self.has_failed(scratch)
    }

    fn scratch_bytes(&self) -> usize {
        24 * self.board.cells().len() + 16 * (size_of::<B>() + 32)
    }

    /// Past 256 bits little can be solved that the bounds do not settle at once, so one copy serves.
    #[inline(always)]
    fn dispatch<R>(&self, backend: Backend, task: impl FnOnce() -> R) -> R {
        if B::CAPACITY <= 256 { backend.dispatch(task) } else { task() }
    }

    fn identity(&self) -> Option<String> {
        Some(format!("domineering, keys 1, {}{}", self.board.name(), self.rules.followers))
    }
}

impl<B: Bits> FastDomineering<B> {
    /// The whole board, with this player to start.
    pub(super) fn start(&self, first: Player) -> Bitboards<B> {
        self.rules.position(self.board.cells(), first)
    }

    /// The plain form of a move that is no option.
    pub(super) fn decode(&self, Domino { player, top, .. }: Domino) -> Move {
        self.rules.domino(player, top)
    }
}

/// The plain rules must be those of the same board.
impl<B: Bits + Key> Translates<FastDomineering<B>> for WidestRules {
    fn position(
        &self,
        fast: &FastDomineering<B>,
        position: &Bitboards<B>,
    ) -> Option<Position<Words<16>>> {
        let is_empty = |cell| position.own[0].contains(fast.rules.bit(position.player, cell));
        Some(self.position_where(is_empty, position.player))
    }

    fn translate(&self, fast: &FastDomineering<B>, domino: Domino) -> Move {
        fast.decode(domino)
    }
}
