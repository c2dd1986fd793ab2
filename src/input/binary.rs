//! Files that are not text, known by their first bytes so that each is refused by its own name.

const SAVE_AS_CSV: &str = "save it as CSV";

/// How a file starts, what it is, and the way out.
const SIGNATURES: [(&[u8], &str, &str); 13] = [
    (b"\x1f\x8b", "compressed with gzip", "unpack it, as with `gzip -dc`"),
    (b"BZh91AY&SY", "compressed with bzip2", "unpack it, as with `bzip2 -dc`"),
    (b"\xfd7zXZ", "compressed with xz", "unpack it, as with `xz -dc`"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it, as with `zstd -dc`"),
    (b"7z\xbc\xaf", "a 7-Zip archive", "unpack it"),
    (b"PK\x03\x04", "a workbook (xlsx, ods) or a zip archive", "save it as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook (xls)", SAVE_AS_CSV),
    (b"PAR1\x15", "a Parquet table", SAVE_AS_CSV),
    (b"\x93NUMPY", "a NumPy array", SAVE_AS_CSV),
    (b"\x80\x04\x95", "a Python pickle", SAVE_AS_CSV),
    (b"\x80\x05\x95", "a Python pickle", SAVE_AS_CSV),
    (b"%PDF-1.", "a PDF document", "copy its text into a file"),
    (b"\x89PNG", "a PNG image", "type what it shows"),
];

/// Why a file that begins with `start` cannot be read, if it has a known signature.
pub(super) fn refusal(start: &[u8]) -> Option<String> {
    let (_, name, way_out) = SIGNATURES.iter().find(|(bytes, ..)| start.starts_with(bytes))?;
    Some(format!("this is not text, but {name}: {way_out}"))
}
