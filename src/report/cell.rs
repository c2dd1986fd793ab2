//! The kinds of field, and how each is spelt in each format.

use std::fmt::Write as _;
use std::time::Duration;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

/// The content of one field. Most are made with `into`.
///
/// | from | cell |
/// |---|---|
/// | `u64`, `usize`, `u128` | a count, whose digits a table groups |
/// | `u8`, `u16`, `u32`, `i32`, `i64` | an integer that names something, such as a move |
/// | `f64`, [`Duration`], `bool` | a ratio, seconds, yes or no |
/// | `&str`, `String`, `char` | text |
/// | `Option<T>`, `Vec<T>` | null or the cell of `T`, a list |
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cell {
    /// Does not apply, or is not known.
    Null,
    /// Yes or no.
    Bool(bool),
    /// How many.
    Count(u64),
    /// How many, past 64 bits: decimal digits.
    #[non_exhaustive]
    BigCount(String),
    /// A number that is not a count.
    Integer(i64),
    /// A quotient. A table rounds it to three places.
    Ratio(f64),
    /// A time.
    Seconds(f64),
    /// A word, or one of this crate's notations, such as `-1/2`.
    Text(String),
    /// A name that the user chose. CSV never lets a spreadsheet take it for a formula.
    Label(String),
    /// Several cells: an array in JSON, and elsewhere separated by spaces.
    List(Vec<Cell>),
}

impl Cell {
    /// The text that `value` displays.
    pub fn text(value: impl ToString) -> Self {
        Self::Text(value.to_string())
    }

    /// A name that the user chose.
    pub fn label(name: impl Into<String>) -> Self {
        Self::Label(name.into())
    }

    /// A list of `items`.
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// A count of any size.
    pub(crate) fn big_count(count: &BigUint) -> Self {
        u64::try_from(count).map_or_else(|_| Self::BigCount(count.to_string()), Self::Count)
    }

    /// The cell as a number, rounded if need be, if it is one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(*count as f64),
            Self::BigCount(digits) => digits.parse().ok(),
            Self::Integer(integer) => Some(*integer as f64),
            Self::Ratio(number) | Self::Seconds(number) => Some(*number),
            _ => None,
        }
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::BigCount(text) | Self::Text(text) | Self::Label(text) => text.capacity(),
                Self::List(cells) => cells.iter().map(Self::bytes).sum(),
                _ => 0,
            }
    }

    /// The cell with all its digits and no decoration.
    pub(super) fn plain(&self) -> String {
        let mut plain = String::new();
        self.write_plain(&mut plain);
        plain
    }

    fn write_plain(&self, out: &mut String) {
        match self {
            Self::Null => {}
            Self::Bool(yes) => _ = write!(out, "{yes}"),
            Self::Count(count) => _ = write!(out, "{count}"),
            Self::Integer(integer) => _ = write!(out, "{integer}"),
            Self::Ratio(ratio) => _ = write!(out, "{ratio}"),
            Self::Seconds(seconds) => _ = write!(out, "{seconds:.6}"),
            Self::BigCount(text) | Self::Text(text) | Self::Label(text) => out.push_str(text),
            Self::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.push(' ');
                    }
                    match item {
                        // In JSON's quotes, which leave combining marks as they are.
                        Self::Label(name) if name.contains(' ') => item.write_json(out),
                        _ => item.write_plain(out),
                    }
                }
            }
        }
    }

    /// Replaces `out` with the cell as a CSV field, before quoting.
    ///
    /// An apostrophe goes before whatever a spreadsheet would run; `input` takes it off again.
    pub(super) fn write_csv(&self, out: &mut String) {
        out.clear();
        self.write_plain(out);
        let is_formula = match out.trim_start_matches(' ').as_bytes() {
            [b'=' | b'\t' | b'\r', ..] | [b'@', _, ..] => true,
            [b'+' | b'-', ..] if self.holds_label() => out.parse::<i64>().is_err(),
            [b'+' | b'-', ..] => !is_game_notation(out),
            _ => false,
        };
        if is_formula {
            out.insert(0, '\'');
        }
    }

    /// As [`Self::write_csv`], with the apostrophe before whatever a spreadsheet might change: all
    /// text but plain words of this crate, and numbers with more digits than it keeps.
    pub(super) fn write_for_spreadsheet(&self, out: &mut String) {
        const KEPT_DIGITS: usize = 15;
        out.clear();
        self.write_plain(out);
        let is_marked = match self {
            Self::Null | Self::Bool(_) | Self::Ratio(_) | Self::Seconds(_) => false,
            Self::Count(_) | Self::BigCount(_) | Self::Integer(_) => out.len() > KEPT_DIGITS,
            Self::Text(text) => {
                !text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
                    || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
            }
            Self::Label(_) | Self::List(_) => !out.is_empty(),
        };
        if is_marked {
            out.insert(0, '\'');
        }
    }

    fn holds_label(&self) -> bool {
        match self {
            Self::List(items) => items.iter().any(Self::holds_label),
            _ => matches!(self, Self::Label(_)),
        }
    }

    /// Appends the cell as a JSON value.
    pub(super) fn write_json(&self, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Ratio(number) | Self::Seconds(number) if !number.is_finite() => {
                out.push_str("null");
            }
            Self::Text(text) | Self::Label(text) => write_json_string(text, out),
            Self::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    item.write_json(out);
                }
                out.push(']');
            }
            _ => self.write_plain(out),
        }
    }

    /// The cell as a table shows it: rounded, grouped, and free of control characters.
    pub(crate) fn for_people(&self) -> String {
        let plain = self.plain();
        match self {
            Self::Bool(yes) => if *yes { "yes" } else { "no" }.to_owned(),
            Self::Count(_) | Self::BigCount(_) => group_digits(&plain),
            Self::Ratio(number) | Self::Seconds(number) => format!("{number:.3}"),
            _ if plain.is_empty() => "-".to_owned(),
            _ => plain.replace(char::is_control, "\u{fffd}"),
        }
    }
}

/// Whether `text` is spelt like a game value, and so can name no spreadsheet function or cell.
fn is_game_notation(text: &str) -> bool {
    let symbols = text.replace("Tiny", "").replace("Miny", "");
    symbols.chars().all(|c| c.is_ascii_digit() || !c.is_ascii() || "+-*/^v{}|,()[]<>. ".contains(c))
}

pub(super) fn write_json_string(text: &str, out: &mut String) {
    if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
        out.extend(["\"", text, "\""]);
    } else {
        _ = write!(out, "{}", serde_json::Value::from(text));
    }
}

fn group_digits(digits: &str) -> String {
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

macro_rules! cells_from {
    ($($($source:ty),+ => |$value:ident| $cell:expr;)+) => {$($(
        impl From<$source> for Cell {
            fn from($value: $source) -> Self {
                $cell
            }
        }
    )+)+};
}

cells_from! {
    bool => |yes| Self::Bool(yes);
    u64 => |count| Self::Count(count);
    usize => |count| Self::Count(count as u64);
    u128 => |count| Self::big_count(&count.into());
    u8, u16, u32, i32 => |integer| Self::Integer(integer.into());
    i64 => |integer| Self::Integer(integer);
    f64 => |ratio| Self::Ratio(ratio);
    Duration => |time| Self::Seconds(time.as_secs_f64());
    &str, &String, char => |text| Self::Text(text.into());
    String => |text| Self::Text(text);
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Cell {
    fn from(items: Vec<T>) -> Self {
        Self::list(items)
    }
}
