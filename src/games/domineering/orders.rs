//! Move orders for Domineering, and the study of their costs.

use std::fmt;

use super::knowledge::estimate_of;
use super::rules::WidestRules;
use super::{Board, Domineering, Move, Player, Position, Question, kinds};
use crate::Result;
use crate::bits::{Bits, Words};
use crate::census::Plan;
use crate::game::Game;
use crate::report::{Cell, Fields, Row, Sink};
use crate::run::Run;
use crate::search::order::SOLVER;
use crate::search::{Choice, FastSearch, Feature, Measurable, MoveOrder, NamedOrder, SolverOrder};
use crate::solve::time_solve;
use crate::study::{Findings, Measurement, Naming, Root, Start, Studied, Study};

/// The cheapest order found on small boards. It is lazy: a domino in the second line from an edge reserves the
/// cells of the first for its owner.
const BEST: &str = "side % 2 == 0, side == 0, end % 2, failures";

/// Its keys as one sum, with `recent`, fitted on boards of 6x7 with holes. It is the cheaper on such boards.
const TUNED: &str = "220*(side % 2 == 0) + 280*(side == 0) + 12*(end % 2) + 0.09*failures \
    - 16*recent + 1.3*edge + 0.82*countermove";

/// The solver's merit of a move, negated.
const SOLVERS_OWN: &str = "30*(own_real - real_replies) + 12*replies - estimate - 3*recent, rank";

/// What the features read, in the plain rules and on the solver's bitboards.
pub(super) trait OnBoard: Game + Sized {
    fn grid(&self) -> &Board;

    fn domino(&self, mv: Self::Move) -> Move;

    fn mover(position: &Self::Position) -> Player;

    fn empty_cells(&self, position: &Self::Position) -> u32;

    fn legal_moves(&self, position: &Self::Position, player: Player) -> u32;

    fn real_moves(&self, position: &Self::Position, player: Player) -> u32;

    fn safe_moves(&self, position: &Self::Position, player: Player) -> u32;

    fn number(&self, mv: Self::Move) -> usize {
        let domino = self.domino(mv);
        2 * self.grid().index_of(domino.cell).unwrap_or(0) + domino.player as usize
    }

    /// All but `estimate`.
    fn board_features() -> Vec<Feature<Self>> {
        vec![
            Feature::<Self>::of_move(
                "row",
                "the row of the top or left cell, from 1",
                |choice, mv| choice.game().domino(mv).cell.row as i64 + 1,
            ),
            Feature::<Self>::of_move("column", "its column, from 1", |choice, mv| {
                choice.game().domino(mv).cell.column as i64 + 1
            }),
            Feature::of_move(
                "side",
                "the cells between a long side and the nearer edge",
                |choice, mv| margins(choice, mv)[0],
            ),
            Feature::of_move(
                "end",
                "the cells between a short side and the nearer edge",
                |choice, mv| margins(choice, mv)[1],
            ),
            Feature::of_move(
                "edge",
                "the less of the two: the distance to the edge",
                |choice, mv| {
                    let [side, end] = margins(choice, mv);
                    side.min(end)
                },
            ),
            Feature::of_position("vertical", "1 if Left is to move", |choice| {
                (mover(choice) == Player::Left).into()
            }),
            Feature::<Self>::of_position("cells", "how many cells are empty now", |choice| {
                choice.game().empty_cells(choice.position()).into()
            }),
            Feature::<Self>::of_child(
                "own_moves",
                "the legal moves that the mover keeps",
                |choice, child| choice.game().legal_moves(child, mover(choice)).into(),
            ),
            Feature::<Self>::of_child(
                "own_real",
                "the most that the mover could make unopposed",
                |choice, child| choice.game().real_moves(child, mover(choice)).into(),
            ),
            Feature::<Self>::of_child(
                "own_safe",
                "the most on cells that the opponent cannot use",
                |choice, child| choice.game().safe_moves(child, mover(choice)).into(),
            ),
            Feature::<Self>::of_child(
                "real_replies",
                "as own_real, for the opponent",
                |choice, child| choice.game().real_moves(child, Self::mover(child)).into(),
            ),
            Feature::<Self>::of_child(
                "safe_replies",
                "as own_safe, for the opponent",
                |choice, child| choice.game().safe_moves(child, Self::mover(child)).into(),
            ),
        ]
    }

    fn board_orders() -> Vec<NamedOrder<Self>> {
        let written = [("best", BEST), ("tuned", TUNED), (SOLVER, SOLVERS_OWN)];
        let written = written.map(|(name, expression)| NamedOrder::written(name, expression));
        NamedOrder::standard().into_iter().chain(written).collect()
    }
}

fn mover<G: OnBoard>(choice: &Choice<G>) -> Player {
    G::mover(choice.position())
}

