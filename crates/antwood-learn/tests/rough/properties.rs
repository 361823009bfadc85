//! The optimized routines agree with the reference implementations on random tables.

use antwood_core::{Column, Table};
use antwood_learn::{ReduceOptions, ReductMethod, RoughSets};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::reference::{self, Rsh2, into_sorted, list_columns};
use crate::tables::{Row, build_table};
use crate::{count_errors, fit_model, reduce_table};

/// Small enough to be often inconsistent, and to have constant and duplicate columns.
fn generate_rows() -> impl Strategy<Value = Vec<Row>> {
    (1..7_usize, 2..4_u8, 2..4_u8).prop_flat_map(|(column_count, level_count, class_count)| {
        vec((vec(0..level_count, column_count), 0..class_count), 1..50)
    })
}

/// Learners keep only the first of columns that rank the rows alike. The paper's order would not.
fn generate_distinct_columns() -> impl Strategy<Value = Vec<Row>> {
    generate_rows().prop_filter("a column repeats", |rows| {
        let compute_rank =
            |column: usize, row: &Row| rows.iter().filter(|other| other.0[column] < row.0[column]).count();
        let are_different =
            |a: usize, b: usize| rows.iter().any(|row| compute_rank(a, row) != compute_rank(b, row));
        list_columns(rows).into_iter().all(|a| (0..a).all(|b| are_different(a, b)))
    })
}

