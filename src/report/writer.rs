//! Streams rows in one of the formats.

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
    /// As CSV, with tabs between the fields.
    Tsv,
    /// CSV whose text stays text in a spreadsheet: an apostrophe goes before a value, a fraction, a
    /// list or a label, and a byte-order mark before the header.
    Spreadsheet,
}

/// Somewhere for rows to go.
pub trait Sink {
    /// Hears the names of the fields before the first row, from a job that may have no rows.
    fn announce(&mut self, _names: &[&str]) {}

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
    announced: Vec<String>,
}

/// The destination, with what each format must remember between rows.
enum Encoder<W: Write> {
    Table(TablePrinter, BufWriter<W>),
    Csv(Box<CsvEncoder<W>>),
    Json(BufWriter<W>),
}

struct CsvEncoder<W: Write> {
    csv: csv::Writer<W>,
    /// The last that was written.
    header: Vec<String>,
    is_for_spreadsheet: bool,
}

impl<W: Write> CsvEncoder<W> {
    fn write_header(&mut self, names: Vec<String>) -> io::Result<()> {
        // Excel reads UTF-8 only after a byte-order mark.
        let mut mark =
            if self.is_for_spreadsheet && self.header.is_empty() { "\u{feff}" } else { "" };
        self.header = names;
        let marked = self.header.iter().map(|name| [std::mem::take(&mut mark), name].concat());
        self.csv.write_record(marked).map_err(system_error)
    }

    fn write_row(&mut self, row: &Row, text: &mut String) -> io::Result<()> {
        let fits = row.names().eq(self.header.iter())
            || row.names().all(|name| self.header.iter().any(|column| column == name));
        if !fits {
            self.write_header(row.names().map(str::to_owned).collect())?;
        }
        for column in &self.header {
            let cell = row.get(column).unwrap_or(&Cell::Null);
            if self.is_for_spreadsheet {
                cell.write_for_spreadsheet(text)
            } else {
                cell.write_csv(text)
            }
            self.csv.write_field(&*text).map_err(system_error)?;
        }
        self.csv.write_record(None::<&[u8]>).map_err(system_error)
    }
}

impl<W: Write> Writer<W> {
    /// A writer without colour.
    pub fn new(out: W, format: Format) -> Self {
        const BUFFER_BYTES: usize = 1 << 16;
        let encoder = match format {
            Format::Table => Encoder::Table(TablePrinter::default(), BufWriter::new(out)),
            Format::Json => Encoder::Json(BufWriter::with_capacity(BUFFER_BYTES, out)),
            Format::Csv | Format::Tsv | Format::Spreadsheet => {
                let mut builder = csv::WriterBuilder::new();
                builder.delimiter(if format == Format::Tsv { b'\t' } else { b',' });
                let csv = builder.flexible(true).buffer_capacity(BUFFER_BYTES).from_writer(out);
                let is_for_spreadsheet = format == Format::Spreadsheet;
                Encoder::Csv(Box::new(CsvEncoder { csv, header: Vec::new(), is_for_spreadsheet }))
            }
        };
        Self { name: "output".to_owned(), encoder, scratch: String::new(), announced: Vec::new() }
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

    /// Delivers the last rows. If there was none, CSV gets the header that was
    /// [announced](Sink::announce).
    ///
    /// # Errors
    /// If the destination refuses them.
    pub fn finish(mut self) -> Result<()> {
        if let Encoder::Csv(encoder) = &mut self.encoder
            && encoder.header.is_empty()
            && !self.announced.is_empty()
        {
            let written = encoder.write_header(std::mem::take(&mut self.announced));
            written.map_err(|cause| Error::io(&self.name, cause))?;
        }
        self.deliver(true)
    }

    fn deliver(&mut self, is_last: bool) -> Result<()> {
        let delivered = match &mut self.encoder {
            Encoder::Table(table, out) => table.print(out, is_last).and_then(|()| out.flush()),
            Encoder::Csv(encoder) => encoder.csv.flush(),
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
            Encoder::Csv(encoder) => encoder.write_row(&row, text),
        }
    }
}

impl<W: Write> Sink for Writer<W> {
    fn announce(&mut self, names: &[&str]) {
        self.announced = names.iter().map(|&name| name.to_owned()).collect();
    }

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
