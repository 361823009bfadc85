//! TOML parsing, with hints for common syntax errors.

use antwood_core::text::file::TextFile;
use antwood_core::text::format::{escape_control_characters, quote_text};
use antwood_core::{Error, Result};
use toml_spanner::{Arena, Item, Table};

use crate::limits::MAX_TABLE_DEPTH;

const NESTING_ERROR: &str = "there is too much nesting; give the inner parts names of their own";
const MAX_EXCERPT_CHARACTERS: usize = 120;

pub fn parse_toml<'a>(file: &'a TextFile, arena: &'a Arena) -> Result<Item<'a>> {
    let document =
        toml_spanner::parse(&file.text, arena).map_err(|error| convert_syntax_error(file, &error))?;
    let root = document.into_table();
    for (section, value) in &root {
        check_table(file, &root, section.name, value, 1)?;
    }
    Ok(root.into_item())
}

/// Adds a hint and an excerpt of the line to `error`.
fn convert_syntax_error(file: &TextFile, error: &toml_spanner::Error) -> Error {
    let (offset, message) = (error.span().range().start, error.message(&file.text));
    let (before, after) = file.text.split_at(file.text.floor_char_boundary(offset));
    let line = [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
    let cause = match find_hint(&line, &message) {
        _ if message.contains("recursion depth") => NESTING_ERROR.to_owned(),
        Some(hint) => format!("{message}; {hint}"),
        None => message,
    };
    let excerpt: String = line.trim().chars().take(MAX_EXCERPT_CHARACTERS).collect();
    let (cause, excerpt) = (escape_control_characters(&cause), escape_control_characters(&excerpt));
    file.create_error(offset, format_args!("{cause}\n  {excerpt}"))
}

/// The first hint that applies to `line`, for which the TOML parser reported `message`.
fn find_hint(line: &str, message: &str) -> Option<&'static str> {
    let code = line.split('#').next().unwrap_or_default();
    let (key, value) = code.split_once('=').unwrap_or((code, ""));
    let unquoted = value.split(['"', '\'']).step_by(2).collect::<Vec<_>>().join(" ");
    let is_comma_in_number = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
    let hints = [
        (line.trim_end().contains('\r'), "save the file with Unix or Windows line endings"),
        (line.starts_with("```"), "remove the lines of backticks"),
        (line.contains(['“', '”', '‘', '’']), "use straight quotes, not curly ones"),
        (line.contains(['\u{a0}', '\u{202f}']), "replace the no-break space with an ordinary one"),
        (
            !key.contains(['"', '\'']) && (key.trim().contains(' ') || !key.is_ascii()),
            "names with spaces or accents go in quotes",
        ),
        (message.contains("escape"), "put a path with backslashes in single quotes"),
        (value.trim_start().starts_with('.') || unquoted.contains("= ."), "write 0.5 for .5"),
        (unquoted.contains(['$', '€', '£']), "leave out the currency sign"),
        (
            unquoted.as_bytes().windows(3).any(is_comma_in_number),
            "write 1500 or 1_500 for 1,500, and 0.5 for 0,5",
        ),
        (unquoted.contains(['%', '*', '/', '^', '(']), "a formula or a percentage goes in quotes"),
    ];
    hints.into_iter().find_map(|(is_applicable, hint)| is_applicable.then_some(hint))
}

/// Rejects deep nesting, and a top-level setting that is written inside `section`, where TOML makes it a key
/// of that table.
fn check_table(file: &TextFile, root: &Table, section: &str, table: &Item, depth: usize) -> Result<()> {
    for (key, value) in table.as_table().into_iter().flatten() {
        let (name, offset) = (key.name, key.span.range().start);
        if depth > MAX_TABLE_DEPTH {
            return Err(file.create_error(offset, NESTING_ERROR));
        }
        // A setting's formula may use a variable of the same name.
        if is_setting(name, value)
            && file.text[..offset].trim_end_matches([' ', '\t']).ends_with('\n')
            && !(section == "variables" && root.contains_key(name))
        {
            let message = format!(
                "{} is a setting, and belongs above the first table; if you mean something else by it, give \
                 that another name",
                quote_text(name)
            );
            return Err(file.create_error(offset, message));
        }
        check_table(file, root, section, value, depth + 1)?;
    }
    Ok(())
}

/// Whether `name` is a top-level setting, and `value` has the type that it takes.
fn is_setting(name: &str, value: &Item) -> bool {
    match name {
        "title" | "start" | "rule" => value.as_str().is_some(),
        "risk_tolerance" | "risk-tolerance" | "risk tolerance" => value.as_table().is_none(),
        _ => false,
    }
}
