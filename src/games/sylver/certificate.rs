//! Certificates for Sylver Coinage.

use super::Position;
use crate::game::Outcome;
use crate::run::Run;
use crate::solve::{Attempt, Text};
use crate::{Halt, Result};

/// The word for an ender, which is won.
pub(super) const ENDER: &str = "e";

/// Writes proofs about the positions of gcd 1 that one solver covers.
pub(super) trait FiniteProver {
    fn winning_move(&mut self, position: &Position) -> Result<Option<u32>, Halt>;

    /// Counts a lost position as listed. Returns whether it is new.
    fn list(&mut self, position: &Position) -> bool;

    /// Writes the lines of the listed positions on top of the checker's `stack`, and of all that those
    /// list.
    fn write_lost(&mut self, stack: &[Position], text: &mut Text) -> Result<()>;
}

/// What a word says of a position.
pub(super) struct Word {
    pub(super) is_lost: bool,
    pub(super) reply: Option<u32>,
    /// The lost position that the word adds to the list.
    pub(super) new: Option<Position>,
}

/// Writes the word that settles a position of gcd 1.
pub(super) fn write_word(
    prover: &mut dyn FiniteProver,
    position: &Position,
    text: &mut Text,
) -> Result<Word> {
    if position.is_won_ender() {
        text.word(ENDER);
        return Ok(Word { is_lost: false, reply: None, new: None });
    }
    let reply = prover.winning_move(position)?;
    let lost = reply.map_or_else(|| Ok(position.clone()), |reply| position.play(reply))?;
    let is_new = prover.list(&lost);
    match reply {
        Some(reply) => text.reply(reply, is_new),
        None => text.lost(is_new),
    }
    Ok(Word { is_lost: reply.is_none(), reply, new: is_new.then_some(lost) })
}

/// Writes all that follows the outcome of `root`, which has gcd 1. The proof of an ender names
/// `winning_move` too, if that is known.
pub(super) fn write_finite(
    prover: &mut dyn FiniteProver,
    root: &Position,
    winning_move: Option<u32>,
    text: &mut Text,
) -> Result<()> {
    let new = match winning_move {
        Some(mv) => {
            text.reply(mv, true);
            Some(root.play(mv)?)
        }
        None => write_word(prover, root, text)?.new,
    };
    text.end_line()?;
    prover.write_lost(new.as_slice(), text)
}

/// Writes the certificate of `root` in a `version` of the format, if one is wanted and the outcome is
/// known. `prove` writes all that follows the outcome.
pub(super) fn write(
    root: &Position,
    version: u32,
    attempt: &mut Attempt<Position>,
    prove: impl FnOnce(&mut Text, &Run) -> Result<()>,
) -> Result<()> {
    let outcome = attempt.solution.outcome;
    attempt.certify_in(version, outcome != Outcome::Unknown, |text, run| {
        text.line("position", root.generators())?;
        text.line("outcome", [outcome])?;
        prove(text, run)
    })
}
