//! The search among positions with gcd above 1.
//!
//! Any move may be the cheap winner and any may be out of reach, so none gets unlimited time. The
//! search goes in rounds of doubling *effort*, counted in states of the solver for gcd 1. A position
//! gives half of its effort to its coprime moves, in ascending order. Of the rest, the k-th move
//! that stays undecided gets the share 1/(k(k+1)). Every position keeps what it has learnt, so
//! this is iterative deepening on effort rather than on depth.

use std::ops::RangeInclusive;

use super::endgames::{Endgames, Reply, Stop};
use super::node::{InfiniteNode, MovesWanted, Win, largest_missing_multiple, prime_factors};
use super::odd_moves::OddMoves;
use super::pairing::{Pairing, Spent};
use super::theorem::{Theorem, Theorems};
use crate::Halt;
use crate::games::sylver::Position;
use crate::games::sylver::assumptions::Premises;
use crate::games::sylver::position::MOST_NUMBER;
use crate::games::sylver::shortcuts::{HUTCHINGS, PAIRING, QUIET_END};
use crate::run::{BudgetedMap, Run};
use crate::solve::Options;

/// The least effort worth a visit.
const LEAST_EFFORT: u64 = 1 << 7;

/// The effort of the last round in which replies may lie above the largest move to try.
const FREE_EFFORT: u64 = 1 << 24;

/// A visit with effort in this range looks for a pairing, with one part in so many on top. That is too
/// short to need a look at the clock.
const PAIRING_EFFORT: RangeInclusive<u64> = 1 << 14..=1 << 19;
const PAIRING_PARTS: u64 = 8;

/// Decides positions that follow one root.
pub(crate) struct InfiniteSearch {
    pub(crate) endgames: Endgames,
    /// The positions met so far, and the index of each.
    pub(super) nodes: Vec<InfiniteNode>,
    pub(super) indices: BudgetedMap<Position, usize>,
    /// What is wanted of every position but the one asked about.
    inner: MovesWanted,
}

impl InfiniteSearch {
    pub(crate) fn new(root: &Position, options: &Options<Position>, run: &Run) -> Self {
        let premises = Premises::new(options.question.assumptions.as_ref(), root, run);
        Self {
            endgames: Endgames::new(root, options, premises, run),
            nodes: Vec::new(),
            indices: BudgetedMap::new(run),
            inner: MovesWanted { all: false, to: MOST_NUMBER },
        }
    }