fn parse_column_indices(names: &[impl AsRef<str>]) -> Vec<usize> {
    names.iter().map(|name| name.as_ref().parse::<usize>().unwrap() - 1).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn reducts_match_reference(rows in generate_rows()) {
        let (actual, columns) = (reduce_table(&build_table(&rows), ""), list_columns(&rows));
        let expected_core = reference::find_indispensable(&rows, &columns, reference::compute_positive_region);
        prop_assert_eq!(parse_column_indices(&actual.core), expected_core);
        prop_assert_eq!(parse_column_indices(&actual.cebarknc), reference::run_cebarknc(&rows));
        prop_assert_eq!(parse_column_indices(&actual.cebarkcc), reference::run_cebarkcc(&rows));
        let reducts = into_sorted(actual.all_reducts.iter().map(|set| parse_column_indices(set)).collect());
        prop_assert_eq!(reducts, reference::find_all_reducts(&rows));
        prop_assert_eq!(actual.blocks, reference::compute_blocks(&rows, &columns).len());
        let positive_rows = reference::compute_positive_region(&rows, &columns);
        prop_assert_eq!(actual.positive_region, positive_rows.len() as f64);

        let sets = RoughSets::new(&build_table(&rows), "class", &ReduceOptions::default()).unwrap();
        prop_assert_eq!(sets.core(), actual.core);
        prop_assert_eq!(sets.reduct(ReductMethod::Cebarknc).unwrap(), actual.cebarknc);
        prop_assert_eq!(sets.reduct(ReductMethod::Cebarkcc).unwrap(), actual.cebarkcc);
        prop_assert_eq!(sets.all_reducts(100).reducts, actual.all_reducts);
    }

    #[test]
    fn approximations_match_reference(rows in generate_rows(), column_count in 0..4_usize) {
        let sets = RoughSets::new(&build_table(&rows), "class", &ReduceOptions::default()).unwrap();
        let names: Vec<&str> = sets.columns().into_iter().take(column_count).collect();
        let columns = parse_column_indices(&names);
        let blocks = reference::compute_blocks(&rows, &columns);
        let positive_rows = reference::compute_positive_region(&rows, &columns);
        prop_assert_eq!(sets.blocks(&names).unwrap(), into_sorted(blocks.clone()));
        prop_assert_eq!(sets.dependency(&names).unwrap(), positive_rows.len() as f64 / rows.len() as f64);
        prop_assert_eq!(sets.positive_region(&names).unwrap(), positive_rows);

        let is_in_class = |&row: &usize| rows[row].1 == rows[0].1;
        let collect_blocks = |is_selected: &dyn Fn(&[usize]) -> bool| {
            into_sorted(blocks.iter().filter(|block| is_selected(block)).flatten().copied().collect())
        };
        let actual = sets.approximation(&names, &rows[0].1.to_string()).unwrap();
        prop_assert_eq!(&actual.lower, &collect_blocks(&|block| block.iter().all(is_in_class)));
        prop_assert_eq!(&actual.upper, &collect_blocks(&|block| block.iter().any(is_in_class)));
        prop_assert_eq!(into_sorted([actual.lower, actual.boundary].concat()), actual.upper);
    }

    #[test]
    fn rsh2_chains_match_reference(
        rows in generate_distinct_columns(),
        selects_first: bool,
        purity in prop::sample::select(&[1.0, 1.0, 0.75]),
        (min_support, min_attributes, extra_attributes) in (1..4_usize, 1..3_usize, 0..5_usize),
    ) {
        let max_attributes = min_attributes + extra_attributes;
        let selection = if selects_first { "first" } else { "largest" };
        let model = fit_model(&build_table(&rows), &format!(
            "learner=rsh2 selection={selection} purity={purity} min_support={min_support} \
             min_attributes={min_attributes} max_attributes={max_attributes}"
        ));
        let split_nodes = model.nodes().iter().filter(|node| !node.splits.is_empty());
        let chain: Vec<_> = split_nodes
            .map(|node| (parse_column_indices(node.splits[0].columns()), node.training.rows as usize))
            .collect();
        let learner = Rsh2 { selects_first, purity, min_support, min_attributes, max_attributes };
        prop_assert_eq!(chain, learner.build_chain(&rows));
    }

    #[test]
    fn multiway_node_counts_match_reference(mut rows in generate_rows()) {
        rows.sort();
        rows.dedup_by(|a, b| a.0 == b.0);
        for (learner, uses_positive_region) in [("learner=id3", false), ("learner=hacrs", true)] {
            let expected = reference::count_multiway_nodes(&rows, uses_positive_region);
            prop_assert_eq!(fit_model(&build_table(&rows), learner).nodes().len(), expected);
        }
    }

    #[test]
    fn trees_make_only_errors_caused_by_inconsistent_rows(rows in generate_rows()) {
        let blocks = reference::compute_blocks(&rows, &list_columns(&rows));
        let count_minority_rows = |block: &Vec<usize>| {
            block.iter().filter(|&&row| rows[row].1 != reference::find_majority(&rows, block).0).count()
        };
        let (table, expected) = (build_table(&rows), blocks.iter().map(count_minority_rows).sum::<usize>());
        for learner in crate::LEARNERS.into_iter().chain(["learner=rsh2 max_subsets=1"]) {
            prop_assert_eq!(count_errors(&fit_model(&table, learner), &table), expected);
        }
    }

    #[test]
    fn supervised_thresholds_match_reference(cells in vec((0..60_u8, 0..12_u8), 60..150), period in 8..30_u8) {
        let create_row =
            |&(value, noise): &(u8, u8)| (vec![value], if noise < 3 { noise } else { value / period % 3 });
        let rows = into_sorted(cells.iter().map(create_row).collect());
        let numbers = Column::numbers("x", rows.iter().map(|row| f64::from(row.0[0])));
        let table = Table::new(vec![numbers, build_table(&rows).column("class").unwrap().clone()]).unwrap();
        let find_value_below = |threshold: &String| {
            rows.iter().map(|row| row.0[0]).rfind(|&value| f64::from(value) <= threshold.parse().unwrap())
        };
        let actual = Vec::from_iter(reduce_table(&table, "").cuts[0].cuts.iter().filter_map(find_value_below));
        prop_assert_eq!(actual, reference::find_thresholds(&rows));
    }
}
