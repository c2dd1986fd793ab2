//! Tells one list of numbers from several columns of them, on a line that has no header.

use super::DELIMITERS;
use crate::{Error, Result};

/// Refuses bare numbers that are parted in two ways, as in `1<tab>4 5` or `"4,5","5,7"`: one of the
/// two may part columns. Spaces round another separator are only padding.
pub(super) fn check_alike(text: &str) -> Result<()> {
    let is_gap = |c: char| c.is_whitespace() || DELIMITERS.contains(&c) || c == '"';
    if !text.chars().all(|c| c.is_ascii_digit() || is_gap(c)) {
        return Ok(());
    }
    let gaps = text.trim_matches(is_gap).split(|c| !is_gap(c)).filter(|gap| !gap.is_empty());
    let mut separators = gaps.map(|gap| {
        ([';', ',', '\t'].into_iter().find(|&mark| gap.contains(mark)), gap.contains('"'))
    });
    let first = separators.next();
    if separators.all(|separator| Some(separator) == first) {
        return Ok(());
    }
    Err(Error::input(
        "these numbers are parted in two ways, so they may be several columns: name the columns in \
         a header, as `id,generators`, or write one position a line with one kind of separator",
    ))
}
