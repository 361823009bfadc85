//! Line wrapping and indentation of generated code.

/// Lists are wrapped at about this width.
const LINE_WIDTH: usize = 90;
const INDENT: &str = "    ";

/// Joins `operands` with `operator`: on one line if they fit, and otherwise on one line each.
pub fn join_operands(operands: &[String], operator: &str) -> String {
    let line = operands.join(&format!(" {operator} "));
    if line.len() <= LINE_WIDTH { line } else { operands.join(&format!("\n{INDENT}{operator} ")) }
}

/// Joins `items` with commas, wrapping lines as necessary.
pub fn format_list(items: impl IntoIterator<Item = String>) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for item in items {
        if text.len() > line_start && text.len() - line_start + item.len() > LINE_WIDTH {
            text += &format!(",\n{INDENT}");
            line_start = text.len();
        } else if !text.is_empty() {
            text += ", ";
        }
        text += &item;
    }
    text
}

/// Indents `block` by one level. No literal contains a line break, so none is changed.
pub fn indent_block(block: &str) -> String {
    let indent_line = |line: &str| if line.is_empty() { String::new() } else { format!("{INDENT}{line}") };
    block.split('\n').map(indent_line).collect::<Vec<_>>().join("\n")
}
