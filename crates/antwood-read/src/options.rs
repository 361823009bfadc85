//! The options for reading a table.

use std::path::PathBuf;

use antwood_core::options::OptionValue;
use antwood_core::{ColumnKind, declare_choice, declare_options};
use serde::{Deserialize, Serialize};

declare_options! {
    /// How to read a table. Whatever is not set is inferred from the file.
    pub struct ReadOptions with option_syntax {
        /// The text encoding, such as windows-1252. Default: UTF-8, or what a byte-order mark says.
        encoding: Option<String> as "NAME",
        /// The character between fields, or "tab" or "space". Default: found from the first lines.
        separator: Option<Separator> as "CHAR",
        /// The decimal mark of numbers written as text. Default: found from the numbers.
        decimal: Option<DecimalMark> as "MARK",
        /// The order of day, month and year in dates such as 01/02/2024. Default: found from the dates.
        date_order: Option<DateOrder> as "ORDER",
        /// The sheet of a workbook, by name or by number from 1. Default: the one that holds the table.
        sheet: Option<String> as "SHEET",
        /// The line that names the columns; earlier lines are skipped. Default: found from the first lines.
        header_line: Option<usize> as "N" in 1 => u32::MAX,
        /// No line names the columns: call them column1, column2 and so on.
        no_header: bool,
        /// A line that is not data, such as a row of units or a footnote. Repeatable.
        skip_line: Vec<usize> as "N",
        /// Another spelling of a missing value, such as -999. Repeatable.
        missing: Vec<String> as "TEXT",
        /// Read a column as number, category, date or time, as in zip=category; * is every column. Repeatable.
        column_type: Vec<TypeOverride> as "COL=TYPE",
        /// Keep apart categories that differ only in letter case, and merge no other spellings either.
        keep_case: bool,
        /// Use a column that would be left out as an id, as free text or for its many levels. Repeatable.
        use_column: Vec<String> as "COL",
        /// A TOML file that declares column types, ordered categories and linguistic terms.
        schema: Option<PathBuf> as "FILE",
    }
}

declare_choice! {
    /// The character between the integer part of a number and its fraction.
    #[derive(Serialize, Deserialize)]
    pub enum DecimalMark {
        /// As in 1,234.5.
        Point = "point",
        /// As in 1.234,5.
        Comma = "comma",
    }
}

declare_choice! {
    /// The order of the parts of a date written in digits.
    #[derive(Serialize, Deserialize)]
    pub enum DateOrder {
        /// As in 31/01/2024.
        DayFirst = "dmy",
        /// As in 1/31/2024.
        MonthFirst = "mdy",
        /// As in 24/01/31.
        YearFirst = "ymd",
    }
}

declare_choice! {
    /// The type that a column is read as.
    pub enum ColumnType {
        /// Numbers.
        Number = "number",
        /// Categories.
        Category = "category",
        /// Dates, with or without a time.
        Date = "date",
        /// Times of day.
        Time = "time",
    }
}

impl From<&ColumnKind> for ColumnType {
    fn from(kind: &ColumnKind) -> Self {
        match kind {
            ColumnKind::Number => Self::Number,
            ColumnKind::Date => Self::Date,
            ColumnKind::Time => Self::Time,
            ColumnKind::Category { .. } => Self::Category,
        }
    }
}

/// The ASCII character between the fields of delimited text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator(pub(crate) u8);

impl OptionValue for Separator {
    fn parse(text: &str) -> Result<Self, String> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(Self(b'\t')),
            b"space" => Ok(Self(b' ')),
            &[byte] if !b"\"\r\n".contains(&byte) => Ok(Self(byte)),
            _ => Err("one ASCII character other than a quote, or the word tab or space".to_owned()),
        }
    }
}

/// A column's type, as given by the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeOverride {
    /// The column's name.
    pub column: String,
    /// The type to read it as.
    pub read_as: ColumnType,
}

impl OptionValue for TypeOverride {
    fn parse(text: &str) -> Result<Self, String> {
        let describe_syntax = || format!("COL=TYPE, where TYPE is one of {}", ColumnType::CHOICES.join(", "));
        let (column, type_name) = text.rsplit_once('=').ok_or_else(describe_syntax)?;
        Ok(Self {
            column: column.to_owned(),
            read_as: ColumnType::parse(type_name).map_err(|_| describe_syntax())?,
        })
    }
}

/// The columns that are not inputs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Roles<'a> {
    /// The column to predict.
    pub target: Option<&'a str>,
    /// The column of row weights.
    pub weight: Option<&'a str>,
    /// The column of frequencies.
    pub count: Option<&'a str>,
    /// The column that groups the rows. It is read even if it is ignored or looks like an identifier.
    pub group: Option<&'a str>,
    /// The column that orders the rows in time, which is read likewise.
    pub time: Option<&'a str>,
    /// Columns that are not parsed.
    pub ignore: &'a [String],
    /// Whether a column of repeated IDs becomes the [`Reading::group`](crate::Reading::group), if neither
    /// `group` nor `time` is given.
    #[doc(hidden)]
    pub detects_group: bool,
}

impl<'a> Roles<'a> {
    /// The column names that help to find the header.
    pub(crate) fn list_expected_names(&self) -> Vec<&'a str> {
        self.target.into_iter().chain(self.weight).chain(self.count).collect()
    }
}
