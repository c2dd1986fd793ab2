//! `lastmove sylver orders`.

use std::path::PathBuf;

use crate::cli::Session;
use crate::cli::orders::{Items, StudyArgs, help, read};
use crate::games::sylver::{Position, Sylver, enders, measure_orders};
use crate::input::Column;
use crate::search::Study;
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
        let least = self.min_genus.unwrap_or(if self.max_genus.is_some() { 2 } else { 0 });
        let positions: Items<Position> = match (self.max_genus, self.input) {
            (Some(most), _) if self.min_genus.is_some_and(|least| least > most) => {
                return Err(Error::input("--min-genus is above --max-genus"));
            }
            (Some(most), _) => {
                let genera: Vec<_> = (least..=most).rev().map(enders).collect::<Result<_>>()?;
                Box::new(genera.into_iter().rev().flatten().map(Ok))
            }
            (None, Some(path)) => {
                read(session, &path, Column::named(&["generators", "position"]), parse)?
            }
            (None, None) => Box::new([Ok(parse(&self.generators.join(" "))?)].into_iter()),
        };
        let positions = positions.filter(|position| {
            !position.as_ref().is_ok_and(|position| position.genus() < Some(least))
        });
        self.study.conduct(session, |study, plan| {
            let study = Study { pair_skip: self.pair_skip, ..study };
            measure_orders(positions, &study, plan, session.run(), &mut { session })
        })
    }
}

fn parse(text: &str) -> Result<Position> {
    text.parse::<Position>()?.measurable()
}
