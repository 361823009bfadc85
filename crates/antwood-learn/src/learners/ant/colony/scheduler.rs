//! Schedules the ants, which start from the best tree so far and share the pheromone.
//!
//! Proposals are recorded in the order in which their ants started, and each starts a new ant. An ant's
//! inputs therefore depend only on its index, so the thread count has no effect, with no barrier between
//! rounds.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::ScopeFifo;

use super::{Pheromone, Trail};
use crate::control::FitMonitor;
use crate::data::combine_hash;

/// It affects the result, so it does not depend on the thread count.
const MAX_ANTS_IN_FLIGHT: u64 = 4;
/// This fraction of the ants ignores the seed, and the others must save [`MIN_SEEDED_IMPROVEMENT`] nats. Many
/// trees are nearly equally good, and a seed should not choose among them at random.
const UNSEEDED_FRACTION: f64 = 0.8;
const MIN_SEEDED_IMPROVEMENT: f64 = 1.5;

/// The trees of one shape.
pub trait SearchSpace: Sync {
    /// Reusable buffers. No proposal may depend on their earlier contents.
    type Ant: Send;
    /// The best tree so far.
    type Incumbent: Send + Sync;
    type Proposal: Send;

    fn create_ant(&self) -> Self::Ant;

    /// Rebuilds part of `incumbent`. Also returns the ant's first choice. `progress` is the fraction of the
    /// ants that started before it.
    fn propose_tree(
        &self,
        ant: &mut Self::Ant,
        incumbent: &Self::Incumbent,
        pheromone: &Pheromone,
        progress: f64,
        rng: &mut ChaCha8Rng,
    ) -> (Self::Proposal, Option<Trail>);

    /// The new incumbent, if `proposal` improves on `incumbent` by `min_improvement` nats.
    /// Every call has the same `elite_ant`.
    fn accept_proposal(
        &self,
        elite_ant: &mut Self::Ant,
        incumbent: &Self::Incumbent,
        proposal: Self::Proposal,
        min_improvement: f64,
    ) -> Option<Self::Incumbent>;

    fn list_trails(&self, incumbent: &Self::Incumbent) -> Vec<Trail>;
}

#[derive(Clone, Copy)]
pub struct ColonyConfig<'a> {
    pub ant_count: u64,
    pub seed: u64,
    pub uses_pheromone: bool,
    pub monitor: &'a FitMonitor<'a>,
    /// The fraction of the time limit by which the search must end.
    pub deadline: f64,
}

impl ColonyConfig<'_> {
    /// The colony's fraction of a fit's progress.
    pub const PROGRESS_FRACTION: f64 = 0.5;

    fn is_seeded(&self, ant_index: u64) -> bool {
        ant_index as f64 >= UNSEEDED_FRACTION * self.ant_count as f64
    }

    pub fn should_stop(&self) -> bool {
        self.monitor.should_stop(self.deadline)
    }
}

struct ColonyState<S: SearchSpace> {
    elite_ant: S::Ant,
    incumbent: Arc<S::Incumbent>,
    pheromone: Pheromone,
}

struct SchedulerState<S: SearchSpace> {
    /// `None` while a thread is recording proposals.
    colony_state: Option<ColonyState<S>>,
    recorded_count: u64,
    /// The proposals that are not yet recorded, by ant index.
    pending_proposals: BTreeMap<u64, (S::Proposal, Option<Trail>)>,
    idle_ants: Vec<S::Ant>,
}

struct Colony<'a, S: SearchSpace> {
    space: &'a S,
    config: ColonyConfig<'a>,
    scheduler: Mutex<SchedulerState<S>>,
}

/// The best tree that the ants find, starting from `incumbent`.
pub fn run_colony<S: SearchSpace>(
    space: &S,
    config: ColonyConfig,
    incumbent: S::Incumbent,
) -> Arc<S::Incumbent> {
    let (incumbent, pheromone) = (Arc::new(incumbent), Pheromone::new(config.uses_pheromone));
    let colony_state = ColonyState {
        elite_ant: space.create_ant(),
        incumbent: Arc::clone(&incumbent),
        pheromone: pheromone.clone(),
    };
    let scheduler = Mutex::new(SchedulerState {
        colony_state: Some(colony_state),
        recorded_count: 0,
        pending_proposals: BTreeMap::new(),
        idle_ants: Vec::new(),
    });
    let colony = Colony { space, config, scheduler };
    rayon::scope_fifo(|scope| {
        for ant_index in 0..MAX_ANTS_IN_FLIGHT {
            colony.spawn_ant(scope, ant_index, Arc::clone(&incumbent), pheromone.clone());
        }
    });
    let colony_state = &mut colony.lock_scheduler().colony_state;
    colony_state.take().expect("no thread holds `colony_state` after the scope ends").incumbent
}

impl<S: SearchSpace> Colony<'_, S> {
    fn lock_scheduler(&self) -> MutexGuard<'_, SchedulerState<S>> {
        self.scheduler.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spawn_ant<'s>(
        &'s self,
        scope: &ScopeFifo<'s>,
        ant_index: u64,
        incumbent: Arc<S::Incumbent>,
        pheromone: Pheromone,
    ) {
        if ant_index >= self.config.ant_count || self.config.should_stop() {
            return;
        }
        scope.spawn_fifo(move |scope| {
            let progress = ant_index as f64 / self.config.ant_count as f64;
            let seed = if self.config.is_seeded(ant_index) { self.config.seed } else { 0 };
            let rng = &mut ChaCha8Rng::seed_from_u64(combine_hash(combine_hash(0, seed), ant_index));
            let idle_ant = self.lock_scheduler().idle_ants.pop();
            let mut ant = idle_ant.unwrap_or_else(|| self.space.create_ant());
            let proposal = self.space.propose_tree(&mut ant, &incumbent, &pheromone, progress, rng);
            let mut scheduler = self.lock_scheduler();
            scheduler.pending_proposals.insert(ant_index, proposal);
            scheduler.idle_ants.push(ant);
            self.record_pending_proposals(scope, scheduler);
        });
    }

    /// Records every proposal that is next in order, unless another thread is already doing so.
    fn record_pending_proposals<'s>(
        &'s self,
        scope: &ScopeFifo<'s>,
        mut scheduler: MutexGuard<'s, SchedulerState<S>>,
    ) {
        let Some(mut state) = scheduler.colony_state.take() else { return };
        loop {
            let ant_index = scheduler.recorded_count;
            let Some((proposal, first_choice)) = scheduler.pending_proposals.remove(&ant_index) else {
                break;
            };
            scheduler.recorded_count += 1;
            drop(scheduler);
            let min_improvement = if self.config.is_seeded(ant_index) { MIN_SEEDED_IMPROVEMENT } else { 0.0 };
            match self.space.accept_proposal(
                &mut state.elite_ant,
                &state.incumbent,
                proposal,
                min_improvement,
            ) {
                Some(incumbent) => state.incumbent = Arc::new(incumbent),
                None => first_choice.into_iter().for_each(|trail| state.pheromone.deplete(trail)),
            }
            state.pheromone.deposit(&self.space.list_trails(&state.incumbent));
            self.spawn_ant(
                scope,
                ant_index + MAX_ANTS_IN_FLIGHT,
                Arc::clone(&state.incumbent),
                state.pheromone.clone(),
            );
            self.config
                .monitor
                .advance_progress(ColonyConfig::PROGRESS_FRACTION / self.config.ant_count as f64);
            scheduler = self.lock_scheduler();
        }
        scheduler.colony_state = Some(state);
    }
}
