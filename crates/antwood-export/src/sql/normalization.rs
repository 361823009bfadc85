//! Text normalization and case folding in SQL.
//!
//! An engine's `lower` depends on its locale and version, and some engines lack Unicode composition. So the
//! query lists the characters that could turn a value into one of the model's levels, and replaces only those.

use std::collections::BTreeSet;

use antwood_core::text::matching::{
    INNER_SPACES, Replacements, TRIMMED_SPACES, get_case_foldings, get_compositions,
};

use super::dialect::Dialect::{Duckdb, Postgresql, Spark, Sqlite};
use super::printer::SqlPrinter;
use crate::ir::{Input, InputKind, build_trim_pattern, list_missing_tokens};
use crate::syntax::{Syntax, format_list, indent_block};

// The names of SQLite's lookup tables.
pub const MISSING_TOKEN_TABLE: &str = "missing_tokens";
const NORMALIZATION_TABLE: &str = "normalizations";
const CASE_FOLDING_TABLE: &str = "case_foldings";

pub fn cast_to_text(printer: &SqlPrinter, cell: &str) -> String {
    format!("CAST({cell} AS {})", if printer.dialect == Spark { "STRING" } else { "TEXT" })
}

/// The expression for `cell` as text without leading and trailing whitespace.
pub fn format_trim(printer: &SqlPrinter, cell: &str) -> String {
    let text = cast_to_text(printer, cell);
    // No engine handles NUL in text safely.
    let spaces = TRIMMED_SPACES.into_iter().flatten().filter(|&space| space != '\0');
    match printer.dialect {
        Sqlite => {
            let code_points = format_list(spaces.map(|space| u32::from(space).to_string()));
            format!("trim({text}, char(\n    {code_points}))")
        }
        Duckdb => {
            let pattern =
                printer.format_string(&build_trim_pattern(|code_point| format!("\\x{{{code_point:x}}}")));
            format!("regexp_replace({text},\n    {pattern},\n    '', 'g')")
        }
        Postgresql | Spark => {
            format!("btrim({text},\n    {})", printer.format_string(&spaces.collect::<String>()))
        }
    }
}

/// Emulates normalization and case folding with the replacements that affect one model.
pub struct TextNormalizer<'a> {
    printer: &'a SqlPrinter,
    normalizations: Replacements,
    case_foldings: Replacements,
}

impl<'a> TextNormalizer<'a> {
    pub fn new(printer: &'a SqlPrinter, inputs: &[Input]) -> Self {
        // The characters that a matching value can contain after normalization, and after case folding.
        let (mut normalized_characters, mut folded_characters) = (BTreeSet::new(), BTreeSet::new());
        for input in inputs {
            let InputKind::Category { ignores_case, aliases, .. } = &input.kind else { continue };
            let integer_characters = if aliases.integers.is_empty() { "" } else { "-.0123456789" };
            let key_characters =
                aliases.folded.keys().flat_map(|key| key.chars()).chain(integer_characters.chars());
            if *ignores_case {
                folded_characters.extend(key_characters)
            } else {
                normalized_characters.extend(key_characters)
            }
            let exact_texts = input.missing_tokens.iter().chain(aliases.exact.keys());
            normalized_characters.extend(exact_texts.flat_map(|text| text.chars()));
        }
        let mut case_foldings = get_case_foldings(&folded_characters);
        normalized_characters.extend(case_foldings.iter().flat_map(|(old, _)| old.chars()));
        normalized_characters.extend(folded_characters.iter().copied());
        let ascii_lowercase = folded_characters.iter().filter(|character| character.is_ascii_lowercase());
        normalized_characters.extend(ascii_lowercase.clone().map(char::to_ascii_uppercase));
        // SQLite's `lower` folds ASCII.
        if printer.dialect != Sqlite {
            let ascii_foldings = ascii_lowercase
                .map(|character| (character.to_ascii_uppercase().into(), character.to_string()));
            case_foldings.splice(..0, ascii_foldings);
        }
        let mut normalizations = if let Sqlite | Spark = printer.dialect {
            get_compositions(&normalized_characters)
        } else {
            Vec::new()
        };
        if normalized_characters.contains(&' ') {
            normalizations.extend(INNER_SPACES.map(|space| (space.to_string(), " ".to_owned())));
        }
        Self { printer, normalizations, case_foldings }
    }

