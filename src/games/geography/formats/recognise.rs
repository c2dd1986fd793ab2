//! Tells a file's format from its first lines.

use super::adjacency_list::{order_in_heading, split_at_colon};
use super::{
    Format, dimacs, edge_list, foreign, is_comment, is_digits, is_gap, matrix_market, nauty,
};
use crate::input::{DELIMITERS, Line, Lines, json_field, split_line};
use crate::{Error, Result};

/// What a header may call a column of graphs. The last is House of Graphs' name.
pub(super) const COLUMN_NAMES: [&str; 6] =
    ["graph6", "sparse6", "digraph6", "g6", "graph", "canonical form"];

/// How many lines are read before the format is decided, comments aside.
const LOOKAHEAD_LINES: usize = 20;
/// How many lines are held meanwhile, with comments and what may be comments of DIMACS.
const MOST_HELD_LINES: usize = 1000;

const NO_GRAPH: &str = "this file holds no graph: comments and empty rows are skipped";

/// How a file holds its graphs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// No text at all.
    Empty,
    /// One graph a line.
    List,
    /// A table with a column of graphs, or JSON with a graph in each object.
    Table,
    EdgeList,
    AdjacencyLists,
    Dimacs,
    MatrixMarket,
}

/// Looks at the first lines and puts them back, less any titles above a list of graphs.
///
/// The first line that is a whole graph decides at once, so a pipe is never kept waiting.
pub(super) fn recognise(lines: &mut Lines, named: Option<Format>) -> Result<Layout> {
    let mut held: Vec<Result<Line>> = Vec::new();
    let (mut found, mut has_header, mut counted) = (None, false, 0);
    while found.is_none() && counted < LOOKAHEAD_LINES && held.last().is_none_or(Result::is_ok) {
        let Some(line) = lines.next() else { break };
        let has_room = held.len() < MOST_HELD_LINES;
        if let Ok(Line { text, number, .. }) = &line {
            if matrix_market::is_banner(text) {
                found = Some(Layout::MatrixMarket);
            } else if is_comment(text) {
                held.extend(has_room.then_some(line));
                continue;
            } else {
                let is_header = has_field(text, is_column_name);
                if is_header && counted == 0 && named.is_none() && nauty::is_graph(unquoted(text)) {
                    return Err(Error::input(format!(
                        "`{text}` may be a header or a graph: delete it, or say `--input-format graph6`"
                    ))
                    .at_line(*number));
                }
                let opens_dimacs = counted == 0 && dimacs::is_problem_line(text);
                found = layout_of_line(text, has_header).or(opens_dimacs.then_some(Layout::Dimacs));
                has_header |= is_header;
                let is_dimacs_comment = counted == 0 && dimacs::is_dimacs_comment(text);
                counted += usize::from(!is_dimacs_comment || !has_room);
            }
        }
        held.push(line);
    }
    let is_data = |line: &Result<Line>| !line.as_ref().is_ok_and(|line| is_comment(&line.text));
    if held.is_empty() {
        return Ok(Layout::Empty);
    } else if found.is_none() && !held.iter().any(is_data) {
        return Err(Error::input(NO_GRAPH));
    }
    let data = Vec::from_iter(held.iter().filter(|line| is_data(line)).flatten());
    let layout = match (named, found) {
        (Some(Format::MatrixMarket), _) => Layout::MatrixMarket,
        (Some(format), Some(Layout::MatrixMarket)) => {
            return Err(Error::input(format!("this file is not {format}: it is Matrix Market")));
        }
        (Some(Format::EdgeList), _) => Layout::EdgeList,
        (Some(Format::AdjacencyList), _) => Layout::AdjacencyLists,
        (Some(Format::Dimacs), _) | (None, Some(Layout::Dimacs)) => Layout::Dimacs,
        (_, Some(layout)) if layout != Layout::Dimacs => layout,
        (Some(_), _) if has_header => Layout::Table,
        (Some(_), _) => foreign::check_unnamed_graphs(&data).map(|()| Layout::List)?,
        (None, _) => layout_of_lines(&data)?,
    };
    let is_header_alone = layout == Layout::Table && found.is_none() && is_one_line(&data);
    if is_header_alone && !held.iter().all(is_data) {
        return Err(Error::input(NO_GRAPH));
    }
    if matches!(layout, Layout::List | Layout::Table) {
        held.retain(is_data);
    }
    let is_title =
        |line: &Result<Line>| line.as_ref().is_ok_and(|line| is_prose(unquoted(&line.text)));
    let first_other = held.iter().position(|line| !is_title(line));
    let titles = first_other.filter(|_| layout == Layout::List).unwrap_or(0);
    lines.unread(held.drain(titles..));
    Ok(layout)
}

