//! Lowering gates to conditions and expressions.

use antwood_core::text::format::{format_number, format_value};
use antwood_core::{Branch, BranchGate, ColumnKind, Gate, Model, Ramp, Split, Term, Test};

use super::program::Operator::{Divide, Subtract};
use super::program::{Condition, Expression};

/// Lowers the gates of one model.
#[derive(Clone, Copy)]
pub struct GateLowerer<'a> {
    pub model: &'a Model,
    /// A smaller fraction of a ramp is flushed to 0, for an engine that raises an error on underflow.
    pub min_membership: f64,
}

impl GateLowerer<'_> {
    /// The condition under which a row passes `gate`, which must be crisp and not "otherwise".
    pub fn lower_condition(self, gate: &BranchGate) -> Condition {
        let lower_conjunction =
            |gates: &Vec<Gate>| Condition::all(gates.iter().map(|gate| self.lower_crisp_gate(gate)));
        Condition::any(gate.ways().iter().map(lower_conjunction))
    }

    /// The gate value of `branch`, which belongs to `split`.
    pub fn lower_gate_value(self, split: &Split, branch: &Branch) -> Expression {
        let build_indicator = |condition, value_if_true: f64| {
            let arm = (condition, Expression::Number(value_if_true));
            Expression::from_arms(vec![arm], Expression::Number(1.0 - value_if_true))
        };
        match &branch.gate {
            BranchGate::Single(gate @ Gate { test: Test::Is(term) | Test::IsNot(term), .. }) => {
                self.lower_fuzzy_gate(gate, term)
            }
            BranchGate::Otherwise => {
                let siblings = split.branches.iter().filter(|sibling| sibling.child != branch.child);
                build_indicator(
                    Condition::any(siblings.map(|sibling| self.lower_condition(&sibling.gate))),
                    0.0,
                )
            }
            gate => build_indicator(self.lower_condition(gate), 1.0),
        }
    }

    fn build_comparison(self, gate: &Gate, operator: &'static str, threshold: f64) -> Condition {
        let literal = match self.model.column(&gate.column).map(|column| &column.kind) {
            Some(kind @ (ColumnKind::Date | ColumnKind::Time)) => {
                Expression::Timestamp(threshold, format_value(kind, threshold))
            }
            _ => Expression::Number(threshold),
        };
        Condition::Compare(Expression::Input(gate.column.clone()), operator, literal)
    }

    fn lower_crisp_gate(self, gate: &Gate) -> Condition {
        let column = &gate.column;
        let compare = |operator, threshold| self.build_comparison(gate, operator, threshold);
        let condition = match &gate.test {
            Test::Missing => return Condition::Missing(column.clone()),
            Test::Present => Condition::Present(column.clone()),
            &Test::AtMost(threshold) => compare("<=", threshold),
            &Test::Above(threshold) => compare(">", threshold),
            &Test::Between(low, high) => Condition::all([compare(">", low), compare("<=", high)]),
            &Test::Outside(low, high) => Condition::any([compare("<=", low), compare(">", high)]),
            Test::In(levels) => Condition::In(column.clone(), levels.clone()),
            Test::NotIn(levels) => Condition::NotIn(column.clone(), levels.clone()),
            Test::Is(_) | Test::IsNot(_) => unreachable!("a fuzzy gate has no Boolean condition"),
        };
        if gate.takes_missing {
            Condition::any([condition, Condition::Missing(column.clone())])
        } else {
            condition
        }
    }

    /// Has an arm for each constant and each linear segment, so that no arithmetic sees an extreme input.
    fn lower_fuzzy_gate(self, gate: &Gate, term: &Term) -> Expression {
        let to_gate_value = |membership: Expression| {
            if let Test::IsNot(_) = gate.test { membership.into_complement() } else { membership }
        };
        let build_constant = |is_member: bool| to_gate_value(Expression::Number(is_member.into()));
        let compare = |operator, threshold| self.build_comparison(gate, operator, threshold);
        let missing_gate_value = Expression::Number(gate.takes_missing.into());
        let (left_tail, right_tail) =
            (build_constant(term.rises.is_none()), build_constant(term.falls.is_none()));
        // A missing value fails every comparison, so it needs no arm if the tail that it equals is the default.
        let is_descending = left_tail == missing_gate_value && right_tail != left_tail;
        let needs_missing_arm = !is_descending && right_tail != missing_gate_value;
        let mut arms = Vec::from_iter(
            needs_missing_arm.then(|| (Condition::Missing(gate.column.clone()), missing_gate_value)),
        );
        for (ramp, is_rising) in [(term.rises, true), (term.falls, false)] {
            let Some(Ramp { from, to }) = ramp else { continue };
            let subtract_start = |value| {
                if from == 0.0 {
                    value
                } else {
                    Expression::from_operands(Subtract, [value, Expression::Number(from)])
                }
            };
            let is_width_short = format_number(to - from).len() < 10;
            let width = if is_width_short {
                Expression::Number(to - from)
            } else {
                subtract_start(Expression::Double(to))
            };
            let fraction = Expression::from_operands(
                Divide,
                [subtract_start(Expression::Input(gate.column.clone())), width],
            );
            let start = from + format!("{:.0e}", self.min_membership * (to - from)).parse().unwrap_or(0.0);
            let linear_segment = to_gate_value(if is_rising { fraction } else { fraction.into_complement() });
            arms.extend(if is_descending {
                [(compare(">=", to), build_constant(is_rising)), (compare(">", start), linear_segment)]
            } else {
                [(compare("<=", start), build_constant(!is_rising)), (compare("<", to), linear_segment)]
            });
        }
        Expression::from_arms(arms, if is_descending { left_tail } else { right_tail })
    }
}
