//! `--assume`: answers that rest on a user's own P-positions.

use std::fs;

use lastmove::census::Plan;
use lastmove::game::Outcome;
use lastmove::games::sylver::{Assumptions, Position};
use lastmove::input::Lines;
use lastmove::run::Run;
use lastmove::solve::{Options, Solution, solve};

use crate::common::Random;
#[cfg(feature = "cli")]
use crate::common::{rows, run, spelt};
use crate::plain::{self, Plain};

fn assuming(position: &Position, assumptions: Assumptions, threads: usize) -> Solution<Position> {
    let mut options = Options::<Position>::default();
    (options.all, options.question.assumptions) = (true, Some(assumptions));
    solve(position, &options, &Plan::new(), &Run::new().with_threads(threads)).unwrap()
}

#[test]
fn true_assumptions_change_no_answer() {
    let (mut random, mut plain, mut met) = (Random::new(4), Plain::default(), 0);
    let gaps = |position: &Position| plain::gaps(position.generators(), 200);
    for root in ["7 11", "8 11 13", "9 10 12", "6 13", "10 11 15 17"].repeat(4) {
        let root: Position = root.parse().unwrap();
        let mut later = || {
            let count = 1 + random.below(3);
            (0..count)
                .fold(root.clone(), |so_far, _| so_far.play(5 + random.below(40) as u32).unwrap())
        };
        let later = Vec::from_iter((0..200).map(|_| later()));
        let lost = Vec::from_iter(later.into_iter().filter(|later| !plain.wins(gaps(later))));
        let solution = assuming(&root, Assumptions::new(lost.clone()).unwrap(), 16);
        assert_eq!(solution.winning_moves, plain.winning_moves(&gaps(&root)), "{root}");
        let assumed = solution.details.assumed.unwrap();
        assert!(assumed.iter().all(|position| lost.contains(position)), "{root}");
        met += assumed.len();
    }
    assert!(met > 40, "only {met} assumptions were met");
}

#[test]
fn an_answer_that_a_false_assumption_changes_names_it() {
    let (mut random, mut plain, mut changed) = (Random::new(5), Plain::default(), 0);
    for root in ["7 11", "8 11 13", "9 10 12", "6 13"].repeat(40) {
        let root: Position = root.parse().unwrap();
        let count = 1 + random.below(3);
        let later = (0..count)
            .fold(root.clone(), |so_far, _| so_far.play(5 + random.below(30) as u32).unwrap());
        let Ok(assumptions) = Assumptions::new([later.clone()]) else { continue };
        let solution = assuming(&root, assumptions, 1);
        if solution.winning_moves != plain.winning_moves(&plain::gaps(root.generators(), 200)) {
            assert_eq!(solution.details.assumed, Some(vec![later]), "{root}");
            changed += 1;
        }
    }
    assert!(changed > 10, "only {changed} answers changed");
}

#[test]
fn only_the_lost_rows_of_a_file_are_assumed() {
    let read = |text: &'static str| Assumptions::read(Lines::new(text.as_bytes(), "known"));
    for text in [
        "# ours\n16 37 62\n",
        "generators\n16 37 62\n",
        ",generators\n0,16 37 62\n",
        "generators,outcome\n16 37 62,P\n16 33 62,N\n16 35 62,unknown\n16 39 62,\n,unknown\n",
        "Outcome\tgenerators\r\np\t16 37 62\r\nopen\t16 47 62\r\n",
        "\"generators\" \"outcome\"\n\"1\" \"16 33 62\" \"N\"\n\"2\" \"16 37 62\" \"P\"\n",
        "{\"generators\":[16,33,62],\"outcome\":\"N\"}\n{\"generators\":[16,37,62],\"outcome\":\"P\"}\n",
    ] {
        let mut options = Options::<Position>::default();
        options.question.assumptions = Some(read(text).unwrap());
        let solution =
            solve(&"16 62".parse().unwrap(), &options, &Plan::new(), &Run::new()).unwrap();
        assert_eq!((solution.outcome, solution.winning_moves), (Outcome::N, vec![37]), "{text}");
    }
    for (text, fault) in [
        ("generators,result\n16 37 62,N\n", "known, line 2: this table has no column `outcome`"),
        (
            "{\"generators\":[4,6]}\n",
            "known, line 1: this JSON object has no text in a field `outcome`",
        ),
        (",generators\nN,16 33 62\n", "known, line 2: this table has no column `outcome`"),
        ("generators,outcome\n4 6,yes\n", "known, line 2: the outcome here is not P"),
        ("4 6\n5 7\n", "known, line 2: {5,7} cannot be assumed P: it is an ender"),
        ("These are all won\n4 6\n", "known, line 1: this is neither a position nor a header"),
    ] {
        let found = read(text).unwrap_err().to_string();
        assert!(found.starts_with(fault), "{found}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_rows_of_a_sweep_serve_a_later_solve_and_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let known = folder.path().join("known.csv");
    let known = known.to_str().unwrap();
    run(&["sylver", "sweep", "6", "16", "--to", "12", "--output", known]).expect_status(0);
    let solved = &rows(&["sylver", "solve", "6", "16", "--assume", known])[0];
    let found = ["winning_moves", "states", "assumed"].map(|field| spelt(&solved[field]));
    assert_eq!(found, ["4 7", "0", "{4,6} {6,7,16}"]);
    let swept =
        rows(&["sylver", "sweep", "6", "16", "--from", "7", "--to", "7", "--assume", known]);
    assert_eq!([&swept[0]["outcome"], &swept[0]["assumed"]].map(spelt), ["P", "{6,7,16}"]);
    run(&["sylver", "solve", "6", "16", "--assume", known, "--line"]).expect_status(2);
}

#[cfg(feature = "cli")]
#[test]
fn what_a_checkpoint_holds_under_an_assumption_serves_no_run_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let (known, input) = (path("known"), path("input"));
    fs::write(&known, "9 10 12 15\n").unwrap();
    fs::write(&input, "9 10 12\n5 7\n").unwrap();
    let (batch, sweep) = (path("batch"), path("sweep"));
    let solve = ["sylver", "solve", "--all", "--input", &input, "--checkpoint", &batch];
    let solve = [&solve[..], &["--checkpoint-every", "0s"]].concat();
    let wins = |rows: Vec<crate::common::Json>| spelt(&rows[0]["winning_moves"]);
    assert!(wins(rows(&[&solve[..], &["--assume", &known]].concat())).contains("15"));
    assert_eq!(wins(rows(&solve)), "11 13 14 17");
    let sweep = ["sylver", "sweep", "9", "10", "12", "--checkpoint", &sweep];
    run(&[&sweep[..], &["--assume", &known]].concat()).expect_status(0);
    run(&sweep).expect_error(1, "another job");
}
