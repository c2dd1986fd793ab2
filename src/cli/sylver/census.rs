//! `lastmove sylver census`.

use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::ShortcutArgs;
use crate::cli::census::CensusArgs;
use crate::games::sylver::{CENSUS_SHORTCUTS, CensusOptions, census};

/// Count the numerical semigroups of each genus, and the P-positions among them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove sylver census --max-genus 30
  lastmove sylver census --max-genus 55 --count-only
  lastmove sylver census --max-genus 9 --list --where 'outcome == P'")]
pub(super) struct Arguments {
    /// The last genus
    #[arg(long, value_name = "G")]
    max_genus: u32,
    /// Count the semigroups without finding who wins them, which is far quicker
    #[arg(long)]
    count_only: bool,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let options = CensusOptions {
            max_genus: self.max_genus,
            count_only: self.count_only,
            stats: self.shortcuts.stats,
            shortcuts: self.shortcuts.shortcuts(CENSUS_SHORTCUTS)?,
        };
        census(&options, &self.census.plan(session)?, session.run(), &mut session).map(drop)
    }
}
