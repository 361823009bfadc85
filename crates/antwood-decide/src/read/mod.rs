//! Parsing of a decision file into a [`Definition`].

mod criteria;
mod entry;
mod events;
mod nodes;
mod syntax;
mod validation;
mod variables;

use std::borrow::Cow;
use std::path::Path;

use antwood_core::Result;
use antwood_core::options::OptionValue;
use antwood_core::text::file::TextFile;
use antwood_core::text::format::quote_text;
use foldhash::HashMap;
use toml_spanner::Arena;

use self::entry::{Entry, list_optional_entries, map_entries};
pub use self::events::Confusion;
use crate::Rule;
use crate::definition::{Declarations, Definition};
use crate::formula::Formula;
use crate::limits::{Budget, MAX_ROLLBACK_WORK};
use crate::suggestions::format_unknown_name;

/// What a name refers to, with its index.
#[derive(Clone, Copy)]
enum Symbol {
    Variable(usize),
    Node(usize),
    /// A node, and the event with the same index.
    Chance(usize),
    /// An event.
    Test(usize),
}

impl Symbol {
    fn as_variable(self) -> Option<usize> {
        if let Self::Variable(variable) = self { Some(variable) } else { None }
    }

    fn as_chance(self) -> Option<usize> {
        if let Self::Chance(chance) = self { Some(chance) } else { None }
    }

    fn as_node(self) -> Option<usize> {
        if let Self::Node(node) | Self::Chance(node) = self { Some(node) } else { None }
    }

    fn as_event(self) -> Option<usize> {
        if let Self::Chance(event) | Self::Test(event) = self { Some(event) } else { None }
    }
}

struct DefinitionReader<'a> {
    symbols: HashMap<Cow<'a, str>, Symbol>,
    /// The keys of `symbols` in declaration order, so that suggestions are deterministic.
    symbol_names: Vec<Cow<'a, str>>,
    /// One short line can observe an event with any number of outcomes, so the edges need a limit.
    edge_budget: Budget,
    declarations: Declarations,
}

/// Report paths are relative to `base_directory`. A test that is in `classifiers` reads no report.
pub fn read_definition(
    file: TextFile,
    base_directory: &Path,
    classifiers: &[(&str, Confusion)],
) -> Result<Definition> {
    let mut declarations = read_declarations(&file, base_directory, classifiers)?;
    validation::sort_and_validate(&file, &mut declarations)?;
    Ok(Definition { file, declarations })
}

fn read_declarations(
    file: &TextFile,
    base_directory: &Path,
    classifiers: &[(&str, Confusion)],
) -> Result<Declarations> {
    let arena = Arena::new();
    let value = syntax::parse_toml(file, &arena)?;
    let root = Entry { file, key: "the file".into(), offset: 0, value: &value };
    let reader = DefinitionReader {
        symbols: HashMap::default(),
        symbol_names: Vec::new(),
        edge_budget: Budget::new(MAX_ROLLBACK_WORK),
        declarations: Declarations::default(),
    };
    reader.read_root(&root, base_directory, classifiers)
}

