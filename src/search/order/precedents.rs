//! The positions in which each move has done well, for an order that argues from like cases.

use std::collections::VecDeque;

use super::lessons::entry;
use super::{Choice, Measurable};
use crate::game::Game;

/// How many precedents of one move are kept.
const KEPT: usize = 32;

/// A position in which some move made a cut-off, or was refuted by one.
pub(crate) struct Precedent<G: Game> {
    pub(crate) position: G::Position,
    /// The cut-off that refuted the move. Played in the other order, the move might have won.
    pub(crate) reply: Option<G::Move>,
}

/// The latest precedents of every move in one search.
pub(super) struct Precedents<G: Game> {
    /// By the move's number, oldest first.
    by_move: Vec<VecDeque<Precedent<G>>>,
    /// The ply and the move of the last try, if it was a cut-off.
    last_cut_off: Option<(usize, G::Move)>,
}

impl<G: Measurable> Precedents<G> {
    pub(super) fn new() -> Self {
        Self { by_move: Vec::new(), last_cut_off: None }
    }

    pub(super) fn of(&self, number: usize) -> impl Iterator<Item = &Precedent<G>> {
        self.by_move.get(number).into_iter().flatten()
    }

    /// Hears of a try. A refutation that came from the table has no reply, and sets no precedent.
    pub(super) fn learn(&mut self, choice: &Choice<G>, mv: G::Move, cut_off: bool) {
        let last = std::mem::replace(&mut self.last_cut_off, cut_off.then_some((choice.ply(), mv)));
        let reply = match last {
            _ if cut_off => None,
            Some((ply, reply)) if ply == choice.ply() + 1 => Some(reply),
            _ => return,
        };
        let kept = entry(&mut self.by_move, choice.game().move_number(mv));
        if kept.len() == KEPT {
            kept.pop_front();
        }
        kept.push_back(Precedent { position: choice.position().clone(), reply });
    }
}
