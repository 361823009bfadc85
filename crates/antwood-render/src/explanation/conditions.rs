//! Formatting the condition that a particular row satisfied at a split.

use antwood_core::explain::{Cell, SplitContribution};
use antwood_core::text::format::escape_control_characters;
use antwood_core::{BranchGate, Gate, Split, Test};

use crate::model::description::model_view::{ModelView, get_earlier_branches};

/// The condition by which a row took the branch of `contribution`. `column_indices` are the split's columns,
/// and `get_cell` returns the row's value for one of those indices.
pub fn format_satisfied_condition(
    model_view: &ModelView,
    contribution: &SplitContribution,
    column_indices: &[usize],
    get_cell: impl Fn(usize) -> Cell,
) -> String {
    let cells: Vec<_> =
        column_indices.iter().map(|&index| (&model_view.model.columns()[index], get_cell(index))).collect();
    let find_cell = |gate: &Gate| {
        cells
            .iter()
            .find(|(column, _)| column.name == gate.column)
            .expect("a split tests the columns of its group")
    };
    let earlier_branches =
        contribution.branch.map_or(&[][..], |branch| get_earlier_branches(contribution.split, branch));
    let format_gate = |gate: &Gate| {
        let (_, cell) = find_cell(gate);
        // The routing of missing values is relevant only if this row's value is missing.
        let gate = &Gate { takes_missing: *cell == Cell::Missing, ..gate.clone() };
        model_view.create_condition(earlier_branches, gate, &[], false).format()
    };
    let format_column_names = || {
        cells
            .iter()
            .map(|(column, _)| escape_control_characters(&column.name))
            .collect::<Vec<_>>()
            .join(" and ")
    };
    match contribution.branch.map(|branch| &branch.gate) {
        Some(BranchGate::Single(gate)) => format_gate(gate),
        Some(BranchGate::AnyOf(combinations)) => {
            let conjunction =
                combinations.gates().find(|gates| gates.iter().all(|gate| find_cell(gate).1.passes(gate)));
            conjunction.iter().flatten().map(format_gate).collect::<Vec<_>>().join(" and ")
        }
        Some(BranchGate::Otherwise) if let [(column, cell)] = &cells[..] => {
            let test = derive_otherwise_test(contribution.split, cell);
            format_gate(&Gate { column: column.name.clone(), test, takes_missing: false })
        }
        Some(BranchGate::Otherwise) => format!("no listed case of {} fits", format_column_names()),
        None => format!("no branch on {} fits", format_column_names()),
    }
}

/// A test that describes why `cell` takes the "otherwise" branch of the single-column `split`. For a number,
/// it is the interval between the nearest thresholds.
fn derive_otherwise_test(split: &Split, cell: &Cell) -> Test {
    match cell {
        Cell::Missing => Test::Missing,
        Cell::Text(level) => Test::In(vec![level.clone()]),
        &Cell::Number(value) => {
            let gates = split.branches.iter().flat_map(|branch| branch.gate.ways()).flatten();
            let thresholds: Vec<f64> = gates.flat_map(|gate| gate.test.cuts()).collect();
            let lower = thresholds.iter().copied().filter(|&threshold| threshold < value).reduce(f64::max);
            let upper = thresholds.iter().copied().filter(|&threshold| threshold >= value).reduce(f64::min);
            match (lower, upper) {
                (Some(lower), Some(upper)) => Test::Between(lower, upper),
                (Some(lower), None) => Test::Above(lower),
                (None, Some(upper)) => Test::AtMost(upper),
                (None, None) => Test::Present,
            }
        }
    }
}
