//! Adjacency lists: a line for each vertex, such as `1: 2 3`, with each edge listed from both ends.
//!
//! A file may hold many graphs. House of Graphs leaves a blank line between them, and nauty's
//! `listg` puts a heading over each. networkx writes no colon, so its lists pass for edge lists
//! unless the format is named.

use std::borrow::Cow;
use std::iter;

use super::labels::Labels;
use super::pairs::{directed, push_pair};
use super::{ReadOptions, is_comment, is_digits, is_gap};
use crate::games::geography::Graph;
use crate::input::{DELIMITERS, Line, Lines, split_line};
use crate::{Error, Result};

/// The vertex and the text of its neighbours, if `line` has the shape of `1: 2 3`.
///
/// A colon that is part of a label, as in `12:30,13:45`, does not count.
pub(super) fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_end_matches(is_gap);
    let (vertex, rest) = line.split_once(':')?;
    let is_apart = rest.is_empty() || rest.starts_with(is_gap) || is_digits(vertex);
    let vertex = vertex.trim_end();
    // What comes before the colon in `1 2 {'weight': 3}` or `1 2 # note: x` is no label.
    let is_label =
        !vertex.is_empty() && !vertex.contains(DELIMITERS) && !vertex.contains(['{', '#']);
    (is_apart && is_label && !rest.contains(':')).then_some((vertex, rest))
}

/// The number of vertices, if `line` is a heading of `listg` such as `Graph 1, order 4.`
pub(super) fn order_in_heading(line: &str) -> Option<usize> {
    let (number, order) = line.strip_prefix("Graph ")?.split_once(", order ")?;
    order.strip_suffix('.')?.parse().ok().filter(|_| is_digits(number))
}

/// The graphs of `lines`, each with its first line. Nothing follows a line that cannot be read.
pub(super) fn read<'a>(
    lines: Lines<'a>,
    options: ReadOptions,
) -> impl Iterator<Item = (Option<usize>, Result<Graph>)> + Send + 'a {
    let mut unread = Some(lines);
    iter::from_fn(move || {
        let mut lines = unread.take()?;
        match next_lists(&mut lines).transpose()? {
            Ok(lists) => {
                unread = Some(lines);
                let line = lists.first_line;
                Some((Some(line), lists.into_graph(options).map_err(|error| error.at_line(line))))
            }
            Err(error) => Some((None, Err(error))),
        }
    })
}

/// The lists of one graph.
#[derive(Default)]
struct Lists {
    first_line: usize,
    /// What the heading declares.
    order: Option<usize>,
    /// Whether the lines have colons, once there is one.
    has_colons: Option<bool>,
    labels: Labels,
    /// The line of each vertex, or 0 if it has none yet.
    lines: Vec<usize>,
    /// Under a heading, the vertex whose list has not reached its `;`.
    unfinished: Option<u32>,
    pairs: Vec<[u32; 2]>,
}

/// Reads up to a heading, or up to a blank line after which the first vertex comes again.
fn next_lists(lines: &mut Lines) -> Result<Option<Lists>> {
    let (mut graph, mut previous) = (None::<Lists>, 0);
    while let Some(line) = lines.next().transpose()? {
        if is_comment(&line.text) {
            continue;
        }
        let order = order_in_heading(&line.text);
        let starts_again = |lists: &Lists| {
            let vertex =
                split_at_colon(&line.text).and_then(|(label, _)| lists.labels.vertex(label));
            line.number > previous + 1 && vertex == Some(0)
        };
        if graph.as_ref().is_some_and(|lists| order.is_some() || starts_again(lists)) {
            lines.unread(iter::once(Ok(line)));
            break;
        }
        previous = line.number;
        let lists = graph.get_or_insert_with(|| Lists {
            first_line: line.number,
            order,
            ..Lists::default()
        });
        if order.is_none() {
            lists.push(&line).map_err(|error| line.place(error))?;
        }
    }
    Ok(graph)
}

