//! An alternating tree as a points card (a scorecard), whose points a reader adds by hand.

use antwood_core::Link;
use antwood_core::text::format::format_number;
use unicode_width::UnicodeWidthStr;

use super::sections::join_sections;
use crate::model::description::clauses::{format_branch_clause, format_footnote, format_path_clauses};
use crate::model::description::legend::build_legend;
use crate::model::description::model_view::{IncomingBranch, ModelView};
use crate::model::description::number_format::format_probability;

/// The rows of a card for one split, or for the root.
pub struct CardItem {
    /// The split's number, which is empty for the root.
    pub split_number: String,
    /// The condition under which the split applies, which is empty if it always does.
    pub precondition: String,
    /// The node index and the clause of each branch.
    pub branches: Vec<(usize, String)>,
}

pub struct PointsCard {
    pub items: Vec<CardItem>,
    /// If the total is log odds, a row of totals and a row of their risks.
    pub probability_table: Option<[Vec<String>; 2]>,
    pub legend: Vec<String>,
}

impl PointsCard {
    /// Whether the model is an alternating tree, or has only a root.
    pub fn is_applicable(model_view: &ModelView) -> bool {
        model_view.is_alternating || model_view.model.conditions() == 0
    }

    pub fn new(model_view: &ModelView) -> Self {
        let mut all_clauses = Vec::new();
        let build_item = |first: IncomingBranch| {
            let path_clauses = format_path_clauses(model_view, first.parent, false);
            let precondition = if path_clauses.is_empty() {
                String::new()
            } else {
                format!("only if {}", path_clauses.join(" and "))
            };
            let siblings =
                first.split.branches.iter().filter_map(|branch| model_view.get_incoming_branch(branch.child));
            let branches: Vec<_> = siblings
                .map(|incoming| (incoming.child(), format_branch_clause(model_view, incoming)))
                .collect();
            all_clauses
                .extend(path_clauses.into_iter().chain(branches.iter().map(|(_, clause)| clause.clone())));
            CardItem { split_number: first.split_number.to_string(), precondition, branches }
        };
        let root_item = CardItem {
            split_number: String::new(),
            precondition: String::new(),
            branches: vec![(0, "start".to_owned())],
        };
        let split_items =
            model_view.iter_branches().filter(IncomingBranch::is_first_in_split).map(build_item);
        let items = [root_item].into_iter().chain(split_items).collect();
        let unrouted_note = model_view.default_routing.format_unrouted_note();
        let notes = unrouted_note.into_iter().chain(format_footnote(all_clauses.iter())).collect();
        let probability_table =
            model_view.get_log_odds_class().map(|class| build_probability_table(model_view, class));
        Self { items, probability_table, legend: build_legend(model_view, notes) }
    }
}

fn build_probability_table(model_view: &ModelView, positive_class: usize) -> [Vec<String>; 2] {
    let mut totals = vec!["total".to_owned()];
    let mut risks = vec![format!("risk of {}", model_view.format_class(positive_class))];
    for total in (-4..=4).map(f64::from) {
        totals.push(format_number(total));
        risks.push(format_probability(1.0 / (1.0 + (-total).exp()), Link::Logistic));
    }
    [totals, risks]
}

/// The column header for each of a node's points.
pub fn format_score_headers(model_view: &ModelView) -> Vec<String> {
    if model_view.model.link() == Link::Identity || model_view.get_log_odds_class().is_some() {
        return vec!["points".to_owned()];
    }
    (0..model_view.model.scores()).map(|class| model_view.format_class(class)).collect()
}

/// The points card in plain text.
pub fn format_points_card(model_view: &ModelView) -> String {
    let card = PointsCard::new(model_view);
    let mut rows = vec![
        [vec![String::new(); 2], format_score_headers(model_view), vec!["training".to_owned()]].concat(),
    ];
    for CardItem { mut split_number, precondition, branches } in card.items {
        let indent = if precondition.is_empty() { "" } else { "  " };
        // Only the item's first row shows the number.
        if !precondition.is_empty() {
            rows.push(vec![std::mem::take(&mut split_number), precondition]);
        }
        for (node_index, clause) in branches {
            let node = model_view.get_node(node_index);
            let mut row = vec![std::mem::take(&mut split_number), format!("{indent}{clause}")];
            row.extend(
                model_view
                    .compute_points(node)
                    .into_iter()
                    .map(|score| model_view.format_padded_points(score)),
            );
            row.push(model_view.format_size(node_index));
            rows.push(row);
        }
    }
    let mut lines = align_columns(&rows, 1);
    if let Some(probability_table) = &card.probability_table {
        lines.push(String::new());
        lines.extend(align_columns(probability_table, 0));
    }
    join_sections(model_view, &lines, &card.legend)
}

/// Formats `rows` with `text_column` left-aligned and the others right-aligned. In a row with fewer cells than
/// the first, the text may overflow its column.
fn align_columns(rows: &[Vec<String>], text_column: usize) -> Vec<String> {
    let column_count = rows.first().map_or(0, Vec::len);
    let measure_column = |column: usize| {
        let measured_rows = rows.iter().filter(|row| row.len() == column_count || column < text_column);
        measured_rows.map(|row| row[column].width()).max()
    };
    let widths: Vec<usize> = (0..column_count).filter_map(measure_column).collect();
    let pad_cell = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column].saturating_sub(cell.width()));
        if column == text_column { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
    };
    let format_row = |row: &Vec<String>| {
        row.iter().enumerate().map(pad_cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(format_row).collect()
}
