//! Certificates for Domineering.

use std::path::Path;

use super::knowledge::REGIONS;
use super::searcher::{Searcher, searcher};
use super::{Board, Player, Solution, SolveOptions};
use crate::game::{Outcome, Shortcuts};
use crate::run::Run;
use crate::solve::certificate::Text;
use crate::{Error, Result};

/// The most cells in a region whose value the checker works out.
const MOST_REGION_CELLS: usize = 64;

/// Opens the line of a position that a bound shows to be lost.
pub(super) const BOUND: &str = "bound";

/// A player who starts, and whether that player wins.
pub(super) type Claim = (Player, bool);

impl Solution {
    /// Writes the certificate, if the outcome is known. `searcher` has found it.
    pub(super) fn certify(
        &mut self,
        searcher: &mut dyn Searcher,
        path: &Path,
        run: &Run,
    ) -> Result<()> {
        let starters = self.first.map_or(Player::BOTH.to_vec(), |first| vec![first]);
        let claim = |&starter: &Player| Some((starter, self.winner(starter)? == starter));
        let Some(claims) = starters.iter().map(claim).collect::<Option<Vec<Claim>>>() else {
            return Ok(());
        };
        let name = |player| if player == Player::Left { "left" } else { "right" };
        let winner = self.first.and_then(|first| self.winner(first));
        let written = Text::write(path, "domineering", run, |text| {
            text.line("position", [&self.board])?;
            text.line("first", [self.first.map_or("either", name)])?;
            text.line("outcome", [winner.map_or(Outcome::name(self.outcome()), name)])?;
            searcher.prove(&claims, run, text)
        });
        match written {
            Ok(()) => self.is_certified = true,
            Err(Error::Halted(halt)) => self.halt = Some(halt),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Writes all that follows the outcome of a board that is spread thin. If its regions are small the
/// checker adds their values, and otherwise it needs a search.
pub(super) fn prove_sparse(
    board: &Board,
    claims: &[Claim],
    shortcuts: Shortcuts,
    run: &Run,
    text: &mut Text,
) -> Result<()> {
    if board.regions().iter().all(|region| region.cells().len() <= MOST_REGION_CELLS) {
        claims.iter().for_each(|&(_, wins)| if wins { text.word("s") } else { text.lost(true) });
        text.end_line()?;
        return claims.iter().filter(|(_, wins)| !wins).try_for_each(|_| text.line(BOUND, ["s"]));
    }
    if !shortcuts.allows(REGIONS) {
        return Err(Error::input(format!(
            "a board spread so wide has a certificate only if no region passes {MOST_REGION_CELLS} cells"
        )));
    }
    let (shortcuts, certificate) = (shortcuts.without(REGIONS.name())?, Some(text.path().into()));
    let options = SolveOptions { shortcuts, certificate, ..SolveOptions::default() };
    searcher(board, &options, run).prove(claims, run, text)
}
