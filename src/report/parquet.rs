//! Rows as a Parquet file, written a row group at a time.
//!
//! A column has the type that was declared for its field. That of any other field is read off the first
//! rows, which wait for the purpose. Each column's pages are compressed as its rows come, and wait in
//! memory until their group is full.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use parquet::basic::{self, Compression, LogicalType, Repetition, ZstdLevel};
use parquet::column::page::{CompressedPage, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnPath, Type, TypePtr};

use super::columns::{Column, FieldType, MOST_DIGITS, Scalar, Values};
use super::encoding::EncodedRows;
use super::waiting::WaitingRows;
use super::{Cell, Row};

/// The rows that come one by one are passed on once they take this much.
const WAITING_BYTES: usize = 256 << 10;

const MOST_GROUP_ROWS: usize = 1 << 20;

/// The levels of Zstandard. Only long texts gain from a slower one, and names gain most.
const LEVEL: i32 = 1;
const LEVEL_OF_TEXTS: i32 = 3;
const LEVEL_OF_NAMES: i32 = 5;

pub(super) struct ParquetPrinter {
    /// About the most that a row group takes while it is made.
    pub(super) group_bytes: usize,
    pub(super) declared: Vec<(String, FieldType)>,
    pub(super) metadata: Vec<KeyValue>,
    waiting: WaitingRows,
    /// Made once the columns are known.
    file: Option<File>,
}

struct File {
    names: Vec<String>,
    columns: Vec<Column>,
    /// Its buffer is emptied after each group.
    writer: SerializedFileWriter<Vec<u8>>,
    /// The group that is being made, unless it has no row.
    group: Vec<(ColumnWriter<'static>, Pages)>,
    group_rows: usize,
}

/// The pages of one column of a row group.
#[derive(Clone)]
struct Pages(Arc<Mutex<TrackedWrite<Vec<u8>>>>);

/// No lock here is ever contended: they only satisfy the bounds of traits.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PageWriter for Pages {
    fn write_page(&mut self, page: CompressedPage) -> Result<PageWriteSpec> {
        SerializedPageWriter::new(&mut lock(&self.0)).write_page(page)
    }

    fn close(&mut self) -> Result<()> {
        Ok(lock(&self.0).flush()?)
    }
}

impl ParquetPrinter {
    pub(super) fn new() -> Self {
        let (declared, metadata, file) = Default::default();
        let waiting = WaitingRows::within(WAITING_BYTES);
        Self { group_bytes: 32 << 20, declared, metadata, waiting, file }
    }

    fn declared_type(&self, name: &str) -> Option<FieldType> {
        self.declared.iter().rfind(|(known, _)| known == name).map(|&(_, holds)| holds)
    }

    /// The columns of the fields with these `names`, if all are declared and any file so far has them.
    pub(super) fn declared_columns(&self, names: &[String]) -> Option<Vec<Column>> {
        let types =
            names.iter().map(|name| self.declared_type(name)).collect::<Option<Vec<_>>>()?;
        let columns = Column::all(names.iter().zip(types));
        let fits =
            self.file.as_ref().map_or(self.waiting.is_empty(), |file| file.columns == columns);
        fits.then_some(columns)
    }

    pub(super) fn push(&mut self, row: Row, out: &mut dyn Write) -> io::Result<()> {
        self.waiting.push(row);
        if self.waiting.are_full() { self.catch_up(&[], out).map(drop) } else { Ok(()) }
    }

    /// Writes `rows`, whose fields have these `names` and the declared types.
    pub(super) fn copy(
        &mut self,
        names: &[String],
        rows: &EncodedRows,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let group_bytes = self.group_bytes;
        Ok(self.catch_up(names, out)?.write(rows, group_bytes, out)?)
    }

    /// Ends the file. If it has no row, its fields have these `names`.
    pub(super) fn finish(&mut self, names: &[String], out: &mut dyn Write) -> io::Result<()> {
        let metadata = std::mem::take(&mut self.metadata);
        let file = self.catch_up(names, out)?;
        file.close_group(out)?;
        metadata.into_iter().for_each(|entry| file.writer.append_key_value_metadata(entry));
        file.writer.finish()?;
        out.write_all(file.writer.inner())
    }

    /// Passes on the rows that wait. The first call makes the file, with their fields or else `names`.
    fn catch_up(&mut self, names: &[String], out: &mut dyn Write) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(|| self.create(names), Ok)?;
        let file = self.file.insert(file);
        let mut rows = EncodedRows::default();
        for row in self.waiting.take() {
            if let Some(name) = row.names().find(|&name| !file.names.iter().any(|it| it == name)) {
                return Err(io::Error::other(format!(
                    "a row has `{name}`, which the first lacked"
                )));
            }
            let cells = file.names.iter().map(|name| row.get(name).unwrap_or(&Cell::Null));
            rows.push(&file.columns, &Vec::from_iter(cells))?;
        }
        file.write(&rows, self.group_bytes, out)?;
        Ok(file)
    }

    fn create(&self, names: &[String]) -> Result<File> {
        let mut names = if self.waiting.is_empty() { names.to_vec() } else { Vec::new() };
        for name in self.waiting.iter().flat_map(Row::names) {
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        let type_of = |name: &String| {
            let cells = self.waiting.iter().filter_map(|row| row.get(name));
            FieldType::holding(cells, self.declared_type(name))
        };
        let columns = Column::all(names.iter().map(|name| (name, type_of(name))));
        let fields = columns.iter().map(schema_of).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        // Until its dictionary is written, a column holds up to 3 bytes for each row.
        let group_rows = (self.group_bytes / 3 / columns.len().max(1)).min(MOST_GROUP_ROWS);
        let properties = properties(&columns, self.group_bytes, group_rows)?;
        let writer = SerializedFileWriter::new(Vec::new(), schema.into(), properties.into())?;
        Ok(File { names, columns, writer, group: Vec::new(), group_rows })
    }
}

