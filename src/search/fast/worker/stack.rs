//! A worker's frames: how they are entered and left.

use super::{Awaited, Shared, Worker};
use crate::search::Knowledge;
use crate::search::fast::abdada::BusySet;
use crate::table::{Hashed, Table};

/// What a frame does when its batch runs out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// Not expanded yet.
    Fresh,
    /// Expand again.
    More,
    /// Expand again, and add to the batch.
    Scanning,
    /// The game has no more: return to the children that were left to other threads.
    Last,
    /// Those are being searched too, so after them the position is lost.
    Joining,
}

/// A position on the stack. Its children are the tail of the worker's list from `first`: those left
/// to other threads, up to `deferred`; then spent ones, up to `next`; then those yet to try.
pub(super) struct Frame<K: Knowledge> {
    pub(super) position: K::Position,
    pub(super) hashed: Hashed<K::Key>,
    /// The move that led here. A root has none, nor has a position that was asked about.
    pub(super) mv: Option<K::Move>,
    pub(super) scratch: K::Scratch,
    pub(super) phase: Phase,
    pub(super) first: usize,
    pub(super) deferred: usize,
    pub(super) next: usize,
    pub(super) tried: u32,
    /// Whether the mover wins the position of the latest [`Step::Ask`].
    pub(super) answer: bool,
    /// Whether this frame stands in the busy set.
    pub(super) announced: bool,
    pub(super) states_before: u64,
}

impl<K: Knowledge> Worker<K> {
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        mv: Option<K::Move>,
        position: K::Position,
        hashed: Hashed<K::Key>,
    ) {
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

    /// Leaves the top frame without a decision, and has its parent choose again.
    #[inline(always)]
    pub(super) fn give_up(&mut self, busy: Option<&BusySet>) {
        if self.frames[self.height - 1].mv.is_some() {
            self.leave(busy);
        }
        let frame = &mut self.frames[self.height - 1];
        self.children.truncate(frame.first);
        (frame.phase, frame.deferred, frame.next) = (Phase::More, frame.first, frame.first);
    }

    /// Pops the top frame, and returns the move that led to it.
    #[inline(always)]
    pub(super) fn leave(&mut self, busy: Option<&BusySet>) -> Option<K::Move> {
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
    pub(super) fn catch_up(&mut self, cx: &Shared<'_, K>, busy: &BusySet) {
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
            self.awaited = Awaited::Nothing;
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
