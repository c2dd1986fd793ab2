//! One depth-first search, which runs a slice at a time. Several may take turns on a thread.
//!
//! The loop keeps its own stack, so that all of it inlines into one function that is compiled for
//! the back end, and so that no position is too deep. Nothing is allocated once the stack is warm.

mod look_ups;
mod stack;
mod standing;

use super::abdada::BusySet;
use super::children::{Child, Children};
use super::knowledge::Asked;
use super::sorters::Sorting;
use super::{Knowledge, Node, Sorter, Stats, Step};
use crate::Halt;
use crate::bits::Backend;
use crate::run::{Reservation, Run};
use crate::table::{Entry, Hashed, Table};
use look_ups::Awaited;
use stack::{Frame, Phase};

/// The stacks that a thread may hold without a reservation.
const FREE_STACK_BYTES: u64 = 512 << 10;

/// A slice ends early once it has added this much to the list of children.
const SLICE_CHILD_BYTES: usize = 128 << 10;

/// What a search does next with its top frame.
enum Next<M> {
    /// Tries a child, or expands.
    Choose,
    /// Lets the other searches of its thread have their turns.
    Await(Awaited),
    LookUp(Awaited),
    Conclude(Decision<M>),
}

/// Why a worker has paused.
enum Pause<M> {
    /// What it needs next is on its way from memory.
    Waits,
    SliceIsOver,
    Decided(Decision<M>),
}

/// A decided position.
pub(super) struct Decision<M> {
    pub(super) wins: bool,
    /// The winning move, if the search found one.
    pub(super) mv: Option<M>,
}

/// What a worker shares with the others.
pub(super) struct Shared<'a, K: Knowledge> {
    pub(super) game: &'a K,
    pub(super) table: &'a Table<K::Key>,
    /// Present when other threads are at work.
    pub(super) busy: Option<&'a BusySet>,
    pub(super) needs_move: bool,
}

/// Each is in cache lines of its own, since its thread writes it all the time.
#[repr(align(128))]
pub(super) struct Worker<K: Knowledge> {
    /// The first `height` frames are the stack. The others keep their scratch for reuse.
    frames: Vec<Frame<K>>,
    height: usize,
    /// How many frames have lasted a whole slice, and so are worth telling other threads about.
    lasting: usize,
    children: Children<K>,
    awaited: Awaited,
    /// Wins that follow from the latest loss. They wait for the next one, while their buckets load.
    inferred: Vec<(Hashed<K::Key>, Entry)>,
    learning: K::Learning,
    pub(super) sorting: Option<Sorting<K>>,
    pub(super) stats: Stats,
    /// The demand for slots that the table has not been told about.
    demand: u64,
    /// The most that one slice has added to `children`, and how many there were before this one.
    most_added: usize,
    children_before: usize,
    /// What the stack holds beyond [`FREE_STACK_BYTES`].
    memory: Option<Reservation>,
}

impl<K: Knowledge> Worker<K> {
    pub(super) fn new(sorter: Option<Box<dyn Sorter<K>>>) -> Self {
        Self {
            frames: Vec::new(),
            height: 0,
            lasting: 0,
            children: Children::new(),
            awaited: Awaited::Nothing,
            inferred: Vec::new(),
            learning: K::Learning::default(),
            sorting: sorter.map(Sorting::new),
            stats: Stats::default(),
            demand: 0,
            most_added: 0,
            children_before: 0,
            memory: None,
        }
    }

    /// Drops any search under way.
    pub(super) fn abandon(&mut self) {
        (self.height, self.lasting, self.awaited) = (0, 0, Awaited::Nothing);
        self.children.truncate(0);
    }

    pub(super) fn start(&mut self, root: K::Position, hashed: Hashed<K::Key>) {
        self.abandon();
        self.enter(None, root, hashed);
    }

    pub(super) fn has_stack(&self) -> bool {
        !self.frames.is_empty()
    }

    /// Gives up the search under way, and the memory of its stack.
    pub(super) fn release(&mut self) {
        (self.frames, self.children, self.height) = (Vec::new(), Children::new(), 0);
        self.memory = None;
    }

    /// Reserves the stack, if it is large, with room for a slice of `steps` expansions. Its thread has
    /// so many `searches`.
    #[inline]
    pub(super) fn prepare(
        &mut self,
        game: &K,
        run: &Run,
        steps: u32,
        searches: usize,
    ) -> Result<(), Halt> {
        let Some(bytes) = self.stack_bytes(game).checked_sub(FREE_STACK_BYTES / searches as u64)
        else {
            return Ok(());
        };
        let memory = self.memory.get_or_insert_with(|| run.reservation());
        memory.cover(bytes)?;
        // A shallow stack, whose frames may be large, seldom grows by a whole slice.
        if self.frames.len() > 4 * steps as usize {
            memory.make_room(&mut self.frames, steps as usize + 1)?;
        }
        memory.make_room(&mut self.children.slots, 2 * self.most_added)?;
        run.check_memory()
    }

