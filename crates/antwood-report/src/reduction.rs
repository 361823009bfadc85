//! The report of a rough-set attribute reduction.

use antwood_core::text::format::{format_count, format_significant};
use antwood_learn::{ClassSizes, Reduction, RowLists};

use crate::document::{Block, Document, Table, build_row};

const MAX_LISTED_REDUCTS: usize = 10;

/// The core, reducts, approximations and thresholds of `reduction`.
///
/// A truncated list of reducts refers to `json_option`, the front end's spelling of its option for JSON
/// output. That is no library option, so an `OptionSyntax` cannot format it.
pub fn build_reduction_document(reduction: &Reduction, json_option: &str) -> Document<'static> {
    let mut document = Document::new(format!(
        "{}: a reduct keeps {} of {}",
        reduction.target,
        reduction.reduct.len(),
        format_count(reduction.columns.len(), "column")
    ));
    document.push(build_core_and_reducts(reduction));
    add_approximations(&mut document, reduction);
    document.extend(build_reduct_list(reduction, json_option));
    document.extend(build_threshold_table(reduction));
    if let Some(row_lists) = &reduction.row_lists {
        add_row_lists(&mut document, &reduction.approximations, row_lists);
    }
    document
}

fn format_list(items: &[String]) -> String {
    if items.is_empty() { "(none)".to_owned() } else { items.join(", ") }
}

/// The core, then each method's reduct, with the selected method first.
fn build_core_and_reducts(reduction: &Reduction) -> Block<'static> {
    let mut reducts = [("cebarknc", &reduction.cebarknc), ("cebarkcc", &reduction.cebarkcc)];
    reducts.sort_by_key(|&(method, _)| method != reduction.method);
    let mut lines = vec![format!("core              {}", format_list(&reduction.core))];
    lines.extend(reducts.map(|(method, reduct)| format!("reduct, {method}  {}", format_list(reduct))));
    Block::Preformatted(lines)
}

fn add_approximations(document: &mut Document, reduction: &Reduction) {
    document.push_paragraph(format!(
        "The columns form {} and decide the class of {} of {} rows (the positive region): dependency {}.",
        format_count(reduction.blocks, "block"),
        format_significant(reduction.positive_region),
        format_significant(reduction.rows),
        // Rounded down, so that only a consistent table shows 1.
        (reduction.dependency * 1e4).floor() / 1e4,
    ));
    let format_row = |ClassSizes { class, rows, lower, upper, boundary }: &ClassSizes| {
        build_row([class], [rows, lower, upper, boundary].map(|&size| format_significant(size)))
    };
    let header = ["class", "rows", "lower (certainly)", "upper (possibly)", "boundary"];
    document.push(
        Table::new(header, reduction.approximations.iter().map(format_row)).with_numeric_columns_from(1),
    );
}

fn build_reduct_list(reduction: &Reduction, json_option: &str) -> Option<Block<'static>> {
    let reducts = &reduction.all_reducts;
    let reduct_count = format_count(reducts.len(), "reduct");
    let introduction = match reducts.len() {
        0 => return None,
        _ if !reduction.all_reducts_complete => {
            format!("{reduct_count} found before the limit, of those that keep the positive region:")
        }
        1 => "The only reduct that keeps the positive region:".to_owned(),
        _ => format!("All {reduct_count} that keep the positive region:"),
    };
    let mut items: Vec<_> =
        reducts.iter().take(MAX_LISTED_REDUCTS).map(|reduct| format_list(reduct)).collect();
    if reducts.len() > MAX_LISTED_REDUCTS {
        items.push(format!("… and {} more, which {json_option} lists", reducts.len() - MAX_LISTED_REDUCTS));
    }
    Some(Block::List { introduction, items })
}

fn build_threshold_table(reduction: &Reduction) -> Option<Table> {
    let rows = reduction.cuts.iter().map(|column| vec![column.column.clone(), format_list(&column.cuts)]);
    (!reduction.cuts.is_empty()).then(|| Table::new(["numeric column", "thresholds"], rows))
}

fn add_row_lists(document: &mut Document, approximations: &[ClassSizes], row_lists: &RowLists) {
    let RowLists { blocks, positive_region, lower, upper, boundary, .. } = row_lists;
    document.push(Block::List {
        introduction: "Blocks, with rows counted from 1:".to_owned(),
        items: blocks.iter().map(|block| format_row_set(block)).collect(),
    });
    document.push(Block::Preformatted(vec![format!("positive region  {}", format_row_set(positive_region))]));
    for (class_index, sizes) in approximations.iter().enumerate() {
        let items = [("lower", lower), ("upper", upper), ("boundary", boundary)]
            .map(|(name, row_sets)| format!("{name:10}{}", format_row_set(&row_sets[class_index])));
        document.push(Block::List { introduction: sizes.class.clone(), items: items.into() });
    }
}

fn format_row_set(row_numbers: &[usize]) -> String {
    format!("{{{}}}", row_numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", "))
}
