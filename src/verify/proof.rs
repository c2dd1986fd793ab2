//! What is the same in every game's lines: the words that list positions and lead to them.

use std::borrow::Cow;
use std::hash::Hash;

use super::ensure;
use super::listed::{Identity, Listed};
use super::words::{Hold, Words, number};
use crate::game::certificate::{LISTED, NEW};
use crate::input::Line;
use crate::{Error, Result};

/// How much memory some lines may add before it is reported.
const UNREPORTED_BYTES: usize = 64 << 10;

/// The plain rules of a game, and the theorems that a certificate may cite.
pub(super) trait Rules: Sized + Sync {
    /// The state of play, the player to move included.
    type Position: Clone + Eq + Hash + Send + Sync;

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
    fn cites_win(&self, _position: &Self::Position, _words: &mut Words) -> Result<bool> {
        Ok(false)
    }

    /// Checks the line of a lost position.
    fn check_lost(&self, position: &Self::Position, proof: &mut Proof<Self>) -> Result<()>;

    fn identity(&self, position: &Self::Position) -> Identity<Self::Position> {
        Identity::Whole(position.clone())
    }

    /// The memory that a position holds on the heap.
    fn heap_bytes(position: &Self::Position) -> usize;

    /// A position for a message.
    fn show(&self, position: &Self::Position) -> String;
}

/// A lost position that a word has named.
pub(super) struct Named<P> {
    pub(super) position: P,
    pub(super) identity: Identity<P>,
    /// The word's line, counted within its part of the round, and the byte at which it starts.
    pub(super) place: (usize, usize),
}

/// What some lines of a round come to.
pub(super) struct Findings<P> {
    /// The positions that they list.
    pub(super) new: Vec<Named<P>>,
    /// Those that they rest on and no earlier round has listed. This one must.
    pub(super) awaited: Vec<Named<P>>,
    /// The memory of both, as far as it has been reported.
    pub(super) held_bytes: usize,
    /// The first fault that needs no other line to show, with the index of its own.
    pub(super) fault: Option<(usize, Error)>,
}

/// Some lines in the course of their check.
pub(super) struct Proof<'a, R: Rules> {
    pub(super) words: Words<'a>,
    rules: &'a R,
    listed: &'a Listed<R::Position>,
    findings: Findings<R::Position>,
    /// The index of the line in hand.
    index: usize,
    unreported_bytes: usize,
}

impl<'a, R: Rules> Proof<'a, R> {
    /// What `check` finds in each of `lines`, which it gets the index of. It goes on after a fault,
    /// since other lines may rest on what the later ones list.
    pub(super) fn findings(
        (rules, listed): (&'a R, &'a Listed<R::Position>),
        lines: &'a [Line],
        hold: Hold<'a>,
        mut check: impl FnMut(usize, &mut Self) -> Result<()>,
    ) -> Result<Findings<R::Position>> {
        let (new, awaited, held_bytes, fault) = Default::default();
        let (words, findings) = (Words::new(hold), Findings { new, awaited, held_bytes, fault });
        let mut proof = Self { words, rules, listed, findings, index: 0, unreported_bytes: 0 };
        for (index, line) in lines.iter().enumerate() {
            proof.index = index;
            proof.words.begin(Cow::Borrowed(line));
            match check(index, &mut proof).and_then(|()| proof.words.end_of_line()) {
                Err(fault @ Error::Input { .. }) => {
                    proof.findings.fault.get_or_insert((index, proof.words.locate(fault)));
                }
                checked => checked?,
            }
        }
        proof.report().map(|()| proof.findings)
    }

    /// Reads a word that settles `position` one way or the other.
    pub(super) fn is_lost(&mut self, position: &R::Position) -> Result<bool> {
        let is_new = self.words.take(NEW);
        if is_new || self.words.take(LISTED) {
            self.list(position.clone(), is_new)?;
            return Ok(true);
        }
        self.check_won(position)?;
        Ok(false)
    }

    /// Reads a word that shows `position` to be won. Returns the winning move, if it names one.
    pub(super) fn check_won(&mut self, position: &R::Position) -> Result<Option<usize>> {
        ensure(self.words.has_word(), || {
            format!("the line ends with no reply for {}", self.rules.show(position))
        })?;
        if self.rules.cites_win(position, &mut self.words)? {
            return Ok(None);
        }
        let word = self.words.word()?;
        let (mv, is_new) = (number(word.strip_suffix(NEW).unwrap_or(word))?, word.ends_with(NEW));
        self.list(self.rules.after(position, mv)?, is_new)?;
        Ok(Some(mv))
    }

    /// Sees to it that `position` has had a line, or will have one.
    fn list(&mut self, position: R::Position, is_new: bool) -> Result<()> {
        let identity = self.rules.identity(&position);
        if !is_new && self.listed.contains(&identity) {
            return Ok(());
        }
        self.unreported_bytes += stack_bytes::<R>(&position) + identity.bytes(R::heap_bytes);
        let Findings { new, awaited, .. } = &mut self.findings;
        let named = Named { position, identity, place: (self.index, self.words.last()) };
        if is_new {
            new.push(named)
        } else {
            awaited.push(named)
        }
        if self.unreported_bytes > UNREPORTED_BYTES { self.report() } else { Ok(()) }
    }

    fn report(&mut self) -> Result<()> {
        self.findings.held_bytes += self.unreported_bytes;
        self.words.hold(std::mem::take(&mut self.unreported_bytes))
    }
}

/// The memory of a position that waits for its line.
pub(super) fn stack_bytes<R: Rules>(position: &R::Position) -> usize {
    2 * size_of::<R::Position>() + R::heap_bytes(position)
}
