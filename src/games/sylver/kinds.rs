//! What the notation of Sylver Coinage means in the fields of rows.

use super::Position;
use crate::Error;
use crate::report::{Cell, Kind};

/// A position as its minimal generators, however it is generated. Censuses and studies list only
/// positions with finitely many gaps, and at least one.
pub(super) fn generators() -> Kind {
    let respell = |text: &str| {
        let position: Position = text.parse()?;
        if position.gcd() > 1 {
            return Err(Error::input(format!("the gcd is {}, and must be 1", position.gcd())));
        } else if position.is_finished() {
            return Err(Error::input("with 1 the game is over"));
        }
        Ok(Cell::list(position.generators().iter().copied()).for_people())
    };
    Kind::notation("generators, such as '4 6 9'", respell).listing(Kind::number())
}
