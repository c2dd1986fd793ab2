//! Edge lists: one graph, with the two labels of an edge on each line.

mod ambiguity;
mod columns;
mod declarations;
mod fields;
mod header;
mod names;

use ambiguity::{Sample, check_labels, check_split};
use columns::Dialect;
use fields::Direction;
pub(super) use header::names_source_and_target;
use header::{Header, MOST_TITLES, Verdict};

use super::labels::Labels;
use super::{Format, ReadOptions, is_comment};
use crate::games::geography::Graph;
use crate::games::geography::graph::push_edge;
use crate::input::{Line, Lines};
use crate::{Error, Result};

/// How many lines are read to find the header: the titles, itself, and some rows to judge it by.
const OPENING_LINES: usize = MOST_TITLES + 5;

/// Whether a word is a whole edge, as `1--2` is.
pub(super) fn is_joined_pair(word: &str) -> bool {
    fields::split_joined(word).is_some()
}

/// Reads the rest of `lines` as one graph.
pub(super) fn read(mut lines: Lines, options: ReadOptions) -> Result<Graph> {
    let mut list = EdgeList { options, ..EdgeList::default() };
    let (mut opening, mut comments) = (Vec::new(), Vec::new());
    while opening.len() < OPENING_LINES
        && let Some(line) = lines.next().transpose()?
    {
        if !is_comment(&line.text) {
            opening.push(line);
        } else if line.text == "#" && comments.len() < opening.len() {
            // What this comment means depends on the edges above it.
            comments.push(line);
        } else {
            if opening.is_empty() {
                declarations::check(&line.text, options).map_err(|error| line.place(error))?;
            }
            list.push_comment(&line)?;
        }
    }
    let header = Header::find(&opening)?;
    if let Some(header) = &header {
        opening.drain(..=header.titles);
        list.dialect = header.dialect;
        list.has_certain_header = header.is_certain();
    }
    opening.append(&mut comments);
    opening.sort_by_key(|line| line.number);
    // Files that were joined end to end repeat the header.
    let repeated =
        header.as_ref().filter(|header| header.is_certain()).map(|header| &header.line.text);
    for line in opening.into_iter().map(Ok).chain(lines) {
        let line = line?;
        if is_comment(&line.text) {
            list.push_comment(&line)?;
        } else if repeated != Some(&line.text) {
            list.push(&line).map_err(|error| line.place(error))?;
        }
    }
    list.into_graph(header)
}

/// The edges read so far.
#[derive(Default)]
struct EdgeList {
    options: ReadOptions,
    dialect: Dialect,
    has_certain_header: bool,
    /// Whether the edges are arcs, once a line has said.
    has_arcs: Option<bool>,
    labels: Labels,
    edges: Vec<[u32; 2]>,
    sample: Sample,
}

impl EdgeList {
    /// Whether the user has said that this is an edge list.
    fn is_named(&self) -> bool {
        self.options.format == Some(Format::EdgeList)
    }

    fn push_comment(&mut self, line: &Line) -> Result<()> {
        if self.is_named() { Ok(()) } else { self.sample.push_comment(line) }
    }

    fn push(&mut self, line: &Line) -> Result<()> {
        let edge = self.dialect.edge(line)?;
        if !self.has_certain_header && !self.is_named() {
            check_labels(line, &edge)?;
        }
        // A header vouches only for the columns that it names.
        if (!self.has_certain_header || edge.weight.is_some()) && !self.is_named() {
            check_split(line, &edge)?;
        }
        if let Some(direction) = edge.direction {
            let is_arc = direction != Direction::None;
            if is_arc {
                self.options.check_arc("this edge is directed")?;
            }
            if *self.has_arcs.get_or_insert(is_arc) != is_arc && self.options.directed {
                return Err(Error::input("edges and arcs are mixed: write each edge as two arcs"));
            }
        }
        self.sample.push(line.number, &edge);
        let [tail, head] = &edge.labels;
        let (tail, head) = (self.labels.add(tail)?, self.labels.add(head)?);
        push_edge(&mut self.edges, tail as usize, head as usize)
    }

    fn into_graph(mut self, header: Option<Header>) -> Result<Graph> {
        let are_integers = self.sample.has_only_integers();
        let verdict = header.as_ref().map(|header| header.verdict(&self.labels, are_integers));
        let verdict = verdict.transpose()?;

        if !self.is_named() {
            let is_header = matches!(verdict, Some(Verdict::Header));
            let is_narrow = is_header && header.as_ref().is_some_and(|header| header.width() == 2);
            self.sample.check_columns(&self.labels, is_narrow)?;
            if header.is_none() {
                self.sample.check_numbered_header(&self.edges, self.dialect.delimiter)?;
            }
            if header.as_ref().is_none_or(|header| is_header && !header.names_ends()) {
                self.sample.check_lines(&self.labels, &self.edges)?;
            }
        }
        let mut earliest = Vec::new();
        if let Some((Header { line, .. }, verdict)) = header.zip(verdict)
            && !matches!(verdict, Verdict::Header)
        {
            self.push_first(&line, verdict).map_err(|error| line.place(error))?;
            earliest.extend(self.edges[0]);
        }
        if self.edges.is_empty() {
            return Err(Error::input("the edge list has no edge"));
        }
        self.options.check_mirrored(&self.edges)?;
        self.labels.into_graph(self.edges, &earliest, self.options)
    }

    /// Adds the edge of a first line that was held back, since it might have been a header.
    fn push_first(&mut self, line: &Line, verdict: Verdict) -> Result<()> {
        self.dialect = Dialect::default();
        if let Verdict::LoneEdge { are_names } = verdict
            && !self.is_named()
        {
            let edge = self.dialect.edge(line)?;
            self.sample.check_lone_edge(line, &edge, are_names, &self.edges)?;
        }
        self.push(line)?;
        self.edges.rotate_right(1);
        if self.is_named() { Ok(()) } else { self.sample.check_notes(&self.labels, &self.edges) }
    }
}
