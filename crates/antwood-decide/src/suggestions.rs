//! Lists of names and spelling suggestions for messages.

use antwood_core::text::format::quote_text;

const MAX_CANDIDATES: usize = 10_000;
const MAX_COMPARED_CHARACTERS: usize = 80;
/// A candidate is suggested if its normalised Damerau-Levenshtein similarity exceeds this.
const SIMILARITY_THRESHOLD: f64 = 0.6;
const MAX_LISTED_NAMES: usize = 12;

/// The message for an unknown `name` of this `kind`. It suggests the nearest of `candidates`, or lists them.
pub fn format_unknown_name<'a>(
    kind: &str,
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> String {
    let candidates: Vec<&str> = candidates.into_iter().take(MAX_CANDIDATES).collect();
    let to_key = |text: &str| text.chars().take(MAX_COMPARED_CHARACTERS).collect::<String>().to_lowercase();
    let compute_similarity =
        |candidate: &str| strsim::normalized_damerau_levenshtein(&to_key(candidate), &to_key(name));
    let similarities = candidates.iter().map(|candidate| (compute_similarity(candidate), candidate));
    let hint = match similarities.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((similarity, nearest)) if similarity > SIMILARITY_THRESHOLD => {
            format!("did you mean {}?", quote_text(nearest))
        }
        Some(_) => format!("expected one of {}", format_names(candidates.iter().copied(), ", ")),
        None => "the file declares none".to_owned(),
    };
    format!("there is no {kind} {}; {hint}", quote_text(name))
}

/// Quotes `names` and joins them with `separator`. An ellipsis replaces those past `MAX_LISTED_NAMES`.
pub fn format_names<'a>(names: impl IntoIterator<Item = &'a str>, separator: &str) -> String {
    let mut names = names.into_iter();
    let mut items: Vec<String> = names.by_ref().take(MAX_LISTED_NAMES).map(quote_text).collect();
    items.extend(names.next().map(|_| "…".to_owned()));
    items.join(separator)
}
