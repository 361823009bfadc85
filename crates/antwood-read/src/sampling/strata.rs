//! What determines a row's inclusion probability: its class, and its weight times its count.

use antwood_core::text::matching::missing_tokens::is_missing_token_in_numeric_column;
use antwood_core::text::matching::trim_spaces;
use antwood_core::{Categories, Result, Values};
use foldhash::HashMap;

use crate::declarations::collect_declarations;
use crate::infer::{ColumnFormat, ColumnPurpose, ExpectedColumn, TypeInferrer};
use crate::raw::{Cells, RawTable, format_cell};
use crate::{ReadOptions, Roles};

/// A target with more distinct tokens than this is not stratified.
pub(super) const MAX_CLASSES: usize = 1000;

/// The columns of the classes and the weights.
pub(crate) struct StratumColumns<'a> {
    pub target_index: Option<usize>,
    /// The weight and count columns, whose product is a row's weight in the sample.
    pub weights: Vec<ExpectedColumn<'a>>,
}

impl StratumColumns<'_> {
    pub fn find(raw: &RawTable, options: &ReadOptions, roles: &Roles) -> Result<Self> {
        let find_column = |name: Option<&str>| name.map(|name| raw.find_column(name)).transpose();
        let mut declarations = collect_declarations(raw, options, true)?;
        let target_index = find_column(roles.target)?;
        let ignored_indices =
            roles.ignore.iter().map(|name| raw.find_column(name)).collect::<Result<Vec<_>>>()?;
        let file_weight_index = raw.weight_index.filter(|index| !ignored_indices.contains(index));
        // A column with two roles is reported when the sample is typed.
        let mut weight_indices: Vec<usize> = find_column(roles.weight)?
            .or(file_weight_index)
            .into_iter()
            .chain(find_column(roles.count)?)
            .collect();
        weight_indices.retain(|&index| target_index != Some(index));
        weight_indices.dedup();
        let expect_weights = |index: usize| ExpectedColumn {
            name: "",
            index,
            purpose: ColumnPurpose::Weight,
            declaration: std::mem::take(&mut declarations[index]),
        };
        Ok(Self { target_index, weights: weight_indices.into_iter().map(expect_weights).collect() })
    }
}

/// The class and the weight of each row of a batch.
pub(crate) struct RowStrata {
    pub row_count: usize,
    pub target_index: Option<usize>,
    /// The tokens of the target, unless there are more than [`MAX_CLASSES`].
    pub classes: Option<Categories>,
    /// Whether each row's target is a missing token. It may still turn out to be a class, such as `None`.
    pub is_target_missing: Vec<bool>,
    weights: Option<Vec<f64>>,
}

impl RowStrata {
    pub fn new(batch: &RawTable, target_index: Option<usize>, weight_columns: Vec<Values>) -> Self {
        let (row_count, target_cells) =
            (batch.row_count, target_index.map(|index| &batch.columns[index].cells));
        let classes = target_cells.and_then(encode_classes);
        let mut weights: Option<Vec<f64>> = None;
        for values in weight_columns {
            let Values::Numbers(factors) = values else { continue };
            let products = weights.get_or_insert_with(|| vec![1.0; row_count]);
            products.iter_mut().zip(factors).for_each(|(product, factor)| *product *= factor);
        }
        let is_missing_token = |cell: &str| {
            !cell.ends_with(|last: char| last.is_ascii_digit())
                && is_missing_token_in_numeric_column(trim_spaces(cell))
        };
        let is_target_missing = match (&classes, target_cells) {
            (Some(Categories { levels, codes, .. }), _) => {
                let is_level_missing: Vec<bool> =
                    levels.iter().map(|level| is_missing_token(level)).collect();
                codes
                    .iter()
                    .map(|&code| is_level_missing.get(code as usize).is_none_or(|&is_missing| is_missing))
                    .collect()
            }
            (_, Some(Cells::Text(text))) => text.iter().map(is_missing_token).collect(),
            (_, Some(Cells::Typed(values))) => (0..row_count).map(|row| values.is_missing(row)).collect(),
            _ => vec![false; row_count],
        };
        Self { row_count, target_index, classes, is_target_missing, weights }
    }

    /// The strata of the table of a frame. Normalizes its column names.
    pub fn from_frame(raw: &mut RawTable, options: &ReadOptions, roles: &Roles) -> Result<Self> {
        raw.normalize_names();
        let StratumColumns { target_index, weights } = StratumColumns::find(raw, options, roles)?;
        let parse_weights = |column: ExpectedColumn| {
            column
                .parse(&TypeInferrer::new(raw, options), raw, &ColumnFormat::default())
                .map(|typed| typed.values)
        };
        Ok(Self::new(raw, target_index, weights.into_iter().map(parse_weights).collect::<Result<_>>()?))
    }

    /// The weight of `row`, unless it is missing, negative or infinite.
    #[inline]
    pub fn get_weight(&self, row: usize) -> Option<f64> {
        let weight = self.weights.as_ref().map_or(1.0, |weights| weights[row]);
        (0.0..f64::INFINITY).contains(&weight).then_some(weight)
    }

    /// The names of the classes. The last is empty, for the rows without a class.
    pub fn iter_class_names(&self) -> impl Iterator<Item = &str> {
        self.classes.iter().flat_map(|classes| &classes.levels).map(String::as_str).chain([""])
    }

    /// The index of the class of `row` among the [names](Self::iter_class_names).
    #[inline]
    pub fn get_class(&self, row: usize) -> usize {
        self.classes.as_ref().map_or(0, |classes| classes.levels.len().min(classes.codes[row] as usize))
    }
}

fn encode_classes(cells: &Cells) -> Option<Categories> {
    match cells {
        Cells::Text(text) => text.to_bounded_categories(MAX_CLASSES),
        Cells::Typed(Values::Categories(categories)) => Some(categories.clone()),
        Cells::Typed(values @ (Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells))) => {
            let (mut classes, mut code_by_bits) = (Categories::default(), HashMap::default());
            for (row, cell) in cells.iter().enumerate() {
                let add_level = || {
                    classes.levels.push(format_cell(values, row).into_owned());
                    classes.levels.len() as u32 - 1
                };
                let code = if cell.is_nan() {
                    Categories::MISSING
                } else {
                    *code_by_bits.entry(cell.to_bits()).or_insert_with(add_level)
                };
                classes.codes.push(code);
                if classes.levels.len() > MAX_CLASSES {
                    return None;
                }
            }
            Some(classes)
        }
        Cells::Unsupported | Cells::Invalid(_) => None,
    }
}
