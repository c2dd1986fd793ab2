//! Who wins a board that is spread thin: by counting moves, or else by the values of its regions.
//!
//! A search for the winner tries each move in one region with every state of the others, so it cannot
//! finish a sum of many. Their values add in no time.

use super::knowledge::{BOUND, REGIONS, SAFE_MOVES};
use super::rules::WidestRules;
use super::solver::{BoardSolver, Claim, Plus, Turn, solver};
use super::sum::options_of;
use super::{Board, Cell, Evaluator, Move, Player, Position};
use crate::bits::Words;
use crate::game::Game;
use crate::run::Run;
use crate::search::{Answer, SolverOrder, Sorter, Stats};
use crate::solve::{Options, Text};
use crate::values::{Value, Values};
use crate::{Error, Result};

/// The most cells in a region whose value the checker of certificates works out.
const MOST_CHECKED_CELLS: usize = 64;

/// A region is thin if it holds no more 2×2 blocks than a board of 4x5 does.
const THIN_BLOCKS: usize = 12;

pub(super) struct ByRegions {
    rules: WidestRules,
    options: Options<Board>,
    /// Sorts the first moves, which are all that is searched.
    sorter: Option<Box<dyn Sorter<WidestRules>>>,
    evaluator: Evaluator,
    /// The value beside the board.
    plus: Value,
    stats: Stats,
}

impl ByRegions {
    /// Whether every region of `board` is thin.
    pub(super) fn suits(board: &Board) -> bool {
        board.regions().iter().all(|region| {
            let is_paired = |cell: &Cell| region.is_free(Cell::new(cell.row, cell.column + 1));
            let is_half_a_block = |domino: &Move| domino.cells().iter().all(is_paired);
            region.moves(Player::Left).filter(is_half_a_block).count() <= THIN_BLOCKS
        })
    }

    pub(super) fn new(
        board: &Board,
        plus: Option<&Plus>,
        options: &Options<Board>,
        run: &Run,
    ) -> Result<Self> {
        let rules = WidestRules::new(board)?;
        // The values tell the winning moves at once, which an oracle would search the whole sum for.
        let order = options
            .order
            .as_ref()
            .filter(|order| !order.is_oracle())
            .and_then(SolverOrder::replacement);
        let sorters = order.map(|order| order.sorters(&rules, run)).transpose()?;
        let (values, plus) = plus.cloned().unwrap_or_else(|| (Values::new(run), Value::ZERO));
        let (sorter, evaluator) = (sorters.map(|make| make()), Evaluator::new(&values));
        Ok(Self {
            rules,
            options: options.clone(),
            sorter,
            evaluator,
            plus,
            stats: Stats::default(),
        })
    }

    /// Whether `mover` wins the board of `position` beside `plus`, moving first.
    fn wins(&mut self, position: &Position<Words<16>>, plus: Value, mover: Player) -> Result<bool> {
        self.evaluator.values.run().check()?;
        let (rules, values) = (&self.rules, &self.evaluator.values);
        let target = values.negative(plus)?;
        let wins_if_worth = |board| -> Result<bool> {
            let [low, high] = if mover == Player::Left { [board, target] } else { [target, board] };
            Ok(!values.le(low, high)?)
        };
        if self.options.shortcuts.allows(SAFE_MOVES) {
            // To each player the board is worth at least their safe moves less the other's real ones.
            let worst_for = |player: Player| {
                let lead = i64::from(rules.safe_moves(position, player))
                    - i64::from(rules.real_moves(position, player.opponent()));
                values.integer(if player == Player::Left { lead } else { -lead })
            };
            let wins = wins_if_worth(worst_for(mover)?)?;
            if wins || !wins_if_worth(worst_for(mover.opponent())?)? {
                self.stats.cutoffs.add(SAFE_MOVES, 1);
                return Ok(wins);
            }
        }
        self.stats.cutoffs.add(REGIONS, 1);
        wins_if_worth(self.evaluator.value(&rules.board(position))?)
    }

    /// The moves of `start` in the user's order, or else those first that the count of safe moves is
    /// likeliest to settle.
    fn sorted_moves(&mut self, start: &Position<Words<16>>) -> Vec<Move> {
        let (rules, player) = (&self.rules, start.player());
        let mut moves: Vec<Move> = rules.moves(start).collect();
        match &mut self.sorter {
            Some(sorter) => sorter.sort(rules, start, 0, None, &mut moves),
            None => moves.sort_by_cached_key(|&domino| {
                let child = rules.play(start, domino);
                rules.real_moves(&child, player.opponent()) as i32
                    - rules.safe_moves(&child, player) as i32
            }),
        }
        moves
    }

    fn fill(
        &mut self,
        answer: &mut Answer<Turn>,
        start: Position<Words<16>>,
        all: bool,
    ) -> Result<()> {
        let (mover, values) = (start.player(), &self.evaluator.values);
        let options = options_of(values, self.plus, mover)?;
        if *answer.wins.insert(self.wins(&start, self.plus, mover)?) {
            let dominoes = self.sorted_moves(&start).into_iter().map(Turn::Domino);
            for turn in dominoes.chain((0..options.len()).map(Turn::Option)) {
                let (position, plus) = match turn {
                    Turn::Domino(domino) => (self.rules.play(&start, domino), self.plus),
                    Turn::Option(option) => (start, options[option]),
                };
                if !self.wins(&position, plus, mover.opponent())? {
                    answer.winning_moves.push(turn);
                    if !all {
                        return Ok(());
                    }
                }
            }
        }
        answer.complete = true;
        Ok(())
    }
}

impl BoardSolver for ByRegions {
    fn answer(&mut self, first: Player, played: &[Move], all: bool) -> Result<Answer<Turn>> {
        let play = |position, &domino| self.rules.play(&position, domino);
        let start = played.iter().fold(self.rules.start(first), play);
        let mut answer = Answer {
            wins: None,
            winning_moves: Vec::new(),
            complete: false,
            halt: None,
            unsettled: None,
        };
        match self.fill(&mut answer, start, all) {
            Err(Error::Halted(halt)) => answer.halt = Some(halt),
            filled => filled?,
        }
        Ok(answer)
    }

    fn stats(&self) -> Stats {
        Stats { states: self.evaluator.states(), ..self.stats.clone() }
    }

    /// If the regions are small the checker adds their values, and otherwise it needs a search.
    fn prove(&mut self, claims: &[Claim], text: &mut Text, run: &Run) -> Result<()> {
        let (board, shortcuts) = (self.rules.starting_board(), self.options.shortcuts);
        if board.regions().iter().all(|region| region.cells().len() <= MOST_CHECKED_CELLS) {
            for &(_, wins) in claims {
                if wins { text.word("s") } else { text.lost(true) }
            }
            text.end_line()?;
            let mut lost = claims.iter().filter(|(_, wins)| !wins);
            return lost.try_for_each(|_| text.line(BOUND, ["s"]));
        }
        if !shortcuts.allows(REGIONS) {
            return Err(Error::input(format!(
                "a board spread so wide has a certificate only if no region passes {MOST_CHECKED_CELLS} cells"
            )));
        }
        let options =
            Options { shortcuts: shortcuts.without(REGIONS.name())?, ..self.options.clone() };
        solver(board, None, &options, run)?.prove(claims, text, run)
    }
}
