//! Signs that a file which reads as an edge list is something else.
//!
//! Almost any lines of two or three words make a graph. Each check here knows one other layout that
//! has such lines, and refuses a file that fits it. None ever changes the graph. Naming the format
//! switches them all off.

use ahash::{AHashMap, AHashSet};

use super::columns::{AS_ADJACENCY_LIST, Edge};
use super::fields::{inside_brackets, is_notation, split_joined};
use crate::games::geography::formats::labels::{Labels, integer};
use crate::games::geography::formats::{is_digits, is_gap, is_number, words};
use crate::input::Line;
use crate::{Error, Result};

/// How many lines are kept, to judge the columns by.
const SAMPLE_LINES: usize = 1000;
/// A longer label is cut to this many characters in the sample.
const SAMPLE_CHARS: usize = 100;
/// With more lines of words than this, words are labels as much as numbers are.
const MOST_NOTES: usize = 2;
/// Words that make a line such as `nodes 5` a note.
const NOTE_WORDS: &str = "n m order size nodes vertices edges graph total count sum end";

/// What is kept of the lines while they are read.
#[derive(Default)]
pub(super) struct Sample {
    /// The first lines.
    rows: Vec<Row>,
    /// The first few lines with a label that is no integer.
    worded: Vec<Row>,
    /// The first words of comments such as `#ann,bo`, which may be labels, with their lines.
    marked: Vec<(usize, String)>,
    last_line: usize,
}

#[derive(Clone)]
struct Row {
    line: usize,
    labels: [String; 2],
    weight: Option<String>,
}

/// The refusal of `line`, which is an edge only if the user says so.
fn doubt(line: usize, cause: &str) -> Error {
    Error::input(format!("{cause}. To read it as it stands, say `--input-format edge-list`"))
        .at_line(line)
}

fn quote_it(label: &str) -> String {
    format!(
        "`{label}` may start a comment or be a label: put quotes round a label, or a space after the `{}`",
        &label[..1]
    )
}

/// Refuses a line whose unquoted labels are pieces of another notation.
pub(super) fn check_labels(line: &Line, edge: &Edge) -> Result<()> {
    let is_operator = edge.weight.is_some()
        && !edge.labels[1].contains(char::is_alphanumeric)
        && edge.labels[1].is_ascii();
    let odd = edge.labels.iter().find(|label| is_notation(label));
    match odd.or(is_operator.then_some(&edge.labels[1])).filter(|_| !line.text.contains('"')) {
        Some(label) => Err(doubt(
            line.number,
            &format!(
                "`{label}` is no plain label: write one edge a line, as `1 2`, `1 -- 2` or `(1, 2)`"
            ),
        )),
        None => Ok(()),
    }
}

impl Sample {
    pub(super) fn push(&mut self, line: usize, edge: &Edge) {
        let short = |text: &str| String::from_iter(text.chars().take(SAMPLE_CHARS));
        let row = || Row {
            line,
            labels: edge.labels.each_ref().map(|label| short(label)),
            weight: edge.weight.as_deref().map(short),
        };
        if self.rows.len() < SAMPLE_LINES {
            self.rows.push(row());
        }
        if self.worded.len() <= MOST_NOTES
            && edge.labels.iter().any(|label| integer(label).is_none())
        {
            self.worded.push(row());
        }
        self.last_line = line;
    }

    /// Whether every label is an integer.
    pub(super) fn has_only_integers(&self) -> bool {
        self.worded.is_empty()
    }

    /// Looks at a comment, which may be an edge between labels that start with `#`.
    pub(super) fn push_comment(&mut self, line: &Line) -> Result<()> {
        let is_vertex = |row: &Row| is_digits(&row.labels[0]) && !is_number(&row.labels[1]);
        if line.text == "#" && self.rows.len() > 1 && self.rows.iter().all(is_vertex) {
            let cause = "this is the Trivial Graph Format, which is not read: keep only the edges below this line";
            return Err(doubt(line.number, cause));
        }
        let is_marked = |word: &&str| {
            word.starts_with(['#', '%']) && word[1..].starts_with(char::is_alphanumeric)
        };
        let mut words = words(&line.text);
        let Some((first, second)) = words.next().filter(is_marked).zip(words.next()) else {
            return Ok(());
        };
        // `#nodes #edges` above the edges is a legend.
        if is_marked(&second) && !is_note_word(first) {
            return Err(doubt(line.number, &quote_it(first)));
        }
        if self.marked.len() < SAMPLE_LINES {
            self.marked.push((line.number, first.chars().take(SAMPLE_CHARS).collect()));
        }
        Ok(())
    }

