//! The interface of every format's reader.

use antwood_core::Result;

use crate::raw::RawTable;
use crate::source::ReadContext;

pub(crate) type Batches<'a> = Box<dyn Iterator<Item = Result<RawTable>> + 'a>;

/// A table whose columns are known, and whose rows can be read any number of times.
pub(crate) trait Format: Send + Sync {
    /// The columns, and the warnings about them. Only an in-memory format includes the rows.
    fn get_schema(&self) -> &RawTable;

    /// Reads the columns at the ascending `column_indices`, in at least one batch. The batch boundaries
    /// depend only on the table and `context`.
    fn read_batches<'a>(
        &'a self,
        context: &'a ReadContext,
        column_indices: &'a [usize],
    ) -> Result<Batches<'a>>;

    /// Whether a numeric column is returned as text in a batch that has an integer too large for an `f64`.
    fn has_text_fallback(&self, _column_index: usize) -> bool {
        false
    }

    /// Reads and concatenates all batches.
    fn read_all(&self, context: &ReadContext) -> Result<RawTable> {
        let column_indices = self.get_schema().list_column_indices();
        let mut batches = self.read_batches(context, &column_indices)?;
        let mut table = batches.next().expect("there is at least one batch")?;
        batches.try_for_each(|batch| table.append(batch?))?;
        table.prepend_warnings(self.get_schema().warnings.clone());
        Ok(table)
    }
}

/// A table in memory.
impl Format for RawTable {
    fn get_schema(&self) -> &RawTable {
        self
    }

    fn read_batches<'a>(
        &'a self,
        context: &'a ReadContext,
        column_indices: &'a [usize],
    ) -> Result<Batches<'a>> {
        let batch_rows = context.compute_batch_rows(self.columns.len());
        Ok(Box::new((0..self.row_count.max(1)).step_by(batch_rows).map(move |start| {
            Ok(self
                .take_batch(column_indices, &Vec::from_iter(start..self.row_count.min(start + batch_rows))))
        })))
    }

    fn read_all(&self, _: &ReadContext) -> Result<RawTable> {
        Ok(self.clone())
    }
}
