//! The tree and the tornado chart, drawn with characters.

use antwood_core::text::tree::{Connector, Indentation};
use antwood_decide::{Analysis, NodeKind, Sweep, TreeNode};

use super::format::{describe_node_values, format_amount, format_branch_annotations, format_node_value};
use crate::document::Table;

/// In characters.
const TORNADO_WIDTH: f64 = 48.0;

/// A line for each node, followed by the legend.
pub fn format_tree(analysis: &Analysis) -> Vec<String> {
    let (mut lines, mut indentations) = (Vec::new(), Vec::<Indentation>::new());
    for (index, node) in analysis.tree.iter().enumerate() {
        let indentation = node.parent.map_or(Indentation::ROOT, |parent| {
            let is_last_child = analysis.tree[index + 1..].iter().all(|later| later.parent != node.parent);
            indentations[parent].indent_child(if is_last_child { Connector::Last } else { Connector::Middle })
        });
        lines.push(indentation.format_prefix() + &format_branch(analysis, node) + &format_node(node));
        indentations.push(indentation);
    }
    let symbol_legend = "□ decision, ○ chance, ✓ best alternative.".to_owned();
    lines.extend([String::new(), symbol_legend, describe_node_values(analysis)]);
    lines
}

/// The branch that leads to `node`, which is empty for the root.
fn format_branch(analysis: &Analysis, node: &TreeNode) -> String {
    let Some(branch) = &node.branch else { return String::new() };
    let annotations = format_branch_annotations(analysis, node);
    let annotations =
        if annotations.is_empty() { String::new() } else { format!(" [{}]", annotations.join(", ")) };
    format!("{}{branch}{annotations} → ", if node.chosen { "✓ " } else { "" })
}

fn format_node(node: &TreeNode) -> String {
    let symbol = match node.kind {
        NodeKind::Decision => "□ ",
        NodeKind::Chance => "○ ",
        NodeKind::Terminal => "",
    };
    let repeats_branch = node.kind == NodeKind::Terminal && node.name == node.branch;
    let name = node.name.as_ref().filter(|_| !repeats_branch).map(|name| format!("{name}: "));
    format!("{symbol}{}{}", name.unwrap_or_default(), format_node_value(node))
}

/// A bar for each variable, or `None` if there are fewer than two or none changes the value.
pub fn build_tornado(analysis: &Analysis) -> Option<Table> {
    let (sweeps, base) = (&analysis.sensitivity, analysis.value);
    let values = sweeps.iter().flat_map(|sweep| [sweep.value_at_low, sweep.value_at_high]);
    let (min, max) = (values.clone().fold(base, f64::min), values.fold(base, f64::max));
    if sweeps.len() < 2 || min == max {
        return None;
    }
    let to_column = |value: f64| ((value - min) / (max - min) * TORNADO_WIDTH).round() as usize;
    let is_covered =
        |end: f64, column| (to_column(end.min(base))..=to_column(end.max(base))).contains(&column);
    let format_row = |sweep: &Sweep| {
        // If both ends are on one side of the base, the shorter bar is drawn over the longer.
        let mut bars = [(sweep.value_at_low, '░'), (sweep.value_at_high, '█')];
        bars.sort_by_key(|&(end, _)| to_column(end).abs_diff(to_column(base)));
        let [(short_end, short_fill), (long_end, long_fill)] = bars;
        let select_character = |column: usize| match [short_end, long_end].map(|end| is_covered(end, column))
        {
            _ if column == to_column(base) => '│',
            [true, true] if to_column(short_end) == to_column(long_end) => {
                [short_fill, long_fill][column % 2]
            }
            [true, _] => short_fill,
            [_, true] => long_fill,
            _ => ' ',
        };
        vec![sweep.variable.clone(), (0..=to_column(max)).map(select_character).collect()]
    };
    let legend = format!("{} to {}: ░ at low, █ at high, │ now", format_amount(min), format_amount(max));
    Some(Table::new(["tornado", &legend], sweeps.iter().map(format_row)))
}
