//! A table in a file.
//!
//! The file holds the game's own keys, so it does not depend on the table's size or hash. After the
//! header come frames of records, and an empty frame. A record is a key in as few bytes as its
//! layout needs, then an entry in two, both little-endian.

use std::path::Path;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::key::Sizing;
use super::{Entry, Key, Table};
use crate::run::{FileKind, Run, StoredReader, StoredWriter, Team};
use crate::{Error, Result};

const KIND: FileKind = FileKind { name: "table", version: 1 };

/// A frame is closed once it has this size.
const FRAME_BYTES: usize = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Header {
    /// The game, its root and its key encoding.
    identity: String,
    key_bits: u32,
    /// The slots that the entries ask for.
    demand: u64,
}

impl<K: Key> Table<K> {
    /// Writes the entries, while other threads go on storing. Wins that are cheap to prove again
    /// from [rare losses](super::Layout::with_rare_losses) are left out.
    pub(crate) fn save(&self, path: &Path, identity: &str) -> Result<()> {
        let (key_bits, demand) = (self.layout.key_bits, self.demand.0.load(Ordering::Relaxed));
        let mut file = StoredWriter::create(path, KIND)?;
        file.write_value(&Header { identity: identity.to_owned(), key_bits, demand })?;
        let mut frame = Vec::new();
        self.store.try_for_each(&mut |key, entry| {
            if self.demand_of(entry) > 0 {
                let end = frame.len() + key_bits.div_ceil(8) as usize;
                key.iter().for_each(|word| frame.extend(word.to_le_bytes()));
                frame.truncate(end);
                frame.extend((entry.to_bits(u16::BITS) as u16).to_le_bytes());
            }
            if frame.len() >= FRAME_BYTES {
                file.write_frame(&frame)?;
                frame.clear();
            }
            Ok(())
        })?;
        if !frame.is_empty() {
            file.write_frame(&frame)?;
        }
        file.write_frame(&[])?;
        file.commit().map(drop)
    }

    /// Takes in what [`save`](Self::save) wrote, as far as the budget holds it.
    pub(crate) fn restore(
        &mut self,
        path: &Path,
        identity: &str,
        run: &Run,
        team: &Team,
    ) -> Result<()> {
        let mut file = StoredReader::open(path, KIND)?;
        let header: Header = file.read_value()?;
        if (header.identity.as_str(), header.key_bits) != (identity, self.layout.key_bits) {
            return Err(Error::stored(path, "this table is of another position"));
        }
        self.add_demand(header.demand.min(u64::MAX >> 8));
        while self.wants_to_grow(run) {
            self.enlarge(run, team);
        }
        let key_bytes = header.key_bits.div_ceil(8) as usize;
        let mut key = vec![0; key_bytes.div_ceil(8)];
        loop {
            let frame = file.read_frame()?;
            if frame.is_empty() {
                return file.finish();
            }
            for record in frame.chunks(key_bytes + 2) {
                let entry = read_record(record, &mut key, header.key_bits);
                self.store
                    .store_words(&key, entry.ok_or_else(|| file.damaged("a record is malformed"))?);
            }
        }
    }
}

fn read_record(record: &[u8], key: &mut [u64], key_bits: u32) -> Option<Entry> {
    let (bytes, entry) = record.split_at_checked(key_bits.div_ceil(8) as usize)?;
    for (word, bytes) in key.iter_mut().zip(bytes.chunks(8)) {
        *word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    }
    let entry = u64::from(u16::from_le_bytes(entry.try_into().ok()?));
    let fits = key.last()? >> ((key_bits - 1) % 64) <= 1 && Entry::worth_in(entry) > 0;
    Entry::from_bits(entry).filter(|_| fits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::{Bits, Words};
    use crate::table::Layout;

    fn round_trip<K: Key + Bits>(key_bits: u32) {
        let (run, folder) = (Run::new(), tempfile::tempdir().unwrap());
        let (path, layout) = (folder.path().join("table"), Layout::new(key_bits).with_note_bits(7));
        let keys: Vec<K> =
            (0..key_bits).flat_map(|bit| [K::single(bit), K::below(bit) << 1]).collect();
        let (mut saved, mut restored) =
            (Table::<K>::new(layout, &run), Table::<K>::new(layout, &run));
        for key in &keys {
            saved.store(key, Entry::new(key.count() == 1, 3).with_note(key.count()));
            saved.enlarge(&run, &Team::new(&run));
        }
        saved.save(&path, "one").unwrap();
        assert!(restored.restore(&path, "another", &run, &Team::new(&run)).is_err());
        restored.restore(&path, "one", &run, &Team::new(&run)).unwrap();
        assert!(keys.iter().all(|key| restored.probe(key) == saved.probe(key)), "{key_bits} bits");
        assert!(keys.iter().filter(|key| restored.probe(key).is_some()).count() > keys.len() / 2);
    }

    #[test]
    fn keys_of_every_width_come_back_from_a_file() {
        [1, 8, 33, 57, 64].into_iter().for_each(round_trip::<u64>);
        [40, 64, 65, 121, 128].into_iter().for_each(round_trip::<u128>);
        [129, 192].into_iter().for_each(round_trip::<Words<3>>);
    }
}
