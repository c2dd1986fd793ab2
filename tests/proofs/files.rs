//! Certificates as text: how tests make them, change them and check them.

use std::path::Path;

use lastmove::games::{domineering, geography, sylver};
use lastmove::input::Lines;
use lastmove::run::Run;
use lastmove::verify::{self, Verdict};

use crate::common::{self, Random};

/// The certificates that the tests keep, each with what it proves. The first is by far the longest.
pub const SAMPLES: &[(&str, &str)] = &[
    ("sylver-shapes", "N"),
    ("sylver-finite", "N"),
    ("sylver-quiet-end", "P"),
    ("sylver-hutchings", "N"),
    ("sylver-periodicity", "P"),
    ("sylver-pairing", "N"),
    ("geography-edge", "PNNPPPP"),
    ("geography-vertex", "PPPNPP"),
    ("geography-directed", "P"),
    ("domineering-strips", "P"),
    ("domineering-areas", "left"),
    ("domineering-pieces", "right"),
];

/// The text that `write` leaves in a file.
pub fn written(write: impl FnOnce(&Path)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.cert");
    write(&path);
    std::fs::read_to_string(path).unwrap()
}

pub fn one_thread() -> Run {
    Run::new().with_threads(1)
}

pub fn of_sylver(position: &str, run: &Run) -> String {
    written(|path| {
        let mut options = sylver::SolveOptions::default();
        options.certificate = Some(path.into());
        let solution = sylver::solve(&position.parse().unwrap(), &options, run).unwrap();
        assert!(solution.is_certified, "sylver solve {position}: {solution:?}");
    })
}

pub fn of_domineering(board: &str, mut options: domineering::SolveOptions, run: &Run) -> String {
    written(|path| {
        options.certificate = Some(path.into());
        let solution = domineering::solve(&board.parse().unwrap(), &options, run).unwrap();
        assert!(solution.is_certified, "domineering solve '{board}': {solution:?}");
    })
}

pub fn of_geography(graph: &geography::Graph, options: &geography::SolveOptions) -> String {
    let solution = geography::solve(graph, options, &one_thread()).unwrap();
    written(|path| solution.write_certificate(graph, options, path, &one_thread()).unwrap())
}

/// The certificate that the tests keep under this name.
pub fn sample(name: &str) -> String {
    std::fs::read_to_string(common::data(&format!("certificates/{name}.cert"))).unwrap()
}

pub fn check(bytes: impl AsRef<[u8]>) -> Verdict {
    verify::check(Lines::new(bytes.as_ref(), "proof"), |_| Ok(())).unwrap()
}

/// The outcome that a certificate proves.
#[track_caller]
pub fn proved(text: &str) -> String {
    let verdict = check(text);
    if let Some(fault) = verdict.fault {
        panic!("{fault}\n{}", text.chars().take(2000).collect::<String>());
    }
    verdict.outcome.unwrap()
}

/// `text` with the right last line, so that only its reasoning can be at fault.
pub fn sealed(text: &str) -> String {
    let body =
        text.rsplit_once("end ").filter(|(_, end)| end.len() == 17).map_or(text, |cut| cut.0);
    format!("{body}end {:016x}\n", xxhash_rust::xxh3::xxh3_64(body.as_bytes()))
}

/// A grid of up to `side` rows and columns, about one cell in five blocked.
pub fn random_board(random: &mut Random, side: u64) -> String {
    let (rows, columns) = (1 + random.below(side), 1 + random.below(side));
    let mut row = |_| (0..columns).map(|_| if random.below(5) == 0 { '#' } else { '.' }).collect();
    (0..rows).map(&mut row).collect::<Vec<String>>().join("|")
}

/// A small graph that may have loops and parallel edges.
pub fn random_graph(random: &mut Random, is_directed: bool) -> geography::Graph {
    let vertices = 1 + random.below(8);
    let edges: Vec<_> = (0..random.below(2 * vertices + 1))
        .map(|_| (random.below(vertices) as usize, random.below(vertices) as usize))
        .collect();
    match is_directed {
        true => geography::Graph::directed(vertices as usize, edges).unwrap(),
        false => geography::Graph::undirected(vertices as usize, edges).unwrap(),
    }
}

/// Two to four numbers from 4 to `most`, each multiplied by `factor`.
pub fn random_generators(random: &mut Random, most: u64, factor: u64) -> sylver::Position {
    let count = 2 + random.below(3);
    sylver::Position::new((0..count).map(|_| (factor * (4 + random.below(most - 3))) as u32))
        .unwrap()
}
