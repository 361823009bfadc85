//! Reference implementations that follow the definitions directly, without optimization.

use std::collections::BTreeMap;

use crate::tables::Row;

/// The indices of the rows of each block.
pub fn compute_blocks(rows: &[Row], columns: &[usize]) -> Vec<Vec<usize>> {
    let mut by_values = BTreeMap::<Vec<u8>, Vec<usize>>::new();
    for (index, row) in rows.iter().enumerate() {
        by_values.entry(columns.iter().map(|&index| row.0[index]).collect()).or_default().push(index);
    }
    by_values.into_values().collect()
}

fn count_classes(rows: &[Row], block: &[usize]) -> [usize; 3] {
    [0, 1, 2].map(|class| block.iter().filter(|&&row| rows[row].1 == class).count())
}

/// The majority class of `block`, and its proportion.
pub fn find_majority(rows: &[Row], block: &[usize]) -> (u8, f64) {
    let counts = count_classes(rows, block);
    let class = (0..3).rev().max_by_key(|&class| counts[class]).unwrap();
    (class as u8, counts[class] as f64 / block.len() as f64)
}

pub fn compute_positive_region(rows: &[Row], columns: &[usize]) -> Vec<usize> {
    let pure_blocks =
        compute_blocks(rows, columns).into_iter().filter(|block| find_majority(rows, block).1 == 1.0);
    into_sorted(pure_blocks.flatten().collect())
}

/// H(D|B), in billionths of a bit.
pub fn compute_entropy(rows: &[Row], columns: &[usize]) -> i64 {
    let mut bits = 0.0;
    for block in compute_blocks(rows, columns) {
        for count in count_classes(rows, &block).into_iter().filter(|&count| count > 0) {
            bits -= count as f64 * (count as f64 / block.len() as f64).log2();
        }
    }
    (1e9 * bits / rows.len() as f64).round() as i64
}

pub fn into_sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

pub fn list_columns(rows: &[Row]) -> Vec<usize> {
    (0..rows[0].0.len()).collect()
}

fn omit_column(columns: &[usize], dropped: usize) -> Vec<usize> {
    columns.iter().copied().filter(|&column| column != dropped).collect()
}

fn list_subsets(items: &[usize]) -> Vec<Vec<usize>> {
    let decode_subset = |mask: usize| {
        (0..items.len()).filter(|index| mask >> index & 1 == 1).map(|index| items[index]).collect()
    };
    (0..1 << items.len()).map(decode_subset).collect()
}

/// Those of `columns` without which the result of `compute_metric` changes.
pub fn find_indispensable<T: PartialEq>(
    rows: &[Row],
    columns: &[usize],
    compute_metric: fn(&[Row], &[usize]) -> T,
) -> Vec<usize> {
    let changes_metric = |&column: &usize| {
        compute_metric(rows, &omit_column(columns, column)) != compute_metric(rows, columns)
    };
    columns.iter().copied().filter(changes_metric).collect()
}

pub fn find_all_reducts(rows: &[Row]) -> Vec<Vec<usize>> {
    let columns = list_columns(rows);
    let is_reduct = |set: &Vec<usize>| {
        compute_positive_region(rows, set) == compute_positive_region(rows, &columns)
            && find_indispensable(rows, set, compute_positive_region) == *set
    };
    into_sorted(list_subsets(&columns).into_iter().filter(is_reduct).collect())
}

pub fn run_cebarknc(rows: &[Row]) -> Vec<usize> {
    let (mut kept, mut order) = (list_columns(rows), list_columns(rows));
    order.sort_by_key(|&column| -compute_entropy(rows, &[column]));
    for column in order {
        if compute_entropy(rows, &omit_column(&kept, column)) == compute_entropy(rows, &kept) {
            kept = omit_column(&kept, column);
        }
    }
    kept
}

pub fn run_cebarkcc(rows: &[Row]) -> Vec<usize> {
    let columns = list_columns(rows);
    let mut selected = find_indispensable(rows, &columns, compute_entropy);
    while compute_entropy(rows, &selected) != compute_entropy(rows, &columns) {
        let extended = columns.iter().map(|&column| [&selected[..], &[column]].concat());
        let refining =
            extended.filter(|set| compute_blocks(rows, set).len() > compute_blocks(rows, &selected).len());
        selected =
            refining.min_by_key(|set| (compute_entropy(rows, set), compute_blocks(rows, set).len())).unwrap();
    }
    into_sorted(selected)
}

#[derive(Clone, Copy, Debug)]
pub struct Rsh2 {
    pub selects_first: bool,
    pub purity: f64,
    pub min_support: usize,
    pub min_attributes: usize,
    pub max_attributes: usize,
}

