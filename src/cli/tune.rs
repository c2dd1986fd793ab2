//! `lastmove GAME tune`.

use super::Session;
use super::orders::{GameArgs, measurable};
use super::session::Status;
use super::study::MeterArgs;
use crate::Result;
use crate::search::Search;
use crate::study::{Study, Tuned, Tuning};

#[derive(clap::Args)]
#[command(after_help = format!("The help of `orders` lists the features.\n\nExample:\n  {}", G::TUNING))]
pub(super) struct Tune<G: GameArgs> {
    #[command(flatten)]
    game: G,
    /// Sort keys in which each ? is a weight to fit. It starts from 0, or from a number, as in ?2.5
    #[arg(long, value_name = "EXPRESSION")]
    order: String,
    /// The search whose total cost is made small
    #[arg(long, value_name = "NAME", default_value = "finish")]
    search: Search,
    /// How many sets of weights to try
    #[arg(long, value_name = "N", default_value_t = 200)]
    evaluations: usize,
    /// The share of the positions that is kept for the test
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = share)]
    test_share: f64,
    #[command(flatten)]
    meter: MeterArgs,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|&share| 0.0 < share && share < 1.0)
        .ok_or("expected a number between 0 and 1")
}

impl<G: GameArgs> Tune<G> {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let study = Study {
            searches: vec![self.search],
            pair_skip: self.game.pair_skip(),
            ..self.meter.study(session)
        };
        let tuning = Tuning { order: self.order, evaluations: self.evaluations, study };
        session.expect_fields(&Tuned::fields());
        let positions = || self.game.positions(session).map(measurable);
        let tuned =
            tuning.fit_positions(positions, self.test_share, session.run(), &mut { session })?;
        if tuned.unknown > 0 {
            session.note("a search of the test met a limit on time or memory: its cost is unknown");
            session.raise(Status::Unknown);
        }
        session.emit(tuned.row())
    }
}
