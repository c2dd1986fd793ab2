//! Streams rows in one of the formats.

use std::io::{self, BufWriter, Write};
use std::sync::Mutex;

use parquet::file::metadata::KeyValue;

use super::encoding::{EncodedRows, Encoding};
use super::lines::LineEncoder;
use super::markup::MarkupPrinter;
use super::parquet::{ParquetPrinter, lock};
use super::table::TablePrinter;
use super::{Cell, FieldType, Row};
use crate::{Error, Result};

/// How rows are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns for people, 80 characters wide at most unless there is only one.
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
    /// A `tabular` of LaTeX, with numbers as a table has them.
    Latex,
    /// A pipe table of Markdown, likewise.
    Markdown,
    /// Apache Parquet: typed and compressed columns. The file can be read only once it is finished.
    Parquet,
}

impl Format {
    /// Whether its layout may change, and its numbers are rounded.
    pub(crate) fn is_for_people(self) -> bool {
        matches!(self, Self::Table | Self::Latex | Self::Markdown)
    }
}

/// Somewhere for rows to go.
pub trait Sink {
    /// Hears the names of the fields before the first row, from a job that may have no rows.
    fn announce(&mut self, _names: &[&str]) {}

    /// Hears the type of a field, which its first cells might not tell.
    #[doc(hidden)]
    fn declare(&mut self, _name: &str, _holds: FieldType) {}

    /// Hears of something that the user should know before the work starts.
    #[doc(hidden)]
    fn warn(&mut self, _warning: &str) {}

    /// Hears which of the announced fields a table for people should show, and in what order.
    #[doc(hidden)]
    fn prefer(&mut self, _names: &[&str]) {}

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

    /// How other threads may encode rows for [`write_encoded`](Self::write_encoded), if they may.
    #[doc(hidden)]
    fn encoding(&self) -> Option<Encoding> {
        None
    }

    #[doc(hidden)]
    fn write_encoded(&mut self, _rows: &EncodedRows) -> Result<()> {
        Err(Error::input("this sink takes no encoded rows"))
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
    format: Format,
    out: BufWriter<W>,
    encoder: Encoder,
    announced: Vec<String>,
    /// What to show of a row that has the announced fields.
    preferred: Option<Vec<String>>,
    /// What to show of every row.
    columns: Option<Vec<String>>,
}

/// What each format must remember between rows.
enum Encoder {
    Table(TablePrinter),
    Markup(MarkupPrinter),
    Lines(Box<LinePrinter>),
    /// The lock only keeps a writer `Sync` and safe to unwind.
    Parquet(Box<Mutex<ParquetPrinter>>),
}

struct LinePrinter {
    encoder: LineEncoder,
    /// The last that was written.
    header: Vec<String>,
}

impl LinePrinter {
    /// Writes a header of `names`, if the format has any and it is not the last.
    fn head(&mut self, names: &[String], out: &mut impl Write) -> io::Result<()> {
        if !self.encoder.has_headers() || self.header == names {
            return Ok(());
        }
        let is_first = std::mem::replace(&mut self.header, names.into()).is_empty();
        self.encoder.header(names, is_first, out)
    }

    fn print(&mut self, row: &Row, out: &mut impl Write) -> io::Result<()> {
        let is_in_order = !self.encoder.has_headers() || row.names().eq(self.header.iter());
        if !is_in_order && !row.names().all(|name| self.header.iter().any(|column| column == name))
        {
            self.head(&Vec::from_iter(row.names().map(str::to_owned)), out)?;
        }
        if is_in_order {
            self.encoder.row(row.fields(), out)
        } else {
            let cell = |name| (name, row.get(name).unwrap_or(&Cell::Null));
            self.encoder.row(self.header.iter().map(String::as_str).map(cell), out)
        }
    }
}

impl<W: Write> Writer<W> {
    /// A writer without colour.
    pub fn new(out: W, format: Format) -> Self {
        const BUFFER_BYTES: usize = 1 << 16;
        let (out, encoder) = if format == Format::Table {
            (BufWriter::new(out), Encoder::Table(TablePrinter::default()))
        } else if format.is_for_people() {
            (BufWriter::new(out), Encoder::Markup(MarkupPrinter::new(format)))
        } else if format == Format::Parquet {
            (BufWriter::new(out), Encoder::Parquet(Mutex::new(ParquetPrinter::new()).into()))
        } else {
            let printer =
                Box::new(LinePrinter { encoder: LineEncoder::new(format), header: Vec::new() });
            (BufWriter::with_capacity(BUFFER_BYTES, out), Encoder::Lines(printer))
        };
        let (announced, preferred, columns) = Default::default();
        Self { name: "output".to_owned(), format, out, encoder, announced, preferred, columns }
    }

