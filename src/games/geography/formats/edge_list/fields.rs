//! The fields of one line of an edge list: `1 2`, `1,2,0.5`, `(1, 2)` or `1 -- 2`.

use std::borrow::Cow;

use crate::games::geography::formats::{is_digits, is_gap, is_number};
use crate::input::{DELIMITERS, split_line};
use crate::{Error, Result};

/// What a line says about the direction of its edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    None,
    Forwards,
    Backwards,
}

/// What may stand between two labels. None comes after a part of itself.
const CONNECTORS: [(&str, Direction); 15] = [
    ("<-->", Direction::None),
    ("<->", Direction::None),
    ("-->", Direction::Forwards),
    ("<--", Direction::Backwards),
    ("->", Direction::Forwards),
    ("<-", Direction::Backwards),
    ("=>", Direction::Forwards),
    ("→", Direction::Forwards),
    ("←", Direction::Backwards),
    ("↔", Direction::None),
    ("---", Direction::None),
    ("--", Direction::None),
    ("—", Direction::None),
    ("–", Direction::None),
    ("-", Direction::None),
];

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];

/// The delimiter and the fields of a line, less brackets round them, attributes in braces and a comment.
pub(super) fn split(line: &str) -> Result<(char, Vec<Cow<'_, str>>)> {
    let line = without_tail(line);
    let Some(inside) = inside_brackets(line).filter(|inside| inside.contains(is_gap)) else {
        return split_plain(line);
    };
    let (delimiter, mut fields) = split_plain(without_tail(inside))?;
    // Sage gives an edge the label `None`, and Python puts a string in single quotes.
    fields.pop_if(|field| inside.matches(',').count() > 1 && field == "None");
    if line.starts_with('{') && delimiter == ',' && fields.len() > 2 {
        return Err(Error::input("this set has more than two members, so it is no edge"));
    }
    for field in &mut fields {
        if let Some(label) = field.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
            *field = label.to_owned().into();
        }
    }
    Ok((delimiter, fields))
}

fn split_plain(line: &str) -> Result<(char, Vec<Cow<'_, str>>)> {
    let delimiter = delimiter(line);
    // In `1 2<tab>5` and `1 2 0,5` the spaces part the labels: no label is a row of numbers.
    let first = line.split(delimiter).next().unwrap_or(line).trim_end();
    let is_row = first.contains(char::is_whitespace) && first.split_whitespace().all(is_number);
    if is_row && !line.contains('"') {
        let fields = line.split_whitespace().map(|field| field.trim_matches(DELIMITERS).into());
        return Ok((' ', fields.collect()));
    }
    let fields = split_line(line, delimiter)?;
    let joined = (fields.len() == 1 && !line.contains('"')).then(|| split_joined(line)).flatten();
    Ok((delimiter, joined.map_or(fields, |parts| parts.map(Cow::from).into())))
}

/// The labels and the connector of a word such as `a--b`. A lone dash joins only numbers.
pub(super) fn split_joined(word: &str) -> Option<[&str; 3]> {
    let (connector, (tail, head)) =
        CONNECTORS.iter().find_map(|&(mark, _)| Some((mark, word.split_once(mark)?)))?;
    let is_dash = matches!(connector, "-" | "–" | "—");
    let is_end = |end: &str| if is_dash { is_digits(end.trim()) } else { !end.is_empty() };
    (is_end(tail) && is_end(head)).then_some([tail, connector, head])
}

/// Removes the connector from fields such as `1`, `->` and `2`, and gives its direction.
pub(super) fn take_connector(fields: &mut Vec<Cow<str>>) -> Option<Direction> {
    let middle = fields.get(1).filter(|_| fields.len() > 2)?;
    let &(_, direction) = CONNECTORS.iter().find(|(mark, _)| mark == middle)?;
    fields.remove(1);
    Some(direction)
}

/// Whether `label` is a piece of some notation, such as `(1`, `->2` or `1:`, more likely than a name.
pub(super) fn is_notation(label: &str) -> bool {
    if label.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return false;
    }
    let is_unpaired =
        |&(open, close): &(char, char)| label.matches(open).count() != label.matches(close).count();
    BRACKETS.iter().any(is_unpaired)
        || ["--", "→", "←", "↔", "\\[", "{}", "{'"].iter().any(|mark| label.contains(mark))
        || label.contains("<->")
        || label.ends_with(':')
        || label.strip_suffix('-').is_some_and(is_digits)
}

/// What is inside a pair of brackets that holds the whole of `text`.
pub(super) fn inside_brackets(text: &str) -> Option<&str> {
    let &(open, close) = BRACKETS.iter().find(|(open, _)| text.starts_with(*open))?;
    let inside = text[1..].strip_suffix(close)?;
    let depth = |depth: u32, c| (depth + u32::from(c == open)).checked_sub(u32::from(c == close));
    (inside.chars().try_fold(0, depth) == Some(0)).then(|| inside.trim())
}

pub(super) fn has_unquoted(line: &str, delimiter: char) -> bool {
    line.contains(delimiter) && line.split('"').step_by(2).any(|part| part.contains(delimiter))
}

/// The first of [`DELIMITERS`] that stands outside quotes, or else a space. A tab after a comma or a
/// semicolon is only padding.
fn delimiter(line: &str) -> char {
    let has_tab = line.contains('\t');
    let is_padded = |&mark: &char| has_tab && line.contains(&format!("{mark}\t"));
    let first = || DELIMITERS.into_iter().find(|&mark| has_unquoted(line, mark));
    [';', ','].into_iter().find(is_padded).or_else(first).unwrap_or(' ')
}

/// Cuts off a comment or attributes in braces that follow two fields, and any empty fields.
fn without_tail(line: &str) -> &str {
    let is_outside_quotes = |at: usize| line[..at].matches('"').count().is_multiple_of(2);
    let has_two_fields = |at: usize| {
        let before = line[..at].trim_end_matches(is_gap);
        before.contains(is_gap) || split_joined(before).is_some()
    };
    let starts_tail = |&(at, mark): &(usize, &str)| {
        (mark == "#" || line.ends_with('}'))
            && line[..at].ends_with(is_gap)
            && has_two_fields(at)
            && is_outside_quotes(at)
    };
    let end =
        line.match_indices(['{', '#']).take(8).find(starts_tail).map_or(line.len(), |(at, _)| at);
    line[..end].trim_end_matches(is_gap)
}
