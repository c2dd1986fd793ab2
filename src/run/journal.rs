//! A file that only grows, in which one run leaves values for the next to look up by key.
//!
//! The file is the line `lastmove KIND VERSION`, then records: a [`Header`] and a value in the
//! postcard format. A record goes to the system as soon as it is made, so a process that is killed
//! loses none. The first record that is cut short or damaged ends the file.
//!
//! The keys are found through a hash table that is built in a temporary file when the journal is
//! opened, so memory does not grow with the records.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::stored::folder_of;
use super::{FileKind, Run};
use crate::{Error, Result};

const HEADER_BYTES: usize = 32;

/// The key (16 bytes), the XXH3 of the value (8) and its length (4), then the low half of the XXH3 of
/// those three (4), so that no damaged length is believed. All are little-endian.
struct Header {
    key: u128,
    checksum: u64,
    length: u32,
}

impl Header {
    fn to_bytes(&self) -> Vec<u8> {
        let Self { key, checksum, length } = self;
        let mut bytes =
            [&key.to_le_bytes()[..], &checksum.to_le_bytes(), &length.to_le_bytes()].concat();
        bytes.extend((xxh3_64(&bytes) as u32).to_le_bytes());
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (key, rest) = bytes.split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        let header = Self {
            key: u128::from_le_bytes(*key),
            checksum: u64::from_le_bytes(*checksum),
            length: u32::from_le_bytes(*rest.first_chunk()?),
        };
        (header.to_bytes() == bytes).then_some(header)
    }
}

/// Reads a record's value into `value` and returns its key, if a sound record comes next.
fn read_record(file: &mut dyn Read, value: &mut Vec<u8>) -> io::Result<Option<u128>> {
    let mut read = |length: usize, bytes: &mut Vec<u8>| {
        bytes.clear();
        bytes.reserve(length.min(1 << 16));
        file.take(length as u64).read_to_end(bytes)
    };
    read(HEADER_BYTES, value)?;
    let Some(Header { key, checksum, length }) = Header::from_bytes(value) else { return Ok(None) };
    read(length as usize, value)?;
    Ok((xxh3_64(value) == checksum).then_some(key))
}

pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    /// Where the last sound record ends.
    end: u64,
    /// The records that were there at the opening, if any.
    index: Option<Index>,
    sync_every: Duration,
    last_sync: Instant,
}

impl Journal {
    /// Opens the journal at `path`, and makes it if need be. Keys must be spread like hashes.
    pub(crate) fn open(
        path: &Path,
        kind: FileKind,
        sync_every: Duration,
        run: &Run,
    ) -> Result<Self> {
        let refused = |cause| Error::io(path, cause);
        if !path.try_exists().map_err(refused)? {
            kind.create(path)?;
        }
        let file = File::options().read(true).write(true).open(path).map_err(refused)?;
        let start = kind.read_opening_line(&mut BufReader::new(&file), path)?.len() as u64;
        let indexed = Self::index(&file, start, folder_of(path), run);
        let (index, end) = indexed.map_err(refused)?;
        file.set_len(end).map_err(refused)?;
        Ok(Self { path: path.into(), file, end, index, sync_every, last_sync: Instant::now() })
    }

    /// The index of the sound records from `start` on, and where they end.
    fn index(
        file: &File,
        start: u64,
        folder: &Path,
        run: &Run,
    ) -> io::Result<(Option<Index>, u64)> {
        let scan = |visit: &mut dyn FnMut(u128, u64) -> io::Result<()>| -> io::Result<u64> {
            let (mut file, mut value) = (BufReader::new(file), Vec::new());
            let mut offset = file.seek(SeekFrom::Start(start))?;
            while let Some(key) = read_record(&mut file, &mut value)? {
                run.check().map_err(io::Error::other)?;
                visit(key, offset)?;
                offset += (HEADER_BYTES + value.len()) as u64;
            }
            Ok(offset)
        };
        let mut records = 0;
        let end = scan(&mut |_, _| {
            records += 1;
            Ok(())
        })?;
        if records == 0 {
            return Ok((None, end));
        }
        let mut index = Index { file: tempfile::tempfile_in(folder)?, home_slots: 2 * records };
        scan(&mut |key, offset| index.insert(key, offset))?;
        Ok((Some(index), end))
    }

    /// The value that an earlier run left under `key`.
    pub(crate) fn get<T: DeserializeOwned>(&mut self, key: u128) -> Result<Option<T>> {
        let value = self.read(key).map_err(|cause| Error::io(&self.path, cause))?;
        let damaged = |_| Error::stored(&self.path, "it is damaged: a record has the wrong shape");
        value.map(|value| postcard::from_bytes(&value).map_err(damaged)).transpose()
    }

    fn read(&mut self, key: u128) -> io::Result<Option<Vec<u8>>> {
        let Some(index) = &mut self.index else { return Ok(None) };
        let (_, Some(offset)) = index.find(key)? else { return Ok(None) };
        self.file.seek(SeekFrom::Start(offset))?;
        let mut value = Vec::new();
        let found = read_record(&mut BufReader::with_capacity(512, &self.file), &mut value)?;
        Ok((found == Some(key)).then_some(value))
    }

