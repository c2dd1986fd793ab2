//! Thermographs: the stops of a game as a growing tax on each move cools it.

use std::sync::Arc;

use ahash::AHashMap;

use super::dyadic::{self, Dyadic, ONE};
use super::node::{Link, Links};
use super::side::Side;
use super::work::{Fallible, Work};
use crate::{Error, Result};

/// The two stops of a game cooled by t, for every t ≥ 0.
///
/// ```
/// use lastmove::run::Run;
/// use lastmove::values::{Dyadic, Values};
///
/// let values = Values::new(&Run::new());
/// let thermograph = values.thermograph(values.parse("{4|0}")?)?;
/// assert_eq!(thermograph.temperature(), Dyadic::from(2));
/// assert_eq!(thermograph.stops_at(Dyadic::from(1))?, (Dyadic::from(3), Dyadic::from(1)));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    walls: [Wall; 2],
    temperature: Dyadic,
    mean: Dyadic,
}

impl Thermograph {
    /// The tax at which the walls meet. A number with denominator d has temperature −1/d.
    pub fn temperature(&self) -> Dyadic {
        self.temperature
    }

    /// The number at which the walls meet.
    pub fn mean(&self) -> Dyadic {
        self.mean
    }

    /// The left and the right stop of the game cooled by `tax`.
    ///
    /// # Errors
    /// If `tax` is negative, or a stop overflows.
    pub fn stops_at(&self, tax: Dyadic) -> Result<(Dyadic, Dyadic)> {
        let tax = checked_tax(tax)?.0;
        let stop = |side: Side| Dyadic::from_units(side.view(self.walls[side as usize].at(tax)));
        Ok((stop(Side::Left)?, stop(Side::Right)?))
    }

    /// The taxes at which a wall starts or bends, in increasing order. Between them both are straight.
    ///
    /// # Errors
    /// If one overflows.
    pub fn corners(&self) -> Result<Vec<Dyadic>> {
        self.walls[0].taxes_with(&self.walls[1]).into_iter().map(Dyadic::from_units).collect()
    }

    fn mast(mean: Dyadic, temperature: Dyadic) -> Self {
        let walls = Side::BOTH.map(|side| Wall(vec![(0, side.view(mean.0))]));
        Self { walls, temperature, mean }
    }

    /// The thermograph of a game, from the wall that the opponent gets after each player's best move.
    fn from_replies(replies: [Wall; 2]) -> Result<Self> {
        // Each player pays the tax and gets what the reply leaves; the gap is the sum of the two.
        let scaffold = |side: Side, tax| -replies[side as usize].at(tax) - tax;
        let gap = |tax| scaffold(Side::Left, tax) + scaffold(Side::Right, tax);
        let taxes = replies[0].taxes_with(&replies[1]);
        let temperature = match taxes.iter().rev().find(|&&tax| gap(tax) > 0) {
            None => 0,
            Some(&open) => {
                let slope = gap(open) - gap(open + 1);
                if gap(open) % slope != 0 {
                    return Err(dyadic::too_fine());
                }
                open + gap(open) / slope
            }
        };
        let walls = Side::BOTH.map(|side| {
            let below = taxes.iter().copied().take_while(|&tax| tax < temperature);
            Wall::through(below.chain([temperature]).map(|tax| (tax, scaffold(side, tax))))
        });
        let mean = Dyadic::from_units(scaffold(Side::Left, temperature))?;
        Ok(Self { walls, temperature: Dyadic::from_units(temperature)?, mean })
    }

    fn bytes(&self) -> u64 {
        let corners = self.walls.iter().map(|wall| wall.0.capacity() * size_of::<(i128, i128)>());
        (2 * size_of::<Self>() + corners.sum::<usize>()) as u64
    }
}

fn checked_tax(tax: Dyadic) -> Result<Dyadic> {
    if tax < Dyadic::ZERO {
        return Err(Error::input(format!("cannot cool by {tax}: the tax must not be negative")));
    }
    Ok(tax)
}

/// What a player gets by starting, as that player sees it, against the tax.
///
/// The corners are (tax, gain) in units, from a tax of 0. Between corners the gain stays or falls
/// as fast as the tax rises, and after the last it stays.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Wall(Vec<(i128, i128)>);

