//! Counts the order ideals of a family's open numbers, by their size.
//!
//! Two open numbers are related if they differ by a small member, and the gaps among them must be
//! closed downwards. A number that is related to no other open one is *free*. The search decides related
//! numbers until only free ones are left: with f of them and a gaps so far, the branch holds C(f, k)
//! ideals of a + k gaps. It ends sooner where what is left is [narrow](super::narrow), or may have only
//! two more gaps.
//!
//! It decides the least open number or the greatest, whichever is related to more. The greatest is
//! often better: as a gap it makes gaps of all below it, which soon passes the largest genus.

use super::narrow::{MOST_WIDTH, NarrowOrders, TERMS};
use super::{BINOMIALS, BOTH_ENDS, Counters, LAST_GAPS, MOST_COUNTED_FROBENIUS, NARROW_ORDERS};
use crate::bits::Bits;
use crate::game::Shortcuts;

/// More than the open numbers of any family.
const MOST_OPEN: usize = MOST_COUNTED_FROBENIUS as usize / 2 + 1;

/// The order of a family of multiplicity m: bit d of `upwards` says whether m + d is a member.
#[derive(Clone, Copy)]
struct Order<B> {
    multiplicity: u32,
    upwards: B,
    /// `upwards` reversed.
    downwards: B,
}

/// Some ideals of one family.
///
/// Related numbers lie at least m apart, so the open ones are held twice: number x is bit x of `lower`
/// and bit x − m of `upper`. Bit x of the one is then below bit y of the other if y − x is in `upwards`.
/// A number that has none above it may be missing from `lower`, and likewise for `upper`.
#[derive(Clone, Copy)]
struct Subproblem<B> {
    lower: B,
    upper: B,
    /// How many numbers are open, the free ones included.
    open: u32,
    gaps: u32,
}

pub(super) struct IdealCounter {
    most_gaps: u32,
    sets_free_aside: bool,
    takes_both_ends: bool,
    takes_last_gaps: bool,
    narrow: Option<NarrowOrders>,
    /// For each number a of gaps and f of free numbers, a polynomial that counts xᵃ(1 + x)ᶠ times.
    ends: Vec<[[u64; TERMS]; MOST_OPEN]>,
    later: Vec<Subproblem<u64>>,
    counters: Counters,
}

impl IdealCounter {
    pub(super) fn new(most_gaps: u32, shortcuts: Shortcuts) -> Self {
        let sets_free_aside = shortcuts.allows(BINOMIALS);
        Self {
            most_gaps,
            sets_free_aside,
            takes_both_ends: shortcuts.allows(BOTH_ENDS),
            takes_last_gaps: sets_free_aside && shortcuts.allows(LAST_GAPS),
            narrow: (sets_free_aside && shortcuts.allows(NARROW_ORDERS)).then(NarrowOrders::new),
            ends: vec![[[0; TERMS]; MOST_OPEN]; most_gaps as usize + 1],
            later: Vec::new(),
            counters: Counters::default(),
        }
    }

    /// Counts the family with these positive `members` and `open` numbers, which has `gaps` already.
    #[inline(always)]
    pub(super) fn add_family(&mut self, members: u128, open: u128, gaps: u32) {
        if gaps > self.most_gaps {
            return;
        }
        let multiplicity = members.trailing_zeros().min(127);
        let (upwards, upper, count) = (members >> multiplicity, open >> multiplicity, open.count());
        if let Ok(upper) = u64::try_from(upper) {
            let (upwards, multiplicity) = (upwards as u64, multiplicity.min(63));
            let order = Order { multiplicity, upwards, downwards: upwards.reverse_bits() };
            let mut later = std::mem::take(&mut self.later);
            self.search(
                order,
                Subproblem { lower: open as u64, upper, open: count, gaps },
                &mut later,
            );
            self.later = later;
        } else {
            let order = Order { multiplicity, upwards, downwards: upwards.reverse_bits() };
            self.search(
                order,
                Subproblem { lower: open, upper, open: count, gaps },
                &mut Vec::new(),
            );
        }
    }

    #[inline(always)]
    fn search<B: Bits>(
        &mut self,
        order: Order<B>,
        first: Subproblem<B>,
        later: &mut Vec<Subproblem<B>>,
    ) {
        let mut next = Some(first);
        while let Some(mut sub) = next {
            while self.decide(order, &mut sub, later) {}
            next = later.pop();
        }
    }

