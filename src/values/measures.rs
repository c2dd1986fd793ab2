//! Birthdays and atomic weights.

use super::dyadic::{Dyadic, ONE};
use super::node::{Link, Links};
use super::side::Side::{self, Left, Right};
use super::work::{Fallible, Work};

impl Work<'_> {
    pub(super) fn birthday(&mut self, g: Link) -> Fallible<u64> {
        let node = self.node(g);
        if let Some(nus) = node.nus() {
            return Ok(nus.birthday());
        }
        self.memoised(&self.store.birthdays, g, |work| {
            let mut options = node.options(Left).chain(node.options(Right));
            options.try_fold(0, |day, option| Ok(day.max(work.birthday(option)? + 1)))
        })
    }

    /// The atomic weight of an all-small game.
    pub(super) fn atomic_weight(&mut self, g: Link) -> Fallible<Link> {
        match self.node(g).nus() {
            Some(nus) => self.store.number(Dyadic::new(nus.ups, 1)?),
            None => self.memoised(&self.store.atomic_weights, g, |work| work.weigh_options(g)),
        }
    }

    fn weigh_options(&mut self, g: Link) -> Fallible<Link> {
        let mut options = [Links::new(), Links::new()];
        for side in Side::BOTH {
            let two = self.store.number(side.view(Dyadic::from(-2)))?;
            for option in self.node(g).options(side) {
                let weight = self.atomic_weight(option)?;
                options[side as usize].push(self.sum(weight, two)?);
            }
        }
        let weight = self.game(options.each_mut().map(|list| &mut list[..]))?;
        if !self.node(weight).nus().is_some_and(|nus| nus.is_number() && nus.number.is_integer()) {
            return Ok(weight);
        }
        let held =
            self.representative_stars(&[g], u32::MAX)?.and_then(|stars| stars.last().copied());
        let remote = self.infinitesimal(0, held.expect("the effort is unlimited") + 1)?;
        for side in Side::BOTH {
            if self.no_better(side, remote, g)? {
                // The furthest integer that is as good for `side` as none of the opponent's options.
                let replies = options[!side as usize].iter().copied();
                let bound = side.view(self.store.best_stop(!side, replies).expect("not 0"));
                let integer = (bound.0 >> 2) & -ONE;
                return self.store.number(side.view(Dyadic::from_units(integer)?));
            }
        }
        self.store.number(Dyadic::ZERO)
    }
}