    /// The checks that hold under any header. It `is_narrow` if it has no name for a third field.
    pub(super) fn check_columns(&self, labels: &Labels, is_narrow: bool) -> Result<()> {
        if let Some((line, word)) =
            self.marked.iter().find(|(_, word)| labels.vertex(word).is_some())
        {
            return Err(doubt(*line, &quote_it(word)));
        }
        self.check_third_column(is_narrow)
    }

    /// The checks of a list that no header vouches for.
    pub(super) fn check_lines(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        if self.rows.len() < 2 {
            return Ok(());
        }
        self.check_counts(labels, edges)?;
        self.check_notes(labels, edges)?;
        self.check_neighbours(labels)?;
        self.check_values(labels, edges)
    }

    /// `5 4` or `5 5 4` above four edges.
    fn check_counts(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let (first, rest) = (&self.rows[0], &self.rows[1..]);
        let count = |field: &String| field.parse::<i128>().ok();
        let [Some(a), Some(b)] = first.labels.each_ref().map(count) else { return Ok(()) };
        let below = edges.len() as i128 - 1;
        let is_below = |vertex: u32| {
            !edges[0].contains(&vertex) || edges[1..].as_flattened().contains(&vertex)
        };
        let fit = |vertices: i128| {
            let mut others = labels.iter().filter(|&(_, vertex)| is_below(vertex)).zip(1..);
            others.all(|((label, _), seen)| {
                seen <= vertices && integer(label).is_none_or(|number| number <= vertices)
            })
        };
        let [tail, head] = edges[0];
        let is_odd_edge = || {
            !is_below(tail)
                || !is_below(head)
                || edges[1..].iter().any(|&edge| edge == [tail, head] || edge == [head, tail])
        };
        let alone_lacks_weight =
            first.weight.is_none() && rest.len() > 1 && rest.iter().all(|row| row.weight.is_some());
        let alone_has_weight =
            first.weight.is_some() && rest.iter().all(|row| row.weight.is_none());
        let has_entries = first.weight.as_ref().and_then(count) == Some(below);
        let cause = if (a == b && (has_entries || alone_has_weight)
            || has_entries && alone_has_weight)
            && fit(a.max(b))
        {
            "this line may be the sizes of a matrix, and no edge: delete it, or put a Matrix Market banner above it"
        } else if ((b == below
            || alone_lacks_weight
            || (b.checked_mul(2) == Some(below) && is_odd_edge()))
            && fit(a))
            || (a == below && is_odd_edge() && fit(b))
        {
            "this line may be the counts of the vertices and the edges, and no edge: delete it, or put `#` before it"
        } else {
            return Ok(());
        };
        Err(doubt(first.line, cause))
    }

    /// `nodes 5` or `0 0` among edges between numbers.
    pub(super) fn check_notes(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let is_lone = |label: &str, times: usize| {
            let vertex = labels.vertex(label);
            edges.as_flattened().iter().filter(|&&end| Some(end) == vertex).count() == times
        };
        let is_note = |row: &&Row| {
            row.labels.iter().any(|label| is_note_word(label))
                || row.labels.iter().all(|label| is_lone(label, 1))
        };
        if self.worded.len() <= MOST_NOTES
            && edges.len() >= self.worded.len() + 2
            && let Some(row) = self.worded.iter().find(is_note)
        {
            let cause = "this line of words among numbers may be a title or a note, and no edge: put `#` before it";
            return Err(doubt(row.line, cause));
        }
        let ends_list = |mark: &&str| {
            labels
                .vertex(mark)
                .is_some_and(|end| edges.last() == Some(&[end, end]) && is_lone(mark, 2))
        };
        if edges.len() > 2 && ["0", "-1"].iter().any(ends_list) {
            return Err(doubt(
                self.last_line,
                "this line may mark the end of the list, and be no loop: delete it",
            ));
        }
        Ok(())
    }

