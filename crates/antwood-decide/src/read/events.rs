//! Parsing of the priors of chances and the likelihoods of tests.

use std::path::Path;

use antwood_core::text::file::TextFile;
use antwood_core::text::format::{escape_control_characters, quote_text};
use antwood_core::text::matching::Matcher;
use antwood_core::{Error, Matching, Result};
use serde::Deserialize;

use super::entry::{Entry, collect_keys, map_entries};
use super::{DefinitionReader, Symbol};
use crate::definition::{Event, ProbabilityRow};
use crate::formula::Formula;
use crate::limits::MAX_FILE_BYTES;
use crate::suggestions::{format_names, format_unknown_name};

/// A classifier's confusion matrix on held-out rows, which gives the likelihoods of a test of the class.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Confusion {
    /// The names of the classes.
    pub classes: Vec<String>,
    /// The row counts, indexed by actual class and then by predicted class.
    pub confusion: Vec<Vec<f64>>,
}

impl Confusion {
    /// Parses it from the JSON `report` of an evaluation.
    #[doc(hidden)]
    pub fn from_json(report: &str) -> Result<Self> {
        serde_json::from_str(report).map_err(|cause| {
            let cause = escape_control_characters(&cause.to_string());
            Error::data(format!(
                "this is not the JSON report of `antwood evaluate` for a classifier: {cause}"
            ))
        })
    }

    /// The normalised rows of the matrix. Both axes are in the order of the outcomes of `chance`.
    fn compute_likelihoods(&self, chance: &Event, offset: usize) -> Result<Vec<ProbabilityRow>, String> {
        let Self { classes, confusion } = self;
        let class_count = classes.len();
        let is_valid_row = |row: &Vec<f64>| row.len() == class_count && row.iter().all(|&count| count >= 0.0);
        if confusion.len() != class_count || !confusion.iter().all(is_valid_row) {
            return Err("the confusion matrix needs a count of 0 or more for each pair of classes".to_owned());
        }
        let matcher = Matcher::new(classes, Matching::IgnoreCase);
        let class_indices: Vec<usize> =
            chance.outcomes.iter().filter_map(|name| matcher.find(name)).collect();
        if chance.outcomes.len() != class_count
            || !(0..class_count).all(|class| class_indices.contains(&class))
        {
            let (name, classes) =
                (quote_text(&chance.name), format_names(classes.iter().map(String::as_str), ", "));
            return Err(format!("the outcomes of {name} must be the classifier's classes: {classes}"));
        }
        let normalize_row = |&actual: &usize| {
            let row_count: f64 = confusion[actual].iter().sum();
            if !row_count.is_normal() {
                return Err(format!(
                    "the classifier was evaluated on no rows of {}",
                    quote_text(&classes[actual])
                ));
            }
            let compute_likelihood = |&predicted: &usize| {
                Some(Formula::from_constant(confusion[actual][predicted] / row_count, offset))
            };
            Ok(ProbabilityRow {
                offset,
                probabilities: class_indices.iter().map(compute_likelihood).collect(),
            })
        };
        class_indices.iter().map(normalize_row).collect()
    }
}

impl DefinitionReader<'_> {
    pub(super) fn read_events(
        &mut self,
        chances: &[Entry],
        tests: &[Entry],
        base_directory: &Path,
        classifiers: &[(&str, Confusion)],
    ) -> Result<()> {
        if let Some((name, _)) =
            classifiers.iter().find(|(name, _)| tests.iter().all(|test| test.key != *name))
        {
            return Err(Error::usage(format_unknown_name("test", name, tests.iter().map(|test| &*test.key))));
        }
        self.declarations.events = map_entries(chances, |chance| self.read_chance(chance))?;
        for test in tests {
            let classifier = classifiers.iter().find(|(name, _)| test.key == *name);
            let event = self.read_test(test, base_directory, classifier.map(|(_, confusion)| confusion))?;
            self.declarations.events.push(event);
        }
        Ok(())
    }

    fn read_chance<'a>(&self, chance: &Entry<'a>) -> Result<Event> {
        let outcomes = chance.list_entries()?;
        let find_probability = |outcome: &Entry<'a>| {
            if !outcome.is_table() {
                return Ok(outcome.clone());
            }
            let probability = outcome.list_entries()?.into_iter().find(|entry| entry.key == "p");
            probability
                .ok_or_else(|| outcome.create_value_error("a probability, as in p = 0.3 or p = \"rest\""))
        };
        let prior = self.read_probability_row(chance, &map_entries(&outcomes, find_probability)?)?;
        Ok(Event {
            name: chance.key.to_string(),
            outcomes: collect_keys(&outcomes),
            tested_chance: None,
            rows: vec![prior],
        })
    }

    /// Reads one probability from each of `entries`. `parent` locates errors in the row as a whole.
    fn read_probability_row(&self, parent: &Entry, entries: &[Entry]) -> Result<ProbabilityRow> {
        let is_complement =
            |entry: &Entry| entry.as_text().is_some_and(|text| matches!(&*text, "rest" | "the rest"));
        if entries.is_empty() {
            return Err(parent.create_value_error("at least one outcome"));
        }
        if let Some(duplicate) = entries.iter().filter(|entry| is_complement(entry)).nth(1) {
            return Err(duplicate.create_error("only one outcome can take the rest"));
        }
        let probabilities = map_entries(entries, |entry| {
            (!is_complement(entry)).then(|| self.read_formula(entry)).transpose()
        })?;
        Ok(ProbabilityRow { offset: parent.offset, probabilities })
    }

    /// The likelihoods come from `classifier` if it is given, and otherwise from the key `report` or `given`.
    fn read_test(
        &mut self,
        test: &Entry,
        base_directory: &Path,
        classifier: Option<&Confusion>,
    ) -> Result<Event> {
        let [chance_entry, given, report] = test.extract_fields(["of", "given", "report"])?;
        let chance_entry = chance_entry
            .ok_or_else(|| test.create_value_error("the chance that it tests, as in of = \"weather\""))?;
        let chance_index = self.resolve_reference(&chance_entry, "chance", Symbol::as_chance)?;
        let (chance, name) = (&self.declarations.events[chance_index], test.key.to_string());
        let convert_confusion = |confusion: &Confusion| {
            let rows = confusion.compute_likelihoods(chance, test.offset);
            Ok((chance.outcomes.clone(), rows.map_err(|message| test.create_error(message))?))
        };
        let (outcomes, rows) = match (classifier, given, report) {
            (Some(confusion), ..) => convert_confusion(confusion)?,
            (None, None, Some(report)) => {
                let path =
                    report.value.as_str().ok_or_else(|| report.create_value_error("a path in quotes"))?;
                let path = base_directory.join(path);
                let confusion = TextFile::read(&path, MAX_FILE_BYTES)
                    .and_then(|file| Confusion::from_json(&file.text))
                    .map_err(|error| error.at(test.file.format_location(report.offset)))?;
                self.declarations.report_paths.push(path);
                convert_confusion(&confusion)?
            }
            (None, Some(given), None) => {
                let row_entries = given.extract_outcomes(&chance.name, &chance.outcomes)?;
                let results = collect_keys(&row_entries[0].list_entries()?);
                let rows = map_entries(&row_entries, |row| {
                    self.read_probability_row(row, &row.extract_outcomes(&name, &results)?)
                })?;
                (results, rows)
            }
            _ => {
                return Err(
                    test.create_value_error("either given.OUTCOME = { RESULT = P, … } lines, or a report")
                );
            }
        };
        Ok(Event { name, outcomes, tested_chance: Some(chance_index), rows })
    }
}
