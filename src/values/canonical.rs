//! From options to the canonical form.
//!
//! The stops come first: they show whether the game is a number, and remove the options that are
//! sure to reverse out. Then dominated options go, reversible ones are bypassed, and what is left
//! is interned.

use std::cmp::Reverse;

use ahash::AHashMap;
use smallvec::SmallVec;

use super::node::{Link, Links, NUS};
use super::nus::Nus;
use super::side::Side::{self, Left, Right};
use super::stop::{is_exact, simplest_between};
use super::store::best_key;
use super::work::{ANTICHAINS, Fallible, STOPS, Work};

/// Comparisons with a form are memoised only once it has had this many.
const UNCACHED_COMPARISONS: u32 = 256;

/// A game that is no number, on its way to canonical form. Its options change, and its value stays.
struct DraftForm {
    options: [Links; 2],
    stops: Link,
    comparisons: u32,
    known: Option<AHashMap<(Side, Link), bool>>,
}

impl Work<'_> {
    /// The value of the game with these options.
    pub(super) fn game(&mut self, options: [&mut [Link]; 2]) -> Fallible<Link> {
        let [left, right] = options;
        // With the best stops first, most options fall to the first that they meet.
        left.sort_unstable_by_key(|option| Reverse((option.key(Right), option.key(Left))));
        right.sort_unstable_by_key(|option| (option.key(Left), option.key(Right)));
        self.game_of_antichains([left.chunks(1), right.chunks(1)])
    }

    /// The value of the game whose options come in lists, none of which holds a comparable pair.
    #[inline]
    pub(super) fn game_of_antichains<'l>(
        &mut self,
        lists: [impl Iterator<Item = &'l [Link]> + Clone; 2],
    ) -> Fallible<Link> {
        let all = |side: Side| lists[side as usize].clone().flatten().copied();
        let keys = [best_key(Left, all(Left)), best_key(Right, all(Right))];
        if !(keys[0] >= keys[1] && is_exact(keys[0]) && is_exact(keys[1])) {
            // The game is a number exactly when one fits between what the players can reach.
            let [low, high] = Side::BOTH.map(|side| self.store.best_stop(side, all(side)));
            if low.zip(high).is_none_or(|(low, high)| low < high) {
                return self.store.number(simplest_between(low, high)?);
            }
        }
        let options = [Links::new(), Links::new()];
        let mut form =
            DraftForm { options, stops: Link::unstored(keys), comparisons: 0, known: None };
        for list in lists[0].clone() {
            self.admit(&mut form, Left, list.iter().copied())?;
        }
        for list in lists[1].clone() {
            self.admit(&mut form, Right, list.iter().copied())?;
        }
        self.bypass_reversible(&mut form, Left)?;
        self.bypass_reversible(&mut form, Right)?;
        match self.closed_form(&form) {
            Some(nus) => self.store.nus(nus.within_limits()?),
            None => self.store.tree(&mut form.options),
        }
    }

    /// Adds an antichain to the options of `side`, which stay an antichain.
    #[inline(always)]
    fn admit(
        &mut self,
        form: &mut DraftForm,
        side: Side,
        newcomers: impl Iterator<Item = Link>,
    ) -> Fallible<()> {
        let kept = &mut form.options[side as usize];
        let mut rivals = kept.len();
        'newcomers: for newcomer in newcomers {
            // If the opponent's stop is better after this move than before it, a reply reverses the
            // move through a number, and so for each option that takes its place: none is left.
            if side.view(newcomer.key(!side)) < side.view(form.stops.key(!side)) {
                self.cutoffs.add(STOPS, 1);
                continue;
            }
            self.step()?;
            if !self.allows(ANTICHAINS) {
                rivals = kept.len();
            }
            self.cutoffs.add(ANTICHAINS, (kept.len() - rivals) as u64);
            let mut index = 0;
            while index < rivals {
                if self.no_better(side, newcomer, kept[index])? {
                    continue 'newcomers;
                } else if self.no_better(side, kept[index], newcomer)? {
                    kept.remove(index);
                    rivals -= 1;
                } else {
                    index += 1;
                }
            }
            kept.push(newcomer);
        }
        Ok(())
    }

    #[inline(always)]
    fn bypass_reversible(&mut self, form: &mut DraftForm, side: Side) -> Fallible<()> {
        // The options before `index` are not reversible, and stay so.
        let mut index = 0;
        while let Some(&option) = form.options[side as usize].get(index) {
            match self.reversing_reply(form, side, option)? {
                None => index += 1,
                Some(reply) => index = self.bypass(form, side, index, reply)?,
            }
        }
        Ok(())
    }

    /// Replaces the option at `index` by the options of `reply`, and counts what is left before it.
    ///
    /// A number offers none here: if it reverses a move, another move dominates its option.
    fn bypass(
        &mut self,
        form: &mut DraftForm,
        side: Side,
        index: usize,
        reply: Link,
    ) -> Fallible<usize> {
        let options = &mut form.options[side as usize];
        options.remove(index);
        let checked = Links::from_slice(&options[..index]);
        let replacements = self.options(self.node(reply), side)?;
        self.admit(form, side, replacements)?;
        // Those that are left of them keep their order.
        let (kept, mut checked) = (form.options[side as usize].iter(), checked.iter());
        Ok(kept.take_while(|&kept| checked.any(|option| option == kept)).count())
    }

    /// A reply to `option` that leaves `side` no better off than in `form`.
    #[inline(always)]
    fn reversing_reply(
        &mut self,
        form: &mut DraftForm,
        side: Side,
        option: Link,
    ) -> Fallible<Option<Link>> {
        let others = [&form.options[0][..], &form.options[1]];
        for reply in self.representative_options(self.node(option), !side, others)? {
            if self.no_better_than_form(form, side, reply)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// Whether `side` likes `g` no better than `form`.
    #[inline(always)]
    fn no_better_than_form(&mut self, form: &mut DraftForm, side: Side, g: Link) -> Fallible<bool> {
        let [low, high] = side.arrange([g, form.stops]);
        match low.le_by_stops(high) {
            Some(answer) => Ok(answer),
            None => self.no_better_by_options(form, side, g),
        }
    }

    fn no_better_by_options(
        &mut self,
        form: &mut DraftForm,
        side: Side,
        g: Link,
    ) -> Fallible<bool> {
        if let Some(&answer) = form.known.as_ref().and_then(|known| known.get(&(side, g))) {
            return Ok(answer);
        }
        let answer = !self.is_refuted_by_form(form, side, g)?
            && self.deeper(|work| work.reversing_reply(form, !side, g))?.is_none();
        form.comparisons = form.comparisons.saturating_add(1);
        if form.comparisons > UNCACHED_COMPARISONS {
            form.known.get_or_insert_default().insert((side, g), answer);
        }
        Ok(answer)
    }

    /// Whether the opponent of `side` has a move in `form` that leaves `side` no better off than `g`.
    #[inline(always)]
    fn is_refuted_by_form(&mut self, form: &DraftForm, side: Side, g: Link) -> Fallible<bool> {
        for &attack in &form.options[!side as usize] {
            if self.no_better(side, attack, g)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The closed form of a canonical `form`, if it has one.
    #[inline]
    fn closed_form(&self, form: &DraftForm) -> Option<Nus> {
        // The keys of x- and x+ differ by 2: beyond that the game is hot.
        let is_hot = i32::from(form.stops.key(Left)) - i32::from(form.stops.key(Right)) > 2;
        if is_hot || !form.options.iter().flatten().all(|&option| self.node(option).is(NUS)) {
            return None;
        }
        let [left, right] = form.options.each_ref().map(|options| {
            options.iter().filter_map(|&o| self.node(o).nus()).collect::<SmallVec<[Nus; 4]>>()
        });
        Nus::from_options([&left, &right])
    }
}