impl Rsh2 {
    /// The columns of each test of the chain, and how many rows reach it.
    pub fn build_chain(self, rows: &[Row]) -> Vec<(Vec<usize>, usize)> {
        let mut rows = rows.to_vec();
        for block in compute_blocks(&rows, &list_columns(&rows)).into_iter().filter(|_| self.purity == 1.0) {
            let class = find_majority(&rows, &block).0;
            block.iter().for_each(|&row| rows[row].1 = class);
        }
        let entropies: Vec<i64> =
            list_columns(&rows).iter().map(|&column| compute_entropy(&rows, &[column])).collect();
        let (mut ranked, mut chain) = (run_cebarknc(&rows), Vec::new());
        ranked.sort_by_key(|&column| entropies[column]);
        while !rows.is_empty() && find_majority(&rows, &Vec::from_iter(0..rows.len())).1 < self.purity {
            ranked.retain(|&column| compute_blocks(&rows, &[column]).len() > 1);
            let mut candidates = Vec::new();
            for ranks in list_subsets(&Vec::from_iter(0..ranked.len())) {
                let columns: Vec<usize> = ranks.iter().map(|&rank| ranked[rank]).collect();
                let is_accepted = |block: &Vec<usize>| {
                    block.len() >= self.min_support && find_majority(&rows, block).1 >= self.purity
                };
                let covered_rows: Vec<usize> =
                    compute_blocks(&rows, &columns).into_iter().filter(is_accepted).flatten().collect();
                let sizes = self.min_attributes.min(ranked.len()).max(1)..=self.max_attributes;
                if sizes.contains(&ranks.len()) && !covered_rows.is_empty() {
                    let uncovered_count =
                        if self.selects_first { 0 } else { rows.len() - covered_rows.len() };
                    let entropy_sum: i64 = columns.iter().map(|&column| entropies[column]).sum();
                    candidates.push((
                        ranks.len(),
                        uncovered_count,
                        entropy_sum,
                        ranks,
                        columns,
                        covered_rows,
                    ));
                }
            }
            let Some((.., columns, covered_rows)) = candidates.into_iter().min() else { break };
            chain.push((columns, rows.len()));
            rows = (0..rows.len())
                .filter(|row| !covered_rows.contains(row))
                .map(|row| rows[row].clone())
                .collect();
        }
        chain
    }
}

/// The number of nodes that ID3 or HACRs grows on a consistent table.
pub fn count_multiway_nodes(rows: &[Row], uses_positive_region: bool) -> usize {
    if rows.iter().all(|row| row.1 == rows[0].1) {
        return 1;
    }
    let count_boundary_rows = |column: usize| {
        if uses_positive_region { rows.len() - compute_positive_region(rows, &[column]).len() } else { 0 }
    };
    let varying = list_columns(rows).into_iter().filter(|&column| compute_blocks(rows, &[column]).len() > 1);
    let best = varying
        .min_by_key(|&column| (count_boundary_rows(column), compute_entropy(rows, &[column])))
        .unwrap();
    let count_subtree_nodes = |block: &Vec<usize>| {
        count_multiway_nodes(
            &Vec::from_iter(block.iter().map(|&row| rows[row].clone())),
            uses_positive_region,
        )
    };
    1 + compute_blocks(rows, &[best]).iter().map(count_subtree_nodes).sum::<usize>()
}

/// Fayyad and Irani's thresholds for `rows`, which are sorted by their one value. Each is given as the
/// maximum value below it.
pub fn find_thresholds(rows: &[Row]) -> Vec<u8> {
    let compute_bits = |part: &[Row]| compute_entropy(part, &[]) as f64 / 1e9;
    let count_present_classes =
        |part: &[Row]| (0..3).filter(|&class| part.iter().any(|row| row.1 == class)).count() as f64;
    let binarize_at = |split_index: usize| {
        Vec::from_iter(
            rows.iter().enumerate().map(|(index, row)| (vec![u8::from(index < split_index)], row.1)),
        )
    };
    let split_indices = (1..rows.len()).filter(|&index| rows[index - 1].0 < rows[index].0);
    let Some((split_entropy, index)) =
        split_indices.map(|index| (compute_entropy(&binarize_at(index), &[0]), index)).min()
    else {
        return Vec::new();
    };
    let ((below, above), size) = (rows.split_at(index), rows.len() as f64);
    let delta = (3_f64.powf(count_present_classes(rows)) - 2.0).log2()
        - count_present_classes(rows) * compute_bits(rows)
        + count_present_classes(below) * compute_bits(below)
        + count_present_classes(above) * compute_bits(above);
    if compute_bits(rows) - split_entropy as f64 / 1e9 <= ((size - 1.0).log2() + delta) / size {
        return Vec::new();
    }
    [find_thresholds(below), vec![below[index - 1].0[0]], find_thresholds(above)].concat()
}
