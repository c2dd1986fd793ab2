//! What solving is in every game.

pub(crate) mod certificate;
