//! The part of the check that is the same in every game: each listed position gets its line.

use std::collections::HashSet;
use std::hash::Hash;

use super::reader::{Reader, number};
use super::{ExactPosition, Verdict, ensure};
use crate::game::certificate::{LISTED, NEW};
use crate::{Error, Result};

/// The plain rules of a game, and the theorems that a certificate may cite.
pub(super) trait Rules: Sized {
    /// The state of play, the player to move included.
    type Position: Clone + Eq + Hash;

    /// What `outcome` says of the root: positions, each with whether the player to move wins.
    fn claims(&self, outcome: &str) -> Option<impl Iterator<Item = (Self::Position, bool)>>;

    /// What the move with this number leaves, if it is legal.
    fn play(&self, position: &Self::Position, mv: usize) -> Option<Self::Position>;

    /// The same, where a move that is not legal is a fault.
    fn after(&self, position: &Self::Position, mv: usize) -> Result<Self::Position> {
        let fault = || Error::input(format!("{mv} is no move in {}", self.show(position)));
        self.play(position, mv).ok_or_else(fault)
    }

    /// Whether the next word cites a theorem, in which case that must show `position` to be won.
    fn cites_win(&self, _position: &Self::Position, _reader: &mut Reader) -> Result<bool> {
        Ok(false)
    }

    /// Checks the line of a lost position.
    fn check_lost(&self, position: &Self::Position, proof: &mut Proof<Self>) -> Result<()>;

    /// The same for all positions that are the same game.
    fn identity(&self, position: &Self::Position) -> Self::Position {
        position.clone()
    }

    /// The memory that a position holds on the heap.
    fn heap_bytes(position: &Self::Position) -> usize;

    /// A position for a message.
    fn show(&self, position: &Self::Position) -> String;
}

/// A certificate in the course of its check.
pub(super) struct Proof<'p, 'a, 'b, R: Rules> {
    pub(super) reader: &'p mut Reader<'a, 'b>,
    rules: &'p R,
    /// The identity of every position that is said to be lost.
    listed: HashSet<R::Position, ahash::RandomState>,
    /// Those whose lines are still to come. The last comes first.
    waiting: Vec<R::Position>,
}

/// What the lines of the root give: the rules, and the root for people and in full.
pub(super) type Header<R> = (R, String, ExactPosition);

/// Checks all from the outcome to the last position's line.
pub(super) fn check<R: Rules>(
    (rules, shown, root): Header<R>,
    reader: &mut Reader,
    verdict: &mut Verdict,
) -> Result<()> {
    (verdict.position, verdict.root) = (Some(shown), Some(root));
    reader.heading("outcome")?;
    let outcome = verdict.outcome.insert(reader.word()?.to_owned());
    let claims =
        rules.claims(outcome).ok_or_else(|| Error::input("the root has no such outcome"))?;

    let (listed, waiting) = Default::default();
    let mut proof = Proof { reader, rules: &rules, listed, waiting };
    proof.reader.next_line()?;
    for (position, is_won) in claims {
        ensure(proof.is_lost(&position)? != is_won, || "this proves the opposite of the outcome")?;
    }
    proof.reader.end_of_line()?;
    while let Some(position) = proof.waiting.pop() {
        proof.check_line(&position).map_err(|mut fault| {
            if let Error::Input { cause, .. } = &mut fault {
                *cause += &format!(", in the proof that {} is lost", rules.show(&position));
            }
            fault
        })?;
        verdict.lost_positions += 1;
    }
    Ok(())
}

impl<R: Rules> Proof<'_, '_, '_, R> {
    fn check_line(&mut self, position: &R::Position) -> Result<()> {
        self.reader.next_line()?;
        self.rules.check_lost(position, self)?;
        self.reader.end_of_line()
    }

    /// Reads a word that settles `position` one way or the other.
    pub(super) fn is_lost(&mut self, position: &R::Position) -> Result<bool> {
        let is_new = self.reader.take(NEW);
        if is_new || self.reader.take(LISTED) {
            self.list(position.clone(), is_new)?;
            return Ok(true);
        }
        self.check_won(position)?;
        Ok(false)
    }

    /// Reads a word that shows `position` to be won. Returns the winning move, if it names one.
    pub(super) fn check_won(&mut self, position: &R::Position) -> Result<Option<usize>> {
        ensure(self.reader.has_word(), || {
            format!("the line ends with no reply for {}", self.rules.show(position))
        })?;
        if self.rules.cites_win(position, self.reader)? {
            return Ok(None);
        }
        let word = self.reader.word()?;
        let (mv, is_new) = (number(word.strip_suffix(NEW).unwrap_or(word))?, word.ends_with(NEW));
        self.list(self.rules.after(position, mv)?, is_new)?;
        Ok(Some(mv))
    }

    /// Makes sure that `position` has had a line, or will have one.
    fn list(&mut self, position: R::Position, is_new: bool) -> Result<()> {
        let identity = self.rules.identity(&position);
        if !is_new {
            return ensure(self.listed.contains(&identity), || {
                format!("{} is not among the lost positions", self.rules.show(&position))
            });
        }
        // The set's slots may be half empty.
        self.reader.hold(R::heap_bytes(&position) + 4 * size_of::<R::Position>())?;
        self.listed.insert(identity);
        self.waiting.push(position);
        Ok(())
    }
}
