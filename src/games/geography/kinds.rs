//! What the notations of geography mean in the fields of rows.

use super::Graph;
use super::isomorphism::are_isomorphic;
use crate::game::Outcome;
use crate::report::Kind;
use crate::run::Run;

/// A graph, up to isomorphism.
pub(super) fn graph(run: &Run) -> Kind {
    let (run, respell) = (run.clone(), |text: &str| Ok(text.parse::<Graph>()?.to_string()));
    Kind::notation("a graph in graph6, sparse6 or digraph6", respell)
        .with_equality(move |one, other| are_isomorphic([&one.parse()?, &other.parse()?], &run))
}

/// Who wins from a start.
pub(super) fn winner() -> Kind {
    Kind::words([Outcome::N, Outcome::P])
}
