//! A model as a list of if-then rules.

use antwood_core::BranchGate;

use super::sections::join_sections;
use crate::model::description::blending::format_blending_note;
use crate::model::description::clauses::{format_footnote, format_path_clauses};
use crate::model::description::legend::build_legend;
use crate::model::description::model_view::ModelView;

/// The rule for a leaf or, in an alternating tree, for any node with a contribution.
pub struct Rule {
    pub node_index: usize,
    /// Each line of the antecedent, as a keyword ("if", "and" or none) and a clause.
    pub lines: Vec<(&'static str, String)>,
}

pub struct RuleList {
    pub rules: Vec<Rule>,
    pub legend: Vec<String>,
}

impl RuleList {
    pub fn new(model_view: &ModelView) -> Self {
        // In a crisp decision tree a row matches one leaf, so rule order can replace "otherwise" clauses.
        let is_first_match = !model_view.is_alternating && !model_view.is_fuzzy();
        let has_rule = |&node_index: &usize| match model_view.get_node(node_index) {
            node if model_view.is_alternating => !node.contribution.is_empty(),
            node => node.splits.is_empty(),
        };
        let build_rule = |node_index| {
            let keywords = std::iter::once("if").chain(std::iter::repeat("and"));
            let mut lines: Vec<_> =
                keywords.zip(format_path_clauses(model_view, node_index, is_first_match)).collect();
            if lines.is_empty() {
                lines.push(("", if node_index == 0 { "always" } else { "otherwise" }.to_owned()));
            }
            Rule { node_index, lines }
        };
        let node_indices = [0].into_iter().chain(model_view.iter_branches().map(|incoming| incoming.child()));
        let rules: Vec<Rule> = node_indices.filter(has_rule).map(build_rule).collect();

        let mut notes = Vec::new();
        if is_first_match
            && model_view.iter_branches().any(|incoming| incoming.branch.gate == BranchGate::Otherwise)
        {
            notes.push("Use the first rule that a row meets.".to_owned());
        }
        if model_view.is_fuzzy() && !model_view.is_read_by_path {
            notes.push(
                "A rule counts by the product of how far a row meets each of its conditions.".to_owned(),
            );
        }
        notes.extend(format_blending_note(model_view, false));
        notes.extend(format_footnote(rules.iter().flat_map(|rule| &rule.lines).map(|(_, clause)| clause)));
        Self { rules, legend: build_legend(model_view, notes) }
    }
}

/// The rule list in plain text.
pub fn format_rule_list(model_view: &ModelView) -> String {
    let RuleList { rules, legend } = RuleList::new(model_view);
    let (digit_count, mut lines) = (rules.len().to_string().len(), Vec::new());
    for (rule_number, rule) in (1..).zip(&rules) {
        let mut prefix = format!("{rule_number:>digit_count$}.");
        for (keyword, clause) in &rule.lines {
            lines.push(if keyword.is_empty() {
                format!("{prefix} {clause}")
            } else {
                format!("{prefix} {keyword:<4} {clause}")
            });
            prefix = " ".repeat(digit_count + 1);
        }
        let node = model_view.get_node(rule.node_index);
        let consequent = if model_view.is_alternating {
            model_view.format_contribution(node)
        } else {
            model_view.predict_leaf(node, true).format()
        };
        lines
            .push(format!("{prefix} then {consequent}  [{}]", model_view.format_statistics(rule.node_index)));
    }
    join_sections(model_view, &lines, &legend)
}
