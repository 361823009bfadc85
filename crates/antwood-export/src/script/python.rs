//! The Python backend, whose module imports only the standard library.

use std::collections::BTreeMap;

use antwood_core::{ColumnKind, Model, Result};

use super::statements::{ScriptSyntax, format_header};
use crate::ir::lower_model;
use crate::syntax::{Syntax, indent_block, quote_with_backslashes};

/// The source of a Python module whose `predict(row)` returns `model`'s prediction for a mapping.
pub fn to_python(model: &Model) -> Result<String> {
    let (program, printer) = (lower_model(model, 0.0)?, PythonPrinter { model });
    let mut definitions = printer.format_reader_definitions(&program.inputs);
    definitions
        .insert(0, format!("def predict(row):\n{}", indent_block(&printer.format_predict_body(&program))));
    let code = definitions.join("\n\n\n");
    let modules =
        [("datetime", "datetime.date("), ("math", "math."), ("re", "re."), ("unicodedata", "unicodedata.")];
    let used_modules = modules.into_iter().filter(|(_, usage)| code.contains(usage));
    let imports: String = used_modules.map(|(module, _)| format!("import {module}\n")).collect();
    Ok(format!("\"\"\"{}\n\"\"\"\n\n{imports}\n\n{code}\n", format_header(model, "a mapping", "None or NaN")))
}

struct PythonPrinter<'a> {
    model: &'a Model,
}

/// Python allows a multiline `expression` only inside brackets. A dict or a reader call already has them.
fn parenthesize_multiline(expression: &str) -> String {
    let is_bracketed = expression.starts_with(['{', '_']) || expression.starts_with("(\n");
    if is_bracketed || !expression.contains('\n') { expression.to_owned() } else { format!("({expression})") }
}

impl Syntax for PythonPrinter<'_> {
    const LOGICAL_OPERATORS: [&'static str; 2] = ["and", "or"];

    fn get_extremum_functions(&self) -> [&str; 2] {
        ["max", "min"]
    }

    fn format_number(&self, number: f64) -> String {
        format!("{number:?}").replace("inf", "math.inf")
    }

    // The line break terminates the comment, and causes the enclosing expression to be parenthesized.
    fn format_timestamp(&self, seconds: f64, display_text: &str) -> String {
        format!("{}  # {display_text}\n   ", self.format_number(seconds))
    }

    fn format_string(&self, text: &str) -> String {
        quote_with_backslashes(text, '"', &[])
    }

    fn format_column(&self, column: &str) -> String {
        format!("x[{}]", self.format_string(column))
    }

    fn format_exp(&self, exponent: &str) -> String {
        format!("math.exp({exponent})")
    }

    fn format_missing_test(&self, column: &str, is_negated: bool) -> String {
        let (input, negation) = (self.format_column(column), if is_negated { "not " } else { "" });
        match self.model.column(column).map(|column| &column.kind) {
            Some(ColumnKind::Category { .. }) => format!("{input} is {negation}None"),
            _ => format!("{negation}math.isnan({input})"),
        }
    }

    fn format_in_test(&self, column: &str, levels: &[String], is_negated: bool) -> String {
        let (input, literals) = (self.format_column(column), self.format_strings(levels));
        match levels {
            _ if is_negated => format!("{input} not in {{{literals}, None}}"),
            [_] => format!("{input} == {literals}"),
            _ => format!("{input} in {{{literals}}}"),
        }
    }

    fn format_conditional(&self, arms: Vec<(String, String)>, otherwise: String) -> String {
        let arms: Vec<String> =
            arms.iter().map(|(condition, value)| format!("{value} if {condition}")).collect();
        match &arms[..] {
            [arm] => format!("{arm} else {otherwise}"),
            _ => format!("(\n{}\n)", indent_block(&format!("{}\nelse {otherwise}", arms.join("\nelse ")))),
        }
    }
}

impl ScriptSyntax for PythonPrinter<'_> {
    const READER_TEMPLATE: &'static str = include_str!("readers.py.in");
    const COMMENT_PREFIX: &'static str = "#";
    const EMPTY_INPUTS: &'static str = "{}";

    fn format_reader_name(&self, type_name: &str) -> String {
        format!("_read_{}", type_name.to_lowercase())
    }

    fn format_assignment(&self, name: &str, value: &str, _: bool) -> String {
        format!("{name} = {}", parenthesize_multiline(value))
    }

    fn format_if(&self, condition: &str, body: &str) -> String {
        format!("if {}:\n{body}", parenthesize_multiline(condition))
    }

    fn format_return(&self, value: &str) -> String {
        format!("return {value}")
    }

    fn format_string_map(&self, entries: &BTreeMap<String, String>) -> String {
        self.format_record(entries.iter().map(|(key, level)| (key.clone(), self.format_string(level))))
    }
}
