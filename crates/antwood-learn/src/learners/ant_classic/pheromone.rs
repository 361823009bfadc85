//! Steps 5 and 6, and the random choice of step 2: the pheromone trails of both ant searches.

use rand::{Rng, RngExt};

use super::hyperparameters::Hyperparameters;

/// A deposit multiplies the pheromone, so without bounds the first good tree would exclude all others.
const MIN_PHEROMONE: f64 = 0.1;
const MAX_PHEROMONE: f64 = 10.0;

/// The state of an ant search. Each vector is indexed by choice.
pub struct PheromoneTrails {
    heuristic: Vec<f64>,
    pub pheromone: Vec<f64>,
    /// The unnormalized probabilities.
    sampling_weights: Vec<f64>,
    /// The best quality of a solution that contained the choice since the last update.
    pending_deposits: Vec<f64>,
}

impl PheromoneTrails {
    pub fn new(heuristic: Vec<f64>, parameters: &Hyperparameters) -> Self {
        let choice_count = heuristic.len();
        let mut trails = Self {
            heuristic,
            pheromone: vec![parameters.initial_pheromone; choice_count],
            sampling_weights: vec![0.0; choice_count],
            pending_deposits: vec![0.0; choice_count],
        };
        trails.update_sampling_weights(parameters);
        trails
    }

    fn update_sampling_weights(&mut self, parameters: &Hyperparameters) {
        for ((weight, heuristic), pheromone) in
            self.sampling_weights.iter_mut().zip(&self.heuristic).zip(&self.pheromone)
        {
            *weight = libm::pow(*heuristic, parameters.heuristic_weight)
                * libm::pow(*pheromone, parameters.pheromone_weight);
        }
    }

    /// One of `choices` by roulette-wheel selection, unless all have weight 0.
    pub fn sample_choice(
        &self,
        choices: impl Iterator<Item = usize> + Clone,
        rng: &mut impl Rng,
    ) -> Option<usize> {
        let weights = &self.sampling_weights;
        let mut remaining = rng.random::<f64>() * choices.clone().map(|choice| weights[choice]).sum::<f64>();
        choices.filter(|&choice| weights[choice] > 0.0).find(|&choice| {
            remaining -= weights[choice];
            remaining <= 0.0
        })
    }

    /// Marks `choices`, which form a solution of this `quality`, for a deposit at the next update.
    pub fn record_solution(&mut self, choices: impl Iterator<Item = usize>, quality: f64) {
        choices.for_each(|choice| self.pending_deposits[choice] = self.pending_deposits[choice].max(quality));
    }

    /// Increases the pheromone of each distinct one of `choices` by `fraction` of its value.
    pub fn deposit_elite(&mut self, choices: impl Iterator<Item = usize>, fraction: f64) {
        let mut choices: Vec<usize> = choices.collect();
        choices.sort_unstable();
        choices.dedup();
        choices.into_iter().for_each(|choice| self.pheromone[choice] *= 1.0 + fraction);
    }

    /// Applies the pending deposits, and then evaporation.
    pub fn update_pheromone(&mut self, parameters: &Hyperparameters) {
        for (pheromone, deposit) in self.pheromone.iter_mut().zip(&mut self.pending_deposits) {
            let deposited = *pheromone * (1.0 + std::mem::take(deposit));
            *pheromone = (deposited * (1.0 - parameters.evaporation)).clamp(MIN_PHEROMONE, MAX_PHEROMONE);
        }
        self.update_sampling_weights(parameters);
    }
}
