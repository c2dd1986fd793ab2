//! The checker of certificates, with plain rules of its own.
//!
//! A certificate lists positions that are lost for the player to move. The line of each either
//! cites a theorem, or answers every move with a theorem or with a reply that leaves another listed
//! position. Play always ends, so by induction on its length every listed position is indeed lost.
//! Positions are never written down: the checker reaches each by playing from the root.
//!
//! Nothing here is shared with the solvers. `docs/certificates.md` defines the format.

mod any_game;
mod domineering;
mod geography;
mod listed;
mod pairing;
mod periodicity;
mod proof;
mod reader;
mod root;
mod rounds;
mod sylver;
#[cfg(test)]
mod tests;
mod words;

use std::sync::{Mutex, PoisonError};

use crate::game::Game;
use crate::game::certificate::{FIRST_VERSION, LATEST_VERSION, TITLE};
use crate::input::Lines;
use crate::{Error, Halt, Result};
use any_game::AnyGame;
use domineering::Domineering;
use geography::Geography;
use reader::Reader;
pub use root::ExactPosition;
use rounds::SharedHold;
use sylver::Sylver;
use words::{Hold, quoted};

/// What a certificate claims, and whether it proves that.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// The game, if the certificate is whole enough to name it.
    pub game: Option<String>,
    /// The root position, likewise. Of a graph it gives only the first edges.
    pub position: Option<String>,
    /// The outcome that it claims, likewise. In geography, a letter for each start.
    pub outcome: Option<String>,
    /// The lost positions whose lines were found right.
    pub lost_positions: u64,
    /// The first fault found, with its place and cause.
    pub fault: Option<Error>,
    /// The game and the root position in full, if the certificate is whole enough to give them.
    pub root: Option<ExactPosition>,
}

impl Verdict {
    /// Whether the certificate proves its claim.
    pub fn is_valid(&self) -> bool {
        self.fault.is_none()
    }

    /// Makes it a fault if the certificate is about any position but `root`.
    pub fn require_root(&mut self, root: &ExactPosition) {
        if self.is_valid() && self.root.as_ref() != Some(root) {
            let line = self.root.as_ref().and_then(|own| own.difference(root)).unwrap_or("game");
            let cause = format!("it is about another position: its line `{line}` differs");
            self.fault = Some(Error::input(cause));
        }
    }
}

/// Checks the certificate in `lines`, on the caller's thread.
///
/// Now and then `limits` hears how many bytes the checker holds, and may stop it.
///
/// # Errors
/// If the file cannot be read, or `limits` stops the check. An invalid certificate is no error.
///
/// ```
/// use lastmove::{input::Lines, verify};
///
/// let text = "lastmove certificate 1\ngame sylver\nposition 3 4\noutcome N\n4+\n";
/// let verdict = verify::check(Lines::new(text.as_bytes(), "proof"), |_| Ok(()))?;
/// let fault = verdict.fault.unwrap().to_string();
/// assert_eq!(fault, "proof, line 5, column 1: 4 is no move in {3,4}");
/// # Ok::<(), lastmove::Error>(())
/// ```
pub fn check(lines: Lines, limits: impl FnMut(u64) -> Result<(), Halt>) -> Result<Verdict> {
    check_built_in(lines, &counting(limits), None)
}

/// The same as [`check`], with the same verdict, on the threads of rayon's current pool.
///
/// # Errors
/// As for [`check`].
pub fn check_in_parallel(
    lines: Lines,
    limits: impl FnMut(u64) -> Result<(), Halt> + Send,
) -> Result<Verdict> {
    let hold = counting(limits);
    check_built_in(lines, &hold, Some(&hold))
}

fn check_built_in(lines: Lines, hold: Hold, shared: Option<SharedHold>) -> Result<Verdict> {
    check_with(lines, hold, &|game, reader, verdict| match game {
        "sylver" => rounds::check(Sylver::read_root(reader)?, reader, shared, verdict),
        "geography" => rounds::check(Geography::read_root(reader)?, reader, shared, verdict),
        "domineering" => rounds::check(Domineering::read_root(reader)?, reader, shared, verdict),
        game => Err(Error::input(format!("{} is no game", quoted(game)))),
    })
}

/// A [`Hold`] that tells `limits` the total.
fn counting(limits: impl FnMut(u64) -> Result<(), Halt>) -> impl Fn(isize) -> Result<()> {
    let state = Mutex::new((0_u64, limits));
    move |more| {
        let (held_bytes, limits) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        *held_bytes = held_bytes.saturating_add_signed(more as i64);
        Ok(limits(*held_bytes)?)
    }
}

/// Checks a certificate that [`Attempt::search`](crate::solve::Attempt::search) wrote for a game of
/// your own, called `name`, as a proof about `root`.
///
/// It trusts only the `moves` and `play` of `rules`. The verdict's position is the certificate's
/// name for the root, which is not checked.
///
/// # Errors
/// As for [`check`].
pub fn check_game<G: Game>(
    lines: Lines,
    name: &str,
    rules: &G,
    root: &G::Position,
    limits: impl FnMut(u64) -> Result<(), Halt>,
) -> Result<Verdict> {
    check_with(lines, &counting(limits), &|game, reader, verdict| {
        ensure(game == name, || format!("this is a proof of {}, not of {name}", quoted(game)))?;
        rounds::check(AnyGame { rules, root }.read_root(name, reader)?, reader, None, verdict)
    })
}

/// Checks all that follows the name of this game.
type CheckGame<'a> = &'a dyn Fn(&str, &mut Reader, &mut Verdict) -> Result<()>;

fn check_with(lines: Lines, hold: Hold, check_game: CheckGame) -> Result<Verdict> {
    let (mut reader, mut verdict) = (Reader::new(lines, hold), Verdict::default());
    match check_all(&mut reader, &mut verdict, check_game) {
        Ok(()) => {}
        Err(fault @ Error::Input { .. }) => {
            verdict.fault = Some(reader.locate(fault).in_source(reader.source()))
        }
        Err(error) => return Err(error),
    }
    Ok(verdict)
}

fn check_all(reader: &mut Reader, verdict: &mut Verdict, check_game: CheckGame) -> Result<()> {
    reader.heading(TITLE)?;
    let version = reader.number()?;
    ensure((FIRST_VERSION as usize..=LATEST_VERSION as usize).contains(&version), || {
        format!(
            "the format is version {version}, and this lastmove reads up to version {LATEST_VERSION}"
        )
    })?;
    reader.heading("game")?;
    let game = verdict.game.insert(reader.word()?.to_owned()).clone();
    check_game(&game, reader, verdict)?;
    reader.finish()
}

/// A fault with this cause, unless `holds`.
fn ensure<S: Into<String>>(holds: bool, cause: impl FnOnce() -> S) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::input(cause())) }
}