impl Wall {
    /// The wall through `points`, with no corner at which it does not bend.
    fn through(points: impl Iterator<Item = (i128, i128)>) -> Self {
        let mut corners: Vec<(i128, i128)> = Vec::new();
        for point in points {
            if matches!(corners[..], [.., a, b] if (a.1 == b.1) == (b.1 == point.1)) {
                corners.pop();
            }
            corners.push(point);
        }
        if matches!(corners[..], [.., a, b] if a.1 == b.1) {
            corners.pop();
        }
        corners.shrink_to_fit();
        Self(corners)
    }

    fn at(&self, tax: i128) -> i128 {
        let next = self.0.partition_point(|corner| corner.0 <= tax);
        let (from, gain) = self.0[next - 1];
        self.0.get(next).map_or(gain, |&(_, floor)| floor.max(gain - (tax - from)))
    }

    /// The taxes at the corners of either wall.
    fn taxes_with(&self, other: &Self) -> Vec<i128> {
        let mut taxes: Vec<i128> = self.0.iter().chain(&other.0).map(|corner| corner.0).collect();
        taxes.sort_unstable();
        taxes.dedup();
        taxes
    }

    /// The lesser of two walls at each tax.
    fn least(&self, other: &Self) -> Self {
        let lead = |tax| self.at(tax) - other.at(tax);
        let mut taxes: Vec<i128> = Vec::new();
        for tax in self.taxes_with(other) {
            let crossed =
                taxes.last().filter(|&&last| lead(last).signum() * lead(tax).signum() < 0);
            taxes.extend(crossed.map(|&last| last + lead(last).abs()));
            taxes.push(tax);
        }
        Self::through(taxes.into_iter().map(|tax| (tax, self.at(tax).min(other.at(tax)))))
    }
}

impl Work<'_> {
    pub(super) fn thermograph(&mut self, g: Link) -> Fallible<Arc<Thermograph>> {
        self.memoised(&self.store.thermographs, g, |work| {
            let thermograph = work.new_thermograph(g)?;
            work.store.memory.grow(thermograph.bytes()).map_err(Error::from)?;
            Ok(Arc::new(thermograph))
        })
    }

    pub(super) fn new_thermograph(&mut self, g: Link) -> Fallible<Thermograph> {
        let node = self.node(g);
        if let Some(nus) = node.nus().filter(|nus| nus.is_number()) {
            let temperature = Dyadic(-ONE / i128::from(nus.number.denominator()));
            return Ok(Thermograph::mast(nus.number, temperature));
        }
        let [left, right] = Side::BOTH.map(|side| self.store.stop(g, side).number());
        if left == right {
            return Ok(Thermograph::mast(left, Dyadic::ZERO));
        }
        let mut reply_to = |side: Side| -> Fallible<Wall> {
            let mut least: Option<Wall> = None;
            for option in node.options(side) {
                let wall = &self.thermograph(option)?.walls[!side as usize];
                least = Some(least.map_or_else(|| wall.clone(), |least| least.least(wall)));
            }
            Ok(least.expect("both players can move in a hot game"))
        };
        Ok(Thermograph::from_replies([reply_to(Side::Left)?, reply_to(Side::Right)?])?)
    }

    pub(super) fn cool(&mut self, g: Link, tax: Dyadic) -> Fallible<Link> {
        if checked_tax(tax)? == Dyadic::ZERO {
            return Ok(g);
        }
        self.cool_memoised(g, tax, &mut AHashMap::new())
    }

    fn cool_memoised(
        &mut self,
        g: Link,
        tax: Dyadic,
        cooled: &mut AHashMap<Link, Link>,
    ) -> Fallible<Link> {
        if let Some(&known) = cooled.get(&g) {
            return Ok(known);
        }
        let thermograph = self.thermograph(g)?;
        if tax > thermograph.temperature {
            return self.store.number(thermograph.mean);
        }
        let mut options = [Links::new(), Links::new()];
        for side in Side::BOTH {
            let paid = self.store.number(side.view(-tax))?;
            for option in self.node(g).options(side) {
                let option = self.deeper(|work| work.cool_memoised(option, tax, cooled))?;
                options[side as usize].push(self.sum(option, paid)?);
            }
        }
        let result = self.game(options.each_mut().map(|list| &mut list[..]))?;
        cooled.insert(g, result);
        Ok(result)
    }
}
