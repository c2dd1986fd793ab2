//! The stages of a sweep: each layer is grown from the one below, and then [solved](super::sweep) from it.
//!
//! Every shard needs every layer. So each does all the work, unless they go in steps: then they divide both
//! the growing and the solving of a large layer, and read each other's results.

use rayon::prelude::*;

use super::sweep::{self, SolvedPart};
use super::{CensusRun, stage_name};
use crate::Result;
#[cfg(feature = "cli")]
use crate::census::Size;
use crate::census::{Listing, Stage, expect_possible, shares};
use crate::games::geography::ConnectedGraphs;
use crate::games::geography::generator::{GraphKey, GraphLayer, each_child, part_count};

/// What a thread needs beside the layers, for each graph of the part in its hands.
const WORK_BYTES_PER_GRAPH: u64 = 80;

/// A layer of fewer graphs is not worth two steps.
const LEAST_EXCHANGED_GRAPHS: u64 = 1 << 15;

/// What the time for a graph with so many edges is proportional to.
fn work(edges: f64) -> f64 {
    edges + 30.0
}

/// What the sweep of `family` takes at its peak: for the layers, and for each thread.
pub(super) fn sweep_bytes(family: &ConnectedGraphs) -> (u64, u64) {
    let counts = Vec::from_iter(family.layer_counts());
    let peak = |two: &[u64]| SolvedPart::bytes(two[0] + two[1]) + GraphLayer::bytes(two[1]);
    let largest_part = counts.iter().map(|&graphs| graphs / part_count(graphs) as u64).max();
    let layer_bytes = counts.windows(2).map(peak).max().unwrap_or(0);
    (layer_bytes, largest_part.unwrap_or(0) * WORK_BYTES_PER_GRAPH)
}

#[cfg(feature = "cli")]
impl super::Census {
    /// The size of the sweep of `family`.
    pub(crate) fn size(family: &ConnectedGraphs) -> Size {
        let (work, rows) = (family.total(|_, edges| work(edges)), family.total(|_, _| 1.0));
        Size { work, rows, stored: rows, memory_bytes: sweep_bytes(family).0 as f64 }
    }
}

impl CensusRun<'_> {
    pub(super) fn by_sweep(&mut self, family: &ConnectedGraphs, is_in_steps: bool) -> Result<()> {
        let (run, layers) =
            (self.solver.run, Vec::from_iter(family.layers().zip(family.layer_counts())));
        let (layer_bytes, thread_bytes) = sweep_bytes(family);
        run.expect_room(layer_bytes + thread_bytes)?;
        let _work = run.reserve(thread_bytes * run.threads() as u64)?;

        let shares =
            shares(layers.iter().map(|&((_, edges), graphs)| graphs as f64 * work(edges as f64)));
        let (mut below, mut _memory) = (Vec::<SolvedPart>::new(), run.reservation());
        for (place, (&(size, graphs), share)) in layers.iter().zip(shares).enumerate() {
            let is_exchanged = is_in_steps && graphs >= LEAST_EXCHANGED_GRAPHS;
            let stage =
                if is_exchanged { Stage::exchanged } else { Stage::whole }(stage_name(size));
            let own =
                Vec::from_iter((0..part_count(graphs)).map(|part| self.driver.owns(&stage, part)));
            let parents = |index: usize| below[index].graphs(size.0, index, below.len());
            let layer = match (self.driver.has_done(&stage), is_exchanged) {
                (true, _) => None,
                (false, true) => Some(self.grow_together(size, &below, &own)?),
                (false, false) => Some(GraphLayer::grow(size, below.len(), &parents, run)?),
            };
            let solve = |index, listing: &mut Listing| {
                let graphs = layer.as_ref().expect("a stage with work has its layer").part(index);
                let (solved, lookups) = sweep::solve(&graphs, &below, run.backend())?;
                self.solver.count_sweep(solved.len() as u64, lookups);
                Ok((SolvedPart::entries(&solved), sweep::count(&solved, run.backend(), listing)?))
            };
            let is_read = layers.get(place + 1).is_some_and(|&(next, _)| {
                next.0 == size.0 && !self.driver.has_done(&Stage::whole(stage_name(next)))
            });
            let (mut solved, memory) = (Vec::new(), run.reserve(SolvedPart::bytes(graphs))?);
            let is_stored = is_exchanged || self.driver.knows(&stage_name(size));
            let stage = if is_read { stage } else { stage.unread() }.with_share(share);
            self.driver.stage_by_unit(
                stage,
                own.len(),
                solve,
                |part, (entries, totals): (Vec<u64>, _)| {
                    if is_read && is_stored {
                        expect_possible(SolvedPart::are_of(&entries, size, part, own.len()))?;
                    }
                    solved.extend(is_read.then_some(entries));
                    if own[part] {
                        self.totals.add(size, totals);
                    }
                    Ok(())
                },
            )?;
            drop((layer, below));
            let tables = solved.into_par_iter().map(|entries| SolvedPart::new(&entries, own.len()));
            (below, _memory) = (run.in_pool(|| tables.collect()), memory);
            self.close_layer(size, family)?;
        }
        Ok(())
    }

    /// The parts of a layer that are this shard's `own`, from the children that all shards find.
    fn grow_together(
        &mut self,
        size: (usize, usize),
        below: &[SolvedPart],
        own: &[bool],
    ) -> Result<GraphLayer> {
        let run = self.solver.run;
        let layer = GraphLayer::empty(size, run)?;
        let children = |index: usize, _: &mut Listing| {
            let mut keys = Vec::new();
            each_child(&below[index].graphs(size.0, index, below.len()), run, |some| {
                keys.extend(some)
            });
            keys.sort_unstable();
            keys.dedup();
            Ok(keys)
        };
        let stage = Stage::exchanged(format!("growing {}", stage_name(size))).preparing();
        self.driver.stage(stage, below.len(), children, |mut keys: Vec<u64>| {
            keys.retain(|&key| own[GraphKey(key).range(own.len())]);
            layer.insert(&keys);
            Ok(())
        })?;
        Ok(layer)
    }
}
