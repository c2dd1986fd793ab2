//! The fast search on random acyclic games that use every [`Step`], against backward induction.

use std::time::Duration;

use lastmove::Halt;
use lastmove::run::{Checkpoint, Run};
use lastmove::search::{Game, Knowledge, Node, Solver, Sorter, Step};
use lastmove::table::Layout;

use crate::common::Random;

/// Position `n` has moves to smaller positions, and a move is named by where it goes.
#[derive(Clone)]
struct Dag(Vec<Vec<u32>>);

impl Dag {
    fn random(seed: u64, size: u32, reach: u32) -> Self {
        let mut random = Random::new(seed);
        let mut moves = |from: u32| {
            let count = if from == 0 { 0 } else { 1 + random.below(7) };
            let mut moves: Vec<u32> = (0..count)
                .map(|_| from - 1 - random.below(from.min(reach).into()) as u32)
                .collect();
            moves.sort_unstable();
            moves.dedup();
            moves
        };
        Self((0..size).map(&mut moves).collect())
    }

    fn winning_moves(&self) -> Vec<Vec<u32>> {
        let mut winning: Vec<Vec<u32>> = Vec::new();
        for moves in &self.0 {
            winning.push(
                moves.iter().copied().filter(|&to| winning[to as usize].is_empty()).collect(),
            );
        }
        winning
    }
}

impl Game for Dag {
    type Position = u32;
    type Move = u32;

    fn moves(&self, &from: &u32) -> impl Iterator<Item = u32> {
        self.0[from as usize].iter().copied()
    }

    fn play(&self, _: &u32, to: u32) -> u32 {
        to
    }
}

impl Knowledge for Dag {
    type Key = u64;
    /// How many moves have been yielded or asked about.
    type Scratch = usize;
    type Learning = ();

    fn layout(&self) -> Layout {
        Layout::new(32)
    }

    fn key(&self, &position: &u32) -> u64 {
        position.into()
    }

    fn searches_per_thread(&self, _: u64) -> usize {
        1 + self.0.len() % 5
    }

    fn identity(&self) -> Option<String> {
        Some(format!("a game of {} positions", self.0.len()))
    }

    /// Some positions ask about each child in turn; the others yield batches of one to three.
    fn expand(&self, node: &mut Node<'_, Self>) -> Step<u32> {
        let done = if node.is_fresh() { 0 } else { *node.scratch };
        let (rest, style) = (&self.0[*node.position as usize][done..], *node.position as usize % 4);
        *node.scratch = done + style.max(1);
        match rest {
            _ if style == 0 && done > 0 && !node.answer() => Step::Won,
            [] if style == 0 => Step::Lost,
            &[to, ..] if style == 0 => Step::Ask(to),
            _ => {
                for &to in rest.iter().take(style) {
                    if style < 3 {
                        node.push(to, to);
                    } else if node.push_unless_lost(to, to) {
                        return Step::Won;
                    }
                }
                if rest.len() > style { Step::More } else { Step::Last }
            }
        }
    }
}

struct Backwards;

impl Sorter<Dag> for Backwards {
    fn sort(&mut self, _: &Dag, _: &u32, _: usize, _: Option<u32>, moves: &mut [u32]) {
        moves.reverse();
    }
}

#[test]
fn threads_turns_sorters_and_small_tables_find_the_true_winning_moves() {
    for seed in 0..24 {
        let dag = Dag::random(seed, 40_000 + seed as u32, [300, 3000][seed as usize % 2]);
        let expected = dag.winning_moves();
        let run = Run::new().with_threads([1, 2, 3, 16, 1, 32, 4][seed as usize % 7]);
        let mut solver =
            Solver::new(dag, &if seed % 3 == 0 { run.with_memory(1 << 20) } else { run });
        if seed % 5 == 0 {
            solver.sort_with(|| Box::new(Backwards));
        }
        for position in (0..40_000).rev().step_by(1999) {
            let expected = &expected[position as usize];
            let one = solver.winning_move(&position).unwrap();
            assert!(one.map_or(expected.is_empty(), |mv| expected.contains(&mv)), "seed {seed}");
            let all = solver.answer(&position, true);
            assert_eq!((&all.winning_moves, all.complete), (expected, true), "seed {seed}");
        }
    }
}

