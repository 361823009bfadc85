//! Interactive prediction, which prompts only for the values that the prediction depends on.

use antwood_core::explain::{ModelRows, PartialRow};
use antwood_core::text::boolean::parse_boolean;
use antwood_core::text::format::{escape_control_characters, quote_text};
use antwood_read::InferenceBatch;
use antwood_render::explanation::explain_row;

use crate::unseen_values::UnseenValueCounts;
use crate::{
    Cell, Column, ColumnKind, ColumnSpec, DateOrder, DecimalMark, Error, Explanation, Frame, Model,
    ReadOptions, Result, Values,
};

/// The maximum number of categories that a question lists.
const MAX_LISTED_LEVELS: usize = 12;

/// A prompt for one value.
#[derive(Clone, Debug)]
pub struct Question<'a> {
    /// The column that the value is for.
    pub column: &'a ColumnSpec,
    /// The prompt, such as "job (fixed, freelance)?".
    pub text: String,
    /// One-line warnings to show before the prompt, such as why the last answer was rejected.
    pub remarks: Vec<String>,
}

/// Calls `get_answer` with questions until `model` can predict, and explains the prediction.
///
/// An answer is parsed as a cell of a file is, so a blank one is a missing value. The question is repeated
/// if its answer cannot be parsed, or is an unseen category; giving the same category again confirms it.
/// A column that held only 0 and 1 also takes no and yes.
/// `get_answer` returns `None` at the end of its input, which is an error.
pub fn ask(
    model: &Model,
    read_options: &ReadOptions,
    mut get_answer: impl FnMut(Question) -> Result<Option<String>>,
) -> Result<Explanation> {
    let mut row = PartialRow(vec![None; model.columns().len()]);
    let (mut pending_notes, mut unconfirmed_level) = (Vec::new(), None);
    while let Some(column_index) = row.find_next_required_column(model)? {
        let column = &model.columns()[column_index];
        let question =
            Question { column, text: format_prompt(column), remarks: std::mem::take(&mut pending_notes) };
        let Some(answer) = get_answer(question)? else {
            let name = quote_text(&column.name);
            return Err(Error::data(format!(
                "the answers ended before one for {name}; give a blank line if it is missing"
            )));
        };
        match (parse_answer(&answer, column, read_options), &column.kind) {
            (Err(_), _) => pending_notes.push(describe_parse_error(&answer, column, read_options)),
            (Ok((Cell::Text(level), _)), ColumnKind::Category { levels, .. })
                if !levels.contains(&level) && unconfirmed_level.as_ref() != Some(&level) =>
            {
                let quoted_level = quote_text(&level);
                pending_notes.push(format!(
                    "{quoted_level} was absent or rare in training; correct it, or repeat it to use it"
                ));
                unconfirmed_level = Some(level);
            }
            (Ok((cell, notes)), _) => {
                row.0[column_index] = Some(cell);
                (pending_notes, unconfirmed_level) = (notes, None);
            }
        }
    }
    // A column that was not asked for does not count as having a missing value.
    let table = row.to_table(model)?;
    let answered_columns =
        model.columns().iter().zip(&row.0).filter(|(_, cell)| cell.is_some()).map(|(column, _)| column);
    let unseen_counts = UnseenValueCounts::new(answered_columns, &table, model.predict(&table)?.unseen())?;
    Ok(Explanation { notes: [pending_notes, unseen_counts.to_notes()].concat(), ..explain_row(model, &row)? })
}

fn format_prompt(column: &ColumnSpec) -> String {
    let hint = match &column.kind {
        ColumnKind::Category { levels, .. } if levels.is_empty() => "a category".to_owned(),
        ColumnKind::Category { levels, .. } => {
            let listed_levels =
                levels.iter().take(MAX_LISTED_LEVELS).map(|level| escape_control_characters(level));
            let ellipsis = (levels.len() > MAX_LISTED_LEVELS).then(|| "…".to_owned());
            listed_levels.chain(ellipsis).collect::<Vec<_>>().join(", ")
        }
        ColumnKind::Number if column.is_binary => "no, yes".to_owned(),
        ColumnKind::Number => "a number".to_owned(),
        ColumnKind::Date => "a date".to_owned(),
        ColumnKind::Time => "a time".to_owned(),
    };
    format!("{} ({hint})?", escape_control_characters(&column.name))
}

/// The value of `answer` in `column`, and the reader's warnings.
fn parse_answer(
    answer: &str,
    column: &ColumnSpec,
    read_options: &ReadOptions,
) -> Result<(Cell, Vec<String>)> {
    let is_declared_missing = column.gap_spellings.iter().any(|token| token == answer.trim());
    if column.is_binary
        && !is_declared_missing
        && let Some(is_yes) = parse_boolean(answer.trim())
    {
        return Ok((Cell::Number(is_yes.into()), Vec::new()));
    }
    let Values::Categories(cells) = Column::categories("", [answer]).values else { unreachable!() };
    let (mut frame, specs) = (Frame::new("the answer", 1), std::slice::from_ref(column));
    frame.push_text(&column.name, cells)?;
    let InferenceBatch { table, notes, .. } = frame.read_new_data(read_options, specs)?;
    Ok((ModelRows::new(specs, &table)?.get_cell(0, 0), notes))
}

/// Why `answer` cannot be parsed. The reader's own error suggests options, which do not help at a prompt.
fn describe_parse_error(answer: &str, column: &ColumnSpec, read_options: &ReadOptions) -> String {
    let unambiguous_options = ReadOptions {
        decimal: read_options.decimal.or(Some(DecimalMark::Point)),
        date_order: read_options.date_order.or(Some(DateOrder::DayFirst)),
        ..read_options.clone()
    };
    let is_ambiguous = parse_answer(answer, column, &unambiguous_options).is_ok();
    let problem = if is_ambiguous { "could mean two things" } else { "cannot be read" };
    let expected = match column.kind {
        ColumnKind::Number if column.is_binary => "yes or no",
        ColumnKind::Number if read_options.decimal == Some(DecimalMark::Comma) => "a number such as 1234,5",
        ColumnKind::Number => "a number such as 1234.5",
        ColumnKind::Date => "a date such as 2024-03-31",
        ColumnKind::Time => "a time such as 14:30",
        ColumnKind::Category { .. } => "a category",
    };
    format!("{} {problem}; type {expected}, or nothing if it is missing", quote_text(answer))
}
