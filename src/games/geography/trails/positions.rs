//! Every position that the edge game can reach from some starts, and the moves between them.

use super::lists::{Interner, Lists};
use crate::Halt;
use crate::games::geography::generator::small::{members, pair};
use crate::games::geography::generator::{Canoniser, SmallGraph};
use crate::games::geography::traversal::Traversal;
use crate::games::geography::{Graph, Step};
use crate::run::Run;

/// How many positions are expanded before their children are labelled together.
const POSITIONS_AT_ONCE: u32 = 256;

/// Positions, numbered from 0. Each is the token's vertex, and then the edges left as a set of bits.
#[derive(Debug)]
pub(crate) struct PositionGraph {
    keys: Interner,
    /// For each position, what each of its moves leaves.
    pub(crate) children: Lists,
    /// The position of each start, graph by graph.
    pub(crate) starts: Vec<u32>,
}

impl PositionGraph {
    fn new(run: &Run) -> Self {
        Self { keys: Interner::new(run), children: Lists::new(run), starts: Vec::new() }
    }

    pub(crate) fn token(&self, position: u32) -> usize {
        self.keys.lists()[position][0] as usize
    }

    /// Every move lowers this.
    pub(crate) fn edges_left(&self, position: u32) -> u32 {
        self.keys.lists()[position][1..].iter().map(|word| word.count_ones()).sum()
    }

    /// The positions from these starts of graphs that all have this many vertices. Each is kept
    /// under its canonical labelling, so that the graphs share their positions. Now and then
    /// `report` hears what share of the known positions is expanded.
    pub(crate) fn up_to_isomorphism(
        vertices: usize,
        graphs: &[SmallGraph],
        starts: &[usize],
        report: &mut dyn FnMut(f64),
        run: &Run,
    ) -> Result<Self, Halt> {
        let key = |token: usize, pairs: u64| [token as u32, pairs as u32, (pairs >> 32) as u32];
        let (mut all, mut canoniser) = (Self::new(run), Canoniser::new(run.backend()));
        for graphs in graphs.chunks(POSITIONS_AT_ONCE as usize) {
            run.check()?;
            let pairs: Vec<u64> = graphs.iter().map(|graph| graph.pairs()).collect();
            for form in canoniser.forms(vertices, &pairs) {
                for &start in starts {
                    all.starts.push(all.keys.intern(&key(form.label(start), form.pairs))?);
                }
            }
        }
        let (mut exits, mut rests, mut children) = (Vec::new(), Vec::new(), Vec::new());
        while all.children.len() < all.keys.lists().len() {
            run.check()?;
            let first = all.children.len();
            for position in
                first..all.keys.lists().len().min(first.saturating_add(POSITIONS_AT_ONCE))
            {
                let (token, words) = (all.token(position), &all.keys.lists()[position]);
                let pairs = u64::from(words[1]) | u64::from(words[2]) << 32;
                let neighbours = SmallGraph::new(vertices, pairs).adjacency()[token];
                exits.push(neighbours);
                rests.extend(members(neighbours).map(|to| pairs ^ pair(token, to)));
            }
            run.progress().add_states(exits.len() as u64);
            let mut forms = canoniser.forms(vertices, &rests).iter();
            for neighbours in exits.drain(..) {
                children.clear();
                for (to, form) in members(neighbours).zip(forms.by_ref()) {
                    children.push(all.keys.intern(&key(form.label(to), form.pairs))?);
                }
                all.children.push(&children)?;
            }
            rests.clear();
            report(f64::from(all.children.len()) / f64::from(all.keys.lists().len()));
        }
        Ok(all)
    }

    /// The positions of any graph, under its own labelling, less the edges out of the token's reach.
    pub(crate) fn of_graph(graph: &Graph, starts: &[usize], run: &Run) -> Result<Self, Halt> {
        let word_and_bit = |step: Step| (step.edge() / 32, 1 << (step.edge() % 32));
        let mut left = vec![u32::MAX; graph.edge_count().div_ceil(32)];
        let (mut key, mut traversal) = (vec![0; 1 + left.len()], Traversal::default());
        let mut number = |keys: &mut Interner, token: usize, left: &[u32]| {
            key.fill(0);
            key[0] = token as u32;
            traversal.walk(graph, token, |step| {
                let (word, bit) = word_and_bit(step);
                key[1 + word] |= left[word] & bit;
                left[word] & bit != 0
            });
            keys.intern(&key)
        };
        let mut all = Self::new(run);
        for &start in starts {
            run.check()?;
            all.starts.push(number(&mut all.keys, start, &left)?);
        }
        let mut children = Vec::new();
        while all.children.len() < all.keys.lists().len() {
            run.check()?;
            let position = all.children.len();
            left.copy_from_slice(&all.keys.lists()[position][1..]);
            children.clear();
            for &step in graph.steps(all.token(position)) {
                let (word, bit) = word_and_bit(step);
                if left[word] & bit != 0 {
                    left[word] ^= bit;
                    children.push(number(&mut all.keys, step.to(), &left)?);
                    left[word] ^= bit;
                }
            }
            all.children.push(&children)?;
        }
        run.progress().add_states(all.children.len().into());
        Ok(all)
    }
}
