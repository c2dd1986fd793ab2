//! `lastmove sylver census`.

use crate::Result;
use crate::cli::Session;
use crate::cli::arguments::{PlotArgs, ShortcutArgs, one_of};
use crate::cli::census::CensusArgs;
use crate::cli::dry_run::{DryRun, MemoryGrowth};
use crate::games::sylver::{CENSUS_SHORTCUTS, CensusOptions, Invariant, census};

const INVARIANTS: [Invariant; 3] =
    [Invariant::Genus, Invariant::Frobenius, Invariant::Multiplicity];

/// Count the numerical semigroups of each genus, and the P-positions among them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lastmove sylver census --max-genus 30
  lastmove sylver census --max-genus 55 --count-only
  lastmove sylver census --max-genus 100 --max-multiplicity 5
  lastmove sylver census --max-frobenius 60 --count-only --by frobenius
  lastmove sylver census --max-genus 9 --list --where 'outcome == P'")]
pub(in crate::cli) struct Arguments {
    /// The last genus
    #[arg(long, value_name = "G", required_unless_present = "max_frobenius")]
    max_genus: Option<u32>,
    /// Take only the semigroups whose greatest gap is at most F
    #[arg(long, value_name = "F")]
    max_frobenius: Option<u32>,
    /// Take only those whose least positive member is at most M; they reach far larger genera
    #[arg(long, value_name = "M")]
    max_multiplicity: Option<u32>,
    /// Give a row of totals for each value of these
    #[arg(
        long,
        value_name = "INVARIANTS",
        value_delimiter = ',',
        default_value = "genus",
        ignore_case = true
    )]
    #[arg(value_parser = one_of(INVARIANTS.map(|invariant| (invariant.name(), invariant))))]
    by: Vec<Invariant>,
    /// Count the semigroups without finding who wins them, which is far quicker
    #[arg(long)]
    count_only: bool,
    #[command(flatten)]
    census: CensusArgs,
    #[command(flatten)]
    plot: PlotArgs,
    #[command(flatten)]
    shortcuts: ShortcutArgs,
}

impl Arguments {
    pub(super) fn execute(self, mut session: &Session) -> Result<()> {
        let options = CensusOptions {
            max_genus: self.max_genus.unwrap_or(u32::MAX),
            count_only: self.count_only,
            stats: self.shortcuts.stats,
            shortcuts: self.shortcuts.shortcuts(CENSUS_SHORTCUTS)?,
            max_multiplicity: self.max_multiplicity,
            max_frobenius: self.max_frobenius,
            by: self.by,
        };
        if let Some(dry_run) = self.census.dry_run(false, session) {
            return estimate(options, &dry_run);
        }
        let genera = census(&options, &self.census.plan(session)?, session.run(), &mut session)?;
        self.plot.save(session, || options.plot(&genera));
        Ok(())
    }
}

fn estimate(options: CensusOptions, dry_run: &DryRun) -> Result<()> {
    options.check(dry_run.lists)?;
    if !options.visits(dry_run.lists) {
        return dry_run.by_shards(MemoryGrowth::None);
    }
    let trial = |options: CensusOptions| {
        let frobenius = options.max_frobenius.map(|most| format!("--max-frobenius={most}"));
        let genus = format!("--max-genus={}", options.last_genus());
        (frobenius.into_iter().chain([genus]).collect(), options.size())
    };
    let sizes = Vec::from_iter(std::iter::successors(Some(options), CensusOptions::smaller));
    dry_run.by_trials(sizes.into_iter().rev().map(trial).collect())
}
