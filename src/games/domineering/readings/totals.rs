//! How well one reading tells values apart.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Reading;
use crate::Result;
use crate::games::domineering::gallery::{Figure, Gallery};
use crate::games::domineering::regions::Cropped;
use crate::report::{Cell, Row};
use crate::values::{Value, Values};

/// How many of the smallest mixed classes are kept as examples.
const EXAMPLES: usize = 8;

/// A region in a study.
#[derive(Clone, Copy, Debug)]
pub(super) struct ValuedRegion {
    pub(super) region: Cropped,
    pub(super) value: Value,
    /// Whether both its stops lie in its packing interval.
    pub(super) is_inside: bool,
}

fn is_mixed<'a>(members: impl IntoIterator<Item = &'a ValuedRegion>) -> bool {
    let mut values = members.into_iter().map(|member| member.value);
    values.next().is_some_and(|first| values.any(|value| value != first))
}

/// Regions that a reading cannot tell apart, though their values differ. They order by size.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MixedClass {
    /// The size of each region.
    pub cells: usize,
    /// The name and the value of each region, by name.
    pub regions: Vec<(String, String)>,
}

/// What one reading makes of the regions of a study.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReadingTotals {
    /// The reading's name.
    pub reading: String,
    /// The regions studied.
    pub regions: u64,
    /// Those with both stops in their packing interval.
    pub inside: u64,
    /// The groups, by run multisets, that hold two values or more.
    pub groups: u64,
    /// Those in which each class has one value.
    pub separated: u64,
    /// The classes into which the reading divides all groups.
    pub classes: u64,
    /// The classes of two regions or more.
    pub shared: u64,
    /// The regions in the largest class.
    pub largest: u64,
    /// The classes with two values or more.
    pub mixed: u64,
    /// The regions in those.
    pub left_over: u64,
    /// The first few of the mixed classes that have the fewest cells.
    pub smallest_mixed: Vec<MixedClass>,
}

impl ReadingTotals {
    /// Counts a group, and returns its mixed classes.
    pub(super) fn count<'a>(
        &mut self,
        reading: &Reading,
        group: &'a [ValuedRegion],
        values: &Values,
    ) -> Result<Vec<Vec<&'a ValuedRegion>>> {
        let mut by_key: BTreeMap<Vec<u8>, Vec<&ValuedRegion>> = BTreeMap::new();
        for member in group {
            by_key.entry(reading.key(member.region)).or_default().push(member);
        }
        let mut classes: Vec<Vec<&ValuedRegion>> = by_key.into_values().collect();
        self.regions += group.len() as u64;
        self.inside += group.iter().filter(|member| member.is_inside).count() as u64;
        self.classes += classes.len() as u64;
        for class in &classes {
            self.shared += u64::from(class.len() > 1);
            self.largest = self.largest.max(class.len() as u64);
        }
        classes.retain(|class| is_mixed(class.iter().copied()));
        self.groups += u64::from(is_mixed(group));
        self.separated += u64::from(is_mixed(group) && classes.is_empty());
        for class in &classes {
            self.mixed += 1;
            self.left_over += class.len() as u64;
            self.consider(class, values)?;
        }
        Ok(classes)
    }

    /// Keeps `class`, whose members are in the order of their names, if it is among the first.
    fn consider(&mut self, class: &[&ValuedRegion], values: &Values) -> Result<()> {
        let last = self.smallest_mixed.get(EXAMPLES - 1);
        if last.is_none_or(|last| class[0].region.name() < last.regions[0].0) {
            let named =
                |member: &&ValuedRegion| Ok((member.region.name(), values.display(member.value)?));
            let regions = class.iter().map(named).collect::<Result<_>>()?;
            self.keep(MixedClass { cells: class[0].region.size(), regions });
        }
        Ok(())
    }

    fn keep(&mut self, class: MixedClass) {
        let place = self.smallest_mixed.partition_point(|kept| *kept < class);
        self.smallest_mixed.insert(place, class);
        self.smallest_mixed.truncate(EXAMPLES);
        let least = self.smallest_mixed[0].cells;
        self.smallest_mixed.retain(|class| class.cells == least);
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.regions += other.regions;
        self.inside += other.inside;
        self.groups += other.groups;
        self.separated += other.separated;
        self.classes += other.classes;
        self.shared += other.shared;
        self.largest = self.largest.max(other.largest);
        self.mixed += other.mixed;
        self.left_over += other.left_over;
        other.smallest_mixed.into_iter().for_each(|class| self.keep(class));
    }

    /// The fields of `lastmove domineering readings`.
    ///
    /// `confused` names two regions of the fewest cells that read the same and differ in value.
    pub fn row(&self) -> Row {
        let pair = self.smallest_mixed.first().into_iter().flat_map(|class| {
            let first = class.regions.first();
            let differs = |other: &&(String, String)| first.is_some_and(|first| first.1 != other.1);
            first.into_iter().chain(class.regions.iter().find(differs))
        });
        Row::new()
            .with("reading", &self.reading)
            .with("regions", self.regions)
            .with("inside", self.inside)
            .with("groups", self.groups)
            .with("separated", self.separated)
            .with("classes", self.classes)
            .with("shared", self.shared)
            .with("largest", self.largest)
            .with("mixed", self.mixed)
            .with("left_over", self.left_over)
            .with("confused", Cell::list(pair.map(|(name, _)| name)))
    }

    pub(super) fn gallery(&self) -> Gallery {
        let reading = &self.reading;
        let title = match self.smallest_mixed.first().map(|class| class.cells) {
            Some(cells) => format!("The first regions that {reading} confuses, of {cells} cells"),
            None => format!("No two values are confused by {reading}"),
        };
        let figures = |class: &MixedClass| {
            class.regions.iter().map(|(grid, value)| Figure::new(grid, value)).collect()
        };
        Gallery { title, sets: self.smallest_mixed.iter().map(figures).collect() }
    }

    /// An SVG picture of [`Self::smallest_mixed`], a class to a line, with each region's value.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        self.gallery().to_svg()
    }
}
