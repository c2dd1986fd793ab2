//! How far a search has come, as its stack and the table tell. Nothing here changes the search.

use super::{Phase, Worker};
use crate::run::{Refuted, Standing};
use crate::search::Knowledge;
use crate::search::fast::solver::Unsettled;
use crate::table::Table;

/// A position with more moves is not worth the time that it takes to go through them.
const MOST_MOVES: usize = 1 << 16;

impl<K: Knowledge> Worker<K> {
    pub(in crate::search::fast) fn standing(&self, game: &K, table: &Table<K::Key>) -> Standing {
        let [root, replies] = [0, 1].map(|ply| {
            let Unsettled { open, refuted } = self.unsettled(ply, game, table)?;
            Some(Refuted { count: refuted, of: refuted + open.len() as u64 })
        });
        Standing { root, replies, load_per_mille: (1e3 * table.load()) as u16 }
    }

    /// What is left of the position that stands `ply` moves from the root, if one does.
    pub(in crate::search::fast) fn unsettled(
        &self,
        ply: usize,
        game: &K,
        table: &Table<K::Key>,
    ) -> Option<Unsettled<K::Move>> {
        let (frame, above) = self.frames[..self.height].get(ply..)?.split_first()?;
        if ply > 0 && frame.mv.is_none() {
            return None;
        }
        let end = above.first().map_or(self.children.len(), |above| above.first);
        let waiting = (frame.first..frame.deferred).chain(frame.next..end);
        let in_hand = above.first().and_then(|above| above.mv);
        let pending = Vec::from_iter(waiting.map(|index| self.children[index].mv).chain(in_hand));
        Unsettled::among(
            game.moves(&frame.position),
            game,
            &frame.position,
            table,
            |mv| match frame.phase {
                Phase::Fresh => false,
                Phase::Last | Phase::Joining if !pending.contains(&mv) => true,
                _ => game.has_closed(&frame.scratch, mv),
            },
        )
    }
}

impl<M: Copy> Unsettled<M> {
    /// Sorts the `moves` of `position` by whether the table has refuted each, or it `is_closed`.
    pub(in crate::search::fast) fn among<K: Knowledge<Move = M>>(
        moves: impl Iterator<Item = M>,
        game: &K,
        position: &K::Position,
        table: &Table<K::Key>,
        is_closed: impl Fn(M) -> bool,
    ) -> Option<Self> {
        let mut open = Vec::from_iter(moves.take(MOST_MOVES + 1));
        let all = Some(open.len()).filter(|&all| all <= MOST_MOVES)?;
        let loses =
            |mv| table.probe(&game.key(&game.play(position, mv))).is_some_and(|it| it.wins());
        open.retain(|&mv| !is_closed(mv) && !loses(mv));
        Some(Self { refuted: (all - open.len()) as u64, open })
    }
}
