//! First moves and lines, replayed under the plain rules.

use lastmove::census::Plan;
use lastmove::game::Outcome;
use lastmove::games::sylver::Position;
use lastmove::run::Run;
use lastmove::solve::{After, Options, Solution, solve};

use crate::common::Random;
use crate::plain::{self, Plain};
use crate::search::random_position;

fn with_line(position: &Position, all: bool) -> Solution<Position> {
    let mut options = Options::<Position>::default();
    (options.line, options.all) = (true, all);
    solve(position, &options, &Plan::new(), &Run::new().with_threads(1)).unwrap()
}

/// Replays the line. From the first position of gcd 1 with few gaps on, a plain search judges it.
fn check_line(plain: &mut Plain, position: &Position, solution: &Solution<Position>) {
    let play = solution.play.as_ref().unwrap();
    let context = format!("sylver solve {position} --line: {play:?}");
    assert_eq!(solution.outcome, Outcome::of_mover(play.len() % 2 == 1), "{context}");
    assert!(solution.winning_moves.first().is_none_or(|&first| first == play[0]), "{context}");
    let mut gaps = plain::gaps(position.generators(), 2000);
    for (ply, &number) in play.iter().enumerate() {
        assert!(number > 1 && gaps.contains(&number), "{context}");
        gaps = plain::play(&gaps, number);
        if gaps.len() < 40 {
            assert_eq!(plain.wins(gaps.clone()), (play.len() - ply).is_multiple_of(2), "{context}");
        }
    }
    assert_eq!(gaps, [1], "{context}");
}

#[test]
fn the_winner_of_a_line_never_errs() {
    let (mut random, mut plain) = (Random::new(1), Plain::default());
    for case in 0..200 {
        let position = random_position(&mut random, 2 + case % 9, 20);
        check_line(&mut plain, &position, &with_line(&position, case % 2 == 0));
    }
}

#[test]
fn a_line_ends_from_a_position_with_infinitely_many_moves_or_large_gaps() {
    let mut plain = Plain::default();
    for text in
        ["2", "3", "4", "5", "7", "10", "4 6", "6 9", "8 10 22", "6 16", "8 14", "4 6 401 403"]
    {
        let position = text.parse().unwrap();
        check_line(&mut plain, &position, &with_line(&position, false));
    }
}

#[test]
fn a_line_costs_less_than_solving_its_positions_afresh() {
    let mut position: Position = "11 13".parse().unwrap();
    let solution = with_line(&position, false);
    let mut afresh = 0;
    for (ply, &number) in solution.play.as_ref().unwrap().iter().enumerate() {
        if ply % 2 == 0 {
            let run = Run::new().with_threads(1);
            afresh +=
                solve(&position, &Options::default(), &Plan::new(), &run).unwrap().stats.states;
        }
        position = position.play(number).unwrap();
    }
    assert!(solution.stats.states < afresh, "{} against {afresh}", solution.stats.states);
}

#[test]
fn first_moves_are_legal_just_if_each_is_a_gap() {
    let mut random = Random::new(2);
    for _ in 0..300 {
        let position = random_position(&mut random, 9, 30);
        let moves = [(); 3].map(|()| 1 + random.below(20) as u32);
        let expected =
            moves.iter().try_fold(plain::gaps(position.generators(), 99), |gaps, &mv| {
                gaps.contains(&mv).then(|| plain::play(&gaps, mv))
            });
        let after = After::read(moves.map(|mv| mv.to_string()), &mut Default::default()).unwrap();
        let left = after.play(position.clone()).ok();
        let gaps = left.map(|left: Position| Vec::from_iter(left.gaps()));
        assert_eq!(gaps, expected, "sylver solve {position} --after {moves:?}");
    }
}
