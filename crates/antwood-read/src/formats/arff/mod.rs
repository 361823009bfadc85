//! Weka's ARFF, dense or sparse. Unlike Weka, it rejects an extra value and reads dates without a time zone.

mod dates;
mod tokens;

use antwood_core::table::format_cell_location;
use antwood_core::text::format::{format_count, quote_text};
use antwood_core::{Categories, Error, Result, Values};

use self::dates::{DEFAULT_PATTERN, DatePattern};
use self::tokens::Token::{self, CloseBrace, Missing, OpenBrace, Word};
use crate::limits;
use crate::parse::number;
use crate::raw::levels::LevelEncoder;
use crate::raw::{Cells, RawColumn, RawTable};
use crate::source::ReadContext;

/// The name of the column for the weights at the ends of rows, such as `{2.5}`.
const WEIGHT_COLUMN_NAME: &str = "instance_weight";

fn iter_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

/// `None` if `text` has only comments and blank lines.
pub(super) fn is_arff(text: &str) -> Option<bool> {
    let first =
        iter_lines(text).map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with('%'))?;
    Some(first.get(.."@relation".len()).is_some_and(|word| word.eq_ignore_ascii_case("@relation")))
}

pub(super) fn read_arff(text: &str, context: &ReadContext) -> Result<RawTable> {
    context.reject_options("ARFF", &["separator", "sheet", "header_line", "no_header"])?;
    let mut numbered_lines = (1..)
        .zip(iter_lines(text))
        .filter(|&(line, _)| !context.options.skip_line.contains(&(line as usize)));
    let mut attributes = Vec::new();
    loop {
        let Some((line, text)) = numbered_lines.next() else {
            return Err(Error::data("there is no @data line; add it after the attributes").at(context.source));
        };
        if parse_header_line(text, &mut attributes)
            .map_err(|error| error.at(context.format_line_location(line)))?
        {
            break;
        }
    }
    let row_count = numbered_lines.clone().filter(|(_, text)| !text.trim().is_empty()).count();
    context.check_decoded_cells(row_count, attributes.len())?;

    let (mut line_numbers, mut weights) = (Vec::new(), Vec::new());
    for (line, text) in numbered_lines {
        let add_location = |error: Error| error.at(context.format_line_location(line));
        let tokens = tokens::tokenize_line(text).map_err(add_location)?;
        if tokens.is_empty() {
            continue;
        }
        let (values, weight) = parse_row(&tokens, attributes.len()).map_err(add_location)?;
        for (attribute, value) in attributes.iter_mut().zip(values) {
            attribute.push_value(value).map_err(|error| {
                error.at(format_cell_location(context.source, line as usize, true, &attribute.name))
            })?;
        }
        line_numbers.push(line);
        weights.push(weight);
    }

    let mut columns: Vec<_> = attributes.into_iter().enumerate().map(Attribute::into_column).collect();
    let is_weighted = weights.iter().any(|&weight| weight != 1.0);
    if is_weighted {
        columns.push(RawColumn::new(
            WEIGHT_COLUMN_NAME,
            columns.len(),
            Cells::Typed(Values::Numbers(weights)),
        ));
    }
    let weight_index = is_weighted.then(|| columns.len() - 1);
    Ok(RawTable { weight_index, ..RawTable::new(context.source, columns, 0).with_line_numbers(line_numbers) })
}

/// Parses one `line` of the header, and returns whether it is the last.
fn parse_header_line(line: &str, attributes: &mut Vec<Attribute>) -> Result<bool> {
    let is_keyword = |word: &str, keyword: &str| word.eq_ignore_ascii_case(keyword);
    match &tokens::tokenize_line(line)?[..] {
        [] => {}
        [Word(keyword), ..] if is_keyword(keyword, "@relation") => {}
        [Word(keyword)] if is_keyword(keyword, "@data") && !attributes.is_empty() => return Ok(true),
        [Word(keyword), Word(name), type_tokens @ ..] if is_keyword(keyword, "@attribute") => {
            attributes.push(Attribute::new(name, type_tokens)?);
            limits::check_column_count(attributes.len())?;
        }
        _ => return Err(Error::data("expected @attribute with a name and a type, or after those @data")),
    }
    Ok(false)
}

