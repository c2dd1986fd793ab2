//! Every value that is born by a given day.

use ahash::AHashSet;

use super::{Value, Values};
use crate::{Error, Result};

/// The last day whose values can be listed.
const LAST_DAY: u32 = 3;

impl Values {
    /// The values born by `day`, oldest first, in an order that is the same in every context.
    ///
    /// Days 0 to 3 have 1, 4, 22 and 1,474.
    ///
    /// # Errors
    /// If `day` is past 3.
    pub fn born_by(&self, day: u32) -> Result<Vec<Value>> {
        if day > LAST_DAY {
            return Err(Error::input(format!("day {day} has too many values: the limit is day 3")));
        }
        let mut born = vec![Value::ZERO];
        let mut seen = AHashSet::from([Value::ZERO]);
        for _ in 0..day {
            let antichains = self.antichains(&born)?;
            let older = born.len();
            for left in &antichains {
                for right in &antichains {
                    born.extend(Some(self.from_options(left, right)?).filter(|&g| seen.insert(g)));
                }
            }
            born[older..].sort_by_key(|&g| (self.as_number(g).is_none(), self.stops(g)));
        }
        Ok(born)
    }

    /// The subsets of `games` in which every two are confused.
    fn antichains(&self, games: &[Value]) -> Result<Vec<Vec<Value>>> {
        let mut antichains = vec![Vec::new()];
        for &game in games {
            for index in 0..antichains.len() {
                let is_confused = |so_far, &member| -> Result<bool> {
                    Ok(so_far && self.compare(member, game)?.is_none())
                };
                if antichains[index].iter().try_fold(true, is_confused)? {
                    antichains.push([&antichains[index][..], &[game]].concat());
                }
            }
        }
        Ok(antichains)
    }
}
