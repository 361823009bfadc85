//! The metadata with which exported code parses a column as `predict` does.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use antwood_core::text::matching::missing_tokens::iter_missing_tokens;
use antwood_core::text::matching::{AliasTable, TRIMMED_SPACES, normalize_text};
use antwood_core::{ColumnKind, ColumnSpec, Gate, Matching, Model, Node, Test};

pub struct Input<'a> {
    pub name: &'a str,
    pub kind: InputKind,
    /// The user-declared missing-value tokens, which take precedence over any other interpretation.
    pub missing_tokens: Vec<String>,
}

pub enum InputKind {
    Number {
        /// The declared missing-value tokens that are numbers, such as -999.
        sentinels: Vec<f64>,
    },
    Date,
    Time,
    Category {
        ignores_case: bool,
        aliases: AliasTable,
        /// The levels that the model's tests list.
        tested_levels: BTreeSet<String>,
        /// Whether some gate routes a missing value differently from an unseen level.
        distinguishes_missing: bool,
    },
}

pub fn build_inputs(model: &Model) -> Vec<Input<'_>> {
    let mut levels_by_column: HashMap<String, BTreeSet<String>> = HashMap::new();
    let mut columns_distinguishing_missing = HashSet::new();
    let conjunctions = model.nodes().iter().flat_map(Node::branches).flat_map(|branch| branch.gate.ways());
    for Gate { column, test, takes_missing } in conjunctions.flatten() {
        let takes_unseen = matches!(test, Test::NotIn(_) | Test::Present);
        if takes_missing != takes_unseen {
            columns_distinguishing_missing.insert(column.clone());
        }
        levels_by_column.entry(column).or_default().extend(test.levels().iter().cloned());
    }
    let mut inputs = Vec::new();
    for ColumnSpec { name, kind, gap_spellings, .. } in model.columns() {
        let missing_tokens: Vec<String> =
            gap_spellings.iter().map(|token| normalize_text(token).into_owned()).collect();
        let kind = match kind {
            ColumnKind::Number => {
                let numbers = missing_tokens.iter().filter_map(|token| token.parse::<f64>().ok());
                InputKind::Number { sentinels: numbers.filter(|number| !number.is_nan()).collect() }
            }
            ColumnKind::Date => InputKind::Date,
            ColumnKind::Time => InputKind::Time,
            ColumnKind::Category { levels, matching } => {
                let tested_levels = levels_by_column.remove(name).unwrap_or_default();
                InputKind::Category {
                    ignores_case: *matching == Matching::IgnoreCase,
                    aliases: AliasTable::new(levels, *matching, |level| tested_levels.contains(level)),
                    tested_levels,
                    distinguishes_missing: columns_distinguishing_missing.contains(name),
                }
            }
        };
        inputs.push(Input { name, kind, missing_tokens });
    }
    inputs
}

/// The built-in missing-value tokens, in lowercase.
pub fn list_missing_tokens() -> Vec<String> {
    iter_missing_tokens().map(str::to_ascii_lowercase).collect()
}

/// A regular expression for leading and trailing whitespace. `escape` formats each code point.
pub fn build_trim_pattern(escape: fn(u32) -> String) -> String {
    let format_range = |range: &RangeInclusive<char>| match [*range.start(), *range.end()].map(u32::from) {
        [first, last] if first == last => escape(first),
        [first, last] => format!("{}-{}", escape(first), escape(last)),
    };
    let character_class: String = TRIMMED_SPACES.iter().map(format_range).collect();
    format!("^[{character_class}]+|[{character_class}]+$")
}
