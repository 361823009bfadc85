//! A summary of each column of a file.

use std::cmp::Reverse;

use antwood_core::text::format;
use antwood_core::{Column, Values};
use foldhash::{HashSet, HashSetExt};
use serde::Serialize;

use crate::ColumnType;
use crate::raw::levels::count_rows_by_level;

const MAX_REPORTED_LEVELS: usize = 5;

/// The role of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A learner may split on it.
    Input,
    /// It is predicted.
    Target,
    /// It holds the row weights or counts.
    Weight,
    /// It is not in the table.
    Unused,
}

/// How one column of a file was read.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColumnReport {
    /// Its name.
    pub name: String,
    /// `number`, `date`, `time`, `category` or `ordered category`; `unread` if it was never parsed.
    pub read_as: &'static str,
    /// The number of missing values.
    pub missing: usize,
    /// The number of distinct values.
    pub distinct: usize,
    /// The minimum and the maximum number, date or time, formatted.
    pub range: Option<(String, String)>,
    /// The most frequent categories, each with its row count.
    pub commonest: Vec<(String, usize)>,
    /// Its role.
    pub role: Role,
    /// Why it is unused, if it is.
    pub reason: Option<String>,
}

impl ColumnReport {
    pub(super) fn new_unparsed(name: &str, reason: String) -> Self {
        Self {
            name: name.to_owned(),
            read_as: "unread",
            missing: 0,
            distinct: 0,
            range: None,
            commonest: Vec::new(),
            role: Role::Unused,
            reason: Some(reason),
        }
    }

    pub(super) fn new(column: &Column, role: Role, reason: Option<String>) -> Self {
        let mut report = Self { role, reason, ..Self::new_unparsed(&column.name, String::new()) };
        let row_count = column.values.rows();
        match &column.values {
            Values::Categories(categories) => {
                let mut level_counts: Vec<_> =
                    categories.levels.iter().zip(count_rows_by_level(categories)).collect();
                report.missing = row_count - level_counts.iter().map(|&(_, count)| count).sum::<usize>();
                level_counts.retain(|&(_, count)| count > 0);
                level_counts.sort_by_key(|&(_, count)| Reverse(count));
                report.read_as = if categories.ordered { "ordered category" } else { "category" };
                report.distinct = level_counts.len();
                level_counts.truncate(MAX_REPORTED_LEVELS);
                report.commonest =
                    level_counts.into_iter().map(|(level, count)| (level.clone(), count)).collect();
            }
            Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
                let kind = column.values.kind();
                let NumericSummary { value_count, distinct_count, min, max } =
                    NumericSummary::from_cells(cells);
                report.read_as = ColumnType::from(&kind).word();
                (report.missing, report.distinct) = (row_count - value_count, distinct_count);
                report.range = (value_count > 0)
                    .then(|| (format::format_value(&kind, min), format::format_value(&kind, max)));
            }
        }
        report
    }
}

/// Counts and extremes of the non-missing numbers in a column.
pub(super) struct NumericSummary {
    pub value_count: usize,
    pub distinct_count: usize,
    pub min: f64,
    pub max: f64,
}

impl NumericSummary {
    pub fn from_cells(cells: &[f64]) -> Self {
        const CACHE_BITS: u32 = 12;
        let mut summary =
            Self { value_count: 0, distinct_count: 0, min: f64::INFINITY, max: f64::NEG_INFINITY };
        let mut seen_bits = HashSet::with_capacity(cells.len().min(1 << 15));
        // Most cells repeat a recent value, which a direct-mapped cache finds faster than the set.
        let mut cache = [f64::NAN; 1 << CACHE_BITS];
        for &cell in cells.iter().filter(|cell| !cell.is_nan()) {
            summary.value_count += 1;
            let slot = (cell.to_bits() >> 24).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - CACHE_BITS);
            // Adding zero turns -0 into 0.
            if std::mem::replace(&mut cache[slot as usize], cell) != cell
                && seen_bits.insert((cell + 0.0).to_bits())
            {
                (summary.min, summary.max) = (summary.min.min(cell), summary.max.max(cell));
            }
        }
        Self { distinct_count: seen_bits.len(), ..summary }
    }
}
