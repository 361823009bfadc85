//! The tokens that denote a missing value.

/// Tokens that programs write for a missing value, and that are never used as a category.
const ALWAYS_MISSING_TOKENS: &[&str] = &[
    "", "?", "\\N", "<NA>", "NaT", "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!",
    "#SPILL!", "#CALC!",
];
/// Tokens that are missing in a feature column, but can be a class in the target.
const FEATURE_MISSING_TOKENS: &[&str] = &["N/A", "n/a", "NULL", "null", "NaN", "nan"];
/// Tokens that are missing in a numeric column, in any case, but can be a category.
const NUMERIC_MISSING_TOKENS: &[&str] = &[
    "na", "n/a", "n.a.", "nan", "null", "(null)", "none", "nil", "missing", "unknown", "(blank)", "-", "--",
    "---", "–", "—", ".", "..",
];

/// Whether `text` denotes a missing value in every column.
pub fn is_always_missing_token(text: &str) -> bool {
    ALWAYS_MISSING_TOKENS.contains(&text)
}

/// Whether `text` denotes a missing value in any column but the target.
pub fn is_missing_token_in_feature(text: &str) -> bool {
    FEATURE_MISSING_TOKENS.contains(&text)
}

/// Whether `text` denotes a missing value in a column of numbers, dates or times.
pub fn is_missing_token_in_numeric_column(text: &str) -> bool {
    is_always_missing_token(text)
        || NUMERIC_MISSING_TOKENS.iter().any(|token| token.eq_ignore_ascii_case(text))
}

/// Every missing-value token, up to case.
pub fn iter_missing_tokens() -> impl Iterator<Item = &'static str> {
    ALWAYS_MISSING_TOKENS.iter().chain(NUMERIC_MISSING_TOKENS).copied()
}

/// Whether `text` denotes a missing value in new data, unless a model has it as a category. The rest of
/// the table is ignored, so that a row's prediction does not depend on other rows.
pub fn is_missing_token_in_new_data(text: &str) -> bool {
    iter_missing_tokens().any(|token| token.eq_ignore_ascii_case(text))
}
