//! `lastmove sylver orders`.

use std::path::PathBuf;

use crate::cli::Session;
use crate::cli::orders::{StudyArgs, help};
use crate::games::sylver::{Position, Sylver, enders, measure_orders};
use crate::search::Study;
use crate::{Error, Result};

/// Measure what move orders cost, on the enders up to a genus or on given positions
#[derive(clap::Args)]
#[command(after_help = help::<Sylver<u64>>("\
  \x20 lastmove sylver orders --max-genus 20
  lastmove sylver orders 5 7 --order smallest --order 'move < 4, move' --by move"))]
#[command(group = clap::ArgGroup::new("positions").required(true))]
pub(super) struct Arguments {
    /// A position, such as 5 7; or several, such as '{5,7}' '{4,9}'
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
