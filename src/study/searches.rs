//! Every search of one position under every variant.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::measurement::{Costs, Measurement, MoveResult};
use super::{Root, Study};
use crate::run::{Run, Team, lock};
use crate::search::measured::{
    CacheFailure, Cost, CutOffs, Goal, Measured, Order, Search, SearchTask, SuccessorCache,
};
use crate::search::order::{Oracle, reference_orders};
use crate::search::{Measurable, TableLimit};
use crate::{Error, Halt, Result};

/// A proof needs the outcome and the depth, which the searches before it find.
const IN_TURN: [Search; 7] = [
    Search::Finish,
    Search::Shared,
    Search::Pn,
    Search::Dfpn,
    Search::Deepening,
    Search::Guided,
    Search::Proof,
];

/// A first solve that is shorter shows the cold caches, and is done again.
const COLD: Duration = Duration::from_millis(200);

/// An order with a table, and what it keeps from one root to the next.
pub(super) struct Variant<'a, G: Measurable> {
    pub(super) order: &'a Order<G>,
    pub(super) table: Option<TableLimit>,
    /// Once it has met a limit, it is gone for the later roots too.
    pub(super) shared: Result<CutOffs<G>, Halt>,
    pub(super) cache: Option<SuccessorCache<'a, G>>,
}

type Found<M> = Result<Measured<M>, Halt>;

pub(super) struct RootSearches<'a, G: Measurable> {
    game: &'a G,
    root: &'a G::Position,
    study: &'a Study,
    run: &'a Run,
    seed: u64,
    oracle: Oracle<G>,
    cut_offs: CutOffs<G>,
    /// What idle threads found ahead of its turn, by the search and the variant.
    ahead: BTreeMap<(Search, usize), Found<G::Move>>,
    result: Measurement,
}

impl<'a, G: Measurable> RootSearches<'a, G> {
    pub(super) fn new(game: &'a G, root: &'a Root<G>, study: &'a Study, run: &'a Run) -> Self {
        let (fields, size) = (root.fields.clone(), root.size);
        Self {
            game,
            root: &root.position,
            study,
            run,
            seed: xxh3_64_with_seed(root.name().as_bytes(), study.seed),
            oracle: Oracle::new(run),
            cut_offs: CutOffs::new(None, run),
            ahead: BTreeMap::new(),
            result: Measurement { fields, size, ..Measurement::default() },
        }
    }

    pub(super) fn measure(
        mut self,
        variants: &mut [Variant<G>],
        team: &mut Team,
    ) -> Result<Measurement> {
        self.run.check()?;
        let mut costs: Vec<Costs> = variants.iter().map(|_| Costs::default()).collect();
        if self.study.searches.contains(&Search::Solver) {
            self.time_solver(variants, &mut costs)?;
        }
        if self.study.searches.contains(&Search::Minimal)
            && let Some(found) = self.smallest_proof()?
        {
            costs.iter_mut().for_each(|costs| self.record(Search::Minimal, &found, costs));
        }
        for search in IN_TURN {
            for (index, costs) in costs.iter_mut().enumerate() {
                let Some(goal) = self.goal(search) else { break };
                let found = if search == Search::Shared {
                    self.search_shared(goal, &mut variants[index])?
                } else if let Some(found) = self.search_cached(goal, variants, index)? {
                    Some(found)
                } else {
                    self.search_ahead(variants, (search, index), team);
                    match self.ahead.remove(&(search, index)) {
                        // It gets its turn with the memory to itself.
                        None | Some(Err(Halt::Memory { .. })) => {
                            self.search_afresh(variants[index].order, variants[index].table, goal)?
                        }
                        Some(found) => self.unless_limited(found)?,
                    }
                };
                found.iter().for_each(|found| self.record(search, found, costs));
            }
        }
        if self.study.looks_at_moves() {
            let move_results = self.move_results();
            self.result.moves = self.unless_limited(move_results)?;
        }
        if self.study.gives_recovered() {
            let [baseline, oracle] = reference_orders::<G>().map(|name| self.finishing_cost(name));
            self.result.reference_costs = baseline?.zip(oracle?).map(Into::into);
        }
        Ok(Measurement { costs, ..self.result })
    }

