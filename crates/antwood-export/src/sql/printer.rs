//! Printing SQL expressions.

use std::collections::HashSet;

use super::dialect::Dialect;
use crate::ir::Expression;
use crate::syntax::{MAX_EXPONENT, Syntax, format_list, indent_block};

/// Prints the expressions of one query.
pub struct SqlPrinter {
    pub dialect: Dialect,
    /// The user's column and table names in lowercase, which generated names must avoid.
    reserved_names: HashSet<String>,
}

impl SqlPrinter {
    pub fn new<'a>(dialect: Dialect, user_names: impl Iterator<Item = &'a str>) -> Self {
        Self { dialect, reserved_names: user_names.map(str::to_lowercase).collect() }
    }

    pub fn format_in_list(&self, operand: &str, texts: &[impl AsRef<str>]) -> String {
        format!("{operand} IN ({})", self.format_strings(texts))
    }

    /// `expression` in double precision, even if the engine treats literals as decimals.
    pub fn format_as_double(&self, expression: &Expression) -> String {
        let formatted = self.format_expression(expression);
        if is_numeric_literal(expression) { self.coerce_to_double(formatted) } else { formatted }
    }
}

/// Whether `expression` is a number, or a conditional whose values all are.
fn is_numeric_literal(expression: &Expression) -> bool {
    match expression {
        Expression::Conditional(conditional) => {
            conditional.arms.iter().all(|(_, value)| is_numeric_literal(value))
                && is_numeric_literal(&conditional.otherwise)
        }
        _ => matches!(expression, Expression::Number(_)),
    }
}

/// A `CASE` expression, on one line if it is short. It is a searched `CASE` if `operand` is empty, and
/// otherwise a simple `CASE`, which compares `operand` with each arm.
pub fn format_case(operand: &str, arms: Vec<(String, String)>, otherwise: Option<String>) -> String {
    let format_arm = |prefix: String, value: String| {
        if value.contains('\n') {
            format!("{prefix}\n{}", indent_block(&value))
        } else {
            format!("{prefix} {value}")
        }
    };
    let arms = arms.into_iter().map(|(condition, value)| format_arm(format!("WHEN {condition} THEN"), value));
    let clauses: Vec<String> =
        arms.chain(otherwise.map(|value| format_arm("ELSE".to_owned(), value))).collect();
    let header = format!("CASE {operand}");
    let line = format!("{} {} END", header.trim_end(), clauses.join(" "));
    if clauses.len() <= 2 && line.len() <= 80 && !line.contains('\n') && !line[4..].contains("CASE") {
        line
    } else {
        format!("{}\n{}\nEND", header.trim_end(), indent_block(&clauses.join("\n")))
    }
}

impl Syntax for SqlPrinter {
    const LOGICAL_OPERATORS: [&'static str; 2] = ["AND", "OR"];

    fn get_extremum_functions(&self) -> [&str; 2] {
        if self.dialect == Dialect::Sqlite { ["max", "min"] } else { ["greatest", "least"] }
    }

    fn format_number(&self, number: f64) -> String {
        self.dialect.format_number(number)
    }

    fn format_string(&self, text: &str) -> String {
        self.dialect.quote_string(text)
    }

    fn format_column(&self, column: &str) -> String {
        self.dialect.quote_identifier(column)
    }

    fn format_variable(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.reserved_names.contains(&name) {
            name.push('_');
        }
        name
    }

    fn coerce_to_double(&self, expression: String) -> String {
        if self.dialect == Dialect::Postgresql {
            self.dialect.cast_to_double(&expression)
        } else {
            expression
        }
    }

    fn format_product(&self, factors: Vec<String>) -> String {
        // The memory use of Spark's compiler doubles with each factor in a prefix that several products share.
        if self.dialect == Dialect::Spark && factors.len() > 10 {
            format!("aggregate(array({}), 1D, (product, factor) -> product * factor)", format_list(factors))
        } else {
            factors.join(" * ")
        }
    }

    fn format_exp(&self, exponent: &str) -> String {
        match self.dialect {
            Dialect::Postgresql => format!("exp(greatest({exponent}, -{MAX_EXPONENT}))"),
            _ => format!("exp({exponent})"),
        }
    }

    fn format_missing_test(&self, column: &str, is_negated: bool) -> String {
        format!("{} IS {}NULL", self.format_column(column), if is_negated { "NOT " } else { "" })
    }

    fn format_in_test(&self, column: &str, levels: &[String], is_negated: bool) -> String {
        let (input, literals) = (self.format_column(column), self.format_strings(levels));
        match levels {
            [_] => format!("{input} {} {literals}", if is_negated { "<>" } else { "=" }),
            _ => format!("{input} {}IN ({literals})", if is_negated { "NOT " } else { "" }),
        }
    }

    fn format_conditional(&self, arms: Vec<(String, String)>, otherwise: String) -> String {
        format_case("", arms, Some(otherwise))
    }
}
