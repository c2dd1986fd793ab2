//! The solution of one position with gcd above 1.

use super::node::InfiniteNode;
use super::search::Wanted;
use super::{Endgames, InfiniteSearch, certificate};
use crate::Result;
use crate::game::Outcome;
use crate::games::sylver::position::MOST_NUMBER;
use crate::games::sylver::{self, Position};
use crate::solve::Attempt;

/// The most moves that either list of [`OpenMoves`] holds.
const MOST_LISTED: usize = 1000;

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
pub(in crate::games::sylver) fn solve(
    position: &Position,
    attempt: &mut Attempt<Position>,
) -> Result<()> {
    let Attempt { options, solution, run, .. } = attempt;
    let mut search = InfiniteSearch::new(Endgames::new(position, options, run));
    let to = options.question.to.unwrap_or(MOST_NUMBER).min(MOST_NUMBER);
    let root = search.index(position)?;
    solution.halt = search.search_in_rounds(root, Some(Wanted { all: options.all, to }), to).err();
    solution.stats = search.endgames.stats();

    let node = search.node(root);
    (solution.outcome, solution.complete) = (Outcome::of_mover(node.outcome()), node.is_complete());
    solution.winning_moves = node.wins.iter().map(|win| win.mv).collect();
    solution.winning_moves.sort_unstable();
    let mut theorems = node.theorems();
    if options.all {
        theorems |= node.losses_rest_on;
    }
    solution.details.theorems = theorems.to_vec();
    let is_open = !node.is_complete() && (options.all || node.wins.is_empty());
    solution.details.open = is_open.then(|| OpenMoves::of(node, to));
    sylver::certificate::write(position, attempt, |text, run| {
        certificate::write(&mut search, root, run, text)
    })
}
