//! What a built-in game supplies to a study: the starts of its positions, at the width that fits.

use std::fmt;
use std::sync::Arc;

use super::run::StudyInput;
use super::{Findings, Group, Measurement, Study};
use crate::Result;
use crate::census::Plan;
use crate::report::Sink;
use crate::run::Run;
use crate::search::Measurable;

/// A position as a user gives it, whose starts can be measured.
pub(crate) trait Studied: Sized + Send + Sync {
    /// The name of the game in checkpoints.
    const GAME: &'static str;

    /// Whether all positions have the same rules, and so can share a table. Otherwise only the
    /// starts of one do.
    const HAS_FIXED_RULES: bool = false;

    /// The rules at any one width, for the names of their orders and features.
    type Rules: Measurable;

    /// How many starts there are, or why the position cannot be measured.
    fn starts(&self) -> Result<usize>;

    /// Writes what a checkpoint knows a start by.
    fn identify(&self, start: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// Calls [`Measurement::of_each`] on some starts that have the same rules.
    fn measure(starts: &[Start<Self>], study: &Study, run: &Run) -> Result<Vec<Measurement>>;
}

/// One start of a position: a vertex of a graph, or a player on a board.
pub(crate) struct Start<P> {
    pub(crate) position: Arc<P>,
    pub(crate) index: usize,
}

impl<P: Studied> Start<P> {
    /// Every start of `position`, or else its error.
    pub(crate) fn all(position: Result<P>) -> Vec<Result<Self>> {
        match position.and_then(|position| Ok((position.starts()?, Arc::new(position)))) {
            Ok((starts, shared)) => {
                (0..starts).map(|index| Ok(Self { position: Arc::clone(&shared), index })).collect()
            }
            Err(error) => vec![Err(error)],
        }
    }
}

impl<P: Studied> fmt::Display for Start<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.identify(self.index, f)
    }
}

impl Study {
    /// Measures every start of `positions`.
    pub(crate) fn of_positions<P: Studied>(
        &self,
        positions: impl Iterator<Item = Result<P>> + Send,
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        self.of_groups(&mut Group::only(positions.flat_map(Start::all)), plan, run, sink)
    }

    pub(crate) fn of_groups<P: Studied>(
        &self,
        groups: &mut (dyn Iterator<Item = Group<Start<P>>> + Send),
        plan: &Plan,
        run: &Run,
        sink: &mut (dyn Sink + Send),
    ) -> Result<Findings> {
        let same_rules = |one: &Start<P>, next: &Start<P>| {
            P::HAS_FIXED_RULES || Arc::ptr_eq(&one.position, &next.position)
        };
        let measure = &|starts: Vec<Start<P>>| {
            concat(starts.chunk_by(same_rules).map(|starts| P::measure(starts, self, run)))
        };
        let orders = self.order_names::<P::Rules>()?;
        self.as_census(StudyInput { game: P::GAME, orders, groups, measure }, plan, run, sink)
    }
}

pub(super) fn concat<T>(lists: impl Iterator<Item = Result<Vec<T>>>) -> Result<Vec<T>> {
    Ok(lists.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
