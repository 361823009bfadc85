//! Formatting one gate as a condition, such as `age ≤ 43, or missing`.

use antwood_core::text::format::{escape_control_characters, format_number, format_value};
use antwood_core::{Branch, ColumnKind, ColumnSpec, Gate, Ramp, Term, Test};

/// A "not in" condition lists the included levels instead if there are at most this many, or no more of them
/// than of the excluded levels.
const MAX_COMPLEMENT_LEVELS: usize = 4;

/// The name of `class`. A numeric name gets the prefix "class", to distinguish it from counts and percentages.
pub fn format_class_name(class: &str) -> String {
    if class.parse::<f64>().is_ok_and(f64::is_finite) {
        format!("class {class}")
    } else {
        format_level(class)
    }
}

/// The label of a value in a binary column.
pub fn format_boolean(is_yes: bool) -> &'static str {
    if is_yes { "yes" } else { "no" }
}

/// The term of a fuzzy `test`, and whether the test negates it.
pub fn get_term(test: &Test) -> Option<(&Term, bool)> {
    match test {
        Test::Is(term) => Some((term, false)),
        Test::IsNot(term) => Some((term, true)),
        _ => None,
    }
}

/// `level`, quoted if it could be mistaken for the syntax of a condition.
fn format_level(level: &str) -> String {
    let is_unambiguous = level == level.trim()
        && !["", "missing"].contains(&level)
        && !level.starts_with("not ")
        && !level.contains([',', '{', '}', '"']);
    let escaped = escape_control_characters(level);
    if is_unambiguous { escaped } else { format!("\"{}\"", escaped.replace('"', "\\\"")) }
}

/// A gate, with the context that determines how it is formatted.
#[derive(Clone, Copy)]
pub struct Condition<'a> {
    pub gate: &'a Gate,
    pub column: &'a ColumnSpec,
    /// The gates on the path from the root.
    pub ancestor_gates: &'a [&'a Gate],
    /// Whether the reader is told elsewhere that the gate takes what training never saw. The condition then
    /// omits new categories, and missing values in a column that had none.
    pub is_default: bool,
    /// Whether the column's one threshold prints as no and yes.
    pub is_binary: bool,
    /// The branches that precede the gate's in its split, if a reader follows only the heavier branch of a
    /// ramp. They win a tie.
    pub earlier_branches: Option<&'a [Branch]>,
}

/// The levels that a condition on a categorical column lists.
#[derive(Default)]
pub struct LevelList {
    pub labels: Vec<String>,
    /// Whether these are the levels that fail the condition.
    pub is_negated: bool,
}

impl Condition<'_> {
    /// The complete condition, including the column name.
    pub fn format(self) -> String {
        let Self { gate, column, .. } = self;
        let name = escape_control_characters(&column.name);
        let format_term = |term: &Term, verbs| {
            let ramps = match self.format_midpoint_bounds() {
                Some(bounds) => format!("{bounds}; fuzzy {}", format_ramps(term, [""; 2], " and ", column)),
                None => format_ramps(term, verbs, ", ", column),
            };
            format!("{} ({ramps})", escape_control_characters(&term.word))
        };
        let text = match &gate.test {
            _ if let Some(label) = self.get_binary_label() => format!("{name} is {label}"),
            Test::Missing => format!("{name} is missing"),
            Test::Present => format!("{name} is not missing"),
            &Test::Between(lower, upper) => {
                let (operator, lower) = select_shorter_bound(lower, ["<", "≤"]);
                let upper_bound = format_bounds(&Test::AtMost(upper), column);
                format!("{} {operator} {name} {upper_bound}", format_value(&column.kind, lower))
            }
            Test::AtMost(_) | Test::Above(_) | Test::Outside(..) => {
                format!("{name} {}", format_bounds(&gate.test, column))
            }
            Test::Is(term) => format!("{name} is {}", format_term(term, ["rises ", "falls "])),
            Test::IsNot(term) => format!("{name} is not {}", format_term(term, ["falls ", "rises "])),
            Test::In(_) | Test::NotIn(_) => {
                let LevelList { labels, is_negated } = self.list_levels();
                let negation = if is_negated { "not " } else { "" };
                match &labels[..] {
                    [label] => format!("{name} is {negation}{label}"),
                    _ => format!("{name} {negation}in {{{}}}", labels.join(", ")),
                }
            }
        };
        if self.has_missing_suffix() { text + ", or missing" } else { text }
    }

    /// "no" or "yes", if the gate is a threshold on a binary column.
    pub fn get_binary_label(self) -> Option<&'static str> {
        let is_threshold = matches!(self.gate.test, Test::AtMost(_) | Test::Above(_));
        (self.is_binary && is_threshold).then(|| format_boolean(matches!(self.gate.test, Test::Above(_))))
    }

    /// The values for which a fuzzy gate is the heavier branch, such as `≤ 43.5`, if a reader follows one path.
    pub fn format_midpoint_bounds(self) -> Option<String> {
        let (earlier_branches, (term, is_negated)) = (self.earlier_branches?, get_term(&self.gate.test)?);
        let earlier_terms =
            || earlier_branches.iter().filter_map(|branch| get_term(&branch.gate.single()?.test));
        let format_bound = |(ramp, is_rising): (Option<Ramp>, bool)| {
            let is_tie_lost = earlier_terms().any(|(other, _)| [other.rises, other.falls].contains(&ramp));
            let operators = if is_rising != is_negated { ["≥", ">"] } else { ["≤", "<"] };
            let midpoint = format_value(&self.column.kind, ramp?.compute_midpoint());
            Some(format!("{} {midpoint}", operators[usize::from(is_tie_lost)]))
        };
        let bounds: Vec<String> =
            [(term.rises, true), (term.falls, false)].into_iter().filter_map(format_bound).collect();
        Some(bounds.join(if is_negated { " or " } else { " and " }))
    }

    /// Whether the condition ends in "or missing".
    pub fn has_missing_suffix(self) -> bool {
        let Self { gate, column, ancestor_gates, is_default, .. } = self;
        let is_reached_by_missing =
            ancestor_gates.iter().all(|ancestor| ancestor.column != gate.column || ancestor.takes_missing);
        gate.takes_missing
            && gate.test != Test::Missing
            && is_reached_by_missing
            && (column.had_gaps || !is_default)
    }

    /// The levels to list. There are none unless the gate tests set membership.
    pub fn list_levels(self) -> LevelList {
        let Self { gate, column, ancestor_gates, is_default, .. } = self;
        let create_list = |levels: &[String], is_negated| LevelList {
            labels: levels.iter().map(|level| format_level(level)).collect(),
            is_negated,
        };
        match &gate.test {
            Test::In(levels) => create_list(levels, false),
            Test::NotIn(excluded) => {
                let column_gates =
                    ancestor_gates.iter().copied().filter(|ancestor| ancestor.column == gate.column);
                let included = find_passing_levels(column, column_gates.chain([gate]));
                let is_short = (1..=MAX_COMPLEMENT_LEVELS.max(excluded.len())).contains(&included.len());
                if is_default && is_short {
                    create_list(&included, false)
                } else {
                    create_list(excluded, true)
                }
            }
            _ => LevelList::default(),
        }
    }
}

