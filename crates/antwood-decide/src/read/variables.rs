//! Parsing of variables.

use antwood_core::Result;
use antwood_core::text::format::quote_text;

use super::DefinitionReader;
use super::entry::Entry;
use crate::definition::Variable;
use crate::distribution::Distribution;
use crate::formula::is_identifier;

impl DefinitionReader<'_> {
    /// The value of `entry` is a table, a distribution, or a formula.
    pub(super) fn read_variable(&self, entry: &Entry) -> Result<Variable> {
        if !is_identifier(&entry.key) || entry.key == "rest" {
            let name = quote_text(&entry.key);
            let hint = "start with a letter, use letters, digits and _, and avoid the word rest";
            return Err(entry.create_error(format_args!("{name} cannot name a variable; {hint}")));
        }
        let call = entry.value.as_str().and_then(|text| text.split_once('('));
        let [value, low, high, distribution] = if entry.is_table() {
            entry.extract_fields(["value", "low", "high", "distribution"])?
        } else if call.is_some_and(|(name, _)| Distribution::is_family(name.trim())) {
            [None, None, None, Some(entry.clone())]
        } else {
            [Some(entry.clone()), None, None, None]
        };
        let read_distribution = |entry: Entry| {
            Distribution::parse(&entry.read_text()?, entry.offset, &|name| self.resolve_variable(name))
                .map_err(|message| entry.create_error(message))
        };
        let distribution = distribution.map(read_distribution).transpose()?;
        let range = match (low, high) {
            (Some(low), Some(high)) => Some([self.read_formula(&low)?, self.read_formula(&high)?]),
            (None, None) => distribution.as_ref().and_then(Distribution::get_bounds),
            _ => return Err(entry.create_value_error("both low and high, or neither")),
        };
        if value.is_none() && distribution.is_none() {
            return Err(entry.create_value_error("a value or a distribution"));
        }
        let value = value.map(|value| self.read_formula(&value)).transpose()?;
        Ok(Variable { name: entry.key.to_string(), offset: entry.offset, value, range, distribution })
    }
}
