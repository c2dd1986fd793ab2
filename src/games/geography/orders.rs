//! Move orders for geography, and the study of their costs in the edge game.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::replies::{COUNTS, Replies, SOLVERS_OWN};
use super::{
    ConnectedGraphs, Geography, Graph, MAX_SEARCHED_EDGES, Position, Question, Rule, SmallGraph,
    Step, kinds,
};
use crate::bits::{Bits, Words, resized};
use crate::census::{Plan, shares};
use crate::game::Game;
use crate::report::{Cell, Fields, Kind, Row, Sink};
use crate::run::Run;
use crate::search::order::{MoveList, SOLVER};
use crate::search::{
    Choice, FastSearch, Feature, Measurable, MoveOrder, NamedOrder, SolverOrder, Translates,
};
use crate::solve::time_solve;
use crate::study::{Findings, Group, Measurement, Naming, Root, Start, Studied, Study};
use crate::{Error, Result};

/// The widest set of what play has used up, with room for the token in a key.
pub(super) type Widest = Words<{ MAX_SEARCHED_EDGES / 64 + 1 }>;

/// The cheapest order found. It is lazy.
const BEST: &str = "failures + degree - killer";

/// Rules that are played on a graph, whether they borrow it or own it.
pub(super) trait OnGraph<B: Bits>:
    Game<Position = Position<B>, Move: Into<Step>> + Sized
{
    fn rules(&self) -> Geography<'_, B>;

    /// The feature at this place among the [`COUNTS`].
    fn count_of_replies<const PLACE: usize>() -> Feature<Self> {
        let (name, about) = COUNTS[PLACE];
        Feature::<Self>::of_child(name, about, |choice, child| {
            Replies::of(&choice.game().rules(), child).count(PLACE)
        })
    }

    fn graph_features() -> Vec<Feature<Self>> {
        vec![
            Feature::<Self>::of_move(
                "vertex",
                "the place of the vertex reached, from 0",
                |_, mv| mv.into().to() as i64,
            ),
            Feature::<Self>::of_move("degree", "its degree in the whole graph", |choice, mv| {
                choice.game().rules().graph().steps(mv.into().to()).len() as i64
            }),
            Feature::<Self>::of_position(
                "token",
                "the place of the vertex that holds the token",
                |choice| choice.position().token() as i64,
            ),
            Feature::<Self>::of_position(
                "edges",
                "the number of edges in the whole graph",
                |choice| choice.game().rules().graph().edge_count() as i64,
            ),
            Feature::<Self>::of_child(
                "reachable",
                "how many other vertices are then within reach",
                |choice, child| choice.game().reachable(child).len() as i64 - 1,
            ),
            Feature::<Self>::of_child(
                "bridge",
                "1 if the token can then never come back",
                |choice, child| {
                    (!choice.game().reachable(child).contains(&choice.position().token())).into()
                },
            ),
            Self::count_of_replies::<0>(),
            Self::count_of_replies::<1>(),
            Self::count_of_replies::<2>(),
            Self::count_of_replies::<3>(),
            Self::count_of_replies::<4>(),
            Self::count_of_replies::<5>(),
        ]
    }

    fn graph_orders() -> Vec<NamedOrder<Self>> {
        let written = [NamedOrder::written("best", BEST), NamedOrder::written(SOLVER, SOLVERS_OWN)];
        NamedOrder::standard().into_iter().chain(written).collect()
    }

    /// The token's vertex, and those that it can walk to.
    fn reachable(&self, position: &Position<B>) -> Vec<usize> {
        let (rules, mut reached, mut done) = (self.rules(), vec![position.token()], 0);
        while let Some(&vertex) = reached.get(done) {
            done += 1;
            for step in rules.open_steps(position, vertex) {
                if !reached.contains(&step.to()) {
                    reached.push(step.to());
                }
            }
        }
        reached
    }
}

impl<B: Bits> OnGraph<B> for Geography<'_, B> {
    fn rules(&self) -> Geography<'_, B> {
        *self
    }
}