    /// The CTEs of the lookup tables that SQLite's expressions use.
    pub fn format_lookup_tables(&self) -> Vec<String> {
        let (printer, mut tables) = (self.printer, Vec::new());
        let mut add_table = |comment: &str, name: &str, columns: &str, rows: Vec<String>| {
            if !rows.is_empty() {
                let (name, rows) =
                    (printer.format_variable(name), format_list(rows.iter().map(|row| format!("({row})"))));
                tables.push(format!("{name}({columns}) AS (\n    -- {comment}\n    VALUES {rows}\n)"));
            }
        };
        let tokens = list_missing_tokens().iter().map(|token| printer.format_string(token)).collect();
        add_table("The tokens that denote a missing value.", MISSING_TOKEN_TABLE, "token", tokens);
        for (comment, name, replacements) in [
            ("Equivalent encodings of the same character.", NORMALIZATION_TABLE, &self.normalizations),
            ("The case foldings that lower() does not apply.", CASE_FOLDING_TABLE, &self.case_foldings),
        ] {
            let rows = (0..)
                .zip(replacements)
                .map(|(step, (old, new))| format!("{step}, {}", printer.format_strings(&[old, new])));
            add_table(comment, name, "step, old, new", rows.collect());
        }
        tables
    }

    /// The expression for `cell` as trimmed, normalized text.
    pub fn format_normalization(&self, cell: &str) -> String {
        let text = format_trim(self.printer, cell);
        let composed = match self.printer.dialect {
            Duckdb => format!("nfc_normalize({text})"),
            Postgresql => format!("normalize({text}, NFC)"),
            Sqlite | Spark => text,
        };
        self.format_replacements(composed, &self.normalizations, NORMALIZATION_TABLE)
    }

    /// The expression for the case-folded text of `column`.
    pub fn format_case_folding(&self, column: &str) -> String {
        let text =
            if self.printer.dialect == Sqlite { format!("lower({column})") } else { column.to_owned() };
        self.format_replacements(text, &self.case_foldings, CASE_FOLDING_TABLE)
    }

    /// The expression for `text` after `replacements`, which SQLite reads from the lookup table `table_name`.
    fn format_replacements(&self, mut text: String, replacements: &Replacements, table_name: &str) -> String {
        let printer = self.printer;
        if printer.dialect == Sqlite && !replacements.is_empty() {
            // Nested calls would soon overflow its parser stack, so this uses a recursive CTE.
            let (table, cte) = (printer.format_variable(table_name), printer.format_variable("replaced"));
            let cte_body = indent_block(&format!(
                "SELECT 0, {text}\nUNION ALL SELECT step + 1, replace(text, old, new)\n\
                 FROM {cte} JOIN {table} USING (step) WHERE text GLOB '*[^ -~]*'"
            ));
            return format!(
                "(WITH RECURSIVE {cte}(step, text) AS (\n{cte_body}\n) SELECT text FROM {cte} ORDER BY step DESC LIMIT 1)"
            );
        }
        let is_single_character = |text: &str| text.chars().count() == 1;
        let (character_pairs, string_pairs): (Replacements, Replacements) = replacements
            .iter()
            .cloned()
            .partition(|(old, new)| is_single_character(old) && is_single_character(new));
        if !character_pairs.is_empty() {
            let (old, new): (String, String) = character_pairs.into_iter().unzip();
            text = format!(
                "translate({text},\n    {},\n    {})",
                printer.format_string(&old),
                printer.format_string(&new)
            );
        }
        let string_pairs = string_pairs.iter().map(|(old, new)| printer.format_strings(&[old, new]));
        if printer.dialect == Spark && string_pairs.len() > 1 {
            let pairs = format_list(string_pairs.map(|pair| format!("array({pair})")));
            return format!(
                "aggregate(array({pairs}),\n    {text},\n    (s, pair) -> replace(s, pair[0], pair[1]))"
            );
        }
        string_pairs.fold(text, |text, pair| format!("replace({text}, {pair})"))
    }
}
