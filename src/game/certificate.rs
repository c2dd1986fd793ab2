//! What the writer of certificates and their checker agree on. `docs/certificates.md` defines it.

use xxhash_rust::xxh3::Xxh3;

/// The first line, but for the version that follows.
pub(crate) const TITLE: &str = "lastmove certificate";

/// The versions of the format. A certificate has the first unless it may need what a later one adds.
pub(crate) const FIRST_VERSION: u32 = 1;
pub(crate) const ROUNDS_VERSION: u32 = 3;
pub(crate) const LATEST_VERSION: u32 = 3;

/// Says that a lost position is new, and gets a line. It stands alone or after a move.
pub(crate) const NEW: &str = "+";

/// Says, alone, that a lost position has been listed before.
pub(crate) const LISTED: &str = "=";

/// The line of a position that needs no words, having no move.
pub(crate) const NO_WORDS: &str = "-";

/// Opens a line that says how many of the next lines are checked together.
pub(crate) const ROUND: &str = "round";

/// Opens the last line, which holds the checksum.
pub(crate) const END: &str = "end";

/// The checksum of the lines before the last. It tells of damage, and is no part of the proof.
#[derive(Default)]
pub(crate) struct Checksum(Xxh3);

impl Checksum {
    /// Takes in more text, in which each line ends in a line feed.
    pub(crate) fn update(&mut self, text: &[u8]) {
        self.0.update(text);
    }

    /// The last line of a certificate that holds the text so far.
    pub(crate) fn last_line(&self) -> String {
        format!("{END} {:016x}", self.0.digest())
    }
}

/// A label as one word, with all that is not visible, and `%` itself, in the manner of URLs.
pub(crate) fn escaped(label: &str) -> String {
    let escape = |character: char| match character {
        '!'..='$' | '&'..='~' => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => character.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
    };
    if label.is_empty() { "%".to_owned() } else { label.chars().map(escape).collect() }
}
