//! Option values that have a syntax of their own.

use antwood_core::options::OptionValue;

/// One misclassification cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Cost {
    /// `ACTUAL:PREDICTED`. A class name may contain a colon, so splitting it requires the target's classes.
    pub(crate) class_pair: String,
    pub(crate) value: f64,
}

impl Cost {
    /// The cost of predicting `predicted` for a row whose class is `actual`.
    pub fn new(actual: &str, predicted: &str, value: f64) -> Self {
        Self { class_pair: format!("{actual}:{predicted}"), value }
    }
}

impl OptionValue for Cost {
    fn parse(text: &str) -> Result<Self, String> {
        let (class_pair, value) = text.rsplit_once('=').unwrap_or_default();
        match value.trim().parse() {
            Ok(value) if class_pair.contains(':') => Ok(Self { class_pair: class_pair.to_owned(), value }),
            _ => Err("ACTUAL:PREDICTED=VALUE, such as bad:good=5".to_owned()),
        }
    }
}

/// The minimum sensitivity (recall) or precision of a class.
#[derive(Clone, Debug, PartialEq)]
pub struct Floor {
    /// The class's name.
    pub class: String,
    /// The minimum value, as a fraction from 0 to 1.
    pub share: f64,
}

impl OptionValue for Floor {
    fn parse(text: &str) -> Result<Self, String> {
        let parsed =
            text.rsplit_once('=').and_then(|(class, value)| Some((class, value.trim().parse().ok()?)));
        let (class, min_value) = parsed.ok_or("CLASS=VALUE, such as sick=0.95")?;
        Ok(Self { class: class.to_owned(), share: min_value })
    }
}

/// Every parse of `text` as `COL` or `COL:CLASS`. A column name may contain a colon, so the longest is first.
pub fn parse_column_and_class(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let with_class = text.rmatch_indices(':').map(|(colon, _)| (&text[..colon], Some(&text[colon + 1..])));
    [(text, None)].into_iter().chain(with_class)
}
