//! Moves that a user names, and a whole game from a solved position.

use super::notation::generator;
use super::position::gcd;
use super::{Position, Question};
use crate::solve::{Line, Playable};
use crate::{Error, Result};

/// The loser names the largest gap only below this. Further out that would lead to a long game
/// among positions that a theorem has decided, and that no search can.
const SMALL_GAPS: u32 = 256;

/// Naming 1 leaves the position that is `Finished`.
impl Playable for Position {
    fn pass_turn(_: &mut Question, mv: &str) -> Result<()> {
        generator(mv).map(drop)
    }

    fn after<'a>(&self, _: &Question, mut moves: impl Iterator<Item = &'a str>) -> Result<Self> {
        moves.try_fold(self.clone(), |position, mv| match generator(mv)? {
            _ if position.is_finished() => Err(Error::input("the game is over: 1 has been named")),
            number if position.contains(number) => {
                Err(Error::input(format!("it is already a sum of {position}")))
            }
            number => position.play(number),
        })
    }
}

/// A game in which `reply` finds the winner's moves. It is asked only about positions of gcd 1.
pub(super) struct SylverLine<F> {
    pub(super) position: Position,
    pub(super) reply: F,
}

impl<F: FnMut(&Position) -> Result<Option<u32>>> Line for SylverLine<F> {
    type Move = u32;

    fn winning_move(&mut self) -> Result<Option<u32>> {
        (self.reply)(&self.position)
    }

    /// The largest gap, which removes no other. If that is not small, the least move that is coprime
    /// to the multiplicity, leaving aside 2 and 3, which answer each other.
    fn losing_move(&self) -> Option<u32> {
        let (position, largest) = (&self.position, self.position.frobenius());
        if largest.is_some_and(|gap| gap < SMALL_GAPS) {
            return largest.filter(|&gap| gap > 1);
        }
        position.gaps().find(|&gap| gap > 3 && gcd(gap, position.multiplicity()) == 1).or(largest)
    }

    fn play(&mut self, &number: &u32) -> Result<()> {
        self.position = self.position.play(number)?;
        Ok(())
    }
}
