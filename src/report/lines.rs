//! The formats in which a row is a line by itself.

use std::io::{self, Write};

use csv_core::WriteResult;

use super::cell::write_json_string;
use super::{Cell, Format};

/// The buffer's first size, and its largest. A longer field is quoted a part at a time.
const BUFFER_BYTES: [usize; 2] = [256, 16 << 10];

/// Turns fields into lines of CSV, TSV or JSON.
pub(super) struct LineEncoder {
    format: Format,
    csv: csv_core::Writer,
    text: String,
    buffer: Vec<u8>,
}

impl LineEncoder {
    pub(super) fn new(format: Format) -> Self {
        let delimiter = if format == Format::Tsv { b'\t' } else { b',' };
        let csv = csv_core::WriterBuilder::new().delimiter(delimiter).build();
        Self { format, csv, text: String::new(), buffer: vec![0; BUFFER_BYTES[0]] }
    }

    pub(super) fn has_headers(&self) -> bool {
        self.format != Format::Json
    }

    /// Writes a line of `names`.
    pub(super) fn header(
        &mut self,
        names: &[String],
        is_first: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        for (index, name) in names.iter().enumerate() {
            // Excel reads UTF-8 only after a byte-order mark.
            let is_marked = self.format == Format::Spreadsheet && is_first && index == 0;
            self.text = [if is_marked { "\u{feff}" } else { "" }, name].concat();
            self.field(index, out)?;
        }
        self.end_record(out)
    }

    /// Writes the line of a row with these `fields`.
    pub(super) fn row<'a>(
        &mut self,
        fields: impl Iterator<Item = (&'a str, &'a Cell)>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if self.format == Format::Json {
            write_json_line(fields, &mut self.text);
            out.write_all(self.text.as_bytes())?;
            self.clear_text();
            return Ok(());
        }
        for (index, (_, cell)) in fields.enumerate() {
            if self.format == Format::Spreadsheet {
                cell.write_for_spreadsheet(&mut self.text)
            } else {
                cell.write_csv(&mut self.text)
            }
            self.field(index, out)?;
        }
        self.clear_text();
        self.end_record(out)
    }

    /// Gives back the room of a long text, which the work on the next row may need.
    fn clear_text(&mut self) {
        self.text.clear();
        self.text.shrink_to(BUFFER_BYTES[1]);
    }

    /// Writes the present text as the field of this `index`.
    fn field(&mut self, index: usize, out: &mut impl Write) -> io::Result<()> {
        let Self { csv, text, buffer, .. } = self;
        let mut start = if index > 0 { csv.delimiter(buffer).1 } else { 0 };
        let mut rest = text.as_bytes();
        loop {
            let (result, read, written) = csv.field(rest, &mut buffer[start..]);
            out.write_all(&buffer[..start + written])?;
            if result == WriteResult::InputEmpty {
                return Ok(());
            }
            buffer.resize(BUFFER_BYTES[1], 0);
            (rest, start) = (&rest[read..], 0);
        }
    }

    fn end_record(&mut self, out: &mut impl Write) -> io::Result<()> {
        let (_, written) = self.csv.terminator(&mut self.buffer);
        out.write_all(&self.buffer[..written])
    }
}

fn write_json_line<'a>(fields: impl Iterator<Item = (&'a str, &'a Cell)>, out: &mut String) {
    out.clear();
    out.push('{');
    for (index, (name, cell)) in fields.enumerate() {
        if index > 0 {
            out.push(',');
        }
        write_json_string(name, out);
        out.push(':');
        cell.write_json(out);
    }
    out.push_str("}\n");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_row_leaves_no_large_buffer_behind() {
        let long = Cell::text("x".repeat(1 << 20));
        for format in [Format::Csv, Format::Json] {
            let (mut encoder, mut out) = (LineEncoder::new(format), Vec::new());
            encoder.row([("long", &long), ("short", &Cell::Null)].into_iter(), &mut out).unwrap();
            assert!(out.len() > 1 << 20 && encoder.text.capacity() < 1 << 16, "{format:?}");
        }
    }
}
