//! The lines of a certificate for a packed board.
//!
//! All positions are held as the winner sees them, so the winner places vertical dominoes.

mod bounds;

use super::{Informed, Sight};
use crate::Result;
use crate::bits::Bits;
use crate::game::Game;
use crate::games::domineering::Player;
use crate::games::domineering::certificate::BOUND;
use crate::run::Run;
use crate::search::{Knowledge, Solver};
use crate::solve::certificate::{Listed, Text, contradiction};
use crate::table::{Entry, Key};
use bounds::Bounds;

/// Writes the proof of some claims about one board.
pub(in crate::games::domineering) struct Prover<'a, B: Bits + Key> {
    solver: &'a mut Solver<Informed<B>>,
    bounds: [Bounds<B>; 2],
    /// Whether the solver's keys may serve: its reflections must be those of the true board.
    shares_keys: bool,
    listed: Listed<B>,
    waiting: Vec<Sight<B>>,
    /// For each depth, the replies that have won, the latest first. One often serves many times.
    replies: Vec<Vec<u32>>,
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
        let replies = vec![Vec::new(); solver.game().cells as usize / 2 + 1];
        let (listed, waiting) = (Listed::new(run), Vec::new());
        let mut prover = Self { solver, bounds, shares_keys, listed, waiting, replies, text };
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
            let bounds = &mut self.bounds[winner as usize];
            if bounds.wins_first_as_before(cells ^ domino ^ domino << 1) {
                self.text.word(bounds.word());
                continue;
            }
            let rules = &self.solver.game().rules;
            let domino = rules.transposed(winner, domino).first().ok_or_else(contradiction)?;
            self.write_won(&rules.play(position, domino))?;
        }
        Ok(())
    }

    /// Wins `position` as the solver did: by a bound, unless the table shows that it took a search.
    fn write_won(&mut self, position: &Sight<B>) -> Result<()> {
        let (player, cells) = (position.player, position.own[0]);
        let at_once = Entry::new(true, self.solver.game().worth(true, 1));
        if self.solver.look_up(position).is_none_or(|entry| entry == at_once)
            && let Some(proof) = self.bounds[player as usize].wins_first(cells)
        {
            if let Some(domino) = proof {
                self.text.begin_word(self.number(player, cells, domino));
            }
            self.text.word(self.bounds[player as usize].word());
            return Ok(());
        }
        let domino = self.known_reply(position).map_or_else(|| self.search(position), Ok)?;
        self.write_reply(position, domino);
        Ok(())
    }

    /// A move that the table shows to win `position`.
    #[inline(never)]
    fn known_reply(&mut self, position: &Sight<B>) -> Option<u32> {
        let cells = position.own[0];
        let mut moves = self.solver.game().rules.view(position.player).moves(cells);
        let replies = &mut self.replies[cells.count() as usize / 2];
        let mut wins = |domino| {
            let is_untried = moves.contains(domino);
            moves = moves.without(domino);
            is_untried && {
                let left = self.solver.game().rules.play(position, domino);
                self.solver.look_up(&left).is_some_and(|entry| !entry.wins())
            }
        };
        match replies.iter().position(|&domino| wins(domino)) {
            Some(index) => replies[..=index].rotate_right(1),
            None => replies.insert(0, cells.ones().find(|&domino| wins(domino))?),
        }
        Some(replies[0])
    }

    fn search(&mut self, position: &Sight<B>) -> Result<u32> {
        Ok(self.solver.winning_move(position)?.ok_or_else(contradiction)?.top)
    }
}
