//! The smallest pair of starts that each level cannot tell apart, with their game trees.
//!
//! If two starts first differ at level k, a position d moves on is compared at level k − d. It is
//! *unmatched* when its profile comes more often at that depth in one tree than in the other. Only
//! unmatched positions are opened, so the picture shows the way to the difference.

use std::collections::BTreeMap;

use super::LevelScore;
use super::text::lengths_text;
use crate::Result;
use crate::games::geography::picture::Drawing;
use crate::games::geography::trails::{PositionGraph, ProfileLevel, Trees};
use crate::games::geography::{Graph, NamedStart};
use crate::report::plot::{Anchor, Canvas, Colour, Point};
use crate::run::Run;

const MOST_LEVELS: usize = 8;
const MOST_DEPTH: usize = 10;
/// No more positions of a tree are opened once it has this many.
const MOST_NODES: usize = 120;
const MOST_NOTE_CHARACTERS: usize = 44;

const MARGIN: f64 = 20.0;
const GRAPH_WIDTH: f64 = 300.0;
const GRAPH_HEIGHT: f64 = 180.0;
const PLY_WIDTH: f64 = 52.0;
const LEAF_HEIGHT: f64 = 24.0;
const NOTE_WIDTH: f64 = 300.0;
const RADIUS: f64 = 9.0;
const HEADING_HEIGHT: f64 = 34.0;

const LEGEND: [&str; 2] = [
    "A circle is a position, named for the token's vertex: blue if the player to move wins, white if not.",
    "Red lines lead to positions that the other tree cannot match. Leaves show their trails as {length:count}.",
];

/// A drawn position, which stands for `copies` siblings with equal game trees.
struct DrawnPosition {
    token: usize,
    wins: bool,
    copies: usize,
    is_unmatched: bool,
    lengths: String,
    children: Vec<DrawnPosition>,
}

impl DrawnPosition {
    fn leaves(&self) -> usize {
        self.children.iter().map(Self::leaves).sum::<usize>().max(1)
    }

    fn depth(&self) -> usize {
        self.children.iter().map(|child| child.depth() + 1).max().unwrap_or(0)
    }

    /// Draws the subtree to the right of and below `corner`.
    fn draw(&self, canvas: &mut Canvas, (x, top): Point) {
        let middle = |node: &Self, top: f64| top + LEAF_HEIGHT * node.leaves() as f64 / 2.0;
        let (here, mut child_top) = ((x, middle(self, top)), top);
        for child in &self.children {
            let (there, bend) = ((x + PLY_WIDTH, middle(child, child_top)), x + 1.8 * RADIUS);
            let (colour, width) =
                if child.is_unmatched { (Colour::Red, 2) } else { (Colour::Grey, 1) };
            canvas.line([here, (bend, there.1), there], colour, width);
            if child.copies > 1 {
                let at = (there.0 - 1.2 * RADIUS, there.1 - 7.0);
                canvas.text(at, &format!("×{}", child.copies), 10.0, Anchor::Right, Colour::Black);
            }
            child.draw(canvas, (there.0, child_top));
            child_top += LEAF_HEIGHT * child.leaves() as f64;
        }
        let (fill, ink) =
            if self.wins { (Colour::Blue, Colour::White) } else { (Colour::White, Colour::Black) };
        canvas.circle(here, RADIUS, fill, Colour::Black);
        canvas.text(here, &self.token.to_string(), 11.0, Anchor::Center, ink);
        if self.children.is_empty() {
            let ink = if self.is_unmatched { Colour::Red } else { Colour::Grey };
            canvas.text((x + 1.6 * RADIUS, here.1), &self.lengths, 11.0, Anchor::Left, ink);
        }
    }
}

/// One start of a pair.
struct StartTree {
    graph: Graph,
    positions: PositionGraph,
    tree_of: Vec<u32>,
}

/// Two starts whose game trees differ, and their profiles up to the first level that tells them apart.
struct Comparison {
    sides: Vec<StartTree>,
    trees: Trees,
    levels: Vec<ProfileLevel>,
    /// For each depth, how many more times each profile comes in the first tree than in the second.
    surplus: Vec<BTreeMap<u32, i128>>,
}

impl Comparison {
    fn new(pair: &[NamedStart; 2], run: &Run) -> Result<Self> {
        let (mut trees, mut sides) = (Trees::new(run), Vec::new());
        for start in pair {
            let graph: Graph = start.graph6.parse()?;
            let positions = PositionGraph::of_graph(&graph, &[start.vertex], run)?;
            sides.push(StartTree { graph, tree_of: trees.add(&positions, run)?, positions });
        }
        let [n, p] = [0, 1].map(|side: usize| sides[side].tree_of[0]);
        let mut levels = vec![ProfileLevel::lengths(&trees, run)?];
        while let Some(top) = levels.last().filter(|top| n != p && top.number(n) == top.number(p)) {
            levels.push(top.next(&trees, run)?);
        }
        let (mut frontier, mut surplus) = (BTreeMap::from([(n, 1), (p, -1)]), Vec::new());
        for level in levels.iter().rev().take(MOST_DEPTH + 1) {
            let (mut by_profile, mut next) = (BTreeMap::new(), BTreeMap::new());
            for (tree, count) in frontier {
                *by_profile.entry(level.number(tree)).or_default() += count;
                // Ten moves with at most 4,096 choices each stay within 127 bits.
                for &subtree in trees.subtrees()[tree].iter().filter(|_| surplus.len() < MOST_DEPTH)
                {
                    *next.entry(subtree).or_default() += count;
                }
            }
            surplus.push(by_profile);
            frontier = next;
        }
        Ok(Self { sides, trees, levels, surplus })
    }

