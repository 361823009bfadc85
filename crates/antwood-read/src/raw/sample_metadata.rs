//! How a sample relates to the table that it was drawn from.

/// A partition index, and a row index within that partition.
pub(crate) type RowPosition = (u32, u64);

/// The origin of the rows of a sample.
pub(crate) struct SampleMetadata {
    /// The number of rows in the whole table.
    pub source_row_count: usize,
    /// The position of each sampled row in the whole table.
    pub positions: Vec<RowPosition>,
    pub inclusion_probabilities: Vec<f64>,
}
