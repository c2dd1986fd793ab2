//! The lines of a certificate for a packed board.
//!
//! All positions are held as the winner sees them, so the winner places vertical dominoes.

mod bounds;

use super::{Bitboards, FastDomineering};
use crate::Result;
use crate::bits::Bits;
use crate::game::Game;
use crate::games::domineering::Player;
use crate::games::domineering::solver::Claim;
use crate::run::Run;
use crate::search::{Knowledge, Solver};
use crate::solve::certificate::{Proof, Prover, contradiction};
use crate::solve::{Encoding, Text};
use crate::table::{Entry, Key};
use bounds::Bounds;

/// Opens the line of a position that a bound shows to be lost.
pub(in crate::games::domineering) const BOUND: &str = "bound";

struct BoardProver<'a, B: Bits + Key> {
    solver: &'a mut Solver<FastDomineering<B>>,
    bounds: [Bounds<B>; 2],
    /// Whether the solver's keys may serve: its reflections must be those of the true board.
    shares_keys: bool,
    /// For each depth, the replies that have won, the latest first. One often serves many times.
    replies: Vec<Vec<u32>>,
}

/// Writes all that follows the outcome.
pub(in crate::games::domineering) fn prove<B: Bits + Key>(
    solver: &mut Solver<FastDomineering<B>>,
    claims: &[Claim],
    shares_keys: bool,
    text: &mut Text,
    run: &Run,
) -> Result<()> {
    let game = solver.game();
    let claims = Vec::from_iter(claims.iter().map(|(first, wins)| (game.encode(first), *wins)));
    let bounds = Player::BOTH.map(|player| Bounds::new(game, player, run));
    let replies = vec![Vec::new(); game.cells as usize / 2 + 1];
    Proof::write(&mut BoardProver { solver, bounds, shares_keys, replies }, claims, text, run)
}

impl<B: Bits + Key> Prover for BoardProver<'_, B> {
    type Position = Bitboards<B>;
    type Key = B;

    #[inline(never)]
    fn key(&self, position: &Bitboards<B>) -> B {
        let game = self.solver.game();
        let plain = position.own[0] | game.marks[position.player as usize];
        if self.shares_keys { game.key(position) } else { plain }
    }

    fn winning_move(&mut self, position: &Bitboards<B>) -> Result<(u32, Bitboards<B>)> {
        let domino = self.solver.winning_move(position)?.ok_or_else(contradiction)?;
        Ok(self.reply(position, domino.top))
    }

    fn write_lost(&mut self, position: &Bitboards<B>, proof: &mut Proof<Self>) -> Result<()> {
        let (loser, winner, cells) =
            (position.player, position.player.opponent(), position.opposite[0]);
        let rules = &self.solver.game().rules;
        let legal = rules.view(loser).moves(position.own[0]);
        if legal.is_empty() {
            return Ok(());
        }
        if self.bounds[winner as usize].wins_second(cells) {
            proof.text.word(BOUND);
            proof.text.word(self.bounds[winner as usize].word());
            return Ok(());
        }
        let contested =
            legal & !rules.view(loser).moves(rules.view(loser).private(position.own[0]));
        let moves = rules.transposed(loser, if contested.is_empty() { legal } else { contested });
        for domino in moves.ones().map(B::single) {
            let bounds = &mut self.bounds[winner as usize];
            if bounds.wins_first_as_before(cells ^ domino ^ domino << 1) {
                proof.text.word(bounds.word());
                continue;
            }
            let rules = &self.solver.game().rules;
            let domino = rules.transposed(winner, domino).first().ok_or_else(contradiction)?;
            self.write_won(&rules.play(position, domino), proof)?;
        }
        Ok(())
    }
}

impl<B: Bits + Key> BoardProver<'_, B> {
    /// The number by which a certificate names a move of `player` on `cells`.
    fn number(&self, player: Player, cells: B, domino: u32) -> u32 {
        (self.solver.game().rules.view(player).moves(cells) & B::below(domino)).count()
    }

    #[inline(never)]
    fn reply(&self, position: &Bitboards<B>, domino: u32) -> (u32, Bitboards<B>) {
        let left = self.solver.game().rules.play(position, domino);
        (self.number(position.player, position.own[0], domino), left)
    }

    /// Wins `position` as the solver did: by a bound, unless the table shows that it took a search.
    fn write_won(&mut self, position: &Bitboards<B>, proof: &mut Proof<Self>) -> Result<()> {
        let (player, cells) = (position.player, position.own[0]);
        let at_once = Entry::new(true, self.solver.game().worth(true, 1));
        if self.solver.look_up(position).is_none_or(|entry| entry == at_once)
            && let Some(first_move) = self.bounds[player as usize].wins_first(cells)
        {
            if let Some(domino) = first_move {
                proof.text.begin_word(self.number(player, cells, domino));
            }
            proof.text.word(self.bounds[player as usize].word());
            return Ok(());
        }
        match self.known_reply(position) {
            Some(domino) => proof.write_reply(self, self.reply(position, domino)),
            None => proof.write_won(self, position),
        }
    }

    /// A move that the table shows to win `position`.
    #[inline(never)]
    fn known_reply(&mut self, position: &Bitboards<B>) -> Option<u32> {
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
}
