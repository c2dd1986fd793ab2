//! The steps of a census, and how shards share each.

use super::Shard;

/// One step of a census. Its name shows as progress, and finds its results in a checkpoint.
#[derive(Clone, Debug)]
pub struct Stage {
    pub(super) name: String,
    pub(super) sharing: Sharing,
    /// Whether it only prepares for the next stage, so that a run which has done that leaves it out.
    pub(super) is_preparation: bool,
    /// About what part of the job's time it takes.
    pub(super) share: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sharing {
    /// Each shard computes and folds its own units.
    Split,
    /// Each computes and folds all.
    Whole,
    /// Each computes its own, waits for the others, and folds all.
    Exchanged,
}

impl Stage {
    /// A stage whose units are dealt out among the shards.
    pub fn split(name: impl Into<String>) -> Self {
        Self { name: name.into(), sharing: Sharing::Split, is_preparation: false, share: None }
    }

    /// A layer that later stages read, so that every shard computes all of it.
    pub fn whole(name: impl Into<String>) -> Self {
        Self { sharing: Sharing::Whole, ..Self::split(name) }
    }

    /// A layer that the shards divide, under a plan [in steps](super::Plan::in_steps).
    pub(crate) fn exchanged(name: impl Into<String>) -> Self {
        Self { sharing: Sharing::Exchanged, ..Self::split(name) }
    }

    /// A preparation, whose time counts toward the share of the next stage.
    pub(crate) fn preparing(self) -> Self {
        Self { is_preparation: true, ..self.with_share(0.0) }
    }

    /// Lets the progress estimate the whole job, of whose time this stage takes about `share`.
    pub(crate) fn with_share(self, share: impl Into<Option<f64>>) -> Self {
        Self { share: share.into(), ..self }
    }

    /// The same stage, in a run that will read none of its results but for the totals.
    pub(crate) fn unread(self) -> Self {
        if self.sharing == Sharing::Exchanged {
            Self { sharing: Sharing::Split, ..self }
        } else {
            self
        }
    }

    pub(super) fn falls_to(&self, shard: Shard, unit: usize) -> bool {
        self.sharing == Sharing::Whole || shard.owns(&self.name, unit)
    }
}
