//! Released paths of items that live in other modules. Nothing in the crate uses them.

#[doc(no_inline)]
pub use crate::{
    game::{Cutoffs, Game, Outcome, Shortcut, Shortcuts},
    report::Condition,
    study::{By, Findings, Root, Study},
};
