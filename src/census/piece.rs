//! Some rows of a unit, encoded for the checkpoint and for the output as they come.

use std::borrow::Cow;
use std::io;

use serde::{Deserialize, Serialize};

use crate::report::encoding::{EncodedRows, Encoding, RowEncoder};
use crate::report::{Cell, Condition, Row, Sink};
use crate::run::encode;
use crate::{Error, Place, Result};

/// Where the rows of a stage go.
#[derive(Default)]
pub(super) struct Destination {
    /// How the sink takes them encoded, if it does.
    pub(super) encoding: Option<Encoding>,
    /// What those for the sink must meet. The checkpoint gets all.
    pub(super) condition: Option<Condition>,
    pub(super) is_stored: bool,
    /// The sink gets none.
    pub(super) is_muted: bool,
}

/// What a checkpoint stores of a unit's rows is a list of these.
#[derive(Serialize, Deserialize)]
pub(super) enum Piece {
    /// Rows of the same fields, which are named once.
    Rows {
        names: Vec<String>,
        cells: Vec<Cell>,
    },
    Rejection {
        source: Option<String>,
        line: Option<usize>,
        column: Option<usize>,
        cause: String,
    },
}

/// The names of the fields of one row.
pub(super) trait Names<'a>: Iterator<Item = &'a str> + Clone {}

impl<'a, I: Iterator<Item = &'a str> + Clone> Names<'a> for I {}

/// A piece that takes further rows.
pub(super) struct OpenPiece<'a> {
    to: &'a Destination,
    names: Vec<String>,
    /// How many cells there are for the checkpoint, and their bytes.
    stored: (usize, Vec<u8>),
    encoder: Option<RowEncoder<'a>>,
    /// Without an encoder: the cells for the sink, and the memory that they take.
    plain: (Vec<Cell>, usize),
}

/// A piece that is ready for its [`Destination`].
#[derive(Serialize, Deserialize)]
pub(super) struct ClosedPiece {
    /// What the checkpoint gets, if there is one.
    pub(super) stored: Vec<u8>,
    output: Output,
    /// The memory that it takes.
    pub(super) bytes: usize,
}

#[derive(Serialize, Deserialize)]
enum Output {
    Plain(Piece),
    Encoded(EncodedRows),
    Nothing,
}

impl<'a> OpenPiece<'a> {
    pub(super) fn new<'r>(names: impl Names<'r>, to: &'a Destination) -> Self {
        let names = Vec::from_iter(names.map(str::to_owned));
        let encoder = to.encoding.as_ref().and_then(|encoding| encoding.encoder(&names));
        Self { to, names, stored: Default::default(), encoder, plain: Default::default() }
    }

    pub(super) fn suits<'r>(&self, names: impl Names<'r>) -> bool {
        names.eq(&self.names)
    }

    pub(super) fn bytes(&self) -> usize {
        let encoded = self.encoder.as_ref().map_or(0, |encoder| encoder.rows.heap_bytes());
        self.stored.1.capacity() + encoded + self.plain.1
    }

    pub(super) fn push(&mut self, cells: &[&Cell]) -> Result<()> {
        let refused = |cause| Error::io("a listed row", cause);
        if self.to.is_stored {
            self.stored.0 += cells.len();
            for cell in cells {
                postcard::to_io(cell, &mut self.stored.1)
                    .map_err(io::Error::other)
                    .map_err(refused)?;
            }
        }
        if let Some(condition) = &self.to.condition {
            let fields = self.names.iter().zip(cells).map(|(name, &cell)| (&**name, Some(cell)));
            if condition.verdict(fields).map_err(|it| it.in_source("--where"))? != Some(true) {
                return Ok(());
            }
        }
        match &mut self.encoder {
            _ if self.to.is_muted => {}
            Some(encoder) => encoder.push(cells).map_err(refused)?,
            None => {
                self.plain.1 += cells.iter().map(|cell| cell.bytes()).sum::<usize>();
                self.plain.0.extend(cells.iter().copied().cloned());
            }
        }
        Ok(())
    }

    pub(super) fn close(self) -> Result<ClosedPiece> {
        let Self { to, names, stored: (count, cells), encoder, plain: (mut plain, mut bytes) } =
            self;
        let mut stored = Vec::new();
        if to.is_stored {
            // The start of a `Piece::Rows`: its number among the variants, its names, and its length.
            stored = [encode(&(0_u32, &names, count))?, cells].concat();
        }
        plain.shrink_to_fit();
        let output = match encoder.map(RowEncoder::finish) {
            Some(rows) if rows.heap_bytes() > 0 => {
                bytes = rows.heap_bytes();
                Output::Encoded(rows)
            }
            _ if plain.is_empty() => Output::Nothing,
            _ => Output::Plain(Piece::Rows { names, cells: plain }),
        };
        Ok(ClosedPiece { bytes: size_of::<ClosedPiece>() + bytes + stored.len(), stored, output })
    }
}

impl ClosedPiece {
    /// The error about a bad line.
    pub(super) fn rejection(place: Place, cause: String, to: &Destination) -> Result<Self> {
        let Place { source, line, column } = place;
        let text_bytes = cause.len() + source.as_ref().map_or(0, String::len);
        let piece = Piece::Rejection { source, line, column, cause };
        let stored = if to.is_stored { encode(&piece)? } else { Vec::new() };
        let output = if to.is_muted { Output::Nothing } else { Output::Plain(piece) };
        Ok(Self { bytes: size_of::<Self>() + text_bytes + stored.len(), stored, output })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.stored.is_empty() && matches!(self.output, Output::Nothing)
    }

    pub(super) fn deliver(self, sink: &mut dyn Sink) -> Result<()> {
        match self.output {
            Output::Nothing => Ok(()),
            Output::Encoded(rows) => sink.write_encoded(&rows),
            Output::Plain(Piece::Rows { names, cells }) => {
                let mut cells = cells.into_iter();
                while cells.len() > 0 {
                    let fields = names.iter().cloned().map(Cow::Owned).zip(&mut cells);
                    sink.write(fields.fold(Row::new(), |row, (name, cell)| row.with(name, cell)))?;
                }
                Ok(())
            }
            Output::Plain(Piece::Rejection { source, line, column, cause }) => {
                sink.reject(Error::Input { place: Place { source, line, column }, cause })
            }
        }
    }
}
