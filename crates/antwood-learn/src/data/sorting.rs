//! Stable sorts of row indices, and sums in sorted order.

/// The rows whose value is not missing, in ascending order of value.
pub fn sort_rows_by_value(numbers: &[f64]) -> Vec<u32> {
    sort_rows_except_value(numbers, f64::NAN)
}

/// As [`sort_rows_by_value`], without the rows that equal `excluded_value`.
pub fn sort_rows_except_value(numbers: &[f64], excluded_value: f64) -> Vec<u32> {
    // With these bits flipped, the integers have the same order as the doubles.
    let to_sort_key = |number: f64| {
        let bits = (number + 0.0).to_bits();
        bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
    };
    let included =
        numbers.iter().zip(0..).filter(|&(&number, _)| !number.is_nan() && number != excluded_value);
    let mut keyed_rows: Vec<(u64, u32)> = included.map(|(&number, row)| (to_sort_key(number), row)).collect();
    keyed_rows.sort_by_key(|&(key, _)| key);
    keyed_rows.into_iter().map(|(_, row)| row).collect()
}

/// The indices of the positive `weights`, in descending order of weight.
pub fn sort_indices_by_weight(weights: &[f64]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..weights.len()).filter(|&index| weights[index] > 0.0).collect();
    indices.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    indices
}

/// The sum of `values` in ascending order, so that their given order cannot change the last bit.
pub fn sum_in_sorted_order(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    values.into_iter().sum()
}
