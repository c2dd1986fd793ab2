//! What the notations of geography mean in the fields of rows.

use super::Graph;
use super::isomorphism::are_isomorphic;
use crate::game::Outcome;
use crate::report::Kind;
use crate::run::Run;

/// A graph, up to isomorphism.
pub(super) fn graph(run: &Run) -> Kind {
    let (run, respell) = (run.clone(), |text: &str| Ok(text.parse::<Graph>()?.to_string()));
    Kind::notation("a graph in graph6, sparse6 or digraph6", respell).with_equality(
        move |one, other| match graph6_weight(one).zip(graph6_weight(other)) {
            Some((ours, theirs)) if ours != theirs => Ok(false),
            _ => are_isomorphic([&one.parse()?, &other.parse()?], &run),
        },
    )
}

/// How many bits are set in a graph6 text, as this crate spells one. The vertices and the edges decide that,
/// so it tells most graphs apart before they are parsed.
fn graph6_weight(text: &str) -> Option<u32> {
    text.bytes().map(|byte| Some(byte.checked_sub(b'?')?.count_ones())).sum()
}

/// Who wins from a start.
pub(super) fn winner() -> Kind {
    Kind::words([Outcome::N, Outcome::P])
}
