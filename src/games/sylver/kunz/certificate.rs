//! The lines of lost positions with gcd 1, written from the solver's table.
//!
//! Most replies cost no look-up. If b answers a in one lost position and leaves T, then it does so
//! in every later lost position that lies within T, and T is listed already.

use super::{Gap, KeyCode, Kunz};
use crate::bits::Bits;
use crate::bits::lanes::Lanes;
use crate::game::Game;
use crate::games::sylver::Position;
use crate::games::sylver::certificate::{ENDER, FiniteProver};
use crate::run::Run;
use crate::search::{Knowledge, Solver};
use crate::solve::certificate::{LostPositions, contradiction};
use crate::solve::{AnyWidth, Text};
use crate::{Halt, Result};

/// A move, its reply, and the lost position that they leave.
#[derive(Clone)]
struct AnsweredMove<V> {
    moves: [Gap; 2],
    left: V,
}

/// A listed position that waits for its line.
struct WaitingPosition<V> {
    /// The pair that first led to it.
    pair: AnsweredMove<V>,
    /// Where the pairs of the position before lie in [`KunzProver::pairs`].
    siblings: std::ops::Range<usize>,
}

pub(super) struct KunzProver<'a, L: Lanes, K: KeyCode> {
    solver: &'a mut Solver<Kunz<L, K>>,
    run: Run,
    listed: LostPositions<K::Key, WaitingPosition<L::Vector>>,
    /// The pairs of each position on the way from the root to the present one.
    pairs: Vec<AnsweredMove<L::Vector>>,
    /// By the index of a gap of the present position: the reply, if one is known.
    replies: Vec<Gap>,
    /// The gaps of the present position, each with what it leaves unless its reply is inherited.
    asked: Vec<(Gap, L::Vector)>,
    /// The present line: each reply, with the index of its pair if that is not inherited.
    words: Vec<(Gap, Option<usize>)>,
    /// For each pair that is not inherited, whether its lost position is new.
    are_new: Vec<bool>,
}

/// Stands in `replies` for none.
const UNKNOWN: Gap = Gap(0);
/// Stands in `replies` at a move that needs no word, having been a reply itself.
const PAIRED: Gap = Gap(u32::MAX);

impl<'a, L: Lanes, K: KeyCode> KunzProver<'a, L, K> {
    pub(super) fn new(solver: &'a mut Solver<Kunz<L, K>>, run: &Run) -> Self {
        let listed = LostPositions::new(run);
        let (pairs, replies, asked, words, are_new) = Default::default();
        Self { solver, run: run.clone(), listed, pairs, replies, asked, words, are_new }
    }

    /// Takes over the pairs of the position before that still hold.
    #[inline(always)]
    fn inherit(&mut self, WaitingPosition { pair, siblings }: &WaitingPosition<L::Vector>) {
        let game = self.solver.game();
        self.pairs.truncate(siblings.end);
        self.replies.clear();
        self.replies.resize(game.lanes.last(&pair.left) as usize + 1, UNKNOWN);
        for index in siblings.clone() {
            let AnsweredMove { moves: [a, b], ref left } = self.pairs[index];
            let holds = !(game.has_gap(left, pair.moves[0]) | game.has_gap(left, pair.moves[1]));
            if holds && game.has_gap(&pair.left, a) {
                self.replies[a.0 as usize] = b;
                self.replies[b.0 as usize] = a;
                self.pairs.push(self.pairs[index].clone());
            }
        }
    }

