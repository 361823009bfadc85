//! Escaping text for SVG and HTML.

use antwood_core::text::format::escape_control_characters;

/// `text` with escape sequences for control characters, and for the two noncharacters that XML forbids.
pub fn escape_unprintable(text: &str) -> String {
    let escaped = escape_control_characters(text);
    if escaped.contains(['\u{fffe}', '\u{ffff}']) {
        escaped.replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
    } else {
        escaped
    }
}

/// `text` escaped for element content or a double-quoted attribute value, in HTML or XML.
pub fn escape_markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in escape_unprintable(text).chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// `text` with a left-to-right mark after each run of right-to-left words. Without the mark, the operators
/// and numbers that follow a Hebrew or Arabic name would be displayed to its left.
pub fn insert_direction_marks(text: &str) -> String {
    let is_right_to_left = |word: &str| {
        word.chars().any(|character| matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'))
    };
    let (mut marked, mut words) = (String::with_capacity(text.len()), text.split(' ').peekable());
    while let Some(word) = words.next() {
        marked.push_str(word);
        if let Some(next) = words.peek() {
            let is_run_end =
                is_right_to_left(word) && (!is_right_to_left(next) || word.ends_with([',', ':']));
            marked.push_str(if is_run_end { "\u{200e} " } else { " " });
        }
    }
    marked
}