/// The labels in a list, which may stand in brackets as Python prints them.
fn labels(list: &str) -> Result<Vec<Cow<'_, str>>> {
    let list = list.split_once(" # ").map_or(list, |(list, _)| list).trim_matches(is_gap);
    let inside = |&(open, close): &(char, char)| list.strip_prefix(open)?.strip_suffix(close);
    let list = [('[', ']'), ('{', '}'), ('(', ')')].iter().find_map(inside).unwrap_or(list);
    let is_outside_quotes =
        |mark: &char| list.split('"').step_by(2).any(|part| part.contains(*mark));
    let mut labels =
        split_line(list, DELIMITERS.into_iter().find(is_outside_quotes).unwrap_or(' '))?;
    labels.retain(|label| !label.is_empty());
    let is_marked = |label: &&Cow<str>| {
        label.contains(['(', ')', '[', ']', '{', '}', ':'])
            || !label.contains(char::is_alphanumeric)
    };
    match labels.iter().find(is_marked).filter(|_| !list.contains('"')) {
        Some(label) => Err(Error::input(format!(
            "`{label}` is no plain label: an adjacency list holds neighbours and nothing else"
        ))),
        None => Ok(labels),
    }
}

/// A label without the quotes that Python or JSON puts round it.
fn unquoted(label: &str) -> &str {
    let inside = |&quote: &char| label.strip_prefix(quote)?.strip_suffix(quote);
    ['"', '\''].iter().find_map(inside).unwrap_or(label)
}

impl Lists {
    fn push(&mut self, line: &Line) -> Result<()> {
        let split = split_at_colon(&line.text);
        let mut neighbours = labels(split.map_or(&line.text, |(_, rest)| rest))?.into_iter();
        let vertex = match (split, self.unfinished) {
            (None, Some(vertex)) => vertex,
            _ if *self.has_colons.get_or_insert(split.is_some()) != split.is_some() => {
                let cause = "this line has no `:` after a vertex, as others have: if it is a title \
                             or a note, put `#` before it";
                let lacking = if split.is_some() { self.lines[0] } else { line.number };
                return Err(Error::input(cause).at_line(lacking));
            }
            (Some((label, _)), _) => self.start_list(label, line.number)?,
            (None, None) => {
                let label = neighbours.next().ok_or_else(|| Error::input("a vertex is missing"))?;
                self.start_list(&label, line.number)?
            }
        };
        self.unfinished = (self.order.is_some() && !line.text.ends_with(';')).then_some(vertex);
        neighbours.try_for_each(|label| {
            push_pair(&mut self.pairs, [vertex, self.labels.add(unquoted(&label))?])
        })
    }

    fn start_list(&mut self, label: &str, line: usize) -> Result<u32> {
        let vertex = self.labels.add(unquoted(label))?;
        self.lines.resize(self.labels.count(), 0);
        match std::mem::replace(&mut self.lines[vertex as usize], line) {
            0 => Ok(vertex),
            earlier => Err(Error::input(format!(
                "`{label}` has a list on line {earlier} already: join the two, or leave a blank \
                 line between two graphs"
            ))),
        }
    }

    fn into_graph(self, options: ReadOptions) -> Result<Graph> {
        let Self { order, labels, lines, pairs, .. } = self;
        if let Some(order) = order.filter(|&order| order != labels.count()) {
            let found = labels.count();
            return Err(Error::input(format!(
                "this line declares {order} vertices, but {found} follow"
            )));
        }
        // The pairs of one vertex are together.
        let mut loops = pairs.iter().filter(|[a, b]| a == b).map(|&[vertex, _]| vertex);
        let mut latest = None;
        if options.leaves_pairs_open()
            && let Some(vertex) = loops.find(|&vertex| latest.replace(vertex) == Some(vertex))
        {
            let cause = "a vertex that lists itself twice may have one loop or two: say `--simple` \
                         for one, or `--multigraph` for two";
            return Err(Error::input(cause).at_line(lines[vertex as usize]));
        }
        let edges = options.edges_from_both_ends(pairs, |[vertex, neighbour]| {
            let (a, b) = (labels.of(vertex), labels.of(neighbour));
            directed(&format!("in this adjacency list `{a}` has `{b}`, but `{b}` lacks `{a}`"))
                .at_line(lines[vertex as usize])
        })?;
        labels.into_graph(edges, &[], options)
    }
}
