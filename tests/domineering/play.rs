//! Lines, replayed under the plain rules.

use lastmove::census::Plan;
use lastmove::games::domineering::{Board, Cell, Player, SHORTCUTS};
use lastmove::run::Run;
use lastmove::solve::{After, Options, solve};

use crate::common::Random;
use crate::plain::{random_board, winning_moves};

fn check_line(board: &Board, first: Option<Player>, without: Option<&str>) {
    let mut options = Options::<Board>::default();
    (options.line, options.question.first) = (true, first);
    options.shortcuts = without.map_or(SHORTCUTS, |name| SHORTCUTS.without(name).unwrap());
    let solution = solve(board, &options, &Plan::new(), &Run::new().with_threads(1)).unwrap();
    let play = solution.play.unwrap();
    let context = format!("{board}, {first:?} first, without {without:?}: {play:?}");

    let winner = winning_moves(board).first().map(|domino| domino.player);
    let (mut left, mut player) = (board.clone(), first.or(winner).unwrap_or(Player::Left));
    for (ply, &domino) in play.iter().enumerate() {
        // The winner moves last.
        let is_winner = (play.len() - ply) % 2 == 1;
        assert_eq!(domino.player, player, "{context}");
        assert_eq!(winning_moves(&left).contains(&domino), is_winner, "{context}");
        (left, player) = (left.play(domino).expect(&context), player.opponent());
    }
    assert_eq!(left.moves(player).count(), 0, "{context}");

    let after = After::<Board>::read(play.iter().map(ToString::to_string), &mut options.question);
    assert_eq!(after.unwrap().play(board.clone()).unwrap(), left, "{context}");
    assert!(play.is_empty() || options.question.first == Some(player), "{context}");
}

const STARTERS: [Option<Player>; 3] = [None, Some(Player::Left), Some(Player::Right)];

#[test]
fn the_winner_of_a_line_never_errs() {
    let mut random = Random::new(1);
    for without in [None, None, Some("all"), Some("strips")].into_iter().cycle().take(120) {
        let board = random_board(&mut random, 7, 22);
        STARTERS.into_iter().for_each(|first| check_line(&board, first, without));
    }
}

#[test]
fn a_line_keeps_its_coordinates_on_a_board_of_scattered_regions() {
    let mut random = Random::new(2);
    for without in [None, Some("regions")].into_iter().cycle().take(16) {
        let mut cells = Vec::new();
        for corner in [1, 7, 14, 20, 28] {
            let part = random_board(&mut random, 3, 5);
            let shifted = |cell: &Cell| Cell::new(corner + cell.row, corner + cell.column);
            cells.extend(part.cells().iter().map(shifted));
        }
        // One long line keeps the board too wide for 128 bits once it is closed up.
        let board = Board::new(40, 48, cells.into_iter().chain((36..44).map(|c| Cell::new(38, c))));
        let board = board.unwrap();
        STARTERS.into_iter().for_each(|first| check_line(&board, first, without));
    }
}