    /// The index of the node for `position`, which is made if it is new.
    pub(super) fn index(&mut self, position: &Position) -> Result<usize, Halt> {
        if let Some(&index) = self.indices.get(position) {
            return Ok(index);
        }
        let multiplicity = u64::from(position.multiplicity());
        self.indices.charge(1024 + 32 * multiplicity as usize)?;
        self.endgames.charge(16 + multiplicity / 2);
        let shortcuts = self.endgames.shortcuts();
        let shortcut = |theorem| match theorem {
            Theorem::Hutchings => HUTCHINGS,
            Theorem::Pairing => PAIRING,
            _ => QUIET_END,
        };
        let mut node =
            InfiniteNode::new(position.clone(), |theorem| shortcuts.allows(shortcut(theorem)));
        match node.quiet {
            Some(theorem) => self.endgames.count(shortcut(theorem)),
            None => node.odd_moves = OddMoves::new(position, &self.endgames),
        }
        // A prime of 5 or more that divides every generator leaves itself alone, which is lost.
        for prime in prime_factors(node.gcd).filter(|&p| p >= 5 && !position.contains(p)) {
            if let (true, Ok(left)) = (shortcuts.allows(HUTCHINGS), position.play(prime)) {
                node.add_win(
                    Win { mv: prime, left, start: None },
                    Theorems::of(Theorem::Hutchings),
                );
                self.endgames.count(HUTCHINGS);
            }
        }
        apply_premises(&mut node, &self.endgames.premises);
        self.indices.insert(position.clone(), self.nodes.len())?;
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    /// Whether the player to move wins, if that can be told, and with which move. Moves above `to`
    /// are tried only in the cheap rounds.
    pub(crate) fn solve(&mut self, position: &Position, to: u32) -> Result<Option<Reply>, Halt> {
        let index = self.index(position)?;
        self.search_in_rounds(index, None, to)?;
        let node = &self.nodes[index];
        Ok(node.outcome().map(|wins| (wins, node.wins.first().map(|win| win.mv))))
    }

    /// Works on a node until what is `wanted` is known, or no move that may be tried is left. Moves
    /// above `replies_to` are tried only in cheap rounds: at later positions, and here if `None`.
    pub(super) fn search_in_rounds(
        &mut self,
        index: usize,
        wanted: Option<MovesWanted>,
        replies_to: u32,
    ) -> Result<(), Halt> {
        let mut effort = 16 * LEAST_EFFORT;
        loop {
            let to = if effort <= FREE_EFFORT { MOST_NUMBER } else { replies_to };
            if std::mem::replace(&mut self.inner.to, to) < to {
                for node in &mut self.nodes {
                    (node.is_stuck, node.effort) = (false, 0);
                }
            }
            if !self.visit(index, wanted.unwrap_or(self.inner), effort)? {
                self.try_pairing(index, effort.max(*PAIRING_EFFORT.start()));
                return Ok(());
            }
            effort = effort.saturating_mul(2);
        }
    }

    /// Spends about `effort` on a node. Returns whether more effort could tell more.
    fn visit(&mut self, index: usize, wanted: MovesWanted, effort: u64) -> Result<bool, Halt> {
        self.endgames.run().check()?;
        self.try_pairing(index, effort);
        let coprime_needs_more = self.try_coprime_moves(index, wanted, effort / 2)?;
        let shared_needs_more = self.try_shared_moves(index, wanted, effort / 2)?;
        if self.nodes[index].is_answered(wanted) {
            self.nodes[index].odd_moves = None;
            return Ok(false);
        }
        Ok(coprime_needs_more || shared_needs_more)
    }

    fn try_pairing(&mut self, index: usize, effort: u64) {
        let node = &mut self.nodes[index];
        node.may_have_pairing &= node.outcome().is_none();
        if !node.may_have_pairing || effort < *PAIRING_EFFORT.start() {
            return;
        }
        let last_gap = largest_missing_multiple(&node.position);
        match Pairing::find(
            &node.position,
            last_gap,
            effort.min(*PAIRING_EFFORT.end()) / PAIRING_PARTS,
        ) {
            Ok(pairing) => (node.pairing, node.may_have_pairing) = (pairing, false),
            Err(Spent) => node.may_have_pairing = effort < *PAIRING_EFFORT.end(),
        }
        if node.pairing.is_some() {
            node.set_lost(Theorems::of(Theorem::Pairing));
            self.endgames.count(PAIRING);
        }
    }

    /// Visits a later position, unless it has had about as much effort already.
    fn visit_inner(&mut self, index: usize, effort: u64) -> Result<bool, Halt> {
        let node = &self.nodes[index];
        if node.outcome().is_some() || node.is_stuck {
            return Ok(false);
        }
        if effort < LEAST_EFFORT.max(node.effort.saturating_add(node.effort / 2)) {
            return Ok(true);
        }
        let needs_more = self.visit(index, self.inner, effort)?;
        (self.nodes[index].effort, self.nodes[index].is_stuck) = (effort, !needs_more);
        Ok(needs_more)
    }

    fn try_coprime_moves(
        &mut self,
        index: usize,
        wanted: MovesWanted,
        effort: u64,
    ) -> Result<bool, Halt> {
        let deadline = self.endgames.spent().saturating_add(effort);
        while !self.nodes[index].is_answered(wanted) {
            let node = &mut self.nodes[index];
            if node.next_coprime > node.last_coprime.min(wanted.to.into()) {
                break;
            }
            let mv = node.next_coprime as u32;
            if node.is_coprime(mv) && node.is_candidate(mv) && !node.leaves_quiet_ender(mv) {
                match try_coprime_move(node, mv, &mut self.endgames, deadline) {
                    Ok(()) => {}
                    Err(Stop::Spent) => return Ok(true),
                    Err(Stop::OutOfRange) => break,
                    Err(Stop::Halt(halt)) => return Err(halt),
                }
            }
            node.next_coprime += 1;
        }
        Ok(false)
    }

    fn try_shared_moves(
        &mut self,
        index: usize,
        wanted: MovesWanted,
        effort: u64,
    ) -> Result<bool, Halt> {
        let deadline = self.endgames.spent().saturating_add(effort);
        // The open moves passed so far, and how many of them want more effort.
        let (mut passed, mut unfinished) = (0, 0);
        while !self.nodes[index].is_answered(wanted) {
            let share = effort / ((unfinished + 1) * (unfinished + 2));
            if share < LEAST_EFFORT || self.endgames.spent() > deadline {
                return Ok(true);
            }
            if passed == self.nodes[index].open.len() && !self.open_next(index, wanted)? {
                break;
            }
            let (mv, child) = self.nodes[index].open[passed];
            if mv > wanted.to {
                break;
            }
            unfinished += u64::from(self.visit_inner(child, share)?);
            let Ok([node, child]) = self.nodes.get_disjoint_mut([index, child]) else { break };
            match child.outcome() {
                None => passed += 1,
                Some(true) => {
                    node.open.remove(passed);
                    node.losses_rest_on |= child.theorems();
                }
                Some(false) => {
                    let win = Win { mv, left: child.position.clone(), start: None };
                    node.add_win(win, child.theorems());
                    passed = node.open.partition_point(|&(open, _)| open < mv);
                }
            }
        }
        Ok(unfinished > 0)
    }

    /// Opens the next move that shares a factor with the gcd, if there is one to try.
    fn open_next(&mut self, index: usize, wanted: MovesWanted) -> Result<bool, Halt> {
        let node = &self.nodes[index];
        let last = node.last_shared.min(wanted.to.into());
        let is_wanted = |&mv: &u64| !node.is_coprime(mv as u32) && node.is_candidate(mv as u32);
        let Some(mv) = (node.next_shared..=last).find(is_wanted) else {
            self.nodes[index].next_shared = node.next_shared.max(last + 1);
            return Ok(false);
        };
        let Ok(left) = node.position.play(mv as u32) else { return Ok(false) };
        let child = self.index(&left)?;
        self.nodes[index].open.push((mv as u32, child));
        self.nodes[index].next_shared = mv + 1;
        Ok(true)
    }
}

/// Settles a new node if it is assumed, and gives it each move to a position that is.
fn apply_premises(node: &mut InfiniteNode, premises: &Premises) {
    let position = node.position.clone();
    for assumed in premises.after(&position) {
        let left = &assumed.position;
        let mut named = left.generators().iter().filter(|&&number| !position.contains(number));
        match (named.next(), named.next()) {
            (None, _) if node.wins.is_empty() => {
                node.set_lost(Theorems::default());
                return assumed.meet();
            }
            (Some(&mv), None) if node.is_candidate(mv) => {
                node.add_win(Win { mv, left: left.clone(), start: None }, Theorems::default());
                assumed.meet();
            }
            _ => {}
        }
    }
}

/// Decides a coprime move, unless the effort spent passes `deadline` first.
fn try_coprime_move(
    node: &mut InfiniteNode,
    mv: u32,
    endgames: &mut Endgames,
    deadline: u64,
) -> Result<(), Stop> {
    if endgames.spent() > deadline {
        return Err(Stop::Spent);
    }
    let play = || node.position.play(mv).map_err(|_| Stop::OutOfRange);
    let search = |endgames: &mut Endgames| Ok((endgames.wins(&play()?, deadline)?, None));
    let (loses, _) = match &mut node.odd_moves {
        Some(odd_moves) => odd_moves.answer(mv, endgames, search)?,
        None => search(endgames)?,
    };
    let mut theorems = endgames.theorems();
    if let Some(recurrence) = node.odd_moves.as_ref().and_then(|odd| odd.recurrence.as_ref()) {
        theorems |= Theorems::of(Theorem::Periodicity);
        (node.start, node.repeat) = (Some(recurrence.start()), recurrence.repeat());
    }
    if loses {
        node.losses_rest_on |= theorems;
    } else {
        node.add_win(Win { mv, left: play()?, start: node.start }, theorems);
    }
    if node.repeat.is_some() {
        (node.last_coprime, node.odd_moves) = (node.last_coprime.min(mv.into()), None);
    }
    Ok(())
}
