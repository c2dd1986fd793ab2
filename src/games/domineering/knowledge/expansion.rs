//! How the fast search expands a position.
//!
//! First it asks whether the mover's bounds win. If not, and the mover has hope, one move is likely
//! to do, so it yields only a short list, chosen with care. Otherwise, or when those have failed,
//! all the moves must be answered: it strikes out each that the opponent's bounds refute, and yields
//! the rest.

use super::floor::{Floor, ONE};
use super::order::Ranking;
use super::strip_cache::StripCache;
use super::strips::Threats;
use super::{AREAS, DEAD_CELLS, DOMINATED, SAFE_MOVES, STRIPS, SYMMETRY};
use super::{Areas, Bitboards, Domino, FastDomineering, View};
use crate::bits::Bits;
use crate::game::{Game, Shortcut};
use crate::search::{Knowledge, Node, Step};
use crate::table::Key;

/// The mover has hope if her floor moving first is this much above the opponent's moving second.
const HOPE: i16 = 3 * ONE / 4;

/// What one thread has learnt.
#[derive(Default)]
pub(in crate::games::domineering) struct Learning {
    strip_cache: StripCache,
    pub(super) ranking: Ranking,
}

/// The first move on a position's short list, and the threats that it leaves. They spare the child
/// the work of finding its unrefuted moves.
#[derive(Default)]
pub(in crate::games::domineering) struct Scratch<B>(Option<(u32, Threats<B>)>);

impl<B: Bits + Key> FastDomineering<B> {
    #[inline(always)]
    pub(super) fn expansion(&self, node: &mut Node<'_, Self>) -> Step<Bitboards<B>> {
        let Bitboards { own: [cells, ..], player, .. } = *node.position;
        let view = self.rules.view(player);
        let legal = view.moves(cells);
        if legal.is_empty() {
            return Step::Lost;
        }
        let moves = self.undominated(legal, view.moves(view.private(cells)));
        let mut own = None;
        if node.is_fresh() {
            node.scratch.0 = None;
            node.cutoffs().add(DOMINATED, (legal ^ moves).count().into());
            if self.shortcuts.allows(STRIPS) {
                node.learning.strip_cache.count_state(self);
            }
            if let Some(shortcut) = self.wins_by_bound(node, moves) {
                node.count(shortcut);
                if !node.needs_move() {
                    return Step::Won;
                } else if let Some(top) = self.proved_move(node, legal) {
                    self.offer(node, top);
                    return Step::Last;
                }
            }
            own = node.learning.strip_cache.strips(player).map(|strips| strips.latest(view));
        }

        let foreseen = node.parent().and_then(|(scratch, domino)| {
            scratch.0.filter(|&(top, _)| top == domino.top).map(|(_, threats)| threats)
        });
        let theirs = match foreseen {
            Some(threats) => Some(threats.floor),
            None => self.opponent_floor(node),
        };
        let has_hope = own.zip(theirs).is_some_and(|(own, theirs)| {
            own.moving_first().saturating_sub(theirs.moving_second()) >= HOPE
        });
        let is_short = has_hope && !node.is_sorted();
        let moves = if is_short { moves } else { self.unrefuted(node, moves, foreseen) };
        node.learning.ranking.fill(&self.rules, node.position, moves, is_short);
        if is_short && self.wins_by_looking_ahead(node) && !node.needs_move() {
            node.count(STRIPS);
            return Step::Won;
        }
        let mut place = 0;
        while let Some(top) = node.learning.ranking.get(place) {
            self.offer(node, top);
            place += 1;
        }
        if is_short { Step::More } else { Step::Last }
    }

    /// The `legal` moves that need trying. Whatever a `safe` one wins, any other kind wins too.
    #[inline(always)]
    fn undominated(&self, legal: B, safe: B) -> B {
        if self.shortcuts.allows(DOMINATED) && legal != safe { legal ^ safe } else { legal }
    }

    /// The shortcut, if any, by which the mover is sure to win with one of `moves`.
    #[inline(always)]
    fn wins_by_bound(&self, node: &mut Node<'_, Self>, moves: B) -> Option<Shortcut> {
        let Bitboards { own: [cells, ..], player, .. } = *node.position;
        let view = self.rules.view(player);
        if let Some(strips) = node.learning.strip_cache.strips(player)
            && strips.wins_first(view, cells, moves)
        {
            return Some(STRIPS);
        }
        self.wins_by_count(view, cells, true)
    }

