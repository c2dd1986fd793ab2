//! One thread's depth-first search, which runs a slice at a time.
//!
//! The loop keeps its own stack, so that all of it inlines into one function that is compiled for
//! the back end, and so that no position is too deep. Nothing is allocated once the stack is warm.

use super::abdada::BusySet;
use super::knowledge::Child;
use super::order::arrange;
use super::{Knowledge, Node, Sorter, Stats, Step};
use crate::Halt;
use crate::run::{Reservation, Run};
use crate::table::{Entry, Hashed, Table};

/// The stack that a worker may hold without a reservation.
const FREE_STACK_BYTES: u64 = 512 << 10;

/// A slice ends early once it has added this much to the list of children.
const SLICE_CHILD_BYTES: usize = 128 << 10;

/// What a frame does when its batch runs out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Not expanded yet.
    Fresh,
    /// Expand again.
    More,
    /// The game has no more: return to the children that were left to other threads.
    Last,
    /// Those are being searched too, so after them the position is lost.
    Joining,
}

/// A position on the stack. Its children are the tail of the worker's list from `first`: those left
/// to other threads, up to `deferred`; then spent ones, up to `next`; then those yet to try.
struct Frame<K: Knowledge> {
    position: K::Position,
    hashed: Hashed<K::Key>,
    /// The move that led here. A root has none, nor has a position that was asked about.
    mv: Option<K::Move>,
    scratch: K::Scratch,
    phase: Phase,
    first: usize,
    deferred: usize,
    next: usize,
    tried: u32,
    /// Whether the mover wins the position of the latest [`Step::Ask`].
    answer: bool,
    /// Whether this frame stands in the busy set.
    announced: bool,
    states_before: u64,
}

/// A decided position.
pub(super) struct Decision<M> {
    pub(super) wins: bool,
    /// The winning move, if the search found one.
    pub(super) mv: Option<M>,
}

/// What a worker shares with the others for one slice.
pub(super) struct Slice<'a, K: Knowledge> {
    pub(super) game: &'a K,
    pub(super) table: &'a Table<K::Key>,
    /// Present when other threads are at work.
    pub(super) busy: Option<&'a BusySet>,
    pub(super) needs_move: bool,
}

pub(super) struct Worker<K: Knowledge> {
    /// The first `height` frames are the stack. The others keep their scratch for reuse.
    frames: Vec<Frame<K>>,
    height: usize,
    /// How many frames have lasted a whole slice, and so are worth telling other threads about.
    lasting: usize,
    children: Vec<Child<K>>,
    /// Wins that follow from the latest loss. They wait for the next one, while their buckets load.
    inferred: Vec<(Hashed<K::Key>, Entry)>,
    learning: K::Learning,
    pub(super) sorter: Option<Box<dyn Sorter<K>>>,
    pub(super) stats: Stats,
    /// The demand for slots that the table has not been told about.
    demand: u64,
    /// The most that one slice has added to `children`.
    most_added: usize,
    /// What the stack holds beyond [`FREE_STACK_BYTES`].
    memory: Option<Reservation>,
}

impl<K: Knowledge> Worker<K> {
    pub(super) fn new(sorter: Option<Box<dyn Sorter<K>>>) -> Self {
        Self {
            frames: Vec::new(),
            height: 0,
            lasting: 0,
            children: Vec::new(),
            inferred: Vec::new(),
            learning: K::Learning::default(),
            sorter,
            stats: Stats::default(),
            demand: 0,
            most_added: 0,
            memory: None,
        }
    }

    /// Drops any search under way and starts one of `root`.
    pub(super) fn start(&mut self, root: K::Position, hashed: Hashed<K::Key>) {
        (self.height, self.lasting) = (0, 0);
        self.children.clear();
        self.enter(None, root, hashed);
    }

    /// Gives up the search under way, and the memory of its stack.
    pub(super) fn release(&mut self) {
        (self.frames, self.children, self.height) = (Vec::new(), Vec::new(), 0);
        self.memory = None;
    }

    /// Reserves the stack, if it is large, with room for a slice of `steps` expansions.
    #[inline]
    pub(super) fn prepare(&mut self, game: &K, run: &Run, steps: u32) -> Result<(), Halt> {
        let Some(bytes) = self.stack_bytes(game).checked_sub(FREE_STACK_BYTES) else {
            return Ok(());
        };
        let memory = self.memory.get_or_insert_with(|| run.reservation());
        memory.cover(bytes)?;
        // A shallow stack, whose frames may be large, seldom grows by a whole slice.
        if self.frames.len() > 4 * steps as usize {
            memory.make_room(&mut self.frames, steps as usize + 1)?;
        }
        memory.make_room(&mut self.children, 2 * self.most_added)?;
        run.check_memory()
    }

