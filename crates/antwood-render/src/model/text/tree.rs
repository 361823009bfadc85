//! A model as an indented tree.

use antwood_core::Model;
use antwood_core::text::tree::{Connector, Indentation};

use super::sections::join_sections;
use crate::model::description::blending::format_blending_note;
use crate::model::description::legend::build_legend;
use crate::model::description::model_view::{IncomingBranch, ModelView};

/// Every branch with its indentation, in preorder.
pub fn iter_indented_branches<'a>(
    model_view: &ModelView<'a>,
) -> impl Iterator<Item = (IncomingBranch<'a>, Indentation)> {
    let mut indentations = vec![Indentation::ROOT; model_view.model.nodes().len()];
    model_view.iter_branches().map(move |incoming| {
        let last_sibling =
            model_view.get_node(incoming.parent).splits.last().and_then(|split| split.branches.last());
        let is_last = last_sibling.is_some_and(|last| last.child == incoming.child());
        let connector = match (is_last, model_view.is_chain_continuation(incoming)) {
            (true, true) => Connector::None,
            (true, false) => Connector::Last,
            (false, _) => Connector::Middle,
        };
        let indentation = indentations[incoming.parent].indent_child(connector);
        indentations[incoming.child()] = indentation.clone();
        (incoming, indentation)
    })
}

/// The legend of an indented tree.
pub fn build_outline_legend(model_view: &ModelView) -> Vec<String> {
    let notes =
        format_blending_note(model_view, false).into_iter().chain(model_view.default_routing.format_notes());
    build_legend(model_view, notes.collect())
}

/// `model` as an indented tree in plain text, with a title and a legend.
pub fn to_text(model: &Model) -> String {
    format_outline(&ModelView::new(model))
}

pub fn format_outline(model_view: &ModelView) -> String {
    let root_suffix = format_node_suffix(model_view, 0);
    let mut lines = vec![format!("{}{root_suffix}", model_view.get_root_label())];
    for (incoming, indentation) in iter_indented_branches(model_view) {
        let separator = format!("\n{}  or ", indentation.format_continuation_prefix());
        let label = model_view.format_branch_label(incoming, &separator);
        let suffix = format_node_suffix(model_view, incoming.child());
        lines.push(format!("{}{label}{suffix}", indentation.format_prefix()));
    }
    join_sections(model_view, &lines, &build_outline_legend(model_view))
}

/// The text after the condition of the node at `index`: its prediction or contribution, and its training statistics.
fn format_node_suffix(model_view: &ModelView, index: usize) -> String {
    let node = model_view.get_node(index);
    let is_leaf = node.splits.is_empty();
    let output = match (model_view.is_alternating, is_leaf) {
        (true, _) if !node.contribution.is_empty() => format!(": {}", model_view.format_contribution(node)),
        (false, true) => format!(" → {}", model_view.predict_leaf(node, false).format()),
        _ => String::new(),
    };
    let statistics = if is_leaf || index == 0 || model_view.is_alternating {
        model_view.format_statistics(index)
    } else {
        model_view.format_size(index)
    };
    format!("{output}  [{statistics}]")
}
