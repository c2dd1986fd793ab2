//! Work on a stream of items in parallel, with the results delivered in the items' order.
//!
//! Each thread takes the next item, works on it, and leaves the result in a queue at the item's
//! place. Whoever completes the head of the queue delivers it, and whatever is ready behind it.
//!
//! To bound the memory, any item but the head waits while it is a whole window ahead, while the
//! process is short of memory, or while the items under way are too large. What an item will take is
//! judged by what it took to read it.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Run, resident};
use crate::{Error, Result};

/// The work on an item and its result are taken to need this many times what reading it allocated.
const WORK_FACTOR: u64 = 16;

/// Work that allocates one part in so many of the budget is worth the calls that return its pages.
const LARGE_WORK_PARTS: u64 = 32;

/// What the head's thread frees of another's results, only that other can return to the system. So a
/// thread that waits looks this often whether the process is short of memory.
const RELEASE_PAUSE: Duration = Duration::from_millis(100);

/// The work on one item. Items and results travel inside closures,
/// so that the pipeline is compiled once and not for each of their types.
type WorkItem<'a> = Box<dyn FnOnce() -> Delivery<'a> + 'a>;
type Delivery<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;
type WorkItems<'a> = dyn Iterator<Item = WorkItem<'a>> + Send + 'a;

#[derive(Default)]
struct Queue<'a> {
    /// The results from the first undelivered one on; `None` is still being worked on.
    results: VecDeque<Option<Delivery<'a>>>,
    /// The index of `results[0]` among all the items.
    head: usize,
    /// What each undelivered item is judged to take, and their sum.
    item_bytes: VecDeque<u64>,
    bytes: u64,
    is_delivering: bool,
    is_awaited: bool,
    is_closed: bool,
    error: Option<Error>,
}

struct Pipeline<'a> {
    /// The index of the next job, and the jobs from there on.
    jobs: Mutex<(usize, Box<WorkItems<'a>>)>,
    queue: Mutex<Queue<'a>>,
    has_room: Condvar,
    window: usize,
    /// What the items under way may take.
    most_bytes: u64,
}

/// An item with what reading it allocated, by which it is judged even if its pipeline starts later.
pub(crate) struct ReadAhead<T> {
    item: T,
    bytes: u64,
}

impl<T> ReadAhead<T> {
    pub(crate) fn next_of(items: &mut dyn Iterator<Item = T>) -> Option<Self> {
        let (item, bytes) = resident::with_allocated_bytes(|| items.next());
        Some(Self { item: item?, bytes })
    }

    /// The item, as if this thread had read it now.
    pub(crate) fn into_item(self) -> T {
        resident::add_allocated_bytes(self.bytes);
        self.item
    }
}

impl Run {
    /// Calls `work` on each item, on this run's threads, and `deliver` on each result in order.
    ///
    /// Ends at the first error of `deliver`, once the items in hand are done.
    pub(crate) fn map_in_order<T, R: Send>(
        &self,
        items: &mut (dyn Iterator<Item = T> + Send),
        window: usize,
        work: &(dyn Fn(T) -> R + Sync),
        deliver: &mut (dyn FnMut(R) -> Result<()> + Send),
    ) -> Result<()> {
        if items.size_hint().1.is_some_and(|most| most <= 1) {
            return items.map(work).try_for_each(deliver);
        }
        // Items are taken one at a time, and so are results delivered.
        let (mut taking, mut delivering) = (Duration::ZERO, Duration::ZERO);
        let mut items = std::iter::from_fn(|| timed(&mut taking, || items.next()));
        let mut deliver = |result| timed(&mut delivering, || deliver(result));
        let ended = self.clock.in_parallel(|| match self.threads() {
            1 => items.by_ref().map(work).try_for_each(&mut deliver),
            _ => self.map_on_threads(&mut items, window, work, &mut deliver),
        });
        self.clock.add(taking + delivering);
        ended
    }

    fn map_on_threads<T, R: Send>(
        &self,
        items: &mut (dyn Iterator<Item = T> + Send),
        window: usize,
        work: &(dyn Fn(T) -> R + Sync),
        deliver: &mut (dyn FnMut(R) -> Result<()> + Send),
    ) -> Result<()> {
        let deliver = &Mutex::new(deliver);
        let job = |item| -> WorkItem {
            Box::new(move || {
                let result = work(item);
                Box::new(move || lock(deliver)(result))
            })
        };
        self.run_in_order(Box::new(items.map(job).fuse()), window)
    }

