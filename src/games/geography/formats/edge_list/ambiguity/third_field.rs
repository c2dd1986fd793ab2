//! A third field that may be a vertex, and no weight.

use ahash::{AHashMap, AHashSet};

use super::{Row, Sample, doubt};
use crate::Result;
use crate::games::geography::formats::edge_list::columns::AS_ADJACENCY_LIST;
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::{is_digits, is_number};

const DIMACS: &str = "this looks like DIMACS without its problem line: put `p edge VERTICES EDGES` \
                      above it";
const KEYWORD: &str = "one word stands in every line, and the two numbers may be the ends: delete \
                       the word";
const INDEX: &str = "the first field may number the rows, and the other two be the ends: name all \
                     three in a header, as `id,source,target` or `source,target,weight`";

/// Whether the first of three numbers counts the rows, and the other two make the likelier edges.
///
/// A path with weights, `1 2 w`, `2 3 w` and so on, counts the rows too.
fn is_indexed(rows: &[[i128; 3]], is_narrow: bool) -> bool {
    let start = rows[0][0];
    let counts_up =
        (0..=1).contains(&start) && rows.iter().zip(start..).all(|(row, at)| row[0] == at);
    let is_path =
        |from: usize| rows.iter().all(|row| row[from].checked_add(1) == Some(row[from + 1]));
    let has_loop = |from: usize| rows.iter().any(|row| row[from] == row[from + 1]);
    counts_up
        && ((is_narrow && !is_path(0))
            || (has_loop(0) && !has_loop(1))
            || (rows.len() > 2 && is_path(1)))
}

impl Sample {
    /// `e 1 2`, `1 to 2` and `7,21,22`, where the third field is one end of the edge.
    pub(super) fn check_third_end(&self, is_narrow: bool) -> Result<()> {
        let has_third =
            |row: &Row| row.weight.as_deref().is_some_and(|third| integer(third).is_some());
        let Some(first) = self.rows.first().filter(|_| self.rows.iter().all(has_third)) else {
            return Ok(());
        };
        let [firsts, seconds] =
            [0, 1].map(|at| AHashSet::from_iter(self.rows.iter().map(|row| &*row.labels[at])));
        let thirds = AHashSet::from_iter(self.rows.iter().filter_map(|row| row.weight.as_deref()));
        let is_keyword = |column: usize| {
            let word = &first.labels[column];
            !is_number(word)
                && self.all(column, |label| label == word)
                && self.all(1 - column, is_digits)
        };
        // Two columns of ends have vertices in common, or one of them repeats a vertex.
        let [meets_firsts, meets_seconds] =
            [&firsts, &seconds].map(|ends| !ends.is_disjoint(&thirds));
        let are_ends = thirds.len() > 1 && (meets_seconds || seconds.len() < self.rows.len());
        let are_names = firsts.len() == self.rows.len() && firsts.is_disjoint(&seconds);
        let numbers = |row: &Row| {
            Some([
                integer(&row.labels[0])?,
                integer(&row.labels[1])?,
                integer(row.weight.as_ref()?)?,
            ])
        };
        let numbers: Option<Vec<_>> = self.rows.iter().map(numbers).collect();
        let is_index = numbers.is_some_and(|rows| is_indexed(&rows, is_narrow));

        let cause = if is_keyword(0)
            && (first.labels[0] == "e" || (first.labels[0] == "a" && meets_seconds))
        {
            DIMACS
        } else if (is_keyword(0) && meets_seconds)
            || (is_keyword(1) && (meets_firsts || first.labels[1] == "to"))
        {
            KEYWORD
        } else if are_ends && (is_index || (are_names && meets_seconds)) {
            INDEX
        } else {
            return Ok(());
        };
        doubt(first.line, cause)
    }

    /// `2 1 3`, where the third field is a second neighbour.
    pub(super) fn check_neighbours(&self, labels: &Labels) -> Result<()> {
        let lists = AHashMap::from_iter(self.rows.iter().map(|row| (&row.labels[0], row)));
        let thirds =
            Vec::from_iter(self.rows.iter().filter_map(|row| Some((row, row.weight.as_ref()?))));
        let is_new =
            |&(row, third): &(&Row, &String)| is_digits(third) && !row.labels.contains(third);
        if lists.len() < self.rows.len() || thirds.is_empty() || !thirds.iter().all(is_new) {
            return Ok(());
        }
        let lists_back = |row: &Row, neighbour: &String| {
            let vertex = &row.labels[0];
            lists.get(neighbour).is_some_and(|back| {
                back.labels[1] == *vertex || back.weight.as_ref() == Some(vertex)
            })
        };
        // Weights are on every line, as a rule. So are two neighbours only if the graph is cycles.
        let are_neighbours = if thirds.len() < self.rows.len() {
            thirds.iter().all(|(_, third)| labels.vertex(third).is_some())
        } else {
            thirds
                .iter()
                .all(|(row, third)| lists_back(row, third) && lists_back(row, &row.labels[1]))
        };
        if are_neighbours {
            let cause =
                format!("the third field may be a weight or a neighbour: if {AS_ADJACENCY_LIST}");
            return doubt(thirds[0].0.line, &cause);
        }
        Ok(())
    }
}
