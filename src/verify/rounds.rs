//! Gives each listed position its line, a round at a time.
//!
//! The lines of a round see only what earlier rounds have listed, so threads can share them out. What
//! they rest on besides is looked for once the round is over. So the verdict is the same on any number
//! of threads, down to the place of its fault.

use std::borrow::Cow;

use rayon::prelude::*;

use super::listed::Listed;
use super::proof::{Findings, Named, Proof, Rules, stack_bytes};
use super::reader::Reader;
use super::words::{Hold, locate};
use super::{ExactPosition, Verdict, ensure};
use crate::game::certificate::ROUND;
use crate::input::Line;
use crate::{Error, Result};

/// The most lines that a thread takes at a time.
const PART: usize = 16;

/// The [`Hold`] of a check that may use rayon's threads.
pub(super) type SharedHold<'a> = &'a (dyn Fn(isize) -> Result<()> + Sync);

/// What the lines of the root give: the rules, and the root for people and in full.
pub(super) type Header<R> = (R, String, ExactPosition);

/// Checks all from the outcome to the last position's line.
pub(super) fn check<R: Rules>(
    (rules, shown, root): Header<R>,
    reader: &mut Reader,
    shared: Option<SharedHold>,
    verdict: &mut Verdict,
) -> Result<()> {
    (verdict.position, verdict.root) = (Some(shown), Some(root));
    reader.heading("outcome")?;
    let outcome = verdict.outcome.insert(reader.word()?.to_owned());
    let claims =
        rules.claims(outcome).ok_or_else(|| Error::input("the root has no such outcome"))?;

    let (listed, stack) = (Listed::new(), Vec::new());
    let mut rounds = Rounds { rules: &rules, hold: reader.hold, shared, listed, stack };
    rounds.check_claims(claims, reader)?;
    while !rounds.stack.is_empty() {
        rounds.check_round(reader, &mut verdict.lost_positions)?;
    }
    Ok(())
}

struct Rounds<'a, R: Rules> {
    rules: &'a R,
    hold: Hold<'a>,
    shared: Option<SharedHold<'a>>,
    listed: Listed<R::Position>,
    /// The listed positions whose lines are still to come. The last comes first.
    stack: Vec<R::Position>,
}

impl<R: Rules> Rounds<'_, R> {
    fn check_claims(
        &mut self,
        mut claims: impl Iterator<Item = (R::Position, bool)>,
        reader: &mut Reader,
    ) -> Result<()> {
        let line = reader.take_line()?;
        let (known, lines) = ((self.rules, &self.listed), std::slice::from_ref(&line));
        let mut found = Proof::findings(known, lines, self.hold, |_, proof| {
            claims.try_for_each(|(position, is_won)| {
                let agrees = proof.is_lost(&position)? != is_won;
                ensure(agrees, || "this proves the opposite of the outcome")
            })
        })?;
        self.list(&mut found)?;
        let fault = self.first_fault(found, lines);
        reader.pass(line);
        fault.map_or(Ok(()), |(_, fault)| Err(fault))
    }

    /// Checks the next round, and counts the lines that are `right`.
    fn check_round(&mut self, reader: &mut Reader, right: &mut u64) -> Result<()> {
        let mut lines = Vec::new();
        let unread = self.read_round(reader, &mut lines);
        let first = self.stack.len() - lines.len();
        let positions = Vec::from_iter(self.stack.drain(first..).rev());
        let mut parts = self.check_lines(&positions, &lines)?;
        // What is missing or unread may have listed what a line awaits, so only a faulty one is blamed.
        let is_cut_short = unread.is_err() || parts.iter().any(|part| part.fault.is_some());
        for part in &mut parts {
            self.list(part)?;
            let faulty = part.fault.as_ref().map(|&(index, _)| index);
            part.awaited.retain(|named| !is_cut_short || Some(named.place.0) == faulty);
        }
        for (start, part) in (0..).step_by(PART).zip(parts) {
            if let Some((index, fault)) = self.first_fault(part, &lines[start..]) {
                *right += (start + index) as u64;
                return Err(self.explain(fault, positions.get(start + index)));
            }
        }
        *right += lines.len() as u64;
        let texts = lines.iter().map(|line| line.text.len());
        let bytes: usize = positions.iter().map(stack_bytes::<R>).chain(texts).sum();
        lines.pop().into_iter().for_each(|line| reader.pass(line));
        unread.map_err(|fault| self.explain(fault, self.stack[..first].last()))?;
        (self.hold)(-(bytes as isize))
    }

    /// Reads the `lines` of a round, as far as the file has them. A line by itself is a round too.
    fn read_round(&self, reader: &mut Reader, lines: &mut Vec<Line>) -> Result<()> {
        let line = reader.take_line()?;
        if line.text.split(' ').next() != Some(ROUND) {
            reader.hold(line.text.len())?;
            lines.push(line);
            return Ok(());
        }
        reader.begin(Cow::Owned(line));
        reader.take(ROUND);
        let (count, waiting) = (reader.number()?, self.stack.len());
        ensure((1..=waiting).contains(&count), || {
            format!("a round has from 1 to the {waiting} positions that wait")
        })?;
        for _ in 0..count {
            let line = reader.take_line()?;
            reader.hold(line.text.len())?;
            lines.push(line);
        }
        Ok(())
    }

    fn check_lines(
        &self,
        positions: &[R::Position],
        lines: &[Line],
    ) -> Result<Vec<Findings<R::Position>>> {
        let known = (self.rules, &self.listed);
        let check = |(positions, lines): (&[R::Position], &[Line]), hold: Hold| {
            Proof::findings(known, lines, hold, |index, proof| {
                known.0.check_lost(&positions[index], proof)
            })
        };
        if let Some(hold) = self.shared {
            let parts = positions.par_chunks(PART).zip(lines.par_chunks(PART));
            parts.with_max_len(1).map(|part| check(part, hold)).collect()
        } else {
            let parts = positions.chunks(PART).zip(lines.chunks(PART));
            parts.map(|part| check(part, self.hold)).collect()
        }
    }

    /// Lists and pushes the new positions of a `part`. Only their memory stays held.
    fn list(&mut self, part: &mut Findings<R::Position>) -> Result<()> {
        let mut kept = 0;
        for Named { position, identity, .. } in part.new.drain(..) {
            kept += stack_bytes::<R>(&position) + identity.bytes(R::heap_bytes);
            self.listed.insert(identity);
            self.stack.push(position);
        }
        (self.hold)(kept as isize - part.held_bytes as isize)
    }

    /// The first fault in a `part` of a round that is over, and the index of its line among `lines`.
    fn first_fault(&self, part: Findings<R::Position>, lines: &[Line]) -> Option<(usize, Error)> {
        let missing = part.awaited.iter().find(|named| !self.listed.contains(&named.identity));
        let Some(&Named { ref position, place: (index, start), .. }) = missing else {
            return part.fault;
        };
        let cause = format!("{} is not among the lost positions", self.rules.show(position));
        Some((index, locate(Error::input(cause), &lines[index], start)))
    }

    /// Adds to a fault the position whose line has it.
    fn explain(&self, mut fault: Error, position: Option<&R::Position>) -> Error {
        if let (Error::Input { cause, .. }, Some(position)) = (&mut fault, position) {
            *cause += &format!(", in the proof that {} is lost", self.rules.show(position));
        }
        fault
    }
}
