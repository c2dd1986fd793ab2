//! Results as rows, and rows as a table, CSV, TSV, JSON, Parquet, LaTeX or Markdown.
//!
//! Every result in the crate can make a [`Row`]: named [`Cell`]s in order. A [`Writer`] streams
//! rows in one of the [`Format`]s. This module knows rows, not games.
//!
//! ```
//! use lastmove::report::{Format, Row, Sink, Writer};
//!
//! let mut bytes = Vec::new();
//! let mut writer = Writer::new(&mut bytes, Format::Csv);
//! writer.write(Row::new().with("generators", vec![5_u32, 7]).with("outcome", "N"))?;
//! writer.finish()?;
//! assert_eq!(bytes, b"generators,outcome\n5 7,N\n");
//! # Ok::<(), lastmove::Error>(())
//! ```

mod cell;
mod columns;
pub(crate) mod encoding;
pub(crate) mod expression;
mod fields;
mod kind;
mod lines;
mod markup;
mod parquet;
pub(crate) mod plot;
mod released;
mod row;
pub(crate) mod table;
mod waiting;
mod writer;

pub use cell::Cell;
pub(crate) use columns::{FieldType, Scalar};
pub use expression::Condition;
pub(crate) use expression::Query;
pub(crate) use fields::Fields;
pub(crate) use kind::Kind;
pub use released::*;
pub use row::Row;
pub use writer::{Format, Sink, Writer};
