//! Files of one position a line, and tables with a column of positions.
//!
//! The lines before the first position are the *preamble*: comments, titles and at most one header.
//! Under a header of several columns each line is split and one field is taken. Otherwise the whole
//! line is the position, so that `16,23` is one position and not two columns.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::{Line, Lines, split_fields};
use crate::{Error, Result};

const DELIMITERS: [char; 3] = ['\t', ';', ','];
/// A line may hold the longest expression or board several times over, as our own CSV does.
const LIMIT_BYTES: usize = 16 << 20;
/// The most lines that titles, or one quoted field, may span.
const MOST_LINES: usize = 20;
/// What a spreadsheet writes for a formula that failed. Such a row is bad, and no comment.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];

/// What the positions of a file are, and what a header calls them.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    names: &'static [&'static str],
    holds_boards: bool,
}

impl Column {
    /// A column that a header calls by one of `names` (best first), or `position`. Letter case and a
    /// plural `s` are free.
    pub const fn named(names: &'static [&'static str]) -> Self {
        Self { names, holds_boards: false }
    }

    /// Makes a line of only `.`, `#` and `|` a position even if it starts with `#`.
    #[must_use]
    pub const fn of_boards(self) -> Self {
        Self { holds_boards: true, ..self }
    }

    /// The index of this column among the fields of a header.
    fn find(&self, fields: &[impl AsRef<str>]) -> Option<usize> {
        fn stem(word: &str) -> &str {
            word.trim_matches(['#', ' ', ':', '\'']).trim_end_matches(['s', 'S'])
        }
        self.names.iter().chain(&["position"]).find_map(|name| {
            fields.iter().position(|field| stem(field.as_ref()).eq_ignore_ascii_case(stem(name)))
        })
    }

    fn is_comment(&self, text: &str) -> bool {
        let (first_field, rest) =
            text.split_at(text.find(|c| !is_board_mark(c)).unwrap_or(text.len()));
        let ends_there = rest.starts_with(DELIMITERS) || rest.trim_start().starts_with("# ");
        let is_board = rest.is_empty()
            || (first_field.len() > 1 && first_field.contains(['.', '|']) && ends_there);
        let is_failed_cell = SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error));
        text.starts_with('#') && !(self.holds_boards && is_board) && !is_failed_cell
    }
}

fn is_board_mark(character: char) -> bool {
    matches!(character, '.' | '#' | '|')
}

/// How the lines under a header of several columns are split.
struct Header {
    delimiter: char,
    columns: usize,
    wanted: usize,
}

/// The positions of a file, each as a [`Line`] that holds its text alone.
///
/// A line that is ambiguous comes as an [`Error::Input`], and the next follows.
pub struct Entries<'a> {
    lines: Lines<'a>,
    column: Column,
    stage: Stage,
    header: Option<Header>,
    /// The header as written: files that were joined end to end repeat it.
    header_text: String,
    titles: Vec<Line>,
}

#[derive(PartialEq)]
enum Stage {
    Preamble,
    Body,
    Refused,
}

impl<'a> Entries<'a> {
    pub(super) fn new(lines: Lines<'a>, column: Column) -> Self {
        Self {
            lines: lines.with_limit(LIMIT_BYTES),
            column,
            stage: Stage::Preamble,
            header: None,
            header_text: String::new(),
            titles: Vec::new(),
        }
    }

    /// The name of the file, for messages.
    pub fn source(&self) -> &str {
        self.lines.source()
    }

    /// The lines of prose that were skipped as titles with no header under them to confirm it.
    /// They are known once the first entry is.
    pub fn titles(&self) -> &[Line] {
        &self.titles
    }

    fn read_preamble(&mut self) -> Result<()> {
        let mut wordy = VecDeque::new();
        while let Some(next) = self.lines.next() {
            match next {
                Ok(line) if self.take_header(&line) => return Ok(()),
                Ok(line) if self.is_skipped(&line.text) || line.text.starts_with("sep=") => {}
                Ok(line) if is_wordy(&line.text) && wordy.len() < MOST_LINES => {
                    wordy.push_back(line)
                }
                other => {
                    self.lines.put_back(other);
                    break;
                }
            }
        }
        while let Some(line) = wordy.pop_front_if(|line| is_title(&line.text)) {
            if let Some(cause) = self.fault_of_title(&line.text) {
                return Err(line.locate(Error::input(cause), self.source()));
            }
            self.titles.push(line);
        }
        wordy.into_iter().rev().for_each(|line| self.lines.put_back(Ok(line)));
        Ok(())
    }

