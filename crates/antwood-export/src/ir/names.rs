//! Unique variable names derived from column, level and class names.

use std::collections::HashMap;

use antwood_core::text::format::format_value;
use antwood_core::{Branch, BranchGate, ColumnKind, Model, Test};

/// PostgreSQL truncates identifiers to 63 bytes, and a numeric suffix may follow the stem.
const MAX_STEM_LENGTH: usize = 54;

/// Generates the variable names of one program.
#[derive(Default)]
pub struct NameGenerator {
    /// Each name in use, with the last numeric suffix that was appended to it.
    last_suffixes: HashMap<String, usize>,
}

impl NameGenerator {
    /// A unique name made of `words`. It contains an underscore, so it is not a keyword in any backend.
    pub fn generate_name(&mut self, words: &[&str]) -> String {
        let parts =
            words.iter().flat_map(|word| word.split(|character: char| !character.is_ascii_alphanumeric()));
        let mut stem = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_").to_lowercase();
        if !stem.starts_with(|character: char| character.is_ascii_alphabetic()) {
            stem.insert(0, 'n');
        }
        stem.truncate(MAX_STEM_LENGTH);
        let mut name = stem.clone();
        while !name.contains('_') || self.last_suffixes.contains_key(&name) {
            let suffix = self.last_suffixes.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{stem}_{suffix}");
        }
        self.last_suffixes.insert(name.clone(), 1);
        name
    }

    /// A unique name that describes the gate of `branch`, such as `age_above_43`.
    pub fn generate_branch_name(&mut self, model: &Model, branch: &Branch) -> String {
        let gate = match &branch.gate {
            BranchGate::Single(gate) => gate,
            BranchGate::AnyOf(combinations) => {
                return self.generate_name(&[&combinations.columns.join(" and "), "in combinations"]);
            }
            BranchGate::Otherwise => return self.generate_name(&["default branch"]),
        };
        let kind = model.column(&gate.column).map_or(&ColumnKind::Number, |column| &column.kind);
        let format_threshold = |threshold: f64| {
            let sign = if threshold < 0.0 && *kind == ColumnKind::Number { "minus " } else { "" };
            format!("{sign}{}", format_value(kind, threshold))
        };
        let predicate = match &gate.test {
            &Test::AtMost(high) => format!("up to {}", format_threshold(high)),
            &Test::Above(low) => format!("above {}", format_threshold(low)),
            &Test::Between(low, high) => {
                format!("from {} to {}", format_threshold(low), format_threshold(high))
            }
            &Test::Outside(low, high) => {
                format!("outside {} to {}", format_threshold(low), format_threshold(high))
            }
            Test::Is(term) => format!("is {}", term.word),
            Test::IsNot(term) => format!("is not {}", term.word),
            Test::In(levels) if levels.len() <= 2 => format!("is {}", levels.join(" or ")),
            Test::NotIn(levels) if levels.len() <= 2 => format!("is not {}", levels.join(" nor ")),
            Test::In(_) => "in group".to_owned(),
            Test::NotIn(_) => "not in group".to_owned(),
            Test::Missing => "is missing".to_owned(),
            Test::Present => "is present".to_owned(),
        };
        self.generate_name(&[&gate.column, &predicate])
    }
}
