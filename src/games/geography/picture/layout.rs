//! Where to put the vertices of a graph.
//!
//! Stress majorization (Gansner, Koren and North, 2004) moves each vertex in turn so that distances
//! on the page approach those in the graph. It starts from a few fixed random layouts and keeps the
//! best, so a graph is always drawn the same way. Dense graphs read better on a circle.

use std::f64::consts::TAU;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::games::geography::Graph;
use crate::report::plot::Point;

const ROUNDS: usize = 120;

/// A place for each vertex. Edges are about 1 long, and the drawing is wider than high.
pub(super) fn places(graph: &Graph) -> Vec<Point> {
    let n = graph.vertex_count();
    let distances = distances(graph);
    let adjacent_pairs =
        distances.iter().flatten().filter(|&&distance| distance == 1.0).count() / 2;
    if adjacent_pairs > 2 * n && adjacent_pairs > n * n / 8 || adjacent_pairs == 2 * n && n <= 8 {
        let radius = (n as f64 / 8.0).max(1.0);
        let on_circle = |vertex| (TAU * vertex as f64 / n as f64).sin_cos();
        return (0..n).map(on_circle).map(|(sin, cos)| (radius * sin, -radius * cos)).collect();
    }
    let tries = (0..(400 / n.max(1)).clamp(2, 12) as u64).map(|seed| relax(&distances, seed));
    let best = tries.min_by(|(a, _), (b, _)| (a * 1e3).round().total_cmp(&(b * 1e3).round()));
    turn_to_landscape(best.map(|(_, places)| places).unwrap_or_default())
}

/// The distances with directions ignored. Separate components are 1 farther apart than any two
/// vertices that a path joins.
fn distances(graph: &Graph) -> Vec<Vec<f64>> {
    let reversed = graph.reversed();
    let from = |root: usize| {
        let mut distance = vec![None; graph.vertex_count()];
        distance[root] = Some(0.0);
        let mut queue = std::collections::VecDeque::from([(root, 0.0)]);
        while let Some((vertex, so_far)) = queue.pop_front() {
            for next in graph.neighbours(vertex).chain(reversed.neighbours(vertex)) {
                if distance[next].is_none() {
                    distance[next] = Some(so_far + 1.0);
                    queue.push_back((next, so_far + 1.0));
                }
            }
        }
        distance
    };
    let known: Vec<Vec<Option<f64>>> = (0..graph.vertex_count()).map(from).collect();
    let apart =
        known.iter().flatten().flatten().fold(1.0, |most, &distance| distance.max(most)) + 1.0;
    known.iter().map(|row| row.iter().map(|distance| distance.unwrap_or(apart)).collect()).collect()
}

/// The stress and the places that one random layout settles to.
fn relax(distances: &[Vec<f64>], seed: u64) -> (f64, Vec<Point>) {
    let n = distances.len();
    let scatter = |index: usize| {
        xxh3_64_with_seed(&(index as u64).to_le_bytes(), seed) as f64 / u64::MAX as f64
    };
    let mut places: Vec<Point> =
        (0..n).map(|vertex| (scatter(2 * vertex), scatter(2 * vertex + 1))).collect();
    let mut stress = 0.0;
    for round in 0..ROUNDS {
        stress = 0.0;
        for (vertex, distances) in distances.iter().enumerate().filter(|_| n > 1) {
            let (here, mut sum, mut weights) = (places[vertex], (0.0, 0.0), 0.0);
            for (&(x, y), &wanted) in
                places.iter().zip(distances).filter(|&(_, &wanted)| wanted > 0.0)
            {
                // Far pairs count in full at first, which unfolds the graph.
                let weight = if round < ROUNDS / 3 { 1.0 } else { wanted.powi(-2) };
                let (dx, dy) = (here.0 - x, here.1 - y);
                let length = (dx * dx + dy * dy).sqrt().max(1e-9);
                sum.0 += weight * (x + dx * wanted / length);
                sum.1 += weight * (y + dy * wanted / length);
                weights += weight;
                stress += weight * (length - wanted).powi(2);
            }
            places[vertex] = (sum.0 / weights, sum.1 / weights);
        }
    }
    (stress, places)
}

/// Turns the places so that their longest axis is horizontal.
fn turn_to_landscape(places: Vec<Point>) -> Vec<Point> {
    let mean = |of: &dyn Fn(Point) -> f64| {
        places.iter().map(|&place| of(place)).sum::<f64>() / places.len() as f64
    };
    let (cx, cy) = (mean(&|(x, _)| x), mean(&|(_, y)| y));
    let skew = mean(&|(x, y)| 2.0 * (x - cx) * (y - cy));
    let stretch = mean(&|(x, y)| (x - cx).powi(2) - (y - cy).powi(2));
    let (sin, cos) = (skew.atan2(stretch) / 2.0).sin_cos();
    places.iter().map(|&(x, y)| (x * cos + y * sin, y * cos - x * sin)).collect()
}
