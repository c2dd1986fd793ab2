//! The plain rules, on the set of gaps.

use std::marker::PhantomData;

use super::Position;
use super::position::is_ender;
use crate::bits::Bits;
use crate::game::Game;

/// Sylver Coinage with gcd 1, where a position is the set of its gaps, 1 included.
///
/// ```
/// use lastmove::games::sylver::Sylver;
/// use lastmove::game::Game;
///
/// let game = Sylver::<u64>::new();
/// let gaps = game.start(&"4 5".parse()?).expect("the largest gap is below 64");
/// assert_eq!(game.moves(&game.play(&gaps, 6)).collect::<Vec<_>>(), [2, 3, 7]);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Sylver<B>(PhantomData<B>);

impl<B: Bits> Sylver<B> {
    /// The rules for positions whose Frobenius number is below the capacity of `B`.
    pub const fn new() -> Self {
        Self(PhantomData)
    }

    /// The gaps of `position`, if it has a Frobenius number and that fits.
    pub fn start(&self, position: &Position) -> Option<B> {
        position.frobenius().filter(|&frobenius| frobenius < B::CAPACITY)?;
        Some(position.gaps().fold(B::EMPTY, B::with))
    }
}

impl<B: Bits> Game for Sylver<B> {
    type Position = B;
    type Move = u32;

    #[inline(always)]
    fn moves(&self, gaps: &B) -> impl Iterator<Item = u32> {
        gaps.without_first().ones()
    }

    /// Adding the members shifted by x, 2x, 4x, … in turn adds every multiple of x.
    #[inline(always)]
    fn play(&self, &gaps: &B, number: u32) -> B {
        let frobenius = gaps.last().unwrap_or(0);
        let (mut members, mut step) = (!gaps, number);
        while step <= frobenius {
            members |= members << step;
            step *= 2;
        }
        !members
    }

    #[inline(always)]
    fn is_struck(&self, gaps: &B) -> bool {
        gaps.last().is_some_and(|last| last > 1 && is_ender(last.into(), gaps.count().into()))
    }
}
