//! A comment above the edges that says what kind of graph they make, as KONECT and SNAP write it.

use crate::games::geography::formats::{Format, ReadOptions, words};
use crate::{Error, Result};

/// Refuses a `comment` that declares a graph which `options` would not read as it is meant.
pub(super) fn check(comment: &str, options: ReadOptions) -> Result<()> {
    let text = comment.to_lowercase();
    let bare = words(&text).map(|word| word.trim_matches(['#', '%', ':', '=', '.']));
    let opening = Vec::from_iter(bare.filter(|word| !word.is_empty()).take(2));
    match opening[..] {
        ["asym", ..] | ["directed"] | ["directed", "graph" | "multigraph" | "network" | "true"] => {
            options.check_arc("this comment says that the graph is directed")
        }
        ["bip", ..] if options.format != Some(Format::EdgeList) => Err(Error::input(
            "this comment says that the graph is bipartite, with each side numbered from 1: give \
             the two columns different labels, as `a1 b1`, and delete it. If equal labels are one \
             vertex, say `--input-format edge-list`",
        )),
        _ => Ok(()),
    }
}
