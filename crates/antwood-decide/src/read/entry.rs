//! A TOML key and its value, with conversions whose errors give the line.

use std::borrow::Cow;

use antwood_core::diagnostics::Message;
use antwood_core::text::file::TextFile;
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::normalize_text;
use antwood_core::{Error, Result};
use foldhash::{HashMap, HashSet};
use toml_spanner::{Item, Span};

use crate::formula::{Formula, VariableResolver};
use crate::limits::MAX_NAME_CHARACTERS;
use crate::suggestions::format_unknown_name;

#[derive(Clone)]
pub struct Entry<'a> {
    pub file: &'a TextFile,
    pub key: Cow<'a, str>,
    /// The byte offset of `key` in `file`.
    pub offset: usize,
    pub value: &'a Item<'a>,
}

impl<'a> Entry<'a> {
    pub fn create_error(&self, message: impl Into<Message>) -> Error {
        self.file.create_error(self.offset, message)
    }

    /// The error for a value that is not what is `expected`.
    pub fn create_value_error(&self, expected: &str) -> Error {
        self.create_error(format_args!("{} takes {expected}", quote_text(&self.key)))
    }

    pub fn is_table(&self) -> bool {
        self.value.as_table().is_some()
    }

    /// The entries of a table, in file order.
    pub fn list_entries(&self) -> Result<Vec<Self>> {
        let table =
            self.value.as_table().ok_or_else(|| self.create_value_error("a table of names and values"))?;
        let mut entries = Vec::with_capacity(table.len());
        for (key, value) in table {
            entries.push(self.create_child(normalize_text(key.name), key.span, value)?);
        }
        // The TOML parser rejects duplicate keys, but normalisation can create new ones.
        if entries.iter().zip(table).any(|(entry, (key, _))| entry.key != key.name) {
            check_unique_keys(&entries)?;
        }
        Ok(entries)
    }

    /// Like `list_entries`, but also accepts an array of names, each of which is its own key and value.
    pub fn list_entries_or_names(&self) -> Result<Vec<Self>> {
        let Some(array) = self.value.as_array() else { return self.list_entries() };
        let entries = array.iter().map(|item| {
            let name = self.create_child(self.key.clone(), item.span(), item)?.read_text()?;
            self.create_child(name, item.span(), item)
        });
        let entries = entries.collect::<Result<Vec<_>>>()?;
        check_unique_keys(&entries)?;
        Ok(entries)
    }

    fn create_child(&self, key: Cow<'a, str>, span: Span, value: &'a Item<'a>) -> Result<Self> {
        let child = Self { file: self.file, key, offset: span.range().start, value };
        if child.key.is_empty() || child.key.chars().nth(MAX_NAME_CHARACTERS).is_some() {
            return Err(
                child.create_error(format_args!("a name has from 1 to {MAX_NAME_CHARACTERS} characters"))
            );
        }
        Ok(child)
    }

    /// The entry for each of `keys`. Any other key is an error.
    pub fn extract_fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<Self>; N]> {
        let mut fields = [const { None }; N];
        for entry in self.list_entries()? {
            let Some(index) = keys.iter().position(|&key| key == entry.key) else {
                return Err(entry.create_error(format_unknown_name("key", &entry.key, keys)));
            };
            fields[index] = Some(entry);
        }
        Ok(fields)
    }

    /// The entry for each of the `outcomes` of `event_name`. A missing or unknown outcome is an error.
    pub fn extract_outcomes(&self, event_name: &str, outcomes: &[String]) -> Result<Vec<Self>> {
        let iter_names = || outcomes.iter().map(String::as_str);
        let outcome_indices: HashMap<&str, usize> = iter_names().zip(0..).collect();
        let mut entries = vec![None; outcomes.len()];
        for entry in self.list_entries()? {
            let Some(&index) = outcome_indices.get(&*entry.key) else {
                return Err(entry.create_error(format_unknown_name("outcome", &entry.key, iter_names())));
            };
            entries[index] = Some(entry);
        }
        let create_missing_error = |outcome: &str| {
            let [key, outcome, event_name] = [&*self.key, outcome, event_name].map(quote_text);
            self.create_error(format_args!("{key} is missing the outcome {outcome} of {event_name}"))
        };
        (entries.into_iter().zip(outcomes))
            .map(|(entry, outcome)| entry.ok_or_else(|| create_missing_error(outcome)))
            .collect()
    }

    /// Use this to test for text, since an error from `read_text` scans the file for its line number.
    pub fn as_text(&self) -> Option<Cow<'a, str>> {
        self.value.as_str().map(normalize_text)
    }

    pub fn read_text(&self) -> Result<Cow<'a, str>> {
        self.as_text().ok_or_else(|| self.create_value_error("text in quotes"))
    }

    pub fn read_formula(&self, resolve_variable: VariableResolver) -> Result<Formula> {
        if let Some(value) = self.value.as_f64() {
            return Ok(Formula::from_constant(value, self.offset));
        }
        let text =
            self.as_text().ok_or_else(|| self.create_value_error("a number, or a formula in quotes"))?;
        Formula::parse(&text, self.offset, resolve_variable).map_err(|message| self.create_error(message))
    }
}

fn check_unique_keys(entries: &[Entry]) -> Result<()> {
    let mut seen_keys = HashSet::default();
    match entries.iter().find(|entry| !seen_keys.insert(&*entry.key)) {
        Some(entry) => Err(entry.create_error(format_args!("{} is a duplicate", quote_text(&entry.key)))),
        None => Ok(()),
    }
}

/// Applies `read_entry` to each of `entries`. `collect` would leave excess capacity in each of millions of
/// short vectors.
pub fn map_entries<'a, T>(
    entries: &[Entry<'a>],
    mut read_entry: impl FnMut(&Entry<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut results = Vec::with_capacity(entries.len());
    for entry in entries {
        results.push(read_entry(entry)?);
    }
    Ok(results)
}

pub fn collect_keys(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|entry| entry.key.to_string()).collect()
}

/// The entries of `table`, or none if it is absent.
pub fn list_optional_entries<'a>(table: &Option<Entry<'a>>) -> Result<Vec<Entry<'a>>> {
    table.as_ref().map_or(Ok(Vec::new()), Entry::list_entries)
}