#[test]
fn a_deep_game_uses_the_budget_and_not_the_call_stack() {
    let chain = Dag((0..300_000).map(|from: u32| Vec::from_iter(from.checked_sub(1))).collect());
    assert_eq!(Solver::new(chain.clone(), &Run::new()).wins(&299_999), Ok(true));
    let halt = Solver::new(chain, &Run::new().with_memory(8 << 20)).wins(&299_999);
    assert!(matches!(halt, Err(Halt::Memory { .. })), "{halt:?}");
}

#[test]
fn a_stack_that_finds_no_room_costs_threads_and_then_the_table_but_not_the_answer() {
    for seed in 0..4 {
        // A wide game fills the table, and then a long chain needs the memory.
        let Dag(mut moves) = Dag::random(seed, 400_000, 30_000);
        moves.extend((400_000..412_000).map(|from| vec![from - 1]));
        let (expected, threads) = (Dag(moves.clone()).winning_moves(), 1 + seed as usize);
        let run = Run::new().with_threads(threads).with_memory(16 << 20);
        let mut solver = Solver::new(Dag(moves), &run);
        for position in (0..400_000).rev().step_by(3) {
            assert_eq!(solver.wins(&position), Ok(!expected[position as usize].is_empty()));
        }
        let (full_bytes, _others) =
            (solver.stats().table_bytes, run.reserve(run.available_bytes()));
        assert_eq!(solver.wins(&411_999), Ok(!expected[411_999].is_empty()), "seed {seed}");
        assert!(solver.stats().table_bytes < full_bytes, "seed {seed}");
    }
}

#[test]
fn a_search_within_an_allowance_goes_on_where_it_stopped() {
    let dag = Dag::random(1, 40_000, 3000);
    let wins = !dag.winning_moves()[39_999].is_empty();
    let mut solver = Solver::new(dag, &Run::new().with_threads(1));
    let answers: Vec<_> = (0..400).map(|_| solver.wins_within(&39_999, 500).unwrap()).collect();
    assert_eq!((answers[0], answers[399]), (None, Some(wins)));
}

#[test]
fn a_resumed_table_holds_true_entries_and_a_damaged_one_is_named() {
    let (dag, folder) = (Dag::random(1, 40_000, 3000), tempfile::tempdir().unwrap());
    let expected = dag.winning_moves();
    let open = |interval| {
        let checkpoint = Checkpoint::open(folder.path(), "test", interval).unwrap();
        Run::new().with_threads(1).with_checkpoint(checkpoint)
    };
    let first = Solver::new(dag.clone(), &open(Duration::ZERO)).wins(&39_999);
    for memory in [1 << 30, 1 << 18] {
        let mut solver = Solver::new(dag.clone(), &open(Duration::MAX).with_memory(memory));
        assert_eq!(solver.wins(&39_999), first);
        let known: Vec<_> =
            (0..40_000).filter_map(|at| Some((at, solver.look_up(&at)?.wins()))).collect();
        assert!(known.iter().all(|&(at, wins)| wins != expected[at as usize].is_empty()));
        assert!(
            memory < 1 << 30 || known.len() as u64 > 5 * solver.states(),
            "nothing was resumed"
        );
    }
    let files = std::fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path());
    let table = files.max().unwrap();
    let mut bytes = std::fs::read(&table).unwrap();
    bytes[200] ^= 1;
    std::fs::write(&table, &bytes).unwrap();
    let run = open(Duration::ZERO);
    assert_eq!(Solver::new(dag, &run).wins(&39_999), Err(Halt::Interrupted));
    assert!(run.check_checkpoint().unwrap_err().to_string().contains("damaged"));
    assert_eq!(std::fs::read(&table).unwrap(), bytes, "the damaged file was overwritten");
}