    fn run_in_order<'a>(&self, jobs: Box<WorkItems<'a>>, window: usize) -> Result<()> {
        let (jobs, queue) = (Mutex::new((0, jobs)), Mutex::default());
        let most_bytes = self.available_bytes() / 2;
        let large_bytes = self.memory_bytes() / LARGE_WORK_PARTS;
        let pipeline = Pipeline { jobs, queue, has_room: Condvar::new(), window, most_bytes };
        self.in_pool(|| {
            rayon::broadcast(|_| {
                let _closes_on_panic = CloseOnPanic(&pipeline);
                let mut jobs = None;
                while let Some((index, job, is_alone)) =
                    pipeline.take(jobs.get_or_insert_with(|| lock(&pipeline.jobs)))
                {
                    // Only this thread's heap can reuse what a large item frees, so it keeps the
                    // lock, and takes the next item too.
                    jobs = jobs.filter(|_| is_alone);
                    let ((), bytes) =
                        resident::with_allocated_bytes(|| pipeline.complete(index, job()));
                    // The thread may now wait long for its next item.
                    if bytes > large_bytes {
                        resident::release();
                    }
                }
            })
        });
        lock(&pipeline.queue).error.take().map_or(Ok(()), Err)
    }
}

/// Calls `work`, and adds its time to `total`.
fn timed<R>(total: &mut Duration, work: impl FnOnce() -> R) -> R {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

impl<'a> Pipeline<'a> {
    /// The next item, with its index and whether it is too large to have others beside it.
    fn take(&self, jobs: &mut (usize, Box<WorkItems<'a>>)) -> Option<(usize, WorkItem<'a>, bool)> {
        let index = jobs.0;
        let is_ahead = |head| index >= head + self.window || (index > head && resident::is_short());
        drop(self.wait_while(&|queue| is_ahead(queue.head))?);
        let ReadAhead { item: job, bytes } = ReadAhead::next_of(&mut *jobs.1)?;
        jobs.0 += 1;
        let bytes = bytes.saturating_mul(WORK_FACTOR).min(self.most_bytes);
        let mut queue = self.wait_while(&|queue| bytes > self.most_bytes - queue.bytes)?;
        queue.bytes += bytes;
        queue.item_bytes.push_back(bytes);
        Some((index, job, bytes == self.most_bytes))
    }

    /// The queue, once it no longer says to wait, unless it closes first.
    fn wait_while(&self, must_wait: &dyn Fn(&Queue) -> bool) -> Option<MutexGuard<'_, Queue<'a>>> {
        let mut queue = lock(&self.queue);
        while !queue.is_closed && must_wait(&queue) {
            queue.is_awaited = true;
            let waited = self.has_room.wait_timeout(queue, RELEASE_PAUSE);
            queue = waited.unwrap_or_else(PoisonError::into_inner).0;
            if resident::is_short() {
                resident::release();
            }
        }
        queue.is_awaited = false;
        (!queue.is_closed).then_some(queue)
    }

    fn complete(&self, index: usize, result: Delivery<'a>) {
        let mut queue = lock(&self.queue);
        let place = index - queue.head;
        if queue.results.len() <= place {
            queue.results.resize_with(place + 1, || None);
        }
        queue.results[place] = Some(result);
        if std::mem::replace(&mut queue.is_delivering, true) {
            return;
        }
        while !queue.is_closed
            && let Some(Some(deliver)) = queue.results.pop_front_if(|head| head.is_some())
        {
            queue.head += 1;
            drop(queue);
            let delivered = deliver();
            queue = lock(&self.queue);
            queue.bytes -= queue.item_bytes.pop_front().unwrap_or(0);
            if let Err(error) = delivered {
                (queue.is_closed, queue.error) = (true, Some(error));
            }
            if queue.is_awaited {
                self.has_room.notify_all();
            }
        }
        queue.is_delivering = false;
    }
}

/// Frees the other threads if this one panics, since its result will never come.
struct CloseOnPanic<'p, 'a>(&'p Pipeline<'a>);

impl Drop for CloseOnPanic<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.queue).is_closed = true;
            self.0.has_room.notify_all();
        }
    }
}

/// Takes a lock even if its holder panicked: that panic is already on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_come_in_order_and_work_stays_within_the_window() {
        let delivered = AtomicUsize::new(0);
        let work = |item: usize| {
            assert!(item <= delivered.load(Ordering::SeqCst) + 3);
            if item.is_multiple_of(97) {
                std::thread::yield_now();
            }
            item
        };
        let mut deliver = |item| {
            assert_eq!(item, delivered.fetch_add(1, Ordering::SeqCst));
            Ok(())
        };
        Run::new().with_threads(4).map_in_order(&mut (0..2000), 3, &work, &mut deliver).unwrap();
        assert_eq!(delivered.into_inner(), 2000);
    }

    #[test]
    fn an_error_ends_an_endless_stream() {
        let mut deliver = |item| if item == 50 { Err(Error::input("enough")) } else { Ok(()) };
        let run = Run::new().with_threads(3);
        let ended = run.map_in_order(&mut (0..), 8, &|item: u64| item, &mut deliver);
        assert_eq!(ended.unwrap_err().to_string(), "enough");
    }
}
