//! A first line that may be counts or a header, and no edge.

use super::{Row, Sample, doubt};
use crate::Result;
use crate::games::geography::formats::edge_list::columns::Edge;
use crate::games::geography::formats::is_number;
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::pairs::is_mirrored;
use crate::input::{DELIMITERS, Line};

const SIZES: &str = "this line may be the sizes of a matrix: delete it, or put a Matrix Market \
                     banner above it";
const COUNTS: &str = "this line may be the counts of the vertices and the edges: delete it, or put \
                      `#` before it";
const NAMES: &str = "these labels never come again, so this line may be a header: call the columns \
                     `source` and `target`";
const NUMBERS: &str = "this line may be the header that pandas gives to columns without names: call \
                       them `source` and `target`";

/// Whether a line after the first has this vertex.
fn comes_again(edges: &[[u32; 2]], vertex: u32) -> bool {
    edges[1..].as_flattened().contains(&vertex)
}

/// Whether the first edge is odd as an edge: one of its ends has no other, or it is there twice.
fn is_first_odd(edges: &[[u32; 2]]) -> bool {
    let [a, b] = edges[0];
    !comes_again(edges, a)
        || !comes_again(edges, b)
        || edges[1..].iter().any(|&edge| edge == [a, b] || edge == [b, a])
}

impl Sample {
    /// Whether the first line has a third field and no other has, or the reverse.
    fn has_first_of_other_width(&self) -> bool {
        let has_weight = |row: &Row| row.weight.is_some();
        self.rows.len() > 2
            && self.rows[1..].iter().all(|row| has_weight(row) != has_weight(&self.rows[0]))
    }

    /// `5 4`, `4 5` or `5 5 4` above four edges on five vertices.
    pub(super) fn check_counts(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let first = &self.rows[0];
        let count = |field: &String| field.parse::<u32>().ok().map(|count| count as usize);
        let [Some(a), Some(b)] = first.labels.each_ref().map(count) else { return Ok(()) };
        let below = edges.len() - 1;
        let fit = |vertices: usize| {
            let is_below = |&(_, vertex): &(&str, u32)| {
                !edges[0].contains(&vertex) || comes_again(edges, vertex)
            };
            labels.iter().filter(is_below).enumerate().all(|(seen, (label, _))| {
                seen < vertices && integer(label).is_none_or(|number| number <= vertices as i128)
            })
        };
        let is_narrower = self.has_first_of_other_width() && first.weight.is_none();
        let is_wider = self.has_first_of_other_width() && first.weight.is_some();
        let counts_entries = first.weight.as_ref().and_then(count) == Some(below);
        let are_sizes =
            if a == b { counts_entries || is_wider } else { counts_entries && is_wider };
        // The second count is half the lines if each edge is listed from both its ends.
        let counts_edges =
            b == below || is_narrower || (b.checked_mul(2) == Some(below) && is_first_odd(edges));
        let is_weighted = first.weight.is_some() && self.rows[1].weight.is_some();
        let are_counts = !is_weighted
            && ((counts_edges && fit(a)) || (a == below && is_first_odd(edges) && fit(b)));
        if are_sizes && fit(a.max(b)) {
            doubt(first.line, SIZES)
        } else if are_counts && (a == b || !is_mirrored(edges)) {
            doubt(first.line, COUNTS)
        } else {
            Ok(())
        }
    }

    /// `0,1` above a table, if as an edge it would be apart from the rest or there twice.
    pub(in super::super) fn check_numbered_header(
        &self,
        edges: &[[u32; 2]],
        delimiter: Option<char>,
    ) -> Result<()> {
        let is_numbers = |row: &&Row| {
            row.labels == ["0", "1"] && row.weight.as_ref().is_none_or(|third| third == "2")
        };
        let Some(first) = self.rows.first().filter(|_| edges.len() > 2).filter(is_numbers) else {
            return Ok(());
        };
        let is_apart = || !comes_again(edges, 0) && !comes_again(edges, 1);
        let is_narrower = self.has_first_of_other_width() && first.weight.is_none();
        if is_narrower || (delimiter == Some(',') && (edges[1] == edges[0] || is_apart())) {
            return doubt(first.line, NUMBERS);
        }
        Ok(())
    }

    /// A first `line` of words that is apart from the other `edges`. `are_names` says whether
    /// headers often have those words.
    ///
    /// A table more often has a header than just one edge apart, so it is doubted whatever the words.
    pub(in super::super) fn check_lone_edge(
        &self,
        line: &Line,
        edge: &Edge,
        are_names: bool,
        edges: &[[u32; 2]],
    ) -> Result<()> {
        if edge.weight.is_some() || edge.direction.is_some() || line.text.ends_with(['}', ')', ']'])
        {
            return Ok(());
        }
        let shape = |label: &str| {
            (label.chars().count() == 1, label.ends_with(|c: char| c.is_ascii_digit()))
        };
        let own @ (is_letter, is_numbered) = shape(&edge.labels[0]);
        let is_like_others = (is_letter || is_numbered)
            && (0..2).all(|column| self.all(column, |label| shape(label) == own));
        let tops_numbers = self.rows.len() > 1 && (0..2).any(|column| self.all(column, is_number));
        let is_only_one_apart = !edges.is_empty() && !has_edge_apart(edges);
        let is_doubtful = if is_like_others {
            are_names && is_only_one_apart
        } else {
            are_names || (line.text.contains(DELIMITERS) && is_only_one_apart)
        };
        if tops_numbers || is_doubtful {
            return doubt(line.number, NAMES);
        }
        Ok(())
    }
}

/// Whether some edge is a component of its own.
fn has_edge_apart(edges: &[[u32; 2]]) -> bool {
    let ends = edges.as_flattened();
    let mut degrees = vec![0_u8; ends.iter().max().map_or(0, |&last| last as usize + 1)];
    for &end in ends {
        degrees[end as usize] = degrees[end as usize].saturating_add(1);
    }
    edges.iter().any(|edge| edge.iter().all(|&end| degrees[end as usize] == 1))
}
