//! What the table keeps for a key.

use std::num::NonZero;

const WORTH_BITS: u32 = 5;
const WINS: u16 = 1 << WORTH_BITS;
const NOTE_SHIFT: u32 = WORTH_BITS + 1;

/// Who wins a position, how much that knowledge is worth, and a note of the game's own.
///
/// From the low end: five bits of worth, which is never 0; one bit for the winner; the note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(NonZero<u16>);

impl Entry {
    /// The greatest worth.
    pub const MOST_WORTH: u32 = (1 << WORTH_BITS) - 1;

    /// An entry without a note. `worth` is brought into the range from 1 to [`Self::MOST_WORTH`].
    #[inline(always)]
    pub fn new(wins: bool, worth: u32) -> Self {
        let bits = worth.clamp(1, Self::MOST_WORTH) as u16 | if wins { WINS } else { 0 };
        Self(NonZero::new(bits).unwrap_or(NonZero::<u16>::MIN))
    }

    /// Adds a note. One too wide for the table's [`Layout`] is stored as 0.
    #[inline(always)]
    #[must_use]
    pub fn with_note(self, note: u32) -> Self {
        let fitting = if note >> Layout::MOST_NOTE_BITS == 0 { note as u16 } else { 0 };
        Self(self.0 | fitting << NOTE_SHIFT)
    }

    /// Whether the player to move wins.
    #[inline(always)]
    pub fn wins(self) -> bool {
        self.0.get() & WINS != 0
    }

    /// The note, or 0.
    #[inline(always)]
    pub fn note(self) -> u32 {
        u32::from(self.0.get() >> NOTE_SHIFT)
    }

    /// The entry in at most `width` bits, which are never all 0.
    #[inline(always)]
    pub(super) fn to_bits(self, width: u32) -> u64 {
        let bits = u64::from(self.0.get());
        if bits >> width == 0 { bits } else { bits & ((1 << NOTE_SHIFT) - 1) }
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: u64) -> Option<Self> {
        NonZero::new(bits as u16).map(Self)
    }

    /// The worth in the low bits of a slot: 0 if the slot is empty.
    #[inline(always)]
    pub(super) fn worth_in(slot: u64) -> u32 {
        slot as u32 & Self::MOST_WORTH
    }
}

/// How wide a table's keys and notes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub(super) key_bits: u32,
    note_bits: u32,
    pub(super) has_rare_losses: bool,
    /// The slots that a win and a loss ask for.
    pub(super) demands: [u8; 2],
}

impl Layout {
    /// The widest note.
    pub const MOST_NOTE_BITS: u32 = u16::BITS - NOTE_SHIFT;

    /// Every key is below 2<sup>`key_bits`</sup>, and there are no notes.
    pub fn new(key_bits: u32) -> Self {
        Self { key_bits: key_bits.max(1), note_bits: 0, has_rare_losses: false, demands: [1, 1] }
    }

    /// Keeps notes of this many bits, or of [`Self::MOST_NOTE_BITS`] if that is less.
    #[must_use]
    pub fn with_note_bits(self, note_bits: u32) -> Self {
        Self { note_bits: note_bits.min(Self::MOST_NOTE_BITS), ..self }
    }

    /// Suits the table to a game in which few positions are lost, and a won one is proved again by
    /// finding a lost child. The table then grows only as the lost ones need, and keeps a small
    /// filter of them, where most searches for one end without leaving the cache.
    #[must_use]
    pub fn with_rare_losses(self) -> Self {
        // Each makes room for a few of the latest wins. Twice as many spare an eighth of the states, and
        // the larger table loses as much time.
        Self { has_rare_losses: true, demands: [0, 4], ..self }
    }

    /// Makes room for most wins after all, since their notes will be read.
    pub(crate) fn with_room_for_notes(self) -> Self {
        Self { demands: [0, 12], ..self }
    }

    pub(super) fn entry_bits(self) -> u32 {
        NOTE_SHIFT + self.note_bits
    }
}
