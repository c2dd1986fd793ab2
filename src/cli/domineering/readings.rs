//! `lastmove domineering readings`.

use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::PlotArgs;
use crate::cli::census::CensusArgs;
use crate::games::domineering::{Reading, Readings};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Scope {
    /// The regions that are worth a number
    Numbers,
    /// Every region
    All,
}

/// How much of a region's value can be read off its shape
#[derive(clap::Args)]
#[command(after_help = "\
Readings: runs; cells, crossings, perimeter, height, width, squares, degree1 to degree4, imbalance;
statistics (those eleven at once); junctions; and, on request, packings, two_moves and joins.
Pictures and listings show the classes of the last reading.

Examples:
  lastmove domineering readings --max-cells 8
  lastmove domineering readings --max-cells 11 --reading all
  lastmove domineering readings --max-cells 10 --reading junctions+imbalance --left-over")]
pub(in crate::cli) struct Arguments {
    /// The most cells in a region, up to 20
    #[arg(long, value_name = "N")]
    max_cells: usize,
    /// Which regions to study
    #[arg(long, value_enum, ignore_case = true, default_value = "numbers")]
    values: Scope,
    /// A reading, several joined by +, or `all` (repeatable) [default: runs to junctions]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    reading: Vec<String>,
    /// List the regions that the reading confuses, smallest first
    #[arg(long)]
    left_over: bool,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let (mut study, mut plan) = (Readings::new(self.max_cells)?, self.census.plan(session)?);
        if !self.reading.is_empty() {
            study =
                study.with_readings(self.readings().map_err(|error| error.in_source("--reading"))?);
        }
        if self.values == Scope::All {
            study = study.of_all_values();
        }
        if self.left_over {
            (study, plan) = (study.listing_left_over(), plan.listing());
        }
        let totals = study.run(&plan, session.run(), &mut session)?;
        totals.last().inspect(|last| self.plot.save(session, || last.plot()));
        Ok(())
    }

    fn readings(&self) -> Result<Vec<Reading>> {
        let named = |name: &String| {
            if name == "all" { Ok(Reading::all()) } else { Ok(vec![name.parse()?]) }
        };
        Ok(self.reading.iter().map(named).collect::<Result<Vec<_>>>()?.concat())
    }
}
