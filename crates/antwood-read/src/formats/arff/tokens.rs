//! Tokenizing one line of ARFF.

use std::borrow::Cow;

use antwood_core::{Error, Result};

use crate::limits::{self, MAX_COLUMNS};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    OpenBrace,
    CloseBrace,
    /// An unquoted `?`.
    Missing,
    Word(Cow<'a, str>),
}

/// Commas count as whitespace, as in Weka, and an unquoted `%` starts a comment.
pub(super) fn tokenize_line(line: &str) -> Result<Vec<Token<'_>>> {
    let is_delimiter = |character: char| character <= ' ' || character == ',';
    let mut tokens = Vec::new();
    let mut rest = line.trim_start_matches(is_delimiter);
    while let Some(first) = rest.chars().next().filter(|&first| first != '%') {
        let (token, length) = match first {
            '{' => (Token::OpenBrace, 1),
            '}' => (Token::CloseBrace, 1),
            '\'' | '"' => read_quoted_token(rest, first)?,
            _ => {
                let end = rest
                    .find(|character| is_delimiter(character) || "{}%".contains(character))
                    .unwrap_or(rest.len());
                (if &rest[..end] == "?" { Token::Missing } else { Token::Word(rest[..end].into()) }, end)
            }
        };
        limits::check_cell_size(&rest[..length])?;
        // A sparse row has two tokens per column, and a nominal attribute one per level.
        if tokens.len() > 10 * MAX_COLUMNS {
            return Err(Error::data("this line has more than a million values; shorten it"));
        }
        tokens.push(token);
        rest = rest[length..].trim_start_matches(is_delimiter);
    }
    Ok(tokens)
}

/// The quoted token at the start of `text`, and its length in bytes, including the quotes.
fn read_quoted_token(text: &str, quote: char) -> Result<(Token<'_>, usize)> {
    let mut word = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        match character {
            _ if character == quote => return Ok((Token::Word(word.into()), offset + 1)),
            '\\' => word.extend(characters.next().map(|(_, escaped)| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            })),
            _ => word.push(character),
        }
    }
    Err(Error::data("a quote opens here and is not closed; close it, or write it as \\' or \\\""))
}
