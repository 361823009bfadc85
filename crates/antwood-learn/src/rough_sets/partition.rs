//! Rows grouped into blocks, and the refinement of those blocks by one more attribute.

use super::attribute::Attribute;

/// A row, or several duplicate rows, with the fields that the hot loops read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Case {
    pub row: u32,
    pub class: u32,
    pub weight: f64,
}

pub fn has_multiple_cases(block: &[Case]) -> bool {
    block.len() > 1
}

/// Whether `block`, which is in class order, has more than one class.
pub fn is_impure(block: &[Case]) -> bool {
    has_multiple_cases(block) && block[0].class != block[block.len() - 1].class
}

/// The cases of each class in `block`, which is in class order.
#[inline]
pub fn iter_class_runs(block: &[Case]) -> impl Iterator<Item = &[Case]> {
    block.chunk_by(|a, b| a.class == b.class)
}

/// Disjoint blocks of cases. Refinement is stable, so cases that start in class order stay so in each block.
#[derive(Clone, Debug, Default)]
pub struct Partition {
    cases: Vec<Case>,
    block_ends: Vec<u32>,
}

impl Partition {
    /// One block of `cases`, or no blocks if `cases` is empty.
    pub fn from_block(cases: &[Case]) -> Self {
        let block_ends = if cases.is_empty() { Vec::new() } else { vec![cases.len() as u32] };
        Self { cases: cases.to_vec(), block_ends }
    }

    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    pub fn is_empty(&self) -> bool {
        self.block_ends.is_empty()
    }

    pub fn block_count(&self) -> usize {
        self.block_ends.len()
    }

    pub fn iter_blocks(&self) -> impl Iterator<Item = &[Case]> {
        let mut start = 0;
        self.block_ends
            .iter()
            .map(move |&end| &self.cases[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

/// Reusable buffers for refining partitions by counting sort, in time that is linear in the number of cases
/// and independent of the number of codes.
#[derive(Default)]
pub struct PartitionRefiner {
    codes: Vec<u32>,
    /// By code, its count and then its write offset. All are 0 between blocks.
    counts: Vec<u32>,
    /// The distinct codes of the current block.
    block_codes: Vec<u32>,
    sorted_cases: Vec<Case>,
    /// The work done so far, in cases refined.
    pub work: usize,
}

impl PartitionRefiner {
    /// Splits each block of `partition` by `attribute`, and keeps the sub-blocks that satisfy `should_keep`.
    fn refine_in_place(
        &mut self,
        partition: &mut Partition,
        attribute: &Attribute,
        should_keep: impl Fn(&[Case]) -> bool,
    ) {
        let Partition { cases, block_ends } = partition;
        self.work += cases.len();
        attribute.gather_codes(cases, &mut self.codes);
        self.counts.resize(self.counts.len().max(attribute.code_count()), 0);
        self.block_codes.resize(self.counts.len() + 1, 0);
        let (old_block_count, mut block_start, mut kept_count) = (block_ends.len(), 0, 0);
        for block in 0..old_block_count {
            let range = std::mem::replace(&mut block_start, block_ends[block] as usize)..block_start;
            let codes = &self.codes[range.clone()];
            self.sorted_cases.resize(self.sorted_cases.len().max(codes.len()), Case::default());
            let mut sub_block_count = 0;
            for &code in codes {
                self.block_codes[sub_block_count] = code;
                sub_block_count += usize::from(self.counts[code as usize] == 0);
                self.counts[code as usize] += 1;
            }
            let mut offset = 0;
            for &code in &self.block_codes[..sub_block_count] {
                offset += std::mem::replace(&mut self.counts[code as usize], offset);
            }
            for (&code, &case) in codes.iter().zip(&cases[range]) {
                self.sorted_cases[self.counts[code as usize] as usize] = case;
                self.counts[code as usize] += 1;
            }
            let mut start = 0;
            for &code in &self.block_codes[..sub_block_count] {
                let end = std::mem::take(&mut self.counts[code as usize]) as usize;
                let sub_block = &self.sorted_cases[std::mem::replace(&mut start, end)..end];
                if should_keep(sub_block) {
                    cases[kept_count..kept_count + sub_block.len()].copy_from_slice(sub_block);
                    kept_count += sub_block.len();
                    block_ends.push(kept_count as u32);
                }
            }
        }
        cases.truncate(kept_count);
        block_ends.drain(..old_block_count);
    }

    /// Writes the sub-blocks of `source` by `attribute` that satisfy `should_keep` to `destination`, whose
    /// memory is reused.
    pub fn refine_into(
        &mut self,
        source: &Partition,
        destination: &mut Partition,
        attribute: &Attribute,
        should_keep: impl Fn(&[Case]) -> bool,
    ) {
        destination.cases.clone_from(&source.cases);
        destination.block_ends.clone_from(&source.block_ends);
        self.refine_in_place(destination, attribute, should_keep);
    }

    /// Refines `partition` by each of `attributes`, keeping only the blocks that satisfy `should_keep`.
    pub fn refine_by_all<'a>(
        &mut self,
        mut partition: Partition,
        attributes: impl IntoIterator<Item = &'a Attribute>,
        should_keep: impl Fn(&[Case]) -> bool,
    ) -> Partition {
        for attribute in attributes {
            self.refine_in_place(&mut partition, attribute, &should_keep);
        }
        partition
    }
}
