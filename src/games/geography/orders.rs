//! Move orders for geography, and the study of their costs in the edge game.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{ConnectedGraphs, Geography, Graph, Position, Rule, SmallGraph, Step};
use crate::bits::{Bits, Words};
use crate::census::Plan;
use crate::game::Game;
use crate::report::{Cell, Row, Sink};
use crate::run::Run;
use crate::search::{Feature, Measurable, NamedOrder, Translates};
use crate::study::{Findings, Layer, Measurement, Root, Study, Subjects};
use crate::{Error, Result};

/// The widest set of used edges that an order reads.
type Widest = Words<64>;

/// The cheapest order found. It is lazy.
const BEST: &str = "failures + degree - killer";

/// Rules that are played on a graph, whether they borrow it or own it.
trait OnGraph<B: Bits>: Game<Position = Position<B>, Move = Step> + Sized {
    fn graph(&self) -> &Graph;

    fn graph_features() -> Vec<Feature<Self>> {
        vec![
            Feature::<Self>::of_move(
                "vertex",
                "the place of the vertex reached, from 0",
                |_, step| step.to() as i64,
            ),
            Feature::<Self>::of_move("degree", "its degree in the whole graph", |choice, step| {
                choice.game().graph().steps(step.to()).len() as i64
            }),
            Feature::<Self>::of_position(
                "token",
                "the place of the vertex that holds the token",
                |choice| choice.position().token() as i64,
            ),
            Feature::<Self>::of_position(
                "edges",
                "the number of edges in the whole graph",
                |choice| choice.game().graph().edge_count() as i64,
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
        ]
    }

    fn graph_orders() -> Vec<NamedOrder<Self>> {
        NamedOrder::standard().into_iter().chain([NamedOrder::written("best", BEST)]).collect()
    }

    /// The token's vertex, and those that it can walk to.
    fn reachable(&self, position: &Position<B>) -> Vec<usize> {
        let (mut reached, mut done) = (vec![position.token()], 0);
        while let Some(&vertex) = reached.get(done) {
            done += 1;
            for step in self.moves(&Position::new(vertex as u32, position.used())) {
                if !reached.contains(&step.to()) {
                    reached.push(step.to());
                }
            }
        }
        reached
    }
}

impl<B: Bits> OnGraph<B> for Geography<'_, B> {
    fn graph(&self) -> &Graph {
        self.graph()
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
}

/// The rules with a graph of their own, since an order in the fast search may borrow nothing.
pub(super) struct Owned<B> {
    graph: Graph,
    rule: Rule,
    width: PhantomData<B>,
}

impl<B> Owned<B> {
    pub(super) fn new(graph: &Graph, rule: Rule) -> Self {
        Self { graph: graph.clone(), rule, width: PhantomData }
    }
}

impl<B: Bits> Game for Owned<B> {
    type Position = Position<B>;
    type Move = Step;

    fn moves(&self, position: &Position<B>) -> impl Iterator<Item = Step> {
        self.graph
            .steps(position.token())
            .iter()
            .copied()
            .filter(|&step| !position.has_used(self.rule.item(step)))
    }

    fn play(&self, position: &Position<B>, step: Step) -> Position<B> {
        Position::new(step.to() as u32, position.used().with(self.rule.item(step) as u32))
    }
}

impl<B: Bits> OnGraph<B> for Owned<B> {
    fn graph(&self) -> &Graph {
        &self.graph
    }
}

impl<B: Bits> Measurable for Owned<B> {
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

impl<B: Bits, K: Game<Position = Position<B>, Move = Step>> Translates<K> for Owned<B> {
    fn position(&self, _: &K, position: &Position<B>) -> Option<Position<B>> {
        Some(*position)
    }

