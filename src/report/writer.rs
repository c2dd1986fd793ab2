//! Streams rows in one of the three formats.

use std::io::{self, BufWriter, Write};

use super::cell::write_json_string;
use super::table::TablePrinter;
use super::{Cell, Row};
use crate::{Error, Result};

/// How rows are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns for people, 80 characters wide at most.
    #[default]
    Table,
    /// A header line, then a line for each row.
    Csv,
    /// One object on each line.
    Json,
}

/// Somewhere for rows to go.
pub trait Sink {
    /// Takes the next row.
    ///
    /// # Errors
    /// If the row cannot be delivered; the job that makes the rows then ends with this error.
    fn write(&mut self, row: Row) -> Result<()>;

    /// Hears of one bad line in a stream of positions. If this succeeds, the job goes on without it.
    ///
    /// # Errors
    /// By default, `error` itself.
    fn reject(&mut self, error: Error) -> Result<()> {
        Err(error)
    }
}

impl Sink for Vec<Row> {
    fn write(&mut self, row: Row) -> Result<()> {
        self.push(row);
        Ok(())
    }
}

/// Writes rows as bytes. It buffers them: call [`Writer::finish`] after the last.
pub struct Writer<W: Write> {
    name: String,
    encoder: Encoder<W>,
    scratch: String,
}

/// The destination, with what each format must remember between rows.
enum Encoder<W: Write> {
    Table(TablePrinter, BufWriter<W>),
    Csv { csv: Box<csv::Writer<W>>, header: Vec<String> },
    Json(BufWriter<W>),
}

impl<W: Write> Writer<W> {
    /// A writer without colour.
    pub fn new(out: W, format: Format) -> Self {
        const BUFFER_BYTES: usize = 1 << 16;
        let encoder = match format {
            Format::Table => Encoder::Table(TablePrinter::default(), BufWriter::new(out)),
            Format::Json => Encoder::Json(BufWriter::with_capacity(BUFFER_BYTES, out)),
            Format::Csv => {
                let mut builder = csv::WriterBuilder::new();
                let csv = builder.flexible(true).buffer_capacity(BUFFER_BYTES).from_writer(out);
                Encoder::Csv { csv: Box::new(csv), header: Vec::new() }
            }
        };
        Self { name: "output".to_owned(), encoder, scratch: String::new() }
    }

    /// Names the destination in error messages.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Allows or forbids terminal colours in a table.
    #[must_use]
    pub fn with_colour(mut self, colour: bool) -> Self {
        if let Encoder::Table(table, _) = &mut self.encoder {
            table.colour = colour;
        }
        self
    }

    /// Delivers the rows so far. A table then has to choose its columns' widths.
    ///
    /// # Errors
    /// If the destination refuses them.
    pub fn flush(&mut self) -> Result<()> {
        self.deliver(false)
    }

    /// Delivers the last rows.
    ///
    /// # Errors
    /// If the destination refuses them.
    pub fn finish(mut self) -> Result<()> {
        self.deliver(true)
    }

    fn deliver(&mut self, is_last: bool) -> Result<()> {
        let delivered = match &mut self.encoder {
            Encoder::Table(table, out) => table.print(out, is_last).and_then(|()| out.flush()),
            Encoder::Csv { csv, .. } => csv.flush(),
            Encoder::Json(out) => out.flush(),
        };
        delivered.map_err(|cause| Error::io(&self.name, cause))
    }

    fn encode(&mut self, row: Row) -> io::Result<()> {
        let text = &mut self.scratch;
        match &mut self.encoder {
            Encoder::Table(table, out) => table.push(row, out),
            Encoder::Json(out) => {
                write_json_line(&row, text);
                out.write_all(text.as_bytes())
            }
            Encoder::Csv { csv, header } => {
                let fits = row.names().eq(header.iter())
                    || row.names().all(|name| header.iter().any(|column| column == name));
                if !fits {
                    *header = row.names().map(str::to_owned).collect();
                    csv.write_record(&*header).map_err(system_error)?;
                }
                for column in header {
                    row.get(column).unwrap_or(&Cell::Null).write_csv(text);
                    csv.write_field(&*text).map_err(system_error)?;
                }
                csv.write_record(None::<&[u8]>).map_err(system_error)
            }
        }
    }
}

impl<W: Write> Sink for Writer<W> {
    fn write(&mut self, row: Row) -> Result<()> {
        self.encode(row).map_err(|cause| Error::io(&self.name, cause))
    }
}

fn write_json_line(row: &Row, out: &mut String) {
    out.clear();
    out.push('{');
    for (index, (name, cell)) in row.fields().enumerate() {
        if index > 0 {
            out.push(',');
        }
        write_json_string(name, out);
        out.push(':');
        cell.write_json(out);
    }
    out.push_str("}\n");
}

/// Unwraps the system's own error, whose kind tells a closed pipe from a full disk.
fn system_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}
