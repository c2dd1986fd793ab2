//! The lines of lost positions with gcd 1, written from the solver's table.
//!
//! Most replies cost no look-up. If b answers a in one lost position and leaves T, then it does so
//! in every later lost position that lies within T, and T is listed already.

use super::{Gap, Keys, Kunz};
use crate::bits::lanes::Lanes;
use crate::games::sylver::Position;
use crate::games::sylver::certificate::{ENDER, Prover};
use crate::run::Run;
use crate::search::certificate::{Listed, Text, contradiction};
use crate::search::{Game, Knowledge, Solver};
use crate::{Halt, Result};

/// A move, its reply, and the lost position that they leave.
#[derive(Clone)]
struct Pair<V> {
    moves: [Gap; 2],
    left: V,
}

/// A listed position that waits for its line.
struct Waiting<V> {
    /// The pair that first led to it.
    pair: Pair<V>,
    /// Where the pairs of the position before lie in [`KunzProver::pairs`].
    siblings: std::ops::Range<usize>,
}

pub(in crate::games::sylver) struct KunzProver<'a, L: Lanes, K: Keys> {
    solver: &'a mut Solver<Kunz<L, K>>,
    run: Run,
    listed: Listed<K::Key>,
    waiting: Vec<Waiting<L::Vector>>,
    /// The pairs of each position on the way from the root to the present one.
    pairs: Vec<Pair<L::Vector>>,
    /// By the index of a gap of the present position: the reply, if one is known.
    replies: Vec<Gap>,
    /// The moves of the present position that the table is asked about, with what they leave.
    asked: Vec<(Gap, L::Vector)>,
}

/// Stands in `replies` for none.
const UNKNOWN: Gap = Gap(0);
/// Stands in `replies` at a move that needs no word, having been a reply itself.
const PAIRED: Gap = Gap(u32::MAX);

impl<'a, L: Lanes, K: Keys> KunzProver<'a, L, K> {
    pub(in crate::games::sylver) fn new(solver: &'a mut Solver<Kunz<L, K>>, run: &Run) -> Self {
        let listed = Listed::new(solver.game().heap_bytes(), run);
        let (waiting, pairs, replies, asked) = Default::default();
        Self { solver, run: run.clone(), listed, waiting, pairs, replies, asked }
    }

    /// Takes over the pairs of the position before that still hold.
    #[inline(always)]
    fn inherit(&mut self, Waiting { pair, siblings }: &Waiting<L::Vector>) {
        let game = self.solver.game();
        self.pairs.truncate(siblings.end);
        self.replies.clear();
        self.replies.resize(game.lanes.last(&pair.left) as usize + 1, UNKNOWN);
        for index in siblings.clone() {
            let Pair { moves: [a, b], ref left } = self.pairs[index];
            let holds = !(game.has_gap(left, pair.moves[0]) | game.has_gap(left, pair.moves[1]));
            if holds && game.has_gap(&pair.left, a) {
                self.replies[a.0 as usize] = b;
                self.replies[b.0 as usize] = a;
                self.pairs.push(self.pairs[index].clone());
            }
        }
    }

    #[inline(always)]
    fn write_line(&mut self, waiting: Waiting<L::Vector>, text: &mut Text) -> Result<()> {
        self.inherit(&waiting);
        let (position, first_new) = (waiting.pair.left, self.waiting.len());
        let last = Gap(self.replies.len() as u32 - 1);
        let mut asked = std::mem::take(&mut self.asked);
        let game = self.solver.game();
        for mv in game.moves(&position) {
            let is_known = self.replies[mv.0 as usize] != UNKNOWN;
            asked.push((
                mv,
                if is_known { position.clone() } else { game.close(&position, mv, last) },
            ));
        }
        for (_, child) in asked.iter().filter(|(mv, _)| self.replies[mv.0 as usize] == UNKNOWN) {
            self.solver.prefetch(child);
        }
        for (mv, child) in asked.drain(..) {
            let reply = match self.replies[mv.0 as usize] {
                PAIRED => continue,
                UNKNOWN if self.solver.game().is_struck(&child) => {
                    text.word(ENDER);
                    continue;
                }
                UNKNOWN => self.write_reply(mv, &child, last, text)?,
                reply => {
                    text.reply(self.solver.game().number(reply), false);
                    reply
                }
            };
            self.replies[reply.0 as usize] = PAIRED;
        }
        self.asked = asked;
        for new in &mut self.waiting[first_new..] {
            new.siblings = waiting.siblings.end..self.pairs.len();
        }
        self.listed.check()?;
        text.end_line()
    }

    /// Asks the solver for the reply to `mv`, which leaves `child`.
    #[inline(always)]
    fn write_reply(
        &mut self,
        mv: Gap,
        child: &L::Vector,
        last: Gap,
        text: &mut Text,
    ) -> Result<Gap> {
        let reply = match self.solver.look_up(child).map(|entry| entry.note()) {
            Some(note @ 1..) => Gap(note),
            _ => self.solver.winning_move(child)?.ok_or_else(contradiction)?,
        };
        let game = self.solver.game();
        let pair = Pair { moves: [mv, reply], left: game.close(child, reply, last) };
        let is_new = self.listed.insert(game.key(&pair.left));
        text.reply(game.number(reply), is_new);
        if is_new {
            self.waiting.push(Waiting { pair: pair.clone(), siblings: 0..0 });
        }
        self.pairs.push(pair);
        Ok(reply)
    }
}

impl<L: Lanes, K: Keys> Prover for KunzProver<'_, L, K> {
    fn winning_move(&mut self, position: &Position) -> Result<Option<u32>, Halt> {
        let reply = self.solver.winning_move(&self.solver.game().pack(position))?;
        Ok(reply.map(|reply| self.solver.game().number(reply)))
    }

    fn list(&mut self, position: &Position) -> bool {
        let game = self.solver.game();
        self.listed.insert(game.key(&game.pack(position)))
    }

    fn write_lost(&mut self, position: &Position, text: &mut Text) -> Result<()> {
        let pair = Pair { moves: [UNKNOWN; 2], left: self.solver.game().pack(position) };
        self.waiting.push(Waiting { pair, siblings: 0..0 });
        self.solver.game().lanes.clone().dispatch(
            self.run.backend(),
            #[inline(always)]
            || {
                while let Some(waiting) = self.waiting.pop() {
                    self.write_line(waiting, text)?;
                }
                Ok(())
            },
        )
    }
}