/// The thresholds of `test` without the column name, such as `≤ 43`. It is empty if `test` has none.
pub fn format_bounds(test: &Test, column: &ColumnSpec) -> String {
    let format_bound = |threshold: f64, operators| {
        let (operator, threshold) = select_shorter_bound(threshold, operators);
        format!("{operator} {}", format_value(&column.kind, threshold))
    };
    let format_at_most = |threshold| format_bound(threshold, ["≤", "<"]);
    let format_above = |threshold| format_bound(threshold, [">", "≥"]);
    match *test {
        Test::AtMost(threshold) => format_at_most(threshold),
        Test::Above(threshold) => format_above(threshold),
        Test::Between(lower, upper) => format!("{} and {}", format_above(lower), format_at_most(upper)),
        Test::Outside(lower, upper) => format!("{} or {}", format_at_most(lower), format_above(upper)),
        _ => String::new(),
    }
}

/// `threshold` with `operator`, or the next larger `f64` with `next_operator` if that has fewer digits. No
/// `f64` lies between the two, so the conditions are equivalent.
fn select_shorter_bound(threshold: f64, [operator, next_operator]: [&str; 2]) -> (&str, f64) {
    let next = threshold.next_up();
    let is_shorter = next.is_finite() && format_number(next).len() < format_number(threshold).len();
    if is_shorter { (next_operator, next) } else { (operator, threshold) }
}

/// The ramps of `term`, such as `rises from 20 to 40`. `verbs` describe its rising and its falling ramp.
fn format_ramps(term: &Term, verbs: [&str; 2], separator: &str, column: &ColumnSpec) -> String {
    let descriptions = [term.rises, term.falls].into_iter().zip(verbs).filter_map(|(ramp, verb)| {
        let [start, end] = [ramp?.from, ramp?.to].map(|value| format_value(&column.kind, value));
        Some(format!("{verb}from {start} to {end}"))
    });
    descriptions.collect::<Vec<_>>().join(separator)
}

/// The levels of `column` that pass all of `gates`.
fn find_passing_levels<'a>(column: &ColumnSpec, gates: impl Iterator<Item = &'a Gate>) -> Vec<String> {
    let ColumnKind::Category { levels, .. } = &column.kind else { return Vec::new() };
    let codes: Vec<u32> = (0..levels.len() as u32).collect();
    let mut mask = vec![true; levels.len()];
    for gate in gates {
        let level_gate = gate.pass_levels(levels.iter().map(String::as_str));
        level_gate.pass_codes(&codes, &mut mask, |is_passing, membership| *is_passing &= membership > 0.0);
    }
    levels.iter().zip(mask).filter(|&(_, is_passing)| is_passing).map(|(level, _)| level.clone()).collect()
}
