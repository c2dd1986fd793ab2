//! The fields of one line of a table.

use std::borrow::Cow;

/// Splits `line` at each `delimiter` outside double quotes, and trims and unquotes the fields.
///
/// Inside quotes, `""` is one quote. Returns `None` if a quote is left open, or if text follows a
/// closing quote.
///
/// ```
/// let fields = lastmove::input::split_fields(r#"7, "{1,2|0}" ,"#, ',').unwrap();
/// assert_eq!(fields, ["7", "{1,2|0}", ""]);
/// ```
pub fn split_fields(line: &str, delimiter: char) -> Option<Vec<Cow<'_, str>>> {
    let is_padding = |c: char| c != delimiter && c.is_whitespace();
    let mut fields = Vec::new();
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches(is_padding);
        let (field, after) = match rest.strip_prefix('"') {
            Some(quoted) => {
                let end = closing_quote(quoted)?;
                (Cow::Owned(quoted[..end].trim().replace("\"\"", "\"")), &quoted[end + 1..])
            }
            None => {
                let (field, after) = rest.split_at(rest.find(delimiter).unwrap_or(rest.len()));
                (Cow::Borrowed(field.trim_end()), after)
            }
        };
        fields.push(field);
        match after.trim_start_matches(is_padding) {
            "" => return Some(fields),
            after => rest = after.strip_prefix(delimiter)?,
        }
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + text[from..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
