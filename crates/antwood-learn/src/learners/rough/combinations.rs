//! Expresses a set of blocks as a short disjunction of value combinations.

use antwood_core::Combinations;

use crate::rough_sets::{Attribute, Case};

/// The gate that passes exactly the values that one of `cases` has for `attributes`.
///
/// Combinations that differ in only one attribute are merged, into a set of categories or a wider interval.
pub fn build_combinations<'a>(
    attributes: &[&Attribute],
    cases: impl Iterator<Item = &'a Case>,
) -> Combinations {
    let get_codes = |case| attributes.iter().map(|attribute| vec![attribute.get_code(case)]).collect();
    // By combination and attribute, the codes that pass.
    let mut combinations: Vec<Vec<Vec<u32>>> = cases.map(get_codes).collect();
    for (index, attribute) in attributes.iter().enumerate().rev() {
        let compare_other_attributes = |a: &[Vec<u32>], b: &[Vec<u32>]| {
            (&a[..index], &a[index + 1..]).cmp(&(&b[..index], &b[index + 1..]))
        };
        combinations
            .sort_unstable_by(|a, b| compare_other_attributes(a, b).then_with(|| a[index].cmp(&b[index])));
        combinations.dedup_by(|next, kept| {
            let (next_code, last_code) = (next[index][0], kept[index][kept[index].len() - 1]);
            let can_merge = compare_other_attributes(kept, next).is_eq()
                && attribute.can_merge_codes(last_code, next_code);
            if can_merge {
                kept[index].push(next_code);
            }
            can_merge
        });
    }
    combinations.sort_unstable();
    let build_tests = |combination: &Vec<Vec<u32>>| {
        attributes.iter().zip(combination).map(|(attribute, codes)| attribute.build_test(codes)).collect()
    };
    Combinations {
        columns: attributes.iter().map(|attribute| attribute.name.clone()).collect(),
        any_of: combinations.iter().map(build_tests).collect(),
    }
}
