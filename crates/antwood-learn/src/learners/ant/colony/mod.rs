//! The ant colony, for any shape: the pheromone, and the schedule of the ants.

mod pheromone;
mod scheduler;

pub use pheromone::{Pheromone, Trail, sample_by_weight};
pub use scheduler::{ColonyConfig, SearchSpace, run_colony};
