//! The rows about one position.

use super::measurement::{Costs, Measurement, MoveResult};
use super::{By, Study};
use crate::game::Outcome;
use crate::report::{Cell, Row};
use crate::search::measured::{Cost, Search};

impl Study {
    /// The rows of `measured`, whose orders have these names.
    pub(super) fn list(&self, measured: &Measurement, orders: &[String]) -> Vec<Row> {
        let each = || orders.iter().zip(&measured.costs);
        let exceptions = || {
            each().filter(|(_, costs)| {
                costs.proof_and_finish().is_some_and(|(proof, finish)| proof < finish)
            })
        };
        match self.by {
            By::Order | By::Size => Vec::new(),
            By::Position => {
                each().map(|(order, costs)| self.position_row(measured, order, costs)).collect()
            }
            By::Move => {
                each().flat_map(|(order, costs)| self.move_rows(measured, order, costs)).collect()
            }
            By::Exception => exceptions()
                .map(|(order, costs)| {
                    let others = exceptions()
                        .filter(|&(other, _)| other != order)
                        .map(|(other, _)| Cell::label(other));
                    self.position_row(measured, order, costs).with("also_under", Cell::list(others))
                })
                .collect(),
        }
    }

    /// The fields of each search's cost. With `states`, even a row without details gives those of `finish`.
    pub(super) fn cost_fields(&self, states: bool, cost: impl Fn(Search) -> Option<Cost>) -> Row {
        let mut row = Row::new();
        for search in self.columns() {
            let (name, cost) = (search.name(), cost(search));
            let has_details = self.details && self.searches.contains(&search);
            row.push(name, cost.map(|cost| cost.built));
            if search == Search::Finish && (states || self.details) {
                row.push("states", cost.map(|cost| cost.states));
            } else if has_details || search == Search::Shared {
                row.push(format!("{name}_states"), cost.map(|cost| cost.states));
            }
            if has_details {
                row.push(format!("{name}_seconds"), cost.map(|cost| cost.time));
            }
        }
        row
    }

    fn position_row(&self, measured: &Measurement, order: &str, costs: &Costs) -> Row {
        let mut row = (measured.fields.clone())
            .with("size", measured.size)
            .with("order", Cell::label(order))
            .with("outcome", Outcome::of_mover(measured.wins).name())
            .with("depth", measured.depth)
            .followed_by(self.cost_fields(true, |search| costs.of[search as usize]));
        if self.details {
            row.push("first_wins", measured.first_wins(costs));
            row.push("chance", measured.chance());
        }
        row
    }

    /// A row for what the order built before it tried anything, if it did, then one for each move.
    fn move_rows(&self, measured: &Measurement, order: &str, costs: &Costs) -> Vec<Row> {
        let spent_on = |search: Search, mv: Option<usize>| {
            let root_costs = costs.root_costs[search as usize].iter();
            let on_moves = root_costs
                .filter(|&&(tried, _)| mv.is_none_or(|mv| mv == tried))
                .map(|&(_, cost)| cost)
                .sum::<u64>();
            costs.of[search as usize]
                .map(|cost| if mv.is_some() { on_moves } else { cost.built - on_moves })
        };
        let row = |mv: Option<usize>, name: Option<&String>, result: &str| {
            let turn = costs.root_costs[Search::Finish as usize]
                .iter()
                .position(|&(tried, _)| Some(tried) == mv);
            let row = (measured.fields.clone())
                .with("order", Cell::label(order))
                .with("move", name.map(Cell::label))
                .with("result", result)
                .with("turn", turn.map(|turn| turn + 1));
            self.columns().fold(row, |row, search| row.with(search.name(), spent_on(search, mv)))
        };
        let has_scanned =
            self.columns().any(|search| spent_on(search, None).is_some_and(|cost| cost > 0));
        let Some(moves) = &measured.moves else { return Vec::new() };
        let mut rows = Vec::from_iter(has_scanned.then(|| row(None, None, "scan")));
        for (index, (name, result)) in moves.iter().enumerate() {
            let result = match result {
                MoveResult::Struck => "struck",
                MoveResult::Loses => "loses",
                MoveResult::Wins => "wins",
            };
            rows.push(row(Some(index), Some(name), result));
        }
        rows
    }
}

impl Costs {
    pub(super) fn proof_and_finish(&self) -> Option<(u64, u64)> {
        Some((self.of[Search::Proof as usize]?.built, self.of[Search::Finish as usize]?.built))
    }
}

impl Measurement {
    /// For a win: whether the first move that the finishing search tried, struck ones aside, wins.
    pub(super) fn first_wins(&self, costs: &Costs) -> Option<bool> {
        let moves = self.moves.as_ref().filter(|_| self.wins == Some(true))?;
        let mut tried =
            costs.root_costs[Search::Finish as usize].iter().map(|&(mv, _)| moves[mv].1);
        tried.find(|&result| result != MoveResult::Struck).map(|result| result == MoveResult::Wins)
    }

    /// For a win: the share of the moves, struck ones aside, that win.
    pub(super) fn chance(&self) -> Option<f64> {
        let count = |wanted| {
            Some(self.moves.as_ref()?.iter().filter(|&&(_, result)| result == wanted).count() as f64)
        };
        let (winners, losers) = (count(MoveResult::Wins)?, count(MoveResult::Loses)?);
        (winners > 0.0).then(|| winners / (winners + losers))
    }
}
