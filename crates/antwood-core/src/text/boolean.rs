//! The spellings of true and false.

/// Each spelling of false, with the spelling of true that accompanies it, in lowercase.
pub const BOOLEAN_PAIRS: [[&str; 2]; 5] =
    [["false", "true"], ["no", "yes"], ["f", "t"], ["n", "y"], ["0", "1"]];

/// The Boolean that `text` spells in any case, if it spells one.
pub fn parse_boolean(text: &str) -> Option<bool> {
    let find_in_pair = |pair: &[&str; 2]| pair.iter().position(|word| word.eq_ignore_ascii_case(text));
    BOOLEAN_PAIRS.iter().find_map(find_in_pair).map(|index| index == 1)
}

/// Whether `levels` are a negative and a positive label, such as no and yes or -1 and 1, in sort order.
pub fn is_boolean_pair(levels: &[String]) -> bool {
    let [first, second] = levels else { return false };
    let sorted = [first.min(second), first.max(second)].map(|level| level.to_lowercase());
    BOOLEAN_PAIRS.iter().chain([&["-1", "1"]]).any(|pair| sorted == *pair)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parse_boolean_ignores_case() {
        assert_eq!(["TRUE", "Yes", "t", "Y", "1"].map(parse_boolean), [Some(true); 5]);
        assert_eq!(["False", "NO", "F", "n", "0"].map(parse_boolean), [Some(false); 5]);
        assert_eq!(["", "-1", "2", "1.0", " yes"].map(parse_boolean), [None; 5]);
    }

    #[test]
    fn boolean_pair_needs_both_labels_of_one_spelling() {
        let cases: [(&[&str], bool); 8] = [
            (&["no", "yes"], true),
            (&["TRUE", "FALSE"], true),
            (&["-1", "1"], true),
            // The positive label sorts first.
            (&["no", "Yes"], false),
            (&["no", "true"], false),
            (&["1", "2"], false),
            (&["yes"], false),
            (&["no", "yes", "maybe"], false),
        ];
        for (levels, expected) in cases {
            let levels: Vec<String> = levels.iter().map(ToString::to_string).collect();
            assert_eq!(is_boolean_pair(&levels), expected, "{levels:?}");
        }
    }
}
