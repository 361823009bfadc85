//! Columns of dates and of times.

use std::cmp::Ordering;

use antwood_core::diagnostics::option;
use antwood_core::{Categories, Result, message};

use super::inferrer::ColumnParser;
use super::type_decision::ParsedTokens;
use crate::ColumnType;
use crate::DateOrder::{DayFirst, MonthFirst};
use crate::parse::{INFERRED_DATE_ORDERS, datetime};

impl ColumnParser<'_> {
    /// The cells as dates, or `None` if the column has another type.
    pub(super) fn parse_dates(&mut self, tokens: &Categories) -> Result<Option<Vec<f64>>> {
        // Every cell must be a month: 2011-12 next to 2012-13 is a season.
        let months = ParsedTokens::new(tokens, datetime::parse_year_month);
        let is_year_month =
            self.known_format.is_year_month.unwrap_or_else(|| months.iter_unparsed_codes().next().is_none());
        let has_non_missing = months.0.iter().any(|value| !value.is_some_and(f64::is_nan));
        self.observed_format.is_year_month = has_non_missing.then_some(is_year_month);
        if is_year_month {
            return self.decide_column_type(tokens, ColumnType::Date, &months, None);
        }
        let parse_tokens = |order| ParsedTokens::new(tokens, |text| datetime::parse_datetime(text, order));
        if let Some(order) = self.inferrer.options.date_order.or(self.known_format.date_order) {
            let alternative = parse_tokens(if order == DayFirst { MonthFirst } else { DayFirst });
            return self.decide_column_type(
                tokens,
                ColumnType::Date,
                &parse_tokens(order),
                Some(&alternative),
            );
        }
        let day_first = parse_tokens(DayFirst);
        let has_leading_year = |token: &String| {
            token.as_bytes().get(..4).is_some_and(|year| year.iter().all(u8::is_ascii_digit))
        };
        if tokens.levels.iter().all(has_leading_year) {
            return self.decide_column_type(tokens, ColumnType::Date, &day_first, None);
        }
        let month_first = parse_tokens(MonthFirst);
        let differing_code = day_first.find_first_difference(&month_first);
        let order = match day_first.compare_value_counts(&month_first) {
            Ordering::Less => Some(MonthFirst),
            Ordering::Equal if differing_code.is_some() => {
                self.resolve_ambiguity(DayFirst, |hints| hints.infer_date_order())
            }
            _ => Some(DayFirst),
        };
        self.observed_format.date_order = order.filter(|_| differing_code.is_some());
        let (chosen, alternative) =
            if order == Some(MonthFirst) { (month_first, day_first) } else { (day_first, month_first) };
        let dates = self.decide_column_type(tokens, ColumnType::Date, &chosen, Some(&alternative))?;
        match differing_code {
            Some(code) if dates.is_some() && order.is_none() => {
                let [first, second] =
                    INFERRED_DATE_ORDERS.map(|order| option("date_order").with_value(order.word()));
                let description =
                    message!("could have the day or the month first; give ", first, " or ", second);
                Err(self.create_token_error(tokens, code, description))
            }
            _ => Ok(dates),
        }
    }

    /// The cells as times of day, or `None` if the column has another type.
    pub(super) fn parse_times(&mut self, tokens: &Categories) -> Result<Option<Vec<f64>>> {
        self.decide_column_type(
            tokens,
            ColumnType::Time,
            &ParsedTokens::new(tokens, datetime::parse_time),
            None,
        )
    }
}