    /// The memory that the stack holds.
    fn stack_bytes(&self, game: &K) -> u64 {
        let frames = self.frames.len() * (size_of::<Frame<K>>() + size_of::<u64>());
        let children = self.children.slots.capacity() * size_of::<Child<K>>();
        let positions = (self.frames.len() + self.children.slots.len()) * game.heap_bytes();
        (frames + children + positions + self.frames.len() * game.scratch_bytes()) as u64
    }

    /// Has `workers` take turns on this thread, for `steps` expansions each at most. Returns the root's
    /// decision once one has it.
    #[inline(never)]
    pub(super) fn advance(
        workers: &mut [Self],
        cx: &Shared<'_, K>,
        backend: Backend,
        steps: u32,
    ) -> Result<Option<Decision<K::Move>>, Halt> {
        for worker in &mut *workers {
            if let Some(busy) = cx.busy {
                worker.catch_up(cx, busy);
            }
            worker.children_before = worker.children.len();
        }
        let decision = cx.game.dispatch(
            backend,
            #[inline(always)]
            || {
                let child_bytes = size_of::<Child<K>>() + cx.game.heap_bytes();
                let (mut steps, mut turn) = (steps * workers.len() as u32, 0);
                let is_alone = workers.len() == 1;
                loop {
                    let worker = &mut workers[turn];
                    let most_children = worker.children_before + SLICE_CHILD_BYTES / child_bytes;
                    match worker.search(cx, &mut steps, most_children, is_alone)? {
                        Pause::Waits => turn = if turn + 1 == workers.len() { 0 } else { turn + 1 },
                        Pause::SliceIsOver => return Ok(None),
                        Pause::Decided(root) => return Ok(Some(root)),
                    }
                }
            },
        );
        for worker in workers {
            let added = worker.children.len().saturating_sub(worker.children_before);
            worker.most_added = worker.most_added.max(added);
        }
        decision
    }

    /// The slots that the entries stored since the last call ask for.
    pub(super) fn take_demand(&mut self) -> u64 {
        std::mem::take(&mut self.demand)
    }

    #[inline(always)]
    fn search(
        &mut self,
        cx: &Shared<'_, K>,
        steps: &mut u32,
        most_children: usize,
        is_alone: bool,
    ) -> Result<Pause<K::Move>, Halt> {
        let mut next = Next::LookUp(std::mem::replace(&mut self.awaited, Awaited::Nothing));
        loop {
            next = match next {
                Next::Choose => {
                    let frame = &mut self.frames[self.height - 1];
                    if frame.next < self.children.len() && frame.phase != Phase::Scanning {
                        self.try_next_child(cx).map_or(Next::Choose, Next::Conclude)
                    } else if matches!(frame.phase, Phase::Fresh | Phase::More | Phase::Scanning) {
                        if *steps == 0 || self.children.len() > most_children {
                            return Ok(Pause::SliceIsOver);
                        }
                        *steps -= 1;
                        self.expand(cx)?
                    } else if frame.deferred > frame.first {
                        self.children.truncate(frame.deferred);
                        (frame.phase, frame.next, frame.deferred) =
                            (Phase::Joining, frame.first, frame.first);
                        Next::Choose
                    } else {
                        Next::Conclude(Decision { wins: false, mv: None })
                    }
                }
                Next::LookUp(awaited) => self.look_up(cx, awaited),
                Next::Await(awaited) if is_alone => Next::LookUp(awaited),
                Next::Await(awaited) => {
                    self.awaited = awaited;
                    return Ok(Pause::Waits);
                }
                Next::Conclude(decision) => match self.conclude(cx, decision) {
                    Some(root) => return Ok(Pause::Decided(root)),
                    None => Next::Choose,
                },
            }
        }
    }

    /// Asks the game for the top frame's next step.
    #[inline(always)]
    fn expand(&mut self, cx: &Shared<'_, K>) -> Result<Next<K::Move>, Halt> {
        let [below @ .., frame] = &mut self.frames[..self.height] else { return Ok(Next::Choose) };
        if frame.phase != Phase::Scanning {
            self.children.truncate(frame.deferred);
            frame.next = frame.deferred;
        }
        let first_new = self.children.len();
        let mut node = Node {
            position: &mut frame.position,
            scratch: &mut frame.scratch,
            learning: &mut self.learning,
            game: cx.game,
            table: cx.table,
            children: &mut self.children,
            stats: &mut self.stats,
            winner: None,
            asked: Asked::Buckets,
            is_batch_open: false,
            has_wide_key: false,
            parent: below.last().map(|parent| &parent.scratch).zip(frame.mv),
            fresh: frame.phase == Phase::Fresh,
            needs_move: cx.needs_move && below.is_empty(),
            sorting: self.sorting.as_mut(),
            ply: below.len(),
            answer: frame.answer,
        };
        let step = cx.game.expand(&mut node);
        let Node { winner, asked, is_batch_open, has_wide_key: false, .. } = node else {
            return Err(Halt::WideKey);
        };
        frame.phase = match step {
            Step::Last => Phase::Last,
            _ if is_batch_open => Phase::Scanning,
            _ => Phase::More,
        };
        Ok(match step {
            Step::Won => Next::Conclude(Decision { wins: true, mv: winner }),
            Step::Lost => Next::Conclude(Decision { wins: false, mv: None }),
            Step::More | Step::Last => match asked {
                Asked::Nothing => self.ask_for_batch(cx),
                Asked::Buckets => Next::Await(Awaited::Batch),
                Asked::FilterWords => Next::Await(Awaited::Filter(first_new)),
            },
            Step::Ask(part) => {
                let hashed = cx.table.hash(cx.game.key(&part)).ok_or(Halt::WideKey)?;
                match self.stats.probe(cx.table, &hashed) {
                    Some(entry) => frame.answer = entry.wins(),
                    None => self.enter(None, part, hashed),
                }
                Next::Choose
            }
            Step::Undecided => {
                self.give_up(cx.busy);
                Next::Choose
            }
        })
    }

