//! What the notation of Sylver Coinage means in the fields of rows.

use super::Position;
use crate::report::{Cell, Kind};

/// A position as its minimal generators, however it is generated.
pub(super) fn generators() -> Kind {
    let respell = |text: &str| {
        Ok(Cell::list(text.parse::<Position>()?.generators().iter().copied()).for_people())
    };
    Kind::notation("generators, such as '4 6 9'", respell).listing(Kind::number())
}