    /// The memory that the stack holds.
    fn stack_bytes(&self, game: &K) -> u64 {
        let frames = self.frames.len() * (size_of::<Frame<K>>() + size_of::<u64>());
        let children = self.children.capacity() * size_of::<Child<K>>();
        let positions = (self.frames.len() + self.children.len()) * game.heap_bytes();
        (frames + children + positions + self.frames.len() * game.scratch_bytes()) as u64
    }

    /// Searches for at most `steps` expansions. Returns the root's decision once it has one.
    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        cx: &Slice<'_, K>,
        backend: crate::bits::Backend,
        steps: u32,
    ) -> Result<Option<Decision<K::Move>>, Halt> {
        if let Some(busy) = cx.busy {
            self.catch_up(cx, busy);
        }
        let children = self.children.len();
        let decision = cx.game.dispatch(
            backend,
            #[inline(always)]
            || self.search(cx, steps),
        );
        self.most_added = self.most_added.max(self.children.len().saturating_sub(children));
        cx.table.add_demand(std::mem::take(&mut self.demand));
        decision
    }

    #[inline(always)]
    fn search(
        &mut self,
        cx: &Slice<'_, K>,
        mut steps: u32,
    ) -> Result<Option<Decision<K::Move>>, Halt> {
        let child_bytes = size_of::<Child<K>>() + cx.game.heap_bytes();
        let most_children = self.children.len() + SLICE_CHILD_BYTES / child_bytes;
        loop {
            let frame = &mut self.frames[self.height - 1];
            let decided = if frame.next < self.children.len() {
                self.try_next_child(cx)
            } else if matches!(frame.phase, Phase::Fresh | Phase::More) {
                if steps == 0 || self.children.len() > most_children {
                    return Ok(None);
                }
                steps -= 1;
                self.expand(cx)?
            } else if frame.deferred > frame.first {
                self.children.truncate(frame.deferred);
                (frame.phase, frame.next, frame.deferred) =
                    (Phase::Joining, frame.first, frame.first);
                None
            } else {
                Some(Decision { wins: false, mv: None })
            };
            if let Some(root) = decided.and_then(|decision| self.conclude(cx, decision)) {
                return Ok(Some(root));
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, mv: Option<K::Move>, position: K::Position, hashed: Hashed<K::Key>) {
        if self.height == self.frames.len() {
            self.deepen(&position, &hashed);
        }
        let (frame, first) = (&mut self.frames[self.height], self.children.len());
        (frame.position, frame.hashed, frame.mv) = (position, hashed, mv);
        (frame.first, frame.deferred, frame.next) = (first, first, first);
        (frame.phase, frame.tried, frame.announced) = (Phase::Fresh, 0, false);
        frame.states_before = self.stats.states;
        self.stats.states += 1;
        self.stats.states_by_depth[self.height] += 1;
        self.height += 1;
    }

    #[cold]
    fn deepen(&mut self, position: &K::Position, hashed: &Hashed<K::Key>) {
        if self.stats.states_by_depth.len() == self.frames.len() {
            self.stats.states_by_depth.push(0);
        }
        self.frames.push(Frame {
            position: position.clone(),
            hashed: hashed.clone(),
            mv: None,
            scratch: K::Scratch::default(),
            phase: Phase::Fresh,
            first: 0,
            deferred: 0,
            next: 0,
            tried: 0,
            answer: false,
            announced: false,
            states_before: 0,
        });
    }

    /// Asks the game for the top frame's next step.
    #[inline(always)]
    fn expand(&mut self, cx: &Slice<'_, K>) -> Result<Option<Decision<K::Move>>, Halt> {
        let [below @ .., frame] = &mut self.frames[..self.height] else { return Ok(None) };
        self.children.truncate(frame.deferred);
        frame.next = frame.deferred;
        let mut node = Node {
            position: &mut frame.position,
            scratch: &mut frame.scratch,
            learning: &mut self.learning,
            game: cx.game,
            table: cx.table,
            children: &mut self.children,
            stats: &mut self.stats,
            winner: None,
            needs_prefetch: false,
            has_wide_key: false,
            parent: below.last().map(|parent| &parent.scratch).zip(frame.mv),
            fresh: frame.phase == Phase::Fresh,
            needs_move: cx.needs_move && below.is_empty(),
            sorted: self.sorter.is_some(),
            answer: frame.answer,
        };
        let step = cx.game.expand(&mut node);
        let Node { winner, needs_prefetch, has_wide_key: false, .. } = node else {
            return Err(Halt::WideKey);
        };
        frame.phase = if matches!(step, Step::Last) { Phase::Last } else { Phase::More };
        Ok(match step {
            Step::Won => Some(Decision { wins: true, mv: winner }),
            Step::Lost => Some(Decision { wins: false, mv: None }),
            Step::More | Step::Last => self.probe_batch(cx, needs_prefetch),
            Step::Ask(part) => {
                let hashed = cx.table.hash(cx.game.key(&part)).ok_or(Halt::WideKey)?;
                match self.stats.probe(cx.table, &hashed) {
                    Some(entry) => frame.answer = entry.wins(),
                    None => self.enter(None, part, hashed),
                }
                None
            }
            Step::Undecided => {
                self.give_up(cx.busy);
                None
            }
        })
    }

    /// Leaves the top frame without a decision, and has its parent choose again.
    #[inline(always)]
    fn give_up(&mut self, busy: Option<&BusySet>) {
        if self.frames[self.height - 1].mv.is_some() {
            self.leave(busy);
        }
        let frame = &mut self.frames[self.height - 1];
        self.children.truncate(frame.first);
        (frame.phase, frame.deferred, frame.next) = (Phase::More, frame.first, frame.first);
    }

    /// Enhanced transposition cut-offs: looks up a new batch, wins at once by a child that is known
    /// to be lost, and keeps the children that the table does not know.
    #[inline(always)]
    fn probe_batch(
        &mut self,
        cx: &Slice<'_, K>,
        needs_prefetch: bool,
    ) -> Option<Decision<K::Move>> {
        let frame = &mut self.frames[self.height - 1];
        let batch = &mut self.children[frame.next..];
        if needs_prefetch {
            batch.iter().for_each(|child| cx.table.prefetch_hashed(&child.hashed));
        }
        let mut kept = 0;
        for index in 0..batch.len() {
            let mv = batch[index].mv;
            match self.stats.probe(cx.table, &batch[index].hashed) {
                Some(entry) if entry.wins() => {
                    cx.game.refuted(&mut frame.scratch, mv, entry.note())
                }
                Some(_) => return Some(Decision { wins: true, mv: Some(mv) }),
                None => {
                    batch.swap(kept, index);
                    kept += 1;
                }
            }
        }
        self.children.truncate(frame.next + kept);
        if self.sorter.is_some() {
            self.sort(cx.game);
        }
        None
    }

    #[inline(never)]
    fn sort(&mut self, game: &K) {
        let (frame, ply) = (&self.frames[self.height - 1], self.height - 1);
        let batch = &mut self.children[frame.next..];
        let mut moves: Vec<K::Move> = batch.iter().map(|child| child.mv).collect();
        if let Some(sorter) = &mut self.sorter {
            sorter.sort(game, &frame.position, ply, frame.mv, &mut moves);
        }
        arrange(batch, &moves, |child| child.mv);
    }

    /// Settles the top frame's next child from the table, leaves it to another thread, or enters it.
    #[inline(always)]
    fn try_next_child(&mut self, cx: &Slice<'_, K>) -> Option<Decision<K::Move>> {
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
        cx: &Slice<'_, K>,
        mut decision: Decision<K::Move>,
    ) -> Option<Decision<K::Move>> {
        loop {
            let (frame, ply) = (&self.frames[self.height - 1], self.height - 1);
            let states = self.stats.states - frame.states_before;
            let mut entry = Entry::new(decision.wins, cx.game.worth(decision.wins, states));
            if let Some(mv) = decision.mv {
                entry =
                    entry.with_note(cx.game.won(&mut self.learning, &frame.position, mv, states));
                if let Some(sorter) = &mut self.sorter {
                    sorter.won(cx.game, &frame.position, ply, frame.mv, mv);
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
    fn infer_wins(&mut self, cx: &Slice<'_, K>) {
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

    /// Pops the top frame, and returns the move that led to it.
    #[inline(always)]
    fn leave(&mut self, busy: Option<&BusySet>) -> Option<K::Move> {
        self.height -= 1;
        self.lasting = self.lasting.min(self.height);
        let frame = &self.frames[self.height];
        self.children.truncate(frame.first);
        if let Some(busy) = busy.filter(|_| frame.announced) {
            busy.remove(Table::<K::Key>::fingerprint(&frame.hashed));
        }
        frame.mv
    }

    /// Backs out of any position that another thread has decided or given up, and announces those
    /// that remain.
    fn catch_up(&mut self, cx: &Slice<'_, K>, busy: &BusySet) {
        /// Threads seldom share a deeper position, and a look at each of very many would cost.
        const WATCHED: usize = 96;

        let is_over = |frame: &Frame<K>| {
            cx.table.probe_hashed(&frame.hashed).is_some()
                || (frame.phase != Phase::Fresh && cx.game.is_given_up(&frame.scratch))
        };
        let watched = &self.frames[..self.height.min(WATCHED)];
        // A child is retried from its parent's list, where it then meets the table's entry.
        if let Some(ply) = watched.iter().position(|frame| frame.mv.is_some() && is_over(frame)) {
            while self.height > ply {
                self.leave(Some(busy));
            }
            self.frames[ply - 1].next -= 1;
        }
        self.lasting = self.height.min(WATCHED);
        for frame in &mut self.frames[..self.lasting] {
            let fingerprint = Table::<K::Key>::fingerprint(&frame.hashed);
            if !frame.announced && !busy.contains(fingerprint) {
                busy.insert(fingerprint);
                frame.announced = true;
            }
        }
    }
}
