//! Pipes, FIFOs and terminals, on which a job waits only until it is stopped.
//!
//! No flag reaches a thread that is blocked in the system. So a helper thread opens, reads or writes,
//! while the caller waits for it and watches the stop flag. A call that is given up fails with
//! [`Halt::Interrupted`], and the job ends and saves as after any other stop. A regular file has no
//! other end to wait for, and is used directly.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use crate::Halt;

/// How often a waiting caller looks at the stop flag.
const TICK: Duration = Duration::from_millis(50);
/// How long a stopped job waits for a reader to take its next bytes.
const WRITE_TIMEOUT: Duration = Duration::from_secs(1);
/// The most bytes in one call.
const CALL_BYTES: usize = 1 << 16;
const STACK_BYTES: usize = 128 << 10;

/// Fills the buffer from the stream, or writes it out.
type Call<S> = fn(&mut S, &mut Vec<u8>) -> io::Result<()>;

/// A stream that is in the hands of a helper thread.
pub(crate) struct Pipe<S> {
    calls: Sender<(Call<S>, Vec<u8>)>,
    /// The buffer comes back with each reply. `None` once a call is given up.
    replies: Option<Receiver<io::Result<Vec<u8>>>>,
    buffer: Vec<u8>,
    stop: Arc<AtomicBool>,
    /// How long a call may go on after the stop.
    timeout: Duration,
}

impl<S: 'static> Pipe<S> {
    fn new(
        open: impl FnOnce() -> io::Result<S> + Send + 'static,
        stop: Arc<AtomicBool>,
        timeout: Duration,
    ) -> io::Result<Self> {
        let (calls, received) = mpsc::channel::<(Call<S>, Vec<u8>)>();
        let (reply, replies) = mpsc::channel();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || match open() {
            Ok(mut stream) => {
                _ = reply.send(Ok(Vec::new()));
                for (call, mut buffer) in received {
                    _ = reply.send(call(&mut stream, &mut buffer).map(|()| buffer));
                }
            }
            Err(error) => _ = reply.send(Err(error)),
        })?;
        let mut pipe = Self { calls, replies: Some(replies), buffer: Vec::new(), stop, timeout };
        pipe.wait().map(|()| pipe)
    }

    fn call(&mut self, call: Call<S>) -> io::Result<()> {
        if self.replies.is_some() {
            _ = self.calls.send((call, std::mem::take(&mut self.buffer)));
        }
        self.wait()
    }

    fn wait(&mut self) -> io::Result<()> {
        let mut stopped = None;
        while let Some(replies) = &self.replies {
            match replies.recv_timeout(TICK) {
                Ok(reply) => return reply.map(|buffer| self.buffer = buffer),
                Err(RecvTimeoutError::Timeout)
                    if !self.stop.load(Ordering::Relaxed)
                        || stopped.get_or_insert_with(Instant::now).elapsed() < self.timeout => {}
                Err(_) => self.replies = None,
            }
        }
        Err(io::Error::other(Halt::Interrupted))
    }
}

#[cfg(feature = "cli")]
impl<S: Read + 'static> Pipe<S> {
    /// Reads the stream that `open` gives, until `stop` is set.
    pub(crate) fn reader(
        open: impl FnOnce() -> io::Result<S> + Send + 'static,
        stop: Arc<AtomicBool>,
    ) -> io::Result<Self> {
        Self::new(open, stop, Duration::ZERO)
    }
}

impl<S: Write + 'static> Pipe<S> {
    /// Writes to the stream that `open` gives. Once `stop` is set, it does so only while it is read.
    pub(crate) fn writer(
        open: impl FnOnce() -> io::Result<S> + Send + 'static,
        stop: Arc<AtomicBool>,
    ) -> io::Result<Self> {
        Self::new(open, stop, WRITE_TIMEOUT)
    }
}

impl<S: Read + 'static> Read for Pipe<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.buffer.resize(bytes.len().min(CALL_BYTES), 0);
        self.call(|stream, buffer| stream.read(buffer).map(|length| buffer.truncate(length)))?;
        // Ctrl-C ends the writer too, perhaps within a line: that is not the end of the input.
        if self.stop.load(Ordering::Relaxed) {
            return Err(io::Error::other(Halt::Interrupted));
        }
        bytes[..self.buffer.len()].copy_from_slice(&self.buffer);
        Ok(self.buffer.len())
    }
}

impl<S: Write + 'static> Write for Pipe<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(CALL_BYTES)];
        bytes.clone_into(&mut self.buffer);
        self.call(|stream, buffer| stream.write_all(buffer).and_then(|()| stream.flush()))?;
        Ok(bytes.len())
    }

    /// Every write is flushed.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether `path` names a FIFO or a device, whose use may block.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// [`File::create`], through a [`Pipe`] if `path` names one.
pub(crate) fn create(path: &Path, stop: Arc<AtomicBool>) -> io::Result<Box<dyn Write + Send>> {
    if !is_pipe(path) {
        return Ok(Box::new(File::create(path)?));
    }
    let path = path.to_owned();
    Ok(Box::new(Pipe::writer(|| File::create(path), stop)?))
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::Error;

    fn is_interruption(cause: io::Error) -> bool {
        matches!(Error::io("pipe", cause), Error::Halted(Halt::Interrupted))
    }

    #[test]
    fn bytes_pass_whole_and_in_order() {
        let (reader, writer) = io::pipe().unwrap();
        let bytes = Vec::from_iter((0..3 * CALL_BYTES + 7).map(|index| (index % 251) as u8));
        let (sent, mut received) = (bytes.clone(), Vec::new());
        std::thread::spawn(move || Pipe::writer(|| Ok(writer), Arc::default())?.write_all(&sent));
        Pipe::reader(|| Ok(reader), Arc::default()).unwrap().read_to_end(&mut received).unwrap();
        assert!(received == bytes);
    }

    #[test]
    fn the_end_of_a_pipe_after_a_stop_is_not_the_end_of_the_input() {
        let stop = Arc::new(AtomicBool::new(false));
        let mut pipe = Pipe::reader(|| Ok(io::empty()), Arc::clone(&stop)).unwrap();
        stop.store(true, Ordering::Relaxed);
        assert!(is_interruption(pipe.read(&mut [0]).unwrap_err()));
    }
}
