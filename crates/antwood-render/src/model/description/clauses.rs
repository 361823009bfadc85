//! The conditions on a path from the root, formatted to be read without the rest of the tree.

use std::collections::HashSet;

use antwood_core::{BranchGate, Gate, Test};

use super::model_view::{IncomingBranch, ModelView};

/// The suffix of a clause that also accepts values that it does not list. A tree says that in its legend.
const FOOTNOTE_MARK: &str = " *";

/// The clauses that a row must satisfy to reach `node`. Crisp gates on one column are merged. With
/// `is_first_match`, rules are evaluated in order, so an "otherwise" branch needs no clause.
pub fn format_path_clauses(model_view: &ModelView, node: usize, is_first_match: bool) -> Vec<String> {
    let (mut path, mut clauses) = (Vec::new(), Vec::new());
    let mut next = model_view.get_incoming_branch(node);
    while let Some(incoming) = next {
        next = model_view.get_incoming_branch(incoming.parent);
        match incoming.branch.gate {
            BranchGate::Otherwise if is_first_match => {
                next = model_view.iter_ancestor_branches(incoming).next()
            }
            BranchGate::Otherwise => {
                clauses.push(format!("split {} ends in \"otherwise\"", incoming.split_number));
                break;
            }
            _ => path.push(incoming),
        }
    }
    // Each merged gate, with the index of its clause and the first branch that it came from.
    let mut gates: Vec<(usize, IncomingBranch, Gate)> = Vec::new();
    for incoming in path.into_iter().rev() {
        let Some(gate) = incoming.branch.gate.single() else {
            let disjuncts = model_view.format_disjuncts(incoming);
            let joined = disjuncts.join(") or (");
            clauses.push(if disjuncts.len() > 1 { format!("any of ({joined})") } else { joined });
            continue;
        };
        match gates.iter_mut().find_map(|(.., earlier)| Some((intersect_gates(earlier, gate)?, earlier))) {
            Some((merged, earlier)) => *earlier = merged,
            None => {
                gates.push((clauses.len(), incoming, gate.clone()));
                clauses.push(String::new());
            }
        }
    }
    for (clause_index, incoming, gate) in &gates {
        // If one gate on a column rejects missing values, the others need not mention them.
        let is_missing_rejected =
            gates.iter().any(|(.., other)| other.column == gate.column && !other.takes_missing);
        let takes_missing = gate.test == Test::Missing || !is_missing_rejected;
        clauses[*clause_index] =
            format_gate_clause(model_view, *incoming, &Gate { takes_missing, ..gate.clone() });
    }
    clauses
}

/// The clause of the branch `incoming`, without those of its ancestors.
pub fn format_branch_clause(model_view: &ModelView, incoming: IncomingBranch) -> String {
    match incoming.branch.gate.single() {
        Some(gate) => format_gate_clause(model_view, incoming, gate),
        None => model_view.format_disjuncts(incoming).join(", or "),
    }
}

fn format_gate_clause(model_view: &ModelView, incoming: IncomingBranch, gate: &Gate) -> String {
    let is_default = gate.takes_missing && !matches!(gate.test, Test::In(_) | Test::Missing);
    let condition = model_view.create_condition(incoming.get_earlier_branches(), gate, &[], is_default);
    let is_missing_omitted = is_default && !condition.has_missing_suffix();
    let is_new_category_omitted = matches!(gate.test, Test::NotIn(_)) && !condition.list_levels().is_negated;
    condition.format() + if is_missing_omitted || is_new_category_omitted { FOOTNOTE_MARK } else { "" }
}

/// The footnote, if any of `clauses` ends in [`FOOTNOTE_MARK`].
pub fn format_footnote<'a>(mut clauses: impl Iterator<Item = &'a String>) -> Option<String> {
    let has_mark = clauses.any(|clause| clause.ends_with(FOOTNOTE_MARK));
    has_mark.then(|| "* Also met by a missing value or a new category.".to_owned())
}