    fn take_header(&mut self, line: &Line) -> bool {
        if line.text.starts_with('#') && line.text.contains(", ") {
            return false;
        }
        let splits = DELIMITERS.iter().filter_map(|&delimiter| {
            let mut fields = split_fields(&line.text, delimiter)?;
            let lead = if delimiter == '\t' { line.tabs } else { 0 };
            let wanted = lead + self.column.find(&fields)?;
            while fields.pop_if(|field| field.is_empty()).is_some() {}
            Some(Header { delimiter, columns: lead + fields.len(), wanted })
        });
        let Some(header) = splits.max_by_key(|header| header.columns) else { return false };
        if header.columns == 1 && line.text.starts_with('#') {
            return false;
        }
        self.header = (header.columns > 1).then_some(header);
        self.header_text.clone_from(&line.text);
        true
    }

    /// Why a line of words cannot be passed over: it heads columns that we cannot tell apart.
    fn fault_of_title(&self, text: &str) -> Option<String> {
        let name = self.column.names.first().unwrap_or(&"position");
        let text = text.trim_end_matches(DELIMITERS);
        if text.replace(", ", " ").replace("; ", " ").contains(DELIMITERS) {
            return Some(format!("this header has no column `{name}`: give one that name"));
        }
        let aligned: Vec<&str> = text.split("  ").collect();
        self.column.find(&aligned).map(|_| {
            "these columns are lined up with spaces, which positions hold too: \
             separate them with commas or tabs, as `--format csv` does"
                .to_owned()
        })
    }

    fn is_skipped(&self, text: &str) -> bool {
        let unquoted = text.strip_prefix('"').and_then(|text| text.split('"').next());
        // Under a header of columns, even a field without an empty cell is known to be a board.
        let first_field = self
            .header
            .as_ref()
            .filter(|_| !text.contains(", "))
            .and_then(|header| text.split_once(header.delimiter));
        self.column.is_comment(unquoted.or(first_field.map(|(field, _)| field)).unwrap_or(text))
            || text.chars().all(|c| DELIMITERS.contains(&c) || c == '"' || c == ' ')
            || text.eq_ignore_ascii_case(&self.header_text)
    }

    /// Joins to `line` those that continue a quoted field of it, if that field ever closes.
    fn complete_record(&mut self, line: &mut Line, delimiter: char) {
        let mut taken = Vec::new();
        let mut text = line.text.clone();
        while taken.len() < MOST_LINES && text.len() <= LIMIT_BYTES {
            let Some(next) = self.lines.next() else { break };
            text.extend([" ", next.as_ref().map_or("\0", |next| &next.text)]);
            taken.push(next);
            if split_fields(&text, delimiter).is_some() && !text.contains('\0') {
                line.text = text;
                return;
            }
        }
        taken.into_iter().rev().for_each(|next| self.lines.put_back(next));
    }

    fn entry(&mut self, mut line: Line) -> Result<Line> {
        if let Some(Header { delimiter, .. }) = self.header
            && line.text.matches('"').count() % 2 == 1
            && split_fields(&line.text, delimiter).is_none()
        {
            self.complete_record(&mut line, delimiter);
        }
        let text = match &self.header {
            Some(header) => header.field(&line),
            None => whole_line(&line.text),
        };
        let text = text.map_err(|error| line.locate(error, self.source()))?;
        let text = unwrap(&text);
        let start = line.text.find(text).unwrap_or(0);
        line.indent += line.text[..start].chars().count();
        line.text = if text.is_ascii() {
            text.to_owned()
        } else {
            text.replace(['\u{2212}', '\u{2013}'], "-").replace('\u{a0}', " ")
        };
        Ok(line)
    }
}

