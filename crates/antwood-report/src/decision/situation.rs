//! The current state of a dialog, as text.

use antwood_decide::{Answer, Belief, NodeKind, Offer, Situation};

use super::format::{format_amount, format_probability, get_alternative_kind, get_value_name};
use crate::document::{Block, Table};

/// The alternatives or the outcomes with their values or, at a terminal node, the path that was taken.
pub fn situation_text(situation: &Situation) -> String {
    let name = situation.name.as_deref().unwrap_or_default();
    let (heading, [name_header, detail_header], numeric_columns) = match situation.kind {
        NodeKind::Decision => (format!("Decision: {name}"), ["alternative", "kind"], 3..4),
        NodeKind::Chance => (format!("Chance: {name}"), ["outcome", "probability"], 2..4),
        NodeKind::Terminal => return Block::Paragraph(format_path(situation)).to_text(),
    };
    let beliefs = situation.beliefs.iter().filter(|belief| belief.chance != name).map(format_belief);
    let header = ["", name_header, detail_header, get_value_name(situation.rule, situation.goal), ""];
    let table = Table::new(header, situation.offers.iter().map(format_option_row))
        .with_numeric_columns(numeric_columns);
    Block::Paragraph(beliefs.chain([heading]).collect()).to_text() + &Block::Table(table).to_text()
}

fn format_option_row(option: &Offer) -> Vec<String> {
    vec![
        option.number.map(|number| number.to_string()).unwrap_or_default(),
        option.name.clone(),
        option
            .probability
            .map_or_else(|| get_alternative_kind(option.intermediate).to_owned(), format_probability),
        if option.probability == Some(0.0) { String::new() } else { format_amount(option.value) },
        if option.advised { "← advised" } else { "" }.to_owned(),
    ]
}

fn format_belief(Belief { chance, outcomes, probabilities }: &Belief) -> String {
    let format_outcome = |(name, &probability)| format!("{name} {}", format_probability(probability));
    let distribution: Vec<_> = outcomes.iter().zip(probabilities).map(format_outcome).collect();
    format!("Now {chance} is: {}.", distribution.join(", "))
}

/// A line for each answer, followed by the totals.
fn format_path(situation: &Situation) -> Vec<String> {
    let format_step =
        |(number, Answer { node, answer, advised, given_up: regret, .. }): (usize, &Answer)| match advised {
            None => format!("{number}. {node} was {answer}"),
            Some(advised) if *regret > 0.0 => {
                format!(
                    "{number}. {node}: {answer} (the advice was {advised}, better by {})",
                    format_amount(*regret)
                )
            }
            Some(_) => format!("{number}. {node}: {answer}"),
        };
    let totals: Vec<_> = situation
        .totals
        .iter()
        .map(|(criterion, &total)| format!("{criterion} {}", format_amount(total)))
        .collect();
    let totals = if totals.len() > 1 { format!(" ({})", totals.join(", ")) } else { String::new() };
    let terminal = situation.name.as_ref().map(|name| format!(" in {name},")).unwrap_or_default();
    let summary =
        format!("The path ends{terminal} with a total of {}{totals}.", format_amount(situation.value));
    (1..).zip(&situation.history).map(format_step).chain([summary]).collect()
}
