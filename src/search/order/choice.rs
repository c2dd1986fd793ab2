//! What an order sees of a position, and how it pays for seeing more.

use std::cell::Cell;

use crate::game::Game;

/// A position whose moves are to be sorted.
///
/// Each `sort_by` call adds a key. Moves are tried by ascending first key, then by the second, and
/// so on; ties stay as they are.
///
/// The choice is also the cost meter. An order that reads only the moves is *lazy*: it pays 1 for each
/// move that the search tries. One that reads what the moves leave is *scanning*: it pays for every
/// move at once, and trying them is then free. To be measured fairly, an order builds positions
/// through the choice and never through [`Game::play`].
pub struct Choice<'a, G: Game> {
    game: &'a G,
    position: &'a G::Position,
    ply: usize,
    previous: Option<G::Move>,
    list: &'a mut MovesOf<G>,
    built: u64,
    depends_on_path: Cell<bool>,
}

impl<'a, G: Game> Choice<'a, G> {
    pub(crate) fn new(
        game: &'a G,
        position: &'a G::Position,
        ply: usize,
        previous: Option<G::Move>,
        list: &'a mut MovesOf<G>,
    ) -> Self {
        Self { game, position, ply, previous, list, built: 0, depends_on_path: Cell::new(false) }
    }

    /// The same choice under other rules with the same positions and moves.
    pub(crate) fn under<'b, H>(&'b mut self, game: &'b H) -> Choice<'b, H>
    where
        H: Game<Position = G::Position, Move = G::Move>,
    {
        Choice::new(game, self.position, self.ply, self.previous, self.list)
    }

    /// The rules.
    pub fn game(&self) -> &'a G {
        self.game
    }

    /// The position.
    pub fn position(&self) -> &'a G::Position {
        self.position
    }

    /// How many moves have been made since the root.
    pub fn ply(&self) -> usize {
        self.depends_on_path.set(true);
        self.ply
    }

    /// The move that led here. The root has none.
    pub fn previous(&self) -> Option<G::Move> {
        self.depends_on_path.set(true);
        self.previous
    }

    /// The legal moves.
    pub fn moves(&self) -> &[G::Move] {
        &self.list.moves
    }

    /// Reverses the order in which ties are tried.
    pub fn reverse(&mut self) {
        self.list.reverse();
    }

    /// Adds a key that reads the move. It is free.
    #[inline]
    pub fn sort_by_move<K: Into<i64>>(&mut self, mut key: impl FnMut(G::Move) -> K) {
        self.list.add_key(|index, moves, _| key(moves[index]).into());
    }

    /// Adds a key that reads what the move leaves. It [scans](Self::scan).
    #[inline]
    pub fn sort_by_child<K: Into<i64>>(&mut self, mut key: impl FnMut(&G::Position) -> K) {
        self.scan();
        self.list.add_key(|index, _, children| key(&children[index]).into());
    }

    /// What each of the [moves](Self::moves) leaves. The first call pays 1 for each.
    #[inline]
    pub fn scan(&mut self) -> &[G::Position] {
        let MoveList { moves, children, .. } = self.list;
        if children.is_empty() {
            children.extend(moves.iter().map(|&mv| self.game.play(self.position, mv)));
            self.built += moves.len() as u64;
        }
        children
    }

    /// What `mv` leaves of any `position`, for an order that looks further ahead. Each call pays 1.
    #[inline]
    pub fn play(&mut self, position: &G::Position, mv: G::Move) -> G::Position {
        self.built += 1;
        self.game.play(position, mv)
    }

    /// Adds a key, given the index of each move.
    #[inline]
    pub(crate) fn sort_by_index(&mut self, mut key: impl FnMut(usize) -> i64) {
        self.list.add_key(|index, _, _| key(index));
    }

    /// What a scan has built.
    pub(super) fn children(&self) -> &[G::Position] {
        &self.list.children
    }

    /// Whether the order has asked for the ply or the previous move, and so may sort the same
    /// position differently elsewhere.
    pub(crate) fn depends_on_path(&self) -> bool {
        self.depends_on_path.get()
    }

    /// How many positions the order has built here.
    pub(crate) fn built(&self) -> u64 {
        self.built
    }
}

pub(crate) type MovesOf<G> = MoveList<<G as Game>::Position, <G as Game>::Move>;

/// The first key of a move that has been handed out.
const TAKEN: i64 = i64::MAX;

/// Moves with their sort keys, reused from one position to the next.
///
/// Most positions need only their first move or two, so this is a lazy selection sort: each request
/// picks the least of what is left.
pub(crate) struct MoveList<P, M> {
    moves: Vec<M>,
    /// What each move leaves, once an order has scanned. Empty before.
    children: Vec<P>,
    /// A column of `moves.len()` for each key, the most significant first.
    keys: Vec<i64>,
    taken: usize,
}

impl<P, M> Default for MoveList<P, M> {
    fn default() -> Self {
        Self { moves: Vec::new(), children: Vec::new(), keys: Vec::new(), taken: 0 }
    }
}

impl<P: Clone, M: Copy + Eq> MoveList<P, M> {
    /// Starts again with these moves, and no keys.
    #[inline(always)]
    pub(crate) fn refill(&mut self, moves: impl Iterator<Item = M>) {
        self.moves.clear();
        self.children.clear();
        self.keys.clear();
        self.taken = 0;
        moves.for_each(|mv| self.moves.push(mv));
    }

    pub(crate) fn len(&self) -> usize {
        self.moves.len()
    }

    /// Adds the least significant key so far, given the moves and children.
    #[inline(always)]
    fn add_key(&mut self, mut key: impl FnMut(usize, &[M], &[P]) -> i64) {
        let (moves, children) = (&self.moves[..], &self.children[..]);
        self.keys.extend((0..moves.len()).map(|index| key(index, moves, children).min(TAKEN - 1)));
    }

    fn reverse(&mut self) {
        self.moves.reverse();
        self.children.reverse();
        if !self.keys.is_empty() {
            self.keys.chunks_mut(self.moves.len()).for_each(<[i64]>::reverse);
        }
    }

    /// Puts `first` ahead of all the other moves.
    pub(crate) fn promote(&mut self, first: M) {
        self.add_key(|index, moves, _| (moves[index] != first).into());
        self.keys.rotate_right(self.moves.len());
    }

    /// The next move, and what it leaves if that has been paid for.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> Option<(M, Option<P>)> {
        if self.taken == self.moves.len() {
            return None;
        }
        let index = if self.keys.is_empty() { self.taken } else { self.select() };
        self.taken += 1;
        Some((self.moves[index], self.children.get(index).cloned()))
    }

    #[inline(always)]
    fn select(&mut self) -> usize {
        let count = self.moves.len();
        let (first_keys, later_keys) = self.keys.split_at_mut(count);
        let (mut best, mut least) = (0, TAKEN);
        for (index, &key) in first_keys.iter().enumerate() {
            best = std::hint::select_unpredictable(key < least, index, best);
            least = least.min(key);
        }
        if !later_keys.is_empty() {
            let later = |index: usize| later_keys[index..].iter().step_by(count);
            for index in (best + 1..count).filter(|&index| first_keys[index] == least) {
                if later(index).lt(later(best)) {
                    best = index;
                }
            }
        }
        first_keys[best] = TAKEN;
        best
    }
}
