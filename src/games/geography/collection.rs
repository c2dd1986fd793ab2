//! The graphs that a study covers, held in memory because it pools their starts.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{ConnectedGraphs, Graph, GraphReader, SmallGraph};
use crate::census::{Job, OWN_INPUT};
use crate::report::{Row, Sink};
use crate::run::{Reservation, Run};
use crate::{Error, Result};

/// The most edges, and the most vertices, of a graph in a study.
const MAX_SIZE: usize = 4096;

/// How many graphs make a unit of a study's work.
const UNIT_GRAPHS: usize = 256;

/// The least that a study of a family needs for each start, so that a hopeless one ends at once.
const LEAST_BYTES_PER_START: u64 = 128;

/// The graphs of a study: undirected, with at most 4,096 edges and 4,096 vertices each.
///
/// They may be disconnected, and have loops and parallel edges.
///
/// ```
/// use lastmove::games::geography::Collection;
/// use lastmove::run::Run;
///
/// let mut graphs = Collection::new(&Run::new());
/// graphs.push("Bw".parse()?)?;
/// graphs.push("E?ow".parse()?)?;
/// assert_eq!((graphs.graph_count(), graphs.start_count()), (2, 9));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Debug)]
pub struct Collection {
    pub(super) members: Vec<Member>,
    starts: usize,
    /// The family that the graphs are, unless others were added.
    family: Option<ConnectedGraphs>,
    memory: Reservation,
}

/// A graph of a collection.
#[derive(Debug)]
pub(super) struct Member {
    /// The starts of a collection are numbered graph by graph.
    pub(super) first_start: usize,
    stored: StoredGraph,
}

#[derive(Debug)]
enum StoredGraph {
    Small(SmallGraph),
    Whole(Box<Graph>),
}

impl Member {
    pub(super) fn graph(&self) -> Cow<'_, Graph> {
        match &self.stored {
            StoredGraph::Small(graph) => Cow::Owned(graph.to_graph()),
            StoredGraph::Whole(graph) => Cow::Borrowed(graph),
        }
    }

    pub(super) fn small(&self) -> Option<SmallGraph> {
        match &self.stored {
            StoredGraph::Small(graph) => Some(*graph),
            StoredGraph::Whole(graph) => SmallGraph::from_graph(graph),
        }
    }

    /// The numbers of its vertices and edges.
    pub(super) fn size(&self) -> (usize, usize) {
        match &self.stored {
            StoredGraph::Small(graph) => (graph.vertex_count(), graph.edge_count()),
            StoredGraph::Whole(graph) => (graph.vertex_count(), graph.edge_count()),
        }
    }
}

impl Collection {
    /// No graphs yet. Those that are added are charged to the run's memory.
    pub fn new(run: &Run) -> Self {
        Self { members: Vec::new(), starts: 0, family: None, memory: run.reservation() }
    }

    /// The graphs of a family.
    ///
    /// # Errors
    /// If the run is stopped, or its memory cannot hold a study of them.
    pub fn generate(family: &ConnectedGraphs, run: &Run) -> Result<Self> {
        let layers = family.layers().zip(family.layer_counts());
        let starts: u64 = layers.map(|((vertices, _), graphs)| vertices as u64 * graphs).sum();
        run.expect_room(LEAST_BYTES_PER_START * starts)?;
        let mut all = Self { family: Some(family.clone()), ..Self::new(run) };
        let graphs = family.generate(run)?;
        all.memory.make_room(&mut all.members, graphs.len())?;
        graphs.into_iter().try_for_each(|graph| all.store(StoredGraph::Small(graph)))?;
        Ok(all)
    }

    /// The graphs of a file. Each that is malformed, or that no study takes, is rejected to `sink`.
    ///
    /// # Errors
    /// If the file cannot be read, the run is stopped, or its memory cannot hold the graphs.
    pub fn read(reader: GraphReader, run: &Run, sink: &mut dyn Sink) -> Result<Self> {
        let mut all = Self::new(run);
        for placed in reader.placed() {
            run.check()?;
            let checked = placed.and_then(|placed| match check_for_study(&placed.graph) {
                Ok(()) => Ok(placed.graph),
                Err(error) => Err(placed.locate(error)),
            });
            match checked {
                Err(error @ Error::Input { .. }) => sink.reject(error)?,
                graph => all.push(graph?)?,
            }
        }
        Ok(all)
    }

