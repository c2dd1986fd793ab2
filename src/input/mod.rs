//! Files as people save them, turned into numbered lines.
//!
//! [`Lines`] deals with bytes: encodings, byte-order marks, line ends and blank lines. [`Entries`]
//! goes on from there for files of one position a line: comments, titles, headers, quotes, the
//! columns of a spreadsheet and JSON Lines. Both stream, in bounded memory, and both go on after a
//! bad line.
//!
//! ```
//! use lastmove::input::{Column, Lines};
//!
//! let file = "\u{feff}id;generators\r\n# a comment\r\n1;\"16, 23\"\r\n";
//! let column = Column::named(&["generators"]);
//! let entry = Lines::new(file.as_bytes(), "example").entries(column).next().unwrap()?;
//! assert_eq!((entry.number, entry.text.as_str()), (3, "16, 23"));
//! # Ok::<(), lastmove::Error>(())
//! ```

mod binary;
mod entries;
mod fields;
mod json;
mod lines;
mod lists;
mod released;
mod separators;
mod titles;

pub(crate) use entries::is_spreadsheet_error;
pub use entries::{Column, Entries};
pub(crate) use fields::{DELIMITERS, split_line};
pub(crate) use json::json_field;
pub use lines::{Line, Lines};
pub use released::*;
