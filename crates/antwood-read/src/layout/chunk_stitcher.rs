//! Resolving what lies between chunks and after the last one: empty rows, and a totals row.

use antwood_core::diagnostics::option;
use antwood_core::text::format::format_count;
use antwood_core::{Result, message};

use super::{ParsedChunk, TotalsCandidate};
use crate::raw::{Cells, RawTable};
use crate::source::ReadContext;

/// Converts chunks to batches. It buffers one chunk until it knows whether rows follow. The last batch has
/// the warnings.
pub(crate) struct ChunkStitcher<'a, I, F> {
    chunks: I,
    context: &'a ReadContext<'a>,
    /// Tests a last row that has a totals label, given the batch that ends with it.
    is_totals_row: F,
    /// Its counts are cumulative over all chunks so far.
    buffered: Option<ParsedChunk>,
}

impl<'a, I, F> ChunkStitcher<'a, I, F>
where
    I: Iterator<Item = Result<ParsedChunk>>,
    F: Fn(TotalsCandidate, &RawTable) -> Result<bool>,
{
    pub fn new(chunks: I, context: &'a ReadContext, is_totals_row: F) -> Self {
        Self { chunks, context, is_totals_row, buffered: None }
    }

    fn read_batch(&mut self) -> Result<Option<RawTable>> {
        while let Some(mut chunk) = self.chunks.next().transpose()? {
            let Some(buffered) = &mut self.buffered else {
                self.buffered = Some(chunk);
                continue;
            };
            buffered.repeated_header_count += chunk.repeated_header_count;
            if chunk.table.row_count == 0 {
                buffered.pending_lines.append(&mut chunk.pending_lines);
                continue;
            }
            buffered.kept_empty_row_count += buffered.pending_lines.len() + chunk.kept_empty_row_count;
            self.context.check_decoded_cells(buffered.kept_empty_row_count, buffered.table.columns.len())?;
            let mut batch = std::mem::replace(&mut buffered.table, chunk.table);
            push_empty_rows(&mut batch, std::mem::replace(&mut buffered.pending_lines, chunk.pending_lines));
            buffered.totals_candidate = chunk.totals_candidate;
            if batch.row_count > 0 {
                return Ok(Some(batch));
            }
        }
        self.buffered.take().map(|chunk| self.finish_last_chunk(chunk)).transpose()
    }

    fn finish_last_chunk(&self, chunk: ParsedChunk) -> Result<RawTable> {
        let mut table = chunk.table;
        if let Some(candidate @ TotalsCandidate { line, .. }) = chunk.totals_candidate
            && (self.is_totals_row)(candidate, &table)?
        {
            table.retain_rows(&Vec::from_iter(0..table.row_count - 1));
            table
                .warnings
                .push(format!("line {line} holds totals, and is skipped; change its label to keep it"));
        }
        for (row_count, description) in [
            (chunk.repeated_header_count, message!("skipped for repeating the header")),
            (
                chunk.kept_empty_row_count,
                message!(
                    "without any value kept, so that the rows line up; ",
                    option("skip_line"),
                    " drops one"
                ),
            ),
            (chunk.pending_lines.len(), message!("without any value skipped below the table")),
        ] {
            table
                .warnings
                .extend((row_count > 0).then(|| message!(format_count(row_count, "row"), " ", description)));
        }
        Ok(table)
    }
}

impl<I, F> Iterator for ChunkStitcher<'_, I, F>
where
    I: Iterator<Item = Result<ParsedChunk>>,
    F: Fn(TotalsCandidate, &RawTable) -> Result<bool>,
{
    type Item = Result<RawTable>;

    fn next(&mut self) -> Option<Self::Item> {
        // After an error, the buffered chunk must not be treated as the last.
        self.read_batch().inspect_err(|_| self.buffered = None).transpose()
    }
}

fn push_empty_rows(table: &mut RawTable, line_numbers: Vec<u32>) {
    for column in &mut table.columns {
        if let Cells::Text(text) = &mut column.cells {
            text.push_empty_cells(line_numbers.len());
        }
    }
    table.row_count += line_numbers.len();
    table.row_numbers.extend(line_numbers);
}