    /// Takes one number out of those related in `sub`, and leaves any other choice for it in `later`.
    /// If no more need be decided, counts the subproblem and returns false.
    #[inline(always)]
    fn decide<B: Bits>(
        &mut self,
        order: Order<B>,
        sub: &mut Subproblem<B>,
        later: &mut Vec<Subproblem<B>>,
    ) -> bool {
        let Subproblem { lower, upper, open, gaps } = *sub;
        let (least, greatest) = match lower.first().zip(upper.last()) {
            Some((least, greatest)) if least <= greatest && gaps < self.most_gaps => {
                (least, greatest)
            }
            _ if !self.sets_free_aside && gaps < self.most_gaps && open > 0 => {
                *sub = Subproblem { open: open - 1, ..*sub };
                later.push(Subproblem { gaps: gaps + 1, ..*sub });
                return true;
            }
            _ => {
                self.end(gaps, open)[0] += 1;
                return false;
            }
        };
        let width = greatest - least + 1;
        if width <= MOST_WIDTH.min(order.multiplicity)
            && let Some(narrow) = &mut self.narrow
        {
            let sets = [lower >> least, upper >> least, order.upwards];
            let [lower, upper, upwards] = sets.map(|set| set.word(0) & u64::below(width));
            let ideals = narrow.ideals(lower, upper, upwards);
            self.counters.unstored_uses[0] += 1;
            let sums = self.end(gaps, open - lower.count() - upper.count());
            *sums = std::array::from_fn(|term| sums[term] + u64::from(ideals[term]));
            return false;
        } else if self.most_gaps - gaps <= 2 && self.takes_last_gaps {
            self.counters.unstored_uses[1] += 1;
            self.add_last_gaps(order, *sub, greatest);
            return false;
        }
        let above = order.upwards << least & upper;
        let below = order.downwards >> (B::CAPACITY - 1 - greatest) & lower;
        if above.is_empty() {
            sub.lower = lower.without_first();
        } else if below.is_empty() {
            sub.upper = upper.without(greatest);
        } else if self.takes_both_ends && below.count() >= above.count() {
            self.counters.uses[1] += 1;
            (sub.upper, sub.open) = (upper.without(greatest), open - 1);
            let (gaps, open) = (gaps + 1 + below.count(), sub.open - below.count());
            if gaps <= self.most_gaps {
                let upper = sub.upper & !(below >> order.multiplicity);
                later.push(Subproblem { lower: lower & !below, upper, open, gaps });
            }
        } else {
            (sub.lower, sub.open, sub.gaps) = (lower.without_first(), open - 1, gaps + 1);
            let (lower, open) =
                (sub.lower & !(above << order.multiplicity), sub.open - above.count());
            later.push(Subproblem { lower, upper: upper & !above, open, gaps });
        }
        true
    }

    /// An ideal of up to two numbers has only minimal ones, or is a number with the only one below it.
    #[inline(always)]
    fn add_last_gaps<B: Bits>(&mut self, order: Order<B>, sub: Subproblem<B>, greatest: u32) {
        let (mut once, mut twice) = (B::EMPTY, B::EMPTY);
        for number in (sub.lower & B::below(greatest + 1)).ones() {
            twice |= once & order.upwards << number;
            once |= order.upwards << number;
        }
        let sums = self.end(sub.gaps, sub.open - (sub.upper & once).count());
        sums[0] += 1;
        sums[2] += u64::from((sub.upper & once & !twice).count());
    }

    /// The sums for a branch that ends with so many `gaps` and `free` numbers.
    #[inline(always)]
    fn end(&mut self, gaps: u32, free: u32) -> &mut [u64; TERMS] {
        self.counters.states += 1;
        self.counters.uses[0] += if self.sets_free_aside { free.into() } else { 0 };
        &mut self.ends[gaps as usize][free as usize]
    }

    /// How many of the ideals since the last call have each number of gaps, and what they cost.
    pub(super) fn take(&mut self) -> (Vec<u128>, Counters) {
        let mut counts = vec![0_u128; self.ends.len()];
        // Horner's rule in 1 + x.
        for free in (0..MOST_OPEN).rev() {
            for gaps in (1..counts.len()).rev() {
                counts[gaps] += counts[gaps - 1];
            }
            for (gaps, ends) in
                self.ends.iter_mut().enumerate().filter(|(_, ends)| ends[free][0] > 0)
            {
                counts[gaps..]
                    .iter_mut()
                    .zip(std::mem::take(&mut ends[free]))
                    .for_each(|(sum, more)| *sum += u128::from(more));
            }
        }
        (counts, std::mem::take(&mut self.counters))
    }
}
