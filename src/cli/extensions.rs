//! What the extension of a file's name promises, which an output must honour or refuse.
//!
//! An extension that is not listed here, such as `.txt`, `.out` or `.cert`, promises nothing.

use std::path::Path;

use crate::report::Format;
use crate::{Error, Result};

const ROWS: [(&str, Format); 12] = [
    ("csv", Format::Csv),
    ("tsv", Format::Tsv),
    ("tab", Format::Tsv),
    ("json", Format::Json),
    ("jsonl", Format::Json),
    ("ndjson", Format::Json),
    ("tex", Format::Latex),
    ("latex", Format::Latex),
    ("md", Format::Markdown),
    ("markdown", Format::Markdown),
    ("parquet", Format::Parquet),
    ("pq", Format::Parquet),
];

/// The other formats of text.
const TEXT: &str = "dot eps gv htm html pgf ps rtf sql svg tikz toml xml yaml yml";

const COMPRESSED: &str = "7z br bz2 gz lz lz4 lzma rar svgz tar tbz2 tgz txz xz z zip zst zstd";
const WORKBOOKS: &str = "fods gnumeric numbers ods xls xlsb xlsm xlsx";
/// Data, pictures and documents.
const BINARY: &str = "arrow avro db dta duckdb feather h5 hdf5 mat npy npz orc pickle pkl \
    rda rdata rds sav sqlite sqlite3 avif bmp emf gif jpeg jpg pdf png tif tiff webp wmf \
    doc docx odp odt ppt pptx";

/// What an output holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// Rows. `--format` may override an extension of rows, and no other.
    Rows,
    Svg,
    /// One JSON object.
    Json,
    Certificate,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The format of rows that the name of `path` asks for.
pub(super) fn format_of(path: &Path) -> Option<Format> {
    let extension = extension(path);
    ROWS.iter().find(|(name, _)| *name == extension).map(|&(_, format)| format)
}

/// Refuses a name that promises something other than `content`.
pub(super) fn check(path: &Path, content: Content) -> Result<()> {
    let extension = extension(path);
    let is_among = |names: &str| names.split(' ').any(|name| name == extension);
    let is_known = is_among(TEXT) || format_of(path).is_some();
    let is_honoured = match content {
        _ if !is_known => ![COMPRESSED, WORKBOOKS, BINARY].into_iter().any(is_among),
        Content::Rows => format_of(path).is_some(),
        Content::Svg => is_among("svg xml htm html"),
        Content::Json => is_among("json yaml yml"),
        Content::Certificate => false,
    };
    let advice = match content {
        _ if is_honoured => return Ok(()),
        _ if is_among(COMPRESSED) => "nothing is compressed: write a plain file, and compress that",
        Content::Rows if is_among(WORKBOOKS) => {
            "for a spreadsheet, name a .csv file and add --format spreadsheet"
        }
        Content::Rows => {
            "rows go in .csv, .tsv, .json, .jsonl or .parquet, or as a table in .txt, .md or .tex"
        }
        Content::Svg => "a picture is SVG, so name a .svg file",
        Content::Json => "this output is JSON, so name a .json file",
        Content::Certificate => "a certificate is plain text, so name a .cert or .txt file",
    };
    Err(Error::input(format!("cannot write {} as .{extension}: {advice}", path.display())))
}
