//! The stability of feature selection: how often the folds' models use each column.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use antwood_core::Model;
use serde::Serialize;

/// How often the folds' models use a column.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColumnUse {
    /// The column's name.
    pub column: String,
    /// The number of models that test it.
    pub models: usize,
    /// The number that test it at the root, which in an alternating tree may have several splits.
    pub roots: usize,
}

/// Each column that any of `models` uses, in descending order of frequency.
pub fn count_column_uses(models: &[Model]) -> Vec<ColumnUse> {
    let mut counts_by_name = BTreeMap::new();
    for model in models {
        let root_splits = &model.nodes()[0].splits;
        for column in model.columns() {
            let (model_count, root_count) = counts_by_name.entry(&column.name).or_insert((0, 0));
            *model_count += 1;
            *root_count +=
                usize::from(root_splits.iter().any(|split| split.columns().contains(&column.name)));
        }
    }
    let mut column_uses: Vec<ColumnUse> = counts_by_name
        .into_iter()
        .map(|(name, (models, roots))| ColumnUse { column: name.clone(), models, roots })
        .collect();
    column_uses.sort_by_key(|column_use| Reverse((column_use.models, column_use.roots)));
    column_uses
}