    /// The shortcut, if any, whose count of moves shows that the owner of `view` wins `cells`.
    #[inline(always)]
    fn wins_by_count(&self, view: &View<B>, cells: B, moving_first: bool) -> Option<Shortcut> {
        match B::CAPACITY {
            ..=128 => self.count_moves(view, cells, moving_first),
            _ => self.count_moves_in_words(view, cells, moving_first),
        }
    }

    /// On several words the count is tens of kilobytes of code, too much to repeat at each use.
    #[inline(never)]
    fn count_moves_in_words(
        &self,
        view: &View<B>,
        cells: B,
        moving_first: bool,
    ) -> Option<Shortcut> {
        self.dispatch(
            self.run.backend(),
            #[inline(always)]
            || self.count_moves(view, cells, moving_first),
        )
    }

    #[inline(always)]
    fn count_moves(&self, view: &View<B>, cells: B, moving_first: bool) -> Option<Shortcut> {
        let areas = Areas::choose(view, cells);
        if areas.safe_bound() >= i32::from(moving_first) && self.shortcuts.allows(SAFE_MOVES) {
            return Some(SAFE_MOVES);
        }
        let bound = if moving_first { areas.bound_after_move() } else { areas.bound() };
        (bound >= 0 && self.shortcuts.allows(AREAS)).then_some(AREAS)
    }

    /// One of `moves` that leaves a position which the mover's bounds win.
    #[cold]
    fn proved_move(&self, node: &mut Node<'_, Self>, moves: B) -> Option<u32> {
        let Bitboards { own: [cells, ..], player, .. } = *node.position;
        let (view, mut strips) =
            (self.rules.view(player), node.learning.strip_cache.strips(player));
        moves.ones().find(|&top| {
            let after = cells ^ view.covered(B::single(top));
            self.wins_by_count(view, after, false).is_some()
                || strips.as_mut().is_some_and(|s| s.floor_of(view, after).moving_second() >= 0)
        })
    }

    /// Reorders the short list, and tells whether its first move leaves no reply unrefuted.
    #[inline(always)]
    fn wins_by_looking_ahead(&self, node: &mut Node<'_, Self>) -> bool {
        let Bitboards { own: [cells, ..], player, .. } = *node.position;
        let Learning { strip_cache, ranking } = &mut *node.learning;
        let Some(strips) = strip_cache.strips(player) else { return false };
        let to_try = |legal, safe| self.undominated(legal, safe);
        let threats = ranking.look_ahead(strips, self.rules.view(player), cells, to_try);
        node.scratch.0 = ranking.get(0).zip(threats);
        threats.is_some_and(|threats| threats.moves.is_empty())
    }

    #[inline(always)]
    fn opponent_floor(&self, node: &mut Node<'_, Self>) -> Option<Floor> {
        let opponent = node.position.player.opponent();
        let strips = node.learning.strip_cache.strips(opponent)?;
        Some(strips.floor_of(self.rules.view(opponent), node.position.opposite[0]))
    }

    /// Those of `moves` that the opponent's bounds do not refute. Unless the threats were `foreseen`,
    /// this must follow [`Self::opponent_floor`].
    #[inline(always)]
    fn unrefuted(&self, node: &mut Node<'_, Self>, moves: B, foreseen: Option<Threats<B>>) -> B {
        let Bitboards { opposite: [opposite, ..], player, .. } = *node.position;
        let (other, mut open) = (self.rules.view(player.opponent()), moves);
        if let Some(strips) = node.learning.strip_cache.strips(player.opponent()) {
            let across = match foreseen {
                Some(threats) => threats.moves,
                None => strips.unrefuted(other, opposite, self.rules.transposed(player, moves)),
            };
            open = self.rules.transposed(player.opponent(), across);
            node.cutoffs().add(STRIPS, (moves ^ open).count().into());
        }
        for top in open.ones() {
            let child = self.rules.play(node.position, top);
            if let Some(shortcut) = self.wins_by_count(other, child.own[0], true) {
                node.count(shortcut);
                open = open.without(top);
            }
        }
        open
    }

    /// Yields a move, and counts the shortcuts that change its child's key.
    #[inline(always)]
    fn offer(&self, node: &mut Node<'_, Self>, top: u32) {
        let (player, child) = (node.position.player, self.rules.play(node.position, top));
        let (plain, least) = (child.own[0], self.least_image(&child));
        let live = self.without_dead_cells(child.player, plain);
        node.cutoffs().add(DEAD_CELLS, (live != plain).into());
        node.cutoffs().add(SYMMETRY, (least != live).into());
        node.push(Domino { player, top }, child);
    }
}
