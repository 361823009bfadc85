//! The sections of a decision analysis's report.

use std::collections::HashSet;

use antwood_core::text::format::format_count;
use antwood_decide::{
    Analysis, Goal, Information, Reversal, RiskProfile, Simulation, Standing, Switch, Worth,
};

use super::format::{
    describe_recommendation, describe_weights, format_amount, format_condition, format_policy,
    format_probability, format_strategy, format_variable_value, get_alternative_kind, get_title,
    get_value_name,
};
use super::text_charts;
use super::view::{View, build_chart};
use crate::document::{Block, Document, Table, build_row};

/// A risk profile with more outcomes is summarised by `PERCENTILES`.
const MAX_LISTED_OUTCOMES: usize = 12;
const PERCENTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// The maximum number of chance nodes whose value of perfect information is listed.
const MAX_LISTED_CHANCE_NODES: usize = 20;

pub fn build_document(analysis: &Analysis) -> Document<'_> {
    let mut builder = ReportBuilder {
        analysis,
        value_name: get_value_name(analysis.rule, analysis.goal),
        document: Document::new(get_title(analysis)).with_underlined_title(),
    };
    builder.add_recommendation();
    builder.add_policy();
    builder.add_tree();
    for test in &analysis.tests {
        builder.add_posteriors(test);
    }
    builder.add_risk_profiles();
    if let Some(information) = &analysis.information {
        builder.add_information_values(information);
    }
    builder.add_strategies();
    builder.add_sensitivity();
    if let Some(simulation) = &analysis.simulation {
        builder.add_simulation(simulation);
    }
    builder.add_variables();
    builder.add_notes();
    builder.document
}

struct ReportBuilder<'a> {
    analysis: &'a Analysis,
    value_name: &'static str,
    document: Document<'a>,
}

impl<'a> ReportBuilder<'a> {
    /// Adds `table` unless it has no rows.
    fn add_table(&mut self, table: Table) {
        if !table.is_empty() {
            self.document.push(table);
        }
    }

    fn add_chart(&mut self, view: View) {
        self.document.push(build_chart(self.analysis, view));
    }