    /// Each stage goes over all the moves, so that their reads of memory overlap.
    #[inline(always)]
    fn write_line(&mut self, waiting: WaitingPosition<L::Vector>, text: &mut Text) -> Result<()> {
        self.inherit(&waiting);
        let first_own = self.pairs.len();
        self.find_replies(&waiting.pair.left)?;

        let game = self.solver.game();
        self.are_new.clear();
        for pair in &self.pairs[first_own..] {
            self.are_new.push(self.listed.insert(game.key(&pair.left), game.heap_bytes())?);
        }
        for &(reply, own) in &self.words {
            let new = own.filter(|index| self.are_new[index - first_own]);
            if reply == UNKNOWN {
                text.word(ENDER);
            } else {
                text.reply(game.number(reply), new.is_some());
            }
            if let Some(index) = new {
                let siblings = waiting.siblings.end..self.pairs.len();
                self.listed.push(WaitingPosition { pair: self.pairs[index].clone(), siblings });
            }
        }
        text.end_line()
    }

    /// Fills `words`, where an ender has an unknown reply, and adds to `pairs`.
    #[inline(always)]
    fn find_replies(&mut self, position: &L::Vector) -> Result<()> {
        let last = Gap(self.replies.len() as u32 - 1);
        let (game, mut asked) = (self.solver.game(), std::mem::take(&mut self.asked));
        for word in 0..=last.0 / 64 {
            for bit in game.lanes.members(position, word).ones() {
                asked.push((Gap(64 * word + bit), position.clone()));
            }
        }
        for (mv, child) in &mut asked[1..] {
            if self.replies[mv.0 as usize] == UNKNOWN {
                *child = self.solver.game().close(position, *mv, last);
                self.solver.prefetch(child);
            }
        }
        self.words.clear();
        for &(mv, ref child) in &asked[1..] {
            let word = match self.replies[mv.0 as usize] {
                PAIRED => continue,
                UNKNOWN if self.solver.game().is_struck(child) => (UNKNOWN, None),
                UNKNOWN => {
                    let reply = self.reply(child, last)?;
                    let left = self.solver.game().close(child, reply, last);
                    self.pairs.push(AnsweredMove { moves: [mv, reply], left });
                    (reply, Some(self.pairs.len() - 1))
                }
                reply => (reply, None),
            };
            self.replies[word.0.0 as usize] = PAIRED;
            self.words.push(word);
        }
        asked.clear();
        self.asked = asked;
        Ok(())
    }

    /// A move that wins `position`: from the table, or into the list, or else from a search.
    #[inline(always)]
    fn reply(&mut self, position: &L::Vector, last: Gap) -> Result<Gap> {
        if let Some(note @ 1..) = self.solver.look_up(position).map(|entry| entry.note()) {
            return Ok(Gap(note));
        }
        let game = self.solver.game();
        // Large replies are the likelier here, and the cheaper to play.
        for word in (0..last.0 / 64 + 1).rev() {
            let mut gaps = game.lanes.members(position, word);
            while let Some(bit) = Bits::last(gaps) {
                let reply = Gap(64 * word + bit);
                gaps = gaps.without(bit);
                if self.listed.contains(&game.key(&game.close(position, reply, last))) {
                    return Ok(reply);
                }
            }
        }
        self.solver.winning_move(position)?.ok_or_else(contradiction)
    }
}

impl<L: Lanes, K: KeyCode> FiniteProver for KunzProver<'_, L, K> {
    fn winning_move(&mut self, position: &Position) -> Result<Option<u32>, Halt> {
        AnyWidth::winning_move(self.solver, position)
    }

    fn list(&mut self, position: &Position) -> Result<bool, Halt> {
        let game = self.solver.game();
        self.listed.insert(game.key(&game.pack(position)), game.heap_bytes())
    }

    fn write_lost(&mut self, position: &Position, text: &mut Text) -> Result<()> {
        let pair = AnsweredMove { moves: [UNKNOWN; 2], left: self.solver.game().pack(position) };
        self.listed.push(WaitingPosition { pair, siblings: 0..0 });
        self.solver.game().lanes.clone().dispatch(
            self.run.backend(),
            #[inline(always)]
            || {
                while let Some(waiting) = self.listed.pop()? {
                    self.write_line(waiting, text)?;
                }
                Ok(())
            },
        )
    }
}