    /// Writes just the fields with these `names`, once each, in this order. One that a row lacks is null.
    #[must_use]
    pub fn with_columns(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        let mut columns: Vec<String> = Vec::new();
        for name in names.into_iter().map(Into::into) {
            if !columns.contains(&name) {
                columns.push(name);
            }
        }
        Self { columns: Some(columns), ..self }
    }

    /// Undoes [`Self::with_columns`].
    #[cfg(feature = "cli")]
    pub(crate) fn write_every_field(&mut self) {
        self.columns = None;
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
        if let Encoder::Table(table) = &mut self.encoder {
            table.colour = colour;
        }
        self
    }

    /// Lets a row group of Parquet take about this much memory, and not 32 MiB. The rows that wait for
    /// the layout of a table get an eighth of it.
    #[must_use]
    pub fn with_buffer_bytes(mut self, bytes: usize) -> Self {
        match &mut self.encoder {
            Encoder::Parquet(printer) => lock(printer).group_bytes = bytes,
            Encoder::Table(TablePrinter { waiting, .. })
            | Encoder::Markup(MarkupPrinter { waiting, .. }) => waiting.most_bytes = bytes / 8,
            Encoder::Lines(_) => {}
        }
        self
    }

    /// Adds an entry to the metadata of a Parquet file. The other formats have none.
    pub fn add_metadata(&mut self, key: &str, value: &str) {
        if let Encoder::Parquet(printer) = &self.encoder {
            lock(printer).metadata.push(KeyValue::new(key.to_owned(), value.to_owned()));
        }
    }

    /// Delivers the rows so far, but for an open row group. A table then has to choose its columns' widths.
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
        let names = self.columns.as_ref().or(self.preferred.as_ref()).unwrap_or(&self.announced);
        let written = match &mut self.encoder {
            Encoder::Lines(printer) if printer.header.is_empty() => {
                printer.head(names, &mut self.out)
            }
            Encoder::Markup(printer) => printer.finish(names, &mut self.out),
            Encoder::Parquet(printer) => lock(printer).finish(names, &mut self.out),
            _ => Ok(()),
        };
        written.map_err(|cause| Error::io(&self.name, cause))?;
        self.deliver(true)
    }

    fn deliver(&mut self, is_last: bool) -> Result<()> {
        let printed = match &mut self.encoder {
            Encoder::Table(table) => table.print(&mut self.out, is_last),
            Encoder::Markup(printer) => printer.print(&mut self.out),
            Encoder::Lines(_) | Encoder::Parquet(_) => Ok(()),
        };
        printed.and_then(|()| self.out.flush()).map_err(|cause| Error::io(&self.name, cause))
    }
}

impl<W: Write> Sink for Writer<W> {
    fn announce(&mut self, names: &[&str]) {
        self.announced = names.iter().map(|&name| name.to_owned()).collect();
        self.preferred = None;
    }

    fn declare(&mut self, name: &str, holds: FieldType) {
        if let Encoder::Parquet(printer) = &self.encoder {
            lock(printer).declared.push((name.to_owned(), holds));
        }
    }

    fn prefer(&mut self, names: &[&str]) {
        if self.format.is_for_people() {
            self.preferred = Some(names.iter().map(|&name| name.to_owned()).collect());
        }
    }

    fn write(&mut self, row: Row) -> Result<()> {
        let preferred = self.preferred.as_ref().filter(|_| row.names().eq(&self.announced));
        let row = match self.columns.as_ref().or(preferred) {
            Some(names) => row.selected(names),
            None => row,
        };
        let written = match &mut self.encoder {
            Encoder::Markup(printer) => printer.push(row, &mut self.out),
            Encoder::Table(table) => table.push(row, &mut self.out),
            Encoder::Lines(printer) => printer.print(&row, &mut self.out),
            Encoder::Parquet(printer) => lock(printer).push(row, &mut self.out),
        };
        written.map_err(|cause| Error::io(&self.name, cause))
    }

    /// The lines of a table depend on each other, so it has none.
    fn encoding(&self) -> Option<Encoding> {
        let columns = match &self.encoder {
            _ if self.columns.is_some() || self.announced.is_empty() => return None,
            Encoder::Table(_) | Encoder::Markup(_) => return None,
            Encoder::Lines(_) => Vec::new(),
            Encoder::Parquet(printer) => lock(printer).declared_columns(&self.announced)?,
        };
        Some(Encoding { format: self.format, names: self.announced.clone(), columns })
    }

    fn write_encoded(&mut self, rows: &EncodedRows) -> Result<()> {
        let (names, out) = (&self.announced, &mut self.out);
        let written = match &mut self.encoder {
            Encoder::Lines(printer) => {
                printer.head(names, out).and_then(|()| out.write_all(&rows.lines))
            }
            Encoder::Parquet(printer) => lock(printer).copy(names, rows, out),
            Encoder::Table(_) | Encoder::Markup(_) => {
                Err(io::Error::other("a table takes plain rows"))
            }
        };
        written.map_err(|cause| Error::io(&self.name, cause))
    }
}
