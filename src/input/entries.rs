//! Files of one position a line, and tables with a column of positions.
//!
//! The lines before the first position are the *preamble*: comments, titles and at most one header.
//! Under a header of several columns each line is split and one field is taken. Otherwise the whole
//! line is the position, so that `16,23` is one position and not two columns.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::{io, iter, mem};

use super::fields::broken_quotes;
use super::json::json_text;
use super::lists::{ListOfLists, join_wrapped};
use super::titles::{is_header, is_title, is_wordy};
use super::{DELIMITERS, Line, Lines, json_field, separators, split_line};
use crate::{Error, Result};

/// The longest line. A row of this crate's own CSV may hold the longest position several times.
const LIMIT_BYTES: usize = 16 << 20;
/// The most lines that titles, or one quoted field, may span.
const MOST_LINES: usize = 20;
/// What a spreadsheet writes for a formula that failed. Such a row is an error, not a comment.
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];

/// Whether `text` starts with one of [`SPREADSHEET_ERRORS`].
pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// What the positions of a file are, and what a header calls them.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    names: &'static [&'static str],
    /// Whether a line that starts with `#` is a position, not a comment.
    is_position: fn(&str) -> bool,
    /// Whether a position may be a list in brackets.
    has_lists: bool,
    /// The name of a further column that is wanted.
    beside: Option<&'static str>,
}

impl Column {
    /// A column that a header calls by one of `names` (best first), or `position`. Letter case and a
    /// plural `s` are free.
    pub const fn named(names: &'static [&'static str]) -> Self {
        Self { names, is_position: |_| false, has_lists: false, beside: None }
    }

    /// Lets a position start with `#`. Such a line is a comment unless `is_position` accepts it.
    ///
    /// `is_position` sees the first field if that is quoted or under a header of columns, and
    /// otherwise the whole line.
    #[must_use]
    pub const fn with_hash_positions(self, is_position: fn(&str) -> bool) -> Self {
        Self { is_position, ..self }
    }

    /// Lets a position in brackets span lines, and a list of such lists hold many positions.
    pub(crate) const fn with_lists(self) -> Self {
        Self { has_lists: true, ..self }
    }

    /// Asks also for the column called `name`, which [`Entries::field_beside`] gives.
    pub(crate) const fn beside(self, name: &'static str) -> Self {
        Self { beside: Some(name), ..self }
    }

    fn name(&self) -> &'static str {
        self.names.first().unwrap_or(&"position")
    }

    /// The index of this column among the fields of a header.
    fn find(&self, fields: &[impl AsRef<str>]) -> Option<usize> {
        self.names.iter().chain(&["position"]).find_map(|name| index_of(name, fields))
    }

    fn is_comment(&self, text: &str) -> bool {
        text.starts_with('#') && !(self.is_position)(text) && !is_spreadsheet_error(text)
    }
}

/// Which of the fields of a header is `name`.
fn index_of(name: &str, fields: &[impl AsRef<str>]) -> Option<usize> {
    fn stem(word: &str) -> &str {
        word.trim_matches(['#', ' ', ':', '\'']).trim_end_matches(['s', 'S'])
    }
    fields.iter().position(|field| stem(field.as_ref()).eq_ignore_ascii_case(stem(name)))
}

/// How the lines under a header of several columns are split.
struct HeaderRow {
    delimiter: char,
    columns: usize,
    wanted: usize,
    beside: Option<usize>,
    /// Whether no other column has a name.
    is_alone: bool,
    /// Whether its names are in quotes, as R writes them.
    is_quoted: bool,
}

/// The positions of a file, each as a [`Line`] that holds its text alone.
///
/// A line that is ambiguous comes as an [`Error::Input`], and the next follows. A file that has
/// text but no position gives one too, unless that text is just a header which names the column.
pub struct Entries<'a> {
    lines: Lines<'a>,
    column: Column,
    is_in_preamble: bool,
    header: Option<HeaderRow>,
    /// The header as written: files that were joined end to end repeat it.
    header_text: String,
    /// Whether a line other than the header has been skipped below it.
    has_skipped: bool,
    titles: Vec<Line>,
    /// The list of lists that is being read.
    list: Option<ListOfLists>,
    field_beside: Option<Result<String>>,
}

impl<'a> Lines<'a> {
    /// Reads the rest as a file of one position a line, or a table with them in `column`.
    pub fn entries(self, column: Column) -> Entries<'a> {
        Entries {
            lines: self.with_limit(LIMIT_BYTES),
            column,
            is_in_preamble: true,
            header: None,
            header_text: String::new(),
            has_skipped: false,
            titles: Vec::new(),
            list: None,
            field_beside: None,
        }
    }
}

