//! Finding a column by the name that a user gives it.

use crate::diagnostics::Error;
use crate::text::format::quote_text;
use crate::text::matching::normalize_text;

/// The index of `name` in `names`, or else of the only one that differs from it in case or word separators.
pub fn find_column_index(name: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|&candidate| candidate == name).or_else(|| {
        let key = normalize_column_name(name);
        let mut matches = (0..names.len()).filter(|&index| normalize_column_name(names[index]) == key);
        matches.next().filter(|_| matches.next().is_none())
    })
}

/// The key that all spellings of one column name share.
pub fn normalize_column_name(name: &str) -> String {
    normalize_text(name).to_lowercase().replace(['_', '-'], " ")
}

/// The error for a column `name` that is not among `names`. It suggests the most similar one.
pub fn create_unknown_column_error(name: &str, names: &[&str]) -> Error {
    const MAX_LISTED_NAMES: usize = 20;
    let compute_similarity =
        |candidate: &str| strsim::jaro_winkler(&candidate.to_lowercase(), &name.to_lowercase());
    let scored = names.iter().map(|candidate| (compute_similarity(candidate), candidate));
    let hint = match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((similarity, nearest)) if similarity > 0.85 => format!("did you mean {}?", quote_text(nearest)),
        Some(_) => {
            let listed: Vec<String> =
                names.iter().take(MAX_LISTED_NAMES).map(|name| quote_text(name)).collect();
            let ellipsis = if names.len() > MAX_LISTED_NAMES { ", …" } else { "" };
            format!("the columns are {}{ellipsis}", listed.join(", "))
        }
        None => "there are no columns".to_owned(),
    };
    Error::data(format!("there is no column {}; {hint}", quote_text(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookup_ignores_case_separators_and_surrounding_spaces() {
        let names = ["age", "body_mass_g"];
        assert_eq!(find_column_index("AGE", &names), Some(0));
        assert_eq!(find_column_index(" Body-Mass G ", &names), Some(1));
        assert_eq!(find_column_index("bodymassg", &names), None);
        assert_eq!(find_column_index("age", &[]), None);
    }

    #[test]
    fn ambiguous_name_needs_an_exact_match() {
        let names = ["Age", "age"];
        assert_eq!(find_column_index("age", &names), Some(1));
        assert_eq!(find_column_index("AGE", &names), None);
    }
}
