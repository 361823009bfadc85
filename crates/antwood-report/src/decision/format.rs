//! The numbers and phrases that the report, the pictures and the dialog share.

use antwood_core::text::format::{
    PercentRounding, format_number, format_percent, format_significant, insert_thousands_separators,
    round_significant,
};
use antwood_decide::{Analysis, Choice, Goal, Observation, Rule, Strategy, TreeNode};

/// `value` to two decimals or four significant digits, whichever is more precise, with thousands separators.
pub fn format_amount(value: f64) -> String {
    if (100.0..1e15).contains(&value.abs()) {
        insert_thousands_separators(format!("{value:.2}").trim_end_matches('0').trim_end_matches('.'))
    } else {
        format_significant(value)
    }
}

/// A variable's value or a threshold on it, to seven significant digits.
pub fn format_variable_value(value: f64) -> String {
    let number = format_number(round_significant(value, 7));
    if (1e3..1e15).contains(&value.abs()) { insert_thousands_separators(&number) } else { number }
}

/// `probability` as a percentage with three significant digits, which is 100% only if it is 1.
pub fn format_probability(probability: f64) -> String {
    format_percent(probability, PercentRounding::Significant)
}

/// The name of the quantity that `rule` optimises.
pub fn get_value_name(rule: Rule, goal: Goal) -> &'static str {
    match (rule, goal) {
        (Rule::Expected, Goal::Max) => "expected value",
        (Rule::Expected, Goal::Min) => "expected cost",
        (Rule::Utility, _) => "certainty equivalent",
        (Rule::Maximin, _) => "worst case",
        (Rule::Maximax, _) => "best case",
    }
}

pub fn get_title(analysis: &Analysis) -> &str {
    analysis.title.as_deref().or(analysis.tree[0].name.as_deref()).unwrap_or_default()
}

pub fn get_alternative_kind(is_intermediate: bool) -> &'static str {
    if is_intermediate { "intermediate" } else { "final" }
}

/// The best first alternative, if the root is a decision, and the value of the root.
pub fn describe_recommendation(analysis: &Analysis) -> String {
    let tolerance =
        analysis.risk_tolerance.map(|amount| format!(" at a risk tolerance of {}", format_amount(amount)));
    let value_name = get_value_name(analysis.rule, analysis.goal);
    let value =
        format!("{value_name} is {}{}.", format_amount(analysis.value), tolerance.unwrap_or_default());
    match analysis.alternatives.iter().find(|alternative| alternative.chosen) {
        Some(best) => format!("Best: {}. Its {value}", best.name),
        None => format!("The {value}"),
    }
}

/// The value as a weighted sum of the criteria, unless there is one criterion with a weight of 1.
pub fn describe_weights(analysis: &Analysis) -> Option<String> {
    if matches!(&analysis.criteria[..], [criterion] if criterion.weight == 1.0) {
        return None;
    }
    let mut criteria: Vec<_> = analysis.criteria.iter().collect();
    criteria.sort_by_key(|criterion| criterion.goal != analysis.goal);
    let summands = criteria.iter().map(|criterion| {
        let sign = if criterion.goal == analysis.goal { '+' } else { '-' };
        let weight = if criterion.weight == 1.0 {
            String::new()
        } else {
            format!("{} × ", format_amount(criterion.weight))
        };
        format!(" {sign} {weight}{}", criterion.name)
    });
    Some(format!("The value is {}.", &summands.collect::<String>()[" + ".len()..]))
}

/// A prefix such as "if survey is favourable, ", which is empty without `observations`.
pub fn format_condition(observations: &[Observation]) -> String {
    let clauses: Vec<_> = observations
        .iter()
        .map(|observation| format!("{} is {}", observation.event, observation.outcome))
        .collect();
    if clauses.is_empty() { String::new() } else { format!("if {}, ", clauses.join(" and ")) }
}

/// Each choice of the best policy, numbered and indented by its depth.
pub fn format_policy(analysis: &Analysis) -> Vec<String> {
    let (mut lines, mut depths) = (Vec::new(), Vec::<usize>::new());
    for advice in &analysis.policy {
        let Choice { follows, when, decision, alternative, intermediate } = &advice.choice;
        let (depth, inherited_count) =
            follows.map_or((0, 0), |parent| (depths[parent] + 1, analysis.policy[parent].choice.when.len()));
        let ties = if advice.ties.is_empty() {
            String::new()
        } else {
            format!("; tied with {}", advice.ties.join(", "))
        };
        let (condition, kind) =
            (format_condition(&when[inherited_count..]), get_alternative_kind(*intermediate));
        let indent = "   ".repeat(depth);
        lines.push(format!("{indent}{}. {condition}{decision}: {alternative} ({kind}{ties})", depth + 1));
        depths.push(depth);
    }
    lines
}

pub fn format_strategy(strategy: &Strategy) -> String {
    let choices = strategy.choices.iter().map(|choice| format_condition(&choice.when) + &choice.alternative);
    choices.chain((!strategy.complete).then(|| "…".to_owned())).collect::<Vec<_>>().join("; ")
}

/// The nonzero `payoffs`. Each has its criterion's name, unless there is one criterion and it is maximised.
pub fn format_payoffs(analysis: &Analysis, payoffs: &[f64]) -> Vec<String> {
    let is_named = analysis.criteria.len() > 1 || analysis.goal == Goal::Min;
    let format_payoff = |(index, &payoff): (usize, &f64)| {
        if is_named {
            format!("{} {}", analysis.criteria[index].name, format_amount(payoff))
        } else {
            format!("{}{}", if payoff > 0.0 { "+" } else { "" }, format_amount(payoff))
        }
    };
    payoffs.iter().enumerate().filter(|&(_, &payoff)| payoff != 0.0).map(format_payoff).collect()
}

/// The probability and the payoffs of the branch that leads to `node`.
pub fn format_branch_annotations(analysis: &Analysis, node: &TreeNode) -> Vec<String> {
    node.probability
        .map(format_probability)
        .into_iter()
        .chain(format_payoffs(analysis, &node.payoffs))
        .collect()
}

/// The value of `node`, with an ellipsis if its subtree is collapsed.
pub fn format_node_value(node: &TreeNode) -> String {
    format_amount(node.value) + if node.folded { " …" } else { "" }
}

/// The legend for the values in a tree.
pub fn describe_node_values(analysis: &Analysis) -> String {
    let has_collapsed_node = analysis.tree.iter().any(|node| node.folded);
    let ellipsis_note = if has_collapsed_node { " After …, the tree goes on." } else { "" };
    format!("Each value is that of the whole path, with the best choices from there on.{ellipsis_note}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_have_thousands_separators() {
        let amounts = [22.5, -30.4878, 29_363.019, -1477.0, 999.999, 0.001_142_08, 0.0, 1e20];
        assert_eq!(
            amounts.map(format_amount),
            ["22.5", "-30.49", "29,363.02", "-1,477", "1,000", "0.001142", "0", "1e20"]
        );
        assert_eq!([0.2375, 29_363.018_7].map(format_variable_value), ["0.2375", "29,363.02"]);
        assert_eq!(
            [1.0, 0.999_99, 1.0 / 7.0, 0.002, 0.0].map(format_probability),
            ["100%", ">99.9%", "14.3%", "0.2%", "0%"]
        );
    }
}
