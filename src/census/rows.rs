//! The rows of a unit, while they wait for the units before it.
//!
//! They are held in [pieces](super::piece), which the unit's own thread encodes.
//! Those that the budget has no room for wait in a temporary file.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::piece::{ClosedPiece, Destination, Names, OpenPiece, Piece};
use crate::report::{Cell, Sink};
use crate::run::{Frame, Reservation, Run, StoredWriter, encode};
use crate::{Error, Place, Result};

/// The size at which a piece is closed.
const PIECE_BYTES: usize = 64 << 10;

/// So little, such as a few errors, is not worth a temporary file.
const FEW_BYTES: u64 = 4 << 10;

/// The rows of all the units that may wait at once get one part in so many of the budget.
const BUDGET_PARTS: u64 = 4;

/// How many units each thread may be ahead of the oldest unfinished one, while units hold rows.
pub(super) const LISTING_WINDOW: usize = 4;

/// A unit's rows and errors, in order: those `held`, those `spilled`, and the `last` piece.
pub(super) struct UnitRows<'a> {
    run: &'a Run,
    destination: &'a Destination,
    held: Vec<ClosedPiece>,
    memory: Option<Reservation>,
    /// Serialised pieces, and the length of each.
    spilled: Option<(File, Vec<usize>)>,
    /// It becomes the `last` when the unit ends.
    open: Option<OpenPiece<'a>>,
    last: Option<ClosedPiece>,
    /// What the checkpoint gets of all the closed pieces.
    stored_bytes: usize,
}

impl<'a> UnitRows<'a> {
    pub(super) fn new(run: &'a Run, destination: &'a Destination) -> Self {
        let (held, memory, spilled, open, last, stored_bytes) = Default::default();
        Self { run, destination, held, memory, spilled, open, last, stored_bytes }
    }

    pub(super) fn push<'r>(&mut self, names: impl Names<'r>, cells: &[&Cell]) -> Result<()> {
        let is_spent =
            |open: &mut OpenPiece| open.bytes() >= PIECE_BYTES || !open.suits(names.clone());
        if let Some(spent) = self.open.take_if(is_spent) {
            self.keep(spent.close()?)?;
        }
        self.open.get_or_insert_with(|| OpenPiece::new(names.clone(), self.destination)).push(cells)
    }

    pub(super) fn reject(&mut self, place: Place, cause: String) -> Result<()> {
        if let Some(open) = self.open.take() {
            self.keep(open.close()?)?;
        }
        self.keep(ClosedPiece::rejection(place, cause, self.destination)?)
    }

    /// Ends the unit.
    pub(super) fn finish(mut self) -> Result<Self> {
        self.last = self.open.take().map(OpenPiece::close).transpose()?;
        self.stored_bytes += self.last.as_ref().map_or(0, |last| last.stored.len());
        Ok(self)
    }

    fn keep(&mut self, closed: ClosedPiece) -> Result<()> {
        self.stored_bytes += closed.stored.len();
        self.run.check()?;
        if closed.is_empty() {
            return Ok(());
        } else if self.spilled.is_none() && self.can_hold(closed.bytes as u64) {
            self.held.push(closed);
            return Ok(());
        }
        let (file, lengths) = match &mut self.spilled {
            Some(spilled) => spilled,
            none => none.insert((tempfile::tempfile().map_err(refused)?, Vec::new())),
        };
        let encoded = encode(&closed)?;
        lengths.push(encoded.len());
        file.write_all(&encoded).map_err(refused)
    }

    /// Whether the rows may take `bytes` more, and leave the census itself room to grow.
    fn can_hold(&mut self, bytes: u64) -> bool {
        let (run, threads) = (self.run, self.run.threads());
        let units = if threads == 1 { 1 } else { LISTING_WINDOW * threads } as u64;
        let memory = self.memory.get_or_insert_with(|| run.reservation());
        let (wanted, available) = (memory.bytes() + bytes, run.available_bytes());
        let is_plenty = available > run.memory_bytes() - run.memory_bytes() / BUDGET_PARTS;
        let own_bytes = (available / BUDGET_PARTS / units).max(FEW_BYTES);
        (is_plenty || wanted <= own_bytes) && memory.cover(wanted).is_ok()
    }

    /// Reads the rest of `frame`, as [`Self::store`] wrote it.
    pub(super) fn read(frame: &mut Frame, run: &'a Run, to: &'a Destination) -> Result<Self> {
        let mut rows = Self::new(run, to);
        for _ in 0..frame.next_value::<u64>()? {
            match frame.next_value()? {
                Piece::Rows { names, cells } => {
                    for row in cells.chunks_exact(names.len().max(1)) {
                        rows.push(names.iter().map(String::as_str), &Vec::from_iter(row))?;
                    }
                }
                Piece::Rejection { source, line, column, cause } => {
                    rows.reject(Place { source, line, column }, cause)?
                }
            }
        }
        rows.finish()
    }

    /// Writes one frame: the encoded `result`, and the list of pieces.
    pub(super) fn store(&mut self, mut result: Vec<u8>, part: &mut StoredWriter) -> Result<()> {
        let spilled = self.spilled.as_ref().map_or(0, |(_, lengths)| lengths.len());
        result.extend(encode(&(self.held.len() + spilled + self.last.iter().len()))?);
        part.begin_frame(result.len() + self.stored_bytes)?;
        part.write_bytes(&result)?;
        self.held.iter().try_for_each(|piece| part.write_bytes(&piece.stored))?;
        self.for_each_spilled(|piece| part.write_bytes(&piece.stored))?;
        self.last.iter().try_for_each(|piece| part.write_bytes(&piece.stored))
    }

    pub(super) fn deliver(mut self, sink: &mut dyn Sink) -> Result<()> {
        let run = self.run;
        let mut deliver = |piece: ClosedPiece| {
            run.check().map_err(Error::from).and_then(|()| piece.deliver(sink))
        };
        self.held.drain(..).try_for_each(&mut deliver)?;
        self.for_each_spilled(deliver)?;
        self.last.map_or(Ok(()), |piece| piece.deliver(sink))
    }

    fn for_each_spilled(&mut self, mut visit: impl FnMut(ClosedPiece) -> Result<()>) -> Result<()> {
        let Some((file, lengths)) = &mut self.spilled else { return Ok(()) };
        file.rewind().map_err(refused)?;
        let mut bytes = Vec::new();
        lengths.iter().try_for_each(|&length| {
            bytes.resize(length, 0);
            file.read_exact(&mut bytes).map_err(refused)?;
            visit(postcard::from_bytes(&bytes).map_err(|cause| refused(io::Error::other(cause)))?)
        })
    }
}

fn refused(cause: io::Error) -> Error {
    let folder = tempfile::env::temp_dir();
    Error::io(format!("a temporary file for rows, in {} (TMPDIR)", folder.display()), cause)
}