impl<B: Bits> Measurable for Geography<'_, B> {
    fn move_number(&self, step: Step) -> usize {
        step.to()
    }

    fn move_name(&self, step: Step) -> String {
        self.graph().label(step.to()).into_owned()
    }

    fn features() -> Vec<Feature<Self>> {
        Self::graph_features()
    }

    fn orders() -> Vec<NamedOrder<Self>> {
        Self::graph_orders()
    }

    fn fast_search() -> Option<FastSearch<Self>> {
        Some(FastSearch::<Self>::by(|game, root, order, run| {
            let (graph, rule) = (game.graph(), game.rule());
            let is_left = |edge, (a, b)| match rule {
                Rule::Edge => !root.has_used(edge),
                Rule::Vertex => {
                    [a, b].iter().all(|&end| end == root.token() || !root.has_used(end))
                }
            };
            let left = graph.keeping_edges(is_left);
            let start = Some(left.label(root.token()).into_owned());
            time_solve(&left, Question { rule, start }, order, run)
        }))
    }
}

/// The rules with a graph of their own, since an order in the fast search may borrow nothing.
#[derive(Clone, Debug)]
pub struct OwnedGeography<B> {
    graph: Arc<Graph>,
    rule: Rule,
    width: PhantomData<B>,
}

impl<B: Bits> OwnedGeography<B> {
    pub(super) fn new(graph: &Graph, rule: Rule) -> Self {
        Self { graph: Arc::new(graph.clone()), rule, width: PhantomData }
    }

    /// The same rules on sets of type `B`, if the graph fits.
    fn of(OwnedGeography { graph, rule, .. }: &OwnedGeography<Widest>) -> Result<Self> {
        Geography::<B>::new(graph, *rule)?;
        Ok(Self { graph: Arc::clone(graph), rule: *rule, width: PhantomData })
    }
}

impl<B: Bits> Game for OwnedGeography<B> {
    type Position = Position<B>;
    type Move = Step;

    fn moves(&self, position: &Position<B>) -> impl Iterator<Item = Step> {
        self.rules().open_steps(position, position.token())
    }

    fn play(&self, position: &Position<B>, step: Step) -> Position<B> {
        self.rules().play(position, step)
    }
}

impl<B: Bits> OnGraph<B> for OwnedGeography<B> {
    fn rules(&self) -> Geography<'_, B> {
        Geography::new(&self.graph, self.rule).expect("the graph fits")
    }
}

impl<B: Bits> Measurable for OwnedGeography<B> {
    fn move_number(&self, step: Step) -> usize {
        step.to()
    }

    fn features() -> Vec<Feature<Self>> {
        Self::graph_features()
    }

    fn orders() -> Vec<NamedOrder<Self>> {
        Self::graph_orders()
    }
}

impl<B: Bits, C: Bits, K: Game<Position = Position<C>, Move: Into<Step>>> Translates<K>
    for OwnedGeography<B>
{
    fn position(&self, _: &K, position: &Position<C>) -> Option<Position<B>> {
        Some(Position::new(position.token() as u32, resized(position.used())?))
    }

    fn translate(&self, _: &K, mv: K::Move) -> Step {
        mv.into()
    }
}

impl<B: Bits> Geography<'_, B> {
    /// An order of your own for [`solve`](crate::solve::solve), which then refuses to search a part
    /// that does not fit in `B`. The order sees each part that needs a search as a graph of its own.
    pub fn solver_order(
        order: impl for<'g> MoveOrder<Geography<'g, B>> + Clone + Send + Sync + 'static,
    ) -> SolverOrder<OwnedGeography<Widest>> {
        SolverOrder::new(OnBorrowedGraph(order)).widened(OwnedGeography::<B>::of)
    }
}

#[derive(Clone)]
struct OnBorrowedGraph<O>(O);

