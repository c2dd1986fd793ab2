//! The fields of a study's rows.

use super::{By, Study};
use crate::census::Plan;
use crate::game::Outcome;
use crate::report::{Fields, Kind};

/// How the rows of a study name a game's positions and moves.
pub(crate) struct Naming {
    pub(crate) position: Fields,
    pub(crate) mv: Kind,
}

/// That of a user's own [`Root`](super::Root)s.
impl Default for Naming {
    fn default() -> Self {
        Self { position: Fields::new().with(&["position"], Kind::label()), mv: Kind::label() }
    }
}

impl Study {
    /// What a row stands for under `plan`: a listing takes the place of totals.
    pub(super) fn rows_by(&self, plan: &Plan) -> By {
        if self.gives_totals() && plan.lists() { By::Position } else { self.by }
    }

    /// The fields of the rows under `plan`, where the orders have these names.
    pub(crate) fn fields(&self, naming: Naming, orders: &[String], plan: &Plan) -> Fields {
        let (by, order) = (self.rows_by(plan), Kind::words(orders));
        let ordered = |fields: Fields| fields.with(&["order"], order.clone());
        let details = |names: &'static [&'static str]| if self.details { names } else { &[] };
        let costs = |states| self.cost_fields(states, |_| None);
        match by {
            By::Order | By::Size => {
                ordered(Fields::new().numbers(if by == By::Size { &["size"] } else { &[] }))
                    .numbers(&["positions"])
                    .numbers_of(costs(false))
                    .numbers(&["proof_cheaper"])
                    .with(&["median_ratio"], Kind::ratio())
                    .with(details(&["first_wins", "chance", "recovered"]), Kind::ratio())
            }
            By::Position | By::Exception => ordered(naming.position.numbers(&["size"]))
                .with(&["outcome"], Kind::words([Outcome::N, Outcome::P, Outcome::Unknown]))
                .numbers(&["depth"])
                .numbers_of(costs(true))
                .with(details(&["first_wins"]), Kind::yes_or_no())
                .with(details(&["chance"]), Kind::ratio())
                .with(if by == By::Exception { &["also_under"] } else { &[] }, Kind::set(order)),
            By::Move => ordered(naming.position)
                .with(&["move"], naming.mv)
                .with(&["result"], Kind::words(["wins", "loses", "struck", "scan"]))
                .numbers(&["turn"])
                .numbers(&Vec::from_iter(self.columns().map(|search| search.name()))),
        }
    }
}
