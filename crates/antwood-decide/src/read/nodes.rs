//! Parsing of nodes and their edges.

use antwood_core::Result;
use antwood_core::text::format::quote_text;

use super::entry::{Entry, collect_keys, map_entries};
use super::{DefinitionReader, Symbol};
use crate::definition::{DeclaredKind, Edge, Node, Payoff};
use crate::formula::Formula;
use crate::state_graph::format_size_limit_error;
use crate::suggestions::{format_names, format_unknown_name};

/// The keys of an edge that are not criteria. Only an outcome of a chance has the last.
pub const RESERVED_KEYS: [&str; 3] = ["then", "observe", "p"];

/// An edge at `entry` with no payoffs and no next node.
fn create_empty_edge(entry: &Entry) -> Edge {
    Edge { offset: entry.offset, payoffs: 0..0, next_node: None }
}

impl DefinitionReader<'_> {
    pub(super) fn read_nodes(
        &mut self,
        chances: &[Entry],
        decisions: &[Entry],
        alternatives: &[Entry],
        terminals: &[Entry],
    ) -> Result<()> {
        // Named nodes keep the indices of their symbols, and `observe` nodes are appended after them.
        let create_placeholder = |entry: &Entry| Node {
            name: entry.key.to_string(),
            offset: entry.offset,
            kind: DeclaredKind::Terminal,
            edges: Vec::new(),
        };
        let entries = chances.iter().chain(decisions).chain(alternatives).chain(terminals);
        self.declarations.nodes = entries.map(create_placeholder).collect();
        let mut node_index = 0;
        let mut fill_next_node = |reader: &mut Self, kind, edges| {
            let node = &mut reader.declarations.nodes[node_index];
            (node.kind, node.edges) = (kind, edges);
            node_index += 1;
        };
        for (event, chance) in chances.iter().enumerate() {
            let edges = map_entries(&chance.list_entries()?, |outcome| {
                if outcome.is_table() {
                    self.read_edge_table(outcome, &RESERVED_KEYS)
                } else {
                    Ok(create_empty_edge(outcome))
                }
            })?;
            fill_next_node(self, DeclaredKind::Chance(event), edges);
        }
        for decision in decisions {
            let edge_entries = decision.list_entries_or_names()?;
            if edge_entries.is_empty() {
                return Err(decision.create_value_error("at least one alternative"));
            }
            let edges = map_entries(&edge_entries, |entry| self.read_edge(entry))?;
            fill_next_node(self, DeclaredKind::Decision(collect_keys(&edge_entries)), edges);
        }
        for alternative in alternatives {
            let edge = self.read_edge(alternative)?;
            fill_next_node(self, DeclaredKind::Alternative, vec![edge]);
        }
        for terminal in terminals {
            let edge = self.read_edge(terminal)?;
            if edge.next_node.is_some() {
                return Err(
                    terminal.create_error("nothing follows a terminal; declare this under [alternative]")
                );
            }
            fill_next_node(self, DeclaredKind::Terminal, vec![edge]);
        }
        Ok(())
    }

    pub(super) fn resolve_start_node(&self, entry: &Entry) -> Result<usize> {
        let is_decision_or_chance = |&node: &usize| {
            matches!(self.declarations.nodes[node].kind, DeclaredKind::Decision(_) | DeclaredKind::Chance(_))
        };
        self.resolve_reference(entry, "decision or chance", |symbol| {
            symbol.as_node().filter(is_decision_or_chance)
        })
    }

    fn iter_criterion_names(&self) -> impl Iterator<Item = &str> {
        self.declarations.criteria.iter().map(|criterion| &*criterion.name)
    }

    /// The value of `entry` is a table, a node's name, or a payoff.
    fn read_edge(&mut self, entry: &Entry) -> Result<Edge> {
        if entry.is_table() {
            return self.read_edge_table(entry, &RESERVED_KEYS[..2]);
        }
        let amount = match (entry.value.as_f64(), entry.as_text()) {
            (Some(0.0), _) => return Ok(create_empty_edge(entry)),
            (Some(amount), _) => Formula::from_constant(amount, entry.offset),
            (None, Some(text)) if self.is_node_reference(&text) => {
                return Ok(Edge {
                    next_node: Some(self.resolve_next_node(entry)?),
                    ..create_empty_edge(entry)
                });
            }
            (None, Some(_)) => self.read_formula(entry)?,
            (None, None) => return Err(entry.create_value_error("a payoff, a node's name or a table")),
        };
        if self.declarations.criteria.len() > 1 {
            let criteria = format_names(self.iter_criterion_names(), ", ");
            return Err(entry.create_value_error(&format!("a table that says which of {criteria} it pays")));
        }
        self.declarations.payoffs.push(Payoff { criterion: 0, amount });
        let payoff_count = self.declarations.payoffs.len();
        Ok(Edge { payoffs: payoff_count - 1..payoff_count, ..create_empty_edge(entry) })
    }

    /// Undeclared `text` without operators counts as a misspelt name, and not as a formula.
    fn is_node_reference(&self, text: &str) -> bool {
        let is_name = text.starts_with(char::is_alphabetic)
            && !text.contains(|character| "+-−*×/^(".contains(character));
        self.symbols.get(text).map_or(is_name, |symbol| !matches!(symbol, Symbol::Variable(_)))
    }

    fn resolve_next_node(&self, entry: &Entry) -> Result<usize> {
        let name = entry.read_text()?;
        match self.symbols.get(&*name) {
            Some(Symbol::Test(_)) => {
                let name = quote_text(&name);
                Err(entry
                    .create_error(format_args!("{name} is a test; write {{ observe = {name}, then = … }}")))
            }
            None if entry.key != "then" => Err(entry.create_error(format_unknown_name(
                "node or variable",
                &name,
                self.iter_symbol_names(),
            ))),
            _ => self.resolve_reference(entry, "node", Symbol::as_node),
        }
    }

    /// Each key of `table` that is not in `reserved_keys` names a criterion.
    fn read_edge_table(&mut self, table: &Entry, reserved_keys: &[&str]) -> Result<Edge> {
        let (entries, first_payoff) = (table.list_entries()?, self.declarations.payoffs.len());
        for entry in entries.iter().filter(|entry| !reserved_keys.contains(&&*entry.key)) {
            let Some(criterion) = self.iter_criterion_names().position(|name| name == entry.key) else {
                let candidates = self.iter_criterion_names().chain(reserved_keys.iter().copied());
                return Err(entry.create_error(format_unknown_name(
                    "criterion or key",
                    &entry.key,
                    candidates,
                )));
            };
            self.declarations.payoffs.push(Payoff { criterion, amount: self.read_formula(entry)? });
        }
        let payoffs = first_payoff..self.declarations.payoffs.len();
        let find_entry = |key| entries.iter().find(|entry| entry.key == key);
        let next_node = match (find_entry("observe"), find_entry("then")) {
            (Some(observe), then) => Some(self.add_observe_node(observe, then)?),
            (None, then) => then.map(|then| self.resolve_next_node(then)).transpose()?,
        };
        Ok(Edge { offset: table.offset, payoffs, next_node })
    }

    /// Adds a chance node for the entries with the keys `observe` and `then`, and returns its index.
    fn add_observe_node(&mut self, observe: &Entry, then: Option<&Entry>) -> Result<usize> {
        let event = self.resolve_reference(observe, "chance or test", Symbol::as_event)?;
        let name = self.declarations.events[event].name.clone();
        let outcomes = &self.declarations.events[event].outcomes;
        let outcome_count = outcomes.len();
        self.edge_budget
            .consume(outcome_count)
            .ok_or_else(|| observe.create_error(format_size_limit_error()))?;
        let edges = match then {
            Some(then) if then.is_table() => {
                map_entries(&then.extract_outcomes(&name, outcomes)?, |entry| self.read_edge(entry))?
            }
            Some(then) => vec![self.read_edge(then)?; outcome_count],
            None => vec![create_empty_edge(observe); outcome_count],
        };
        let nodes = &mut self.declarations.nodes;
        nodes.push(Node { name, offset: observe.offset, kind: DeclaredKind::Chance(event), edges });
        Ok(nodes.len() - 1)
    }
}
