//! A user's own game, whose proofs cite no theorem. A move is its place in the natural order.

use super::ExactPosition;
use super::proof::{Proof, Rules};
use super::reader::Reader;
use super::rounds::Header;
use crate::Result;
use crate::game::Game;

pub(super) struct AnyGame<'a, G: Game> {
    pub(super) rules: &'a G,
    pub(super) root: &'a G::Position,
}

impl<G: Game> AnyGame<'_, G> {
    pub(super) fn read_root(self, game: &str, reader: &mut Reader) -> Result<Header<Self>> {
        reader.heading("position")?;
        let mut words = Vec::new();
        while reader.has_word() {
            words.push(reader.word()?.to_owned());
        }
        Ok((self, words.join(" "), ExactPosition::of(game).line("position", words)))
    }
}

impl<G: Game> Rules for AnyGame<'_, G> {
    type Position = G::Position;

    fn claims(&self, outcome: &str) -> Option<impl Iterator<Item = (G::Position, bool)>> {
        matches!(outcome, "N" | "P").then(|| [(self.root.clone(), outcome == "N")].into_iter())
    }

    fn play(&self, position: &G::Position, mv: usize) -> Option<G::Position> {
        Some(self.rules.play(position, self.rules.moves(position).nth(mv)?))
    }

    fn check_lost(&self, position: &G::Position, proof: &mut Proof<Self>) -> Result<()> {
        let mut children = self.rules.moves(position).map(|mv| self.rules.play(position, mv));
        children.try_for_each(|child| proof.check_won(&child).map(drop))
    }

    fn heap_bytes(_: &G::Position) -> usize {
        0
    }

    fn show(&self, position: &G::Position) -> String {
        if position == self.root { "the root" } else { "a later position" }.to_owned()
    }
}