/// A value for each attribute, which is `None` if a sparse row omits it, and the row's weight.
fn parse_row<'a>(
    tokens: &'a [Token<'a>],
    attribute_count: usize,
) -> Result<(Vec<Option<&'a Token<'a>>>, f64)> {
    let (tokens, weight) = match tokens {
        [row @ .., OpenBrace, Word(weight), CloseBrace] if !row.is_empty() => {
            let create_error =
                || Error::data(format!("the weight {} is not a number; fix it", quote_text(weight)));
            (row, number::parse_plain(weight).ok_or_else(create_error)?)
        }
        _ => (tokens, 1.0),
    };
    let [OpenBrace, pairs @ .., CloseBrace] = tokens else {
        if tokens.len() != attribute_count {
            let (value_count, expected_count) =
                (format_count(tokens.len(), "value"), format_count(attribute_count, "attribute"));
            return Err(Error::data(format!(
                "this row has {value_count} for {expected_count}; \
                 write ? for a missing value, and quote any with spaces"
            )));
        }
        return Ok((tokens.iter().map(Some).collect(), weight));
    };
    let mut values = vec![None; attribute_count];
    let mut min_index = 0;
    for pair in pairs.chunks(2) {
        let entry = if let [Word(index), value] = pair { index.parse().ok().zip(Some(value)) } else { None };
        let (index, value) =
            entry.filter(|(index, _)| (min_index..attribute_count).contains(index)).ok_or_else(|| {
                Error::data(format!(
                    "a sparse row takes pairs of an index and a value, rising from 0 to {}",
                    attribute_count - 1
                ))
            })?;
        values[index] = Some(value);
        min_index = index + 1;
    }
    Ok((values, weight))
}

struct Attribute {
    name: String,
    cells: AttributeCells,
}

enum AttributeCells {
    Numbers(Vec<f64>),
    Dates(DatePattern, Vec<f64>),
    /// A string attribute accepts undeclared levels, and a nominal one does not.
    Categorical {
        encoder: LevelEncoder,
        is_string: bool,
    },
}

impl Attribute {
    fn new(name: &str, type_tokens: &[Token]) -> Result<Self> {
        let create_type_error = || {
            let name = quote_text(name);
            Error::data(format!("attribute {name} must be numeric, string, date or a list such as {{a, b}}"))
        };
        let mut encoder = LevelEncoder::default();
        let cells = match type_tokens {
            [OpenBrace, labels @ .., CloseBrace] => {
                for label in labels {
                    match label {
                        Word(label) => encoder.encode_level(label),
                        Missing => encoder.encode_level("?"),
                        OpenBrace | CloseBrace => return Err(create_type_error()),
                    };
                }
                AttributeCells::Categorical { encoder, is_string: false }
            }
            [Word(type_name), rest @ ..] => match (type_name.to_lowercase().as_str(), rest) {
                // A range such as [0, 10] may follow, which Weka skips too.
                ("numeric" | "real" | "integer", _) => AttributeCells::Numbers(Vec::new()),
                ("string", []) => AttributeCells::Categorical { encoder, is_string: true },
                ("date", []) => AttributeCells::Dates(DatePattern::new(DEFAULT_PATTERN)?, Vec::new()),
                ("date", [Word(pattern)]) => AttributeCells::Dates(DatePattern::new(pattern)?, Vec::new()),
                ("relational", _) => {
                    return Err(Error::data(format!(
                        "attribute {} nests a table; flatten it first",
                        quote_text(name)
                    )));
                }
                _ => return Err(create_type_error()),
            },
            _ => return Err(create_type_error()),
        };
        Ok(Self { name: name.to_owned(), cells })
    }

    fn push_value(&mut self, value: Option<&Token>) -> Result<()> {
        use AttributeCells::{Categorical, Dates, Numbers};
        let create_value_error = |word: &str, expected: &str| {
            Error::data(format!(
                "{} is not {expected}; fix it, or write ? for a missing value",
                quote_text(word)
            ))
        };
        match (&mut self.cells, value) {
            (_, Some(OpenBrace | CloseBrace)) => return Err(Error::data("unexpected brace; quote it")),
            (Numbers(cells) | Dates(_, cells), None) => cells.push(0.0),
            (Numbers(cells) | Dates(_, cells), Some(Missing)) => cells.push(f64::NAN),
            (Numbers(cells), Some(Word(word))) => {
                cells.push(number::parse_plain(word).ok_or_else(|| create_value_error(word, "a number"))?)
            }
            (Dates(pattern, cells), Some(Word(word))) => {
                cells.push(
                    pattern
                        .parse(word)
                        .ok_or_else(|| create_value_error(word, "a date in the declared pattern"))?,
                );
            }
            (Categorical { encoder, is_string: false }, None) if !encoder.categories.levels.is_empty() => {
                encoder.categories.codes.push(0);
            }
            (Categorical { encoder, .. }, None | Some(Missing)) => {
                encoder.categories.codes.push(Categories::MISSING)
            }
            (Categorical { encoder, is_string }, Some(Word(word))) => {
                let code = match encoder.get_code(word) {
                    Some(code) => code,
                    None if *is_string => encoder.encode_level(word),
                    None => return Err(create_value_error(word, "among the declared values")),
                };
                encoder.categories.codes.push(code);
            }
        }
        Ok(())
    }

    fn into_column((source_index, attribute): (usize, Self)) -> RawColumn {
        let values = match attribute.cells {
            AttributeCells::Numbers(cells) => Values::Numbers(cells),
            AttributeCells::Dates(pattern, cells) if pattern.has_date => Values::Dates(cells),
            AttributeCells::Dates(_, cells) => Values::Times(cells),
            AttributeCells::Categorical { encoder, .. } => Values::Categories(encoder.categories),
        };
        RawColumn::new(&attribute.name, source_index, Cells::Typed(values))
    }
}
