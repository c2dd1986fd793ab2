//! The profile of every tree at one level, and how well profiles tell the winner.

use super::counts::MultisetSum;
use super::{Interner, Trees};
use crate::Halt;
use crate::run::{Reservation, Run};

/// The profiles at one level, numbered from 0. Trees have one number just when they have one profile.
#[derive(Debug)]
pub(crate) struct ProfileLevel {
    /// At level 0 a profile is a [written multiset](super::counts) of lengths. Above, it is the
    /// ascending list of the numbers of the subtrees' profiles one level down.
    profiles: Interner,
    of_tree: Vec<u32>,
    _memory: Reservation,
}

impl ProfileLevel {
    /// Level 0: the lengths of the maximal trails.
    pub(crate) fn lengths(trees: &Trees, run: &Run) -> Result<Self, Halt> {
        let mut sum = MultisetSum::default();
        Self::build(trees, run, |level, subtrees| {
            if subtrees.is_empty() {
                sum.add_count(0, &[1]);
            }
            for &subtree in subtrees {
                sum.add(level.profile(subtree), |length| length + 1);
            }
            level.profiles.intern(sum.take())
        })
    }

    /// The level above this one.
    pub(crate) fn next(&self, trees: &Trees, run: &Run) -> Result<Self, Halt> {
        let mut profile = Vec::new();
        Self::build(trees, run, |level, subtrees| {
            profile.clear();
            profile.extend(subtrees.iter().map(|&subtree| self.number(subtree)));
            profile.sort_unstable();
            level.profiles.intern(&profile)
        })
    }

    fn build(
        trees: &Trees,
        run: &Run,
        mut number: impl FnMut(&mut Self, &[u32]) -> Result<u32, Halt>,
    ) -> Result<Self, Halt> {
        let count = trees.subtrees().len() as usize;
        let _memory = run.reserve(4 * count as u64)?;
        let mut level =
            Self { profiles: Interner::new(run), of_tree: Vec::with_capacity(count), _memory };
        for (tree, subtrees) in trees.subtrees().iter().enumerate() {
            if tree % 1024 == 0 {
                run.check()?;
            }
            let number = number(&mut level, subtrees)?;
            level.of_tree.push(number);
        }
        Ok(level)
    }

    /// How many profiles there are.
    pub(crate) fn count(&self) -> usize {
        self.profiles.lists().len() as usize
    }

    /// The number of a tree's profile.
    pub(crate) fn number(&self, tree: u32) -> u32 {
        self.of_tree[tree as usize]
    }

    /// A tree's profile.
    pub(crate) fn profile(&self, tree: u32) -> &[u32] {
        &self.profiles.lists()[self.number(tree)]
    }
}

/// The score of the profiles among some starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProfileScore {
    pub(crate) profiles: u64,
    /// The profiles that both an `N` and a `P` start have.
    pub(crate) mixed: u64,
    /// The starts that are on the side of the majority with their profile.
    pub(crate) best_rule: u64,
}

impl ProfileScore {
    /// Scores starts, each given as its profile's number and whether it is `N`, by sorting them.
    pub(crate) fn of(starts: &mut [(u32, bool)]) -> Self {
        starts.sort_unstable();
        let mut score = Self::default();
        for alike in starts.chunk_by(|a, b| a.0 == b.0) {
            let losses = alike.partition_point(|&(_, wins)| !wins);
            score.profiles += 1;
            score.mixed += u64::from(0 < losses && losses < alike.len());
            score.best_rule += losses.max(alike.len() - losses) as u64;
        }
        score
    }
}
