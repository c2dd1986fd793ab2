//! Tells a title or a header, above the first position, from a position with a mistake in it.

use super::{DELIMITERS, split_line};

/// Symbols that formulas have and prose has not.
const OPERATORS: [char; 5] = ['{', '|', '+', '*', '^'];

/// Whether `text` calls a function, as `Name(2)` does and `name(s)` does not.
fn has_call(text: &str) -> bool {
    text.match_indices('(').any(|(at, _)| {
        let arguments = text[at + 1..].trim_start();
        text[..at].ends_with(char::is_alphabetic) && !arguments.starts_with(char::is_alphabetic)
    })
}

/// How many words of prose `text` has. One letter, however often repeated, is a symbol.
fn words(text: &str) -> usize {
    let is_word = |word: &&str| word.chars().any(|letter| !word.starts_with(letter));
    text.split(|c: char| !c.is_alphabetic()).filter(is_word).count()
}

/// Whether `text` is several names of columns: `n,a,b`, R's `"V1" "V2"`, or pandas's `,0,1`.
pub(super) fn is_header(text: &str) -> bool {
    let is_name = |field: &str| field.starts_with(char::is_alphabetic) && !has_call(field);
    let spaces = text.starts_with('"').then_some(&' ');
    DELIMITERS.iter().chain(spaces).filter_map(|&at| split_line(text, at).ok()).any(|fields| {
        let names = Vec::from_iter(fields.iter().filter(|field| !field.is_empty()));
        let is_numbered = || names.iter().zip(0_u32..).all(|(name, at)| **name == at.to_string());
        let lacks_first_name = fields[0].is_empty() && !names.is_empty();
        ((names.len() > 1 || lacks_first_name) && names.iter().all(|name| is_name(name)))
            || (lacks_first_name && names.len() > 1 && is_numbered())
    })
}

/// Whether `text` may be a title or a header, given a header below it.
pub(super) fn is_wordy(text: &str) -> bool {
    (words(text) > 0 && !has_call(text)) || is_header(text)
}

/// Whether a wordy `text` is a title or a header, even with no header below it.
pub(super) fn is_title(text: &str) -> bool {
    let is_prose = text.trim_start_matches('"').starts_with(char::is_alphabetic)
        && (words(text) >= 2 || text.trim_end_matches(DELIMITERS).contains(DELIMITERS));
    // In `Name (x) - Name (x)` every word is a function's.
    let functions = text.split('(').rev().skip(1).filter(|before| {
        words(before.trim_end().rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default()) > 0
    });
    let is_formula = text.contains('(') && functions.count() == words(text);
    let is_code =
        is_formula || text.contains(OPERATORS) || (text.contains('=') && text.contains('['));
    (is_prose || is_header(text)) && !is_code
}
