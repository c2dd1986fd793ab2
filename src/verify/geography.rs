//! Geography, with even kernels and maximum matchings.

use std::collections::{BTreeMap, BTreeSet};

use super::listed::Identity;
use super::proof::{Proof, Rules};
use super::reader::Reader;
use super::rounds::Header;
use super::words::{Words, number, quoted};
use super::{ExactPosition, ensure};
use crate::{Error, Result};

/// How many edges a message or a row spells out.
const SHOWN_EDGES: usize = 100;

/// The token, and the part of the graph that it can still reach.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Position {
    token: usize,
    /// Ascending. An undirected edge that is no loop stands here once in each direction.
    arcs: Vec<(usize, usize)>,
}

/// The vertex at the head of each of `arcs` that leaves `tail`, ascending.
fn heads(arcs: &[(usize, usize)], tail: usize) -> impl Iterator<Item = usize> {
    let from = arcs.partition_point(|arc| arc.0 < tail);
    arcs[from..].iter().take_while(move |arc| arc.0 == tail).map(|arc| arc.1)
}

/// Adds to `seen` all that `from` reaches without passing through it. Returns how many those are.
fn explore(arcs: &[(usize, usize)], from: usize, seen: &mut BTreeSet<usize>) -> usize {
    let (before, mut stack) = (seen.len(), vec![from]);
    while let Some(vertex) = stack.pop() {
        if seen.insert(vertex) {
            stack.extend(heads(arcs, vertex));
        }
    }
    seen.len() - before
}

impl Position {
    fn new(token: usize, mut arcs: Vec<(usize, usize)>) -> Self {
        let mut reached = BTreeSet::new();
        explore(&arcs, token, &mut reached);
        arcs.retain(|arc| reached.contains(&arc.0));
        arcs.shrink_to_fit();
        Self { token, arcs }
    }

    /// The second player wins by always moving back into the kernel.
    fn check_kernel(&self, words: &mut Words) -> Result<()> {
        let kernel: BTreeSet<usize> = words.numbers()?.into_iter().collect();
        ensure(kernel.contains(&self.token), || "the kernel lacks the token")?;
        let mut edges_in: BTreeMap<usize, usize> = BTreeMap::new();
        for &(a, b) in self.arcs.iter().filter(|arc| kernel.contains(&arc.0)) {
            ensure(!kernel.contains(&b), || format!("the edge {a}-{b} lies inside the kernel"))?;
            *edges_in.entry(b).or_default() += 1;
        }
        edges_in.iter().try_for_each(|(vertex, edges)| {
            ensure(edges % 2 == 0, || format!("{vertex} has {edges} edges into the kernel"))
        })
    }

    /// The second player wins by moving along a maximum matching that misses the token. It is
    /// maximum if it misses only as many vertices as the barrier forces it to (Tutte and Berge).
    fn check_matching(&self, words: &mut Words) -> Result<()> {
        let mut matched = BTreeSet::new();
        while !words.take("barrier") {
            let (a, b) = pair(words.word()?)?;
            ensure(self.arcs.binary_search(&(a, b)).is_ok(), || format!("{a}-{b} is no edge"))?;
            ensure(matched.insert(a) && matched.insert(b), || format!("{a}-{b} is not disjoint"))?;
        }
        ensure(!matched.contains(&self.token), || "the matching covers the token")?;
        let vertices: BTreeSet<usize> = self.arcs.iter().map(|a| a.0).chain([self.token]).collect();
        let mut seen: BTreeSet<usize> = words.numbers()?.into_iter().collect();
        let barrier = seen.len();
        let odd_parts = vertices.iter().filter(|&&v| explore(&self.arcs, v, &mut seen) % 2 == 1);
        ensure(
            odd_parts.count() == barrier + vertices.len() - matched.len(),
            || "the barrier does not show the matching to be maximum",
        )
    }
}

fn pair(word: &str) -> Result<(usize, usize)> {
    let ends = word.split_once('-');
    let (a, b) = ends.ok_or_else(|| Error::input(format!("{} is no edge", quoted(word))))?;
    Ok((number(a)?, number(b)?))
}

/// One graph under one rule, from some starts.
pub(super) struct Geography {
    uses_vertices: bool,
    is_directed: bool,
    arcs: Vec<(usize, usize)>,
    starts: Vec<usize>,
}

