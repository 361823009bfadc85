//! Whole-file checks: cycles, path length and unused declarations.

use antwood_core::Result;
use antwood_core::text::file::TextFile;
use antwood_core::text::format::quote_text;

use crate::definition::{Declarations, Node, Variable};
use crate::formula::Formula;
use crate::limits::MAX_PATH_LENGTH;
use crate::suggestions::format_names;
use crate::topological_sort::sort_topologically;

/// Fills the `variable_order` and `node_order` of `declarations`, and warns about unused ones.
pub fn sort_and_validate(file: &TextFile, declarations: &mut Declarations) -> Result<()> {
    declarations.variable_order = sort_variables(file, &declarations.variables)?;
    declarations.node_order = sort_nodes(file, &declarations.nodes)?;
    let depths = compute_node_depths(file, declarations)?;
    let unreachable_nodes = format_unreachable_nodes(declarations, &depths);
    if !unreachable_nodes.is_empty() {
        let start_name = quote_text(&declarations.nodes[declarations.start_node].name);
        declarations.warnings.push(format!("no path from {start_name} leads to {unreachable_nodes}"));
    }
    let unused_variables = format_unused_variables(declarations);
    if !unused_variables.is_empty() {
        declarations.warnings.push(format!("no formula uses {unused_variables}"));
    }
    Ok(())
}

fn sort_variables(file: &TextFile, variables: &[Variable]) -> Result<Vec<usize>> {
    let iter_dependencies = |index: usize| variables[index].iter_formulas().flat_map(Formula::iter_variables);
    sort_topologically(variables.len(), iter_dependencies).map_err(|cycle| {
        let names = format_names(cycle.iter().map(|&index| &*variables[index].name), " → ");
        let message = format!("a variable depends on itself, in the cycle {names}");
        file.create_error(variables[cycle[0]].offset, message)
    })
}

fn sort_nodes(file: &TextFile, nodes: &[Node]) -> Result<Vec<usize>> {
    sort_topologically(nodes.len(), |index| nodes[index].iter_successors()).map_err(|cycle| {
        let last_node = &nodes[cycle[cycle.len() - 2]];
        let back_edge = last_node.edges.iter().find(|edge| edge.next_node == Some(cycle[0]));
        let offset = back_edge.map_or(last_node.offset, |edge| edge.offset);
        let names = format_names(cycle.iter().map(|&index| &*nodes[index].name), " → ");
        file.create_error(offset, format_args!("this closes the cycle {names}"))
            .and("a tree must end, so give each round a node of its own")
    })
}

/// The node count of the longest path from the start to each node, or 0 if it is unreachable. Fails if one
/// exceeds `MAX_PATH_LENGTH`.
fn compute_node_depths(file: &TextFile, declarations: &Declarations) -> Result<Vec<usize>> {
    let mut depths = vec![0; declarations.nodes.len()];
    depths[declarations.start_node] = 1;
    for &index in declarations.node_order.iter().rev() {
        let (node, depth) = (&declarations.nodes[index], depths[index]);
        if depth > MAX_PATH_LENGTH {
            let message = format!("there is too much nesting: a path can pass up to {MAX_PATH_LENGTH} nodes");
            return Err(file.create_error(node.offset, message));
        }
        if depth > 0 {
            node.iter_successors().for_each(|successor| depths[successor] = depths[successor].max(depth + 1));
        }
    }
    Ok(depths)
}

/// The names of the named nodes that no path uses, or an empty string.
fn format_unreachable_nodes(declarations: &Declarations, depths: &[usize]) -> String {
    let mut is_observed = vec![false; declarations.events.len()];
    let reachable_nodes = declarations.nodes.iter().zip(depths).filter(|&(_, &depth)| depth > 0);
    for event in reachable_nodes.filter_map(|(node, _)| node.get_event()) {
        (is_observed[event], is_observed[declarations.get_chance(event)]) = (true, true);
    }
    let is_unused = |&(index, node): &(usize, &Node)| {
        // Observing a chance does not use its own payoffs or successors.
        let is_unused_chance = |event: usize| {
            let has_effects =
                node.edges.iter().any(|edge| edge.next_node.is_some() || !edge.payoffs.is_empty());
            index == event && !declarations.events[event].is_test() && (has_effects || !is_observed[event])
        };
        depths[index] == 0 && node.get_event().is_none_or(is_unused_chance)
    };
    format_names(declarations.nodes.iter().enumerate().filter(is_unused).map(|(_, node)| &*node.name), ", ")
}

/// The names of the variables that no formula refers to, or an empty string.
fn format_unused_variables(declarations: &Declarations) -> String {
    let mut is_used = vec![false; declarations.variables.len()];
    let range_formulas = declarations.variables.iter().flat_map(|variable| variable.range.iter().flatten());
    for variable in declarations.iter_formulas().chain(range_formulas).flat_map(Formula::iter_variables) {
        is_used[variable] = true;
    }
    let unused_variables = declarations.variables.iter().zip(is_used).filter(|&(_, is_used)| !is_used);
    format_names(unused_variables.map(|(variable, _)| &*variable.name), ", ")
}
