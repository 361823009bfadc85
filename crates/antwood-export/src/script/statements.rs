//! The statement-level code generation that Python and JavaScript share.

use std::collections::{BTreeMap, BTreeSet};

use antwood_core::Model;
use antwood_core::text::format::format_count;

use crate::ir::{Input, InputKind, OutputExpression, Program, build_trim_pattern, list_missing_tokens};
use crate::syntax::{Syntax, format_list, format_unicode_escape, indent_block};

/// The statement syntax of one scripting language.
pub trait ScriptSyntax: Syntax {
    /// The source of the readers, in sections that each start with a line `@name`.
    const READER_TEMPLATE: &str;
    const COMMENT_PREFIX: &str;
    /// The initial value of `x`, which holds the parsed inputs.
    const EMPTY_INPUTS: &str;

    /// The name of the template's reader for `type_name`, such as `Number`.
    fn format_reader_name(&self, type_name: &str) -> String;
    fn format_assignment(&self, name: &str, value: &str, is_declaration: bool) -> String;
    fn format_if(&self, condition: &str, body: &str) -> String;
    fn format_return(&self, value: &str) -> String;
    /// A map literal that is safe for arbitrary string keys.
    fn format_string_map(&self, entries: &BTreeMap<String, String>) -> String;

    /// An object or dict literal. In JavaScript, the keys must not be special properties such as `__proto__`.
    fn format_record(&self, fields: impl IntoIterator<Item = (String, String)>) -> String {
        let fields: Vec<String> =
            fields.into_iter().map(|(key, value)| format!("{}: {value}", self.format_string(&key))).collect();
        if fields.iter().any(|field| field.contains('\n')) {
            format!("{{\n{},\n}}", indent_block(&fields.join(",\n")))
        } else {
            format!("{{{}}}", format_list(fields))
        }
    }

    /// The definitions of the readers and constants that `inputs` need.
    fn format_reader_definitions(&self, inputs: &[Input]) -> Vec<String> {
        let get_section_names = |input: &Input| match input.kind {
            InputKind::Number { .. } => &["text", "number"][..],
            InputKind::Date => &["text", "time_of_day", "date"],
            InputKind::Time => &["text", "time_of_day", "time"],
            InputKind::Category { .. } => &["text", "category"],
        };
        let required_sections: BTreeSet<&str> = inputs.iter().flat_map(get_section_names).copied().collect();
        let sections = Self::READER_TEMPLATE.split("\n@").filter_map(|section| section.split_once('\n'));
        let fill_placeholders = |(_, source): (&str, &str)| {
            source
                .trim()
                .replace("$TRIM_PATTERN", &build_trim_pattern(format_unicode_escape))
                .replace("$MISSING_TOKENS", &self.format_strings(&list_missing_tokens()))
        };
        let mut definitions: Vec<String> =
            sections.filter(|(name, _)| required_sections.contains(name)).map(fill_placeholders).collect();
        for (input_number, input) in (1..).zip(inputs) {
            let InputKind::Category { ignores_case, aliases, .. } = &input.kind else { continue };
            let fields = [
                ("exact", self.format_string_map(&aliases.exact)),
                ("case", self.format_string(if *ignores_case { "insensitive" } else { "sensitive" })),
                ("folded", self.format_string_map(&aliases.folded)),
                ("integers", self.format_string_map(&aliases.integers)),
            ];
            let lines = fields.map(|(key, value)| format!("\"{key}\": {value},")).join("\n");
            let alias_table = format!("{{\n{}\n}}", indent_block(&lines));
            definitions.push(self.format_assignment(
                &format_alias_table_name(input_number),
                &alias_table,
                true,
            ));
        }
        definitions
    }

    /// The statements that parse `row` into `x`.
    fn format_input_statements(&self, inputs: &[Input]) -> String {
        let mut lines = vec![self.format_assignment("x", Self::EMPTY_INPUTS, true)];
        for (input_number, input) in (1..).zip(inputs) {
            let mut arguments = vec!["row".to_owned(), self.format_string(input.name)];
            let mut missing_values: Vec<String> =
                input.missing_tokens.iter().map(|token| self.format_string(token)).collect();
            let type_name = match &input.kind {
                InputKind::Number { sentinels } => {
                    missing_values.extend(sentinels.iter().map(|&sentinel| self.format_number(sentinel)));
                    "Number"
                }
                InputKind::Date => "Date",
                InputKind::Time => "Time",
                InputKind::Category { .. } => {
                    arguments.push(format_alias_table_name(input_number));
                    "Category"
                }
            };
            arguments
                .extend((!missing_values.is_empty()).then(|| format!("[{}]", format_list(missing_values))));
            let call = format!("{}({})", self.format_reader_name(type_name), arguments.join(", "));
            lines.push(self.format_assignment(&self.format_column(input.name), &call, false));
        }
        lines.join("\n")
    }

    /// The body of the `predict` function.
    fn format_predict_body(&self, Program { inputs, output_names, body }: &Program) -> String {
        let format_block =
            |comment: &str, code: String| format!("{} {comment}\n{code}", Self::COMMENT_PREFIX);
        let mut blocks = vec![self.format_input_statements(inputs)];
        for step in &body.steps {
            let lines = step
                .assignments
                .iter()
                .map(|(name, value)| self.format_assignment(name, &self.format_expression(value), true));
            blocks.push(format_block(&step.comment, lines.collect::<Vec<_>>().join("\n")));
        }
        blocks.push(format_block(body.output_comment, self.format_output(&body.output, output_names)));
        blocks.join("\n\n")
    }

    /// Every arm returns, so no `else` is needed and a long chain is not nested.
    fn format_output(&self, output: &OutputExpression, output_names: &[String]) -> String {
        match output {
            OutputExpression::Leaf(values) => {
                let values = values.iter().map(|value| self.format_expression(value));
                self.format_return(&self.format_record(output_names.iter().cloned().zip(values)))
            }
            OutputExpression::Conditional(conditional) => {
                let arms = conditional.arms.iter().map(|(condition, output)| {
                    let body = indent_block(&self.format_output(output, output_names));
                    self.format_if(&self.format_condition(condition), &body)
                });
                arms.chain([self.format_output(&conditional.otherwise, output_names)])
                    .collect::<Vec<_>>()
                    .join("\n")
            }
        }
    }
}

fn format_alias_table_name(input_number: usize) -> String {
    format!("ALIASES_{input_number}")
}

/// The text of a file's header comment. It contains no user text, which could terminate the comment.
pub fn format_header(model: &Model, row_type: &str, missing_literals: &str) -> String {
    let extra_outputs =
        if model.target().kind().is_classification() { ", and p_<class> for each class" } else { "" };
    format!(
        "A model with {}, exported by antwood.\n\n\
         predict(row) takes {row_type} from column names to values, with {missing_literals} for a missing one.\n\
         It returns the prediction{extra_outputs}.",
        format_count(model.conditions(), "condition")
    )
}