    /// `e 1 2`, `1 to 2` and `7,21,22`, where the third field is an end and no weight.
    fn check_third_column(&self, is_narrow: bool) -> Result<()> {
        let rows = &self.rows;
        let thirds =
            rows.iter().map(|row| row.weight.as_deref().filter(|weight| integer(weight).is_some()));
        let Some(thirds) = thirds.collect::<Option<Vec<_>>>().filter(|thirds| !thirds.is_empty())
        else {
            return Ok(());
        };
        let [firsts, seconds] =
            [0, 1].map(|at| AHashSet::from_iter(rows.iter().map(|row| &*row.labels[at])));
        let is_keyword = |column: &AHashSet<&str>, other: &AHashSet<&str>| {
            column.len() == 1
                && column.iter().all(|word| !is_number(word))
                && other.iter().all(|label| is_digits(label))
        };
        let chains = |column: &AHashSet<&str>| thirds.iter().any(|third| column.contains(third));
        let start = integer(&rows[0].labels[0]).filter(|start| (0..=1).contains(start));
        let counts_up = start.is_some_and(|start| {
            rows.iter().zip(start..).all(|(row, at)| integer(&row.labels[0]) == Some(at))
        });
        let are_names = firsts.len() == rows.len() && firsts.is_disjoint(&seconds);
        let has_loop = |a: &str, b: &str| a == b;
        let is_index = counts_up
            && (is_narrow
                || (rows.iter().any(|row| has_loop(&row.labels[0], &row.labels[1]))
                    && !rows
                        .iter()
                        .zip(&thirds)
                        .any(|(row, third)| has_loop(&row.labels[1], third)))
                || (rows.len() > 2
                    && rows.iter().zip(&thirds).all(|(row, third)| {
                        integer(&row.labels[1]).and_then(|end| end.checked_add(1)) == integer(third)
                    })));
        let varies = thirds.iter().any(|third| *third != thirds[0]);
        let cause = if is_keyword(&firsts, &seconds)
            && ["e", "a"]
                .iter()
                .any(|word| firsts.contains(word) && (*word == "e" || chains(&seconds)))
        {
            "this looks like DIMACS without its problem line: put `p edge VERTICES EDGES` above it"
        } else if (is_keyword(&firsts, &seconds) && chains(&seconds))
            || (is_keyword(&seconds, &firsts)
                && (chains(&firsts) || !varies && rows.len() > 1 && seconds.contains("to")))
        {
            "one word stands in every line, and the two numbers may be the edge: delete the word, or name the columns `source` and `target` in a header"
        } else if (is_index
            && (varies || rows[0].labels[0] == rows[0].labels[1])
            && rows.len() > 1
            && (chains(&seconds) || seconds.len() < rows.len()))
            || (are_names && varies && chains(&seconds))
        {
            "the first field may number the rows, and the other two be the edge: name all three in a header, such as `id,source,target` or `source,target,weight`"
        } else {
            return Ok(());
        };
        Err(doubt(rows[0].line, cause))
    }

    /// `2 1 3`, where the third field is a second neighbour.
    fn check_neighbours(&self, labels: &Labels) -> Result<()> {
        let lists = AHashMap::from_iter(self.rows.iter().map(|row| (&row.labels[0], row)));
        let thirds =
            Vec::from_iter(self.rows.iter().filter_map(|row| Some((row, row.weight.as_ref()?))));
        let is_new =
            |&(row, third): &(&Row, &String)| is_digits(third) && !row.labels.contains(third);
        if lists.len() < self.rows.len() || thirds.is_empty() || !thirds.iter().all(is_new) {
            return Ok(());
        }
        let lists_back = |vertex: &String, neighbour: &String| {
            lists
                .get(neighbour)
                .is_some_and(|row| row.labels[1] == *vertex || row.weight.as_ref() == Some(vertex))
        };
        let are_neighbours = if thirds.len() < self.rows.len() {
            thirds.iter().all(|(_, third)| labels.vertex(third).is_some())
        } else {
            thirds.iter().all(|(row, third)| {
                lists_back(&row.labels[0], third) && lists_back(&row.labels[0], &row.labels[1])
            })
        };
        if are_neighbours {
            let cause =
                format!("the third field may be a weight or a neighbour: if {AS_ADJACENCY_LIST}");
            return Err(doubt(thirds[0].0.line, &cause));
        }
        Ok(())
    }

