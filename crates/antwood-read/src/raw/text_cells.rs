//! A column of text that has no type yet.

use std::borrow::Cow;
use std::ops::Range;

use antwood_core::text::format::format_value;
use antwood_core::{Categories, Result, Values};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::limits;

/// The cell at `row` as text, which is empty for a missing value.
pub(crate) fn format_cell(values: &Values, row: usize) -> Cow<'_, str> {
    match values {
        Values::Categories(categories) => categories.level(row).unwrap_or_default().into(),
        _ if values.is_missing(row) => "".into(),
        Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
            format_value(&values.kind(), cells[row]).into()
        }
    }
}

/// The cells of one column, concatenated in one buffer.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TextCells {
    buffer: String,
    end_offsets: Vec<u32>,
}

impl TextCells {
    pub fn with_capacity(row_count: usize, byte_count: usize) -> Self {
        Self { buffer: String::with_capacity(byte_count), end_offsets: Vec::with_capacity(row_count) }
    }

    pub fn from_values(values: &Values) -> Self {
        let mut text = Self::default();
        (0..values.rows()).for_each(|row| text.push(&format_cell(values, row)));
        text
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.buffer.push_str(cell);
        self.end_offsets.push(self.buffer.len() as u32);
    }

    /// Appends one cell for each of the `spans` of `source`.
    pub fn extend_from_spans(
        &mut self,
        source: &str,
        spans: impl Iterator<Item = [u32; 2]> + Clone,
        scratch: &mut Vec<u8>,
    ) {
        const BLOCK_BYTES: usize = 16;
        let (base_offset, mut byte_count) = (self.buffer.len() as u32, 0);
        self.end_offsets.extend(spans.clone().map(|[start, end]| {
            byte_count += end - start;
            base_offset + byte_count
        }));
        scratch.resize(scratch.len().max(byte_count as usize + BLOCK_BYTES), 0);
        let (source, output, mut offset) = (source.as_bytes(), &mut scratch[..], 0);
        for [start, end] in spans {
            let (start, length) = (start as usize, (end - start) as usize);
            // A copy of constant length needs no `memcpy` call, and the next cell overwrites the excess.
            match source.get(start..start + BLOCK_BYTES).filter(|_| length <= BLOCK_BYTES) {
                Some(block) => output[offset..offset + BLOCK_BYTES].copy_from_slice(block),
                None => copy_long_cell(&mut output[offset..offset + length], &source[start..]),
            }
            offset += length;
        }
        let text = simdutf8::basic::from_utf8(&output[..offset]).expect("spans are on character boundaries");
        self.buffer.push_str(text);
    }

    pub fn push_empty_cells(&mut self, cell_count: usize) {
        self.end_offsets.resize(self.end_offsets.len() + cell_count, self.buffer.len() as u32);
    }

    pub fn append(&mut self, other: &Self) -> Result<()> {
        limits::check_column_text_size(self.buffer.len() + other.buffer.len())?;
        let base_offset = self.buffer.len() as u32;
        self.buffer.push_str(&other.buffer);
        self.end_offsets.extend(other.end_offsets.iter().map(|end| base_offset + end));
        Ok(())
    }

    #[inline]
    fn get_span(&self, row: usize) -> [u32; 2] {
        [row.checked_sub(1).map_or(0, |previous| self.end_offsets[previous]), self.end_offsets[row]]
    }

    pub fn get(&self, row: usize) -> &str {
        let [start, end] = self.get_span(row);
        &self.buffer[start as usize..end as usize]
    }

    /// Whether every offset is valid, which deserialization does not guarantee.
    pub fn is_valid(&self) -> bool {
        self.end_offsets.is_sorted()
            && self.end_offsets.iter().all(|&end| self.buffer.is_char_boundary(end as usize))
    }

    /// The cells at `rows`, in that order.
    pub fn take_rows(&self, rows: &[usize]) -> Self {
        let mut selected = Self::default();
        selected.extend_from_spans(&self.buffer, rows.iter().map(|&row| self.get_span(row)), &mut Vec::new());
        selected
    }

    /// All the cells, without separators.
    pub fn buffer(&self) -> &str {
        &self.buffer
    }

    pub fn row_count(&self) -> usize {
        self.end_offsets.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.iter_spans().map(|span| &self.buffer[span])
    }

    /// The range of each cell in the [buffer](Self::buffer).
    pub fn iter_spans(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        self.end_offsets.iter().map(move |&end| std::mem::replace(&mut start, end as usize)..end as usize)
    }

    /// The cells verbatim, dictionary-encoded. An empty cell is missing.
    pub fn to_categories(&self) -> Categories {
        self.to_bounded_categories(usize::MAX).unwrap_or_default()
    }

    /// Like [`to_categories`](Self::to_categories), but `None` if there are more than `max_levels` levels.
    pub fn to_bounded_categories(&self, max_levels: usize) -> Option<Categories> {
        const MAX_CACHE_BITS: u32 = 10;
        let (mut levels, mut code_by_level) = (Vec::new(), HashMap::default());
        code_by_level.insert("", Categories::MISSING);
        // Most cells are short and repeat a recent one, which a direct-mapped cache finds faster than the
        // map.
        let cache_bits = MAX_CACHE_BITS.min(self.row_count().max(2).ilog2());
        let mut cache = vec![(u128::MAX, 0); 1 << cache_bits];
        let mut codes = vec![0; self.row_count()];
        for (code, span) in codes.iter_mut().zip(self.iter_spans()) {
            let key = pack_short_key(&self.buffer.as_bytes()[span.start..], span.len());
            let hash =
                key.map_or(0, |key| (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let slot = &mut cache[(hash >> (u64::BITS - cache_bits)) as usize];
            if key == Some(slot.0) {
                *code = slot.1;
                continue;
            }
            *code = *code_by_level.entry(&self.buffer[span.clone()]).or_insert_with(|| {
                levels.push(self.buffer[span].to_owned());
                levels.len() as u32 - 1
            });
            *slot = key.map_or(*slot, |key| (key, *code));
            if levels.len() > max_levels {
                return None;
            }
        }
        Some(Categories { levels, codes, ..Categories::default() })
    }
}

/// Not inlined, or the compiler would merge it with the copy of constant length.
#[inline(never)]
fn copy_long_cell(destination: &mut [u8], source: &[u8]) {
    destination.copy_from_slice(&source[..destination.len()]);
}

/// Packs the first `length` of `bytes`, and `length` itself, into one integer if they fit. That is much
/// faster to look up than a string.
#[inline]
fn pack_short_key(bytes: &[u8], length: usize) -> Option<u128> {
    const MASKS: [u128; 16] = {
        let (mut masks, mut length) = ([0; 16], 1);
        while length < 16 {
            masks[length] = masks[length - 1] << 8 | 0xff;
            length += 1;
        }
        masks
    };
    Some(u128::from_le_bytes(*bytes.first_chunk()?) & MASKS.get(length)? | (length as u128) << 120)
}