    fn translate(&self, _: &K, step: Step) -> Step {
        step
    }
}

/// Measures what move orders cost in the edge game, from every start of `graphs`, and writes the
/// study's rows to `sink`.
///
/// The size of a start is its graph's number of edges. A graph of more than 4,096 goes to [`Sink::reject`].
///
/// # Errors
///
/// As for [`Study::compare`], and if the plan's checkpoint cannot be used.
pub fn measure_orders(
    graphs: impl Iterator<Item = Result<Graph>> + Send,
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    let starts = graphs.flat_map(|graph| {
        let (graph, error) = graph
            .and_then(Graph::measurable)
            .map_or_else(|error| (None, Some(error)), |graph| (Some(graph), None));
        graph.into_iter().flat_map(Start::all).map(Ok).chain(error.map(Err))
    });
    survey(&mut Layer::only(starts), study, plan, run, sink)
}

/// Like [`measure_orders`], for a whole family. Its checkpoint also serves for a larger one.
///
/// # Errors
///
/// As for [`measure_orders`] and [`ConnectedGraphs::generate`].
pub fn measure_connected(
    family: &ConnectedGraphs,
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    let graphs = family.generate(run)?;
    let counts = |graph: &SmallGraph| (graph.vertex_count(), graph.edge_count());
    let mut layers = graphs.chunk_by(|one, next| counts(one) == counts(next)).map(|graphs| {
        let (vertices, edges) = counts(&graphs[0]);
        let starts = graphs.iter().flat_map(|graph| Start::all(graph.to_graph()));
        Layer::counted(
            format!("{vertices} vertices, {edges} edges"),
            vertices * graphs.len(),
            starts,
        )
    });
    survey(&mut layers, study, plan, run, sink)
}

fn survey(
    layers: &mut (dyn Iterator<Item = Layer<Start>> + Send),
    study: &Study,
    plan: &Plan,
    run: &Run,
    sink: &mut (dyn Sink + Send),
) -> Result<Findings> {
    let measure = |starts: Vec<Start>| {
        let by_graph = starts.chunk_by(|one, next| Arc::ptr_eq(&one.graph, &next.graph));
        let measured = by_graph.map(|starts| match starts[0].graph.0.edge_count() {
            ..=64 => measure::<u64>(starts, study, run),
            65..=256 => measure::<Words<4>>(starts, study, run),
            _ => measure::<Widest>(starts, study, run),
        });
        Ok(measured.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    };
    let orders = study.order_names::<Geography<u64>>()?;
    study.survey(Subjects { game: "geography", orders, layers, measure: &measure }, plan, run, sink)
}

struct Start {
    /// The graph, and its text if that is short.
    graph: Arc<(Graph, Option<String>)>,
    vertex: usize,
}

impl Start {
    fn all(graph: Graph) -> impl Iterator<Item = Self> {
        let name = graph.short_text();
        let graph = Arc::new((graph, name));
        (0..graph.0.vertex_count()).map(move |vertex| Self { graph: Arc::clone(&graph), vertex })
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let graph = &self.graph.0;
        write!(
            f,
            "{:?} {} {}",
            Vec::from_iter(graph.edges()),
            graph.is_directed(),
            graph.label(self.vertex)
        )
    }
}

/// Measures some starts of one graph.
fn measure<B: Bits>(starts: &[Start], study: &Study, run: &Run) -> Result<Vec<Measurement>> {
    let (graph, name) = &*starts[0].graph;
    let game = Geography::<B>::new(graph, Rule::Edge)?;
    let root = |&Start { vertex, .. }| Root {
        position: game.start(vertex),
        fields: Row::new()
            .with("graph", name.as_ref())
            .with("start", Cell::label(graph.label(vertex))),
        size: graph.edge_count() as u32,
    };
    Measurement::of_each(&game, starts.iter().map(root), &[], study, run)
}

impl Graph {
    /// The graph, if it is small enough for move orders.
    fn measurable(self) -> Result<Self> {
        match self.edge_count() {
            edges if edges <= Widest::CAPACITY as usize => Ok(self),
            edges => Err(Error::input(format!(
                "the graph has {edges} edges, past the limit of 4,096 for move orders"
            ))),
        }
    }
}
