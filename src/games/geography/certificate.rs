//! Certificates for geography.
//!
//! A lost position of the undirected vertex game gets a matching, and one of the undirected edge game
//! gets an even kernel if it is bipartite. Any other gets a reply to each move, from the solver.

use std::path::Path;

use super::kernel::{even_kernels, sides};
use super::knowledge::Searcher;
use super::shortcuts::{BIPARTITE, MATCHING};
use super::{Graph, Matching, Rule, Solution, SolveOptions, StartSolution, solve_from};
use crate::game::Outcome;
use crate::run::Run;
use crate::solve::certificate::{Listed, Text, contradiction, solver_run};
use crate::{Error, Result};

/// The most vertices of a graph whose kernels are sought by elimination, which takes cubic time.
const MOST_ELIMINATED: usize = 1 << 14;

/// The token, and the edges that it can still reach, ascending.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    token: usize,
    edges: Box<[u32]>,
}

struct Writer<'a> {
    graph: &'a Graph,
    options: &'a SolveOptions,
    run: &'a Run,
    /// For a graph that is small enough to be searched whole.
    searcher: Option<Searcher<'a>>,
    listed: Listed<Position>,
    waiting: Vec<Position>,
    text: &'a mut Text,
}

impl Solution {
    /// Writes a proof of who wins from every vertex of `graph`, for [`verify`](crate::verify).
    ///
    /// # Errors
    /// If a winner is unknown, a limit of `run` comes first, or the file cannot be written.
    pub fn write_certificate(
        &self,
        graph: &Graph,
        options: &SolveOptions,
        path: &Path,
        run: &Run,
    ) -> Result<()> {
        write(
            graph,
            &self.winners.iter().copied().enumerate().collect::<Vec<_>>(),
            options,
            path,
            run,
        )
    }
}

impl StartSolution {
    /// Writes a proof of who wins from the start, for [`verify`](crate::verify).
    ///
    /// # Errors
    /// If the winner is unknown, a limit of `run` comes first, or the file cannot be written.
    pub fn write_certificate(
        &self,
        graph: &Graph,
        options: &SolveOptions,
        path: &Path,
        run: &Run,
    ) -> Result<()> {
        write(graph, &[(self.start, self.outcome)], options, path, run)
    }
}

fn write(
    graph: &Graph,
    claims: &[(usize, Outcome)],
    options: &SolveOptions,
    path: &Path,
    run: &Run,
) -> Result<()> {
    if claims.is_empty() || claims.iter().any(|&(_, outcome)| outcome == Outcome::Unknown) {
        return Err(Error::input("there is no outcome to prove"));
    }
    let (solver_run, _memory) = solver_run(run, true);
    Text::write(path, "geography", run, |text| {
        text.line("rule", [options.rule])?;
        text.line("vertices", (0..graph.vertex_count()).map(|v| escaped(&graph.label(v))))?;
        let heading = if graph.is_directed() { "arcs" } else { "edges" };
        text.line(heading, graph.edges().map(|(a, b)| format!("{a}-{b}")))?;
        text.line("starts", claims.iter().map(|&(start, _)| start))?;
        text.line("outcome", [claims.iter().map(|claim| claim.1.name()).collect::<String>()])?;
        let searcher = Searcher::new(graph, options, &solver_run).ok();
        let (listed, waiting) = (Listed::new(run), Vec::new());
        Writer { graph, options, run: &solver_run, searcher, listed, waiting, text }.prove(claims)
    })
}

/// A label as one word, with all that is not visible, and `%` itself, in the manner of URLs.
fn escaped(label: &str) -> String {
    let escape = |character: char| match character {
        '!'..='$' | '&'..='~' => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => character.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
    };
    if label.is_empty() { "%".to_owned() } else { label.chars().map(escape).collect() }
}

