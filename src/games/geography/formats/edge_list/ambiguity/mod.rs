//! Signs that a file which reads as an edge list is something else.
//!
//! Almost any lines of two or three words make a graph. Each check here knows one other layout that
//! has such lines, and refuses a file that fits it. None ever changes the graph. Naming the format
//! switches them all off.

mod first_line;
mod sections;
mod stray_lines;
mod third_field;

use sections::Keyword;

use super::columns::Edge;
use super::fields::{inside_brackets, is_notation, split_joined};
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::{is_gap, is_number, words};
use crate::input::Line;
use crate::{Error, Result};

/// How many lines are kept, to judge the columns by.
const SAMPLE_LINES: usize = 1000;
/// A longer label is cut to this many characters in the sample.
const SAMPLE_CHARS: usize = 100;
/// With more lines of words than this, words are labels as much as numbers are.
const MOST_NOTES: usize = 2;

/// What is kept of the lines while they are read.
#[derive(Default)]
pub(super) struct Sample {
    /// The first lines.
    rows: Vec<Row>,
    /// The first few lines with a label that is no integer.
    worded: Vec<Row>,
    /// The first words of comments such as `#ann,bo`, which may be labels, with their lines.
    marked: Vec<(usize, String)>,
    /// The first few words that lines start with.
    keywords: Vec<Keyword>,
    last_line: usize,
}

struct Row {
    line: usize,
    labels: [String; 2],
    weight: Option<String>,
}

/// The refusal of `line`, which is an edge only if the user says so.
fn doubt(line: usize, cause: &str) -> Result<()> {
    let cause = format!("{cause}. If it is an edge all the same, say `--input-format edge-list`");
    Err(Error::input(cause).at_line(line))
}

fn shortened(text: &str) -> String {
    text.chars().take(SAMPLE_CHARS).collect()
}

fn is_one_of(known: &str, label: &str) -> bool {
    let word = label.trim_matches(|c: char| !c.is_alphanumeric());
    known.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Refuses `1,2 2,3` and `1 2,2 3`, where the split has left several numbers in the second label.
pub(super) fn check_split(line: &Line, edge: &Edge) -> Result<()> {
    let is_numbers = |label: &str| label.contains(is_gap) && words(label).all(is_number);
    let [tail, head] = &edge.labels;
    // `1<tab>1,2` has only one reading.
    let has_two_readings = || {
        head.contains(' ')
            || line.text.strip_prefix(&**tail).is_some_and(|rest| rest.starts_with(' '))
    };
    if is_numbers(head) && has_two_readings() && !line.text.contains('"') {
        let cause = format!(
            "`{}` is several numbers, so it is not plain where a label ends: put quotes round each label",
            shortened(head)
        );
        return doubt(line.number, &cause);
    }
    Ok(())
}

/// Refuses a line whose unquoted labels are pieces of another notation.
pub(super) fn check_labels(line: &Line, edge: &Edge) -> Result<()> {
    let middle = &edge.labels[1];
    let is_operator = edge.weight.is_some() && middle.bytes().all(|b| b.is_ascii_punctuation());
    let odd = edge.labels.iter().find(|label| is_notation(label));
    let Some(label) = odd.or(is_operator.then_some(middle)).filter(|_| !line.text.contains('"'))
    else {
        return Ok(());
    };
    let forms = "`1 2`, `1 -- 2` or `(1, 2)`";
    doubt(line.number, &format!("`{label}` is no plain label: write one edge a line, as {forms}"))
}

impl Sample {
    pub(super) fn push(&mut self, line: usize, edge: &Edge) {
        let row = || Row {
            line,
            labels: edge.labels.each_ref().map(|label| shortened(label)),
            weight: edge.weight.as_deref().map(shortened),
        };
        if self.rows.len() < SAMPLE_LINES {
            self.rows.push(row());
        }
        if self.worded.len() <= MOST_NOTES
            && edge.labels.iter().any(|label| integer(label).is_none())
        {
            self.worded.push(row());
        }
        self.push_keyword(line, edge);
        self.last_line = line;
    }

    /// Whether every label is an integer.
    pub(super) fn has_only_integers(&self) -> bool {
        self.worded.is_empty()
    }

    /// The checks that hold under any header. It `is_narrow` if it has no name for a third field.
    pub(super) fn check_columns(&self, labels: &Labels, is_narrow: bool) -> Result<()> {
        self.check_marked_labels(labels)?;
        self.check_placeholders(labels)?;
        self.check_third_end(is_narrow)
    }

    /// The checks of a list that no header vouches for.
    pub(super) fn check_lines(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        if self.rows.len() < 2 {
            return Ok(());
        }
        self.check_counts(labels, edges)?;
        self.check_several_graphs(labels, edges)?;
        self.check_keywords(labels)?;
        self.check_table_of_names(labels, edges)?;
        self.check_notes(labels, edges)?;
        self.check_neighbours(labels)?;
        self.check_values(labels, edges)
    }

    /// Whether every label in `column` passes `test`.
    fn all(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        self.rows.iter().all(|row| test(&row.labels[column]))
    }

    /// `(1, 2)<tab>5`, where one field is the whole edge, and `0.3 1.7`, where none is a label.
    fn check_values(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let is_edge = |label: &str| {
            inside_brackets(label).is_some_and(|inside| inside.contains(is_gap))
                || split_joined(label).is_some()
                || label.contains(" - ")
        };
        let is_fraction = |label: &str| is_number(label) && integer(label).is_none();
        let is_matching = edges.len() > 2 && labels.count() == 2 * edges.len();
        let line = self.rows[0].line;
        if (0..2).any(|column| self.all(column, is_edge) && self.all(1 - column, is_number)) {
            doubt(line, "one field may be a whole edge, and the other a number: delete the other")
        } else if is_matching && (0..2).any(|column| self.all(column, is_fraction)) {
            doubt(line, "fractions that never come twice may be measurements, and no labels")
        } else {
            Ok(())
        }
    }
}
