//! Deprecated items of the public API. Nothing in the crate uses them.

/// Marks `text` to stand out in a [picture](super::Row::with_picture), where colour is allowed.
#[deprecated(note = "a picture should be readable as plain text")]
pub fn highlight(text: &str) -> String {
    super::table::highlight(text)
}
