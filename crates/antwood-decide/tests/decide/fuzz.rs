//! Seeded fuzzing of the formula parser and the file reader. `ANTWOOD_FUZZ=100` runs 100 times as many cases.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const TOKENS: [&str; 40] = [
    "(", ")", "+", "-", "*", "/", "^", "%", ",", ".", " ", "x", "0", "1", "9", "e", "_", "1e50", "1e-320",
    "1e999", "min(", "ln(", "sqrt(", "é", "−", "\u{202e}", "\"", "\n", "=", "{", "}", "[", "]", "nan",
    "\"rest\"", "-1", "then", "observe", "beta(", "true",
];

fn iter_cases(default_count: usize) -> std::ops::Range<usize> {
    0..default_count * std::env::var("ANTWOOD_FUZZ").map_or(1, |multiplier| multiplier.parse().unwrap())
}

fn evaluate_formula(formula: &str) -> antwood_core::Result<f64> {
    Problem::parse(&format!("variables.x = 3\ndecision.d.a.payoff = '''{formula}'''"))?
        .value(&parse_options(""))
}

#[test]
fn formulas_follow_standard_precedence() {
    let formulas = [
        ("1 + 2 * x", 7.0),
        ("10 - 4 - x", 3.0),
        ("-x ^ 2", -9.0),
        ("2 ^ x ^ 2", 512.0),
        ("2 ^ -1", 0.5),
        ("1e6 + 1_000 + .5", 1_001_000.5),
        ("25% × 8 − 1", 1.0),
        ("max(1, x, 2) + MIN(4, 5)", 7.0),
        ("ln(exp(0)) + sqrt(abs(-16)) + floor(1.5) + ceil(1.5)", 7.0),
    ];
    for (formula, expected) in formulas {
        assert_eq!(evaluate_formula(formula).unwrap(), expected, "{formula}");
    }
}

/// Returns a formula with minimal parentheses, its value, and the precedence of its outermost operator.
fn generate_formula(depth: usize, rng: &mut ChaCha8Rng) -> (String, f64, usize) {
    if depth == 0 || rng.random_bool(0.2) {
        let number = f64::from(rng.random_range(1..40)) / 4.0;
        return if rng.random() { ("x".to_owned(), 3.0, 9) } else { (number.to_string(), number, 9) };
    }
    let (left, right) = (generate_formula(depth - 1, rng), generate_formula(depth - 1, rng));
    let format_operand = |(text, _, precedence): &(String, f64, usize), min_precedence| {
        if *precedence < min_precedence { format!("({text})") } else { text.clone() }
    };
    let (symbol, value, precedence, min_precedences) = match rng.random_range(0..6) {
        0 => return (format!("-{}", format_operand(&left, 3)), -left.1, 3),
        1 => ("+", left.1 + right.1, 1, [1, 2]),
        2 => (" - ", left.1 - right.1, 1, [1, 2]),
        3 => ("*", left.1 * right.1, 2, [2, 3]),
        4 => (" / ", left.1 / right.1, 2, [2, 3]),
        _ => ("^", left.1.powf(right.1), 4, [5, 3]),
    };
    let is_defined = [left.1, right.1, value].iter().all(|value| value.is_finite());
    (
        format_operand(&left, min_precedences[0]) + symbol + &format_operand(&right, min_precedences[1]),
        if is_defined { value } else { f64::NAN },
        precedence,
    )
}

#[test]
fn random_formulas_evaluate_to_the_expected_values() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in iter_cases(1000) {
        let (text, value, _) = generate_formula(4, &mut rng);
        assert_eq!(evaluate_formula(&text).ok(), (value.abs() <= 1e50).then_some(value), "{text}");
    }
}

#[test]
fn random_tokens_give_a_finite_value_or_a_located_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in iter_cases(3000) {
        let text: String =
            (0..rng.random_range(0..9)).map(|_| *TOKENS[..26].choose(&mut rng).unwrap()).collect();
        match evaluate_formula(&text) {
            Ok(value) => assert!(value.is_finite(), "{text}"),
            Err(error) => assert!(error.to_string().starts_with("line 2: "), "{text}: {error}"),
        }
    }
}

#[test]
fn mutated_file_gives_an_analysis_or_a_located_error() {
    let (mut rng, examples, mut valid_count) = (ChaCha8Rng::seed_from_u64(4), EXAMPLES.map(read_example), 0);
    let option_sets = ["draws=5", "draws=5 rule=maximin", "draws=5 risk_tolerance=0.01"].map(parse_options);
    for _ in iter_cases(800) {
        let is_word_character = |character: char| character.is_alphanumeric() || "_.".contains(character);
        let text = examples.choose(&mut rng).unwrap();
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let characters: Vec<char> = lines.flat_map(|line| line.chars().chain(['\n'])).collect();
        let mut tokens: Vec<String> = characters
            .chunk_by(|&a, &b| is_word_character(a) && is_word_character(b))
            .map(String::from_iter)
            .collect();
        for _ in 0..rng.random_range(1..4) {
            let index = rng.random_range(0..tokens.len());
            let is_same_type = |token: &&String| {
                token.starts_with(is_word_character)
                    && token.parse::<f64>().is_ok() == tokens[index].parse::<f64>().is_ok()
            };
            tokens[index] = match rng.random_range(0..4) {
                0 => (*TOKENS.choose(&mut rng).unwrap()).to_owned(),
                _ if !tokens[index].starts_with(is_word_character) => tokens[index].clone(),
                _ => (*tokens.iter().filter(is_same_type).collect::<Vec<_>>().choose(&mut rng).unwrap())
                    .clone(),
            };
        }
        let text = tokens.concat();
        match Problem::parse(&text).and_then(|problem| problem.analyse(option_sets.choose(&mut rng).unwrap()))
        {
            Ok(analysis) => {
                let debug_text = format!("{analysis:?}");
                assert!(
                    !debug_text
                        .split(|character| !is_word_character(character))
                        .any(|token| token == "NaN" || token == "inf"),
                    "{text}"
                );
                valid_count += 1;
            }
            Err(error) => assert!(error.to_string().contains("line "), "{text}: {error}"),
        }
    }
    assert!(valid_count > 100, "{valid_count}");
}
