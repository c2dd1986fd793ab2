//! The semigroups of one Frobenius number F, as a tree of decisions.
//!
//! The numbers below F are decided in ascending order: gap, or member. A member brings its sums with
//! it, and forces F − s to be a gap for each member s. Every branch holds a semigroup.
//!
//! Once the numbers up to F/2 are decided the branch is a *family*. Two larger numbers sum to more
//! than F, so all that remains is an order on the open numbers: if x is a member, so is x + s for
//! each small member s. Taking all of them gives the family's one ender, of genus ⌊F/2⌋ + 1, and
//! each that is left out adds 1 to the genus.

use std::convert::Infallible;

use crate::bits::{Backend, Bits, resized};

/// The semigroups that agree with some decisions. Bit n of each set stands for the number n ≤ F.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch<B> {
    frobenius: u32,
    /// Closed under addition, with 0 and without F.
    members: B,
    /// F − s for each member s.
    mirror: B,
    /// Neither decided nor forced.
    open: B,
}

impl<B: Bits> Branch<B> {
    /// All semigroups with this Frobenius number, which is below the capacity of `B`.
    pub(super) fn root(frobenius: u32) -> Self {
        let open = B::below(frobenius).without(0);
        Self { frobenius, members: B::single(0), mirror: B::single(frobenius), open }
    }

    /// The part of a root whose least positive member is `least`, unless F would then be a member.
    pub(super) fn with_multiplicity(self, least: u32) -> Option<Self> {
        Self { open: self.open & !B::below(least), ..self }.with_member(least)
    }

    /// The least positive number that is a member in all its semigroups.
    #[inline(always)]
    pub(super) fn least_member(&self) -> u32 {
        self.members.without_first().first().unwrap_or(self.frobenius + 1)
    }

    /// How many numbers past F/2 are gaps in all its semigroups, though no small member forces that.
    /// There are any only if [the multiplicity](Self::with_multiplicity) is past F/2 too.
    #[inline(always)]
    pub(super) fn extra_gaps(&self) -> u32 {
        ((self.gaps() & !self.mirror) >> least_genus(self.frobenius)).count()
    }

    /// The same branch in sets of another width, which must hold F.
    pub(super) fn resized<C: Bits>(&self) -> Branch<C> {
        let [members, mirror, open] =
            [self.members, self.mirror, self.open].map(|set| resized(set).expect("F fits"));
        Branch { frobenius: self.frobenius, members, mirror, open }
    }

    #[inline(always)]
    pub(super) fn frobenius(&self) -> u32 {
        self.frobenius
    }

    #[inline(always)]
    pub(super) fn members(&self) -> B {
        self.members
    }

    #[inline(always)]
    pub(super) fn open(&self) -> B {
        self.open
    }

    /// The gaps that all its semigroups have.
    #[inline(always)]
    pub(super) fn gaps(&self) -> B {
        B::below(self.frobenius + 1) & !self.members & !self.open
    }

    /// How many numbers up to F/2 are open. A family has none.
    #[inline(always)]
    pub(super) fn open_small_numbers(&self) -> u32 {
        (self.open & B::below(least_genus(self.frobenius))).count()
    }

    /// The branch in which `number` is a member, unless F would then be one.
    #[inline(always)]
    fn with_member(mut self, number: u32) -> Option<Self> {
        let mut step = number;
        while step <= self.frobenius {
            self.members |= self.members << step;
            self.mirror |= self.mirror >> step;
            step *= 2;
        }
        self.members &= B::below(self.frobenius + 1);
        self.open &= !(self.members | self.mirror);
        (!self.members.contains(self.frobenius)).then_some(self)
    }

    /// Splits the branch until each part `is_small`, and visits the parts, gaps before members.
    #[inline(always)]
    pub(super) fn split<E>(
        self,
        is_small: impl Fn(&Self) -> bool,
        mut visit: impl FnMut(Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut later = vec![self];
        while let Some(mut branch) = later.pop() {
            while let Some(number) = branch.open.first().filter(|_| !is_small(&branch)) {
                if let Some(with_member) = branch.with_member(number) {
                    later.push(with_member);
                }
                branch.open = branch.open.without_first();
            }
            visit(branch)?;
        }
        Ok(())
    }

    /// The parts that [`Self::split`] visits.
    pub(super) fn parts(self, is_small: &dyn Fn(&Self) -> bool) -> Vec<Self> {
        let mut parts = Vec::new();
        _ = self.split(is_small, |part| {
            parts.push(part);
            Ok::<(), Infallible>(())
        });
        parts
    }

    /// Visits the families of the branch, in code that is compiled for `backend`.
    #[inline(always)]
    pub(super) fn each_family(
        self,
        backend: Backend,
        visit: impl FnMut(Self) -> crate::Result<()>,
    ) -> crate::Result<()> {
        backend.dispatch(
            #[inline(always)]
            || self.split(|branch| branch.open_small_numbers() == 0, visit),
        )
    }
}

/// The gaps of each ender with this Frobenius number, one for each family. Of two enders, the one
/// that holds the least number on which they differ comes first.
pub(crate) fn ender_gaps(frobenius: u32) -> impl Iterator<Item = u128> {
    let mut later = Vec::from_iter((frobenius > 0).then(|| Branch::<u128>::root(frobenius)));
    std::iter::from_fn(move || {
        let mut branch = later.pop()?;
        while let Some(number) = branch.open.first().filter(|&n| n < least_genus(frobenius)) {
            branch.open = branch.open.without_first();
            if let Some(with_member) = branch.with_member(number) {
                later.push(std::mem::replace(&mut branch, with_member));
            }
        }
        Some(branch.gaps())
    })
}

/// The genus of the enders with this Frobenius number. No semigroup that has it has fewer gaps.
#[inline(always)]
pub(super) fn least_genus(frobenius: u32) -> u32 {
    frobenius / 2 + 1
}