    /// Adds a value that [`encode`](super::encode) made. A record that fails is overwritten by the next.
    pub(crate) fn append(&mut self, key: u128, value: &[u8]) -> Result<()> {
        self.write(key, value).map_err(|cause| Error::io(&self.path, cause))?;
        if self.last_sync.elapsed() >= self.sync_every { self.sync() } else { Ok(()) }
    }

    fn write(&mut self, key: u128, value: &[u8]) -> io::Result<()> {
        let length = value.len().try_into().map_err(io::Error::other)?;
        let mut record = Header { key, checksum: xxh3_64(value), length }.to_bytes();
        record.extend_from_slice(value);
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(&record)?;
        self.end += record.len() as u64;
        Ok(())
    }

    /// Puts the records so far on the disk.
    pub(crate) fn sync(&mut self) -> Result<()> {
        self.file.sync_data().map_err(|cause| Error::io(&self.path, cause))?;
        self.last_sync = Instant::now();
        Ok(())
    }
}

/// A hash table in a file, with linear probing, at most half full.
///
/// A slot holds the low half of a key and the offset of its record, which is never 0. Holes in the
/// file and all that is past its end are empty slots, so a probe need not wrap round.
struct Index {
    file: File,
    /// How many slots a probe may start at.
    home_slots: u64,
}

impl Index {
    const SLOT_BYTES: usize = 16;

    /// Where in the file the slot for `key` is, and the offset that it holds unless it is empty.
    fn find(&mut self, key: u128) -> io::Result<(u64, Option<u64>)> {
        let home = (key >> 64) as u64 % self.home_slots;
        let mut place = self.file.seek(SeekFrom::Start(home * Self::SLOT_BYTES as u64))?;
        let mut slots = BufReader::with_capacity(8 * Self::SLOT_BYTES, &self.file);
        loop {
            let mut slot = [0; Self::SLOT_BYTES];
            match slots.read_exact(&mut slot) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => slot.fill(0),
                read => read?,
            }
            let slot = u128::from_le_bytes(slot);
            if slot == 0 || slot as u64 == key as u64 {
                return Ok((place, (slot != 0).then_some((slot >> 64) as u64)));
            }
            place += Self::SLOT_BYTES as u64;
        }
    }

    fn insert(&mut self, key: u128, offset: u64) -> io::Result<()> {
        if let (place, None) = self.find(key)? {
            self.file.seek(SeekFrom::Start(place))?;
            self.file
                .write_all(&(u128::from(offset) << 64 | u128::from(key as u64)).to_le_bytes())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_128;

    use super::*;
    use crate::run::encode;

    const KIND: FileKind = FileKind { name: "sample", version: 3 };

    fn open(path: &Path) -> Result<Journal> {
        Journal::open(path, KIND, Duration::MAX, &Run::new())
    }

    fn key(number: u32) -> u128 {
        xxh3_128(&number.to_le_bytes())
    }

    fn add(path: &Path, numbers: impl Iterator<Item = u32>) {
        let mut journal = open(path).unwrap();
        numbers.for_each(|number| journal.append(key(number), &encode(&number).unwrap()).unwrap());
    }

    fn found(path: &Path, below: u32) -> Vec<u32> {
        let mut journal = open(path).unwrap();
        (0..below).filter_map(|number| journal.get(key(number)).unwrap()).collect()
    }

    #[test]
    fn every_record_of_earlier_runs_is_found_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        add(&path, (0..2000).rev());
        add(&path, 1990..3000);
        assert_eq!(found(&path, 6000), Vec::from_iter(0..3000));
        let other_high_half = key(7) ^ (2 * 3010) << 64;
        assert_eq!(open(&path).unwrap().get::<u32>(other_high_half).unwrap(), None);
    }

    #[test]
    fn a_cut_or_a_flipped_bit_loses_only_the_records_from_there_on() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        add(&path, 0..3);
        let whole = std::fs::read(&path).unwrap();
        let start = "lastmove sample 3\n".len();
        for place in start..whole.len() {
            let mut flipped = whole.clone();
            flipped[place] ^= 1 << (place % 8);
            let zeroed = [&whole[..place], &[0xff], &[0; 100]].concat();
            for bytes in [&whole[..place], &flipped, &zeroed] {
                if bytes.starts_with(&whole[..=place]) {
                    continue;
                }
                std::fs::write(&path, bytes).unwrap();
                add(&path, 9..10);
                let sound = ((place - start) / (HEADER_BYTES + 1)) as u32;
                assert_eq!(found(&path, 10), Vec::from_iter((0..sound).chain([9])), "{bytes:?}");
            }
        }
    }

    #[test]
    fn another_version_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        std::fs::write(&path, "lastmove sample 4\nrecords").unwrap();
        let refusal = open(&path).err().unwrap().to_string();
        assert!(refusal.ends_with("has version 4, and this program reads 3"), "{refusal}");
        assert_eq!(std::fs::read(&path).unwrap(), b"lastmove sample 4\nrecords");
    }
}
