//! Building, counting and recoding the levels of a dictionary-encoded column.

use std::borrow::Cow;

use antwood_core::Categories;
use foldhash::HashMap;

/// Assigns codes to levels in order of first occurrence.
#[derive(Default)]
pub(crate) struct LevelEncoder {
    pub categories: Categories,
    code_by_level: HashMap<String, u32>,
}

impl LevelEncoder {
    pub fn get_code(&self, level: &str) -> Option<u32> {
        self.code_by_level.get(level).copied()
    }

    /// The code of `level`, which is added if it is new.
    pub fn encode_level(&mut self, level: &str) -> u32 {
        self.get_code(level).unwrap_or_else(|| {
            let code = self.categories.levels.len() as u32;
            self.categories.levels.push(level.to_owned());
            self.code_by_level.insert(level.to_owned(), code);
            code
        })
    }
}

/// The number of rows that have each level.
pub(crate) fn count_rows_by_level(categories: &Categories) -> Vec<usize> {
    // Four counters per level, so that consecutive rows of one level form no dependency chain.
    let level_count = categories.levels.len();
    let mut counters = vec![[0; 4]; level_count + 1];
    for (row, &code) in categories.codes.iter().enumerate() {
        counters[level_count.min(code as usize)][row % 4] += 1;
    }
    counters[..level_count].iter().map(|lanes| lanes.iter().sum()).collect()
}

/// The first row that has each level.
pub(crate) fn find_first_rows(categories: &Categories) -> Vec<Option<usize>> {
    let mut unseen_count = categories.levels.len();
    let mut first_rows = vec![None; unseen_count];
    for (row, &code) in categories.codes.iter().enumerate() {
        if let Some(first_row @ None) = first_rows.get_mut(code as usize) {
            (*first_row, unseen_count) = (Some(row), unseen_count - 1);
            if unseen_count == 0 {
                break;
            }
        }
    }
    first_rows
}

/// Replaces each level by the result of `map_level`, where `None` is missing. Equal results are merged.
pub(crate) fn map_levels(
    categories: &mut Categories,
    mut map_level: impl FnMut(&str) -> Option<Cow<'_, str>>,
) {
    let mapped_levels: Vec<_> = categories.levels.iter().map(|level| map_level(level)).collect();
    if mapped_levels.iter().zip(&categories.levels).all(|(new, old)| new.as_deref() == Some(old)) {
        return;
    }
    let mut encoder = LevelEncoder::default();
    let encode_level =
        |level: Option<Cow<str>>| level.map_or(Categories::MISSING, |level| encoder.encode_level(&level));
    let new_codes: Vec<u32> = mapped_levels.into_iter().map(encode_level).collect();
    recode_levels(categories, encoder.categories.levels, &new_codes);
}

/// Replaces the levels by `levels`. `new_codes` is indexed by old code.
pub(crate) fn recode_levels(categories: &mut Categories, levels: Vec<String>, new_codes: &[u32]) {
    categories.levels = levels;
    if (0..).zip(new_codes).any(|(old, &new)| old != new) {
        for code in &mut categories.codes {
            *code = translate_code(*code, new_codes);
        }
    }
}

/// Drops unused levels and sorts the rest, so that they depend neither on the format nor on the row order.
pub(crate) fn sort_levels(categories: &mut Categories) {
    let row_counts = count_rows_by_level(categories);
    let mut used_codes: Vec<usize> = (0..row_counts.len()).filter(|&code| row_counts[code] > 0).collect();
    used_codes.sort_by_key(|&code| &categories.levels[code]);
    let mut new_codes = vec![Categories::MISSING; row_counts.len()];
    (0..).zip(&used_codes).for_each(|(new, &old)| new_codes[old] = new);
    let levels = used_codes.iter().map(|&code| std::mem::take(&mut categories.levels[code])).collect();
    recode_levels(categories, levels, &new_codes);
}

/// Appends the rows of `other`, and those of its levels that are new.
pub(super) fn append_categories(categories: &mut Categories, other: Categories) {
    if categories.levels == other.levels {
        return categories.codes.extend(other.codes);
    }
    let mut encoder = LevelEncoder::default();
    categories.levels.iter().for_each(|level| _ = encoder.encode_level(level));
    let new_codes: Vec<u32> = other.levels.iter().map(|level| encoder.encode_level(level)).collect();
    categories.codes.extend(other.codes.iter().map(|&code| translate_code(code, &new_codes)));
    categories.levels = encoder.categories.levels;
}

#[inline]
fn translate_code(code: u32, new_codes: &[u32]) -> u32 {
    new_codes.get(code as usize).copied().unwrap_or(Categories::MISSING)
}