impl Geography {
    pub(super) fn read_root(reader: &mut Reader) -> Result<Header<Self>> {
        reader.heading("rule")?;
        let rule = reader.word()?.to_owned();
        ensure(rule == "edge" || rule == "vertex", || "the rule must be `edge` or `vertex`")?;
        let uses_vertices = rule == "vertex";

        reader.heading("vertices")?;
        let mut names = Vec::new();
        while reader.has_word() {
            names.push(reader.word()?.to_owned());
            reader.hold(64)?;
        }
        let known =
            |vertex: usize| ensure(vertex < names.len(), || format!("{vertex} is no vertex"));

        reader.next_line()?;
        let is_directed = reader.take("arcs");
        ensure(is_directed || reader.take("edges"), || "expected `edges` or `arcs`")?;
        let (mut edges, mut arcs) = (Vec::new(), Vec::new());
        while reader.has_word() {
            let (a, b) = pair(reader.word()?)?;
            known(a.max(b))?;
            edges.push((a, b));
            arcs.extend((a != b || !uses_vertices).then_some((a, b)));
            arcs.extend((a != b && !is_directed).then_some((b, a)));
            reader.hold(128)?;
        }
        arcs.sort_unstable();

        reader.heading("starts")?;
        let starts = reader.numbers()?;
        starts.iter().try_for_each(|&start| known(start))?;
        let from = if starts.len() > 1 && starts.iter().copied().eq(0..names.len()) {
            "every vertex".to_owned()
        } else {
            starts.iter().map(|&start| &*names[start]).collect::<Vec<_>>().join(" ")
        };
        let root = ExactPosition::graph(&rule, &names, is_directed, edges, &starts);
        let game = Self { uses_vertices, is_directed, arcs, starts };
        let edges = game.show_edges(&game.arcs, |vertex| names[vertex].clone());
        Ok((game, format!("{rule} rule from {from} on {edges}"), root))
    }

    fn show_edges(&self, arcs: &[(usize, usize)], name: impl Fn(usize) -> String) -> String {
        let sign = if self.is_directed { '>' } else { '-' };
        let mut edges = arcs.iter().filter(|(a, b)| self.is_directed || a <= b);
        let first = edges.by_ref().take(SHOWN_EDGES);
        let shown: Vec<_> = first.map(|&(a, b)| format!("{}{sign}{}", name(a), name(b))).collect();
        match edges.count() {
            0 if shown.is_empty() => "no edges".to_owned(),
            0 => shown.join(" "),
            more => format!("{} and {more} more edges", shown.join(" ")),
        }
    }
}

impl Rules for Geography {
    type Position = Position;

    fn claims(&self, outcome: &str) -> Option<impl Iterator<Item = (Position, bool)>> {
        let letters = outcome.as_bytes();
        let fits = letters.len() == self.starts.len() && letters.iter().all(|l| b"NP".contains(l));
        let claim = |(&start, &letter)| (Position::new(start, self.arcs.clone()), letter == b'N');
        fits.then(|| self.starts.iter().zip(letters).map(claim))
    }

    fn play(&self, &Position { token, ref arcs }: &Position, to: usize) -> Option<Position> {
        let mut arcs = arcs.clone();
        arcs.remove(arcs.binary_search(&(token, to)).ok()?);
        if self.uses_vertices {
            arcs.retain(|&(a, b)| a != token && b != token);
        } else if !self.is_directed && to != token {
            arcs.remove(arcs.binary_search(&(to, token)).ok()?);
        }
        Some(Position::new(to, arcs))
    }

    fn check_lost(&self, position: &Position, proof: &mut Proof<Self>) -> Result<()> {
        if proof.words.take("kernel") {
            let applies = !self.uses_vertices && !self.is_directed;
            ensure(applies, || "a kernel needs the edge rule and no directions")?;
            return position.check_kernel(&mut proof.words);
        }
        if proof.words.take("matching") {
            let applies = self.uses_vertices && !self.is_directed;
            ensure(applies, || "a matching needs the vertex rule and no directions")?;
            return position.check_matching(&mut proof.words);
        }
        let neighbours: BTreeSet<usize> = heads(&position.arcs, position.token).collect();
        let mut moves = neighbours.into_iter().filter_map(|to| self.play(position, to));
        moves.try_for_each(|left| proof.check_won(&left).map(drop))
    }

    /// The token, and a bit for each of the root's edges. Of parallel ones the first count as left.
    fn identity(&self, position: &Position) -> Identity<Position> {
        let is_edge = |&&(a, b): &&(usize, usize)| self.is_directed || a <= b;
        let mut left = position.arcs.iter().filter(is_edge).peekable();
        let mut edges = self.arcs.iter().filter(is_edge);
        let code = edges.try_fold(position.token as u128 + 1, |code, edge| {
            Some(code.checked_mul(2)? + u128::from(left.next_if_eq(&edge).is_some()))
        });
        code.map_or_else(|| Identity::Whole(position.clone()), Identity::Packed)
    }

    fn heap_bytes(position: &Position) -> usize {
        size_of_val(&position.arcs[..])
    }

    fn show(&self, position: &Position) -> String {
        let edges = self.show_edges(&position.arcs, |vertex| vertex.to_string());
        format!("the token on {} with {edges}", position.token)
    }
}