/// The layout that one line proves, perhaps under a header that names a column of graphs.
fn layout_of_line(text: &str, has_header: bool) -> Option<Layout> {
    let in_json = json_field(text, &COLUMN_NAMES).and_then(Result::ok);
    if in_json.is_some_and(|graph| nauty::is_graph(&graph))
        || (has_header && has_field(text, nauty::is_graph))
    {
        Some(Layout::Table)
    } else {
        nauty::is_graph(unquoted(text)).then_some(Layout::List)
    }
}

/// The layout of a file whose first `lines` hold no graph in nauty's formats.
fn layout_of_lines(lines: &[&Line]) -> Result<Layout> {
    let Some(first) = lines.first() else { return Ok(Layout::List) };
    if lines.iter().any(|line| edge_list::names_source_and_target(line))
        && !first.text.contains(['<', '{', '['])
    {
        return Ok(Layout::EdgeList);
    }
    foreign::check_syntax(lines)?;
    let lists = lines.iter().filter(|line| split_at_colon(&line.text).is_some()).count();
    if 2 * lists > lines.len() || order_in_heading(&first.text).is_some() {
        return Ok(Layout::AdjacencyLists);
    }
    foreign::check_matrix(lines)?;
    foreign::check_unnamed_graphs(lines)?;
    // `graph` may be the label of a vertex too, but the other names are a header's.
    let names_column =
        |field: &str| is_column_name(field) && (is_one_line(lines) || field.contains('6'));
    let may_be_edge = |line: &&Line| {
        let text = unquoted(&line.text).trim_start_matches(';');
        text.contains(is_gap) || is_digits(text) || edge_list::is_joined_pair(text)
    };
    Ok(if has_field(&first.text, names_column) {
        Layout::Table
    } else if lines.iter().any(may_be_edge) {
        Layout::EdgeList
    } else {
        Layout::List
    })
}

/// Whether `lines` are all the same, as the headers of empty tables are when those are joined.
fn is_one_line(lines: &[&Line]) -> bool {
    lines.iter().all(|line| line.text == lines[0].text)
}

/// A line's only field, without the quotes and empty columns that a spreadsheet puts round it.
pub(super) fn unquoted(line: &str) -> &str {
    let field = line.trim_end_matches(DELIMITERS).trim_start_matches(',').trim();
    ['"', '\'']
        .iter()
        .find_map(|&quote| field.strip_prefix(quote)?.strip_suffix(quote))
        .map_or(field, str::trim)
}

fn is_column_name(field: &str) -> bool {
    COLUMN_NAMES.iter().any(|name| field.trim_end_matches(['s', 'S']).eq_ignore_ascii_case(name))
}

/// Whether one of the fields of `line` passes `test`.
fn has_field(line: &str, test: impl Fn(&str) -> bool) -> bool {
    let splits = DELIMITERS.iter().filter_map(|&at| split_line(line, at).ok());
    splits.flatten().any(|field| test(&field))
}

/// Whether a line is several words, and not graphs that share a line.
fn is_prose(text: &str) -> bool {
    let first_word = text.split([' ', '\t', ';', ',']).next().unwrap_or(text);
    text.contains(' ')
        && first_word.starts_with(char::is_alphabetic)
        && !nauty::is_graph(first_word)
}
