//! The TOML file that declares column types, level orders, missing tokens and linguistic terms.

use std::path::Path;

use antwood_core::diagnostics::Message;
use antwood_core::options::OptionValue;
use antwood_core::text::file::TextFile;
use antwood_core::text::format::{escape_control_characters, quote_text};
use antwood_core::{Error, Ramp, Result, Term};
use toml_spanner::{Arena, Item};

use super::Declaration;
use crate::ColumnType;
use crate::limits::MAX_SCHEMA_BYTES;

/// The entry of each column in the file at `path`, sorted by column name.
pub(super) fn read_schema_file(path: &Path) -> Result<Vec<(String, ColumnEntry)>> {
    let (file, arena) = (TextFile::read(path, MAX_SCHEMA_BYTES)?, Arena::new());
    let document = toml_spanner::parse(&file.text, &arena).map_err(|error| {
        file.create_error(error.span().range().start, escape_control_characters(&error.message(&file.text)))
    })?;
    let root = Node { file: &file, key: "", offset: 0, item: &document.into_table().into_item() };
    let [columns] = root.read_fields(["columns"])?;
    let read_column = |column: Node| Ok((column.key.to_owned(), column.read_column_entry()?));
    columns.map_or(Ok(Vec::new()), Node::read_table)?.into_iter().map(read_column).collect()
}

/// One `[columns.NAME]` table.
pub(super) struct ColumnEntry {
    type_name: Option<String>,
    level_order: Vec<String>,
    missing_tokens: Vec<String>,
    /// Sorted by label.
    terms: Vec<Term>,
}

impl ColumnEntry {
    /// Checks that the fields are consistent, and derives the column type that they imply.
    pub fn into_declaration(self) -> Result<Declaration> {
        let Self { type_name, level_order, missing_tokens, terms } = self;
        let parse_type = |name: &str| {
            ColumnType::parse(name).map_err(|expected| Error::data(format!("type takes {expected}")))
        };
        let stated_type = type_name.as_deref().map(parse_type).transpose()?;
        let column_type = match (level_order.is_empty(), terms.is_empty(), stated_type) {
            (true, true, _) => stated_type,
            (false, true, None | Some(ColumnType::Category)) => Some(ColumnType::Category),
            (true, false, None | Some(ColumnType::Number)) => Some(ColumnType::Number),
            _ => {
                return Err(Error::data(
                    "order is for categories and terms are for numbers; keep what applies",
                ));
            }
        };
        let mut seen_levels = foldhash::HashSet::default();
        if let Some(duplicate) = level_order.iter().find(|level| !seen_levels.insert(level.trim())) {
            return Err(Error::data(format!("order lists {} twice; remove one", quote_text(duplicate))));
        }
        Ok(Declaration { column_type, level_order, missing_tokens, terms, is_force_included: false })
    }
}

/// A TOML value, with conversions whose errors name its line.
#[derive(Clone, Copy)]
struct Node<'a> {
    file: &'a TextFile,
    /// Its key, or that of the array that holds it.
    key: &'a str,
    /// Its byte offset in `file`.
    offset: usize,
    item: &'a Item<'a>,
}

impl Node<'_> {
    fn create_error(self, message: impl Into<Message>) -> Error {
        self.file.create_error(self.offset, message)
    }

    fn create_type_error(self, expected: &str) -> Error {
        self.create_error(format_args!("{} takes {expected}", quote_text(self.key)))
    }

    /// The values of a table, sorted by key.
    fn read_table(self) -> Result<Vec<Self>> {
        let table = self.item.as_table().ok_or_else(|| self.create_type_error("a table"))?;
        let mut children = Vec::with_capacity(table.len());
        for (key, item) in table {
            children.push(Self { key: key.name, offset: key.span.range().start, item, ..self });
        }
        children.sort_by_key(|child| child.key);
        Ok(children)
    }

    fn read_array(self) -> Result<Vec<Self>> {
        let array = self.item.as_array().ok_or_else(|| self.create_type_error("an array"))?;
        Ok(array.iter().map(|item| Self { offset: item.span().range().start, item, ..self }).collect())
    }

    /// The value of each of `keys` in a table, where any other key is an error. An array gives the same
    /// values by position.
    fn read_fields<const N: usize>(self, keys: [&'static str; N]) -> Result<[Option<Self>; N]> {
        if self.item.as_array().is_some() {
            let mut elements = self.read_array()?.into_iter();
            return Ok(keys.map(|key| elements.next().map(|element| Self { key, ..element })));
        }
        let mut fields = [None; N];
        for child in self.read_table()? {
            let index = keys.iter().position(|&key| key == child.key).ok_or_else(|| {
                let (key, expected) = (quote_text(child.key), keys.map(quote_text).join(", "));
                child.create_error(format_args!("unknown key {key}; the allowed keys are {expected}"))
            })?;
            fields[index] = Some(child);
        }
        Ok(fields)
    }

    fn read_column_entry(self) -> Result<ColumnEntry> {
        let [type_name, order, missing, terms] = self.read_fields(["type", "order", "missing", "terms"])?;
        let terms = terms.map_or(Ok(Vec::new()), Self::read_table)?;
        Ok(ColumnEntry {
            type_name: type_name.map(Self::read_string).transpose()?,
            level_order: order.map_or(Ok(Vec::new()), Self::read_levels)?,
            missing_tokens: missing.map_or(Ok(Vec::new()), Self::read_levels)?,
            terms: terms.into_iter().map(Self::read_term).collect::<Result<_>>()?,
        })
    }

    fn read_string(self) -> Result<String> {
        self.item.as_str().map(str::to_owned).ok_or_else(|| self.create_type_error("text in quotes"))
    }

    /// An array of strings and integers, all as text.
    fn read_levels(self) -> Result<Vec<String>> {
        let read_level = |level: Self| match (level.item.as_str(), level.item.as_i64()) {
            (Some(text), _) => Ok(text.to_owned()),
            (_, Some(integer)) => Ok(integer.to_string()),
            _ => Err(self.create_type_error("text in quotes, or integers")),
        };
        self.read_array()?.into_iter().map(read_level).collect()
    }

    fn read_term(self) -> Result<Term> {
        let [rises, falls] =
            self.read_fields(["rises", "falls"])?.map(|ramp| ramp.map(Self::read_ramp).transpose());
        Ok(Term { word: self.key.to_owned(), rises: rises?, falls: falls? })
    }

    /// The first two elements of an array, which may be integers or floats.
    fn read_ramp(self) -> Result<Ramp> {
        let get_bound = |index: usize| self.item.as_array()?.get(index)?.as_f64();
        let ramp = get_bound(0).zip(get_bound(1)).map(|(from, to)| Ramp { from, to });
        ramp.ok_or_else(|| self.create_type_error("two numbers, such as [37.5, 39]"))
    }
}