impl<'a> DefinitionReader<'a> {
    fn read_root(
        mut self,
        root: &Entry<'a>,
        base_directory: &Path,
        classifiers: &[(&str, Confusion)],
    ) -> Result<Declarations> {
        let [
            title,
            start,
            rule,
            risk_tolerance,
            variables,
            criteria,
            chances,
            tests,
            decisions,
            alternatives,
            terminals,
        ] = root.extract_fields([
            "title",
            "start",
            "rule",
            "risk_tolerance",
            "variables",
            "criteria",
            "chance",
            "test",
            "decision",
            "alternative",
            "terminal",
        ])?;
        let variables = list_optional_entries(&variables)?;
        let chances = list_optional_entries(&chances)?;
        let tests = list_optional_entries(&tests)?;
        let decisions = list_optional_entries(&decisions)?;
        let alternatives = list_optional_entries(&alternatives)?;
        let terminals = list_optional_entries(&terminals)?;
        self.symbols.reserve(chances.len() + decisions.len());
        self.declare_symbols(variables.iter(), Symbol::Variable)?;
        self.declare_symbols(chances.iter(), Symbol::Chance)?;
        self.declare_symbols(tests.iter(), |index| Symbol::Test(chances.len() + index))?;
        let other_nodes = decisions.iter().chain(&alternatives).chain(&terminals);
        self.declare_symbols(other_nodes, |index| Symbol::Node(chances.len() + index))?;

        let title = title.map(|title| title.read_text()).transpose()?;
        self.declarations.title = title.filter(|title| !title.is_empty()).map(Cow::into_owned);
        let read_rule = |entry: Entry| {
            Rule::parse(&entry.read_text()?).map_err(|expected| entry.create_value_error(&expected))
        };
        self.declarations.rule = rule.map(read_rule).transpose()?;
        self.declarations.risk_tolerance =
            risk_tolerance.map(|entry| self.read_formula(&entry)).transpose()?;
        self.declarations.variables = map_entries(&variables, |entry| self.read_variable(entry))?;
        self.declarations.criteria = self.read_criteria(&list_optional_entries(&criteria)?)?;
        self.read_events(&chances, &tests, base_directory, classifiers)?;
        self.read_nodes(&chances, &decisions, &alternatives, &terminals)?;
        // The default is the first decision, or else the first chance.
        self.declarations.start_node = match start {
            Some(start) => self.resolve_start_node(&start)?,
            None if !decisions.is_empty() => chances.len(),
            None if !chances.is_empty() => 0,
            None => {
                let hint = "add a [decision.NAME] table, with a line such as sell = 90 for each alternative";
                return Err(root.create_error("there is nothing to decide").and(hint));
            }
        };
        Ok(self.declarations)
    }

    /// Adds the keys of `entries` to `symbols`. `to_symbol` takes an index into `entries`.
    fn declare_symbols<'b>(
        &mut self,
        entries: impl Iterator<Item = &'b Entry<'a>>,
        to_symbol: impl Fn(usize) -> Symbol,
    ) -> Result<()>
    where
        'a: 'b,
    {
        for (index, entry) in entries.enumerate() {
            if self.symbols.insert(entry.key.clone(), to_symbol(index)).is_some() {
                let name = quote_text(&entry.key);
                return Err(entry.create_error(format_args!("{name} is declared twice; rename one of them")));
            }
            self.symbol_names.push(entry.key.clone());
        }
        Ok(())
    }

    /// Resolves `name` among the symbols that `to_index` accepts. `kind` names those in the error message.
    fn resolve_name(
        &self,
        name: &str,
        kind: &str,
        to_index: impl Fn(Symbol) -> Option<usize>,
    ) -> Result<usize, String> {
        let find_index = |name: &str| to_index(*self.symbols.get(name)?);
        let candidates = self.iter_symbol_names().filter(|name| find_index(name).is_some());
        find_index(name).ok_or_else(|| format_unknown_name(kind, name, candidates))
    }

    /// Resolves the name that is the value of `entry`.
    fn resolve_reference(
        &self,
        entry: &Entry,
        kind: &str,
        to_index: impl Fn(Symbol) -> Option<usize>,
    ) -> Result<usize> {
        self.resolve_name(&entry.read_text()?, kind, to_index).map_err(|message| entry.create_error(message))
    }

    fn resolve_variable(&self, name: &str) -> Result<usize, String> {
        self.resolve_name(name, "variable", Symbol::as_variable)
    }

    fn iter_symbol_names(&self) -> impl Iterator<Item = &str> {
        self.symbol_names.iter().map(|name| &**name)
    }

    fn read_formula(&self, entry: &Entry) -> Result<Formula> {
        entry.read_formula(&|name| self.resolve_variable(name))
    }
}