    /// Adds a graph.
    ///
    /// # Errors
    /// If it is directed or too large, or the memory cannot hold it.
    pub fn push(&mut self, graph: Graph) -> Result<()> {
        check_for_study(&graph)?;
        self.family = None;
        match SmallGraph::from_graph(&graph) {
            Some(small) if graph.labels().is_empty() => self.store(StoredGraph::Small(small)),
            _ => {
                self.memory.grow(size_of::<Graph>() as u64 + graph.bytes())?;
                self.store(StoredGraph::Whole(Box::new(graph)))
            }
        }
    }

    /// The number of graphs.
    pub fn graph_count(&self) -> usize {
        self.members.len()
    }

    /// The number of their vertices, each of which is a start.
    pub fn start_count(&self) -> usize {
        self.starts
    }

    fn store(&mut self, stored: StoredGraph) -> Result<()> {
        self.memory.make_room(&mut self.members, 1)?;
        let member = Member { first_start: self.starts, stored };
        self.starts += member.size().0;
        self.members.push(member);
        Ok(())
    }

    /// The graphs in units of work.
    pub(super) fn units(&self) -> Vec<&[Member]> {
        self.members.chunks(UNIT_GRAPHS).collect()
    }

    /// The graph and the vertex of the start with this number.
    pub(super) fn start(&self, start: usize) -> (&Member, usize) {
        let member =
            &self.members[self.members.partition_point(|member| member.first_start <= start) - 1];
        (member, start - member.first_start)
    }

    /// Adds the flags that name the graphs to the command of `job`.
    pub(super) fn name_in(&self, job: Job) -> Job {
        match &self.family {
            Some(family) => family.name_in(job),
            None => job.words([OWN_INPUT]),
        }
    }

    /// What tells a job on these graphs from another in a checkpoint, and a name for its stages.
    ///
    /// A family's bounds go only into the stage, so that a folder can be resumed with larger ones.
    pub(super) fn identity(&self) -> (String, String) {
        if let Some(family) = &self.family {
            return ("connected graphs".to_owned(), family.to_string());
        }
        let mut checksum = Xxh3::new();
        for member in &self.members {
            checksum.update(format!("{}\n", member.graph()).as_bytes());
        }
        let job = format!("graphs with checksum {:016x}", checksum.digest());
        (job, format!("{} graphs", self.members.len()))
    }
}

pub(super) fn check_for_study(graph: &Graph) -> Result<()> {
    if graph.is_directed() {
        Err(Error::input("the studies take undirected graphs, and this one is directed"))
    } else if graph.edge_count().max(graph.vertex_count()) > MAX_SIZE {
        Err(Error::input("the graph is past the studies' limit of 4,096 edges and 4,096 vertices"))
    } else {
        Ok(())
    }
}

/// A start that a study singles out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NamedStart {
    /// The graph in graph6, or in sparse6 if it is large or not simple.
    pub graph6: String,
    /// The number of the first vertex.
    pub vertex: usize,
    /// The number of the graph's vertices.
    pub vertices: usize,
    /// The number of the graph's edges.
    pub edges: usize,
}

impl NamedStart {
    pub(super) fn new(graph: &Graph, vertex: usize) -> Self {
        let (vertices, edges) = (graph.vertex_count(), graph.edge_count());
        Self { graph6: graph.to_string(), vertex, vertices, edges }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.edges, self.vertices)
    }

    /// The fields `PREFIX_graph6` and `PREFIX_start`.
    pub(super) fn fields(prefix: &str, start: Option<&Self>) -> Row {
        Row::new()
            .with(format!("{prefix}_graph6"), start.map(|start| &start.graph6))
            .with(format!("{prefix}_start"), start.map(|start| start.vertex as u32))
    }
}
