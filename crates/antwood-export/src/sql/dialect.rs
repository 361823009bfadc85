//! Each engine's syntax for identifiers, strings and numbers.

use antwood_core::declare_choice;
use antwood_core::text::format::format_number;

use crate::syntax::{is_nonprintable, quote_with_backslashes};

declare_choice! {
    /// A database engine.
    pub enum Dialect {
        /// SQLite 3.35 or later.
        Sqlite = "sqlite",
        /// DuckDB.
        Duckdb = "duckdb",
        /// PostgreSQL 13 or later.
        Postgresql = "postgresql",
        /// Spark SQL 3.4 or later.
        Spark = "spark",
    }
}

impl Dialect {
    pub(super) fn get_engine_name(self) -> &'static str {
        match self {
            Self::Sqlite => "SQLite",
            Self::Duckdb => "DuckDB",
            Self::Postgresql => "PostgreSQL",
            Self::Spark => "Spark",
        }
    }

    /// PostgreSQL would raise an underflow error for the membership of 5e-324 in a ramp from 0.
    pub(super) fn get_min_membership(self) -> f64 {
        if self == Self::Postgresql { 1e-30 } else { 0.0 }
    }

    /// The clause that makes the engine evaluate a step once, instead of inlining it into every use.
    pub(super) fn get_optimization_barrier(self) -> &'static str {
        match self {
            Self::Sqlite => " LIMIT -1 OFFSET 0",
            Self::Postgresql => " OFFSET 0",
            Self::Duckdb | Self::Spark => "",
        }
    }

    pub(super) fn quote_identifier(self, name: &str) -> String {
        let quote = if self == Self::Spark { "`" } else { "\"" };
        format!("{quote}{}{quote}", name.replace(quote, &quote.repeat(2)))
    }

    pub(super) fn quote_string(self, text: &str) -> String {
        let quote_plain = |text: &str| format!("'{}'", text.replace('\'', "''"));
        match self {
            // Spark would apply variable substitution to `${…}`.
            Self::Spark => quote_with_backslashes(text, '\'', if text.contains("${") { &['{'] } else { &[] }),
            // In a plain literal, the meaning of a backslash depends on `standard_conforming_strings`.
            Self::Postgresql if text.contains('\\') || text.contains(is_nonprintable) => {
                let escaped = quote_with_backslashes(text, '"', &[]);
                format!("E{}", quote_plain(&escaped[1..escaped.len() - 1]))
            }
            _ if !text.contains(is_nonprintable) => quote_plain(text),
            _ => {
                let characters: Vec<char> = text.chars().collect();
                let function = if self == Self::Sqlite { "char" } else { "chr" };
                let format_segment = |segment: &[char]| match segment {
                    &[character] if is_nonprintable(character) => {
                        format!("{function}({})", u32::from(character))
                    }
                    _ => quote_plain(&String::from_iter(segment)),
                };
                let segments = characters.chunk_by(|&a, &b| !is_nonprintable(a) && !is_nonprintable(b));
                format!("({})", segments.map(format_segment).collect::<Vec<_>>().join(" || "))
            }
        }
    }

    /// A literal that the engine reads as exactly this double, or converts to it.
    pub(super) fn format_number(self, number: f64) -> String {
        let formatted = format_number(number);
        match self {
            Self::Sqlite => format_sqlite_number(number),
            _ if number.is_infinite() => {
                self.cast_to_double(&self.quote_string(&formatted.replace("inf", "Infinity")))
            }
            Self::Postgresql => formatted,
            Self::Duckdb if formatted.contains('e') => formatted,
            Self::Duckdb => formatted + "e0",
            Self::Spark => formatted + "D",
        }
    }

    /// Casts `value`, which must have no operator outside parentheses, to a double.
    pub(super) fn cast_to_double(self, value: &str) -> String {
        match self {
            Self::Sqlite => format!("CAST({value} AS REAL)"),
            Self::Postgresql => format!("{value}::float8"),
            Self::Duckdb | Self::Spark => format!("CAST({value} AS DOUBLE)"),
        }
    }
}

/// SQLite rounds twice when it parses a decimal, so the shortest one can yield the adjacent double. Where
/// that is possible, extra digits move the literal away from the rounding boundary.
fn format_sqlite_number(number: f64) -> String {
    const MIN_UNSCALED_MAGNITUDE: f64 = 1e-200;
    if number.is_infinite() {
        return format!("{}e999", number.signum());
    }
    if number != 0.0 && number.abs() < MIN_UNSCALED_MAGNITUDE {
        // SQLite's parser is even less precise near the subnormal range, but scaling by a power of two is exact.
        let scale = 2_f64.powi(500);
        return format!("({} / {})", format_sqlite_number(number * scale), format_sqlite_number(scale));
    }
    let shortest = format!("{number:?}");
    let decimals = shortest.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let (magnitude, scale) = (number.abs(), 10_f64.powi(decimals as i32));
    let digits = (magnitude * scale).round();
    let error = magnitude.mul_add(scale, -digits).abs() / scale;
    let is_safe =
        !shortest.contains('e') && digits < 1e15 && error <= 0.49 * (magnitude - magnitude.next_down());
    match magnitude {
        _ if is_safe => shortest,
        1e-4..1e15 => format!("{number:.*}", (17.0 - magnitude.log10().floor()) as usize),
        _ => format!("{number:.17e}"),
    }
}