    /// The criteria that get a table column. A single criterion gets none, since it would repeat the value.
    fn get_criterion_names(&self) -> Vec<&'a str> {
        match &self.analysis.criteria[..] {
            [_] => Vec::new(),
            criteria => criteria.iter().map(|criterion| &*criterion.name).collect(),
        }
    }

    fn add_recommendation(&mut self) {
        let (analysis, criterion_names) = (self.analysis, self.get_criterion_names());
        let weights = describe_weights(analysis).map(|sentence| format!(" {sentence}"));
        self.document.push_paragraph(describe_recommendation(analysis) + &weights.unwrap_or_default());
        let rows = analysis.alternatives.iter().map(|alternative| {
            let totals = alternative.totals.iter().take(criterion_names.len()).copied().map(format_amount);
            let kind = get_alternative_kind(alternative.intermediate);
            build_row([&alternative.name, kind, &format_amount(alternative.value)], totals)
        });
        let header = [&["alternative", "kind", self.value_name], &criterion_names[..]].concat();
        self.add_table(Table::new(header, rows).with_numeric_columns_from(2));
    }

    fn add_policy(&mut self) {
        let analysis = self.analysis;
        if analysis.policy.is_empty() {
            return;
        }
        self.document.push_heading("Best policy");
        let rows = format_policy(analysis).into_iter().zip(&analysis.policy).map(|(choice, advice)| {
            vec![choice, format_probability(advice.probability), format_amount(advice.value)]
        });
        self.add_table(Table::new(["choice", "reached", self.value_name], rows).with_numeric_columns_from(1));
    }

    fn add_tree(&mut self) {
        self.document.push_heading("Tree");
        self.document.push_text_only(Block::Preformatted(text_charts::format_tree(self.analysis)));
        self.add_chart(View::Tree);
    }

    fn add_posteriors(&mut self, Reversal { test, of: chance_node, outcomes, prior, results }: &Reversal) {
        self.document.push_heading(format!("What {test} says of {chance_node}"));
        let header = build_row(["result", "probability"], outcomes.iter().cloned());
        let prior_row = build_row(["(before the test)", ""], prior.iter().copied().map(format_probability));
        let posterior_rows = results.iter().map(|result| {
            let probabilities = [&result.probability].into_iter().chain(&result.posterior);
            build_row(
                [&result.result],
                probabilities.map(|probability| format_probability(probability.value)),
            )
        });
        let rows = [prior_row].into_iter().chain(posterior_rows);
        self.add_table(Table::new(header, rows).with_numeric_columns_from(1));
    }

    fn add_risk_profiles(&mut self) {
        let Analysis { risk: profiles, goal, .. } = self.analysis;
        let Some(best_profile) = profiles.first() else { return };
        self.document.push_heading("Risk profile");
        let rows = profiles.iter().map(|RiskProfile { alternative, mean, sd, outcomes }| {
            let (min, max) = (outcomes[0].value, outcomes[outcomes.len() - 1].value);
            let (worst, best) = if *goal == Goal::Min { (max, min) } else { (min, max) };
            build_row(
                [alternative.as_deref().unwrap_or("best policy")],
                [*mean, *sd, worst, best].map(format_amount),
            )
        });
        self.add_table(
            Table::new(["alternative", "mean", "sd", "worst", "best"], rows).with_numeric_columns_from(1),
        );
        self.add_table(build_distribution_table(best_profile));
        self.add_chart(View::Risk);
    }

    fn add_information_values(
        &mut self,
        Information { without_tests, perfect, sample, everything }: &Information,
    ) {
        self.document.push_heading("Value of information");
        let tested_nodes: HashSet<&str> = self.analysis.tests.iter().map(|test| &*test.of).collect();
        let (mut listed, mut unlisted): (Vec<_>, Vec<_>) =
            perfect.iter().partition(|node| node.worth > 0.0 || tested_nodes.contains(&*node.name));
        if listed.len() > MAX_LISTED_CHANCE_NODES {
            listed.sort_by(|left, right| right.worth.total_cmp(&left.worth));
            unlisted.extend(listed.drain(MAX_LISTED_CHANCE_NODES..));
        }
        let format_row = |label: String, information: &Worth| {
            vec![label, format_amount(information.value), format_amount(information.worth)]
        };
        let mut rows = vec![vec!["nothing".to_owned(), format_amount(*without_tests)]];
        rows.extend(
            sample.iter().map(|test| format_row(format!("the result of {} (EVSI)", test.name), test)),
        );
        rows.extend(listed.iter().map(|node| format_row(format!("{} (EVPI)", node.name), node)));
        rows.extend(
            everything.iter().map(|all_nodes| format_row("every chance (EVPI)".to_owned(), all_nodes)),
        );
        let header = ["known at the start, for free", self.value_name, "worth"];
        self.add_table(Table::new(header, rows).with_numeric_columns_from(1));
        self.document.push_paragraph(format!(
            "The worth is the most to pay for knowing it, if you would otherwise know nothing.{}",
            describe_unlisted_nodes(&unlisted)
        ));
    }

    fn add_strategies(&mut self) {
        let (analysis, criterion_names) = (self.analysis, self.get_criterion_names());
        if analysis.strategies.is_empty() {
            return;
        }
        self.document.push_heading("Strategies");
        let icer_header = analysis.find_cost_and_effect().map(|_| "ICER");
        let rows = analysis.strategies.iter().map(|strategy| {
            let icer = icer_header.map(|_| strategy.icer.map(format_amount).unwrap_or_default());
            let dominance = match strategy.standing {
                Standing::Efficient => "efficient",
                Standing::ExtendedlyDominated => "dominated by a mix",
                Standing::Dominated => "dominated",
            };
            let totals = strategy.totals.iter().copied().map(format_amount);
            totals.chain(icer).chain([dominance.to_owned(), format_strategy(strategy)]).collect()
        });
        let numeric_header = [&criterion_names[..], icer_header.as_slice()].concat();
        let header = [&numeric_header[..], &["standing", "strategy"]].concat();
        self.add_table(Table::new(header, rows).with_numeric_columns(0..numeric_header.len()));
        if let Some((cost_index, effect_index)) = analysis.find_cost_and_effect() {
            let (cost, effect) = (criterion_names[cost_index], criterion_names[effect_index]);
            self.document.push_paragraph(format!(
                "The ICER is the extra {cost} per unit of {effect}, over the efficient strategy above."
            ));
        }
        self.add_chart(View::Plane);
    }

    fn add_sensitivity(&mut self) {
        let sweeps = &self.analysis.sensitivity;
        if sweeps.is_empty() {
            return;
        }
        self.document.push_heading("Sensitivity");
        let range_rows = sweeps.iter().map(|sweep| {
            let values =
                [sweep.base, sweep.low, sweep.high, sweep.value_at_low, sweep.value_at_high, sweep.swing];
            build_row([&sweep.variable], values.map(format_amount))
        });
        let header = ["variable", "now", "low", "high", "value at low", "value at high", "swing"];
        self.add_table(Table::new(header, range_rows).with_numeric_columns_from(1));
        if let Some(tornado) = text_charts::build_tornado(self.analysis) {
            self.document.push_text_only(tornado);
        }
        self.add_chart(View::Tornado);

        let switch_rows = sweeps.iter().flat_map(|sweep| {
            sweep.switches.iter().map(|Switch { at: threshold, when, decision, below, above, .. }| {
                let decision = format_condition(when) + decision;
                build_row([&sweep.variable, &format_variable_value(*threshold), &decision, below, above], [])
            })
        });
        let header = ["variable", "changes at", "decision", "best below", "best above"];
        self.add_table(Table::new(header, switch_rows).with_numeric_columns(1..2));
        let insensitive_variables: Vec<&str> =
            sweeps.iter().filter(|sweep| sweep.switches.is_empty()).map(|sweep| &*sweep.variable).collect();
        if !insensitive_variables.is_empty() && !self.analysis.policy.is_empty() {
            let names = insensitive_variables.join(", ");
            self.document
                .push_paragraph(format!("The best policy is the same over the whole range of {names}."));
        }
        self.add_chart(View::Sensitivity);
    }

    fn add_simulation(&mut self, simulation: &Simulation) {
        let Simulation { variables, draws, seed, alternatives, policy_holds, regret } = simulation;
        self.document.push_heading("Monte Carlo");
        let (draws, variables) = (format_count(*draws, "draw"), variables.join(", "));
        self.document.push_paragraph(format!("{draws} of {variables}, with seed {seed}."));
        let rows = alternatives.iter().map(|result| {
            let statistics = [result.mean, result.sd, result.low, result.high].map(format_amount);
            let cells = statistics.into_iter().chain([format_probability(result.best)]);
            build_row([result.alternative.as_deref().unwrap_or("best policy")], cells)
        });
        let header = ["alternative", "mean", "sd", "2.5%", "97.5%", "best in"];
        self.add_table(Table::new(header, rows).with_numeric_columns_from(1));
        if !self.analysis.policy.is_empty() {
            self.document.push_paragraph(format!(
                "The best policy stays best in {} of the draws; knowing the draw would be worth {}.",
                format_probability(*policy_holds),
                format_amount(*regret)
            ));
        }
    }

    /// Lists the variables, so that a saved report records any values that options overrode.
    fn add_variables(&mut self) {
        let variables = &self.analysis.variables;
        if !variables.is_empty() {
            self.document.push_heading("Variables");
            let rows =
                variables.iter().map(|(name, &value)| vec![name.clone(), format_variable_value(value)]);
            self.add_table(Table::new(["variable", "value"], rows).with_numeric_columns_from(1));
        }
    }

    fn add_notes(&mut self) {
        let notes = &self.analysis.notes;
        if !notes.is_empty() {
            self.document.push(Block::Notes(notes.iter().map(|note| format!("Note: {note}.")).collect()));
        }
    }
}

