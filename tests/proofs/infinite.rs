//! `sylver solve` with gcd above 1.

use std::time::Duration;

use lastmove::games::sylver::{Position, SHORTCUTS, Solution, SolveOptions, Theorem, solve};
use lastmove::search::Outcome;

use crate::common::{Random, row, run, spelt};
use crate::files::{one_thread, random_generators};
use crate::plain::{self, Plain};

fn solved(position: &Position, all: bool, to: Option<u32>, without: &[&str]) -> Solution {
    let mut options = SolveOptions::default();
    (options.all, options.to) = (all, to);
    options.shortcuts = without.iter().fold(SHORTCUTS, |rest, name| rest.without(name).unwrap());
    solve(position, &options, &one_thread()).unwrap()
}

#[test]
fn each_answer_names_its_theorems() {
    use Theorem::*;
    for (position, outcome, moves, theorems) in [
        ("2", Outcome::N, &[3][..], &[Enders][..]),
        ("3", Outcome::N, &[2], &[Enders]),
        ("7", Outcome::P, &[], &[Hutchings]),
        ("4093", Outcome::P, &[], &[Hutchings]),
        ("35", Outcome::N, &[5, 7], &[Hutchings]),
        ("20 30 55", Outcome::N, &[5], &[Hutchings]),
        ("4 6", Outcome::P, &[], &[Enders, QuietEnd]),
        ("9", Outcome::N, &[6], &[Enders, QuietEnd]),
        ("8 10 22", Outcome::P, &[], &[Enders, QuietEnd, Periodicity]),
        ("8 30 34", Outcome::N, &[49337], &[Enders, Periodicity]),
    ] {
        let solution = solved(&position.parse().unwrap(), false, None, &[]);
        let found = (solution.outcome, &solution.winning_moves[..], &solution.theorems[..]);
        assert_eq!(found, (outcome, moves, theorems), "{position}");
    }
}

#[test]
fn a_winning_move_makes_the_other_moves_finitely_many() {
    for (position, moves) in [("4", &[6][..]), ("6", &[4, 9]), ("6 16", &[4, 7]), ("9", &[6])] {
        let solution = solved(&position.parse().unwrap(), true, None, &[]);
        assert_eq!((&solution.winning_moves[..], solution.complete), (moves, true), "{position}");
    }
}

#[test]
fn coprime_moves_win_just_when_a_plain_search_says_so() {
    let (mut random, mut plain, mut wins) = (Random::new(7), Plain::default(), 0);
    for (most, factor) in [(9, 2), (9, 2), (6, 3)].repeat(12) {
        let position = random_generators(&mut random, most, factor);
        let to = 48 / factor as u32;
        if position.multiplicity() > 12 || u64::from(position.gcd()) != factor {
            continue;
        }
        let solution = solved(&position, true, Some(to), &[]);
        for mv in (2..=to).filter(|&mv| mv % position.gcd() != 0) {
            let gaps = plain::gaps(&[position.generators(), &[mv]].concat(), 400);
            let is_win = plain.winning_moves(&gaps).is_empty();
            assert_eq!(solution.winning_moves.contains(&mv), is_win, "{position} + {mv}");
            wins += u32::from(is_win);
        }
    }
    assert!(wins > 5, "only {wins} moves won");
}

#[test]
fn no_theorem_changes_a_winning_move() {
    let mut random = Random::new(8);
    for _ in 0..40 {
        let position = random_generators(&mut random, 9, 2);
        if position.gcd() > 2 || position.multiplicity() > 12 {
            continue;
        }
        let whole = solved(&position, true, None, &[]);
        assert!(whole.complete, "{position}");
        let other = solved(&position, true, None, &["quiet-end", "hutchings"]);
        assert_eq!(
            (&other.winning_moves, other.complete),
            (&whole.winning_moves, true),
            "{position}"
        );
        assert!(!other.theorems.contains(&Theorem::QuietEnd), "{position}");
    }
}

