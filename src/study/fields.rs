//! The fields of a study's rows, and those that a table for people shows.

use super::totals::Totals;
use super::{By, Lineup, Study};
use crate::census::Plan;
use crate::game::Outcome;
use crate::report::{Fields, Kind, Row, Scalar};
use crate::search::measured::{Cost, Search};

/// How many of the searches have their fields ahead of `proof_cheaper`. The others come last.
const FIRST_SEARCHES: usize = 5;

/// How the rows and plots of a study name a game, its positions and its moves.
pub(crate) struct Naming {
    pub(crate) title: Option<&'static str>,
    pub(crate) size: &'static str,
    pub(crate) position: Fields,
    pub(crate) mv: Kind,
}

/// That of a user's own [`Root`](super::Root)s.
impl Default for Naming {
    fn default() -> Self {
        let position = Fields::new().with(&["position"], Kind::label());
        Self { title: None, size: "size", position, mv: Kind::label() }
    }
}

impl Study {
    /// What a row stands for under `plan`: a listing takes the place of totals.
    pub(super) fn rows_by(&self, plan: &Plan) -> By {
        if self.gives_totals() && plan.lists() { By::Position } else { self.by }
    }

    /// The searches that have fields in rows, whether or not they are run.
    pub(super) fn columns(&self) -> impl Iterator<Item = Search> {
        let has_field =
            |search: &Search| Search::USUAL.contains(search) || self.searches.contains(search);
        Search::ALL.into_iter().filter(has_field)
    }

    /// The fields of the rows under `plan`.
    pub(crate) fn fields(&self, naming: Naming, lineup: &Lineup, plan: &Plan) -> Fields {
        let (by, order) = (self.rows_by(plan), Kind::words(&lineup.names));
        let ordered = |fields: Fields| fields.with(&["order"], order.clone());
        let details = |names: &'static [&'static str]| if self.details { names } else { &[] };
        // The fields of a blank `row` follow, but for `order`.
        let rest = |fields: Fields, row: Row| {
            row.into_fields().fold(fields, |fields, (name, _)| match &*name {
                "order" => fields,
                "replace" => fields
                    .with(&["replace"], Kind::words(lineup.tables.iter().map(|it| it.replacement))),
                "first_wins" | "chance" | "recovered" => fields.with_one(name, Kind::ratio()),
                word if word.contains("ratio") => fields.with_one(name, Kind::ratio()),
                word if word.ends_with("seconds") => {
                    fields.with_one(name, Kind::number().held_as(Scalar::Float))
                }
                _ => fields.with_one(name, Kind::number()),
            })
        };
        match by {
            By::Order | By::Size => {
                let fields =
                    ordered(Fields::new().numbers(if by == By::Size { &["size"] } else { &[] }));
                rest(
                    fields,
                    self.total_fields(lineup, &vec![Totals::default(); lineup.variants()], 0),
                )
            }
            By::Position | By::Exception => {
                let fields = ordered(naming.position.numbers(&["size"]))
                    .with(&["outcome"], Kind::words([Outcome::N, Outcome::P, Outcome::Unknown]))
                    .numbers(&["depth"]);
                let fields = rest(fields, self.first_cost_fields(true, |_| None))
                    .with(details(&["first_wins"]), Kind::yes_or_no())
                    .with(details(&["chance"]), Kind::ratio())
                    .with(
                        if by == By::Exception { &["also_under"] } else { &[] },
                        Kind::set(order.clone()),
                    );
                rest(fields, self.last_fields(lineup, &[], 0))
            }
            By::Move => {
                let fields = ordered(naming.position)
                    .with(&["move"], naming.mv)
                    .with(&["result"], Kind::words(["wins", "loses", "struck", "scan"]))
                    .numbers(&["turn"])
                    .numbers(&Vec::from_iter(self.columns().map(|search| search.name())));
                rest(fields, lineup.table_fields(0))
            }
        }
    }

    /// The fields of the costs of the first searches. With `states`, even a row without details gives
    /// those of `finish`.
    pub(super) fn first_cost_fields(
        &self,
        states: bool,
        cost: impl Fn(Search) -> Option<Cost>,
    ) -> Row {
        self.cost_fields(self.columns().filter(|&it| (it as usize) < FIRST_SEARCHES), states, cost)
    }

    pub(super) fn later_cost_fields(&self, cost: impl Fn(Search) -> Option<Cost>) -> Row {
        self.cost_fields(self.columns().filter(|&it| it as usize >= FIRST_SEARCHES), false, cost)
    }

    fn cost_fields(
        &self,
        searches: impl Iterator<Item = Search>,
        states: bool,
        cost: impl Fn(Search) -> Option<Cost>,
    ) -> Row {
        let mut row = Row::new();
        for search in searches {
            let (name, cost) = (search.name(), cost(search));
            let has_details = self.details && self.searches.contains(&search);
            let (has_states, has_seconds) = match search {
                Search::Finish => (states || self.details, has_details),
                Search::Shared => (true, has_details),
                Search::Minimal => (false, false),
                Search::Solver => (false, true),
                _ => (has_details, has_details),
            };
            row.push(name, cost.and_then(Cost::exact).map(|cost| cost.built));
            if has_states {
                let field = if search == Search::Finish {
                    "states".into()
                } else {
                    format!("{name}_states")
                };
                row.push(field, cost.map(|cost| cost.states));
            }
            if has_seconds {
                row.push(format!("{name}_seconds"), cost.map(|cost| cost.time));
            }
        }
        row
    }

    /// Those of the `fields` that say something, given whether the positions `are_all_won`. The costs on
    /// all positions come first, and then those on the won ones.
    pub(super) fn fields_for_people<'a>(
        &self,
        fields: &'a Fields,
        are_all_won: bool,
    ) -> Vec<&'a str> {
        let ran = |search| self.searches.contains(&search);
        let search_of = |name: &str| match name {
            "states" | "recovered" => Some(Search::Finish),
            _ => name.split('_').next()?.parse().ok(),
        };
        let is_shown = |&name: &&str| match name {
            "proof_cheaper" | "median_ratio" => ran(Search::Proof) && ran(Search::Finish),
            "depth" => self.has_proofs(),
            _ if name.ends_with("won") && are_all_won => false,
            _ => search_of(name).is_none_or(ran),
        };
        let mut names = Vec::from_iter(fields.names().into_iter().filter(is_shown));
        let naming = names.iter().position(|&name| name == "order").map_or(0, |place| place + 1);
        names[naming..].sort_by_key(|&name| match (name, search_of(name)) {
            ("table_entries" | "replace", _) => 0,
            ("positions" | "outcome" | "depth" | "move" | "result" | "turn", _) => 1,
            ("proof_cheaper" | "recovered", _) => 5,
            _ if name.ends_with("won") => 3,
            (_, Some(search)) if search.needs_win() => 4,
            (_, Some(_)) => 2,
            _ => 5,
        });
        names
    }
}
