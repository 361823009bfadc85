//! Converting Arrow arrays to cells.

use antwood_core::{Categories, Result, Values};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_cast::cast;
use arrow_schema::{ArrowError, DataType, Field, TimeUnit};

use crate::limits;
use crate::parse::number::MAX_EXACT_INTEGER;
use crate::raw::levels::LevelEncoder;
use crate::raw::{Cells, TextCells};

/// Accumulates one column's cells from record batches.
pub(super) enum ColumnBuilder {
    Numbers(Vec<f64>),
    Dates(Vec<f64>),
    Times(Vec<f64>),
    /// Also for decimals and for integers that an `f64` cannot represent, which then follow the rules for
    /// text.
    Text(TextCells),
    /// `code_by_key` translates the keys of `last_dictionary`, which many batches share.
    Categorical {
        encoder: LevelEncoder,
        last_dictionary: Option<ArrayRef>,
        code_by_key: Vec<u32>,
    },
}

impl ColumnBuilder {
    /// `None` if the type of `field` is unsupported.
    pub fn new(field: &Field) -> Option<Self> {
        use DataType::*;
        Some(match field.data_type() {
            Date32 | Date64 | Timestamp(..) => Self::Dates(Vec::new()),
            Time32(_) | Time64(_) => Self::Times(Vec::new()),
            Null | Duration(_) => Self::Numbers(Vec::new()),
            data_type if data_type.is_integer() || data_type.is_floating() => Self::Numbers(Vec::new()),
            Dictionary(_, data_type) if !data_type.is_nested() => {
                let mut encoder = LevelEncoder::default();
                encoder.categories.ordered = field.dict_is_ordered() == Some(true);
                Self::Categorical { encoder, last_dictionary: None, code_by_key: Vec::new() }
            }
            Boolean | Utf8 | LargeUtf8 | Utf8View => Self::Text(TextCells::default()),
            data_type if data_type.is_numeric() => Self::Text(TextCells::default()),
            _ => return None,
        })
    }

    pub fn extend(&mut self, array: &ArrayRef) -> Result<(), ArrowError> {
        match self {
            Self::Numbers(cells) | Self::Dates(cells) | Self::Times(cells) => {
                let numbers = to_numbers(array)?;
                if array.data_type().is_integer()
                    && numbers.iter().any(|value| value.abs() >= MAX_EXACT_INTEGER)
                {
                    *self = Self::Text(TextCells::from_values(&Values::Numbers(std::mem::take(cells))));
                    return self.extend(array);
                }
                cells.extend(numbers);
            }
            Self::Text(cells) => {
                for cell in cast(array, &DataType::LargeUtf8)?.as_string::<i64>() {
                    cells.push(cell.unwrap_or_default());
                }
            }
            Self::Categorical { encoder, last_dictionary, code_by_key } => {
                let dictionary = array.as_any_dictionary();
                let labels = dictionary.values();
                if !last_dictionary.as_ref().is_some_and(|last| last.to_data().ptr_eq(&labels.to_data())) {
                    let encode_label = |label: Option<&str>| {
                        label.map_or(Categories::MISSING, |label| encoder.encode_level(label))
                    };
                    *code_by_key = cast(labels, &DataType::LargeUtf8)?
                        .as_string::<i64>()
                        .iter()
                        .map(encode_label)
                        .collect();
                    *last_dictionary = Some(labels.clone());
                }
                let keys = cast(dictionary.keys(), &DataType::Int64)?;
                let get_code = |key: Option<i64>| key.and_then(|key| code_by_key.get(key as usize)).copied();
                let keys = keys.as_primitive::<Int64Type>().iter();
                encoder.categories.codes.extend(keys.map(|key| get_code(key).unwrap_or(Categories::MISSING)));
            }
        }
        Ok(())
    }

    /// Checks the text size and the last `new_row_count` cells against the limits, and returns the size in
    /// bytes.
    pub fn check_text_size(&self, new_row_count: usize) -> Result<usize> {
        let Self::Text(cells) = self else { return Ok(0) };
        limits::check_column_text_size(cells.buffer().len())?;
        (cells.row_count().saturating_sub(new_row_count)..cells.row_count())
            .try_for_each(|row| limits::check_cell_size(cells.get(row)))?;
        Ok(cells.buffer().len())
    }

    pub fn into_cells(self) -> Cells {
        match self {
            Self::Numbers(cells) => Cells::Typed(Values::Numbers(cells)),
            Self::Dates(cells) => Cells::Typed(Values::Dates(cells)),
            Self::Times(cells) => Cells::Typed(Values::Times(cells)),
            Self::Text(cells) => Cells::Text(cells),
            Self::Categorical { encoder, .. } => Cells::Typed(Values::Categories(encoder.categories)),
        }
    }
}

/// Numbers unchanged, and dates, times and durations in seconds.
fn to_numbers(array: &ArrayRef) -> Result<Vec<f64>, ArrowError> {
    use DataType::*;
    let (seconds_per_tick, ticks_per_second) = match array.data_type() {
        Date32 => (86_400.0, 1),
        Date64 => (1.0, 1_000),
        Timestamp(unit, _) | Time32(unit) | Time64(unit) | Duration(unit) => match unit {
            TimeUnit::Second => (1.0, 1),
            TimeUnit::Millisecond => (1.0, 1_000),
            TimeUnit::Microsecond => (1.0, 1_000_000),
            TimeUnit::Nanosecond => (1.0, 1_000_000_000),
        },
        _ => {
            let numbers = cast(array, &Float64)?;
            return Ok(numbers
                .as_primitive::<Float64Type>()
                .iter()
                .map(|cell| cell.unwrap_or(f64::NAN))
                .collect());
        }
    };
    let ticks = match array.data_type() {
        Date32 | Time32(_) => cast(&cast(array, &Int32)?, &Int64)?,
        _ => cast(array, &Int64)?,
    };
    // Seconds and their fraction are converted separately, since an `f64` cannot represent a current
    // timestamp in nanoseconds.
    let to_seconds = |ticks: i64| {
        let fraction = ticks.rem_euclid(ticks_per_second) as f64 / ticks_per_second as f64;
        ticks.div_euclid(ticks_per_second) as f64 * seconds_per_tick + fraction
    };
    Ok(ticks.as_primitive::<Int64Type>().iter().map(|cell| cell.map_or(f64::NAN, to_seconds)).collect())
}
