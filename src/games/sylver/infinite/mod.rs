//! Positions with gcd above 1, which have infinitely many moves.
//!
//! Theorems leave finitely many of them to try, or answer all. `docs/sylver-infinite.md` states them.

mod certificate;
mod endgames;
mod node;
mod odd_moves;
mod pairing;
mod recurrence;
mod search;
mod shape;
mod theorem;

use super::Position;
use super::play::SylverLine;
use super::position::MOST_NUMBER;
use crate::Result;
use crate::game::Outcome;
use crate::game::certificate::FIRST_VERSION;
use crate::solve::Attempt;
pub(super) use endgames::{Reply, Stop};
use node::{InfiniteNode, MovesWanted};
pub(super) use odd_moves::OddMoves;
pub(super) use search::InfiniteSearch;
pub use theorem::Theorem;

/// The most moves that either list of [`OpenMoves`] holds.
const MOST_LISTED: usize = 1000;

/// The first version of certificates that may cite a pairing.
const PAIRING_VERSION: u32 = 2;

/// How far a search has come that could not settle every move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenMoves {
    /// Each move up to this number is ruled out, unless it wins or is in `remaining`.
    pub searched_to: u32,
    /// The moves up to `searched_to` that are proved to lose, or the first 1,000 of them.
    pub ruled_out: Vec<u32>,
    /// The moves up to `searched_to` that may yet win.
    pub remaining: Vec<u32>,
}

impl OpenMoves {
    fn of(node: &InfiniteNode, to: u32) -> Self {
        let tried = node.next_coprime.max(node.next_shared) - 1;
        let mut open = Self { searched_to: 1, ..Self::default() };
        for mv in 2..=tried.min(to.into()) as u32 {
            if node.is_undecided(mv) {
                if open.remaining.len() == MOST_LISTED {
                    break;
                }
                open.remaining.push(mv);
            } else if open.ruled_out.len() < MOST_LISTED
                && !node.position.contains(mv)
                && node.wins.iter().all(|win| win.mv != mv)
            {
                open.ruled_out.push(mv);
            }
            open.searched_to = mv;
        }
        open
    }
}

/// Solves `position`, whose gcd is above 1.
pub(super) fn solve(position: &Position, attempt: &mut Attempt<Position>) -> Result<()> {
    let run = &attempt.solver_run();
    let Attempt { options, solution, .. } = attempt;
    let mut search = InfiniteSearch::new(position, options, run);
    let to = options.question.to.unwrap_or(MOST_NUMBER).min(MOST_NUMBER);
    let (root, wanted) = (search.index(position)?, MovesWanted { all: options.all, to });
    solution.halt = search.search_in_rounds(root, Some(wanted), to).err();

    let node = &search.nodes[root];
    (solution.outcome, solution.complete) = (Outcome::of_mover(node.outcome()), node.is_complete());
    solution.winning_moves = node.wins.iter().map(|win| win.mv).collect();
    solution.winning_moves.sort_unstable();
    let mut theorems = node.theorems();
    if options.all {
        theorems |= node.losses_rest_on;
    }
    solution.details.theorems = theorems.to_vec();
    solution.details.open = (!node.is_answered(wanted)).then(|| OpenMoves::of(node, to));
    solution.details.assumed = search.endgames.premises.met();

    let reply = |position: &Position| search.endgames.winning_move(position);
    attempt.play_out(|| Ok(SylverLine { position: position.clone(), reply }))?;
    attempt.solution.stats = search.endgames.stats();
    let has_pairing = search.nodes.iter().any(|node| node.pairing.is_some());
    let version = if has_pairing { PAIRING_VERSION } else { FIRST_VERSION };
    super::certificate::write(position, version, attempt, |text, run| {
        certificate::write(&mut search, root, run, text)
    })
}
