//! The lines of a certificate for a packed board.
//!
//! All positions are held as the winner sees them, so the winner places vertical dominoes.

mod bounds;

use super::{Informed, Sight};
use crate::Result;
use crate::bits::Bits;
use crate::games::domineering::Player;
use crate::games::domineering::certificate::BOUND;
use crate::run::Run;
use crate::search::certificate::{Listed, Text, contradiction};
use crate::search::{Game, Knowledge, Solver};
use crate::table::Key;
use bounds::Bounds;

/// Writes the proof of some claims about one board.
pub(in crate::games::domineering) struct Prover<'a, B: Bits + Key> {
    solver: &'a mut Solver<Informed<B>>,
    bounds: [Bounds<B>; 2],
    /// Whether the solver's keys may serve: its reflections must be those of the true board.
    shares_keys: bool,
    listed: Listed<B>,
    waiting: Vec<Sight<B>>,
    /// One reply often serves against many moves.
    latest_reply: Option<u32>,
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
        let mut prover =
            Self { solver, bounds, shares_keys, listed, waiting, latest_reply: None, text };
        for (position, is_won) in claims {
            if *is_won {
                // The root names the solver's move, so that the certificate proves that too.
                let domino = prover.search(position)?;
                prover.write_reply(position, domino);
            } else {
                let is_new = prover.list(position);
                prover.text.lost(is_new);
            }
        }
        prover.text.end_line()?;
        while let Some(position) = prover.waiting.pop() {
            prover.write_lost(&position)?;
            prover.listed.check(0)?;
            prover.text.end_line()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn key(&self, position: &Sight<B>) -> B {
        let game = self.solver.game();
        let plain = position.own[0] | game.marks[position.player as usize];
        if self.shares_keys { game.key(position) } else { plain }
    }

    fn list(&mut self, position: &Sight<B>) -> bool {
        let is_new = self.listed.insert(self.key(position));
        self.waiting.extend(is_new.then_some(*position));
        is_new
    }

    /// The number by which a certificate names a move of `player` on `cells`.
    fn number(&self, player: Player, cells: B, domino: u32) -> u32 {
        (self.solver.game().rules.view(player).moves(cells) & B::below(domino)).count()
    }

    #[inline(never)]
    fn write_reply(&mut self, position: &Sight<B>, domino: u32) {
        let is_new = self.list(&self.solver.game().rules.play(position, domino));
        self.text.reply(self.number(position.player, position.own[0], domino), is_new);
    }

    fn write_lost(&mut self, position: &Sight<B>) -> Result<()> {
        let (loser, winner, cells) =
            (position.player, position.player.opponent(), position.opposite[0]);
        let rules = &self.solver.game().rules;
        let legal = rules.view(loser).moves(position.own[0]);
        if legal.is_empty() {
            return Ok(());
        }
        if self.bounds[winner as usize].wins_second(cells) {
            self.text.word(BOUND);
            self.text.word(self.bounds[winner as usize].word());
            return Ok(());
        }
        let contested =
            legal & !rules.view(loser).moves(rules.view(loser).private(position.own[0]));
        let moves = rules.transposed(loser, if contested.is_empty() { legal } else { contested });
        for domino in moves.ones().map(B::single) {
            if !self.write_bound(winner, cells ^ domino ^ domino << 1) {
                let rules = &self.solver.game().rules;
                let domino = rules.transposed(winner, domino).first().ok_or_else(contradiction)?;
                self.write_won(&rules.play(position, domino))?;
            }
        }
        Ok(())
    }

    /// Writes a bound by which `player` wins `cells` moving first, if one is found quickly.
    fn write_bound(&mut self, player: Player, cells: B) -> bool {
        let Some(proof) = self.bounds[player as usize].wins_first(cells) else { return false };
        if let Some(domino) = proof {
            self.text.begin_word(self.number(player, cells, domino));
        }
        self.text.word(self.bounds[player as usize].word());
        true
    }

    /// Writes a move that wins `position`, which [`Self::write_bound`] has just failed to win. The
    /// ways to find one come cheapest first.
    fn write_won(&mut self, position: &Sight<B>) -> Result<()> {
        let (player, cells) = (position.player, position.own[0]);
        let rules = &self.solver.game().rules;
        let moves = rules.view(player).moves(cells);
        let leads_to_listed = |&domino: &u32| {
            moves.contains(domino) && self.listed.contains(&self.key(&rules.play(position, domino)))
        };
        let domino = match self.latest_reply.filter(leads_to_listed) {
            Some(domino) => domino,
            None => {
                if let Some(domino) = self.bounds[player as usize].crossing(cells) {
                    self.text.begin_word(self.number(player, cells, domino));
                    self.text.word(self.bounds[player as usize].word());
                    return Ok(());
                }
                self.winning_move(position, moves)?
            }
        };
        self.latest_reply = Some(domino);
        self.write_reply(position, domino);
        Ok(())
    }

    /// One of `moves` that the table shows to win, or else one from a search.
    fn winning_move(&mut self, position: &Sight<B>, moves: B) -> Result<u32> {
        let latest = self.latest_reply.filter(|&domino| moves.contains(domino));
        for domino in latest.into_iter().chain(moves.ones()) {
            let left = self.solver.game().rules.play(position, domino);
            if self.solver.look_up(&left).is_some_and(|entry| !entry.wins()) {
                return Ok(domino);
            }
        }
        self.search(position)
    }

    fn search(&mut self, position: &Sight<B>) -> Result<u32> {
        self.solver.winning_move(position)?.ok_or_else(contradiction)
    }
}
