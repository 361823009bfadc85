//! Categorical columns: which tokens are missing values, and which are the same level.

use std::borrow::Cow;

use antwood_core::diagnostics::option;
use antwood_core::text::boolean::{BOOLEAN_PAIRS, parse_boolean};
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::missing_tokens::{
    is_always_missing_token, is_missing_token_in_feature, is_missing_token_in_new_data,
    is_missing_token_in_numeric_column,
};
use antwood_core::text::matching::{Matcher, normalize_text};
use antwood_core::{Categories, ColumnKind, Matching, Result, message};

use super::inferrer::{ColumnParser, ColumnPurpose, WarningKind};
use super::level_merging::{
    enable_case_insensitive_matching, merge_boolean_variants, merge_case_variants, merge_period_variants,
};
use crate::ColumnType;
use crate::raw::Cells;
use crate::raw::levels::{count_rows_by_level, find_first_rows, map_levels, recode_levels, sort_levels};

impl ColumnParser<'_> {
    /// Converts `categories`, which has one level per token, to the column's final levels.
    pub(super) fn parse_categories(&mut self, mut categories: Categories) -> Result<Categories> {
        if let ColumnPurpose::ModelInput(ColumnKind::Category { levels, matching }) = self.purpose {
            self.match_model_levels(&mut categories, levels, *matching);
            return Ok(categories);
        }
        let keep_case = self.inferrer.options.keep_case;
        let first_rows = find_first_rows(&categories);
        let tokens = categories.levels.clone();
        if !self.declaration.level_order.is_empty() {
            self.apply_level_order(&mut categories)?;
        } else if self.required_type.is_none() {
            self.remove_missing_tokens(&mut categories);
            if !keep_case {
                self.merge_spellings(&mut categories);
            }
        } else if matches!(self.column.cells, Cells::Text(_)) {
            map_levels(&mut categories, |level| (!is_always_missing_token(level)).then_some(level.into()));
        }
        if !categories.ordered {
            sort_levels(&mut categories);
        }
        if !keep_case {
            enable_case_insensitive_matching(&mut categories);
        }
        for (token, first_row) in tokens.into_iter().zip(first_rows) {
            if let Some(level) =
                first_row.map(|row| categories.level(row)).filter(|&level| level != Some(&token))
            {
                self.observed_format.level_aliases.insert(token, level.map(str::to_owned));
            }
        }
        Ok(categories)
    }

    fn remove_missing_tokens(&mut self, categories: &mut Categories) {
        let is_target = matches!(self.purpose, ColumnPurpose::Target);
        map_levels(categories, |level| {
            (!is_always_missing_token(level) && (is_target || !is_missing_token_in_feature(level)))
                .then_some(level.into())
        });
        let (ambiguous_levels, other_levels): (Vec<&String>, Vec<&String>) =
            categories.levels.iter().partition(|level| is_missing_token_in_numeric_column(level));
        self.is_ambiguous |= self.inferrer.is_provisional && !ambiguous_levels.is_empty();
        let is_missing = |level: &&String| {
            self.inferrer.hints.is_missing_token(level)
                && !(*level == "NA" && is_region_code_set(&other_levels))
        };
        let missing_tokens: Vec<String> = ambiguous_levels.into_iter().filter(is_missing).cloned().collect();
        if missing_tokens.is_empty() || is_target && categories.levels.len() < missing_tokens.len() + 2 {
            return;
        }
        map_levels(categories, |level| {
            (!missing_tokens.iter().any(|token| token == level)).then_some(level.into())
        });
        let (example, type_option) =
            (quote_text(&missing_tokens[0]), self.create_type_option(ColumnType::Category));
        self.add_warning(
            WarningKind::Spelling,
            message!(
                "{example} is read as missing, as among the numbers; ",
                type_option,
                " keeps it as a value"
            ),
        );
    }

    fn merge_spellings(&mut self, categories: &mut Categories) {
        if let Some(example) = merge_case_variants(categories) {
            self.add_warning(
                WarningKind::Spelling,
                message!(
                    "values that differ only in case are one ({example}); ",
                    option("keep_case"),
                    " keeps them apart"
                ),
            );
        }
        let type_option = self.create_type_option(ColumnType::Category);
        if let Some(example) = merge_period_variants(categories) {
            self.add_warning(
                WarningKind::Spelling,
                message!("a final period makes no new value ({example}); ", type_option.clone(), " keeps it"),
            );
        }
        if let Some(example) = merge_boolean_variants(categories) {
            self.add_warning(
                WarningKind::Spelling,
                message!("spellings of true and false are merged ({example}); ", type_option, " keeps them"),
            );
        }
        // File formats differ in the case of false and true. A target keeps its case for the predictions.
        let [false_and_true, ..] = BOOLEAN_PAIRS;
        let is_literal =
            |level: &String| false_and_true.iter().any(|literal| level.eq_ignore_ascii_case(literal));
        if matches!(self.purpose, ColumnPurpose::Input) && categories.levels.iter().all(is_literal) {
            map_levels(categories, |level| Some(level.to_lowercase().into()));
        }
    }

    fn apply_level_order(&self, categories: &mut Categories) -> Result<()> {
        let ordered_levels: Vec<String> =
            self.declaration.level_order.iter().map(|level| normalize_text(level).into_owned()).collect();
        let matching = if self.inferrer.options.keep_case { Matching::Exact } else { Matching::IgnoreCase };
        let matcher = Matcher::new(&ordered_levels, matching);
        let row_counts = count_rows_by_level(categories);
        let find_new_code = |(code, level): (usize, &String)| match matcher.find(level) {
            Some(index) => Ok(index as u32),
            None if is_missing_token_in_numeric_column(level) || row_counts[code] == 0 => {
                Ok(Categories::MISSING)
            }
            None => {
                let description =
                    message!("is not in the order that ", option("schema"), " declares; add it there");
                Err(self.create_token_error(categories, code, description))
            }
        };
        let new_codes =
            categories.levels.iter().enumerate().map(find_new_code).collect::<Result<Vec<_>>>()?;
        recode_levels(categories, ordered_levels, &new_codes);
        categories.ordered = true;
        Ok(())
    }

    /// Maps tokens to `model_levels`. A missing token is a level only if the model has it as one.
    fn match_model_levels(&self, categories: &mut Categories, model_levels: &[String], matching: Matching) {
        let matcher = Matcher::new(model_levels, matching);
        map_levels(categories, |token| {
            match (self.known_format.level_aliases.get(token), matcher.find(token)) {
                (Some(level), _) => level.clone().map(Cow::Owned),
                (_, Some(index)) => Some(Cow::Owned(model_levels[index].clone())),
                _ if is_missing_token_in_new_data(token) => None,
                _ => Some(token.into()),
            }
        });
        categories.matching = matching;
    }
}

/// Whether `levels` are codes such as EU and APAC, among which NA is North America or Namibia.
fn is_region_code_set(levels: &[&String]) -> bool {
    let is_code = |level: &&String| {
        (2..=5).contains(&level.len())
            && level.bytes().all(|byte| byte.is_ascii_uppercase())
            && parse_boolean(level).is_none()
    };
    !levels.is_empty() && levels.iter().all(is_code)
}