impl Entries<'_> {
    /// The name of the file, for messages.
    pub fn source(&self) -> &str {
        self.lines.source()
    }

    /// The lines of prose that were skipped as titles with no header under them to confirm it.
    /// They are known once the first entry is.
    pub fn titles(&self) -> &[Line] {
        &self.titles
    }

    /// The last entry's field in the [further column](Column::beside). It is `None` if the line has no
    /// columns, and an error if it has only others.
    pub(crate) fn field_beside(&mut self) -> Option<Result<String>> {
        self.field_beside.take()
    }

    /// Reads past the header or, if there is none, past the titles.
    fn read_preamble(&mut self) -> Result<()> {
        let mut wordy = VecDeque::new();
        while let Some(next) = self.lines.next() {
            match next {
                Ok(line) if self.is_json(&line)? => {
                    self.lines.unread(iter::once(Ok(line)));
                    break;
                }
                Ok(line) if self.take_header(&line) => return Ok(()),
                Ok(line) if self.is_skipped(&line.text) || line.text.starts_with("sep=") => {}
                Ok(line) if is_wordy(&line.text) && wordy.len() < MOST_LINES => {
                    wordy.push_back(line)
                }
                other => {
                    self.lines.unread(iter::once(other));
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
        self.lines.unread(wordy.into_iter().map(Ok));
        Ok(())
    }

    /// Whether `line` is an object of JSON Lines. It refuses the start of any other JSON with objects.
    fn is_json(&mut self, line: &Line) -> Result<bool> {
        let is_opening = |text: &str| text.chars().all(|c| matches!(c, '[' | '{' | ' '));
        let (mut text, mut taken) = (line.text.clone(), Vec::new());
        while is_opening(&text)
            && taken.len() < 2
            && let Some(next) = self.lines.next()
        {
            text.push_str(next.as_ref().map_or("?", |next| &next.text));
            taken.push(next);
        }
        let is_one_line = taken.is_empty() && !text.starts_with('[');
        self.lines.unread(taken.into_iter());
        match json_field(text.trim_start_matches(['[', ' ']), &[]) {
            Some(_) if !is_one_line => {
                let cause = "JSON is read only with one object on each line: convert it, as with \
                             `jq -c '.[]'`, or save it as CSV";
                Err(line.locate(Error::input(cause), self.source()))
            }
            field => Ok(field.is_some()),
        }
    }

    /// Adopts `line` as the header if it names the column, with the delimiter that gives most fields.
    fn take_header(&mut self, line: &Line) -> bool {
        if line.text.starts_with('#') && line.text.contains(", ") {
            return false;
        }
        let is_quoted = line.text.starts_with('"');
        let splits =
            is_quoted.then_some(&' ').into_iter().chain(&DELIMITERS).filter_map(|&delimiter| {
                let mut fields = split_line(&line.text, delimiter).ok()?;
                let lead = line.trimmed_fields(delimiter);
                let wanted = lead + self.column.find(&fields)?;
                let beside =
                    self.column.beside.and_then(|name| Some(lead + index_of(name, &fields)?));
                while fields.pop_if(|field| field.is_empty()).is_some() {}
                let is_alone = fields.iter().filter(|field| !field.is_empty()).count() == 1;
                Some(HeaderRow {
                    delimiter,
                    columns: lead + fields.len(),
                    wanted,
                    beside,
                    is_alone,
                    is_quoted,
                })
            });
        let Some(header) = splits.max_by_key(|header| header.columns) else { return false };
        if header.columns == 1 && line.text.starts_with('#') {
            return false;
        }
        self.header = Some(self.with_row_names(header)).filter(|header| header.columns > 1);
        self.header_text.clone_from(&line.text);
        true
    }

    /// Provides for the first column of R's `write.table`, which numbers the rows and has no name.
    fn with_row_names(&mut self, header: HeaderRow) -> HeaderRow {
        let Some(next) = header.is_quoted.then(|| self.lines.next()).flatten() else {
            return header;
        };
        let is_named_row = |&delimiter: &char| {
            let Ok(Line { text, .. }) = &next else { return false };
            let name = text.strip_prefix('"').and_then(|text| text.split('"').next());
            name.is_some_and(|name| name.parse::<u64>().is_ok())
                && (header.columns == 1 || delimiter == header.delimiter)
                && split_line(text, delimiter).is_ok_and(|fields| {
                    // Under one name, `"16" "23"` is a position.
                    let is_part = header.columns == 1
                        && name != Some("1")
                        && fields[fields.len() - 1].parse::<u64>().is_ok();
                    fields.len() == header.columns + 1 && !is_part
                })
        };
        let delimiter = [' ', '\t'].into_iter().find(is_named_row);
        self.lines.unread(iter::once(next));
        match delimiter {
            Some(delimiter) => HeaderRow {
                delimiter,
                columns: header.columns + 1,
                wanted: header.wanted + 1,
                beside: header.beside.map(|index| index + 1),
                ..header
            },
            None => header,
        }
    }

    /// Why a line of words cannot be skipped as a title, if it looks like a header that is of no use.
    fn fault_of_title(&self, text: &str) -> Option<String> {
        let name = self.column.name();
        let text = text.trim_end_matches(DELIMITERS);
        let is_quoted_header = text.starts_with('"') && is_header(text);
        if is_quoted_header || text.replace(", ", " ").replace("; ", " ").contains(DELIMITERS) {
            return Some(format!("this header has no column `{name}`: give one that name"));
        }
        let aligned: Vec<&str> = text.split("  ").collect();
        self.column.find(&aligned).map(|_| {
            "these columns are lined up with spaces, which positions hold too: \
             separate them with commas or tabs, as `--format csv` does"
                .to_owned()
        })
    }

    /// Whether a line is a comment, a spreadsheet's empty row, or the header again.
    fn is_skipped(&self, text: &str) -> bool {
        let unquoted = text.strip_prefix('"').and_then(|text| text.split('"').next());
        // Under a header of columns the first field alone decides, unless the line reads as prose.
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
            if split_line(&text, delimiter).is_ok() && !text.contains('\0') {
                line.text = text;
                return;
            }
        }
        self.lines.unread(taken.into_iter());
    }

    fn next_entry(&mut self) -> Option<Result<Line>> {
        loop {
            if let Some(mut list) = self.list.take() {
                match list.next(&mut self.lines) {
                    Ok(None) => {}
                    Ok(Some(item)) => {
                        self.list = Some(list);
                        return Some(Ok(item));
                    }
                    Err(error) => return Some(Err(error.in_source(self.source()))),
                }
            }
            let mut line = match self.lines.next()? {
                Ok(line) if self.is_skipped(&line.text) => {
                    self.has_skipped |= !line.text.eq_ignore_ascii_case(&self.header_text);
                    continue;
                }
                Ok(line) => line,
                error => return Some(error),
            };
            if self.column.has_lists && self.header.is_none() {
                self.list = ListOfLists::starting_at(&line, &mut self.lines);
                if self.list.is_some() {
                    continue;
                }
                join_wrapped(&mut line, &mut self.lines);
            }
            return Some(self.entry(line));
        }
    }

    fn entry(&mut self, mut line: Line) -> Result<Line> {
        if let Some(HeaderRow { delimiter, .. }) = self.header
            && line.text.matches('"').count() % 2 == 1
            && split_line(&line.text, delimiter).is_err()
        {
            self.complete_record(&mut line, delimiter);
        }
        self.field_beside = self.column.beside.and_then(|name| match &self.header {
            Some(header) => header.field_beside(&line, name),
            None => json_text(&line.text, name),
        });
        let text = match &self.header {
            Some(header) => header.field(&line),
            None => json_field(&line.text, self.column.names).unwrap_or_else(|| {
                if self.column.has_lists {
                    separators::check_alike(without_comment(&line.text))?;
                }
                whole_line(&line.text)
            }),
        };
        let text = text.map_err(|error| line.locate(error, self.source()))?;
        let text = without_quotes(&text);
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

impl HeaderRow {
    /// `None` if the only other columns number the rows, as R and pandas write them, with no name.
    fn field_beside(&self, line: &Line, name: &str) -> Option<Result<String>> {
        let fields = split_line(&line.text, self.delimiter).ok()?;
        let lead = line.trimmed_fields(self.delimiter);
        if let Some(index) = self.beside {
            let field = index.checked_sub(lead).and_then(|index| fields.get(index));
            return Some(Ok(field.map_or("", |field| without_quotes(field)).to_owned()));
        }
        let says_more = |(index, field): (usize, &Cow<str>)| {
            index != self.wanted && !field.bytes().all(|byte| byte.is_ascii_digit())
        };
        (!self.is_alone || (lead..).zip(&fields).any(says_more))
            .then(|| Err(Error::input(format!("this table has no column `{name}`"))))
    }

    fn field(&self, line: &Line) -> Result<String> {
        let fields = split_line(&line.text, self.delimiter)?;
        let lead = line.trimmed_fields(self.delimiter);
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
    let text = without_comment(text).trim_end_matches(|c| DELIMITERS.contains(&c) || c == ' ');
    if text.contains('"') {
        let mut splits =
            DELIMITERS.iter().chain(&[' ']).filter_map(|&at| split_line(text, at).ok());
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
fn without_comment(text: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| text[..at].ends_with([' ', '\t']);
    match text.match_indices('#').find(starts_comment) {
        Some((at, _)) if text[at..].contains(char::is_alphanumeric) => text[..at].trim_end(),
        _ => text,
    }
}

/// Takes off single or curly quotes, or the apostrophe that keeps a spreadsheet from calculating.
fn without_quotes(text: &str) -> &str {
    let quoted = [('\'', '\''), ('“', '”'), ('‘', '’')]
        .iter()
        .find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    quoted.or_else(|| text.strip_prefix('\'')).unwrap_or(text).trim()
}

impl Iterator for Entries<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        if !mem::take(&mut self.is_in_preamble) {
            return self.next_entry();
        }
        let first = self.lines.next()?;
        let first_text = first.as_ref().ok().map(|line| line.text.clone());
        self.lines.unread(iter::once(first));
        if let Err(error) = self.read_preamble() {
            // No line can be understood under a header that was refused.
            self.lines = Lines::new(io::empty(), self.source());
            return Some(Err(error));
        }
        self.next_entry().or_else(|| {
            let is_header_alone =
                first_text.as_ref() == Some(&self.header_text) && !self.has_skipped;
            let cause = "this file holds no position: titles, comments and empty rows are skipped";
            (!is_header_alone).then(|| Err(Error::input(cause).in_source(self.source())))
        })
    }
}
