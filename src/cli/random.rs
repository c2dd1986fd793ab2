//! `lastmove GAME random`: positions from a seed, as rows that `--input` reads.

use super::Session;
use crate::Result;
use crate::bits::stable_hash;
use crate::report::{Fields, Row};

#[derive(clap::Args)]
pub(super) struct RandomArgs {
    /// How many to make
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Fixes them all; a larger count only adds to them
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

impl RandomArgs {
    /// Writes what `make` gives for each seed, as the `field` of a row.
    pub(super) fn emit(
        &self,
        field: &'static str,
        session: &Session,
        make: impl Fn(u64) -> Result<String>,
    ) -> Result<()> {
        _ = session.seed.set(self.seed);
        session.expect_fields(&Fields::new().texts(&[field]));
        (0..self.count).try_for_each(|number| {
            session.run().check()?;
            session.emit(Row::new().with(field, make(stable_hash(&(self.seed, number)))?))
        })
    }
}
