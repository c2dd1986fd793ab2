//! The census of generated graphs, a layer at a time.

use super::matchable::essential_vertices;
use super::sweep::{self, Part};
use super::totals::{CensusTotals, Winners};
use super::{Ledger, Worker};
use crate::Result;
use crate::census::{Driver, Listing, Stage};
use crate::games::geography::ConnectedGraphs;
use crate::games::geography::generator::{Layer, part_count};

/// What a thread needs beside the layers, for each graph of the part in its hands.
const WORK_BYTES_PER_GRAPH: u64 = 80;

/// How many units a part makes when its graphs are solved one by one.
const SLICES: usize = 16;

fn stage_name((vertices, edges): (usize, usize)) -> String {
    format!("{vertices} vertices, {edges} edges")
}

/// Solves each layer from the one below. Every shard needs every layer, so none is split.
pub(super) fn by_sweep(
    family: &ConnectedGraphs,
    worker: &Worker,
    driver: &mut Driver,
    ledger: &mut Ledger,
) -> Result<()> {
    let run = worker.run;
    let sizes: Vec<_> = family.layers().collect();
    let counts: Vec<u64> = family.layer_counts().collect();
    let work_bytes =
        counts.iter().map(|&graphs| graphs / part_count(graphs) as u64).max().unwrap_or(0);
    let _work = run.reserve(work_bytes * WORK_BYTES_PER_GRAPH * run.threads() as u64)?;
    let peaks =
        counts.windows(2).map(|pair| Part::bytes(pair[0] + pair[1]) + Layer::bytes(pair[1]));
    drop(run.reserve(peaks.max().unwrap_or(0))?);

    let (mut below, mut _memory) = (Vec::<Part>::new(), run.reservation());
    for (size @ (vertices, _), graphs) in sizes.into_iter().zip(counts) {
        let (stage, parts) = (Stage::whole(stage_name(size)), part_count(graphs));
        let parents = |index: usize| below[index].graphs(vertices, index, below.len());
        let layer = driver
            .has_work(&stage, parts)
            .then(|| Layer::grow(size, below.len(), &parents, run))
            .transpose()?;
        let solve = |index, listing: &mut Listing| {
            let graphs = layer.as_ref().expect("a stage with work has its layer").part(index);
            let (solved, lookups) = sweep::solve(&graphs, &below, run.backend());
            worker.count_sweep(solved.len() as u64, lookups);
            Ok((Part::entries(&solved), tally(&solved, worker, listing)))
        };
        let (mut solved, memory) = (Vec::new(), run.reserve(Part::bytes(graphs))?);
        driver.stage(stage, parts, solve, |(entries, totals)| {
            solved.push(Part::new(&entries, parts));
            ledger.add(size, totals);
            Ok(())
        })?;
        (below, _memory) = (solved, memory);
        ledger.close_layer(size, family, worker, driver)?;
    }
    Ok(())
}

/// Counts and lists the connected graphs among `solved`.
fn tally(solved: &[sweep::Solved], worker: &Worker, listing: &mut Listing) -> CensusTotals {
    let mut totals = CensusTotals::default();
    worker.run.backend().dispatch(
        #[inline(always)]
        || {
            for &(graph, edge_wins) in solved {
                if graph.is_connected() {
                    let vertex_wins = essential_vertices(graph);
                    totals += CensusTotals::of_sets(graph, edge_wins, vertex_wins);
                    listing.add(|| {
                        Winners::of_sets(graph, edge_wins, vertex_wins).row(&graph.to_graph())
                    });
                }
            }
        },
    );
    totals
}

/// Hands each connected graph to the solver. The shards share that work, and each generates all.
pub(super) fn one_by_one(
    family: &ConnectedGraphs,
    worker: &Worker,
    driver: &mut Driver,
    ledger: &mut Ledger,
) -> Result<()> {
    let mut below = None;
    for size in family.layers() {
        let layer = Layer::above(below.as_ref(), size, worker.run)?;
        let solve = |unit: usize, listing: &mut Listing| {
            let (mut totals, part) = (CensusTotals::default(), layer.part(unit / SLICES));
            let slice = &part
                [unit % SLICES * part.len() / SLICES..(unit % SLICES + 1) * part.len() / SLICES];
            for graph in slice.iter().filter(|graph| graph.is_connected()) {
                totals += worker.solve(&graph.to_graph(), listing)?;
            }
            Ok(totals)
        };
        let add = |totals| {
            ledger.add(size, totals);
            Ok(())
        };
        driver.stage(Stage::split(stage_name(size)), layer.parts() * SLICES, solve, add)?;
        ledger.close_layer(size, family, worker, driver)?;
        below = Some(layer);
    }
    Ok(())
}
