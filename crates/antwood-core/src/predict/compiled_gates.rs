//! A tree's gates, compiled for routing.
//!
//! A gate that several branches share is stored once. Combinations are evaluated on a block of rows at a
//! time, as a bit mask.

use std::collections::HashMap;

use super::block::{BLOCK_SIZE, RowBlock, gather_block};
use super::encoding::EncodedColumn;
use crate::schema::ColumnKind;
use crate::tree::{BranchGate, Gate, LevelGate, Split, Tree};

/// One bit for each row of a block.
type RowMask = u128;
const _: () = assert!(BLOCK_SIZE == RowMask::BITS as usize);

/// A gate whose column and levels have been resolved to indices.
struct BoundGate {
    gate: Gate,
    column_index: usize,
    level_gate: LevelGate,
}

impl BoundGate {
    fn new(gate: &Gate, column_index: usize, kind: &ColumnKind) -> Self {
        let levels = if let ColumnKind::Category { levels, .. } = kind { &levels[..] } else { &[] };
        Self {
            gate: gate.clone(),
            column_index,
            level_gate: gate.pass_levels(levels.iter().map(String::as_str)),
        }
    }

    #[inline(always)]
    fn evaluate_block(&self, columns: &[EncodedColumn], block: &RowBlock, gate_values: &mut [f64]) {
        let store = |output: &mut f64, value| *output = value;
        match (&columns[self.column_index], block) {
            (EncodedColumn::Numbers(numbers), RowBlock::Contiguous(rows)) => {
                self.gate.pass_numbers(&numbers[rows.clone()], gate_values, store)
            }
            (EncodedColumn::Numbers(numbers), RowBlock::Indexed(rows)) => {
                self.gate.pass_numbers(&gather_block(numbers, rows), gate_values, store)
            }
            (EncodedColumn::Codes(codes), RowBlock::Contiguous(rows)) => {
                self.level_gate.pass_codes(&codes[rows.clone()], gate_values, store)
            }
            (EncodedColumn::Codes(codes), RowBlock::Indexed(rows)) => {
                self.level_gate.pass_codes(&gather_block(codes, rows), gate_values, store)
            }
        }
    }

    fn compute_mask(&self, columns: &[EncodedColumn], block: &RowBlock) -> RowMask {
        let mut gate_values = [1.0; BLOCK_SIZE];
        self.evaluate_block(columns, block, &mut gate_values);
        gate_values.iter().rev().fold(0, |mask, &gate_value| mask << 1 | RowMask::from(gate_value > 0.0))
    }
}

/// The gate of a node's incoming branch, as indices of bound gates. Each inner list is a conjunction.
enum CompiledGate {
    /// The root has no incoming branch, so every row passes.
    Root,
    Single(usize),
    AnyOf(Vec<Vec<usize>>),
    NoneOf(Vec<Vec<usize>>),
}

/// The incoming gate of each node of a tree.
pub struct CompiledGates {
    node_gates: Vec<CompiledGate>,
    bound_gates: Vec<BoundGate>,
}

/// The mask of each bound gate that has been evaluated on the current block.
#[derive(Default)]
pub struct MaskCache {
    /// For each bound gate, the generation in which it was last evaluated, and the resulting mask.
    entries: Vec<Option<(usize, RowMask)>>,
    generation: usize,
}

impl MaskCache {
    /// Must be called before each new block.
    pub fn invalidate(&mut self) {
        self.generation += 1;
    }
}

impl CompiledGates {
    pub fn new(tree: &Tree) -> Self {
        let column_indices: HashMap<&String, usize> =
            tree.columns.iter().map(|spec| &spec.name).zip(0..).collect();
        let (mut bound_gates, mut gate_indices) = (Vec::new(), HashMap::new());
        let mut bind_gate = |gate: Gate| {
            *gate_indices.entry(gate.into_key()).or_insert_with_key(|key| {
                let column_index = column_indices[&key.0.column];
                bound_gates.push(BoundGate::new(&key.0, column_index, &tree.columns[column_index].kind));
                bound_gates.len() - 1
            })
        };
        let mut node_gates: Vec<CompiledGate> = tree.nodes.iter().map(|_| CompiledGate::Root).collect();
        for Split { branches } in tree.nodes.iter().flat_map(|node| &node.splits) {
            let mut sibling_conjunctions = Vec::new();
            for branch in branches {
                node_gates[branch.child] = match &branch.gate {
                    BranchGate::Single(gate) => {
                        let gate_index = bind_gate(gate.clone());
                        sibling_conjunctions.push(vec![gate_index]);
                        CompiledGate::Single(gate_index)
                    }
                    BranchGate::AnyOf(combinations) => {
                        let bind_conjunction =
                            |gates: Vec<Gate>| gates.into_iter().map(&mut bind_gate).collect();
                        let conjunctions: Vec<Vec<usize>> =
                            combinations.gates().map(bind_conjunction).collect();
                        sibling_conjunctions.extend_from_slice(&conjunctions);
                        CompiledGate::AnyOf(conjunctions)
                    }
                    BranchGate::Otherwise => CompiledGate::NoneOf(std::mem::take(&mut sibling_conjunctions)),
                };
            }
        }
        Self { node_gates, bound_gates }
    }

    /// Fills `gate_values` with the value of the incoming gate of `node`, for each row of `block`.
    #[inline(always)]
    pub fn evaluate_gate(
        &self,
        node: usize,
        columns: &[EncodedColumn],
        cache: &mut MaskCache,
        block: &RowBlock,
        gate_values: &mut [f64],
    ) {
        let (conjunctions, negation_mask) = match &self.node_gates[node] {
            CompiledGate::Root => return gate_values.fill(1.0),
            &CompiledGate::Single(index) => {
                return self.bound_gates[index].evaluate_block(columns, block, gate_values);
            }
            CompiledGate::AnyOf(conjunctions) => (conjunctions, 0),
            CompiledGate::NoneOf(conjunctions) => (conjunctions, RowMask::MAX),
        };
        cache.entries.resize(self.bound_gates.len(), None);
        let mut get_mask = |&index: &usize| match cache.entries[index] {
            Some((generation, mask)) if generation == cache.generation => mask,
            _ => {
                let mask = self.bound_gates[index].compute_mask(columns, block);
                cache.entries[index] = Some((cache.generation, mask));
                mask
            }
        };
        let conjunction_masks = conjunctions
            .iter()
            .map(|conjunction| conjunction.iter().map(&mut get_mask).fold(RowMask::MAX, |a, b| a & b));
        let mut mask = negation_mask ^ conjunction_masks.fold(0, |a, b| a | b);
        for gate_value in gate_values {
            *gate_value = f64::from(mask as u8 & 1);
            mask >>= 1;
        }
    }
}
