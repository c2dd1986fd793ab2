//! Edge lists: one graph, with the two labels of an edge on each line.
//!
//! Labels are names, never indices. The vertices are put in order at the end: those whose labels
//! are integers ascending, and then the others as they first appeared.

use ahash::AHashMap;

use super::edge_line::{Dialect, integer, is_words};
use super::{ReadOptions, is_comment};
use crate::games::geography::Graph;
use crate::games::geography::graph::{check_vertex_count, push_edge};
use crate::input::{Line, Lines};
use crate::{Error, Result};

/// How many lines may stand above a header as titles.
const MOST_TITLES: usize = 5;

/// Reads the rest of `lines` as one graph.
pub(super) fn read(mut lines: Lines, options: ReadOptions) -> Result<Graph> {
    let source = lines.source().to_owned();
    let (dialect, possible_header) = read_preamble(&mut lines)?;
    let mut list = EdgeList { dialect, ..EdgeList::default() };
    for line in lines {
        let line = line?;
        if !is_comment(&line.text) {
            list.push(&line).map_err(|error| line.locate(error, &source))?;
        }
    }
    // A first line of words is a header if it alone has labels that are not integers.
    let is_numbered =
        !list.edges.is_empty() && list.numbers.keys().all(|label| integer(label).is_some());
    if let Some(line) = possible_header.filter(|_| !is_numbered) {
        list.dialect = Dialect::default();
        list.push(&line).map_err(|error| line.locate(error, &source))?;
        list.edges.rotate_right(1);
    }
    list.into_graph(options).map_err(|error| error.in_source(source))
}

/// Reads a header that names the columns, with any titles above it. Failing that, it holds back a
/// first line of words, which may be a header or an edge.
fn read_preamble(lines: &mut Lines) -> Result<(Dialect, Option<Line>)> {
    let mut seen: Vec<Line> = Vec::new();
    while seen.len() <= MOST_TITLES {
        let Some(line) = lines.next().transpose()? else { break };
        if line.text.starts_with("%%MatrixMarket") {
            let cause = "Matrix Market files are not read: delete the banner and the line of sizes";
            return Err(line.locate(Error::input(cause), lines.source()));
        } else if is_comment(&line.text) {
            continue;
        }
        if let Some(dialect) = Dialect::of_header(&line)
            && seen.iter().all(|above| dialect.is_title(above))
        {
            return Ok((dialect, None));
        }
        seen.push(line);
    }
    let possible_header = seen.first().is_some_and(is_words).then(|| seen.remove(0));
    lines.unread(seen.into_iter().map(Ok));
    Ok((possible_header.as_ref().map(Dialect::after).unwrap_or_default(), possible_header))
}

/// The edges read so far.
#[derive(Default)]
struct EdgeList {
    dialect: Dialect,
    /// The vertex of each label, numbered in the order of reading.
    numbers: AHashMap<Box<str>, u32>,
    edges: Vec<[u32; 2]>,
}

impl EdgeList {
    fn push(&mut self, line: &Line) -> Result<()> {
        let [tail, head] = self.dialect.labels(line)?;
        let (tail, head) = (self.number(&tail)?, self.number(&head)?);
        push_edge(&mut self.edges, tail, head)
    }

    fn number(&mut self, label: &str) -> Result<usize> {
        if let Some(&known) = self.numbers.get(label) {
            return Ok(known as usize);
        }
        let number = self.numbers.len();
        check_vertex_count(number as u64 + 1)?;
        self.numbers.insert(label.into(), number as u32);
        Ok(number)
    }

    /// Whether every edge but the loops comes exactly once in each direction.
    fn is_mirrored(&self) -> bool {
        let sorted = |way: fn([u32; 2]) -> [u32; 2]| {
            let mut arcs: Vec<_> =
                self.edges.iter().copied().map(way).filter(|[a, b]| a < b).collect();
            arcs.sort_unstable();
            arcs
        };
        if self.edges.iter().map(|[a, b]| a.cmp(b) as i64).sum::<i64>() != 0 {
            return false;
        }
        let forwards = sorted(|arc| arc);
        !forwards.is_empty()
            && forwards.is_sorted_by(|a, b| a < b)
            && forwards == sorted(|[a, b]| [b, a])
    }

    fn into_graph(self, options: ReadOptions) -> Result<Graph> {
        if self.edges.is_empty() {
            return Err(Error::input("the edge list has no edge"));
        }
        if !options.directed && options.repeats.is_none() && self.is_mirrored() {
            return Err(Error::input(
                "every edge comes once in each direction, which is ambiguous: say `--directed` for two arcs, \
                 `--simple` for one edge, or `--multigraph` for two parallel edges",
            ));
        }
        let Self { numbers, mut edges, .. } = self;
        let mut first_seen = vec![0; numbers.len()];
        for (place, &vertex) in edges.as_flattened().iter().enumerate().rev() {
            first_seen[vertex as usize] = place;
        }
        let mut vertices: Vec<(Box<str>, u32)> = numbers.into_iter().collect();
        vertices.sort_by_cached_key(|(label, vertex)| {
            (integer(label).unwrap_or(i128::MAX), first_seen[*vertex as usize])
        });
        check_spellings(&vertices)?;
        let mut renumbered = vec![0; vertices.len()];
        for (new, &(_, old)) in vertices.iter().enumerate() {
            renumbered[old as usize] = new as u32;
        }
        edges
            .as_flattened_mut()
            .iter_mut()
            .for_each(|vertex| *vertex = renumbered[*vertex as usize]);
        let labels = vertices.into_iter().map(|(label, _)| label).collect();
        let graph = Graph::assemble(options.directed, renumbered.len(), edges).labelled(labels);
        Ok(options.apply_repeats(graph))
    }
}

/// Refuses sorted labels among which one number is spelt in two ways, such as `2` and `2.0`.
/// Strings of digits such as `01` and `1` are distinct names.
fn check_spellings(vertices: &[(Box<str>, u32)]) -> Result<()> {
    let is_digits = |label: &str| label.parse::<i128>().is_ok();
    let mut neighbours = vertices.windows(2).map(|pair| (&*pair[0].0, &*pair[1].0));
    let clash = neighbours.find(|&(a, b)| {
        is_digits(a) != is_digits(b) && integer(a).is_some() && integer(a) == integer(b)
    });
    clash.map_or(Ok(()), |(a, b)| {
        Err(Error::input(format!(
            "`{a}` and `{b}` may be one vertex or two: spell them alike, or rename one"
        )))
    })
}
