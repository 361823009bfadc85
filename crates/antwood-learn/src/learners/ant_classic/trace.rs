//! The history of a search, as CSV with a row per iteration, colony and term.

use std::path::Path;

use antwood_core::text::format::escape_csv_formula;
use antwood_core::{Result, Test, Values, write_atomically};

use super::colony::Colony;
use super::fuzzy_target::FuzzyTarget;
use super::input_terms::InputTerm;
use crate::data::TrainingSet;

const HEADER: [&str; 8] = [
    "iteration",
    "best_quality",
    "iteration_quality",
    "class",
    "column",
    "term",
    "pheromone",
    "inverse_pheromone",
];

/// The state after one iteration, or before the first.
struct Snapshot {
    best_quality: f64,
    iteration_quality: f64,
    /// By colony and literal.
    pheromone: Vec<Vec<f32>>,
}

/// Without a `path` it records and writes nothing.
pub struct Trace<'a> {
    path: Option<&'a Path>,
    snapshots: Vec<Snapshot>,
}

impl<'a> Trace<'a> {
    pub fn new(path: Option<&'a Path>) -> Self {
        Self { path, snapshots: Vec::new() }
    }

    pub fn record_iteration(&mut self, best_quality: f64, iteration_quality: f64, colonies: &[Colony]) {
        if self.path.is_some() {
            let copy_pheromone =
                |colony: &Colony| colony.trails.pheromone.iter().map(|&value| value as f32).collect();
            let pheromone = colonies.iter().map(copy_pheromone).collect();
            self.snapshots.push(Snapshot { best_quality, iteration_quality, pheromone });
        }
    }

    pub fn write_csv(
        &self,
        training_set: &TrainingSet,
        terms: &[InputTerm],
        fuzzy_target: &FuzzyTarget,
    ) -> Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        let columns_and_labels: Vec<_> =
            terms.iter().map(|term| (&term.condition.gate.column, format_term(training_set, term))).collect();
        write_atomically(path, |file| {
            let mut writer = csv::Writer::from_writer(file);
            writer.write_record(HEADER)?;
            for (iteration, snapshot) in self.snapshots.iter().enumerate() {
                let Snapshot { best_quality, iteration_quality, pheromone } = snapshot;
                for (class, colony_pheromone) in fuzzy_target.term_labels.iter().zip(pheromone) {
                    for ((column, label), pheromone_pair) in
                        columns_and_labels.iter().zip(colony_pheromone.chunks(2))
                    {
                        writer.serialize((
                            iteration,
                            best_quality,
                            iteration_quality,
                            escape_csv_formula(class),
                            escape_csv_formula(column),
                            escape_csv_formula(label),
                            pheromone_pair,
                        ))?;
                    }
                }
            }
            writer.flush()
        })
    }
}

fn format_term(training_set: &TrainingSet, InputTerm { condition, .. }: &InputTerm) -> String {
    match (&condition.gate.test, &training_set.get_column(condition.feature).values) {
        (Test::Is(term), _) => term.word.clone(),
        (Test::In(levels), _) => levels.concat(),
        (&Test::Above(rank), Values::Categories(categories)) => {
            format!("above {}", categories.levels[rank as usize])
        }
        _ => "missing".to_owned(),
    }
}