#[test]
fn a_search_that_is_cut_short_lists_what_is_ruled_out_and_what_remains() {
    let ran = run(&["sylver", "solve", "16", "--to", "9", "--format", "json"]).expect_status(3);
    let found =
        ["outcome", "searched_to", "ruled_out", "remaining"].map(|f| spelt(&ran.rows()[0][f]));
    assert_eq!(found, ["unknown", "9", "2 3 4 5 6 7 8 9", "-"]);

    let hurried = one_thread().with_timeout(Duration::from_millis(300));
    let solution = solve(&"16".parse().unwrap(), &SolveOptions::default(), &hurried).unwrap();
    let open = solution.open.unwrap();
    assert_eq!(solution.outcome, Outcome::Unknown);
    assert!(
        open.remaining.iter().all(|mv| mv % 2 == 0 && !open.ruled_out.contains(mv)),
        "{open:?}"
    );

    let solution = solved(&"8 30 34".parse().unwrap(), false, Some(49335), &[]);
    let open = solution.open.unwrap();
    assert_eq!((solution.outcome, open.searched_to), (Outcome::Unknown, 49335));
    assert_eq!((open.ruled_out.len(), open.remaining.len()), (1000, 0));
}

#[test]
fn an_incomplete_list_of_all_moves_is_reported() {
    let ran = run(&["sylver", "solve", "14", "--all", "--to", "9", "--format", "json"]);
    let rows = ran.expect_status(3).rows();
    let found = ["outcome", "winning_moves", "complete"].map(|field| spelt(&rows[0][field]));
    assert_eq!(found, ["N", "7 8", "false"]);
}

#[test]
fn each_theorem_has_a_counter() {
    let stats = row(&["sylver", "solve", "8", "--stats"]);
    for counter in ["cutoffs_hutchings", "cutoffs_quiet_end", "cutoffs_periodicity"] {
        assert!(stats[counter].as_u64().unwrap() > 0, "{counter} in {stats}");
    }
}

#[test]
fn positions_at_the_limits_are_answered() {
    for position in ["4096", "4094 4096", "4096 2147483646", "2048 2147483647000", "6 2147483648"] {
        let ran = run(&["sylver", "solve", position, "--timeout", "200ms", "--memory", "256MiB"]);
        let allowed: &[i32] = if position.starts_with("2048") { &[2] } else { &[0, 3] };
        assert!(allowed.contains(&ran.status), "{ran:?}");
    }
}

#[test]
fn a_pairing_proves_8_12_lost_and_so_12_won() {
    let pairing = solved(&"8 12".parse().unwrap(), true, None, &[]);
    assert_eq!((pairing.outcome, &pairing.theorems[..]), (Outcome::P, &[Theorem::Pairing][..]));
    let opening = solved(&"12".parse().unwrap(), false, None, &[]);
    assert_eq!((opening.outcome, &opening.winning_moves[..]), (Outcome::N, &[8][..]));
    let without = solved(&"8 12".parse().unwrap(), false, Some(20), &["pairing"]);
    assert_eq!(without.outcome, Outcome::Unknown);
}

/// With the other theorems off, only a pairing can show a position of gcd above 1 to be lost.
#[test]
fn where_a_pairing_is_found_a_plain_search_finds_no_winning_move() {
    let (mut random, mut plain, mut paired) = (Random::new(9), Plain::default(), 0);
    let mut positions = Vec::from_iter(["4 6", "6 9", "8 10 12 14"].map(|p| p.parse().unwrap()));
    positions.extend((0..150).map(|index| random_generators(&mut random, 9, 2 + index % 2)));
    for position in positions.iter().filter(|position| position.multiplicity() <= 9) {
        let solution = solved(position, false, Some(1), &["quiet-end", "periodicity", "hutchings"]);
        if solution.outcome != Outcome::P || position.gcd() > 3 {
            continue;
        }
        assert_eq!(solution.theorems, [Theorem::Pairing], "{position}");
        assert_eq!(solved(position, false, None, &["pairing"]).outcome, Outcome::P, "{position}");
        for mv in (2..=19).filter(|&mv| mv % position.gcd() != 0) {
            let gaps = plain::gaps(&[position.generators(), &[mv]].concat(), 400);
            assert!(plain.wins(gaps), "{position} + {mv}");
        }
        paired += 1;
    }
    assert!(paired >= 3, "only {paired} pairings");
}