/// The single gate that is equivalent to the conjunction of `first` and `second`, if there is one.
fn intersect_gates(first: &Gate, second: &Gate) -> Option<Gate> {
    if first.column != second.column || first.test.is_fuzzy() || second.test.is_fuzzy() {
        return None;
    }
    let filter_levels = |levels: &[String], other: &[String], is_in_other| -> Vec<String> {
        let other: HashSet<&String> = other.iter().collect();
        levels.iter().filter(|level| other.contains(level) == is_in_other).cloned().collect()
    };
    let create_set_test =
        |levels: Vec<String>| if levels.is_empty() { Test::Missing } else { Test::In(levels) };
    let test = match (&first.test, &second.test) {
        (Test::Missing, _) | (_, Test::Missing) => Test::Missing,
        (Test::Present, test) | (test, Test::Present) => test.clone(),
        (Test::In(levels), Test::In(other)) => create_set_test(filter_levels(levels, other, true)),
        (Test::In(levels), Test::NotIn(other)) | (Test::NotIn(other), Test::In(levels)) => {
            create_set_test(filter_levels(levels, other, false))
        }
        (Test::NotIn(levels), Test::NotIn(other)) => {
            Test::NotIn([levels.clone(), filter_levels(other, levels, false)].concat())
        }
        (first, second) => {
            let (first, second) = (to_interval(first)?, to_interval(second)?);
            match (first.0.max(second.0), first.1.min(second.1)) {
                (f64::NEG_INFINITY, upper) => Test::AtMost(upper),
                (lower, f64::INFINITY) => Test::Above(lower),
                (lower, upper) if lower < upper => Test::Between(lower, upper),
                _ => Test::Missing,
            }
        }
    };
    let takes_missing = first.takes_missing && second.takes_missing;
    (takes_missing || test != Test::Missing).then(|| Gate {
        column: first.column.clone(),
        test,
        takes_missing,
    })
}

/// The interval `(lower, upper]` that passes `test`, if it is one interval.
fn to_interval(test: &Test) -> Option<(f64, f64)> {
    match *test {
        Test::AtMost(upper) => Some((f64::NEG_INFINITY, upper)),
        Test::Above(lower) => Some((lower, f64::INFINITY)),
        Test::Between(lower, upper) => Some((lower, upper)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The memberships of sample numbers or sample categories in `gate`. The last sample is a missing value.
    fn compute_memberships(gate: &Gate) -> Vec<f64> {
        let (numbers, mut memberships) = ([0.0, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, f64::NAN], vec![0.0; 8]);
        if gate.column == "number" {
            gate.pass_numbers(&numbers, &mut memberships, |output, membership| *output = membership);
        } else {
            let level_gate = gate.pass_levels(["a", "b", "c"].into_iter());
            level_gate
                .pass_codes(&[0, 1, 2, 3, 4], &mut memberships, |output, membership| *output = membership);
        }
        memberships
    }

    #[test]
    fn intersection_equals_the_product_of_memberships() {
        let create_set_test = |levels: &str| Test::In(levels.chars().map(String::from).collect());
        let numeric_tests = [
            Test::AtMost(1.0),
            Test::AtMost(2.0),
            Test::Between(1.0, 3.0),
            Test::Between(2.0, 3.0),
            Test::Missing,
        ];
        let set_tests = [create_set_test("a"), create_set_test("ab"), create_set_test("bc"), Test::Missing];
        let mut merge_count = 0;
        for (column, tests) in [("number", &numeric_tests[..]), ("category", &set_tests)] {
            let create_gate = |test: &Test, takes_missing| Gate {
                column: column.into(),
                test: test.clone(),
                takes_missing,
            };
            let gates: Vec<Gate> = tests
                .iter()
                .flat_map(|test| [create_gate(test, true), create_gate(test, *test == Test::Missing)])
                .flat_map(|gate| [gate.inverse(), gate])
                .collect();
            for (first, second) in
                gates.iter().flat_map(|first| gates.iter().map(move |second| (first, second)))
            {
                let Some(merged) = intersect_gates(first, second) else { continue };
                let expected: Vec<f64> = compute_memberships(first)
                    .iter()
                    .zip(compute_memberships(second))
                    .map(|(a, b)| a * b)
                    .collect();
                assert_eq!(compute_memberships(&merged), expected, "{first:?} and {second:?}");
                merge_count += 1;
            }
        }
        assert!(merge_count > 300, "{merge_count}");
    }
}
