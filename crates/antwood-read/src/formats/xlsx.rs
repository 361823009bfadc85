//! Excel workbooks. A sheet becomes rows of text, so it follows the same rules as delimited text.

use std::fmt::Display;
use std::io::{self, BufReader, Read};

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::table::format_cell_location;
use antwood_core::text::format::{self, quote_text};
use antwood_core::{ColumnKind, Error, Result, message};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use crate::layout::{ChunkBuilder, ChunkStitcher, Preview, Row, RowReader, TotalsCandidate};
use crate::parse::datetime;
use crate::raw::{Cells, RawColumn, RawTable};
use crate::source::{Input, ReadContext};
use crate::{DecimalMark, limits};

const FORMAT_NAME: &str = "an .xlsx workbook";

type Workbook = Xlsx<BufReader<Input>>;

pub(super) fn read_workbook(input: Input, context: &ReadContext) -> Result<RawTable> {
    context.reject_options("a workbook", &["encoding", "separator"])?;
    context.catch_decoder_panic(FORMAT_NAME, || {
        check_decompressed_size(&input, context)?;
        let mut workbook = Xlsx::new(BufReader::new(input.clone()))
            .map_err(|cause| context.create_decode_error(FORMAT_NAME, cause))?;
        match &context.options.sheet {
            Some(selector) => {
                let name = find_sheet(&workbook.sheet_names(), selector)
                    .map_err(|error| error.at(context.source))?;
                read_sheet(&mut workbook, &name, context)
            }
            None => read_best_sheet(&mut workbook, context),
        }
    })
}

/// Decompresses every entry and discards it, since the sizes that an archive declares can be false.
fn check_decompressed_size(input: &Input, context: &ReadContext) -> Result<()> {
    let convert_error = |cause: &dyn Display| context.create_decode_error(FORMAT_NAME, cause);
    let mut archive =
        zip::ZipArchive::new(BufReader::new(input.clone())).map_err(|cause| convert_error(&cause))?;
    let mut total_bytes = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|cause| convert_error(&cause))?;
        let size = io::copy(&mut entry.take(context.limit.max_bytes as u64 + 1), &mut io::sink());
        total_bytes += size.map_err(|cause| convert_error(&cause))? as usize;
        context.check_decoded_bytes(total_bytes)?;
    }
    Ok(())
}

fn find_sheet(names: &[String], selector: &str) -> Result<String> {
    let name_match = names.iter().find(|name| name.trim().to_lowercase() == selector.trim().to_lowercase());
    let find_by_number = || names.get(selector.parse::<usize>().ok()?.checked_sub(1)?);
    name_match.or_else(find_by_number).cloned().ok_or_else(|| {
        let names: Vec<String> = names.iter().map(|name| quote_text(name)).collect();
        Error::data(message!(
            "there is no sheet ",
            quote_text(selector),
            "; ",
            option("sheet"),
            " takes ",
            names.join(", ")
        ))
    })
}

/// The first visible sheet that has the expected columns, or else the largest.
fn read_best_sheet(workbook: &mut Workbook, context: &ReadContext) -> Result<RawTable> {
    let sheets = workbook.sheets_metadata().iter();
    let visible_sheets =
        sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible_sheets.map(|sheet| sheet.name.clone()).collect();
    let rank_sheet = |table: &RawTable| {
        let matched_name_count =
            context.expected_names.iter().filter(|name| table.find_column(name).is_ok()).count();
        (matched_name_count, table.row_count * table.columns.len())
    };
    let mut best: Option<(RawTable, &String)> = None;
    for name in &names {
        let Some(table) = read_non_empty_sheet(workbook, name, context)? else { continue };
        let (matched_name_count, cell_count) = rank_sheet(&table);
        if best.as_ref().is_none_or(|(best, _)| (matched_name_count, cell_count) > rank_sheet(best)) {
            best = Some((table, name));
        }
        if matched_name_count > 0 && matched_name_count == context.expected_names.len() && cell_count > 0 {
            break;
        }
    }
    let (mut table, name) =
        best.ok_or_else(|| Error::data("no visible sheet holds anything").at(context.source))?;
    if names.len() > 1 {
        let (name, sheet_count, mut warnings) = (quote_text(name), names.len(), Warnings::default());
        warnings.push(message!(
            "sheet {name} is read, of {sheet_count}; ",
            option("sheet"),
            " chooses another"
        ));
        table.prepend_warnings(warnings);
    }
    Ok(table)
}

fn read_sheet(workbook: &mut Workbook, name: &str, context: &ReadContext) -> Result<RawTable> {
    read_non_empty_sheet(workbook, name, context)?.ok_or_else(|| {
        Error::data(message!("sheet ", quote_text(name), " is empty; choose another with ", option("sheet")))
            .at(context.source)
    })
}

