//! A graph with its winning starts, or with a play, drawn as SVG or for a terminal.

mod layout;
mod terminal;

use super::{Details, Graph};
use crate::game::Outcome;
use crate::report::plot::{Anchor, Canvas, Colour, Point};
use crate::solve::Solution;
use crate::{Error, Result};

/// The most vertices and edges in a plot.
const MOST_PLOTTED: (usize, usize) = (500, 5000);

/// The pixels of a typical edge, of a vertex's radius, and round a plot.
const EDGE: f64 = 110.0;
const RADIUS: f64 = 14.0;
const MARGIN: f64 = 60.0;

/// A graph with a place for each vertex, within a box that has a corner at the origin.
pub(crate) struct Drawing<'a> {
    graph: &'a Graph,
    places: Vec<Point>,
    size: Point,
}

impl<'a> Drawing<'a> {
    /// Lays out a graph, with edges about 1 long. The time grows as the square of its vertices.
    pub(crate) fn new(graph: &'a Graph) -> Self {
        let places = layout::places(graph);
        let least = |(left, top): Point, &(x, y): &Point| (x.min(left), y.min(top));
        let most = |(right, bottom): Point, &(x, y): &Point| (x.max(right), y.max(bottom));
        let corner = places.iter().fold((f64::MAX, f64::MAX), least);
        let places: Vec<Point> = places.iter().map(|&place| difference(corner, place)).collect();
        let size = places.iter().fold((0.0, 0.0), most);
        Self { graph, places, size }
    }

    /// Scales the drawing to fit a box, with edges at most `edge` long, and centres it there.
    pub(crate) fn fitted(self, corner: Point, size: Point, edge: f64) -> Self {
        let scale = edge.min(size.0 / self.size.0).min(size.1 / self.size.1);
        let left = corner.0 + (size.0 - scale * self.size.0) / 2.0;
        let top = corner.1 + (size.1 - scale * self.size.1) / 2.0;
        let places =
            self.places.iter().map(|&(x, y)| (left + scale * x, top + scale * y)).collect();
        Self { places, size, ..self }
    }

    /// Points along an edge. Parallel edges bow apart by `gap`, and a loop is a ring about that wide.
    fn curve(&self, edge: usize, gap: f64) -> Vec<Point> {
        const PIECES: u32 = 24;
        let (tail, head) = self.graph.ends(edge);
        let joining = |from, to| edges_between(self.graph, from, to);
        let mut bundle: Vec<usize> = joining(tail, head).chain(joining(head, tail)).collect();
        bundle.sort_unstable();
        bundle.dedup();
        let rank = bundle.partition_point(|&other| other < edge) as f64;
        let ((x, y), (dx, dy)) =
            (self.places[tail], difference(self.places[tail], self.places[head]));
        let point = |t: f64| {
            if tail == head {
                let (radius, (sin, cos)) =
                    (gap * (0.7 + 0.25 * rank), (t * std::f64::consts::TAU).sin_cos());
                return (x + radius * sin, y - radius * (1.0 - cos));
            }
            let offset =
                (rank - (bundle.len() - 1) as f64 / 2.0) * if tail < head { gap } else { -gap };
            let bow = 4.0 * t * (1.0 - t) * offset / dx.hypot(dy).max(1e-9);
            (x + t * dx - bow * dy, y + t * dy + bow * dx)
        };
        (0..=PIECES).map(|piece| point(f64::from(piece) / f64::from(PIECES))).collect()
    }

    /// Draws the edges, and then the vertices with their labels in the colours that `fill` gives.
    pub(crate) fn draw(&self, canvas: &mut Canvas, fill: impl Fn(usize) -> Colour) {
        (0..self.graph.edge_count()).for_each(|edge| self.draw_edge(canvas, edge, Colour::Grey, 1));
        self.draw_vertices(canvas, fill);
    }

    fn draw_edge(&self, canvas: &mut Canvas, edge: usize, colour: Colour, width: u32) {
        let curve = self.curve(edge, 22.0);
        let (start, end) = (curve[0], curve[curve.len() - 1]);
        if self.graph.is_directed() {
            let (tip, (dx, dy)) = arrow(&curve);
            let barb = |side: f64| (tip.0 - 10.0 * dx - side * dy, tip.1 - 10.0 * dy + side * dx);
            canvas.line([barb(5.0), tip, barb(-5.0)], colour, width);
        }
        let middle = curve[curve.len() / 2];
        let is_straight =
            (start.0 + end.0 - 2.0 * middle.0).hypot(start.1 + end.1 - 2.0 * middle.1) < 1.0;
        canvas.line(if is_straight { vec![start, end] } else { curve }, colour, width);
    }

    fn draw_vertices(&self, canvas: &mut Canvas, fill: impl Fn(usize) -> Colour) {
        for (vertex, &(x, y)) in self.places.iter().enumerate() {
            let (label, fill) = (self.graph.label(vertex), fill(vertex));
            canvas.circle((x, y), RADIUS, fill, Colour::Black);
            let is_light =
                matches!(fill, Colour::White | Colour::Pale | Colour::Orange | Colour::Sky);
            if label.chars().count() <= 3 {
                let ink = if is_light { Colour::Black } else { Colour::White };
                canvas.text((x, y), &label, 13.0, Anchor::Center, ink);
            } else {
                canvas.text((x, y + RADIUS + 10.0), &label, 13.0, Anchor::Center, Colour::Black);
            }
        }
    }
}

