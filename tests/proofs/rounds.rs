//! A long certificate comes in rounds, which any number of threads write and check.

use lastmove::games::geography::{self, Graph, Rule};
use lastmove::games::{domineering, sylver};
use lastmove::input::Lines;
use lastmove::run::Run;
use lastmove::verify::{self, Verdict};
use lastmove::{Error, Halt};

use crate::common::Random;
use crate::files::*;

fn on_many_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(16).build().unwrap().install(work)
}

/// The verdict of one thread, which that of many must equal.
#[track_caller]
fn verdict(text: &str) -> Verdict {
    let lines = Lines::new(text.as_bytes(), "proof");
    let (alone, shared) =
        (check(text), on_many_threads(|| verify::check_in_parallel(lines, |_| Ok(())).unwrap()));
    assert_eq!(format!("{alone:?}"), format!("{shared:?}"));
    alone
}

/// The index of the line that opens the largest round, and the size of that.
fn largest_round(text: &str) -> (usize, usize) {
    let size =
        |(index, line): (usize, &str)| Some((index, line.strip_prefix("round ")?.parse().ok()?));
    text.lines().enumerate().filter_map(size).max_by_key(|&(_, size)| size).unwrap_or_default()
}

#[track_caller]
fn assert_proves_in_rounds(text: &str, outcome: &str) {
    let found = verdict(text);
    assert_eq!((found.outcome.as_deref(), found.is_valid()), (Some(outcome), true), "{found:?}");
    assert!(text.starts_with("lastmove certificate 3\n") && largest_round(text).1 > 32);
}

#[test]
fn every_game_writes_rounds_on_any_number_of_threads() {
    let graph = Graph::undirected(10, (0..10).flat_map(|a| (0..a).map(move |b| (a, b))).skip(11));
    let graph = graph.unwrap();
    let rule = geography::SolveOptions::new(Rule::Edge);
    let solution = geography::solve(&graph, &rule, &one_thread()).unwrap();
    for run in [1, 16].map(|threads| Run::new().with_threads(threads)) {
        for position in ["13 16 140", "8 30 34 52"] {
            let solved = sylver::solve(&position.parse().unwrap(), &Default::default(), &run);
            assert_proves_in_rounds(&of_sylver(position, &run), solved.unwrap().outcome.name());
        }
        let mut options = domineering::SolveOptions::default();
        options.shortcuts = options.shortcuts.without("strips").unwrap();
        assert_proves_in_rounds(&of_domineering("6x7", options, &run), "L");
        let text = written(|path| solution.write_certificate(&graph, &rule, path, &run).unwrap());
        assert_proves_in_rounds(&text, &solution.letters());
    }
}

#[test]
fn the_sample_with_rounds_stays_valid() {
    assert_proves_in_rounds(&sample("sylver-rounds"), "N");
}

#[test]
fn a_fault_in_a_round_is_found_in_its_own_line() {
    let (text, mut random) = (sample("sylver-rounds"), Random::new(4));
    let (first, size) = largest_round(&text);
    for case in 0..24 {
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let index = first + 1 + random.below(size as u64) as usize;
        let (_, rest) = lines[index].split_once(' ').unwrap_or_default();
        lines[index] =
            if case % 2 == 0 { format!("{} e", lines[index]) } else { format!("1 {rest}") };
        match verdict(&sealed(&(lines.join("\n") + "\n"))).fault {
            Some(Error::Input { place, .. }) => assert_eq!(place.line, Some(index + 1)),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_position_that_no_line_of_its_round_lists_is_missed() {
    let text = sample("sylver-rounds");
    let start = text.match_indices('\n').nth(largest_round(&text).0).unwrap().0;
    for (offset, _) in text[start..].match_indices('+').take(8) {
        let mut damaged = text.clone();
        damaged.remove(start + offset);
        let fault = verdict(&sealed(&damaged)).fault.unwrap().to_string();
        assert!(fault.contains("is not among the lost positions"), "{fault}");
    }
}

#[test]
fn a_wrong_reply_is_blamed_and_not_the_words_that_it_puts_out_of_step() {
    let text = sample("sylver-rounds");
    let (first, size) = largest_round(&text);
    let mut blamed = 0;
    for index in first + 1..=first + size {
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let mut words: Vec<&str> = lines[index].split(' ').collect();
        let Some(word) = words.iter().position(|word| word.parse::<u32>().is_ok()) else {
            continue;
        };
        let column = 1 + words[..word].iter().map(|word| word.len() + 1).sum::<usize>();
        words[word] = "4";
        lines[index] = words.join(" ");
        if let Some(Error::Input { place, .. }) = check(sealed(&(lines.join("\n") + "\n"))).fault {
            assert_eq!((place.line, place.column), (Some(index + 1), Some(column)));
            blamed += 1;
        }
    }
    assert!(blamed > size / 2);
}

#[test]
fn a_limit_stops_the_threads_and_is_no_fault_of_the_proof() {
    let (text, mut most) = (sample("sylver-rounds"), 0);
    let within = |limits: &mut (dyn FnMut(u64) -> Result<(), Halt> + Send)| {
        on_many_threads(|| verify::check_in_parallel(Lines::new(text.as_bytes(), "proof"), limits))
    };
    let mut calls = 0;
    let whole = within(&mut |bytes| {
        (most, calls) = (most.max(bytes), calls + 1);
        Ok(())
    });
    assert!(most >= 40 * whole.unwrap().lost_positions);
    for patience in (1..20).map(|part| calls * part / 20) {
        let mut left = 0..patience;
        let stopped = within(&mut |_| left.next().map(drop).ok_or(Halt::Timeout));
        assert!(matches!(stopped, Err(Error::Halted(Halt::Timeout))), "{stopped:?}");
    }
}
