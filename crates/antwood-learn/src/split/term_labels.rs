//! The labels of automatically generated fuzzy terms.

use antwood_core::{Ramp, Term, Test, Values};

/// Keywords of a column name, and the labels of that column's low and high values.
const ANTONYMS_BY_KEYWORD: [(&[&str], [&str; 2]); 9] = [
    (&["length", "duration", "distance", "tenure", "seniority"], ["short", "long"]),
    (&["age"], ["young", "old"]),
    (&["weight", "mass"], ["light", "heavy"]),
    (&["depth"], ["shallow", "deep"]),
    (&["width"], ["narrow", "wide"]),
    (&["thickness"], ["thin", "thick"]),
    (&["speed", "velocity"], ["slow", "fast"]),
    (&["size", "area", "volume", "amount", "diameter", "radius", "perimeter"], ["small", "large"]),
    (&["year"], ["early", "late"]),
];
/// Keywords of a derived quantity, which takes the default labels: a `weight_loss` is high, not heavy.
const DERIVED_QUANTITY_KEYWORDS: [&str; 10] =
    ["ratio", "rate", "index", "per", "loss", "gain", "change", "error", "score", "share"];
/// A side of a ramp that has less than this fraction of the rows is labelled "very".
const TAIL_FRACTION: f64 = 0.12;

/// The labels of the low and the high values of a column.
pub fn get_antonyms(column_name: &str, values: &Values) -> [&'static str; 2] {
    if matches!(values, Values::Dates(_) | Values::Times(_)) {
        return ["early", "late"];
    }
    let column_name = column_name.to_lowercase();
    let words: Vec<&str> = column_name.split(|character: char| !character.is_alphabetic()).collect();
    let has_keyword = |keywords: &[&str]| keywords.iter().any(|keyword| words.contains(keyword));
    ANTONYMS_BY_KEYWORD
        .iter()
        .find(|(keywords, _)| has_keyword(keywords) && !has_keyword(&DERIVED_QUANTITY_KEYWORDS))
        .map_or(["low", "high"], |&(_, antonyms)| antonyms)
}

/// The tests of the low and the high side of `ramp`. `fraction_below` of the rows are below its midpoint.
pub fn label_ramp_sides(column_name: &str, values: &Values, ramp: Ramp, fraction_below: f64) -> [Test; 2] {
    let [low, high] = get_antonyms(column_name, values);
    let create_low_test = |label: String| Test::Is(Term { word: label, rises: None, falls: Some(ramp) });
    let create_high_test = |label: String| Test::Is(Term { word: label, rises: Some(ramp), falls: None });
    if fraction_below < TAIL_FRACTION {
        let very_low = create_low_test(format!("very {low}"));
        [very_low.clone(), very_low.inverse()]
    } else if fraction_below > 1.0 - TAIL_FRACTION {
        let very_high = create_high_test(format!("very {high}"));
        [very_high.inverse(), very_high]
    } else {
        [create_low_test(low.to_owned()), create_high_test(high.to_owned())]
    }
}