impl Writer<'_> {
    fn prove(&mut self, claims: &[(usize, Outcome)]) -> Result<()> {
        let is_loop = |edge| matches!(self.graph.ends(edge), (a, b) if a == b);
        let is_playable = |edge| self.options.rule == Rule::Edge || !is_loop(edge);
        let playable: Vec<bool> = (0..self.graph.edge_count()).map(is_playable).collect();
        for &(start, outcome) in claims {
            let position = self.reached(start, |edge| playable[edge]);
            if outcome == Outcome::P {
                let is_new = self.list(position)?;
                self.text.lost(is_new);
            } else {
                self.write_won(&position)?;
            }
        }
        self.text.end_line()?;
        while let Some(position) = self.waiting.pop() {
            self.write_lost(&position)?;
            self.text.end_line()?;
        }
        Ok(())
    }

    /// The position with the token on `token` and the edges that are free.
    fn reached(&self, token: usize, is_free: impl Fn(usize) -> bool) -> Position {
        let mut is_seen = vec![false; self.graph.vertex_count()];
        let (mut edges, mut stack) = (Vec::new(), vec![token]);
        while let Some(vertex) = stack.pop() {
            if !std::mem::replace(&mut is_seen[vertex], true) {
                for step in self.graph.steps(vertex).iter().filter(|step| is_free(step.edge())) {
                    edges.push(step.edge() as u32);
                    stack.push(step.to());
                }
            }
        }
        edges.sort_unstable();
        edges.dedup();
        Position { token, edges: edges.into() }
    }

    fn play(&self, position: &Position, to: usize) -> Result<Position> {
        let mut steps = self.graph.steps(position.token).iter();
        let step = steps.find(|step| step.to() == to && position.has(step.edge()));
        let crossed = step.ok_or_else(contradiction)?.edge();
        let is_used = |edge| match self.options.rule {
            Rule::Edge => edge == crossed,
            Rule::Vertex => <[usize; 2]>::from(self.graph.ends(edge)).contains(&position.token),
        };
        Ok(self.reached(to, |edge| position.has(edge) && !is_used(edge)))
    }

    /// The graph of the edges that are left, on all the vertices.
    fn graph_of(&self, position: &Position) -> Graph {
        let ends =
            |&edge: &u32| <[usize; 2]>::from(self.graph.ends(edge as usize)).map(|v| v as u32);
        let edges = position.edges.iter().map(ends).collect();
        Graph::assemble(self.graph.is_directed(), self.graph.vertex_count(), edges)
    }

    fn list(&mut self, position: Position) -> Result<bool> {
        self.run.check()?;
        let is_new = self.listed.insert(position.clone());
        if is_new {
            self.listed.check(2 * size_of_val(&*position.edges))?;
            self.waiting.push(position);
        }
        Ok(is_new)
    }

    fn uses(&self, rule: Rule) -> bool {
        let shortcut = if rule == Rule::Vertex { MATCHING } else { BIPARTITE };
        self.options.rule == rule
            && !self.graph.is_directed()
            && self.options.shortcuts.allows(shortcut)
    }

    fn winning_move(&mut self, position: &Position) -> Result<Option<usize>> {
        if self.uses(Rule::Vertex) {
            return Ok(
                Matching::within(&self.graph_of(position), [], self.run)?.mate(position.token)
            );
        }
        let Some(searcher) = &mut self.searcher else {
            let solved =
                solve_from(&self.graph_of(position), position.token, self.options, self.run)?;
            let mv = solved.winning_moves.first().copied();
            return solved.effort.halt.map_or(Ok(mv), |halt| Err(halt.into()));
        };
        let mut is_free = vec![false; self.options.rule.items(self.graph)];
        for edge in position.edges.iter().map(|&edge| edge as usize) {
            let (a, b) = self.graph.ends(edge);
            match self.options.rule {
                Rule::Edge => is_free[edge] = true,
                Rule::Vertex => (is_free[a], is_free[b]) = (true, true),
            }
        }
        Ok(searcher.winning_move(position.token, &|item| !is_free[item])?.map(|step| step.to()))
    }

    fn write_won(&mut self, position: &Position) -> Result<()> {
        let to = self.winning_move(position)?.ok_or_else(contradiction)?;
        let is_new = self.list(self.play(position, to)?)?;
        self.text.reply(to as u32, is_new);
        Ok(())
    }

    fn write_lost(&mut self, position: &Position) -> Result<()> {
        if position.edges.is_empty() {
            return Ok(());
        }
        if self.uses(Rule::Vertex) {
            return self.write_matching(&self.graph_of(position), position.token);
        }
        if self.uses(Rule::Edge)
            && let Some(kernel) = kernel(&self.graph_of(position), position.token)
        {
            self.text.word("kernel");
            kernel.into_iter().for_each(|vertex| self.text.number(vertex as u32));
            return Ok(());
        }
        let steps = self.graph.steps(position.token).iter();
        let mut moves: Vec<usize> =
            steps.filter(|s| position.has(s.edge())).map(|s| s.to()).collect();
        moves.dedup();
        moves.into_iter().try_for_each(|to| self.write_won(&self.play(position, to)?))
    }

    /// The barrier is the set A of the Gallai–Edmonds decomposition.
    fn write_matching(&mut self, graph: &Graph, token: usize) -> Result<()> {
        let whole = Matching::within(graph, [], self.run)?;
        let missing_token = Matching::within(graph, [token], self.run)?;
        self.text.word("matching");
        for vertex in 0..graph.vertex_count() {
            if let Some(mate) = missing_token.mate(vertex).filter(|&mate| vertex < mate) {
                self.text.word(format!("{vertex}-{mate}"));
            }
        }
        self.text.word("barrier");
        for vertex in (0..graph.vertex_count()).filter(|&vertex| whole.is_essential(vertex)) {
            if graph.neighbours(vertex).any(|neighbour| !whole.is_essential(neighbour)) {
                self.text.number(vertex as u32);
            }
        }
        Ok(())
    }
}

