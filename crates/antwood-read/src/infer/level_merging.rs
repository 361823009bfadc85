//! Merging the spellings of one category. Each merge returns an example for a warning, if any level changed.

use std::borrow::Cow;
use std::cmp::Reverse;

use antwood_core::text::boolean::parse_boolean;
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::missing_tokens::is_missing_token_in_numeric_column;
use antwood_core::text::matching::{fold_case, strip_final_period};
use antwood_core::{Categories, Matching};
use foldhash::{HashMap, HashSet};

use crate::raw::levels::{count_rows_by_level, map_levels};

/// Merges the levels that have equal keys into their most frequent spelling.
fn merge_by_key(categories: &mut Categories, compute_key: impl Fn(&str) -> String) -> Option<String> {
    if count_distinct_keys(&categories.levels, &compute_key) == categories.levels.len() {
        return None;
    }
    let mut best_by_key: HashMap<String, (usize, Reverse<usize>, &String)> = HashMap::default();
    for (level, row_count) in categories.levels.iter().zip(count_rows_by_level(categories)) {
        // A tie goes to the shortest spelling, and then to lowercase, which sorts last.
        let rank = (row_count, Reverse(level.len()), level);
        let best = best_by_key.entry(compute_key(level)).or_insert(rank);
        *best = rank.max(*best);
    }

    let new_levels: Vec<String> =
        categories.levels.iter().map(|level| best_by_key[&compute_key(level)].2.clone()).collect();
    let (old, new) = categories.levels.iter().zip(&new_levels).find(|(old, new)| old != new)?;
    let example = format!("{} is read as {}", quote_text(old), quote_text(new));
    let mut new_levels = new_levels.into_iter();
    map_levels(categories, |_| new_levels.next().map(Cow::Owned));
    Some(example)
}

fn count_distinct_keys(levels: &[String], compute_key: impl Fn(&str) -> String) -> usize {
    levels.iter().map(|level| compute_key(level)).collect::<HashSet<_>>().len()
}

/// Lets new values match in any case, unless two levels would collide.
pub(super) fn enable_case_insensitive_matching(categories: &mut Categories) {
    let is_collision_free = count_distinct_keys(&categories.levels, fold_case) == categories.levels.len();
    categories.matching = if is_collision_free { Matching::IgnoreCase } else { Matching::Exact };
}

/// Merges levels that differ only in case, and sets how new values match. Case is kept if merging would leave
/// a single level, as with the genotypes `AA`, `Aa` and `aa`.
pub(super) fn merge_case_variants(categories: &mut Categories) -> Option<String> {
    // The variants of one Boolean, such as `True` and `TRUE`, are merged even then.
    let is_case_significant = count_distinct_keys(&categories.levels, fold_case) == 1
        && categories.levels.iter().all(|level| level.len() == 1 || parse_boolean(level).is_none());
    let example = if is_case_significant { None } else { merge_by_key(categories, fold_case) };
    enable_case_insensitive_matching(categories);
    example
}

/// Merges `north.` with `north`, unless those are the only levels.
pub(super) fn merge_period_variants(categories: &mut Categories) -> Option<String> {
    if categories.levels.len() <= 2 || !categories.levels.iter().any(|level| level.ends_with('.')) {
        return None;
    }
    merge_by_key(categories, |level| strip_final_period(level).to_owned())
}

/// Merges spellings such as `yes`, `Y` and `1` in a Boolean column.
pub(super) fn merge_boolean_variants(categories: &mut Categories) -> Option<String> {
    if !is_boolean_column(&categories.levels) {
        return None;
    }
    merge_by_key(categories, |level| {
        parse_boolean(level).map_or_else(|| level.to_owned(), |value| value.to_string())
    })
}

/// Whether all non-missing `levels` are Booleans. Single characters alone could be grades or codes.
pub(super) fn is_boolean_column(levels: &[String]) -> bool {
    let iter_non_missing = || levels.iter().filter(|level| !is_missing_token_in_numeric_column(level));
    iter_non_missing().all(|level| parse_boolean(level).is_some())
        && iter_non_missing().any(|level| level.len() > 1)
}
