//! Questions about any position of one graph, on one table of the narrowest keys that fit.

use super::Informed;
use super::width::{Width, key_bits};
use crate::bits::{Bits, Words};
use crate::games::geography::{Geography, Graph, Position, SolveOptions, Step};
use crate::run::Run;
use crate::search::{Solver, Stats};
use crate::{Error, Halt, Result};

/// The most edges in a part of a graph that needs a search.
pub const MAX_SEARCHED_EDGES: usize = 4096;

/// The widest used set with its token.
type Widest = Words<{ MAX_SEARCHED_EDGES / 64 + 1 }>;

/// The bits of a word that the table would like for its own use.
const SPARE_BITS: u32 = 4;

/// Whether play has used up an edge or, under the vertex rule, a vertex.
pub(crate) type IsUsed<'u> = &'u dyn Fn(usize) -> bool;

/// The fast search of one graph.
pub(crate) struct Searcher<'a>(Box<dyn AnyWidth + 'a>);

impl<'a> Searcher<'a> {
    /// Refuses a part of a graph that has too many edges for a search.
    pub(crate) fn check_size(edges: usize) -> Result<()> {
        if edges > MAX_SEARCHED_EDGES {
            return Err(Error::input(format!(
                "the token can reach {edges} edges that need a search, past the limit of 4,096 edges"
            )));
        }
        Ok(())
    }

    pub(crate) fn new(graph: &'a Graph, options: &SolveOptions, run: &Run) -> Result<Self> {
        let rule = options.rule;
        Self::check_size(graph.edge_count().max(rule.items(graph).saturating_sub(1)))?;
        match key_bits(graph, rule) + SPARE_BITS {
            ..=64 => Self::of_width::<u64>(graph, options, run),
            ..=128 => Self::of_width::<u128>(graph, options, run),
            ..=384 => Self::of_width::<Words<6>>(graph, options, run),
            _ => Self::of_width::<Widest>(graph, options, run),
        }
    }

    fn of_width<B: Width>(graph: &'a Graph, options: &SolveOptions, run: &Run) -> Result<Self> {
        let informed = Informed::<B>::new(Geography::new(graph, options.rule)?, options.shortcuts);
        Ok(Self(Box::new(Solver::new(informed, run))))
    }

    /// Whether the player to move wins. The token's vertex counts as entered.
    pub(crate) fn wins(&mut self, token: usize, is_used: IsUsed) -> Result<bool, Halt> {
        self.0.wins(token, is_used)
    }

    /// A winning move, or `None` if the position is lost.
    pub(crate) fn winning_move(
        &mut self,
        token: usize,
        is_used: IsUsed,
    ) -> Result<Option<Step>, Halt> {
        self.0.winning_move(token, is_used)
    }

    /// The counters of every question so far.
    pub(crate) fn stats(&self) -> Stats {
        self.0.stats()
    }
}

/// A solver, whatever the width of its keys.
trait AnyWidth {
    fn wins(&mut self, token: usize, is_used: IsUsed) -> Result<bool, Halt>;

    fn winning_move(&mut self, token: usize, is_used: IsUsed) -> Result<Option<Step>, Halt>;

    fn stats(&self) -> Stats;
}

impl<B: Width> AnyWidth for Solver<Informed<'_, B>> {
    fn wins(&mut self, token: usize, is_used: IsUsed) -> Result<bool, Halt> {
        self.wins(&self.game().position(token, is_used))
    }

    fn winning_move(&mut self, token: usize, is_used: IsUsed) -> Result<Option<Step>, Halt> {
        self.winning_move(&self.game().position(token, is_used))
    }

    fn stats(&self) -> Stats {
        self.stats()
    }
}

impl<B: Bits> Informed<'_, B> {
    fn position(&self, token: usize, is_used: IsUsed) -> Position<B> {
        let mut position = self.rules.start(token);
        (0..self.items as usize)
            .filter(|&item| is_used(item))
            .for_each(|item| position.spend(item));
        position
    }
}
