//! Who wins a board, and with which moves.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::play::BoardLine;
use super::rules::WidestRules;
use super::solver::{Plus, Turn, solver};
use super::sum::options_of;
use super::{Board, Move, Player, SHORTCUTS, Sum, picture};
use crate::game::{Outcome, Shortcuts};
use crate::report::{Cell, Row};
use crate::run::Run;
use crate::search::Unsettled;
use crate::solve::{Attempt, Options, Solution, Solvable};
use crate::values::Values;
use crate::{Error, Result};

/// The version of the format that brought the bound from pieces.
const CERTIFICATE_VERSION: u32 = 2;

/// What only Domineering asks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Question {
    /// Who starts. With `None` each does in turn, which gives the outcome class.
    pub first: Option<Player>,
    /// A game that stands beside the board, as [`Sum::parse`] reads it. It goes with no order of
    /// your own, no line and no certificate.
    pub plus: Option<String>,
}

/// What only Domineering finds: who wins when each player starts.
#[derive(Clone, Debug, Default)]
pub struct Details {
    pub(super) first: Option<Player>,
    /// Whether each player wins moving first, where that is known.
    pub(super) wins: [Option<bool>; 2],
    /// The question's `plus`, as it was given.
    pub(super) plus: Option<String>,
    pub(super) winning_options: Vec<(Player, String)>,
}

impl Details {
    /// Returns the first moves in the question's `plus` that are proved to win: whose each is, and
    /// the option that it leaves, in the notation of values. Left's come first.
    pub fn winning_options(&self) -> &[(Player, String)] {
        &self.winning_options
    }

    /// Returns who wins when `first` starts, or `None` if that was not asked or a limit came first.
    pub fn winner(&self, first: Player) -> Option<Player> {
        self.wins[first as usize].map(|wins| if wins { first } else { first.opponent() })
    }

    pub(super) fn starters(&self) -> Vec<Player> {
        self.first.map_or(Player::BOTH.to_vec(), |first| vec![first])
    }

    pub(super) fn outcome(&self) -> Outcome {
        match (self.first, self.wins) {
            (Some(first), wins) => Outcome::of_mover(wins[first as usize]),
            (None, [Some(left), Some(right)]) => Outcome::of_starters(left, right),
            (None, _) => Outcome::Unknown,
        }
    }
}

/// The outcome is the board's class or, if the question names who starts, `N` or `P` for that
/// player. Left's winning moves come before Right's. A line starts with the first of them or, if
/// there is none, with the starter that the question names, or Left.
///
/// A board that is spread so thin that the values of its regions decide it has the limits on values.
impl Solvable for Board {
    const GAME: &'static str = "domineering";
    const SHORTCUTS: Shortcuts = SHORTCUTS;
    type Rules = WidestRules;
    type Move = Move;
    type Question = Question;
    type Details = Details;

