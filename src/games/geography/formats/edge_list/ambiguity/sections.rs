//! A file in parts: vertices and then edges, or one graph after another.

use ahash::AHashSet;

use super::{Sample, doubt, is_one_of, shortened};
use crate::Result;
use crate::games::geography::formats::edge_list::columns::Edge;
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::pairs::is_mirrored;
use crate::games::geography::formats::{is_digits, is_number};

const KEYWORDS: &str = "the first word may say that a line is a vertex or an edge, as in gSpan's \
                        format: keep only the two ends of each edge";
const SEVERAL: &str = "this line may be the counts of the first of several graphs: give each graph a \
                       file of its own, without its counts";

/// With more first words than this, they are labels.
const MOST_KEYWORDS: usize = 3;
/// Stands for a label that is no number, or too large for a count.
const NO_COUNT: u32 = u32::MAX;

/// The lines that start with one word.
pub(super) struct Keyword {
    word: String,
    /// The first of them, and its third field.
    line: usize,
    third: Option<String>,
    lines: usize,
    /// How many of them go on with two whole numbers.
    pairs: usize,
}

/// The number that labels each vertex, or [`NO_COUNT`].
fn counts(labels: &Labels) -> Vec<u32> {
    let mut counts = vec![NO_COUNT; labels.count()];
    for (label, vertex) in labels.iter() {
        counts[vertex as usize] = label.parse().unwrap_or(NO_COUNT);
    }
    counts
}

impl Sample {
    /// Counts the line under its first word. The vertices may fill more lines than a sample keeps.
    pub(super) fn push_keyword(&mut self, line: usize, edge: &Edge) {
        if self.keywords.len() > MOST_KEYWORDS {
            return;
        }
        let (word, third) = (shortened(&edge.labels[0]), edge.weight.as_deref());
        let pairs = usize::from(is_digits(&edge.labels[1]) && third.is_some_and(is_digits));
        if let Some(known) = self.keywords.iter_mut().find(|known| known.word == word) {
            known.lines += 1;
            known.pairs += pairs;
        } else {
            self.keywords.push(Keyword {
                word,
                line,
                third: third.map(shortened),
                lines: 1,
                pairs,
            });
        }
    }

    /// `v 1`, `v 2`, `e 1 2`.
    pub(super) fn check_keywords(&self, labels: &Labels) -> Result<()> {
        let all = &self.keywords;
        if all.len() > MOST_KEYWORDS || all.iter().any(|keyword| is_number(&keyword.word)) {
            return Ok(());
        }
        let go_together = |vertices: &Keyword, edges: &Keyword| {
            let are_usual = is_one_of("v n node vertex", &vertices.word)
                && is_one_of("e edge arc link", &edges.word);
            let is_end = |third: &String| labels.vertex(third).is_some();
            are_usual || (vertices.third.is_none() && edges.third.as_ref().is_some_and(is_end))
        };
        let starts_edges = |edges: &&Keyword| {
            edges.pairs == edges.lines && all.iter().any(|vertices| go_together(vertices, edges))
        };
        all.iter().find(starts_edges).map_or(Ok(()), |edges| doubt(edges.line, KEYWORDS))
    }

    /// `1 Alice`, `2 Bobby`, and below them edges between those numbers, or between those names.
    pub(super) fn check_table_of_names(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let shape = self.rows[0].labels.each_ref().map(|label| integer(label).is_some());
        if shape[0] == shape[1] {
            return Ok(());
        }
        let counts = counts(labels);
        let is_entry = |row: &&[u32; 2]| row.map(|end| counts[end as usize] != NO_COUNT) == shape;
        let (table, below) = edges.split_at(edges.iter().take_while(is_entry).count());
        let columns = [0, 1].map(|at| AHashSet::from_iter(table.iter().map(|row| row[at])));
        let holds_all_ends = |keys: &AHashSet<u32>| {
            keys.len() == table.len() && below.as_flattened().iter().all(|end| keys.contains(end))
        };
        // Two lines with one word in common are more likely a corner of a triangle.
        let is_table = table.len() > 2 || columns.iter().all(|column| column.len() == 2);
        if is_table && !below.is_empty() && columns.iter().any(holds_all_ends) {
            let cause = format!(
                "the {} lines from here on may be a table that names the vertices: delete them, \
                 or put `#` before them",
                table.len()
            );
            return doubt(self.rows[0].line, &cause);
        }
        Ok(())
    }

    /// `3 2` above two edges on three vertices, then `3 3` above three, and so on to the end.
    pub(super) fn check_several_graphs(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let first = &self.rows[0];
        if first.weight.is_some() || !first.labels.iter().all(|label| is_digits(label)) {
            return Ok(());
        }
        let counts = counts(labels);
        let (mut rest, mut graphs, mut most_edges) = (edges, 0, 0);
        while let Some((head, below)) = rest.split_first() {
            let [order, size] = head.map(|end| counts[end as usize]);
            let Some((graph, after)) = below.split_at_checked(size as usize) else { return Ok(()) };
            let mut seen = AHashSet::new();
            let fits = |&end: &u32| {
                let number = counts[end as usize];
                seen.insert(end);
                seen.len() <= order as usize && (number == NO_COUNT || number <= order)
            };
            if order == NO_COUNT || !graph.as_flattened().iter().all(fits) {
                return Ok(());
            }
            (rest, graphs, most_edges) =
                (after, graphs + u32::from(size > 0), most_edges.max(size));
        }
        // Small lists such as `3 1`, `3 2`, `4 1`, `4 2` fall into graphs of one edge by chance.
        if graphs > 1 && most_edges > 1 && !is_mirrored(edges) {
            return doubt(first.line, SEVERAL);
        }
        Ok(())
    }
}
