//! The fast path for delimited text: indexing the fields of many simple rows at once.
//!
//! A simple row follows a single line break, has the expected field count, and has quotes only around whole
//! fields that contain no quote or line break. Every other row is left to the general path of
//! [`Tokenizer`](super::tokenizer::Tokenizer).

use crate::limits::MAX_CELL_BYTES;

/// About this many fields stay in the CPU cache until they are copied to their columns.
const TARGET_FIELD_COUNT: usize = 4096;
const MIN_ROWS: usize = 32;

/// The fields of consecutive simple rows.
#[derive(Default)]
pub(super) struct FieldIndex<'a> {
    pub text: &'a str,
    /// The start and end offset of each field in `text`, in row-major order.
    pub spans: Vec<[u32; 2]>,
}

/// The fields of one row.
#[derive(Clone, Copy)]
pub(super) struct RowFields<'a> {
    pub text: &'a str,
    pub spans: &'a [[u32; 2]],
}

impl<'a> RowFields<'a> {
    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        self.spans.iter().map(move |&[start, end]| &self.text[start as usize..end as usize])
    }
}

impl<'a> FieldIndex<'a> {
    /// Indexes at most the first `max_rows` of `text`, stopping at one that `is_data_row` rejects. Returns
    /// the end offset of the last indexed row.
    pub fn scan_rows(
        &mut self,
        text: &'a str,
        separator: u8,
        width: usize,
        max_rows: usize,
        is_data_row: impl Fn(RowFields) -> bool,
    ) -> usize {
        let (bytes, mut end) = (text.as_bytes(), 0);
        let mut structural = StructuralCharacters { bytes, separator, next_block_offset: 0, mask: 0 };
        self.text = text;
        self.spans.clear();
        if !matches!(structural.next(), Some((0, b'\r' | b'\n'))) {
            return 0;
        }
        for _ in 0..max_rows.min((TARGET_FIELD_COUNT / width).max(MIN_ROWS)) {
            let first_span = self.spans.len();
            let is_crlf =
                bytes[end] == b'\r' && bytes.get(end + 1) == Some(&b'\n') && structural.next().is_some();
            let row_end = structural.scan_row(end + 1 + usize::from(is_crlf), width, &mut self.spans);
            match row_end {
                Some(row_end)
                    if row_end - end < MAX_CELL_BYTES
                        && is_data_row(RowFields { text, spans: &self.spans[first_span..] }) =>
                {
                    end = row_end
                }
                _ => {
                    self.spans.truncate(first_span);
                    break;
                }
            }
        }
        end
    }
}

/// The separators, line breaks and quotes of a text, each with its offset.
struct StructuralCharacters<'a> {
    bytes: &'a [u8],
    separator: u8,
    next_block_offset: usize,
    /// A bit for each one that remains in the current block of 64 bytes.
    mask: u64,
}

impl StructuralCharacters<'_> {
    #[inline(always)]
    fn next(&mut self) -> Option<(usize, u8)> {
        while self.mask == 0 {
            self.mask = compute_structural_mask(self.bytes.get(self.next_block_offset..)?, self.separator);
            self.next_block_offset += 64;
        }
        let offset = self.next_block_offset - 64 + self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        Some((offset, self.bytes[offset]))
    }

    /// Appends the spans of the row at offset `start`, and returns its end offset if it is simple.
    #[inline(always)]
    fn scan_row(&mut self, mut start: usize, width: usize, spans: &mut Vec<[u32; 2]>) -> Option<usize> {
        let first_span = spans.len();
        spans.resize(first_span + width, [0; 2]);
        for (column, span) in spans[first_span..].iter_mut().enumerate() {
            let (mut offset, mut byte) = self.next()?;
            *span = [start as u32, offset as u32];
            if byte == b'"' {
                let closing = self.find_closing_quote().filter(|_| offset == start)?;
                *span = [start as u32 + 1, closing as u32];
                (offset, byte) =
                    self.next().filter(|&(offset, byte)| offset == closing + 1 && byte != b'"')?;
            }
            if byte != self.separator {
                return (column + 1 == width).then_some(offset);
            }
            start = offset + 1;
        }
        None
    }

    #[inline(always)]
    fn find_closing_quote(&mut self) -> Option<usize> {
        loop {
            let (offset, byte) = self.next()?;
            if byte != self.separator {
                return (byte == b'"').then_some(offset);
            }
        }
    }
}

/// A bit for each structural character among the first 64 `bytes`.
fn compute_structural_mask(bytes: &[u8], separator: u8) -> u64 {
    const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;
    let is_structural = |byte: u8| (byte == separator) | (byte == b'\n') | (byte == b'\r') | (byte == b'"');
    let Some(block) = bytes.first_chunk::<64>() else {
        return bytes.iter().rfold(0, |mask, &byte| mask << 1 | u64::from(is_structural(byte)));
    };
    // Two steps, because the compiler vectorizes the first.
    let mut flags = [0; 64];
    flags.iter_mut().zip(block).for_each(|(flag, &byte)| *flag = u8::from(is_structural(byte)));
    let gather_bits = |chunk: [u8; 8]| u64::from_le_bytes(chunk).wrapping_mul(GATHER_LOW_BITS) >> 56;
    std::hint::black_box(&flags).as_chunks().0.iter().rfold(0, |mask, &chunk| mask << 8 | gather_bits(chunk))
}