fn read_non_empty_sheet(
    workbook: &mut Workbook,
    name: &str,
    context: &ReadContext,
) -> Result<Option<RawTable>> {
    let mark = context.options.decimal.unwrap_or(DecimalMark::Point);
    let mut sheet = Sheet::default();
    let mut reader = workbook
        .worksheet_cells_reader(name)
        .map_err(|cause| context.create_decode_error(FORMAT_NAME, cause))?;
    let (mut text_bytes, mut unsaved_formulas) = (0, Vec::new());
    while let Some(cell) =
        reader.next_cell_with_formula().map_err(|cause| context.create_decode_error(FORMAT_NAME, cause))?
    {
        let (line, column) = (cell.pos.0.saturating_add(1), cell.pos.1 as usize);
        let add_location = |error: Error| error.at(context.format_line_location(line));
        if cell.value == DataRef::Empty && cell.formula.is_some() {
            unsaved_formulas.push((line, column));
        }
        let text = format_sheet_cell(&cell.value, mark);
        // One shared string can fill any number of cells, so the total is checked too.
        text_bytes += text.len();
        limits::check_cell_size(&text)
            .and_then(|()| limits::check_column_count(column + 1))
            .map_err(add_location)?;
        context.limit.check_bytes(text_bytes).map_err(add_location)?;
        if !text.is_empty() {
            if matches!(cell.value, DataRef::Float(value) if value.fract() != 0.0) {
                sheet.columns_with_fractions.insert(column);
            }
            sheet.width = sheet.width.max(column + 1);
            sheet.cells.push((line, column, text));
        }
    }
    // Descending, so that rows are popped from the end.
    sheet.cells.sort_by_key(|&(line, column, _)| std::cmp::Reverse((line, column)));
    sheet.cells.dedup_by_key(|&mut (line, column, _)| (line, column));
    let Some(&(last_line, ..)) = sheet.cells.first() else { return Ok(None) };
    context.check_decoded_cells(last_line as usize, sheet.width)?;

    let mut table = sheet.read_table(context)?;
    for column in &mut table.columns {
        column.decimal_mark = sheet.columns_with_fractions.contains(&column.source_index).then_some(mark);
    }
    for (line, source_index) in unsaved_formulas {
        if let Ok(index) = table.columns.binary_search_by_key(&source_index, |column| column.source_index)
            && let column @ RawColumn { cells: Cells::Text(_), .. } = &mut table.columns[index]
            && table.row_numbers.binary_search(&line).is_ok()
        {
            let location = format_cell_location(context.source, line as usize, true, &column.name);
            let message = "a formula has no saved result; open the workbook in a spreadsheet and save it";
            column.cells = Cells::Invalid(Error::data(message).at(location));
        }
    }
    Ok(Some(table))
}

fn format_sheet_cell(value: &DataRef, mark: DecimalMark) -> String {
    let format_decimal = |value: f64| match mark {
        DecimalMark::Point => format::format_number(value),
        DecimalMark::Comma => format::format_number(value).replace('.', ","),
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => format_decimal(*value),
        DataRef::Bool(value) => value.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTime(value) => format_datetime(value).unwrap_or_else(|| format_decimal(value.as_f64())),
        DataRef::Error(_) => "#N/A".to_owned(),
    }
}

/// A date or a time of day. A duration such as 36:00 is neither: it stays a number of days.
fn format_datetime(value: &ExcelDateTime) -> Option<String> {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    if value.is_duration() || !(0.0..DAYS_TO_YEAR_10000).contains(&value.as_f64()) {
        return None;
    }
    let (year, month, day, hour, minute, second, millisecond) = value.to_ymd_hms_milli();
    let seconds = f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + f64::from(second);
    let time = seconds + f64::from(millisecond) / 1000.0;
    Some(if value.as_f64() < 1.0 {
        format::format_value(&ColumnKind::Time, time)
    } else {
        format::format_value(
            &ColumnKind::Date,
            datetime::compute_day_start(year as i16, month as i8, day as i8)? + time,
        )
    })
}

#[derive(Default)]
struct Sheet {
    /// Line, column and text.
    cells: Vec<(u32, usize, String)>,
    width: usize,
    columns_with_fractions: foldhash::HashSet<usize>,
    last_line: u32,
}

impl Sheet {
    fn read_table(&mut self, context: &ReadContext) -> Result<RawTable> {
        let preview = Preview::read(self, context)?;
        let layout = preview.detect_layout(context)?;
        let mut builder = ChunkBuilder::new(&layout, &layout.schema.list_column_indices(), context);
        preview.rows.iter().try_for_each(|row| builder.push_row(row))?;
        let mut row = Row::default();
        while self.read_row(&mut row)? {
            builder.push_row(&row)?;
        }
        let is_totals_row = |mut candidate: TotalsCandidate, table: &RawTable| {
            candidate.add_batch(table);
            Ok(candidate.is_totals_row())
        };
        let mut batches = ChunkStitcher::new([Ok(builder.finish())].into_iter(), context, is_totals_row);
        let mut table = batches.next().expect("one chunk makes one batch")?;
        table.prepend_warnings(layout.schema.warnings);
        table.drop_padding_columns();
        Ok(table)
    }
}

impl RowReader<'_> for Sheet {
    fn read_row(&mut self, row: &mut Row) -> Result<bool> {
        let Some(&(line, ..)) = self.cells.last() else { return Ok(false) };
        (row.line, row.preceding_blank_line_count) = (line, line.saturating_sub(self.last_line + 1));
        self.last_line = line;
        row.cells.clear();
        for column in 0..self.width {
            let cell = self.cells.pop_if(|cell| (cell.0, cell.1) == (line, column));
            row.cells.push(cell.map(|(.., text)| text).unwrap_or_default().into());
        }
        Ok(true)
    }
}