    /// The limits of a search that starts now. They hold for the oracle too.
    fn start_clock(&mut self) -> Cow<'a, Run> {
        let run = timed(self.run, self.study.timeout);
        if self.study.timeout.is_some() {
            self.oracle.set_run(&run);
        }
        run
    }

    fn finishing_cost(&mut self, name: &str) -> Result<Option<u64>> {
        let goal = Goal::Finish { pair_skip: self.study.pair_skip };
        Ok(self.search_afresh(&Order::parse(name)?, None, goal)?.map(|found| found.cost.built))
    }

    /// What `search` is to do, if it was asked for or another needs its answer.
    fn goal(&self, search: Search) -> Option<Goal> {
        let Study { ref searches, pair_skip, epsilon_percent, .. } = *self.study;
        let is_needed = match search {
            Search::Finish => {
                let is_outcome_sought = searches.iter().any(|search| !search.needs_win());
                self.study.looks_at_moves() || (self.result.wins.is_none() && !is_outcome_sought)
            }
            Search::Deepening => self.result.depth.is_none() && searches.contains(&Search::Proof),
            _ => false,
        };
        if !(searches.contains(&search) || is_needed)
            || (search.needs_win() && self.result.wins != Some(true))
        {
            return None;
        }
        Some(match search {
            Search::Finish | Search::Shared => Goal::Finish { pair_skip },
            Search::Deepening | Search::Guided => Goal::Deepen { guided: search == Search::Guided },
            Search::Proof => Goal::Prove { depth: self.result.depth? },
            Search::Pn => Goal::BestFirst,
            Search::Dfpn => Goal::Thresholds { epsilon_percent },
            Search::Minimal | Search::Solver => return None,
        })
    }

    /// Has the orders take turns in each repeat, so that a slow spell of the machine falls on all alike.
    /// The solver has a table of its own, so the variants of one order share their figures.
    fn time_solver(&mut self, variants: &[Variant<G>], costs: &mut [Costs]) -> Result<()> {
        let Some(solver) = G::fast_search() else { return Ok(()) };
        let orders = variants.len() / self.study.tables.len().max(1);
        // The states and the times of each order, until it meets a limit.
        let mut found = vec![Some((0, Vec::new())); orders];
        // With no repeats only the states count, and the caches may stay cold.
        let mut is_warm = self.study.repeats == 0;
        for repeat in 0..self.study.repeats.max(1) as usize {
            let first = repeat + (self.seed % orders as u64) as usize;
            for order in (first..first + orders).map(|turn| turn % orders) {
                let Some(((_, mut times), text)) =
                    found[order].take().zip(variants[order].order.text())
                else {
                    continue;
                };
                let mut solved = solver.solve(self.game, self.root, text, &self.start_clock());
                if !std::mem::replace(&mut is_warm, true)
                    && solved.as_ref().is_ok_and(|it| it.cpu_time < COLD)
                {
                    solved = solver.solve(self.game, self.root, text, &self.start_clock());
                }
                let solved = match solved {
                    Err(Error::Halted(halt)) => self.unless_limited(Err(halt))?,
                    solved => Some(solved?),
                };
                if let Some(solved) = solved {
                    self.result.wins = Some(solved.wins);
                    times.push(solved.cpu_time);
                    found[order] = Some((solved.states, times));
                }
            }
        }
        for (costs, found) in costs.iter_mut().zip(found.iter().cycle()) {
            if let &Some((states, ref times)) = found {
                let time = times.iter().sum::<Duration>() / times.len() as u32;
                costs.of[Search::Solver as usize] = Some(Cost { built: states, states, time });
                costs.times.clone_from(times);
            }
        }
        Ok(())
    }

    fn smallest_proof(&mut self) -> Result<Option<Measured<G::Move>>, Halt> {
        self.start_clock();
        let found = self.oracle.smallest_proof(self.game, self.root, 0).map(|proof| {
            let cost = Cost { built: proof.size(), ..Cost::default() };
            Measured::of_outcome(proof.wins, cost, proof.branches)
        });
        // What it holds is large, and an order's oracle needs little of it.
        self.oracle = Oracle::new(self.run);
        self.unless_limited(found)
    }

    /// Searches through the cache of the variant at `index`. `None` if it has no cache, or that gives
    /// up: the caller must then search in full.
    fn search_cached(
        &self,
        goal: Goal,
        variants: &mut [Variant<G>],
        index: usize,
    ) -> Result<Option<Measured<G::Move>>, Halt> {
        let Some(cache) = variants[index].cache.as_mut().filter(|_| goal.is_plain()) else {
            return Ok(None);
        };
        match cache.perform(self.root, goal) {
            Ok(found) => return Ok(Some(found)),
            Err(CacheFailure::Unsuited) => variants[index].cache = None,
            Err(CacheFailure::Halted(Halt::Memory { .. })) => {
                variants.iter_mut().for_each(|variant| variant.cache = None);
            }
            Err(CacheFailure::Halted(halt)) => return Err(halt),
        }
        Ok(None)
    }

    /// If threads are idle, shares among them all searches from the `next` on whose goals are known.
    fn search_ahead(&mut self, variants: &[Variant<G>], next: (Search, usize), team: &mut Team) {
        let threads = self.run.free_threads();
        if threads == 1 || self.ahead.contains_key(&next) {
            return;
        }
        let all =
            IN_TURN.into_iter().flat_map(|search| (0..variants.len()).map(move |i| (search, i)));
        let tasks = Vec::from_iter(all.skip_while(|&task| task != next).filter_map(
            |task @ (search, index)| {
                let is_wanted = search != Search::Shared && self.study.searches.contains(&search);
                let goal =
                    self.goal(search).filter(|_| is_wanted && !self.ahead.contains_key(&task))?;
                Some((task, goal, variants[index].order, variants[index].table))
            },
        ));
        if tasks.len() < 2 {
            return;
        }
        self.cut_offs = CutOffs::new(None, self.run);
        let Self { game, root, seed, run, study, ref mut ahead, .. } = *self;
        let ahead = Mutex::new(ahead);
        team.resize(threads);
        team.for_each_index(tasks.len(), &|_, index| {
            let ((task, goal, order, table), run) = (tasks[index], &*timed(run, study.timeout));
            let search =
                SearchTask { game, root, goal, cut_offs: &mut CutOffs::new(table, run), seed, run };
            let found = order.perform(search, &mut Oracle::new(run));
            lock(&ahead).insert(task, found);
        });
        team.release_memory();
    }

    fn search_afresh(
        &mut self,
        order: &Order<G>,
        table: Option<TableLimit>,
        goal: Goal,
    ) -> Result<Option<Measured<G::Move>>, Halt> {
        self.cut_offs.reset(table);
        let run = &*self.start_clock();
        let Self { game, root, seed, ref mut cut_offs, ref mut oracle, .. } = *self;
        let found = order.perform(SearchTask { game, root, goal, cut_offs, seed, run }, oracle);
        self.unless_limited(found)
    }

    fn search_shared(
        &mut self,
        goal: Goal,
        Variant { order, shared, .. }: &mut Variant<G>,
    ) -> Result<Option<Measured<G::Move>>, Halt> {
        let run = &*self.start_clock();
        let Self { game, root, seed, ref mut oracle, .. } = *self;
        let found = shared.as_mut().map_err(|halt| *halt).and_then(|cut_offs| {
            order.perform(SearchTask { game, root, goal, cut_offs, seed, run }, oracle)
        });
        if let Err(halt) = found {
            *shared = Err(halt);
        }
        self.unless_limited(found)
    }

    fn record(&mut self, search: Search, found: &Measured<G::Move>, costs: &mut Costs) {
        if search.needs_win() {
            self.result.depth = found.depth;
        } else {
            self.result.wins = Some(found.depth.is_some());
        }
        if self.study.searches.contains(&search) {
            costs.of[search as usize] = Some(found.cost);
        }
        if self.study.looks_at_moves() {
            let index = |tried| self.game.moves(self.root).position(|mv| mv == tried);
            costs.root_costs[search as usize] = found
                .root_costs
                .iter()
                .filter_map(|&(mv, cost)| Some((index(mv)?, cost)))
                .collect();
        }
    }

    fn move_results(&mut self) -> Result<Vec<(String, MoveResult)>, Halt> {
        self.start_clock();
        let result_of = |mv| {
            let child = self.game.play(self.root, mv);
            let result = match self.oracle.is_lost(self.game, &child, 0)? {
                true => MoveResult::Wins,
                false if self.game.is_struck(&child) => MoveResult::Struck,
                false => MoveResult::Loses,
            };
            Ok((self.game.move_name(mv), result))
        };
        self.game.moves(self.root).map(result_of).collect()
    }

    /// A want of memory that is final leaves one figure unknown, and so does the study's time limit. Any
    /// other halt ends the work.
    fn unless_limited<T>(&mut self, result: Result<T, Halt>) -> Result<Option<T>, Halt> {
        match result {
            Err(halt @ Halt::Memory { .. }) if self.run.is_final(halt) => {
                self.result.halt = Some(halt)
            }
            Err(Halt::Timeout) if self.run.check().is_ok() => self.result.is_timed_out = true,
            result => return result.map(Some),
        }
        self.cut_offs = CutOffs::new(None, self.run);
        Ok(None)
    }
}

fn timed(run: &Run, timeout: Option<Duration>) -> Cow<'_, Run> {
    timeout.map_or(Cow::Borrowed(run), |timeout| Cow::Owned(run.clone().with_timeout(timeout)))
}
