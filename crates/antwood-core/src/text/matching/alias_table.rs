//! The matching rule as lookup tables, for exported code that cannot call a [`Matcher`].

use std::collections::{BTreeMap, BTreeSet};

use super::missing_tokens::iter_missing_tokens;
use super::{MatchKey, Matcher, fold_case, normalize_text, parse_integer, strip_final_period};
use crate::schema::Matching;
use crate::text::boolean::BOOLEAN_PAIRS;

/// Maps a value, after [`normalize_text`], to its level. The first map that contains it applies. A value in
/// none of them is missing if it is one of [`iter_missing_tokens`], and otherwise unseen.
#[derive(Clone, Debug, Default)]
pub struct AliasTable {
    /// The levels that only their exact spelling distinguishes.
    pub exact: BTreeMap<String, String>,
    /// Keyed by the value after [`fold_case`], or by the value itself if matching is case-sensitive.
    pub folded: BTreeMap<String, String>,
    /// Keyed by the folded value as an integer, without leading zeros or a decimal point.
    pub integers: BTreeMap<String, String>,
}

impl AliasTable {
    /// The aliases of the `levels` that satisfy `is_required` or resemble a missing-value token.
    pub fn new(levels: &[String], matching: Matching, is_required: impl Fn(&str) -> bool) -> Self {
        let matcher = Matcher::new(levels, matching);
        let mut aliases = Self::default();
        let to_loose_form = |text: &str| strip_final_period(&fold_case(&normalize_text(text))).to_owned();
        let missing_tokens: BTreeSet<String> = iter_missing_tokens().map(to_loose_form).collect();
        let is_included = |level: &str| is_required(level) || missing_tokens.contains(&to_loose_form(level));
        let find_folded = |folded: &str| matcher.find_by_keys(matcher.iter_loose_keys(folded));
        for (index, level) in levels.iter().enumerate().filter(|(_, level)| is_included(level)) {
            let normalized = normalize_text(level);
            if normalized.is_empty() {
                continue;
            }
            let folded = matcher.fold_text(&normalized);
            if matcher.find(&normalized) == Some(index) && find_folded(&folded) != Some(index) {
                aliases.exact.insert(normalized.to_string(), level.clone());
            }
            let with_period = format!("{folded}.");
            let forms = [&folded, strip_final_period(&folded), &with_period]
                .into_iter()
                .chain(BOOLEAN_PAIRS.into_iter().flatten());
            let is_listed =
                |form: &&str| !form.ends_with('.') || parse_integer(form).is_none() || **form == folded;
            for form in forms.filter(is_listed).filter(|form| find_folded(form) == Some(index)) {
                aliases.folded.insert(form.to_owned(), level.clone());
            }
            if let Some(integer) = parse_integer(&folded)
                && matcher.find_by_keys([MatchKey::Integer(integer)].into_iter()) == Some(index)
            {
                aliases.integers.insert(integer.to_string(), level.clone());
            }
        }
        aliases
    }
}
