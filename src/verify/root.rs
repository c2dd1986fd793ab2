//! The exact position that a certificate is about.

use std::fmt::{Display, Write};

use crate::game::certificate::escaped;

/// A game and its root position, in full. Two are equal only if they are the same position.
///
/// ```
/// use lastmove::games::geography::{Graph, Rule};
/// use lastmove::{input::Lines, verify};
///
/// let text = "lastmove certificate 1\ngame geography\nrule edge\nvertices 0 1 2\n\
///             edges 2-1 0-1\nstarts 0\n";
/// let verdict = verify::check(Lines::new(text.as_bytes(), "proof"), |_| Ok(()))?;
///
/// let graph = Graph::undirected(3, [(0, 1), (1, 2)])?;
/// let labels = (0..graph.vertex_count()).map(|vertex| graph.label(vertex));
/// let root = verify::ExactPosition::geography(Rule::Edge, labels, graph.is_directed(), graph.edges(), &[0]);
/// assert_eq!(verdict.root, Some(root));
/// assert!(!verdict.is_valid(), "the position is right, but there is no proof");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExactPosition(
    /// A certificate's lines from `game` up to `outcome`, with the edges in a fixed order.
    String,
);

impl ExactPosition {
    /// The Sylver position with these minimal generators, ascending.
    pub fn sylver(generators: &[impl Display]) -> Self {
        Self::of("sylver").line("position", generators)
    }

    /// A graph under the `edge` or `vertex` rule. Its vertices are numbered in the order of `labels`.
    pub fn geography(
        rule: impl Display,
        labels: impl IntoIterator<Item: AsRef<str>>,
        is_directed: bool,
        edges: impl IntoIterator<Item = (usize, usize)>,
        starts: &[usize],
    ) -> Self {
        let words = labels.into_iter().map(|label| escaped(label.as_ref()));
        Self::graph(rule, words, is_directed, edges.into_iter().collect(), starts)
    }

    /// The same, with the labels as a certificate writes them.
    pub(super) fn graph(
        rule: impl Display,
        words: impl IntoIterator<Item: Display>,
        is_directed: bool,
        mut edges: Vec<(usize, usize)>,
        starts: &[usize],
    ) -> Self {
        edges.iter_mut().filter(|(a, b)| !is_directed && a > b).for_each(|e| *e = (e.1, e.0));
        edges.sort_unstable();
        let edges = edges.iter().map(|(a, b)| format!("{a}-{b}"));
        let root = Self::of("geography").line("rule", [rule]).line("vertices", words);
        root.line(if is_directed { "arcs" } else { "edges" }, edges).line("starts", starts)
    }

    /// A grid such as `..#|...`, with `left`, `right` or, for `None`, either player to start.
    pub fn domineering(grid: impl Display, first: Option<impl Display>) -> Self {
        let first = first.map_or("either".to_owned(), |player| player.to_string());
        Self::of("domineering").line("position", [grid]).line("first", [first])
    }

    /// A name for the position in 32 hexadecimal digits, the same in every release.
    pub fn digest(&self) -> String {
        format!("{:032x}", xxhash_rust::xxh3::xxh3_128(self.0.as_bytes()))
    }

    /// The heading of the first line that `other` does not share.
    pub(super) fn difference(&self, other: &Self) -> Option<&str> {
        let mut others = other.0.lines();
        let line = self.0.lines().find(|&line| others.next() != Some(line));
        line.and_then(|line| line.split(' ').next())
    }

    pub(super) fn of(game: &str) -> Self {
        Self(format!("game {game}\n"))
    }

    pub(super) fn line(mut self, heading: &str, words: impl IntoIterator<Item: Display>) -> Self {
        self.0.push_str(heading);
        words.into_iter().for_each(|word| _ = write!(self.0, " {word}"));
        Self(self.0 + "\n")
    }
}
