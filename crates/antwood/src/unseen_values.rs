//! Warnings about categories that a model does not list, and missing values that did not occur in training.

use antwood_core::text::format::{format_count, quote_text};

use crate::{ColumnSpec, Model, Result, Table, Unseen};

/// A warning for each column of `table` that has `unseen` categories, or that has missing values although
/// it had none when `model` was trained.
pub fn build_unseen_value_warnings(model: &Model, table: &Table, unseen: &[Unseen]) -> Result<Vec<String>> {
    Ok(UnseenValueCounts::new(model.columns(), table, unseen)?.to_notes())
}

/// The counts for each column, which can be merged across batches.
#[derive(Default)]
pub(crate) struct UnseenValueCounts(Vec<ColumnCounts>);

struct ColumnCounts {
    column: String,
    unseen_categories: Option<Unseen>,
    /// Zero if the column had missing values in training.
    missing_count: usize,
}

impl UnseenValueCounts {
    pub fn new<'a>(
        columns: impl IntoIterator<Item = &'a ColumnSpec>,
        table: &Table,
        unseen: &[Unseen],
    ) -> Result<Self> {
        let count_column = |spec: &ColumnSpec| {
            let values = &table.column(&spec.name)?.values;
            let missing_count = if spec.had_gaps {
                0
            } else {
                (0..table.rows()).filter(|&row| values.is_missing(row)).count()
            };
            let unseen_categories = unseen.iter().find(|unseen| unseen.column == spec.name).cloned();
            Ok(ColumnCounts { column: spec.name.clone(), unseen_categories, missing_count })
        };
        columns.into_iter().map(count_column).collect::<Result<_>>().map(Self)
    }

    /// Adds the counts of a later `batch` with the same columns. The first example is kept.
    pub fn merge(&mut self, batch: Self) {
        if self.0.is_empty() {
            return *self = batch;
        }
        for (counts, batch_counts) in self.0.iter_mut().zip(batch.0) {
            counts.missing_count += batch_counts.missing_count;
            match &mut counts.unseen_categories {
                Some(total) => total.cells += batch_counts.unseen_categories.map_or(0, |unseen| unseen.cells),
                None => counts.unseen_categories = batch_counts.unseen_categories,
            }
        }
    }

    pub fn to_notes(&self) -> Vec<String> {
        let describe_unseen = |Unseen { column, cells, example }: &Unseen| {
            let (column, count, example) =
                (quote_text(column), format_count(*cells, "unseen value"), quote_text(example));
            format!("column {column} has {count}, such as {example}, which was absent or rare in training")
        };
        let describe_missing = |ColumnCounts { column, missing_count, .. }: &ColumnCounts| {
            let (column, count) = (quote_text(column), format_count(*missing_count, "missing value"));
            format!("column {column} has {count}, but had none in training")
        };
        let unseen_notes =
            self.0.iter().filter_map(|counts| counts.unseen_categories.as_ref()).map(describe_unseen);
        let missing_notes = self.0.iter().filter(|counts| counts.missing_count > 0).map(describe_missing);
        unseen_notes.chain(missing_notes).collect()
    }
}
