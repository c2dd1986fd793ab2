//! The profile of every tree at one level.

use super::counts::Sum;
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
        let mut sum = Sum::default();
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
