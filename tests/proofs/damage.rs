//! A damaged certificate is rejected with the place and the cause. Most damage here comes with a
//! fresh checksum, so that the reasoning must find it.

use std::time::Duration;

use lastmove::games::geography::{self, Graph, Rule};
use lastmove::games::{domineering, sylver};
use lastmove::input::Lines;
use lastmove::{Error, Halt, verify};
use proptest::prelude::*;

use crate::common::{self, run_with_input};
use crate::files::*;

/// The line at which `text` is at fault.
#[track_caller]
fn faulty_line(text: &str) -> usize {
    match check(text).fault {
        Some(Error::Input { place, .. }) => place.line.unwrap_or(0),
        other => panic!("{other:?} for\n{text}"),
    }
}

/// About `count` of `items`, evenly spread.
fn some_of<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let step = items.len().div_ceil(count);
    items.into_iter().step_by(step.max(1))
}

#[test]
fn each_kind_of_damage_is_named_with_its_place() {
    let mut wrong = Vec::new();
    for record in common::read_tsv(common::data("certificates/damage.tsv")) {
        let [old, new] = ["old", "new"].map(|field| record[field].replace("\\n", "\n"));
        let text = sample(&record["sample"]);
        assert!(text.contains(&old), "{record:?}");
        let fault = check(sealed(&text.replacen(&old, &new, 1))).fault.map(|f| f.to_string());
        if !fault.as_ref().is_some_and(|f| f.starts_with(&format!("proof, {}", record["fault"]))) {
            wrong.push(format!("{record:?}: {fault:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_reply_can_be_dropped() {
    for &(name, _) in SAMPLES {
        let text = sample(name);
        let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
        let first = lines.iter().position(|words| words[0] == "outcome").unwrap() + 1;
        let has_replies = |&row: &usize| !["-", "kernel", "matching"].contains(&lines[row][0]);
        let rows = (first..lines.len() - 1).filter(has_replies);
        let places = rows.flat_map(|row| (0..lines[row].len()).map(move |word| (row, word)));
        for (row, word) in some_of(places.collect(), 30) {
            let mut lines = lines.clone();
            lines[row].remove(word);
            let spell =
                |words: &Vec<&str>| if words.is_empty() { "-".into() } else { words.join(" ") };
            let damaged: String = lines.iter().map(|words| spell(words) + "\n").collect();
            assert!(faulty_line(&sealed(&damaged)) > row, "{name}, line {}", row + 1);
        }
    }
}

#[test]
fn no_proof_serves_another_outcome() {
    for &(name, outcome) in SAMPLES {
        let flipped = outcome.replacen(&outcome[..1], if outcome < "O" { "P" } else { "N" }, 1);
        for other in ["N", "P", "L", "R", "left", "right", "finished", "unknown", &flipped] {
            let [old, new] = [outcome, other].map(|word| format!("outcome {word}\n"));
            let text = sealed(&sample(name).replace(&old, &new));
            assert_eq!(check(text).is_valid(), other == outcome, "{name} as {other}");
        }
    }
}

#[test]
fn a_cut_file_is_rejected_even_with_a_new_last_line() {
    for &(name, _) in SAMPLES {
        let text = sample(name);
        for length in some_of((0..text.len() - 1).rev().collect(), 30) {
            assert!(!check(&text[..length]).is_valid(), "{name} cut to {length} bytes");
        }
        let body = &text[..text.rfind("\nend ").unwrap()];
        for (end, _) in some_of(body.rmatch_indices('\n').collect(), 15) {
            assert!(faulty_line(&sealed(&body[..=end])) > 0, "{name} cut to {end} bytes");
        }
    }
}

#[test]
fn the_checksum_tells_of_a_change_that_leaves_a_proof() {
    let renamed = sample("geography-directed").replace("vertices a b", "vertices b a");
    assert!(check(sealed(&renamed)).is_valid());
    assert!(check(renamed).fault.unwrap().to_string().contains("the checksum is wrong"));
    let twice = sample("sylver-finite").repeat(2);
    assert!(check(twice).fault.unwrap().to_string().contains("goes on after its last line"));
}

#[test]
fn saving_it_another_way_is_no_damage() {
    let text = sample("sylver-periodicity");
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let annotated = format!("# {{8,10,22}} is P\n{}# The end.", text.replace('\n', " \r\n\n  "));
    for bytes in [utf16, annotated.into_bytes(), format!("\u{feff}{}", text.trim_end()).into()] {
        assert!(check(bytes).is_valid());
    }
}

#[test]
fn the_command_prints_a_row_and_the_fault_and_fails() {
    let damaged = sample("sylver-finite").replace("8+", "7+");
    let ran = run_with_input(&["verify", "-", "--format", "json"], damaged);
    let rows = ran.expect_error(1, "line 5, column 1: 7 is no move in {5,7}").rows();
    assert_eq!((&rows[0]["position"], &rows[0]["valid"]), (&"5 7".into(), &false.into()));
}

#[test]
fn roots_are_read_up_to_the_limits() {
    let sylver = |first: u32| format!("sylver\nposition {first} {}\noutcome N\ne", first + 1);
    let strip = |cells| {
        format!("domineering\nposition {}\nfirst right\noutcome right\nav", ".".repeat(cells))
    };
    for (body, is_valid) in
        [(sylver(4096), true), (sylver(4097), false), (strip(1024), true), (strip(1025), false)]
    {
        let verdict = check(sealed(&format!("lastmove certificate 1\ngame {body}\n")));
        assert_eq!(verdict.is_valid(), is_valid, "{:?}", verdict.fault);
    }
}

/// What the solvers say of the root of a valid certificate, unless that takes long.
fn true_outcome(text: &str) -> Option<String> {
    let field =
        |heading| text.lines().find_map(|line| line.trim().strip_prefix(heading)).map(str::trim);
    let run = one_thread().with_timeout(Duration::from_secs(1));
    let outcome = match field("game")? {
        "sylver" => {
            let position = field("position")?.parse().ok()?;
            sylver::solve(&position, &Default::default(), &run).unwrap().outcome.to_string()
        }
        "domineering" => {
            let board = field("position")?.parse().ok()?;
            let solved = domineering::solve(&board, &Default::default(), &run).unwrap();
            match field("first")?.parse() {
                Ok(first) => solved.winner(first)?.to_string(),
                Err(_) => solved.outcome().to_string(),
            }
        }
        _ => {
            let numbers = |line: &str| -> Vec<usize> {
                line.split([' ', '-']).flat_map(str::parse).collect()
            };
            let ends = numbers(field("arcs").or(field("edges"))?);
            let edges = ends.chunks(2).map(|ends| (ends[0], ends[1]));
            let vertices = field("vertices")?.split(' ').count();
            let graph = match field("arcs") {
                Some(_) => Graph::directed(vertices, edges),
                None => Graph::undirected(vertices, edges),
            };
            let rule = if field("rule")? == "edge" { Rule::Edge } else { Rule::Vertex };
            let options = geography::SolveOptions::new(rule);
            let winners = geography::solve(&graph.unwrap(), &options, &run).unwrap().winners;
            numbers(field("starts")?).iter().map(|&start| winners[start].name()).collect()
        }
    };
    (!outcome.contains("unknown")).then_some(outcome)
}

/// What a mutation may put in, between the bars.
const PIECES: &str = "| |\n|+|=|-|e|0|1|2|3|4|5|7|9|.|#|a|s|p|v|o|N|P|é|4294967295|99999999999|\
    bound |kernel |matching |barrier |hutchings|quiet-end |periodicity |shapes |arcs|vertex|right|round ";

proptest! {
    #![proptest_config(common::seeded(3000))]

    #[test]
    fn no_mutation_panics_or_proves_what_is_false(
        (name, _) in prop::sample::select(&SAMPLES[1..]),
        edits in prop::collection::vec((any::<bool>(), any::<usize>(), 0..3usize, any::<usize>()), 1..3),
    ) {
        let pieces: Vec<&str> = PIECES.split('|').collect();
        let mut bytes = sample(name).into_bytes();
        bytes.truncate(bytes.len() - "end 0123456789abcdef\n".len());
        for (is_near_root, place, length, piece) in edits {
            let start = 23 + place % (bytes.len().min(if is_near_root { 130 } else { usize::MAX }) - 25);
            bytes.splice(start..start + length, pieces[piece % pieces.len()].bytes());
        }
        let text = sealed(&String::from_utf8_lossy(&bytes));
        let mut patience = 0..20_000;
        let limits = |_| patience.next().map(drop).ok_or(Halt::Timeout);
        match verify::check(Lines::new(text.as_bytes(), "proof"), limits) {
            Ok(verdict) if verdict.is_valid() => {
                let truth = true_outcome(&text);
                prop_assert!(truth.is_none() || truth == verdict.outcome, "{text}");
            }
            Ok(verdict) => prop_assert!(verdict.fault.unwrap().to_string().starts_with("proof, line")),
            Err(error) => prop_assert!(matches!(error, Error::Halted(_)), "{error}"),
        }
    }
}
