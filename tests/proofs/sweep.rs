//! `sylver sweep`.

use std::ops::RangeInclusive;
use std::time::Duration;

use lastmove::games::sylver::{Position, SHORTCUTS, Sweep, SweptMove, solve};
use lastmove::search::Outcome;

use crate::common::{self, Random, rows, run, spelt};
use crate::files::{one_thread, random_generators};
use crate::plain::{self, Plain};

fn swept(sweep: &Sweep, position: &Position) -> Vec<SweptMove> {
    let mut moves = Vec::new();
    let keep = |swept| {
        moves.push(swept);
        Ok(())
    };
    sweep.run(position, &one_thread(), keep).unwrap();
    moves
}

fn winners(position: &str, numbers: RangeInclusive<u32>) -> Vec<u32> {
    let moves = swept(&Sweep::new(numbers), &position.parse().unwrap());
    assert!(moves.iter().all(|swept| swept.outcome != Outcome::Unknown), "{position}");
    moves.iter().filter(|swept| swept.outcome == Outcome::P).map(|swept| swept.number).collect()
}

#[test]
fn a_sweep_with_gcd_1_agrees_with_a_plain_search() {
    let (mut random, mut plain) = (Random::new(9), Plain::default());
    for _ in 0..60 {
        let position = random_generators(&mut random, 14, 1);
        if position.genus().is_some_and(|genus| genus <= 22) {
            let moves = plain.winning_moves(&plain::gaps(position.generators(), 200));
            assert_eq!(winners(&position.to_string(), 0..=u32::MAX), moves, "{position}");
        }
    }
}

#[test]
fn the_recurrence_agrees_with_the_search_and_its_replies_win() {
    let (mut random, mut recurrent) = (Random::new(10), 0);
    let long = ["8 10 22", "8 12 18 22", "12 16 20 22 26 30", "8 12 26 30", "16 18 20 24 28 30"];
    let random = (0..12).map(|_| random_generators(&mut random, 10, 2)).filter(|p| p.gcd() == 2);
    for position in long.iter().map(|text| text.parse().unwrap()).chain(random) {
        let mut sweep = Sweep::new(61..=231);
        sweep.shortcuts = SHORTCUTS.without("pair-skip").unwrap();
        let fast = swept(&sweep, &position);
        let stats = sweep.run(&position, &one_thread(), |_| Ok(())).unwrap();
        let periodicity = SHORTCUTS.iter().find(|shortcut| shortcut.name() == "periodicity");
        recurrent += stats.cutoffs.get(periodicity.unwrap());
        sweep.shortcuts = SHORTCUTS.without("periodicity").unwrap();
        for (fast, slow) in
            fast.iter().zip(swept(&sweep, &position)).filter(|(f, _)| f.number % 2 == 1)
        {
            assert_eq!((fast.number, fast.outcome), (slow.number, slow.outcome), "{position}");
            if let Some(reply) = fast.reply.filter(|&reply| reply % 2 == 1 && fast.number < 100) {
                let left = position.play(fast.number).unwrap();
                let after = solve(&left.play(reply).unwrap(), &Default::default(), &one_thread());
                assert!(!left.contains(reply), "{left} + {reply}");
                assert_eq!(after.unwrap().outcome, Outcome::P, "{left} + {reply}");
            }
        }
    }
    assert!(recurrent > 400, "the recurrence answered only {recurrent} moves");
}

#[test]
fn a_long_sweep_finds_the_late_winner_from_any_start() {
    assert_eq!(winners("8 30 34", 2..=50_000), [49337]);
    assert_eq!(winners("8 30 34 52", 391..=2000), [393, 405]);
    assert_eq!(winners("8 30 34 52", 407..=2000), [0; 0]);
}

#[test]
fn rows_name_each_move_and_what_it_leaves() {
    let spell =
        |row: &common::Json| ["move", "outcome", "winning_moves"].map(|f| spelt(&row[f])).join(" ");
    let found: Vec<String> =
        rows(&["sylver", "sweep", "4", "--to", "7"]).iter().map(spell).collect();
    assert_eq!(found, ["2 N 3", "3 N -", "5 N -", "6 P -", "7 N -"]);
    assert!(rows(&["sylver", "sweep", "1"]).is_empty());
    run(&["sylver", "sweep", "4"]).expect_error(2, "--to");
    run(&["sylver", "sweep", "4", "--from", "9", "--to", "7"]).expect_error(2, "--from 9");
    run(&["sylver", "sweep", "4", "--to", "4000000000"]).expect_error(2, "2^31");
}

#[test]
fn a_move_that_runs_out_of_time_is_unknown_and_the_sweep_goes_on() {
    let command = ["sylver", "sweep", "16", "--from", "26", "--to", "27", "--timeout", "50ms"];
    let rows = run(&[&command[..], &["--format", "json"]].concat()).expect_status(3).rows();
    assert_eq!([&rows[0]["outcome"], &rows[1]["outcome"]], ["unknown", "N"]);
}

#[test]
fn a_checkpoint_resumes_an_interrupted_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let (position, mut sweep) = ("12 16 20 22 26 30".parse().unwrap(), Sweep::new(2..=61));
    let answers =
        |moves: &[SweptMove]| moves.iter().map(|m| (m.number, m.outcome)).collect::<Vec<_>>();
    let whole = swept(&sweep, &position);
    (sweep.checkpoint, sweep.checkpoint_every) = (Some(folder.path().into()), Duration::ZERO);
    let run = one_thread();
    let stopped = sweep.run(&position, &run, |swept| {
        run.stop_flag().store(swept.number > 40, std::sync::atomic::Ordering::Relaxed);
        Ok(())
    });
    assert!(stopped.is_err());
    let resumed = swept(&sweep, &position);
    assert_eq!(answers(&resumed), answers(&whole));
    assert!(resumed.iter().all(|swept| swept.number > 41 || swept.states == 0));

    let is_table = |name: std::ffi::OsString| name.to_string_lossy().starts_with("table-");
    assert!(std::fs::read_dir(&folder).unwrap().any(|file| is_table(file.unwrap().file_name())));

    let foreign = sweep.run(&"4 6".parse().unwrap(), &one_thread(), |_| Ok(()));
    assert!(foreign.unwrap_err().to_string().contains("another job"));
    std::fs::write(folder.path().join("moves"), "lastmove sylver-sweep 1\nxyz").unwrap();
    let damaged = sweep.run(&position, &one_thread(), |_| Ok(()));
    assert!(damaged.unwrap_err().to_string().contains("damaged"));
}

#[test]
fn the_sample_checkpoint_of_version_1_is_read() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["lastmove.job", "moves"] {
        std::fs::copy(common::data("sylver/sweep-checkpoint").join(file), folder.path().join(file))
            .unwrap();
    }
    let mut sweep = Sweep::new(2..=30);
    sweep.checkpoint = Some(folder.path().into());
    let moves = swept(&sweep, &"6 16".parse().unwrap());
    let winners: Vec<u32> =
        moves.iter().filter(|m| m.outcome == Outcome::P).map(|m| m.number).collect();
    assert_eq!((winners, moves.iter().map(|m| m.states).sum::<u64>()), (vec![4, 7], 0));
}
