//! A board with its winning moves, drawn for a terminal or in SVG.

use super::{Board, Cell, Move, Player};
use crate::Result;
use crate::report::plot::{Anchor, Canvas, Colour};
use crate::report::table::highlight;
use crate::solve::Solution;

/// The most rows, and the most columns, that a terminal is shown. A column takes two characters.
const TERMINAL_SIDE: usize = 36;

/// In pixels: the side of a cell at most, of a board at most, and the space around a board.
const CELL: f64 = 40.0;
const BOARD: f64 = 2048.0;
const MARGIN: f64 = 36.0;

/// Returns the board for a terminal, with a line along each winning move; or `None` if it is too large.
pub(super) fn text(board: &Board, winning_moves: &[Move]) -> Option<String> {
    if board.rows().max(board.columns()) > TERMINAL_SIDE {
        return None;
    }
    let numbers: String = (1..=board.columns()).map(|column| format!(" {}", column % 10)).collect();
    let rows = (0..board.rows()).map(|row| {
        let cells: String = (0..board.columns())
            .map(|column| symbols(board, winning_moves, Cell::new(row, column)))
            .collect();
        format!("{:2} {}", row + 1, cells.trim_end())
    });
    Some([format!("  {numbers}")].into_iter().chain(rows).collect::<Vec<_>>().join("\n"))
}

/// The character for a cell, and the one for the gap to its right.
fn symbols(board: &Board, winning_moves: &[Move], cell: Cell) -> String {
    /// By the winning moves that leave the cell: up 1, down 2, left 4 and right 8.
    const LINES: [char; 16] =
        ['.', '╹', '╻', '┃', '╸', '┛', '┓', '┫', '╺', '┗', '┏', '┣', '━', '┻', '┳', '╋'];

    let wins = |player, row, column| {
        winning_moves.contains(&Move { player, cell: Cell::new(row, column) })
    };
    let Cell { row, column } = cell;
    let ways = [
        wins(Player::Left, row.wrapping_sub(1), column),
        wins(Player::Left, row, column),
        wins(Player::Right, row, column.wrapping_sub(1)),
        wins(Player::Right, row, column),
    ];
    match ways.iter().rev().fold(0, |index, &way| 2 * index + usize::from(way)) {
        0 => if board.is_free(cell) { ". " } else { "# " }.to_owned(),
        index if ways[3] => highlight(&format!("{}━", LINES[index])),
        index => highlight(&LINES[index].to_string()) + " ",
    }
}

/// Returns an SVG picture of the board for each starter, with that player's winning moves on it.
pub(super) fn svg(board: &Board, solution: &Solution<Board>) -> Result<String> {
    let starters = solution.details.starters();
    let (rows, columns) = (board.rows() as f64, board.columns() as f64);
    let side = CELL.min(BOARD / rows.max(columns));
    let panel = (columns * side).max(8.0 * CELL) + MARGIN;
    let mut canvas =
        Canvas::new(MARGIN + panel * starters.len() as f64, rows * side + 3.0 * MARGIN);
    for (index, &starter) in starters.iter().enumerate() {
        let place = Placement { left: MARGIN + panel * index as f64, top: 2.0 * MARGIN, side };
        let moves = solution.winning_moves.iter().filter(|domino| domino.player == starter);
        let caption = caption(solution, starter, moves.clone().count());
        canvas.text((place.left, 0.7 * MARGIN), &caption, 15.0, Anchor::Left, Colour::Black);
        place.draw_board(&mut canvas, board);
        moves.for_each(|&domino| place.draw_move(&mut canvas, domino));
    }
    canvas.to_svg()
}

fn caption(solution: &Solution<Board>, starter: Player, moves: usize) -> String {
    let name = if starter == Player::Left { "Left" } else { "Right" };
    match solution.details.winner(starter) {
        None => format!("{name} starts: unknown"),
        Some(winner) if winner != starter => format!("{name} starts and loses"),
        Some(_)
            if solution.details.winning_options.iter().any(|&(player, _)| player == starter) =>
        {
            format!("{name} starts and wins {}in the value", if moves > 0 { "so, or " } else { "" })
        }
        Some(_) if !solution.complete => format!("{name} starts and wins, for example so"),
        Some(_) if moves == 1 => format!("{name} starts and wins by one move only"),
        Some(_) => format!("{name} starts and wins by any of {moves} moves"),
    }
}

/// Where a board lies on the canvas, and the side of its cells.
struct Placement {
    left: f64,
    top: f64,
    side: f64,
}

impl Placement {
    /// The point this many rows down and columns across from the board's corner.
    fn point(&self, rows: f64, columns: f64) -> (f64, f64) {
        (self.left + columns * self.side, self.top + rows * self.side)
    }

    fn draw_board(&self, canvas: &mut Canvas, board: &Board) {
        let far_corner = self.point(board.rows() as f64, board.columns() as f64);
        canvas.rectangle(self.point(0.0, 0.0), far_corner, Colour::Grey, Colour::Grey);
        for cell in board.cells() {
            let (row, column) = (cell.row as f64, cell.column as f64);
            let opposite = self.point(row + 1.0, column + 1.0);
            canvas.rectangle(self.point(row, column), opposite, Colour::White, Colour::Grey);
        }
        let numbered = |lines: usize| (0..lines).step_by((CELL / self.side).ceil() as usize);
        for row in numbered(board.rows()) {
            let (x, y) = self.point(row as f64 + 0.5, 0.0);
            canvas.text((x - 6.0, y), &(row + 1).to_string(), 12.0, Anchor::Right, Colour::Grey);
        }
        for column in numbered(board.columns()) {
            let (x, y) = self.point(0.0, column as f64 + 0.5);
            let number = (column + 1).to_string();
            canvas.text((x, y - 11.0), &number, 12.0, Anchor::Center, Colour::Grey);
        }
    }

    /// A bar that stops short of the middles of its two cells, so that moves which overlap stay apart.
    fn draw_move(&self, canvas: &mut Canvas, Move { player, cell }: Move) {
        let (row, column) = (cell.row as f64, cell.column as f64);
        let point = |(down, across)| self.point(row + down, column + across);
        let (corner, opposite, colour) = match player {
            Player::Left => (point((0.53, 0.28)), point((1.47, 0.72)), Colour::Blue),
            Player::Right => (point((0.28, 0.53)), point((0.72, 1.47)), Colour::Red),
        };
        canvas.rectangle(corner, opposite, colour, colour);
    }
}
