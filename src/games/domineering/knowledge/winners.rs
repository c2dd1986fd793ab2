//! The moves that have lately won at each depth, on any thread.
//!
//! To prefer them does more than find a win. If the winner plays the same moves whatever the order of
//! the loser's, all those orders lead to one position. With a list for each thread, 32 threads expand a
//! quarter more states. The lists only steer the search, so they need no ordering of memory.

use std::iter::repeat_with;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::Relaxed};

use super::Bitboards;
use crate::bits::Bits;

/// How many winning moves are remembered for each depth.
const REMEMBERED: usize = 16;

/// One list for each depth and player.
pub(super) struct Winners(Box<[Latest]>);

#[derive(Default)]
#[repr(align(64))]
struct Latest {
    /// Each is 1 more than a move's `top`, or 0.
    moves: [AtomicU16; REMEMBERED],
    count: AtomicUsize,
}

impl Winners {
    /// For a board of so many `cells`.
    pub(super) fn new(cells: usize) -> Self {
        Self(repeat_with(Latest::default).take(cells + 2).collect())
    }

    /// A move covers two cells, which leaves the lowest bit free for the player.
    #[inline(always)]
    fn at<B: Bits>(&self, position: &Bitboards<B>) -> &Latest {
        &self.0[position.own[0].count() as usize & !1 | position.player as usize]
    }

    /// Remembers that the move `top` wins `position`.
    #[inline(always)]
    pub(super) fn add<B: Bits>(&self, position: &Bitboards<B>, top: u32) {
        let Latest { moves, count } = self.at(position);
        moves[count.fetch_add(1, Relaxed) % REMEMBERED].store(top as u16 + 1, Relaxed);
    }

    /// Tells how often a move is among the winners at the depth of `position`.
    #[inline(always)]
    pub(super) fn counter<B: Bits>(&self, position: &Bitboards<B>) -> impl Fn(u32) -> i32 {
        let latest = self.at(position).moves.each_ref().map(|mv| mv.load(Relaxed));
        #[inline(always)]
        move |top| latest.iter().map(|&mv| u16::from(mv == top as u16 + 1)).sum::<u16>().into()
    }
}