/// How far a domino is from the nearer edge of the grid: across its length, and along it.
fn margins<G: OnBoard>(choice: &Choice<G>, mv: G::Move) -> [i64; 2] {
    let (board, domino) = (choice.game().grid(), choice.game().domino(mv));
    let [first, last] = domino.cells();
    let vertically = (first.row as i64).min(board.rows() as i64 - 1 - last.row as i64);
    let horizontally = (first.column as i64).min(board.columns() as i64 - 1 - last.column as i64);
    if domino.player == Player::Left {
        [horizontally, vertically]
    } else {
        [vertically, horizontally]
    }
}

impl<B: Bits> OnBoard for Domineering<B> {
    fn grid(&self) -> &Board {
        self.starting_board()
    }

    fn domino(&self, domino: Move) -> Move {
        domino
    }

    fn mover(position: &Position<B>) -> Player {
        position.player()
    }

    fn empty_cells(&self, position: &Position<B>) -> u32 {
        self.empty_cells(position)
    }

    fn legal_moves(&self, position: &Position<B>, player: Player) -> u32 {
        self.legal_moves(position, player)
    }

    fn real_moves(&self, position: &Position<B>, player: Player) -> u32 {
        self.real_moves(position, player)
    }

    fn safe_moves(&self, position: &Position<B>, player: Player) -> u32 {
        self.safe_moves(position, player)
    }
}

impl<B: Bits> Measurable for Domineering<B> {
    fn move_number(&self, domino: Move) -> usize {
        self.number(domino)
    }

    fn move_name(&self, domino: Move) -> String {
        domino.to_string()
    }

    fn features() -> Vec<Feature<Self>> {
        let about = "what the solver guesses it leaves the mover, in 1/100 moves";
        let mut features = Self::board_features();
        features.push(Feature::of_child("estimate", about, estimate));
        features
    }

    fn orders() -> Vec<NamedOrder<Self>> {
        Self::board_orders()
    }

    fn fast_search() -> Option<FastSearch<Self>> {
        Some(FastSearch::<Self>::by(|game, root, order, run| {
            let question = Question { first: Some(root.player()), plus: None };
            time_solve(&game.board(root), question, order, run)
        }))
    }
}

fn estimate<B: Bits>(choice: &Choice<Domineering<B>>, child: &Position<B>) -> i64 {
    let (game, player) = (choice.game(), mover(choice));
    let real_moves = |player| i64::from(game.real_moves(child, player));
    let left = game.board(child);
    let left = if player == Player::Left { left } else { left.transposed() };
    let lead = real_moves(player) - real_moves(player.opponent());
    estimate_of((left.rows(), left.columns()), left.cells().iter().copied(), lead)
}

impl<B: Bits> Domineering<B> {
    /// An order of your own for [`solve`](crate::solve::solve), which then refuses a board whose
    /// cells do not fit in `B`. A search shows the order the board without its dead cells and
    /// blank lines.
    pub fn solver_order(
        order: impl MoveOrder<Self> + Clone + Send + Sync + 'static,
    ) -> SolverOrder<WidestRules> {
        SolverOrder::new(order).widened(|wide: &WidestRules| Self::new(wide.starting_board()))
    }
}

/// Measures what move orders cost on `boards`, each with Left and then Right to start, and writes
/// the study's rows to `sink`.
///
/// The size of a position is its number of empty cells.
///
/// # Errors
/// As for [`Study::compare`], and if the plan's checkpoint cannot be used.
pub fn measure_orders(
    boards: impl Iterator<Item = Result<Board>> + Send,
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    study.of_positions(boards, plan, run, sink)
}

impl Studied for Board {
    const GAME: &'static str = "domineering";
    type Rules = Domineering<u64>;

    fn naming(_: &Run) -> Naming {
        let position = Fields::new().with(&["board"], kinds::board());
        let position = position.with(&["first"], kinds::player());
        Naming { title: Some("Domineering"), size: "empty cells", position, mv: kinds::domino() }
    }

    fn starts(&self) -> Result<usize> {
        Ok(Player::BOTH.len())
    }

    fn identify(&self, start: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} {}", Player::BOTH[start])
    }

    fn measure(starts: &[Start<Self>], study: &Study, run: &Run) -> Result<Vec<Measurement>> {
        match starts[0].position.cells().len() {
            ..=64 => measure::<u64>(starts, study, run),
            _ => measure::<Words<16>>(starts, study, run),
        }
    }
}

fn measure<B: Bits>(starts: &[Start<Board>], study: &Study, run: &Run) -> Result<Vec<Measurement>> {
    let board = &starts[0].position;
    let game = Domineering::<B>::new(board)?;
    let root = |first: Player| Root {
        position: game.start(first),
        fields: Row::new().with("board", board.name()).with("first", Cell::text(first)),
        size: board.cells().len() as u32,
    };
    let roots = starts.iter().map(|start| root(Player::BOTH[start.index]));
    Measurement::of_each(&game, roots, &[], study, run)
}
