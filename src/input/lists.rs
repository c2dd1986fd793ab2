//! Positions that are lists in brackets, as GAP, Python and Mathematica print them.
//!
//! Such programs wrap a long list over several lines, and print many positions as one list of
//! lists. Either way each position comes as one [`Line`], numbered as the line where it starts.

use std::iter;

use super::{Line, Lines};
use crate::{Error, Result};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// The most lines that one position may span, and the most bytes that are joined.
const MOST_LINES: usize = 2000;
const MOST_BYTES: usize = 1 << 20;

/// Where the reading stands in a list of lists.
pub(super) struct ListOfLists {
    /// The line where it starts.
    first_line: usize,
    /// The latest line, of which `taken` bytes are read.
    line: Line,
    taken: usize,
}

/// How many more brackets are open after `text` than before it.
fn opened(text: &str) -> isize {
    text.matches(OPENING).count() as isize - text.matches(CLOSING).count() as isize
}

/// Whether `text` starts with a list, or with a call such as `Name(`.
fn starts_item(text: &str) -> bool {
    text.trim_start_matches(char::is_alphabetic).starts_with(OPENING)
}

/// Appends a line to those before it. GAP ends a line with `\` where it breaks a word.
fn append(text: &mut String, line: &str) {
    if text.ends_with('\\') {
        text.pop();
    } else {
        text.push(' ');
    }
    text.push_str(line);
}

/// A line without the comment at its end.
fn code(line: &Line) -> &str {
    line.text.split('#').next().unwrap_or_default().trim_end()
}

/// Joins to `line` those that follow, until its brackets are closed.
///
/// If they never are, it takes only the lines that a comma at the end of the last one promises.
/// The others are positions of their own.
pub(super) fn join_wrapped(line: &mut Line, lines: &mut Lines) {
    let mut open = opened(code(line));
    if open <= 0 {
        return;
    }
    let (mut text, mut following) = (code(line).to_owned(), Vec::new());
    while open > 0 && following.len() < MOST_LINES && text.len() < MOST_BYTES {
        let Some(next) = lines.next() else { break };
        let continues = |next: &&Line| !starts_item(&next.text) || text.ends_with(OPENING);
        let Some(part) = next.as_ref().ok().filter(continues).map(code) else {
            following.push(next);
            break;
        };
        open += opened(part);
        append(&mut text, part);
        following.push(next);
    }
    if open <= 0 {
        line.text = text;
        return;
    }
    let mut promises = code(line).ends_with([',', '[', '{', '(']);
    let is_promised = |next: &Result<Line>| {
        let Ok(next) = next.as_ref().map(code) else { return false };
        std::mem::replace(&mut promises, next.ends_with(',')) && !starts_item(next)
    };
    lines.unread(Vec::from_iter(following.into_iter().skip_while(is_promised)).into_iter());
}

impl ListOfLists {
    /// The list of lists that `line` starts, if it does.
    pub(super) fn starting_at(line: &Line, lines: &mut Lines) -> Option<Self> {
        // An assignment, as in `L := [`, is passed over.
        let start = line.text.find(OPENING)?;
        let before = line.text[..start].trim_end();
        let rest = code(line)
            .get(start + 1..)
            .filter(|_| before.is_empty() || before.ends_with('='))?
            .trim_start();
        let has_lists = if rest.is_empty() {
            let next = lines.next()?;
            let has_lists = next.as_ref().is_ok_and(|next| starts_item(&next.text));
            lines.unread(iter::once(next));
            has_lists
        } else {
            starts_item(rest)
        };
        has_lists.then(|| Self { first_line: line.number, line: line.clone(), taken: start + 1 })
    }

    /// The next of its lists, or `None` at its end. Nothing of it follows an error.
    pub(super) fn next(&mut self, lines: &mut Lines) -> Result<Option<Line>> {
        let (mut item, mut depth) = (None::<Line>, 0_usize);
        loop {
            let rest = &self.line.text[self.taken..];
            let text =
                if item.is_some() { rest } else { rest.trim_start_matches([',', ' ', '\t']) };
            let start = self.line.text.len() - text.len();
            if item.is_none() && text.starts_with(CLOSING) {
                return self.finish(&text[1..]).map(|()| None);
            }
            let ends_item = |&(_, c): &(usize, char)| {
                depth = (depth + usize::from(OPENING.contains(&c)))
                    .saturating_sub(usize::from(CLOSING.contains(&c)));
                c == '#' || (depth == 0 && CLOSING.contains(&c))
            };
            let end = text.char_indices().find(ends_item);
            let is_whole = end.is_some_and(|(_, c)| c != '#');
            let part = &text[..end.map_or(text.len(), |(at, _)| at + usize::from(is_whole))];
            match &mut item {
                Some(item) => append(&mut item.text, part),
                None if part.is_empty() => {}
                None => {
                    let indent = self.line.indent + start;
                    item =
                        Some(Line { number: self.line.number, text: part.into(), indent, tabs: 0 });
                }
            }
            self.taken = start + part.len();
            if is_whole {
                return Ok(item);
            }
            let fits = item.as_ref().is_none_or(|item| item.text.len() < MOST_BYTES);
            let unclosed =
                || Error::input("this list of lists is never closed").at_line(self.first_line);
            (self.line, self.taken) = (lines.next().filter(|_| fits).ok_or_else(unclosed)??, 0);
        }
    }

    /// Checks what follows the last bracket on its line.
    fn finish(&self, rest: &str) -> Result<()> {
        let rest = rest.trim_start_matches([';', ' ', '\t']);
        if rest.is_empty() || rest.starts_with('#') {
            return Ok(());
        }
        Err(self.line.place(Error::input("text follows the end of a list of lists")))
    }
}
