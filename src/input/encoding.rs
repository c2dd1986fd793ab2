//! Tells a file's encoding from its first bytes, and turns it into UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// The first bytes of files that are given by mistake, and what to do about each.
const NOT_TEXT: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "this is a workbook or a zip archive: save it as CSV"),
    (b"\xd0\xcf\x11\xe0", "this is a workbook: save it as CSV"),
    (b"\x1f\x8b", "this file is compressed with gzip: unpack it first"),
    (b"\xfd7zX", "this file is compressed with xz: unpack it first"),
    (b"\x28\xb5\x2f\xfd", "this file is compressed with zstd: unpack it first"),
    (b"\xff\xfe\0\0", "this file is in UTF-32: save it as UTF-8"),
    (b"\0\0\xfe\xff", "this file is in UTF-32: save it as UTF-8"),
];

/// Wraps `bytes` so that UTF-16, with or without a byte-order mark, is read as UTF-8.
pub(super) fn as_utf8<'a>(
    mut bytes: Box<dyn Read + Send + 'a>,
    source: &str,
) -> Result<Box<dyn BufRead + Send + 'a>> {
    // A short first line must not wait for the second, which a pipe may send much later.
    let mut start = Vec::new();
    while start.len() < 4 && start.last() != Some(&b'\n') {
        let read = bytes.by_ref().take(1).read_to_end(&mut start);
        if read.map_err(|cause| Error::io(source, cause))? == 0 {
            break;
        }
    }
    if let Some((_, advice)) = NOT_TEXT.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(Error::input(*advice).in_source(source));
    }
    let unit: Option<fn([u8; 2]) -> u16> = match start[..] {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    let bytes = BufReader::with_capacity(BUFFER_BYTES, Cursor::new(start).chain(bytes));
    Ok(match unit {
        Some(unit) => Box::new(BufReader::new(Utf16 { bytes, unit })),
        None => Box::new(bytes),
    })
}

/// Reads UTF-16 as UTF-8, up to a line at a time. What is not UTF-16 becomes NUL, which no line may
/// hold.
struct Utf16<R> {
    bytes: R,
    unit: fn([u8; 2]) -> u16,
}

impl<R: BufRead> Utf16<R> {
    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        if self.bytes.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut pair = [0; 2];
        match self.bytes.read_exact(&mut pair) {
            Ok(()) => Ok(Some((self.unit)(pair))),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(Some(0)),
            Err(error) => Err(error),
        }
    }
}

impl<R: BufRead> Read for Utf16<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while out.len() - written >= 4 {
            let Some(first) = self.next_unit()? else { break };
            let second = if (0xd800..0xdc00).contains(&first) { self.next_unit()? } else { None };
            let decoded = char::decode_utf16([first].into_iter().chain(second)).next();
            let character = decoded.and_then(Result::ok).unwrap_or('\0');
            written += character.encode_utf8(&mut out[written..]).len();
            if character == '\n' {
                break;
            }
        }
        Ok(written)
    }
}

/// Reads a line as UTF-8 or, if it is not that, as Windows-1252, which older editors write.
pub(super) fn decode(line: Vec<u8>) -> String {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let character = |&byte: &u8| match byte {
        0x80..0xa0 => FROM_0X80.chars().nth(usize::from(byte - 0x80)).unwrap_or_default(),
        _ => char::from(byte),
    };
    String::from_utf8(line).unwrap_or_else(|error| error.as_bytes().iter().map(character).collect())
}
