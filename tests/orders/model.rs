//! Every search under every kind of order, in every game, beside the plain cost model.

use std::collections::HashMap;

use lastmove::bits::{Backend, Words};
use lastmove::games::domineering::{Board, Cell, Domineering, Player};
use lastmove::games::geography::{Geography, Graph, Rule};
use lastmove::games::sylver::{Position, Sylver};
use lastmove::report::{self, Row};
use lastmove::run::Run;
use lastmove::search::{By, Game, Measurable, Root, Search, Study};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{PLANS, Plain, Plan};

/// States, then the costs of finishing, proving, deepening and the guided proof, then the depth.
fn plain_costs<G: Measurable>(game: &G, root: &G::Position, plan: Plan) -> [Option<f64>; 6] {
    let [mut finish, mut proof, mut deepening, mut guided] =
        [(); 4].map(|()| Plain::new(game, plan));
    guided.hints = Some(HashMap::new());
    let deepen = |search: &mut Plain<G>| (1..).step_by(2).find(|&depth| search.win(root, depth));
    let depth = finish.finish(root).then(|| deepen(&mut deepening)).flatten();
    if let Some(depth) = depth {
        assert!(proof.win(root, depth) && deepen(&mut guided) == Some(depth));
    }
    let [proof, deepening, guided] =
        [proof, deepening, guided].map(|search| depth.map(|_| search.cost as f64));
    [
        Some(finish.finished.len() as f64),
        Some(finish.cost as f64),
        proof,
        deepening,
        guided,
        depth.map(|depth| depth as f64),
    ]
}

fn measure<G: Measurable>(game: &G, root: &G::Position, study: &Study, run: &Run) -> Vec<Row> {
    let mut rows = Vec::new();
    study.compare(game, &[Root::new(root.clone(), "root", 0)], &[], run, &mut rows).unwrap();
    rows
}

fn agrees_with_the_plain_model<G: Measurable>(game: &G, root: &G::Position, name: &str) {
    let mut study = Study::default();
    study.orders = PLANS.map(|(order, _)| order.to_owned()).into();
    study.searches.push(Search::Guided);
    study.by = By::Position;
    let expected = PLANS.map(|(_, plan)| plain_costs(game, root, plan));
    for backend in Backend::available() {
        let rows = measure(game, root, &study, &Run::new().with_threads(1).with_backend(backend));
        let fields = ["states", "finish", "proof", "deepening", "guided", "depth"];
        let found: Vec<_> = rows
            .iter()
            .map(|row| fields.map(|field| row.get(field).and_then(report::Cell::number)))
            .collect();
        assert_eq!(found, expected, "{name} on {backend}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sylver_positions_cost_what_the_model_says(smallest in 2..8_u32, others in prop::collection::vec(5..24_u32, 0..4)) {
        let position = Position::new([smallest, smallest + 1].into_iter().chain(others)).unwrap();
        let game = Sylver::<Words<2>>::new();
        agrees_with_the_plain_model(&game, &game.start(&position).unwrap(), &position.to_string());
    }

    #[test]
    fn multigraphs_cost_what_the_model_says(edges in prop::collection::vec((0..6_usize, 0..6_usize), 0..13), directed: bool) {
        let graph = if directed { Graph::directed(6, edges) } else { Graph::undirected(6, edges) }.unwrap();
        let game = Geography::<u64>::new(&graph, Rule::Edge).unwrap();
        agrees_with_the_plain_model(&game, &game.start(0), &graph.to_string());
    }

    #[test]
    fn boards_cost_what_the_model_says(blocked in prop::collection::vec(0..16_usize, 0..6), first in 0..2_usize) {
        let cells = (0..16).filter(|cell| !blocked.contains(cell)).map(|cell| Cell::new(cell / 4, cell % 4));
        let board = Board::new(4, 4, cells).unwrap();
        let game = Domineering::<u64>::new(&board).unwrap();
        agrees_with_the_plain_model(&game, &game.start(Player::BOTH[first]), &board.to_string());
    }
}

/// A heap from which each player must take one counter.
struct Countdown;

impl Game for Countdown {
    type Position = u32;
    type Move = ();

    fn moves(&self, &heap: &u32) -> impl Iterator<Item = ()> {
        (heap > 0).then_some(()).into_iter()
    }

    fn play(&self, heap: &u32, (): ()) -> u32 {
        heap - 1
    }
}

impl Measurable for Countdown {
    fn move_number(&self, (): ()) -> usize {
        0
    }
}

#[test]
fn a_game_of_200_000_moves_does_not_overflow_the_stack() {
    let mut study = Study::default();
    study.orders = vec!["first".into(), "cheapest".into()];
    let rows = measure(&Countdown, &200_000, &study, &Run::new());
    assert_eq!(
        rows.iter().map(|row| row.get("finish")).collect::<Vec<_>>(),
        [Some(&200_000_u64.into()); 2]
    );
}
