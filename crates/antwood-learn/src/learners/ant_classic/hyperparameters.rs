//! The method's hyperparameters, with their defaults applied.

use crate::options::{FitOptions, SizeLimits};

/// The maximum number of conditions when only `max_depth` is set.
const MAX_CONDITIONS_UNDER_DEPTH_LIMIT: usize = 63;

/// Each field is documented at the option that [`Hyperparameters::from_options`] reads it from.
#[derive(Clone, Copy)]
pub struct Hyperparameters {
    pub size_limits: SizeLimits,
    pub iteration_count: usize,
    pub ant_count: usize,
    pub paths_per_tree: usize,
    pub max_path_length: usize,
    pub max_terms: usize,
    pub heuristic_weight: f64,
    pub pheromone_weight: f64,
    pub initial_pheromone: f64,
    pub evaporation: f64,
    pub deposit_threshold: f64,
    pub elitism: f64,
    pub target_quality: f64,
    pub purity: f64,
    pub min_coverage: f64,
    pub condition_penalty: f64,
}

impl Hyperparameters {
    pub fn from_options(options: &FitOptions) -> Self {
        Self {
            size_limits: options.compute_size_limits(MAX_CONDITIONS_UNDER_DEPTH_LIMIT),
            iteration_count: options.iterations.unwrap_or(40),
            ant_count: options.ants.unwrap_or(100),
            paths_per_tree: options.paths_per_tree.unwrap_or(5),
            max_path_length: options.path_length.unwrap_or(4),
            max_terms: options.terms.unwrap_or(5),
            heuristic_weight: options.heuristic_weight.unwrap_or(1.0),
            pheromone_weight: options.pheromone_weight.unwrap_or(1.0),
            initial_pheromone: options.initial_pheromone.unwrap_or(1.0),
            evaporation: options.evaporation.unwrap_or(0.1),
            deposit_threshold: options.deposit_threshold.unwrap_or(0.98),
            elitism: options.elitism.unwrap_or(1.0),
            target_quality: options.target_quality.unwrap_or(1.0),
            purity: options.purity.unwrap_or(0.9),
            min_coverage: options.min_coverage.unwrap_or(0.1),
            condition_penalty: options.condition_price.unwrap_or(0.002),
        }
    }
}