impl Header {
    fn field(&self, line: &Line) -> Result<String> {
        let fields = split_fields(&line.text, self.delimiter).ok_or_else(broken_quotes)?;
        let lead = if self.delimiter == '\t' { line.tabs } else { 0 };
        let found =
            lead + fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        if found > self.columns {
            return Err(Error::input(format!(
                "{found} fields under a header of {}: put quotes round a position that holds {:?}",
                self.columns, self.delimiter
            )));
        }
        match self.wanted.checked_sub(lead).and_then(|index| fields.get(index)) {
            Some(field) if !field.is_empty() => Ok(field.to_string()),
            _ => Err(Error::input(format!("field {} holds no position", self.wanted + 1))),
        }
    }
}

/// The position on a line that has no columns. Whatever separates its parts becomes a comma.
fn whole_line(text: &str) -> Result<String> {
    let text = without_remark(text).trim_end_matches(|c| DELIMITERS.contains(&c) || c == ' ');
    if text.contains('"') {
        let mut splits = DELIMITERS.iter().chain(&[' ']).filter_map(|&at| split_fields(text, at));
        let unquoted = |fields: &Vec<Cow<str>>| !fields.iter().any(|field| field.contains('"'));
        let mut fields = splits.find(unquoted).ok_or_else(broken_quotes)?;
        fields.retain(|field| !field.is_empty());
        return Ok(fields.join(","));
    }
    let starts_signed = |part: &str| part.len() > 1 && part.starts_with(['-', '+', '\u{2212}']);
    if text.split('\t').skip(1).any(|part| starts_signed(part) && !part.contains(' ')) {
        return Err(Error::input(
            "a tab before a sign may part two columns or the terms of a sum: add a header line, or use a space",
        ));
    }
    Ok(text.replace(';', ","))
}

/// Cuts off a comment that follows a position after a space.
fn without_remark(text: &str) -> &str {
    let starts_remark = |&(at, _): &(usize, &str)| text[..at].ends_with([' ', '\t']);
    match text.match_indices('#').find(starts_remark) {
        Some((at, _)) if text[at..].contains(char::is_alphanumeric) => text[..at].trim_end(),
        _ => text,
    }
}

/// Takes off single or curly quotes, or the apostrophe that keeps a spreadsheet from calculating.
fn unwrap(text: &str) -> &str {
    let quoted = [('\'', '\''), ('“', '”'), ('‘', '’')]
        .iter()
        .find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    quoted.or_else(|| text.strip_prefix('\'')).unwrap_or(text).trim()
}

fn broken_quotes() -> Error {
    Error::input("a quote is not closed, or text follows it")
}

/// How many words `text` has that no notation uses: not `vvv`, `Tiny(2)` or the `x` of `8x8`.
fn words(text: &str) -> usize {
    let is_word = |piece: &&str| {
        let letters = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        letters.chars().count() >= 2
            && !letters.chars().all(|c| c == 'v')
            && !["tiny", "miny"].iter().any(|name| letters.to_lowercase().ends_with(name))
    };
    text.split_inclusive(|c: char| !c.is_alphabetic()).filter(is_word).count()
}

/// Whether `text` may be a title, or a header whose columns have short names such as `n,a,b`.
fn is_wordy(text: &str) -> bool {
    let is_name = |field: &str| {
        field.trim_matches(['"', ' ']).starts_with(|c: char| c.is_alphabetic() && c != 'v')
    };
    words(text) > 0 || (text.contains(DELIMITERS) && text.split(DELIMITERS).all(is_name))
}

/// Whether `text` is prose or a header, and not a position with a mistake in it.
fn is_title(text: &str) -> bool {
    text.trim_start_matches('"').starts_with(char::is_alphabetic)
        && (words(text) >= 2 || text.trim_end_matches(DELIMITERS).contains(DELIMITERS))
        && !text.contains(['{', '|', '+', '*', '^'])
}

impl Iterator for Entries<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.stage == Stage::Preamble {
            self.stage = Stage::Body;
            if let Err(error) = self.read_preamble() {
                self.stage = Stage::Refused;
                return Some(Err(error));
            }
        }
        while self.stage == Stage::Body {
            match self.lines.next()? {
                Ok(line) if self.is_skipped(&line.text) => {}
                line => return Some(line.and_then(|line| self.entry(line))),
            }
        }
        None
    }
}