impl File {
    fn write(&mut self, rows: &EncodedRows, most_bytes: usize, out: &mut dyn Write) -> Result<()> {
        if rows.columns.is_empty() {
            return Ok(());
        }
        if self.group.is_empty() {
            for column in self.writer.schema_descr().columns() {
                let pages = Pages(Mutex::new(TrackedWrite::new(Vec::new())).into());
                let (column, properties) = (column.clone(), self.writer.properties().clone());
                self.group
                    .push((get_column_writer(column, properties, Box::new(pages.clone())), pages));
            }
        }
        let (mut count, mut bytes) = (0, 0);
        for ((writer, pages), values) in self.group.iter_mut().zip(&rows.columns) {
            count = write_values(writer, values)?;
            bytes += lock(&pages.0).bytes_written();
        }
        if count < self.group_rows && 2 * bytes < most_bytes {
            Ok(())
        } else {
            self.close_group(out)
        }
    }

    fn close_group(&mut self, out: &mut dyn Write) -> Result<()> {
        if self.group.is_empty() {
            return Ok(());
        }
        let mut group = self.writer.next_row_group()?;
        for (writer, pages) in self.group.drain(..) {
            let closed = writer.close()?;
            let pages = std::mem::take(lock(&pages.0).inner_mut());
            group.append_column(&Bytes::from(pages), closed)?;
        }
        group.close()?;
        Ok(out.write_all(&std::mem::take(self.writer.inner_mut()))?)
    }
}

/// Returns how many rows the group then has.
fn write_values(writer: &mut ColumnWriter, values: &Values) -> Result<usize> {
    let Values { definitions, repetitions, words, bytes } = values;
    let repetitions = Some(&repetitions[..]).filter(|levels| !levels.is_empty());
    let mut rest = Bytes::copy_from_slice(bytes);
    let texts = words.iter().map(|&length| ByteArray::from(rest.split_to(length as usize)));
    macro_rules! write {
        ($writer:ident, $values:expr) => {{
            $writer.write_batch(&Vec::from_iter($values), Some(definitions), repetitions)?;
            Ok($writer.get_total_rows_written() as usize)
        }};
    }
    match writer {
        ColumnWriter::BoolColumnWriter(it) => write!(it, words.iter().map(|&word| word != 0)),
        ColumnWriter::Int64ColumnWriter(it) => write!(it, words.iter().copied()),
        ColumnWriter::DoubleColumnWriter(it) => {
            write!(it, words.iter().map(|&word| f64::from_bits(word as u64)))
        }
        ColumnWriter::ByteArrayColumnWriter(it) => write!(it, texts),
        ColumnWriter::FixedLenByteArrayColumnWriter(it) => write!(it, texts.map(Into::into)),
        _ => unreachable!("no schema has another type"),
    }
}

fn schema_of(Column { name, holds, .. }: &Column) -> Result<TypePtr> {
    let leaf = |physical| {
        let name = if holds.is_list { "element" } else { name };
        Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL)
    };
    let leaf = match holds.scalar {
        Scalar::YesOrNo => leaf(basic::Type::BOOLEAN),
        Scalar::Integer => leaf(basic::Type::INT64),
        Scalar::BigInteger => leaf(basic::Type::FIXED_LEN_BYTE_ARRAY)
            .with_length(size_of::<i128>() as i32)
            .with_logical_type(Some(LogicalType::decimal(0, MOST_DIGITS as i32)))
            .with_precision(MOST_DIGITS as i32)
            .with_scale(0),
        Scalar::Float => leaf(basic::Type::DOUBLE),
        Scalar::Fraction | Scalar::Name | Scalar::Text => {
            leaf(basic::Type::BYTE_ARRAY).with_logical_type(Some(LogicalType::String))
        }
    };
    let leaf = TypePtr::new(leaf.build()?);
    if !holds.is_list {
        return Ok(leaf);
    }
    let items = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
    let list = Type::group_type_builder(name).with_repetition(Repetition::OPTIONAL);
    let items = items.with_fields(vec![leaf]).build()?.into();
    Ok(list.with_logical_type(Some(LogicalType::List)).with_fields(vec![items]).build()?.into())
}

fn properties(columns: &[Column], group_bytes: usize, rows: usize) -> Result<WriterProperties> {
    let mut properties = WriterProperties::builder()
        .set_created_by(concat!("lastmove version ", env!("CARGO_PKG_VERSION")).into())
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(LEVEL)?))
        .set_dictionary_page_size_limit(group_bytes / 6)
        .set_data_page_size_limit((group_bytes / 32).min(1 << 20))
        .set_data_page_row_count_limit(rows / 8 + 1)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true);
    for column in columns.iter().filter(|column| column.holds.scalar >= Scalar::Fraction) {
        let path = || ColumnPath::from(&*column.name);
        // The least and the greatest of some texts seldom let a reader pass over them.
        properties = properties.set_column_statistics_enabled(path(), EnabledStatistics::None);
        let level = match column.holds.scalar {
            Scalar::Name => {
                properties = properties
                    .set_column_dictionary_enabled(path(), false)
                    .set_column_encoding(path(), basic::Encoding::DELTA_BYTE_ARRAY);
                LEVEL_OF_NAMES
            }
            Scalar::Text => LEVEL_OF_TEXTS,
            _ => LEVEL,
        };
        properties = properties
            .set_column_compression(path(), Compression::ZSTD(ZstdLevel::try_new(level)?));
    }
    Ok(properties.build())
}