    /// `(1, 2)<tab>5`, where one field is the whole edge, and `0.3 1.7`, where none is a label.
    fn check_values(&self, labels: &Labels, edges: &[[u32; 2]]) -> Result<()> {
        let all = |column: usize, test: &dyn Fn(&str) -> bool| {
            self.rows.iter().all(|row| test(&row.labels[column]))
        };
        let is_edge = |label: &str| {
            inside_brackets(label).is_some_and(|inside| inside.contains(is_gap))
                || split_joined(label).is_some()
                || label.contains(" - ")
        };
        let is_fraction = |label: &str| is_number(label) && integer(label).is_none();
        let cause = if (0..2).any(|column| all(column, &is_edge) && all(1 - column, &is_number)) {
            "one field may be a whole edge, and the other its weight or number: delete the other"
        } else if edges.len() > 2
            && labels.count() == 2 * edges.len()
            && (0..2).any(|column| all(column, &is_fraction))
        {
            "these are fractions that never come twice, so they may be measurements and no labels: give a list of edges"
        } else {
            return Ok(());
        };
        Err(doubt(self.rows[0].line, cause))
    }

    /// Refuses a first `line` of words that is not joined to the rest, if it may be a header.
    ///
    /// `labels` and `edges` are those of the other lines. A table is more often saved with a header
    /// than with one edge apart, but words with spaces between them must be `names`.
    pub(super) fn check_lone_edge(
        &self,
        line: &Line,
        edge: &Edge,
        are_names: bool,
        labels: &Labels,
        edges: &[[u32; 2]],
    ) -> Result<()> {
        if edge.weight.is_some() || edge.direction.is_some() || line.text.ends_with(['}', ')', ']'])
        {
            return Ok(());
        }
        let mut degrees = vec![0_u8; labels.count()];
        edges
            .as_flattened()
            .iter()
            .for_each(|&end| degrees[end as usize] = degrees[end as usize].saturating_add(1));
        let has_lone_edge =
            edges.iter().any(|ends| ends.iter().all(|&end| degrees[end as usize] == 1));
        let shape = |label: &str| {
            (label.chars().count() == 1, label.ends_with(|c: char| c.is_ascii_digit()))
        };
        let own = shape(&edge.labels[0]);
        let has_shape = |row: &Row| row.labels.iter().all(|label| shape(label) == own);
        let is_like_others = own != (false, false) && self.rows.iter().all(has_shape);
        let tops_numbers = (0..2).any(|column| {
            self.rows.len() > 1 && self.rows.iter().all(|row| is_number(&row.labels[column]))
        });
        let is_table = line.text.contains([',', ';', '\t']) && !edges.is_empty() && !has_lone_edge;
        let is_among_letters =
            own.0 && is_like_others && !edges.is_empty() && !line.text.starts_with(['u', 'U']);
        if (are_names && !is_among_letters && (!edges.is_empty() || !own.0))
            || tops_numbers
            || (is_table && !is_like_others)
        {
            return Err(lone_first_line(line.number));
        }
        Ok(())
    }

    /// Refuses the header `0,1` that pandas gives to unnamed columns, if no other edge has those labels.
    pub(super) fn check_numbered_header(
        &self,
        edges: &[[u32; 2]],
        delimiter: Option<char>,
    ) -> Result<()> {
        let is_header = |row: &&Row| {
            row.labels == ["0", "1"] && row.weight.as_ref().is_none_or(|third| third == "2")
        };
        match self.rows.first().filter(is_header) {
            Some(row)
                if delimiter == Some(',')
                    && edges.len() > 2
                    && edges[1..].as_flattened().iter().all(|&end| end > 1) =>
            {
                Err(lone_first_line(row.line))
            }
            _ => Ok(()),
        }
    }
}

fn lone_first_line(line: usize) -> Error {
    doubt(
        line,
        "these labels never come again, so this line may be a header or an edge: replace a header by `source,target`",
    )
}

fn is_note_word(label: &str) -> bool {
    let word = label.trim_matches(|c: char| !c.is_alphanumeric());
    NOTE_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
