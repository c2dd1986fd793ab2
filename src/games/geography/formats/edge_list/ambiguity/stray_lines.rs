//! A comment that may be an edge, and an edge that may be a note or a gap in the data.

use super::{MOST_NOTES, Row, SAMPLE_LINES, Sample, doubt, is_one_of, shortened};
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::{is_digits, is_number, words};
use crate::input::{Line, is_spreadsheet_error};
use crate::{Error, Result};

/// Words that make a line such as `nodes 5` a note.
const NOTE_WORDS: &str = "n m order size nodes vertices edges graph count end";
/// Words that make a comment such as `#source #target` a legend.
const LEGEND_WORDS: &str = "nodes vertices n source from src u node1";
/// What stands in a column of numbers where there is none, less its punctuation.
const PLACEHOLDERS: &str = "na n/a nan null none total sum";

fn marked_label(line: usize, label: &str) -> Result<()> {
    let cause = format!(
        "`{label}` may start a comment or be a label: put quotes round a label, or a space after the `{}`",
        &label[..1]
    );
    Err(Error::input(cause).at_line(line))
}

impl Sample {
    /// Looks at a comment, which may be an edge between labels that start with `#`.
    pub(in super::super) fn push_comment(&mut self, line: &Line) -> Result<()> {
        let is_vertex = |row: &Row| is_digits(&row.labels[0]) && !is_number(&row.labels[1]);
        if line.text == "#" && self.rows.len() > 1 && self.rows.iter().all(is_vertex) {
            let cause = "this is the Trivial Graph Format, which is not read: keep only the edges \
                         below this line";
            return Err(Error::input(cause).at_line(line.number));
        }
        let is_marked = |word: &&str| {
            word.starts_with(['#', '%']) && word[1..].starts_with(char::is_alphanumeric)
        };
        let mut words = words(&line.text);
        let Some((first, second)) = words.next().filter(is_marked).zip(words.next()) else {
            return Ok(());
        };
        if is_marked(&second) && !is_one_of(LEGEND_WORDS, first) {
            return marked_label(line.number, first);
        }
        if self.marked.len() < SAMPLE_LINES {
            self.marked.push((line.number, shortened(first)));
        }
        Ok(())
    }

    /// `#ann,bo` in a list that has `#ann` as a label elsewhere.
    pub(super) fn check_marked_labels(&self, labels: &Labels) -> Result<()> {
        let found = self.marked.iter().find(|(_, word)| labels.vertex(word).is_some());
        found.map_or(Ok(()), |(line, word)| marked_label(*line, word))
    }

    /// `3,NA` or `Total,12` among edges between numbers.
    pub(super) fn check_placeholders(&self, labels: &Labels) -> Result<()> {
        let is_placeholder = |label: &str| {
            is_one_of(PLACEHOLDERS, label)
                || is_spreadsheet_error(label)
                || matches!(label, "-" | "?")
        };
        let in_row = |row: &Row| {
            Some((row.line, row.labels.iter().find(|label| is_placeholder(label))?.clone()))
        };
        let Some((line, label)) = self.worded.iter().find_map(in_row) else { return Ok(()) };
        if labels.iter().all(|(label, _)| integer(label).is_some() || is_placeholder(label)) {
            return doubt(
                line,
                &format!("among numbers, `{label}` may be no vertex: mend or delete this line"),
            );
        }
        Ok(())
    }

    /// `nodes 5` or a last `0 0` among edges between numbers.
    pub(in super::super) fn check_notes(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let degree = |label: &str| {
            let vertex = labels.vertex(label);
            edges.as_flattened().iter().filter(|&&end| Some(end) == vertex).count()
        };
        let is_note = |row: &&Row| {
            row.labels.iter().any(|label| is_one_of(NOTE_WORDS, label) && degree(label) == 1)
                || row.labels.iter().all(|label| degree(label) == 1)
        };
        if self.worded.len() <= MOST_NOTES
            && edges.len() >= self.worded.len() + 2
            && let Some(row) = self.worded.iter().find(is_note)
        {
            return doubt(
                row.line,
                "words among numbers may be a title or a note: put `#` before them",
            );
        }
        let ends_list = |mark: &&str| {
            labels
                .vertex(mark)
                .is_some_and(|end| edges.last() == Some(&[end, end]) && degree(mark) == 2)
        };
        if edges.len() > 2 && ["0", "-1"].iter().any(ends_list) {
            return doubt(self.last_line, "this line may mark the end of the list: delete it");
        }
        Ok(())
    }
}