/// The outcomes of the best policy's `profile`, or its percentiles if there are too many.
fn build_distribution_table(profile: &RiskProfile) -> Table {
    let outcomes = &profile.outcomes;
    let cumulative_probabilities: Vec<f64> = outcomes
        .iter()
        .scan(0.0, |sum, outcome| {
            *sum += outcome.probability;
            Some(*sum)
        })
        .collect();
    let table = if outcomes.len() <= MAX_LISTED_OUTCOMES {
        let rows = outcomes.iter().zip(cumulative_probabilities).map(|(outcome, cumulative)| {
            build_row(
                [&format_amount(outcome.value)],
                [outcome.probability, cumulative].map(format_probability),
            )
        });
        Table::new(["total of the best policy", "probability", "this or less"], rows)
    } else {
        let rows = PERCENTILES.map(|percentile| {
            let index = cumulative_probabilities.partition_point(|&cumulative| cumulative < percentile);
            vec![format_probability(percentile), format_amount(outcomes[index.min(outcomes.len() - 1)].value)]
        });
        Table::new(["percentile", "total of the best policy"], rows)
    };
    table.with_numeric_columns_from(0)
}

/// A sentence, with a leading space, on the chance nodes that the value of information table omits.
fn describe_unlisted_nodes(nodes: &[&Worth]) -> String {
    let max_worth = nodes.iter().map(|node| node.worth).fold(0.0, f64::max);
    let worth =
        if max_worth > 0.0 { format!("up to {}", format_amount(max_worth)) } else { "nothing".to_owned() };
    match nodes {
        [] => String::new(),
        [node] => format!(" Knowing only {} is worth {worth}.", node.name),
        _ => format!(" {} are each worth {worth} alone.", format_count(nodes.len(), "other chance")),
    }
}