impl Position {
    fn has(&self, edge: usize) -> bool {
        self.edges.binary_search(&(edge as u32)).is_ok()
    }
}

/// An even kernel that holds `token`, which is lost, if the graph is bipartite. `token` reaches every
/// edge.
fn kernel(graph: &Graph, token: usize) -> Option<Vec<usize>> {
    let [own, other] = sides(graph, token, &|_| true)?;
    if own.len() + other.len() == graph.edge_count() + 1 {
        return Some(kernel_of_tree(graph, token));
    }
    let kernels =
        (graph.vertex_count() <= MOST_ELIMINATED).then(|| even_kernels(graph, &own, &|_| true));
    kernels?.into_iter().find(|kernel| kernel.contains(&token))
}

/// The vertices where the loser stands, if the winner has one fixed reply to each move.
fn kernel_of_tree(tree: &Graph, root: usize) -> Vec<usize> {
    let children = |(vertex, parent)| tree.neighbours(vertex).filter(move |&child| child != parent);
    // Each vertex with its parent, the root first.
    let (mut order, mut done) = (vec![(root, root)], 0);
    while let Some(&(vertex, parent)) = order.get(done) {
        order.extend(children((vertex, parent)).map(|child| (child, vertex)));
        done += 1;
    }
    let mut replies = vec![None; tree.vertex_count()];
    for &(vertex, parent) in order[1..].iter().rev() {
        if replies[vertex].is_none() {
            replies[parent] = Some(vertex);
        }
    }
    let (mut kernel, mut stack) = (Vec::new(), vec![(root, root)]);
    while let Some(lost) = stack.pop() {
        kernel.push(lost.0);
        stack.extend(children(lost).filter_map(|won| Some((replies[won]?, won))));
    }
    kernel.sort_unstable();
    kernel
}
