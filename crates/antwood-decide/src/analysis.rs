//! The result of an analysis, which combines all of its sections.

use std::collections::BTreeMap;

use antwood_core::Result;
use antwood_core::diagnostics::OptionSyntax;
use serde::Serialize;

use crate::inputs::Scenario;
use crate::rollback::Solution;
use crate::{
    Advice, DecideOptions, Goal, Information, Reversal, RiskProfile, Rule, Simulation, Strategy, Sweep,
    TreeNode, bayes, expanded_tree, frontier, information, policy, risk, sensitivity, simulation,
};

/// A quantity by which outcomes are evaluated, such as cost.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Criterion {
    /// Its name.
    pub name: String,
    /// Whether it is maximised or minimised.
    pub goal: Goal,
    /// The contribution of one unit of it to the value.
    pub weight: f64,
    /// Its expected total under the optimal policy.
    pub expected: f64,
}

/// An alternative of the root decision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alternative {
    /// Its name.
    pub name: String,
    /// Its value, with optimal choices after it.
    pub value: f64,
    /// The expected total of each criterion.
    pub totals: Vec<f64>,
    /// Whether another decision can follow. If not, it is final.
    pub intermediate: bool,
    /// Whether the optimal policy chooses it.
    pub chosen: bool,
}

/// The analysis of a decision problem. A section is empty if it does not apply, or if it exceeds a limit,
/// which `notes` then reports.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The file's title.
    pub title: Option<String>,
    /// The value of the optimal policy under `rule`.
    pub value: f64,
    /// Whether `value` is maximised or minimised. It is minimised if every criterion is.
    pub goal: Goal,
    /// The rule by which chance nodes were valued.
    pub rule: Rule,
    /// Present under the utility rule.
    pub risk_tolerance: Option<f64>,
    /// The criteria, in the order of every list of totals and payoffs.
    pub criteria: Vec<Criterion>,
    /// The value of each variable.
    pub variables: BTreeMap<String, f64>,
    /// The alternatives of the root decision.
    pub alternatives: Vec<Alternative>,
    /// The choices of the optimal policy, path by path.
    pub policy: Vec<Advice>,
    /// The nodes of the tree, depth first.
    pub tree: Vec<TreeNode>,
    /// The posterior probabilities for each test.
    pub tests: Vec<Reversal>,
    /// The risk profile of the optimal policy, then those of the other root alternatives.
    pub risk: Vec<RiskProfile>,
    /// The value of information.
    pub information: Option<Information>,
    /// With several criteria, the strategies that are not dominated after their first choice.
    pub strategies: Vec<Strategy>,
    /// A sweep for each variable that has a range, in descending order of swing.
    pub sensitivity: Vec<Sweep>,
    /// The Monte Carlo simulation of the variables that have a distribution.
    pub simulation: Option<Simulation>,
    /// One-line warnings.
    pub notes: Vec<String>,
}

impl Analysis {
    pub(crate) fn new(solution: Solution, scenario: &Scenario, options: &DecideOptions) -> Result<Self> {
        let Solution { graph, inputs, rollback } = solution;
        let (definition, root) = (&graph.definition, graph.get_root());
        let expected_totals = solution.compute_expected_totals();
        let mut warnings = definition.warnings.clone();
        let criteria = definition.criteria.iter().enumerate().map(|(index, criterion)| Criterion {
            name: criterion.name.clone(),
            goal: criterion.goal,
            weight: inputs.weights[index],
            expected: expected_totals.get_state_totals(root)[index],
        });
        let alternatives = graph.get_root_alternatives().map(|branch| Alternative {
            name: graph.get_label(root, branch).to_owned(),
            value: solution.convert_score(rollback.branch_scores[branch]),
            totals: expected_totals.compute_branch_totals(branch),
            intermediate: graph.is_intermediate(branch),
            chosen: branch == rollback.choices[root],
        });
        let variable_names = definition.variables.iter().map(|variable| variable.name.clone());
        Ok(Self {
            // The fallible sections run first.
            simulation: simulation::run_simulation(solution, scenario, options, &mut warnings)?,
            sensitivity: sensitivity::sweep_variables(solution, scenario, &mut warnings)?,
            title: definition.title.clone(),
            value: solution.convert_score(rollback.get_root_score()),
            goal: definition.get_goal(),
            rule: inputs.rule,
            risk_tolerance: inputs.risk_tolerance,
            criteria: criteria.collect(),
            variables: variable_names.zip(inputs.variables.iter().copied()).collect(),
            alternatives: alternatives.collect(),
            policy: policy::list_optimal_choices(solution, &mut warnings),
            tree: expanded_tree::expand_tree(solution),
            tests: bayes::build_posterior_tables(definition, inputs),
            risk: risk::compute_risk_profiles(solution, &mut warnings),
            information: information::compute_information(solution, &mut warnings),
            strategies: frontier::find_strategies(solution, &mut warnings),
            // `DecideOptions` has no option syntax, so no warning may refer to an option.
            notes: warnings.to_notes(OptionSyntax::default()),
        })
    }

    /// The indices of the cost and the effect in `criteria`, if it has one of each and no others.
    #[doc(hidden)]
    pub fn find_cost_and_effect(&self) -> Option<(usize, usize)> {
        frontier::find_cost_and_effect(self.criteria.iter().map(|criterion| criterion.goal))
    }
}
