//! Escaping string literals.

use antwood_core::text::format::escape_control_characters;

/// Whether `character` must be written as its code point, because it is invisible or can control a terminal.
pub fn is_nonprintable(character: char) -> bool {
    let mut buffer = [0; 4];
    let text: &str = character.encode_utf8(&mut buffer);
    escape_control_characters(text) != text
        || character != ' ' && character.is_whitespace()
        || matches!(character, '\u{300}'..='\u{36f}' | '\u{200b}' | '\u{feff}')
}

/// `text` between `quote`s, with backslash escapes. `extra_escapes` are also written as code points.
pub fn quote_with_backslashes(text: &str, quote: char, extra_escapes: &[char]) -> String {
    let escape_character = |character: char| match character {
        _ if is_nonprintable(character) || extra_escapes.contains(&character) => {
            format_unicode_escape(character.into())
        }
        _ if character == quote || character == '\\' => format!("\\{character}"),
        _ => character.to_string(),
    };
    format!("{quote}{}{quote}", text.chars().map(escape_character).collect::<String>())
}

/// The `\uXXXX` escape for `code_point`, which must be below 65,536.
pub fn format_unicode_escape(code_point: u32) -> String {
    format!("\\u{code_point:04x}")
}