impl<B: Bits, O: for<'g> MoveOrder<Geography<'g, B>>> MoveOrder<OwnedGeography<B>>
    for OnBorrowedGraph<O>
{
    fn sort(&mut self, choice: &mut Choice<OwnedGeography<B>>) {
        let rules = choice.game().rules();
        self.0.sort(&mut choice.under(&rules));
    }

    fn learn(&mut self, choice: &Choice<OwnedGeography<B>>, step: Step, cut_off: bool) {
        let (rules, mut list) = (choice.game().rules(), MoveList::default());
        list.refill(choice.moves().iter().copied());
        let (position, ply, previous) = (choice.position(), choice.ply(), choice.previous());
        self.0.learn(&Choice::new(&rules, position, ply, previous, &mut list), step, cut_off);
    }
}

/// Measures what move orders cost in the edge game, from every start of `graphs`, and writes the
/// study's rows to `sink`.
///
/// The size of a start is its graph's number of edges. A graph of more than 4,096 goes to [`Sink::reject`].
///
/// # Errors
/// As for [`Study::compare`], and if the plan's checkpoint cannot be used.
pub fn measure_orders(
    graphs: impl Iterator<Item = Result<Graph>> + Send,
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    study.of_positions(graphs, plan, run, sink)
}

/// Like [`measure_orders`], for a whole family. Its checkpoint also serves for a larger one.
///
/// # Errors
/// As for [`measure_orders`] and [`ConnectedGraphs::generate`].
pub fn measure_connected(
    family: &ConnectedGraphs,
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    /// About the factor by which each edge makes a start dearer.
    const WORK_GROWTH: f64 = 1.6;

    let graphs = family.generate(run)?;
    let counts = |graph: &SmallGraph| (graph.vertex_count(), graph.edge_count());
    let sizes = graphs.chunk_by(|one, next| counts(one) == counts(next));
    let work = |graphs: &[SmallGraph]| {
        graphs.len() as f64 * WORK_GROWTH.powi(graphs[0].edge_count() as i32)
    };
    let mut groups = sizes.clone().zip(shares(sizes.map(work))).map(|(graphs, share)| {
        let (vertices, edges) = counts(&graphs[0]);
        let starts = graphs.iter().flat_map(|graph| Start::all(Ok(graph.to_graph())));
        let name = format!("{vertices} vertices, {edges} edges");
        Group { share, ..Group::counted(name, vertices * graphs.len(), starts) }
    });
    study.of_groups(&mut groups, plan, run, sink)
}

impl Studied for Graph {
    const GAME: &'static str = "geography";
    type Rules = Geography<'static, u64>;

    fn naming(run: &Run) -> Naming {
        let position = Fields::new().with(&["graph"], kinds::graph(run));
        let position = position.with(&["start"], Kind::label());
        Naming { title: Some("edge geography"), size: "edges", position, mv: Kind::label() }
    }

    fn starts(&self) -> Result<usize> {
        match self.edge_count() {
            ..=MAX_SEARCHED_EDGES => Ok(self.vertex_count()),
            edges => Err(Error::input(format!(
                "the graph has {edges} edges, past the limit of 4,096 for move orders"
            ))),
        }
    }

    fn identify(&self, start: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {} {}", Vec::from_iter(self.edges()), self.is_directed(), self.label(start))
    }

    fn measure(starts: &[Start<Self>], study: &Study, run: &Run) -> Result<Vec<Measurement>> {
        match starts[0].position.edge_count() {
            ..=64 => measure::<u64>(starts, study, run),
            65..=256 => measure::<Words<4>>(starts, study, run),
            _ => measure::<Widest>(starts, study, run),
        }
    }
}

fn measure<B: Bits>(starts: &[Start<Graph>], study: &Study, run: &Run) -> Result<Vec<Measurement>> {
    let graph = &*starts[0].position;
    let (game, name) = (Geography::<B>::new(graph, Rule::Edge)?, graph.short_text());
    let root = |&Start { index: vertex, .. }| Root {
        position: game.start(vertex),
        fields: Row::new()
            .with("graph", name.as_ref())
            .with("start", Cell::label(graph.label(vertex))),
        size: graph.edge_count() as u32,
    };
    Measurement::of_each(&game, starts.iter().map(root), &[], study, run)
}
