//! `lastmove domineering census`.

use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs};
use crate::cli::census::CensusArgs;
use crate::games::domineering::{Census, Evaluator};

/// Every region up to a size, with its value
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove domineering census --max-cells 12
  lastmove domineering census --max-cells 14 --where 'temperature >= 2'
  lastmove domineering census --max-cells 12 --value '*2'")]
pub(in crate::cli) struct Arguments {
    /// The most cells in a region, up to 20
    #[arg(long, value_name = "N")]
    max_cells: usize,
    /// List only the regions of this value, such as '{1|-1}'
    #[arg(long, value_name = "EXPRESSION")]
    value: Option<String>,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
    #[command(flatten)]
    plot: PlotArgs,
}

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let (run, mut plan) = (session.run(), self.census.plan(session)?);
        let mut census = Census::new(self.max_cells)?
            .with_shortcuts(self.shortcuts.shortcuts(Evaluator::SHORTCUTS)?);
        if self.shortcuts.stats {
            census = census.with_statistics();
        }
        if session.shows_pictures() {
            census = census.drawn();
        }
        if let Some(value) = &self.value {
            census = census
                .listing_value(value.trim(), run)
                .map_err(|error| error.in_source("--value"))?;
            plan = plan.listing();
        }
        let sizes = census.run(&plan, run, &mut session)?;
        self.plot.save(session, || Census::plot(&sizes));
        Ok(())
    }
}