    fn solve(&self, attempt: &mut Attempt<Self>) -> Result<()> {
        let run = &attempt.solver_run();
        let Attempt { options, solution, .. } = attempt;
        let details = &mut solution.details;
        (details.first, details.plus) = (options.question.first, options.question.plus.clone());
        let plus = read_plus(options, run)?;
        let (mut solver, mut winning_options) =
            (solver(self, plus.as_ref(), options, run)?, Vec::new());
        // The winners come before the lists of moves, which may take far longer.
        for all in [false, true].into_iter().filter(|&all| options.all || !all) {
            solution.complete = true;
            let is_first_halt = solution.halt.is_none() && plus.is_none();
            for player in details.starters() {
                let answer = solver.answer(player, &[], all)?;
                details.wins[player as usize] = details.wins[player as usize].or(answer.wins);
                for turn in answer.winning_moves {
                    match turn {
                        Turn::Domino(domino) => solution.winning_moves.push(domino),
                        Turn::Option(option) => winning_options.push((player, option)),
                    }
                }
                if let Some(Unsettled { open, refuted }) =
                    answer.unsettled.filter(|_| is_first_halt)
                {
                    let both = solution
                        .unsettled
                        .get_or_insert(Unsettled { open: Vec::new(), refuted: 0 });
                    both.open.extend(open.into_iter().filter_map(Turn::domino));
                    both.refuted += refuted;
                }
                solution.complete &= answer.complete;
                solution.halt = solution.halt.or(answer.halt);
            }
        }
        solution.winning_moves.sort_unstable();
        solution.winning_moves.dedup();
        if let Some(Unsettled { open, .. }) = &mut solution.unsettled {
            open.retain(|domino| solution.winning_moves.binary_search(domino).is_err());
        }
        solution.outcome = details.outcome();
        if let Some((values, value)) = &plus {
            for (player, option) in BTreeSet::from_iter(winning_options) {
                let option = values.display(options_of(values, *value, player)?[option])?;
                details.winning_options.push((player, option));
            }
        }

        let (details, outcome) = (details.clone(), solution.outcome);
        let winner = solution.winning_moves.first().map(|domino| domino.player);
        let first = winner.or(details.first).unwrap_or(Player::Left);
        attempt.play_out(|| BoardLine::new(self, first, &mut *solver))?;
        attempt.solution.stats = solver.stats();
        attempt.certify_in(CERTIFICATE_VERSION, outcome != Outcome::Unknown, |text, run| {
            let name = |player| if player == Player::Left { "left" } else { "right" };
            let winner = details.first.and_then(|first| details.winner(first));
            text.line("position", [self])?;
            text.line("first", [details.first.map_or("either", name)])?;
            text.line("outcome", [winner.map_or(outcome.name(), name)])?;
            let claim = |starter| (starter, details.winner(starter) == Some(starter));
            solver.prove(&Vec::from_iter(details.starters().into_iter().map(claim)), text, run)
        })
    }

    fn row(&self, solution: &Solution<Self>) -> Row {
        let row = Row::new().with("board", self.name());
        let spell = |domino: &Move| Cell::text(domino);
        let Details { first, plus, winning_options, .. } = &solution.details;
        let row = if let &Some(first) = first {
            let winner =
                solution.details.winner(first).map_or(Cell::text(Outcome::Unknown), Cell::text);
            let row = row.with("first", Cell::text(first)).with("winner", winner);
            let row =
                row.followed_by(solution.move_fields(spell)).followed_by(solution.cost_fields());
            row.followed_by(solution.play_field(spell))
        } else {
            row.followed_by(solution.row(spell))
        };
        let Some(plus) = plus else { return row };
        let options =
            winning_options.iter().map(|(player, left)| Cell::text(format!("{player}:{left}")));
        row.with("plus", Cell::text(plus)).with("winning_options", Cell::list(options))
    }

    fn identity(&self, Question { first, plus }: &Question) -> Option<impl Display> {
        let first = first.map_or_else(String::new, |first| format!(", {first} first"));
        let plus = plus.as_ref().map_or_else(String::new, |plus| format!(", plus {plus}"));
        Some(format!("{}{first}{plus}", self.name()))
    }

    fn picture(&self, solution: &Solution<Self>) -> Option<String> {
        picture::text(self, &solution.winning_moves)
    }

    fn plot(&self, solution: &Solution<Self>) -> Result<String> {
        picture::svg(self, solution)
    }
}

/// The value that the question puts beside the board, if any.
fn read_plus(options: &Options<Board>, run: &Run) -> Result<Option<Plus>> {
    let Some(text) = &options.question.plus else { return Ok(None) };
    if options.order.is_some() || options.line || options.certificate.is_some() {
        return Err(Error::input(
            "a value beside the board goes with no order, line or certificate",
        ));
    }
    let values = Values::new(run);
    let value = Sum::parse(&values, text)?.value();
    Ok(Some((values, value)))
}
