//! The format of a column's text. Once some rows have determined it, it applies to all others.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{DateOrder, DecimalMark};

/// The format of each column of a table: decimal marks, units, date orders and merged spellings.
///
/// [`TableReader::with_parse_formats`](crate::TableReader::with_parse_formats) applies them to further rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ParseFormats(pub(crate) BTreeMap<String, ColumnFormat>);

/// A field is `None` while no cell has depended on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ColumnFormat {
    pub decimal_mark: Option<DecimalMark>,
    /// Empty for bare numbers, which are still compatible with a currency.
    pub unit: Option<String>,
    /// Whether the dates are months, such as 2024-03.
    pub is_year_month: Option<bool>,
    pub date_order: Option<DateOrder>,
    /// The tokens that were read as another level, or as missing (`None`).
    pub level_aliases: BTreeMap<String, Option<String>>,
}

impl ColumnFormat {
    pub fn has_conflict_with(&self, other: &Self) -> bool {
        fn is_conflict<T: PartialEq>(left: &Option<T>, right: &Option<T>) -> bool {
            left.is_some() && right.is_some() && left != right
        }
        is_conflict(&self.decimal_mark, &other.decimal_mark)
            || is_conflict(&self.unit, &other.unit)
            || is_conflict(&self.is_year_month, &other.is_year_month)
            || is_conflict(&self.date_order, &other.date_order)
    }

    /// Overwrites each field that is set in `observed`, the format of a later batch. Aliases are unchanged.
    pub fn update_from(&mut self, observed: &Self) {
        self.decimal_mark = observed.decimal_mark.or(self.decimal_mark);
        self.unit = observed.unit.clone().or(self.unit.take());
        self.is_year_month = observed.is_year_month.or(self.is_year_month);
        self.date_order = observed.date_order.or(self.date_order);
    }
}
