//! Case folding and Unicode composition as lists of replacements, for SQL engines that lack them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::fold_case;

/// No character above this has a case mapping or a composed form.
const MAX_MAPPED_CHARACTER: char = '\u{2ffff}';

/// Pairs of a substring and its replacement.
pub type Replacements = Vec<(String, String)>;

/// The non-ASCII characters that `transform` changes. Only those that satisfy `is_candidate` are tried.
fn find_replacements(
    transform: impl Fn(&str) -> String,
    is_candidate: impl Fn(&char) -> bool,
) -> Replacements {
    let mut buffer = [0; 4];
    let find_replacement = |character: char| {
        let old: &str = character.encode_utf8(&mut buffer);
        Some(transform(old)).filter(|new| new != old).map(|new| (old.to_owned(), new))
    };
    ('\u{80}'..=MAX_MAPPED_CHARACTER).filter(is_candidate).filter_map(find_replacement).collect()
}

fn may_fold(&character: &char) -> bool {
    !character.to_lowercase().eq([character]) || matches!(character, 'ς' | '！'..='～')
}

fn may_compose(&character: &char) -> bool {
    is_nfc_quick([character].into_iter()) != IsNormalized::Yes
}

/// The `replacements` whose output contains only these `characters`.
fn filter_by_output(replacements: &LazyLock<Replacements>, characters: &BTreeSet<char>) -> Replacements {
    // Returning early avoids initializing `replacements`.
    if characters.is_empty() {
        return Vec::new();
    }
    let is_relevant = |output: &str| output.chars().all(|character| characters.contains(&character));
    replacements.iter().filter(|(_, new)| is_relevant(new)).cloned().collect()
}

/// The non-ASCII replacements by which [`fold_case`] can produce these `characters`.
pub fn get_case_foldings(characters: &BTreeSet<char>) -> Replacements {
    static CASE_FOLDINGS: LazyLock<Replacements> = LazyLock::new(|| find_replacements(fold_case, may_fold));
    filter_by_output(&CASE_FOLDINGS, characters)
}

/// The replacements by which NFC composition can produce these `characters`, in the order to apply them.
pub fn get_compositions(characters: &BTreeSet<char>) -> Replacements {
    static SINGLE_CHARACTER_MAPPINGS: LazyLock<Replacements> =
        LazyLock::new(|| find_replacements(|old| old.nfc().collect(), may_compose));
    let mut replacements = filter_by_output(&SINGLE_CHARACTER_MAPPINGS, characters);
    for &character in characters {
        let decomposed: Vec<char> = [character].into_iter().nfd().collect();
        // Any one combining mark may follow the rest of the character, which may itself be composed.
        for mark_index in 1..decomposed.len() {
            let mark = decomposed[mark_index];
            let iter_rest = || decomposed[..mark_index].iter().chain(&decomposed[mark_index + 1..]).copied();
            let forms: [String; 2] =
                [iter_rest().chain([mark]).collect(), iter_rest().nfc().chain([mark]).collect()];
            let equivalent_forms = forms.into_iter().filter(|form| form.nfc().eq([character]));
            replacements.extend(equivalent_forms.map(|form| (form, character.to_string())));
        }
    }
    replacements
        .sort_by_key(|(old, new)| (Reverse(new.nfd().count()), Reverse(old.chars().count()), old.clone()));
    replacements.dedup();
    replacements
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn candidate_filters_omit_no_changed_character() {
        assert_eq!(find_replacements(fold_case, may_fold), find_replacements(fold_case, |_| true));
        let compose = |old: &str| old.nfc().collect();
        assert_eq!(find_replacements(compose, may_compose), find_replacements(compose, |_| true));
    }
}
