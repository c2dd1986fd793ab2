//! The values of regions, and of any set of cells.

use super::search::ValueSearch;
use super::shortcuts::{BRIDGES, GIFT_HORSES, LINES, SYMMETRY};
use super::table::Query;
use crate::Result;
use crate::games::domineering::Player;
use crate::games::domineering::regions::{CellSet, Cropped};
use crate::values::Value;

impl ValueSearch<'_> {
    /// The value of any set of cells.
    #[inline]
    pub(crate) fn total(&mut self, cells: &CellSet) -> Result<Value> {
        let mut total = Value::ZERO;
        cells.each_region(|region| {
            let value = self.region(region)?;
            total = self.values.sum(total, value)?;
            Ok(())
        })?;
        Ok(total)
    }

    /// The value of a region.
    #[inline]
    pub(super) fn region(&mut self, region: CellSet) -> Result<Value> {
        let CellSet::Packed(packed) = region else { return self.look_up(region) };
        if let Some(value) = self.recent.get(packed) {
            self.counters.hits += 1;
            return Ok(value);
        }
        self.look_up(region).inspect(|&value| self.recent.insert(packed, value))
    }

    /// The value of a region, from the shared table if it is there.
    fn look_up(&mut self, region: CellSet) -> Result<Value> {
        if let Some(owner) = region.owner().filter(|_| self.allows(LINES)) {
            self.count(LINES);
            let moves = i64::from(region.size() / 2);
            return self.values.integer(if owner == Player::Left { moves } else { -moves });
        }
        let (key, transposed) = self.key(region);
        let value = match self.evaluator.table.value(&key) {
            Some(value) => {
                self.counters.hits += 1;
                value
            }
            None => self.compute_and_store(key)?,
        };
        if transposed { self.values.negative(value) } else { Ok(value) }
    }

    /// The value of a region of a census, given in its canonical image, and then of its twin.
    ///
    /// It is stored only if it is `needed` for larger ones: a move takes two cells, so the last two
    /// sizes, which hold nine tenths of all regions, take no memory.
    pub(crate) fn census_regions(
        &mut self,
        region: Cropped,
        needed: bool,
    ) -> Result<impl Iterator<Item = (Cropped, Value)> + Clone + use<>> {
        let key = CellSet::Packed(region.packed);
        let value = if needed && self.allows(SYMMETRY) {
            self.compute_and_store(key)?
        } else {
            self.compute(&key)?
        };
        let negative = self.values.negative(value)?;
        Ok(std::iter::once((region, value)).chain(region.twin().map(|twin| (twin, negative))))
    }

    pub(super) fn compute_and_store(&mut self, key: CellSet) -> Result<Value> {
        let value = self.compute(&key)?;
        self.evaluator.table.store_value(key, value)?;
        Ok(value)
    }

    fn compute(&mut self, region: &CellSet) -> Result<Value> {
        self.counters.valued += 1;
        self.descend(region, |search| {
            if let Some((arm, rest)) = search.cut_at_bridge(region, u32::MAX)? {
                let rest = search.region(rest)?;
                search.values.sum(arm, rest)
            } else if search.is_searched(region) {
                search.by_relevant_options(region)
            } else {
                search.by_all_options(region)
            }
        })
    }

    /// Whether comparing a region with a value is likely to cost less than valuing it.
    #[inline]
    pub(super) fn is_searched(&self, region: &CellSet) -> bool {
        region.size() > self.evaluator.small_cells
            && self.allows(GIFT_HORSES)
            && !region.is_long_snake()
    }

    /// The value of an arm of at most `most_cells`, and a smaller region, that add up to `region`.
    ///
    /// Say a cell joins arms A and B on opposite sides of it. Cutting it off A can only hurt the
    /// player along that line, and giving each arm a copy of it can only help, so the region lies
    /// between A + B⁺ and A⁺ + B⁺. If A⁺ = A, it is A + B⁺.
    pub(super) fn cut_at_bridge(
        &mut self,
        region: &CellSet,
        most_cells: u32,
    ) -> Result<Option<(Value, CellSet)>> {
        if !self.allows(BRIDGES) {
            return Ok(None);
        }
        for place in region.corridor_ends() {
            let Some([arm, longer_arm, rest]) = region.bridge(place) else { continue };
            if (2..=most_cells).contains(&arm.size()) {
                let value = self.region(arm)?;
                if value == self.region(longer_arm)? {
                    self.count(BRIDGES);
                    return Ok(Some((value, rest)));
                }
            }
        }
        Ok(None)
    }

    fn by_all_options(&mut self, region: &CellSet) -> Result<Value> {
        let mut options = [Vec::new(), Vec::new()];
        for (player, options) in Player::BOTH.into_iter().zip(&mut options) {
            let places = self.places(region, player);
            options.reserve(places.len());
            for place in places {
                options.push(self.total(&region.after(player, place))?);
            }
        }
        self.values.from_options(&options[0], &options[1])
    }

    /// Values only the options that change the value.
    ///
    /// Let H be the game of the options valued so far. By the gift horse principle, H keeps its
    /// value when Left gains options that are not ≥ H and Right gains options that are not ≤ H. So
    /// once every other option is of that kind, H is the region. To show that of an option takes
    /// one winning line, where its value would take its whole tree.
    fn by_relevant_options(&mut self, region: &CellSet) -> Result<Value> {
        let mut unvalued = Player::BOTH.map(|player| self.ranked_places(region, player));
        let mut options = [Vec::new(), Vec::new()];
        let mut value = Value::ZERO;
        // A player's new option makes H better for that player, whose gift horses stay so.
        let mut gift_horses = [0, 0];
        for player in Player::BOTH.into_iter().cycle() {
            let (own, other) = (player as usize, player.opponent() as usize);
            if gift_horses == unvalued.each_ref().map(Vec::len) {
                break;
            }
            let query = Query { mover: player.opponent(), beside: self.values.negative(value)? };
            let is_relevant =
                |search: &mut Self, place| Ok(!search.wins(&region.after(player, place), query)?);
            match self.first_passing(region, &unvalued[own][gift_horses[own]..], &is_relevant)? {
                None => gift_horses[own] = unvalued[own].len(),
                Some(index) => {
                    gift_horses[own] += index;
                    gift_horses[other] = 0;
                    let place = unvalued[own].remove(gift_horses[own]);
                    options[own].push(self.total(&region.after(player, place))?);
                    value = self.values.from_options(&options[0], &options[1])?;
                }
            }
        }
        self.counters.cutoffs.add(GIFT_HORSES, gift_horses.iter().sum::<usize>() as u64);
        Ok(value)
    }
}