    /// What is drawn of the tree below `position`. `nodes` counts the positions drawn so far.
    fn drawn(
        &self,
        side: &StartTree,
        position: u32,
        depth: usize,
        nodes: &mut usize,
    ) -> DrawnPosition {
        let tree_of = |position: u32| side.tree_of[position as usize];
        let (tree, level) = (tree_of(position), &self.levels[self.levels.len() - 1 - depth]);
        let is_unmatched =
            self.surplus[depth].get(&level.number(tree)).is_some_and(|&surplus| surplus != 0);
        let mut children = Vec::new();
        if is_unmatched && depth + 1 < self.surplus.len() && *nodes < MOST_NODES {
            let mut moves = side.positions.children[position].to_vec();
            moves.sort_by_cached_key(|&child| tree_of(child));
            for equal in moves.chunk_by(|&a, &b| tree_of(a) == tree_of(b)) {
                *nodes += 1;
                let child = self.drawn(side, equal[0], depth + 1, nodes);
                children.push(DrawnPosition { copies: equal.len(), ..child });
            }
            children.sort_by_cached_key(|child| child.token as u32);
        }
        let mut lengths = lengths_text(self.levels[0].profile(tree));
        if lengths.len() > MOST_NOTE_CHARACTERS {
            lengths.replace_range(MOST_NOTE_CHARACTERS.., "…");
        }
        let (token, wins) = (side.positions.token(position), self.trees.wins(tree));
        DrawnPosition { token, wins, copies: 1, is_unmatched, lengths, children }
    }
}

struct Panel<'a> {
    heading: String,
    starts: Vec<(&'a NamedStart, Graph, DrawnPosition)>,
}

fn start_height(root: &DrawnPosition) -> f64 {
    (LEAF_HEIGHT * root.leaves() as f64).max(GRAPH_HEIGHT + MARGIN) + MARGIN / 2.0
}

pub(super) fn draw(levels: &[LevelScore], run: &Run) -> Result<String> {
    let mut panels = Vec::new();
    for score in levels.iter().take(MOST_LEVELS) {
        let Some(pair) = &score.smallest_pair else { continue };
        let comparison = Comparison::new(pair, run)?;
        let drawn_start = |(start, side): (_, &StartTree)| {
            (start, side.graph.clone(), comparison.drawn(side, 0, 0, &mut 0))
        };
        let (alike, apart) = (score.level, comparison.levels.len() - 1);
        panels.push(Panel {
            heading: format!("Alike at level {alike}, apart at level {apart}"),
            starts: pair.iter().zip(&comparison.sides).map(drawn_start).collect(),
        });
    }

    let roots = || panels.iter().flat_map(|panel| &panel.starts).map(|(_, _, root)| root);
    let (tree_left, depth) =
        (3.0 * MARGIN + GRAPH_WIDTH, roots().map(DrawnPosition::depth).max().unwrap_or(0));
    let width = tree_left + PLY_WIDTH * depth.max(3) as f64 + NOTE_WIDTH;
    let height = 4.0 * MARGIN
        + HEADING_HEIGHT * panels.len() as f64
        + roots().map(start_height).sum::<f64>();
    let (mut canvas, mut top) = (Canvas::new(width, height), MARGIN);
    let legend =
        if panels.is_empty() { &["No profile is mixed, even at level 0."][..] } else { &LEGEND };
    for line in legend {
        canvas.text((MARGIN, top), line, 11.0, Anchor::Left, Colour::Black);
        top += MARGIN;
    }
    for Panel { heading, starts } in &panels {
        canvas.line([(MARGIN, top), (width - MARGIN, top)], Colour::Grey, 1);
        let middle = top + HEADING_HEIGHT / 2.0;
        canvas.text((MARGIN, middle), heading, 15.0, Anchor::Left, Colour::Black);
        top += HEADING_HEIGHT;
        for ((start, graph, root), winner) in starts.iter().zip(["N", "P"]) {
            let (height, graph_top) =
                (start_height(root), top + (start_height(root) - GRAPH_HEIGHT) / 2.0);
            let name = format!("{winner}: {:.20} from {}", start.graph6, start.vertex);
            canvas.text((MARGIN, graph_top - 6.0), &name, 12.0, Anchor::Left, Colour::Black);
            let fill = |vertex| if vertex == start.vertex { Colour::Orange } else { Colour::White };
            let corner = (2.0 * MARGIN, graph_top + MARGIN);
            let size = (GRAPH_WIDTH - 2.0 * MARGIN, GRAPH_HEIGHT - 2.0 * MARGIN);
            Drawing::new(graph).fitted(corner, size, GRAPH_HEIGHT / 3.0).draw(&mut canvas, fill);
            let tree_top = top + (height - LEAF_HEIGHT * root.leaves() as f64) / 2.0;
            root.draw(&mut canvas, (tree_left, tree_top));
            top += height;
        }
    }
    canvas.to_svg()
}
