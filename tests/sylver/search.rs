use std::sync::atomic::Ordering;

use lastmove::Halt;
use lastmove::bits::Backend;
use lastmove::games::sylver::{Position, SHORTCUTS, Solution, SolveOptions, solve};
use lastmove::run::Run;
use lastmove::search::{Outcome, Shortcuts};

use crate::common::{self, Random};
use crate::plain::Plain;

fn solved(position: &Position, all: bool, shortcuts: Shortcuts, run: &Run) -> Solution {
    let mut options = SolveOptions::default();
    (options.all, options.shortcuts) = (all, shortcuts);
    solve(position, &options, run).unwrap()
}

fn one_thread() -> Run {
    Run::new().with_threads(1)
}

/// A position of this multiplicity with at most `genus` gaps, reached by random moves.
pub fn random_position(random: &mut Random, multiplicity: u32, genus: u32) -> Position {
    let mut position = Position::new([multiplicity]).unwrap();
    while position.genus().is_none_or(|found| found > genus) {
        let number = multiplicity + random.below(u64::from(3 * multiplicity + 12)) as u32;
        position = position.play(number).unwrap();
    }
    position
}

/// Both the whole list and the single move agree with the plain search.
fn check(plain: &mut Plain, position: &Position, shortcuts: Shortcuts, run: &Run) {
    let expected = plain.winning_moves(&position.gaps().collect::<Vec<_>>());
    let context = format!("sylver solve {position} --simd {}, {shortcuts:?}", run.backend());
    let all = solved(position, true, shortcuts, run);
    assert_eq!((&all.winning_moves, all.complete), (&expected, true), "{context}");
    let one = solved(position, false, shortcuts, run);
    assert_eq!(one.outcome, Outcome::of_mover(!expected.is_empty()), "{context}");
    assert_eq!(one.winning_moves.len(), expected.len().min(1), "{context}");
    assert!(one.winning_moves.iter().all(|mv| expected.contains(mv)), "{context}");
}

#[test]
fn every_ender_to_genus_20_has_its_winning_moves() {
    for record in common::read_tsv(common::data("sylver/census-20.tsv")) {
        let position: Position = record["generators"].parse().unwrap();
        let moves = solved(&position, true, SHORTCUTS, &one_thread()).winning_moves;
        let moves: Vec<String> = moves.iter().map(u32::to_string).collect();
        assert_eq!(moves.join(" "), record["winning_moves"], "{position}");
        assert!(position.is_ender(), "{position}");
    }
}

#[test]
fn answers_survive_switching_off_any_shortcut() {
    let (mut plain, mut random) = (Plain::default(), Random::new(1));
    let names: Vec<&str> =
        SHORTCUTS.iter().map(|shortcut| shortcut.name()).chain(["all"]).collect();
    for multiplicity in (2..14).cycle().take(120) {
        let position = random_position(&mut random, multiplicity, 22);
        check(&mut plain, &position, SHORTCUTS, &one_thread());
        for name in &names {
            check(&mut plain, &position, SHORTCUTS.without(name).unwrap(), &one_thread());
        }
    }
}

#[test]
fn every_shortcut_is_counted_and_changes_the_search() {
    let position = "11 16".parse().unwrap();
    let with = solved(&position, false, SHORTCUTS, &one_thread()).stats;
    let of_other_gcds = ["hutchings", "quiet-end", "periodicity", "pairing"];
    for shortcut in SHORTCUTS.iter().filter(|shortcut| !of_other_gcds.contains(&shortcut.name())) {
        let rest = SHORTCUTS.without(shortcut.name()).unwrap();
        let without = solved(&position, false, rest, &one_thread()).stats;
        assert!(with.cutoffs.get(shortcut) > 0, "{}", shortcut.name());
        assert_eq!(without.cutoffs.get(shortcut), 0, "{}", shortcut.name());
        assert_ne!(without.probes, with.probes, "{}", shortcut.name());
    }
}

#[test]
fn every_width_of_lanes_and_keys_agrees_on_every_back_end() {
    let (mut plain, mut random) = (Plain::default(), Random::new(2));
    let mut positions: Vec<Position> =
        [15, 16, 17, 20].map(|m| random_position(&mut random, m, m + 9)).into();
    // Counts about a byte's limit, and past 16 bits.
    let long = ["2 255", "2 257", "2 70001", "3 380", "3 385", "4 6 511", "4 6 523", "4 10 601"];
    positions.extend(long.iter().map(|text| text.parse::<Position>().unwrap()));
    for backend in Backend::available() {
        let run = one_thread().with_backend(backend);
        for position in &positions {
            if position.genus() < Some(1000) {
                check(&mut plain, position, SHORTCUTS, &run);
            } else {
                assert_eq!(solved(position, true, SHORTCUTS, &run).winning_moves, [3]);
            }
        }
    }
}

#[test]
fn back_ends_search_the_same_states() {
    for text in ["13 16", "17 18 21", "19 20 22 23"] {
        let position = text.parse().unwrap();
        let states = |backend| {
            solved(&position, false, SHORTCUTS, &one_thread().with_backend(backend)).stats.states
        };
        assert!(
            Backend::available().all(|backend| states(backend) == states(Backend::PORTABLE)),
            "{text}"
        );
    }
}

#[test]
fn threads_and_a_full_table_change_no_answer() {
    let mut random = Random::new(3);
    let mut evictions = 0;
    for multiplicity in 11..19 {
        let position = random_position(&mut random, multiplicity, 62);
        let expected =
            solved(&position, true, SHORTCUTS.without("pair-skip").unwrap(), &one_thread());
        for run in [Run::new().with_threads(16), Run::new().with_threads(3).with_memory(1 << 20)] {
            let found = solved(&position, true, SHORTCUTS, &run);
            assert_eq!(
                (&found.winning_moves, found.complete),
                (&expected.winning_moves, true),
                "{position}"
            );
            evictions += found.stats.evictions;
        }
    }
    assert!(evictions > 10_000, "the table never filled: {evictions}");
}

#[test]
fn keys_that_fill_a_word_keep_to_a_small_budget() {
    let run = one_thread().with_memory(4 << 20);
    run.stop_flag().store(true, Ordering::Relaxed);
    let solution = solved(&"16 45".parse().unwrap(), false, SHORTCUTS, &run);
    assert!(solution.stats.table_bytes < 1 << 20, "{}", solution.stats.table_bytes);
}

#[test]
fn a_stopped_search_reports_only_what_is_proved() {
    let run = one_thread();
    run.stop_flag().store(true, Ordering::Relaxed);
    for (text, outcome) in [("17 19", Outcome::N), ("16 23 36", Outcome::Unknown)] {
        let solution = solved(&text.parse().unwrap(), false, SHORTCUTS, &run);
        assert_eq!((solution.outcome, solution.halt), (outcome, Some(Halt::Interrupted)));
        assert!(solution.winning_moves.is_empty() && !solution.complete);
    }
}
