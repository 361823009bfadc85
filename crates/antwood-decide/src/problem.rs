//! A parsed decision file, and the entry points that solve it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use antwood_core::Result;
use antwood_core::text::file::TextFile;

use crate::consistency::check_variables;
use crate::inputs::{Inputs, Scenario};
use crate::limits::MAX_FILE_BYTES;
use crate::read::read_definition;
use crate::rollback::{ChoiceMode, Rollback, Solution};
use crate::state_graph::StateGraph;
use crate::{Analysis, Confusion, DecideOptions, Dialog};

/// A decision problem, as a file describes it. Cloning it is cheap.
#[derive(Clone)]
pub struct Problem {
    graph: Arc<StateGraph>,
}

impl fmt::Debug for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Problem").field("title", &self.graph.definition.title).finish_non_exhaustive()
    }
}

impl Problem {
    /// Reads the file at `path`. Its report paths are relative to its directory.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &[])
    }

    /// Like [`load`](Self::load). `classifiers` pairs a test's name with the source of its likelihoods.
    pub fn load_with(path: impl AsRef<Path>, classifiers: &[(&str, Confusion)]) -> Result<Self> {
        let path = path.as_ref();
        Self::new(TextFile::read(path, MAX_FILE_BYTES)?, path.parent().unwrap_or(path), classifiers)
    }

    /// Parses the `text` of a file. Its report paths are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &[])
    }

    /// Like [`parse`](Self::parse). `classifiers` pairs a test's name with the source of its likelihoods.
    pub fn parse_with(text: &str, classifiers: &[(&str, Confusion)]) -> Result<Self> {
        Self::new(TextFile::decode(None, text.as_bytes(), MAX_FILE_BYTES)?, Path::new(""), classifiers)
    }

    fn new(file: TextFile, base_directory: &Path, classifiers: &[(&str, Confusion)]) -> Result<Self> {
        let mut definition = read_definition(file, base_directory, classifiers)?;
        let warning = check_variables(&definition)?;
        definition.declarations.warnings.extend(warning);
        Ok(Self { graph: Arc::new(StateGraph::new(definition)?) })
    }

    /// The paths of the evaluation reports that were read with the file.
    #[doc(hidden)]
    pub fn get_report_paths(&self) -> &[PathBuf] {
        &self.graph.definition.report_paths
    }

    /// The number of states that a rollback evaluates. A shared node counts once for each set of evidence
    /// that can change its value.
    #[doc(hidden)]
    pub fn state_count(&self) -> usize {
        self.graph.states.len()
    }

    fn roll_back(&self, options: &DecideOptions) -> Result<(Scenario, Inputs, Rollback)> {
        let scenario = Scenario::new(&self.graph.definition, options)?;
        let inputs = Inputs::new(&self.graph.definition, &scenario, None)?;
        let rollback = Rollback::new(&self.graph, &inputs, ChoiceMode::Optimal);
        Ok((scenario, inputs, rollback))
    }

    /// Computes only the value of the optimal policy, with one rollback.
    pub fn value(&self, options: &DecideOptions) -> Result<f64> {
        let (_, _, rollback) = self.roll_back(options)?;
        Ok(self.graph.definition.get_goal().apply_sign(rollback.get_root_score()))
    }

    /// Runs every analysis that applies.
    pub fn analyse(&self, options: &DecideOptions) -> Result<Analysis> {
        let (scenario, inputs, rollback) = self.roll_back(options)?;
        let solution = Solution { graph: &self.graph, inputs: &inputs, rollback: &rollback };
        Analysis::new(solution, &scenario, options)
    }

    /// Starts an interactive traversal of the tree, in which the user chooses.
    pub fn dialog(&self, options: &DecideOptions) -> Result<Dialog> {
        let (_, inputs, rollback) = self.roll_back(options)?;
        Ok(Dialog::new(self.graph.clone(), inputs, rollback))
    }
}