    /// Settles the top frame's next child from the table, leaves it to another thread, or enters it.
    #[inline(always)]
    fn try_next_child(&mut self, cx: &Shared<'_, K>) -> Option<Decision<K::Move>> {
        let frame = &mut self.frames[self.height - 1];
        let (child, tried) = (&self.children[frame.next], frame.tried);
        frame.next += 1;
        if !cx.game.is_open(&mut frame.scratch, child.mv, &mut self.stats.cutoffs) {
            return None;
        }
        // The search of an elder sibling may have met this child since the batch was looked up.
        if tried > 0
            && let Some(entry) = self.stats.probe(cx.table, &child.hashed)
        {
            if !entry.wins() {
                return Some(Decision { wins: true, mv: Some(child.mv) });
            }
            cx.game.refuted(&mut frame.scratch, child.mv, entry.note());
            return None;
        }
        frame.tried += 1;
        let fingerprint = Table::<K::Key>::fingerprint(&child.hashed);
        let taken = cx.busy.is_some_and(|busy| busy.contains(fingerprint));
        if taken
            && frame.phase != Phase::Joining
            && cx.game.looks_lost(&frame.scratch, child.mv, tried)
        {
            self.children.swap(frame.deferred, frame.next - 1);
            frame.deferred += 1;
            return None;
        }
        let watched = self.height <= self.lasting;
        self.enter(Some(child.mv), child.position.clone(), child.hashed.clone());
        if taken {
            self.lasting = self.height;
        } else if let Some(busy) = cx.busy.filter(|_| watched) {
            busy.insert(fingerprint);
            self.frames[self.height - 1].announced = true;
        }
        None
    }

    /// Stores the top frame's decision and hands it down the stack, as far as it decides positions.
    #[inline(always)]
    fn conclude(
        &mut self,
        cx: &Shared<'_, K>,
        mut decision: Decision<K::Move>,
    ) -> Option<Decision<K::Move>> {
        loop {
            let (frame, ply) = (&self.frames[self.height - 1], self.height - 1);
            let states = self.stats.states - frame.states_before;
            let mut entry = Entry::new(decision.wins, cx.game.worth(decision.wins, states));
            if let Some(mv) = decision.mv {
                entry =
                    entry.with_note(cx.game.won(&mut self.learning, &frame.position, mv, states));
                if let Some(sorting) = &mut self.sorting {
                    sorting.sorter().won(cx.game, &frame.position, ply, frame.mv, mv);
                }
            }
            self.stats.evictions += u64::from(cx.table.store_hashed(&frame.hashed, entry));
            self.demand += cx.table.demand_of(entry);
            if !decision.wins {
                self.infer_wins(cx);
            }
            let mv = self.leave(cx.busy);
            let Some(parent) = self.frames[..self.height].last_mut() else { return Some(decision) };
            match mv {
                Some(mv) if decision.wins => cx.game.refuted(&mut parent.scratch, mv, entry.note()),
                Some(mv) => {
                    decision = Decision { wins: true, mv: Some(mv) };
                    continue;
                }
                None => parent.answer = decision.wins,
            }
            return None;
        }
    }

    /// Asks the game which positions are won because the top frame's is lost.
    #[inline(always)]
    fn infer_wins(&mut self, cx: &Shared<'_, K>) {
        for (hashed, entry) in self.inferred.drain(..) {
            cx.table.store_hashed(&hashed, entry);
        }
        let entry = Entry::new(true, cx.game.worth(true, 0));
        cx.game.lost(
            &self.frames[self.height - 1].position,
            &mut self.stats.cutoffs,
            #[inline(always)]
            |position, note| {
                // No search can meet a position whose key is too wide, so it is left out.
                let Some(hashed) = cx.table.hash(cx.game.key(&position)) else { return };
                cx.table.prefetch_hashed(&hashed);
                self.inferred.push((hashed, entry.with_note(note)));
            },
        );
    }
}

/// The positions that `workers` have expanded.
pub(super) fn states_of<K: Knowledge>(workers: &[Worker<K>]) -> u64 {
    workers.iter().map(|worker| worker.stats.states).sum()
}
