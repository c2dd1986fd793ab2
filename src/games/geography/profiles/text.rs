//! The profiles of one start, written out.

use std::rc::Rc;

use num_bigint::BigUint;

use crate::game::Outcome;
use crate::games::geography::collection::check_for_study;
use crate::games::geography::solve::label_cells;
use crate::games::geography::trails::counts::{entries, total};
use crate::games::geography::trails::{PositionGraph, ProfileLevel, Trees};
use crate::games::geography::{Graph, SmallGraph};
use crate::report::{Cell, Kind, Row};
use crate::run::{BudgetedMap, Run};
use crate::{Error, Result};

/// The longest text of a profile. Each level can multiply the length by the degree.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// The profile of one start at one level.
///
/// A multiset is written as `{member:count, ...}`, ascending by length at level 0 and by text
/// above it, so equal profiles have equal texts.
///
/// ```
/// use lastmove::games::geography::Profile;
/// use lastmove::run::Run;
///
/// let profiles = Profile::of_starts(&"ECqg".parse()?, &[1], 0, &Run::new())?;
/// assert_eq!(profiles[0].text, "{3:2, 4:4}");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The vertex where the token starts.
    pub start: usize,
    /// Who wins the edge game.
    pub outcome: Outcome,
    /// The level.
    pub level: usize,
    /// The profile.
    pub text: String,
    maximal_trails: BigUint,
}

impl Profile {
    /// The profiles of these starts of `graph`.
    ///
    /// # Errors
    /// If no study takes the graph (see [`Collection`](crate::games::geography::Collection)), it
    /// lacks a start, a text would pass 1 MiB, or the run is stopped or out of memory.
    pub fn of_starts(
        graph: &Graph,
        starts: &[usize],
        level: usize,
        run: &Run,
    ) -> Result<Vec<Self>> {
        check_for_study(graph)?;
        starts.iter().try_for_each(|&start| graph.check_start(start))?;
        let positions = match SmallGraph::from_graph(graph) {
            Some(small) => PositionGraph::up_to_isomorphism(
                small.vertex_count(),
                &[small],
                starts,
                &mut drop,
                run,
            )?,
            None => PositionGraph::of_graph(graph, starts, run)?,
        };
        let mut trees = Trees::new(run);
        let tree_of = trees.add(&positions, run)?;
        let lengths = ProfileLevel::lengths(&trees, run)?;
        let describe = |(&start, &position): (&usize, &u32)| {
            let tree = tree_of[position as usize];
            let mut printer =
                ProfilePrinter { trees: &trees, lengths: &lengths, written: BudgetedMap::new(run) };
            Ok(Self {
                start,
                outcome: Outcome::of_mover(trees.wins(tree)),
                level,
                text: printer.text(tree, level)?.to_string(),
                maximal_trails: total(lengths.profile(tree), |_| true),
            })
        };
        starts.iter().zip(&positions.starts).map(describe).collect()
    }

    /// The fields `start`, `outcome`, `maximal_trails`, `level` and `profile`, with the labels of `graph`.
    pub fn row(&self, graph: &Graph) -> Row {
        Row::new()
            .with("start", label_cells(graph)(self.start))
            .with("outcome", self.outcome.name())
            .with("maximal_trails", Cell::big_count(&self.maximal_trails))
            .with("level", self.level)
            .with("profile", &self.text)
    }
}

/// The text of a profile at level 0.
pub(super) fn lengths_text(profile: &[u32]) -> String {
    braces(
        entries(profile)
            .map(|(length, digits)| format!("{length}:{}", BigUint::from_slice(digits))),
    )
}

/// A profile at level 0, with its lengths in any order.
pub(super) fn lengths_kind() -> Kind {
    let entry = |entry: &str| {
        let (length, count) = entry.split_once(':')?;
        Some((length.trim().parse::<usize>().ok()?, count.trim().parse::<BigUint>().ok()?))
    };
    Kind::simple("the number of plays of each length, such as '{2:1, 3:4}'", move |text| {
        let entries = text.strip_prefix('{')?.strip_suffix('}')?.split(',');
        let mut entries: Vec<_> = entries.map(entry).collect::<Option<_>>()?;
        entries.sort_unstable();
        Some(braces(entries.iter().map(|(length, count)| format!("{length}:{count}"))))
    })
}

fn braces(entries: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

struct ProfilePrinter<'a> {
    trees: &'a Trees,
    lengths: &'a ProfileLevel,
    written: BudgetedMap<(u32, usize), Rc<str>>,
}

impl ProfilePrinter<'_> {
    fn text(&mut self, tree: u32, level: usize) -> Result<Rc<str>> {
        if let Some(text) = self.written.get(&(tree, level)) {
            return Ok(Rc::clone(text));
        }
        let text = match level.checked_sub(1) {
            None => lengths_text(self.lengths.profile(tree)),
            Some(below) => stacker::maybe_grow(1 << 16, 1 << 20, || self.multiset(tree, below))?,
        };
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::input("the profile is past the limit of 1 MiB: try a lower level"));
        }
        self.written.charge(2 * size_of::<usize>() + text.len())?;
        let text = Rc::from(text);
        self.written.insert((tree, level), Rc::clone(&text))?;
        Ok(text)
    }

    /// The multiset of the profiles of a tree's subtrees.
    fn multiset(&mut self, tree: u32, level: usize) -> Result<String> {
        let subtrees = self.trees.subtrees()[tree].iter();
        let mut texts =
            subtrees.map(|&subtree| self.text(subtree, level)).collect::<Result<Vec<_>>>()?;
        texts.sort_unstable();
        Ok(braces(texts.chunk_by(Rc::eq).map(|same| format!("{}:{}", same[0], same.len()))))
    }
}