fn edges_between(graph: &Graph, from: usize, to: usize) -> impl Iterator<Item = usize> {
    graph.steps(from).iter().filter(move |step| step.to() == to).map(|step| step.edge())
}

fn difference(from: Point, to: Point) -> Point {
    (to.0 - from.0, to.1 - from.1)
}

/// Where an arc's arrowhead goes, and its direction there as a unit vector.
fn arrow(curve: &[Point]) -> (Point, Point) {
    let at = curve.len() * 2 / 3;
    let (dx, dy) = difference(curve[at - 1], curve[at]);
    let length = dx.hypot(dy).max(1e-9);
    (curve[at], (dx / length, dy / length))
}

/// A canvas with a legend, and the graph placed on it.
fn canvas_with_legend<'a>(
    graph: &'a Graph,
    legend: &[(Colour, &str)],
) -> Result<(Canvas, Drawing<'a>)> {
    if graph.vertex_count() > MOST_PLOTTED.0 || graph.edge_count() > MOST_PLOTTED.1 {
        return Err(Error::input("a plot has a limit of 500 vertices and 5,000 edges"));
    }
    let drawing = Drawing::new(graph);
    let edge = if graph.vertex_count() > 50 { EDGE / 2.0 } else { EDGE };
    let size = ((edge * drawing.size.0).max(400.0), (edge * drawing.size.1).max(1.0));
    let mut canvas = Canvas::new(size.0 + 2.0 * MARGIN, size.1 + 2.0 * MARGIN + 30.0);
    let (mut x, y) = (24.0, size.1 + 2.0 * MARGIN + 8.0);
    for &(colour, meaning) in legend {
        canvas.circle((x, y), 7.0, colour, Colour::Black);
        canvas.text((x + 14.0, y), meaning, 13.0, Anchor::Left, Colour::Black);
        x += 40.0 + 7.0 * meaning.len() as f64;
    }
    Ok((canvas, drawing.fitted((MARGIN, MARGIN), size, edge)))
}

/// The graph with what wins marked, as lines of text, if it is small enough.
pub(super) fn text(graph: &Graph, solution: &Solution<Graph>) -> Option<String> {
    let Details { winners, start, .. } = &solution.details;
    let picture = terminal::draw(graph, |vertex| match *start {
        Some(start) if vertex == start => Some(['<', '>']),
        Some(_) => solution.winning_moves.contains(&vertex).then_some(['[', ']']),
        None => (winners[vertex] == Outcome::N).then_some(['[', ']']),
    })?;
    match start {
        Some(_) => Some(picture + "\n< > the start    [ ] a winning move"),
        None => solution.halt.is_none().then(|| picture + "\n[ ] the first player wins from here"),
    }
}

/// The graph with its winning starts filled in, or with a play from the one start.
pub(super) fn svg(graph: &Graph, solution: &Solution<Graph>) -> Result<String> {
    if let Some(start) = solution.details.start {
        return svg_of_play(graph, start, solution);
    }
    let legend = [
        (Colour::Blue, "N: the first player wins"),
        (Colour::White, "P: she loses"),
        (Colour::Grey, "unknown"),
    ];
    let (mut canvas, drawing) =
        canvas_with_legend(graph, &legend[..2 + usize::from(solution.halt.is_some())])?;
    drawing.draw(&mut canvas, |vertex| match solution.details.winners[vertex] {
        Outcome::N => Colour::Blue,
        Outcome::P => Colour::White,
        _ => Colour::Grey,
    });
    canvas.to_svg()
}

/// The graph with the start, the winning moves and the numbered moves of the play.
fn svg_of_play(graph: &Graph, start: usize, solution: &Solution<Graph>) -> Result<String> {
    let start_is = format!("the start: {}", solution.outcome);
    let legend = [
        (Colour::Orange, start_is.as_str()),
        (Colour::Blue, "a winning move"),
        (Colour::Red, "a sample play"),
    ];
    let (mut canvas, drawing) = canvas_with_legend(graph, &legend)?;
    let mut played = Vec::new();
    for pair in solution.details.play.windows(2) {
        let mut edges = edges_between(graph, pair[0], pair[1]);
        played.extend(edges.find(|edge| !played.contains(edge)));
    }
    for edge in 0..graph.edge_count() {
        let (colour, width) =
            if played.contains(&edge) { (Colour::Red, 3) } else { (Colour::Grey, 1) };
        drawing.draw_edge(&mut canvas, edge, colour, width);
    }
    for (number, &edge) in (1..).zip(&played) {
        let curve = drawing.curve(edge, 22.0);
        let at = curve[curve.len() * 2 / 5];
        canvas.circle(at, 9.0, Colour::White, Colour::Red);
        canvas.text(at, &format!("{number}"), 10.0, Anchor::Center, Colour::Red);
    }
    drawing.draw_vertices(&mut canvas, |vertex| match vertex {
        _ if vertex == start => Colour::Orange,
        _ if solution.winning_moves.contains(&vertex) => Colour::Blue,
        _ => Colour::White,
    });
    canvas.to_svg()
}
