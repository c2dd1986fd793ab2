//! The moves of one position, handed out best first.

use crate::game::Game;

/// The first key of a move that has been handed out.
const TAKEN: i64 = i64::MAX;

/// Moves with their sort keys, reused from one position to the next.
///
/// Most positions need only their first move or two, so the list is never sorted: each request
/// selects the least of what is left.
pub(crate) struct MoveList<G: Game> {
    pub(super) moves: Vec<G::Move>,
    /// What each move leaves, once an order has scanned. Empty before.
    pub(super) children: Vec<G::Position>,
    /// A column of `moves.len()` for each key, the most significant first.
    keys: Vec<i64>,
    taken: usize,
}

impl<G: Game> Default for MoveList<G> {
    fn default() -> Self {
        Self { moves: Vec::new(), children: Vec::new(), keys: Vec::new(), taken: 0 }
    }
}

impl<G: Game> MoveList<G> {
    /// Starts again with these moves, and no keys.
    #[inline(always)]
    pub(crate) fn refill(&mut self, moves: impl Iterator<Item = G::Move>) {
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
    pub(super) fn add_key(
        &mut self,
        mut key: impl FnMut(usize, &[G::Move], &[G::Position]) -> i64,
    ) {
        let (moves, children) = (&self.moves[..], &self.children[..]);
        self.keys.extend((0..moves.len()).map(|index| key(index, moves, children).min(TAKEN - 1)));
    }

    pub(super) fn reverse(&mut self) {
        self.moves.reverse();
        self.children.reverse();
        if !self.keys.is_empty() {
            self.keys.chunks_mut(self.moves.len()).for_each(<[i64]>::reverse);
        }
    }

    /// Puts `first` ahead of all the other moves.
    pub(crate) fn promote(&mut self, first: G::Move) {
        self.add_key(|index, moves, _| (moves[index] != first).into());
        self.keys.rotate_right(self.moves.len());
    }

    /// The next move, and what it leaves if that has been paid for.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> Option<(G::Move, Option<G::Position>)> {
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
