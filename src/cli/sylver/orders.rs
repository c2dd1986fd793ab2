//! `lastmove sylver orders`.

use std::path::PathBuf;

use crate::cli::Session;
use crate::cli::orders::{Items, StudyArgs, help, read};
use crate::games::sylver::{Position, Sylver, measure_enders, measure_orders};
use crate::input::Column;
use crate::study::Study;
use crate::{Error, Result};

/// Measure what move orders cost, on the enders up to a genus or on given positions
#[derive(clap::Args)]
#[command(after_help = help::<Sylver<u64>>(&[
    "lastmove sylver orders --max-genus 20",
    "lastmove sylver orders 5 7 --order 'move < 4, move' --by move",
]))]
#[command(group = clap::ArgGroup::new("positions").required(true))]
pub(super) struct Arguments {
    /// One position, such as 5 7
    #[arg(group = "positions")]
    generators: Vec<String>,
    /// Read positions from this file, one a line; - is standard input
    #[arg(long, value_name = "FILE", group = "positions")]
    input: Option<PathBuf>,
    /// Measure the enders (irreducible positions) up to this genus
    #[arg(long, value_name = "G", group = "positions")]
    max_genus: Option<u32>,
    /// Leave out the positions below this genus [default for enders: 2]
    #[arg(long, value_name = "G")]
    min_genus: Option<u32>,
    /// When finishing, pass over a move that has refuted a smaller one
    #[arg(long)]
    pair_skip: bool,
    #[command(flatten)]
    study: StudyArgs,
}

impl Arguments {
    pub(super) fn execute(self, session: &Session) -> Result<()> {
        let Self { generators, input, max_genus, min_genus, pair_skip, study } = self;
        if min_genus.zip(max_genus).is_some_and(|(least, most)| least > most) {
            return Err(Error::input("--min-genus is above --max-genus"));
        }
        study.conduct(session, |study, plan| {
            let (study, run, sink) =
                (Study { pair_skip, ..study }, session.run(), &mut { session });
            let positions: Items<Position> = match (max_genus, input) {
                (Some(most), _) => {
                    return measure_enders(min_genus.unwrap_or(2)..=most, &study, plan, run, sink);
                }
                (None, Some(path)) => {
                    read(session, &path, Column::named(&["generators", "position"]), parse)?
                }
                (None, None) => Box::new([Ok(parse(&generators.join(" "))?)].into_iter()),
            };
            let is_small = |position: &Position| position.genus() < min_genus;
            let positions = positions.filter(|position| !position.as_ref().is_ok_and(is_small));
            measure_orders(positions, &study, plan, run, sink)
        })
    }
}

fn parse(text: &str) -> Result<Position> {
    text.parse::<Position>()?.measurable()
}
